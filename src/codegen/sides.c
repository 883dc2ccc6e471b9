/* Arriving, leaving and changing sides. */
#include "codegen/verbs.h"

void lower_revive(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Each each = each_unit(coder, attempt, lower_object(coder, verb));
  const Register unit = in_register(coder, each.member);
  emit_attempt(coder, attempt, (Op){.opcode = OP_REVIVE, .a = in_register(coder, attempt->actor), .b = unit},
               SK_REASON_NO_EFFECT, "the unit is not lying defeated, or no cell is free");
  settle_pools(coder, each.member, ONLY(TERRAIN));
  admit_latecomer(coder, each.member);
  each_end(coder, &each);
}

void raise_spawned(Coder *coder, Value units) {
  if (coder->stage->handlers[EVENT_SPAWNED].count == 0) return;
  const Each each = each_begin(coder, units, NO_LABEL);
  raise_plain(coder, EVENT_SPAWNED, each.member);
  each_end(coder, &each);
}

static Value welcome_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)fail;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  ready_unit(coder, unit);
  raise_spawned(coder, unit);
  admit_latecomer(coder, unit);
  return whole_value(0);
}

/* The arguments are the team and the cell. */
static void summon_one(Coder *coder, const Attempt *attempt, const Declaration *recruit, const Inputs *inputs) {
  const Register team = in_register(coder, inputs->arguments[0]);
  const Register cell = in_register(coder, inputs->arguments[1]);
  const Value unit = unit_value(REGISTER(), false);
  emit_attempt(coder, attempt,
               (Op){.opcode = OP_SUMMON,
                    .a = unit.base,
                    .b = in_register(coder, attempt->actor),
                    .c = team,
                    .d = cell,
                    .k = number_of(coder->stage, recruit)},
               SK_REASON_NO_EFFECT, "no cell is free, or the team is not here");
  if (coder->census && !coder->function->is_dead) {
    const Classes own = class_bit(coder->stage, recruit);
    census_note_recruit(coder->census, own, lowest_numerator(inputs->arguments[0]),
                        highest_numerator(inputs->arguments[0]));
    identified(coder, unit, (Identity){own, SK_NONE});
  }
  invoke(coder, (Routine){.body = welcome_body}, (Inputs){.self = unit}, NO_LABEL);
}

void lower_summon(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Subject recruit = lower_subject(coder, verb->what);
  Value where[] = {verb->team ? lower_subject(coder, verb->team).value : team_of_unit(coder, attempt->actor),
                   verb->cell ? lower_as(coder, verb->cell, TYPE_CELL) : as_type(coder, attempt->actor, TYPE_CELL)};
  where[0].type = TYPE_TEAM;
  check_able(coder, attempt);
  do_to_subject(coder, attempt, recruit, summon_one, (Inputs){.arguments = where, .argument_count = COUNT_OF(where)});
}

void lower_win(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value team = lower_subject(coder, verb->team).value;
  check_able(coder, attempt);
  check_that(coder, attempt, team, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT, "the team is not here");
  emit_attempt(coder, attempt, (Op){.opcode = OP_WIN_FOR, .a = in_register(coder, team)}, SK_REASON_NO_EFFECT,
               "it is decided already, or the team is not here");
}

void lower_join(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Register team = in_register(coder, lower_subject(coder, verb->team).value);
  check_able(coder, attempt);
  emit_attempt(coder, attempt, (Op){.opcode = OP_JOIN, .a = in_register(coder, attempt->actor), .b = team},
               SK_REASON_NO_EFFECT, "it is in that team already, or the team is not here");
}

void lower_bench(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  const Register actor = in_register(coder, attempt->actor);
  EMIT(BENCH, .a = actor, .b = in_register(coder, each.member));
  each_end(coder, &each);
}

void lower_deploy(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value units = lower_object(coder, verb);
  const Value given = verb->cell ? pin(coder, lower_as(coder, verb->cell, TYPE_CELL)) : (Value){0};
  const Each each =
      each_begin(coder, units, attempt->wants_result || units.type == TYPE_UNIT ? attempt->fail : NO_LABEL);
  const Label may_act = LABEL();
  attempt->fail = each.skip;
  jump_if_field(coder, attempt->actor, coder->stage->rules->settings.bench_field, true, may_act);
  check_able(coder, attempt);
  PLACE(may_act);
  Value cell = given;
  if (!verb->cell) {
    const Label has_none = LABEL();
    jump_if_field(coder, attempt->actor, FIELD_CELL, false, has_none);
    cell =
        either(coder, count_in(coder, attempt->actor, FIELD_CELL), has_none, count_in(coder, each.member, FIELD_CELL));
  }
  const Register near = in_register(coder, cell);
  const Register unit = in_register(coder, each.member);
  emit_attempt(coder, attempt, (Op){.opcode = OP_DEPLOY, .a = in_register(coder, attempt->actor), .b = unit, .c = near},
               SK_REASON_NO_EFFECT, "the unit is not benched, or there is no cell for it");
  settle_pools(coder, each.member, ONLY(TERRAIN));
  raise_plain(coder, EVENT_DEPLOYED, each.member);
  admit_latecomer(coder, each.member);
  each_end(coder, &each);
}
