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

/* False if sk_expire would surely find nothing to end. */
static inline bool may_have_run_out(const World *world, const Unit *unit, int32_t first, int32_t count) {
  const Unit *timers = unit + world->encounter->settings.timer_field + first;
  TimerGroup due = {0};
  for (int32_t i = 0; i + TIMERS_IN_A_GROUP <= count; i += TIMERS_IN_A_GROUP)
    due |= *(const TimerGroup *)(timers + i) == 1;
  return due[0] | due[1] | due[2] | due[3] | count % TIMERS_IN_A_GROUP;
}

#endif
