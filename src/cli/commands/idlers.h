/* Remarks on units that stood idle through a whole simulation. */
#ifndef SKIRMISH_CLI_COMMANDS_IDLERS_H
#define SKIRMISH_CLI_COMMANDS_IDLERS_H

#include "cli/commands/survey.h"

/* Plays the seed again, and says what is in the way of each unit that never dealt damage or healed. */
void remark_on_idlers(Survey *survey, const Summary *summary, uint64_t seed);

#endif
