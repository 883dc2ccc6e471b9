/* Maps: from a size or a drawing to the terrain of each cell. */
#include "base/limits.h"
#include "check/checker.h"
#include "syntax/source.h"

#include <string.h>

/* A user's symbol beats a standard one, and comes later. */
void index_terrains(Checker *checker) {
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    Declaration *terrain = checker->model->declarations.items[i];
    const Node *symbol = own_property(terrain, PROPERTY_SYMBOL);
    if (!symbol) continue;
    MapEntry *entry = map_entry(checker->arena, &checker->terrains, &symbol->low, sizeof symbol->low);
    const Declaration *earlier = entry->pointer;
    if (earlier && !earlier->is_standard)
      report_error(checker->session, symbol->right->span, "this is already the symbol of `%s`", earlier->name->text);
    entry->pointer = terrain;
  }
}

static Board *make_board(Checker *checker, int32_t width, int32_t height) {
  Board *board = NEW(checker->arena, Board);
  *board = (Board){.width = width, .height = height};
  return board;
}

/* Where a row of the drawing is in the source, or one of its cells if `column` is not negative. */
static Span locate(const Checker *checker, const Node *drawing, int32_t row, int32_t column) {
  const Text source = checker->session->files.items[drawing->span.file].text;
  if (strncmp(source.bytes + drawing->span.offset, "\"\"\"", 3) != 0) return drawing->span;
  int32_t x = 0;
  int32_t y = 0;
  for (int32_t offset = drawing->span.offset + 3; offset < span_after(drawing->span).offset;) {
    const int32_t start = offset;
    const int32_t character = text_next(source, &offset);
    if (character == '\n') {
      y += x > 0;
      x = 0;
    } else if (!is_blank_character(character) && x++ >= column && y == row) {
      return (Span){drawing->span.file, start,
                    column < 0 ? (int32_t)strcspn(source.bytes + start, "\n\"") : offset - start};
    }
  }
  return drawing->span;
}

static Board *read_drawing(Checker *checker, const Node *drawing) {
  VECTOR(int32_t) characters = {0};
  int32_t width = 0;
  int32_t height = 0;
  for (int32_t offset = 0, x = 0; offset < drawing->text.length || x > 0;) {
    const int32_t character = offset < drawing->text.length ? text_next(drawing->text, &offset) : '\n';
    if (character != '\n' && !is_blank_character(character)) {
      if (++x > MAX_MAP_SIDE || height >= MAX_MAP_SIDE)
        report_fatal(checker->session, locate(checker, drawing, height, x - 1),
                     "this is past the limit of 256 x 256 for a map");
      PUSH(checker->arena, characters, character);
    } else if (character == '\n' && x > 0) {
      if (height > 0 && x != width) {
        Diagnostic *error = report_error(checker->session, locate(checker, drawing, height, -1),
                                         "the map is ragged: this row has %d cell%s, but the first has %d", x,
                                         x == 1 ? "" : "s", width);
        add_help(checker->session, error,
                 "every row needs the same number; spaces do not count, so draw open ground with `.`");
        return NULL;
      }
      width = x;
      height++;
      x = 0;
    }
  }
  if (height == 0) {
    report_error(checker->session, drawing->span, "this map has no cells");
    return NULL;
  }
  Board *board = make_board(checker, width, height);
  board->drawing = drawing;
  board->characters = characters.items;
  board->is_used = NEW_ARRAY(checker->arena, bool, characters.count);
  board->terrains = NEW_ARRAY(checker->arena, Declaration *, characters.count);
  for (int32_t i = 0; i < characters.count; i++) {
    const MapEntry *terrain = map_find(&checker->terrains, &characters.items[i], sizeof(int32_t));
    board->terrains[i] = terrain ? terrain->pointer : checker->model->floor;
    board->is_used[i] = terrain != NULL;
  }
  return board;
}

Board *check_map(Checker *checker, Node *property) {
  Node *value = property->right;
  if (value->kind == NODE_STRING && !value->next) return read_drawing(checker, value);
  if (node_count(value) != 2) {
    Diagnostic *error = report_error(checker->session, value->span, "a map is a width and a height, or a drawing");
    add_help(checker->session, error, "write `map: 8, 6`, or draw it between two `\"\"\"`");
    return NULL;
  }
  int32_t width;
  int32_t height;
  if (!check_whole_constant(checker, value, 1, INT32_MAX, &width) ||
      !check_whole_constant(checker, value->next, 1, INT32_MAX, &height))
    return NULL;
  if (width <= MAX_MAP_SIDE && height <= MAX_MAP_SIDE) return make_board(checker, width, height);
  report_error(checker->session, property->span, "this is past the limit of 256 x 256 for a map");
  return NULL;
}

void check_markers_are_used(Checker *checker, const Board *board) {
  for (int32_t i = 0; board->characters && !board->is_doubtful && i < board->width * board->height; i++) {
    if (board->is_used[i]) continue;
    const Span span = locate(checker, board->drawing, i / board->width, i % board->width);
    const char *character = span_text(checker->session, span);
    Diagnostic *error =
        report_error(checker->session, span, "`%s` is no terrain's symbol, and no unit is placed on it", character);
    add_help(checker->session, error, "place one with `at \"%s\"`, or declare `terrain NAME { symbol: \"%s\" }`",
             character, character);
    return;
  }
}
