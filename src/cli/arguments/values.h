/* The values that flags take. */
#ifndef SKIRMISH_CLI_ARGUMENTS_VALUES_H
#define SKIRMISH_CLI_ARGUMENTS_VALUES_H

#include "cli/arguments/tables.h"

/* Checks the value, which is NULL if none was given, and stores it in the flag's field. */
ExitStatus store_value(Options *options, const Flag *flag, const char *value);
/* Digits, with `_` between them as in a script. Returns what follows, or NULL if there are none or they overflow. */
const char *read_whole(const char *text, uint64_t *number);

#endif
