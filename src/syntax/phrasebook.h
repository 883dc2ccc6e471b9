/* The words that people bring from other games and languages, and what Skirmish says instead. */
#ifndef SKIRMISH_SYNTAX_PHRASEBOOK_H
#define SKIRMISH_SYNTAX_PHRASEBOOK_H

#include "syntax/diagnostics.h"

/* What the writer took the word to be. */
typedef enum {
  MEANT_DECLARATION,
  MEANT_STEP,
  MEANT_LINK, /* a word in the middle of a line */
  MEANT_PROPERTY,
  MEANT_SKILL_PROPERTY,
  MEANT_ITEM_PROPERTY,
  MEANT_UNIT_PROPERTY,
  MEANT_STATUS_PROPERTY,
  MEANT_AIM,
  MEANT_CHOICE, /* a property's value, from a fixed few */
  MEANT_EVENT,
  MEANT_VALUE,
  MEANT_STAT,
  MEANT_FUNC,
  MEANT_STATUS,
  MEANT_STATE /* what follows `is` */
} Meant;

bool is_in_phrasebook(Meant meant, const char *word);
/* Adds the help, and the fix if one word will do. False if the word is not known. */
bool advise_from_phrasebook(Session *session, Diagnostic *diagnostic, Meant meant, const char *word);

#endif
