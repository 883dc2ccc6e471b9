/* What could be written at the cursor: the keywords that the parser would take there, and the names that the checker
 * would. The client narrows them by what has been typed. */
#include "base/disk.h"
#include "editor/probe.h"
#include "syntax/keywords.h"

#include <ctype.h>
#include <string.h>

/* The protocol's numbers. */
typedef enum {
  ITEM_METHOD = 2,
  ITEM_FUNCTION = 3,
  ITEM_FIELD = 5,
  ITEM_VARIABLE = 6,
  ITEM_CLASS = 7,
  ITEM_PROPERTY = 10,
  ITEM_VALUE = 12,
  ITEM_KEYWORD = 14,
  ITEM_FILE = 17,
  ITEM_ENUM_MEMBER = 20,
  ITEM_CONSTANT = 21
} ItemKind;

typedef struct {
  const Place *place;
  Arena *arena;
  json_t *items;
  Map offered;
} Menu;

/* NULL if the word is there already. */
static json_t *offer(Menu *menu, const char *word, ItemKind kind, const char *detail) {
  if (map_entry(menu->arena, &menu->offered, word, strlen(word))->number++ > 0) return NULL;
  json_t *item = json_pack("{ss si ss*}", "label", word, "kind", kind, "detail", detail);
  return json_array_append_new(menu->items, item) == 0 ? item : NULL;
}

static ItemKind kind_of_declaration(const Declaration *declaration) {
  if (is_of(declaration, ONLY(SKILL) | ONLY(TACTIC))) return ITEM_METHOD;
  if (is_of(declaration, ONLY(FUNC) | ONLY(TABLE))) return ITEM_FUNCTION;
  if (is_of(declaration, ONLY(VARIABLE))) return ITEM_VARIABLE;
  if (is_of(declaration, STAT_SORTS | ONLY(PILE))) return ITEM_FIELD;
  if (is_of(declaration, ONLY(CONST))) return ITEM_CONSTANT;
  return is_of(declaration, ONLY(TAG) | ONLY(TEAM)) ? ITEM_ENUM_MEMBER : ITEM_CLASS;
}

static void offer_declaration(Menu *menu, const Analysis *trial, const Declaration *declaration) {
  json_t *item = offer(menu, declaration->name->text, kind_of_declaration(declaration),
                       heading_of(menu->arena, trial, declaration));
  if (item && trial->notebook->model && about_of(declaration))
    json_object_set_new(item, "documentation", json_string(about_of(declaration)));
}

static const Name *find_name(const Analysis *trial, const char *word) {
  const MapEntry *entry = map_find(&trial->session->names, word, strlen(word));
  return entry ? entry->pointer : NULL;
}

static const Declaration *find_fitting(const Analysis *trial, const Name *name) {
  for (Namespace space = 0; name && space < NAMESPACE_COUNT; space++) {
    const Declaration *declaration = name->user[space] ? name->user[space] : name->standard[space];
    if (is_of(declaration, trial->notebook->fitting_sorts)) return declaration;
  }
  return NULL;
}

/* The checker weighs the consts wherever any value may stand. */
static bool wants_value(const Analysis *trial) { return trial && trial->notebook->fitting_sorts & ONLY(CONST); }

static void offer_words(Menu *menu, const Analysis *trial) {
  for (int32_t i = 0; trial && i < trial->notebook->fitting_words.count; i++) {
    const char *word = trial->notebook->fitting_words.items[i];
    const Name *name = find_name(trial, word);
    if (find_fitting(trial, name)) {
      offer_declaration(menu, trial, find_fitting(trial, name));
    } else if (wants_value(trial)) {
      offer(menu, word, name && name->keyword ? ITEM_KEYWORD : ITEM_VARIABLE, NULL);
    } else {
      offer(menu, word, ITEM_VALUE, NULL);
    }
  }
}

