/* Decides when battles are worth native code, and hands it to them. That never changes a result, so it can happen
 * between any two battles. Any thread may call. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_ACCELERATOR_H
#define SKIRMISH_ANALYSIS_SAMPLING_ACCELERATOR_H

#include "skirmish.h"

typedef struct Accelerator Accelerator;

/* One thread's run of battles of one encounter. */
typedef struct {
  Accelerator *accelerator; /* NULL to interpret */
  int32_t threads;          /* that are doing likewise */
  double started, reviewed; /* the thread's processor time */
} Stint;

/* An eager one compiles without waiting to see whether that pays. NULL if memory ran out. */
Accelerator *accelerator_new(bool is_eager);
void accelerator_free(Accelerator *accelerator);
/* Why some code could not be had, or NULL. */
const char *accelerator_problem(const Accelerator *accelerator);

Stint stint_start(Accelerator *accelerator, sk_battle *battle, int32_t threads);
/* The thread still has `ahead` times as much to play as it has played. This may take seconds. */
void stint_review(Stint *stint, sk_battle *battle, double ahead);

#endif
