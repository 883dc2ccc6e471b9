/* Questions about a checked program that involve inheritance. */
#include "check/model.h"

const Node *own_property(const Declaration *declaration, Property property) {
  for (int32_t i = 0; i < declaration->properties.count; i++) {
    if (declaration->properties.items[i]->variant == (int32_t)property) return declaration->properties.items[i];
  }
  return NULL;
}

const Node *find_property(const Declaration *declaration, Property property) {
  for (; declaration; declaration = declaration->parent) {
    const Node *found = own_property(declaration, property);
    if (found) return found;
  }
  return NULL;
}

int32_t property_number(const Declaration *declaration, Property property, int32_t otherwise) {
  const Node *found = find_property(declaration, property);
  return found ? found->low : otherwise;
}

Declaration *property_declaration(const Declaration *declaration, Property property) {
  const Node *found = find_property(declaration, property);
  return found ? found->declaration : NULL;
}

int32_t starting_value(const Declaration *unit, const Declaration *stat) {
  static const int32_t defaults[BUILTIN_STAT_END] = {
      [STAT_MAX_HP] = 50, [STAT_MOVEMENT] = 2, [STAT_CAPACITY] = 3, [STAT_ACTIONS] = 1};
  for (; unit; unit = unit->parent) {
    for (int32_t i = 0; i < unit->properties.count; i++) {
      const Node *property = unit->properties.items[i];
      if (property->variant == PROPERTY_STAT && property->declaration == stat) return property->low;
    }
  }
  return defaults[stat->builtin];
}

bool descends_from(const Declaration *declaration, const Declaration *ancestor) {
  while (declaration && declaration != ancestor) declaration = declaration->parent;
  return declaration != NULL;
}

bool lists(const Declaration *declaration, Property property, const Declaration *entry) {
  for (; declaration; declaration = declaration->parent) {
    const Node *list = own_property(declaration, property);
    EACH_NODE (listed, list ? list->right : NULL) {
      if (listed->declaration && descends_from(entry, listed->declaration)) return true;
    }
  }
  return false;
}

Declaration *kind_of(const Declaration *item) {
  Declaration *kind = item->parent;
  while (kind && kind->sort != SORT_KIND) kind = kind->parent;
  return kind;
}

const char *name_of(const Declaration *declaration) {
  if (declaration->sort == SORT_TEST) return declaration->node->left->text.bytes;
  while (!declaration->name && declaration->parent) declaration = declaration->parent;
  return declaration->name ? declaration->name->text : "";
}

Declaration *terrain_at(const Model *model, const Board *board, int32_t cell) {
  return board->terrains ? board->terrains[cell] : model->floor;
}

#define EVENT_WORD(name, word, ...) #word,

const char *event_word(Event event) {
  static const char *const words[] = {EVENTS(EVENT_WORD)};
  return words[event];
}

#define EVENT_FLAGS(name, word, flags) flags,

bool event_has(Event event, EventFlag flag) {
  static const uint32_t flags[] = {EVENTS(EVENT_FLAGS)};
  return (flags[event] & flag) == flag;
}

#define BUILTIN_SHAPE(name, word, type, signature, flags) [BUILTIN_##name] = {#word, signature, TYPE_##type, flags},

const BuiltinShape *builtin_shape(Builtin builtin) {
  static const BuiltinShape shapes[BUILTIN_END] = {[BUILTIN_NONE] = {"", NULL, TYPE_UNKNOWN, 0},
                                                   BUILTINS(BUILTIN_SHAPE)};
  return &shapes[builtin];
}

const Declaration *steps_of(const Declaration *skill) {
  while (skill && !skill->body) skill = skill->parent;
  return skill;
}

const char *describe_declaration(Session *session, const Declaration *declaration) {
  Arena *arena = &session->arena;
  const char *owner = declaration->owner ? describe_declaration(session, declaration->owner) : NULL;
  switch (declaration->sort) {
  case SORT_HANDLER:
    return arena_format(arena, "on %s%s%s", event_word(declaration->event), owner ? " in " : "", owner ? owner : "");
  case SORT_FORMULA:
    return arena_format(arena, "%s%s in %s", declaration->node->kind == NODE_MODIFIER ? "modify " : "",
                        declaration->node->left->name->text, owner ? owner : "");
  case SORT_TEST: return arena_format(arena, "test \"%s\"", name_of(declaration));
  case SORT_RULES: return "the rules";
  default: return arena_format(arena, "%s %s", sort_word(declaration->sort), name_of(declaration));
  }
}

bool is_verb(const Node *node, VerbKind verb) { return node->kind == NODE_VERB && node->variant == (int32_t)verb; }

bool holds_verb(const Node *node, VerbKind verb) {
  for (int32_t i = 0; i < CHILD_COUNT && is_step_or_note(node); i++) {
    EACH_NODE (child, node->children[i]) {
      if (holds_verb(child, verb)) return true;
    }
  }
  return is_verb(node, verb);
}
