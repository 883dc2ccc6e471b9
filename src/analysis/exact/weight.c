/* Arithmetic on probabilities, in doubles or in GMP's integers. */
#include "analysis/exact/weight.h"

#include <math.h>

/* GMP takes its small operands as long, which has only 32 bits on Windows and in WebAssembly. */
static void set_integer(mpz_t result, int64_t value) {
  const uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  mpz_import(result, 1, 1, sizeof size, 0, 0, &size);
  if (value < 0) mpz_neg(result, result);
}

static void set_ratio(mpq_t result, int64_t numerator, int64_t denominator) {
  set_integer(mpq_numref(result), numerator);
  set_integer(mpq_denref(result), denominator);
}

void weight_init(bool exact, Weight *weight) {
  if (exact)
    mpq_init(weight->fraction);
  else
    weight->approximate = 0;
}

void weight_clear(bool exact, Weight *weight) {
  if (exact) mpq_clear(weight->fraction);
}

void weight_set(bool exact, Weight *weight, const mpz_t numerator, const mpz_t denominator) {
  if (exact) {
    mpq_set_num(weight->fraction, numerator);
    mpq_set_den(weight->fraction, denominator);
    return;
  }
  /* Either may be beyond the range of a double. */
  long above, below;
  const double ratio = mpz_get_d_2exp(&above, numerator) / mpz_get_d_2exp(&below, denominator);
  weight->approximate = scalbln(ratio, above - below);
}

void weight_set_ratio(bool exact, Weight *weight, int64_t numerator, int64_t denominator) {
  if (exact)
    set_ratio(weight->fraction, numerator, denominator);
  else
    weight->approximate = (double)numerator / (double)denominator;
}

static void add_fractions(mpq_t sum, const mpq_t part) {
  mpz_ptr numerator = mpq_numref(sum), denominator = mpq_denref(sum);
  if (mpz_sgn(numerator) == 0) {
    mpz_set(numerator, mpq_numref(part));
    mpz_set(denominator, mpq_denref(part));
  } else if (mpz_cmp(denominator, mpq_denref(part)) == 0) {
    mpz_add(numerator, numerator, mpq_numref(part));
  } else {
    mpz_t common, factor;
    mpz_inits(common, factor, NULL);
    mpz_gcd(common, denominator, mpq_denref(part));
    mpz_divexact(factor, mpq_denref(part), common);
    mpz_divexact(common, denominator, common);
    mpz_mul(numerator, numerator, factor);
    mpz_mul(denominator, denominator, factor);
    mpz_addmul(numerator, mpq_numref(part), common);
    mpz_clears(common, factor, NULL);
  }
}

void weight_add(bool exact, Weight *sum, const Weight *part) {
  if (exact)
    add_fractions(sum->fraction, part->fraction);
  else
    sum->approximate += part->approximate;
}

void weight_multiply(bool exact, Weight *product, const Weight *left, const Weight *right) {
  if (exact) {
    mpz_mul(mpq_numref(product->fraction), mpq_numref(left->fraction), mpq_numref(right->fraction));
    mpz_mul(mpq_denref(product->fraction), mpq_denref(left->fraction), mpq_denref(right->fraction));
  } else {
    product->approximate = left->approximate * right->approximate;
  }
}

void weight_reduce(bool exact, Weight *weight) {
  if (exact) mpq_canonicalize(weight->fraction);
}

int64_t weight_words(bool exact, const Weight *weight) {
  enum { ALLOCATOR_WORDS = 6 };
  if (!exact) return 0;
  return (int64_t)(mpz_size(mpq_numref(weight->fraction)) + mpz_size(mpq_denref(weight->fraction))) + ALLOCATOR_WORDS;
}

void weight_get(bool exact, const Weight *weight, mpq_t result) {
  if (exact) {
    mpq_set_num(result, mpq_numref(weight->fraction));
    mpq_set_den(result, mpq_denref(weight->fraction));
    mpq_canonicalize(result);
  } else {
    mpq_set_d(result, weight->approximate);
  }
}

void rational_set(mpq_t result, Fraction value) {
  set_ratio(result, value.numerator, value.denominator);
  mpq_canonicalize(result);
}
