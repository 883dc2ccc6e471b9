/* Each footprint points to the one before it. */
#include "analysis/exact/trail.h"

#include <string.h>

uint32_t trail_add(Trail *trail, Footprint footprint) {
  if (trail->count == UINT32_MAX) trail->budget->status = SK_ERROR_LIMIT;
  Footprint *footprints =
      budget_grow(trail->budget, trail->footprints, trail->count + 1, &trail->capacity, sizeof *footprints);
  if (!footprints) return 0;
  trail->footprints = footprints;
  footprints[trail->count++] = footprint;
  return (uint32_t)trail->count;
}

static const Footprint *before(const Trail *trail, const Footprint *footprint) {
  return footprint->previous ? &trail->footprints[footprint->previous - 1] : NULL;
}

int64_t *trail_outcomes(const Trail *trail, Footprint last, size_t *count) {
  *count = 0;
  for (const Footprint *footprint = &last; footprint; footprint = before(trail, footprint)) *count += footprint->count;
  int64_t *outcomes = budget_allocate(trail->budget, *count * sizeof *outcomes);
  if (!outcomes) return NULL;
  size_t end = *count;
  for (const Footprint *footprint = &last; footprint; footprint = before(trail, footprint)) {
    end -= footprint->count;
    memcpy(outcomes + end, footprint->count > 1 ? footprint->outcomes : &footprint->outcome,
           footprint->count * sizeof *outcomes);
  }
  return outcomes;
}

void trail_free(Trail *trail) { budget_release(trail->budget, trail->footprints, trail->capacity * sizeof(Footprint)); }
