/* Source text, from whatever an editor saved to clean UTF-8. */
#ifndef SKIRMISH_SYNTAX_SOURCE_H
#define SKIRMISH_SYNTAX_SOURCE_H

#include "syntax/session.h"

/* Decodes the bytes and adds them as a file, whose index it returns. What is not text is reported and left empty. */
int32_t source_add(Session *session, const char *path, const char *portable, const void *bytes, size_t size);
/* In Unicode's composed form, so that an accent compares equal however it was typed. */
Text text_normalise(Session *session, Text text);
/* The character at `*offset` of valid UTF-8, which it moves past. */
int32_t text_next(Text text, int32_t *offset);
/* Whether the span holds more than blanks that were not UTF-8. */
bool is_guessed_text(const SourceFile *file, Span span);
bool is_blank_character(int32_t character);
bool is_name_character(int32_t character);

#endif
