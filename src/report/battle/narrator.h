/* Tells a battle's events as sentences, nested by turn and by cast.
 *
 *   Narrator narrator = {.terminal = &terminal};
 *   sk_battle_listen(battle, narrate, &narrator);
 *
 * It owns nothing. Start a new one after an error, an undo or a restore. */
#ifndef SKIRMISH_REPORT_BATTLE_NARRATOR_H
#define SKIRMISH_REPORT_BATTLE_NARRATOR_H

#include "report/battle/story.h"

typedef struct {
  const Terminal *terminal;
  bool explain;    /* the bytecode explains itself: show its traces and every refusal, with their source lines */
  bool draws_maps; /* draw the map after each round in which it changed */
  bool spaced;     /* a blank line comes before the first */

  /* The rest is its own. */
  Story story;
  bool started, in_round, map_changed;
  bool outcome_told;                  /* the latest line was a fight's outcome */
  bool awaits_turn, rounds_are_ticks; /* this round has had no turn yet; a whole one has passed with none */
  bool is_running;                    /* the line is still open, for more events like `run` */
  sk_event run;
  int32_t run_width;
} Narrator;

/* An sk_listener whose context is a Narrator. */
void narrate(void *context, sk_battle *battle, const sk_event *event);
/* Call it whenever the battle stops, since a line may be waiting for its end. */
void narrator_pause(Narrator *narrator, sk_battle *battle);

#endif
