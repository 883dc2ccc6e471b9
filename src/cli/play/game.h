/* The game that `play` runs: a battle with some teams taken over, begun from a FILE or resumed from a save. Each
 * function that returns a failure has already reported it. */
#ifndef SKIRMISH_CLI_PLAY_GAME_H
#define SKIRMISH_CLI_PLAY_GAME_H

#include "cli/files/load.h"
#include "cli/play/save.h"

typedef struct {
  sk_battle *battle;
  bool *is_commanded; /* by team */
  int64_t *efforts;   /* by team, for those that look ahead in its place; or NULL */
  int64_t hint_effort;
  int32_t fight_start;   /* the round before its first, if it was resumed */
  const char *name;      /* of the file that the rules came from */
  const char *encounter; /* its name */
  uint64_t seed;         /* unless it was resumed */

  /* The rest is its own. */
  Input input, save;
  Script script, saved_script;
  Bytes bytecode;
  uint32_t origin;
} Game;

/* Close the game whether or not it opened. */
ExitStatus game_open(const Options *options, Game *game);
void game_close(Game *game);
ExitStatus game_save(const Options *options, const Game *game, int32_t fight_start, const char *path);
/* Takes every commanded or searching team over, including one that was lent to its tactics. */
void game_take_control(const Game *game);
/* The battle's own save, whose bytes the caller frees. */
Bytes game_snapshot(const Game *game);

#endif
