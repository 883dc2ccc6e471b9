/* Exact arithmetic on plain integers wherever the ranges prove that it can be: a constant denominator is carried along
 * at compile time and divided out once, when the number is rounded. The rest goes through checked pairs. */
#include "codegen/coder.h"

static bool is_small_constant(Value value) {
  return is_constant(value) && fits_32_bits(value.constant.numerator) && fits_32_bits(value.constant.denominator);
}

static bool is_zero(Value value) { return is_constant(value) && value.constant.numerator == 0; }

/* It has the pair's sign, since a denominator is positive. */
static Value numerator_of(Value pair) { return register_value(pair.base, pair.low, INT64_MAX); }

static Value through_pairs(Coder *coder, Operation operation, Value left, Value right) {
  const bool are_whole = denominator_of(left) == 1 && denominator_of(right) == 1;
  const Register top = REGISTER();
  if (are_whole && operation != OPERATION_MODULO) {
    const Register first = in_register(coder, left);
    const Register second = in_register(coder, right);
    if (operation != OPERATION_DIVIDE) {
      emit(coder->function, (Op){.opcode = OP_ADD + (int32_t)operation, .a = top, .b = first, .c = second});
      return register_value(top, INT64_MIN, INT64_MAX);
    }
    const Value quotient = pair_value(top, REGISTER());
    EMIT(FRACTION, .a = top, .b = quotient.bottom, .c = first, .d = second);
    return quotient;
  }
  const Value result = pair_value(top, REGISTER());
  if (operation == OPERATION_MULTIPLY && (is_small_constant(left) || is_small_constant(right))) {
    const Fraction scale = is_small_constant(right) ? right.constant : left.constant;
    const Value scaled = as_pair(coder, is_small_constant(right) ? left : right);
    EMIT(FRACTION_SCALE, .a = top, .b = result.bottom, .c = scaled.base, .d = scaled.bottom,
         .k = (int32_t)scale.numerator, .j = (int32_t)scale.denominator);
    return result;
  }
  const bool swaps = operation == OPERATION_MULTIPLY && left.form == FORM_SCALED && right.form == FORM_PAIR;
  if ((operation == OPERATION_MULTIPLY || operation == OPERATION_DIVIDE) && (swaps || right.form == FORM_SCALED)) {
    const Value pair = as_pair(coder, swaps ? right : left);
    const Value by = swaps ? left : right;
    const bool is_at_hand = !by.field && by.factor == 1;
    emit(coder->function, (Op){.opcode = operation == OPERATION_MULTIPLY ? OP_FRACTION_TIMES : OP_FRACTION_OVER,
                               .a = top,
                               .b = result.bottom,
                               .c = pair.base,
                               .d = pair.bottom,
                               .e = is_at_hand ? by.base : in_register(coder, by),
                               .k = by.denominator,
                               .j = is_at_hand ? by.offset : 0});
    return result;
  }
  left = as_pair(coder, left);
  right = as_pair(coder, right);
  emit(coder->function, (Op){.opcode = OP_FRACTION_ADD + (int32_t)operation,
                             .a = top,
                             .b = result.bottom,
                             .c = left.base,
                             .d = left.bottom,
                             .e = right.base,
                             .k = right.bottom});
  return are_whole ? register_value(top, INT64_MIN, INT64_MAX) : result;
}

static Value reduced(Value value) {
  const uint64_t factor = (uint64_t)(value.factor < 0 ? -value.factor : value.factor);
  const uint64_t offset = (uint64_t)(value.offset < 0 ? -value.offset : value.offset);
  const int32_t divisor = (int32_t)sk_common_divisor(sk_common_divisor(factor, offset), (uint64_t)value.denominator);
  value.factor /= divisor;
  value.offset /= divisor;
  value.denominator /= divisor;
  value.low /= divisor;
  value.high /= divisor;
  return value;
}

static bool try_scaling(Value value, Fraction by, Value *result) {
  if (by.numerator == 0) {
    *result = whole_value(0);
    return true;
  }
  if (saturated_product(value.denominator, by.denominator) > 1 << 29 || !is_safe_numerator(value.low) ||
      !is_safe_numerator(value.high) || !multiply_numerator(&value, by.numerator)) {
    return false;
  }
  value.denominator *= (int32_t)by.denominator;
  *result = reduced(value);
  return true;
}

