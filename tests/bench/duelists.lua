-- duelists.skill for Lua 5.4 and LuaJIT. The argument is the number of battles.

-- A battle branches too much for LuaJIT's default limits: give it room for many short traces.
if jit then jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=300", "loopunroll=60") end

local random, floor, abs, remove = math.random, math.floor, math.abs, table.remove

local W, H, MAX_ROUNDS, MAX_MOVEMENT, FAR = 7, 7, 100, 4, 1000000
local CELLS = W * H

-- The map. Cells are numbered in reading order, so the lower number is the topmost, then leftmost.

local map = table.concat {
  "..*...a",
  "A...#..",
  "..*+...",
  "B..+..b",
  "...+*..",
  "..#...c",
  "C...*..",
}

local cost, cover, adjacent = {}, {}, {}
local holder = {} -- the team standing on each cell, or false
for c = 1, CELLS do
  local symbol = map:sub(c, c)
  cost[c] = symbol == "*" and 2 or symbol ~= "#" and 1
  cover[c] = symbol == "+" and 2 or 0
  holder[c] = false
end
for c = 1, CELLS do
  local list, x = {}, (c - 1) % W
  if cost[c - W] then list[#list + 1] = c - W end
  if x > 0 and cost[c - 1] then list[#list + 1] = c - 1 end
  if x < W - 1 and cost[c + 1] then list[#list + 1] = c + 1 end
  if cost[c + W] then list[#list + 1] = c + W end
  adjacent[c] = list
end

-- The cost of the way from every cell to goal, in steps or by terrain.
local function flood(goal, by_terrain)
  local out, queue, head, tail = {}, { goal }, 1, 1
  for c = 1, CELLS do out[c] = FAR end
  out[goal] = 0
  while head <= tail do
    local c = queue[head]
    head = head + 1
    local n, list = out[c] + (by_terrain and cost[c] or 1), adjacent[c]
    for i = 1, #list do
      local to = list[i]
      if n < out[to] then
        tail = tail + 1
        out[to], queue[tail] = n, to
      end
    end
  end
  return out
end

local dist, onward = {}, {} -- [goal][cell]
for c = 1, CELLS do
  dist[c] = cost[c] and flood(c, false)
  onward[c] = cost[c] and flood(c, true)
end

-- [from][cell]: where a push sends a unit, or false for a wall or the edge.
local pushed = {}
for from = 1, CELLS do
  local list = {}
  for c = 1, CELLS do
    local x = (c - 1) % W
    local dx, dy = x - (from - 1) % W, floor((c - 1) / W) - floor((from - 1) / W)
    local to
    if abs(dx) < abs(dy) then to = dy > 0 and c + W or c - W
    elseif dx > 0 then to = x < W - 1 and c + 1
    else to = x > 0 and c - 1 end
    list[c] = cost[to] and to or false
  end
  pushed[from] = list
end

-- Movement. A unit moves only when its goal is out of range, so its own cell is never in range.

local seen, stamp, buckets, sizes = {}, 0, {}, {}
for c = 1, CELLS do seen[c] = 0 end
for n = 1, MAX_MOVEMENT + 1 do buckets[n], sizes[n] = {}, 0 end

-- Dijkstra with a bucket for each cost: bucket n holds the cells that cost n - 1.
local function best_cell(u, goal, movement)
  local from, range, foes, last = u.cell, u.range, u.enemies, movement + 1
  local d, way = dist[goal], onward[goal]
  local holder, seen, buckets, sizes, adjacent, cost = holder, seen, buckets, sizes, adjacent, cost
  local mark = stamp + 1
  stamp = mark
  for n = 2, last do sizes[n] = 0 end
  buckets[1][1], sizes[1], seen[from] = from, 1, mark
  local best, least, best_bucket = from, way[from], 1
  for n = 1, last do
    local bucket, size, in_range = buckets[n], sizes[n], FAR
    for i = 1, size do
      local c = bucket[i]
      if not holder[c] then
        if d[c] <= range then
          if c < in_range then in_range = c end
        else
          local rest = way[c]
          if rest < least or rest == least and n == best_bucket and c < best then
            best, least, best_bucket = c, rest, n
          end
        end
      end
    end
    if in_range < FAR then return in_range end
    if n < last then
      for i = 1, size do
        local list = adjacent[bucket[i]]
        for j = 1, #list do
          local c = list[j]
          if seen[c] ~= mark then
            seen[c] = mark
            local m = n + cost[c]
            if m <= last and holder[c] ~= foes then
              local slot = sizes[m] + 1
              buckets[m][slot], sizes[m] = c, slot
            end
          end
        end
      end
    end
  end
  return best
end

-- Combat. A team is the list of its living units, in placement order. A status field counts the bearer's turn ends
-- until it goes, so one gained in the bearer's own turn gets one more.

local favour, acting = 0, nil

local function hurt(t, n)
  local hp = t.hp - n
  if hp > 0 then
    t.hp = hp
    return true
  end
  t.hp, holder[t.cell] = 0, false
  local side = t.allies
  for i = 1, #side do
    if side[i] == t then remove(side, i) break end
  end
  return false
end

local function flourish(u, t)
  local n = favour + 2 * u.lean
  favour = n > 6 and 6 or n < -6 and -6 or n
  local choice = random(6)
  if choice <= 3 then
    t.off_balance = t == acting and 2 or 1
  elseif choice <= 5 then
    local from = t.cell
    local to = pushed[u.cell][from]
    if to and not holder[to] then t.cell, holder[from], holder[to] = to, false, t.allies else hurt(t, random(6)) end
  else
    t.hamstrung = t == acting and 3 or 2
  end
end

local function swing(u, t)
  local die = random(20)
  if favour * u.lean >= 3 then
    local other = random(20)
    if other > die then die = other end
  end
  local margin = die + u.finesse - t.defence - cover[t.cell]
  if t.off_balance > 0 then margin = margin + 3 end
  local telling = die == 20 or margin >= 8
  if margin < 0 and not telling then return end
  local n = random(6) + u.wound[t.armour]
  if telling then n = n + random(6) end
  if t.parries and u.edged and t.poise >= 3 then
    t.poise = t.poise - 3
    n = n - random(8)
    if n < 0 then n = 0 end
  end
  if hurt(t, n) and telling then flourish(u, t) end
end

local function combat(u, t)
  swing(u, t)
  if u.flurries then
    for _ = 2, random(3) do
      if t.hp == 0 then return end
      swing(u, t)
    end
  end
  if t.hp == 0 or t.off_balance > 0 or dist[t.cell][u.cell] > t.range then return end
  if t.flurries then
    if random() < 0.5 then swing(t, u) end
  elseif t.poise >= 2 then
    t.poise = t.poise - 2
    swing(t, u)
  end
end

-- Attacks the weakest enemy in range. With none in range, returns the nearest.
local function attack(u)
  local d, foes, range = dist[u.cell], u.enemies, u.range
  local victim, least, nearest, shortest = nil, FAR, nil, FAR
  for i = 1, #foes do
    local t = foes[i]
    local steps = d[t.cell]
    if steps <= range then
      local hp = t.hp
      if hp < least then victim, least = t, hp end
    elseif steps < shortest then
      nearest, shortest = t, steps
    end
  end
  if not victim then return nearest end
  combat(u, victim)
end

local function turn(u)
  local from = u.cell
  if cost[from] == 2 and not hurt(u, random(4)) then return end
  acting = u
  if u.poise < 5 then u.poise = u.poise + 1 end
  if u.cordial and u.hp * 3 < u.max_hp then
    u.cordial, u.hp = false, u.hp + random(6) + random(6) + random(6) + 4 -- too little to reach max_hp
  else
    local nearest = attack(u)
    if nearest then
      local to = best_cell(u, nearest.cell, u.hamstrung > 0 and u.movement - 2 or u.movement)
      if to ~= from then
        u.cell, holder[from], holder[to] = to, false, u.allies
        attack(u)
      end
    end
  end
  if u.off_balance > 0 then u.off_balance = u.off_balance - 1 end
  if u.hamstrung > 0 then u.hamstrung = u.hamstrung - 1 end
end

-- Units

local LEATHER, MAIL, PLATE = 1, 2, 3
local slash, pierce, crush = { 3, 0, -2 }, { 1, 2, -1 }, { -1, 1, 3 }

local sabre = { power = 5, range = 1, bite = slash, flurries = false }
local partisan = { power = 4, range = 2, bite = pierce, flurries = false }
local maul = { power = 6, range = 1, bite = crush, flurries = false }
local stilettos = { power = 2, range = 1, bite = pierce, flurries = true }

local red, blue, units = {}, {}, {}

local function place(side, marker, hp, finesse, defence, armour, movement, weapon, parries)
  local wound = {}
  for worn = LEATHER, PLATE do wound[worn] = weapon.power + weapon.bite[worn] end
  local start = map:find(marker, 1, true)
  units[#units + 1] = {
    hp = hp, cell = start, poise = 5, off_balance = 0, hamstrung = 0, cordial = true,
    max_hp = hp, start = start, finesse = finesse, defence = defence, armour = armour, movement = movement,
    wound = wound, range = weapon.range, flurries = weapon.flurries, edged = weapon.bite ~= crush, parries = parries,
    allies = side, enemies = side == red and blue or red, lean = side == red and 1 or -1,
  }
end

place(red, "A", 80, 5, 14, MAIL, 3, sabre, true)
place(red, "B", 85, 4, 15, PLATE, 3, partisan, false)
place(red, "C", 65, 5, 15, LEATHER, 4, stilettos, false)
place(blue, "a", 75, 6, 15, LEATHER, 4, sabre, true)
place(blue, "b", 95, 4, 14, PLATE, 3, maul, true)
place(blue, "c", 80, 4, 14, MAIL, 3, partisan, false)

-- Slot 0 stops the insertion sort.
local order, initiative = {}, { [0] = FAR }

-- Returns the winning team (3 for a timeout) and the rounds played.
local function battle()
  local units, red, blue, order, initiative = units, red, blue, order, initiative
  for i = 1, 6 do holder[units[i].cell] = false end
  for i = 1, 6 do
    local u = units[i]
    local side, start = u.allies, u.start
    u.hp, u.cell, holder[start] = u.max_hp, start, side
    u.poise, u.off_balance, u.hamstrung, u.cordial = 5, 0, 0, true
    side[i > 3 and i - 3 or i] = u
  end
  favour = 0
  for round = 1, MAX_ROUNDS do
    if favour > 0 then favour = favour - 1 elseif favour < 0 then favour = favour + 1 end
    local n = 0
    for i = 1, 6 do
      local u = units[i]
      if u.hp > 0 then
        local roll, j = u.finesse + random(10), n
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
      if u.hp > 0 then
        turn(u)
        if not blue[1] then return 1, round end
        if not red[1] then return 2, round end
      end
    end
  end
  return 3, MAX_ROUNDS
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: duelists.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner, played = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + played
end
print(string.format('{"runs":%d,"wins":{"red":%.6f,"blue":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
