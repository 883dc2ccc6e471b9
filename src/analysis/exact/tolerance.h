/* Picks states that are too unlikely to be worth following, up to a set probability in all. */
#ifndef SKIRMISH_ANALYSIS_EXACT_TOLERANCE_H
#define SKIRMISH_ANALYSIS_EXACT_TOLERANCE_H

#include "analysis/exact/weight.h"

typedef struct {
  const Fractions *exact;
  double left; /* of the probability that may be dropped */
  double shares;
  Weight dropped;
} Tolerance;

static inline void tolerance_start(Tolerance *tolerance, const Fractions *exact, double probability) {
  enum { FIRST_SHARES = 1000 };
  *tolerance = (Tolerance){.exact = exact, .left = probability, .shares = FIRST_SHARES};
  weight_init(exact, &tolerance->dropped);
}

static inline void tolerance_free(Tolerance *tolerance) { weight_clear(tolerance->exact, &tolerance->dropped); }

/* One threshold for all states would save most, but the right one depends on how many there will be. Expecting as many
 * drops to come as there have been stays close to it, and can never use up what is left. */
static inline bool tolerance_drops(Tolerance *tolerance, const Weight *weight) {
  const double probability = weight_estimate(tolerance->exact, weight);
  if (probability * tolerance->shares >= tolerance->left) return false;
  tolerance->left -= probability;
  tolerance->shares++;
  weight_add(tolerance->exact, &tolerance->dropped, weight);
  return true;
}

#endif
