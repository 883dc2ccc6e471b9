/* Applying, removing and expiring statuses. */
#include "codegen/verbs.h"

static bool has_handler(const Declaration *status, Event event) { return own_handler(status, event) != NULL; }

static bool modifies_a_pool(const Declaration *status) {
  for (int32_t i = 0; i < status->modifiers.count; i++) {
    if (status->modifiers.items[i]->stat->partner) return true;
  }
  return false;
}

static bool has_aftermath(const Declaration *status) {
  return has_handler(status, EVENT_REMOVED) || modifies_a_pool(status);
}

static Value apply_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *status = routine->subject;
  const Value unit = unit_value(in_register(coder, inputs->target), false);
  Happening before = {
      .event = EVENT_GAINING_STATUS, .unit = unit, .other = inputs->self, .cause = routine->cause, .cancel = fail};
  if (coder->stage->handlers[EVENT_GAINING_STATUS].count > 0)
    jump_if(coder, rounded(coder, inputs->arguments[0]), COMPARE_LESS, whole_value(1), fail);
  const Value stacks = settle_amount(coder, negotiate(coder, routine, pin(coder, inputs->arguments[0]), before));
  jump_if(coder, stacks, COMPARE_LESS, whole_value(1), fail);
  if (can_defeat(coder, &before, 1)) jump_if_field(coder, unit, FIELD_HP, false, fail);
  const Register source = in_register(coder, inputs->self);
  const Register count = in_register(coder, stacks);
  EMIT(APPLY, .a = source, .b = unit.base, .c = reached(coder->stage, status)->index, .d = count,
       .e = in_register(coder, inputs->extra), .k = property_number(status, PROPERTY_MAX_STACKS, 1));
  note_change(coder, unit, stacks_field(coder->stage, status), false);
  note_change(coder, unit, coder->stage->rules->settings.timer_field + reached(coder->stage, status)->index, false);
  if (modifies_a_pool(status)) settle_pools(coder, unit, ONLY(STATUS));
  raise_event(coder, &(Happening){.event = EVENT_APPLIED, .unit = unit, .other = unit, .status = status});
  return whole_value(0);
}

/* The extra number is the turns, or is left out for the status's own. */
static void apply_one(Coder *coder, const Attempt *attempt, const Declaration *status, const Inputs *inputs) {
  const Value turns =
      inputs->extra.type != TYPE_UNKNOWN ? inputs->extra : whole_value(property_number(status, PROPERTY_DURATION, -1));
  const Routine routine = {
      .body = apply_body, .subject = status, .cause = cause_of(coder, (Listed){.items = &status, .count = 1}, 0)};
  invoke(coder, routine, (Inputs){attempt->actor, inputs->target, turns, inputs->arguments, 1}, attempt->fail);
}

void lower_apply(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value stacks = verb->amount ? pin(coder, lower_value(coder, verb->amount)) : whole_value(1);
  const Subject status = lower_subject(coder, verb->what);
  const Value units = lower_object(coder, verb);
  const Value turns = verb->duration ? lower_turns(coder, verb->duration) : (Value){0};
  const Each each = each_object(coder, attempt, units);
  do_to_subject(coder, attempt, status, apply_one,
                (Inputs){.target = each.member, .extra = turns, .arguments = &stacks, .argument_count = 1});
  each_end(coder, &each);
}

/* The target is the status's source, which is gone from the unit by now. */
static Value aftermath_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *status = routine->subject;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  if (modifies_a_pool(status)) settle_pools(coder, unit, ONLY(STATUS));
  jump_if_field(coder, unit, stacks_field(coder->stage, status), true, fail);
  raise_event(
      coder,
      &(Happening){.event = EVENT_REMOVED, .unit = unit, .other = unit, .status = status, .source = inputs->target});
  return whole_value(0);
}

static void emit_loss(Coder *coder, Value unit, const Declaration *status, Op loss) {
  const Value source = has_aftermath(status) ? status_source(coder, unit, status) : slot_value(0);
  emit(coder->function, loss);
  if (has_aftermath(status))
    invoke(coder, (Routine){.body = aftermath_body, .subject = status}, (Inputs){.self = unit, .target = source},
           NO_LABEL);
}

/* The argument is how many stacks of each. */
static Value remove_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  EACH_HELD(held, unit, present_among(coder, ONLY(STATUS), answers_to, routine->subject)) {
    const Declaration *status = held.passive.holder;
    const Label absent = LABEL();
    jump_if_field(coder, unit, stacks_field(coder->stage, status), false, absent);
    emit_loss(coder, unit, status,
              (Op){.opcode = OP_REMOVE,
                   .a = unit.base,
                   .b = in_register(coder, inputs->arguments[0]),
                   .c = reached(coder->stage, status)->index});
    PLACE(absent);
  }
  return whole_value(0);
}

