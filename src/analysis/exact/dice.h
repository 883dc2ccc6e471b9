/* The distribution of a sum of dice, so that `100d100` forks a battle once and not a hundred times. */
#ifndef SKIRMISH_ANALYSIS_EXACT_DICE_H
#define SKIRMISH_ANALYSIS_EXACT_DICE_H

#include "analysis/exact/dictionary.h"
#include "analysis/exact/weight.h"

/* Sums are symmetric about their mean, so only the lower half is kept. */
typedef struct {
  Weight *lower_half;
  int64_t outcomes;
} DiceSum;

typedef struct {
  const Fractions *exact;
  Dictionary sums;
} DiceCache;

DiceCache dice_cache_new(Budget *budget, const Fractions *exact);
void dice_cache_free(DiceCache *cache);
/* False if the budget fails. The sum lasts as long as the cache. */
bool dice_sum(DiceCache *cache, int64_t count, int64_t sides, DiceSum *sum);

/* Index 0 is the lowest sum. */
static inline const Weight *dice_weight(const DiceSum *sum, int64_t index) {
  const int64_t mirrored = sum->outcomes - 1 - index;
  return &sum->lower_half[index < mirrored ? index : mirrored];
}

#endif
