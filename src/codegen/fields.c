/* The row of a unit: one field for each thing that this ruleset can need to know about it. */
#include "codegen/stage.h"
#include "syntax/diagnostics.h"

/* Past this many skills, statuses and items, going through those that a unit holds beats testing for each. */
enum { MOST_TESTED_HOLDINGS = 64 };

static FieldRow row_for(Stage *stage, const Declaration *declaration, Trait trait, int32_t high) {
  return (FieldRow){.name = stage_name(stage, declaration), .trait = (int32_t)trait, .high = high};
}

static int32_t take_field(Stage *stage, FieldRow row) {
  if (stage->fields.count >= UINT16_MAX) {
    report_fatal(stage->session, stage->span,
                 "this encounter's state is past the limit of 65,535 fields for a unit: it reaches too many stats, "
                 "statuses, skills and items");
  }
  PUSH(stage->arena, stage->fields, row);
  PUSH(stage->arena, stage->steadiness, FIELD_MAY_CHANGE);
  return stage->fields.count - 1;
}

static void take_watched(Stage *stage, FieldRow row) {
  const int32_t field = take_field(stage, row);
  if (row.trait != TRAIT_SOURCE) stage->steadiness.items[field] = FIELD_IS_WATCHED;
}

static int32_t take_unnamed(Stage *stage, int32_t count) {
  for (int32_t i = 0; i < count; i++) take_field(stage, (FieldRow){0});
  return stage->fields.count - count;
}

static FieldRow own_row(Stage *stage, const char *name) {
  return (FieldRow){.name = stage_string(stage, name), .trait = TRAIT_BOOKKEEPING, .high = INT32_MAX};
}

int32_t stage_variable(Stage *stage, const char *name) {
  PUSH(stage->arena, stage->variables, own_row(stage, name));
  return stage->variables.count;
}

static int32_t fixed_field(const Declaration *stat) {
  static const int32_t fields[BUILTIN_STAT_END] = {
      [STAT_HP] = FIELD_HP, [STAT_MIN_RANGE] = FIELD_OWN_MIN_RANGE, [STAT_MAX_RANGE] = FIELD_OWN_MAX_RANGE};
  return fields[stat->builtin];
}

/* A stat that nothing assigns stays within what the units start with. */
static void narrow(Stage *stage, const Declaration *stat, Reached *own) {
  if (!stage->options.optimises || own->is_assigned || fixed_field(stat) || stat->sort == SORT_POOL ||
      (stat->type != TYPE_NUMBER && (!is_name_type(stat->type) || stat->type == TYPE_TEAM)) ||
      stage->present[SORT_UNIT].count == 0)
    return;
  stage->steadiness.items[own->field] = FIELD_IS_FIXED;
  own->low = INT32_MAX;
  own->high = INT32_MIN;
  EACH_PRESENT(unit, stage, SORT_UNIT) {
    const int32_t value = stage_number(stage, stat->type, starting_value(unit, stat));
    own->low = lesser(own->low, value);
    own->high = greater(own->high, value);
  }
}

static void lay_out_stat(Stage *stage, const Declaration *stat) {
  Reached *own = reached(stage, stat);
  const bool is_maximum = stat->sort == SORT_STAT && stat->partner;
  /* The VM takes the maximum of hp from a fixed field, and relies on its being at least 1. */
  const bool is_kept = is_maximum && (own->modifiers.count > 0 || (stat->builtin == STAT_MAX_HP && own->is_assigned));
  if (is_kept) own->kept = stat->builtin == STAT_MAX_HP ? FIELD_MAX_HP : take_unnamed(stage, 1);
  own->field = stat->builtin == STAT_MAX_HP && !is_kept ? FIELD_MAX_HP : fixed_field(stat);
  if (!own->field) own->field = take_unnamed(stage, 1);
  own->low = stat->sort == SORT_POOL || stat->type != TYPE_NUMBER ? 0 : INT32_MIN;
  own->high = highest_of_type(stage, stat->type);
  narrow(stage, stat, own);
  FieldRow *row = &stage->fields.items[own->field];
  *row = row_for(stage, stat, stat->sort == SORT_POOL ? TRAIT_POOL : TRAIT_STAT, (int32_t)own->high);
  row->low = (int32_t)own->low;
  row->type = (int32_t)public_type(stat->type);
}

static void lay_out_stats(Stage *stage) {
  EACH_PRESENT(stat, stage, SORT_STAT) lay_out_stat(stage, stat);
  EACH_PRESENT(stat, stage, SORT_STAT) {
    if (stat->sort == SORT_POOL)
      stage->fields.items[reached(stage, stat)->field].detail = maximum_field(stage, stat->partner);
  }
}

static int32_t take_for_statuses(Stage *stage, Trait trait) {
  const int32_t first = stage->fields.count;
  EACH_PRESENT(status, stage, SORT_STATUS) {
    FieldRow row = row_for(stage, status, trait,
                           trait == TRAIT_STACKS ? property_number(status, PROPERTY_MAX_STACKS, 1) : INT32_MAX);
    if (trait == TRAIT_SOURCE) row.type = SK_TYPE_UNIT;
    if (trait == TRAIT_TURNS)
      row.start = (int32_t)lesser(property_number(status, PROPERTY_DURATION, -1), INT32_MAX - 1) + 1;
    take_watched(stage, row);
  }
  return first;
}

