/* The functions behind the public interface: one for each kind of order and each skill, and one for each stat that has
 * to be worked out. They are the same lowering that a tactic gets, with the refusals spelt out. */
#include "codegen/verbs.h"

static Attempt host_attempt(const Inputs *inputs, Label fail) {
  return (Attempt){.actor = unit_value(inputs->self.base, false),
                   .has_actor = true,
                   .is_order = true,
                   .spends = true,
                   .is_loud = true,
                   .is_for_host = true,
                   .what = "",
                   .fail = fail};
}

static Value order_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Attempt attempt = host_attempt(inputs, fail);
  if (routine->variant == SK_ORDER_MOVE) {
    order_move_to(coder, &attempt, inputs->extra);
  } else if (routine->variant == SK_ORDER_COMBAT) {
    order_combat(coder, &attempt, EVENT_COMBAT, inputs->target);
  } else {
    order_item(coder, &attempt, (sk_order_kind)routine->variant, inputs->extra, inputs->target);
  }
  return whole_value(0);
}

static Value cast_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Attempt attempt = host_attempt(inputs, fail);
  const Declaration *skill = routine->subject;
  Value arguments[SK_MAX_ARGUMENTS];
  for (int32_t i = 0; i < inputs->argument_count; i++)
    arguments[i] = as_type(coder, inputs->arguments[i], skill->parameters.items[i]->type);
  order_cast(coder, &attempt, skill, target_in(coder, skill, inputs), arguments);
  return whole_value(0);
}

static int32_t add_function(Coder *coder, Routine wanted, Inputs shape) {
  Routine *routine = routine_for(coder, wanted, &shape);
  routine->is_for_host |= !routine->function;
  return function_of(coder, routine);
}

static void add_cast(Coder *coder, const Declaration *skill) {
  Value arguments[SK_MAX_ARGUMENTS];
  if (!can_be_ordered(coder->stage, skill) || skill->parameters.count > SK_MAX_ARGUMENTS) return;
  for (int32_t i = 0; i < skill->parameters.count; i++)
    arguments[i] =
        empty_value(skill->parameters.items[i]->type == TYPE_UNITS ? TYPE_UNIT : skill->parameters.items[i]->type);
  SkillRow *row = &coder->stage->rules->skills.rows[reached(coder->stage, skill)->index];
  if (!coder->stage->sealed && find_property(skill, PROPERTY_COST))
    row->pricer = add_function(coder, (Routine){.body = price_body, .subject = skill, .result = TYPE_NUMBER},
                               (Inputs){.extra = whole_value(0)});
  row->order = add_function(coder, (Routine){.body = cast_body, .subject = skill},
                            (Inputs){.arguments = arguments, .argument_count = skill->parameters.count});
}

static bool is_possible(const Stage *stage, sk_order_kind kind) {
  switch (kind) {
  case SK_ORDER_MOVE: return may_have_map(stage);
  case SK_ORDER_COMBAT: return stage->present[SORT_ROLE].count > 1 || own_handler(stage->model->no_role, EVENT_COMBAT);
  case SK_ORDER_CAST: return false;
  case SK_ORDER_EQUIP:
  case SK_ORDER_UNEQUIP: return stage->present[SORT_KIND].count > 0;
  default: return stage->present[SORT_ITEM].count > 0;
  }
}

void add_host_functions(Coder *coder) {
  const Stage *stage = coder->stage;
  for (int32_t i = 0; i < stage->present[SORT_STAT].count; i++) {
    const Declaration *stat = stage->present[SORT_STAT].items[i];
    if (is_computed(stage, stat))
      stage->rules->stats.rows[i].reader = add_function(coder, stat_routine(stat), (Inputs){0});
  }
  int32_t *services = stage->rules->services.rows;
  if (stage->unfilled || stage->starts_with_cells)
    services[SERVICE_FILL] = add_function(coder, pool_service(SERVICE_FILL), (Inputs){0});
  if (!stage->sealed) services[SERVICE_SETTLE] = add_function(coder, pool_service(SERVICE_SETTLE), (Inputs){0});
  if (!coder->has_tactics || is_of(stage->sealed, ONLY(TEST))) return;
  if (may_have_map(stage))
    services[SERVICE_SURVEY] = add_function(coder, (Routine){.body = survey_body, .result = TYPE_NUMBER}, (Inputs){0});
  for (sk_order_kind kind = 0; (int32_t)kind < ORDER_KIND_COUNT; kind++) {
    if (is_possible(stage, kind))
      stage->rules->orders.rows[kind] = add_function(coder, (Routine){.body = order_body, .variant = (int32_t)kind},
                                                     (Inputs){.extra = whole_value(0)});
  }
  for (int32_t i = 0; i < stage->present[SORT_SKILL].count; i++) add_cast(coder, stage->present[SORT_SKILL].items[i]);
}
