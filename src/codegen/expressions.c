/* Expressions that give a value. Those that give true or false are branches: see conditions.c. */
#include "codegen/verbs.h"

Value level_of(Coder *coder, Value unit, const Declaration *skill) {
  return is_known(coder->stage, skill) ? field_value(coder, unit, reached(coder->stage, skill)->field, 0,
                                                     property_number(skill, PROPERTY_MAX_LEVEL, 1))
                                       : whole_value(0);
}

Value current_level(Coder *coder) {
  if (coder->frame->level.type != TYPE_UNKNOWN) return coder->frame->level;
  return is_of(coder->frame->holder, ONLY(SKILL)) ? level_of(coder, coder->frame->self, coder->frame->holder)
                                                  : whole_value(1);
}

Value stacks_of(Coder *coder, Value unit, const Declaration *status) {
  if (!is_present(coder->stage, status)) return whole_value(0);
  return field_value(coder, unit, stacks_field(coder->stage, status), 0,
                     property_number(status, PROPERTY_MAX_STACKS, 1));
}

Value status_source(Coder *coder, Value unit, const Declaration *status) {
  if (!is_present(coder->stage, status) || !(coder->stage->features & FEATURE_SOURCES)) return slot_value(0);
  return unit_value(
      duplicate(coder, count_in(coder, unit,
                                coder->stage->rules->settings.source_field + reached(coder->stage, status)->index))
          .base,
      true);
}

Value placed_unit(Coder *coder, const Node *placement) {
  const Declaration *sealed = coder->stage->sealed;
  if (!placement) return slot_value(0);
  for (int32_t i = 0; sealed && i < sealed->placed.count; i++) {
    if (sealed->placed.items[i].node == placement) return slot_value(i + 1);
  }
  const Value unit = unit_value(REGISTER(), false);
  EMIT(PLACED, .a = unit.base, .k = placement->low);
  return unit;
}

Value setup_fact(Coder *coder, SetupFact fact) {
  const Declaration *sealed = coder->stage->sealed;
  if (sealed && fact == SETUP_ROUNDS) return whole_value(property_number(sealed, PROPERTY_ROUNDS, DEFAULT_ROUNDS));
  if (sealed) return whole_value(fact == SETUP_WIDTH && sealed->board ? sealed->board->width : 0);
  const Value value = register_value(REGISTER(), 0, INT32_MAX);
  EMIT(SETUP, .a = value.base, .k = (int32_t)fact);
  return value;
}

Value team_of_unit(Coder *coder, Value unit) {
  const int32_t field = coder->stage->rules->settings.team_field;
  return count_in(coder, unit, field ? field : FIELD_SIDE);
}

Value read_variable(Coder *coder, int32_t variable, Type type) {
  const Value value = typed_value(coder, REGISTER(), type);
  EMIT(VARIABLE, .a = value.base, .k = variable - 1);
  return value;
}

void write_variable(Coder *coder, int32_t variable, Value value) {
  EMIT(SET_VARIABLE, .a = in_register(coder, value), .k = variable - 1);
}

/* Those of a set who are on the bench, or else those who are not. */
static Value by_bench(Coder *coder, Opcode set, bool are_benched) {
  const int32_t field = coder->stage->rules->settings.bench_field;
  if (!field && are_benched) return empty_value(TYPE_UNITS);
  const Value all = make_set(coder, (Op){.opcode = (int32_t)set});
  return field
             ? make_set(coder,
                        (Op){.opcode = OP_WHERE, .b = all.base, .c = field, .e = !are_benched, .k = 1, .j = INT32_MAX})
             : all;
}

Value fallen_units(Coder *coder) { return by_bench(coder, OP_FALLEN, false); }

