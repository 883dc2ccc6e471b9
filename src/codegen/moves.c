/* Moving and pushing. The VM plans the way; the code here supplies what depends on the script. */
#include "codegen/verbs.h"

/* The cost of a terrain that is not on the map is not worked out, since that could fail. */
static Value entry_cost(Coder *coder, const Declaration *terrain, Value unit) {
  const Label absent = LABEL();
  if (!coder->stage->sealed || coder->stage->lays) {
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

static const Declaration *rule_of(const Coder *coder, Property rule) {
  return property_declaration(coder->stage->model->rules, rule);
}

static void reject_harmless(Coder *coder, Value enemy, const void *mover, Label reject) {
  branch_on_formula(coder, rule_of(coder, PROPERTY_ZONE_OF_CONTROL), *(const Value *)mover, enemy, false, reject);
}

/* A plan's options last until they are set again, so if one plan of the ruleset may have any, all set them. */
static void set_plan_options(Coder *coder, Value unit, Value seeks_sight) {
  const bool has_zones = rule_of(coder, PROPERTY_ZONE_OF_CONTROL);
  bool has_sight = needs_sight(coder->stage->model, NULL);
  EACH_PRESENT(item, coder->stage, SORT_ITEM) has_sight |= needs_sight(coder->stage->model, item);
  if (!has_zones && !has_sight) return;
  const Value enemies =
      has_zones ? filter_set(coder, make_set(coder, (Op){.opcode = OP_ENEMIES, .b = unit.base}), reject_harmless, &unit)
                : empty_value(TYPE_UNITS);
  const Register zones = in_register(coder, enemies);
  const Label is_blind = LABEL();
  const Label end = LABEL();
  jump_if_some(coder, seeks_sight, false, is_blind);
  EMIT(PLAN_ZONES, .a = zones, .b = true);
  JUMP(end);
  PLACE(is_blind);
  EMIT(PLAN_ZONES, .a = zones, .b = false);
  PLACE(end);
}

/* Readies the atlas for the unit's move, and gives what it may spend. What a split move has cost so far is in
 * FIELD_MOVED. */
static Value survey(Coder *coder, const Attempt *attempt, Value seeks_sight) {
  const Ruleset *rules = coder->stage->rules;
  const Value unit = attempt->actor;
  bool costs_vary = false;
  for (int32_t i = 0; i < rules->terrains.count; i++) costs_vary |= rules->terrains.rows[i].cost == 0;
  Value movement = pin(coder, read_builtin(coder, unit, STAT_MOVEMENT));
  if (attempt->spends && rule_of(coder, PROPERTY_SPLIT_MOVE))
    movement = pin(coder, calculate(coder, OPERATION_SUBTRACT, movement, count_in(coder, unit, FIELD_MOVED)));
  set_plan_options(coder, unit, seeks_sight);
  if (costs_vary) invoke(coder, (Routine){.body = costs_body}, (Inputs){.self = unit}, NO_LABEL);
  return movement;
}

static void check_can_move(Coder *coder, const Attempt *attempt) {
  const Declaration *splits = attempt->spends ? rule_of(coder, PROPERTY_SPLIT_MOVE) : NULL;
  check_that(coder, attempt, setup_fact(coder, SETUP_WIDTH), COMPARE_GREATER, whole_value(0), SK_REASON_NO_WAY,
             "there is no map");
  if (splits) {
    const Label may_move = LABEL();
    jump_if_field(coder, attempt->actor, FIELD_MOVED, false, may_move);
    branch_on_formula(coder, splits, attempt->actor, slot_value(0), true, may_move);
    refuse_plainly(coder, attempt, may_move, SK_REASON_ALREADY_MOVED, "");
  }
  check_order(coder, attempt, splits ? FIELD_ZERO : FIELD_MOVED, PREVENT_MOVE);
}

Value survey_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  const Attempt attempt = {
      .actor = unit_value(in_register(coder, inputs->self), false), .has_actor = true, .spends = true, .fail = fail};
  jump_if_field(coder, attempt.actor, FIELD_HP, false, fail);
  check_can_move(coder, &attempt);
  return at_least(coder, survey(coder, &attempt, bool_value(false)), 0);
}

Value lower_destinations(Coder *coder, Value unit) {
  const Label is_stuck = LABEL();
  coder->silence++;
  const Value movement =
      invoke(coder, (Routine){.body = survey_body, .result = TYPE_NUMBER}, (Inputs){.self = unit}, is_stuck);
  coder->silence--;
  const Register first = coder->function->widths.count;
  const Register mover = in_register(coder, unit);
  const Merge merge = merge_first(
      coder, make_set_of(coder, TYPE_CELLS, (Op){.opcode = OP_STOPS, .b = mover, .c = in_register(coder, movement)}),
      first + 1);
  PLACE(is_stuck);
  return merge_second(coder, &merge, as_type(coder, unit, TYPE_CELLS));
}

/* Gives the cost. */
static Value find_way(Coder *coder, Register unit, Register goal, Register movement, Value *way) {
  const Value cost = register_value(REGISTER(), 0, INT32_MAX);
  *way = make_set_of(coder, TYPE_CELLS, (Op){.opcode = OP_WAY, .b = unit, .c = goal, .d = movement, .e = cost.base});
  return cost;
}

static void raise_step(Coder *coder, Event event, Value unit, Value next, Label end) {
  const Attempt attempt = {.actor = unit, .has_actor = true, .fail = end};
  if (coder->stage->handlers[event].count == 0) return;
  const Value cell = pin(coder, as_type(coder, unit, TYPE_CELL));
  raise_event(coder, &(Happening){.event = event, .unit = unit, .other = unit, .next = next, .cancel = end});
  jump_if(coder, as_type(coder, unit, TYPE_CELL), COMPARE_NOT_EQUAL, cell, end);
  check_order(coder, &attempt, FIELD_ZERO, PREVENT_MOVE);
}

/* The one argument is the way. */
static Value walk_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  const Register way = duplicate(coder, inputs->arguments[0]).base;
  const Value has_stepped = register_value(duplicate(coder, bool_value(false)).base, 0, 1);
  Value next = duplicate(coder, as_type(coder, unit, TYPE_CELL));
  const Label end = LABEL();
  const Label head = place_loop_head(coder->function);
  next.is_borrowed = true;
  EMIT(NEXT_ON_WAY, .a = next.base, .b = way, .c = unit.base, .j = end);
  raise_step(coder, EVENT_STEPPING, unit, next, end);
  EMIT(RELOCATE, .a = in_register(coder, slot_value(0)), .b = unit.base, .c = next.base, .d = SK_EVENT_MOVE, .j = end);
  copy_value(coder, has_stepped, bool_value(true));
  settle_pools(coder, unit, ONLY(TERRAIN));
  raise_step(coder, EVENT_STEPPED, unit, next, end);
  EMIT(LOOP, .j = head);
  PLACE(end);
  jump_if_some(coder, has_stepped, false, fail);
  raise_plain(coder, EVENT_MOVED, unit);
  return whole_value(0);
}

