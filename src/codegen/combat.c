/* Combat and counter-attack: running the handler of the role that the actor has now. */
#include "codegen/verbs.h"

enum { VARIANT_COUNTERS = 1, VARIANT_SPENDS = 2, VARIANT_IS_LOUD = 4, VARIANT_IS_FOR_HOST = 8 };

static bool has_handler_for(const Stage *stage, const Declaration *role, const void *event) {
  (void)stage;
  return own_handler(role, *(const Event *)event) != NULL;
}

static const Event *lasting(Event event) {
  static const Event events[] = {EVENT_COMBAT, EVENT_COUNTER};
  return &events[event == EVENT_COUNTER];
}

static bool may_be_running(const Stage *stage, const Declaration *role, const void *event) {
  return has_handler_for(stage, role, event) && reached(stage, own_handler(role, *(const Event *)event))->field;
}

static void check_role(Coder *coder, const Attempt *attempt, Event event) {
  const Label has_one = LABEL();
  branch_among(coder, attempt->actor, SORT_ROLE, has_handler_for, lasting(event), true, has_one);
  refuse_plainly(coder, attempt, has_one, SK_REASON_ROLE, "");
  EACH_CASE(cases, count_in(coder, attempt->actor, FIELD_ROLE),
            present_among(coder, ONLY(ROLE), may_be_running, lasting(event)), NO_LABEL) {
    check_that(coder, attempt,
               count_in(coder, attempt->actor, reached(coder->stage, own_handler(cases.subject, event))->field),
               COMPARE_LESS, whole_value(1), SK_REASON_ROLE, "it is in the middle of that already");
  }
}

static void run_role(Coder *coder, Value actor, Value target, Event event, Label fail) {
  const Label failed = fail && !coder->stage->sealed ? LABEL() : fail;
  const Label end = LABEL();
  EACH_CASE(cases, count_in(coder, actor, FIELD_ROLE),
            present_among(coder, ONLY(ROLE), has_handler_for, lasting(event)), NO_OTHER_CASE)
  run_handler(coder, cases.subject, event, actor, target, failed);
  report_detail(coder, SK_EVENT_COMBAT_END, actor, target, "", whole_value(0));
  if (failed == fail) return;
  JUMP(end);
  PLACE(failed);
  report_detail(coder, SK_EVENT_COMBAT_END, actor, target, "", whole_value(0));
  JUMP(fail);
  PLACE(end);
}

static Value combat_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Event event = routine->variant & VARIANT_COUNTERS ? EVENT_COUNTER : EVENT_COMBAT;
  const Attempt attempt = {.actor = unit_value(in_register(coder, inputs->self), false),
                           .spends = routine->variant & VARIANT_SPENDS,
                           .is_loud = routine->variant & VARIANT_IS_LOUD,
                           .is_for_host = routine->variant & VARIANT_IS_FOR_HOST,
                           .what = event_word(event),
                           .fail = fail};
  const Value target = unit_value(in_register(coder, inputs->target), false);
  const Label reaches = LABEL();
  check_role(coder, &attempt, event);
  branch_is_near(coder, attempt.actor, target, true, reaches);
  refuse_range(coder, &attempt, reaches, target);
  check_sight(coder, &attempt, sight_of_weapon(coder, attempt.actor), target);
  const Label failed = commit(coder, &attempt, FIELD_ACTED);
  report(coder, event == EVENT_COMBAT ? SK_EVENT_COMBAT : SK_EVENT_COUNTER, attempt.actor, target, "", whole_value(0));
  run_role(coder, attempt.actor, target, event, failed);
  return whole_value(0);
}

void order_combat(Coder *coder, const Attempt *attempt, Event event, Value target) {
  check_alive(coder, attempt, target);
  check_order(coder, attempt, FIELD_ACTED, event == EVENT_COMBAT ? PREVENT_COMBAT : PREVENT_COUNTER);
  const Routine routine = {.body = combat_body,
                           .variant = (event == EVENT_COUNTER) * VARIANT_COUNTERS + attempt->spends * VARIANT_SPENDS +
                                      attempt->is_loud * VARIANT_IS_LOUD + attempt->is_for_host * VARIANT_IS_FOR_HOST};
  const Inputs inputs = {.self = attempt->actor, .target = target};
  if (attempt->is_for_host) {
    combat_body(coder, &routine, &inputs, attempt->fail);
  } else {
    invoke(coder, routine, inputs, attempt->fail);
  }
}

void lower_combat(Coder *coder, const Verb *verb, Attempt *attempt) {
  order_combat(coder, attempt, EVENT_COMBAT, lower_object(coder, verb));
}

void lower_counter(Coder *coder, const Verb *verb, Attempt *attempt) {
  order_combat(coder, attempt, EVENT_COUNTER, lower_object(coder, verb));
}
