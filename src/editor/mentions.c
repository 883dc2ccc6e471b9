/* What each name in a program means. The checker has said so for most; in a declaration that has an error it may not
 * have come to a name, and there the spelling has to tell. */
#include "editor/workspace.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Analysis *analysis;
  Map variables; /* by the place of their names */
  Map mentioned; /* likewise */
} Gatherer;

static MapEntry *entry_at(const Gatherer *gatherer, Map *map, Span span) {
  const int32_t key[] = {span.file, span.offset};
  return map_entry(&gatherer->analysis->arena, map, key, sizeof key);
}

static bool is_same_place(Span one, Span other) { return one.file == other.file && one.offset == other.offset; }

static void add(Gatherer *gatherer, Mention mention) {
  if (mention.span.file >= 0 && entry_at(gatherer, &gatherer->mentioned, mention.span)->number++ == 0)
    PUSH(&gatherer->analysis->arena, gatherer->analysis->mentions, mention);
}

static void add_declaration(Gatherer *gatherer, Span span, const Declaration *declaration) {
  if (!declaration || !declaration->name) return;
  /* A pool's maximum is declared by the pool's name. */
  const Declaration *pool = declaration->sort == SORT_STAT && declaration->node ? declaration->partner : NULL;
  const size_t prefix = pool ? strlen(declaration->name->text) - strlen(pool->name->text) : 0;
  add(gatherer, (Mention){span, declaration->span, (int32_t)prefix, declaration, NULL});
}

/* A unit that is placed with no name of its own goes by its declaration's. */
static Span home_of(const Variable *variable) {
  if (!variable->placement) return variable->span;
  return variable->placement->variant ? variable->placement->last->span : NOWHERE;
}

static void add_variable(Gatherer *gatherer, Span span, const Variable *variable) {
  if (home_of(variable).file >= 0) {
    add(gatherer, (Mention){span, home_of(variable), 0, NULL, variable});
  } else if (variable->placement) {
    add_declaration(gatherer, span, variable->placement->left->declaration);
  }
}

static const Declaration *declared_by(const Node *name) {
  for (Namespace space = 0; name && name->kind == NODE_NAME && space < NAMESPACE_COUNT; space++) {
    const Declaration *standard = name->name->standard[space];
    const Declaration *candidates[] = {name->name->user[space], standard, standard ? standard->replaces : NULL};
    for (int32_t i = 0; i < COUNT_OF(candidates); i++) {
      if (candidates[i] && is_same_place(candidates[i]->span, name->span)) return candidates[i];
    }
  }
  return NULL;
}

/* The checker notes the meaning of a call's, a team's or a stat's name on the node above it. */
static const Declaration *meant_by_parent(const Node *name, const Node *parent) {
  const Declaration *child =
      parent->kind == NODE_DECLARATION && name == parent->extra ? declared_by(parent->left) : NULL;
  const Declaration *meant = child ? child->parent : name == parent->left ? parent->declaration : NULL;
  if (!meant || (parent->kind == NODE_PROPERTY && parent->right && parent->right->declaration == meant)) return NULL;
  if (meant->name == name->name) return meant;
  return meant->partner && meant->partner->name == name->name ? meant->partner : NULL;
}

static void note_name(void *context, const Node *node, const Node *parent) {
  Gatherer *gatherer = context;
  if (node->kind != NODE_NAME) return;
  if (node->variable) {
    add_variable(gatherer, node->span, node->variable);
    return;
  }
  const Declaration *declaration = node->declaration ? node->declaration : declared_by(node);
  add_declaration(gatherer, node->span, declaration || !parent ? declaration : meant_by_parent(node, parent));
}

/* NULL unless there is just one. */
static const Declaration *only_meaning(const Name *name, bool is_stat) {
  const Declaration *found = NULL;
  for (Namespace space = 0; space < NAMESPACE_COUNT; space++) {
    const Declaration *declaration = name->user[space] ? name->user[space] : name->standard[space];
    if (!declaration || (is_stat && space != NAMESPACE_STAT)) continue;
    if (found) return NULL;
    found = declaration;
  }
  return found;
}

