/* Reading and assigning stats. Modifiers are worked out at each reading, from just those that the encounter can reach,
 * so there is no cache to go stale. Only the maxima of pools are kept, since a falling one has to clamp its pool. */
#include "codegen/verbs.h"

Value hp_of_unit(Coder *coder, Value unit) {
  const int32_t bench = coder->stage->rules->settings.bench_field;
  if (!bench || (is_constant(unit) && unit.may_be_nobody)) return count_in(coder, unit, FIELD_HP);
  const Register holder = in_register(coder, unit);
  const Value hp = register_value(REGISTER(), 0, INT32_MAX);
  EMIT(SUM_FIELDS, .a = hp.base, .b = holder, .c = FIELD_HP, .d = holder, .e = bench, .k = 1, .j = 1);
  return hp;
}

static Value own_base(Coder *coder, Value unit, const Declaration *stat) {
  if (stat->builtin == STAT_HP) return hp_of_unit(coder, unit);
  return field_value(coder, unit, reached(coder->stage, stat)->field, reached(coder->stage, stat)->low,
                     reached(coder->stage, stat)->high);
}

static bool is_range(const Declaration *stat) {
  return stat->builtin == STAT_MIN_RANGE || stat->builtin == STAT_MAX_RANGE;
}

Value read_base(Coder *coder, Value unit, const Declaration *stat) {
  if (!is_range(stat) && !is_coordinate(stat)) return own_base(coder, unit, stat);
  if (is_range(stat))
    return field_value(coder, unit, stat->builtin == STAT_MIN_RANGE ? FIELD_MIN_RANGE : FIELD_MAX_RANGE, INT32_MIN,
                       INT32_MAX);
  const Value coordinate = register_value(REGISTER(), 0, UINT8_MAX);
  EMIT(COORDINATE, .a = coordinate.base, .b = in_register(coder, unit), .c = stat->builtin == STAT_Y);
  return coordinate;
}

static bool has_power_formula(const Stage *stage, const Declaration *item, const void *detail) {
  (void)stage;
  (void)detail;
  int32_t power;
  return !has_fixed_power(item, &power);
}

Value add_power_formulas(Coder *coder, Value self, Value item, Value fixed, const void *identity) {
  const Passives *varying = present_among(coder, ONLY(ITEM), has_power_formula, NULL);
  if (varying->count == 0) return fixed;
  Slot slot = slot_make(coder, fixed, identity, true);
  EACH_CASE(cases, item, varying, NO_LABEL) {
    const Declaration *formula = property_declaration(cases.subject, PROPERTY_POWER);
    if (formula->needs_self && self.may_be_nobody) EMIT(SOMEBODY, .a = in_register(coder, self));
    const Visit *visit = enter(coder, formula, self, slot_value(0));
    coder->frame->holder = cases.subject;
    slot_assign(coder, &slot, lower_value(coder, formula->body));
    leave(coder, visit);
  }
  return slot.value;
}

static Value add_item_power(Coder *coder, Value unit, Value value) {
  const Ruleset *rules = coder->stage->rules;
  int64_t low = 0;
  int64_t high = 0;
  for (int32_t i = 0; i < rules->items.count; i++) {
    low = lesser(low, rules->items.rows[i].power);
    high = greater(high, rules->items.rows[i].power);
  }
  const Value added = add_power_formulas(coder, unit, count_in(coder, unit, FIELD_EQUIPPED),
                                         field_value(coder, unit, FIELD_ITEM_POWER, low, high), rules);
  trace(coder, SK_EVENT_TRACE, "+ $v from the equipped item", added);
  return calculate(coder, OPERATION_ADD, value, added);
}

static Value modified(Coder *coder, Value unit, Value value, Passive modifier) {
  static const char *const signs[] = {[OPERATION_ADD] = "+", [OPERATION_SUBTRACT] = "-", [OPERATION_MULTIPLY] = "*"};
  const Visit *visit = enter_passive(coder, modifier, unit, slot_value(0));
  const Value change = lower_value(coder, modifier.code->body);
  const Value changed = calculate(coder, modifier.code->operation, value, change);
  trace(coder, SK_EVENT_TRACE, "$s $v from $s makes $v", signs[modifier.code->operation], change,
        name_of(modifier.holder), changed);
  leave(coder, visit);
  return changed;
}

/* Where a modifier came to one test of a field and a change of the factor and offset, one instruction does it. */
static bool try_without_branching(Coder *coder, Mark start, Value changed, Value *value) {
  Function *function = coder->function;
  Value kept = *value;
  if (!coder->stage->options.optimises || function->is_dead || function->ops.count != start.op_count + 1) return false;
  const Op test = function->ops.items[start.op_count];
  if (test.opcode != OP_IF_FIELD_BELOW || test.k != 1 || kept.form != FORM_SCALED || changed.form != FORM_SCALED ||
      changed.base != kept.base || changed.field != kept.field || !share_denominator(coder, &changed, &kept))
    return false;
  const int64_t added = (int64_t)changed.offset - kept.offset;
  if (added != (int16_t)added) return false;
  roll_back(function, start);
  Value base = register_value(kept.base, 0, 0);
  base.field = kept.field;
  *value = register_value(REGISTER(), lesser(kept.low, changed.low), greater(kept.high, changed.high));
  value->offset = kept.offset;
  value->denominator = kept.denominator;
  EMIT(MODIFY, .a = value->base, .b = in_register(coder, base), .c = test.a, .d = test.b, .e = (uint16_t)added,
       .k = changed.factor, .j = kept.factor);
  return true;
}