static void emit_sum(Coder *coder, Register sum, Value left, Value right) {
  if (left.field && !right.field) {
    emit_sum(coder, sum, right, left);
  } else if (left.field) {
    const int64_t offset = (int64_t)left.offset + right.offset;
    EMIT(SUM_FIELDS, .a = sum, .b = left.base, .c = left.field, .d = right.base, .e = right.field, .k = left.factor,
         .j = right.factor,
         .is_vouched_for =
             fits_32_bits(left.low + right.low - offset) && fits_32_bits(left.high + right.high - offset));
  } else if (right.field) {
    EMIT(SUM_FIELD, .a = sum, .b = left.base, .c = right.base, .d = right.field, .k = left.factor, .j = right.factor);
  } else {
    EMIT(SUM, .a = sum, .b = left.base, .c = right.base, .k = left.factor, .j = right.factor);
  }
}

static bool try_adding(Coder *coder, Value left, Value right, bool subtracts, Value *result) {
  if (!share_denominator(coder, &left, &right)) return false;
  const Value *both[] = {&left, &right};
  for (int32_t i = 0; i < 2; i++) {
    if (!is_safe_numerator(lowest_numerator(*both[i])) || !is_safe_numerator(highest_numerator(*both[i]))) return false;
  }
  if (subtracts && is_constant(right)) right.constant.numerator = -right.constant.numerator;
  if (subtracts && !is_constant(right) && !multiply_numerator(&right, -1)) return false;
  const int64_t low = lowest_numerator(left) + lowest_numerator(right);
  const int64_t high = highest_numerator(left) + highest_numerator(right);
  const int64_t offset = (is_constant(left) ? left.constant.numerator : left.offset) +
                         (is_constant(right) ? right.constant.numerator : right.offset);
  if (!is_safe_numerator(low) || !is_safe_numerator(high) || offset > 1 << 29 || offset < -(1 << 29)) return false;
  Value sum = is_constant(left) ? right : left;
  if (!is_constant(left) && !is_constant(right)) {
    sum = register_value(REGISTER(), 0, 0);
    sum.denominator = left.denominator;
    emit_sum(coder, sum.base, left, right);
  }
  sum.offset = (int32_t)offset;
  sum.low = low;
  sum.high = high;
  *result = reduced(sum);
  return true;
}

static bool try_multiplying(Coder *coder, Value left, Value right, Value *result) {
  if (is_constant(left)) return try_scaling(right, left.constant, result);
  if (is_constant(right)) return try_scaling(left, right.constant, result);
  const int64_t corners[] = {saturated_product(left.low, right.low), saturated_product(left.low, right.high),
                             saturated_product(left.high, right.low), saturated_product(left.high, right.high)};
  Value product = register_value(REGISTER(), INT64_MAX, INT64_MIN);
  for (int32_t i = 0; i < COUNT_OF(corners); i++) {
    if (!is_safe_numerator(corners[i]) || (int64_t)left.denominator * right.denominator > 1 << 29) return false;
    product.low = lesser(product.low, corners[i]);
    product.high = greater(product.high, corners[i]);
  }
  product.denominator = left.denominator * right.denominator;
  const Register first = in_register(coder, left);
  EMIT(MULTIPLY, .a = product.base, .b = first, .c = in_register(coder, right));
  *result = product;
  return true;
}

static bool try_clearing(Value value, int64_t by, Value *whole) {
  if (!is_constant(value)) return try_scaling(value, whole_fraction(by), whole);
  *whole = value;
  return sk_fraction_apply(OPERATION_MULTIPLY, value.constant, whole_fraction(by), &whole->constant) == ARITHMETIC_OK;
}

/* By a number that is known to be positive, the two sides are the pair. */
static bool try_dividing(Coder *coder, Value left, Value right, Value *result) {
  const int64_t common = saturated_product(denominator_of(left), denominator_of(right));
  Value *parts = NEW_ARRAY(coder->function->arena, Value, 2);
  if (right.low < 1 || common > 1 << 29 || !try_clearing(left, common, &parts[0]) ||
      !try_clearing(right, common, &parts[1]))
    return false;
  const Register top = in_register(coder, parts[0]);
  *result = pair_value(top, in_register(coder, parts[1]));
  result->low = lowest_numerator(left) < 0 ? INT64_MIN : 0;
  result->is_borrowed = left.is_borrowed || right.is_borrowed;
  result->parts = parts;
  return true;
}

