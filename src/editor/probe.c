/* The step that is being typed is seldom whole, so it is finished in each of a few ways until one parses. Those tries
 * read only its own declaration, and so cost little beside the check that follows. */
#include "editor/probe.h"

#include "syntax/source.h"

#include <ctype.h>
#include <string.h>

static const char blank[] = "name_being_typed_";

static int32_t start_of_word(Text text, int32_t offset) {
  for (int32_t start = offset; offset > 0; offset = start) {
    do start--;
    while (start > 0 && is_utf8_continuation(text.bytes[start]));
    if (!is_name_character(text_next(text, &(int32_t){start})) && !isdigit((uint8_t)text.bytes[start])) break;
  }
  return offset;
}

/* The declaration as far as the word, then `tail`, then braces to close it. */
static const Draft *parse_with(const Place *place, const char *tail) {
  Arena *arena = place->request->arena;
  const int32_t from = place->opening ? place->opening->offset : place->start;
  Bytes text = {0};
  bytes_append(arena, &text, place->draft->text.bytes + from, place->start - from);
  bytes_print(arena, &text, "%s", tail);
  for (int32_t i = 0; i < place->depth; i++) bytes_append(arena, &text, "}", 1);
  return draft_read(arena, "", text.items, (size_t)text.count);
}

static void read_step_so_far(Place *place) {
  const Lexeme *lexemes = place->draft->lexemes.items;
  for (int32_t i = place->previous; i >= 0 && !place->starts_step; i--) {
    if (lexemes[i].depth > place->depth) continue;
    if (lexemes[i].kind == TOKEN_VERB) place->verb = &lexemes[i];
    place->parentheses += (lexemes[i].kind == '(') - (lexemes[i].kind == ')');
    if (lexemes[i].starts_step) break;
  }
}

bool find_place(const Request *request, Place *place) {
  const Draft *draft = document_draft(request->document);
  const int32_t start = start_of_word(draft->text, request->offset);
  const int32_t index = draft_find(draft, request->offset - 1);
  const Lexeme *here = index >= 0 ? &draft->lexemes.items[index] : NULL;
  if (here && request->offset <= lexeme_end(here)) {
    const bool is_text = here->kind == TOKEN_STRING || here->kind == TOKEN_BROKEN;
    if (is_text || here->kind == TOKEN_NUMBER || here->kind == TOKEN_DICE) return false;
  }
  if (here && here->kind == LEXEME_COMMENT &&
      !memchr(draft->text.bytes + here->offset, '\n', (size_t)(request->offset - here->offset)))
    return false;
  const int32_t word = draft_find(draft, start);
  const bool has_word = word >= 0 && draft->lexemes.items[word].offset == start && draft->lexemes.items[word].is_word;
  *place = (Place){request, draft, start, has_word ? lexeme_end(&draft->lexemes.items[word]) : request->offset,
                   .previous = draft_previous(draft, draft_find(draft, start - 1) + 1)};
  for (int32_t i = place->previous; i >= 0 && !place->opening; i--) {
    const Lexeme *lexeme = &draft->lexemes.items[i];
    if (i == place->previous) place->depth = lexeme->depth + (lexeme->kind == '{');
    if (lexeme->depth == 0 && lexeme->starts_step) place->opening = lexeme;
  }
  /* No token starts with this sign, so the parser stops there and notes what it would have taken. */
  const Draft *parsed = parse_with(place, "@");
  const int32_t stray = draft_find(parsed, place->opening ? start - place->opening->offset : 0);
  place->parsed = parsed->notebook;
  place->starts_step = stray >= 0 && parsed->lexemes.items[stray].starts_step;
  read_step_so_far(place);
  return true;
}

bool place_takes(const Place *place, int32_t token_kind) {
  for (int32_t i = 0; i < place->parsed->expected.count; i++) {
    if (place->parsed->expected.items[i] == token_kind) return true;
  }
  return false;
}

/* What may be put in a pile depends on the pile, so there a real one has to stand in. */
static const char *stand_in_for(const Place *place, const char *part) {
  if (strncmp(part, " PILE", strlen(" PILE")) != 0) return "0";
  LanguageService *service = place->request->service;
  const Model *model = analyse(service, root_of(service, place->request->document))->notebook->model;
  for (int32_t i = 0; model && i < model->declarations.count; i++) {
    if (is_of(model->declarations.items[i], ONLY(PILE)))
      return arena_format(place->request->arena, "nobody.%s", name_of(model->declarations.items[i]));
  }
  return "0";
}

