/* A fight's count of rounds, apart from the rest of its state. Where no script reads `round`, all that the count does
 * is end the fight, so a state plays out alike in whichever round it comes, unless the last is near. */
#ifndef SKIRMISH_ANALYSIS_EXACT_CLOCK_H
#define SKIRMISH_ANALYSIS_EXACT_CLOCK_H

#include "skirmish.h"

enum { NO_LAST_ROUND = INT32_MAX };

typedef struct {
  bool runs;          /* if not, the round is a part of the state like any other, and the clock stays at 0 */
  int32_t start, end; /* the positions of the loop over rounds */
  int32_t counter;    /* its register, which holds the rounds left, with the present one */
} Clock;

/* It runs if the encounter has one loop over rounds, which can be entered only once. */
Clock clock_find(const sk_battle *battle);
int32_t clock_read(const Clock *clock, const sk_battle *battle);
/* The last round in which the state can come: 0 before the fight, and NO_LAST_ROUND after it. */
int32_t clock_last_round(const Clock *clock, const sk_battle *battle);
/* Moves the state to another round of its fight, or does nothing before the fight. */
void clock_set(const Clock *clock, sk_battle *battle, int32_t round);

#endif
