/* "Did you mean": finds the candidate that is nearest to a mistyped word.
 *
 *   Suggestion suggestion = {.word = typed};
 *   for (...) suggestion_consider(&suggestion, candidate);
 *   if (suggestion.best) ... */
#ifndef SKIRMISH_CLI_ARGUMENTS_SUGGEST_H
#define SKIRMISH_CLI_ARGUMENTS_SUGGEST_H

#include <stddef.h>

typedef struct {
  const char *word;
  const char *best; /* NULL while nothing is near enough */
  size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
