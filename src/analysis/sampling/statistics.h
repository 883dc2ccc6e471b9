/* Estimates with 95% intervals, from sums that come out the same in whatever order they are added. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_STATISTICS_H
#define SKIRMISH_ANALYSIS_SAMPLING_STATISTICS_H

#include "base/fraction.h"

#include <gmp.h>

typedef struct {
  double value, low, high;
} Interval;

/* The sum of some values and of their squares. Small whole values, which are nearly all, take the two machine
 * integers while those have room; the others are cut to FIXED_POINT_BITS binary places and take the two big ones. */
typedef struct {
  uint64_t small_sum, small_squares;
  mpz_t fixed_sum, fixed_squares;
} Moments;

enum { FIXED_POINT_BITS = 64 };

/* The value times 2^FIXED_POINT_BITS, rounded down. */
Wide fixed_point(Fraction value);
void big_from_wide(mpz_t number, UnsignedWide value);

void moments_init(Moments *moments);
void moments_free(Moments *moments);
void moments_add_fixed(Moments *moments, Wide fixed);
void moments_add_many(Moments *moments, Fraction value, uint64_t count);
bool moments_equal(const Moments *one, const Moments *other);
/* Whether they could be the sums of whole numbers, none negative, of which from `fewest` to `most` are above 0. */
bool moments_fit_counts(const Moments *moments, uint64_t fewest, uint64_t most);
void moments_merge(Moments *moments, const Moments *more);
/* Sets two initialised numbers to the whole of both sums, in fixed point. */
void moments_get(const Moments *moments, mpz_t sum, mpz_t squares);

static inline void moments_add(Moments *moments, Fraction value) {
  uint64_t whole = (uint64_t)value.numerator;
  if (value.denominator == 1 && whole <= INT32_MAX && moments->small_squares <= INT64_MAX) {
    moments->small_sum += whole;
    moments->small_squares += whole * whole;
  } else {
    moments_add_fixed(moments, fixed_point(value));
  }
}

/* The mean of `count` values, with the normal interval. All 0 if there are none. */
Interval mean_interval(const Moments *moments, uint64_t count);
/* A rate, with Wilson's interval. */
Interval rate_interval(uint64_t hits, uint64_t trials);
/* The same, of values that are all 0 or 1. */
Interval truth_interval(const Moments *moments, uint64_t count);
/* The share that the sum of some counts is of the sum of others, with the interval that the delta method gives. Each of
 * `count` battles gave one of each; `products` is the sum of their products. */
Interval share_interval(const Moments *parts, const Moments *wholes, UnsignedWide products, uint64_t count);
/* At another confidence: so many standard deviations to either side. */
Interval mean_interval_at(const Moments *moments, uint64_t count, double deviations);
Interval rate_interval_at(uint64_t hits, uint64_t trials, double deviations);

#endif
