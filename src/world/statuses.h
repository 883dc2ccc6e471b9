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

/* The timers of a unit, of which the first `statuses` have stacks and a source so many fields away. */
typedef struct {
  uint32_t first_field, count, statuses;
  ptrdiff_t to_stacks, to_source;
} Timers;

enum { MOST_STATUSES_EXPIRED_AT_ONCE = 64 };

static ALWAYS_INLINE bool expires_at_once(const Settings *settings, int32_t status_count, int32_t first,
                                          int32_t count) {
  return first == 0 && count % TIMERS_IN_A_GROUP == 0 && status_count <= lesser(count, MOST_STATUSES_EXPIRED_AT_ONCE) &&
         !settings->holdings_field;
}

static ALWAYS_INLINE Timers timers_of(const Settings *settings, int32_t status_count, int32_t count) {
  const int32_t source_field = settings->source_field ? settings->source_field : settings->stacks_field;
  return (Timers){(uint32_t)settings->timer_field, (uint32_t)count, (uint32_t)status_count,
                  settings->stacks_field - settings->timer_field, source_field - settings->timer_field};
}

/* Stops those of a group that have run out. Gives which. */
static ALWAYS_INLINE Lanes stop_spent_timers(Unit *group) {
  const Lanes spent = LANE_MASK(*(const Lanes *)group == 1);
  *(Lanes *)group += spent;
  return spent;
}

/* sk_expire, with nobody listening, for a run that expires_at_once. It has no branch on a timer to mispredict. */
static ALWAYS_INLINE void expire_timers(World *world, Unit *unit, Timers run) {
#define EIGHT(times) times, times, times, times, times, times, times, times
  static const int32_t is_a_status[MOST_STATUSES_EXPIRED_AT_ONCE + LANE_COUNT] = {
      EIGHT(-1), EIGHT(-1), EIGHT(-1), EIGHT(-1), EIGHT(-1), EIGHT(-1), EIGHT(-1), EIGHT(-1)};
#undef EIGHT
  Unit *group = unit + run.first_field;
  const Unit *end = group + run.count;
  for (ptrdiff_t left = run.statuses; left > 0; left -= LANE_COUNT, group += LANE_COUNT) {
    const Lanes gone = stop_spent_timers(group) & *(const Lanes *)(is_a_status + MOST_STATUSES_EXPIRED_AT_ONCE - left);
    *(Lanes *)(group + run.to_stacks) &= ~gone;
    if (UNLIKELY(run.to_source != run.to_stacks)) *(Lanes *)(group + run.to_source) &= ~gone;
  }
  for (; group != end; group += LANE_COUNT) stop_spent_timers(group);
  world->work -= run.count / TIMERS_IN_A_STEP;
}

#endif
