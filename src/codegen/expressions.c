/* Expressions that give a value. Those that give true or false are branches: see conditions.c. */
#include "codegen/coder.h"

Value make_set(Coder *coder, Op op) {
  const Value set = new_set(coder);
  op.a = set.base;
  emit(coder->function, op);
  return set;
}

const Declaration *holder_of_frame(const Coder *coder) {
  const Declaration *routine = coder->frame->routine;
  return is_of(routine, ONLY(HANDLER) | ONLY(FORMULA)) ? routine->owner : routine;
}

Value level_of(Coder *coder, Value unit, const Declaration *skill) {
  return is_known(coder->stage, skill) ? field_value(coder, unit, reached(coder->stage, skill)->field, 0,
                                                     property_number(skill, PROPERTY_MAX_LEVEL, 1))
                                       : whole_value(0);
}

Value current_level(Coder *coder) {
  if (coder->frame->level.type != TYPE_UNKNOWN) return coder->frame->level;
  return is_of(holder_of_frame(coder), ONLY(SKILL)) ? level_of(coder, coder->frame->self, holder_of_frame(coder))
                                                    : whole_value(1);
}

Value stacks_of(Coder *coder, Value unit, const Declaration *status) {
  if (!is_present(coder->stage, status)) return whole_value(0);
  return field_value(coder, unit, stacks_field(coder->stage, status), 0,
                     property_number(status, PROPERTY_MAX_STACKS, 1));
}

Value status_source(Coder *coder, Value unit, const Declaration *status) {
  if (!is_present(coder->stage, status) || !coder->stage->has_sources) return slot_value(0);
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

static Value lower_builtin_name(Coder *coder, Builtin builtin) {
  const Frame *frame = coder->frame;
  switch (builtin) {
  case BUILTIN_UNITS: return make_set(coder, (Op){.opcode = OP_LIVING});
  case BUILTIN_FALLEN: return make_set(coder, (Op){.opcode = OP_FALLEN});
  case BUILTIN_ALLIES: return make_set(coder, (Op){.opcode = OP_ALLIES, .b = in_register(coder, frame->self)});
  case BUILTIN_ENEMIES: return make_set(coder, (Op){.opcode = OP_ENEMIES, .b = in_register(coder, frame->self)});
  case BUILTIN_LEVEL: return current_level(coder);
  case BUILTIN_STACKS: return stacks_of(coder, frame->self, holder_of_frame(coder));
  case BUILTIN_SOURCE:
    return frame->source.type != TYPE_UNKNOWN ? frame->source
                                              : status_source(coder, frame->self, holder_of_frame(coder));
  case BUILTIN_DEALT: return frame->dealt.value;
  case BUILTIN_AMOUNT: return frame->amount->value;
  default: break;
  }
  const Value round = register_value(REGISTER(), 0, INT32_MAX);
  EMIT(ROUND, .a = round.base);
  return round;
}

static Value lower_name(Coder *coder, const Node *node) {
  if (node->variable && node->variable->placement) return placed_unit(coder, node->variable->placement);
  if (node->variable) return coder->frame->variables[node->variable->index].value;
  if (!node->declaration) return lower_builtin_name(coder, (Builtin)node->variant);
  if (node->declaration->sort == SORT_CONST) return (Value){.type = node->type, .constant = node->declaration->value};
  if (!is_present(coder->stage, node->declaration)) return empty_value(TYPE_UNITS);
  return make_set(coder, (Op){.opcode = OP_TEAM, .k = number_of(coder->stage, node->declaration)});
}

static Value lower_dice(Coder *coder, const Node *node) {
  const int64_t count = node->number.numerator;
  const int64_t sides = node->number.denominator;
  if (count == 0 || sides == 1) return whole_value(count);
  const Value sum = register_value(REGISTER(), count, count * sides);
  EMIT(DICE, .a = sum.base, .b = (int32_t)count, .k = (int32_t)sides);
  trace(coder, SK_EVENT_TRACE, "$s rolls $v", source_of(coder, node), sum);
  return sum;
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

static Value lower_within(Coder *coder, const Node *node) {
  const Register set = in_register(coder, lower_as(coder, node->left, TYPE_UNITS));
  const Register distance = in_register(coder, round_as(coder, lower_value(coder, node->right), ROUND_DOWN));
  return make_set(
      coder,
      (Op){.opcode = OP_WITHIN, .b = set, .c = in_register(coder, lower_somebody(coder, node->extra)), .d = distance});
}

static Value lower_arithmetic(Coder *coder, const Node *node) {
  const Value left = lower_value(coder, node->left);
  if (node->kind == NODE_NEGATE) return calculate(coder, OPERATION_MULTIPLY, left, whole_value(-1));
  if (node->kind == NODE_PERCENT) return calculate(coder, OPERATION_DIVIDE, left, whole_value(100));
  return calculate(coder, (Operation)node->variant, left, lower_value(coder, node->right));
}

static Value lower_stat(Coder *coder, const Node *node) {
  const Value unit = lower_somebody(coder, node->left);
  const Value value = read_stat(coder, unit, node->declaration);
  trace(coder, SK_EVENT_TRACE, "$v.$s is $v", unit, name_of(node->declaration), value);
  return value;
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
  case NODE_STAT: return lower_stat(coder, node);
  default: break;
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

static Value func_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *func = routine->subject;
  const Visit *visit = enter(coder, func, inputs->self, inputs->target);
  Value result = whole_value(0);
  bind_parameters(coder, func, inputs->arguments);
  if (func->type == TYPE_BOOL) {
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
