/* The tokens of a .skill file. Every word leaves here as a name; syntax/layout.c decides which are keywords.
 * The text is valid UTF-8 with line feeds and no NULs (syntax/source.c). */
%top{
#include "grammar/parser.h"
#include "syntax/diagnostics.h"
#include "syntax/reader.h"
}

%option reentrant 8bit noyywrap noinput nounput nodefault never-interactive warn
%option noyyalloc noyyrealloc noyyfree
%option prefix="skill_"
%option extra-type="Reader *"

%{
#define YY_DECL static int scan(Token *token, yyscan_t yyscanner)
#define YY_USER_ACTION locate(yyextra, token, yyleng);
#define YY_FATAL_ERROR(message) report_fatal(yyget_extra(yyscanner)->session, NOWHERE, "%s", message)
/* flex's own fatal error function is dead code here, but must not link the library to stderr or exit. */
#define fprintf(...) (void)msg
#define exit(status) TRAP()
#pragma GCC diagnostic ignored "-Wunused-function"

#define MATCH ((Text){yytext, yyleng})
#define INSIDE(before, after) ((Text){yytext + (before), yyleng - (before) - (after)})
#define GIVE_BACK(count) do { yyless(yyleng - (count)); yyextra->offset -= (count); token->span.length -= (count); } while (0)
#define WITH(token_kind, token_variant) token->variant = (token_variant); return (token_kind)
#define HABIT(message, replacement) report_habit(yyextra, token->span, message, replacement)

static void locate(Reader *reader, Token *token, int length) {
  if (reader->is_line_new) reader->indent = reader->offset - reader->line_start;
  *token = (Token){.span = {reader->file, reader->offset, length}, .indent = reader->indent};
  token->starts_line = reader->is_line_new;
  reader->offset += length;
}

static int unclosed(Reader *reader, Token *token, const char *quotes) {
  token->text = (Text){"", 0};
  if (reader->is_quiet) return TOKEN_BROKEN;
  const Span opening = {token->span.file, token->span.offset, (int32_t)strlen(quotes)};
  Diagnostic *error = report_error(reader->session, opening, "the string that opens here is never closed");
  add_help(reader->session, error, "end it with `%s`", quotes);
  return TOKEN_BROKEN;
}
%}

