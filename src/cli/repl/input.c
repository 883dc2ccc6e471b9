/* A rough scan of typed text. A wrong guess costs only a less helpful message, since the compiler has the last word. */
#include "cli/repl/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "syntax/verbs.h"

#define VERB_WORD(name, word, ...) #word " "

/* Each list has a space before and after every word. */
static const char DECLARING_WORDS[] = " class const encounter func import item kind on override pool role rules skill "
                                      "stat status tactic tag terrain test unit ";
static const char LATER_DECLARING_WORDS[] = " host pile table ";
static const char BLOCK_WORDS[] = " chance choose combined first for on repeat sequential try ";
static const char NOTE_WORDS[] = " expect let measure var ";
static const char STEP_WORDS[] = " require say " VERBS(VERB_WORD);
static const char JOINING_WORDS[] =
    " and as at by else from has if in is knows not of on or then to until where wields within ";
static const char VALUE_WORDS[] = " any false it nobody nothing self target true ";

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_TEXT, TOKEN_OPEN_TEXT, TOKEN_SIGN } TokenKind;

typedef struct {
  TokenKind kind; /* a number counts as a word */
  const char *start;
  size_t length;
  int32_t depth; /* of the brackets that are open after it */
} Token;

static bool is_word_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80; }

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (*at != '#' && strncmp(at, "//", 2) != 0) return at;
    at += strcspn(at, "\n");
  }
}

static Token text_token(const char *start, int32_t depth) {
  if (strncmp(start, "\"\"\"", 3) == 0) {
    const char *close = strstr(start + 3, "\"\"\"");
    return (Token){close ? TOKEN_TEXT : TOKEN_OPEN_TEXT, start, close ? (size_t)(close + 3 - start) : strlen(start),
                   depth};
  }
  size_t length = 1;
  while (start[length] && start[length] != '"' && start[length] != '\n')
    length += start[length] == '\\' && start[length + 1] ? 2 : 1;
  return (Token){TOKEN_TEXT, start, length + (start[length] == '"'), depth};
}

static Token next_token(Token previous) {
  const char *start = skip_blanks(previous.start + previous.length);
  Token token = {TOKEN_END, start, 0, previous.depth};
  if (!*start) return token;
  if (*start == '"') return text_token(start, token.depth);
  while (is_word_byte(start[token.length])) token.length++;
  token.kind = token.length > 0 ? TOKEN_WORD : TOKEN_SIGN;
  if (token.kind == TOKEN_WORD) return token;
  token.length = strchr("=!<>", *start) && start[1] == '=' ? 2 : 1;
  token.depth += (*start == '(' || *start == '{') - (*start == ')' || *start == '}');
  return token;
}

static Token first_token(const char *text) { return next_token((Token){.start = text}); }

static bool is_token(Token token, const char *text) {
  return token.length == strlen(text) && strncmp(token.start, text, token.length) == 0;
}

static bool is_among(Token token, const char *words) {
  for (const char *space = words; token.kind == TOKEN_WORD && space[1]; space = strchr(space + 1, ' '))
    if (strncmp(space + 1, token.start, token.length) == 0 && space[token.length + 1] == ' ') return true;
  return false;
}

InputProgress input_progress(const char *text) {
  Token first = first_token(text), last = first;
  int32_t lone_ifs = 0;
  bool has_body = false;
  for (Token token = first; token.kind != TOKEN_END; token = next_token(token)) {
    if (token.depth < 0) return INPUT_FINISHED;
    lone_ifs += is_token(token, "if") - is_token(token, "else");
    has_body |= is_token(token, "{");
    last = token;
  }
  if (last.depth > 0 || last.kind == TOKEN_OPEN_TEXT) return INPUT_OPEN;
  bool lacks_operand =
      last.kind == TOKEN_SIGN ? strchr(",+-*/=<>:.", *last.start) != NULL : is_among(last, JOINING_WORDS);
  bool lacks_body = !has_body && (lone_ifs > 0 || is_among(first, BLOCK_WORDS));
  return lacks_operand || lacks_body ? INPUT_UNFINISHED : INPUT_FINISHED;
}

