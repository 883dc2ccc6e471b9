-- dragon.skill for LuaJIT. The argument is the number of battles.

if jit then jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=300", "loopunroll=60") end

local random, floor, min = math.random, math.floor, math.min

local MAX_ROUNDS = 100
local EPS = 1e-9 -- keeps a product that should be whole from rounding down
local PHYSICAL, FIRE, FROST, OTHER = 1, 2, 3, 4

local round = 0
local party, brood = { n = 0 }, { n = 0 } -- the living, in placement order
local dragon, knight

-- A status field counts the turn ends it has left, so one applied on the bearer's own turn gets one more.
-- ready1..3 hold the first round in which each skill with a cooldown can be cast again.

local function restat(u)
  local kind = u.kind
  local atk, mag, agi = kind.atk, kind.mag, kind.agi
  if u.enraged then atk, agi = atk * 1.3, agi + 5 end
  if u.chilled > 0 then atk, agi = atk * 0.85, agi * 0.5 end
  if u.blessed > 0 then atk, mag = atk * 1.2, mag * 1.2 end
  u.atk, u.mag, u.agi = floor(atk + EPS), floor(mag + EPS), floor(agi)
  u.def = floor(kind.def * (10 - u.sundered) / 10)
end

local function enter(u)
  local kind, side = u.kind, u.allies
  u.hp, u.mp, u.fury = kind.hp, kind.mp, 30
  u.atk, u.def, u.mag, u.agi = kind.atk, kind.def, kind.mag, kind.agi
  u.burning, u.burning_turns, u.bleeding, u.bleeding_turns, u.sundered, u.sundered_turns = 0, 0, 0, 0, 0, 0
  u.chilled, u.blessed, u.warded, u.taunting, u.enraged = 0, 0, 0, 0, false
  u.ready1, u.ready2, u.ready3 = 0, 0, 0
  side.n = side.n + 1
  side[side.n] = u
end

local function fall(t)
  t.hp = 0
  local side = t.allies
  local n, i = side.n, 1
  while side[i] ~= t do i = i + 1 end
  for j = i, n - 1 do side[j] = side[j + 1] end
  side.n = n - 1
end

-- Verbs

local function damage(t, n, element)
  if element == FIRE and t.warded > 0 then n = n * 0.6 end
  if t.taunting > 0 then n = n * 0.75 end
  if t.enraged then n = n * 1.1 end
  local hp = t.hp - floor(n * t.resist[element] + EPS)
  if hp <= 0 then return fall(t) end
  t.hp = hp
  if t == dragon then
    t.fury = min(t.fury + 2, 100)
    if not t.enraged and hp * 100 < t.max_hp * 35 then
      t.enraged = true
      restat(t)
    end
  end
end

local function hit(u, t, n)
  if u.opportunist and t.hp * 2 < t.max_hp then n = n * 1.2 end
  damage(t, n, PHYSICAL)
end

local function heal(t, n) t.hp = min(t.hp + floor(n * t.healing + EPS), t.max_hp) end
local function spread() return random(90, 110) * 0.01 end
local function burn(t) t.burning, t.burning_turns = min(t.burning + 1, 3), 3 end
local function bleed(t, n) t.bleeding, t.bleeding_turns = min(t.bleeding + n, 5), 3 end
local function chill(t)
  t.chilled = 2
  restat(t)
end

local function weakest(side)
  local best = side[1]
  for i = 2, side.n do
    local t = side[i]
    if t.hp < best.hp then best = t end
  end
  return best
end

local function attack(u, t)
  if random() >= 0.95 then return end
  local harm = u.atk * 20 / t.def * spread()
  if random() < u.luck then harm = harm * 1.75 end
  hit(u, t, harm)
end

-- Tactics, with the skills that only they cast. The dragon is first in the brood while it lives.

local function defender(u)
  local boss = brood[1]
  if u.hp * 5 > u.max_hp * 2 and u.mp >= 4 and u.ready1 <= round then -- taunt
    u.mp, u.ready1, u.taunting = u.mp - 4, round + 4, 2
  elseif boss.sundered < 3 and u.mp >= 5 then -- sunder
    u.mp = u.mp - 5
    hit(u, boss, u.atk * 22 / boss.def * spread())
    boss.sundered, boss.sundered_turns = boss.sundered + 1, 3
    restat(boss)
  else
    attack(u, weakest(brood))
  end
