/* Each step points to the one before it. */
#include "analysis/exact/trail.h"

#include <string.h>

uint32_t trail_add(Trail *trail, Step step) {
  if (trail->count == UINT32_MAX) trail->budget->status = SK_ERROR_LIMIT;
  Step *steps = budget_grow(trail->budget, trail->steps, trail->count + 1, &trail->capacity, sizeof *steps);
  if (!steps) return 0;
  trail->steps = steps;
  steps[trail->count++] = step;
  return (uint32_t)trail->count;
}

static const Step *before(const Trail *trail, const Step *step) {
  return step->previous ? &trail->steps[step->previous - 1] : NULL;
}

int64_t *trail_outcomes(const Trail *trail, Step last, size_t *count) {
  *count = 0;
  for (const Step *step = &last; step; step = before(trail, step)) *count += step->count;
  int64_t *outcomes = budget_allocate(trail->budget, *count * sizeof *outcomes);
  if (!outcomes) return NULL;
  size_t end = *count;
  for (const Step *step = &last; step; step = before(trail, step)) {
    end -= step->count;
    memcpy(outcomes + end, step->count > 1 ? step->outcomes : &step->outcome, step->count * sizeof *outcomes);
  }
  return outcomes;
}

void trail_free(Trail *trail) { budget_release(trail->budget, trail->steps, trail->capacity * sizeof(Step)); }
