/* Semantic tokens: a colour for everything but punctuation, so that an editor needs no grammar of its own. */
#include "editor/workspace.h"

#include <string.h>

typedef enum {
  HUE_NONE = -1,
  HUE_COMMENT,
  HUE_STRING,
  HUE_NUMBER,
  HUE_OPERATOR,
  HUE_KEYWORD,
  HUE_TYPE,
  HUE_FUNCTION,
  HUE_PROPERTY,
  HUE_VARIABLE,
  HUE_PARAMETER,
  HUE_ENUM_MEMBER,
  HUE_EVENT
} Hue;
enum { DECLARES = 1, IS_STANDARD = 2 };

json_t *highlight_legend(void) {
  /* By Hue. */
  static const char *const words[] = {"comment",  "string",   "number",   "operator",  "keyword",    "type",
                                      "function", "property", "variable", "parameter", "enumMember", "event"};
  json_t *types = json_array();
  for (int32_t i = 0; i < COUNT_OF(words); i++) json_array_append_new(types, json_string(words[i]));
  return json_pack("{so s[ss]}", "tokenTypes", types, "tokenModifiers", "declaration", "defaultLibrary");
}

static Hue hue_of_mention(const Mention *mention) {
  if (!mention->declaration) return mention->variable->is_parameter ? HUE_PARAMETER : HUE_VARIABLE;
  if (is_of(mention->declaration, ONLY(FUNC) | ONLY(TABLE) | ONLY(SKILL) | ONLY(TACTIC))) return HUE_FUNCTION;
  if (is_of(mention->declaration, STAT_SORTS | ONLY(PILE))) return HUE_PROPERTY;
  if (is_of(mention->declaration, ONLY(CONST) | ONLY(VARIABLE))) return HUE_VARIABLE;
  return is_of(mention->declaration, ONLY(TAG) | ONLY(TEAM)) ? HUE_ENUM_MEMBER : HUE_TYPE;
}

/* A name that nothing declares, told by its neighbours. */
static Hue hue_of_plain_name(const Draft *draft, int32_t index) {
  const Lexeme *name = &draft->lexemes.items[index];
  const int32_t next = index + 1 < draft->lexemes.count ? name[1].kind : 0;
  if (name->starts_step && next == ':') return HUE_PROPERTY;
  if (index > 0 && name[-1].starts_step && name[-1].kind == TOKEN_ON) return HUE_EVENT;
  return next == '(' ? HUE_FUNCTION : HUE_VARIABLE;
}

static Hue hue_of(const Draft *draft, int32_t index) {
  const Lexeme *lexeme = &draft->lexemes.items[index];
  switch (lexeme->kind) {
  case LEXEME_COMMENT: return HUE_COMMENT;
  case TOKEN_STRING: return HUE_STRING;
  case TOKEN_BROKEN: return draft->text.bytes[lexeme->offset] == '"' ? HUE_STRING : HUE_NONE;
  case TOKEN_NUMBER:
  case TOKEN_DICE: return HUE_NUMBER;
  case '%': return index > 0 && lexeme[-1].kind == TOKEN_NUMBER ? HUE_NUMBER : HUE_OPERATOR;
  case TOKEN_NAME: return hue_of_plain_name(draft, index);
  default:
    if (lexeme->is_word) return HUE_KEYWORD;
    return strchr("+-*/=<>!", draft->text.bytes[lexeme->offset]) || lexeme->kind == TOKEN_DOTS ? HUE_OPERATOR
                                                                                               : HUE_NONE;
  }
}

typedef struct {
  Ruler *ruler;
  json_t *data;
  Position latest;
} Painter;

/* A token may not span lines. */
static void paint(Painter *painter, const Lexeme *lexeme, Hue hue, int32_t modifiers) {
  const char *text = painter->ruler->text.bytes;
  for (int32_t start = lexeme->offset, end; start < lexeme_end(lexeme); start = end + 1) {
    for (end = start; end < lexeme_end(lexeme) && text[end] != '\n';) end++;
    if (end == start) continue;
    const Position at = ruler_position(painter->ruler, start);
    const int32_t lines = at.line - painter->latest.line;
    const int32_t numbers[] = {lines, at.column - (lines == 0 ? painter->latest.column : 0),
                               ruler_position(painter->ruler, end).column - at.column, hue, modifiers};
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) json_array_append_new(painter->data, json_integer(numbers[i]));
    painter->latest = at;
  }
}

json_t *answer_highlighting(Request *request) {
  const Draft *draft = document_draft(request->document);
  Analysis *analysis = analyse(request->service, root_of(request->service, request->document));
  const int32_t file = analysis_file(analysis, request->document);
  Painter painter = {document_ruler(request->service, request->document), json_array(), {0, 0}};
  for (int32_t i = 0; i < draft->lexemes.count; i++) {
    const Lexeme *lexeme = &draft->lexemes.items[i];
    const Mention *mention = lexeme->kind == TOKEN_NAME ? find_mention(analysis, file, lexeme->offset) : NULL;
    if (mention) {
      const bool declares = mention->home.file == file && mention->home.offset == lexeme->offset;
      paint(&painter, lexeme, hue_of_mention(mention),
            mention->home.file <= STANDARD_FILE ? IS_STANDARD : declares * DECLARES);
    } else if (hue_of(draft, i) != HUE_NONE) {
      paint(&painter, lexeme, hue_of(draft, i), 0);
    }
  }
  return json_pack("{so}", "data", painter.data);
}
