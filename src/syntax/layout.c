/* Between the lexer and the parser: ends lines where they end, turns words into keywords where they are keywords, and
 * keeps braces balanced, so that one mistake cannot unsettle the rest of the file. */
#include "base/limits.h"
#include "grammar/parser.h"
#include "syntax/keywords.h"
#include "syntax/notebook.h"

#include <string.h>

/* Line ends are folded into the `starts_line` of the token that follows them. */
const Token *layout_peek(Reader *reader, int32_t distance) {
  enum { STEADY = 8 };
  /* Short looks ahead never move the tokens, so pointers to them last. */
  RESERVE(&reader->session->arena, reader->ahead, reader->taken + STEADY);
  while (reader->ahead.count <= reader->taken + distance) {
    const Token token = lexer_next(reader);
    if (token.kind != TOKEN_LINE_END) PUSH(&reader->session->arena, reader->ahead, token);
  }
  return &reader->ahead.items[reader->taken + distance];
}

static Token take(Reader *reader) {
  const Token token = *layout_peek(reader, 0);
  const int32_t left = reader->ahead.count - ++reader->taken;
  if (left > reader->taken) return token;
  memmove(reader->ahead.items, reader->ahead.items + reader->taken, sizeof(Token) * (size_t)left);
  reader->ahead.count = left;
  reader->taken = 0;
  return token;
}

static Level *level_of(const Reader *reader) { return &reader->levels.items[reader->levels.count - 1]; }

static const Keyword *keyword_of(const Token *token) { return token->kind == TOKEN_NAME ? token->name->keyword : NULL; }

static bool is_word(const Token *token, int32_t keyword_token) {
  return keyword_of(token) && keyword_of(token)->token == keyword_token;
}

static bool is_one_of(int32_t kind, const int32_t *kinds) {
  while (*kinds >= 0 && *kinds != kind) kinds++;
  return *kinds >= 0;
}

#define IS_ONE_OF(kind, ...) is_one_of(kind, (const int32_t[]){__VA_ARGS__, -1})

bool ends_value(int32_t kind) {
  return IS_ONE_OF(kind, TOKEN_NAME, TOKEN_NUMBER, TOKEN_DICE, TOKEN_STRING, TOKEN_BOOLEAN, TOKEN_PRONOUN, ')', '%');
}

static bool can_take_body(const Reader *reader) {
  const Level *level = level_of(reader);
  if (reader->previous.kind == '}') return false;
  return level->inside == INSIDE_TEAM || reader->previous.kind == TOKEN_RESULT ||
         IS_ONE_OF(level->head.kind, TOKEN_SORT, TOKEN_LABELS, TOKEN_TEST, TOKEN_RULES, TOKEN_ON, TOKEN_TEAM,
                   TOKEN_BLOCK, TOKEN_IF, TOKEN_CHANCE, TOKEN_CHOOSE, TOKEN_REPEAT, TOKEN_FOR);
}

static bool line_continues(const Reader *reader, const Token *next) {
  if (reader->parentheses.count > 0 || is_word(next, TOKEN_THEN) || is_word(next, TOKEN_ELSE)) return true;
  if (next->kind == '{' && can_take_body(reader)) return true;
  return IS_ONE_OF(reader->previous.kind, ',', '+', '-', '*', '/', '=', ':', '.', TOKEN_DOTS, TOKEN_COMPARISON,
                   TOKEN_UPDATE, TOKEN_AND, TOKEN_OR, TOKEN_NOT, TOKEN_IS, TOKEN_RELATION, TOKEN_IN, TOKEN_WHERE,
                   TOKEN_WITHIN, TOKEN_OF, TOKEN_THEN, TOKEN_ELSE);
}

