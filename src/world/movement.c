#include "world/movement.h"

#include "world/distance.h"
#include "world/search.h"
#include "world/units.h"

#include <stdlib.h>
#include <string.h>

#define UNROLLED _Pragma("GCC unroll 3")

static uint64_t blocked_word(const World *world, const uint64_t *own_team, int32_t word) {
  const int32_t rule = world->encounter->settings.blocking;
  if (rule == BLOCKING_NONE) return 0;
  return world->occupied[word] & (rule == BLOCKING_ALL ? UINT64_MAX : ~own_team[word]);
}

static void search_stops(World *world, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  const uint64_t *own_team = team_board(world, unit[FIELD_TEAM]);
  for (int32_t word = 0; word < world->board_words; word++) atlas->blocked[word] = blocked_word(world, own_team, word);
  Search search = {.payment = PAY_ENTERING, .blocked = atlas->blocked, .bound = movement};
  sk_search_begin(atlas, &search, unit[FIELD_CELL]);
  sk_search_next(atlas, &search);
  for (int32_t cell; (cell = sk_search_next(atlas, &search));) {
    if (!has_bit(world->occupied, cell)) atlas->list[atlas->list_length++] = cell;
  }
  world->work -= search.visited + world->board_words / 8;
}

/* The 64 cells that start `shift` cells after those of `words[0]`. */
static ALWAYS_INLINE uint64_t shifted(const uint64_t *words, int32_t shift) {
  const uint64_t *first = words + (shift >> 6);
  return (uint64_t)(((UnsignedWide)first[1] << 64 | first[0]) >> (shift & 63));
}

static ALWAYS_INLINE uint64_t neighbours(const uint64_t *at, int32_t stride, bool is_narrow) {
  const uint64_t beside = at[0] << 1 | at[-1] >> 63 | at[0] >> 1 | at[1] << 63;
  if (!is_narrow) return beside | shifted(at, -stride) | shifted(at, stride);
  return beside | at[0] << stride | at[0] >> stride | at[-1] >> (64 - stride) | at[1] << (64 - stride);
}

/* The cells of a terrain that costs c are first reached at cost n if they lie next to those first reached at n - c, so
 * each level of the flood adds its neighbours to the levels that it can pay for. Only `count` words are touched. */
static ALWAYS_INLINE void flood_words(World *world, const Unit *unit, int32_t movement, int32_t first, int32_t count,
                                      bool is_narrow) {
  Atlas *atlas = &world->atlas;
  const int32_t stride = atlas->stride;
  const uint64_t *own_team = team_board(world, unit[FIELD_TEAM]);
  const uint64_t *occupied = world->occupied + first;
  uint64_t *restrict closed = atlas->blocked;
  uint64_t *restrict fresh = atlas->levels + FLOOD_MARGIN;
  uint64_t *restrict levels = fresh + world->board_words + FLOOD_MARGIN;
  int32_t *restrict list = atlas->list + 1;

  memset(levels, 0, sizeof *levels * (size_t)(count * (movement + 1)));
  UNROLLED for (int32_t word = 0; word < count; word++) closed[word] = blocked_word(world, own_team, first + word);
  set_bit(closed, unit[FIELD_CELL] - first * 64);
  set_bit(fresh, unit[FIELD_CELL] - first * 64);
  for (int32_t cost = 1; cost <= movement; cost++) {
    /* Level 0 is never reached, so it holds the neighbours. */
    UNROLLED for (int32_t word = 0; word < count; word++) levels[word] = neighbours(fresh + word, stride, is_narrow);
    for (int32_t i = 0; i < atlas->open_terrain_count; i++) {
      const int32_t terrain = atlas->open_terrains[i];
      const int64_t arrival = cost - 1 + (int64_t)atlas->costs[terrain + 1];
      if (arrival > movement) continue;
      const uint64_t *cells = atlas->terrain_boards + (ptrdiff_t)terrain * world->board_words + first;
      UNROLLED for (int32_t word = 0; word < count; word++) levels[arrival * count + word] |=
          levels[word] & cells[word];
    }
    UNROLLED for (int32_t word = 0; word < count; word++) {
      fresh[word] = levels[cost * count + word] & ~closed[word];
      closed[word] |= fresh[word];
      for (uint64_t stops = fresh[word] & ~occupied[word]; stops; stops &= stops - 1)
        *list++ = (first + word) * 64 + __builtin_ctzll(stops);
    }
  }
  UNROLLED for (int32_t word = 0; word < count; word++) fresh[word] = 0;
  atlas->list_length = (int32_t)(list - atlas->list);
  world->work -= atlas->list_length + movement * count / 4;
}

