-- lich.skill for LuaJIT. The argument is the number of battles.

if jit then jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=300", "loopunroll=60") end

local random, floor, min = math.random, math.floor, math.min

local MAX_ROUNDS = 25
local EPS = 1e-9 -- keeps an exact half from rounding down
local SLASHING, PIERCING, BLUNT, FIRE, SHADOW, RADIANT = 1, 2, 3, 4, 5, 6

local round, raised, souls, phylactery = 0, 0, 0, true
local delvers, crypt = { n = 0 }, { n = 0 } -- the living, in placement order
local lich

-- A status field counts the turn ends it has left, so one applied on the bearer's own turn gets one more.
-- ready1..5 hold the first round in which each skill with a cooldown can be cast again.

local function nearest(x) return floor(x + (0.5 + EPS)) end

local function enter(u)
  local side = u.allies
  u.hp, u.mana, u.might, u.focus = u.max_hp, u.max_mana, u.full_might, u.full_focus
  u.withered, u.marked, u.bone_armour, u.terrified, u.elixir = 0, 0, 0, false, side == delvers
  u.ready1, u.ready2, u.ready3, u.ready4, u.ready5, u.level, u.xp = 0, 0, 0, 0, 0, 1, 0
  side.n = side.n + 1
  side[side.n] = u
end

-- Verbs

local function heal(t, n)
  if t.withered > 0 then n = n * 0.5 end
  t.hp = min(t.hp + nearest(n), t.max_hp)
end

local function kill(u, t)
  t.hp = 0
  local side = t.allies
  local n, i = side.n, 1
  while side[i] ~= t do i = i + 1 end
  for j = i, n - 1 do side[j] = side[j + 1] end
  side.n = n - 1
  if side == crypt then souls = min(souls + 1, 6) elseif u == lich then souls = min(souls + 2, 6) end
  if u.bloodlust > 0 then
    heal(u, 6 * u.bloodlust)
    u.mana = min(u.mana + 4, u.max_mana)
  end
end

-- Returns the hit points taken, or nil if the phylactery cancels the blow.
local function damage(u, t, n, element)
  n = n * t.resist[element]
  local hp = t.hp
  if t == lich then
    if t.marked > 0 then n = n * 1.2 end
    if t.bone_armour > 0 then n = n * 0.75 end
    if phylactery and n + EPS >= hp then
      t.hp, phylactery = t.max_hp / 4, false
      return nil
    end
  end
  n = nearest(n)
  if n < hp then
    t.hp = hp - n
    return n
  end
  kill(u, t)
  return hp
end

local function damage_all(u, side, n, element)
  for i = side.n, 1, -1 do damage(u, side[i], n, element) end
end

local function weakest(side)
  local best = side[1]
  for i = 2, side.n do
    local t = side[i]
    if t.hp < best.hp then best = t end
  end
  return best
end

local function pick(side) return side[random(side.n)] end
local function restore(t) t.withered, t.might, t.focus = 0, t.full_might, t.full_focus end

-- The living

local function flame_tongue(u, t, n)
  if damage(u, t, n, SLASHING) and t.hp > 0 then damage(u, t, random(6), FIRE) end
end

local function crusader(u)
  local mana = u.mana
  if crypt.n >= 3 and mana >= 10 and u.ready1 <= round then -- whirlwind
    u.mana, u.ready1 = mana - 10, round + 3
    for i = crypt.n, 1, -1 do flame_tongue(u, crypt[i], random(10) + u.might * 0.7) end
  elseif mana >= 8 and u.ready2 <= round then -- holy_strike
    u.mana, u.ready2 = mana - 8, round + 2
    damage(u, lich, random(6) + random(6) + u.might * 1.2, RADIANT)
  elseif random() < 0.9 then -- slash
    flame_tongue(u, weakest(crypt), random(10) + u.might)
  end
end

local function arrow(u, t, n) damage(u, t, n * 1.15, PIERCING) end

local function ranger(u)
  local mana = u.mana
  if lich.marked == 0 and mana >= 6 and u.ready1 <= round then -- hunters_mark
    u.mana, u.ready1, lich.marked = mana - 6, round + 4, 3
    arrow(u, lich, random(8) + u.might)
  elseif mana >= 9 and u.ready2 <= round then -- volley
    u.mana, u.ready2 = mana - 9, round + 3
    for _ = 1, 3 do
      if crypt.n > 0 and random() < 0.8 then arrow(u, pick(crypt), random(6) + u.might * 0.6) end
    end
  else -- shoot
    local die = random(20)
    if die >= 3 then arrow(u, weakest(crypt), (random(8) + u.might) * (die == 20 and 2 or 1)) end
  end
