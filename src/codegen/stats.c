/* Reading and assigning stats. Modifiers are worked out at each reading, from just those that the encounter can reach,
 * so there is no cache to go stale. Only the maxima of pools are kept, since a falling one has to clamp its pool. */
#include "codegen/verbs.h"

static Value own_base(Coder *coder, Value unit, const Declaration *stat) {
  return field_value(coder, unit, stat->reached->field, stat->reached->low, stat->reached->high);
}

Value read_base(Coder *coder, Value unit, const Declaration *stat) {
  if (stat->builtin < STAT_MIN_RANGE) return own_base(coder, unit, stat);
  if (stat->builtin < STAT_X)
    return field_value(coder, unit, stat->builtin == STAT_MIN_RANGE ? FIELD_MIN_RANGE : FIELD_MAX_RANGE, INT32_MIN,
                       INT32_MAX);
  const Value coordinate = register_value(REGISTER(), 0, UINT8_MAX);
  EMIT(COORDINATE, .a = coordinate.base, .b = in_register(coder, unit), .c = stat->builtin == STAT_Y);
  return coordinate;
}

static bool is_same(const Declaration *candidate, const void *wanted) { return candidate == wanted; }

static Value add_item_power(Coder *coder, Value unit, Value value) {
  const Declarations *items = &coder->stage->present[SORT_ITEM];
  int64_t low = 0;
  int64_t high = 0;
  for (int32_t i = 0, power; i < items->count; i++) {
    has_fixed_power(items->items[i], &power);
    low = lesser(low, power);
    high = greater(high, power);
  }
  Value added = field_value(coder, unit, FIELD_ITEM_POWER, low, high);
  for (int32_t i = 0, power; i < items->count; i++) {
    if (has_fixed_power(items->items[i], &power)) continue;
    const Label other = LABEL();
    branch_among(coder, unit, SORT_ITEM, is_same, items->items[i], false, other);
    added =
        either(coder, lower_formula(coder, property_declaration(items->items[i], PROPERTY_POWER), unit), other, added);
  }
  trace(coder, SK_EVENT_TRACE, "+ $v from the equipped item", added);
  return calculate(coder, OPERATION_ADD, value, added);
}

/* The last modifier rounds in its own branch, so that the usual path, without it, has no fraction to undo. */
static Value apply_modifier(Coder *coder, Value unit, Value value, Passive modifier, bool is_last) {
  static const char *const signs[] = {[OPERATION_ADD] = "+", [OPERATION_SUBTRACT] = "-", [OPERATION_MULTIPLY] = "*"};
  const Label without = LABEL();
  branch_holds(coder, unit, modifier.holder, false, without);
  const Register first = coder->function->widths.count;
  const Visit *visit = enter(coder, modifier.code, unit, slot_value(0));
  const Value change = lower_value(coder, modifier.code->body);
  const Value changed = calculate(coder, modifier.code->operation, value, change);
  trace(coder, SK_EVENT_TRACE, "$s $v from $s makes $v", signs[modifier.code->operation], change,
        name_of(modifier.holder), changed);
  leave(coder, visit);
  const Merge merge = merge_first(coder, is_last ? rounded(coder, changed) : changed, first);
  PLACE(without);
  return merge_second(coder, &merge, is_last ? rounded(coder, value) : value);
}

static Value within_32_bits(Coder *coder, Value value, const Declaration *stat) {
  if (fits_32_bits(lowest_numerator(value)) && fits_32_bits(highest_numerator(value))) return value;
  const Register reg = in_register(coder, value);
  EMIT(FITS, .a = reg, .k = stage_string(coder->stage, name_of(stat)));
  return register_value(reg, INT32_MIN, INT32_MAX);
}

static Value work_out(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Declaration *stat = routine->subject;
  const Passives *modifiers = &stat->reached->modifiers;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  const Label unlimited = LABEL();
  Value value = read_base(coder, unit, stat);
  if (stat->builtin == STAT_CAPACITY) jump_if(coder, value, COMPARE_EQUAL, whole_value(UNLIMITED), unlimited);
  trace(coder, SK_EVENT_TRACE, "$v.$s has the base $v", unit, name_of(stat), value);
  if (stat->builtin == STAT_POWER) value = add_item_power(coder, unit, value);
  int32_t left = modifiers->count;
  for (int32_t multiplies = 0; multiplies < 2; multiplies++) {
    for (int32_t i = 0; i < modifiers->count; i++) {
      if ((modifiers->items[i].code->operation == OPERATION_MULTIPLY) == multiplies)
        value = apply_modifier(coder, unit, value, modifiers->items[i], --left == 0);
    }
  }
  return either(coder, within_32_bits(coder, rounded(coder, value), stat), unlimited, whole_value(UNLIMITED));
}

