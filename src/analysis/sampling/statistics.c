/* Exact sums, and the intervals that follow from them. */
#include "analysis/sampling/statistics.h"

#include <math.h>

static const double NORMAL_95 = 1.959963984540054;

Wide fixed_point(Fraction value) {
  Wide scaled = value.numerator * ((Wide)1 << FIXED_POINT_BITS);
  if (value.denominator == 1) return scaled;
  Wide quotient = scaled / value.denominator;
  return quotient - (quotient * value.denominator > scaled);
}

void big_from_wide(mpz_t number, UnsignedWide value) { mpz_import(number, 1, 1, sizeof value, 0, 0, &value); }

void moments_init(Moments *moments) {
  moments->small_sum = 0;
  moments->small_squares = 0;
  mpz_inits(moments->fixed_sum, moments->fixed_squares, NULL);
}

void moments_free(Moments *moments) { mpz_clears(moments->fixed_sum, moments->fixed_squares, NULL); }

void moments_add_fixed(Moments *moments, Wide fixed) {
  /* A view of limbs on the stack spares every battle an allocation. */
  enum { LIMBS = sizeof(Wide) / sizeof(mp_limb_t) };
  UnsignedWide size = fixed < 0 ? -(UnsignedWide)fixed : (UnsignedWide)fixed;
  mp_limb_t limbs[LIMBS];
  for (int32_t i = 0; i < LIMBS; i++) limbs[i] = (mp_limb_t)(size >> (i * GMP_LIMB_BITS));
  mpz_t view;
  mpz_srcptr value = mpz_roinit_n(view, limbs, fixed < 0 ? -LIMBS : LIMBS);
  mpz_add(moments->fixed_sum, moments->fixed_sum, value);
  mpz_addmul(moments->fixed_squares, value, value);
}

void moments_add_many(Moments *moments, Fraction value, uint64_t count) {
  Moments one;
  mpz_t times;
  moments_init(&one);
  mpz_init(times);
  moments_add_fixed(&one, fixed_point(value));
  big_from_wide(times, count);
  mpz_addmul(moments->fixed_sum, one.fixed_sum, times);
  mpz_addmul(moments->fixed_squares, one.fixed_squares, times);
  mpz_clear(times);
  moments_free(&one);
}

bool moments_equal(const Moments *one, const Moments *other) {
  mpz_t sum, squares, other_sum, other_squares;
  mpz_inits(sum, squares, other_sum, other_squares, NULL);
  moments_get(one, sum, squares);
  moments_get(other, other_sum, other_squares);
  bool equal = mpz_cmp(sum, other_sum) == 0 && mpz_cmp(squares, other_squares) == 0;
  mpz_clears(sum, squares, other_sum, other_squares, NULL);
  return equal;
}

static void get_counts(const Moments *moments, mpz_t sum, mpz_t squares) {
  moments_get(moments, sum, squares);
  mpz_tdiv_q_2exp(sum, sum, FIXED_POINT_BITS);
  mpz_tdiv_q_2exp(squares, squares, 2 * (mp_bitcnt_t)FIXED_POINT_BITS);
}

bool moments_fit_counts(const Moments *moments, uint64_t fewest, uint64_t most) {
  mpz_t sum, squares, bound;
  mpz_inits(sum, squares, bound, NULL);
  moments_get(moments, sum, squares);
  bool fit =
      mpz_divisible_2exp_p(sum, FIXED_POINT_BITS) && mpz_divisible_2exp_p(squares, 2 * (mp_bitcnt_t)FIXED_POINT_BITS);
  get_counts(moments, sum, squares);
  big_from_wide(bound, fewest);
  /* A whole number and its square are both odd or both even. */
  fit = fit && mpz_cmp(sum, bound) >= 0 && mpz_cmp(squares, sum) >= 0 && mpz_congruent_2exp_p(sum, squares, 1);
  /* By Cauchy and Schwarz, squares <= sum^2 <= most * squares. */
  mpz_mul(sum, sum, sum);
  big_from_wide(bound, most);
  mpz_mul(bound, bound, squares);
  fit = fit && mpz_cmp(squares, sum) <= 0 && mpz_cmp(sum, bound) <= 0;
  mpz_clears(sum, squares, bound, NULL);
  return fit;
}

