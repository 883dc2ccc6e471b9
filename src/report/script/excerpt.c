/* An excerpt is three pieces of one line: the marked text, and what comes before and after it. */
#include "report/script/excerpt.h"

#include <string.h>

#include "base/disk.h"

/* In characters. */
enum { WINDOW = 120, LONGEST_MARK = 80, CONTEXT = 40, TAB_STOP = 4 };

typedef struct {
  const char *text;
  size_t size;
} Piece;

typedef struct {
  Piece before, marked, after;
  bool cut_before, cut_after;
} Excerpt;

/* The bytes in the first `count` characters of a line, or in all of it if it has fewer. It reads no further, since one
 * line can be many megabytes long. */
static size_t prefix_size(const char *line, size_t count) {
  size_t size = 0;
  for (; count > 0 && line[size] && line[size] != '\n'; count--)
    size += character_size(line + size, strnlen(line + size, 4));
  return size;
}

static Excerpt cut_excerpt(const sk_place *place) {
  size_t skipped = place->column > 1 ? (size_t)place->column - 1 : 0;
  size_t length = place->length > 0 ? (size_t)place->length : 0;
  bool fits = prefix_size(place->text, WINDOW) == prefix_size(place->text, WINDOW + 1);
  Excerpt excerpt = {.cut_before = !fits && skipped > CONTEXT};

  excerpt.before.text = place->text + (excerpt.cut_before ? prefix_size(place->text, skipped - CONTEXT) : 0);
  excerpt.before.size = prefix_size(excerpt.before.text, excerpt.cut_before ? CONTEXT : skipped);
  excerpt.marked.text = excerpt.before.text + excerpt.before.size;
  size_t room = prefix_size(excerpt.marked.text, fits ? WINDOW : LONGEST_MARK);
  excerpt.marked.size = length < room ? length : room;
  excerpt.after.text = excerpt.marked.text + excerpt.marked.size;
  excerpt.after.size = prefix_size(excerpt.after.text, fits ? WINDOW : CONTEXT);
  excerpt.cut_after = prefix_size(excerpt.after.text + excerpt.after.size, 1) > 0;
  return excerpt;
}

/* Tabs become spaces, since their width would depend on the gutter. Returns the column at which the piece ends. */
static int32_t draw_piece(const Terminal *terminal, Style style, Piece piece, int32_t column) {
  while (piece.size > 0) {
    const char *tab = memchr(piece.text, '\t', piece.size);
    size_t run = tab ? (size_t)(tab - piece.text) : piece.size;
    terminal_write(terminal, style, piece.text, run);
    column += text_width_of(piece.text, run);
    if (!tab) break;
    int32_t spaces = TAB_STOP - column % TAB_STOP;
    terminal_repeat(terminal, STYLE_PLAIN, " ", spaces);
    column += spaces;
    piece = (Piece){tab + 1, piece.size - run - 1};
  }
  return column;
}

static void draw(const Terminal *terminal, int32_t line, const Excerpt *excerpt, Style style, const char *mark) {
  static const Piece ellipsis = {"...", 3};
  terminal_print(terminal, STYLE_DIM, "  %d | ", line);
  int32_t start = excerpt->cut_before ? draw_piece(terminal, STYLE_DIM, ellipsis, 0) : 0;
  start = draw_piece(terminal, STYLE_PLAIN, excerpt->before, start);
  int32_t end = draw_piece(terminal, style, excerpt->marked, start);
  draw_piece(terminal, STYLE_PLAIN, excerpt->after, end);
  if (excerpt->cut_after) draw_piece(terminal, STYLE_DIM, ellipsis, 0);

  terminal_print(terminal, STYLE_DIM, "\n  %*s | ", snprintf(NULL, 0, "%d", line), "");
  terminal_repeat(terminal, STYLE_PLAIN, " ", start);
  terminal_repeat(terminal, style, mark, end > start ? end - start : 1);
  terminal_newline(terminal);
}

static bool has_line(const sk_place *place) { return place->line > 0 && place->text; }

void draw_excerpt(const Terminal *terminal, const sk_place *place, Style style) {
  if (!has_line(place)) return;
  Excerpt excerpt = cut_excerpt(place);
  draw(terminal, place->line, &excerpt, style, "^");
}

void draw_mended(const Terminal *terminal, const sk_place *place, const char *replacement) {
  if (!has_line(place)) return;
  Excerpt excerpt = cut_excerpt(place);
  size_t size = prefix_size(replacement, WINDOW);
  if (excerpt.marked.size < (size_t)place->length || replacement[size]) {
    excerpt.after.size = 0;
    excerpt.cut_after = true;
  }
  excerpt.marked = (Piece){replacement, size};
  draw(terminal, place->line, &excerpt, STYLE_GOOD, "~");
}

void draw_source_line(const Terminal *terminal, const sk_place *place, Style style) {
  if (!has_line(place)) return;
  const char *text = place->text + strspn(place->text, " \t");
  size_t size = prefix_size(text, WINDOW);
  draw_piece(terminal, style, (Piece){text, size}, 0);
  if (prefix_size(text + size, 1) > 0) terminal_print(terminal, STYLE_DIM, "...");
}

const char *short_file_name(const sk_place *place) { return disk_base_name(place->file); }
