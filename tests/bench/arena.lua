-- arena.skill for LuaJIT. The argument is the number of battles.

if jit then jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=300", "loopunroll=60") end

local random, floor, abs, max = math.random, math.floor, math.abs, math.max

local MAX_ROUNDS, GOAL = 40, 12
local EPS = 1e-9 -- keeps a product that should be whole from rounding down
local NORMAL, FIRE, WATER, GRASS, ROCK = 1, 2, 3, 4, 5

local matchup = {
  { 1, 1, 1, 1, 0.5 },
  { 1, 0.5, 0.5, 2, 0.5 },
  { 1, 2, 0.5, 0.5, 2 },
  { 1, 0.5, 2, 0.5, 2 },
  { 1, 2, 1, 1, 1 },
}

-- The map. Cells are numbered from 1 in reading order.

local W, CELLS = 7, 35
local MAP = "..,.^.." .. "....,.." .. "...*..." .. ".,....." .. "..^.,.."
local function at(x, y) return y * W + x + 1 end
local SHRINE = at(3, 2)

local distance, neighbours, by_nearness, cover, lava, occupant = {}, {}, {}, {}, {}, {}
for a = 1, CELLS do
  local row, around, all = {}, {}, {}
  local ay = floor((a - 1) / W)
  for b = 1, CELLS do
    local by = floor((b - 1) / W)
    local dq, dr = ((a - 1) % W - floor(ay / 2)) - ((b - 1) % W - floor(by / 2)), ay - by
    row[b], all[b] = max(abs(dq), abs(dr), abs(dq + dr)), b
    if row[b] == 1 then around[#around + 1] = b end
  end
  table.sort(all, function(p, q) return row[p] * 64 + p < row[q] * 64 + q end)
  distance[a], neighbours[a], by_nearness[a] = row, around, all
  cover[a], lava[a], occupant[a] = MAP:sub(a, a) == "," and 0.75 or 1, MAP:sub(a, a) == "^", false
end

-- Techniques. A monster lists its own in this order, which breaks ties.

local function technique(element, power, range, accuracy, uses, cooldown)
  return { element = element, power = power, range = range, accuracy = accuracy,
           uses = uses or 1000, cooldown = cooldown or 0 }
end

local tackle = technique(NORMAL, 12, 1, 100)
local swift = technique(NORMAL, 8, 3, 100)
local ember = technique(FIRE, 10, 2, 100)
local fire_blast = technique(FIRE, 20, 3, 75, 2)
local bubble = technique(WATER, 10, 2, 100)
local torrent = technique(WATER, 18, 2, 80, 2)
local vine_whip = technique(GRASS, 11, 2, 95)
local solar_beam = technique(GRASS, 20, 3, 90, nil, 3)
local rock_throw = technique(ROCK, 11, 2, 90)
local landslide = technique(ROCK, 19, 1, 85, nil, 2)

-- Monsters. burned, rooted and resting hold the turns left plus one, or 0 for none.

local red, blue, units = { points = 0, living = 0 }, { points = 0, living = 0 }, {}

local function monster(team, start, element, hp, attack, defence, speed, movement, known)
  local moves = {}
  for i, m in ipairs(known) do
    local punch = {}
    for victim = 1, 5 do punch[victim] = m.power * matchup[m.element][victim] * (m.element == element and 1.5 or 1) end
    moves[i] = {
      element = m.element, range = m.range, accuracy = m.accuracy, cooldown = m.cooldown, uses = m.uses,
      left = 0, punch = punch,
    }
  end
  local u = {
    team = team, foes = team == red and blue or red, start = start, element = element, max_hp = hp, attack = attack,
    burned_attack = floor(attack * 0.75), defence = defence, speed = speed, movement = movement, moves = moves,
    hp = hp, cell = 0, burned = 0, rooted = 0, resting = 0, tagged = false, -- cell is 0 off the field
  }
  team[#team + 1], units[#units + 1] = u, u
end

monster(red, at(0, 1), FIRE, 90, 24, 18, 9, 3, { tackle, ember, fire_blast })
monster(red, at(0, 3), GRASS, 110, 20, 21, 5, 2, { tackle, vine_whip, solar_beam })
monster(red, 0, WATER, 105, 20, 22, 6, 2, { tackle, bubble, torrent })
monster(red, 0, ROCK, 115, 22, 27, 3, 2, { ember, rock_throw, landslide })
monster(blue, at(6, 1), WATER, 110, 19, 25, 4, 2, { bubble, torrent, rock_throw })
monster(blue, at(6, 3), FIRE, 85, 25, 17, 10, 3, { swift, ember, fire_blast })
monster(blue, 0, GRASS, 100, 22, 20, 7, 2, { swift, vine_whip, solar_beam })
monster(blue, 0, ROCK, 120, 23, 25, 2, 2, { tackle, rock_throw, landslide })

-- Verbs

local function put(u, cell) u.cell, occupant[cell] = cell, u end
local function lift(u) occupant[u.cell], u.cell = false, 0 end

local function reserve(team)
  local best, most = nil, 0
  for i = 1, 4 do
    local t = team[i]
    if t.cell == 0 and t.hp > most then best, most = t, t.hp end
  end
  return best
end

local function damage(t, n)
  local hp = t.hp - floor(n * cover[t.cell] + EPS)
  if hp > 0 then
    t.hp = hp
    return
  end
  t.hp, t.team.living = 0, t.team.living - 1
  local partner = reserve(t.team)
  if partner then -- it comes in before the fallen one's cell is free
    local near, i = by_nearness[t.cell], 2
    while occupant[near[i]] do i = i + 1 end
    put(partner, near[i])
  end
  lift(t)
end

-- Fills queue with the cells that u can walk to or through, and returns how many there are.
local queue, steps, seen, stamp = {}, {}, {}, 0
for c = 1, CELLS do queue[c], steps[c], seen[c] = 0, 0, 0 end

local function flood(u)
  stamp = stamp + 1
  local head, n, team, movement = 1, 1, u.team, u.movement
  queue[1], steps[u.cell], seen[u.cell] = u.cell, 0, stamp
  while head <= n do
    local from = queue[head]
    local cost = steps[from] + 1
    if cost > movement then break end
    local around = neighbours[from]
    for i = 1, #around do
      local c = around[i]
      if seen[c] ~= stamp then
        local other = occupant[c]
        if not other or other.team == team then
          n = n + 1
          queue[n], steps[c], seen[c] = c, cost, stamp
        end
      end
    end
    head = head + 1
  end
  return n
end

local function approach(u, foe)
  local gap = distance[foe.cell]
  if gap[u.cell] <= 2 then return end
  local best, least = u.cell, (gap[u.cell] - 2) * 1024
  for i = 2, flood(u) do
    local c = queue[i]
    if not occupant[c] then
      local key = max(gap[c] - 2, 0) * 1024 + steps[c] * 64 + c
      if key < least then best, least = c, key end
    end
  end
  lift(u)
  put(u, best)
end

-- The battle

local function fight(u)
  local here, foes, foe, least = distance[u.cell], u.foes, nil, 100
  for i = 1, 4 do
    local t = foes[i]
    if t.cell > 0 and here[t.cell] < least then foe, least = t, here[t.cell] end
  end

  if u.rooted == 0 and u.cell ~= SHRINE then
    if not occupant[SHRINE] and here[SHRINE] <= u.movement then
      flood(u)
      if seen[SHRINE] == stamp then
        lift(u)
        put(u, SHRINE)
      end
    else
      approach(u, foe)
    end
  end

  local gap, moves, element, best, most = distance[u.cell][foe.cell], u.moves, foe.element, nil, 0
  for i = 1, 3 do
    local m = moves[i]
    if gap <= m.range and m.left > 0 and (m.cooldown == 0 or u.resting == 0) then
      local worth = m.punch[element] * m.accuracy
      if worth > most then best, most = m, worth end
    end
  end
  if not best then return end
  best.left = best.left - 1
  if best.cooldown > 0 then u.resting = best.cooldown + 1 end
  if random() * 100 >= best.accuracy then return end
  local attack = u.burned > 0 and u.burned_attack or u.attack
  damage(foe, best.punch[element] * attack / foe.defence * random(85, 100) * 0.01)
  if best.element == FIRE then
    if random() < 0.2 then foe.burned = 4 end
  elseif best.element == GRASS then
    if random() < 0.3 then foe.rooted = 3 end
  end
end

local function turn(u)
  if u.burned > 1 then u.burned = u.burned - 1 end
  if u.rooted > 1 then u.rooted = u.rooted - 1 end
  if u.resting > 1 then u.resting = u.resting - 1 end
  if not u.tagged and u.hp * 3 < u.max_hp then
    local partner = reserve(u.team)
    if partner and partner.hp > u.hp then
      local spot = u.cell
      u.tagged = true
      lift(u)
      return put(partner, spot)
    end
  end
  fight(u)
  if lava[u.cell] and u.element ~= FIRE then damage(u, 6) end
  if u.burned > 0 and u.hp > 0 then damage(u, u.max_hp / 16) end
  if u.burned == 1 then u.burned = 0 end
  if u.rooted == 1 then u.rooted = 0 end
  if u.resting == 1 then u.resting = 0 end
end

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = 1000000 }

-- Returns the winner, or 3 for neither, and the rounds played.
local function battle()
  for i = 1, 8 do
    local u = units[i]
    if u.cell > 0 then lift(u) end
  end
  for i = 1, 8 do
    local u = units[i]
    u.hp, u.burned, u.rooted, u.resting, u.tagged = u.max_hp, 0, 0, 0, false
    for j = 1, 3 do u.moves[j].left = u.moves[j].uses end
    if u.start > 0 then put(u, u.start) end
  end
  red.points, red.living, blue.points, blue.living = 0, 4, 0, 4
  for round = 1, MAX_ROUNDS do
    local n = 0
    for i = 1, 8 do
      local u = units[i]
      if u.cell > 0 then
        local roll, j = u.speed + random(6), n
        while initiative[j] < roll do
          initiative[j + 1], order[j + 1] = initiative[j], order[j]
          j = j - 1
        end
        initiative[j + 1], order[j + 1] = roll, u
        n = n + 1
      end
    end
    for i = 1, n do
      local u = order[i]
      if u.cell > 0 then
        turn(u)
        if blue.living == 0 then return red.living > 0 and 1 or 3, round end
        if red.living == 0 then return 2, round end
      end
    end
    local holder = occupant[SHRINE]
    if holder then
      local team = holder.team
      team.points = team.points + 1
      if team.points >= GOAL then return team == red and 1 or 2, round end
    end
  end
  return 3, MAX_ROUNDS
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: arena.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner, played = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + played
end
print(string.format('{"runs":%d,"wins":{"red":%.6f,"blue":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
