/* The text of --help, drawn from the tables. */
#ifndef SKIRMISH_CLI_ARGUMENTS_HELP_H
#define SKIRMISH_CLI_ARGUMENTS_HELP_H

#include "cli/arguments/tables.h"

/* With a NULL command: the overview. */
void print_help(const Terminal *terminal, const Command *command);

#endif
