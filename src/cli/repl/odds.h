/* The REPL's `:odds`. */
#ifndef SKIRMISH_CLI_REPL_ODDS_H
#define SKIRMISH_CLI_REPL_ODDS_H

#include "cli/repl/journal.h"

/* Shows how some steps, or an expression, could turn out from where the battle stands. Changes nothing. */
void show_odds(Journal *journal, const char *text);

#endif
