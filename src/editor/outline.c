/* A file's declarations, with their handlers, teams and measures. It needs only the parser. */
#include "editor/workspace.h"

#include <string.h>

/* The protocol's numbers. */
typedef enum {
  SYMBOL_MODULE = 2,
  SYMBOL_NAMESPACE = 3,
  SYMBOL_CLASS = 5,
  SYMBOL_METHOD = 6,
  SYMBOL_PROPERTY = 7,
  SYMBOL_FUNCTION = 12,
  SYMBOL_VARIABLE = 13,
  SYMBOL_CONSTANT = 14,
  SYMBOL_OBJECT = 19,
  SYMBOL_ENUM_MEMBER = 22,
  SYMBOL_EVENT = 24
} SymbolKind;

typedef struct {
  const char *name, *detail;
  SymbolKind kind;
  Span name_span;
  const Node *lines;
} Symbol;

typedef struct {
  const Request *request;
  Ruler *ruler;
} Outliner;

static SymbolKind kind_of_sort(Sort sort) {
  switch (sort) {
  case SORT_CONST: return SYMBOL_CONSTANT;
  case SORT_VARIABLE: return SYMBOL_VARIABLE;
  case SORT_TABLE:
  case SORT_FUNC: return SYMBOL_FUNCTION;
  case SORT_TAG: return SYMBOL_ENUM_MEMBER;
  case SORT_STAT:
  case SORT_PILE:
  case SORT_POOL: return SYMBOL_PROPERTY;
  case SORT_KIND:
  case SORT_CLASS: return SYMBOL_CLASS;
  case SORT_SKILL:
  case SORT_TACTIC: return SYMBOL_METHOD;
  case SORT_RULES:
  case SORT_ENCOUNTER:
  case SORT_TEST: return SYMBOL_MODULE;
  default: return SYMBOL_OBJECT;
  }
}

static const char *written(const Outliner *outliner, const Node *node) {
  return arena_copy_text(outliner->request->arena, outliner->ruler->text.bytes + node->span.offset,
                         (size_t)node->span.length);
}

static Symbol declared_symbol(const Outliner *outliner, const Node *node) {
  const Sort sort = (Sort)node->variant;
  const Node *lines = node->last && node->last->kind == NODE_BLOCK ? node->last->body : NULL;
  if (!node->left) return (Symbol){sort_word(sort), "", kind_of_sort(sort), span_before(node->span), lines};
  /* A client refuses a name that is blank. */
  const bool has_title =
      node->left->kind == NODE_STRING && node->left->text.bytes[strspn(node->left->text.bytes, " \t\n")];
  return (Symbol){has_title ? node->left->text.bytes : written(outliner, node->left), sort_word(sort),
                  kind_of_sort(sort), node->left->span, lines};
}

/* It has no name if the line is not worth listing. */
static Symbol symbol_of(const Outliner *outliner, const Node *node) {
  switch (node->kind) {
  case NODE_DECLARATION: return node->variant == SORT_IMPORT ? (Symbol){0} : declared_symbol(outliner, node);
  case NODE_HANDLER:
    return (Symbol){arena_format(outliner->request->arena, "on %s", written(outliner, node->left)), "", SYMBOL_EVENT,
                    node->left->span, NULL};
  case NODE_TEAM:
    return (Symbol){written(outliner, node->left), "team", SYMBOL_NAMESPACE, node->left->span, node->right};
  case NODE_PLACEMENT:
    if (!node->variant) return (Symbol){0};
    return (Symbol){written(outliner, node->last), written(outliner, node->left), SYMBOL_VARIABLE, node->last->span,
                    NULL};
  case NODE_MEASURE: return (Symbol){written(outliner, node->left), "measure", SYMBOL_VARIABLE, node->left->span, NULL};
  default: return (Symbol){0};
  }
}

static json_t *add_symbols(const Outliner *outliner, json_t *list, const Node *lines, const char *container) {
  const Request *request = outliner->request;
  for (const Node *node = lines; node; node = node->next) {
    const Symbol symbol = symbol_of(outliner, node);
    if (!symbol.name) continue;
    json_t *range = ruler_range(outliner->ruler, node->span.offset, node->span.length);
    if (request->service->nests_symbols) {
      json_t *selection = ruler_range(outliner->ruler, symbol.name_span.offset, symbol.name_span.length);
      json_array_append_new(list, json_pack("{ss ss si so so so}", "name", symbol.name, "detail", symbol.detail, "kind",
                                            symbol.kind, "range", range, "selectionRange", selection, "children",
                                            add_symbols(outliner, json_array(), symbol.lines, NULL)));
      continue;
    }
    json_array_append_new(list, json_pack("{ss si s{ss so} ss*}", "name", symbol.name, "kind", symbol.kind, "location",
                                          "uri", request->document->uri, "range", range, "containerName", container));
    add_symbols(outliner, list, symbol.lines, symbol.name);
  }
  return list;
}

json_t *answer_outline(Request *request) {
  const Outliner outliner = {request, document_ruler(request->service, request->document)};
  return add_symbols(&outliner, json_array(), document_draft(request->document)->notebook->declarations, NULL);
}
