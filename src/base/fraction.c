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

static UnsignedWide wide_common_divisor(UnsignedWide left, UnsignedWide right) {
  while ((left | right) >> 64 != 0) {
    if (right == 0) return left;
    const UnsignedWide rest = left % right;
    left = right;
    right = rest;
  }
  return sk_common_divisor((uint64_t)left, (uint64_t)right);
}

static bool fits(Wide value) { return value >= INT64_MIN && value <= INT64_MAX; }

Arithmetic sk_fraction_make(Wide numerator, Wide denominator, Fraction *result) {
  if (denominator == 0) return ARITHMETIC_DIVISION_BY_ZERO;
  if (denominator < 0) {
    numerator = -numerator;
    denominator = -denominator;
  }
  if (denominator != 1) {
    const Wide magnitude = numerator < 0 ? -numerator : numerator;
    const Wide divisor = (Wide)wide_common_divisor((UnsignedWide)magnitude, (UnsignedWide)denominator);
    if (fits(numerator) && fits(denominator)) {
      /* A 128-bit division is a library call, and most values are small. */
      *result = (Fraction){(int64_t)numerator / (int64_t)divisor, (int64_t)denominator / (int64_t)divisor};
      return ARITHMETIC_OK;
    }
    numerator /= divisor;
    denominator /= divisor;
  }
  if (!fits(numerator) || !fits(denominator)) return ARITHMETIC_OVERFLOW;
  *result = (Fraction){(int64_t)numerator, (int64_t)denominator};
  return ARITHMETIC_OK;
}

Arithmetic sk_fraction_apply(Operation operation, Fraction left, Fraction right, Fraction *result) {
  if (left.denominator <= 0 || right.denominator <= 0) return ARITHMETIC_DIVISION_BY_ZERO;
  const Wide first = (Wide)left.numerator * right.denominator;
  const Wide second = (Wide)right.numerator * left.denominator;
  const Wide denominator = (Wide)left.denominator * right.denominator;
  switch (operation) {
  case OPERATION_ADD: return sk_fraction_make(first + second, denominator, result);
  case OPERATION_SUBTRACT: return sk_fraction_make(first - second, denominator, result);
  case OPERATION_MULTIPLY: return sk_fraction_make((Wide)left.numerator * right.numerator, denominator, result);
  case OPERATION_DIVIDE: return sk_fraction_make(first, second, result);
  case OPERATION_MODULO: break;
  }
  if (second == 0) return ARITHMETIC_DIVISION_BY_ZERO;
  const Wide rest = first % second;
  return sk_fraction_make(rest != 0 && (rest < 0) != (second < 0) ? rest + second : rest, denominator, result);
}

int32_t sk_fraction_compare(Fraction left, Fraction right) {
  const Wide first = (Wide)left.numerator * right.denominator;
  const Wide second = (Wide)right.numerator * left.denominator;
  return (first > second) - (first < second);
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
  enum { MILLION = 1000000 };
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
  return problem == ARITHMETIC_OVERFLOW ? "overflow: the result does not fit the limit of 64 bits" : "division by zero";
}
