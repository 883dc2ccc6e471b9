/* The lexer is run a second time, and its tokens are matched by place with those that the layout gave the parser. */
#include "editor/draft.h"

#include "syntax/source.h"

#include <string.h>

static void *allocate_in_arena(void *arena, void *block, size_t size) {
  return block ? NULL : arena_allocate(arena, size);
}

const sk_allocator *allocator_in(Arena *arena) {
  sk_allocator *allocator = NEW(arena, sk_allocator);
  *allocator = (sk_allocator){allocate_in_arena, arena};
  return allocator;
}

Reader *start_skimming(Arena *arena, Text text) {
  Session *session = NEW(arena, Session);
  session->arena = (Arena){.allocator = allocator_in(arena), .escape = arena->escape};
  PUSH(arena, session->files, (SourceFile){.text = text});
  Reader *reader = NEW(arena, Reader);
  *reader = (Reader){.session = session, .is_quiet = true};
  lexer_start(reader, 0, text.length);
  return reader;
}

typedef struct {
  Arena *arena;
  Draft *draft;
  int32_t next_token; /* of the notebook's */
  int32_t line_breaks, depth;
  bool is_between_steps;
} Matcher;

static void add(Matcher *matcher, Lexeme lexeme) {
  lexeme.line_breaks = matcher->line_breaks;
  lexeme.depth = matcher->depth;
  matcher->line_breaks = 0;
  PUSH(matcher->arena, matcher->draft->lexemes, lexeme);
}

/* Between two tokens lie only blanks and a comment. */
static void add_comment(Matcher *matcher, int32_t start, int32_t end) {
  const Text text = matcher->draft->text;
  while (start < end && text.bytes[start] != '#' && text.bytes[start] != '/') start++;
  int32_t length = 0;
  for (int32_t at = start; at < end;) {
    if (!is_blank_character(text_next(text, &at))) length = at - start;
  }
  if (length > 0) add(matcher, (Lexeme){.kind = LEXEME_COMMENT, .offset = start, .length = length});
}

static void pass_token(Matcher *matcher, const Token *token) {
  matcher->is_between_steps = token->kind == TOKEN_END || token->kind == '{';
  matcher->depth += (token->kind == '{') - (token->kind == '}');
  matcher->next_token++;
}

static void add_token(Matcher *matcher, Token raw) {
  const Notebook *notebook = matcher->draft->notebook;
  const Token *given = NULL;
  while (!given && matcher->next_token < notebook->tokens.count) {
    const Token *token = &notebook->tokens.items[matcher->next_token];
    if (token->span.offset > raw.span.offset) break;
    /* The layout makes up line ends and missing braces, which have no length. */
    if (token->span.length > 0 && token->span.offset == raw.span.offset) given = token;
    if (!given) pass_token(matcher, token);
  }
  Lexeme lexeme = {raw.kind, raw.variant, raw.span.offset, raw.span.length, .is_word = raw.kind == TOKEN_NAME};
  if (!given) {
    lexeme.is_idle = raw.kind == ',' || raw.kind == TOKEN_END;
    /* The `from` of `away from`. */
    if (lexeme.is_word && matcher->next_token < notebook->tokens.count) lexeme.kind = TOKEN_PREPOSITION;
    add(matcher, lexeme);
    return;
  }
  lexeme.kind = given->kind;
  lexeme.variant = given->variant;
  lexeme.starts_step = matcher->is_between_steps && given->kind != '}';
  if (given->kind == '}') pass_token(matcher, given);
  add(matcher, lexeme);
  if (given->kind != '}') pass_token(matcher, given);
}

const Draft *draft_read(Arena *arena, const char *name, const void *bytes, size_t size) {
  const CompileRequest request = {.options.allocator = allocator_in(arena),
                                  .path = name,
                                  .text = bytes,
                                  .size = size,
                                  .only_reads = true,
                                  .takes_notes = true};
  sk_compilation *compilation;
  const sk_status status = compile(&request, &compilation);
  if (!compilation) longjmp(*arena->escape, SK_ERROR_MEMORY);
  const Notebook *notebook = compilation_notebook(compilation);
  Draft *draft = NEW(arena, Draft);
  *draft = (Draft){notebook->session->files.items[MAIN_FILE].text, compilation, notebook, status != SK_OK, {0}};

  Matcher matcher = {.arena = arena, .draft = draft, .is_between_steps = true};
  Reader *reader = start_skimming(arena, draft->text);
  RESERVE(arena, draft->lexemes, notebook->tokens.count);
  for (int32_t end = 0;;) {
    const Token token = lexer_next(reader);
    add_comment(&matcher, end, token.span.offset);
    end = span_after(token.span).offset;
    if (token.kind == TOKEN_YYEOF) return draft;
    if (token.kind == TOKEN_LINE_END) matcher.line_breaks++;
    if (token.kind != TOKEN_LINE_END) add_token(&matcher, token);
  }
}

int32_t draft_find(const Draft *draft, int32_t offset) {
  int32_t low = 0;
  for (int32_t high = draft->lexemes.count; low < high;) {
    const int32_t middle = low + (high - low) / 2;
    if (draft->lexemes.items[middle].offset <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}

int32_t draft_previous(const Draft *draft, int32_t index) {
  index--;
  while (index >= 0 && draft->lexemes.items[index].kind == LEXEME_COMMENT) index--;
  return index;
}

bool lexeme_is(const Draft *draft, const Lexeme *lexeme, const char *text) {
  return strlen(text) == (size_t)lexeme->length && memcmp(draft->text.bytes + lexeme->offset, text, strlen(text)) == 0;
}

void visit_nodes(const Node *list, const Node *parent, void (*visit)(void *, const Node *node, const Node *parent),
                 void *context) {
  for (const Node *node = list; node; node = node->next) {
    visit(context, node, parent);
    for (int32_t i = 0; i < CHILD_COUNT; i++) visit_nodes(node->children[i], node, visit, context);
  }
}