static void lay_out_timers(Stage *stage) {
  Settings *settings = &stage->rules->settings;
  settings->stacks_field = take_for_statuses(stage, TRAIT_STACKS);
  if (stage->features & FEATURE_SOURCES) settings->source_field = take_for_statuses(stage, TRAIT_SOURCE);
  settings->timer_field = take_for_statuses(stage, TRAIT_TURNS);
  EACH_PRESENT(skill, stage, SORT_SKILL) {
    if (find_property(skill, PROPERTY_COOLDOWN))
      reached(stage, skill)->timer = take_field(stage, row_for(stage, skill, TRAIT_COOLDOWN, INT32_MAX));
  }
  /* The VM goes through timers four at a time. */
  take_unnamed(stage, (settings->timer_field - stage->fields.count) & 3);
  settings->timer_count = stage->fields.count - settings->timer_field;
}

static void lay_out_skill(Stage *stage, const Declaration *skill) {
  Reached *own = reached(stage, skill);
  const int32_t max_level = property_number(skill, PROPERTY_MAX_LEVEL, 1);
  if (own->is_known) own->field = take_field(stage, row_for(stage, skill, TRAIT_LEVEL, max_level));
  if (own->is_known && stage->sealed && !(stage->features & FEATURE_TRAINING))
    stage->steadiness.items[own->field] = find_property(skill, PROPERTY_XP_PER_CAST) ? FIELD_MAY_RISE : FIELD_IS_FIXED;
  if (own->is_known && max_level > 1) own->kept = take_field(stage, row_for(stage, skill, TRAIT_XP, INT32_MAX));
  if (find_property(skill, PROPERTY_USES))
    own->spent = take_field(stage, row_for(stage, skill, TRAIT_SPENT, property_number(skill, PROPERTY_USES, 0)));
}

static void lay_out_items(Stage *stage) {
  stage->rules->settings.item_field = stage->fields.count;
  EACH_PRESENT(item, stage, SORT_ITEM) take_watched(stage, row_for(stage, item, TRAIT_CARRIED, INT32_MAX));
  EACH_PRESENT(item, stage, SORT_ITEM) {
    if (find_property(item, PROPERTY_USES))
      reached(stage, item)->spent =
          take_field(stage, row_for(stage, item, TRAIT_WEAR, property_number(item, PROPERTY_USES, 0) - 1));
  }
}

static void lay_out_pile(Stage *stage, const Declaration *pile) {
  reached(stage, pile)->field = stage->fields.count;
  EACH_PRESENT(name, stage, type_shape(pile->type)->sort) {
    FieldRow row = row_for(stage, name, TRAIT_COPIES, INT32_MAX);
    row.detail = reached(stage, pile)->index;
    if (name->name) take_field(stage, row);
  }
}

static void lay_out_variable(Stage *stage, const Declaration *variable) {
  FieldRow row = row_for(stage, variable, TRAIT_VARIABLE, highest_of_type(stage, variable->type));
  row.type = (int32_t)public_type(variable->type);
  row.low = variable->type == TYPE_NUMBER ? INT32_MIN : 0;
  row.start = variable->type == TYPE_CELL
                  ? 0
                  : stage_number(stage, variable->type, sk_fraction_round(variable->value, stage->model->rounding));
  stage->starts_with_cells |= variable->type == TYPE_CELL && variable->value.numerator != 0;
  PUSH(stage->arena, stage->variables, row);
}

static void lay_out_turns(Stage *stage) {
  Settings *settings = &stage->rules->settings;
  if (!stage->sealed || stage->features & FEATURE_SIDES) settings->team_field = take_unnamed(stage, 1);
  if (stage->features & FEATURE_BENCH) settings->bench_field = take_unnamed(stage, 1);
  if (stage->features & FEATURE_HASTE) {
    settings->haste_field = take_field(stage, own_row(stage, "hastened"));
    stage->extra_turns_field = take_field(stage, own_row(stage, "extra turns"));
  }
  if (property_number(stage->model->rules, PROPERTY_LATECOMERS, 0))
    stage->turn_field = take_field(stage, own_row(stage, "had its turn"));
  if (settings->haste_field || stage->turn_field) stage->round_part = stage_variable(stage, "part of the round");
}

static uint32_t all_raised(const uint32_t *raised_by, uint32_t raised) {
  for (uint32_t before = 0; before != raised;) {
    before = raised;
    for (Event event = 0; event < EVENT_COUNT; event++) raised |= raised >> event & 1 ? raised_by[event] : 0;
  }
  return raised;
}

static int32_t take_guard(Stage *stage) {
  stage->rules->settings.guard_count++;
  return take_unnamed(stage, 1);
}

/* Only a handler that could set itself off again needs to mark that it is running; and only a skill that could lead to
 * a cast by value. */
