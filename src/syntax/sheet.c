#include "syntax/sheet.h"

#include "syntax/diagnostics.h"
#include "syntax/source.h"

#include <csv.h>
#include <string.h>
#include <utf8proc.h>

typedef struct {
  SheetCell cell;
  int32_t row, column;
} Filled;

typedef struct {
  Session *session;
  Span span;
  char *buffer;
  bool keeps_cells;
  int32_t start, at; /* of the cell being read, and of the byte */
  int32_t row, column, filled_in_row;
  int32_t split_rows; /* those with several filled cells */
  VECTOR(Filled) filled;
  Span unclosed;
} Scan;

static const char *file_text(const Session *session, Span span) { return session->files.items[span.file].text.bytes; }

static Text trimmed(Text text) {
  int32_t start = text.length;
  int32_t end = 0;
  for (int32_t offset = 0; offset < text.length;) {
    const int32_t before = offset;
    const int32_t character = text_next(text, &offset);
    if (character == '\n' || is_blank_character(character)) continue;
    start = (int32_t)lesser(start, before);
    end = offset;
  }
  return (Text){text.bytes + start, (int32_t)greater(end - start, 0)};
}

static Span span_of_cell(Scan *scan, int32_t start) {
  const char *source = file_text(scan->session, scan->span);
  Text raw = trimmed((Text){source + start, scan->at - start});
  const Span whole = {scan->span.file, (int32_t)(raw.bytes - source), raw.length};
  if (raw.length == 0 || *raw.bytes != '"') return whole;
  if (raw.length > 1 && raw.bytes[raw.length - 1] == '"') {
    raw = trimmed((Text){raw.bytes + 1, raw.length - 2});
    return (Span){whole.file, (int32_t)(raw.bytes - source), raw.length};
  }
  if (memchr(raw.bytes, '\n', (size_t)raw.length) || !memchr(raw.bytes + 1, '"', (size_t)raw.length - 1))
    scan->unclosed = scan->unclosed.length ? scan->unclosed : (Span){whole.file, whole.offset, 1};
  return whole;
}

static void end_cell(void *bytes, size_t size, void *context) {
  Scan *scan = context;
  const Text text = trimmed((Text){bytes, (int32_t)size});
  const int32_t start = scan->start;
  scan->start = scan->at + 1;
  scan->column++;
  scan->filled_in_row += text.length > 0;
  if (text.length == 0 || !scan->keeps_cells) return;
  Arena *arena = &scan->session->arena;
  const SheetCell cell = {{arena_copy_text(arena, text.bytes, (size_t)text.length), text.length},
                          span_of_cell(scan, start)};
  if (scan->filled.count >= MAX_SHEET_CELLS)
    report_fatal(scan->session, cell.span, "this is past the limit of 4,194,304 cells in a spreadsheet");
  if (scan->column > MAX_SHEET_COLUMNS)
    report_fatal(scan->session, cell.span, "this is past the limit of 1,024 columns in a spreadsheet");
  PUSH(arena, scan->filled, (Filled){cell, scan->row, scan->column - 1});
}

static void end_row(int ending, void *context) {
  (void)ending;
  Scan *scan = context;
  scan->split_rows += scan->filled_in_row > 1;
  scan->row += scan->filled_in_row > 0;
  scan->column = scan->filled_in_row = 0;
}

/* libcsv is fed a byte at a time, to learn where each cell is. Its buffer is the arena's, so an error leaks nothing. */
static void parse(Scan *scan, char separator) {
  const char *source = file_text(scan->session, scan->span);
  struct csv_parser parser;
  csv_init(&parser, 0);
  csv_set_delim(&parser, (unsigned char)separator);
  parser.entry_buf = (unsigned char *)scan->buffer;
  parser.entry_size = (size_t)scan->span.length + 2;
  scan->start = scan->span.offset;
  for (scan->at = scan->start; scan->at < span_after(scan->span).offset; scan->at++)
    csv_parse(&parser, source + scan->at, 1, end_cell, end_row, scan);
  csv_fini(&parser, end_cell, end_row, scan);
}

