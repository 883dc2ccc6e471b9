/* How far a run has come, as a string of words that rises as it goes on. Expanding the least advanced states first lets
 * every path to a state arrive before that state is left. A wrong order would cost time, and never change a result. */
#ifndef SKIRMISH_ANALYSIS_EXACT_RANKING_H
#define SKIRMISH_ANALYSIS_EXACT_RANKING_H

#include "analysis/exact/dictionary.h"
#include "bytecode/program.h"

typedef struct {
  const Encounter *encounter;
  Budget *budget;
  struct Loop *loops; /* row 0 stands for no loop */
  int32_t *innermost; /* by position */
  uint64_t *words;
  size_t capacity;
} Ranking;

bool jumps_back(const Instruction *instruction);

/* False if the budget fails. Either way, free it. */
bool ranking_analyse(Ranking *ranking, const Encounter *encounter, Budget *budget);
void ranking_free(Ranking *ranking);
/* The key lasts until the next call. It is empty if the budget fails. */
Key progress_of(Ranking *ranking, const sk_battle *battle);
/* Where both runs are in a loop that does not count its passes, how many words say which; else 0. */
size_t uncounted_prefix(Key left, Key right);

#endif
