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
typedef enum { ARITHMETIC_OK, ARITHMETIC_OVERFLOW, ARITHMETIC_DIVISION_BY_ZERO } Arithmetic;
typedef enum { OPERATION_ADD, OPERATION_SUBTRACT, OPERATION_MULTIPLY, OPERATION_DIVIDE, OPERATION_MODULO } Operation;

enum { FRACTION_TEXT_SIZE = 48 };

static inline Fraction whole_fraction(int64_t value) { return (Fraction){value, 1}; }

uint64_t sk_common_divisor(uint64_t left, uint64_t right);
Arithmetic sk_fraction_reduce(Wide numerator, Wide denominator, Fraction *result);
Arithmetic sk_fraction_make(int64_t numerator, int64_t denominator, Fraction *result);
Arithmetic sk_fraction_apply(Operation operation, Fraction left, Fraction right, Fraction *result);
/* -1, 0 or 1. */
int32_t sk_fraction_compare(Fraction left, Fraction right);
int64_t sk_fraction_round(Fraction value, Rounding rounding);
/* Writes "3", "2.5" or "1/3", and returns `text`. */
const char *sk_fraction_format(Fraction value, char text[FRACTION_TEXT_SIZE]);
const char *sk_arithmetic_message(Arithmetic problem);

#endif
