/* Moving and pushing. The VM plans the way; the code here supplies what depends on the script. */
#include "codegen/verbs.h"

Value lower_cell(Coder *coder, const Node *cell) {
  const Register x = in_register(coder, rounded(coder, lower_value(coder, cell->left)));
  const Value index = register_value(REGISTER(), 0, INT32_MAX);
  EMIT(CELL, .a = index.base, .b = x, .c = in_register(coder, rounded(coder, lower_value(coder, cell->right))));
  return index;
}

/* The cost of a terrain that is not on the map is not worked out, since that could fail. */
static Value entry_cost(Coder *coder, const Declaration *terrain, Value unit) {
  const Label absent = LABEL();
  if (!coder->stage->sealed) {
    const Register is_there = REGISTER();
    EMIT(ON_MAP, .a = is_there, .k = reached(coder->stage, terrain)->index);
    EMIT(IF_BELOW, .a = is_there, .k = 1, .j = absent);
  }
  return either(coder, rounded(coder, lower_formula(coder, property_declaration(terrain, PROPERTY_ENTRY_COST), unit)),
                absent, whole_value(1));
}

static Value costs_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)fail;
  const Stage *stage = coder->stage;
  Register *costs = NEW_ARRAY(coder->function->arena, Register, stage->present[SORT_TERRAIN].count);
  const TerrainRow *rows = stage->rules->terrains.rows;
  coder->silence++;
  for (int32_t i = 0; i < stage->rules->terrains.count; i++) {
    if (rows[i].cost == 0)
      costs[i] = in_register(coder, entry_cost(coder, stage->present[SORT_TERRAIN].items[i], inputs->self));
  }
  coder->silence--;
  for (int32_t i = 0; i < stage->rules->terrains.count; i++) {
    if (rows[i].cost == 0) EMIT(TERRAIN_COST, .a = costs[i], .k = i);
  }
  return whole_value(0);
}

/* Readies the atlas for the unit's move, and gives what it may spend. */
static Value survey(Coder *coder, Value unit) {
  const Ruleset *rules = coder->stage->rules;
  bool costs_vary = false;
  for (int32_t i = 0; i < rules->terrains.count; i++) costs_vary |= rules->terrains.rows[i].cost == 0;
  const Value movement = pin(coder, read_builtin(coder, unit, STAT_MOVEMENT));
  if (costs_vary) invoke(coder, (Routine){.body = costs_body}, (Inputs){.self = unit}, NO_LABEL);
  return movement;
}

Value survey_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  const Attempt attempt = {.actor = unit_value(inputs->self.base, false), .has_actor = true, .fail = fail};
  check_order(coder, &attempt, FIELD_ZERO, PREVENT_MOVE);
  jump_if_field(coder, attempt.actor, FIELD_MOVED, true, fail);
  return survey(coder, attempt.actor);
}

static void after_moving(Coder *coder, Value unit) {
  settle_pools(coder, unit, ONLY(TERRAIN));
  raise_plain(coder, EVENT_MOVED, unit);
}

static void check_can_move(Coder *coder, const Attempt *attempt) {
  check_that(coder, attempt, setup_fact(coder, SETUP_WIDTH), COMPARE_GREATER, whole_value(0), SK_REASON_NO_WAY,
             "there is no map");
  check_order(coder, attempt, FIELD_MOVED, PREVENT_MOVE);
}

static void follow_plan(Coder *coder, const Attempt *attempt, Op plan) {
  plan.a = REGISTER();
  plan.b = attempt->actor.base;
  plan.d = in_register(coder, survey(coder, attempt->actor));
  emit_attempt(coder, attempt, plan, SK_REASON_NO_WAY, "");
  commit(coder, attempt, FIELD_MOVED);
  EMIT(WALK, .a = plan.b, .b = plan.a);
  after_moving(coder, attempt->actor);
}

void order_move_to(Coder *coder, const Attempt *attempt, Value cell) {
  check_can_move(coder, attempt);
  follow_plan(coder, attempt, (Op){.opcode = OP_PLAN_TO, .c = in_register(coder, cell)});
}

void lower_move(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value goal = verb->cell ? lower_cell(coder, verb->cell) : lower_object(coder, verb);
  if (verb->heading == MOVE_TO) {
    order_move_to(coder, attempt, goal);
    return;
  }
  Value low = verb->low ? round_as(coder, lower_value(coder, verb->low), ROUND_UP) : whole_value(0);
  Value high = verb->high ? round_as(coder, lower_value(coder, verb->high), ROUND_DOWN) : whole_value(0);
  check_can_move(coder, attempt);
  if (!verb->cell) check_alive(coder, attempt, goal);
  Op plan = {.opcode = OP_PLAN_AWAY, .c = in_register(coder, verb->cell ? goal : count_in(coder, goal, FIELD_CELL))};
  if (verb->heading == MOVE_TOWARD) {
    if (!verb->cell && !verb->low) {
      low = read_builtin(coder, attempt->actor, STAT_MIN_RANGE);
      high = read_builtin(coder, attempt->actor, STAT_MAX_RANGE);
    }
    plan.opcode = OP_PLAN_TOWARD;
    plan.e = in_register(coder, low);
    plan.k = in_register(coder, high);
  }
  follow_plan(coder, attempt, plan);
}

void lower_push(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value units = lower_object(coder, verb);
  const Register cells = in_register(coder, pin(coder, rounded(coder, lower_value(coder, verb->amount))));
  const Each each = each_object(coder, attempt, units);
  emit_attempt(coder, attempt, (Op){.opcode = OP_PUSH, .a = attempt->actor.base, .b = each.unit.base, .c = cells},
               SK_REASON_NO_WAY, "");
  after_moving(coder, each.unit);
  each_end(coder, &each);
}
