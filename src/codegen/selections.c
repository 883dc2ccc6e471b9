/* Going through sets. Each loop is lowered in full first; if its body turns out to be one of the few shapes that the VM
 * has an instruction for, the loop is taken back and that is used instead. */
#include "base/limits.h"
#include "codegen/coder.h"

Each each_begin(Coder *coder, Value units, Label fail) {
  Each each = {.unit = units, .fail = fail, .is_loop = units.type == TYPE_UNITS};
  each.skip = fail && !each.is_loop ? fail : LABEL();
  if (!each.is_loop) {
    each.unit = hold(coder, units);
    return each;
  }
  each.rest = duplicate(coder, units).base;
  each.unit = unit_value(REGISTER(), false);
  each.end = LABEL();
  if (fail) each.any = duplicate(coder, bool_value(false)).base;
  EMIT(FIRST, .a = each.unit.base, .b = each.rest, .j = each.end);
  each.head = place_loop_head(coder->function);
  coder->loop_depth++;
  return each;
}

void each_keep(Coder *coder, const Each *each) {
  keep_for_later(coder, each->unit);
  keep_for_later(coder, (Value){.type = TYPE_UNITS, .form = FORM_SCALED, .base = each->rest});
  if (each->fail) keep_for_later(coder, register_value(each->any, 0, 1));
}

void each_end(Coder *coder, const Each *each) {
  if (each->is_loop && each->fail) EMIT(CONSTANT, .a = each->any, .k = 1);
  if (each->skip != each->fail) PLACE(each->skip);
  if (!each->is_loop) return;
  coder->loop_depth--;
  EMIT(NEXT, .a = each->unit.base, .b = each->rest, .j = each->head);
  PLACE(each->end);
  if (each->fail) EMIT(IF_BELOW, .a = each->any, .k = 1, .j = each->fail);
}

/* A loop over a set inside an expression, with what is needed to look at its body and take it back. */
typedef struct {
  Each each;
  Mark start, body;
} Pass;

static void pass_begin(Coder *coder, Pass *pass, Value set) {
  pass->each = each_begin(coder, set, NO_LABEL);
  pass->body = mark_of(coder->function);
  coder->silence++;
}

static void pass_end(Coder *coder, const Pass *pass) {
  coder->silence--;
  each_end(coder, &pass->each);
}

/* The body's ops, if there are exactly so many and shortcuts are wanted. */
static const Op *body_of(const Coder *coder, const Pass *pass, int32_t count) {
  const Function *function = coder->function;
  const bool fits =
      coder->stage->options.optimises && !function->is_dead && function->ops.count - pass->body.op_count == count;
  return fits ? function->ops.items + pass->body.op_count : NULL;
}

static void take_back(Coder *coder, const Pass *pass) {
  coder->silence--;
  coder->loop_depth--;
  roll_back(coder->function, pass->start);
}

static bool reads_two_fields(const Op *op, Register unit) {
  return op->opcode == OP_SUM_FIELDS && op->b == unit && op->d == unit;
}

/* `variant` is the rejecting test's place among below, not below, is and is not. */
static Op where_op(int32_t variant, int32_t added, int32_t subtracted, int32_t number) {
  return (Op){.opcode = OP_WHERE,
              .c = added,
              .d = subtracted,
              .e = variant == 1 || variant == 2,
              .k = number,
              .j = variant < 2 ? INT32_MAX : number};
}

static bool find_filter(const Coder *coder, const Pass *pass, Label reject, Op *found) {
  const Register unit = pass->each.unit.base;
  const Op *op = body_of(coder, pass, 1);
  if (op && op->j == reject && op->opcode >= OP_IF_FIELD_BELOW && op->opcode <= OP_IF_NOT_FIELD_IS && op->a == unit) {
    *found = where_op(op->opcode - OP_IF_FIELD_BELOW, op->b, FIELD_ZERO, op->k);
  } else if (op && op->j == reject && op->opcode == OP_IF_NOT_REACHES && op->b == unit && op->a != unit) {
    *found = (Op){.opcode = OP_REACHED, .c = op->a};
  } else if (op && op->j == reject && op->opcode == OP_IF_EQUAL && (op->a == unit) != (op->b == unit)) {
    *found = (Op){.opcode = OP_SET_WITHOUT, .c = op->a == unit ? op->b : op->a};
  } else if ((op = body_of(coder, pass, 2)) && reads_two_fields(op, unit) && op->is_vouched_for &&
             (int64_t)op->k * op->j == -1 && op[1].opcode >= OP_IF_BELOW && op[1].opcode <= OP_IF_NOT_IS &&
             op[1].a == op->a && op[1].j == reject) {
    *found = where_op(op[1].opcode - OP_IF_BELOW, op->k > 0 ? op->c : op->e, op->k > 0 ? op->e : op->c, op[1].k);
  } else {
    return false;
  }
  return true;
}

Value filter_set(Coder *coder, Value set, UnitTest test, const void *detail) {
  if (is_constant(set)) return set;
  Pass pass = {.start = mark_of(coder->function)};
  const Value kept = duplicate(coder, set);
  const Label reject = LABEL();
  Op shortcut;
  pass_begin(coder, &pass, set);
  test(coder, pass.each.unit, detail, reject);
  if (body_of(coder, &pass, 0)) {
    take_back(coder, &pass);
    return set;
  }
  if (find_filter(coder, &pass, reject, &shortcut)) {
    take_back(coder, &pass);
    shortcut.b = set.base;
    return make_set(coder, shortcut);
  }
  JUMP(pass.each.skip);
  PLACE(reject);
  EMIT(SET_WITHOUT, .a = kept.base, .b = kept.base, .c = pass.each.unit.base);
  pass_end(coder, &pass);
  return kept;
}