static void offer_functions(Menu *menu, const Analysis *trial) {
  const Model *model = trial->notebook->model;
  for (int32_t i = 0; model && i < model->declarations.count; i++) {
    if (is_of(model->declarations.items[i], ONLY(FUNC) | ONLY(TABLE)))
      offer_declaration(menu, trial, model->declarations.items[i]);
  }
  for (Builtin builtin = BUILTIN_NONE; builtin < BUILTIN_END; builtin++) {
    const char *word = builtin_shape(builtin)->word;
    if (!builtin_shape(builtin)->signature) continue;
    offer(menu, word, ITEM_FUNCTION, arena_format(menu->arena, "%s(%s)", word, describe_parameters(menu->arena, word)));
  }
}

static void offer_keyword(Menu *menu, const Keyword *keyword) {
  const VerbShape *verb = keyword->token == TOKEN_VERB ? verb_shape((VerbKind)keyword->variant) : NULL;
  offer(menu, keyword->text, ITEM_KEYWORD, verb ? arena_format(menu->arena, "%s %s", verb->word, verb->form) : NULL);
}

/* Of the declaration that the place is in. */
static Sorts sort_around(const Place *place) {
  const Lexeme *word = place->opening;
  if (!word || place->depth == 0) return 0;
  if (word->kind == TOKEN_OVERRIDE) word++;
  return word->kind == TOKEN_ON ? ONLY(HANDLER) : (Sorts)1 << word->variant;
}

/* The grammar lets any body hold any line, so this is the checker's part of the question. */
static bool suits_body(const Keyword *keyword, Sorts around, bool takes_properties, bool takes_steps) {
  switch (keyword->token) {
  case TOKEN_ON: return takes_properties && around & (HOLDER_SORTS | ENCOUNTER_SORTS | ONLY(ROLE));
  case TOKEN_MODIFY: return takes_properties && around & HOLDER_SORTS;
  case TOKEN_TEAM:
  case TOKEN_MEASURE: return takes_properties && takes_steps && around & ENCOUNTER_SORTS;
  case TOKEN_EXPECT: return takes_steps && around & ONLY(TEST);
  case TOKEN_CANCEL: return takes_steps && !takes_properties && !(around & ONLY(TACTIC));
  case TOKEN_VERB:
    if (around & ONLY(TACTIC)) return verb_has(keyword->variant, VERB_IS_ORDER);
    return takes_steps && (around & ENCOUNTER_SORTS || !verb_has(keyword->variant, VERB_PASSES_TIME));
  case TOKEN_PRONOUN:
  case TOKEN_BOOLEAN: return false;
  default: return takes_steps;
  }
}

static void offer_properties(Menu *menu, const Analysis *trial) {
  for (int32_t i = 0; trial && i < trial->notebook->fitting_words.count; i++) {
    const char *word = trial->notebook->fitting_words.items[i];
    json_t *item = offer(menu, word, ITEM_PROPERTY, NULL);
    if (item) json_object_set_new(item, "insertText", json_sprintf("%s: ", word));
  }
}

/* Of the values, only an actor or what can be assigned. */
static bool can_start_step(const Analysis *trial, const char *word) {
  const Name *name = find_name(trial, word);
  if (is_of(find_fitting(trial, name), ONLY(VARIABLE))) return true;
  if (name && name->keyword && name->keyword->token == TOKEN_PRONOUN) return name->keyword->variant != NODE_NOBODY;
  for (int32_t i = 0; i < trial->notebook->variables.count; i++) {
    if (trial->notebook->variables.items[i]->name == name) return true;
  }
  return strcmp(word, "amount") == 0;
}

static void complete_line_of_body(Menu *menu) {
  const Place *place = menu->place;
  const Analysis *as_property = probe_with(place, "", ": 0");
  const Analysis *as_step = probe_with(place, "say ", "");
  offer_properties(menu, as_property);
  for (int32_t i = 0; keyword_at(i); i++) {
    if (place_takes(place, keyword_at(i)->token) && suits_body(keyword_at(i), sort_around(place), as_property, as_step))
      offer_keyword(menu, keyword_at(i));
  }

  for (int32_t i = 0; as_step && i < as_step->notebook->fitting_words.count; i++) {
    const char *word = as_step->notebook->fitting_words.items[i];
    if (can_start_step(as_step, word)) offer(menu, word, ITEM_VARIABLE, NULL);
  }
}

static const Lexeme *previous_of(const Place *place) {
  return place->previous >= 0 ? &place->draft->lexemes.items[place->previous] : NULL;
}

