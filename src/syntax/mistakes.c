/* Syntax errors in a designer's words. Each function knows one kind of mistake and returns whether this is one. */
#include "grammar/parser.h"
#include "syntax/keywords.h"
#include "syntax/phrasebook.h"
#include "syntax/reader.h"
#include "syntax/verbs.h"

#include <string.h>

typedef struct {
  Reader *reader;
  Session *session;
  const Expected *expected;
  const Level *line;
  Token found, before;
  const char *text; /* of what was found */
} Mistake;

void report_habit(Reader *reader, Span span, const char *message, const char *replacement) {
  if (reader->is_quiet) return;
  Diagnostic *error = report_error(reader->session, span, "%s", message);
  if (replacement) advise_writing(reader->session, error, replacement);
}

static bool explain(const Mistake *mistake, Span span, const char *message, const char *help) {
  add_help(mistake->session, report_error(mistake->session, span, "%s", message), "%s", help);
  return true;
}

static bool touches(const Token *left, const Token *right) {
  return left->span.offset + left->span.length == right->span.offset;
}

static bool stray_character(const Mistake *mistake) {
  if (mistake->found.kind != TOKEN_STRAY) return false;
  Session *session = mistake->session;
  const char first = session->files.items[mistake->found.span.file].text.bytes[mistake->found.span.offset];
  if ((uint8_t)first < ' ' || first == 0x7F) {
    report_error(session, mistake->found.span,
                 "there is a control character here (code %d), which means nothing in a script", first);
    return true;
  }
  Diagnostic *error = report_error(session, mistake->found.span, "`%s` means nothing in a script", mistake->text);
  if (strchr("[]", first)) add_help(session, error, "a list needs no brackets: `skills: slash, parry`");
  if (first == '?') add_help(session, error, "to choose between two values, write `if C then A else B`");
  if (first == '\'' && mistake->before.kind == TOKEN_PRONOUN)
    add_help(session, error, "a unit's stat follows a dot: `target.hp`");
  if (first == '^') add_help(session, error, "a power is written like `pow(x, 2)`");
  if (session->files.items[mistake->found.span.file].not_utf8.count > 0 && (uint8_t)first >= 0x80) {
    add_help(session, error, "the file is not UTF-8, and may be in Latin-1 or a like encoding: save it as UTF-8");
  }
  return true;
}

void report_comma_in_number(Session *session, Span before, Span after) {
  const bool groups_thousands = after.length == 3;
  Diagnostic *error = report_error(session, span_between(before, after), "a number cannot hold a comma");
  const char *whole = span_text(session, before);
  const char *rest = span_text(session, after);
  advise_writing(session, error, arena_format(&session->arena, "%s%c%s", whole, groups_thousands ? '_' : '.', rest));
  if (groups_thousands)
    add_help(session, error, "write `%s_%s` for thousands, or `%s.%s` for a fraction", whole, rest, whole, rest);
}

static bool decimal_comma(const Mistake *mistake) {
  const Token *after = layout_peek(mistake->reader, 0);
  if (mistake->found.kind != ',' || mistake->before.kind != TOKEN_NUMBER || after->kind != TOKEN_NUMBER ||
      !touches(&mistake->before, &mistake->found) || !touches(&mistake->found, after)) {
    return false;
  }
  report_comma_in_number(mistake->session, mistake->before.span, after->span);
  return true;
}

static bool open_parenthesis(const Mistake *mistake) {
  const Reader *reader = mistake->reader;
  const bool has_ended = mistake->found.kind == TOKEN_END || mistake->found.kind == '{';
  if (!mistake->expected->has_parenthesis || !(has_ended || mistake->found.starts_line)) return false;
  const int32_t count = reader->parentheses.count - (mistake->found.kind == '(');
  const Span opener = has_ended ? reader->open_parenthesis : mistake->found.span;
  Diagnostic *error = report_error(mistake->session, count > 0 ? reader->parentheses.items[count - 1] : opener,
                                   "this `(` is never closed");
  add_help(mistake->session, error, "add a `)`");
  add_fix(error, span_after(mistake->before.span), ")");
  return true;
}

