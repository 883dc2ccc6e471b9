/* Exact numbers. The compiler folds constants with the same routines that the VM runs, so the two cannot differ. */
#ifndef SKIRMISH_BASE_FRACTION_H
#define SKIRMISH_BASE_FRACTION_H

#include "base/wide.h"

#include <stddef.h>

/* Results are in lowest terms with a positive denominator. Operands need only the positive denominator. */
typedef struct {
  int64_t numerator, denominator;
} Fraction;

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_NEAREST } Rounding;
typedef enum { ARITHMETIC_OK, ARITHMETIC_OVERFLOW, ARITHMETIC_DIVISION_BY_ZERO, ARITHMETIC_NEGATIVE_ROOT } Arithmetic;
typedef enum { OPERATION_ADD, OPERATION_SUBTRACT, OPERATION_MULTIPLY, OPERATION_DIVIDE, OPERATION_MODULO } Operation;

enum { FRACTION_TEXT_SIZE = 48, MILLION = 1000000 };

static inline Fraction whole_fraction(int64_t value) { return (Fraction){value, 1}; }

uint64_t sk_common_divisor(uint64_t left, uint64_t right);
Arithmetic sk_fraction_reduce(Wide numerator, Wide denominator, Fraction *result);
Arithmetic sk_fraction_make(int64_t numerator, int64_t denominator, Fraction *result);
Arithmetic sk_fraction_apply(Operation operation, Fraction left, Fraction right, Fraction *result);
Arithmetic sk_fraction_power(Fraction base, int64_t exponent, Fraction *result);
/* In millionths, rounded down. */
Arithmetic sk_fraction_root(Fraction value, int64_t *result);
/* -1, 0 or 1. */
int32_t sk_fraction_compare(Fraction left, Fraction right);
int64_t sk_fraction_round(Fraction value, Rounding rounding);
/* Writes "3", "2.5" or "1/3", and returns `text`. */
const char *sk_fraction_format(Fraction value, char text[FRACTION_TEXT_SIZE]);
const char *sk_arithmetic_message(Arithmetic problem);

/* sk_fraction_compare and sk_fraction_round, with the usual case in line. */
static ALWAYS_INLINE int32_t compare_fractions(Fraction left, Fraction right) {
  int64_t one;
  int64_t other;
  if (UNLIKELY(product_overflows(left.numerator, right.denominator, &one) ||
               product_overflows(right.numerator, left.denominator, &other)))
    return sk_fraction_compare(left, right);
  return (one > other) - (one < other);
}

static ALWAYS_INLINE bool rounds_simply(Fraction value) { return value.numerator >= 0 && value.denominator > 0; }

static ALWAYS_INLINE int64_t round_simply(Fraction value, Rounding rounding) {
  const uint64_t divisor = (uint64_t)value.denominator;
  const uint64_t bias = !UNLIKELY(rounding != ROUND_DOWN) ? 0 : rounding == ROUND_UP ? divisor - 1 : divisor / 2;
  return (int64_t)(((uint64_t)value.numerator + bias) / divisor);
}

static ALWAYS_INLINE int64_t round_fraction(Fraction value, Rounding rounding) {
  return UNLIKELY(!rounds_simply(value)) ? sk_fraction_round(value, rounding) : round_simply(value, rounding);
}

/* Finding lowest terms costs more than all the rest, so this leaves it until the parts outgrow 64 bits. */
static ALWAYS_INLINE bool apply_to_small_fractions(Operation operation, Fraction left, Fraction right,
                                                   Fraction *result) {
  if (operation == OPERATION_DIVIDE) right = (Fraction){right.denominator, right.numerator};
  if (operation == OPERATION_MODULO || product_overflows(left.denominator, right.denominator, &result->denominator) ||
      result->denominator <= 0)
    return false;
  if (operation >= OPERATION_MULTIPLY) return !product_overflows(left.numerator, right.numerator, &result->numerator);
  int64_t first;
  int64_t second;
  return !product_overflows(left.numerator, right.denominator, &first) &&
         !product_overflows(right.numerator, left.denominator, &second) &&
         !(operation == OPERATION_ADD ? sum_overflows(first, second, &result->numerator)
                                      : difference_overflows(first, second, &result->numerator));
}

#endif