/* The clauses of the verb's form that the step has not had yet, each with a stand-in for its value. */
static const char *awaited_words(const Place *place, bool wants_optional) {
  Arena *arena = place->request->arena;
  Bytes words = {0};
  bool is_optional = false;
  for (const char *at = place->verb ? verb_shape((VerbKind)place->verb->variant)->form : ""; *at;) {
    const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz");
    const char *word = arena_copy_text(arena, at, length);
    is_optional = *at == '[' || (is_optional && *at != ']');
    at += length > 0 ? length : 1;
    if (length > 0 && (wants_optional || !is_optional))
      bytes_print(arena, &words, " %s %s", word, wants_optional ? "0" : stand_in_for(place, at));
    /* The parts come in order. */
    for (const Lexeme *had = place->verb; length > 0 && had <= &place->draft->lexemes.items[place->previous]; had++) {
      if (lexeme_is(place->draft, had, word)) words = (Bytes){0};
    }
  }
  return bytes_text(&words).bytes;
}

bool verb_awaits(const Place *place, const char *word) {
  return strstr(awaited_words(place, true), arena_format(place->request->arena, " %s ", word)) != NULL;
}

static Analysis *check_with(const Place *place, const char *middle, int32_t resume) {
  const Request *request = place->request;
  const Text old = place->draft->text;
  Bytes text = {0};
  RESERVE(request->arena, text, old.length + (int64_t)strlen(middle) + 1);
  bytes_append(request->arena, &text, old.bytes, place->start);
  bytes_print(request->arena, &text, "%s", middle);
  bytes_append(request->arena, &text, old.bytes + resume, old.length - resume);
  Document *root = root_of(request->service, request->document);
  request->document->trial = bytes_text(&text);
  Analysis *trial = analyse_trial(request->service, root, blank);
  request->document->trial = (Text){NULL, 0};
  return trial->notebook->fitting_words.count > 0 ? trial : NULL;
}

/* Where what is left of the step on this line ends, which is before any brace. */
static int32_t end_of_step(const Place *place, bool *opens_body) {
  const Draft *draft = place->draft;
  int32_t end = place->end;
  *opens_body = false;
  for (int32_t i = draft_find(draft, place->end - 1) + 1; i < draft->lexemes.count; i++) {
    const Lexeme *lexeme = &draft->lexemes.items[i];
    if (memchr(draft->text.bytes + end, '\n', (size_t)(lexeme->offset - end))) break;
    *opens_body = lexeme->kind == '{';
    if (*opens_body || lexeme->kind == '}' || lexeme->kind == TOKEN_END) break;
    end = lexeme_end(lexeme);
  }
  return end;
}

Analysis *probe_with(const Place *place, const char *before, const char *after) {
  bool opens_body;
  const int32_t end = end_of_step(place, &opens_body);
  return check_with(place, arena_format(place->request->arena, "%s%s%s;", before, blank, after), end);
}

static bool parses_with(const Place *place, const char *tail) {
  const Session *session = parse_with(place, tail)->notebook->session;
  const int32_t start = place->opening ? place->start - place->opening->offset : 0;
  for (int32_t i = 0; i < session->diagnostics.count; i++) {
    const Diagnostic *diagnostic = session->diagnostics.items[i];
    if (!diagnostic->warning && diagnostic->span.offset >= start) return false;
  }
  return true;
}

bool place_takes_word(const Place *place, const char *word) {
  static const char *const endings[] = {"x", "x { }", "x = 0"};
  bool fits = false;
  for (int32_t i = 0; i < COUNT_OF(endings) && !fits; i++)
    fits = parses_with(place, arena_format(place->request->arena, "%s %s", word, endings[i]));
  return fits;
}

static Analysis *probe_finished(const Place *place, const char *more_values) {
  static const char *const endings[] = {"",         " { }",         " = 0", " + 0", " else 0", " then 0 else 0",
                                        " of self", " of self { }", ": { }"};
  Arena *arena = place->request->arena;
  Bytes start = {0};
  bytes_print(arena, &start, "%s%s", blank, more_values);
  for (int32_t i = 0; i < place->parentheses; i++) bytes_print(arena, &start, ")");
  bool opens_body;
  const int32_t end = end_of_step(place, &opens_body);
  for (int32_t i = 0; i < COUNT_OF(endings); i++) {
    const char *middle = arena_format(arena, "%s%s%s", start.items, endings[i], awaited_words(place, false));
    if (parses_with(place, middle)) return check_with(place, arena_format(arena, "%s;", middle), end);
  }
  return NULL;
}

Analysis *probe_name(const Place *place) {
  /* The checker looks at a call's values only if there are as many as it takes. */
  static const char *const more_values[] = {"", ", 0", ", 0, 0"};
  Analysis *trial = check_with(place, blank, place->end);
  for (int32_t i = 0; !trial && i < (place->parentheses > 0 ? COUNT_OF(more_values) : 1); i++)
    trial = probe_finished(place, more_values[i]);
  return trial;
}