static bool is_spelt(const Token *token, const char *word) {
  return token->kind == TOKEN_NAME && strcmp(token->name->text, word) == 0;
}

static bool foreign_comment(const Mistake *mistake) {
  const Token *next = layout_peek(mistake->reader, 0);
  const bool is_first_dash = next->kind == '-' && touches(&mistake->found, next);
  const bool stands_apart = mistake->found.starts_line || !touches(&mistake->before, &mistake->found);
  if (mistake->found.kind != '-' || !is_first_dash || !stands_apart) return false;
  report_habit(mistake->reader, span_between(mistake->found.span, next->span), "a comment starts with `#` or `//`",
               "#");
  return true;
}

static bool malformed_heading(const Mistake *mistake) {
  const Level *line = mistake->line;
  const Token *found = &mistake->found;
  const Token *before = &mistake->before;
  if (line->head.kind != TOKEN_SORT) return false;
  Session *session = mistake->session;
  if (found->kind != '{' && before->span.offset != line->first.span.offset &&
      (before->starts_line || found->starts_line)) {
    return explain(mistake, line->head.span, "a body goes between braces, not after a colon",
                   "write `{` in place of the colon, and `}` where the body ends");
  }
  if (found->kind == ',' && before->kind == TOKEN_NAME && layout_peek(mistake->reader, 0)->kind == TOKEN_NAME) {
    return explain(
        mistake, found->span,
        mistake->expected->has_colon ? "this sort of declaration takes one name" : "a declaration has only one parent",
        mistake->expected->has_colon
            ? "declare each by itself, as in `class scout; class guard`"
            : "keep one, and share the rest another way: in `tags`, or in a skill with only modifiers and handlers");
  }
  const bool follows_name = before->kind == TOKEN_NAME && mistake->expected->has_colon;
  if (follows_name && (found->kind == '=' || found->kind == TOKEN_IS || is_in_phrasebook(MEANT_LINK, mistake->text))) {
    report_habit(mistake->reader, found->span, "a parent follows a colon, as in `unit lyn: hero { }`", ":");
    return true;
  }
  const bool is_quoted = before->kind == TOKEN_SORT && found->kind == TOKEN_STRING;
  const Token *last = found->kind == '-' ? layout_peek(mistake->reader, 0) : found;
  if (!is_quoted && !(follows_name && last->kind == TOKEN_NAME && !last->starts_line)) return false;
  const Span span = is_quoted ? found->span : span_between(before->span, last->span);
  char *joined = arena_format(&session->arena, "%s", is_quoted ? found->text.bytes : span_text(session, span));
  for (char *gap = joined; (gap = strpbrk(gap, " -"));) *gap = '_';
  report_habit(mistake->reader, span, "a name is one word of letters, digits and `_`, with no quotes", joined);
  return true;
}

static bool not_a_declaration(const Mistake *mistake) {
  if (mistake->line->inside != INSIDE_FILE || mistake->line->first.kind != 0) return false;
  Session *session = mistake->session;
  const Keyword *keyword = intern_text(session, mistake->text)->keyword;
  Diagnostic *error = report_error(session, mistake->found.span, "`%s` does not start a declaration", mistake->text);
  Guess guess = {.wanted = mistake->text};
  guess_keyword(&guess, WORD_DECLARATION);
  if (keyword && keyword->token == TOKEN_LET) {
    add_help(session, error, "outside a skill or an encounter, a named value is a `const`");
    add_fix(error, error->span, "const");
  } else if (keyword && (keyword->word_class == WORD_STEP || keyword->token == TOKEN_IF)) {
    add_help(session, error, "`%s` belongs inside %s", mistake->text,
             keyword->token == TOKEN_TEAM || strcmp(mistake->text, "fight") == 0
                 ? "an `encounter name { }`"
                 : "a `skill name { }` or an `encounter name { }`");
  } else if (mistake->found.kind == TOKEN_NAME && layout_peek(mistake->reader, 0)->kind == '=') {
    add_help(session, error, "to name a value, write `const %s = ...`", mistake->text);
    add_fix(error, span_before(error->span), "const ");
  } else if (!advise_from_phrasebook(session, error, MEANT_DECLARATION, mistake->text) &&
             !advise_guess(session, error, &guess)) {
    add_help(session, error,
             "a declaration starts with a word such as `skill`, `unit`, `item`, `status` or `encounter`");
  }
  return true;
}

