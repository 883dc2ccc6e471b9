/* What a host needs to draw the board: where a unit can go, and what a skill can reach. */
#include "vm/battle.h"
#include "world/distance.h"
#include "world/movement.h"
#include "world/sight.h"
#include "world/ways.h"

/* Asking costs the battle none of its work. NULL if the unit cannot be asked about now. */
static const Unit *begin_question(sk_battle *battle, int32_t unit, int64_t *work) {
  World *world = &battle->world;
  *work = world->work;
  if (battle->is_running || !is_index(unit, world->state->unit_count)) return NULL;
  world->work = battle->limit;
  return unit_in_slot(world, unit + 1);
}

static int32_t end_question(sk_battle *battle, int64_t work, int32_t answer) {
  battle->world.work = work;
  return answer;
}

static int32_t copy_cells(const Atlas *atlas, const int32_t *list, int32_t count, sk_cell *cells, int32_t capacity) {
  for (int32_t i = 0; cells && i < count && i < capacity; i++)
    cells[i] = (sk_cell){atlas->cells[list[i]].x, atlas->cells[list[i]].y};
  return count;
}

int32_t sk_unit_reach(sk_battle *battle, int32_t unit, sk_cell *cells, int32_t capacity) {
  const Atlas *atlas = &battle->world.atlas;
  int64_t work;
  const Unit *mover = begin_question(battle, unit, &work);
  if (!mover) return 0;
  sk_list_stops(&battle->world, mover, sk_serve(battle, SERVICE_SURVEY, mover));
  return end_question(battle, work, copy_cells(atlas, atlas->list + 1, atlas->list_length - 1, cells, capacity));
}

int32_t sk_unit_path(sk_battle *battle, int32_t unit, int32_t x, int32_t y, sk_cell *cells, int32_t capacity) {
  World *world = &battle->world;
  int64_t work;
  const Unit *mover = begin_question(battle, unit, &work);
  if (!mover) return 0;
  const int32_t goal = cell_at(&world->atlas, x, y);
  const bool has_way =
      is_free_cell(world, goal) && sk_find_way(world, mover, goal, sk_serve(battle, SERVICE_SURVEY, mover)) > 0;
  return end_question(battle, work,
                      has_way ? copy_cells(&world->atlas, world->atlas.list, world->atlas.list_length, cells, capacity)
                              : 0);
}

int32_t sk_skill_targets(sk_battle *battle, int32_t unit, int32_t skill, int32_t *units, int32_t capacity) {
  World *world = &battle->world;
  int64_t work;
  const Unit *caster = is_index(skill, world->rules->skills.count) ? begin_question(battle, unit, &work) : NULL;
  if (!caster) return 0;
  const SkillRow *row = &world->rules->skills.rows[skill];
  int32_t count = 0;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *target = unit_in_slot(world, slot);
    if (sk_aim_score(world, (Aim)row->aim, caster, target) == INT64_MAX ||
        !is_in_range(world, caster, target, row->min_range, row->max_range) ||
        (row->needs_sight && !sk_sees(world, caster[FIELD_CELL], target[FIELD_CELL])))
      continue;
    if (units && count < capacity) units[count] = slot - 1;
    count++;
  }
  return end_question(battle, work, count);
}

int32_t sk_skill_cells(sk_battle *battle, int32_t unit, int32_t skill, sk_cell *cells, int32_t capacity) {
  World *world = &battle->world;
  int64_t work;
  const Unit *caster =
      is_index(skill, world->rules->skills.count) && world->has_map ? begin_question(battle, unit, &work) : NULL;
  if (!caster) return 0;
  const SkillRow *row = &world->rules->skills.rows[skill];
  uint64_t near[MOST_BOARD_WORDS];
  sk_cells_between(world, near, all_cells(world), caster[FIELD_CELL], row->min_range, row->max_range);
  int32_t count = 0;
  for (int32_t cell = 1; cell < world->atlas.cell_count; cell++) {
    if (has_bit(near, cell) && (!row->needs_sight || sk_sees(world, caster[FIELD_CELL], cell)))
      count += copy_cells(&world->atlas, &cell, 1, cells && count < capacity ? cells + count : NULL, 1);
  }
  return end_question(battle, work, count);
}

int32_t sk_distance(sk_battle *battle, sk_cell from, sk_cell to) {
  World *world = &battle->world;
  const int32_t first = cell_at(&world->atlas, from.x, from.y);
  const int32_t second = cell_at(&world->atlas, to.x, to.y);
  const int64_t work = world->work;
  return first && second && !battle->is_running
             ? end_question(battle, work, (int32_t)sk_cell_distance(world, first, second))
             : SK_NONE;
}

bool sk_in_sight(sk_battle *battle, sk_cell from, sk_cell to) {
  World *world = &battle->world;
  const int64_t work = world->work;
  return world->has_map &&
         end_question(battle, work,
                      sk_sees(world, cell_at(&world->atlas, from.x, from.y), cell_at(&world->atlas, to.x, to.y)));
}
