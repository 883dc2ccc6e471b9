/* The sums behind a simulation: exact, bounded, and the same in any order. */
#include "analysis/sampling/histogram.h"
#include "analysis/sampling/statistics.h"
#include "report/balance/buckets.h"
#include "suite.h"
#include "vm/random.h"

#include <stdlib.h>

enum { VALUE_COUNT = 20000, PART_COUNT = 7 };

typedef enum { FEW, WIDE, FRACTIONS, EXTREMES, OUTLIER, SHAPE_COUNT } Shape;

static Fraction draw_value(Generator *generator, Shape shape) {
  int64_t any = (int64_t)generator_next(generator);
  Fraction value = whole_fraction(shape == FEW ? any % 20 : any % 100000);
  if (shape == FRACTIONS) sk_fraction_make(any % 1000, (int64_t)(generator_next(generator) % 999) + 1, &value);
  if (shape == EXTREMES) value.numerator = any % 50 == 0 ? INT64_MIN : any % 50 == 1 ? INT64_MAX : any;
  if (shape == OUTLIER && any % 5000 == 0) value.numerator = INT64_MAX;
  return value;
}

static Fraction *draw_values(Shape shape) {
  Generator generator;
  generator_seed(&generator, shape);
  Fraction *values = calloc(VALUE_COUNT, sizeof *values);
  for (int32_t i = 0; i < VALUE_COUNT; i++) values[i] = draw_value(&generator, shape);
  return values;
}

/* Adds every `step`th value, from the last backwards. */
static Histogram histogram_of(const Fraction *values, int32_t last, int32_t step) {
  Histogram histogram = {0};
  bool added = true;
  for (int32_t i = last; i >= 0; i -= step) added &= histogram_add(&histogram, values[i], (uint64_t)i);
  ck_assert(added);
  return histogram;
}

START_TEST(a_histogram_is_the_same_however_it_is_split) {
  Fraction *values = draw_values((Shape)_i);
  Histogram whole = histogram_of(values, VALUE_COUNT - 1, 1), joined = {0};
  for (int32_t i = 1; i <= PART_COUNT; i++) {
    Histogram part = histogram_of(values, VALUE_COUNT - i, PART_COUNT);
    ck_assert(histogram_merge(&joined, &part));
    histogram_free(&part);
  }
  ck_assert_uint_eq(joined.total, VALUE_COUNT);
  ck_assert_int_le(whole.bin_count, MAX_BINS);
  ck_assert_int_eq(whole.bin_count, joined.bin_count);
  ck_assert_int_eq(whole.coarseness > 0, _i != FEW);
  Bin *expected = histogram_bins(&whole), *actual = histogram_bins(&joined);
  ck_assert_mem_eq(expected, actual, (size_t)whole.bin_count * sizeof *actual);
  for (int32_t i = 1; i < whole.bin_count; i++)
    ck_assert_int_lt(sk_fraction_compare(actual[i - 1].greatest, actual[i].least), 0);
  free(expected);
  free(actual);
  histogram_free(&whole);
  histogram_free(&joined);
  free(values);
}

START_TEST(values_stay_apart_up_to_the_limit) {
  Histogram histogram = {0};
  for (int64_t i = 0; i < MAX_BINS; i++) histogram_add(&histogram, whole_fraction(i), 0);
  ck_assert_int_eq(histogram.bin_count, MAX_BINS);
  ck_assert(histogram_add(&histogram, whole_fraction(MAX_BINS), 0));
  ck_assert_int_eq(histogram.bin_count, MAX_BINS / 2 + 1);
  histogram_free(&histogram);
}

START_TEST(buckets_lose_no_probability) {
  Fraction *values = draw_values((Shape)_i);
  Histogram histogram = histogram_of(values, VALUE_COUNT - 1, 1);
  Bin *bins = histogram_bins(&histogram);
  Spread spread = {.bars = calloc(MAX_BINS, sizeof(Bar)), .count = histogram.bin_count};
  for (int32_t i = 0; i < spread.count; i++)
    spread.bars[i] = (Bar){bins[i].least, bins[i].greatest, {.value = (double)bins[i].count / VALUE_COUNT}};
  for (int32_t most = 4; most <= MAX_BUCKETS; most += 12) {
    Buckets buckets;
    fill_buckets(&buckets, &spread, most, false);
    double sum = 0;
    for (int32_t i = 0; i < buckets.count; i++) sum += buckets.buckets[i].probability;
    ck_assert_double_eq_tol(sum, 1, 1e-9);
    ck_assert_int_le(buckets.count, most + 2);
  }
  free(spread.bars);
  free(bins);
  histogram_free(&histogram);
  free(values);
}