/* The last modifier rounds in its own branch, so that the usual path, without it, has no fraction to undo. */
static Value apply_modifier(Coder *coder, Value unit, Value value, Passive modifier, bool is_last) {
  const Label without = LABEL();
  const Mark start = mark_of(coder->function);
  branch_holds(coder, unit, modifier.holder, false, without);
  const Register first = coder->function->widths.count;
  const Value changed = modified(coder, unit, value, modifier);
  if (try_without_branching(coder, start, changed, &value)) return value;
  const Merge merge = merge_first(coder, is_last ? rounded(coder, changed) : changed, first);
  PLACE(without);
  return merge_second(coder, &merge, is_last ? rounded(coder, value) : value);
}

/* Those that multiply, or else those that do not. */
static Value apply_modifiers(Coder *coder, Value unit, Value value, const Passives *all, bool multiplies) {
  Passives some = {0};
  for (int32_t i = 0; i < all->count; i++) {
    if ((all->items[i].code->operation == OPERATION_MULTIPLY) == multiplies)
      PUSH(coder->function->arena, some, all->items[i]);
  }
  if (!needs_loop(coder, &some)) {
    for (int32_t i = 0; i < some.count; i++)
      value = apply_modifier(coder, unit, value, some.items[i],
                             i + 1 == some.count && (multiplies || some.count == all->count));
    return value;
  }
  Slot slot = slot_make(coder, value, some.items[0].code, true);
  EACH_HELD(held, unit, &some) {
    const Label without = LABEL();
    branch_holds(coder, unit, held.passive.holder, false, without);
    slot_assign(coder, &slot, modified(coder, unit, slot.value, held.passive));
    PLACE(without);
  }
  return slot.value;
}

static Value within_32_bits(Coder *coder, Value value, const Declaration *stat) {
  if (fits_32_bits(lowest_numerator(value)) && fits_32_bits(highest_numerator(value))) return value;
  const Register reg = in_register(coder, value);
  EMIT(FITS, .a = reg, .k = stage_string(coder->stage, name_of(stat)));
  return register_value(reg, INT32_MIN, INT32_MAX);
}

Value work_out_stat(Coder *coder, Value unit, const Declaration *stat) {
  const Passives *modifiers = &reached(coder->stage, stat)->modifiers;
  const Label unlimited = LABEL();
  Value value = read_base(coder, unit, stat);
  if (is_constant(value) && !coder->trial && !is_range(stat)) {
    /* A modifier on a field needs no branch, where one on a constant would. */
    value = register_value(unit.base, value.constant.numerator, value.constant.numerator);
    value.field = reached(coder->stage, stat)->field;
  }
  if (stat->builtin == STAT_CAPACITY) jump_if(coder, value, COMPARE_EQUAL, whole_value(UNLIMITED), unlimited);
  trace(coder, SK_EVENT_TRACE, "$v.$s has the base $v", unit, name_of(stat), value);
  if (stat->builtin == STAT_POWER) value = add_item_power(coder, unit, value);
  value = apply_modifiers(coder, unit, apply_modifiers(coder, unit, value, modifiers, false), modifiers, true);
  return either(coder, within_32_bits(coder, rounded(coder, value), stat), unlimited, whole_value(UNLIMITED));
}

static Value work_out(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Value unit = unit_value(in_register(coder, inputs->self), false);
  Value value;
  return read_from_table(coder, unit, routine->subject, &value) ? value : work_out_stat(coder, unit, routine->subject);
}

bool is_computed(const Stage *stage, const Declaration *stat) {
  if (is_coordinate(stat) || stat->partner) return false;
  return reached(stage, stat)->modifiers.count > 0 ||
         (stat->builtin == STAT_POWER && stage->present[SORT_ITEM].count > 0);
}

Routine stat_routine(const Declaration *stat) {
  return (Routine){.body = work_out, .subject = stat, .result = TYPE_NUMBER};
}

Value read_stat(Coder *coder, Value unit, const Declaration *stat) {
  if (is_computed(coder->stage, stat)) return invoke(coder, stat_routine(stat), (Inputs){.self = unit}, NO_LABEL);
  if (stat->sort == SORT_STAT && stat->partner && reached(coder->stage, stat)->kept)
    return field_value(coder, unit, reached(coder->stage, stat)->kept, INT32_MIN, INT32_MAX);
  return read_base(coder, unit, stat);
}

Value read_builtin(Coder *coder, Value unit, BuiltinStat stat) {
  return read_stat(coder, unit, coder->stage->model->stats[stat]);
}

typedef enum { SETTLE_MODIFIED, SETTLE_AND_FILL, SETTLE_EVERY_POOL } Settling;