static Value lower_builtin_name(Coder *coder, Builtin builtin) {
  const Frame *frame = coder->frame;
  switch (builtin) {
  case BUILTIN_UNITS: return make_set(coder, (Op){.opcode = OP_LIVING});
  case BUILTIN_FALLEN: return fallen_units(coder);
  case BUILTIN_BENCHED: return by_bench(coder, OP_EVERYONE, true);
  case BUILTIN_CELLS: return make_set_of(coder, TYPE_CELLS, (Op){.opcode = OP_CELLS_ALL});
  case BUILTIN_NEXT: return frame->next;
  case BUILTIN_NOTHING: return empty_value(TYPE_NOTHING);
  case BUILTIN_THIS: return frame->item.type != TYPE_UNKNOWN ? frame->item : name_value(coder, frame->holder);
  case BUILTIN_CAUSE: return cause_value(coder);
  case BUILTIN_ALLIES: return make_set(coder, (Op){.opcode = OP_ALLIES, .b = in_register(coder, frame->self)});
  case BUILTIN_ENEMIES: return make_set(coder, (Op){.opcode = OP_ENEMIES, .b = in_register(coder, frame->self)});
  case BUILTIN_LEVEL: return current_level(coder);
  case BUILTIN_STACKS: return stacks_of(coder, frame->self, coder->frame->holder);
  case BUILTIN_SOURCE:
    return frame->source.type != TYPE_UNKNOWN ? frame->source : status_source(coder, frame->self, coder->frame->holder);
  case BUILTIN_DEALT: return frame->dealt.value;
  case BUILTIN_AMOUNT: return frame->amount->value;
  default: break;
  }
  const Value round = register_value(REGISTER(), 0, INT32_MAX);
  EMIT(ROUND, .a = round.base);
  return round;
}

/* While no unit can change sides, those of a team are the allies of any one of it, which are quicker to find. */
static Value members_of_team(Coder *coder, const Declaration *team) {
  const Stage *stage = coder->stage;
  if (!is_present(stage, team)) return empty_value(TYPE_UNITS);
  const Op op = {.opcode = OP_TEAM, .k = number_of(stage, team)};
  for (int32_t i = 0; coder->census && !(stage->features & FEATURE_SIDES) && i < stage->sealed->placed.count; i++) {
    if (stage->sealed->placed.items[i].team != team) continue;
    const Value allies = make_set(coder, (Op){.opcode = OP_ALLIES, .b = in_register(coder, slot_value(i + 1))});
    return identified(coder, allies, identity_of_result(coder, &op));
  }
  return make_set(coder, op);
}

static Value lower_name(Coder *coder, const Node *node) {
  if (node->variable && node->variable->placement) return placed_unit(coder, node->variable->placement);
  if (node->variable) return coder->frame->variables[node->variable->index].value;
  if (!node->declaration) return lower_builtin_name(coder, (Builtin)node->variant);
  if (node->declaration->sort == SORT_CONST) return constant_value(coder, node->type, node->declaration->value);
  if (node->declaration->sort == SORT_VARIABLE)
    return read_variable(coder, number_of(coder->stage, node->declaration), node->type);
  if (node->type != TYPE_UNITS) return name_value(coder, node->declaration);
  return members_of_team(coder, node->declaration);
}

static Value lower_conditional(Coder *coder, const Node *node) {
  const Label otherwise = LABEL();
  branch(coder, node->condition, false, otherwise);
  const Register first = coder->function->widths.count;
  const Merge merge = merge_first(coder, lower_as(coder, node->body, node->type), first);
  PLACE(otherwise);
  return merge_second(coder, &merge, lower_as(coder, node->otherwise, node->type));
}

static Value lower_truth(Coder *coder, const Node *node) {
  const Label otherwise = LABEL();
  branch(coder, node, false, otherwise);
  return either(coder, bool_value(true), otherwise, bool_value(false));
}

static bool is_operation(const Node *node, Operation operation) {
  return node->kind == NODE_ARITHMETIC && node->variant == (int32_t)operation;
}

