/* Walking distances round walls, worked out for 64 cells at a time. It keeps nothing from one question to the next, so
 * it is as quick when the walls have just changed. */
#ifndef SKIRMISH_WORLD_SWEEP_H
#define SKIRMISH_WORLD_SWEEP_H

#include "world/world.h"

/* Puts the steps from `origin` to each listed cell in `atlas.found`. Those above `bound` may be overstated, and with
 * `only_least` so may those above the least. False if a search would do better, as in a maze, or an end is solid. */
bool sk_sweep_distances(World *world, int32_t origin, int64_t bound, bool only_least);
/* Whether a way of so many steps, the fewest there are, joins two open cells over cells that always cost 1. It may miss
 * one. */
bool sk_sweep_level_way(World *world, int32_t origin, int32_t goal, int32_t steps);

#endif
