/* Exact arithmetic on 64-bit fractions, through 128-bit intermediates. */
#include "base/fraction.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t sk_common_divisor(uint64_t left, uint64_t right) {
  while (right != 0) {
    const uint64_t rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

/* Neither is negative. */
static Wide wide_common_divisor(Wide left, Wide right) {
  while ((wide_high(left) | wide_high(right)) != 0) {
    if (wide_is_zero(right)) return left;
    const Wide rest = wide_remainder(left, right);
    left = right;
    right = rest;
  }
  return wide_join(0, sk_common_divisor(wide_low(left), wide_low(right)));
}

Arithmetic sk_fraction_reduce(Wide numerator, Wide denominator, Fraction *result) {
  if (wide_is_zero(denominator)) return ARITHMETIC_DIVISION_BY_ZERO;
  if (wide_is_negative(denominator)) {
    numerator = wide_negation(numerator);
    denominator = wide_negation(denominator);
  }
  if (wide_is_less(wide_from(1), denominator)) {
    const Wide divisor =
        wide_common_divisor(wide_is_negative(numerator) ? wide_negation(numerator) : numerator, denominator);
    if (wide_fits(numerator) && wide_fits(denominator)) {
      /* A 128-bit division is a library call, and most values are small. */
      const int64_t small_divisor = (int64_t)wide_low(divisor);
      *result =
          (Fraction){(int64_t)wide_low(numerator) / small_divisor, (int64_t)wide_low(denominator) / small_divisor};
      return ARITHMETIC_OK;
    }
    numerator = wide_quotient(numerator, divisor);
    denominator = wide_quotient(denominator, divisor);
  }
  if (!wide_fits(numerator) || !wide_fits(denominator)) return ARITHMETIC_OVERFLOW;
  *result = (Fraction){(int64_t)wide_low(numerator), (int64_t)wide_low(denominator)};
  return ARITHMETIC_OK;
}

Arithmetic sk_fraction_make(int64_t numerator, int64_t denominator, Fraction *result) {
  return sk_fraction_reduce(wide_from(numerator), wide_from(denominator), result);
}

Arithmetic sk_fraction_apply(Operation operation, Fraction left, Fraction right, Fraction *result) {
  if (left.denominator <= 0 || right.denominator <= 0) return ARITHMETIC_DIVISION_BY_ZERO;
  const Wide first = wide_product(left.numerator, right.denominator);
  const Wide second = wide_product(right.numerator, left.denominator);
  const Wide denominator = wide_product(left.denominator, right.denominator);
  switch (operation) {
  case OPERATION_ADD: return sk_fraction_reduce(wide_sum(first, second), denominator, result);
  case OPERATION_SUBTRACT: return sk_fraction_reduce(wide_difference(first, second), denominator, result);
  case OPERATION_MULTIPLY:
    return sk_fraction_reduce(wide_product(left.numerator, right.numerator), denominator, result);
  case OPERATION_DIVIDE: return sk_fraction_reduce(first, second, result);
  case OPERATION_MODULO: break;
  }
  if (wide_is_zero(second)) return ARITHMETIC_DIVISION_BY_ZERO;
  const Wide rest = wide_remainder(first, second);
  const bool has_wrong_sign = !wide_is_zero(rest) && wide_is_negative(rest) != wide_is_negative(second);
  return sk_fraction_reduce(has_wrong_sign ? wide_sum(rest, second) : rest, denominator, result);
}

Arithmetic sk_fraction_power(Fraction base, int64_t exponent, Fraction *result) {
  Arithmetic problem = exponent < 0 ? sk_fraction_make(base.denominator, base.numerator, &base) : ARITHMETIC_OK;
  *result = whole_fraction(1);
  for (; exponent != 0 && problem == ARITHMETIC_OK; exponent /= 2) {
    if (exponent % 2) problem = sk_fraction_apply(OPERATION_MULTIPLY, *result, base, result);
    if (exponent / 2 && problem == ARITHMETIC_OK) problem = sk_fraction_apply(OPERATION_MULTIPLY, base, base, &base);
  }
  return problem;
}

Arithmetic sk_fraction_root(Fraction value, int64_t *result) {
  enum { MOST_BITS = 52 };
  if (value.denominator <= 0) return ARITHMETIC_DIVISION_BY_ZERO;
  if (value.numerator < 0) return ARITHMETIC_NEGATIVE_ROOT;
  const Wide square =
      wide_quotient(wide_product(value.numerator, (int64_t)MILLION * MILLION), wide_from(value.denominator));
  int64_t root = 0;
  for (int64_t bit = INT64_C(1) << MOST_BITS; bit; bit /= 2)
    root += wide_is_less(square, wide_product(root + bit, root + bit)) ? 0 : bit;
  *result = root;
  return ARITHMETIC_OK;
}

int32_t sk_fraction_compare(Fraction left, Fraction right) {
  const Wide first = wide_product(left.numerator, right.denominator);
  const Wide second = wide_product(right.numerator, left.denominator);
  return wide_is_less(second, first) - wide_is_less(first, second);
}

int64_t sk_fraction_round(Fraction value, Rounding rounding) {
  if (value.denominator <= 1) return value.numerator;
  int64_t whole = value.numerator / value.denominator;
  int64_t rest = value.numerator % value.denominator;
  if (rest < 0) {
    whole--;
    rest += value.denominator;
  }
  if (rounding == ROUND_UP) return whole + (rest > 0);
  return whole + (rounding == ROUND_NEAREST && rest >= value.denominator - rest);
}

const char *sk_fraction_format(Fraction value, char text[FRACTION_TEXT_SIZE]) {
  if (sk_fraction_make(value.numerator, value.denominator, &value) != ARITHMETIC_OK) value.denominator = 1;
  if (value.denominator == 1) {
    (void)snprintf(text, FRACTION_TEXT_SIZE, "%" PRId64, value.numerator);
  } else if (MILLION % value.denominator != 0) {
    (void)snprintf(text, FRACTION_TEXT_SIZE, "%" PRId64 "/%" PRId64, value.numerator, value.denominator);
  } else {
    const uint64_t magnitude = value.numerator < 0 ? 0 - (uint64_t)value.numerator : (uint64_t)value.numerator;
    const uint64_t denominator = (uint64_t)value.denominator;
    int length = snprintf(text, FRACTION_TEXT_SIZE, "%s%" PRIu64 ".%06" PRIu64, value.numerator < 0 ? "-" : "",
                          magnitude / denominator, magnitude % denominator * (MILLION / denominator));
    while (text[length - 1] == '0') text[--length] = '\0';
  }
  return text;
}

const char *sk_arithmetic_message(Arithmetic problem) {
  if (problem == ARITHMETIC_NEGATIVE_ROOT) return "a negative number has no square root";
  return problem == ARITHMETIC_OVERFLOW ? "overflow: the result does not fit the limit of 64 bits" : "division by zero";
}
