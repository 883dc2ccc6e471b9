/* The words of the language. Only some are reserved; the rest are keywords where they start a line. */
#ifndef SKIRMISH_SYNTAX_KEYWORDS_H
#define SKIRMISH_SYNTAX_KEYWORDS_H

#include "syntax/diagnostics.h"

/* A later step's word is also free to be a name, even at the start of a line. */
typedef enum { WORD_RESERVED, WORD_DECLARATION, WORD_STEP, WORD_LATER_STEP, WORD_CLAUSE } WordClass;

typedef struct Keyword {
  const char *text;
  WordClass word_class;
  int32_t token, variant;
} Keyword;

/* NULL past the last. */
const Keyword *keyword_at(int32_t index);
bool keyword_is_boolean(const Keyword *keyword);
bool keyword_is_pronoun(const Keyword *keyword);
void keywords_install(Session *session);
void guess_keyword(Guess *guess, WordClass word_class);

#endif
