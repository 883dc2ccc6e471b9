/* Instructions about cells, and going from one to another. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_BOARD_H
#define SKIRMISH_VM_INSTRUCTIONS_BOARD_H

#include "vm/instructions/dispatch.h"

/* Listening must not change a battle, so this spends none of its work. */
static OUT_OF_LINE void report_steps(sk_battle *battle, const Unit *unit, int64_t goal) {
  const int64_t work = world->work;
  const Atlas *atlas = &world->atlas;
  uint64_t way[MOST_BOARD_WORDS];
  world->work = INT64_MAX;
  sk_find_way(world, unit, goal, INT32_MAX);
  sk_listed_cells(world, way);
  for (int32_t cell = unit[FIELD_CELL]; (cell = sk_next_on_way(world, way, cell));)
    REPORT(world, unit, NULL, 0, .kind = SK_EVENT_STEP, .x = atlas->cells[cell].x, .y = atlas->cells[cell].y);
  world->work = work;
}

static inline int32_t fact_of_cell(const sk_battle *battle, int64_t cell, CellFact fact) {
  const CellFacts facts = is_on_map(&world->atlas, cell) ? world->atlas.cells[cell] : (CellFacts){0};
  if (fact == CELL_OCCUPANT) return handle_of(world, sk_occupant(world, cell));
  return fact == CELL_COLUMN ? facts.x : fact == CELL_ROW ? facts.y : facts.terrain;
}

static OUT_OF_LINE const Instruction *lay_terrain(sk_battle *battle, const Instruction *at, const int64_t *registers) {
  if (!sk_lay(world, R(c), R(b))) GO(at->j);
  const CellFacts cell = world->atlas.cells[R(c)];
  MARK();
  REPORT(world, UNIT(a), NULL, world->rules->terrains.rows[cell.terrain - 1].name, .kind = SK_EVENT_LAY,
         .value = cell.terrain - 1, .x = cell.x, .y = cell.y);
  NEXT();
}

/* clang-format off */
DO(COORDINATE) {
  const CellFacts cell = world->atlas.cells[UNIT(b)[FIELD_CELL]];
  R(a) = at->c ? cell.y : cell.x;
  NEXT();
}
DO(CELL) { R(a) = cell_at(&world->atlas, R(b), R(c)); NEXT(); }
DO(DISTANCE) { R(a) = unit_distance(world, UNIT(b), UNIT(c), INT64_MAX); CHECK_WORK(); NEXT(); }
DO(CELL_FACT) { R(a) = fact_of_cell(battle, R(b), (CellFact)at->c); NEXT(); }
DO(CELL_DISTANCE) { R(a) = sk_cell_distance(world, R(b), R(c)); CHECK_WORK(); NEXT(); }
DO(LINE) { sk_line_cells(world, SET(a), R(b), R(c)); CHECK_WORK(); NEXT(); }
DO(SEES) { R(a) = sk_sees(world, R(b), R(c)); CHECK_WORK(); NEXT(); }
DO(ON_MAP) { R(a) = has_terrain(&world->atlas, at->k + 1); NEXT(); }
DO(TERRAIN_COST) { set_terrain_cost(&world->atlas, at->k, R(a)); NEXT(); }
DO(PLAN_TO) {
  R(a) = sk_plan_to(world, UNIT(b), R(c), R(d));
  if (battle->query == QUERY_STOPS) STOP(SK_OK);
  CHECK_WORK();
  JUMP_IF(R(a) == 0);
}
DO(PLAN_TOWARD) { R(a) = is_known_to_be_in_range(world, UNIT(b), R(c), R(e), R(k)) ? 0 : sk_plan_toward(world, UNIT(b), R(c), R(d), R(e), R(k)); CHECK_WORK(); JUMP_IF(R(a) == 0); }
DO(PLAN_AWAY) { R(a) = sk_plan_away(world, UNIT(b), R(c), R(d)); CHECK_WORK(); JUMP_IF(R(a) == 0); }
DO(WALK) {
  MARK();
  if (UNLIKELY(IS_HEARD(world)) && world->hears_details && !world->rules->is_version_1) report_steps(battle, UNIT(a), R(b));
  sk_walk(world, UNIT(a), R(b));
  NEXT();
}
DO(PUSH) { MARK(); CHECK_WORK(); JUMP_IF(!sk_push(world, UNIT(a), UNIT(b), R(c))); }
DO(PLAN_ZONES) {
  sk_clear_plan_options(world);
  if (set_size(SET(a), WORDS) > 0) sk_set_zones(world, SET(a));
  if (at->b) sk_need_sight(world);
  NEXT();
}
DO(STOPS) { sk_list_stops(world, UNIT(b), R(c)); sk_listed_cells(world, SET(a)); CHECK_WORK(); NEXT(); }
DO(WAY) {
  const int64_t cost = sk_find_way(world, UNIT(b), R(c), R(d));
  sk_listed_cells(world, SET(a));
  R(e) = greater(cost, 0);
  CHECK_WORK();
  NEXT();
}
DO(NEXT_ON_WAY) {
  int32_t cell = sk_next_on_way(world, SET(b), R(a));
  while (cell && has_bit(world->occupied, cell) && has_bit(world->atlas.open, cell)) cell = sk_next_on_way(world, SET(b), cell);
  R(a) = cell;
  JUMP_IF(!is_free_cell(world, cell));
}
DO(RELOCATE) { MARK(); JUMP_IF(!sk_relocate(world, UNIT(a), UNIT(b), R(c), (sk_event_kind)at->d)); }
DO(SLIDE) {
  const Slide slide = sk_slide(world, UNIT(d), R(e), R(k));
  R(a) = slide.cell;
  R(b) = slide.left;
  R(c) = slide.obstacle;
  CHECK_WORK();
  NEXT();
}
DO(LAY) { return lay_terrain(battle, at, registers); }
/* clang-format on */

#endif
