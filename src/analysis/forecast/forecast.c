/* A forecast explores one order in a twin of the battle.
 *
 * It reports on each unit alone, so it need not keep apart every combination of their wounds. Where the order is blind
 * to hit points, a wounded unit is *settled* at the next draw: its damage is counted there and then, and its hp set to
 * a marker, which lets the paths merge. If the order comes back to a settled unit, the exploration starts again and
 * leaves that one as it is. */
#include "skirmish-forecast.h"

#include "analysis/exact/shortcut.h"
#include "analysis/forecast/blindness.h"
#include "base/memory.h"
#include "vm/battle.h"

#include <string.h>

enum { DEFAULT_STATES = 100000, WORK_PER_STATE = 16, SETTLED_HP = 1 };

typedef struct {
  sk_unit_forecast result;
  bool may_settle, is_settled; /* the latter in the state being expanded */
  uint64_t dealings;           /* see dealings_with */
} Subject;

struct sk_forecast {
  Explorer explorer;
  const sk_battle *original; /* during a call */
  Subject *subjects;
  size_t capacity;
  int32_t count;
  double finished, failed;
  bool must_restart;
};

static Unit *unit_at(const sk_battle *battle, int32_t index) { return unit_in_slot(&battle->world, index + 1); }

/* A benched unit's is not in its usual field. */
static int32_t hp_at(const sk_battle *battle, int32_t index) { return hp_of(&battle->world, unit_at(battle, index)); }

/* Tallies lie outside the state, so they go on rising from one path to the next. */
static uint64_t dealings_with(const sk_battle *battle, int32_t index) {
  const UnitTally *tally = tally_of(&battle->world.tally, unit_at(battle, index));
  return tally->taken + tally->healing_received;
}

static void count_hp(sk_unit_forecast *result, int32_t before, int32_t after, double chance) {
  const int32_t damage = (int32_t)clamped((int64_t)before - after, -INT32_MAX, INT32_MAX);
  result->mean_damage += chance * damage;
  result->least_damage = (int32_t)lesser(result->least_damage, damage);
  result->most_damage = (int32_t)greater(result->most_damage, damage);
  if (damage <= 0) return;
  result->hit += chance;
  if (after <= 0) result->kill += chance;
  if (result->least_hit_damage == 0 || damage < result->least_hit_damage) result->least_hit_damage = damage;
}

static bool has_changed(const sk_forecast *forecast, int32_t index) {
  const sk_battle *twin = forecast->explorer.battle;
  const Unit *before = unit_at(forecast->original, index), *after = unit_at(twin, index);
  for (int32_t field = 0; field < 1 << twin->world.unit_shift; field++)
    if (before[field] != after[field] && field != FIELD_ACTED && field != FIELD_MOVED) return true;
  return false;
}

/* With an error, the damage that was counted on the way to it would have to be taken back. */
static void check_settled(sk_forecast *forecast, bool failed) {
  const sk_battle *twin = forecast->explorer.battle;
  for (int32_t i = 0; i < forecast->count; i++) {
    Subject *subject = &forecast->subjects[i];
    const Unit *unit = unit_at(twin, i);
    if (subject->is_settled && (failed || unit[FIELD_HP] != SETTLED_HP || dealings_with(twin, i) != subject->dealings ||
                                unit[FIELD_MAX_HP] != unit_at(forecast->original, i)[FIELD_MAX_HP])) {
      subject->may_settle = false;
      forecast->must_restart = true;
    }
  }
}

static bool settle(void *context, const Paths *paths) {
  sk_forecast *forecast = context;
  check_settled(forecast, false);
  for (int32_t i = 0; i < forecast->count; i++) {
    Subject *subject = &forecast->subjects[i];
    Unit *unit = unit_at(forecast->explorer.battle, i);
    const int32_t before = hp_at(forecast->original, i);
    if (!subject->may_settle || subject->is_settled || unit[FIELD_HP] == before || unit[FIELD_HP] <= 0) continue;
    count_hp(&subject->result, before, unit[FIELD_HP], paths->weight.approximate);
    unit[FIELD_HP] = SETTLED_HP;
  }
  return true;
}

static void finish(void *context, sk_status status, const Paths *paths) {
  sk_forecast *forecast = context;
  const sk_battle *twin = forecast->explorer.battle;
  const double chance = paths->weight.approximate;
  const bool failed = twin->world.state->phase == PHASE_FAILED;
  if (status == SK_ERROR_LIMIT && twin->limit < forecast->original->limit) forecast->explorer.budget.status = status;
  check_settled(forecast, failed);
  *(failed ? &forecast->failed : &forecast->finished) += chance;
  for (int32_t i = 0; i < forecast->count && !failed; i++) {
    Subject *subject = &forecast->subjects[i];
    if (has_changed(forecast, i)) subject->result.affected += chance;
    if (!subject->is_settled) count_hp(&subject->result, hp_at(forecast->original, i), hp_at(twin, i), chance);
  }
}

static void note_settled(sk_forecast *forecast) {
  const sk_battle *twin = forecast->explorer.battle;
  for (int32_t i = 0; i < forecast->count; i++) {
    Subject *subject = &forecast->subjects[i];
    subject->is_settled = subject->may_settle && unit_at(twin, i)[FIELD_HP] == SETTLED_HP;
    subject->dealings = dealings_with(twin, i);
  }
}

static void start_counting(sk_forecast *forecast, bool is_blind) {
  forecast->finished = forecast->failed = 0;
  forecast->must_restart = false;
  for (Subject *subject = forecast->subjects; subject < forecast->subjects + forecast->count; subject++)
    *subject = (Subject){.result = {.least_damage = INT32_MAX, .most_damage = INT32_MIN},
                         .may_settle = subject->may_settle && is_blind};
}