TAIL        [\x80-\xBF]
BLANK       [ \t\f\v]|\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80|\xEF\xBB\xBF
/* Everything beyond ASCII but the blocks of punctuation; literals.c checks that each really is a letter. */
WIDE_LETTER \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}|[\xE0\xE1\xE4-\xEE]{TAIL}{2}|\xE2[\x84\x85\xB0-\xB7]{TAIL}|\xE3\x80[\x85-\x87]|\xE3[\x81-\xBF]{TAIL}|\xEF[\x80-\xBA\xBC-\xBF]{TAIL}|\xEF\xBB[\x80-\xBE]|[\xF0-\xF4]{TAIL}{3}
LETTER      [A-Za-z_]|{WIDE_LETTER}
JOINER      \xE2\x80[\x8C\x8D]
WORD        {LETTER}({JOINER}?{LETTER}|[0-9])*
DIGITS      [0-9]+(_[0-9]+)*
NUMBER      {DIGITS}(\.{DIGITS})?
CURLY       \xE2\x80[\x9C\x9D\x9E]|\xC2[\xAB\xBB]
SINGLE      '|\xE2\x80[\x98\x99]
NOT_QUOTE   [^\0\n"'\xE2\xC2]|\xC2[^\0\xAB\xBB]|\xE2[^\0\x80]{TAIL}|\xE2\x80[^\0\x98\x99\x9C-\x9E]
LONG_TEXT   ([^"\0]|\"[^"\0]|\"\"[^"\0])*
MAP_ROW     [^"{}\n\0]*
SHORT_TEXT  ([^"\\\n\0]|\\[^\n\0])*

%%

({BLANK})+            ;
(#|"//")[^\n\0]*      note_comment(yyextra->session, token->span, yytext);
\n                    { yyextra->line_start = yyextra->offset; return TOKEN_LINE_END; }
";"                   return TOKEN_END;

{DIGITS}?d{DIGITS}"!=="|{DIGITS}?d{DIGITS}"!=" { GIVE_BACK(2); read_dice(yyextra, token, MATCH); return TOKEN_DICE; }
{DIGITS}?d{DIGITS}"!" |
{DIGITS}d{DIGITS}k[hl]{DIGITS} |
{DIGITS}?d{DIGITS}    { read_dice(yyextra, token, MATCH); return TOKEN_DICE; }
{DIGITS}d{DIGITS}(k[hl]?|k{DIGITS}|d{DIGITS}|d[hl]{DIGITS}?) { read_foreign_dice(yyextra, token, MATCH); return TOKEN_DICE; }
{WORD}                { read_word(yyextra, token, MATCH); return TOKEN_NAME; }
{NUMBER}              { read_number(yyextra, token, MATCH); return TOKEN_NUMBER; }
\.{DIGITS}            { HABIT("a number cannot start with its point", arena_format(&yyextra->session->arena, "0%s", yytext));
                        token->number = whole_fraction(1); return TOKEN_NUMBER; }
{DIGITS}?D{DIGITS}    { if (yytext[0] == 'D') { read_word(yyextra, token, MATCH); return TOKEN_NAME; }
                        char *lower = arena_copy_text(&yyextra->session->arena, yytext, (size_t)yyleng);
                        *strchr(lower, 'D') = 'd';
                        HABIT("dice are written with a small `d`", lower);
                        token->number = whole_fraction(1); return TOKEN_DICE; }

{DIGITS}x{DIGITS}     { HABIT("a map's size is written with a comma, as in `8, 6`, and a product with a star", NULL);
                        return TOKEN_BROKEN; }

\"\"\"{LONG_TEXT}\"\"\" { read_string(yyextra, token, INSIDE(3, 3), false); return TOKEN_STRING; }
\"\"\"{LONG_TEXT}\"{0,2} return unclosed(yyextra, token, "\"\"\"");
\"{SHORT_TEXT}\"      { read_string(yyextra, token, INSIDE(1, 1), true); return TOKEN_STRING; }
\"({BLANK})*\n({MAP_ROW}\n)+({BLANK})*\" {
                        read_string(yyextra, token, INSIDE(1, 1), false);
                        HABIT("text of several lines, such as a map, goes between three quotes: `\"\"\"`", NULL);
                        return TOKEN_STRING; }
\"{SHORT_TEXT}        return unclosed(yyextra, token, "\"");
({CURLY})({NOT_QUOTE}|{SINGLE})*({CURLY}|\") |
({SINGLE})({NOT_QUOTE})*({SINGLE}) {
                        int32_t opening = 1, closing = 1;
                        while (is_utf8_continuation(yytext[opening])) opening++;
                        while (is_utf8_continuation(yytext[yyleng - closing])) closing++;
                        read_string(yyextra, token, INSIDE(opening, closing), false);
                        HABIT(yytext[0] == '\'' ? "text goes between double quotes"
                                                : "these are curly quotes, as a word processor makes; text needs straight ones",
                              arena_format(&yyextra->session->arena, "\"%s\"", token->text.bytes));
                        return TOKEN_STRING; }

"=="                  { WITH(TOKEN_COMPARISON, COMPARE_EQUAL); }
"!="                  { WITH(TOKEN_COMPARISON, COMPARE_NOT_EQUAL); }
"<"                   { WITH(TOKEN_COMPARISON, COMPARE_LESS); }
"<="                  { WITH(TOKEN_COMPARISON, COMPARE_AT_MOST); }
">"                   { WITH(TOKEN_COMPARISON, COMPARE_GREATER); }
">="                  { WITH(TOKEN_COMPARISON, COMPARE_AT_LEAST); }
"+="                  { WITH(TOKEN_UPDATE, OPERATION_ADD); }
"-="                  { WITH(TOKEN_UPDATE, OPERATION_SUBTRACT); }
"*="                  { WITH(TOKEN_UPDATE, OPERATION_MULTIPLY); }
".."                  return TOKEN_DOTS;
[-+*/%=:,.(){}]       return yytext[0];

"&&"|"&"              { HABIT("conditions are joined with a word here", "and"); return TOKEN_AND; }
"||"|"|"              { HABIT("conditions are joined with a word here", "or"); return TOKEN_OR; }
"!"                   { HABIT("a condition is turned round with the word `not`", "not "); return TOKEN_NOT; }
"==="                 { HABIT("two equals signs are enough", "=="); WITH(TOKEN_COMPARISON, COMPARE_EQUAL); }
"<>"|"~="|"!=="|"≠"   { HABIT("this is not how \"differs from\" is spelt", "!="); WITH(TOKEN_COMPARISON, COMPARE_NOT_EQUAL); }
"=<"|"≤"              { HABIT("this is not how \"at most\" is spelt", "<="); WITH(TOKEN_COMPARISON, COMPARE_AT_MOST); }
"=>"|"≥"              { HABIT("this is not how \"at least\" is spelt", ">="); WITH(TOKEN_COMPARISON, COMPARE_AT_LEAST); }
"..."|"…"             { HABIT("a range has two dots", ".."); return TOKEN_DOTS; }
"–"|"—"|"−"|"‐"|"‑"   { HABIT("this is a dash, as a word processor makes, and not a minus sign", "-"); return '-'; }
"×"|"·"               { HABIT("multiplying is written with a star", "*"); return '*'; }
"÷"                   { HABIT("dividing is written with a slash", "/"); return '/'; }
"/="                  { HABIT("there is no `/=`; multiply by a fraction instead", "*= 1 /"); WITH(TOKEN_UPDATE, OPERATION_MULTIPLY); }
"/*"([^*\0]|\*+[^*/\0])*(\*+"/")? { HABIT("a comment starts with `#` or `//` and runs to the end of its line", NULL); }
\x1B"["[0-9;]*[A-Za-z] { HABIT("these are control characters from a terminal, such as a colour code; delete them", NULL); }

[^\0\x80-\xBF]{TAIL}* |
.                     return TOKEN_STRAY;
<<EOF>>               { locate(yyextra, token, 0); return TOKEN_YYEOF; }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) { return arena_allocate(&yyget_extra(scanner)->session->arena, size); }

/* The one buffer is given whole, so flex never has a block to grow. */
void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner) { return block ? NULL : yyalloc(size, scanner); }