static void lay_out_guards(Stage *stage) {
  uint32_t raised_by[EVENT_COUNT] = {0};
  EACH_PRESENT(handler, stage, SORT_HANDLER) raised_by[handler->event] |= handler->raises;
  EACH_PRESENT(handler, stage, SORT_HANDLER) {
    if (all_raised(raised_by, handler->raises) >> handler->event & 1)
      reached(stage, handler)->field = take_guard(stage);
  }
  EACH_PRESENT(skill, stage, SORT_SKILL) {
    const uint32_t raised = skill->raises | 1U << EVENT_CASTING | 1U << EVENT_TARGETED;
    if (stage->features & FEATURE_CASTS_ANY && all_raised(raised_by, raised) & RAISES_CAST_BY_VALUE)
      reached(stage, skill)->running = take_guard(stage);
  }
}

static void add_to_holding(Stage *stage, int32_t holding, int32_t field) {
  int32_t *link = &stage->rules->holdings.rows[holding - 1].field;
  if (field == 0) return;
  while (*link && *link < field) link = &stage->fields.items[*link].sibling;
  stage->fields.items[field].holding = holding;
  stage->fields.items[field].sibling = *link;
  *link = field;
}

static void lay_out_holding(Stage *stage, const Declaration *held) {
  const Settings *settings = &stage->rules->settings;
  Reached *own = reached(stage, held);
  const int32_t timer = held->sort == SORT_STATUS ? settings->timer_field + own->index : own->timer;
  const int32_t fields[] = {held->sort == SORT_STATUS ? stacks_field(stage, held)
                            : held->sort == SORT_ITEM ? item_field(stage, held)
                                                      : own->field,
                            timer, own->spent};
  own->holding = ++stage->rules->holdings.count;
  stage->rules->holdings.rows[own->holding - 1].timer_field = timer;
  for (int32_t i = 0; i < COUNT_OF(fields); i++) add_to_holding(stage, own->holding, fields[i]);
  EACH_PRESENT(pile, stage, SORT_PILE) {
    if (held->sort == SORT_SKILL && own_property(pile, PROPERTY_PLAYS_TO))
      add_to_holding(stage, own->holding, reached(stage, pile)->field + own->index);
  }
}

/* Code that is not optimised always has them, so that comparing it with optimised code tests them. */
static void lay_out_holdings(Stage *stage) {
  const int32_t count =
      stage->present[SORT_SKILL].count + stage->present[SORT_STATUS].count + stage->present[SORT_ITEM].count;
  int32_t with_fields = count;
  EACH_PRESENT(skill, stage, SORT_SKILL) with_fields -= !reached(stage, skill)->field && !reached(stage, skill)->timer;
  if (stage->options.optimises ? with_fields <= MOST_TESTED_HOLDINGS : count == 0) return;
  stage->rules->holdings.rows = NEW_ARRAY(stage->arena, HoldingRow, count);
  stage->rules->settings.holdings_field = take_unnamed(stage, holdings_size(count));
  for (int32_t i = 0; i < stage->reached.count; i++) {
    const Declaration *held = stage->reached.items[i];
    if (is_of(held, ONLY(SKILL) | ONLY(STATUS) | ONLY(ITEM)) && is_present(stage, held)) lay_out_holding(stage, held);
  }
}

void stage_lay_out(Stage *stage) {
  Settings *settings = &stage->rules->settings;
  take_unnamed(stage, FIELD_FIRST_FREE);
  stage->fields.items[FIELD_IN_TURN] = own_row(stage, "in turn");
  stage->fields.items[FIELD_ACTED] = own_row(stage, "acted");
  stage->fields.items[FIELD_MOVED] = own_row(stage, "moved");
  lay_out_stats(stage);
  lay_out_timers(stage);
  EACH_PRESENT(skill, stage, SORT_SKILL) lay_out_skill(stage, skill);
  lay_out_items(stage);
  lay_out_guards(stage);
  EACH_PRESENT(pile, stage, SORT_PILE) lay_out_pile(stage, pile);
  EACH_PRESENT(variable, stage, SORT_VARIABLE) lay_out_variable(stage, variable);
  lay_out_turns(stage);
  lay_out_holdings(stage);
  settings->summons = (stage->features & FEATURE_SUMMONS) != 0;
  if (stage->sorts_with_pool_modifiers) stage->unfilled = stage_variable(stage, "unfilled");
  settings->defers_burial = stage->handlers[EVENT_DEFEAT].count > 0 || stage->handlers[EVENT_DAMAGE_DEALT].count > 0 ||
                            stage->sorts_with_pool_modifiers & ONLY(STATUS);
  settings->field_count = stage->fields.count;
}

int32_t stacks_field(const Stage *stage, const Declaration *status) {
  return stage->rules->settings.stacks_field + reached(stage, status)->index;
}

int32_t item_field(const Stage *stage, const Declaration *item) {
  return stage->rules->settings.item_field + reached(stage, item)->index;
}

int32_t maximum_field(const Stage *stage, const Declaration *maximum) {
  const Reached *own = reached(stage, maximum);
  return own->kept ? own->kept : own->field;
}
