/* Who acts when: the line of a round, those who join it late, and extra turns. */
#include "codegen/verbs.h"

/* For one unit in one round, so that a unit that hastens itself in every turn lets the round end. */
enum { MOST_EXTRA_TURNS = 100 };

static bool rule_is_set(const Coder *coder, Property rule) {
  return property_number(coder->stage->model->rules, rule, 0);
}

static void skip_unless_ready(Coder *coder, Value unit, Label skip) {
  const Declaration *ready = property_declaration(coder->stage->model->rules, PROPERTY_READY);
  if (ready) branch_on_formula(coder, ready, unit, slot_value(0), false, skip);
}

static void shuffle_ties(Coder *coder) {
  const Label end = LABEL();
  const Register place = duplicate(coder, whole_value(INT32_MAX)).base;
  const Value count = register_value(REGISTER(), 2, INT32_MAX);
  const Label head = place_loop_head(coder->function);
  EMIT(NEXT_TIE, .a = count.base, .b = place, .j = end);
  const Value other = lower_random(coder, whole_value(0), calculate(coder, OPERATION_SUBTRACT, count, whole_value(1)));
  EMIT(SWAP_TURNS, .a = place, .b = other.base);
  EMIT(LOOP, .j = head);
  PLACE(end);
}

/* The subject is the initiative, if there is one. The variant says that only those still waiting line up. */
static Value line_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)inputs;
  (void)fail;
  const Register one = in_register(coder, whole_value(1));
  const Each each =
      each_begin(coder, make_set(coder, (Op){.opcode = routine->variant ? OP_WAITING : OP_LIVING}), NO_LABEL);
  if (routine->variant) jump_if_field(coder, each.member, FIELD_HP, false, each.skip);
  if (!routine->variant) skip_unless_ready(coder, each.member, each.skip);
  const Value key = routine->subject ? lower_formula(coder, routine->subject, each.member) : whole_value(0);
  if (routine->subject) trace(coder, SK_EVENT_TRACE, "$v has initiative $v", each.member, key);
  /* A constant denominator is the same for all, so it cannot change the order. */
  EMIT(ENQUEUE, .a = each.member.base, .b = in_register(coder, key), .c = key.form == FORM_PAIR ? key.bottom : one);
  each_end(coder, &each);
  EMIT(SORT_TURNS, .a = rule_is_set(coder, PROPERTY_TIES) ? LINE_KEEPING_KEYS : LINE_BY_KEYS);
  if (rule_is_set(coder, PROPERTY_TIES)) shuffle_ties(coder);
  return whole_value(0);
}

static void invoke_alone(Coder *coder, Routine routine) {
  routine.is_too_big = coder->is_resumable;
  invoke(coder, routine, (Inputs){.self = slot_value(0)}, NO_LABEL);
}

void line_up(Coder *coder) {
  if (coder->initiative || rule_is_set(coder, PROPERTY_TIES) ||
      own_property(coder->stage->model->rules, PROPERTY_READY)) {
    invoke_alone(coder, (Routine){.body = line_body, .subject = coder->initiative});
  } else {
    EMIT(SORT_TURNS, .a = LINE_AS_PLACED);
  }
  enter_part_of_round(coder, ROUND_IS_IN_TURNS);
}

void line_up_again(Coder *coder) {
  if (coder->initiative && rule_is_set(coder, PROPERTY_REORDER))
    invoke_alone(coder, (Routine){.body = line_body, .subject = coder->initiative, .variant = true});
}

static Value forget_turns_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)inputs;
  (void)fail;
  const int32_t fields[] = {coder->stage->rules->settings.haste_field, coder->stage->turn_field,
                            coder->stage->extra_turns_field};
  const Each each = each_begin(coder, make_set(coder, (Op){.opcode = OP_EVERYONE}), NO_LABEL);
  for (int32_t i = 0; i < COUNT_OF(fields); i++) {
    if (fields[i]) store_field(coder, each.member, fields[i], whole_value(0));
  }
  each_end(coder, &each);
  return whole_value(0);
}