/* For a line that starts with an unknown word, going by what follows it. */
static void advise_on_unknown_step(const Mistake *mistake, Diagnostic *error, const char *word) {
  Session *session = mistake->session;
  const int32_t found = mistake->found.kind;
  if (found == TOKEN_END) {
    add_help(session, error, "to cast a skill, write `cast %s`; to place a unit, put it in a `team`", word);
  } else if (found == '+' || found == '-' || found == '*') {
    add_help(session, error, "to change a stat for as long as this is held, write `modify %s %s ...`", word,
             mistake->text);
  } else if (found == '{') {
    add_help(session, error,
             "the blocks are `combined`, `sequential`, `first`, `try`, `if`, `chance`, `choose`, "
             "`repeat` and `for`; a property is written `%s: ...`",
             word);
  } else if (found == TOKEN_NAME || found == TOKEN_NUMBER || found == TOKEN_DICE || found == TOKEN_STRING ||
             found == TOKEN_BOOLEAN) {
    add_help(session, error, "a property needs a colon, as in `%s: %s`; a step starts with a verb such as `damage`",
             word, mistake->text);
  } else {
    add_help(session, error, "a step starts with a verb: `cast %s` for a skill of yours, `apply %s` for a status", word,
             word);
  }
}

static bool not_a_verb(const Mistake *mistake) {
  if (mistake->found.kind != TOKEN_NAME) return false;
  Session *session = mistake->session;
  Guess guess = {.wanted = mistake->text};
  guess_keyword(&guess, WORD_STEP);
  if (!guess.best && !is_in_phrasebook(MEANT_STEP, mistake->text)) return false;
  Diagnostic *error = report_error(session, mistake->found.span, "`%s` is not a verb", mistake->text);
  return advise_from_phrasebook(session, error, MEANT_STEP, mistake->text) || advise_guess(session, error, &guess);
}

static bool not_a_step(const Mistake *mistake) {
  const Level *line = mistake->line;
  const bool takes_steps = line->inside == INSIDE_BODY || line->is_past_weight;
  if (!takes_steps || line->head.kind != 0 || line->first.kind != TOKEN_NAME) return false;
  Session *session = mistake->session;
  const Name *word = line->first.name;
  const bool is_second = mistake->before.span.offset == line->first.span.offset;
  const bool is_foreign = is_in_phrasebook(MEANT_STEP, word->text);
  Guess guess = {.wanted = word->text};
  guess_keyword(&guess, WORD_STEP);
  guess_consider(&guess, "if");
  guess_consider(&guess, "else");
  guess_consider(&guess, "let");
  if (!is_foreign && !(guess.best && guess.distance == 0) && not_a_verb(mistake)) return true;
  if (!is_second && !guess.best && !is_foreign && mistake->before.kind != ')') return false;
  Diagnostic *error = report_error(session, line->first.span, "`%s` is not a step", word->text);
  if (word->keyword && word->keyword->word_class == WORD_DECLARATION && mistake->found.kind == TOKEN_NAME) {
    error->message =
        arena_format(&session->arena, "`%s` cannot declare anything inside another declaration", word->text);
    add_help(session, error, "move it out to the top level; or, if it is meant as a property, add a colon");
    mistake->found.name->is_doubtful = true;
  } else if (!advise_from_phrasebook(session, error, MEANT_STEP, word->text) && !advise_guess(session, error, &guess)) {
    advise_on_unknown_step(mistake, error, word->text);
  }
  return true;
}

