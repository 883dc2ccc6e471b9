-- raid.skill for Lua 5.4 and LuaJIT. The argument is the number of battles.

-- A battle branches too much for LuaJIT's default limits: give it room for many short traces.
if jit then
  jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=150", "hotexit=50", "loopunroll=60")
end

local random, floor, min = math.random, math.floor, math.min

local MAX_ROUNDS = 40
local round = 0
-- The living, in placement order.
local party, horde = { count = 0 }, { count = 0 }

local NEVER = 1000

-- A status's field holds the bearer's turn at whose end it goes. What it changes is kept in percentages, and the stats
-- are worked out again when one comes or goes.
local function refresh(u)
  local base = u.base
  u.atk = floor(base.atk * u.blessed_power * u.weakened_atk * u.enraged_atk / 1000000)
  u.def = floor(base.def * u.guarded_def * u.exposed_def / 10000)
  u.mag = floor(base.mag * u.blessed_power / 100)
  u.res = floor(base.res * u.cursed_res / 100)
  u.spd = floor(base.spd * u.blessed_spd * u.enraged_spd / 10000)
end

local function last(u, turns)
  local due = u.turns + turns
  u.due = min(u.due, due)
  refresh(u)
  return due
end

local function guard(u) u.guarded_def, u.guarded_quarters = 150, 3; u.guarded = last(u, 2) end
local function expose(u) u.exposed_def, u.exposed_quarters = 80, 5; u.exposed = last(u, 2) end
local function bless(u) u.blessed_power, u.blessed_spd = 120, 110; u.blessed = last(u, 3) end
local function weaken(u) u.weakened_atk, u.weakened_tenths = 85, 9; u.weakened = last(u, 2) end
local function curse(u) u.cursed_res, u.cursed_halves = 70, 1; u.cursed = last(u, 2) end

local function expire(u, turn)
  if u.guarded <= turn then u.guarded, u.guarded_def, u.guarded_quarters = NEVER, 100, 4 end
  if u.exposed <= turn then u.exposed, u.exposed_def, u.exposed_quarters = NEVER, 100, 4 end
  if u.blessed <= turn then u.blessed, u.blessed_power, u.blessed_spd = NEVER, 100, 100 end
  if u.weakened <= turn then u.weakened, u.weakened_atk, u.weakened_tenths = NEVER, 100, 10 end
  if u.cursed <= turn then u.cursed, u.cursed_res, u.cursed_halves = NEVER, 100, 2 end
  u.due = min(u.guarded, u.exposed, u.blessed, u.weakened, u.cursed)
  refresh(u)
end

-- Verbs

local function bury(u)
  local side = u.side
  local i, count = 1, side.count
  while side[i] ~= u do i = i + 1 end
  for j = i, count - 1 do side[j] = side[j + 1] end
  side.count = count - 1
end

local NOBODY = { weakened_tenths = 10, leech = 0, hp = 0, max_hp = 0 }

-- An amount is over / under. Both stay whole, so that it is rounded once and exactly.
local function damage(u, t, over, under, armour)
  over = over * 100 * u.weakened_tenths * t.guarded_quarters * t.exposed_quarters
  under = under * (100 + armour) * 160
  local hp = t.hp
  if hp < t.last_stand then over, under = over * 4, under * 5 end
  local lost = min(hp, floor(over / under))
  hp = hp - lost
  t.hp = hp
  u.hp = min(u.max_hp, u.hp + floor(lost * u.leech / 100))
  t.fury = min(100, t.fury + floor(lost * 15 / 100))
  if hp >= t.limit then return end
  if hp == 0 then
    bury(t)
  else
    t.limit, t.enraged_atk, t.enraged_spd = 1, 140, 130
    refresh(t)
  end
end

-- Choosing a unit: the first placed wins a tie.

local function weakest(side)
  local best = side[1]
  for i = 2, side.count do
    if side[i].hp < best.hp then best = side[i] end
  end
  return best
end

local function toughest(side)
  local best = side[1]
  for i = 2, side.count do
    if side[i].hp > best.hp then best = side[i] end
  end
  return best
end

local function fiercest(side)
  local best = side[1]
  for i = 2, side.count do
    if side[i].atk > best.atk then best = side[i] end
  end
  return best
end

local function most_hurt(side)
  local best = side[1]
  for i = 2, side.count do
    local t = side[i]
    if t.hp * best.max_hp < best.hp * t.max_hp then best = t end
  end
  return best
end

-- Skills and tactics. first, second and third hold the round from which each skill with a cooldown can be cast.

local function attack(u, t)
  if random() >= 0.92 then return false end
  local blow = u.atk * random(90, 110)
  damage(u, t, blow * (random() < u.crit and 7 or 4), 400, t.def)
  return true
end

local function spark(u)
  local t = weakest(horde)
  damage(u, t, u.mag * random(60, 80), 100, t.res)
end

local function count_hurt()
  local count = 0
  for i = 1, party.count do
    if party[i].hp * 10 < party[i].max_hp * 7 then count = count + 1 end
  end
  return count
end

local function defend(u)
  if u.mana >= 14 and round >= u.first and count_hurt() >= 2 then
    u.mana, u.first = u.mana - 14, round + 5
    for i = 1, party.count do guard(party[i]) end
  elseif u.mana >= 8 and round >= u.second then
    u.mana, u.second = u.mana - 8, round + 3
    local t = toughest(horde)
    if attack(u, t) then expose(t) end
  else
    attack(u, weakest(horde))
  end
end

