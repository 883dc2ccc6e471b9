/* The best option at every choice of a graph, in every round, by backward induction from the fight's last round. */
#ifndef SKIRMISH_ANALYSIS_BEST_POLICY_H
#define SKIRMISH_ANALYSIS_BEST_POLICY_H

#include "analysis/best/objective.h"
#include "analysis/best/sequence.h"

enum { SIDE_COUNT = 2 };

/* What can be expected from a vertex on. A side takes the option with most gain for itself; among equals, that with
 * least for the other; and then the shortest, so that it never dawdles. */
typedef struct {
  double gains[SIDE_COUNT]; /* each side's figure, negated if it is minimised */
  double length;
} Prospect;

typedef struct {
  Graph *graph;
  Objective objectives[SIDE_COUNT];
  Sequence sequence;

  Prospect *prospects;         /* by vertex, in the round last worked out */
  uint32_t *choices, *entries; /* by vertex: its number among those of each sort, from 1 */
  uint8_t *sides;              /* by choice */
  size_t vertex_count, choice_count, entry_count;
  Prospect *history; /* of the entries, at which edges come in from earlier rounds: a ring of `depth` rounds */
  int32_t depth;
  int32_t last_round;
  int32_t steady_until; /* in the rounds up to this one, the end is too far off to matter */
  int32_t **options;    /* a row of them, by choice, for each round from the last down to that one; then round 0's */
  size_t row_count, row_capacity;
} Policy;

/* `side_of` gives the side that chooses in the state that the graph's battle holds. False if the budget fails. Either
 * way, free it. */
bool policy_solve(Policy *policy, Graph *graph, const Objective objectives[SIDE_COUNT],
                  int32_t (*side_of)(const void *, const sk_battle *), const void *context);
void policy_free(Policy *policy);

/* At the start of the battle. */
Prospect policy_prospect(const Policy *policy);
int32_t policy_option(const Policy *policy, uint32_t vertex, int32_t round);
/* Gives the prospect of each option of one choice. Afterwards only policy_option may be called. */
bool policy_weigh(Policy *policy, uint32_t vertex, int32_t round, Prospect *prospects);

#endif
