/* Values: making them, putting them in registers, joining branches, and variables. */
#include "codegen/coder.h"

enum { GREATEST_FACTOR = 1 << 29 };
static const int64_t greatest_numerator = (int64_t)1 << 61;

Value number_value(Fraction number) { return (Value){.type = TYPE_NUMBER, .constant = number}; }
Value whole_value(int64_t number) { return number_value(whole_fraction(number)); }
Value bool_value(bool truth) { return (Value){.type = TYPE_BOOL, .constant = whole_fraction(truth)}; }
Value slot_value(int32_t slot) {
  return (Value){.type = TYPE_UNIT, .constant = whole_fraction(slot), .may_be_nobody = slot == 0};
}

Value empty_value(Type type) {
  return (Value){.type = type, .constant = whole_fraction(0), .may_be_nobody = type == TYPE_UNIT};
}

Value register_value(Register reg, int64_t low, int64_t high) {
  return (Value){
      .type = TYPE_NUMBER, .form = FORM_SCALED, .low = low, .high = high, .base = reg, .factor = 1, .denominator = 1};
}

Value unit_value(Register reg, bool may_be_nobody) {
  Value value = register_value(reg, !may_be_nobody, INT32_MAX);
  value.type = TYPE_UNIT;
  value.may_be_nobody = may_be_nobody;
  return value;
}

Value pair_value(Register top, Register bottom) {
  return (Value){
      .type = TYPE_NUMBER, .form = FORM_PAIR, .low = INT64_MIN, .high = INT64_MAX, .base = top, .bottom = bottom};
}

Value typed_value(const Coder *coder, Register reg, Type type) {
  if (type == TYPE_UNIT) return unit_value(reg, true);
  Value value = register_value(reg, type == TYPE_NUMBER ? INT32_MIN : 0, highest_of_type(coder->stage, type));
  value.type = type;
  return value;
}

Value field_value(Coder *coder, Value unit, int32_t field, int64_t low, int64_t high) {
  if (field == FIELD_ZERO || (is_constant(unit) && unit.may_be_nobody)) return whole_value(0);
  narrow_by_class(coder, unit, field, &low, &high);
  if (low == high) return whole_value(low);
  Value value = register_value(in_register(coder, unit), low, high);
  value.field = field;
  if (coder->trial) suppose_field(coder, &value);
  return value;
}

Value count_in(Coder *coder, Value unit, int32_t field) { return field_value(coder, unit, field, 0, INT32_MAX); }

int64_t denominator_of(Value value) {
  if (value.form == FORM_PAIR) return 0;
  return is_constant(value) ? value.constant.denominator : value.denominator;
}

static bool is_plain(Value value) {
  return value.form == FORM_SCALED && !value.field && value.factor == 1 && value.offset == 0;
}

static void copy_constant(Coder *coder, Register destination, Value value) {
  const int64_t number = value.constant.numerator;
  if (value.type == TYPE_UNIT && number != 0) {
    EMIT(UNIT, .a = destination, .k = (int32_t)number);
  } else if (fits_32_bits(number)) {
    EMIT(CONSTANT, .a = destination, .k = (int32_t)number);
  } else {
    EMIT(WIDE, .a = destination, .k = (int32_t)(uint32_t)((uint64_t)number >> 32), .j = (int32_t)(uint32_t)number);
  }
}

void copy_to(Coder *coder, Register destination, Value value) {
  if (is_set_type(value.type)) {
    copy_set(coder, destination, value);
  } else if (is_constant(value)) {
    copy_constant(coder, destination, value);
  } else if (value.form == FORM_PAIR || is_plain(value)) {
    EMIT(MOVE, .a = destination, .b = value.base);
  } else if (value.field) {
    EMIT(LOAD, .a = destination, .b = value.base, .c = value.field, .k = value.factor, .j = value.offset);
  } else {
    EMIT(AFFINE, .a = destination, .b = value.base, .k = value.factor, .j = value.offset);
  }
}

