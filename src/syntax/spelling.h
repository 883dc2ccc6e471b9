/* Source text with its layout taken out, so that formatting a script changes nothing that is compiled from it. */
#ifndef SKIRMISH_SYNTAX_SPELLING_H
#define SKIRMISH_SYNTAX_SPELLING_H

#include "syntax/session.h"

/* One line, without comments, and spaced in one way whatever was typed. */
const char *plain_spelling(Session *session, Span span);

#endif
