/* Where a unit can get to, worked out for many cells at a time. */
#ifndef SKIRMISH_WORLD_FLOOD_H
#define SKIRMISH_WORLD_FLOOD_H

#include "world/world.h"

/* A board of the occupied cells that a unit may pass through. */
static inline const uint64_t *passable_units(const World *world, const Unit *unit) {
  const Blocking rule = world->atlas.rules.blocking;
  if (rule == BLOCKING_ENEMIES) return team_board(world, unit[FIELD_SIDE]);
  return rule == BLOCKING_NONE ? world->occupied : world->atlas.no_cells;
}

/* Adds to `atlas.list` the free cells within a unit's movement, by cost and then in reading order. The movement and the
 * prices must be within FLOOD_MOVEMENT and FLOOD_PRICES. */
void sk_flood_stops(World *world, const Unit *unit, int32_t movement);

#endif
