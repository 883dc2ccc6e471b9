/* Between offsets in a text and the protocol's lines and columns, which count from 0. */
#ifndef SKIRMISH_EDITOR_POSITIONS_H
#define SKIRMISH_EDITOR_POSITIONS_H

#include "syntax/session.h"

#include <jansson.h>

typedef enum { COLUMNS_UTF16, COLUMNS_UTF8, COLUMNS_UTF32 } ColumnUnit;

typedef struct {
  int32_t line, column;
} Position;

typedef struct {
  Text text; /* UTF-8 with line feeds */
  ColumnUnit unit;
  VECTOR(int32_t) starts;
  /* The latest answer, so that going along a very long line is not quadratic. */
  int32_t latest_offset;
  Position latest;
} Ruler;

Ruler *ruler_make(Arena *arena, Text text, ColumnUnit unit);
Position ruler_position(Ruler *ruler, int32_t offset);
/* A position past the end of its line or of the text means that end, and one inside a character its start. */
int32_t ruler_offset(const Ruler *ruler, const json_t *position);
json_t *ruler_range(Ruler *ruler, int32_t offset, int32_t length);
/* A TextEdit. */
json_t *ruler_edit(Ruler *ruler, int32_t offset, int32_t length, const char *replacement);

#endif
