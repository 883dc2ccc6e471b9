/* Goes through every way a battle's dice can fall, by forking it at each draw and merging equal states.
 *
 *   search_start(&search, explorer, on_end, context);
 *   search_arrive(&search, status);
 *   while (search_next(&search)) search_fork(&search);
 *   search_free(&search); */
#ifndef SKIRMISH_ANALYSIS_EXACT_EXPLORER_H
#define SKIRMISH_ANALYSIS_EXACT_EXPLORER_H

#include "analysis/exact/dice.h"
#include "analysis/exact/frontier.h"
#include "analysis/exact/ranking.h"
#include "analysis/exact/snapshot.h"
#include "analysis/exact/tolerance.h"

/* One draw in the code, and how many states its outcomes have been. */
typedef struct {
  sk_draw draw; /* as it last was */
  double states;
} Blame;

/* What all the searches of one battle share. It must stay where it is. */
typedef struct {
  sk_battle *battle; /* asks for its draws; every state is restored into it in turn */
  const Fractions *exact;
  Budget budget;
  Liveness liveness;
  Ranking ranking;
  Camera camera;
  DiceCache dice;
  Dictionary blames; /* by position */
  Instruction *paused_code;
  const struct Steps *steps; /* the battle's own, while it runs the paused code */
} Explorer;

/* A battle equal to `battle` that asks for its draws, and knows nothing of the other's dice. */
sk_status explorer_twin(const sk_battle *battle, sk_battle **twin);
void explorer_start(Explorer *explorer, sk_battle *battle, const Fractions *exact, Budget budget);
void explorer_free(Explorer *explorer);
/* Analyses the code, unless that has been done, with the battle as the snapshots' baseline. False if the budget fails.
 */
bool explorer_prepare(Explorer *explorer);
/* Until explorer_unpause, a run stops with SK_OK at each of these positions, and stands just after it without having
 * done it. False if the budget fails. */
bool explorer_pause_at(Explorer *explorer, const int32_t *positions, int32_t count);
void explorer_unpause(Explorer *explorer, const int32_t *positions, int32_t count);
/* `draw` may be NULL if it has been given before. */
void explorer_blame(Explorer *explorer, int32_t position, const sk_draw *draw, int64_t states);

/* Where the battle stands in the encounter's own steps. */
int32_t outermost_position(const sk_battle *battle);

/* Called for each run that stops for anything but a draw, with the battle as it stopped. */
typedef void (*Ending)(void *context, sk_status status, const Paths *paths);

typedef struct {
  Explorer *explorer;
  Ending on_end;
  /* Called for each run that stops at a draw, unless it is NULL. It may change the state, or return false to drop it.
   */
  bool (*on_draw)(void *context, const Paths *paths);
  void *context;
  Tolerance *tolerance; /* or NULL to follow every path */
  Frontier frontier;
  Trail trail;

  /* The state being expanded. */
  Merger wave;
  Paths *parent;
  Key snapshot;
  uint32_t parent_step;
  int32_t parent_position; /* in the encounter's steps */
  Paths child;
} Search;

void search_start(Search *search, Explorer *explorer, Ending on_end, void *context);
/* The battle has just stopped with `status`. At the start, it is certain to be where it is. */
void search_arrive(Search *search, sk_status status);
/* Puts the least advanced state in the battle. False when none is left, or the budget has failed. */
bool search_next(Search *search);
/* Puts a state of the caller's choosing there instead. */
void search_enter(Search *search, Key snapshot, Paths *parent);
/* Follows every outcome of that state's draw, and returns how many it has. */
int64_t search_fork(Search *search);
/* Follows one way on from that state: the battle has been set to just after `step`, which took `work`. */
void search_follow(Search *search, const Weight *chance, Footprint step, int64_t work);
void search_free(Search *search);

#endif
