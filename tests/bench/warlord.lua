-- warlord.skill for Lua 5.4 and LuaJIT. The argument is the number of battles.

-- A battle branches too much for LuaJIT's default limits: give it room for many short traces.
if jit then jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=300", "loopunroll=60") end

local random, floor, remove = math.random, math.floor, table.remove

local MAX_ROUNDS = 100
local round = 0

-- A team is the list of its living units, in placement order.
local party, horde = {}, {}

-- Statuses. Each field counts the bearer's turn ends until it goes, so one that a unit gives itself gets one more.

local function restat(u)
  local attack, speed = u.base_attack, u.base_speed
  if u.inspired > 0 then attack, speed = attack * 125, speed * 120 else attack, speed = attack * 100, speed * 100 end
  if u.chilled > 0 then attack, speed = attack * 9, speed * 5 else attack, speed = attack * 10, speed * 10 end
  u.attack, u.speed = floor(attack / 1000), floor(speed / 1000)
end

local function inspire(u)
  local side = u.allies
  for i = 1, #side do
    local t = side[i]
    local fresh = t.inspired == 0
    t.inspired = 3
    if fresh then restat(t) end
  end
  u.inspired = 4
end

-- Damage is the fraction n / d until every share is taken, so that it is rounded once.

local function hurt(t, n, d)
  if t.shielded > 0 or t.boss and horde[2] then n, d = n * 3, d * 4 end
  local hp = t.hp - floor(n / d)
  if hp > 0 then
    t.hp = hp
    local fury = t.fury
    if fury < t.max_fury then t.fury = fury + 5 end
    return
  end
  t.hp = 0
  local side = t.allies
  for i = 1, #side do
    if side[i] == t then remove(side, i) break end
  end
end

local function deal(u, t, n, d)
  if u.cowed > 0 then n, d = n * 4, d * 5 end
  hurt(t, n, d)
end

local function swing(u, t, tenths)
  local n = (u.attack + random(6)) * tenths * 4
  if random() * 100 < u.crit then n = n * 1.5 end
  deal(u, t, n, 20 + t.armor)
end

local function weakest(side)
  local best = side[1]
  local least = best.hp
  for i = 2, #side do
    local t = side[i]
    local hp = t.hp
    if hp < least then best, least = t, hp end
  end
  return best
end

-- Skills. A field named after a skill holds the first round in which it can be cast again.

local function strike(u, t)
  if random() < 0.9 then swing(u, t, 10) end
end

local function sunder(u, t)
  u.sunder = round + 4
  swing(u, t, 11)
  t.sundered, t.armor = 3, t.sundered_armor
end

local function gash(u, t)
  u.gash = round + 2
  if random() < 0.85 then
    swing(u, t, 9)
    t.bleeding = 3
    if t.wounds < 3 then t.wounds = t.wounds + 1 end
  end
end