static bool try_integers(Coder *coder, Operation operation, Value left, Value right, Value *result) {
  Fraction inverse;
  switch (operation) {
  case OPERATION_ADD:
  case OPERATION_SUBTRACT: return try_adding(coder, left, right, operation == OPERATION_SUBTRACT, result);
  case OPERATION_MULTIPLY: return try_multiplying(coder, left, right, result);
  case OPERATION_DIVIDE:
    if (!is_constant(right)) return try_dividing(coder, left, right, result);
    return sk_fraction_make(right.constant.denominator, right.constant.numerator, &inverse) == ARITHMETIC_OK &&
           try_scaling(left, inverse, result);
  case OPERATION_MODULO: break;
  }
  if (denominator_of(left) != 1 || !is_constant(right) || right.constant.denominator != 1 ||
      right.constant.numerator < 1 || right.constant.numerator > INT32_MAX)
    return false;
  *result = register_value(REGISTER(), 0, right.constant.numerator - 1);
  if (left.field || left.factor != 1) left = register_value(in_register(coder, left), 0, 0);
  EMIT(MODULO, .a = result->base, .b = left.base, .k = (int32_t)right.constant.numerator, .j = left.offset);
  return true;
}

Value calculate(Coder *coder, Operation operation, Value left, Value right) {
  Value result = whole_value(0);
  if (is_constant(left) && is_constant(right)) {
    /* If it fails, the VM gets to fail in the same way, should the fight ever come here. */
    if (sk_fraction_apply(operation, left.constant, right.constant, &result.constant) == ARITHMETIC_OK) return result;
  } else if (coder->stage->options.optimises && left.form != FORM_PAIR && right.form != FORM_PAIR &&
             try_integers(coder, operation, left, right, &result)) {
    return result;
  }
  result = through_pairs(coder, operation, left, right);
  if (operation != OPERATION_SUBTRACT && lowest_numerator(left) >= 0 && lowest_numerator(right) >= 0) result.low = 0;
  return result;
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
  return sk_fraction_round((Fraction){value, divisor}, ROUND_DOWN);
}

Value round_as(Coder *coder, Value value, Rounding rounding) {
  if (is_constant(value)) return whole_value(sk_fraction_round(value.constant, rounding));
  if (denominator_of(value) == 1) return value;
  const Register whole = REGISTER();
  if (value.form == FORM_PAIR || !is_safe_numerator(value.low) || !is_safe_numerator(value.high)) {
    value = as_pair(coder, value);
    EMIT(FRACTION_ROUND, .a = whole, .b = (int32_t)rounding, .c = value.base, .d = value.bottom);
    return register_value(whole, value.low < 0 ? INT64_MIN : 0, INT64_MAX);
  }
  const int32_t divisor = value.denominator;
  const int32_t biases[] = {[ROUND_DOWN] = 0, [ROUND_UP] = divisor - 1, [ROUND_NEAREST] = divisor / 2};
  const int32_t bias = biases[rounding];
  if (value.factor % divisor == 0) {
    value.factor /= divisor;
    value.offset = (int32_t)floor_divide(value.offset + bias, divisor);
    value.low = floor_divide(value.low + bias, divisor);
    value.high = floor_divide(value.high + bias, divisor);
    value.denominator = 1;
    return value;
  }
  if (value.field || value.factor < 1 || value.factor > UINT16_MAX)
    value = register_value(in_register(coder, value), value.low, value.high);
  if (divisor & (divisor - 1)) {
    EMIT(QUOTIENT, .a = whole, .b = value.base, .c = value.factor, .k = value.offset + bias, .j = divisor);
  } else {
    EMIT(SHIFT, .a = whole, .b = value.base, .c = value.factor, .d = lowest_bit((uint64_t)divisor),
         .k = value.offset + bias);
  }
  return register_value(whole, floor_divide(value.low + bias, divisor), floor_divide(value.high + bias, divisor));
}

