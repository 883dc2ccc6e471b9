/* The pass that gives advice. It walks the checked program twice: to learn facts, and then to put each node to the
 * rules for its kind. When in doubt, a rule says nothing. */
#include "check/advice.h"

#include "check/adviser.h"

#include <string.h>

typedef void Rule(Adviser *adviser, const Trail *trail);

static const struct {
  NodeKind kind;
  Rule *rule;
} rules[] = {
    {NODE_NAME, advise_on_name},         {NODE_LET, advise_on_variable},          {NODE_FOR, advise_on_variable},
    {NODE_RELATION, advise_on_relation}, {NODE_COMPARISON, advise_on_comparison}, {NODE_VERB, advise_on_verb},
    {NODE_BLOCK, advise_on_budget},      {NODE_REPEAT, advise_on_budget},
};

static int32_t number_in(const Map *map, const Declaration *declaration) {
  const MapEntry *entry = map_find(map, (const void *)&declaration, sizeof(Declaration *));
  return entry ? entry->number : 0;
}

static int32_t *place_in(Adviser *adviser, Map *map, const Declaration *declaration) {
  return &map_entry(adviser->arena, map, (const void *)&declaration, sizeof(Declaration *))->number;
}

uint32_t facts_of(const Adviser *adviser, const Declaration *declaration) {
  return (uint32_t)number_in(&adviser->facts, declaration);
}

int32_t greatest_value(const Adviser *adviser, const Declaration *stat) {
  if (stat->sort == SORT_POOL) stat = stat->partner;
  if (stat->is_modified || facts_of(adviser, stat) & FACT_ASSIGNED) return UNLIMITED;
  return (int32_t)greater(number_in(&adviser->greatest, stat), starting_value(NULL, stat));
}

bool is_whole_game(const Adviser *adviser, Span span) {
  return span.file == MAIN_FILE && (adviser->has_encounter || adviser->holder->sort == SORT_TEST);
}

bool is_inside(const Trail *trail, NodeKind kind) {
  while (trail && trail->node->kind != kind) trail = trail->outer;
  return trail != NULL;
}

bool is_spelt_alike(const Adviser *adviser, const Node *left, const Node *right) {
  return strcmp(span_text(adviser->session, left->span), span_text(adviser->session, right->span)) == 0;
}

static void learn(Adviser *adviser, const Declaration *declaration, Fact fact) {
  /* To hold an item is to hold one of its kind. */
  for (; declaration && !(facts_of(adviser, declaration) & fact); declaration = declaration->parent)
    *place_in(adviser, &adviser->facts, declaration) |= (int32_t)fact;
}

static void learn_from_list(Adviser *adviser, const Node *list, Fact fact) {
  for (; list; list = list->next) learn(adviser, list->declaration, fact);
}

static void learn_from_node(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  if (node->kind == NODE_ASSIGN) learn(adviser, node->left->declaration, FACT_ASSIGNED);
  if (is_verb(node, VERB_DAMAGE)) learn_from_list(adviser, node->verb->list, FACT_ON_DAMAGE);
  if (is_verb(node, VERB_APPLY) && node->verb->duration) learn(adviser, node->verb->subject, FACT_TIMED);
  if (is_verb(node, VERB_APPLY) || is_verb(node, VERB_GIVE) || is_verb(node, VERB_LEARN))
    learn(adviser, node->verb->subject, FACT_BROUGHT);
}

static void learn_of_silence(Adviser *adviser, const Declaration *status, int32_t prevented) {
  static const struct {
    Event event;
    Prevention prevention;
  } verbs[] = {{EVENT_COMBAT, PREVENT_COMBAT}, {EVENT_COUNTER, PREVENT_COUNTER}, {EVENT_USE, PREVENT_USE}};
  /* One that stops attacks as well is a stun, and is meant to stop more than spells. */
  if (!(prevented >> PREVENT_CAST & 1) || prevented >> PREVENT_COMBAT & 1) return;
  for (int32_t i = 0; i < COUNT_OF(verbs); i++) {
    if (!(prevented >> verbs[i].prevention & 1)) adviser->silencers[verbs[i].event] = status;
  }
}

static Fact fact_of_tags_on(const Declaration *declaration) {
  switch (declaration->sort) {
  case SORT_STATUS: return FACT_ON_STATUS;
  case SORT_SKILL: return FACT_ON_SKILL;
  case SORT_TERRAIN: return FACT_ON_TERRAIN;
  default: return is_of(declaration, UNIT_SORTS) ? FACT_ON_UNIT : FACT_ON_ITEM;
  }
}