static void flood_stops(World *world, const Unit *unit, int32_t movement) {
  enum { USUAL_WORDS = 3 };
  const int32_t stride = world->atlas.stride;
  const int32_t first = (int32_t)greater(unit[FIELD_CELL] - movement * stride, 0) >> 6;
  const int32_t end = (int32_t)lesser(((unit[FIELD_CELL] + movement * stride) >> 6) + 1, world->board_words);
  /* Most moves on most maps fit a few words, and a fixed number of them unrolls. */
  if (end - first <= USUAL_WORDS && world->board_words >= USUAL_WORDS && stride < 64) {
    flood_words(world, unit, movement, (int32_t)lesser(first, world->board_words - USUAL_WORDS), USUAL_WORDS, true);
  } else {
    flood_words(world, unit, movement, first, end - first, false);
  }
}

void sk_list_stops(World *world, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  atlas->list[0] = unit[FIELD_CELL];
  atlas->list_length = 1;
  if (movement < 1 || !is_on_map(atlas, unit[FIELD_CELL])) return;
  if (movement <= FLOOD_MOVEMENT && atlas->terrain_boards) {
    flood_stops(world, unit, (int32_t)movement);
  } else {
    search_stops(world, unit, movement);
  }
}

int32_t sk_plan_to(World *world, const Unit *unit, int64_t goal, int64_t movement) {
  sk_list_stops(world, unit, movement);
  for (int32_t i = 1; i < world->atlas.list_length; i++) {
    if (world->atlas.list[i] == goal) return (int32_t)goal;
  }
  return 0;
}

/* The first listed cell with the least value, once `flip` is applied; 0 if that is the unit's own. */
static int32_t best_stop(const Atlas *atlas, const uint32_t *row, uint32_t flip) {
  uint64_t best = UINT64_MAX;
  for (int32_t i = 0; i < atlas->list_length; i++) {
    const uint64_t key = (uint64_t)(row[atlas->list[i]] ^ flip) << 32 | (uint32_t)i;
    best = key < best ? key : best;
  }
  return (uint32_t)best == 0 ? 0 : atlas->list[(uint32_t)best];
}

int32_t sk_plan_toward(World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low, int64_t high) {
  const Atlas *atlas = &world->atlas;
  if (!is_on_map(atlas, goal)) return 0;
  sk_list_stops(world, unit, movement);
  const CellFacts from = atlas->cells[unit[FIELD_CELL]];
  const CellFacts to = atlas->cells[goal];
  if (abs(from.x - to.x) + abs(from.y - to.y) - clamped(movement, 0, INT32_MAX) <= high) {
    const uint32_t *distances = distances_from(world, (int32_t)goal, greater(high, 0));
    for (int32_t i = 0; i < atlas->list_length; i++) {
      const int64_t distance = distances[atlas->list[i]];
      if ((distance >= low) & (distance <= high)) return i == 0 ? 0 : atlas->list[i];
    }
  }
  return best_stop(atlas, sk_survey_ways(world, (int32_t)goal), 0);
}

int32_t sk_plan_away(World *world, const Unit *unit, int64_t threat, int64_t movement) {
  if (!is_on_map(&world->atlas, threat)) return 0;
  sk_list_stops(world, unit, movement);
  return best_stop(&world->atlas, distances_from(world, (int32_t)threat, INT64_MAX), UINT32_MAX);
}

static void relocate(World *world, Unit *unit, int32_t cell, sk_event_kind kind, const Unit *actor) {
  sk_leave_cell(world, unit);
  sk_take_cell(world, unit, cell);
  REPORT(world, unit, actor, 0, .kind = kind, .x = world->atlas.cells[cell].x, .y = world->atlas.cells[cell].y);
}

void sk_walk(World *world, Unit *unit, int64_t cell) {
  if (is_on_map(&world->atlas, cell)) relocate(world, unit, (int32_t)cell, SK_EVENT_MOVE, NULL);
}

bool sk_push(World *world, const Unit *actor, Unit *unit, int64_t cells) {
  const Atlas *atlas = &world->atlas;
  int32_t cell = unit[FIELD_CELL];
  if (!is_on_map(atlas, cell)) return false;
  const int32_t across = atlas->cells[cell].x - atlas->cells[actor[FIELD_CELL]].x;
  const int32_t down = atlas->cells[cell].y - atlas->cells[actor[FIELD_CELL]].y;
  int32_t step = abs(across) >= abs(down) ? (across > 0) - (across < 0) : ((down > 0) - (down < 0)) * atlas->stride;
  if (cells < 0) step = -step;
  for (int64_t left = llabs(clamped(cells, -MAX_MAP_SIDE, MAX_MAP_SIDE)); left > 0; left--, world->work--) {
    if (!has_bit(atlas->open, cell + step) || has_bit(world->occupied, cell + step)) break;
    cell += step;
  }
  if (cell == unit[FIELD_CELL]) return false;
  relocate(world, unit, cell, SK_EVENT_PUSH, actor);
  return true;
}
