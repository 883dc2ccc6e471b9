/* Goes through every way a battle's dice can fall, by forking it at each draw and merging equal states.
 *
 *   search_start(&search, explorer, status, on_end, context);
 *   while (search_next(&search)) search_fork(&search);
 *   search_free(&search); */
#ifndef SKIRMISH_ANALYSIS_EXACT_EXPLORER_H
#define SKIRMISH_ANALYSIS_EXACT_EXPLORER_H

#include "analysis/exact/dice.h"
#include "analysis/exact/frontier.h"
#include "analysis/exact/ranking.h"
#include "analysis/exact/snapshot.h"

/* What all the searches of one battle share. It must stay where it is. */
typedef struct {
  sk_battle *battle; /* asks for its draws; every state is restored into it in turn */
  bool exact;
  Budget budget;
  Liveness liveness;
  Ranking ranking;
  Camera camera;
  DiceCache dice;
} Explorer;

void explorer_start(Explorer *explorer, sk_battle *battle, bool exact, int64_t max_states);
void explorer_free(Explorer *explorer);

/* Called for each run that stops for anything but a draw, with the battle as it stopped. */
typedef void (*Ending)(void *context, sk_status status, const Paths *paths);

typedef struct {
  Explorer *explorer;
  Ending on_end;
  void *context;
  Frontier frontier;
  Trail trail;

  /* The state being expanded. */
  Merger stage;
  Paths *parent;
  Key snapshot;
  uint32_t parent_step;
  int32_t parent_position; /* in function 0 */
  Paths child;
} Search;

/* The battle has just stopped with `status`, and is certain to be where it is. */
void search_start(Search *search, Explorer *explorer, sk_status status, Ending on_end, void *context);
/* Puts the least advanced state in the battle. False when none is left, or the budget has failed. */
bool search_next(Search *search);
/* Follows every outcome of that state's draw. */
void search_fork(Search *search);
/* Follows one way on from that state: the battle has been set to just after `step`, which took `work`. */
void search_follow(Search *search, const Weight *chance, Step step, int64_t work);
void search_free(Search *search);

#endif
