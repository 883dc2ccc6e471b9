/* Adds battles to totals, one thread's worth. It runs after every battle, so it does as little as it can. */
#ifndef SKIRMISH_ANALYSIS_TESTING_RECORDER_H
#define SKIRMISH_ANALYSIS_TESTING_RECORDER_H

#include "analysis/sampling/totals.h"

typedef struct {
  sk_battle *battle;
  Totals totals;
  struct ChainSums *chains; /* handed on to the chains' skills only at the end */
  int32_t *orderable;       /* the skills that an order can cast */
  int32_t orderable_count;
  bool has_given;
  struct UnitSums *summoned; /* room for the sorts of one battle */
} Recorder;

/* These return false if memory ran out; free the recorder either way. */
bool recorder_init(Recorder *recorder, sk_battle *battle, const Roster *roster);
/* Counts the battle, which has just finished or has just stopped on an error. */
bool record_finish(Recorder *recorder, uint64_t index);
bool record_error(Recorder *recorder, uint64_t index, sk_status status);
/* Completes `totals` after the last battle. */
void recorder_settle(Recorder *recorder);
void recorder_free(Recorder *recorder);

#endif