/* The grammar lets a status follow any value, as its number of stacks; but not after `apply poison`. */
static bool follows_its_like(const Place *place, const Analysis *trial) {
  for (int32_t i = 0; trial && previous_of(place) && i < trial->notebook->fitting_words.count; i++) {
    if (previous_of(place)->kind == TOKEN_NAME &&
        lexeme_is(place->draft, previous_of(place), trial->notebook->fitting_words.items[i]))
      return true;
  }
  return false;
}

static bool suits_middle(const Place *place, const Keyword *keyword, const Analysis *trial) {
  const Lexeme *previous = previous_of(place);
  /* What must come straight after the verb, if that is where the place is. */
  const char *form = place->verb && previous == place->verb ? verb_shape((VerbKind)previous->variant)->form : "";
  switch (keyword->token) {
  case TOKEN_PREPOSITION:
  case TOKEN_FOR:
  case TOKEN_ON:
  case TOKEN_AT:
    return place->verb ? !isupper((uint8_t)*form) && verb_awaits(place, keyword->text)
                       : keyword->word_class != WORD_CLAUSE &&
                             (keyword->token != TOKEN_PREPOSITION || place_takes_word(place, keyword->text));
  case TOKEN_VERB: return suits_body(keyword, sort_around(place), false, true);
  case TOKEN_PRONOUN: return keyword->variant == NODE_ANY && *form && previous->variant == VERB_CAST;
  case TOKEN_BOOLEAN: return false;
  case TOKEN_IF:
  case TOKEN_NOT:
    return wants_value(trial) || (previous && (previous->kind == TOKEN_IS || previous->kind == TOKEN_ELSE));
  /* After `2 ` in `cooldown: 2 turns`, the checker knows better than the grammar. */
  default: return !trial || wants_value(trial) || verb_awaits(place, keyword->text);
  }
}

/* Inside an import's quotes: the files that are known in its folder and under it. */
static json_t *complete_import(const Request *request) {
  const Draft *draft = document_draft(request->document);
  const int32_t index = draft_find(draft, request->offset - 1);
  json_t *items = json_array();
  if (index < 1 || draft->lexemes.items[index - 1].kind != TOKEN_IMPORT) return items;
  const Lexeme *string = &draft->lexemes.items[index];
  const int32_t end = lexeme_end(string) - (string->kind == TOKEN_STRING);
  if (draft->text.bytes[string->offset] != '"' || request->offset > end) return items;
  LanguageService *service = request->service;
  const char *path = request->document->path;
  const size_t folder = (size_t)(disk_base_name(path) - path);
  for (int32_t i = 0; i < service->documents.count; i++) {
    const Document *other = service->documents.items[i];
    if (other == request->document || !(other->is_open || other->was_found) || strncmp(other->path, path, folder) != 0)
      continue;
    json_t *edit = ruler_edit(document_ruler(service, request->document), string->offset + 1, end - string->offset - 1,
                              other->path + folder);
    json_array_append_new(items,
                          json_pack("{ss si so}", "label", other->path + folder, "kind", ITEM_FILE, "textEdit", edit));
  }
  return items;
}

json_t *answer_completion(Request *request) {
  Place place;
  if (!find_place(request, &place)) return complete_import(request);
  Menu menu = {&place, request->arena, json_array(), {0}};
  if (place_takes(&place, TOKEN_VERB) && place_takes(&place, TOKEN_LET)) {
    complete_line_of_body(&menu);
    return menu.items;
  }
  const Analysis *trial = place_takes(&place, TOKEN_NAME) ? probe_name(&place) : NULL;
  if (!follows_its_like(&place, trial)) offer_words(&menu, trial);
  if (wants_value(trial)) offer_functions(&menu, trial);
  for (int32_t i = 0; keyword_at(i); i++) {
    const Keyword *keyword = keyword_at(i);
    const bool declares =
        place.starts_step && place.depth == 0 && keyword->token == TOKEN_LET && place_takes_word(&place, keyword->text);
    if (declares || (place_takes(&place, keyword->token) && suits_middle(&place, keyword, trial)))
      offer_keyword(&menu, keyword);
  }
  return menu.items;
}
