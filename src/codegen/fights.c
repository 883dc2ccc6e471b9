/* Fights, rounds and turns. The loop is bytecode like everything else, so a battle can stop and be copied anywhere. */
#include "codegen/verbs.h"

static const Declaration *tactic_of(const Stage *stage, const Declaration *unit) {
  const Declaration *own = property_declaration(unit, PROPERTY_TACTIC);
  return own ? own : stage->model->standard_tactic;
}

static int32_t tactic_number(Stage *stage, const Declaration *unit, const void *detail) {
  (void)detail;
  return number_of(stage, tactic_of(stage, unit));
}

static bool is_followed(const Stage *stage, const Declaration *tactic, const void *detail) {
  (void)detail;
  EACH_PRESENT(unit, stage, SORT_UNIT) {
    if (tactic_of(stage, unit) == tactic) return true;
  }
  return false;
}

static bool share_a_tactic(const Coder *coder, const Declaration *one, const Declaration *other) {
  return tactic_of(coder->stage, one) == tactic_of(coder->stage, other);
}

static void run_tactic_of(Coder *coder, Value unit, const Declaration *example, const void *detail) {
  (void)detail;
  run_tactic(coder, tactic_of(coder->stage, example), unit, NO_LABEL);
}

static void run_own_tactic(Coder *coder, Value unit) {
  if (lower_by_class(coder, unit, share_a_tactic, run_tactic_of, NULL)) return;
  const Passives *tactics = present_among(coder, ONLY(TACTIC), is_followed, NULL);
  const Value number = tactics->count > 1
                           ? fact_about(coder, count_in(coder, unit, FIELD_TEMPLATE), SORT_UNIT, tactic_number, NULL)
                           : unit;
  EACH_CASE(cases, number, tactics, tactics->count > 1 ? NO_LABEL : NO_OTHER_CASE)
  run_tactic(coder, cases.subject, unit, NO_LABEL);
}

