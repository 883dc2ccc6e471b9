#include "world/movement.h"

#include "world/distance.h"
#include "world/flood.h"
#include "world/sight.h"
#include "world/units.h"
#include "world/ways.h"

#include <string.h>

static void clear_zones(World *world) {
  if (world->atlas.has_zones) memset(world->atlas.zones, 0, (size_t)world->board_words * sizeof(uint64_t));
  world->atlas.has_zones = false;
}

void sk_set_zones(World *world, const uint64_t *units) {
  Atlas *atlas = &world->atlas;
  clear_zones(world);
  world->work -= world->board_words / 8;
  for (int32_t word = 0; word < world->set_words; word++) {
    for (uint64_t bits = units[word] & world->slot_bits; bits; bits &= bits - 1, world->work--) {
      const int32_t cell = unit_in_slot(world, word * 64 + lowest_bit(bits))[FIELD_CELL];
      if (!is_on_map(atlas, cell)) continue;
      atlas->has_zones = true;
      for (int32_t direction = 0; direction < atlas->grid->direction_count; direction++) {
        if (!is_cornered(atlas, cell, direction)) set_bit(atlas->zones, neighbour_of(atlas, cell, direction));
      }
    }
  }
}

void sk_clear_plan_options(World *world) {
  clear_zones(world);
  world->atlas.needs_sight = false;
}

static OUT_OF_LINE void search_stops(World *world, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  Search search;
  sk_begin_walk(world, &search, unit, movement);
  sk_search_next(atlas, &search);
  for (int32_t cell; (cell = sk_search_next(atlas, &search));) {
    if (!has_bit(world->occupied, cell)) atlas->list[atlas->list_length++] = cell;
  }
  world->work -= search.visited;
}

