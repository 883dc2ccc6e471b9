/* Folds a distribution's thin tails, and groups what lies between them into ranges of a round width. */
#include "report/balance/buckets.h"

#include <math.h>

static const double THIN_TAIL = 0.002;

/* The bars from `first` to `last`, both included. */
typedef struct {
  const Bar *first, *last;
} Run;

static double probability_of(Run run) {
  double sum = 0;
  for (const Bar *bar = run.first; bar <= run.last; bar++) sum += bar->probability.value;
  return sum;
}

static Phrase value_text(Fraction value) {
  enum { LARGEST_READABLE_DENOMINATOR = 1000 };
  if (value.denominator > LARGEST_READABLE_DENOMINATOR) return number_text(fraction_number(value));
  Phrase phrase;
  sk_fraction_format(value, phrase.text);
  return phrase;
}

static Bucket *add_bucket(Buckets *buckets, double centre, double probability) {
  Bucket *bucket = &buckets->buckets[buckets->count++];
  *bucket = (Bucket){.centre = centre, .probability = probability};
  buckets->greatest = fmax(buckets->greatest, probability);
  return bucket;
}

static void set_label(Bucket *bucket, const char *before, const char *between, const char *after) {
  snprintf(bucket->label.text, sizeof bucket->label.text, "%.47s%.7s%.47s", before, between, after);
}

static Bucket *add_range(Buckets *buckets, Run run, double centre) {
  Bucket *bucket = add_bucket(buckets, centre, probability_of(run));
  if (sk_fraction_compare(run.first->least, run.last->greatest) == 0) {
    bucket->label = value_text(run.first->least);
    bucket->exact = run.first->probability.exact;
  } else {
    set_label(bucket, value_text(run.first->least).text, "..", value_text(run.last->greatest).text);
  }
  return bucket;
}

static Run without_tails(Run run) {
  double thin = THIN_TAIL * probability_of(run);
  Run body = run;
  for (double tail = 0; body.first < body.last && (tail += body.first->probability.value) < thin;) body.first++;
  for (double tail = 0; body.first < body.last && (tail += body.last->probability.value) < thin;) body.last--;
  return body;
}

static double least_gap(Run run) {
  double gap = INFINITY;
  for (const Bar *bar = run.first; bar < run.last; bar++)
    gap = fmin(gap, fraction_number(bar[1].least) - fraction_number(bar->least));
  return gap > 0 && gap < INFINITY ? gap : 1;
}

/* What whole values are all apart by a multiple of, or 0 if they are not all whole. */
static double stride_of(Run run) {
  uint64_t stride = 0;
  for (const Bar *bar = run.first; bar <= run.last; bar++) {
    if (bar->least.denominator != 1) return 0;
    stride = sk_common_divisor(stride, (uint64_t)bar->least.numerator - (uint64_t)run.first->least.numerator);
  }
  return (double)stride;
}

/* A width that is a multiple of the stride gives every range as many values, so that no false peaks appear. */
static double group_width(Run run, int32_t most) {
  double span = fraction_number(run.last->least) - fraction_number(run.first->least), stride = stride_of(run);
  if (span <= 0) return 1;
  double needed = span / (most - 1);
  return stride > 0 ? stride * round_step(fmax(1, needed / stride)) : round_step(needed);
}

static void add_groups(Buckets *buckets, Run run, int32_t most) {
  double stride = stride_of(run);
  int32_t limit = buckets->count + most;
  for (const Bar *first = run.first; first <= run.last;) {
    double group = floor(fraction_number(first->least) / buckets->width + 1e-9);
    const Bar *last = buckets->count + 1 == limit ? run.last : first;
    while (last < run.last && floor(fraction_number(last[1].least) / buckets->width + 1e-9) <= group) last++;
    double start = group * buckets->width;
    Bucket *bucket = add_range(buckets, (Run){first, last}, start + (buckets->width - fmin(stride, 1)) / 2);
    /* A sample skips some values, which should not make the ranges look uneven. */
    if (stride == 1 && buckets->width > 1 && first > run.first && last < run.last)
      snprintf(bucket->label.text, sizeof bucket->label.text, "%.0f..%.0f", start, start + buckets->width - 1);
    first = last + 1;
  }
}

static void add_run(Buckets *buckets, Run all, int32_t most) {
  Run body = all.last - all.first < most ? all : without_tails(all);
  bool grouped = body.last - body.first >= most;
  buckets->width = grouped ? group_width(body, most) : least_gap(body);
  Bucket *low_tail = NULL;
  if (body.first > all.first) {
    low_tail = add_bucket(buckets, 0, probability_of((Run){all.first, body.first - 1}));
    set_label(low_tail, "", "≤ ", value_text(body.first[-1].greatest).text);
  }
  if (grouped)
    add_groups(buckets, body, most);
  else
    for (const Bar *bar = body.first; bar <= body.last; bar++)
      add_range(buckets, (Run){bar, bar}, fraction_number(bar->least));
  if (low_tail) low_tail->centre = low_tail[1].centre - buckets->width;
  if (body.last < all.last) {
    double centre = buckets->buckets[buckets->count - 1].centre + buckets->width;
    Bucket *high_tail = add_bucket(buckets, centre, probability_of((Run){body.last + 1, all.last}));
    set_label(high_tail, "", "≥ ", value_text(body.last[1].least).text);
  }
}

void fill_buckets(Buckets *buckets, const Spread *spread, int32_t most, bool zero_apart) {
  buckets->count = 0;
  buckets->width = 1;
  buckets->greatest = 0;
  if (spread->count == 0) return;
  Run all = {spread->bars, spread->bars + spread->count - 1};
  zero_apart = zero_apart && spread->count > most && all.first->greatest.numerator == 0;
  if (zero_apart) {
    add_range(buckets, (Run){all.first, all.first}, 0);
    all.first++;
  }
  add_run(buckets, all, most);
  if (zero_apart) buckets->buckets[0].centre = fmin(0, buckets->buckets[1].centre - buckets->width);
}