enum { ANY = -1, NO_HEAD = 0 };

/* Mistakes that three tokens tell: the line's head, the token before the trouble, and the one found. */
static const struct {
  int32_t head, before, found;
  const char *message, *help;
} slips[] = {
    {NO_HEAD, ANY, '+', "this works out a value and does nothing with it",
     "to add to a stat, write it like `self.hp += 1`"},
    {NO_HEAD, ANY, '-', "this works out a value and does nothing with it",
     "to take from a stat, write it like `target.hp -= 10`, or use `damage 10`"},
    {NO_HEAD, ANY, TOKEN_IS, "`is` asks a question, and changes nothing",
     "give a status with `apply`, or ask with `if target is STATUS { }`"},
    {NO_HEAD, TOKEN_NAME, '(', "a verb takes no dot and no parentheses", "write it like `lyn cast fireball on grom`"},
    {NO_HEAD, '%', TOKEN_NAME, "a step cannot start with a percentage", "write it like `chance 30% { damage 5 }`"},
    {':', ANY, TOKEN_PREPOSITION, "a property's value cannot go on with this word",
     "a range is written with two dots: `1..3`"},
    {TOKEN_IF, ANY, TOKEN_THEN, "`then` chooses between values, not steps",
     "steps go between braces: `if target.hp < 10 { damage 5 }`"},
    {TOKEN_ON, ANY, TOKEN_OF, "an event's name is one word", "write it like `on turn_start { }`"},
    {TOKEN_SAY, TOKEN_NAME, TOKEN_NAME, "words to be said go between quotes",
     "write it like `say \"hp left:\", target.hp`"},
    {TOKEN_EXPECT, ANY, TOKEN_PREPOSITION, "`expect` takes a condition", "write it like `expect lyn.hp == 50`"},
    {TOKEN_LABELS, ANY, '=', "a declaration like this gives only a name",
     "each unit has its own value: `unit lyn { might: 5 }`; one fixed number is a `const`"},
    {TOKEN_LABELS, ':', TOKEN_NUMBER, "a declaration like this gives only a name",
     "each unit has its own value: `unit lyn { mana: 20 }`"},
    {TOKEN_LABELS, TOKEN_NAME, TOKEN_NAME, "a comma is missing before this name",
     "write it like `tag fire, ice`; a name of two words is joined with `_`"},
};

static bool known_slip(const Mistake *mistake) {
  const Level *line = mistake->line;
  if (line->first.kind == 0 || line->inside == INSIDE_TEAM || (line->inside == INSIDE_CHOOSE && !line->is_past_weight))
    return false;
  for (int32_t i = 0; i < COUNT_OF(slips); i++) {
    if (slips[i].head == line->head.kind && slips[i].found == mistake->found.kind &&
        (slips[i].before == ANY || slips[i].before == mistake->before.kind)) {
      return explain(mistake, mistake->found.span, slips[i].message, slips[i].help);
    }
  }
  return false;
}

static bool misplaced_in_list(const Mistake *mistake) {
  const Level *line = mistake->line;
  if (line->head.kind == ':' && mistake->before.kind == '.' && mistake->found.kind == TOKEN_END) {
    report_habit(mistake->reader, mistake->before.span, "a line does not end with a full stop", NULL);
    return true;
  }
  if (line->inside == INSIDE_TEAM && mistake->found.kind == ',' && mistake->before.kind == TOKEN_NUMBER)
    return explain(mistake, mistake->found.span, "a cell goes in parentheses", "write it like `lyn at (4, 0)`");
  if (line->inside != INSIDE_CHOOSE || line->is_past_weight || line->first.kind != TOKEN_NAME) return false;
  const Keyword *keyword = line->first.name->keyword;
  if (!keyword || keyword->word_class != WORD_STEP) return false;
  return explain(mistake, line->first.span,
                 line->is_decision ? "each step of a `decide` needs a key before it"
                                   : "each step of a `choose` needs a weight before it",
                 arena_format(&mistake->session->arena, "%s: `1: %s ...`",
                              line->is_decision ? "when no one is asked, the highest key wins"
                                                : "for even odds, give each the same",
                              keyword->text));
}