void sk_list_stops(World *world, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  atlas->list[0] = unit[FIELD_CELL];
  atlas->list_length = 1;
  if (movement < 1 || !is_on_map(atlas, unit[FIELD_CELL])) return;
  if (movement <= FLOOD_MOVEMENT && atlas->price_boards) {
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

/* The first stop is the unit's own cell. */
static int32_t plan_for_stop(const Atlas *atlas, int32_t stop) { return stop == 0 ? 0 : atlas->list[stop]; }

/* The index of the stop that is best on the way to a free cell in range that sees the goal, or -1. */
static OUT_OF_LINE int32_t stop_toward_sight(World *world, const Unit *unit, int32_t goal, int64_t movement,
                                             int64_t low, int64_t high) {
  Atlas *atlas = &world->atlas;
  uint64_t any = 0;
  sk_cells_between(world, atlas->posts, atlas->open, goal, low, high);
  for (int32_t word = 0; word < world->board_words; word++) any |= atlas->posts[word] &= ~world->occupied[word];
  sk_list_stops(world, unit, movement);
  return any ? sk_first_toward_sight(world, atlas->posts, goal, high) : -1;
}

static OUT_OF_LINE int32_t plan_afresh(World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low,
                                       int64_t high) {
  const Atlas *atlas = &world->atlas;
  sk_list_stops(world, unit, movement);
  const int32_t steps = steps_between(atlas->grid, atlas->cells[unit[FIELD_CELL]], atlas->cells[goal]);
  if (steps - clamped(movement, 0, INT32_MAX) <= high) {
    const uint32_t *distances = distances_from(world, (int32_t)goal, greater(high, 0));
    for (int32_t i = 0; i < atlas->list_length; i++) {
      const int64_t distance = distances[atlas->list[i]];
      if (!((distance >= low) & (distance <= high))) continue;
      if (!atlas->needs_sight || sk_sees(world, atlas->list[i], goal)) return plan_for_stop(atlas, i);
    }
  }
  /* Where nothing is opaque, needing sight changes no plan. */
  if (UNLIKELY(atlas->needs_sight && atlas->opaque_cells > 0)) {
    const int32_t stop = stop_toward_sight(world, unit, (int32_t)goal, movement, low, high);
    if (stop >= 0) return plan_for_stop(atlas, stop);
  }
  return plan_for_stop(atlas, first_least(atlas, sk_survey_ways(world, (int32_t)goal), 0));
}

/* All that a plan depends on while the ground is as drawn, given that each step costs at least 1. */
static uint64_t plan_key(const World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low,
                         int64_t high) {
  const Atlas *atlas = &world->atlas;
  const uint64_t *passable = passable_units(world, unit);
  const int32_t span = (int32_t)clamped(movement, 0, MAX_MAP_SIDE) * (atlas->stride + 1);
  const int32_t first = (int32_t)greater(unit[FIELD_CELL] - span, 0);
  const int32_t last = (int32_t)lesser(unit[FIELD_CELL] + span, atlas->cell_count - 1);
  uint64_t key = hash_step((uint64_t)goal << 32 | (uint32_t)unit[FIELD_CELL], 0);
  key = hash_step(hash_step(hash_step(key, (uint64_t)movement), (uint64_t)low), (uint64_t)high);
  for (int32_t price = 0; atlas->costs_vary && price < atlas->price_count; price++)
    key = hash_step(key, atlas->costs[atlas->prices[price]]);
  uint64_t near = UINT64_MAX << (first & 63);
  for (int32_t word = first >> 6; word <= last >> 6; word++, near = UINT64_MAX) {
    if (word == last >> 6) near &= UINT64_MAX >> (63 - (last & 63));
    key = hash_step(hash_step(key, world->occupied[word] & near), passable[word] & near);
  }
  return key | 1;
}

int32_t sk_plan_toward(World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low, int64_t high) {
  Atlas *atlas = &world->atlas;
  if (!is_on_map(atlas, goal)) return 0;
  if (!atlas->remembers_distances || atlas->needs_sight) return plan_afresh(world, unit, goal, movement, low, high);
  distances_from(world, (int32_t)goal, greater(high, 0));
  if (is_known_to_be_in_range(world, unit, goal, low, high)) return 0;
  if (!atlas->remembers_ways || atlas->has_zones) return plan_afresh(world, unit, goal, movement, low, high);
  /* The battles of a simulation, and the branches of a search, keep coming to the same positions. */
  const uint64_t key = plan_key(world, unit, goal, movement, low, high);
  Recollection *known = recollection_for(atlas, key);
  const int64_t work = world->work;
  if (known->key != key) {
    const int32_t cell = plan_afresh(world, unit, goal, movement, low, high);
    *known = (Recollection){key, cell, (int32_t)(work - world->work)};
  }
  world->work = work - known->work;
  return known->cell;
}

int32_t sk_plan_away(World *world, const Unit *unit, int64_t threat, int64_t movement) {
  if (!is_on_map(&world->atlas, threat)) return 0;
  sk_list_stops(world, unit, movement);
  const uint32_t *distances = distances_from(world, (int32_t)threat, INT64_MAX);
  return plan_for_stop(&world->atlas, first_least(&world->atlas, distances, UINT32_MAX));
}

static void relocate(World *world, Unit *unit, int32_t cell, sk_event_kind kind, const Unit *actor) {
  sk_leave_cell(world, unit);
  sk_take_cell(world, unit, cell);
  REPORT(world, unit, actor, 0, .kind = kind, .x = world->atlas.cells[cell].x, .y = world->atlas.cells[cell].y);
}

void sk_walk(World *world, Unit *unit, int64_t cell) {
  if (is_on_map(&world->atlas, cell)) relocate(world, unit, (int32_t)cell, SK_EVENT_MOVE, NULL);
}

/* The cell that keeps a unit from taking a step, or -1. */
static int32_t obstacle_to(const World *world, int32_t cell, int32_t direction) {
  const Atlas *atlas = &world->atlas;
  const int32_t next = neighbour_of(atlas, cell, direction);
  if (!is_on_map(atlas, next)) return 0;
  if (!is_cornered(atlas, cell, direction)) return is_free_cell(world, next) ? -1 : next;
  const int32_t across = atlas->grid->directions[direction].across / 2;
  return has_bit(atlas->open, cell + across) ? next - across : cell + across;
}

Slide sk_slide(World *world, const Unit *unit, int64_t from, int64_t cells) {
  const Atlas *atlas = &world->atlas;
  Slide slide = {.cell = unit[FIELD_CELL]};
  if (!is_on_map(atlas, slide.cell) || !is_on_map(atlas, from) || from == slide.cell) return slide;
  const CellFacts tail = atlas->cells[cells < 0 ? slide.cell : from];
  const CellFacts head = atlas->cells[cells < 0 ? from : slide.cell];
  const int32_t direction = sk_nearest_direction(
      atlas->grid, half_column(atlas->grid, head) - half_column(atlas->grid, tail), head.y - tail.y);
  for (slide.left = cells < 0 ? -greater(cells, -INT64_MAX) : cells; slide.left > 0; slide.left--, world->work--) {
    const int32_t obstacle = obstacle_to(world, slide.cell, direction);
    if (obstacle >= 0) return (Slide){slide.cell, obstacle, slide.left};
    slide.cell = neighbour_of(atlas, slide.cell, direction);
  }
  return slide;
}

bool sk_push(World *world, const Unit *actor, Unit *unit, int64_t cells) {
  const int32_t cell = sk_slide(world, unit, actor[FIELD_CELL], cells).cell;
  if (cell == unit[FIELD_CELL]) return false;
  relocate(world, unit, cell, SK_EVENT_PUSH, actor);
  return true;
}
