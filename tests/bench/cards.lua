-- cards.skill for Lua 5.4 and LuaJIT. The argument is the number of battles.

-- A battle branches too much for LuaJIT's default limits: give it room for many short traces.
if jit then
  jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=4096", "maxrecord=150", "hotexit=50", "loopunroll=60")
end

local random, floor, abs = math.random, math.floor, math.abs

local WIDTH, HEIGHT, MAX_ROUNDS, DECK, HAND, MOVEMENT, RANGE = 9, 7, 40, 12, 3, 2, 2
local FLAME, TIDE, LEAF = 1, 2, 3
local effect = { { 1, 0.5, 2 }, { 2, 1, 0.5 }, { 0.5, 2, 1 } }
local cards = {
  { effect = effect[FLAME], might = 5, splash = 0 }, { effect = effect[TIDE], might = 6, splash = 0 },
  { effect = effect[LEAF], might = 4, splash = 0 }, { effect = effect[FLAME], might = 3, splash = 1 },
}
local decks = {
  { 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 4, 4 },
  { 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4 },
  { 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4 },
}

-- A cell's stops are within a move of it: the cheapest first, then in reading order.
local distance, stops, occupied = {}, {}, {}
local function axial(cell)
  local y = floor((cell - 1) / WIDTH)
  return (cell - 1) % WIDTH - floor(y / 2), y
end
for a = 1, WIDTH * HEIGHT do
  distance[a], stops[a], occupied[a] = {}, {}, false
  local aq, ay = axial(a)
  for b = 1, WIDTH * HEIGHT do
    local bq, by = axial(b)
    distance[a][b] = floor((abs(aq - bq) + abs(ay - by) + abs(aq - bq + ay - by)) / 2)
  end
  for cost = 1, MOVEMENT do
    for b = 1, WIDTH * HEIGHT do
      if distance[a][b] == cost then table.insert(stops[a], b) end
    end
  end
end

-- The first `left` of a unit's cards are its deck, and the rest have been drawn.
local units, sides, hand = {}, { { standing = 0 }, { standing = 0 } }, { 0, 0, 0, 0 }
for i, element in ipairs { FLAME, TIDE, LEAF, FLAME, TIDE, LEAF } do
  local side = i <= 3 and 1 or 2
  local start = (1 + (i - 1) % 3 * 2) * WIDTH + (side - 1) * (WIDTH - 1) + 1
  units[i] = { hp = 0, element = element, start = start, cell = start, left = 0, cards = {}, side = side,
    foes = sides[3 - side] }
  for place = 1, DECK do units[i].cards[place] = decks[element][place] end
  table.insert(sides[side], units[i])
end

local function approach(u, away)
  local best, near = u.cell, stops[u.cell]
  for i = 1, #near do
    if away[best] <= RANGE then break end
    local cell = near[i]
    if not occupied[cell] and away[cell] < away[best] then best = cell end
  end
  occupied[u.cell] = false
  occupied[best], u.cell = true, best
end

local function play(card, foes, away)
  if random() >= 0.85 then return end
  for i = 1, 3 do
    local foe = foes[i]
    if foe.hp > 0 and away[foe.cell] <= card.splash then
      foe.hp = foe.hp - floor((card.might + random(4)) * card.effect[foe.element])
      if foe.hp <= 0 then occupied[foe.cell], foes.standing = false, foes.standing - 1 end
    end
  end
end

local function turn(u)
  local own, left, foes, from = u.cards, u.left < HAND and DECK or u.left, u.foes, distance[u.cell]
  hand[1], hand[2], hand[3], hand[4] = 0, 0, 0, 0
  for _ = 1, HAND do
    local place = random(left)
    local card = own[place]
    own[place], own[left], hand[card] = own[left], card, hand[card] + 1
    left = left - 1
  end
  u.left = left
  local foe, least = nil, 99
  for i = 1, 3 do
    local t = foes[i]
    if t.hp > 0 and from[t.cell] < least then foe, least = t, from[t.cell] end
  end
  local away = distance[foe.cell]
  if least > RANGE then approach(u, away) end
  for _ = 1, 2 do
    if foe.hp <= 0 or away[u.cell] > RANGE then return end
    local best, most = 1, 0
    for i = 1, 4 do
      local worth = hand[i] > 0 and cards[i].might * cards[i].effect[foe.element] or 0
      if worth > most then best, most = i, worth end
    end
    hand[best] = hand[best] - 1
    play(cards[best], foes, away)
  end
end

-- Returns the winning team, or 3 for a timeout, and the rounds.
local function battle()
  for i = 1, #units do occupied[units[i].cell] = false end
  for i = 1, #units do
    local u = units[i]
    u.hp, u.cell, u.left, occupied[u.start] = 110, u.start, DECK, true
  end
  sides[1].standing, sides[2].standing = 3, 3
  for round = 1, MAX_ROUNDS do
    for i = 1, #units do
      local u = units[i]
      if u.hp > 0 then
        turn(u)
        if u.foes.standing == 0 then return u.side, round end
      end
    end
  end
  return 3, MAX_ROUNDS
end

local runs = floor(tonumber(arg[1] or 1000) or 0)
if runs < 1 then io.stderr:write("usage: cards.lua BATTLES\n") os.exit(2) end
math.randomseed(1)
local wins, rounds = { 0, 0, 0 }, 0
for _ = 1, runs do
  local winner, length = battle()
  wins[winner] = wins[winner] + 1
  rounds = rounds + length
end
print(string.format('{"runs":%d,"wins":{"west":%.6f,"east":%.6f},"rounds":%.6f}',
  runs, wins[1] / runs, wins[2] / runs, rounds / runs))
