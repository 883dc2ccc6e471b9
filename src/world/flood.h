/* Where a unit can get to, worked out for 64 cells at a time. */
#ifndef SKIRMISH_WORLD_FLOOD_H
#define SKIRMISH_WORLD_FLOOD_H

#include "world/world.h"

/* One word of the board of cells that a unit of a team may not pass through. */
static inline uint64_t blocked_word(const World *world, const uint64_t *own_team, int32_t word) {
  const Blocking rule = world->atlas.rules.blocking;
  if (rule == BLOCKING_NONE) return 0;
  return world->occupied[word] & (rule == BLOCKING_ALL ? UINT64_MAX : ~own_team[word]);
}

/* Adds to `atlas.list` the free cells within a unit's movement, by cost and then in reading order. The movement and the
 * terrains must be within FLOOD_MOVEMENT and FLOOD_TERRAINS. */
void sk_flood_stops(World *world, const Unit *unit, int32_t movement);

#endif
