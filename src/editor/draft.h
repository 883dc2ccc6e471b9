/* One text, parsed by itself, with all that the parser leaves out: its comments, line breaks and idle punctuation. */
#ifndef SKIRMISH_EDITOR_DRAFT_H
#define SKIRMISH_EDITOR_DRAFT_H

#include "compiler/compiler.h"
#include "grammar/parser.h"
#include "syntax/notebook.h"

enum { LEXEME_COMMENT = -1 };

typedef struct {
  int32_t kind, variant; /* a token's, once the layout has told keywords from names; or LEXEME_COMMENT */
  int32_t offset, length;
  int32_t line_breaks; /* between it and the one before */
  int32_t depth;       /* of braces; a brace itself counts as outside */
  bool is_word;
  bool is_idle;     /* a comma or `;` that changes nothing */
  bool starts_step; /* or a declaration, or any other line of a body */
} Lexeme;

typedef struct {
  Text text; /* as the compiler decoded it */
  const sk_compilation *compilation;
  const Notebook *notebook;
  bool has_errors;
  VECTOR(Lexeme) lexemes;
} Draft;

/* All of the draft lives in the arena, its compilation too. */
const Draft *draft_read(Arena *arena, const char *name, const void *bytes, size_t size);
/* The index of the last lexeme that starts at or before the offset, or -1. */
int32_t draft_find(const Draft *draft, int32_t offset);
/* The index of the nearest lexeme before that one that is no comment, or -1. */
int32_t draft_previous(const Draft *draft, int32_t index);

static inline int32_t lexeme_end(const Lexeme *lexeme) { return lexeme->offset + lexeme->length; }
bool lexeme_is(const Draft *draft, const Lexeme *lexeme, const char *text);

/* Every token of a text in turn, as the lexer gives them, with spans but no values. It reports nothing. */
Reader *start_skimming(Arena *arena, Text text);
/* Lets a compilation that makes no bytecode live in the arena, so that it need not be freed. */
const sk_allocator *allocator_in(Arena *arena);

/* Calls `visit` on each node of a list, and then on what is under it. */
void visit_nodes(const Node *list, const Node *parent, void (*visit)(void *, const Node *node, const Node *parent),
                 void *context);

#endif