/* `a * 100 / b` is `a / (b / 100)`, which takes one step on a pair and not two. It is done only where `b / 100` must
 * fit, so that it can spare an overflow but never cause one. */
static Value lower_proportion(Coder *coder, const Node *node) {
  const Value left = lower_value(coder, node->left->left);
  const Value share = number_value(node->left->right->number);
  if (left.form == FORM_PAIR) {
    const Mark mark = mark_of(coder->function);
    const Value right = lower_value(coder, node->right);
    if (right.form != FORM_PAIR && denominator_of(right) <= INT32_MAX)
      return calculate(coder, OPERATION_DIVIDE, left, calculate(coder, OPERATION_DIVIDE, right, share));
    roll_back(coder->function, mark);
  }
  const Span outer = coder->function->span;
  coder->function->span = node->left->span;
  const Value product = calculate(coder, OPERATION_MULTIPLY, left, share);
  coder->function->span = outer;
  return calculate(coder, OPERATION_DIVIDE, product, lower_value(coder, node->right));
}

static Value lower_arithmetic(Coder *coder, const Node *node) {
  enum { MOST_DEPTH_TRIED = 4 }; /* since the divisor may be lowered twice */
  if (coder->stage->options.optimises && is_operation(node, OPERATION_DIVIDE) &&
      is_operation(node->left, OPERATION_MULTIPLY) && node->left->right->kind == NODE_NUMBER &&
      is_index(node->left->right->number.numerator - 1, INT32_MAX) && node->left->right->number.denominator == 1 &&
      node->right->depth <= MOST_DEPTH_TRIED)
    return lower_proportion(coder, node);
  const Value left = lower_value(coder, node->left);
  if (node->kind == NODE_NEGATE) return calculate(coder, OPERATION_MULTIPLY, left, whole_value(-1));
  if (node->kind == NODE_PERCENT) return calculate(coder, OPERATION_DIVIDE, left, whole_value(100));
  return calculate(coder, (Operation)node->variant, left, lower_value(coder, node->right));
}

static Value lower_cell(Coder *coder, const Node *cell) {
  const Value x = pin(coder, rounded(coder, lower_value(coder, cell->left)));
  return cell_of_coordinates(coder, x, rounded(coder, lower_value(coder, cell->right)));
}

void lower_sides(Coder *coder, const Node *node, Value sides[2]) {
  const bool right_is_wider = node->left->type == TYPE_NOTHING || node->right->type == TYPE_CELL;
  const Type type = right_is_wider ? node->right->type : node->left->type;
  sides[0] = lower_as(coder, node->left, type);
  sides[1] = lower_as(coder, node->right, type);
}

static Value lower_node(Coder *coder, const Node *node) {
  switch (node->kind) {
  case NODE_NUMBER: return number_value(node->number);
  case NODE_BOOLEAN: return bool_value(node->number.numerator);
  case NODE_DICE: return lower_dice(coder, node);
  case NODE_NAME: return lower_name(coder, node);
  case NODE_SELF: return coder->frame->self;
  case NODE_TARGET: return coder->frame->target;
  case NODE_IT: return coder->frame->it;
  case NODE_NOBODY: return slot_value(0);
  case NODE_NEGATE:
  case NODE_PERCENT:
  case NODE_ARITHMETIC: return lower_arithmetic(coder, node);
  case NODE_CONDITIONAL: return lower_conditional(coder, node);
  case NODE_WHERE: return lower_where(coder, node);
  case NODE_WITHIN: return lower_within(coder, node);
  case NODE_STAT: return lower_dot(coder, node);
  case NODE_CELL: return lower_cell(coder, node);
  default: break;
  }
  if (node->kind == NODE_CALL && node->declaration && node->declaration->table) {
    const Value entry = lower_lookup(coder, node);
    trace(coder, SK_EVENT_TRACE, "$s is $v", source_of(coder, node), entry);
    return entry;
  }
  if (node->type == TYPE_BOOL) return lower_truth(coder, node);
  return node->declaration ? lower_func_call(coder, node, NO_LABEL) : lower_builtin(coder, node);
}