local function enter(u)
  u.hp, u.mana, u.fury, u.crit, u.armor = u.max_hp, u.max_mana, 0, u.first_crit, u.base_armor
  u.base_attack, u.attack, u.speed = u.first_attack, u.first_attack, u.base_speed
  u.sundered, u.inspired, u.bleeding, u.wounds, u.shielded, u.cowed, u.chilled = 0, 0, 0, 0, 0, 0, 0
  u.sunder, u.gash, u.special, u.whirlwind, u.bellow = 0, 0, 0, 0, 0
  local side = u.allies
  side[#side + 1] = u
end

-- The standard tactic for each unit: its first skill that can be cast. `special` is the cooldown of its own skill.

local function captain(u)
  if u.fury >= 20 and u.special <= round then
    u.fury, u.special = u.fury - 20, round + 4
    for i = 1, #party do party[i].shielded = 2 end
    u.shielded = 3
  elseif u.sunder <= round then
    sunder(u, weakest(horde))
  else
    strike(u, weakest(horde))
  end
end

local function raider(u)
  local t = weakest(u.enemies)
  if u.gash <= round then gash(u, t) else strike(u, t) end
  return t
end

local function ranger(u)
  if raider(u).hp == 0 then u.crit = u.crit + 5 end
end

local function mage(u)
  local mana = u.mana
  if mana >= 12 and u.special <= round and horde[2] then
    u.mana, u.special = mana - 12, round + 3
    local n, i, t = u.attack + random(6) + random(6), 1, horde[1]
    while t do
      deal(u, t, n, 1)
      if t.hp > 0 then i = i + 1 end
      t = horde[i]
    end
  elseif mana >= 5 then
    u.mana = mana - 5
    local t = weakest(horde)
    deal(u, t, u.attack * 6 + random(8) * 5, 5)
    if random() < 0.5 then
      t.chilled = 2
      restat(t)
    end
  else
    strike(u, weakest(horde))
  end
end

local function chaplain(u)
  local mana = u.mana
  if mana >= 8 then
    local patient, most = nil, 0
    for i = 1, #party do
      local t = party[i]
      local hp, max_hp = t.hp, t.max_hp
      if hp * 5 < max_hp * 3 and max_hp - hp > most then patient, most = t, max_hp - hp end
    end
    if patient then
      local n = u.attack * 2 + random(6) + random(6)
      u.mana = mana - 8
      patient.hp, patient.bleeding, patient.wounds = patient.hp + (n < most and n or most), 0, 0
      return
    end
  end
  if mana >= 6 and u.special <= round then
    u.mana, u.special = mana - 6, round + 5
    inspire(u)
  else
    strike(u, weakest(horde))
  end
end

local raiders, summoned = {}, 0

local function warlord(u)
  if summoned < 8 and u.special <= round and not horde[3] then
    u.special = round + 4
    enter(raiders[summoned + 1])
    enter(raiders[summoned + 2])
    summoned = summoned + 2
    inspire(u)
  elseif u.fury >= 40 and u.whirlwind <= round then
    u.fury, u.whirlwind = u.fury - 40, round + 2
    for i = #party, 1, -1 do swing(u, party[i], 8) end
  elseif u.bellow <= round then
    u.bellow = round + 6
    for i = 1, #party do
      if random() < 0.6 then party[i].cowed = 2 end
    end
  elseif u.sunder <= round then
    sunder(u, weakest(party))
  else
    strike(u, weakest(party))
  end
  if u.hp * 2 < u.max_hp then
    u.base_attack = u.base_attack + 1
    restat(u)
  end
end

-- Units

local function unit(side, act, hp, mana, fury, attack, armor, speed, crit)
  return {
    hp = hp, mana = mana, fury = 0, attack = attack, armor = armor, speed = speed, crit = crit,
    max_hp = hp, max_mana = mana, max_fury = fury, base_attack = attack, first_attack = attack, first_crit = crit,
    base_armor = armor, sundered_armor = floor(armor * 6 / 10), base_speed = speed,
    allies = side, enemies = side == party and horde or party, act = act, boss = act == warlord,
    sundered = 0, inspired = 0, bleeding = 0, wounds = 0, shielded = 0, cowed = 0, chilled = 0,
    sunder = 0, gash = 0, special = 0, whirlwind = 0, bellow = 0,
  }
end

local roster = {
  unit(party, captain, 190, 0, 50, 13, 24, 6, 5),
  unit(party, ranger, 150, 0, 0, 16, 14, 12, 20),
  unit(party, mage, 130, 50, 0, 17, 10, 8, 5),
  unit(party, chaplain, 160, 50, 0, 11, 18, 7, 5),
  unit(horde, warlord, 720, 0, 100, 21, 22, 8, 10),
}
for i = 1, 8 do raiders[i] = unit(horde, raider, 40, 0, 0, 8, 8, 9, 10) end

-- The battle

local function turn(u)
  local mana, max_mana = u.mana + 2, u.max_mana
  u.mana = mana < max_mana and mana or max_mana
  local n = u.bleeding
  if n > 0 then
    hurt(u, 2 * u.wounds, 1)
    if u.hp == 0 then return end
    u.bleeding = n - 1
    if n == 1 then u.wounds = 0 end
  end
  u.act(u)
  n = u.sundered
  if n > 0 then
    u.sundered = n - 1
    if n == 1 then u.armor = u.base_armor end
  end
  n = u.inspired
  if n > 0 then
    u.inspired = n - 1
    if n == 1 then restat(u) end
  end
  n = u.chilled
  if n > 0 then
    u.chilled = n - 1
    if n == 1 then restat(u) end
  end
  if u.shielded > 0 then u.shielded = u.shielded - 1 end
  if u.cowed > 0 then u.cowed = u.cowed - 1 end
end

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = 1000000 }

local function line_up(side, n)
  local order, initiative = order, initiative
  for i = 1, #side do
    local u = side[i]
    local roll, j = u.speed + random(8), n
    while initiative[j] < roll do
      initiative[j + 1], order[j + 1] = initiative[j], order[j]
      j = j - 1
    end
    initiative[j + 1], order[j + 1] = roll, u
    n = n + 1
  end
  return n
end

-- Returns the winning team (3 for a timeout) and the rounds played.
local function battle()
  local party, horde, order = party, horde, order
  for i = 4, 1, -1 do party[i], horde[i] = nil, nil end
  for i = 1, 5 do enter(roster[i]) end
  summoned = 0
  for r = 1, MAX_ROUNDS do
    round = r
    for i = 1, line_up(horde, line_up(party, 0)) do
      local u = order[i]
      if u.hp > 0 then
        turn(u)
        if not horde[1] then return 1, r end
        if not party[1] then return 2, r end
      end
    end
  end
  return 3, MAX_ROUNDS
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: warlord.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner, played = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + played
end
print(string.format('{"runs":%d,"wins":{"party":%.6f,"horde":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