/* A comma is trailing if what comes next closes the list, or plainly starts a line of its own. */
static bool is_trailing_comma(Reader *reader) {
  const Token *next = layout_peek(reader, 1);
  if (IS_ONE_OF(next->kind, ')', '}', TOKEN_END, TOKEN_YYEOF)) return true;
  if (!next->starts_line || reader->parentheses.count > 0) return false;
  if (level_of(reader)->inside == INSIDE_TEAM || level_of(reader)->inside == INSIDE_CHOOSE) return true;
  const Token *after = layout_peek(reader, 2);
  if (after->starts_line || next->kind != TOKEN_NAME) return false;
  if (after->kind == ':' || is_word(next, TOKEN_LET) || is_word(next, TOKEN_FOR) || is_word(next, TOKEN_ON))
    return true;
  if (is_word(next, TOKEN_IF)) return level_of(reader)->head.kind == ':';
  if (after->kind == TOKEN_NAME && strcmp(after->name->text, "level") == 0) return false;
  return keyword_of(next) && keyword_of(next)->word_class != WORD_RESERVED &&
         keyword_of(next)->word_class != WORD_LATER_STEP &&
         IS_ONE_OF(after->kind, TOKEN_NAME, TOKEN_NUMBER, TOKEN_DICE, TOKEN_STRING, '{');
}

/* Mends `hp: 40, movement: 3`, so that the rest of the line is still checked. */
static void mend_comma_between_properties(Reader *reader) {
  if (level_of(reader)->head.kind != ':' || reader->parentheses.count > 0 || layout_peek(reader, 0)->kind != ',' ||
      layout_peek(reader, 1)->kind != TOKEN_NAME || layout_peek(reader, 2)->kind != ':')
    return;
  report_habit(reader, layout_peek(reader, 0)->span,
               "properties are separated by a semicolon or a new line, not by a comma", ";");
  reader->ahead.items[reader->taken].kind = TOKEN_END;
}

/* How far ahead the calls and dots that follow a name end. */
static int32_t skip_postfixes(Reader *reader) {
  int32_t distance = 0;
  for (int32_t open = 0;; distance++) {
    const Token *next = layout_peek(reader, distance);
    if (IS_ONE_OF(next->kind, TOKEN_YYEOF, TOKEN_END, '{', '}')) return distance;
    if (open == 0 && (next->starts_line || (next->kind != '.' && (next->kind != '(' || distance > 0)))) return distance;
    distance += open == 0 && next->kind == '.';
    open += (next->kind == '(') - (next->kind == ')');
  }
}

/* Whether the word that starts a line is a unit or a place to assign, as in `take cast jab` and `draw = 3`. In
 * `put heal in self.hand` the second word is no verb, since no verb goes on like that. */
static bool is_used_as_name(Reader *reader) {
  if (layout_peek(reader, 0)->kind == '.') return true;
  const int32_t distance = skip_postfixes(reader);
  const Token next = *layout_peek(reader, distance);
  if (next.starts_line) return false;
  if (!is_word(&next, TOKEN_VERB)) return IS_ONE_OF(next.kind, '=', TOKEN_UPDATE);
  const Token *after = layout_peek(reader, distance + 1);
  if (after->starts_line || IS_ONE_OF(after->kind, TOKEN_END, TOKEN_YYEOF, '}'))
    return next.name->keyword->variant == VERB_UNEQUIP;
  if (is_word(after, TOKEN_PREPOSITION))
    return next.name->keyword->variant == VERB_MOVE && strcmp(after->name->text, "from") != 0;
  return !is_word(after, TOKEN_IN) && !is_word(after, TOKEN_AT) && after->kind != '.';
}

