/* Pours probability through a graph, round by round, expanding the vertices as it first reaches them. */
#ifndef SKIRMISH_ANALYSIS_EXACT_FLOW_H
#define SKIRMISH_ANALYSIS_EXACT_FLOW_H

#include "analysis/exact/graph.h"

typedef struct FlowPlan {
  Ending on_end; /* may be NULL */
  void *context;
  /* The option to take at a choice, or SK_NONE to go no further. It must not change the graph. */
  int32_t (*choose)(void *chooser, uint32_t vertex, int32_t round, double chance);
  void *chooser;
  Tolerance *tolerance; /* or NULL */
  double negligible;    /* what is less likely than this is lost without account; it must be above 0 */
  bool stops_at_faults;
} FlowPlan;

typedef struct {
  int64_t edges; /* that were followed, which is about the states that a search would have visited */
  int64_t waves; /* no path has more edges than this */
} FlowTotals;

/* Stops early if the budget fails. */
FlowTotals flow_through(Graph *graph, const FlowPlan *plan);

#endif
