#include "syntax/ast.h"

#include "base/limits.h"
#include "syntax/diagnostics.h"

/* Only what a writer would see as a level counts as one. */
static bool adds_depth(const Node *node) {
  if (node->kind == NODE_BLOCK) return node->variant != BLOCK_PLAIN;
  if (node->kind == NODE_STAT) return node->left->kind == NODE_STAT;
  if (node->kind == NODE_HANDLER || node->kind == NODE_TEAM) return true;
  return node->kind >= NODE_NEGATE && node->kind <= NODE_FOR && node->kind != NODE_ARM;
}

void report_too_deep(Session *session, Span span) {
  report_fatal(session, span_before(span),
               "this is past the limit of 2,000 for the depth of one declaration, which counts nested "
               "blocks, parentheses, `else if` arms and chained operators");
}

Node *node_make(Session *session, NodeKind kind, int32_t variant, Span span, Node *const children[CHILD_COUNT]) {
  Node *node = NEW(&session->arena, Node);
  *node = (Node){.kind = kind, .variant = variant, .span = span};
  if (!children) return node;
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    node->children[i] = children[i];
    EACH_NODE (child, children[i]) node->depth = (int32_t)greater(node->depth, child->depth);
  }
  node->depth += adds_depth(node);
  if (node->depth > MAX_DEPTH) report_too_deep(session, span);
  return node;
}

NodeList node_append(NodeList list, Node *node) {
  if (!node) return list;
  if (list.last) list.last->next = node;
  return (NodeList){list.first ? list.first : node, node};
}

int32_t node_count(const Node *list) {
  int32_t count = 0;
  for (; list; list = list->next) count++;
  return count;
}

const char *sort_word(Sort sort) {
  static const char *const words[SORT_COUNT] = {"import",  "const",    "func",   "tag",   "stat",      "pool",
                                                "role",    "kind",     "item",   "class", "unit",      "status",
                                                "terrain", "skill",    "tactic", "rules", "encounter", "test",
                                                "team",    "variable", "table",  "pile",  "handler",   "formula"};
  return words[sort];
}
