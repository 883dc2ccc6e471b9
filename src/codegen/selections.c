/* Going through sets. Each loop is lowered in full first; if its body turns out to be one of the few shapes that the VM
 * has an instruction for, the loop is taken back and that is used instead. */
#include "base/limits.h"
#include "codegen/coder.h"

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
  const bool fits = coder->stage->options.optimises && pass->each.rest.type == TYPE_UNITS && !function->is_dead &&
                    function->ops.count - pass->body.op_count == count;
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

/* A ratio that is only compared leaves the loads of its parts unread. */
static void pass_over_unread_loads(const Coder *coder, Pass *pass) {
  const Op *ops = coder->function->ops.items;
  for (int32_t *first = &pass->body.op_count; *first < coder->function->ops.count && ops[*first].opcode == OP_LOAD;
       ++*first) {
    for (int32_t later = *first + 1; later < coder->function->ops.count; later++) {
      if (names_register(&ops[later], read_operands(&ops[later]), ops[*first].a)) return;
    }
  }
}

static bool find_filter(const Coder *coder, const Pass *pass, Label reject, Op *found) {
  const Register unit = pass->each.member.base;
  const Op *op = body_of(coder, pass, 1);
  if (op && op->j == reject && op->opcode >= OP_IF_FIELD_BELOW && op->opcode <= OP_IF_NOT_FIELD_IS && op->a == unit) {
    *found = where_op(op->opcode - OP_IF_FIELD_BELOW, op->b, FIELD_ZERO, op->k);
  } else if (op && op->j == reject && op->opcode == OP_IF_NOT_REACHES && op->b == unit && op->a != unit) {
    *found = (Op){.opcode = OP_REACHED, .c = op->a};
  } else if (op && op->j == reject && op->opcode == OP_IF_EQUAL && (op->a == unit) != (op->b == unit)) {
    *found = (Op){.opcode = OP_SET_WITHOUT, .c = op->a == unit ? op->b : op->a};
  } else if ((op = body_of(coder, pass, 2)) && reads_two_fields(op, unit) && op->is_vouched_for &&
             (int64_t)op->k * op->j == -1 && (op[1].opcode == OP_IF_IS || op[1].opcode == OP_IF_NOT_IS) &&
             op[1].a == op->a && op[1].j == reject) {
    *found = where_op(op[1].opcode - OP_IF_BELOW, op->k > 0 ? op->c : op->e, op->k > 0 ? op->e : op->c, op[1].k);
  } else if (op && reads_two_fields(op, unit) && has_small_weights(op) &&
             (op[1].opcode == OP_IF_BELOW || op[1].opcode == OP_IF_NOT_BELOW) && op[1].a == op->a &&
             op[1].j == reject) {
    *found = (Op){.opcode = OP_WHERE_SUM,
                  .c = op->c,
                  .d = op->e,
                  .e = packed_weights(op),
                  .k = op[1].k,
                  .j = op[1].opcode == OP_IF_BELOW};
  } else {
    return false;
  }
  return true;
}

Value filter_set(Coder *coder, Value set, UnitTest test, const void *detail) {
  if (is_constant(set)) return set;
  Pass pass = {.start = mark_of(coder->function)};
  const bool is_of_units = set.type == TYPE_UNITS;
  const Value kept = duplicate(coder, is_of_units ? set : empty_value(set.type));
  const Label reject = LABEL();
  Op shortcut;
  pass_begin(coder, &pass, set);
  test(coder, pass.each.member, detail, reject);
  pass_over_unread_loads(coder, &pass);
  if (body_of(coder, &pass, 0)) {
    take_back(coder, &pass);
    return set;
  }
  if (find_filter(coder, &pass, reject, &shortcut)) {
    take_back(coder, &pass);
    shortcut.b = set.base;
    return make_set(coder, shortcut);
  }
  if (!is_of_units) add_member(coder, kept, pass.each.member);
  JUMP(pass.each.skip);
  PLACE(reject);
  if (is_of_units) EMIT(SET_WITHOUT, .a = kept.base, .b = kept.base, .c = pass.each.member.base);
  pass_end(coder, &pass);
  return identified(coder, kept, identity_of(coder, set));
}

void test_condition(Coder *coder, Value unit, const void *condition, Label reject) {
  const Value outer = coder->frame->it;
  coder->frame->it = unit;
  branch(coder, condition, false, reject);
  coder->frame->it = outer;
}

/* `A and B` filters twice, so that each half can find its own shortcut; but dice must be rolled in the order written.
 */
static Value filter_by(Coder *coder, Value set, const Node *condition) {
  if (condition->kind != NODE_AND || set.type != TYPE_UNITS || condition->rolls || coder->stage->power_rolls)
    return filter_set(coder, set, test_condition, condition);
  return filter_by(coder, filter_by(coder, set, condition->left), condition->right);
}

