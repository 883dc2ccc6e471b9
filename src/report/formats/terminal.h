/* Text for people. Whatever goes through here is safe to show: control characters, marks that reorder text and bytes
 * that are not UTF-8 come out as escapes such as \x1b. */
#ifndef SKIRMISH_REPORT_FORMATS_TERMINAL_H
#define SKIRMISH_REPORT_FORMATS_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>

#include "report/formats/memory.h"

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef enum {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_DIM,
  STYLE_ERROR,
  STYLE_WARNING,
  STYLE_GOOD,
  STYLE_BAD,
  STYLE_ACCENT, /* skills, commands, chart marks */
  STYLE_STATUS,
  STYLE_SPEECH,
  STYLE_FIRST_TEAM /* see team_style */
} Style;

enum { TEAM_COLOUR_COUNT = 6 };

typedef struct {
  FILE *file;
  bool colour;
  bool interactive; /* a real terminal, which can take a progress bar */
  int32_t columns;  /* 80 if it cannot be told */
} Terminal;

/* COLOUR_AUTO honours NO_COLOR and TERM=dumb. */
Terminal terminal_open(FILE *file, ColourChoice choice);
Style team_style(int32_t team);

/* Line feeds that begin or end the format are written as they are. All others are escaped, so that a script's text
 * cannot forge a line. */
void terminal_print(const Terminal *terminal, Style style, const char *format, ...) PRINTF_LIKE(3);
void terminal_write(const Terminal *terminal, Style style, const char *text, size_t size);
void terminal_repeat(const Terminal *terminal, Style style, const char *piece, int64_t count);
void terminal_newline(const Terminal *terminal);

/* The columns that text takes once it is made safe. */
int32_t text_width(const char *text);
int32_t text_width_of(const char *text, size_t size);
/* The bytes in the first character of some text: 1 for a byte that is not UTF-8. `size` is at least 1. */
size_t character_size(const char *text, size_t size);
/* The code point or byte that some text starts with, if it needs an escape; otherwise -1. */
int32_t unsafe_character(const char *text, size_t size);
/* A copy that is valid UTF-8, as JSON and HTML need. The caller frees it. */
char *valid_text(const char *text, size_t size);
/* "" for 1, else "s". */
const char *plural(int64_t count);

#endif
