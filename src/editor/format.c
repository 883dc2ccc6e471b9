/* The writer's line breaks stand, except around the braces of a block that takes several lines. So the work is in three
 * passes over the lexemes: choose the breaks, then the indentation, and write them with their spaces. */
#include "editor/format.h"

#include "editor/bytes.h"
#include "syntax/source.h"

#include <string.h>
#include <utf8proc.h>

enum { INDENT_WIDTH = 2, COMMENT_GAP = 2, WITH_BLANK_LINE = 2 };

typedef struct {
  Lexeme lexeme; /* its `line_breaks` become those to write */
  int32_t indent;
  bool is_tall; /* a brace of a block that takes several lines */
  bool has_space;
} Piece;

typedef struct {
  Arena *arena;
  const Draft *draft;
  VECTOR(Piece) pieces;
  bool *is_phrase_word; /* by offset */
} Formatter;

static bool ends_line(const Lexeme *next, const Lexeme *end) {
  return next == end || next->line_breaks > 0 || next->kind == LEXEME_COMMENT;
}

/* A comma may trail above a `)`, where it makes a list easier to add to. A `;` is needed only between two steps. */
static bool is_needless(const Draft *draft, int32_t index) {
  const Lexeme *lexeme = &draft->lexemes.items[index];
  const Lexeme *end = draft->lexemes.items + draft->lexemes.count;
  const Lexeme *next = lexeme + 1;
  if (lexeme->kind == ',' && lexeme->is_idle) {
    const bool trails = ends_line(next, end) && lexeme->line_breaks == 0;
    while (next < end && next->kind == LEXEME_COMMENT) next++;
    return !trails || next == end || next->kind != ')';
  }
  if (lexeme->kind != TOKEN_END || lexeme->is_idle) return lexeme->is_idle;
  while (!ends_line(next, end) && next->is_idle) next++;
  return ends_line(next, end) || next->kind == '}';
}

static void gather_pieces(Formatter *formatter) {
  const Draft *draft = formatter->draft;
  int32_t carried_breaks = 0;
  RESERVE(formatter->arena, formatter->pieces, draft->lexemes.count);
  for (int32_t i = 0; i < draft->lexemes.count; i++) {
    Lexeme lexeme = draft->lexemes.items[i];
    lexeme.line_breaks = (int32_t)clamped(lexeme.line_breaks, carried_breaks, WITH_BLANK_LINE);
    carried_breaks = is_needless(draft, i) ? lexeme.line_breaks : 0;
    if (!is_needless(draft, i)) PUSH(formatter->arena, formatter->pieces, (Piece){.lexeme = lexeme});
  }
}

static bool spans_lines(const Formatter *formatter, const Lexeme *lexeme) {
  return memchr(formatter->draft->text.bytes + lexeme->offset, '\n', (size_t)lexeme->length) != NULL;
}

/* Whether it belongs on the line of the piece before it, which is no comment. */
static bool is_joined(const Piece *piece) {
  const Piece *previous = piece - 1;
  if (piece->lexeme.kind == '{') return !piece->lexeme.starts_step;
  if (piece->lexeme.kind == TOKEN_ELSE) return previous->lexeme.kind == '}' && previous->is_tall;
  if (piece->lexeme.kind == '}') return previous->lexeme.kind == '{';
  return previous->lexeme.kind == TOKEN_ELSE && previous[-1].lexeme.kind == '}';
}

static void break_inside(Piece *opener, Piece *closer) {
  Piece *first = opener + 1;
  if (first->lexeme.kind == LEXEME_COMMENT && first->lexeme.line_breaks == 0) first++;
  opener->is_tall = closer->is_tall = true;
  first->lexeme.line_breaks = closer->lexeme.line_breaks = 1;
}

/* A `;` that was kept has more after it on its line. */
static void replace_by_line_break(Piece *semicolon) {
  semicolon->lexeme.length = 0;
  semicolon[1].lexeme.line_breaks = 1;
}

typedef struct {
  Piece *piece;
  int32_t lines_before;
} Opener;