bool is_computed(const Stage *stage, const Declaration *stat) {
  if (stat->builtin >= STAT_X || stat->partner) return false;
  return stat->reached->modifiers.count > 0 || (stat->builtin == STAT_POWER && stage->present[SORT_ITEM].count > 0);
}

Routine stat_routine(const Declaration *stat) {
  return (Routine){.body = work_out, .subject = stat, .result = TYPE_NUMBER};
}

Value read_stat(Coder *coder, Value unit, const Declaration *stat) {
  if (is_computed(coder->stage, stat)) return invoke(coder, stat_routine(stat), (Inputs){.self = unit}, NO_LABEL);
  if (stat->sort == SORT_STAT && stat->partner && stat->reached->kept)
    return field_value(coder, unit, stat->reached->kept, INT32_MIN, INT32_MAX);
  return read_base(coder, unit, stat);
}

Value read_builtin(Coder *coder, Value unit, BuiltinStat stat) {
  return read_stat(coder, unit, coder->stage->model->stats[stat]);
}

static void settle_pool(Coder *coder, Value unit, const Declaration *maximum, bool fills) {
  coder->silence++;
  if (maximum->reached->kept) {
    const Value value = invoke(coder, stat_routine(maximum), (Inputs){.self = unit}, NO_LABEL);
    store_field(coder, unit, maximum->reached->kept,
                maximum->builtin == STAT_MAX_HP ? at_least(coder, value, 1) : value);
  }
  const Value most = at_least(coder, read_stat(coder, unit, maximum), 0);
  store_field(coder, unit, maximum->partner->reached->field,
              fills ? most : extreme(coder, false, own_base(coder, unit, maximum->partner), most));
  coder->silence--;
}

static Value settle_all(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Declarations *stats = &coder->stage->present[SORT_STAT];
  for (int32_t i = 0; i < stats->count; i++) {
    if (stats->items[i]->partner && stats->items[i]->reached->modifiers.count > 0)
      settle_pool(coder, inputs->self, stats->items[i], routine->variant);
  }
  return whole_value(0);
}

void settle_pools(Coder *coder, Value unit, Sorts sorts) {
  if (coder->stage->sorts_with_pool_modifiers & sorts)
    invoke(coder, (Routine){.body = settle_all}, (Inputs){.self = unit}, NO_LABEL);
}

void fill_pools(Coder *coder, Value unit) {
  invoke(coder, (Routine){.body = settle_all, .variant = true}, (Inputs){.self = unit}, NO_LABEL);
}

static void copy_own_range(Coder *coder, Value unit, const Declaration *stat) {
  const Label armed = LABEL();
  jump_if_field(coder, unit, FIELD_EQUIPPED, true, armed);
  store_field(coder, unit, stat->builtin == STAT_MIN_RANGE ? FIELD_MIN_RANGE : FIELD_MAX_RANGE,
              own_base(coder, unit, stat));
  PLACE(armed);
}

void assign_stat(Coder *coder, const Node *node) {
  const Declaration *stat = node->left->declaration;
  const Value unit = hold(coder, lower_somebody(coder, node->left->left));
  Value value = lower_value(coder, node->right);
  if (node->variant != PLAIN_ASSIGNMENT)
    value = calculate(coder, (Operation)node->variant, own_base(coder, unit, stat), value);
  const Register whole = in_register(coder, rounded(coder, value));
  const int32_t name = stage_string(coder->stage, name_of(stat));
  if (stat->builtin == STAT_HP) {
    const Label done = LABEL();
    const bool has_aftermath = coder->stage->encounter->settings.defers_burial;
    if (has_aftermath) jump_if_field(coder, unit, FIELD_HP, false, done);
    EMIT(ASSIGN_HP, .a = unit.base, .b = whole);
    if (has_aftermath) jump_if_field(coder, unit, FIELD_HP, true, done);
    finish_defeat(coder, unit, slot_value(0), NULL);
    PLACE(done);
  } else if (stat->sort == SORT_POOL) {
    EMIT(ASSIGN_POOL, .a = unit.base, .b = stat->reached->field, .c = whole, .d = maximum_field(stat->partner),
         .k = name);
  } else {
    EMIT(ASSIGN, .a = unit.base, .b = stat->reached->field, .c = whole, .k = name);
    if (stat->partner) settle_pool(coder, unit, stat, false);
    if (stat->builtin >= STAT_MIN_RANGE) copy_own_range(coder, unit, stat);
  }
}
