/* A player for fights of any size, which tries each option by playing the rest of the battle out many times.
 *
 * It rolls dice of its own, seeded from what anyone can see of the battle. So its choice depends on the state alone:
 * never on the real dice, nor on a thread or the clock. */
#ifndef SKIRMISH_ANALYSIS_LOOKAHEAD_LOOKAHEAD_H
#define SKIRMISH_ANALYSIS_LOOKAHEAD_LOOKAHEAD_H

#include "analysis/common/choice.h"
#include "analysis/sampling/accelerator.h"

#include <stdatomic.h>

enum { DEFAULT_LOOKAHEAD_EFFORT = 400, MAX_LOOKAHEAD_EFFORT = 100000000 };

/* One option, and how it has done so far. */
typedef struct {
  int32_t option;
  int64_t rollouts, wins;
  double gain, squares; /* sums of its score less that of the script's own option on the same dice */
} Candidate;

typedef struct {
  const int64_t *efforts; /* by team: the roll-outs for each choice, or 0 if it does not play that team; may be NULL */
  Accelerator *accelerator; /* may be set after the start, for the roll-outs of a battle that has no native code */
  const atomic_bool *interrupted; /* may be set after the start */
  Stint stint;
  sk_battle *scratch;
  Choice choice;
  Candidate *candidates;
  int32_t capacity;
  int64_t choices_in_turn;
  int32_t round, unit; /* of that turn */
} Lookahead;

/* Takes over the teams that have an effort. The efforts must outlast it. */
void lookahead_start(Lookahead *lookahead, sk_battle *battle, const int64_t *efforts);
void lookahead_free(Lookahead *lookahead);
/* Runs a battle on until it ends, waits for someone else, or is interrupted at a choice. Returns as sk_advance does,
 * but never SK_OK. */
sk_status lookahead_advance(Lookahead *lookahead, sk_battle *battle);
/* The best option of the choice that the battle waits for, which `lookahead->choice` then lists. It lasts until the
 * next call. NULL without memory. */
const Candidate *lookahead_choose(Lookahead *lookahead, const sk_battle *battle, int64_t effort);

#endif
