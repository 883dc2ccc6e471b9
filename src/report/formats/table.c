/* Collects a table's cells, then prints them in columns as wide as their widest cell. */
#include "report/formats/table.h"

#include <stdlib.h>

enum { COLUMN_GAP = 2 };

typedef struct {
  char *text;
  Style style;
  int32_t width;
} Cell;

typedef struct {
  Alignment alignment;
  int32_t width; /* of its widest cell below the heading */
} Column;

/* The headings are the first row of cells. */
struct Table {
  Column *columns;
  Cell *cells;
  size_t column_count, column_capacity, cell_count, cell_capacity;
  bool has_headings;
};

Table *table_new(void) { return must_allocate(1, sizeof(Table)); }

static int32_t add_cell(Table *table, Style style, char *text) {
  table->cells = must_grow(table->cells, table->cell_count, &table->cell_capacity, sizeof(Cell));
  table->cells[table->cell_count] = (Cell){text, style, text_width(text)};
  return table->cells[table->cell_count++].width;
}

void table_column(Table *table, const char *heading, Alignment alignment) {
  table->columns = must_grow(table->columns, table->column_count, &table->column_capacity, sizeof(Column));
  table->columns[table->column_count++] = (Column){.alignment = alignment};
  if (add_cell(table, STYLE_DIM, format_text("%s", heading)) > 0) table->has_headings = true;
}

void table_cell(Table *table, Style style, const char *format, ...) {
  Column *column = &table->columns[table->cell_count % table->column_count];
  va_list arguments;
  va_start(arguments, format);
  int32_t width = add_cell(table, style, format_text_list(format, arguments));
  va_end(arguments);
  if (width > column->width) column->width = width;
}

void table_blank(Table *table) { table_cell(table, STYLE_PLAIN, "%s", ""); }

/* Spaces are owed until there is text to follow them, so that no line ends in one. */
static void print_row(const Table *table, const Terminal *terminal, size_t first_cell, int32_t indent) {
  int32_t owed = indent;
  for (size_t i = 0; i < table->column_count && first_cell + i < table->cell_count; i++) {
    const Column *column = &table->columns[i];
    const Cell *cell = &table->cells[first_cell + i];
    if (column->width == 0) continue;
    int32_t width = column->width > table->cells[i].width ? column->width : table->cells[i].width;
    int32_t before = column->alignment == ALIGN_RIGHT ? width - cell->width : 0;
    owed += before;
    if (cell->width > 0) {
      terminal_repeat(terminal, STYLE_PLAIN, " ", owed);
      terminal_print(terminal, cell->style, "%s", cell->text);
      owed = 0;
    }
    owed += width - before - cell->width + COLUMN_GAP;
  }
  terminal_newline(terminal);
}

void table_finish(Table *table, const Terminal *terminal, int32_t indent) {
  if (table->cell_count > table->column_count) {
    size_t first = table->has_headings ? 0 : table->column_count;
    for (; first < table->cell_count; first += table->column_count) print_row(table, terminal, first, indent);
  }
  for (size_t i = 0; i < table->cell_count; i++) free(table->cells[i].text);
  free(table->cells);
  free(table->columns);
  free(table);
}
