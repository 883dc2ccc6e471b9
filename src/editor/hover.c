/* What is shown over a word: a declaration with its `about` and the values that it inherits, a variable's type, the
 * form of a verb or a built-in function, and the range and mean of dice. */
#include "editor/spread.h"
#include "editor/workspace.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_EXCERPT = 600, MOST_LINES = 60 };

typedef struct {
  const Request *request;
  Arena *arena;
  Analysis *analysis;
  Bytes text;
} Card;

static void start_paragraph(Card *card) {
  if (card->text.count > 0) bytes_print(card->arena, &card->text, "\n\n");
}

/* The fence is longer than any run of backticks inside it. */
static void add_code(Card *card, const char *code) {
  Bytes fence = {0};
  bytes_print(card->arena, &fence, "```");
  for (const char *at = code; (at = strstr(at, fence.items));) bytes_print(card->arena, &fence, "`");
  start_paragraph(card);
  if (card->request->service->reads_markdown) {
    bytes_print(card->arena, &card->text, "%sskirmish\n%s\n%s", fence.items, code, fence.items);
  } else {
    bytes_print(card->arena, &card->text, "%s", code);
  }
}

/* A script's words must not turn into links, images or markup. */
static void add_prose(Card *card, const char *prose) {
  start_paragraph(card);
  for (const char *at = prose; *at; at++) {
    const bool is_inside_word = *at == '_' && at > prose && isalnum((uint8_t)at[-1]) && isalnum((uint8_t)at[1]);
    const bool starts_block = (at == prose || at[-1] == '\n') && strchr("#>-+=", *at);
    if (card->request->service->reads_markdown && !is_inside_word && (starts_block || strchr("\\`*_[]<&~|", *at)))
      bytes_append(card->arena, &card->text, "\\", 1);
    bytes_append(card->arena, &card->text, at, 1);
  }
}

static const char *excerpt(Arena *arena, const Analysis *analysis, Span span) {
  if (span.length <= LONGEST_EXCERPT) return analysis_text(arena, analysis, span);
  const char *text = analysis->session->files.items[span.file].text.bytes + span.offset;
  for (span.length = LONGEST_EXCERPT; is_utf8_continuation(text[span.length]);) span.length--;
  return arena_format(arena, "%s ...", analysis_text(arena, analysis, span));
}

const char *heading_of(Arena *arena, const Analysis *analysis, const Declaration *declaration) {
  const Node *node = declaration->node;
  const char *plain = arena_format(arena, "%s %s", sort_word(declaration->sort), name_of(declaration));
  if (!node || node->kind != NODE_DECLARATION) return plain;
  /* One of a list such as `stat a, b: tag`, or a spreadsheet's row, does not start with its sort. */
  if (node->span.offset == declaration->span.offset)
    return node->extra && node->extra->kind == NODE_NAME ? arena_format(arena, "%s: %s", plain, node->extra->name->text)
                                                         : plain;
  if (!node->last || node->last->kind != NODE_BLOCK) return excerpt(arena, analysis, node->span);
  const char *text = analysis->session->files.items[node->span.file].text.bytes + node->span.offset;
  int32_t length = (int32_t)clamped(node->last->span.offset - node->span.offset, 0, node->span.length);
  while (length > 0 && strchr(" \t\n", text[length - 1])) length--;
  return length > 0 ? excerpt(arena, analysis, (Span){node->span.file, node->span.offset, length}) : plain;
}

const char *about_of(const Declaration *declaration) {
  const Node *about = find_property(declaration, PROPERTY_ABOUT);
  return about && about->right->kind == NODE_STRING ? about->right->text.bytes : NULL;
}

static bool is_replaced(const Declaration *heir, const Declaration *ancestor, const Node *line) {
  if (property_adds_up((Property)line->variant)) return false;
  for (; heir != ancestor; heir = heir->parent) {
    for (int32_t i = 0; i < heir->properties.count; i++) {
      const Node *other = heir->properties.items[i];
      if (other->variant == line->variant &&
          (line->variant != PROPERTY_STAT || other->declaration == line->declaration))
        return true;
    }
  }
  return false;
}

static Span values_of(const Node *property) {
  const Node *last = property->right;
  while (last->next) last = last->next;
  return span_between(property->right->span, last->span);
}

typedef struct {
  const Card *card;
  const Declaration *heir;
  Bytes code;
  int32_t count;
} Sheet;