void yyfree(void *block, yyscan_t scanner) {
  (void)block;
  (void)scanner;
}

void lexer_start(Reader *reader, int32_t offset, int32_t end) {
  const Text text = reader->session->files.items[reader->file].text;
  const size_t size = (size_t)(end - offset) + 2;
  /* flex writes a NUL after each token, and diagnostics quote the text meanwhile, so it gets a copy. */
  char *copy = memcpy(arena_allocate(&reader->session->arena, size), text.bytes + offset, size - 2);
  for (char *at = copy; reader->has_decimal_commas && (at = strchr(at + 1, ','));) {
    if (at[-1] >= '0' && at[-1] <= '9' && at[1] >= '0' && at[1] <= '9') *at = '.';
  }
  yylex_init_extra(reader, &reader->scanner);
  yy_scan_buffer(copy, size, reader->scanner);
  reader->offset = reader->line_start = offset;
  reader->is_line_new = true;
}

Token lexer_next(Reader *reader) {
  Token token;
  if (!reader->scanner) {
    locate(reader, &token, 0);
    return token;
  }
  const int kind = scan(&token, reader->scanner);
  token.kind = kind;
  reader->is_line_new = kind == TOKEN_LINE_END;
  /* Asked again after the end, flex would turn to standard input. */
  if (kind == TOKEN_YYEOF) reader->scanner = NULL;
  return token;
}
