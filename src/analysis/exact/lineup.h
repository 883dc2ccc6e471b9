/* Makes a round's rolls for initiative one draw among the orders in which the units can act: four units that each roll
 * a d20 then fork a state 75 ways, counting ties, and not 160,000. It works in doubles, and keeps no example of a path.
 */
#ifndef SKIRMISH_ANALYSIS_EXACT_LINEUP_H
#define SKIRMISH_ANALYSIS_EXACT_LINEUP_H

#include "analysis/exact/explorer.h"

enum { LINEUP_MAX_LOOPS = 64 };

typedef struct {
  Explorer *explorer;
  /* Each loop that gives the units their initiatives, and each instruction that sorts by them. */
  int32_t starts[LINEUP_MAX_LOOPS], ends[LINEUP_MAX_LOOPS], loop_count;
  int32_t sorts[LINEUP_MAX_LOOPS], sort_count;
} Lineups;

Lineups lineups_find(Explorer *explorer);
/* Whether the battle stands at a draw for initiative. */
bool is_lining_up(const Lineups *lineups);
/* Does the job of search_fork, if it can. If not, the battle is as it was. */
bool lineup_take(Lineups *lineups, Search *search);

#endif
