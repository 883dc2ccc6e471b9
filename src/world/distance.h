/* How far apart things are. Answers come as a row indexed by cell. On a small map that is a remembered row, good for
 * every cell; on a large one it is good only for the cells in `atlas.list`, and only until the next question. */
#ifndef SKIRMISH_WORLD_DISTANCE_H
#define SKIRMISH_WORLD_DISTANCE_H

#include "base/limits.h"
#include "world/world.h"

/* As a bound: only the least answer among the listed cells, and those that tie with it, have to be right. */
enum { ONLY_THE_LEAST = -1 };

/* Distances by the rule `distance`. Those above `bound` may be overstated. */
const uint32_t *sk_survey_distances(World *world, int32_t origin, int64_t bound);
/* What the way to `goal` costs the unit about to move, ignoring other units. Only the least is sure to be right. */
const uint32_t *sk_survey_ways(World *world, int32_t goal);
/* By walking distance, then in reading order; 0 if no cell is free. */
int32_t sk_nearest_free_cell(World *world, int32_t origin);

/* The remembered row for a cell, or NULL. */
static inline const uint32_t *known_distances(const World *world, int32_t origin) {
  const Atlas *atlas = &world->atlas;
  if (UNLIKELY(!world->has_map || !atlas->is_small || !atlas->distances.tags[origin])) return NULL;
  return atlas->distances.rows + (ptrdiff_t)origin * atlas->cell_count;
}

static inline const uint32_t *distances_from(World *world, int32_t origin, int64_t bound) {
  const uint32_t *row = known_distances(world, origin);
  return row ? row : sk_survey_distances(world, origin, bound);
}

static inline int64_t unit_distance(World *world, const Unit *from, const Unit *to, int64_t bound) {
  if (!world->has_map) return from != to;
  world->atlas.list[0] = to[FIELD_CELL];
  world->atlas.list_length = 1;
  return distances_from(world, from[FIELD_CELL], bound)[to[FIELD_CELL]];
}

/* With no map, other units pass every range check. */
static inline bool is_in_range(World *world, const Unit *from, const Unit *to, int64_t low, int64_t high) {
  if (!world->has_map && from != to) return true;
  const int64_t distance = unit_distance(world, from, to, greater(high, 0));
  return distance >= low && distance <= high;
}

#endif