Value rounded(Coder *coder, Value value) { return round_as(coder, value, coder->stage->model->rounding); }

static Value extreme_of_scaled(Coder *coder, bool is_maximum, Value left, Value right) {
  int64_t (*const choose)(int64_t, int64_t) = is_maximum ? greater : lesser;
  Value result = register_value(REGISTER(), choose(left.low, lowest_numerator(right)),
                                choose(left.high, highest_numerator(right)));
  result.denominator = left.denominator;
  if (is_constant(right) && fits_32_bits(right.constant.numerator)) {
    if (left.field || left.factor != 1) left = register_value(in_register(coder, left), 0, 0);
    emit(coder->function, (Op){.opcode = is_maximum ? OP_AT_LEAST : OP_AT_MOST,
                               .a = result.base,
                               .b = left.base,
                               .k = (int32_t)right.constant.numerator,
                               .j = left.offset});
  } else {
    const Register first = in_register(coder, left);
    emit(coder->function, (Op){.opcode = is_maximum ? OP_MAXIMUM : OP_MINIMUM,
                               .a = result.base,
                               .b = first,
                               .c = in_register(coder, right)});
  }
  return result;
}

Value extreme(Coder *coder, bool is_maximum, Value left, Value right) {
  if (is_constant(left) && !is_constant(right)) return extreme(coder, is_maximum, right, left);
  Value first = left;
  Value second = right;
  if (!is_constant(left) && share_denominator(coder, &first, &second)) {
    if (first.low >= highest_numerator(second)) return is_maximum ? left : right;
    if (first.high <= lowest_numerator(second)) return is_maximum ? right : left;
    return extreme_of_scaled(coder, is_maximum, first, second);
  }
  if (left.form == FORM_PAIR && is_zero(right)) {
    if (left.low >= 0) return is_maximum ? left : right;
    left.base = extreme_of_scaled(coder, is_maximum, numerator_of(left), right).base;
    left.low = is_maximum ? 0 : INT64_MIN;
    left.parts = NULL;
    return left;
  }
  const Label otherwise = LABEL();
  jump_if(coder, left, is_maximum ? COMPARE_LESS : COMPARE_GREATER, right, otherwise);
  return either(coder, left, otherwise, right);
}

Value at_least(Coder *coder, Value value, int64_t least) { return extreme(coder, true, value, whole_value(least)); }

static Comparison mirrored(Comparison comparison) {
  static const Comparison mirrors[] = {COMPARE_EQUAL,   COMPARE_NOT_EQUAL, COMPARE_GREATER,
                                       COMPARE_AT_MOST, COMPARE_LESS,      COMPARE_AT_LEAST};
  return mirrors[comparison];
}

static void jump_on_registers(Coder *coder, Value left, Comparison comparison, Value right, Label label) {
  static const Opcode opcodes[] = {OP_IF_EQUAL,    OP_IF_NOT_EQUAL, OP_IF_LESS,
                                   OP_IF_NOT_LESS, OP_IF_LESS,      OP_IF_NOT_LESS};
  const Register first = in_register(coder, left);
  const Register second = in_register(coder, right);
  const bool swaps = comparison >= COMPARE_GREATER;
  emit(coder->function, (Op){.opcode = (int32_t)opcodes[comparison],
                             .a = swaps ? second : first,
                             .b = swaps ? first : second,
                             .j = label});
}

