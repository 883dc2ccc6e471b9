/* Plays an encounter many times, on many threads. The totals depend only on the seed and on which battles are asked
 * for, never on the threads. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_SIMULATE_H
#define SKIRMISH_ANALYSIS_SAMPLING_SIMULATE_H

#include "analysis/sampling/accelerator.h"
#include "analysis/sampling/totals.h"

#include <stdatomic.h>

typedef struct {
  uint64_t seed;
  uint64_t first, end;    /* plays the battles with these indexes, without `end` */
  double precision;       /* if above 0, stops early once every rate's interval is within this on either side */
  const char *given;      /* the condition that the program was compiled with, or NULL */
  const int64_t *efforts; /* of the teams that play by looking ahead, as a Lookahead takes them */
  const sk_setup *setup;  /* to play in place of the program's encounter, or NULL */
  int32_t jobs;
  int64_t max_steps;              /* for one battle; 0 for the default */
  const atomic_bool *interrupted; /* once it is set, no more battles begin; may be NULL */
  /* Called on the caller's thread ten times a second; may be NULL. With a precision, `planned` is a guess. */
  void (*progress)(void *context, uint64_t done, uint64_t planned);
  void *context;
  Accelerator *accelerator; /* NULL to interpret */
} SimPlan;

typedef struct {
  Roster roster;
  Totals totals;
  uint64_t fingerprint; /* of the encounter */
} Sample;

/* Run-time errors are counted, and give SK_OK. A battle that uses up its steps takes too long to wait for again, so it
 * gives SK_ERROR_LIMIT, and the lowest such index in `*runaway`. Free the sample whatever the status. */
sk_status simulate(const sk_program *program, int32_t encounter, const SimPlan *plan, Sample *sample,
                   uint64_t *runaway);
void sample_free(Sample *sample);

/* The seed that replays one battle of a simulation. With seed 1, these are 1, 2, 3 and so on. */
uint64_t battle_seed(uint64_t seed, uint64_t index);
/* The furthest that an interval reaches from its rate, among the outcomes and the true-or-false measures; 0 if there
 * are none. */
double sample_precision(const Sample *sample);

#endif
