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

/* A run of timers, of which the first `statuses` have stacks and a source so many fields away. */
typedef struct {
  int32_t first_field, count, statuses;
  ptrdiff_t to_stacks, to_source;
} Timers;

static ALWAYS_INLINE Timers timers_from(const Settings *settings, int32_t status_count, int32_t first, int32_t count) {
  const int32_t source_field = settings->source_field ? settings->source_field : settings->stacks_field;
  return (Timers){settings->timer_field + first, count, (int32_t)clamped(status_count - first, 0, count),
                  settings->stacks_field - settings->timer_field, source_field - settings->timer_field};
}

/* Stops those of a group that have run out, among the lanes that have some `left`. Gives which. */
static ALWAYS_INLINE Lanes stop_spent_timers(Unit *group, Lanes left) {
  const Lanes timers = *(const Lanes *)group;
  const Lanes spent = LANE_MASK(timers == 1) & LANE_MASK(left > 0);
  *(Lanes *)group = timers + spent;
  return spent;
}

/* sk_expire, with nobody listening, in a ruleset without holdings. It has no branch on a timer to mispredict. The last
 * group may reach past the run, where it writes back what it read. */
static ALWAYS_INLINE void expire_timers(World *world, Unit *unit, Timers run) {
  Unit *group = unit + run.first_field;
  const Unit *statuses_end = group + run.statuses, *end = group + run.count;
  const int32_t cooldowns = run.count - run.statuses;
  Lanes left = run.count - LANE_NUMBERS;
  for (; group < statuses_end; group += LANE_COUNT, left -= (int32_t)LANE_COUNT) {
    const Lanes kept = ~(stop_spent_timers(group, left) & LANE_MASK(left > cooldowns));
    *(Lanes *)(group + run.to_stacks) &= kept;
    if (UNLIKELY(run.to_source != run.to_stacks)) *(Lanes *)(group + run.to_source) &= kept;
  }
  for (; group < end; group += LANE_COUNT, left -= (int32_t)LANE_COUNT) stop_spent_timers(group, left);
  world->work -= (uint32_t)run.count / TIMERS_IN_A_STEP;
}

#endif
