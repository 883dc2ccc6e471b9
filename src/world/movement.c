#include "world/movement.h"

#include "world/distance.h"
#include "world/flood.h"
#include "world/search.h"
#include "world/units.h"

#include <stdlib.h>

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

void sk_list_stops(World *world, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  atlas->list[0] = unit[FIELD_CELL];
  atlas->list_length = 1;
  if (movement < 1 || !is_on_map(atlas, unit[FIELD_CELL])) return;
  if (movement <= FLOOD_MOVEMENT && atlas->terrain_boards) {
    sk_flood_stops(world, unit, (int32_t)movement);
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
