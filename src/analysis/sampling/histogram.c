/* A histogram is an open-addressed hash table of bins, which is rebuilt to grow or to coarsen. */
#include "analysis/sampling/histogram.h"

#include "analysis/sampling/statistics.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

typedef struct Slot {
  UnsignedWide key;
  Bin bin; /* the slot is free if its count is 0 */
} Slot;

static UnsignedWide key_of(Fraction value, int32_t coarseness) {
  if (coarseness == 0) return (UnsignedWide)value.denominator << 64 | (uint64_t)value.numerator;
  return (UnsignedWide)fixed_point(value) >> coarseness;
}

static Slot *find_slot(const Histogram *histogram, UnsignedWide key) {
  uint64_t mixed = ((uint64_t)key + (uint64_t)(key >> 64) * 0xD1B54A32D192ED03U) * 0x9E3779B97F4A7C15U;
  uint64_t mask = (uint64_t)histogram->capacity - 1;
  uint64_t at = mixed >> __builtin_clzll(mask);
  while (histogram->slots[at].bin.count && histogram->slots[at].key != key) at = (at + 1) & mask;
  return &histogram->slots[at];
}

static void place(Histogram *histogram, const Bin *added) {
  UnsignedWide key = key_of(added->least, histogram->coarseness);
  Slot *slot = find_slot(histogram, key);
  Bin *bin = &slot->bin;
  if (bin->count == 0) {
    *slot = (Slot){key, *added};
    histogram->bin_count++;
    return;
  }
  bin->count += added->count;
  if (added->first_battle < bin->first_battle) bin->first_battle = added->first_battle;
  if (histogram->coarseness == 0) return;
  if (sk_fraction_compare(added->least, bin->least) < 0) bin->least = added->least;
  if (sk_fraction_compare(added->greatest, bin->greatest) > 0) bin->greatest = added->greatest;
}

static bool rebuild(Histogram *histogram, int32_t capacity, int32_t coarseness) {
  Histogram rebuilt = {calloc((size_t)capacity, sizeof(Slot)), capacity, 0, coarseness, histogram->total};
  if (!rebuilt.slots) return false;
  for (int32_t i = 0; i < histogram->capacity; i++)
    if (histogram->slots[i].bin.count) place(&rebuilt, &histogram->slots[i].bin);
  free(histogram->slots);
  *histogram = rebuilt;
  return true;
}

static bool add_bin(Histogram *histogram, const Bin *bin) {
  if (histogram->bin_count * 2 >= histogram->capacity && histogram->capacity < 2 * MAX_BINS &&
      !rebuild(histogram, histogram->capacity ? histogram->capacity * 2 : FIRST_CAPACITY, histogram->coarseness))
    return false;
  place(histogram, bin);
  histogram->total += bin->count;
  while (histogram->bin_count > MAX_BINS)
    if (!rebuild(histogram, histogram->capacity, histogram->coarseness + 1)) return false;
  return true;
}

bool histogram_add(Histogram *histogram, Fraction value, uint64_t battle) {
  return add_bin(histogram, &(Bin){value, value, 1, battle});
}

bool histogram_add_bins(Histogram *histogram, const Bin *bins, int32_t count, int32_t coarseness) {
  if (coarseness > histogram->coarseness &&
      !rebuild(histogram, histogram->capacity ? histogram->capacity : FIRST_CAPACITY, coarseness))
    return false;
  for (int32_t i = 0; i < count; i++)
    if (!add_bin(histogram, &bins[i])) return false;
  return true;
}

bool histogram_merge(Histogram *histogram, const Histogram *more) {
  Bin *bins = histogram_bins(more);
  bool merged = bins && histogram_add_bins(histogram, bins, more->bin_count, more->coarseness);
  free(bins);
  return merged;
}

static int compare_bins(const void *left, const void *right) {
  return sk_fraction_compare(((const Bin *)left)->least, ((const Bin *)right)->least);
}

Bin *histogram_bins(const Histogram *histogram) {
  Bin *bins = calloc((size_t)histogram->bin_count + 1, sizeof *bins);
  if (!bins) return NULL;
  size_t count = 0;
  for (int32_t i = 0; i < histogram->capacity; i++)
    if (histogram->slots[i].bin.count) bins[count++] = histogram->slots[i].bin;
  qsort(bins, count, sizeof *bins, compare_bins);
  return bins;
}

void histogram_free(Histogram *histogram) {
  free(histogram->slots);
  *histogram = (Histogram){0};
}
