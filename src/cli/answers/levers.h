/* `tune` with no --vary: raises each number that an encounter reaches, one at a time, and ranks them by their effect.
 */
#ifndef SKIRMISH_CLI_ANSWERS_LEVERS_H
#define SKIRMISH_CLI_ANSWERS_LEVERS_H

#include "cli/answers/player.h"

/* `own` was compiled from source. `figure` is one of its figures, or NULL for the first team's wins. */
ExitStatus find_levers(const Options *options, const Variant *own, const char *figure);

#endif
