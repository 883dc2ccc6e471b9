/* A spreadsheet as a grid of cells, from CSV as any spreadsheet program saves it. */
#ifndef SKIRMISH_SYNTAX_SHEET_H
#define SKIRMISH_SYNTAX_SHEET_H

#include "syntax/ast.h"

enum { MAX_SHEET_COLUMNS = 1024, MAX_SHEET_CELLS = 1 << 22 };

typedef struct {
  Text text; /* without its quotes or the blanks around it; empty for a blank cell */
  Span span; /* of that text */
} SheetCell;

/* The title and whatever rows and columns are blank have been left out. Row 0 is the header. */
typedef struct Sheet {
  int32_t width, height;
  SheetCell *cells;
  bool has_decimal_commas;
  Span import; /* where a script imports its rows: a spreadsheet has no comments, to allow a warning with */
} Sheet;

static inline const SheetCell *sheet_cell(const Sheet *sheet, int32_t row, int32_t column) {
  return &sheet->cells[(ptrdiff_t)row * sheet->width + column];
}

/* NULL after an error. */
Sheet *sheet_read(Session *session, Span span);
/* `Mr. O'Neil` is `mr_oneil`. */
Name *sheet_name(Session *session, Text text);
/* What a script would have written there. NULL after an error. */
Node *sheet_value(Session *session, const Sheet *sheet, const SheetCell *cell);
/* False, with one error for the whole file, if a cell holds bytes that are not UTF-8. */
bool sheet_check_encoding(Session *session, const SheetCell *cell);

#endif