static sk_status explore(sk_forecast *forecast, const sk_order *order, Shortcuts *shortcuts) {
  Explorer *explorer = &forecast->explorer;
  sk_battle *twin = explorer->battle;
  if (sk_battle_clone(twin, forecast->original) != SK_OK) return SK_ERROR_ARGUMENT;
  memcpy(twin->bindings, forecast->original->bindings, (size_t)twin->world.rules->host_funcs.count * sizeof(Binding));
  sk_battle_reseed(twin, 0); /* a check never asks for a draw, and only the compiler keeps dice out of checks */
  if (twin->world.state->phase != PHASE_AWAITING_ORDER) return SK_REFUSED;
  const int32_t floor = twin->world.state->call_count;
  const sk_status status = sk_order_give(twin, order, NULL);
  /* An order whose checks fail, or run into an error, has not begun. */
  if (status != SK_OK && twin->world.state->phase == PHASE_AWAITING_ORDER) return SK_REFUSED;
  start_counting(forecast, status == SK_NEEDS_DRAW && is_blind_to_hp(twin, floor, &explorer->budget));

  Search search;
  search_start(&search, explorer, finish, forecast);
  search.on_draw = settle;
  search_arrive(&search, status);
  while (!forecast->must_restart && search_next(&search)) {
    note_settled(forecast);
    if (!shortcut_take(shortcuts, &search)) search_fork(&search);
  }
  search_free(&search);
  return explorer->budget.status;
}

/* Sums that were made in another order may differ in their last bits, and what is certain should read as 1. */
static double share_of(double part, double whole) { return part >= whole * (1 - 1e-14) ? 1 : part / whole; }

static void conclude(sk_forecast *forecast) {
  for (int32_t i = 0; i < forecast->count; i++) {
    sk_unit_forecast *result = &forecast->subjects[i].result;
    if (forecast->finished == 0) {
      *result = (sk_unit_forecast){0};
      continue;
    }
    result->hit = share_of(result->hit, forecast->finished);
    result->kill = share_of(result->kill, forecast->finished);
    result->affected = share_of(result->affected, forecast->finished);
    result->mean_damage =
        result->least_damage == result->most_damage ? result->most_damage : result->mean_damage / forecast->finished;
  }
}

static bool list_subjects(sk_forecast *forecast) {
  const int32_t count = sk_name_count(forecast->original, SK_SORT_UNIT);
  Subject *subjects = budget_grow(&forecast->explorer.budget, forecast->subjects, (size_t)count + 1,
                                  &forecast->capacity, sizeof *subjects);
  if (!subjects) return false;
  forecast->subjects = subjects;
  forecast->count = count;
  for (int32_t i = 0; i < count; i++) subjects[i].may_settle = hp_at(forecast->original, i) != SETTLED_HP;
  return true;
}

static void start_explorer(sk_forecast *forecast, sk_battle *twin) {
  explorer_start(&forecast->explorer, twin, NULL, budget_for(0));
  forecast->explorer.budget.allocator = twin->program->allocator;
}

sk_status sk_forecast_new(const sk_battle *battle, sk_forecast **forecast) {
  *forecast = NULL;
  if (strcmp(sk_version(), SK_VERSION) != 0) return SK_ERROR_VERSION;
  sk_battle *twin = NULL;
  sk_status status = explorer_twin(battle, &twin);
  if (status == SK_OK) *forecast = sk_allocate_zeroed(&battle->program->allocator, sizeof **forecast);
  if (!*forecast) {
    sk_battle_free(twin);
    return status == SK_OK ? SK_ERROR_MEMORY : status;
  }
  start_explorer(*forecast, twin);
  return SK_OK;
}

void sk_forecast_free(sk_forecast *forecast) {
  if (!forecast) return;
  sk_battle *twin = forecast->explorer.battle;
  budget_free(&forecast->explorer.budget, forecast->subjects);
  explorer_free(&forecast->explorer);
  sk_release(&twin->program->allocator, forecast);
  sk_battle_free(twin);
}

sk_status sk_forecast_order(sk_forecast *forecast, const sk_battle *battle, const sk_order *order, int64_t max_states) {
  Explorer *explorer = &forecast->explorer;
  const sk_allocator allocator = explorer->budget.allocator;
  explorer->budget = budget_for(max_states > 0 ? max_states : DEFAULT_STATES);
  explorer->budget.allocator = allocator;
  sk_battle_limit(explorer->battle,
                  lesser(battle->limit, explorer->budget.effort_limit / EFFORT_PER_STATE * WORK_PER_STATE));
  forecast->original = battle;

  Shortcuts shortcuts = shortcuts_new(explorer);
  sk_status status = list_subjects(forecast) ? explore(forecast, order, &shortcuts) : explorer->budget.status;
  while (status == SK_OK && forecast->must_restart) status = explore(forecast, order, &shortcuts);
  shortcuts_free(&shortcuts);

  if (status != SK_OK) forecast->failed = forecast->count = 0;
  conclude(forecast);
  /* What was being worked out when the budget failed is half made. */
  if (explorer->budget.status != SK_OK) {
    explorer_free(explorer);
    start_explorer(forecast, explorer->battle);
  }
  return status;
}

const sk_unit_forecast *sk_forecast_unit(const sk_forecast *forecast, int32_t unit) {
  return is_index(unit, forecast->count) ? &forecast->subjects[unit].result : NULL;
}

double sk_forecast_error(const sk_forecast *forecast) {
  return forecast->failed > 0 ? forecast->failed / (forecast->failed + forecast->finished) : 0;
}
