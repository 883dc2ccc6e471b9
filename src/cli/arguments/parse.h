/* Reads the command line into Options. Flags may come before, between or after the other words; "--" ends them. */
#ifndef SKIRMISH_CLI_ARGUMENTS_PARSE_H
#define SKIRMISH_CLI_ARGUMENTS_PARSE_H

#include "cli/arguments/options.h"

/* Reports what is wrong, if anything. `command` is left NULL where none is named, and the operands are not checked if
 * the help or the version is asked for. Call free_options either way. */
ExitStatus parse_options(int32_t count, char *const *words, Options *options);
void free_options(Options *options);

#endif
