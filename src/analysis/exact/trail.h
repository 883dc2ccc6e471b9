/* The rolls that led to each expanded state, as a tree, so that a fault can come with an example. */
#ifndef SKIRMISH_ANALYSIS_EXACT_TRAIL_H
#define SKIRMISH_ANALYSIS_EXACT_TRAIL_H

#include "analysis/exact/budget.h"

typedef struct {
  uint32_t previous; /* a footprint of the trail, from 1; 0 at the start */
  uint32_t count;    /* of draws answered */
  union {
    int64_t outcome;         /* if there was one */
    const int64_t *outcomes; /* if there were more */
  };
} Footprint;

typedef struct {
  Budget *budget;
  Footprint *footprints;
  size_t count, capacity;
} Trail;

/* Returns what to put in the `previous` of the footprints that follow it. */
uint32_t trail_add(Trail *trail, Footprint footprint);
/* The outcomes of all the draws up to and including a footprint, oldest first. The caller gives them back to the
 * budget. NULL if that fails. */
int64_t *trail_outcomes(const Trail *trail, Footprint last, size_t *count);
void trail_free(Trail *trail);

#endif