static void add_line(Sheet *sheet, const Declaration *owner, const char *line, const char *value) {
  Arena *arena = sheet->card->arena;
  if (sheet->count++ >= MOST_LINES) return;
  bytes_print(arena, &sheet->code, "\n  %s", line);
  if (value) bytes_print(arena, &sheet->code, "  # %s", value);
  if (owner != sheet->heir) bytes_print(arena, &sheet->code, "%s from %s", value ? "," : "  #", name_of(owner));
}

static void add_members(Sheet *sheet, const Declaration *owner) {
  Arena *arena = sheet->card->arena;
  const Analysis *analysis = sheet->card->analysis;
  for (int32_t i = 0; i < owner->properties.count && sheet->count <= MOST_LINES; i++) {
    const Node *line = owner->properties.items[i];
    if (line->variant == PROPERTY_ABOUT || is_replaced(sheet->heir, owner, line)) continue;
    const bool is_worked_out = line->variant == PROPERTY_STAT && line->right->type == TYPE_NUMBER &&
                               line->right->kind != NODE_NUMBER && line->right->kind != NODE_NEGATE;
    add_line(sheet, owner,
             arena_format(arena, "%s: %s", line->left->name->text, excerpt(arena, analysis, values_of(line))),
             is_worked_out ? arena_format(arena, "%d", line->low) : NULL);
  }
  for (int32_t i = 0; i < owner->modifiers.count; i++)
    add_line(sheet, owner, excerpt(arena, analysis, owner->modifiers.items[i]->node->span), NULL);
  for (int32_t i = 0; i < owner->handlers.count; i++)
    add_line(sheet, owner, arena_format(arena, "on %s { ... }", event_word(owner->handlers.items[i]->event)), NULL);
}

static bool sets_stat(const Declaration *unit, const Declaration *stat) {
  for (; unit; unit = unit->parent) {
    for (int32_t i = 0; i < unit->properties.count; i++) {
      if (unit->properties.items[i]->declaration == stat) return true;
    }
  }
  return false;
}

static void add_defaults(Sheet *sheet, const Model *model) {
  for (BuiltinStat builtin = STAT_MAX_HP; builtin < BUILTIN_STAT_END; builtin++) {
    const Declaration *stat = model->stats[builtin];
    if (sets_stat(sheet->heir, stat) || starting_value(sheet->heir, stat) == 0) continue;
    add_line(sheet, sheet->heir,
             arena_format(sheet->card->arena, "%s: %d", name_of(stat->partner ? stat->partner : stat),
                          starting_value(sheet->heir, stat)),
             "by default");
  }
}

static void show_declaration(Card *card, const Declaration *declaration) {
  const Model *model = card->analysis->notebook->model;
  Sheet sheet = {card, declaration, {0}, 0};
  /* Until the checker has finished, parents may go round in a circle. */
  for (const Declaration *owner = declaration; owner && model; owner = owner->parent) add_members(&sheet, owner);
  if (model && is_of(declaration, UNIT_SORTS)) add_defaults(&sheet, model);
  const char *heading = heading_of(card->arena, card->analysis, declaration);
  char value[FRACTION_TEXT_SIZE];
  if (sheet.count > 0) {
    heading =
        arena_format(card->arena, "%s {%s%s\n}", heading, sheet.code.items, sheet.count > MOST_LINES ? "\n  ..." : "");
  } else if (declaration->sort == SORT_CONST && declaration->type == TYPE_NUMBER &&
             declaration->value.denominator != 0 && declaration->body->kind != NODE_NUMBER) {
    heading = arena_format(card->arena, "%s  # %s", heading, sk_fraction_format(declaration->value, value));
  }
  add_code(card, heading);
  if (model && about_of(declaration)) add_prose(card, about_of(declaration));
  if (declaration->is_standard) add_prose(card, declaration->node ? "From the standard rules." : "Built in.");
}

static void show_variable(Card *card, const Variable *variable) {
  const Node *placement = variable->placement;
  add_code(card, placement ? excerpt(card->arena, card->analysis, placement->span) : variable->name->text);
  if (placement && placement->left->declaration) show_declaration(card, placement->left->declaration);
  if (placement) return;
  const char *what = variable->is_parameter ? "A parameter" : variable->is_mutable ? "A variable" : "A named value";
  add_prose(card, arena_format(card->arena, "%s: %s.", what, describe_type(variable->type)));
}

