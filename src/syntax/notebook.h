/* What a compilation writes down for an editor, if its session has a notebook. It is kept after any error. */
#ifndef SKIRMISH_SYNTAX_NOTEBOOK_H
#define SKIRMISH_SYNTAX_NOTEBOOK_H

#include "syntax/reader.h"

typedef struct Notebook {
  Session *session;
  VECTOR(Token) tokens;     /* as the layout gave them, with those of lines that did not parse, in the order read */
  VECTOR(int32_t) expected; /* the kinds of token that could have stood in place of the last TOKEN_STRAY */
  Node *declarations;
  VECTOR(struct Variable *) variables;
  const struct Model *model; /* NULL if a limit ended the checking */

  /* To learn what fits a place, an editor writes the name `blank` there. Whatever the checker then weighs as a guess
   * at what was meant would fit, so completion needs no second account of the language. */
  const char *blank;
  VECTOR(const char *) fitting_words;
  uint32_t fitting_sorts; /* a bit for each Sort of declaration among them */
} Notebook;

#endif
