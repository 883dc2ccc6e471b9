/* Plays a test many times, when it has too many outcomes to go through. */
#ifndef SKIRMISH_ANALYSIS_TESTING_TRIAL_H
#define SKIRMISH_ANALYSIS_TESTING_TRIAL_H

#include "analysis/testing/verdict.h"

typedef struct {
  uint64_t runs;
  Fault *faults; /* each with the share of the runs that met it, the likeliest first */
  int32_t fault_count;
  Interval *means; /* by measure, over the runs that finished, at 99.9% */
} Trial;

/* Returns SK_OK or SK_ERROR_MEMORY; either way, free the trial. */
sk_status trial_run(const sk_program *program, int32_t index, const TestOptions *options, Trial *trial);
void trial_free(Trial *trial);

#endif
