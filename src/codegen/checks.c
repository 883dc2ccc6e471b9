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
    EMIT(DENY, .a = (int32_t)reason, .k = reached(coder->stage, attempt->counted_skill)->index, .j = attempt->fail);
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

static bool prevents(const Stage *stage, const Declaration *status, const void *prevention) {
  (void)stage;
  return property_number(status, PROPERTY_PREVENTS, 0) >> *(const Prevention *)prevention & 1;
}

void check_not_prevented(Coder *coder, const Attempt *attempt, Prevention prevention) {
  static const Prevention each[] = {PREVENT_MOVE, PREVENT_COMBAT, PREVENT_COUNTER, PREVENT_CAST,
                                    PREVENT_USE,  PREVENT_TRADE,  PREVENT_EQUIP};
  const Passives *statuses = present_among(coder, ONLY(STATUS), prevents, &each[prevention]);
  if (!needs_loop(coder, statuses)) {
    for (int32_t i = 0; i < statuses->count; i++) {
      const Declaration *status = statuses->items[i].holder;
      check_that(coder, attempt, stacks_of(coder, attempt->actor, status), COMPARE_LESS, whole_value(1),
                 SK_REASON_PREVENTED, name_of(status));
    }
    return;
  }
  const Label is_free = LABEL();
  const Value found = register_value(REGISTER(), 1, statuses->count);
  const Register actor = in_register(coder, attempt->actor);
  const Register cursor = duplicate(coder, whole_value(0)).base;
  EMIT(NEXT_HELD, .a = found.base, .b = cursor, .c = actor, .k = holdings_table(coder, statuses, 0, statuses->count),
       .j = is_free);
  if (attempt->is_loud) {
    int32_t *names = NEW_ARRAY(coder->function->arena, int32_t, statuses->count + 1);
    for (int32_t i = 0; i < statuses->count; i++) names[i + 1] = number_of(coder->stage, statuses->items[i].holder);
    EMIT(TEXT_VALUE, .a = in_register(coder, look_up_number(coder, names, statuses->count + 1, found)),
         .b = SK_TYPE_STATUS);
  }
  refuse_plainly(coder, attempt, is_free, SK_REASON_PREVENTED, "");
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
      budget_field == FIELD_MOVED || (reached(coder->stage, actions)->high <= 1 && !is_computed(coder->stage, actions));
  store_field(coder, attempt->actor, budget_field,
              is_only_one
                  ? whole_value(1)
                  : calculate(coder, OPERATION_ADD, count_in(coder, attempt->actor, budget_field), whole_value(1)));
  return NO_LABEL;
}
