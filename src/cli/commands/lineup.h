/* One compilation for all the points of sweeps that only swap placed units. */
#ifndef SKIRMISH_CLI_COMMANDS_LINEUP_H
#define SKIRMISH_CLI_COMMANDS_LINEUP_H

#include "cli/commands/survey.h"

typedef struct {
  const SweepGrid *grid;
  Script script;
  char **names; /* the first sweep's values, then the second's, then NULL */
} Lineup;

/* False, with no word, if some point needs a compilation of its own. Free it either way. */
bool lineup_open(const Survey *survey, Lineup *lineup);
/* The caller frees it. */
sk_setup *lineup_setup(const Lineup *lineup, int32_t point);
void lineup_free(Lineup *lineup);

#endif
