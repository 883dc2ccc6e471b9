/* Fights, rounds and turns. The loop is bytecode like everything else, so a battle can stop and be copied anywhere. */
#include "codegen/verbs.h"

static bool follows(const Declaration *unit, const void *tactic) {
  const Declaration *own = property_declaration(unit, PROPERTY_TACTIC);
  return own ? own == tactic : ((const Declaration *)tactic)->is_default;
}

static void run_own_tactic(Coder *coder, Value unit) {
  const Declarations *tactics = &coder->stage->present[SORT_TACTIC];
  const Label end = LABEL();
  int32_t left = coder->stage->present[SORT_UNIT].count;
  for (int32_t i = 0; i < tactics->count && left > 0; i++) {
    const Label other = LABEL();
    for (int32_t j = 0; j < coder->stage->present[SORT_UNIT].count; j++)
      left -= follows(coder->stage->present[SORT_UNIT].items[j], tactics->items[i]);
    if (left > 0) branch_among(coder, unit, SORT_UNIT, follows, tactics->items[i], false, other);
    run_tactic(coder, tactics->items[i], unit, NO_LABEL);
    JUMP(end);
    PLACE(other);
  }
  PLACE(end);
}

/* An order returns to the PAUSE. A team that is handed back in mid-turn finds its tactic at the next AWAIT. */
static void take_orders(Coder *coder, Value unit, Label cut) {
  const Label by_tactic = LABEL();
  const Label done = LABEL();
  const Label head = place_loop_head(coder->function);
  coder->awaits_orders = true;
  EMIT(AWAIT, .b = unit.base, .k = done, .j = by_tactic);
  EMIT(PAUSE);
  jump_if_field(coder, unit, FIELD_IN_TURN, false, cut);
  EMIT(LOOP, .j = head);
  PLACE(by_tactic);
  run_own_tactic(coder, unit);
  PLACE(done);
}

static void raise_in_turn(Coder *coder, Event event, Value unit, Label cut) {
  const Happening happening = {.event = event, .unit = unit, .other = unit};
  raise_event(coder, &happening);
  if (can_defeat(coder, &happening, 1)) jump_if_field(coder, unit, FIELD_IN_TURN, false, cut);
}

static void play_turn(Coder *coder, Value unit, bool has_tactics, Label cut) {
  expire_statuses(coder, unit, EXPIRES_AT_TURN_START, cut);
  raise_in_turn(coder, EVENT_TURN_START, unit, cut);
  if (has_tactics) {
    take_orders(coder, unit, cut);
    jump_if_field(coder, unit, FIELD_IN_TURN, false, cut);
  }
  raise_in_turn(coder, EVENT_TURN_END, unit, cut);
  expire_statuses(coder, unit, EXPIRES_AT_TURN_END, cut);
}

static Value turn_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  play_turn(coder, unit_value(in_register(coder, inputs->self), false), routine->variant, fail);
  return whole_value(0);
}

static Value queue_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)inputs;
  (void)fail;
  const Register one = in_register(coder, whole_value(1));
  const Each each = each_begin(coder, make_set(coder, (Op){.opcode = OP_LIVING}), NO_LABEL);
  const Value key = lower_formula(coder, coder->stage->initiative, each.unit);
  trace(coder, SK_EVENT_TRACE, "$v has initiative $v", each.unit, key);
  /* A constant denominator is the same for all, so it cannot change the order. */
  EMIT(ENQUEUE, .a = each.unit.base, .b = in_register(coder, key), .c = key.form == FORM_PAIR ? key.bottom : one);
  each_end(coder, &each);
  return whole_value(0);
}

/* With no `decided` label, nothing stops the rounds early. */
static void stop_if_decided(Coder *coder, const Node *until, Label decided) {
  if (!decided) return;
  EMIT(IF_DECIDED, .a = !until, .j = decided);
  coder->silence++;
  if (until) branch(coder, until, true, decided);
  coder->silence--;
}

static void raise_round_event(Coder *coder, Event event, const Node *until, Label decided) {
  raise_plain(coder, event, slot_value(0));
  if (until || coder->stage->handlers[event].count > 0) stop_if_decided(coder, until, decided);
}

static void play_rounds(Coder *coder, Value count, const Node *until, Label decided) {
  const Label end = LABEL();
  const Label round_over = LABEL();
  const Register left = duplicate(coder, count).base;
  const Value unit = unit_value(REGISTER(), false);
  stop_if_decided(coder, until, decided);
  jump_if(coder, count, COMPARE_LESS, whole_value(1), end);
  const Label next_round = place_loop_head(coder->function);
  EMIT(NEW_ROUND);
  raise_round_event(coder, EVENT_ROUND_START, until, decided);
  if (coder->stage->initiative) invoke(coder, (Routine){.body = queue_body}, (Inputs){.self = slot_value(0)}, NO_LABEL);
  EMIT(SORT_TURNS, .a = coder->stage->initiative != NULL);
  const Label next_turn = place_loop_head(coder->function);
  EMIT(TURN, .a = unit.base, .j = round_over);
  invoke(coder, (Routine){.body = turn_body, .variant = decided != NO_LABEL}, (Inputs){.self = unit}, NO_LABEL);
  EMIT(TURN_END);
  stop_if_decided(coder, until, decided);
  EMIT(LOOP, .j = next_turn);
  PLACE(round_over);
  raise_round_event(coder, EVENT_ROUND_END, until, decided);
  EMIT(REPEAT, .a = left, .j = next_round);
  PLACE(end);
}

void lower_fight(Coder *coder, const Verb *verb, Attempt *attempt) {
  (void)attempt;
  const Label decided = LABEL();
  const Label end = LABEL();
  const Value count = verb->duration ? lower_turns(coder, verb->duration)
                                     : whole_value(property_number(coder->stage->declaration, PROPERTY_ROUNDS, 100));
  EMIT(FIGHT);
  play_rounds(coder, count, verb->until, decided);
  EMIT(FIGHT_END, .a = true);
  JUMP(end);
  PLACE(decided);
  EMIT(FIGHT_END, .a = false);
  PLACE(end);
}

void lower_wait(Coder *coder, const Verb *verb, Attempt *attempt) {
  (void)attempt;
  play_rounds(coder, lower_turns(coder, verb->duration), NULL, NO_LABEL);
}
