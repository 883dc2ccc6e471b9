/* The paired test on batch means, and Holm's correction. */
#include "analysis/tuning/contrast.h"

#include <math.h>
#include <stdlib.h>

static const double FALSE_ALARMS = 0.05;
/* Odds in doubles differ by this much when only the order of their sums does. */
static const double ROUNDING = 1e-11;

/* The chance that Student's t lies further from 0 than tan(angle) * sqrt(freedom). It is a finite series. */
static double beyond(double angle, int32_t freedom) {
  const bool is_odd = freedom % 2 == 1;
  double sum = 0, term = is_odd ? cos(angle) : 1;
  for (int32_t power = is_odd; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
  }
  return fmax(0, 1 - (is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum));
}

static double critical_value(int32_t freedom) {
  double low = 0, high = M_PI_2;
  for (int32_t halving = 0; halving < 30; halving++) {
    const double middle = (low + high) / 2;
    *(beyond(middle, freedom) > FALSE_ALARMS ? &low : &high) = middle;
  }
  return tan(low) * sqrt(freedom);
}

static Reading pooled(const Reading *batches, int32_t count) {
  Reading all = {0};
  for (int32_t i = 0; i < count; i++) reading_add(&all, &batches[i]);
  return all;
}

/* What one batch adds to the error of the whole. Batches differ in size where a mean leaves battles out. */
static double influence(const Reading *batch, const Reading *all) {
  return (batch->value - all->value) * (double)batch->count / (double)all->count;
}

Contrast contrast_of_batches(const Reading *before, const Reading *after, int32_t count) {
  const Reading all_before = pooled(before, count), all_after = pooled(after, count);
  Contrast contrast = {all_before.value, all_after.value, all_before.count > 0, all_after.count > 0, .chance = 1};
  if (!contrast.has_before || !contrast.has_after || count < 2) return contrast;
  if (fabs(contrast_shift(&contrast)) <= 1e-14 * fabs(contrast.before)) contrast.after = contrast.before;
  double squares = 0;
  int32_t differing = 0;
  for (int32_t i = 0; i < count; i++) {
    squares += pow(influence(&after[i], &all_after) - influence(&before[i], &all_before), 2);
    differing += before[i].count > 0 && after[i].count > 0 && before[i].value != after[i].value;
  }
  const int32_t freedom = count - 1;
  const double error = sqrt(squares * count / freedom);
  contrast.margin = critical_value(freedom) * error;
  /* The t test is too bold about rare events. Noise alone tips so many batches all one way this often. */
  const double unanimous = fmin(1, ldexp(2, -differing));
  contrast.chance =
      fmax(unanimous, beyond(atan2(fabs(contrast.after - contrast.before), error * sqrt(freedom)), freedom));
  return contrast;
}

Contrast contrast_of_exact(double before, double after) {
  const bool moved = fabs(after - before) > ROUNDING * fmax(1, fabs(before));
  return (Contrast){before, moved ? after : before, true, true, .chance = !moved};
}

static int by_chance(const void *left, const void *right) {
  const double one = (*(Contrast *const *)left)->chance, other = (*(Contrast *const *)right)->chance;
  return (one > other) - (one < other);
}

void judge_contrasts(Contrast **contrasts, int32_t count) {
  qsort((void *)contrasts, (size_t)count, sizeof *contrasts, by_chance);
  for (int32_t i = 0; i < count && contrasts[i]->chance <= FALSE_ALARMS / (count - i); i++)
    contrasts[i]->is_real = true;
}