end

local function pyromancer(u)
  if crypt.n >= 2 and u.mana >= 18 and u.ready1 <= round then -- fireball
    u.mana, u.ready1 = u.mana - 18, round + 3
    damage_all(u, crypt, random(6) + random(6) + random(6) + random(6) + u.focus * 0.5, FIRE)
  else -- firebolt
    local level = u.level
    damage(u, weakest(crypt), random(10) + u.focus * (0.6 + 0.15 * level), FIRE)
    if level < 5 then
      u.xp = u.xp + 25
      if u.xp >= 50 * level then u.level, u.xp = level + 1, 0 end
    end
  end
end

local function abbess(u)
  local mana, hurt = u.mana, 0
  local patient, most, cursed, most_cursed = nil, -1, nil, -1
  for i = 1, delvers.n do
    local t = delvers[i]
    local hp, max_hp = t.hp, t.max_hp
    local missing = max_hp - hp
    if hp * 5 < max_hp * 3 then hurt = hurt + 1 end
    if hp * 2 < max_hp and missing > most then patient, most = t, missing end
    if (t.withered > 0 or t.terrified) and missing > most_cursed then cursed, most_cursed = t, missing end
  end
  if hurt >= 2 and mana >= 20 and u.ready1 <= round then -- mass_heal
    u.mana, u.ready1 = mana - 20, round + 4
    for i = 1, delvers.n do heal(delvers[i], u.focus + 16) end
  elseif patient and mana >= 9 then -- healing_word
    u.mana = mana - 9
    heal(patient, random(8) + random(8) + u.focus * 1.6)
  elseif cursed and mana >= 5 and u.ready2 <= round then -- cleanse
    u.mana, u.ready2, cursed.terrified = mana - 5, round + 3, false
    restore(cursed)
  elseif crypt.n >= 3 and mana >= 14 and u.ready3 <= round then -- sunburst
    u.mana, u.ready3 = mana - 14, round + 4
    damage_all(u, crypt, random(8) + u.focus * 0.7, RADIANT)
  else -- mace
    damage(u, weakest(crypt), random(8) + u.might, BLUNT)
  end
end

-- The dead

local function chill_touch(u) damage(u, pick(delvers), random(8) + u.focus * 0.6, SHADOW) end

local function skeleton(u)
  if random() < 0.8 then damage(u, pick(delvers), random(8) + u.might, SLASHING) end
end

local function wraith(u)
  if u.ready1 > round then return chill_touch(u) end
  u.ready1 = round + 4 -- wail
  for i = 1, delvers.n do
    if random() < 0.25 then delvers[i].terrified = true end
  end
end

local skeletons, wraiths = {}, {}

local function lich_action(u)
  local mana = u.mana
  if souls >= 3 and u.ready1 <= round then -- soul_storm
    souls, u.ready1 = souls - 3, round + 3
    return damage_all(u, delvers, random(6) + random(6) + random(6) + u.focus * 0.7, SHADOW)
  end
  if crypt.n < 4 and raised < 12 and mana >= 15 and u.ready2 <= round then -- raise_dead
    u.mana, u.ready2 = mana - 15, round + 3
    enter(skeletons[raised + 3])
    enter(random(3) <= 2 and skeletons[raised + 4] or wraiths[raised / 2 + 1])
    raised = raised + 2
    return
  end
  if u.hp * 2 < u.max_hp and mana >= 10 and u.ready3 <= round then -- bone_shield
    u.mana, u.ready3, u.bone_armour = mana - 10, round + 5, 3
    return
  end
  if mana >= 8 and u.ready4 <= round then -- wither
    local best
    for i = 1, delvers.n do
      local t = delvers[i]
      if t.withered == 0 and (not best or t.hp < best.hp) then best = t end
    end
    if best then
      u.mana, u.ready4 = mana - 8, round + 3
      damage(u, best, random(6) + random(6) + u.focus * 0.5, SHADOW)
      best.withered, best.might, best.focus = 3, best.weak_might, best.weak_focus
      return
    end
  end
  if mana >= 6 and u.ready5 <= round then -- drain_life
    u.mana, u.ready5 = mana - 6, round + 2
    return heal(u, damage(u, weakest(delvers), random(8) + random(8) + u.focus * 0.9, SHADOW) * 0.5)
  end
  chill_touch(u)
