/* Escapes and quotes a cell. */
#include "report/formats/csv.h"

#include <stdlib.h>
#include <string.h>

#include "report/formats/terminal.h"

/* A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
void csv_text(FILE *file, const char *text, const char *suffix) {
  TextBuilder safe;
  builder_start(&safe);
  terminal_print(&(Terminal){.file = safe.file}, STYLE_PLAIN, "%s%s", text, suffix);
  char *cell = builder_finish(&safe);
  bool quoted = strpbrk(cell, ",;\"") != NULL;
  if (quoted) fputc('"', file);
  if (*cell && strchr("=+-@ ", *cell)) fputc('\'', file);
  for (const char *at = cell; *at; at++) {
    if (*at == '"') fputc('"', file);
    fputc(*at, file);
  }
  if (quoted) fputc('"', file);
  free(cell);
}
