/* A test is explored in doubles first. That settles most tests, and finds out cheaply which are too large. Fractions
 * are worked out only to report a failure or to check a mean that lies near an end of its range. */
#include "analysis/testing/verdict.h"

#include "analysis/exact/fractions.h"
#include "analysis/exact/odds.h"
#include "analysis/testing/trial.h"

#include <math.h>
#include <stdlib.h>

/* Rounding cannot move a mean by this share of the values' size. */
static const double ROUNDING_ERROR = 1e-9;

enum { EXACT_ALLOWANCE = 4 }; /* fractions make each state dearer */

static double bound_of(const MeasureRow *measure, int32_t end) {
  const Fraction bound = sk_measure_bound(measure, measure->expectation == EXPECT_EXACTLY ? 0 : end);
  return (double)bound.numerator / (double)bound.denominator;
}

static bool overlaps(const MeasureRow *measure, double low, double high) {
  return high >= bound_of(measure, 0) && low <= bound_of(measure, 1);
}

static double rounding_error(const Distribution *distribution) {
  double size = 0;
  for (const Share *share = distribution->shares; share < distribution->shares + distribution->count; share++)
    size += fabs((double)share->value.numerator / (double)share->value.denominator) * mpq_get_d(share->probability);
  return size * ROUNDING_ERROR;
}

static bool needs_fractions(const Encounter *test, const Odds *odds) {
  for (int32_t i = 0; i < odds->measure_count; i++) {
    const MeasureRow *measure = &test->measures.rows[i];
    if (measure->expectation == EXPECT_NOTHING) continue;
    const double mean = mpq_get_d(odds->measures[i].mean), error = rounding_error(&odds->measures[i]);
    if (mean - error <= bound_of(measure, 0) || mean + error >= bound_of(measure, 1)) return true;
  }
  return odds->fault_count > 0;
}

static bool mean_holds(const MeasureRow *measure, const Distribution *distribution, bool exact) {
  if (!exact) {
    const double mean = mpq_get_d(distribution->mean), error = rounding_error(distribution);
    return overlaps(measure, mean - error, mean + error);
  }
  mpq_t low, high;
  mpq_inits(low, high, NULL);
  rational_set(low, sk_measure_bound(measure, 0));
  rational_set(high, sk_measure_bound(measure, measure->expectation == EXPECT_BETWEEN));
  const bool holds = mpq_cmp(distribution->mean, low) >= 0 && mpq_cmp(distribution->mean, high) <= 0;
  mpq_clears(low, high, NULL);
  return holds;
}

static Miss *add_miss(Verdict *verdict, const MeasureRow *measure) {
  Miss *miss = &verdict->misses[verdict->miss_count++];
  miss->measure = measure;
  mpq_init(miss->mean);
  return miss;
}

static void take_faults(Verdict *verdict, Fault **faults, int32_t *count) {
  verdict->faults = *faults;
  verdict->fault_count = *count;
  *faults = NULL;
  *count = 0;
}

static void judge_odds(const Encounter *test, Odds *odds, Verdict *verdict) {
  verdict->chances = odds->exact ? CHANCES_EXACT : CHANCES_ROUNDED;
  take_faults(verdict, &odds->faults, &odds->fault_count);
  for (int32_t i = 0; i < odds->measure_count && verdict->fault_count == 0; i++) {
    const MeasureRow *measure = &test->measures.rows[i];
    if (measure->expectation != EXPECT_NOTHING && !mean_holds(measure, &odds->measures[i], odds->exact))
      mpq_set(add_miss(verdict, measure)->mean, odds->measures[i].mean);
  }
}

static void judge_trial(const Encounter *test, Trial *trial, Verdict *verdict) {
  verdict->chances = CHANCES_SAMPLED;
  verdict->runs = trial->runs;
  take_faults(verdict, &trial->faults, &trial->fault_count);
  for (int32_t i = 0; i < test->measures.count && verdict->fault_count == 0; i++) {
    const MeasureRow *measure = &test->measures.rows[i];
    const Interval mean = trial->means[i];
    /* A measure that never varies has an interval of no width, which rounding alone could make miss. */
    const double error = (fabs(mean.value) + 1) * ROUNDING_ERROR;
    if (measure->expectation == EXPECT_NOTHING || overlaps(measure, mean.low - error, mean.high + error)) continue;
    Miss *miss = add_miss(verdict, measure);
    mpq_set_d(miss->mean, mean.value);
    miss->interval = mean;
  }
}

static sk_status judge_sample(const sk_program *program, int32_t index, const TestOptions *options, Odds *partial,
                              Verdict *verdict) {
  Trial trial;
  const sk_status status = trial_run(program, index, options, &trial);
  if (partial && partial->fault_count > 0 && trial.fault_count == 0) {
    verdict->chances = CHANCES_AT_LEAST;
    take_faults(verdict, &partial->faults, &partial->fault_count);
  } else if (status == SK_OK) {
    const Encounter test = sk_encounter_at(program, index);
    judge_trial(&test, &trial, verdict);
  }
  trial_free(&trial);
  return status;
}

sk_status judge_test(const sk_program *program, int32_t index, const TestOptions *options, Verdict *verdict) {
  const Encounter joined = sk_encounter_at(program, index), *test = &joined;
  *verdict = (Verdict){.misses = calloc((size_t)test->measures.count + 1, sizeof(Miss))};
  if (!verdict->misses) return SK_ERROR_MEMORY;
  const int64_t states = options->max_states ? options->max_states : DEFAULT_TEST_STATES;
  OddsOptions limits = {
      .max_states = states, .max_steps = options->max_steps, .keep_partial = true, .every_path = true};
  Odds *rounded = NULL, *exact = NULL;
  sk_status status = odds_of_encounter(program, index, &limits, &rounded);
  if (status == SK_ERROR_LIMIT || (status == SK_OK && rounded->partial)) {
    status = judge_sample(program, index, options, rounded, verdict);
  } else if (status == SK_OK) {
    limits = (OddsOptions){.exact = true,
                           .max_states = states < INT64_MAX / EXACT_ALLOWANCE ? states * EXACT_ALLOWANCE : states,
                           .max_steps = options->max_steps};
    const bool has_fractions =
        needs_fractions(test, rounded) && odds_of_encounter(program, index, &limits, &exact) == SK_OK;
    judge_odds(test, has_fractions ? exact : rounded, verdict);
  }
  odds_free(rounded);
  odds_free(exact);
  return status;
}

void verdict_free(Verdict *verdict) {
  faults_free(verdict->faults, verdict->fault_count);
  for (int32_t i = 0; i < verdict->miss_count; i++) mpq_clear(verdict->misses[i].mean);
  free(verdict->misses);
}
