/* Instructions that work out numbers. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_NUMBERS_H
#define SKIRMISH_VM_INSTRUCTIONS_NUMBERS_H

#include "vm/instructions/dispatch.h"

static ALWAYS_INLINE int64_t floor_quotient(int64_t value, int32_t divisor) {
  if (!UNLIKELY((uint64_t)value > UINT32_MAX)) return (uint32_t)value / (uint32_t)divisor;
  return value / divisor - (value % divisor < 0);
}

static ALWAYS_INLINE const Instruction *give_fraction(HANDLER_PARAMETERS, Fraction result) {
  R(a) = result.numerator;
  R(b) = result.denominator;
  NEXT();
}

static OUT_OF_LINE const Instruction *apply_to_fractions(HANDLER_PARAMETERS, Operation operation, Fraction right) {
  Fraction small, reduced;
  if (!UNLIKELY(!apply_to_small_fractions(operation, FRACTION(c, d), right, &small)))
    return give_fraction(battle, at, registers, small);
  CHECKED(sk_fraction_apply(operation, FRACTION(c, d), right, &reduced));
  return give_fraction(battle, at, registers, reduced);
}

/* clang-format off */
DO(CONSTANT) { R(a) = at->k; NEXT(); }
DO(WIDE) { R(a) = (int64_t)((uint64_t)(uint32_t)at->k << 32 | (uint32_t)at->j); NEXT(); }
/* Not wrapped to this battle's slots, since its quick step serves every battle. A handle is wrapped where it is used. */
DO(UNIT) { R(a) = (int64_t)(at->k & (2 * MAX_UNITS - 1)) << UNIT_SHIFT(world); NEXT(); }
DO(MOVE) { R(a) = R(b); NEXT(); }
DO(AFFINE) { R(a) = weighted(R(b), at->k, at->j, 1); NEXT(); }
DO(LOAD) { R(a) = weighted(FIELD(b, c), at->k, at->j, 1); NEXT(); }
DO(SUM) { R(a) = weighted(R(b), at->k, R(c), at->j); NEXT(); }
DO(SUM_FIELD) { R(a) = weighted(R(b), at->k, FIELD(c, d), at->j); NEXT(); }
DO(SUM_FIELDS) { R(a) = weighted(FIELD(b, c), at->k, FIELD(d, e), at->j); NEXT(); }
DO(MODIFY) {
  const int64_t holds = -(int64_t)(FIELD(c, d) > 0);
  R(a) = weighted(R(b), at->j + (((int64_t)at->k - at->j) & holds), (int16_t)at->e & holds, 1);
  NEXT();
}
DO(ADD) { CHECKED(sum_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(SUBTRACT) { CHECKED(difference_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(MULTIPLY) { CHECKED(product_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(QUOTIENT) { R(a) = floor_quotient(weighted(R(b), at->c, at->k, 1), at->j); NEXT(); }
DO(SHIFT) { R(a) = weighted(R(b), at->c, at->k, 1) >> at->d; NEXT(); }
DO(MODULO) {
  const int64_t value = weighted(R(b), 1, at->j, 1);
  R(a) = weighted(value, 1, floor_quotient(value, at->k), -at->k);
  NEXT();
}
DO(MINIMUM) { R(a) = lesser(R(b), R(c)); NEXT(); }
DO(MAXIMUM) { R(a) = greater(R(b), R(c)); NEXT(); }
DO(AT_MOST) { R(a) = lesser(weighted(R(b), 1, at->j, 1), at->k); NEXT(); }
DO(AT_LEAST) { R(a) = greater(weighted(R(b), 1, at->j, 1), at->k); NEXT(); }
DO(KEEP_LOWEST) { keep_lowest(&R(a), &R(b), R(c), R(d), at->e ? -1 : 0); NEXT(); }
DO(LOOKUP) { R(a) = number_at(world->rules, at->k, R(b)); NEXT(); }
DO(LOOKUP_FIELDS) {
  R(a) = number_at(world->rules, at->k, weighted(weighted(FIELD(b, e), at->j, FIELD(b, d), 1), at->j, FIELD(b, c), 1));
  NEXT();
}
DO(FRACTION) {
  Fraction reduced;
  if (!UNLIKELY(R(d) <= 0)) return give_fraction(battle, at, registers, FRACTION(c, d));
  CHECKED(sk_fraction_make(R(c), R(d), &reduced));
  return give_fraction(battle, at, registers, reduced);
}
DO(FRACTION_ADD) { return apply_to_fractions(battle, at, registers, OPERATION_ADD, FRACTION(e, k)); }
DO(FRACTION_SUBTRACT) { return apply_to_fractions(battle, at, registers, OPERATION_SUBTRACT, FRACTION(e, k)); }
DO(FRACTION_MULTIPLY) { return apply_to_fractions(battle, at, registers, OPERATION_MULTIPLY, FRACTION(e, k)); }
DO(FRACTION_DIVIDE) { return apply_to_fractions(battle, at, registers, OPERATION_DIVIDE, FRACTION(e, k)); }
DO(FRACTION_MODULO) { return apply_to_fractions(battle, at, registers, OPERATION_MODULO, FRACTION(e, k)); }
DO(FRACTION_SCALE) { return apply_to_fractions(battle, at, registers, OPERATION_MULTIPLY, (Fraction){at->k, at->j}); }
DO(FRACTION_TIMES) { return apply_to_fractions(battle, at, registers, OPERATION_MULTIPLY, (Fraction){weighted(R(e), 1, at->j, 1), at->k}); }
DO(FRACTION_OVER) { return apply_to_fractions(battle, at, registers, OPERATION_DIVIDE, (Fraction){weighted(R(e), 1, at->j, 1), at->k}); }
DO(FRACTION_COMPARE) { R(a) = compare_fractions(FRACTION(c, d), FRACTION(e, k)); NEXT(); }
DO(FRACTION_ROUND) { R(a) = round_fraction(FRACTION(c, d), (Rounding)at->b); NEXT(); }
DO(FITS) {
  if (UNLIKELY(!fits_32_bits(R(a)))) HALT(does_not_fit(battle, at, R(a)));
  NEXT();
}
DO(POWER) {
  Fraction result;
  CHECKED(sk_fraction_power(FRACTION(c, d), R(e), &result));
  return give_fraction(battle, at, registers, result);
}
DO(ROOT) { CHECKED(sk_fraction_root(FRACTION(c, d), &R(a))); NEXT(); }
/* clang-format on */

#endif