static void follow_plan(Coder *coder, const Attempt *attempt, Op plan, Value seeks_sight) {
  const Passives *handlers = coder->stage->handlers;
  const bool goes_by_steps = handlers[EVENT_STEPPING].count + handlers[EVENT_STEPPED].count > 0;
  const bool is_split = attempt->spends && rule_of(coder, PROPERTY_SPLIT_MOVE);
  plan.a = REGISTER();
  plan.b = attempt->actor.base;
  plan.d = in_register(coder, survey(coder, attempt, seeks_sight));
  emit_attempt(coder, attempt, plan, SK_REASON_NO_WAY, "");
  commit(coder, attempt, is_split ? FIELD_ZERO : FIELD_MOVED);
  Value way;
  if (is_split || goes_by_steps) {
    const Value cost = find_way(coder, plan.b, plan.a, plan.d, &way);
    if (is_split)
      store_field(coder, attempt->actor, FIELD_MOVED,
                  calculate(coder, OPERATION_ADD, count_in(coder, attempt->actor, FIELD_MOVED), cost));
  }
  if (goes_by_steps) {
    invoke(coder, (Routine){.body = walk_body},
           (Inputs){.self = attempt->actor, .arguments = &way, .argument_count = 1}, NO_LABEL);
    return;
  }
  EMIT(WALK, .a = plan.b, .b = plan.a);
  after_moving(coder, attempt->actor);
}

