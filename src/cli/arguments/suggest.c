/* The compiler's way of guessing, which here also takes a word for one that it starts, or that starts it. */
#include "cli/arguments/suggest.h"

#include <string.h>
#include <strings.h>

#include "syntax/diagnostics.h"

enum { SHORTEST_ABBREVIATION = 3 };

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
  Guess guess = {.wanted = suggestion->word};
  guess_consider(&guess, candidate);
  int64_t typed = (int64_t)strlen(suggestion->word), offered = (int64_t)strlen(candidate);
  int64_t shorter = lesser(typed, offered);
  bool abbreviates = shorter >= SHORTEST_ABBREVIATION && strncasecmp(suggestion->word, candidate, (size_t)shorter) == 0;
  if (!guess.best && !abbreviates) return;
  size_t distance = (size_t)(guess.best ? guess.distance : greater(typed, offered) - shorter);
  if (suggestion->best && distance >= suggestion->distance) return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}
