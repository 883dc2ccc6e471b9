/* The teams that --best and --search hand to the computer, and its choices in words. */
#ifndef SKIRMISH_CLI_COMMANDS_PLAYERS_H
#define SKIRMISH_CLI_COMMANDS_PLAYERS_H

#include "analysis/best/best.h"
#include "cli/arguments/options.h"

/* Fills in the players from --best and --maximise, or reports what is wrong with those. */
ExitStatus read_best_players(const Options *options, const sk_battle *battle, BestPlay *best);
/* The effort for each team from --search, as a lookahead takes them; NULL if it is not given. The caller frees them. */
ExitStatus read_search_efforts(const Options *options, const sk_battle *battle, int64_t **efforts);
/* As it would be typed in `play`. The caller frees it. */
char *option_text(const Choice *choice, sk_battle *battle, int32_t option);

#endif
