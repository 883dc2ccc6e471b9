/* `skirmish --complete WORD...`, which the shell's completion script calls. */
#ifndef SKIRMISH_CLI_ARGUMENTS_COMPLETE_H
#define SKIRMISH_CLI_ARGUMENTS_COMPLETE_H

#include <stdint.h>

/* Prints what the last word could become, one a line, and then ":files" if it could also be a path. */
void print_completions(int32_t count, char *const *words);

#endif
