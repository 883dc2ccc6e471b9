/* The checks that verbs share. Most refusals are just a jump; one is put into words only for the host, for an order in
 * an encounter's steps, and under `--explain`. */
#include "codegen/verbs.h"

void refuse(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *subject, Value needed,
            Value had) {
  if (attempt->is_loud && !coder->function->is_dead) {
    const Register actor = in_register(coder, attempt->actor);
    const Register first = needed.type == TYPE_UNKNOWN ? actor : in_register(coder, needed);
    const Register second = had.type == TYPE_UNKNOWN ? actor : in_register(coder, had);
    EMIT(REFUSE, .a = actor, .b = (int32_t)reason, .c = first, .d = second, .k = stage_string(coder->stage, subject),
         .j = stage_string(coder->stage, attempt->what));
  }
  if (attempt->counted_skill && reason != SK_REASON_NOT_KNOWN)
    EMIT(DENY, .a = (int32_t)reason, .k = attempt->counted_skill->reached->index, .j = attempt->fail);
  JUMP(attempt->fail);
  PLACE(passed);
}

void refuse_plainly(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *message) {
  refuse(coder, attempt, passed, reason, message, (Value){0},
         reason == SK_REASON_OUT_OF_RANGE ? whole_value(-1) : (Value){0});
}

void refuse_range(Coder *coder, const Attempt *attempt, Label passed, Value target) {
  refuse(coder, attempt, passed, SK_REASON_OUT_OF_RANGE, "", (Value){0},
         attempt->is_loud ? distance_between(coder, attempt->actor, target) : (Value){0});
}

void check_that(Coder *coder, const Attempt *attempt, Value left, Comparison comparison, Value right, sk_reason reason,
                const char *message) {
  const Label passed = LABEL();
  jump_if(coder, left, comparison, right, passed);
  refuse_plainly(coder, attempt, passed, reason, message);
}

/* The host only ever commands a unit in its own turn. */
void check_able(Coder *coder, const Attempt *attempt) {
  if (!attempt->has_actor || attempt->spends) return;
  const int32_t field = coder->stage->handlers[EVENT_DEFEAT].count > 0 ? FIELD_ABLE : FIELD_HP;
  check_that(coder, attempt, count_in(coder, attempt->actor, field), COMPARE_AT_LEAST, whole_value(1),
             SK_REASON_ACTOR_DEFEATED, "");
}

void check_alive(Coder *coder, const Attempt *attempt, Value unit) {
  check_that(coder, attempt, count_in(coder, unit, FIELD_HP), COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_TARGET,
             "");
}

void check_not_prevented(Coder *coder, const Attempt *attempt, Prevention prevention) {
  const Declarations *statuses = &coder->stage->present[SORT_STATUS];
  for (int32_t i = 0; i < statuses->count; i++) {
    const Declaration *status = statuses->items[i];
    if (!(property_number(status, PROPERTY_PREVENTS, 0) >> prevention & 1)) continue;
    check_that(coder, attempt, stacks_of(coder, attempt->actor, status), COMPARE_LESS, whole_value(1),
               SK_REASON_PREVENTED, name_of(status));
  }
}

static Value budget(Coder *coder, const Attempt *attempt, int32_t field) {
  coder->silence++;
  const Value most = field == FIELD_MOVED ? whole_value(1) : read_builtin(coder, attempt->actor, STAT_ACTIONS);
  coder->silence--;
  return most;
}

void check_order(Coder *coder, const Attempt *attempt, int32_t budget_field, Prevention prevention) {
  if (attempt->spends && budget_field != FIELD_ZERO) {
    const Value most = budget(coder, attempt, budget_field);
    check_that(coder, attempt, count_in(coder, attempt->actor, budget_field), COMPARE_LESS, most,
               budget_field == FIELD_MOVED ? SK_REASON_ALREADY_MOVED : SK_REASON_NO_ACTIONS, "");
  }
  check_able(coder, attempt);
  check_not_prevented(coder, attempt, prevention);
}

Label commit(Coder *coder, const Attempt *attempt, int32_t budget_field) {
  if (attempt->is_for_host) EMIT(COMMIT);
  if (!attempt->spends) return attempt->fail;
  if (budget_field == FIELD_ZERO) return NO_LABEL;
  const Declaration *actions = coder->stage->model->stats[STAT_ACTIONS];
  const bool is_only_one =
      budget_field == FIELD_MOVED || (actions->reached->high <= 1 && !is_computed(coder->stage, actions));
  store_field(coder, attempt->actor, budget_field,
              is_only_one
                  ? whole_value(1)
                  : calculate(coder, OPERATION_ADD, count_in(coder, attempt->actor, budget_field), whole_value(1)));
  return NO_LABEL;
}