end

local function cutthroat(u)
  local boss = brood[1]
  if boss.bleeding >= 4 and u.mp >= 10 and u.ready1 <= round then -- eviscerate
    u.mp, u.ready1 = u.mp - 10, round + 4
    hit(u, boss, u.atk * (25 + 6 * boss.bleeding) / boss.def * spread())
    boss.bleeding = 0
    return
  end
  local prey
  for i = 1, brood.n do
    local t = brood[i]
    if t.hp * 10 < t.max_hp * 3 and (not prey or t.hp < prey.hp) then prey = t end
  end
  if prey then
    attack(u, prey)
  elseif u.mp >= 6 and u.ready2 <= round then -- lacerate
    u.mp, u.ready2 = u.mp - 6, round + 2
    for _ = 1, 2 do
      if boss.hp > 0 and random() < 0.85 then
        hit(u, boss, u.atk * 13 / boss.def)
        bleed(boss, 1)
      end
    end
  else
    attack(u, boss)
  end
end

local function caster(u)
  if brood.n >= 3 and u.mp >= 18 and u.ready1 <= round then -- blizzard
    u.mp, u.ready1 = u.mp - 18, round + 3
    for i = brood.n, 1, -1 do
      local t = brood[i]
      damage(t, u.mag * 20 / t.res, FROST)
      if random() < 0.25 then chill(t) end
    end
    return
  end
  local t = weakest(brood)
  if u.mp >= 9 then -- ice_lance
    u.mp = u.mp - 9
    damage(t, u.mag * 26 / t.res * spread(), FROST)
    if random() < 0.35 then chill(t) end
  else -- missile
    damage(t, u.mag * 12 / t.res * spread(), OTHER)
  end
end

local function healer(u)
  local mp, hurt, patient, least = u.mp, 0, nil, 0.45
  for i = 1, party.n do
    local t = party[i]
    local health = t.hp / t.max_hp
    if health < 0.6 then hurt = hurt + 1 end
    if health < least then patient, least = t, health end
  end
  if hurt >= 3 and mp >= 18 and u.ready1 <= round then -- prayer
    u.mp, u.ready1 = mp - 18, round + 4
    for i = 1, party.n do heal(party[i], u.mag * 1.5) end
  elseif patient and mp >= 8 then -- cure
    u.mp = mp - 8
    heal(patient, u.mag * 2 + random(10) + random(10))
    patient.burning = 0
  elseif dragon.hp > 0 and dragon.fury >= 50 and mp >= 8 and u.ready2 <= round then -- fire_ward
    u.mp, u.ready2 = mp - 8, round + 4
    for i = 1, party.n do party[i].warded = 2 end
    u.warded = 3
  elseif mp >= 10 and u.ready3 <= round then -- bless
    u.mp, u.ready3 = mp - 10, round + 6
    for i = 1, party.n do
      local t = party[i]
      t.blessed = 3
      restat(t)
    end
    u.blessed = 4
  else -- smite
    local t = weakest(brood)
    damage(t, u.mag * 14 / t.res * spread(), OTHER)
  end
end

local function prey()
  if knight.hp > 0 and knight.taunting > 0 then return knight end
  return party[random(party.n)]
end

local whelps, hatched = {}, 0

local function tyrant(u)
  if u.fury >= 60 and u.ready1 <= round then -- breath
    u.fury, u.ready1 = u.fury - 60, round + 3
    for i = party.n, 1, -1 do
      local t = party[i]
      damage(t, u.mag * 24 / t.res * spread(), FIRE)
      if random() < 0.5 then burn(t) end
    end
  elseif round >= 2 and round <= 30 and brood.n < 3 and u.ready2 <= round then -- hatch
    u.ready2 = round + 5
    enter(whelps[hatched + 1])
    enter(whelps[hatched + 2])
    hatched = hatched + 2
  elseif party.n >= 3 and u.ready3 <= round then -- tail_sweep
    u.ready3 = round + 3
    for i = party.n, 1, -1 do
      local t = party[i]
      if random() < 0.75 then damage(t, u.atk * 15 / t.def, PHYSICAL) end
    end
  else -- rend
    local t = prey()
    damage(t, u.atk * 32 / t.def * spread(), PHYSICAL)
    if random() < 0.4 then bleed(t, 2) end
  end
end

