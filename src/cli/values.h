/* The values that flags take. */
#ifndef SKIRMISH_CLI_VALUES_H
#define SKIRMISH_CLI_VALUES_H

#include "cli/tables.h"

/* Checks the value, which is NULL if none was given, and stores it in the flag's field. */
ExitStatus store_value(Options *options, const Flag *flag, const char *value);

#endif
