/* What a sweep needs to know of the script: who is in a group such as @monster, and whose team it changes. */
#ifndef SKIRMISH_CLI_COMMANDS_SWEEP_NAMES_H
#define SKIRMISH_CLI_COMMANDS_SWEEP_NAMES_H

#include "analysis/sampling/sweep.h"
#include "cli/files/load.h"

/* Sets `*expanded`, which the caller frees, to the sweep's text with the members of each group in its place. */
ExitStatus expand_groups(const Options *options, const Input *input, const char *text, char **expanded);
/* Fills in `team`, if all the placed units that the sweep changes are in one. */
void find_swept_team(const Script *script, Sweep *sweep);

#endif
