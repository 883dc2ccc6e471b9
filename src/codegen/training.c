/* Learning skills, and their levels and xp. */
#include "codegen/verbs.h"

static Value max_level(const Declaration *skill) { return whole_value(property_number(skill, PROPERTY_MAX_LEVEL, 1)); }

static void raise_level(Coder *coder, Value unit, const Declaration *skill, sk_event_kind kind) {
  const Value level = pin(coder, calculate(coder, OPERATION_ADD, level_of(coder, unit, skill), whole_value(1)));
  store_field(coder, unit, reached(coder->stage, skill)->field, level);
  report(coder, kind, unit, slot_value(0), name_of(skill), level);
  settle_pools(coder, unit, ONLY(SKILL));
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
      formula ? pin(coder, at_least(coder, rounded(coder, lower_formula(coder, formula, unit)), 1)) : whole_value(100);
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

void lower_learn(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Node *needs = own_property(verb->subject, PROPERTY_NEEDS);
  check_able(coder, attempt);
  check_that(coder, attempt, level_of(coder, attempt->actor, verb->subject), COMPARE_LESS, whole_value(1),
             SK_REASON_NO_EFFECT, "it is known already");
  EACH_NODE (need, needs ? needs->right : NULL) {
    check_that(coder, attempt, level_of(coder, attempt->actor, need->declaration), COMPARE_AT_LEAST,
               whole_value(need->variant), SK_REASON_NO_EFFECT,
               arena_format(coder->function->arena, "it needs %s level %d", name_of(need->declaration), need->variant));
  }
  raise_level(coder, attempt->actor, verb->subject, SK_EVENT_LEARN);
}

static void check_can_rise(Coder *coder, const Attempt *attempt, const Declaration *skill) {
  check_able(coder, attempt);
  check_that(coder, attempt, level_of(coder, attempt->actor, skill), COMPARE_AT_LEAST, whole_value(1),
             SK_REASON_NOT_KNOWN, "");
  check_that(coder, attempt, level_of(coder, attempt->actor, skill), COMPARE_LESS, max_level(skill),
             SK_REASON_NO_EFFECT, "it is at its highest level");
}

void lower_train(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value xp = pin(coder, at_least(coder, rounded(coder, lower_value(coder, verb->amount)), 0));
  check_can_rise(coder, attempt, verb->subject);
  add_xp(coder, attempt->actor, verb->subject, xp);
}

void lower_level_up(Coder *coder, const Verb *verb, Attempt *attempt) {
  check_can_rise(coder, attempt, verb->subject);
  if (!is_known(coder->stage, verb->subject) || !reached(coder->stage, verb->subject)->kept) return;
  store_field(coder, attempt->actor, reached(coder->stage, verb->subject)->kept, whole_value(0));
  report_detail(coder, SK_EVENT_XP, attempt->actor, slot_value(0), name_of(verb->subject), whole_value(0));
  raise_level(coder, attempt->actor, verb->subject, SK_EVENT_LEVEL);
}