static bool misplaced_sign(const Mistake *mistake) {
  const int32_t head = mistake->line->head.kind;
  const int32_t found = mistake->found.kind;
  const Span span = mistake->found.span;
  const bool follows_value = mistake->expected->count > COUNT_OF(mistake->expected->names) && head != 0;
  if (head == TOKEN_MODIFY &&
      (found == '=' || found == TOKEN_UPDATE || found == ':' || found == '/' || found == TOKEN_PREPOSITION)) {
    return explain(mistake, span, "a modifier adds, subtracts or multiplies",
                   "write it like `modify atk + 2` or `modify atk * 150%`");
  }
  if (found == '*' && mistake->before.kind == '*')
    return explain(mistake, span_between(mistake->before.span, span), "there is no `**`",
                   "a power is written like `pow(x, 2)`");
  if (found == '=' && follows_value) {
    report_habit(mistake->reader, span, "one `=` assigns, but this is a place to compare", "==");
    return true;
  }
  if (found == ':' && head == ':') {
    return explain(mistake, span, "a second property starts on the line of the first",
                   "separate properties with `;` or a new line");
  }
  if (found == ':' && mistake->line->inside == INSIDE_TEAM) {
    return explain(mistake, span, "a placed unit is named with `=`", "write it like `boss = bandit { hp: 80 }`");
  }
  if (found == ',' && mistake->expected->has_line_end) {
    report_habit(mistake->reader, span, "entries and steps are separated by a semicolon or a new line, not by a comma",
                 ";");
    return true;
  }
  if (found == TOKEN_COMPARISON && follows_value && !mistake->expected->has_value) {
    return explain(mistake, span, "comparisons cannot be chained", "join two with `and`: `1 < x and x < 5`");
  }

  return false;
}

static bool misplaced_word(const Mistake *mistake) {
  const Span span = mistake->found.span;
  const int32_t before = mistake->before.kind;
  if (before == '%' && (mistake->found.kind == TOKEN_NUMBER || mistake->found.kind == TOKEN_OF)) {
    return explain(mistake, mistake->before.span, "`%` means per cent",
                   "for a share write `50% * x`; for a remainder, `mod(a, b)`");
  }
  if (mistake->found.kind == TOKEN_ELSE && mistake->line->head.kind != TOKEN_IF) {
    return explain(mistake, span, "this `else` has no `if` or `chance` to belong to",
                   "it goes right after the `}` of one");
  }
  if (is_spelt(&mistake->before, "each") || is_spelt(&mistake->before, "every"))
    return explain(mistake, mistake->before.span, "this word is not needed", "write it like `for foe in enemies { }`");
  if (is_spelt(&mistake->before, "no") && mistake->found.kind == TOKEN_NAME)
    return explain(mistake, mistake->before.span, "a question is turned round with `not`",
                   "write it like `not target has poison`");
  if (mistake->expected->has_of && !mistake->expected->has_line_end && !mistake->expected->has_brace)
    return explain(mistake, span, "`within` needs the unit to measure from",
                   "write it like `enemies within 2 of self`");
  const Keyword *keyword = intern_text(mistake->session, mistake->text)->keyword;
  if (mistake->expected->has_name && mistake->expected->count <= 2 && keyword && keyword->word_class == WORD_RESERVED) {
    return explain(
        mistake, span,
        arena_format(&mistake->session->arena, "`%s` is a reserved word, so it cannot be a name", mistake->text),
        "choose another name");
  }
  return false;
}