/* From `first` to `last`, both included, are the tokens of one declaration. */
static void guess_meanings(Gatherer *gatherer, const Token *first, const Token *last) {
  Map in_scope = {0};
  for (const Token *token = first + 1; token < last; token++) {
    if (token->kind != TOKEN_NAME || token[-1].kind == TOKEN_MEASURE) continue;
    MapEntry *variable = map_entry(&gatherer->analysis->arena, &in_scope, (const void *)&token->name, sizeof(Name *));
    void *defined = entry_at(gatherer, &gatherer->variables, token->span)->pointer;
    if (defined) variable->pointer = defined;
    const bool is_key = token[1].kind == ':' && (token[-1].kind == '{' || token[-1].kind == TOKEN_END);
    const bool is_stat = is_key || token[-1].kind == '.' || token[-1].kind == TOKEN_MODIFY;
    if (variable->pointer && !is_stat) {
      add_variable(gatherer, token->span, variable->pointer);
    } else {
      add_declaration(gatherer, token->span, only_meaning(token->name, is_stat));
    }
  }
}

static bool has_error(const Session *session, Span span) {
  for (int32_t i = 0; i < session->diagnostics.count; i++) {
    const Diagnostic *diagnostic = session->diagnostics.items[i];
    if (!diagnostic->warning && diagnostic->span.file == span.file &&
        is_index(diagnostic->span.offset - span.offset, span.length + 1))
      return true;
  }
  return false;
}

static void guess_around_errors(Gatherer *gatherer) {
  const Notebook *notebook = gatherer->analysis->notebook;
  const Token *first = notebook->tokens.items;
  for (int32_t i = 0, depth = 0; i < notebook->tokens.count; i++) {
    const Token *token = &notebook->tokens.items[i];
    depth += (token->kind == '{') - (token->kind == '}');
    if (token->kind != TOKEN_YYEOF && (depth > 0 || token->kind != TOKEN_END)) continue;
    if (!notebook->model || has_error(notebook->session, span_between(first->span, token->span)))
      guess_meanings(gatherer, first, token);
    first = token + 1;
  }
}

static int32_t compare_places(Span one, int32_t file, int32_t offset) {
  return one.file != file ? one.file - file : one.offset - offset;
}

static int by_place(const void *left, const void *right) {
  const Span other = ((const Mention *)right)->span;
  return compare_places(((const Mention *)left)->span, other.file, other.offset);
}

void gather_mentions(Analysis *analysis) {
  if (analysis->has_mentions) return;
  analysis->has_mentions = true;
  const Notebook *notebook = analysis->notebook;
  Gatherer gatherer = {.analysis = analysis};
  for (int32_t i = 0; i < notebook->variables.count; i++) {
    Variable *variable = notebook->variables.items[i];
    entry_at(&gatherer, &gatherer.variables, home_of(variable))->pointer = variable;
    add_variable(&gatherer, home_of(variable), variable);
  }
  visit_nodes(notebook->declarations, NULL, note_name, &gatherer);
  if (notebook->session->error_count > 0) guess_around_errors(&gatherer);
  if (analysis->mentions.count > 1)
    qsort(analysis->mentions.items, (size_t)analysis->mentions.count, sizeof(Mention), by_place);
}

const Mention *find_mention(Analysis *analysis, int32_t file, int32_t offset) {
  gather_mentions(analysis);
  int32_t low = 0;
  for (int32_t high = analysis->mentions.count; low < high;) {
    const int32_t middle = low + (high - low) / 2;
    if (compare_places(analysis->mentions.items[middle].span, file, offset) <= 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Mention *found = low > 0 ? &analysis->mentions.items[low - 1] : NULL;
  return found && found->span.file == file && offset <= span_after(found->span).offset ? found : NULL;
}
