/* Weights as GMP's fractions: `fraction` points to an mpq_t. They are not kept in lowest terms, because paths that meet
 * have mostly rolled the same dice, and then adding them takes no division. */
#ifndef SKIRMISH_ANALYSIS_EXACT_FRACTIONS_H
#define SKIRMISH_ANALYSIS_EXACT_FRACTIONS_H

#include "analysis/exact/weight.h"
#include "base/fraction.h"

#include <gmp.h>

extern const Fractions FRACTIONS;

/* In lowest terms. */
void weight_get(const Fractions *exact, const Weight *weight, mpq_t result);
void rational_set(mpq_t result, Fraction value);

#endif
