/* The values that flags take. */
#ifndef SKIRMISH_CLI_ARGUMENTS_VALUES_H
#define SKIRMISH_CLI_ARGUMENTS_VALUES_H

#include "cli/arguments/tables.h"

/* Checks the value, which is NULL if none was given, and stores it in the flag's field. */
ExitStatus store_value(Options *options, const Flag *flag, const char *value);

#endif
