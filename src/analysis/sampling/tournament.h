/* Simulates many setups side by side. Each has too few battles to be worth threads of its own, so a thread takes it
 * whole. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_TOURNAMENT_H
#define SKIRMISH_ANALYSIS_SAMPLING_TOURNAMENT_H

#include "analysis/sampling/simulate.h"

typedef struct {
  sk_setup *setup;
  /* What simulate gave for it. */
  sk_status status;
  Sample sample;
  uint64_t runaway;
  bool was_interrupted;
} Bout;

/* The plan's progress counts bouts. Once one has failed or been interrupted, later ones may be left as they were. */
void simulate_bouts(const SimPlan *plan, Bout *bouts, int32_t count);

#endif