static void choose_breaks(Formatter *formatter) {
  VECTOR(Opener) openers = {0};
  int32_t lines = 0;
  for (int32_t i = 0; i < formatter->pieces.count; i++) {
    Piece *piece = &formatter->pieces.items[i];
    Lexeme *lexeme = &piece->lexeme;
    if (i == 0 || (piece[-1].lexeme.kind != LEXEME_COMMENT && is_joined(piece))) lexeme->line_breaks = 0;
    if (lexeme->kind != LEXEME_COMMENT && !lexeme->starts_step && lexeme->line_breaks > 1) lexeme->line_breaks = 1;
    if (lexeme->kind == TOKEN_END && piece[-1].is_tall) replace_by_line_break(piece);
    lines += lexeme->line_breaks + spans_lines(formatter, lexeme);
    if (lexeme->kind == '{') PUSH(formatter->arena, openers, (Opener){piece, lines});
    if (lexeme->kind != '}' || openers.count == 0) continue;
    const Opener opener = openers.items[--openers.count];
    if (lines > opener.lines_before) break_inside(opener.piece, piece);
  }
}

typedef struct {
  int32_t kind;
  int32_t inner; /* the indentation of the lines inside it */
} Bracket;

static int32_t indent_of(const Lexeme *lexeme, int32_t previous_kind, Bracket open) {
  if (lexeme->kind == '}' || lexeme->kind == ')') return open.inner - 1;
  const bool is_block_else = lexeme->kind == TOKEN_ELSE && previous_kind == '}';
  return open.inner + !(open.kind == '(' || lexeme->starts_step || lexeme->kind == '{' || is_block_else);
}

static void choose_indents(Formatter *formatter) {
  VECTOR(Bracket) brackets = {0};
  PUSH(formatter->arena, brackets, (Bracket){'{', 0});
  int32_t line_indent = 0;
  for (int32_t i = 0, previous = -1; i < formatter->pieces.count; i++) {
    Piece *pieces = formatter->pieces.items;
    const Lexeme *lexeme = &pieces[i].lexeme;
    if (lexeme->kind == LEXEME_COMMENT) continue;
    const Bracket open = brackets.items[brackets.count - 1];
    const bool closes = lexeme->kind == '}' || lexeme->kind == ')';
    if (lexeme->line_breaks > 0) line_indent = indent_of(lexeme, previous < 0 ? 0 : pieces[previous].lexeme.kind, open);
    /* A comment stands with what follows it. */
    while (++previous < i) pieces[previous].indent = line_indent + closes;
    pieces[i].indent = line_indent;
    if (lexeme->kind == '{') PUSH(formatter->arena, brackets, (Bracket){'{', open.inner + 1});
    if (lexeme->kind == '(') PUSH(formatter->arena, brackets, (Bracket){'(', line_indent + 1});
    if (closes && brackets.count > 1) brackets.count--;
  }
}

/* In `storm level (n + 1)`, `level` is not being called. */
static void note_phrase_word(void *context, const Node *node, const Node *parent) {
  const Formatter *formatter = context;
  if (parent && parent->kind == NODE_PHRASE && node == parent->right)
    formatter->is_phrase_word[node->span.offset] = true;
}

static bool is_among(int32_t kind, const char *signs) { return kind > 0 && kind < 0x80 && strchr(signs, kind); }

static bool wants_space(const Formatter *formatter, const Lexeme *left, const Lexeme *right, bool left_is_prefix) {
  if (left_is_prefix) return right->kind == '-';
  if (is_among(right->kind, ",:).%") || right->kind == TOKEN_END) return false;
  if (is_among(left->kind, "(.") || left->kind == TOKEN_DOTS || right->kind == TOKEN_DOTS) return false;
  if (right->kind == '(') return left->kind != TOKEN_NAME || formatter->is_phrase_word[left->offset];
  /* `30s` */
  return left->kind != TOKEN_NUMBER || right->kind != TOKEN_NAME || lexeme_end(left) != right->offset;
}

/* Whether this is the stroke of a fraction such as `2/3`, which reads as one number. That would mislead in `x / 2 / 3`
 * and in `1 / 50%`. */
static bool is_fraction_stroke(const Formatter *formatter, int32_t index) {
  const Piece *stroke = &formatter->pieces.items[index];
  if (index < 2 || index + 1 >= formatter->pieces.count || stroke->lexeme.kind != '/') return false;
  const bool has_percent = index + 2 < formatter->pieces.count && stroke[2].lexeme.kind == '%';
  return stroke[-1].lexeme.kind == TOKEN_NUMBER && stroke[1].lexeme.kind == TOKEN_NUMBER &&
         stroke[-2].lexeme.kind != '/' && !has_percent;
}