/* The factor and the offset move to the constant's side, so that the test is on the register or the field itself. */
static void jump_on_constant(Coder *coder, Value value, Comparison comparison, Value other, Label label) {
  const int64_t wanted = other.constant.numerator;
  const int32_t low_sign = (value.low > wanted) - (value.low < wanted);
  const int32_t high_sign = (value.high > wanted) - (value.high < wanted);
  const bool is_equality = comparison <= COMPARE_NOT_EQUAL;
  const bool is_settled = is_equality
                              ? low_sign == high_sign
                              : comparison_holds(comparison, low_sign) == comparison_holds(comparison, high_sign);
  if (is_settled) {
    if (comparison_holds(comparison, low_sign)) JUMP(label);
    return;
  }
  if (wanted > 1 << 30 || wanted < -(1 << 30) || (other.type == TYPE_UNIT && wanted != 0)) {
    jump_on_registers(coder, value, comparison, other, label);
    return;
  }
  /* At the end of its range, "is not" can be said as "is above", which the optimiser can remember. */
  if (is_equality && low_sign == 0) {
    jump_on_constant(coder, value, comparison == COMPARE_EQUAL ? COMPARE_AT_MOST : COMPARE_GREATER, other, label);
    return;
  }
  const int64_t sign = value.factor < 0 ? -1 : 1;
  const Fraction bound = {(wanted - value.offset) * sign, value.factor * sign};
  if (sign < 0) comparison = mirrored(comparison);
  if (is_equality && bound.numerator % bound.denominator != 0) {
    if (comparison == COMPARE_NOT_EQUAL) JUMP(label);
    return;
  }
  static const Opcode opcodes[] = {OP_IF_IS, OP_IF_NOT_IS, OP_IF_BELOW, OP_IF_NOT_BELOW, OP_IF_NOT_BELOW, OP_IF_BELOW};
  const int64_t threshold =
      comparison >= COMPARE_GREATER ? sk_fraction_round(bound, ROUND_DOWN) + 1 : sk_fraction_round(bound, ROUND_UP);
  const int32_t opcode = (int32_t)opcodes[comparison] + (value.field ? OP_IF_FIELD_BELOW - OP_IF_BELOW : 0);
  emit(coder->function, (Op){.opcode = opcode, .a = value.base, .b = value.field, .k = (int32_t)threshold, .j = label});
}

void jump_if(Coder *coder, Value left, Comparison comparison, Value right, Label label) {
  Value difference, crossed[2];
  if (is_constant(left) && is_constant(right)) {
    if (comparison_holds(comparison, sk_fraction_compare(left.constant, right.constant))) JUMP(label);
  } else if (comparison <= COMPARE_NOT_EQUAL && are_different(coder, left, right)) {
    if (comparison == COMPARE_NOT_EQUAL) JUMP(label);
  } else if (is_constant(left)) {
    jump_if(coder, right, mirrored(comparison), left, label);
  } else if (left.form == FORM_PAIR && is_zero(right)) {
    jump_on_constant(coder, numerator_of(left), comparison, right, label);
  } else if (left.parts && is_constant(right) && try_clearing(left.parts[0], right.constant.denominator, &crossed[0]) &&
             try_clearing(left.parts[1], right.constant.numerator, &crossed[1])) {
    jump_if(coder, crossed[0], comparison, crossed[1], label);
  } else if (left.form == FORM_PAIR && denominator_of(right) == 1 && comparison > COMPARE_NOT_EQUAL &&
             coder->stage->options.optimises) {
    const bool rounds_down = comparison == COMPARE_LESS || comparison == COMPARE_AT_LEAST;
    jump_if(coder, round_as(coder, left, rounds_down ? ROUND_DOWN : ROUND_UP), comparison, right, label);
  } else if (!share_denominator(coder, &left, &right)) {
    left = as_pair(coder, left);
    right = as_pair(coder, right);
    const Value sign = register_value(REGISTER(), -1, 1);
    EMIT(FRACTION_COMPARE, .a = sign.base, .c = left.base, .d = left.bottom, .e = right.base, .k = right.bottom);
    jump_on_constant(coder, sign, comparison, whole_value(0), label);
  } else if (is_constant(right)) {
    jump_on_constant(coder, left, comparison, right, label);
  } else if ((left.field || right.field || left.factor != 1 || right.factor != 1) &&
             try_adding(coder, left, right, true, &difference)) {
    jump_on_constant(coder, difference, comparison, whole_value(0), label);
  } else {
    jump_on_registers(coder, left, comparison, right, label);
  }
}

void jump_if_some(Coder *coder, Value value, bool sense, Label label) {
  jump_if(coder, value, sense ? COMPARE_AT_LEAST : COMPARE_LESS, whole_value(1), label);
}

void jump_if_field(Coder *coder, Value unit, int32_t field, bool sense, Label label) {
  jump_if_some(coder, count_in(coder, unit, field), sense, label);
}