static void settle_field(Coder *coder, Value unit, const Declaration *stat, int32_t field, Value value, bool fills) {
  const Register holder = in_register(coder, unit);
  EMIT(SETTLE, .a = holder, .b = field, .c = in_register(coder, value), .d = fills,
       .k = stage_name(coder->stage, stat));
}

static void settle_pool(Coder *coder, Value unit, const Declaration *maximum, bool fills) {
  coder->silence++;
  if (reached(coder->stage, maximum)->kept) {
    const Value value = invoke(coder, stat_routine(maximum), (Inputs){.self = unit}, NO_LABEL);
    settle_field(coder, unit, maximum, reached(coder->stage, maximum)->kept,
                 maximum->builtin == STAT_MAX_HP ? at_least(coder, value, 1) : value, fills);
  }
  const Declaration *pool = maximum->partner;
  const Value most = at_least(coder, read_stat(coder, unit, maximum), 0);
  settle_field(coder, unit, pool, reached(coder->stage, pool)->field,
               fills ? most : extreme(coder, false, own_base(coder, unit, pool), most), fills);
  coder->silence--;
}

static Value settle_all(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  EACH_PRESENT(stat, coder->stage, SORT_STAT) {
    if (stat->sort == SORT_STAT && stat->partner &&
        (reached(coder->stage, stat)->modifiers.count > 0 || routine->variant == SETTLE_EVERY_POOL))
      settle_pool(coder, inputs->self, stat, routine->variant == SETTLE_AND_FILL);
  }
  return whole_value(0);
}

void settle_pools(Coder *coder, Value unit, Sorts sorts) {
  if (coder->stage->sorts_with_pool_modifiers & sorts)
    invoke(coder, (Routine){.body = settle_all}, (Inputs){.self = unit}, NO_LABEL);
}

void fill_pools(Coder *coder, Value unit) {
  if (coder->stage->sorts_with_pool_modifiers)
    invoke(coder, (Routine){.body = settle_all, .variant = SETTLE_AND_FILL}, (Inputs){.self = unit}, NO_LABEL);
}

/* A template holds a cell as a key, since its number depends on the map. */
static void find_starting_cells(Coder *coder, Value unit) {
  EACH_PRESENT(stat, coder->stage, SORT_STAT) {
    const int32_t field = reached(coder->stage, stat)->field;
    if (stat->type == TYPE_CELL && coder->stage->starts_with_cells)
      store_field(coder, unit, field, cell_at_key(coder, count_in(coder, unit, field)));
  }
}

void ready_unit(Coder *coder, Value unit) {
  find_starting_cells(coder, unit);
  fill_pools(coder, unit);
}

/* A battle is made whatever the script does, so a filling that fails leaves a mark for the steps to find. */
static Value fill_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)fail;
  find_starting_cells(coder, inputs->self);
  if (!coder->stage->unfilled) return whole_value(0);
  const Value before = read_variable(coder, coder->stage->unfilled, TYPE_BOOL);
  write_variable(coder, coder->stage->unfilled, bool_value(true));
  fill_pools(coder, inputs->self);
  write_variable(coder, coder->stage->unfilled, before);
  return whole_value(0);
}

Routine pool_service(Service service) {
  return service == SERVICE_FILL ? (Routine){.body = fill_body}
                                 : (Routine){.body = settle_all, .variant = SETTLE_EVERY_POOL};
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
  Value value = lower_as(coder, node->right, stat->type);
  if (stat->type != TYPE_NUMBER) {
    EMIT(ASSIGN_VALUE, .a = unit.base, .b = reached(coder->stage, stat)->field, .c = in_register(coder, value),
         .d = (int32_t)public_type(stat->type), .k = stage_name(coder->stage, stat));
    return;
  }
  if (node->variant != PLAIN_ASSIGNMENT)
    value = calculate(coder, (Operation)node->variant, own_base(coder, unit, stat), value);
  const Register whole = in_register(coder, rounded(coder, value));
  const int32_t name = stage_string(coder->stage, name_of(stat));
  if (stat->builtin == STAT_HP) {
    const Label done = LABEL();
    const bool has_aftermath = coder->stage->rules->settings.defers_burial;
    if (has_aftermath) jump_if_some(coder, hp_of_unit(coder, unit), false, done);
    EMIT(ASSIGN_HP, .a = unit.base, .b = whole, .c = in_register(coder, coder->frame->self));
    if (has_aftermath) jump_if_some(coder, hp_of_unit(coder, unit), true, done);
    finish_defeat(coder, unit, slot_value(0), NULL, NULL);
    PLACE(done);
  } else if (stat->sort == SORT_POOL) {
    EMIT(ASSIGN_POOL, .a = unit.base, .b = reached(coder->stage, stat)->field, .c = whole,
         .d = maximum_field(coder->stage, stat->partner), .k = name);
  } else {
    EMIT(ASSIGN, .a = unit.base, .b = reached(coder->stage, stat)->field, .c = whole, .k = name);
    if (stat->partner) settle_pool(coder, unit, stat, false);
    if (is_range(stat)) copy_own_range(coder, unit, stat);
  }
}