static void test_condition(Coder *coder, Value unit, const void *condition, Label reject) {
  const Value outer = coder->frame->it;
  coder->frame->it = unit;
  branch(coder, condition, false, reject);
  coder->frame->it = outer;
}

/* `A and B` filters twice, so that each half can find its own shortcut; but dice must be rolled in the order written.
 */
static Value filter_by(Coder *coder, Value set, const Node *condition) {
  if (condition->kind != NODE_AND || condition->rolls || coder->stage->power_rolls)
    return filter_set(coder, set, test_condition, condition);
  return filter_by(coder, filter_by(coder, set, condition->left), condition->right);
}

Value lower_where(Coder *coder, const Node *node) {
  return filter_by(coder, lower_as(coder, node->left, TYPE_UNITS), node->right);
}

static Value lower_key(Coder *coder, const Pass *pass, const Node *key) {
  const Value outer = coder->frame->it;
  coder->frame->it = pass->each.unit;
  const Value value = lower_value(coder, key);
  coder->frame->it = outer;
  return value;
}

static Value choose_with(Coder *coder, Value set, Op op) {
  op.a = REGISTER();
  op.b = in_register(coder, set);
  emit(coder->function, op);
  return unit_value(op.a, true);
}

Value lowest_by_fields(Coder *coder, Value set, int32_t added, int32_t subtracted) {
  return choose_with(coder, set, (Op){.opcode = OP_LOWEST, .c = added, .d = subtracted, .k = 1, .j = -1});
}

static bool find_chooser(const Coder *coder, const Pass *pass, Value key, bool wants_highest, Op *found) {
  const Register unit = pass->each.unit.base;
  if (key.form == FORM_PAIR) return false;
  const int32_t sign = (key.factor < 0) != wants_highest ? -1 : 1;
  const Op *op = is_constant(key) || key.field ? NULL : body_of(coder, pass, 1);
  if (body_of(coder, pass, 0) && (is_constant(key) || (key.field && key.base == unit))) {
    *found = (Op){.opcode = OP_LOWEST, .c = key.field, .k = sign};
  } else if (op && op->a == key.base && reads_two_fields(op, unit)) {
    *found = (Op){.opcode = OP_LOWEST, .c = op->c, .d = op->e, .k = sign * op->k, .j = sign * op->j};
  } else if (op && op->a == key.base && op->opcode == OP_DISTANCE && sign > 0 && (op->b == unit) != (op->c == unit)) {
    *found = (Op){.opcode = OP_NEAREST, .c = op->b == unit ? op->c : op->b};
  } else {
    return false;
  }
  return true;
}

/* Two registers that are set before a loop, to carry a number whose form is only known once the body is lowered. */
static Value carrier(Coder *coder) {
  const Register top = duplicate(coder, whole_value(0)).base;
  return pair_value(top, duplicate(coder, whole_value(1)).base);
}

static Value carrying(Value carrier, Value value, int64_t low, int64_t high) {
  if (denominator_of(value) == 0 || denominator_of(value) > 1 << 29) return carrier;
  Value carried = register_value(carrier.base, low, high);
  carried.denominator = (int32_t)denominator_of(value);
  return carried;
}

Value lower_best(Coder *coder, const Node *node) {
  const bool wants_highest = node->variant == BUILTIN_HIGHEST;
  const Value set = lower_as(coder, node->right, TYPE_UNITS);
  Pass pass = {.start = mark_of(coder->function)};
  const Value best = duplicate(coder, slot_value(0));
  Value best_key = carrier(coder);
  Op shortcut;
  pass_begin(coder, &pass, set);
  Value key = lower_key(coder, &pass, node->right->next);
  if (find_chooser(coder, &pass, key, wants_highest, &shortcut)) {
    take_back(coder, &pass);
    return choose_with(coder, set, shortcut);
  }
  key = duplicate(coder, key);
  best_key = carrying(best_key, key, key.low, key.high);
  const Label take = LABEL();
  jump_if(coder, best, COMPARE_EQUAL, slot_value(0), take);
  jump_if(coder, key, wants_highest ? COMPARE_AT_MOST : COMPARE_AT_LEAST, best_key, pass.each.skip);
  PLACE(take);
  copy_value(coder, best_key, key);
  copy_value(coder, best, pass.each.unit);
  pass_end(coder, &pass);
  return best;
}

Value lower_sum(Coder *coder, const Node *node) {
  const Value set = lower_as(coder, node->right, TYPE_UNITS);
  Value total = carrier(coder);
  Pass pass = {0};
  pass_begin(coder, &pass, set);
  const Value key = lower_key(coder, &pass, node->right->next);
  const int64_t low = saturated_product(lesser(lowest_numerator(key), 0), MAX_UNITS);
  const int64_t high = saturated_product(greater(highest_numerator(key), 0), MAX_UNITS);
  if (key.form != FORM_PAIR && is_safe_numerator(low) && is_safe_numerator(high))
    total = carrying(total, key, low, high);
  if (total.form == FORM_SCALED) {
    EMIT(SUM, .a = total.base, .b = total.base, .c = in_register(coder, key), .k = 1, .j = 1);
  } else {
    copy_value(coder, total, calculate(coder, OPERATION_ADD, total, key));
  }
  pass_end(coder, &pass);
  return total;
}