static const char *wanted(const Mistake *mistake) {
  const Expected *expected = mistake->expected;
  if (expected->count <= COUNT_OF(expected->names) && expected->count > 0) {
    const char *list = expected->names[0];
    for (int32_t i = 1; i < expected->count; i++) {
      list = arena_format(&mistake->session->arena, "%s%s%s", list, i + 1 < expected->count ? ", " : " or ",
                          expected->names[i]);
    }
    return list;
  }
  if (mistake->line->first.kind == 0 && mistake->line->inside == INSIDE_BODY) return "a step or a property";
  if (expected->has_line_end) return "the end of the line";
  if (expected->has_value) return "a value";
  if (expected->has_of) return "`of` and a unit, or `..`";
  if (expected->has_then) return "`then`";
  if (expected->has_else) return "`else` and the other value";
  if (expected->has_brace) return "`{`";
  if (expected->has_parenthesis) return "`,` or `)`";
  return expected->has_colon ? "`:`" : "a verb or `=`";
}

static const char *example_of(const Level *line) {
  if (line->inside == INSIDE_CHOOSE && !line->is_past_weight) return "3: damage 10";
  if (line->inside == INSIDE_TEAM) return "boss = bandit at (4, 0)` or `3 goblin";
  switch (line->head.kind) {
  case TOKEN_VERB: return verb_shape((VerbKind)line->head.variant)->example;
  case TOKEN_IF: return "if target.hp < 10 { damage 5 } else { damage 1 }";
  case TOKEN_CHANCE: return "chance 30% { damage 5 }";
  case TOKEN_REPEAT: return "repeat 3 { damage 5 }";
  case TOKEN_FOR: return "for foe in enemies { damage 5 to foe }";
  case TOKEN_LET: return "let swing = 1d8";
  case TOKEN_SAY: return "say \"hp left:\", target.hp";
  case TOKEN_MEASURE: return "measure harm = 50 - lyn.hp";
  case TOKEN_MODIFY: return "modify atk + 2";
  case TOKEN_ON: return "on turn_start { heal 2 }";
  case TOKEN_TEAM: return "team red { lyn; grom }";
  case TOKEN_CONST: return line->head.variant == SORT_CONST ? "const bonus = 5" : "var score = 0";
  case TOKEN_FUNC: return "func twice(x) = x * 2";
  case TOKEN_TEST: return "test \"what it shows\" { }";
  case TOKEN_IMPORT: return "import \"items.skill\"";
  case TOKEN_LABELS: return line->head.variant == SORT_TAG ? "tag fire, ice" : "stat might, armour";
  case TOKEN_SORT: return line->head.variant == SORT_SKILL ? "skill fire_ball { }" : "unit dark_knight: hero { }";
  default: return NULL;
  }
}

void report_syntax_error(Reader *reader, const Expected *expected) {
  Session *session = reader->session;
  const Mistake mistake = {reader,
                           session,
                           expected,
                           &reader->line_of_previous,
                           reader->previous,
                           reader->before_previous,
                           span_text(session, reader->previous.span)};
  if (mistake.found.kind == TOKEN_BROKEN || stray_character(&mistake) || decimal_comma(&mistake) ||
      foreign_comment(&mistake) || open_parenthesis(&mistake) || not_a_declaration(&mistake) ||
      malformed_heading(&mistake) || not_a_step(&mistake) || known_slip(&mistake) || misplaced_in_list(&mistake) ||
      misplaced_sign(&mistake) || misplaced_word(&mistake)) {
    return;
  }
  Diagnostic *error =
      mistake.found.kind == TOKEN_END || mistake.found.kind == TOKEN_YYEOF
          ? report_error(session, mistake.found.span, "the line ends too soon: it needs %s", wanted(&mistake))
          : report_error(session, mistake.found.span, "found `%s` where there should be %s", mistake.text,
                         wanted(&mistake));
  Guess guess = {.wanted = mistake.text};
  if (mistake.found.kind == TOKEN_NAME) guess_keyword(&guess, WORD_RESERVED);
  if (advise_from_phrasebook(session, error, MEANT_LINK, mistake.text) || advise_guess(session, error, &guess)) return;
  if (example_of(mistake.line)) add_help(session, error, "it is written like `%s`", example_of(mistake.line));
}