static bool is_keyword_here(Reader *reader, const Keyword *keyword) {
  const Level *level = level_of(reader);
  const bool is_first = level->first.kind == 0;
  /* `wields: axe` is a property, though the word is reserved. */
  if (is_first && level->inside == INSIDE_BODY && layout_peek(reader, 0)->kind == ':') return false;
  switch (keyword->word_class) {
  case WORD_RESERVED: return true;
  case WORD_DECLARATION:
    return level->inside == INSIDE_FILE && (is_first || IS_ONE_OF(reader->previous.kind, TOKEN_OVERRIDE, TOKEN_HOST));
  case WORD_CLAUSE: return reader->previous.kind == TOKEN_VERB && strcmp(reader->previous.name->text, "move") == 0;
  case WORD_STEP:
  case WORD_LATER_STEP: break;
  }
  const bool follows_value = reader->parentheses.count == 0 && ends_value(reader->previous.kind);
  if (level->head.kind == TOKEN_MEASURE) return keyword->token == TOKEN_EXPECT && follows_value;
  if (level->head.kind != 0 || !(level->inside == INSIDE_BODY || level->is_past_weight)) return false;
  if (is_first && keyword->word_class == WORD_LATER_STEP)
    return keyword->token == TOKEN_CHOOSE ? layout_peek(reader, 0)->kind == '{' : !is_used_as_name(reader);
  return is_first || (keyword->token == TOKEN_VERB && follows_value);
}

static Token classify(Reader *reader, Token token) {
  const Keyword *keyword = keyword_of(&token);
  if (!keyword || !is_keyword_here(reader, keyword)) return token;
  token.kind = keyword->token;
  token.variant = keyword->variant;
  if (token.kind == TOKEN_LET && token.variant && level_of(reader)->inside == INSIDE_FILE &&
      level_of(reader)->first.kind == 0) {
    token.kind = TOKEN_CONST;
    token.variant = SORT_VARIABLE;
  }
  if (strcmp(keyword->text, "away") == 0) {
    const Token *next = layout_peek(reader, 0);
    if (next->kind == TOKEN_NAME && strcmp(next->name->text, "from") == 0) {
      take(reader);
    } else {
      report_habit(reader, token.span, "a word is missing after `away`", "away from");
    }
  }
  return token;
}

/* Only when the file is short of braces: a line that steps back to its opener's column shows which one is open. */
static bool lacks_brace_before(const Reader *reader, const Token *next) {
  const Level *level = level_of(reader);
  if (reader->levels.count == 1) return false;
  if (next->kind == TOKEN_YYEOF) return true;
  if (reader->missing_braces <= 0 || !next->starts_line || next->kind == '{') return false;
  if (next->kind == '}') return next->indent < level->opener.indent;
  const bool declares = keyword_of(next) && keyword_of(next)->word_class == WORD_DECLARATION;
  return next->indent <= level->opener.indent && (level->is_indented || declares);
}

static Token made_up(const Reader *reader, int32_t kind) {
  return (Token){.kind = kind, .span = span_after(reader->previous.span)};
}

static Token supply_brace(Reader *reader) {
  /* An unclosed string swallows the rest of its line, braces included, and has been reported already. */
  if (!reader->has_unclosed_string) {
    Diagnostic *error = report_error(reader->session, level_of(reader)->opener.span, "this `{` is never closed");
    add_help(reader->session, error, "add a `}` where its body ends");
    add_fix(error, span_after(reader->previous.span), " }");
  }
  reader->missing_braces--;
  return made_up(reader, '}');
}

static Token choose_next(Reader *reader) {
  for (;;) {
    Level *level = level_of(reader);
    if (layout_peek(reader, 0)->kind == ',' && level->first.kind != 0 && is_trailing_comma(reader)) take(reader);
    mend_comma_between_properties(reader);
    const Token *next = layout_peek(reader, 0);
    const bool is_open = level->first.kind != 0 || level->is_past_weight;
    const bool lacks_brace = lacks_brace_before(reader, next);
    if (is_open && (lacks_brace || next->kind == '}' || next->kind == TOKEN_YYEOF ||
                    (next->starts_line && !line_continues(reader, next)))) {
      return made_up(reader, TOKEN_END);
    }
    if (lacks_brace) return supply_brace(reader);
    if (!level->has_lines) level->is_indented = !next->starts_line || next->indent > level->opener.indent;
    level->has_lines = true;
    const Token token = take(reader);
    reader->has_unclosed_string |= token.kind == TOKEN_BROKEN && token.text.bytes;
    if (token.kind == '}' && reader->levels.count == 1) {
      add_fix(report_error(reader->session, token.span, "this `}` has no `{` to close"), token.span, "");
    } else if (token.kind != TOKEN_END || is_open) {
      return classify(reader, token);
    }
  }
}

