/* The grammar of a .skill file: LALR(1), with no conflicts and no precedence declarations.
 *
 * It is deliberately loose. Any body may hold any sort of line, and a verb may have any clauses, because the checker
 * can say what is wrong in the game's words where a parser could only list tokens. */
%require "3.6"
%expect 0
%define api.prefix {skill_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Reader *reader}

%code requires {
#include "syntax/reader.h"
}

%code {
#include "syntax/diagnostics.h"
#include "syntax/notebook.h"
#include "syntax/source.h"

#include <string.h>

/* Enough for the deepest declaration that the limits allow. */
#define YYMAXDEPTH 20000
/* The stacks grow in the arena, so that a jump out of the parser leaks nothing. */
#define yyoverflow(message, states, states_size, values, values_size, spans, spans_size, capacity) \
  do { \
    if (*(capacity) >= YYMAXDEPTH) report_too_deep(reader->session, yylloc); \
    *(capacity) *= 2; \
    *(states) = grow_stack(reader, *(states), (size_t)(states_size)); \
    *(values) = grow_stack(reader, *(values), (size_t)(values_size)); \
    *(spans) = grow_stack(reader, *(spans), (size_t)(spans_size)); \
  } while (0)
#define YYLLOC_DEFAULT(result, parts, count) \
  ((result) = (count) ? span_between(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : span_after(YYRHSLOC(parts, 0)))

#define MAKE(kind, variant, span, ...) node_make(reader->session, kind, variant, span, (Node *[CHILD_COUNT]){__VA_ARGS__})
#define EMPTY ((NodeList){0})

static int skill_lex(SKILL_STYPE *value, Span *span, Reader *reader);
static void skill_error(const Span *span, Reader *reader, const char *message);
static void *grow_stack(Reader *reader, const void *stack, size_t size);
static Node *leaf(Reader *reader, NodeKind kind, const Token *token);
static NodeList declare_labels(NodeList declarations, Sort sort, Node *labels);
static void expect_word(Reader *reader, const Token *token, const char *word);
static Node *one_level_deeper(Reader *reader, Node *node, Span span);
}

%token START_DECLARATIONS START_STEPS START_VALUE
%token LINE_END STRAY BROKEN COUNTED
%token END "the end of the line"
%token <Token> NAME "a name" NUMBER "a number" DICE "dice" STRING "text in quotes" BOOLEAN PRONOUN
%token <Token> COMPARISON "a comparison" UPDATE "`+=`" RELATION RESULT
%token <Token> AND OR NOT IF "`if`" THEN "`then`" ELSE "`else`" IS IN "`in`" OF "`of`" WHERE WITHIN DOTS "`..`"
%token <Token> PREPOSITION FOR ON AT "`at`" LET
%token <Token> IMPORT OVERRIDE HOST CONST FUNC LABELS SORT RULES TEST
%token <Token> VERB BLOCK CHANCE CHOOSE REPEAT REQUIRE SAY CANCEL EXPECT MEASURE TEAM MODIFY

%type <NodeList> declarations labels parameter_list lines arms placements clauses values expressions
%type <Node *> declaration definition label parameters parameter parent optional_body body handler line step note if_step
%type <Node *> otherwise verb clause placement placed position value span optional_name name string
%type <Node *> expression selection disjunction conjunction negation comparison sum product unary postfix primary
%type <Token> preposition
%type <int32_t> adjustment

%%

start
  : START_DECLARATIONS declarations { reader->result = $2.first; }
  | START_STEPS lines               { reader->result = $2.first; }
  | START_VALUE values END          { reader->result = $2.first; }
  ;

/* ---- Declarations ---- */

declarations
  : %empty                       { $$ = EMPTY; }
  | declarations declaration END { $$ = node_append($1, $2); }
  | declarations LABELS labels END { $$ = declare_labels($1, (Sort)$2.variant, $3.first); }
  | declarations OVERRIDE LABELS labels END {
      EACH_NODE(label, $4.first) label->is_override = true;
      $$ = declare_labels($1, (Sort)$3.variant, $4.first);
    }
  | declarations error END       { $$ = $1; yyerrok; }
  ;

declaration
  : definition
  | OVERRIDE definition { $$ = $2; $$->is_override = true; }
  | handler
  | IMPORT STRING       { $$ = MAKE(NODE_DECLARATION, SORT_IMPORT, @$, leaf(reader, NODE_STRING, &$2)); }
  | IMPORT STRING PREPOSITION name parent {
      expect_word(reader, &$3, "as");
      $$ = MAKE(NODE_DECLARATION, SORT_IMPORT, @$, leaf(reader, NODE_STRING, &$2), $4, $5);
    }
  ;

definition
  : CONST name parent '=' expression          { $$ = MAKE(NODE_DECLARATION, $1.variant, @$, $2, NULL, $3, $5); }
  | HOST FUNC name parameters '=' expression  { $$ = MAKE(NODE_DECLARATION, SORT_FUNC, @$, $3, $4, NULL, $6); $$->is_host = true; }
  | FUNC name parameters '=' expression       { $$ = MAKE(NODE_DECLARATION, SORT_FUNC, @$, $2, $3, NULL, $5); }
  | SORT name parameters parent optional_body { $$ = MAKE(NODE_DECLARATION, $1.variant, @$, $2, $3, $4, $5); }
  | TEST string parent optional_body          { $$ = MAKE(NODE_DECLARATION, SORT_TEST, @$, $2, NULL, $3, $4); }
  | RULES optional_body                       { $$ = MAKE(NODE_DECLARATION, SORT_RULES, @$, NULL, NULL, NULL, $2); }
  ;

labels
  : label            { $$ = node_append(EMPTY, $1); }
  | labels ',' label { $$ = node_append($1, $3); }
  ;

label
  : name parent optional_body { $$ = MAKE(NODE_DECLARATION, 0, @$, $1, NULL, $2, $3); }
  ;

parameters
  : %empty                 { $$ = NULL; }
  | '(' ')'                { $$ = NULL; }
  | '(' parameter_list ')' { $$ = $2.first; }
  ;

parameter_list
  : parameter                    { $$ = node_append(EMPTY, $1); }
  | parameter_list ',' parameter { $$ = node_append($1, $3); }
  ;

parameter
  : name parent { $$ = MAKE(NODE_PARAMETER, 0, @$, $1, $2); }
  ;

parent
  : %empty   { $$ = NULL; }
  | ':' name { $$ = $2; }
  ;

handler
  : ON name optional_name body { $$ = MAKE(NODE_HANDLER, 0, @$, $2, $4, $3); }
  ;

/* ---- Bodies ---- */

optional_body
  : %empty { $$ = NULL; }
  | body
  ;

body
  : '{' lines '}' { $$ = MAKE(NODE_BLOCK, BLOCK_PLAIN, @$, NULL, $2.first); }
  ;

lines
  : %empty          { $$ = EMPTY; }
  | lines line END  { $$ = node_append($1, $2); }
  | lines error END { $$ = node_append($1, MAKE(NODE_BROKEN, 0, @2, NULL)); yyerrok; }
  ;

line
  : step
  | note
  | handler
  | name ':' values                   { $$ = MAKE(NODE_PROPERTY, 0, @$, $1, $3.first); }
  | MODIFY name adjustment expression { $$ = MAKE(NODE_MODIFIER, $3, @$, $2, $4); }
  | TEAM name '{' placements '}'      { $$ = MAKE(NODE_TEAM, 0, @$, $2, $4.first); }
  ;

adjustment
  : '+' { $$ = OPERATION_ADD; }
  | '-' { $$ = OPERATION_SUBTRACT; }
  | '*' { $$ = OPERATION_MULTIPLY; }
  ;

placements
  : %empty                   { $$ = EMPTY; }
  | placements placement END { $$ = node_append($1, $2); }
  | placements error END     { $$ = node_append($1, MAKE(NODE_BROKEN, 0, @2, NULL)); yyerrok; }
  ;

placement
  : placed
  | name '=' placed { $$ = $3; $$->last = $1; $$->variant = 1; $$->span = @$; }
  | name ':' values { $$ = MAKE(NODE_PROPERTY, 0, @$, $1, $3.first); }
  | primary placed  { $$ = $2; $$->last = $1; $$->span = @$; }
  ;

placed
  : name position optional_body { $$ = MAKE(NODE_PLACEMENT, 0, @$, $1, $2, $3); }
  ;

position
  : %empty     { $$ = NULL; }
  | AT primary { $$ = $2; }
  ;

/* ---- Steps and notes ---- */

step
  : body                                { $$ = one_level_deeper(reader, $1, @$); }
  | BLOCK body                          { $$ = MAKE(NODE_BLOCK, $1.variant, @$, NULL, $2->body); }
  | if_step
  | CHANCE expression body otherwise    { $$ = MAKE(NODE_CHANCE, 0, @$, $2, $3, $4); }
  | CHOOSE '{' arms '}'                 { $$ = MAKE(NODE_CHOOSE, $1.variant, @$, NULL, $3.first); }
  | REPEAT span body                    { $$ = MAKE(NODE_REPEAT, 0, @$, $2, $3); }
  | REPEAT PREPOSITION expression body  { expect_word(reader, &$2, "until"); $$ = MAKE(NODE_REPEAT, 1, @$, $3, $4); }
  | FOR name IN span body               { $$ = MAKE(NODE_FOR, 0, @$, $4, $5, $2); }
  | verb
  | postfix verb                        { $$ = MAKE(NODE_VERB, $2->variant, @$, $1, $2->right, $2->extra); }
  ;

if_step
  : IF expression body otherwise { $$ = MAKE(NODE_IF, 0, @$, $2, $3, $4); }
  ;

otherwise
  : %empty       { $$ = NULL; }
  | ELSE body    { $$ = $2; }
  | ELSE if_step { $$ = $2; }
  ;

arms
  : %empty                       { $$ = EMPTY; }
  | arms expression ':' step END { $$ = node_append($1, MAKE(NODE_ARM, 0, span_between(@2, @4), $2, $4)); }
  | arms expression ':' note END { $$ = node_append($1, MAKE(NODE_ARM, 0, span_between(@2, @4), $2, $4)); }
  | arms error END               { $$ = $1; yyerrok; }
  ;

verb
  : VERB clauses       { $$ = MAKE(NODE_VERB, $1.variant, @$, NULL, NULL, $2.first); }
  | VERB value clauses { $$ = MAKE(NODE_VERB, $1.variant, @$, NULL, $2, $3.first); }
  ;

clauses
  : %empty         { $$ = EMPTY; }
  | clauses clause { $$ = node_append($1, $2); }
  ;

clause
  : preposition values { $$ = MAKE(NODE_CLAUSE, 0, @1, $2.first); $$->name = $1.name; }
  ;

preposition
  : PREPOSITION
  | FOR
  | ON
  | AT
  ;

note
  : LET name parent '=' expression          { $$ = MAKE(NODE_LET, $1.variant, @$, $2, $5, $3); }
  | postfix '=' expression                  { $$ = MAKE(NODE_ASSIGN, PLAIN_ASSIGNMENT, @$, $1, $3); }
  | postfix UPDATE expression               { $$ = MAKE(NODE_ASSIGN, $2.variant, @$, $1, $3); }
  | REQUIRE expression                      { $$ = MAKE(NODE_REQUIRE, 0, @$, $2); }
  | SAY expressions                         { $$ = MAKE(NODE_SAY, 0, @$, $2.first); }
  | CANCEL                                  { $$ = MAKE(NODE_CANCEL, 0, @$, NULL); }
  | EXPECT expression                       { $$ = MAKE(NODE_EXPECT, 0, @$, $2); }
  | EXPECT RESULT body                      { $$ = one_level_deeper(reader, MAKE(NODE_EXPECT_RESULT, $2.variant, @$, NULL, $3), @$); }
  | MEASURE name '=' expression             { $$ = MAKE(NODE_MEASURE, 0, @$, $2, $4); }
  | MEASURE name '=' expression EXPECT span { $$ = MAKE(NODE_MEASURE, 0, @$, $2, $4, $6); }
  ;

/* ---- Values: what follows a property's colon, a verb or a preposition ---- */

values
  : value            { $$ = node_append(EMPTY, $1); }
  | values ',' value { $$ = node_append($1, $3); }
  ;

value
  : span
  | expression name     { $$ = MAKE(NODE_PHRASE, 0, @$, $1, $2); }
  | expression name sum { $$ = MAKE(NODE_PHRASE, 0, @$, $1, $2, $3); }
  | expression COUNTED postfix { $$ = MAKE(NODE_PHRASE, 0, @$, $1, $3); }
  | expression COUNTED postfix IN postfix {
      $$ = MAKE(NODE_RELATION, RELATION_IN, @$, MAKE(NODE_PHRASE, 0, span_between(@1, @3), $1, $3), $5);
    }
  ;

span
  : expression
  | expression DOTS expression { $$ = MAKE(NODE_RANGE, 0, @$, $1, $3); }
  ;

/* ---- Expressions, loosest first ---- */

expressions
  : expression                 { $$ = node_append(EMPTY, $1); }
  | expressions ',' expression { $$ = node_append($1, $3); }
  ;

expression
  : selection
  | IF expression THEN expression ELSE expression { $$ = MAKE(NODE_CONDITIONAL, 0, @$, $2, $4, $6); }
  ;

selection
  : disjunction
  | selection WHERE disjunction   { $$ = MAKE(NODE_WHERE, 0, @$, $1, $3); }
  | selection WITHIN sum OF sum   { $$ = MAKE(NODE_WITHIN, 0, @$, $1, $3, $5); }
  | selection WITHIN sum DOTS sum { $$ = MAKE(NODE_APPROACH, 0, @$, $1, $3, $5); }
  ;

disjunction
  : conjunction
  | disjunction OR conjunction { $$ = MAKE(NODE_OR, 0, @$, $1, $3); }
  ;

conjunction
  : negation
  | conjunction AND negation { $$ = MAKE(NODE_AND, 0, @$, $1, $3); }
  ;

negation
  : comparison
  | NOT negation { $$ = MAKE(NODE_NOT, 0, @$, $2); }
  ;

comparison
  : sum
  | sum COMPARISON sum { $$ = MAKE(NODE_COMPARISON, $2.variant, @$, $1, $3); }
  | sum IS postfix       { $$ = MAKE(NODE_RELATION, RELATION_IS, @$, $1, $3); }
  | sum IS NOT postfix   { $$ = MAKE(NODE_RELATION, RELATION_IS_NOT, @$, $1, $4); }
  | sum RELATION postfix { $$ = MAKE(NODE_RELATION, $2.variant, @$, $1, $3); }
  | sum IN postfix       { $$ = MAKE(NODE_RELATION, RELATION_IN, @$, $1, $3); }
  ;

sum
  : product
  | sum '+' product { $$ = MAKE(NODE_ARITHMETIC, OPERATION_ADD, @$, $1, $3); }
  | sum '-' product { $$ = MAKE(NODE_ARITHMETIC, OPERATION_SUBTRACT, @$, $1, $3); }
  ;

product
  : unary
  | product '*' unary { $$ = MAKE(NODE_ARITHMETIC, OPERATION_MULTIPLY, @$, $1, $3); }
  | product '/' unary { $$ = MAKE(NODE_ARITHMETIC, OPERATION_DIVIDE, @$, $1, $3); }
  ;

unary
  : postfix
  | '-' unary { $$ = MAKE(NODE_NEGATE, 0, @$, $2); }
  ;

postfix
  : primary
  | postfix '%'              { $$ = MAKE(NODE_PERCENT, 0, @$, $1); }
  | postfix '.' name         { $$ = MAKE(NODE_STAT, 0, @$, $1, $3); }
  | name '(' ')'             { $$ = MAKE(NODE_CALL, 0, @$, $1); }
  | name '(' expressions ')' { $$ = MAKE(NODE_CALL, 0, @$, $1, $3.first); }
  ;

primary
  : name
  | string
  | NUMBER                            { $$ = leaf(reader, NODE_NUMBER, &$1); }
  | DICE                              { $$ = leaf(reader, NODE_DICE, &$1); $$->variant = $1.variant; }
  | BOOLEAN                           { $$ = MAKE(NODE_BOOLEAN, 0, @$, NULL); $$->number = whole_fraction($1.variant); }
  | PRONOUN                           { $$ = MAKE((NodeKind)$1.variant, 0, @$, NULL); }
  | '(' expression ')'                { $$ = one_level_deeper(reader, $2, @$); }
  | '(' expression ',' expression ')' { $$ = MAKE(NODE_CELL, 0, @$, $2, $4); }
  ;

optional_name
  : %empty { $$ = NULL; }
  | name
  ;

name
  : NAME { $$ = leaf(reader, NODE_NAME, &$1); }
  ;

string
  : STRING { $$ = leaf(reader, NODE_STRING, &$1); $$->text = text_normalise(reader->session, $$->text); }
  ;

%%

static int skill_lex(SKILL_STYPE *value, Span *span, Reader *reader) {
  value->TOKEN_NAME = layout_next(reader);
  *span = value->TOKEN_NAME.span;
  return value->TOKEN_NAME.kind;
}

static void *grow_stack(Reader *reader, const void *stack, size_t size) {
  return memcpy(arena_allocate(&reader->session->arena, 2 * size), stack, size);
}

static Node *leaf(Reader *reader, NodeKind kind, const Token *token) {
  Node *node = node_make(reader->session, kind, 0, token->span, NULL);
  /* The widest member of the union. */
  memcpy(&node->number, &token->number, sizeof node->number);
  return node;
}

static NodeList declare_labels(NodeList declarations, Sort sort, Node *labels) {
  EACH_NODE(label, labels) {
    label->variant = (int32_t)sort;
    declarations = node_append(declarations, label);
  }
  return declarations;
}

static void expect_word(Reader *reader, const Token *token, const char *word) {
  if (strcmp(token->name->text, word) != 0) report_habit(reader, token->span, "this is not the word that goes here", word);
}

static Node *one_level_deeper(Reader *reader, Node *node, Span span) {
  node->depth = MAKE(NODE_NEGATE, 0, span, node)->depth;
  if (node->kind != NODE_NAME && node->kind != NODE_STRING) node->span = span;
  return node;
}

/* Bison calls this only when its stack is full. */
static void skill_error(const Span *span, Reader *reader, const char *message) {
  (void)message;
  report_too_deep(reader->session, *span);
}

static const char *describe(Reader *reader, yysymbol_kind_t symbol) {
  const char *name = yysymbol_name(symbol);
  return name[0] == '\'' ? arena_format(&reader->session->arena, "`%c`", name[1]) : name;
}

static void note_expected(Notebook *notebook, const yysymbol_kind_t *symbols, int32_t count) {
  notebook->expected.count = 0;
  for (int32_t kind = 0; kind <= YYMAXUTOK; kind++) {
    for (int32_t i = 0; i < count; i++) {
      if (symbols[i] == YYTRANSLATE(kind)) PUSH(&notebook->session->arena, notebook->expected, kind);
    }
  }
}

static int yyreport_syntax_error(const yypcontext_t *context, Reader *reader) {
  yysymbol_kind_t symbols[YYNTOKENS];
  Expected expected = {.count = yypcontext_expected_tokens(context, symbols, YYNTOKENS)};
  for (int32_t i = 0; i < expected.count; i++) {
    if (i < COUNT_OF(expected.names)) expected.names[i] = describe(reader, symbols[i]);
    const char *name = yysymbol_name(symbols[i]);
    expected.has_name |= symbols[i] == YYSYMBOL_NAME;
    expected.has_value |= symbols[i] == YYSYMBOL_NUMBER;
    expected.has_line_end |= symbols[i] == YYSYMBOL_END;
    expected.has_then |= symbols[i] == YYSYMBOL_THEN;
    expected.has_else |= symbols[i] == YYSYMBOL_ELSE;
    expected.has_of |= symbols[i] == YYSYMBOL_OF;
    expected.has_brace |= strcmp(name, "'{'") == 0;
    expected.has_colon |= strcmp(name, "':'") == 0;
    expected.has_parenthesis |= strcmp(name, "')'") == 0;
  }
  if (reader->session->notebook && reader->previous.kind == TOKEN_STRAY)
    note_expected(reader->session->notebook, symbols, expected.count);
  report_syntax_error(reader, &expected);
  layout_skip_line(reader);
  return 0;
}
