#include "world/statuses.h"

static int32_t status_name(const World *world, int32_t status) { return world->encounter->statuses.rows[status].name; }

void sk_apply_status(World *world, const Unit *source, Unit *unit, Application application) {
  const Settings *settings = &world->encounter->settings;
  apply_status(world, source, unit, application);
  REPORT(world, unit, source, status_name(world, application.status), .kind = SK_EVENT_APPLY,
         .amount = (int64_t)unit[settings->timer_field + application.status] - 1,
         .value = unit[settings->stacks_field + application.status]);
}

void sk_remove_status(World *world, Unit *unit, int32_t status, int64_t stacks) {
  Unit *held = &unit[world->encounter->settings.stacks_field + status];
  const int32_t lost = (int32_t)greater(lesser(stacks, *held), 0);
  if (lost == 0) return;
  *held -= lost;
  if (*held == 0) forget_status(world, unit, status);
  REPORT(world, unit, NULL, status_name(world, status), .kind = SK_EVENT_REMOVE, .amount = lost, .value = *held);
}

void sk_expire(World *world, Unit *unit, int32_t first, int32_t count) {
  Unit *timers = unit + world->encounter->settings.timer_field;
  const int32_t end = first + count;
  for (int32_t status = first; status < end && status < world->encounter->statuses.count; status++) {
    if (timers[status] != 1) continue;
    forget_status(world, unit, status);
    REPORT(world, unit, NULL, status_name(world, status), .kind = SK_EVENT_EXPIRE);
  }
  stop_spent_timers(timers + first, (uint32_t)count);
}
