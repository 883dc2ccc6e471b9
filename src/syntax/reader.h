/* Reading one file. flex cuts it into tokens; layout.c decides which line ends count and which words are keywords;
 * bison builds the tree; and mistakes.c puts what bison could not parse into words. */
#ifndef SKIRMISH_SYNTAX_READER_H
#define SKIRMISH_SYNTAX_READER_H

#include "syntax/ast.h"

typedef struct {
  int32_t kind, variant;
  Span span;
  int32_t indent; /* of its line */
  bool starts_line;
  union {
    Name *name;
    Fraction number;
    Text text;
  };
} Token;

typedef enum { INSIDE_FILE, INSIDE_BODY, INSIDE_TEAM, INSIDE_CHOOSE, INSIDE_VALUE } Inside;

/* The line being read, at one level of braces. */
typedef struct {
  Inside inside;
  Token opener;
  Token first;         /* of the line; kind 0 before it starts */
  Token head;          /* the keyword or sign that says what sort of line it is; kind 0 until there is one */
  bool is_past_weight; /* in a `choose`, where the step after the colon counts as a line */
  bool is_decision;    /* the `choose` is a `decide` */
  bool has_lines, has_clause;
  bool is_indented; /* its lines stand to the right of its opener's */
} Level;

typedef struct Reader {
  Session *session;
  int32_t file;
  Node *result;

  /* For the lexer. */
  void *scanner;
  int32_t offset, indent, line_start;
  bool is_line_new;
  bool is_quiet; /* while braces are being counted */
  bool has_decimal_commas;

  /* For the layout. */
  Token pending;       /* to hand over next, if its kind is not 0 */
  VECTOR(Token) ahead; /* from `taken` on */
  int32_t taken;
  Token previous, before_previous; /* as the parser was given them */
  Level line_of_previous;
  VECTOR(Level) levels;
  VECTOR(Span) parentheses;
  Span open_parenthesis; /* the one still open when the latest line or header ended */
  int32_t missing_braces;
  bool has_unclosed_string;
} Reader;

typedef enum { READ_DECLARATIONS, READ_STEPS, READ_PROPERTY_VALUE } Reading;

/* A list of declarations, steps or values. Lines that do not parse are reported and become NODE_BROKEN. */
Node *read_source(Session *session, int32_t file, int32_t offset, Reading reading);
/* The values in one cell of a spreadsheet. */
Node *read_cell(Session *session, Span span, bool has_decimal_commas);

/* lexer.l */
void lexer_start(Reader *reader, int32_t offset, int32_t end);
Token lexer_next(Reader *reader);

/* literals.c: each fills in the token from the text that the lexer matched. */
void read_word(Reader *reader, Token *token, Text text);
void read_number(Reader *reader, Token *token, Text text);
void read_dice(Reader *reader, Token *token, Text text);
/* `4d6k3`, `2d20kh` or `4d6dl1`, which it reports. */
void read_foreign_dice(Reader *reader, Token *token, Text text);
void read_string(Reader *reader, Token *token, Text inside, bool has_escapes);

/* layout.c */
Token layout_next(Reader *reader);
const Token *layout_peek(Reader *reader, int32_t distance);
/* Whether a value can end with this kind of token. */
bool ends_value(int32_t kind);
/* Skips the rest of the line that the latest token is on, with any bodies that open on it. */
void layout_skip_line(Reader *reader);

/* mistakes.c */
typedef struct {
  const char *names[4];
  int32_t count; /* may be more than there are names */
  bool has_name, has_value, has_line_end, has_brace, has_colon, has_parenthesis, has_then, has_else, has_of;
} Expected;

void report_syntax_error(Reader *reader, const Expected *expected);
void report_comma_in_number(Session *session, Span before, Span after);
/* For text that is not the language's but plainly means `replacement`. */
void report_habit(Reader *reader, Span span, const char *message, const char *replacement);

#endif
