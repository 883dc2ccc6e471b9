/* How far apart things are. Answers come as a row indexed by cell. On a small map that is a remembered row, good for
 * every cell; on a large one it is good only for the cells in `atlas.list`, and only until the next question. */
#ifndef SKIRMISH_WORLD_DISTANCE_H
#define SKIRMISH_WORLD_DISTANCE_H

#include "base/limits.h"
#include "world/world.h"

/* As a bound: the answers need only tell which listed cell is the first of the least. */
enum { ONLY_THE_LEAST = -1 };

/* Distances by the rule `distance`. Those above `bound` may be overstated. */
const uint32_t *sk_survey_distances(World *world, int32_t origin, int64_t bound);
/* What the way to `goal` costs the unit about to move, ignoring other units. It is good for ONLY_THE_LEAST. */
const uint32_t *sk_survey_ways(World *world, int32_t goal);
/* By the rule `distance`, overstated if above `bound`. Either end may be solid, but both must be cells of the atlas. */
int64_t sk_bounded_distance(World *world, int32_t from, int32_t to, int64_t bound);
/* NO_WAY_THROUGH if either is off the map. */
int64_t sk_cell_distance(World *world, int64_t from, int64_t to);
/* Those of a board of cells that are on the map and in low..high from `origin`. The result may be the operand. */
void sk_cells_between(World *world, uint64_t *result, const uint64_t *cells, int64_t origin, int64_t low, int64_t high);
/* By walking distance, then in reading order; 0 if no cell is free. */
int32_t sk_nearest_free_cell(World *world, int32_t origin);

/* Whether a unit could be put there. */
static inline bool is_free_cell(const World *world, int64_t cell) {
  return is_index(cell, world->atlas.cell_count) && has_bit(world->atlas.open, (int32_t)cell) &&
         !has_bit(world->occupied, (int32_t)cell);
}

/* The index of the first listed cell with the least value in a row, once `flip` is applied. */
static inline int32_t first_least(const Atlas *atlas, const uint32_t *row, uint32_t flip) {
  uint64_t best = UINT64_MAX;
  for (int32_t i = 0; i < atlas->list_length; i++) {
    const uint64_t key = (uint64_t)(row[atlas->list[i]] ^ flip) << 32 | (uint32_t)i;
    best = key < best ? key : best;
  }
  return (int32_t)(best & INT32_MAX);
}

/* The remembered row for a cell, or NULL. */
static inline const uint32_t *known_distances(const World *world, int32_t origin) {
  return world->atlas.known_rows[(uint32_t)origin & world->atlas.known_mask];
}

static inline const uint32_t *distances_from(World *world, int32_t origin, int64_t bound) {
  const uint32_t *row = known_distances(world, origin);
  return row ? row : sk_survey_distances(world, origin, bound);
}

static inline int64_t unit_distance(World *world, const Unit *from, const Unit *to, int64_t bound) {
  if (!HAS_MAP(world)) return from != to;
  const uint32_t *row = known_distances(world, from[FIELD_CELL]);
  return row ? row[to[FIELD_CELL]] : sk_bounded_distance(world, from[FIELD_CELL], to[FIELD_CELL], bound);
}

static inline void sk_cells_within(World *world, uint64_t *result, const uint64_t *cells, int64_t origin,
                                   int64_t distance) {
  sk_cells_between(world, result, cells, origin, 0, distance);
}

/* The board of every cell, solid or not. */
static inline const uint64_t *all_cells(const World *world) { return world->atlas.on_map; }

/* With no map, other units pass every range check. */
static inline bool is_in_range(World *world, const Unit *from, const Unit *to, int64_t low, int64_t high) {
  if (!HAS_MAP(world) && from != to) return true;
  const int64_t distance = unit_distance(world, from, to, greater(high, 0));
  return distance >= low && distance <= high;
}

#endif