static void open_level(Reader *reader, Token opener) {
  const Level *outer = level_of(reader);
  Inside inside = INSIDE_BODY;
  if (outer->head.kind == TOKEN_TEAM) inside = INSIDE_TEAM;
  if (outer->head.kind == TOKEN_CHOOSE) inside = INSIDE_CHOOSE;
  if (reader->levels.count > 4 * MAX_DEPTH) report_too_deep(reader->session, opener.span);
  const Level level = {
      .inside = inside, .opener = opener, .is_decision = inside == INSIDE_CHOOSE && outer->head.variant};
  PUSH(&reader->session->arena, reader->levels, level);
}

static bool is_head(const Level *level, Token token) {
  if (level->first.kind == 0) return !ends_value(token.kind) && token.kind != '(';
  if (level->head.kind != 0) return IS_ONE_OF(level->head.kind, TOKEN_OVERRIDE, TOKEN_HOST);
  return IS_ONE_OF(token.kind, TOKEN_VERB, TOKEN_UPDATE, ':', '=');
}

static void follow(Reader *reader, Token token) {
  Level *level = level_of(reader);
  if (reader->session->notebook) PUSH(&reader->session->arena, reader->session->notebook->tokens, token);
  reader->line_of_previous = *level;
  reader->before_previous = reader->previous;
  reader->previous = token;
  if (token.kind == '}') {
    reader->levels.count--;
    return;
  }
  if (token.kind == TOKEN_END || token.kind == '{') {
    reader->open_parenthesis =
        reader->parentheses.count > 0 ? reader->parentheses.items[reader->parentheses.count - 1] : token.span;
    reader->parentheses.count = 0;
  }
  const bool ends_weight = token.kind == ':' && level->inside == INSIDE_CHOOSE && !level->is_past_weight;
  if (token.kind == TOKEN_END || ends_weight) {
    level->first.kind = level->head.kind = 0;
    level->is_past_weight = ends_weight;
    level->has_clause = false;
    return;
  }
  if (is_head(level, token)) level->head = token;
  level->has_clause |= reader->parentheses.count == 0 && IS_ONE_OF(token.kind, TOKEN_PREPOSITION, TOKEN_IN, TOKEN_FOR);
  if (level->first.kind == 0) level->first = token;
  if (token.kind == '(') PUSH(&reader->session->arena, reader->parentheses, token.span);
  if (token.kind == ')' && reader->parentheses.count > 0) reader->parentheses.count--;
  if (token.kind == '{') open_level(reader, token);
}

/* In `put 2 self.card in`, one value follows another, which the grammar could not tell by itself. A status's bare name
 * after a number is an ordinary phrase. */
static bool follows_a_count(Reader *reader, Token token) {
  const Level *level = level_of(reader);
  if (level->head.kind != TOKEN_VERB || !verb_has(level->head.variant, VERB_COUNTS) || level->has_clause ||
      reader->parentheses.count > 0 || !ends_value(reader->previous.kind))
    return false;
  if (token.kind == '(') return reader->previous.kind != TOKEN_NAME;
  const bool goes_on = layout_peek(reader, 0)->kind == '.' ||
                       (layout_peek(reader, 0)->kind == '(' && !layout_peek(reader, 0)->starts_line);
  if (token.kind == TOKEN_PRONOUN) return goes_on || token.variant == NODE_IT;
  return token.kind == TOKEN_NAME && (goes_on || verb_has(level->head.variant, VERB_IS_NO_KEYWORD));
}

Token layout_next(Reader *reader) {
  if (reader->pending.kind != 0) {
    const Token token = reader->pending;
    reader->pending.kind = 0;
    return token;
  }
  const Token token = choose_next(reader);
  const bool is_counted = follows_a_count(reader, token);
  follow(reader, token);
  if (!is_counted) return token;
  reader->pending = token;
  return (Token){.kind = TOKEN_COUNTED, .span = span_before(token.span)};
}

