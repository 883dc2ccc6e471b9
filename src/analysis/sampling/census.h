/* Adds up how the runs of an exploration end, and turns the sums into odds. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_CENSUS_H
#define SKIRMISH_ANALYSIS_SAMPLING_CENSUS_H

#include "analysis/exact/explorer.h"
#include "analysis/exact/odds.h"

typedef struct {
  Explorer *explorer;
  int32_t unit_count, measure_count;
  Merger
      *values; /* the excluded runs, the summoned units, the outcome, the rounds, each unit's hp, then each measure */
  const char *given;
  Merger failures;
  Fault *faults; /* one for each of the failures, in the same order */
  size_t fault_capacity;
  const Weight *unexplored; /* the paths that it will not be told of, or NULL */
} Census;

/* Counts the first `unit_count` units one by one, and the rest by sort. `given` is as in OddsOptions. Free it even if
 * the budget fails. */
void census_start(Census *census, Explorer *explorer, int32_t unit_count, const char *given);
void census_free(Census *census);
/* An Ending. */
void census_record(void *context, sk_status status, const Paths *paths);
/* NULL without memory. Takes over the faults. With `partial` it gives those alone. */
Odds *census_odds(Census *census, bool partial);

#endif