/* The one that splits the most rows. Semicolons win a tie, since decimal commas split rows too. */
static char find_separator(const Scan *blank) {
  char best = ',';
  int32_t most = 0;
  for (const char *separator = ";,\t"; *separator; separator++) {
    if (!memchr(file_text(blank->session, blank->span) + blank->span.offset, *separator, (size_t)blank->span.length))
      continue;
    Scan trial = *blank;
    parse(&trial, *separator);
    if (trial.split_rows > most) best = *separator;
    most = (int32_t)greater(most, trial.split_rows);
  }
  return best;
}

/* The index of the header's first cell. A lone cell over the second of just two columns is a header with no corner. */
static int32_t skip_title(const Scan *scan) {
  const Filled *cells = scan->filled.items;
  int32_t first = 0;
  while (first + 1 < scan->filled.count && cells[first].row != cells[first + 1].row) first++;
  if (scan->split_rows == 0) return 0;
  const bool has_two = first + 2 == scan->filled.count || cells[first + 2].row != cells[first].row;
  return first - (first > 0 && has_two && cells[first - 1].column == cells[first + 1].column);
}

static Sheet *make_grid(const Scan *scan, int32_t first) {
  Session *session = scan->session;
  const Filled *cells = scan->filled.items;
  int32_t places[MAX_SHEET_COLUMNS] = {0};
  Sheet *sheet = NEW(&session->arena, Sheet);
  for (int32_t i = first; i < scan->filled.count; i++) places[cells[i].column] = 1;
  for (int32_t column = 0; column < MAX_SHEET_COLUMNS; column++) places[column] = places[column] ? sheet->width++ : 0;
  sheet->height = scan->row - cells[first].row;
  if ((int64_t)sheet->width * sheet->height > MAX_SHEET_CELLS)
    report_fatal(session, cells[first].cell.span, "this is past the limit of 4,194,304 cells in a spreadsheet");
  sheet->cells = NEW_ARRAY(&session->arena, SheetCell, (ptrdiff_t)sheet->width * sheet->height);
  for (int32_t i = first; i < scan->filled.count; i++) {
    SheetCell *row = sheet->cells + (ptrdiff_t)(cells[i].row - cells[first].row) * sheet->width;
    for (int32_t column = 0; !row[sheet->width - 1].text.bytes && column < sheet->width; column++)
      row[column] = (SheetCell){{"", 0}, cells[i].cell.span};
    row[places[cells[i].column]] = cells[i].cell;
  }
  return sheet;
}

Sheet *sheet_read(Session *session, Span span) {
  Scan scan = {.session = session, .span = span, .buffer = arena_allocate(&session->arena, (size_t)span.length + 2)};
  const char separator = find_separator(&scan);
  scan.keeps_cells = true;
  parse(&scan, separator);
  if (scan.unclosed.length > 0) {
    add_help(session, report_error(session, scan.unclosed, "the quotes that open this cell are never closed"),
             "end the cell with another `\"`, or take this one out");
    return NULL;
  }
  if (scan.filled.count == 0) {
    report_error(session, span_before(span), "this spreadsheet is empty: it needs a header, and then its rows");
    return NULL;
  }
  Sheet *sheet = make_grid(&scan, skip_title(&scan));
  sheet->has_decimal_commas = separator == ';';
  return sheet;
}

Name *sheet_name(Session *session, Text text) {
  enum { CURLY_APOSTROPHE = 0x2019, MOST_BYTES = 4 };
  text = text_normalise(session, text);
  uint8_t *name = arena_allocate(&session->arena, (size_t)text.length * 2 + MOST_BYTES);
  size_t length = 0;
  bool is_after_gap = false;
  for (int32_t offset = 0; offset < text.length;) {
    const int32_t character = text_next(text, &offset);
    if (character == '\'' || character == CURLY_APOSTROPHE) continue;
    if (is_name_character(character) && is_after_gap && length > 0) name[length++] = '_';
    is_after_gap = !is_name_character(character);
    if (!is_after_gap) length += (size_t)utf8proc_encode_char(utf8proc_tolower(character), name + length);
  }
  return intern(session, (const char *)name, length);
}

bool sheet_check_encoding(Session *session, const SheetCell *cell) {
  SourceFile *file = &session->files.items[cell->span.file];
  if (cell->text.length == 0 || !is_guessed_text(file, cell->span)) return true;
  add_help(
      session,
      report_error(session, cell->span, "this cell is not UTF-8: the file seems to be in Latin-1 or a like encoding"),
      "save the spreadsheet as \"CSV UTF-8\"");
  file->not_utf8.count = 0;
  return false;
}