/* A value of the same form and range, in registers of its own that are not set yet. */
static Value blank_like(Coder *coder, Value value) {
  if (is_set_type(value.type))
    return typed_value(coder, new_registers(coder->function, width_of(coder, value.type)), value.type);
  if (value.type == TYPE_UNIT) return unit_value(REGISTER(), value.may_be_nobody);
  const Register top = REGISTER();
  if (value.form == FORM_PAIR || denominator_of(value) > GREATEST_FACTOR) return pair_value(top, REGISTER());
  Value blank = register_value(top, lowest_numerator(value), highest_numerator(value));
  blank.type = value.type;
  blank.denominator = (int32_t)denominator_of(value);
  return blank;
}

Register in_register(Coder *coder, Value value) {
  if (is_plain(value) || value.form == FORM_PAIR) return value.base;
  const Value copy = blank_like(coder, value);
  copy_to(coder, copy.base, value);
  return identified(coder, copy, identity_of(coder, value)).base;
}

Value hold(Coder *coder, Value unit) {
  return is_constant(unit) && unit.may_be_nobody ? unit : unit_value(in_register(coder, unit), unit.may_be_nobody);
}

Value as_pair(Coder *coder, Value value) {
  if (value.form == FORM_PAIR) return value;
  const Register top = in_register(coder, value);
  return pair_value(top, in_register(coder, whole_value(denominator_of(value))));
}

void copy_value(Coder *coder, Value destination, Value value) {
  copy_to(coder, destination.base, value);
  if (destination.form != FORM_PAIR) return;
  copy_to(coder, destination.bottom,
          value.form == FORM_PAIR ? register_value(value.bottom, 1, INT64_MAX) : whole_value(denominator_of(value)));
}

Value as_type(Coder *coder, Value value, Type type) {
  if (value.type == TYPE_NOTHING) return empty_value(type);
  if (value.type == TYPE_UNIT && type == TYPE_UNITS)
    return make_set(coder, (Op){.opcode = OP_SET_OF, .b = in_register(coder, value)});
  if (value.type == TYPE_UNIT && (type == TYPE_CELL || type == TYPE_CELLS))
    value = read_typed_field(coder, value, FIELD_CELL, TYPE_CELL);
  if (value.type != TYPE_CELL || type != TYPE_CELLS) return value;
  return make_set_of(coder, type, (Op){.opcode = OP_CELLS_OF, .b = in_register(coder, value)});
}

Value duplicate(Coder *coder, Value value) {
  Value copy = blank_like(coder, value);
  copy_value(coder, copy, value);
  if (value.form == FORM_PAIR) copy.low = value.low;
  return copy;
}

Value pin(Coder *coder, Value value) {
  value.parts = NULL;
  return is_constant(value) || (!value.field && !value.is_borrowed) ? value : duplicate(coder, value);
}

bool is_safe_numerator(int64_t numerator) {
  return numerator <= greatest_numerator && numerator >= -greatest_numerator;
}

bool multiply_numerator(Value *value, int64_t by) {
  const int64_t ends[] = {saturated_product(value->low, by), saturated_product(value->high, by)};
  const int64_t factor = saturated_product(value->factor, by);
  const int64_t offset = saturated_product(value->offset, by);
  if (by == 1) return true;
  if (factor > GREATEST_FACTOR || factor < -GREATEST_FACTOR || offset > GREATEST_FACTOR || offset < -GREATEST_FACTOR ||
      !is_safe_numerator(ends[0]) || !is_safe_numerator(ends[1])) {
    return false;
  }
  value->factor = (int32_t)factor;
  value->offset = (int32_t)offset;
  value->low = ends[by < 0];
  value->high = ends[by >= 0];
  return true;
}

/* The same number over a multiple of its denominator. False if that might not fit. */
static bool rescale(Value *value, int64_t denominator) {
  const int64_t own = denominator_of(*value);
  if (own == 0 || denominator > GREATEST_FACTOR || denominator % own != 0) return false;
  if (own == denominator) return true;
  if (!is_constant(*value)) {
    if (!multiply_numerator(value, denominator / own)) return false;
    value->denominator = (int32_t)denominator;
    return true;
  }
  const int64_t numerator = saturated_product(value->constant.numerator, denominator / own);
  if (is_safe_numerator(numerator)) value->constant = (Fraction){numerator, denominator};
  return is_safe_numerator(numerator);
}