/* Whatever the line might have declared must not be reported as unknown later. */
static void doubt_names(Reader *reader, const Level *line, Span first) {
  if (line->inside == INSIDE_CHOOSE ||
      (line->inside == INSIDE_BODY && !IS_ONE_OF(line->head.kind, TOKEN_LET, TOKEN_TEAM)))
    return;
  Reader again = {.session = reader->session, .file = reader->file};
  lexer_start(&again, first.offset, (int32_t)greater(first.offset, span_after(reader->previous.span).offset));
  for (Token token; (token = lexer_next(&again)).kind != TOKEN_YYEOF;) {
    if (token.kind == TOKEN_NAME) token.name->is_doubtful = true;
  }
}

/* Gives the token that ends the line. */
static Token skip_to_end(Reader *reader, int32_t depth) {
  Token token;
  do {
    if (layout_peek(reader, 0)->starts_line && reader->previous.kind != ',') reader->parentheses.count = 0;
    token = choose_next(reader);
    follow(reader, token);
  } while (token.kind != TOKEN_YYEOF && (token.kind != TOKEN_END || reader->levels.count > depth));
  return token;
}

/* Lines indented under a broken declaration were meant as its body. */
static bool is_indented_under(Reader *reader, const Level *line) {
  const Token *next = layout_peek(reader, 0);
  return line->inside == INSIDE_FILE && line->first.kind != 0 && next->kind != TOKEN_YYEOF && next->starts_line &&
         next->indent > line->first.indent && !(keyword_of(next) && keyword_of(next)->word_class == WORD_DECLARATION);
}

void layout_skip_line(Reader *reader) {
  const Level line = reader->line_of_previous;
  const Span first = line.first.kind ? line.first.span : reader->previous.span;
  const int32_t depth = reader->levels.count - (reader->previous.kind == '{');
  if (reader->previous.kind != TOKEN_END && reader->previous.kind != TOKEN_YYEOF)
    reader->pending = skip_to_end(reader, depth);
  while (is_indented_under(reader, &line)) skip_to_end(reader, depth);
  doubt_names(reader, &line, first);
}

static int32_t count_missing_braces(Reader *reader, int32_t offset, int32_t end) {
  int32_t open = 0;
  reader->is_quiet = true;
  lexer_start(reader, offset, end);
  for (Token token; (token = lexer_next(reader)).kind != TOKEN_YYEOF;)
    open += (token.kind == '{') - (token.kind == '}' && open > 0);
  reader->is_quiet = false;
  return open;
}

static Node *read_part(Session *session, Span span, Reading reading, bool has_decimal_commas) {
  static const int32_t starts[] = {TOKEN_START_DECLARATIONS, TOKEN_START_STEPS, TOKEN_START_VALUE};
  static const Inside insides[] = {INSIDE_FILE, INSIDE_BODY, INSIDE_VALUE};
  const int32_t end = span_after(span).offset;
  Reader reader = {.session = session,
                   .file = span.file,
                   .previous.span = span_before(span),
                   .has_decimal_commas = has_decimal_commas};
  reader.pending = (Token){.kind = starts[reading], .span = reader.previous.span};
  reader.missing_braces = count_missing_braces(&reader, span.offset, end);
  PUSH(&session->arena, reader.levels, (Level){.inside = insides[reading]});
  lexer_start(&reader, span.offset, end);
  skill_parse(&reader);
  return reader.result;
}

Node *read_source(Session *session, int32_t file, int32_t offset, Reading reading) {
  return read_part(session, (Span){file, offset, session->files.items[file].text.length - offset}, reading, false);
}

/* Its tokens are no business of an editor's, which sees a spreadsheet as text. */
Node *read_cell(Session *session, Span span, bool has_decimal_commas) {
  Notebook *notebook = session->notebook;
  const int32_t tokens = notebook ? notebook->tokens.count : 0;
  Node *values = read_part(session, span, READ_PROPERTY_VALUE, has_decimal_commas);
  if (notebook) notebook->tokens.count = tokens;
  return values;
}
