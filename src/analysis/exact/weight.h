/* A probability: a double or, when `exact`, a fraction. Fractions are not kept in lowest terms, because paths that meet
 * have mostly rolled the same dice, and then adding them takes no division. A weight may be moved with memcpy. */
#ifndef SKIRMISH_ANALYSIS_EXACT_WEIGHT_H
#define SKIRMISH_ANALYSIS_EXACT_WEIGHT_H

#include "base/fraction.h"

#include <gmp.h>

typedef union {
  double approximate;
  mpq_t fraction;
} Weight;

/* Starts at 0. */
void weight_init(bool exact, Weight *weight);
void weight_clear(bool exact, Weight *weight);
void weight_set(bool exact, Weight *weight, const mpz_t numerator, const mpz_t denominator);
void weight_set_ratio(bool exact, Weight *weight, int64_t numerator, int64_t denominator);
void weight_add(bool exact, Weight *sum, const Weight *part);
void weight_multiply(bool exact, Weight *product, const Weight *left, const Weight *right);
void weight_reduce(bool exact, Weight *weight);
/* The machine words that GMP holds for it. */
int64_t weight_words(bool exact, const Weight *weight);
/* In lowest terms. */
void weight_get(bool exact, const Weight *weight, mpq_t result);

void rational_set(mpq_t result, Fraction value);

#endif