size_t statement_length(const char *text) {
  Token token = first_token(text);
  while (token.kind != TOKEN_END && !(token.depth <= 0 && is_token(token, ";"))) token = next_token(token);
  return (size_t)(token.start - text);
}

static bool is_operand(Token token) {
  return token.kind == TOKEN_TEXT || (token.kind == TOKEN_WORD && !is_among(token, JOINING_WORDS));
}

/* No expression has a block, an assignment or two operands in a row, as `lyn combat grom` and `cats fireball` do. */
static bool could_be_expression(Token token) {
  for (Token next; token.kind != TOKEN_END; token = next) {
    next = next_token(token);
    if (is_token(token, "{") || (is_token(token, "=") && token.depth == 0)) return false;
    if ((is_operand(token) || is_token(token, ")")) && is_operand(next)) return false;
  }
  return true;
}

/* Such a verb's word may be a name, as in `draw + 1` and `place.hp`. */
static bool is_unreserved_verb(Token token) {
  for (int32_t verb = 0; verb < VERB_COUNT; verb++)
    if (is_token(token, verb_shape((VerbKind)verb)->word)) return verb_has(verb, VERB_IS_NO_KEYWORD);
  return false;
}

static bool starts_step(Token first, Token second) {
  return is_unreserved_verb(first) ? is_operand(second) || is_token(second, "from") || is_token(second, "to")
                                   : is_among(first, STEP_WORDS);
}

/* Only a variable of the whole battle has a type. A unit may be called `host`, and so `host cast jab` is a step. */
static bool starts_later_declaration(Token first, Token second) {
  if (is_token(first, "var")) return is_token(next_token(second), ":");
  if (is_token(first, "host")) return is_token(second, "func");
  return is_among(first, LATER_DECLARING_WORDS) && is_operand(second) && !starts_step(second, next_token(second));
}

InputKind classify_input(const char *statement) {
  Token first = first_token(statement), second = next_token(first);
  if (first.kind == TOKEN_END) return INPUT_NOTHING;
  if (is_token(first, "else")) return INPUT_CONTINUATION;
  /* These words are not reserved, so `item.hp` and `kind + 1` are expressions. */
  if (is_among(first, DECLARING_WORDS) && (is_operand(second) || is_token(second, "{"))) return INPUT_DECLARATION;
  if (starts_later_declaration(first, second)) return INPUT_DECLARATION;
  if (is_among(first, NOTE_WORDS)) return INPUT_NOTE;
  if (starts_step(first, second)) return INPUT_STEP;
  if (first.kind == TOKEN_WORD && (is_token(second, "=") || is_token(next_token(second), "="))) return INPUT_NOTE;
  return could_be_expression(first) ? INPUT_EXPRESSION : INPUT_STEP;
}

char *declaration_key(const char *declaration) {
  Token sort = first_token(declaration);
  if (is_token(sort, "override") || is_token(sort, "host")) sort = next_token(sort);
  Token name = next_token(sort);
  if (is_token(sort, "rules")) name = next_token(name);
  if (is_token(sort, "on") || !is_operand(name)) return NULL;
  /* A list replaces only the same list, or the other names in it would be lost. */
  bool is_list = is_token(next_token(name), ",");
  return format_text("%.*s %.*s", (int)sort.length, sort.start, (int)(is_list ? strlen(name.start) : name.length),
                     name.start);
}

bool mentions_variable(const char *declaration, const char *step) {
  const Token first = first_token(step), name = next_token(first);
  for (Token token = first_token(declaration); is_token(first, "var") && token.kind != TOKEN_END;
       token = next_token(token))
    if (token.length == name.length && strncmp(token.start, name.start, name.length) == 0) return true;
  return false;
}

void offer_keywords(Completions *completions) {
  char *words = format_text("%s%s%s%s%s%s%s", DECLARING_WORDS, LATER_DECLARING_WORDS, BLOCK_WORDS, NOTE_WORDS,
                            STEP_WORDS, JOINING_WORDS, VALUE_WORDS);
  char *rest = NULL;
  for (const char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    offer_completion(completions, word);
  free(words);
}