void order_move_to(Coder *coder, const Attempt *attempt, Value cell) {
  check_can_move(coder, attempt);
  follow_plan(coder, attempt, (Op){.opcode = OP_PLAN_TO, .c = in_register(coder, cell)}, bool_value(false));
}

void lower_move(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value goal = verb->cell ? pin(coder, lower_as(coder, verb->cell, TYPE_CELL)) : lower_object(coder, verb);
  if (verb->heading == MOVE_TO) {
    order_move_to(coder, attempt, goal);
    return;
  }
  Value low = verb->low ? round_as(coder, lower_value(coder, verb->low), ROUND_UP) : whole_value(0);
  Value high = verb->high ? round_as(coder, lower_value(coder, verb->high), ROUND_DOWN) : whole_value(0);
  Value seeks_sight = bool_value(verb->low && needs_sight(coder->stage->model, NULL));
  check_can_move(coder, attempt);
  if (!verb->cell) check_alive(coder, attempt, goal);
  Op plan = {.opcode = OP_PLAN_AWAY, .c = in_register(coder, as_type(coder, goal, TYPE_CELL))};
  if (verb->heading == MOVE_TOWARD) {
    if (!verb->cell && !verb->low) {
      low = read_builtin(coder, attempt->actor, STAT_MIN_RANGE);
      high = read_builtin(coder, attempt->actor, STAT_MAX_RANGE);
      seeks_sight = sight_of_weapon(coder, attempt->actor);
    }
    plan.opcode = OP_PLAN_TOWARD;
    plan.e = in_register(coder, low);
    plan.k = in_register(coder, high);
  }
  follow_plan(coder, attempt, plan, seeks_sight);
}

/* The target is what stopped it, and the extra number the cells left. */
static Value collision_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)fail;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  raise_event(coder, &(Happening){.event = EVENT_COLLIDED,
                                  .unit = unit,
                                  .other = inputs->target,
                                  .amount = &(Slot){.value = inputs->extra}});
  return whole_value(0);
}

static void slide(Coder *coder, const Attempt *attempt, Value unit, Value from, Register cells) {
  const Register origin = in_register(coder, from);
  const Register end = REGISTER();
  const Value beyond = register_value(REGISTER(), 0, INT64_MAX);
  const Value obstacle = typed_value(coder, REGISTER(), TYPE_CELL);
  const Value has_moved = register_value(duplicate(coder, bool_value(false)).base, 0, 1);
  const Label stays = LABEL();
  const Label is_clear = LABEL();
  EMIT(SLIDE, .a = end, .b = beyond.base, .c = obstacle.base, .d = in_register(coder, unit), .e = origin, .k = cells);
  const Value other = cell_fact(coder, obstacle, CELL_OCCUPANT);
  EMIT(RELOCATE, .a = in_register(coder, attempt->actor), .b = in_register(coder, unit), .c = end, .d = SK_EVENT_PUSH,
       .j = stays);
  copy_value(coder, has_moved, bool_value(true));
  after_moving(coder, unit);
  PLACE(stays);
  jump_if_some(coder, beyond, false, is_clear);
  const Value left = extreme(coder, false, beyond, whole_value(INT32_MAX));
  report(coder, SK_EVENT_COLLIDE, unit, other, "", left);
  invoke(coder, (Routine){.body = collision_body}, (Inputs){.self = unit, .target = other, .extra = left}, NO_LABEL);
  PLACE(is_clear);
  check_that(coder, attempt, has_moved, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_WAY, "");
}

void lower_push(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value units = lower_object(coder, verb);
  const Register cells = in_register(coder, pin(coder, rounded(coder, lower_value(coder, verb->amount))));
  const Value from = verb->cell ? pin(coder, lower_as(coder, verb->cell, TYPE_CELL)) : (Value){0};
  const Each each = each_object(coder, attempt, units);
  if (verb->cell || coder->stage->handlers[EVENT_COLLIDED].count > 0) {
    slide(coder, attempt, each.member, verb->cell ? from : as_type(coder, attempt->actor, TYPE_CELL), cells);
  } else {
    emit_attempt(coder, attempt, (Op){.opcode = OP_PUSH, .a = attempt->actor.base, .b = each.member.base, .c = cells},
                 SK_REASON_NO_WAY, "");
    after_moving(coder, each.member);
  }
  each_end(coder, &each);
}
