/* Sums are worked out when first rolled, and kept. */
#include "analysis/exact/dice.h"

#include "base/common.h"

static int64_t half_of(int64_t outcomes) { return (outcomes + 1) / 2; }

DiceCache dice_cache_new(Budget *budget, const Fractions *exact) {
  return (DiceCache){exact, dictionary_new(budget, sizeof(DiceSum))};
}

void dice_cache_free(DiceCache *cache) {
  for (DiceSum *sum = NULL; (sum = dictionary_next(&cache->sums, sum));) {
    const int64_t half = half_of(sum->outcomes);
    for (int64_t k = 0; k < half; k++) weight_clear(cache->exact, &sum->lower_half[k]);
    budget_release(cache->sums.budget, sum->lower_half, (size_t)half * sizeof(Weight));
  }
  dictionary_clear(&cache->sums);
}

/* Adds one die to the lower half of a sum of `before` outcomes. Counting ways keeps small sums exact. */
static void add_die(Weight *ways, double *running, int64_t before, int64_t sides, double scale) {
  const int64_t length = half_of(before + sides - 1);
  for (int64_t k = 0; k < length; k++)
    running[k + 1] = running[k] + (k < before ? ways[lesser(k, before - 1 - k)].approximate : 0);
  for (int64_t k = 0; k < length; k++)
    ways[k].approximate = (running[k + 1] - running[greater(k + 1 - sides, 0)]) * scale;
}

static bool approximate_dice(Budget *budget, int64_t count, int64_t sides, Weight *sums, int64_t length) {
  const size_t size = (size_t)(length + 1) * sizeof(double);
  double *running = budget_spend(budget, count * length / 8) ? budget_allocate(budget, size) : NULL;
  if (!running) return false;
  double total = sums[0].approximate = 1;
  for (int64_t die = 0; die < count; die++) {
    const double scale = total > 0x1p900 ? 0x1p-500 : 1; /* a power of two loses nothing */
    add_die(sums, running, die * (sides - 1) + 1, sides, scale);
    total *= (double)sides * scale;
  }
  for (int64_t k = 0; k < length; k++) sums[k].approximate /= total;
  budget_release(budget, running, size);
  return true;
}

static void work_out(DiceCache *cache, int64_t count, int64_t sides, DiceSum *sum) {
  Budget *budget = cache->sums.budget;
  const int64_t outcomes = count * (sides - 1) + 1, half = half_of(outcomes);
  if (!budget_allows(budget, outcomes * EFFORT_PER_STATE)) return;
  sum->lower_half = budget_allocate(budget, (size_t)half * sizeof(Weight));
  if (sum->lower_half &&
      (cache->exact ? cache->exact->dice : approximate_dice)(budget, count, sides, sum->lower_half, half))
    sum->outcomes = outcomes;
}

bool dice_sum(DiceCache *cache, int64_t count, int64_t sides, DiceSum *sum) {
  const uint64_t words[] = {(uint64_t)count, (uint64_t)sides};
  bool added;
  DiceSum *known = dictionary_get(&cache->sums, (Key){words, 2}, &added);
  if (!known) return false;
  if (added) work_out(cache, count, sides, known);
  *sum = *known;
  return sum->outcomes > 0;
}