static void learn_from_properties(Adviser *adviser, const Declaration *declaration) {
  /* There is no telling where a name goes once it is a value. */
  for (int32_t i = 0; i < declaration->uses.count; i++) {
    const Use use = declaration->uses.items[i];
    if (use.kind == USE_VALUE) *place_in(adviser, &adviser->facts, use.declaration) |= FACT_ON_DAMAGE | FACT_TIMED;
    if (use.kind == USE_VALUE) learn(adviser, use.declaration, FACT_BROUGHT);
  }
  if (declaration->sort == SORT_SKILL) learn(adviser, declaration->parent, FACT_INHERITED);
  adviser->has_encounter |= declaration->sort == SORT_ENCOUNTER;
  for (int32_t i = 0; i < declaration->properties.count; i++) {
    const Node *line = declaration->properties.items[i];
    if (line->variant == PROPERTY_TAGS) learn_from_list(adviser, line->right, fact_of_tags_on(declaration));
    if (line->variant == PROPERTY_WIELDS || line->variant == PROPERTY_ITEMS || line->variant == PROPERTY_SKILLS)
      learn_from_list(adviser, line->right, FACT_BROUGHT);
    if (line->variant == PROPERTY_PREVENTS) learn_of_silence(adviser, declaration, line->low);
    if (line->variant != PROPERTY_STAT || !is_of(declaration, UNIT_SORTS)) continue;
    int32_t *most = place_in(adviser, &adviser->greatest, line->declaration);
    *most = (int32_t)greater(*most, line->low);
  }
}

static void apply_rules(Adviser *adviser, const Trail *trail) {
  for (int32_t i = 0; i < COUNT_OF(rules); i++) {
    if (rules[i].kind == trail->node->kind) rules[i].rule(adviser, trail);
  }
  adviser->has_damaged |= is_verb(trail->node, VERB_DAMAGE);
  adviser->has_revived |= is_verb(trail->node, VERB_REVIVE);
}

/* Children come first, as they do when the code runs. */
static void walk(Adviser *adviser, const Trail *trail, Rule *visit) {
  const Node *node = trail->node;
  /* A later pass of a loop sees what an earlier one dealt. */
  if ((node->kind == NODE_REPEAT || node->kind == NODE_FOR) && adviser->routine->uses_dealt && !adviser->has_damaged &&
      !is_inside(trail->outer, node->kind))
    adviser->has_damaged = holds_verb(node, VERB_DAMAGE);
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    EACH_NODE (child, node->children[i]) walk(adviser, &(Trail){child, trail}, visit);
  }
  visit(adviser, trail);
}

static void gather(Arena *arena, Declarations *all, Declaration *declaration) {
  PUSH(arena, *all, declaration);
  for (int32_t i = 0; i < declaration->handlers.count; i++) PUSH(arena, *all, declaration->handlers.items[i]);
  for (int32_t i = 0; i < declaration->modifiers.count; i++) PUSH(arena, *all, declaration->modifiers.items[i]);
  for (int32_t i = 0; i < declaration->properties.count; i++) {
    const Node *line = declaration->properties.items[i];
    if (is_of(line->declaration, ONLY(FORMULA))) PUSH(arena, *all, line->declaration);
    EACH_NODE (cost, line->variant == PROPERTY_COST ? line->right : NULL) PUSH(arena, *all, cost->declaration);
  }
  EACH_NODE (team, is_of(declaration, ENCOUNTER_SORTS) ? lines_of(declaration) : NULL) {
    EACH_NODE (placement, team->kind == NODE_TEAM ? team->right : NULL) {
      if (placement->extra) gather(arena, all, placement->declaration);
    }
  }
}

static void walk_all(Adviser *adviser, const Declarations *all, void (*look)(Adviser *, const Declaration *),
                     Rule *visit) {
  for (int32_t i = 0; i < all->count; i++) {
    const Declaration *routine = adviser->routine = all->items[i];
    adviser->holder = routine->owner ? routine->owner : routine;
    adviser->has_damaged = adviser->has_revived = false;
    look(adviser, routine);
    if (routine->body) walk(adviser, &(Trail){routine->body, NULL}, visit);
  }
}

void give_advice(const Model *model) {
  Session *session = model->session;
  Adviser adviser = {.session = session, .arena = &session->arena, .model = model};
  Declarations all = {0};
  gather(adviser.arena, &all, model->rules);
  for (int32_t i = 0; i < model->declarations.count; i++) gather(adviser.arena, &all, model->declarations.items[i]);
  for (int32_t i = 0; i < model->handlers.count; i++) gather(adviser.arena, &all, model->handlers.items[i]);
  walk_all(&adviser, &all, learn_from_properties, learn_from_node);
  walk_all(&adviser, &all, advise_on_settings, apply_rules);
}
