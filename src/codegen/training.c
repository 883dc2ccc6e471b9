/* Learning skills, and their levels and xp. */
#include "codegen/verbs.h"

static Value max_level(const Declaration *skill) { return whole_value(property_number(skill, PROPERTY_MAX_LEVEL, 1)); }

static void raise_level(Coder *coder, Value unit, const Declaration *skill, sk_event_kind kind) {
  const Value level = pin(coder, calculate(coder, OPERATION_ADD, level_of(coder, unit, skill), whole_value(1)));
  store_field(coder, unit, reached(coder->stage, skill)->field, level);
  report(coder, kind, unit, slot_value(0), name_of(skill), level);
  settle_pools(coder, unit, ONLY(SKILL));
}

static Value lower_needed_xp(Coder *coder, const Declaration *formula, const Declaration *skill, Value unit) {
  const Visit *visit = enter_passive(coder, (Passive){formula, skill}, unit, slot_value(0));
  const Value needed = lower_value(coder, formula->body);
  leave(coder, visit);
  return needed;
}

static Value xp_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *skill = routine->subject;
  const Declaration *formula = property_declaration(skill, PROPERTY_MIN_XP);
  const Value unit = hold(coder, inputs->self);
  const Label done = LABEL();
  jump_if(coder, level_of(coder, unit, skill), COMPARE_LESS, whole_value(1), fail);
  jump_if(coder, level_of(coder, unit, skill), COMPARE_AT_LEAST, max_level(skill), fail);
  const Value xp = register_value(
      duplicate(coder, calculate(coder, OPERATION_ADD, count_in(coder, unit, reached(coder->stage, skill)->kept),
                                 inputs->arguments[0]))
          .base,
      0, INT64_MAX);
  const Label head = place_loop_head(coder->function);
  const Value needed =
      formula ? pin(coder, at_least(coder, rounded(coder, lower_needed_xp(coder, formula, skill, unit)), 1))
              : whole_value(100);
  jump_if(coder, xp, COMPARE_LESS, needed, done);
  copy_value(coder, xp, calculate(coder, OPERATION_SUBTRACT, xp, needed));
  raise_level(coder, unit, skill, SK_EVENT_LEVEL);
  const Label at_the_top = LABEL();
  jump_if(coder, level_of(coder, unit, skill), COMPARE_AT_LEAST, max_level(skill), at_the_top);
  EMIT(LOOP, .j = head);
  PLACE(at_the_top);
  copy_value(coder, xp, whole_value(0));
  PLACE(done);
  EMIT(FITS, .a = xp.base, .k = stage_string(coder->stage, "xp"));
  store_field(coder, unit, reached(coder->stage, skill)->kept, xp);
  report_detail(coder, SK_EVENT_XP, unit, slot_value(0), name_of(skill), xp);
  return whole_value(0);
}

void add_xp(Coder *coder, Value unit, const Declaration *skill, Value xp) {
  if (is_known(coder->stage, skill) && reached(coder->stage, skill)->kept)
    invoke(coder, (Routine){.body = xp_body, .subject = skill},
           (Inputs){.self = unit, .arguments = &xp, .argument_count = 1}, NO_LABEL);
}

static void check_known(Coder *coder, const Attempt *attempt, const Declaration *skill) {
  check_that(coder, attempt, level_of(coder, attempt->actor, skill), COMPARE_AT_LEAST, whole_value(1),
             SK_REASON_NOT_KNOWN, "");
}

static void learn(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  (void)inputs;
  check_that(coder, attempt, level_of(coder, attempt->actor, skill), COMPARE_LESS, whole_value(1), SK_REASON_NO_EFFECT,
             "it is known already");
  for (const Declaration *from = skill; from; from = from->parent) {
    const Node *needs = own_property(from, PROPERTY_NEEDS);
    EACH_NODE (need, needs ? needs->right : NULL) {
      check_that(
          coder, attempt, level_of(coder, attempt->actor, need->declaration), COMPARE_AT_LEAST,
          whole_value(need->variant), SK_REASON_NO_EFFECT,
          arena_format(coder->function->arena, "it needs %s level %d", name_of(need->declaration), need->variant));
    }
  }
  raise_level(coder, attempt->actor, skill, SK_EVENT_LEARN);
}

static void check_can_rise(Coder *coder, const Attempt *attempt, const Declaration *skill) {
  check_known(coder, attempt, skill);
  check_that(coder, attempt, level_of(coder, attempt->actor, skill), COMPARE_LESS, max_level(skill),
             SK_REASON_NO_EFFECT, "it is at its highest level");
}

static void train(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  check_can_rise(coder, attempt, skill);
  add_xp(coder, attempt->actor, skill, inputs->arguments[0]);
}

static void clear_field(Coder *coder, Value unit, int32_t field) {
  if (field) store_field(coder, unit, field, whole_value(0));
}

static void level_up(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  (void)inputs;
  check_can_rise(coder, attempt, skill);
  if (!reached(coder->stage, skill)->kept) return;
  clear_field(coder, attempt->actor, reached(coder->stage, skill)->kept);
  report_detail(coder, SK_EVENT_XP, attempt->actor, slot_value(0), name_of(skill), whole_value(0));
  raise_level(coder, attempt->actor, skill, SK_EVENT_LEVEL);
}

static void forget(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  const Reached *own = reached(coder->stage, skill);
  (void)inputs;
  check_known(coder, attempt, skill);
  clear_field(coder, attempt->actor, own->field);
  clear_field(coder, attempt->actor, own->kept);
  clear_field(coder, attempt->actor, own->spent);
  report(coder, SK_EVENT_FORGET, attempt->actor, slot_value(0), name_of(skill), whole_value(0));
  settle_pools(coder, attempt->actor, ONLY(SKILL));
}

static void refresh(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  const Reached *own = reached(coder->stage, skill);
  const Label is_spent = LABEL();
  (void)inputs;
  jump_if_field(coder, attempt->actor, own->timer, true, is_spent);
  jump_if_field(coder, attempt->actor, own->spent, true, is_spent);
  refuse_plainly(coder, attempt, is_spent, SK_REASON_NO_EFFECT, "it is ready, with all its uses");
  clear_field(coder, attempt->actor, own->timer);
  clear_field(coder, attempt->actor, own->spent);
  report(coder, SK_EVENT_REFRESH, attempt->actor, slot_value(0), name_of(skill), whole_value(0));
}

static void lower_on_skill(Coder *coder, const Verb *verb, const Attempt *attempt, Deed deed) {
  const Subject skill = lower_subject(coder, verb->what);
  const Value xp =
      verb->amount ? pin(coder, at_least(coder, rounded(coder, lower_value(coder, verb->amount)), 0)) : whole_value(0);
  check_able(coder, attempt);
  do_to_subject(coder, attempt, skill, deed, (Inputs){.arguments = &xp, .argument_count = verb->amount != NULL});
}

void lower_learn(Coder *coder, const Verb *verb, Attempt *attempt) { lower_on_skill(coder, verb, attempt, learn); }
void lower_train(Coder *coder, const Verb *verb, Attempt *attempt) { lower_on_skill(coder, verb, attempt, train); }
void lower_level_up(Coder *coder, const Verb *verb, Attempt *attempt) {
  lower_on_skill(coder, verb, attempt, level_up);
}
void lower_forget(Coder *coder, const Verb *verb, Attempt *attempt) { lower_on_skill(coder, verb, attempt, forget); }
void lower_refresh(Coder *coder, const Verb *verb, Attempt *attempt) { lower_on_skill(coder, verb, attempt, refresh); }