local function stalk(u)
  if u.mana >= 10 and round >= u.first then
    u.mana, u.first = u.mana - 10, round + 3
    local t = most_hurt(horde)
    damage(u, t, u.atk * (5 * t.max_hp - 2 * t.hp), 2 * t.max_hp, t.def)
  elseif u.mana >= 6 and round >= u.second then
    u.mana, u.second = u.mana - 6, round + 2
    local t = fiercest(horde)
    if attack(u, t) and random() < 0.7 then weaken(t) end
  else
    attack(u, weakest(horde))
  end
end

-- Going backward through a side is safe while its members fall.
local function bombard(u)
  if horde.count >= 3 and u.mana >= 24 and round >= u.first then
    u.mana, u.first = u.mana - 24, round + 3
    for i = horde.count, 1, -1 do damage(u, horde[i], u.mag * 9, 10, horde[i].res) end
  elseif u.mana >= 12 then
    u.mana = u.mana - 12
    local t = toughest(horde)
    damage(u, t, u.mag * 14 + (random(6) + random(6)) * 10, 10, t.res)
    if random() < 0.5 then t.burning, t.burns = 3, min(3, t.burns + 1) end
  else
    spark(u)
  end
end

local function tend(u)
  local t = most_hurt(party)
  if u.mana >= 12 and t.hp * 5 < t.max_hp * 3 then
    u.mana = u.mana - 12
    t.hp = min(t.max_hp, t.hp + floor((u.mag * 12 + t.max_hp) * t.cursed_halves / 20))
  elseif u.mana >= 16 and round >= u.first then
    u.mana, u.first = u.mana - 16, round + 5
    for i = 1, party.count do bless(party[i]) end
  else
    spark(u)
  end
end

local function swarm(u) attack(u, party[random(party.count)]) end

local summon

local function rampage(u)
  if horde.count == 1 and u.mana >= 30 and round >= u.first then
    u.mana, u.first = u.mana - 30, round + 5
    summon()
    summon()
  elseif u.fury >= 60 and round >= u.second then
    u.fury, u.second = u.fury - 60, round + 3
    for i = party.count, 1, -1 do
      local t = party[i]
      damage(u, t, u.atk * 45, 45 + t.spd, t.def)
    end
  elseif u.mana >= 15 and round >= u.third then
    u.mana, u.third = u.mana - 15, round + 3
    local t = most_hurt(party)
    curse(t)
    damage(u, t, u.mag * 100 + t.hp * 12, 100, t.res)
  else
    swarm(u)
  end
end

-- Units. Their tables are made once and used in every battle.

local function unit(side, tactic, passive, hp, mana, atk, def, mag, res, spd, crit)
  return {
    side = side, tactic = tactic, max_hp = hp, max_mana = mana, regain = floor(mana * 6 / 100), crit = crit / 100,
    last_stand = passive == "last_stand" and hp * 2 / 5 or 0, leech = passive == "leech" and 35 or 0,
    first_limit = passive == "wrath" and hp * 3 / 10 or 1,
    base = { atk = atk, def = def, mag = mag, res = res, spd = spd },
  }
end

local placed = {
  unit(party, defend, "last_stand", 420, 50, 46, 60, 0, 25, 8, 5),
  unit(party, stalk, nil, 290, 60, 58, 25, 0, 20, 15, 25),
  unit(party, bombard, nil, 240, 120, 0, 12, 56, 45, 11, 0),
  unit(party, tend, nil, 280, 110, 0, 20, 42, 50, 9, 0),
  unit(horde, rampage, "wrath", 2500, 150, 88, 45, 54, 35, 10, 10),
}
local imps, summoned = {}, 0
for i = 1, 16 do imps[i] = unit(horde, swarm, "leech", 85, 0, 34, 10, 0, 10, 13, 10) end

local function enter(u)
  u.hp, u.mana, u.fury, u.burns, u.burning, u.turns = u.max_hp, u.max_mana, 100, 0, 0, 0
  -- Below its limit of hp, a unit is enraged or defeated.
  u.limit, u.enraged_atk, u.enraged_spd = u.first_limit, 100, 100
  u.guarded, u.exposed, u.blessed, u.weakened, u.cursed = 0, 0, 0, 0, 0
  u.first, u.second, u.third = 0, 0, 0
  expire(u, 0)
  local side = u.side
  side.count = side.count + 1
  side[side.count] = u
end

function summon()
  summoned = summoned + 1
  enter(imps[summoned])
end

-- The battle

local function turn(u)
  u.turns = u.turns + 1
  u.mana = min(u.max_mana, u.mana + u.regain)
  if u.burns > 0 then
    damage(NOBODY, u, 8 * u.burns, 1, u.res)
    if u.hp == 0 then return end
    u.burning = u.burning - 1
    if u.burning == 0 then u.burns = 0 end
  end
  u.tactic(u)
  if u.turns >= u.due then expire(u, u.turns) end
end

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = 1000000 }

local function line_up(side, count)
  for i = 1, side.count do
    local u = side[i]
    local roll, j = u.spd + random(8), count
    while initiative[j] < roll do
      initiative[j + 1], order[j + 1] = initiative[j], order[j]
      j = j - 1
    end
    initiative[j + 1], order[j + 1] = roll, u
    count = count + 1
  end
  return count
end

local function battle()
  party.count, horde.count, summoned = 0, 0, 0
  for i = 1, #placed do enter(placed[i]) end
  for r = 1, MAX_ROUNDS do
    round = r
    for i = 1, line_up(horde, line_up(party, 0)) do
      local u = order[i]
      if u.hp > 0 then
        turn(u)
        if horde.count == 0 then return 1 end
        if party.count == 0 then return 2 end
      end
    end
  end
  return 3
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: raid.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + round
end
print(string.format('{"runs":%d,"wins":{"party":%.6f,"horde":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
