/* Cells as values, ranges and sight, and the verbs that change the board. */
#include "base/limits.h"
#include "codegen/verbs.h"

Value cell_of_coordinates(Coder *coder, Value x, Value y) {
  const Board *board = coder->stage->sealed && coder->stage->options.optimises ? coder->stage->sealed->board : NULL;
  Value cell = typed_value(coder, REGISTER(), TYPE_CELL);
  if (board && is_constant(x) && is_constant(y) && is_index(x.constant.numerator, board->width) &&
      is_index(y.constant.numerator, board->height)) {
    EMIT(CONSTANT, .a = cell.base,
         .k = (int32_t)((y.constant.numerator + 1) * (board->width + 1) + x.constant.numerator));
    cell.low = 1;
    return cell;
  }
  const Register column = in_register(coder, x);
  EMIT(CELL, .a = cell.base, .b = column, .c = in_register(coder, y));
  return cell;
}

Value lower_somewhere(Coder *coder, const Node *node) {
  const Value cell = lower_spot(coder, node);
  const Span outer = coder->function->span;
  const Label is_there = LABEL();
  coder->function->span = node->span;
  jump_if_some(coder, cell, true, is_there);
  add_text(coder, "this needs a cell, but $s",
           node->type == TYPE_UNIT ? "the unit is on none" : "it is `nothing` here");
  EMIT(FAULT);
  PLACE(is_there);
  coder->function->span = outer;
  return cell;
}

Value lower_spot(Coder *coder, const Node *node) {
  return as_type(coder, node->type == TYPE_UNIT ? lower_somebody(coder, node) : lower_value(coder, node), TYPE_CELL);
}

Value cell_fact(Coder *coder, Value cell, CellFact fact) {
  const Register result = REGISTER();
  EMIT(CELL_FACT, .a = result, .b = in_register(coder, cell), .c = (int32_t)fact);
  return fact == CELL_COLUMN || fact == CELL_ROW
             ? register_value(result, 0, MAX_MAP_SIDE - 1)
             : typed_value(coder, result, fact == CELL_TERRAIN ? TYPE_TERRAIN : TYPE_UNIT);
}

Value distance_between(Coder *coder, Value from, Value to) {
  const Type type = from.type == TYPE_UNIT && to.type == TYPE_UNIT ? TYPE_UNIT : TYPE_CELL;
  const Value distance = register_value(REGISTER(), 0, NO_WAY_THROUGH);
  const Register first = in_register(coder, as_type(coder, from, type));
  const Register second = in_register(coder, as_type(coder, to, type));
  emit(coder->function,
       (Op){.opcode = type == TYPE_UNIT ? OP_DISTANCE : OP_CELL_DISTANCE, .a = distance.base, .b = first, .c = second});
  return distance;
}

Value lower_within(Coder *coder, const Node *node) {
  const Register set = in_register(coder, lower_as(coder, node->left, node->type));
  const Register distance = in_register(coder, round_as(coder, lower_value(coder, node->right), ROUND_DOWN));
  const bool is_from_unit = node->extra->type == TYPE_UNIT;
  const Opcode opcode = node->type == TYPE_CELLS ? OP_CELLS_WITHIN : is_from_unit ? OP_WITHIN : OP_UNITS_WITHIN;
  const Value origin = (opcode == OP_WITHIN ? lower_somebody
                        : is_from_unit      ? lower_spot
                                            : lower_somewhere)(coder, node->extra);
  return make_set_of(coder, node->type,
                     (Op){.opcode = (int32_t)opcode, .b = set, .c = in_register(coder, origin), .d = distance});
}

void branch_sees(Coder *coder, Value from, Value to, bool sense, Label label) {
  const Value sees = may_have_map(coder->stage) ? register_value(REGISTER(), 0, 1) : whole_value(1);
  const Register first = in_register(coder, as_type(coder, from, TYPE_CELL));
  if (!is_constant(sees))
    EMIT(SEES, .a = sees.base, .b = first, .c = in_register(coder, as_type(coder, to, TYPE_CELL)));
  jump_if_some(coder, sees, sense, label);
}

static int32_t differs_in_sight(Stage *stage, const Declaration *item, const void *detail) {
  (void)detail;
  return needs_sight(stage->model, item) != needs_sight(stage->model, NULL);
}

