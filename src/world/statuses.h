/* Stacks, and the timers of statuses and cooldowns. */
#ifndef SKIRMISH_WORLD_STATUSES_H
#define SKIRMISH_WORLD_STATUSES_H

#include "world/world.h"

typedef struct {
  int32_t status, max_stacks;
  int64_t stacks;
  int64_t turns; /* negative for no duration */
} Application;

void sk_apply_status(World *world, const Unit *source, Unit *unit, Application application);
void sk_remove_status(World *world, Unit *unit, int32_t status, int64_t stacks);
/* Ends those of a run of timers that have run out. */
void sk_expire(World *world, Unit *unit, int32_t first, int32_t count);

#endif
