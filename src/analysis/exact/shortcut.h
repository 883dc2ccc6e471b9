/* Remembers the odds of the ways out of a region, so that a handful of dice and the sums done on them are gone through
 * once, and not again for every state of the fight. */
#ifndef SKIRMISH_ANALYSIS_EXACT_SHORTCUT_H
#define SKIRMISH_ANALYSIS_EXACT_SHORTCUT_H

#include "analysis/exact/explorer.h"

typedef struct {
  Explorer *explorer;
  Dictionary sites; /* by position */
  int64_t effort;   /* spent on working shortcuts out */
} Shortcuts;

Shortcuts shortcuts_new(Explorer *explorer);
/* Steps in the search's trail point into the shortcuts, so free them last. */
void shortcuts_free(Shortcuts *shortcuts);
/* Does the job of search_fork, if it can. If not, the battle is as it was. */
bool shortcut_take(Shortcuts *shortcuts, Search *search);

#endif
