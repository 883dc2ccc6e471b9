/* The odds of an encounter when one team, or two against each other, always make the best choice. */
#ifndef SKIRMISH_ANALYSIS_BEST_BEST_H
#define SKIRMISH_ANALYSIS_BEST_BEST_H

#include "analysis/best/objective.h"
#include "analysis/common/choice.h"
#include "analysis/exact/odds.h"

enum { MAX_BEST_PLAYERS = 2 };

typedef struct {
  int32_t team;
  Objective objective;
  /* What best_play finds: the objective's figure under best play, and if this team alone follows its tactics instead.
   */
  double figure, tactic_figure;
  bool knows_tactic_figure; /* false if that was too large to work out */
} BestPlayer;

typedef struct {
  BestPlayer players[MAX_BEST_PLAYERS];
  int32_t player_count;

  bool is_narrow; /* every legal order was too much, so only the usual ones were weighed */
  Odds *odds;     /* if they are partial, nothing else was found */
  /* The first choice that is more than whether to pass; of several, the likeliest. */
  sk_battle *opening; /* waits for it; NULL if there is none */
  Choice choice;
  bool is_certain; /* that the battle comes to it */
  int32_t chooser; /* a player */
  int32_t chosen;
  double *figures; /* the chooser's, by option */
} BestPlay;

/* Fill in the players' teams and objectives, and zero the rest. `start` has yet to run, and is not changed. Returns as
 * odds_of_battle does; free `best` whatever that is. */
sk_status best_play(BestPlay *best, const sk_battle *start, const OddsOptions *options);
void best_play_free(BestPlay *best);

#endif