bool share_denominator(const Coder *coder, Value *left, Value *right) {
  const int64_t first = denominator_of(*left);
  const int64_t second = denominator_of(*right);
  if (first == 1 && second == 1) return true;
  if (!coder->stage->options.optimises || first == 0 || second == 0 || first > GREATEST_FACTOR ||
      second > GREATEST_FACTOR)
    return false;
  const int64_t common = first / (int64_t)sk_common_divisor((uint64_t)first, (uint64_t)second) * second;
  Value scaled[] = {*left, *right};
  if (!rescale(&scaled[0], common) || !rescale(&scaled[1], common)) return false;
  *left = scaled[0];
  *right = scaled[1];
  return true;
}

void store_field(Coder *coder, Value unit, int32_t field, Value value) {
  const Register holder = in_register(coder, unit);
  if (is_constant(value)) {
    EMIT(STORE_CONSTANT, .a = holder, .b = field, .k = (int32_t)value.constant.numerator);
  } else {
    EMIT(STORE, .a = holder, .b = field, .c = in_register(coder, value));
  }
  if (coder->stage->fields.items[field].holding) EMIT(NOTE, .a = holder, .b = field);
}

static void widen_range(Value *value, Value other) {
  if (value->form != FORM_SCALED || is_set_type(value->type)) return;
  value->may_be_nobody |= other.may_be_nobody;
  value->low = lesser(value->low, lowest_numerator(other));
  value->high = greater(value->high, highest_numerator(other));
}

Merge merge_first(Coder *coder, Value value, Register first_of_branch) {
  const bool owns_register = value.form == FORM_SCALED && value.base >= first_of_branch && !value.is_borrowed;
  const Merge merge = {value, LABEL(), coder->function->is_dead, owns_register};
  JUMP(merge.label);
  return merge;
}

/* The result's form depends on both branches, so the first is put into it afterwards, out of line, unless it is
 * in a register of its own that has the right form already. */
Value merge_second(Coder *coder, const Merge *merge, Value value) {
  Value first = merge->first;
  if (merge->is_dead) return value;
  if (coder->function->is_dead) {
    PLACE(merge->label);
    return first;
  }
  const bool shares = share_denominator(coder, &first, &value);
  const bool stays = shares && merge->owns_register && is_plain(first);
  Value result = stays ? first : blank_like(coder, shares ? first : pair_value(0, 0));
  widen_range(&result, value);
  if (stays) {
    copy_value(coder, result, value);
    PLACE(merge->label);
    return result;
  }
  const Label end = LABEL();
  copy_value(coder, result, value);
  JUMP(end);
  PLACE(merge->label);
  copy_value(coder, result, first);
  PLACE(end);
  return result;
}

Value either(Coder *coder, Value here, Label label, Value there) {
  const Merge merge = merge_first(coder, here, coder->function->widths.count);
  PLACE(label);
  return merge_second(coder, &merge, there);
}

static void unbound(Value *value) {
  value->may_be_nobody = value->type == TYPE_UNIT;
  value->low = value->type == TYPE_NUMBER ? INT64_MIN : 0;
  value->high = value->type == TYPE_BOOL ? 1 : value->type == TYPE_NUMBER ? INT64_MAX : INT32_MAX;
}

Slot slot_make(Coder *coder, Value value, const void *identity, bool is_bounded) {
  const bool is_general = coder->all_slots_general || keeps_values(coder) ||
                          map_find(&coder->general_slots, (const void *)&identity, sizeof identity) ||
                          (denominator_of(value) != 1 && !(is_bounded && coder->stage->options.optimises));
  Slot slot = {blank_like(coder, is_general && value.type == TYPE_NUMBER ? pair_value(0, 0) : value), identity,
               is_bounded ? coder->loop_depth : -1};
  if (!is_bounded && slot.value.form == FORM_SCALED) unbound(&slot.value);
  copy_value(coder, slot.value, value);
  slot.value.is_borrowed = true;
  return slot;
}

void slot_assign(Coder *coder, Slot *slot, Value value) {
  if (coder->function->is_dead) return;
  const bool range_holds = slot->loop_depth < 0 || slot->loop_depth == coder->loop_depth;
  if (slot->value.form == FORM_PAIR || (range_holds && rescale(&value, slot->value.denominator))) {
    copy_value(coder, slot->value, value);
    widen_range(&slot->value, value);
    return;
  }
  map_entry(coder->stage->arena, &coder->general_slots, (const void *)&slot->identity, sizeof slot->identity);
  coder->must_retry = true;
}
