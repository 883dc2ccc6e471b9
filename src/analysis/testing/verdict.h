/* Judges one `test` block: for every way the dice can fall where that is possible, and otherwise for a sample. */
#ifndef SKIRMISH_ANALYSIS_TESTING_VERDICT_H
#define SKIRMISH_ANALYSIS_TESTING_VERDICT_H

#include "analysis/common/fault.h"
#include "analysis/sampling/statistics.h"
#include "bytecode/program.h"

enum { DEFAULT_TEST_STATES = 4000000, FULL_SAMPLE = 20000 };

typedef struct {
  uint64_t seed;
  int64_t max_states, max_steps; /* 0 for the defaults */
  uint64_t runs;                 /* in a sample; 0 for FULL_SAMPLE, or fewer if they are long */
} TestOptions;

/* A measure whose mean is not as expected. */
typedef struct {
  const MeasureRow *measure;
  mpq_t mean;
  Interval interval; /* of a sample, at 99.9% */
} Miss;

typedef enum {
  CHANCES_EXACT,
  CHANCES_ROUNDED,  /* every outcome was gone through, but the fractions grew too long and doubles stood in */
  CHANCES_AT_LEAST, /* found before the exploration gave up, and too rare for the sample to meet */
  CHANCES_SAMPLED
} Chances;

typedef struct {
  uint64_t runs;   /* in the sample; 0 if the test was proved or disproved without one */
  Chances chances; /* what the probabilities and means below are */
  Fault *faults;   /* the likeliest first */
  int32_t fault_count;
  Miss *misses; /* judged only if there is no fault, since a run that stops records no measure */
  int32_t miss_count;
} Verdict;

/* `index` is a row of the program's encounters. Returns SK_OK or SK_ERROR_MEMORY; either way, free the verdict. */
sk_status judge_test(const sk_program *program, int32_t index, const TestOptions *options, Verdict *verdict);
void verdict_free(Verdict *verdict);

static inline bool verdict_passed(const Verdict *verdict) { return verdict->fault_count + verdict->miss_count == 0; }
/* Nothing failed, but in too few runs to show much. */
static inline bool verdict_is_weak(const Verdict *verdict) {
  return verdict_passed(verdict) && verdict->runs > 0 && verdict->runs < FULL_SAMPLE;
}
/* A sample meets a failure that comes once in this many runs, 98 times in 100. */
static inline uint64_t rarest_met(uint64_t runs) { return runs > 4 ? runs / 4 : 1; }

#endif
