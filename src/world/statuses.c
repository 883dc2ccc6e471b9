#include "world/statuses.h"

static int32_t status_name(const World *world, int32_t status) { return world->encounter->statuses.rows[status].name; }

void sk_apply_status(World *world, const Unit *source, Unit *unit, Application application) {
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
  REPORT(world, unit, source, status_name(world, application.status), .kind = SK_EVENT_APPLY,
         .amount = (int64_t)*timer - 1, .value = *stacks);
}

static void forget(const World *world, Unit *unit, int32_t status) {
  const Settings *settings = &world->encounter->settings;
  unit[settings->stacks_field + status] = unit[settings->timer_field + status] = 0;
  if (settings->source_field) unit[settings->source_field + status] = 0;
}

void sk_remove_status(World *world, Unit *unit, int32_t status, int64_t stacks) {
  Unit *held = &unit[world->encounter->settings.stacks_field + status];
  const int32_t lost = (int32_t)greater(lesser(stacks, *held), 0);
  if (lost == 0) return;
  *held -= lost;
  if (*held == 0) forget(world, unit, status);
  REPORT(world, unit, NULL, status_name(world, status), .kind = SK_EVENT_REMOVE, .amount = lost, .value = *held);
}

void sk_expire(World *world, Unit *unit, int32_t first, int32_t count) {
  world->work -= count / TIMERS_IN_A_STEP;
  Unit *timers = unit + world->encounter->settings.timer_field;
  const int32_t end = first + count;
  int32_t timer = first;
  for (; timer < lesser(end, world->encounter->statuses.count); timer++) {
    if (timers[timer] != 1) continue;
    forget(world, unit, timer);
    REPORT(world, unit, NULL, status_name(world, timer), .kind = SK_EVENT_EXPIRE);
  }
  for (; timer < end; timer++) timers[timer] -= timers[timer] == 1;
}