Value sight_of_item(Coder *coder, Value item) {
  const Value differs = fact_about(coder, item, SORT_ITEM, differs_in_sight, NULL);
  return needs_sight(coder->stage->model, NULL) ? calculate(coder, OPERATION_SUBTRACT, whole_value(1), differs)
                                                : differs;
}

Value sight_of_weapon(Coder *coder, Value unit) {
  return sight_of_item(coder, read_typed_field(coder, unit, FIELD_EQUIPPED, TYPE_ITEM));
}

void check_sight(Coder *coder, const Attempt *attempt, Value is_needed, Value target) {
  const Label sees = LABEL();
  jump_if_some(coder, is_needed, false, sees);
  branch_sees(coder, attempt->actor, target, true, sees);
  refuse_plainly(coder, attempt, sees, SK_REASON_OUT_OF_RANGE, "out of sight");
}

void branch_in_range(Coder *coder, Value from, Value to, Value low, Value high, bool sense, Label label) {
  const bool is_fixed = is_constant(low) && is_constant(high);
  const bool takes_self = lowest_numerator(low) <= 0 && highest_numerator(high) >= 0;
  if (is_fixed && takes_self && (!may_have_map(coder->stage) || high.constant.numerator == UNLIMITED)) {
    if (sense) JUMP(label);
  } else if (to.type == TYPE_CELL) {
    const Value distance = distance_between(coder, from, to);
    const Label no = sense ? LABEL() : label;
    jump_if(coder, distance, COMPARE_LESS, low, no);
    jump_if(coder, distance, sense ? COMPARE_AT_MOST : COMPARE_GREATER, high, label);
    if (sense) PLACE(no);
  } else if (is_fixed && !may_have_map(coder->stage)) {
    jump_if(coder, from, sense ? COMPARE_NOT_EQUAL : COMPARE_EQUAL, to, label);
  } else {
    Op test = {.opcode = sense ? OP_IF_IN_RANGE : OP_IF_NOT_IN_RANGE, .j = label};
    const Value operands[] = {from, to, low, high};
    for (int32_t i = 0; i < COUNT_OF(operands); i++) test.operands[i] = in_register(coder, operands[i]);
    emit(coder->function, test);
  }
}

void after_moving(Coder *coder, Value unit) {
  settle_pools(coder, unit, ONLY(TERRAIN));
  raise_plain(coder, EVENT_MOVED, unit);
}

void lower_place(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value unit = lower_object(coder, verb);
  const Register cell = in_register(coder, pin(coder, lower_as(coder, verb->cell, TYPE_CELL)));
  check_able(coder, attempt);
  check_alive(coder, attempt, unit);
  const Register actor = in_register(coder, attempt->actor);
  emit_attempt(coder, attempt,
               (Op){.opcode = OP_RELOCATE, .a = actor, .b = in_register(coder, unit), .c = cell, .d = SK_EVENT_PLACE},
               SK_REASON_NO_WAY, "the cell is solid, occupied or off the map");
  after_moving(coder, unit);
}

void lower_lay(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value terrain = lower_subject(coder, verb->what).value;
  const Value cells = lower_as(coder, verb->cell, verb->cell->type == TYPE_CELLS ? TYPE_CELLS : TYPE_CELL);
  const Register name = in_register(coder, terrain);
  const Register actor = in_register(coder, attempt->actor);
  const Label unchanged = LABEL();
  const Label changed = LABEL();
  check_able(coder, attempt);
  const Each each = each_begin(coder, cells, unchanged);
  EMIT(LAY, .a = actor, .b = name, .c = in_register(coder, each.member), .j = each.skip);
  if (coder->stage->sorts_with_pool_modifiers & ONLY(TERRAIN)) {
    const Label is_empty = LABEL();
    const Value unit = cell_fact(coder, each.member, CELL_OCCUPANT);
    jump_if(coder, unit, COMPARE_EQUAL, slot_value(0), is_empty);
    settle_pools(coder, unit, ONLY(TERRAIN));
    PLACE(is_empty);
  }
  each_end(coder, &each);
  JUMP(changed);
  PLACE(unchanged);
  refuse_plainly(coder, attempt, changed, SK_REASON_NO_EFFECT, "no cell would change");
}
