/* What all verbs have in common, and the few that need no file of their own. */
#include "codegen/verbs.h"

Value lower_object(Coder *coder, const Verb *verb) {
  const Value object = pin(coder, lower_value(coder, verb->object));
  return object.type == TYPE_UNIT ? hold(coder, object) : object;
}

Value lower_turns(Coder *coder, const Node *duration) {
  return pin(coder, extreme(coder, false, at_least(coder, round_as(coder, lower_value(coder, duration), ROUND_UP), 0),
                            whole_value(INT32_MAX - 1)));
}

static Each each_unit(Coder *coder, Attempt *attempt, Value objects) {
  const Each each =
      each_begin(coder, objects, attempt->wants_result || objects.type == TYPE_UNIT ? attempt->fail : NO_LABEL);
  attempt->fail = each.skip;
  check_able(coder, attempt);
  return each;
}

Each each_object(Coder *coder, Attempt *attempt, Value objects) {
  const Each each = each_unit(coder, attempt, objects);
  check_alive(coder, attempt, each.unit);
  return each;
}

void emit_attempt(Coder *coder, const Attempt *attempt, Op op, sk_reason reason, const char *message) {
  const Label passed = LABEL();
  op.j = LABEL();
  emit(coder->function, op);
  JUMP(passed);
  PLACE(op.j);
  refuse_plainly(coder, attempt, passed, reason, message);
}

void lower_revive(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Each each = each_unit(coder, attempt, lower_object(coder, verb));
  const Register unit = in_register(coder, each.unit);
  emit_attempt(coder, attempt, (Op){.opcode = OP_REVIVE, .a = in_register(coder, attempt->actor), .b = unit},
               SK_REASON_NO_EFFECT, "the unit is not lying defeated, or no cell is free");
  settle_pools(coder, each.unit, ONLY(TERRAIN));
  each_end(coder, &each);
}

void raise_spawned(Coder *coder, Value units) {
  if (coder->stage->handlers[EVENT_SPAWNED].count == 0) return;
  const Each each = each_begin(coder, units, NO_LABEL);
  raise_plain(coder, EVENT_SPAWNED, each.unit);
  each_end(coder, &each);
}

void lower_summon(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Register cell =
      in_register(coder, verb->cell ? lower_cell(coder, verb->cell) : count_in(coder, attempt->actor, FIELD_CELL));
  const Register team = in_register(coder, verb->team ? whole_value(number_of(coder->stage, verb->team))
                                                      : team_of_unit(coder, attempt->actor));
  const Value unit = unit_value(REGISTER(), false);
  check_able(coder, attempt);
  emit_attempt(coder, attempt,
               (Op){.opcode = OP_SUMMON,
                    .a = unit.base,
                    .b = in_register(coder, attempt->actor),
                    .c = team,
                    .d = cell,
                    .k = number_of(coder->stage, verb->subject)},
               SK_REASON_NO_EFFECT, "no cell is free, or the team is not here");
  fill_pools(coder, unit);
  raise_spawned(coder, unit);
}

void lower_win(Coder *coder, const Verb *verb, Attempt *attempt) {
  check_able(coder, attempt);
  check_that(coder, attempt, whole_value(number_of(coder->stage, verb->team)), COMPARE_AT_LEAST, whole_value(1),
             SK_REASON_NO_EFFECT, "the team is not here");
  emit_attempt(coder, attempt, (Op){.opcode = OP_WIN, .k = number_of(coder->stage, verb->team)}, SK_REASON_NO_EFFECT,
               "it is decided already");
}

void lower_become(Coder *coder, const Verb *verb, Attempt *attempt) {
  check_able(coder, attempt);
  EMIT(BECOME, .a = in_register(coder, attempt->actor), .k = number_of(coder->stage, verb->subject));
}

static Value tactic_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Visit *visit = enter(coder, routine->subject, inputs->self, slot_value(0));
  lower_body(coder, fail);
  leave(coder, visit);
  return whole_value(0);
}

void run_tactic(Coder *coder, const Declaration *tactic, Value unit, Label fail) {
  if (tactic->body)
    invoke(coder, (Routine){.body = tactic_body, .subject = tactic, .is_nested = true}, (Inputs){.self = unit}, fail);
}

static void stop_if_cut_short(Coder *coder) {
  const Label goes_on = LABEL();
  jump_if_field(coder, coder->frame->self, FIELD_IN_TURN, true, goes_on);
  leave_for(coder, coder->frame->stop);
  PLACE(goes_on);
}

/* A tactic whose turn is cut short fails, so only a failure needs a look at why. */
void lower_follow(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Label failed = LABEL();
  const Label end = LABEL();
  run_tactic(coder, verb->subject, attempt->actor, failed);
  JUMP(end);
  PLACE(failed);
  stop_if_cut_short(coder);
  JUMP(attempt->fail);
  PLACE(end);
}

#define VERB_FUNCTION(name, word, ...) lower_##word,

void lower_verb(Coder *coder, const Node *node, Label fail) {
  static void (*const lowerers[])(Coder *, const Verb *, Attempt *) = {VERBS(VERB_FUNCTION)};
  const Verb *verb = node->verb;
  const char *word = verb_shape((VerbKind)node->variant)->word;
  const Label end = fail ? fail : LABEL();
  Attempt attempt = {.actor =
                         hold(coder, verb->actor ? pin(coder, lower_value(coder, verb->actor)) : coder->frame->self),
                     .is_order = verb->is_order,
                     .fail = end};
  attempt.has_actor = verb->actor || !is_constant(attempt.actor);
  attempt.spends = coder->frame->routine->sort == SORT_TACTIC;
  attempt.is_loud = coder->stage->options.explains || (verb->is_order && !attempt.spends);
  attempt.wants_result = fail != NO_LABEL;
  attempt.what = attempt.is_loud && verb->subject
                     ? arena_format(coder->function->arena, "%s %s", word, name_of(verb->subject))
                     : word;
  lowerers[node->variant](coder, verb, &attempt);
  if (attempt.spends && node->variant != VERB_FOLLOW) stop_if_cut_short(coder);
  if (!fail) PLACE(end);
}
