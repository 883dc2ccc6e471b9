/* How often each value came up, in bounded memory.
 *
 * Up to MAX_BINS different values, each has a bin. Past that, values share bins whose width is the least power of two
 * that needs no more than MAX_BINS. A wider bin is a union of narrower ones, so the result depends only on which
 * values were added, and not on their order or on how histograms were merged. A zeroed histogram is empty. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_HISTOGRAM_H
#define SKIRMISH_ANALYSIS_SAMPLING_HISTOGRAM_H

#include "base/fraction.h"

enum { MAX_BINS = 4096, MAX_COARSENESS = 127 };

typedef struct {
  Fraction least, greatest; /* of the values in it */
  uint64_t count;
  uint64_t first_battle; /* the lowest index among the battles in it */
} Bin;

typedef struct {
  struct Slot *slots;
  int32_t capacity, bin_count;
  int32_t coarseness; /* 0 while every value has its own bin; else the low fixed-point bits that are ignored */
  uint64_t total;
} Histogram;

/* These three return false if memory ran out. */
bool histogram_add(Histogram *histogram, Fraction value, uint64_t battle);
/* Adds bins that were made at the given coarseness. */
bool histogram_add_bins(Histogram *histogram, const Bin *bins, int32_t count, int32_t coarseness);
bool histogram_merge(Histogram *histogram, const Histogram *more);

/* The `bin_count` bins by rising value, for the caller to free. NULL if memory ran out. */
Bin *histogram_bins(const Histogram *histogram);
void histogram_free(Histogram *histogram);

#endif