Value lower_where(Coder *coder, const Node *node) {
  Value kept;
  if (filter_own_skills(coder, node, &kept)) return kept;
  return filter_by(coder, lower_set(coder, node->left), node->right);
}

Value lower_key(Coder *coder, Value member, const Node *key) {
  const Value outer = coder->frame->it;
  coder->frame->it = member;
  const Value value = lower_value(coder, key);
  coder->frame->it = outer;
  return value;
}

static Value choose_with(Coder *coder, Value set, Op op) {
  op.a = REGISTER();
  op.b = in_register(coder, set);
  emit(coder->function, op);
  /* One that can fail keeps the place of what it stands for. */
  if (op.context && !coder->function->is_dead) coder->function->ops.items[coder->function->ops.count - 1] = op;
  return identified(coder, unit_value(op.a, true), identity_of_result(coder, &op));
}

Value lowest_by_fields(Coder *coder, Value set, int32_t added, int32_t subtracted) {
  return choose_with(coder, set, (Op){.opcode = OP_LOWEST, .c = added, .d = subtracted, .k = 1, .j = -1});
}

static bool loads_plainly(const Op *op, Register unit, Register into) {
  return op->opcode == OP_LOAD && op->a == into && op->b == unit && op->k == 1 && op->j == 0;
}

static bool find_ratio(const Coder *coder, const Pass *pass, Value key, bool wants_highest, Op *found) {
  const Register unit = pass->each.member.base;
  const Op *op = body_of(coder, pass, key.parts ? 2 : 3);
  if (!op || (!key.parts && (op[2].opcode != OP_FRACTION || op[2].a != key.base)) ||
      !loads_plainly(&op[0], unit, key.parts ? key.base : op[2].c) ||
      !loads_plainly(&op[1], unit, key.parts ? key.bottom : op[2].d))
    return false;
  *found = (Op){
      .opcode = OP_LOWEST_RATIO, .c = op[0].c, .d = op[1].c, .e = wants_highest, .is_vouched_for = key.parts != NULL};
  if (!key.parts) found->span = op[2].span, found->context = op[2].context;
  return true;
}