static void show_verb(Card *card, VerbKind verb) {
  const VerbShape *shape = verb_shape(verb);
  add_code(card, arena_format(card->arena, "%s%s%s", shape->word, *shape->form ? " " : "", shape->form));
  start_paragraph(card);
  bytes_print(card->arena, &card->text, "For example: `%s`", shape->example);
}

typedef struct {
  Span place;
  const Node *innermost; /* the smallest expression at the place */
  const Node *dice;      /* the largest one there that has a spread */
  Spread spread;
} Search;

static void search_node(void *context, const Node *node, const Node *parent) {
  Search *search = context;
  if (node->span.file != search->place.file || !is_index(search->place.offset - node->span.offset, node->span.length) ||
      node->kind >= NODE_BLOCK)
    return;
  search->innermost = parent && parent->kind == NODE_CALL && node == parent->left ? parent : node;
  if (!search->dice && find_spread(node, &search->spread) && search->spread.low < search->spread.high)
    search->dice = node;
}

static void show_built_in(Card *card, const Node *node) {
  if (node->kind == NODE_CALL && !node->declaration) {
    const char *parameters = describe_parameters(card->arena, node->left->name->text);
    if (parameters) add_code(card, arena_format(card->arena, "%s(%s)", node->left->name->text, parameters));
    if (parameters && node->type != TYPE_UNKNOWN)
      add_prose(card, arena_format(card->arena, "Built in. It gives %s.", describe_type(node->type)));
  } else if (node->kind == NODE_NAME && node->type != TYPE_UNKNOWN) {
    add_code(card, node->name->text);
    add_prose(card, arena_format(card->arena, "Built in: %s.", describe_type(node->type)));
  }
}

/* To three places, with no needless zeros. */
static const char *decimal(Arena *arena, double number) {
  char *text = arena_format(arena, "%.3f", number);
  char *end = text + strlen(text);
  while (end[-1] == '0') end--;
  end[-(end[-1] == '.')] = '\0';
  return strcmp(text, "-0") == 0 ? "0" : text;
}

/* The lexeme under the cursor, or the word that ends there. */
static const Lexeme *lexeme_at(const Draft *draft, int32_t offset) {
  const int32_t index = draft_find(draft, offset);
  const Lexeme *lexeme = index >= 0 ? &draft->lexemes.items[index] : NULL;
  return lexeme && offset <= lexeme_end(lexeme) && lexeme->kind != LEXEME_COMMENT ? lexeme : NULL;
}

json_t *answer_hover(Request *request) {
  const Lexeme *lexeme = lexeme_at(document_draft(request->document), request->offset);
  if (!lexeme) return NULL;
  Analysis *analysis = analyse(request->service, root_of(request->service, request->document));
  Card card = {request, request->arena, analysis, {0}};
  const int32_t file = analysis_file(analysis, request->document);
  const Mention *mention = find_mention(analysis, file, request->offset);
  if (mention && mention->span.offset < lexeme->offset) mention = NULL;
  Search search = {.place = {file, lexeme->offset, lexeme->length}};
  visit_nodes(analysis->notebook->declarations, NULL, search_node, &search);

  if (mention && mention->declaration) show_declaration(&card, mention->declaration);
  if (mention && !mention->declaration) show_variable(&card, mention->variable);
  if (!mention && lexeme->kind == TOKEN_VERB) show_verb(&card, (VerbKind)lexeme->variant);
  if (!mention && lexeme->is_word && search.innermost) show_built_in(&card, search.innermost);
  Span span = mention ? mention->span : search.place;
  if (search.dice) {
    if (card.text.count == 0) span = search.dice->span;
    add_code(&card, excerpt(card.arena, analysis, search.dice->span));
    add_prose(&card, arena_format(card.arena, "Range %s to %s, mean %s", decimal(card.arena, search.spread.low),
                                  decimal(card.arena, search.spread.high), decimal(card.arena, search.spread.mean)));
  }
  if (card.text.count == 0) return NULL;
  return json_pack("{s{ss ss} so}", "contents", "kind", request->service->reads_markdown ? "markdown" : "plaintext",
                   "value", card.text.items, "range",
                   ruler_range(document_ruler(request->service, request->document), span.offset, span.length));
}