static void choose_spaces(Formatter *formatter) {
  formatter->is_phrase_word = NEW_ARRAY(formatter->arena, bool, formatter->draft->text.length + 1);
  visit_nodes(formatter->draft->notebook->declarations, NULL, note_phrase_word, formatter);
  const Lexeme *left = NULL;
  bool left_is_prefix = false;
  for (int32_t i = 0; i < formatter->pieces.count; i++) {
    Piece *piece = &formatter->pieces.items[i];
    if (piece->lexeme.kind == LEXEME_COMMENT) continue;
    piece->has_space = left && wants_space(formatter, left, &piece->lexeme, left_is_prefix) &&
                       !is_fraction_stroke(formatter, i) && !is_fraction_stroke(formatter, i - 1);
    left_is_prefix = piece->lexeme.kind == '-' && !(left && ends_value(left->kind));
    left = &piece->lexeme;
  }
}

typedef struct {
  int32_t start, end; /* in the code that has been written */
  const Lexeme *comment;
} Line;

typedef VECTOR(Line) Lines;

static void append_spaces(Arena *arena, Bytes *bytes, int32_t count) {
  while (count-- > 0) bytes_append(arena, bytes, " ", 1);
}

/* Writes all but the comments that follow code, which have to wait for their neighbours' widths. */
static Lines write_code(const Formatter *formatter, Bytes *code) {
  Arena *arena = formatter->arena;
  Lines lines = {0};
  for (int32_t i = 0; i < formatter->pieces.count; i++) {
    const Piece *piece = &formatter->pieces.items[i];
    const int32_t breaks = i == 0 ? 1 : piece->lexeme.line_breaks;
    for (int32_t j = 0; j < breaks; j++) PUSH(arena, lines, (Line){code->count, code->count, NULL});
    Line *line = &lines.items[lines.count - 1];
    if (piece->lexeme.kind == LEXEME_COMMENT && breaks == 0) {
      line->comment = &piece->lexeme;
      continue;
    }
    append_spaces(arena, code, breaks > 0 ? INDENT_WIDTH * piece->indent : piece->has_space);
    bytes_append(arena, code, formatter->draft->text.bytes + piece->lexeme.offset, piece->lexeme.length);
    line->end = code->count;
  }
  return lines;
}

/* In a terminal's columns, and only from the last line of a long string on. */
static int32_t width_of(Text code, Line line) {
  int32_t width = 0;
  for (int32_t offset = line.start; offset < line.end;) {
    const int32_t character = text_next(code, &offset);
    width = character == '\n' ? 0 : width + utf8proc_charwidth(character);
  }
  return width;
}

static Text write_lines(const Formatter *formatter) {
  Arena *arena = formatter->arena;
  Bytes code = {0};
  Bytes result = {0};
  const Lines lines = write_code(formatter, &code);
  for (int32_t i = 0, column = 0; i < lines.count; i++) {
    const Line line = lines.items[i];
    /* The comments of neighbouring lines share a column. */
    if (!line.comment) column = 0;
    for (int32_t j = column == 0 ? i : lines.count; j < lines.count && lines.items[j].comment; j++)
      column = (int32_t)greater(column, width_of(bytes_text(&code), lines.items[j]) + COMMENT_GAP);
    bytes_append(arena, &result, code.items + line.start, line.end - line.start);
    if (line.comment) {
      append_spaces(arena, &result, column - width_of(bytes_text(&code), line));
      bytes_append(arena, &result, formatter->draft->text.bytes + line.comment->offset, line.comment->length);
    }
    bytes_append(arena, &result, "\n", 1);
  }
  return bytes_text(&result);
}

static bool reads_alike(const Draft *first, const Draft *second) {
  if (second->has_errors || first->notebook->tokens.count != second->notebook->tokens.count) return false;
  for (int32_t i = 0; i < first->notebook->tokens.count; i++) {
    const Token *one = &first->notebook->tokens.items[i];
    const Token *other = &second->notebook->tokens.items[i];
    if (one->kind != other->kind) return false;
    if (one->kind == TOKEN_END) continue;
    if (one->span.length != other->span.length ||
        memcmp(first->text.bytes + one->span.offset, second->text.bytes + other->span.offset,
               (size_t)one->span.length) != 0)
      return false;
  }
  return true;
}

Text format_draft(Arena *arena, const Draft *draft) {
  Formatter formatter = {.arena = arena, .draft = draft};
  gather_pieces(&formatter);
  choose_breaks(&formatter);
  choose_indents(&formatter);
  choose_spaces(&formatter);
  const Text result = write_lines(&formatter);
  if (result.length == draft->text.length && memcmp(result.bytes, draft->text.bytes, (size_t)result.length) == 0)
    return result;
  return reads_alike(draft, draft_read(arena, "", result.bytes, (size_t)result.length)) ? result : (Text){NULL, 0};
}
