#include "world/statuses.h"

static int32_t status_name(const World *world, int32_t status) { return world->rules->statuses.rows[status].name; }

void sk_apply_status(World *world, const Unit *source, Unit *unit, Application application) {
  const Settings *settings = &world->rules->settings;
  apply_status(world, source, unit, application);
  REPORT(world, unit, source, status_name(world, application.status), .kind = SK_EVENT_APPLY,
         .amount = (int64_t)unit[settings->timer_field + application.status] - 1,
         .value = unit[settings->stacks_field + application.status]);
}

void sk_remove_status(World *world, Unit *unit, int32_t status, int64_t stacks) {
  Unit *held = &unit[world->rules->settings.stacks_field + status];
  const int32_t lost = (int32_t)greater(lesser(stacks, *held), 0);
  if (lost == 0) return;
  *held -= lost;
  if (*held == 0) forget_status(world, unit, status);
  REPORT(world, unit, NULL, status_name(world, status), .kind = SK_EVENT_REMOVE, .amount = lost, .value = *held);
}

static void expire_status(World *world, Unit *unit, int32_t status) {
  forget_status(world, unit, status);
  REPORT(world, unit, NULL, status_name(world, status), .kind = SK_EVENT_EXPIRE);
}

static void expire_holdings(World *world, Unit *unit, int32_t first, int32_t count) {
  const HoldingRow *rows = world->rules->holdings.rows;
  EACH_HOLDING (holding, unit) {
    const int32_t field = rows[holding - 1].timer_field;
    if (!UNLIKELY(unit[field] == 1)) continue;
    const int32_t timer = field - world->rules->settings.timer_field;
    if (!is_index(timer - first, count)) continue;
    if (timer < world->rules->statuses.count) {
      expire_status(world, unit, timer);
    } else {
      set_field(world, unit, field, 0);
    }
  }
}

void sk_expire(World *world, Unit *unit, int32_t first, int32_t count) {
  if (world->rules->settings.holdings_field) {
    expire_holdings(world, unit, first, count);
    return;
  }
  Unit *timers = unit + world->rules->settings.timer_field;
  for (int32_t timer = first; timer < first + count; timer++) {
    if (timers[timer] != 1) continue;
    timers[timer] = 0;
    if (timer < world->rules->statuses.count) expire_status(world, unit, timer);
  }
  world->work -= count / TIMERS_IN_A_STEP;
}