void enter_part_of_round(Coder *coder, RoundPart part) {
  if (!coder->stage->round_part) return;
  write_variable(coder, coder->stage->round_part, whole_value(part));
  if (part == ROUND_IS_OVER) invoke_alone(coder, (Routine){.body = forget_turns_body});
}

static Value latecomer_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  jump_if(coder, read_variable(coder, coder->stage->round_part, TYPE_NUMBER), COMPARE_NOT_EQUAL,
          whole_value(ROUND_IS_IN_TURNS), fail);
  jump_if_field(coder, unit, coder->stage->turn_field, true, fail);
  jump_if_field(coder, unit, FIELD_HP, false, fail);
  skip_unless_ready(coder, unit, fail);
  EMIT(ADD_TURN, .a = unit.base, .b = false);
  return whole_value(0);
}

void admit_latecomer(Coder *coder, Value unit) {
  if (coder->stage->turn_field) invoke(coder, (Routine){.body = latecomer_body}, (Inputs){.self = unit}, NO_LABEL);
}

static Value hastened_units(Coder *coder) {
  const Value everyone = make_set(coder, (Op){.opcode = OP_EVERYONE});
  return make_set(coder, (Op){.opcode = OP_WHERE,
                              .b = everyone.base,
                              .c = coder->stage->rules->settings.haste_field,
                              .k = 1,
                              .j = INT32_MAX});
}

/* One that has left the field by now loses its extra turn to the next. */
static Value extra_turn_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)inputs;
  const int32_t field = coder->stage->rules->settings.haste_field;
  const Label is_there = LABEL();
  const Label head = place_loop_head(coder->function);
  const Value unit = lowest_by_fields(coder, hastened_units(coder), field, FIELD_ZERO);
  jump_if(coder, unit, COMPARE_EQUAL, slot_value(0), fail);
  store_field(coder, unit, field, whole_value(0));
  jump_if_field(coder, unit, FIELD_HP, true, is_there);
  EMIT(LOOP, .j = head);
  PLACE(is_there);
  EMIT(ADD_TURN, .a = unit.base, .b = true);
  return whole_value(0);
}

void let_hastened_go_first(Coder *coder) {
  if (coder->stage->rules->settings.haste_field) invoke_alone(coder, (Routine){.body = extra_turn_body});
}

void lower_hasten(Coder *coder, const Verb *verb, Attempt *attempt) {
  const int32_t field = coder->stage->rules->settings.haste_field;
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  check_that(coder, attempt, read_variable(coder, coder->stage->round_part, TYPE_NUMBER), COMPARE_NOT_EQUAL,
             whole_value(ROUND_IS_OVER), SK_REASON_NO_EFFECT, "no turns are to come in this round");
  check_that(coder, attempt, count_in(coder, each.member, field), COMPARE_LESS, whole_value(1), SK_REASON_NO_EFFECT,
             "it has an extra turn waiting already");
  const Value given = pin(coder, count_in(coder, each.member, coder->stage->extra_turns_field));
  check_that(coder, attempt, given, COMPARE_LESS, whole_value(MOST_EXTRA_TURNS), SK_REASON_NO_EFFECT,
             "it has had all the extra turns that one round allows");
  store_field(coder, each.member, coder->stage->extra_turns_field,
              calculate(coder, OPERATION_ADD, given, whole_value(1)));
  const Value last = count_in(coder, lowest_by_fields(coder, hastened_units(coder), FIELD_ZERO, field), field);
  store_field(coder, each.member, field,
              extreme(coder, false, calculate(coder, OPERATION_ADD, last, whole_value(1)), whole_value(INT32_MAX)));
  report(coder, SK_EVENT_HASTEN, each.member, attempt->actor, "", whole_value(0));
  each_end(coder, &each);
}