end

local function lich_turn(u)
  lich_action(u)
  if delvers.n > 0 then lich_action(u) end
  if u.marked > 0 then u.marked = u.marked - 1 end
  if u.bone_armour > 0 then u.bone_armour = u.bone_armour - 1 end
end

-- Units, with their gear and passive skills worked in

local function unit(side, act, d)
  local might, focus, mana, plate = d.might or 0, d.focus or 0, d.mana or 0, 50 / (50 + d.armour)
  return {
    allies = side, act = act, max_hp = d.hp, max_mana = mana, speed = d.speed, regen = d.regen or 0,
    bloodlust = d.bloodlust or 0,
    full_might = nearest(might), full_focus = nearest(focus),
    weak_might = nearest(might * 0.75), weak_focus = nearest(focus * 0.75),
    resist = {
      plate, plate * (d.brittle and 0.75 or 1), plate * (d.brittle and 1.5 or 1),
      1 - (d.fire or 0) / 100, 1 - (d.shadow or 0) / 100, 1 - (d.radiant or 0) / 100,
    },
    hp = 0, mana = 0, might = 0, focus = 0, withered = 0, marked = 0, bone_armour = 0, terrified = false,
    elixir = false, ready1 = 0, ready2 = 0, ready3 = 0, ready4 = 0, ready5 = 0, level = 1, xp = 0,
  }
end

lich = unit(crypt, lich_turn,
  { hp = 600, mana = 100, focus = 28, armour = 20, speed = 6, regen = 4, fire = 20, shadow = 100, radiant = -25 })
for i = 1, 14 do
  skeletons[i] = unit(crypt, skeleton,
    { hp = 42, might = 14, armour = 12, speed = 3, shadow = 75, radiant = -50, brittle = true })
end
for i = 1, 6 do
  wraiths[i] = unit(crypt, wraith,
    { hp = 34, focus = 18, armour = 50, speed = 8, fire = 25, shadow = 75, radiant = -50 })
end
local starters = {
  unit(delvers, crusader, { hp = 180, mana = 30, might = 22, armour = 36, speed = 1, regen = 2, bloodlust = 2 }),
  unit(delvers, ranger, { hp = 130, mana = 30, might = 21, armour = 14, speed = 7, regen = 2, bloodlust = 1 }),
  unit(delvers, pyromancer, { hp = 110, mana = 60, focus = 22.5, armour = 6, speed = 5, regen = 4, shadow = 10 }),
  unit(delvers, abbess,
    { hp = 132, mana = 60, might = 12, focus = 18, armour = 16, speed = 4, regen = 3, shadow = 35 }),
  lich, skeletons[1], skeletons[2],
}

-- The battle

local function turn(u)
  u.mana = min(u.mana + u.regen, u.max_mana)
  if u.terrified then
    u.terrified = false
  elseif u.elixir and u.hp * 10 < u.max_hp * 3 then
    u.elixir = false
    heal(u, u.max_hp * 0.4)
  else
    u.act(u)
  end
  if u.withered > 1 then u.withered = u.withered - 1 elseif u.withered == 1 then restore(u) end
end

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = 1000000 }

local function line_up(side, n)
  for i = 1, side.n do
    local u = side[i]
    local roll, j = u.speed + random(6) + random(6), n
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
  delvers.n, crypt.n, raised, souls, phylactery = 0, 0, 0, 0, true
  for i = 1, 7 do enter(starters[i]) end
  for r = 1, MAX_ROUNDS do
    round = r
    for i = 1, line_up(crypt, line_up(delvers, 0)) do
      local u = order[i]
      if u.hp > 0 then
        turn(u)
        if lich.hp == 0 then return 1 end
        if delvers.n == 0 then return 2 end
      end
    end
  end
  return 2
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: lich.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds, survivors, minions = { 0, 0 }, 0, 0, 0
for _ = 1, runs do
  local winner = battle()
  wins[winner] = wins[winner] + 1
  rounds, survivors, minions = rounds + round, survivors + delvers.n, minions + raised
end
print(string.format(
  '{"runs":%d,"wins":{"delvers":%.6f,"crypt":%.6f},"rounds":%.6f,"survivors":%.6f,"minions_raised":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs, survivors / runs, minions / runs))
