/* Choosing a cell and going there. A plan changes no state; it gives the cell, or 0 if the unit would not move. */
#ifndef SKIRMISH_WORLD_MOVEMENT_H
#define SKIRMISH_WORLD_MOVEMENT_H

#include "world/distance.h"

/* Options hold for every list of stops, plan and way until they are cleared. */
/* No way leads on through a cell that is one step from any of this set of units. */
void sk_set_zones(World *world, const uint64_t *units);
/* A plan toward a goal wants a cell that sees it. */
static inline void sk_need_sight(World *world) { world->atlas.needs_sight = true; }
void sk_clear_plan_options(World *world);

/* Fills `atlas.list` with the cells where the unit can stop: its own, then by cost, then in reading order. */
void sk_list_stops(World *world, const Unit *unit, int64_t movement);

int32_t sk_plan_to(World *world, const Unit *unit, int64_t goal, int64_t movement);
int32_t sk_plan_toward(World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low, int64_t high);
int32_t sk_plan_away(World *world, const Unit *unit, int64_t threat, int64_t movement);

void sk_walk(World *world, Unit *unit, int64_t cell);

typedef struct {
  int32_t cell;     /* where it ends */
  int32_t obstacle; /* the solid or occupied cell that stopped it short; 0 for the edge of the map, or for none */
  int64_t left;     /* the cells that it did not go */
} Slide;

/* Where a push away from a cell, or toward it for a negative count, would take a unit. From the unit's own cell, or
 * from off the map, there is no line to follow: it stays, with none left. */
Slide sk_slide(World *world, const Unit *unit, int64_t from, int64_t cells);
bool sk_push(World *world, const Unit *actor, Unit *unit, int64_t cells);

/* Staying put is free, so a unit that has its goal in range need not look round. False if that would take a search. */
static ALWAYS_INLINE bool is_known_to_be_in_range(const World *world, const Unit *unit, int64_t goal, int64_t low,
                                                  int64_t high) {
  const uint32_t *row = is_index(goal, world->atlas.cell_count) ? known_distances(world, (int32_t)goal) : NULL;
  return row && !world->atlas.needs_sight && row[unit[FIELD_CELL]] >= low && row[unit[FIELD_CELL]] <= high;
}

#endif