local exposed = {}

local function pest(u)
  if u.ready1 <= round then
    local n = 0
    for i = 1, party.n do
      local t = party[i]
      if t.warded == 0 then
        n = n + 1
        exposed[n] = t
      end
    end
    if n > 0 then -- spit
      local t = exposed[random(n)]
      u.ready1 = round + 3
      damage(t, u.mag * 18 / t.res, FIRE)
      return burn(t)
    end
  end
  attack(u, prey())
end

-- Units

local skin, scales = { 1, 1, 1, 1 }, { 0.9, 1, 1.25, 1 }

local function unit(side, tactic, hp, mp, atk, def, mag, res, agi, luck)
  return {
    kind = { hp = hp, mp = mp, atk = atk, def = def, mag = mag, agi = agi },
    allies = side, tactic = tactic, resist = side == party and skin or scales,
    max_hp = hp, max_mp = mp, res = res, luck = luck / 100, healing = 1, opportunist = false,
    hp = hp, mp = mp, fury = 0, atk = atk, def = def, mag = mag, agi = agi,
    burning = 0, burning_turns = 0, bleeding = 0, bleeding_turns = 0, sundered = 0, sundered_turns = 0,
    chilled = 0, blessed = 0, warded = 0, taunting = 0, enraged = false, ready1 = 0, ready2 = 0, ready3 = 0,
  }
end

knight = unit(party, defender, 320, 24, 30, 30, 5, 18, 6, 5)
local thief = unit(party, cutthroat, 220, 30, 36, 19, 5, 18, 15, 25)
local mage = unit(party, caster, 180, 80, 10, 15, 38, 27, 10, 5)
local priest = unit(party, healer, 210, 85, 12, 19, 28, 29, 8, 5)
dragon = unit(brood, tyrant, 1600, 0, 50, 28, 47, 26, 9, 0)
knight.healing, thief.opportunist = 1.2, true
for i = 1, 12 do whelps[i] = unit(brood, pest, 60, 0, 18, 15, 18, 15, 12, 10) end
local starters = { knight, thief, mage, priest, dragon }

-- The battle

local function turn(u)
  if u.taunting > 0 then u.taunting = u.taunting - 1 end
  if u.burning > 0 then
    damage(u, u.max_hp * 0.02 * u.burning, OTHER)
    if u.hp == 0 then return end
    u.burning_turns = u.burning_turns - 1
    if u.burning_turns == 0 then u.burning = 0 end
  end
  if u == dragon then u.fury = min(u.fury + 10, 100) else u.mp = min(u.mp + 3, u.max_mp) end
  u.tactic(u)
  if u.bleeding > 0 then
    damage(u, 4 * u.bleeding, OTHER)
    u.bleeding_turns = u.bleeding_turns - 1
    if u.bleeding_turns == 0 then u.bleeding = 0 end
  end
  if u.warded > 0 then u.warded = u.warded - 1 end
  local changed = false
  if u.sundered > 0 then
    u.sundered_turns = u.sundered_turns - 1
    if u.sundered_turns == 0 then u.sundered, changed = 0, true end
  end
  if u.chilled > 0 then
    u.chilled = u.chilled - 1
    if u.chilled == 0 then changed = true end
  end
  if u.blessed > 0 then
    u.blessed = u.blessed - 1
    if u.blessed == 0 then changed = true end
  end
  if changed then restat(u) end
end

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = 1000000 }

local function line_up(side, n)
  for i = 1, side.n do
    local u = side[i]
    local roll, j = u.agi + random(12), n
    while initiative[j] < roll do
      initiative[j + 1], order[j + 1] = initiative[j], order[j]
      j = j - 1
    end
    initiative[j + 1], order[j + 1] = roll, u
    n = n + 1
  end
  return n
end

local function battle()
  party.n, brood.n, hatched = 0, 0, 0
  for i = 1, 5 do enter(starters[i]) end
  for r = 1, MAX_ROUNDS do
    round = r
    for i = 1, line_up(brood, line_up(party, 0)) do
      local u = order[i]
      if u.hp > 0 then
        turn(u)
        if brood.n == 0 then return party.n > 0 and 1 or 3 end
        if party.n == 0 then return 2 end
      end
    end
  end
  return 3
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: dragon.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + round
end
print(string.format('{"runs":%d,"wins":{"party":%.6f,"brood":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
