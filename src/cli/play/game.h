/* The game that `play` runs: a battle with some teams taken over, begun from a FILE or resumed from a save. Each
 * function that returns a failure has already reported it. */
#ifndef SKIRMISH_CLI_PLAY_GAME_H
#define SKIRMISH_CLI_PLAY_GAME_H

#include "cli/play/rules.h"

typedef struct {
  sk_battle *battle;
  bool *is_commanded; /* by team */
  int64_t *efforts;   /* by team, for those that look ahead in its place; or NULL */
  int64_t hint_effort;
  int32_t fight_start; /* the round before its first, if it was resumed */
  uint64_t seed;       /* unless it was resumed */
  Rules rules;
  char *path; /* of the FILE that `reload` reads, or NULL */
} Game;

/* Close the game whether or not it opened. */
ExitStatus game_open(const Options *options, Game *game);
void game_close(Game *game);
/* Goes on, in a new battle, by the rules that are in `path` now. If that fails nothing changes. */
ExitStatus game_reload(const Options *options, Game *game, const char *path);
ExitStatus game_save(const Options *options, const Game *game, int32_t fight_start, const char *path);
/* Takes every commanded or searching team over, including one that was lent to its tactics. */
void game_take_control(const Game *game);
/* The battle's own save, whose bytes the caller frees. */
Bytes game_snapshot(const Game *game);

#endif
