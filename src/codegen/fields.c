/* The row of a unit: one field for each thing that this encounter can need to know about it. */
#include "base/limits.h"
#include "bytecode/verify.h"
#include "codegen/stage.h"
#include "syntax/diagnostics.h"

static int32_t take_fields(Stage *stage, int32_t count) {
  stage->encounter->settings.field_count += count;
  return stage->encounter->settings.field_count - count;
}

static int32_t fixed_field(const Declaration *stat) {
  switch (stat->builtin) {
  case STAT_HP: return FIELD_HP;
  case STAT_MIN_RANGE: return FIELD_OWN_MIN_RANGE;
  case STAT_MAX_RANGE: return FIELD_OWN_MAX_RANGE;
  default: return 0;
  }
}

static void lay_out_stat(Stage *stage, const Declaration *stat) {
  Reached *reached = stat->reached;
  const bool is_maximum = stat->sort == SORT_STAT && stat->partner;
  /* The VM takes the maximum of hp from a fixed field, and relies on its being at least 1. */
  const bool is_kept =
      is_maximum && (reached->modifiers.count > 0 || (stat->builtin == STAT_MAX_HP && reached->is_assigned));
  if (is_kept) reached->kept = stat->builtin == STAT_MAX_HP ? FIELD_MAX_HP : take_fields(stage, 1);
  reached->field = stat->builtin == STAT_MAX_HP && !is_kept ? FIELD_MAX_HP : fixed_field(stat);
  if (!reached->field) reached->field = take_fields(stage, 1);
  reached->low = stat->sort == SORT_POOL ? 0 : INT32_MIN;
  reached->high = INT32_MAX;
}

/* A stat that nothing assigns stays within what the units start with. */
static void narrow_stats(Stage *stage) {
  const Declarations *stats = &stage->present[SORT_STAT];
  const Declarations *units = &stage->present[SORT_UNIT];
  for (int32_t i = 0; i < stats->count && units->count > 0; i++) {
    const Declaration *stat = stats->items[i];
    if (stat->reached->is_assigned || fixed_field(stat) || stat->sort == SORT_POOL) continue;
    stat->reached->low = INT32_MAX;
    stat->reached->high = INT32_MIN;
    for (int32_t unit = 0; unit < units->count; unit++) {
      const int32_t value = starting_value(units->items[unit], stat);
      stat->reached->low = lesser(stat->reached->low, value);
      stat->reached->high = greater(stat->reached->high, value);
    }
  }
}

static void lay_out_timers(Stage *stage) {
  Settings *settings = &stage->encounter->settings;
  const int32_t statuses = stage->present[SORT_STATUS].count;
  settings->stacks_field = take_fields(stage, statuses);
  if (stage->has_sources) settings->source_field = take_fields(stage, statuses);
  settings->timer_field = take_fields(stage, statuses);
  for (int32_t i = 0; i < stage->present[SORT_SKILL].count; i++) {
    const Declaration *skill = stage->present[SORT_SKILL].items[i];
    if (own_property(skill, PROPERTY_COOLDOWN)) skill->reached->timer = take_fields(stage, 1);
  }
  /* The VM goes through timers four at a time. */
  take_fields(stage, (settings->timer_field - settings->field_count) & 3);
  settings->timer_count = settings->field_count - settings->timer_field;
}

/* Only a handler that could set itself off again needs to mark that it is running. */
static void lay_out_guards(Stage *stage) {
  uint32_t raised_by[EVENT_COUNT] = {0};
  const Declarations *handlers = &stage->present[SORT_HANDLER];
  for (int32_t i = 0; i < handlers->count; i++) raised_by[handlers->items[i]->event] |= handlers->items[i]->raises;
  for (int32_t i = 0; i < handlers->count; i++) {
    const Declaration *handler = handlers->items[i];
    uint32_t raised = handler->raises;
    for (uint32_t before = 0; before != raised;) {
      before = raised;
      for (Event event = 0; event < EVENT_COUNT; event++) raised |= raised >> event & 1 ? raised_by[event] : 0;
    }
    if (!(raised >> handler->event & 1)) continue;
    handler->reached->field = take_fields(stage, 1);
    stage->guard_count++;
  }
}

static void count_units(Stage *stage) {
  const Declaration *encounter = stage->declaration;
  const Node *summons = find_property(encounter, PROPERTY_SUMMONS);
  const int64_t wanted = (int64_t)encounter->placed.count +
                         (stage->summons || summons ? property_number(encounter, PROPERTY_SUMMONS, 16) : 0);
  if (summons && wanted > MAX_UNITS)
    report_fatal(stage->session, summons->span, "with these summons, the encounter is past the limit of 1,024 units");
  stage->encounter->settings.unit_capacity = (int32_t)lesser(wanted, MAX_UNITS);
}

void stage_lay_out(Stage *stage) {
  Encounter *encounter = stage->encounter;
  Settings *settings = &encounter->settings;
  settings->field_count = FIELD_FIRST_FREE;
  for (int32_t i = 0; i < stage->present[SORT_STAT].count; i++) lay_out_stat(stage, stage->present[SORT_STAT].items[i]);
  lay_out_timers(stage);
  for (int32_t i = 0; i < stage->present[SORT_SKILL].count; i++) {
    const Declaration *skill = stage->present[SORT_SKILL].items[i];
    if (is_known(skill)) skill->reached->field = take_fields(stage, 1);
    if (is_known(skill) && property_number(skill, PROPERTY_MAX_LEVEL, 1) > 1)
      skill->reached->kept = take_fields(stage, 1);
  }
  settings->item_field = take_fields(stage, stage->present[SORT_ITEM].count);
  lay_out_guards(stage);
  count_units(stage);
  settings->defers_burial = stage->handlers[EVENT_DEFEAT].count > 0 || stage->handlers[EVENT_DAMAGE_DEALT].count > 0 ||
                            stage->sorts_with_pool_modifiers & ONLY(STATUS);
  if (stage->declaration->board) {
    settings->width = stage->declaration->board->width;
    settings->height = stage->declaration->board->height;
  }
  encounter->teams.count = stage->present[SORT_TEAM].count;
  stage_check_size(stage);
  if (stage->options.optimises) narrow_stats(stage);
}

void stage_check_size(Stage *stage) {
  const Span span = stage->declaration->span;
  if (stage->encounter->settings.field_count > UINT16_MAX) {
    report_fatal(stage->session, span,
                 "this encounter's state is past the limit of 65,535 fields for a unit: it reaches too many stats, "
                 "statuses, skills and items");
  }
  if (!sk_lay_out(stage->encounter)) {
    report_fatal(stage->session, span,
                 "this encounter's state is past the limit of 16 MiB: it has too many units for the stats, statuses, "
                 "skills and items that it reaches");
  }
}

int32_t stacks_field(const Stage *stage, const Declaration *status) {
  return stage->encounter->settings.stacks_field + status->reached->index;
}

int32_t item_field(const Stage *stage, const Declaration *item) {
  return stage->encounter->settings.item_field + item->reached->index;
}

int32_t maximum_field(const Declaration *maximum) {
  return maximum->reached->kept ? maximum->reached->kept : maximum->reached->field;
}
