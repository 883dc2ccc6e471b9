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

/* sk_apply_status, with nobody listening. */
static inline void apply_status(const World *world, const Unit *source, Unit *unit, Application application) {
  const Settings *settings = &world->encounter->settings;
  Unit *stacks = &unit[settings->stacks_field + application.status];
  Unit *timer = &unit[settings->timer_field + application.status];
  if (application.turns < 0) {
    *timer = 0;
  } else if (*stacks == 0 || *timer != 0) {
    *timer = (int32_t)greater(*timer, lesser(application.turns, INT32_MAX - 1) + 1);
  }
  *stacks = (int32_t)lesser(*stacks + clamped(application.stacks, 1, INT32_MAX), application.max_stacks);
  if (settings->source_field) unit[settings->source_field + application.status] = handle_of(world, source);
}

/* sk_expire, but quick in the usual case, where at most cooldowns end. */
static inline void expire(World *world, Unit *unit, int32_t first, int32_t count) {
  TimerGroup *groups = (TimerGroup *)(unit + world->encounter->settings.timer_field + first);
  const int32_t statuses = (int32_t)lesser(world->encounter->statuses.count - first, count);
  if (UNLIKELY(count % TIMERS_IN_A_GROUP)) return sk_expire(world, unit, first, count);
  for (int32_t i = 0; i < statuses; i += TIMERS_IN_A_GROUP) {
    const TimerGroup due = (groups[i / TIMERS_IN_A_GROUP] == 1) & ((TimerGroup){0, 1, 2, 3} < statuses - i);
    if (((TimerPairs)due)[0] | ((TimerPairs)due)[1]) return sk_expire(world, unit, first, count);
  }
  for (uint32_t i = 0; i < (uint32_t)count / TIMERS_IN_A_GROUP; i++) groups[i] += groups[i] == 1;
}

#endif