Value lower_value(Coder *coder, const Node *node) {
  const Span outer = coder->function->span;
  coder->function->span = node->span;
  coder->effort++;
  coder->depth++;
  const Value value = lower_node(coder, node);
  coder->depth--;
  coder->function->span = outer;
  return value;
}

Value lower_as(Coder *coder, const Node *node, Type type) { return as_type(coder, lower_value(coder, node), type); }

Value lower_somebody(Coder *coder, const Node *node) {
  const Value unit = lower_value(coder, node);
  if (!unit.may_be_nobody) return unit;
  const Span outer = coder->function->span;
  const Register reg = in_register(coder, unit);
  coder->function->span = node->span;
  EMIT(SOMEBODY, .a = reg);
  coder->function->span = outer;
  return unit_value(reg, false);
}

Value *lower_arguments(Coder *coder, const Declaration *callee, const Node *arguments) {
  Value *values = NEW_ARRAY(coder->function->arena, Value, callee->parameters.count);
  for (int32_t i = 0; arguments; i++, arguments = arguments->next) {
    values[i] = lower_as(coder, arguments, callee->parameters.items[i]->type);
    if (callee->sort == SORT_SKILL) values[i] = pin(coder, values[i]);
  }
  return values;
}

/* Jumps if the host gives no answer. */
static Value ask_host(Coder *coder, const Declaration *func, const Value *arguments, Label unanswered) {
  Value pairs[SK_MAX_ARGUMENTS];
  for (int32_t i = 0; i < func->parameters.count; i++) pairs[i] = as_pair(coder, arguments[i]);
  for (int32_t i = 0; i < func->parameters.count; i++) EMIT(ARGUMENT, .a = pairs[i].base, .b = pairs[i].bottom, .c = i);
  const Register top = REGISTER();
  const Value answer = pair_value(top, REGISTER());
  EMIT(ASK_HOST, .a = top, .b = answer.bottom, .k = reached(coder->stage, func)->field - 1, .j = unanswered);
  return func->type == TYPE_NUMBER ? answer : typed_value(coder, top, func->type);
}

static Value lower_host_func(Coder *coder, const Declaration *func, const Value *arguments) {
  const Label unanswered = LABEL();
  const Register first = coder->function->widths.count;
  const Merge merge = merge_first(coder, ask_host(coder, func, arguments, unanswered), first);
  PLACE(unanswered);
  return merge_second(coder, &merge, lower_value(coder, func->body));
}

static Value func_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *func = routine->subject;
  const Visit *visit = enter(coder, func, inputs->self, inputs->target);
  Value result = whole_value(0);
  bind_parameters(coder, func, inputs->arguments);
  if (func->node->is_host && !coder->stage->sealed) {
    result = lower_host_func(coder, func, inputs->arguments);
    if (func->type == TYPE_BOOL) jump_if_some(coder, result, false, fail);
  } else if (func->type == TYPE_BOOL) {
    branch(coder, func->body, false, fail);
  } else {
    result = lower_value(coder, func->body);
  }
  leave(coder, visit);
  return result;
}

Value lower_func_call(Coder *coder, const Node *node, Label if_false) {
  const Declaration *func = node->declaration;
  Inputs inputs = {.self = coder->frame->self,
                   .arguments = lower_arguments(coder, func, node->right),
                   .argument_count = func->parameters.count};
  if (func->needs_target) inputs.target = coder->frame->target;
  const Value result = invoke(
      coder, (Routine){.body = func_body, .subject = func, .result = func->type, .is_nested = true}, inputs, if_false);
  if (func->type != TYPE_BOOL) trace(coder, SK_EVENT_TRACE, "$s is $v", source_of(coder, node), result);
  return result;
}
