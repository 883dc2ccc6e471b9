/* Asking the compiler what could stand at a place in a document, by writing something there and seeing what it says. */
#ifndef SKIRMISH_EDITOR_PROBE_H
#define SKIRMISH_EDITOR_PROBE_H

#include "editor/workspace.h"

/* Where a word is being typed. */
typedef struct {
  const Request *request;
  const Draft *draft;
  int32_t start, end;     /* of the word, which may be empty */
  int32_t previous;       /* the lexeme before it, or -1 */
  int32_t depth;          /* of braces */
  const Lexeme *opening;  /* the first of the declaration, or NULL before there is one */
  const Lexeme *verb;     /* of the step, if it has come yet */
  int32_t parentheses;    /* that the step has open */
  bool starts_step;       /* or a declaration, or any other line of a body */
  const Notebook *parsed; /* its `expected` are the tokens that the parser would take */
} Place;

/* False inside a comment, a string or a number. */
bool find_place(const Request *request, Place *place);
bool place_takes(const Place *place, int32_t token_kind);
/* Several words may be one kind of token, and one word different kinds in different places. This tries the word itself.
 */
bool place_takes_word(const Place *place, const char *word);

/* These give a trial whose notebook has `fitting_words`, or NULL if the checker offers none. */
Analysis *probe_name(const Place *place);
/* In place of the rest of the step, with `before` and `after` around the blank. */
Analysis *probe_with(const Place *place, const char *before, const char *after);

/* Whether the form of the place's verb has that word, and the step has not had it yet. */
bool verb_awaits(const Place *place, const char *word);

#endif