/* 1, 2, 3, 4, 5 have a standard error of the root of 1/2. */
START_TEST(a_mean_keeps_its_interval_at_any_size) {
  static const struct {
    int64_t offset, denominator;
  } scales[] = {{0, 1}, {-10, 1}, {INT32_MAX - 5, 1}, {1000000000000, 1}, {0, 7}, {-100, 7}};
  double denominator = (double)scales[_i].denominator;
  Moments odd, even;
  moments_init(&odd);
  moments_init(&even);
  for (int64_t i = 1; i <= 5; i++)
    moments_add(i % 2 ? &odd : &even, (Fraction){scales[_i].offset + i, scales[_i].denominator});
  moments_merge(&odd, &even);
  Interval mean = mean_interval(&odd, 5);
  ck_assert_double_eq_tol(mean.value * denominator, (double)scales[_i].offset + 3, 1e-9);
  ck_assert_double_eq_tol((mean.high - mean.low) / 2 * denominator, 1.385904, 1e-3);
  moments_free(&odd);
  moments_free(&even);
}

START_TEST(sums_outgrow_a_machine_word) {
  Moments moments;
  moments_init(&moments);
  for (int64_t i = 0; i < 101; i++) moments_add(&moments, whole_fraction(INT32_MAX - i));
  Interval mean = mean_interval(&moments, 101);
  ck_assert_double_eq(mean.value, INT32_MAX - 50);
  ck_assert_double_eq_tol(mean.high - mean.value, 5.714228, 1e-5); /* 1.96 times the root of 102 / 12 */
  moments_free(&moments);
}

/* The ends of Wilson's interval are the rates from which the sample lies 1.96 standard errors away. */
START_TEST(a_rate_has_wilsons_interval) {
  Interval rate = rate_interval(81, 263);
  for (int32_t i = 0; i < 2; i++) {
    double end = i ? rate.high : rate.low;
    ck_assert_double_eq_tol((end - rate.value) * (end - rate.value) / (end * (1 - end) / 263), 3.841459, 1e-5);
  }
  ck_assert_double_eq(rate_interval(0, 20).low, 0);
  ck_assert_double_eq_tol(rate_interval(0, 20).high, 3.841459 / 23.841459, 1e-6);
  ck_assert_double_eq(rate_interval(20, 20).high, 1);
}

START_TEST(only_certainty_reads_as_certain) {
  ck_assert_str_eq(percent_text(0, 1).text, "0%");
  ck_assert_str_eq(percent_text(1e-30, 1).text, "<0.1%");
  ck_assert_str_eq(percent_text(0.612, 1).text, "61.2%");
  ck_assert_str_eq(percent_text(0.99999, 2).text, ">99.99%");
  ck_assert_str_eq(percent_text(1, 2).text, "100%");
  ck_assert_str_eq(number_text(-1234567.4).text, "-1,234,567");
}

Suite *test_suite(void) {
  Suite *suite = suite_create("totals");
  TCase *tests = tcase_create("totals");
  tcase_add_loop_test(tests, a_histogram_is_the_same_however_it_is_split, 0, SHAPE_COUNT);
  tcase_add_test(tests, values_stay_apart_up_to_the_limit);
  tcase_add_loop_test(tests, buckets_lose_no_probability, 0, SHAPE_COUNT);
  tcase_add_loop_test(tests, a_mean_keeps_its_interval_at_any_size, 0, 6);
  tcase_add_test(tests, sums_outgrow_a_machine_word);
  tcase_add_test(tests, a_rate_has_wilsons_interval);
  tcase_add_test(tests, only_certainty_reads_as_certain);
  suite_add_tcase(suite, tests);
  return suite;
}
