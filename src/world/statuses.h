/* Stacks, and the timers of statuses and cooldowns. */
#ifndef SKIRMISH_WORLD_STATUSES_H
#define SKIRMISH_WORLD_STATUSES_H

#include "world/holdings.h"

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
  const Settings *settings = SETTINGS(world);
  Unit *stacks = &unit[settings->stacks_field + application.status];
  Unit *timer = &unit[settings->timer_field + application.status];
  if (application.turns < 0) {
    *timer = 0;
  } else if (*stacks == 0 || *timer != 0) {
    *timer = (int32_t)greater(*timer, lesser(application.turns, INT32_MAX - 1) + 1);
  }
  *stacks = (int32_t)lesser(*stacks + clamped(application.stacks, 1, INT32_MAX), application.max_stacks);
  if (settings->source_field) unit[settings->source_field + application.status] = handle_of(world, source);
  note_field(world, unit, settings->stacks_field + application.status);
}

static inline void forget_status(const World *world, Unit *unit, int32_t status) {
  const Settings *settings = SETTINGS(world);
  unit[settings->stacks_field + status] = unit[settings->timer_field + status] = 0;
  if (settings->source_field) unit[settings->source_field + status] = 0;
  note_field(world, unit, settings->stacks_field + status);
}

static inline void stop_spent_timers(Unit *timers, uint32_t count) {
  const Unit *end = timers + count;
  for (; UNLIKELY(count % TIMERS_IN_A_GROUP); count--, timers++) *timers -= *timers == 1;
  for (Lanes *group = (Lanes *)timers; group != (const Lanes *)end; group++) *group += LANE_MASK(*group == 1);
}

/* sk_expire, with nobody listening, in a ruleset without holdings. It has no branch on a timer to mispredict. */
static ALWAYS_INLINE void expire_timers(World *world, Unit *unit, int32_t first, int32_t count) {
  const Settings *settings = SETTINGS(world);
  const ptrdiff_t to_stacks = settings->stacks_field - settings->timer_field;
  const ptrdiff_t to_source = settings->source_field ? settings->source_field - settings->timer_field : to_stacks;
  Unit *timers = unit + settings->timer_field + first;
  const int32_t statuses = (int32_t)clamped(STATUS_COUNT(world) - first, 0, count);
  Lanes statuses_left = statuses - LANE_NUMBERS;
  for (Unit *timer = timers; timer < timers + statuses; timer += LANE_COUNT, statuses_left -= (int32_t)LANE_COUNT) {
    const Lanes kept = ~(LANE_MASK(*(const Lanes *)timer == 1) & LANE_MASK(statuses_left > 0));
    *(Lanes *)(timer + to_stacks) &= kept;
    *(Lanes *)(timer + to_source) &= kept;
  }
  stop_spent_timers(timers, (uint32_t)count);
  world->work -= (uint32_t)count / TIMERS_IN_A_STEP;
}

#endif
