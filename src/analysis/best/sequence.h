/* Expands a graph wherever any play can lead, and puts its vertices in an order in which each can be valued from those
 * before it and from later rounds. */
#ifndef SKIRMISH_ANALYSIS_BEST_SEQUENCE_H
#define SKIRMISH_ANALYSIS_BEST_SEQUENCE_H

#include "analysis/exact/graph.h"

enum { NEVER = INT32_MAX };

typedef struct {
  uint32_t vertex;
  uint32_t cycle; /* if it is the first of several that can lead to one another within a round, how many; else 0 */
} Place;

typedef struct {
  int32_t *first_rounds; /* by vertex: the first in which it can come, or NEVER */
  size_t capacity;
  Place *places;
  size_t count;
  size_t after_count; /* so many come first, and lie after the fight */
} Sequence;

/* False if the budget fails. Either way, free it. */
bool sequence_make(Sequence *sequence, Graph *graph);
void sequence_free(Sequence *sequence, Budget *budget);

#endif
