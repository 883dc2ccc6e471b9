/* `tune --write`: puts new values in the place of numbers in scripts and spreadsheets, and leaves every other byte. */
#ifndef SKIRMISH_CLI_ANSWERS_REWRITE_H
#define SKIRMISH_CLI_ANSWERS_REWRITE_H

#include "cli/answers/numbers.h"
#include "cli/files/load.h"

typedef struct {
  const ScriptNumber *number;
  Fraction value; /* as the script is to see it: 3/4 for 75% */
} Edit;

/* Says why a number could not be written, if so, for use before long work. Changes nothing. */
ExitStatus check_rewritable(const Options *options, const Input *input, const ScriptNumber *number);
/* Writes nothing unless the edited files compile to the same game as the input does under `settings`, which end with
 * NULL. Each file is replaced whole or not at all. */
ExitStatus rewrite(const Options *options, const Input *input, const Edit *edits, int32_t count,
                   const char *const *settings);

#endif