static void remove_one(Coder *coder, const Attempt *attempt, const Declaration *subject, const Inputs *inputs) {
  const Label found = LABEL();
  branch_has_any(coder, inputs->target, ONLY(STATUS), subject, found);
  refuse_plainly(coder, attempt, found, SK_REASON_NO_EFFECT, "there is none to remove");
  invoke(coder, (Routine){.body = remove_body, .subject = subject},
         (Inputs){.self = inputs->target, .arguments = inputs->arguments, .argument_count = 1}, NO_LABEL);
}

void lower_remove(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value stacks =
      verb->amount ? pin(coder, rounded(coder, lower_value(coder, verb->amount))) : whole_value(UNLIMITED);
  const Subject subject = lower_subject(coder, verb->what);
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  do_to_subject(coder, attempt, subject, remove_one,
                (Inputs){.target = each.member, .arguments = &stacks, .argument_count = 1});
  each_end(coder, &each);
}

static bool is_due(const Stage *stage, const Declaration *status, const void *expiry) {
  (void)stage;
  return property_number(status, PROPERTY_EXPIRES, EXPIRES_AT_TURN_END) == (int32_t) * (const Expiry *)expiry;
}

static void expire_one(Coder *coder, Value unit, const Declaration *status, Label cut) {
  const int32_t index = reached(coder->stage, status)->index;
  const Label lasts = LABEL();
  jump_if(coder, count_in(coder, unit, coder->stage->rules->settings.timer_field + index), COMPARE_NOT_EQUAL,
          whole_value(1), lasts);
  emit_loss(coder, unit, status, (Op){.opcode = OP_EXPIRE, .a = unit.base, .b = index, .c = 1});
  if (has_aftermath(status)) jump_if_field(coder, unit, FIELD_IN_TURN, false, cut);
  PLACE(lasts);
}

static bool are_in_few_runs(const Stage *stage, const Passives *due) {
  enum { MOST_RUNS = 8 };
  int32_t runs = 0;
  for (int32_t i = 0; i < due->count; i++) {
    const Declaration *status = due->items[i].holder;
    runs +=
        has_aftermath(status) || i == 0 || number_of(stage, due->items[i - 1].holder) + 1 != number_of(stage, status);
  }
  return runs <= (stage->options.optimises ? MOST_RUNS : 1) || !stage->rules->settings.holdings_field;
}

static void expire_run(Coder *coder, Value unit, int32_t *first, int32_t end) {
  const Label lasts = LABEL();
  if (end == *first + 1)
    jump_if(coder, count_in(coder, unit, coder->stage->rules->settings.timer_field + *first), COMPARE_NOT_EQUAL,
            whole_value(1), lasts);
  if (end > *first) EMIT(EXPIRE, .a = unit.base, .b = *first, .c = end - *first);
  PLACE(lasts);
  *first = end + 1;
}

/* While none of the statuses that break the run of timers has run out, that run can be ended as one. */
static void try_whole_run(Coder *coder, Value unit, Label done) {
  const Expiry expiry = EXPIRES_AT_TURN_END;
  const Stage *stage = coder->stage;
  const Label in_parts = LABEL();
  EACH_PRESENT(status, stage, SORT_STATUS) {
    if (!is_due(stage, status, &expiry) || has_aftermath(status))
      jump_if(coder, count_in(coder, unit, stage->rules->settings.timer_field + reached(stage, status)->index),
              COMPARE_EQUAL, whole_value(1), in_parts);
  }
  expire_run(coder, unit, &(int32_t){0}, stage->rules->settings.timer_count);
  JUMP(done);
  PLACE(in_parts);
}

/* The VM ends whole runs of timers at once; only a status with something to do afterwards breaks a run. */
void expire_statuses(Coder *coder, Value unit, Expiry expiry, Label cut) {
  static const Expiry expiries[] = {EXPIRES_AT_TURN_END, EXPIRES_AT_TURN_START};
  const Stage *stage = coder->stage;
  const Listed *statuses = &stage->present[SORT_STATUS];
  const Passives *due = present_among(coder, ONLY(STATUS), is_due, &expiries[expiry]);
  int32_t first = are_in_few_runs(stage, due) ? 0 : statuses->count;
  const Label done = LABEL();
  if (expiry == EXPIRES_AT_TURN_END && stage->options.optimises && !stage->rules->settings.holdings_field)
    try_whole_run(coder, unit, done);
  if (first > 0) {
    EACH_HELD(held, unit, due) expire_one(coder, unit, held.passive.holder, cut);
  }
  for (int32_t i = first; i < statuses->count; i++) {
    const Declaration *status = statuses->items[i];
    if (is_due(stage, status, &expiry) && !has_aftermath(status)) continue;
    expire_run(coder, unit, &first, i);
    if (is_due(stage, status, &expiry)) expire_one(coder, unit, status, cut);
  }
  expire_run(coder, unit, &first, expiry == EXPIRES_AT_TURN_END ? stage->rules->settings.timer_count : statuses->count);
  PLACE(done);
}