/* An order returns to the PAUSE. A team that is handed back in mid-turn finds its tactic at the next AWAIT. */
static void take_orders(Coder *coder, Value unit, Label cut) {
  const Label by_tactic = LABEL();
  const Label done = LABEL();
  const Label head = place_loop_head(coder->function);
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

typedef struct {
  bool has_tactics;
  Label cut;
} Turn;

/* `cast any` has a case for each list of skills anyway. */
static bool take_turns_alike(const Coder *coder, const Declaration *one, const Declaration *other) {
  return share_a_tactic(coder, one, other) &&
         (!tactic_of(coder->stage, one)->casts_any || know_the_same_skills(coder, one, other));
}

static void play_turn(Coder *coder, Value unit, const Declaration *example, const void *detail) {
  (void)example;
  const bool has_tactics = ((const Turn *)detail)->has_tactics;
  const Label cut = ((const Turn *)detail)->cut;
  if (coder->stage->turn_field) store_field(coder, unit, coder->stage->turn_field, whole_value(1));
  expire_statuses(coder, unit, EXPIRES_AT_TURN_START, cut);
  raise_in_turn(coder, EVENT_TURN_START, unit, cut);
  if (has_tactics) {
    if (coder->stage->options.is_unattended) run_own_tactic(coder, unit);
    if (!coder->stage->options.is_unattended) take_orders(coder, unit, cut);
    jump_if_field(coder, unit, FIELD_IN_TURN, false, cut);
  }
  raise_in_turn(coder, EVENT_TURN_END, unit, cut);
  expire_statuses(coder, unit, EXPIRES_AT_TURN_END, cut);
}

static Value turn_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  const Turn turn = {routine->variant, fail};
  if (!coder->census || !turn.has_tactics || !coder->stage->options.is_unattended ||
      !lower_by_class(coder, unit, take_turns_alike, play_turn, &turn))
    play_turn(coder, unit, NULL, &turn);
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

Value keep_for_later(Coder *coder, Value value) {
  if (keeps_values(coder)) PUSH(coder->stage->arena, coder->kept, value);
  return value;
}

Value keep_copy(Coder *coder, Value value) {
  return keeps_values(coder) ? keep_for_later(coder, slot_make(coder, value, NULL, false).value) : value;
}

/* A checkpoint finds its place by this very sequence: see host/checkpoint.h. */
static void take_turn(Coder *coder, const Verb *fight, Label round_over) {
  const Value unit = unit_value(REGISTER(), false);
  EMIT(TURN, .a = unit.base, .j = round_over);
  invoke(coder,
         (Routine){.body = turn_body,
                   .variant = fight != NULL,
                   .premise = PREMISE_TURN_BEGINS,
                   .is_too_big = coder->is_resumable,
                   .has_one_caller = !coder->is_resumable},
         (Inputs){.self = unit}, NO_LABEL);
  if (fight && coder->is_resumable) {
    EMIT(RESUMES, .k = fight->ordinal);
    for (int32_t i = 0; i < coder->kept.count; i++) emit_keep(coder, coder->kept.items[i]);
  }
  EMIT(TURN_END);
}

/* With no `fight` it is a `wait`, in which no one acts. */
static void play_rounds(Coder *coder, Value count, const Verb *fight, Label decided) {
  const Node *until = fight ? fight->until : NULL;
  const Label end = LABEL();
  const Label round_over = LABEL();
  const Register left = keep_for_later(coder, duplicate(coder, count)).base;
  stop_if_decided(coder, until, decided);
  jump_if(coder, count, COMPARE_LESS, whole_value(1), end);
  const Label next_round = place_loop_head(coder->function);
  EMIT(NEW_ROUND);
  enter_part_of_round(coder, ROUND_IS_STARTING);
  raise_round_event(coder, EVENT_ROUND_START, until, decided);
  line_up(coder);
  const Label next_turn = place_loop_head(coder->function);
  let_hastened_go_first(coder);
  take_turn(coder, fight, round_over);
  stop_if_decided(coder, until, decided);
  line_up_again(coder);
  EMIT(LOOP, .j = next_turn);
  PLACE(round_over);
  enter_part_of_round(coder, ROUND_IS_OVER);
  raise_round_event(coder, EVENT_ROUND_END, until, decided);
  EMIT(REPEAT, .a = left, .j = next_round);
  PLACE(end);
}

void lower_fight(Coder *coder, const Verb *verb, Attempt *attempt) {
  (void)attempt;
  const Label decided = LABEL();
  const Label end = LABEL();
  const Value count = verb->duration ? lower_turns(coder, verb->duration) : setup_fact(coder, SETUP_ROUNDS);
  EMIT(FIGHT);
  play_rounds(coder, count, verb, decided);
  EMIT(FIGHT_END, .a = true);
  JUMP(end);
  PLACE(decided);
  enter_part_of_round(coder, ROUND_IS_OVER);
  EMIT(FIGHT_END, .a = false);
  PLACE(end);
}

void lower_wait(Coder *coder, const Verb *verb, Attempt *attempt) {
  (void)attempt;
  play_rounds(coder, lower_turns(coder, verb->duration), NULL, NO_LABEL);
}

/* Pools are filled as the battle is made. If that went wrong, this meets the same error where it can be reported. */
static void refill_pools(Coder *coder) {
  const Label are_full = LABEL();
  jump_if_some(coder, read_variable(coder, coder->stage->unfilled, TYPE_BOOL), false, are_full);
  const Each each = each_begin(coder, make_set(coder, (Op){.opcode = OP_EVERYONE}), NO_LABEL);
  fill_pools(coder, each.member);
  each_end(coder, &each);
  PLACE(are_full);
}

static Value opening_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)inputs;
  (void)fail;
  if (coder->stage->unfilled) refill_pools(coder);
  EACH_PRESENT(variable, coder->stage, SORT_VARIABLE) {
    if (variable->type == TYPE_CELL && variable->value.numerator)
      write_variable(coder, number_of(coder->stage, variable), constant_value(coder, TYPE_CELL, variable->value));
  }
  raise_spawned(coder, make_set(coder, (Op){.opcode = OP_EVERYONE}));
  return whole_value(0);
}

/* The subject is the encounter, or for a plain fight that several share, their initiative. */
static Value steps_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)inputs;
  (void)fail;
  const Model *model = coder->stage->model;
  const Declaration *encounter = is_of(routine->subject, ENCOUNTER_SORTS) ? routine->subject : NULL;
  const bool is_chosen = encounter && encounter == model->chosen;
  const Visit *visit =
      enter(coder, encounter ? encounter : model->rules, placed_unit(coder, is_chosen ? model->self_placement : NULL),
            placed_unit(coder, is_chosen ? model->target_placement : NULL));
  coder->initiative = encounter ? initiative_of(model, encounter) : routine->subject;
  coder->is_resumable = !coder->stage->sealed;
  coder->kept.count = 0;
  coder->has_tactics |= !encounter || !encounter->body || holds_verb(encounter->body, VERB_FIGHT);
  if (coder->stage->unfilled || coder->stage->starts_with_cells || coder->stage->handlers[EVENT_SPAWNED].count > 0)
    invoke(coder, (Routine){.body = opening_body, .is_too_big = coder->is_resumable}, (Inputs){.self = slot_value(0)},
           NO_LABEL);
  if (encounter && encounter->body) {
    lower_body(coder, NO_LABEL);
  } else {
    lower_fight(coder, &(Verb){0}, NULL);
  }
  coder->is_resumable = false;
  leave(coder, visit);
  return whole_value(0);
}

int32_t steps_function(Coder *coder, const Declaration *encounter) {
  const bool has_its_own = encounter && (encounter->body || coder->stage->sealed);
  const Routine steps = {.body = steps_body,
                         .subject = has_its_own ? encounter : initiative_of(coder->stage->model, encounter)};
  return function_of(coder, routine_for(coder, steps, &(Inputs){0}));
}