static bool find_chooser(const Coder *coder, const Pass *pass, Value key, bool wants_highest, Op *found) {
  const Register unit = pass->each.member.base;
  if (key.form == FORM_PAIR) return find_ratio(coder, pass, key, wants_highest, found);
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

/* For a loop that has just begun, and to which a second copy of a name can make no difference. */
static void pass_over_copies(Coder *coder) {
  Function *function = coder->function;
  Op *take = function->is_dead ? NULL : &function->ops.items[function->ops.count - 1];
  if (take && take->opcode == OP_BAG_TAKE && coder->stage->options.optimises) take->c = 1;
}

Value find_best(Coder *coder, const Node *node, Value set) {
  const bool wants_highest = node->variant != BUILTIN_LOWEST;
  Pass pass = {.start = mark_of(coder->function)};
  const Value best = typed_value(coder, duplicate(coder, whole_value(0)).base, node->type);
  Value best_key = carrier(coder);
  Op shortcut;
  pass_begin(coder, &pass, set);
  if (!node->right->next->rolls && !coder->stage->power_rolls) pass_over_copies(coder);
  Value key = lower_key(coder, pass.each.member, node->right->next);
  if (find_chooser(coder, &pass, key, wants_highest, &shortcut)) {
    take_back(coder, &pass);
    return choose_with(coder, set, shortcut);
  }
  key = duplicate(coder, key);
  best_key = carrying(best_key, key, key.low, key.high);
  if (best_key.form == FORM_SCALED && coder->stage->options.optimises) {
    EMIT(KEEP_LOWEST, .a = best.base, .b = best_key.base, .c = pass.each.member.base, .d = key.base,
         .e = wants_highest);
  } else {
    const Label take = LABEL();
    jump_if(coder, best, COMPARE_EQUAL, slot_value(0), take);
    jump_if(coder, key, wants_highest ? COMPARE_AT_MOST : COMPARE_AT_LEAST, best_key, pass.each.skip);
    PLACE(take);
    copy_value(coder, best_key, key);
    copy_value(coder, best, pass.each.member);
  }
  pass_end(coder, &pass);
  return identified(coder, best, identity_of(coder, set));
}

Value lower_best(Coder *coder, const Node *node) {
  if (is_name_type(node->type) && node->variant != BUILTIN_DECIDE) return lower_best_name(coder, node);
  const Value set = lower_set(coder, node->right);
  const Value best = is_name_type(node->type) ? best_in_bag(coder, node, set) : find_best(coder, node, set);
  return node->variant == BUILTIN_DECIDE ? offer_members(coder, set, best) : best;
}

/* The totals for each name that has tags, from a key for each tag. */
typedef struct {
  Operation operation;
  Sort sort;
  Fraction keys[];
} Totalling;

typedef struct {
  int32_t table, denominator; /* the latter is 0 if they do not fit one */
  int32_t low, high;
} Totals;

static Totals work_out_totals(Coder *coder, const Totalling *totalling) {
  Stage *stage = coder->stage;
  const Listed *names = &stage->present[totalling->sort];
  Fraction *totals = NEW_ARRAY(coder->function->arena, Fraction, names->count + 1);
  int32_t *numerators = NEW_ARRAY(coder->function->arena, int32_t, names->count + 1);
  Totals result = {.low = INT32_MAX, .high = INT32_MIN};
  for (int32_t i = 0; i <= names->count; i++) {
    totals[i] = whole_fraction(totalling->operation == OPERATION_MULTIPLY);
    for (int32_t at = i > 0 ? list_tags(stage, names->items[i - 1], NULL) : 0; i > 0 && stage->numbers.items[at];
         at++) {
      if (sk_fraction_apply(totalling->operation, totals[i], totalling->keys[stage->numbers.items[at] - 1],
                            &totals[i]) != ARITHMETIC_OK)
        return (Totals){0};
    }
  }
  if (!share_a_denominator(totals, names->count + 1, numerators, &result.denominator)) return (Totals){0};
  for (int32_t i = 0; i <= names->count; i++) {
    result.low = (int32_t)lesser(result.low, numerators[i]);
    result.high = (int32_t)greater(result.high, numerators[i]);
  }
  result.table = stage_table(stage, numerators, names->count + 1);
  return result;
}

/* Where the key is a constant for each tag, as a row of a type chart is, a total over tags is one look-up. A tag whose
 * key is not has no denominator, which spoils the totals only if some name has that tag. */
static bool fold_over_tags(Coder *coder, const Node *node, Value name, Value *total) {
  enum { MOST_TAGS = 256 };
  const Listed *tags = &coder->stage->present[SORT_TAG];
  const size_t size = sizeof(Totalling) + (size_t)tags->count * sizeof(Fraction);
  if (!coder->stage->options.optimises || coder->function->is_dead || tags->count > MOST_TAGS ||
      node->right->next->depth > 8)
    return false;
  Totalling *totalling = arena_allocate(coder->function->arena, size);
  totalling->operation = node->variant == BUILTIN_SUM ? OPERATION_ADD : OPERATION_MULTIPLY;
  totalling->sort = type_shape(name.type)->sort;
  const int64_t effort = coder->effort;
  for (int32_t i = 0; i < tags->count; i++) {
    const Mark mark = mark_of(coder->function);
    const Value key = lower_key(coder, name_value(coder, tags->items[i]), node->right->next);
    const bool is_plain = is_constant(key) && coder->function->ops.count == mark.op_count;
    roll_back(coder->function, mark);
    if (!is_constant(key)) return false;
    if (is_plain) totalling->keys[i] = key.constant;
  }
  coder->effort = effort;
  MapEntry *entry = map_entry(coder->stage->arena, &coder->totals, totalling, size);
  if (!entry->pointer)
    *(Totals *)(entry->pointer = NEW(coder->stage->arena, Totals)) = work_out_totals(coder, totalling);
  const Totals *totals = entry->pointer;
  if (!totals->denominator) return false;
  *total = register_value(REGISTER(), totals->low, totals->high);
  total->denominator = totals->denominator;
  EMIT(LOOKUP, .a = total->base, .b = in_register(coder, name), .k = totals->table);
  return true;
}

static bool is_tags_of_a_name(const Node *set) {
  return set->kind == NODE_CALL && set->variant == BUILTIN_TAGS_OF && set->right->type != TYPE_UNKNOWN;
}

Value lower_total(Coder *coder, const Node *node) {
  const bool multiplies = node->variant == BUILTIN_PRODUCT;
  const Value name = is_tags_of_a_name(node->right) ? lower_tagged(coder, node->right->right) : (Value){0};
  Value total;
  if (name.type != TYPE_UNKNOWN && fold_over_tags(coder, node, name, &total)) return total;
  const Value set = name.type != TYPE_UNKNOWN ? tags_of_name(coder, name) : lower_set(coder, node->right);
  total = carrier(coder);
  if (multiplies) copy_value(coder, total, whole_value(1));
  Pass pass = {0};
  pass_begin(coder, &pass, set);
  const Value key = lower_key(coder, pass.each.member, node->right->next);
  const int64_t low = saturated_product(lesser(lowest_numerator(key), 0), most_members(set.type));
  const int64_t high = saturated_product(greater(highest_numerator(key), 0), most_members(set.type));
  if (!multiplies && key.form != FORM_PAIR && is_safe_numerator(low) && is_safe_numerator(high))
    total = carrying(total, key, low, high);
  if (total.form == FORM_SCALED) {
    add_to(coder, total, key);
  } else {
    copy_value(coder, total, calculate(coder, multiplies ? OPERATION_MULTIPLY : OPERATION_ADD, total, key));
  }
  pass_end(coder, &pass);
  return total;
}
