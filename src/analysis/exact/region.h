/* The code from a draw up to the first instructions that touch the game: a stretch that only rolls and calculates. What
 * it does depends on little of the state, and its probes say on what. */
#ifndef SKIRMISH_ANALYSIS_EXACT_REGION_H
#define SKIRMISH_ANALYSIS_EXACT_REGION_H

#include "analysis/exact/dictionary.h"
#include "analysis/exact/liveness.h"

enum { REGION_SPAN = 256, REGION_MAX_EXITS = 32, REGION_MAX_PROBES = 32 };

typedef enum { PROBE_VALUE, PROBE_BELOW, PROBE_IS } ProbeKind;

typedef struct {
  ProbeKind kind;
  int32_t index; /* of a register */
  int32_t field; /* of the unit in that register, or SK_NONE for the register itself */
  int32_t bound;
} Probe;

typedef struct {
  int32_t exits[REGION_MAX_EXITS], exit_count;
  Probe probes[REGION_MAX_PROBES];
  int32_t probe_count;
  uint64_t *written; /* a set of registers */
} Region;

/* `written` must point to an empty set. False if the region is too tangled, or no more than its draw would be. */
bool region_find(Region *region, const Liveness *liveness, int32_t start);
/* Two battles at the region's start that give equal keys go through it alike. */
Key region_key(const Region *region, const sk_battle *battle, uint64_t words[REGION_MAX_PROBES]);

#endif
