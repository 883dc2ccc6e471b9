/* How far a run has come, as a string of words that rises as it goes on. Expanding the least advanced states first lets
 * every path to a state arrive before that state is left. A wrong order would cost time, and never change a result. */
#ifndef SKIRMISH_ANALYSIS_PROGRESS_H
#define SKIRMISH_ANALYSIS_PROGRESS_H

#include "analysis/dictionary.h"
#include "bytecode/program.h"

typedef struct {
  const Encounter *encounter;
  Budget *budget;
  struct Loop *loops; /* row 0 stands for no loop */
  int32_t *innermost; /* by position */
  uint64_t *words;
  size_t capacity;
} Progress;

/* False if the budget fails. Either way, free it. */
bool progress_analyse(Progress *progress, const Encounter *encounter, Budget *budget);
void progress_free(Progress *progress);
/* The key lasts until the next call. It is empty if the budget fails. */
Key progress_of(Progress *progress, const sk_battle *battle);

#endif