void moments_merge(Moments *moments, const Moments *more) {
  mpz_t sum, squares;
  mpz_inits(sum, squares, NULL);
  moments_get(more, sum, squares);
  mpz_add(moments->fixed_sum, moments->fixed_sum, sum);
  mpz_add(moments->fixed_squares, moments->fixed_squares, squares);
  mpz_clears(sum, squares, NULL);
}

void moments_get(const Moments *moments, mpz_t sum, mpz_t squares) {
  big_from_wide(sum, moments->small_sum);
  mpz_mul_2exp(sum, sum, FIXED_POINT_BITS);
  mpz_add(sum, sum, moments->fixed_sum);
  big_from_wide(squares, moments->small_squares);
  mpz_mul_2exp(squares, squares, 2 * (mp_bitcnt_t)FIXED_POINT_BITS);
  mpz_add(squares, squares, moments->fixed_squares);
}

Interval mean_interval_at(const Moments *moments, uint64_t count, double deviations) {
  if (count == 0) return (Interval){0};
  mpz_t sum, scatter, size;
  mpz_inits(sum, scatter, size, NULL);
  moments_get(moments, sum, scatter);
  /* count * squares - sum^2 is taken exactly: in doubles, a large mean would cancel a small variance away. */
  big_from_wide(size, count);
  mpz_mul(scatter, scatter, size);
  mpz_submul(scatter, sum, sum);
  double trials = (double)count;
  double mean = ldexp(mpz_get_d(sum), -FIXED_POINT_BITS) / trials;
  double margin = 0;
  if (count > 1 && mpz_sgn(scatter) > 0)
    margin = deviations * ldexp(sqrt(mpz_get_d(scatter) / (trials - 1)), -FIXED_POINT_BITS) / trials;
  mpz_clears(sum, scatter, size, NULL);
  return (Interval){mean, mean - margin, mean + margin};
}

Interval rate_interval_at(uint64_t hits, uint64_t trials, double deviations) {
  if (trials == 0) return (Interval){0, 0, 1};
  if (hits > trials) hits = trials;
  double count = (double)trials, rate = (double)hits / count, square = deviations * deviations;
  double centre = ((double)hits + square / 2) / (count + square);
  double margin = deviations * sqrt(count * rate * (1 - rate) + square / 4) / (count + square);
  return (Interval){rate, hits == 0 ? 0 : centre - margin, hits == trials ? 1 : centre + margin};
}

Interval mean_interval(const Moments *moments, uint64_t count) { return mean_interval_at(moments, count, NORMAL_95); }

Interval rate_interval(uint64_t hits, uint64_t trials) { return rate_interval_at(hits, trials, NORMAL_95); }

Interval share_interval(const Moments *parts, const Moments *wholes, UnsignedWide products, uint64_t count) {
  mpz_t part, part_squares, whole, whole_squares, cross, scatter;
  mpz_inits(part, part_squares, whole, whole_squares, cross, scatter, NULL);
  get_counts(parts, part, part_squares);
  get_counts(wholes, whole, whole_squares);
  /* The sum over battles of (whole * x - part * y)^2, taken exactly. */
  big_from_wide(cross, products);
  mpz_mul_2exp(cross, cross, 1);
  mpz_mul(scatter, whole, part_squares);
  mpz_submul(scatter, part, cross);
  mpz_mul(scatter, scatter, whole);
  mpz_mul(whole_squares, whole_squares, part);
  mpz_addmul(scatter, whole_squares, part);
  double total = fmax(1, mpz_get_d(whole)), share = fmin(1, mpz_get_d(part) / total), trials = (double)count;
  double margin = count < 2 ? 1 : NORMAL_95 * sqrt(fmax(0, mpz_get_d(scatter)) * trials / (trials - 1)) / total / total;
  mpz_clears(part, part_squares, whole, whole_squares, cross, scatter, NULL);
  return (Interval){share, fmax(0, share - margin), fmin(1, share + margin)};
}

Interval truth_interval(const Moments *moments, uint64_t count) {
  mpz_t sum, squares;
  mpz_inits(sum, squares, NULL);
  moments_get(moments, sum, squares);
  double hits = fmax(0, ldexp(mpz_get_d(sum), -FIXED_POINT_BITS));
  mpz_clears(sum, squares, NULL);
  return rate_interval(hits < (double)count ? (uint64_t)hits : count, count);
}
