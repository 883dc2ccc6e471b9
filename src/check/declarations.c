/* Giving each declaration its name and its parent. */
#include "base/limits.h"
#include "check/checker.h"

#include <string.h>

Declaration *declaration_make(Checker *checker, Sort sort, Node *node, Span span, Declaration *owner) {
  Declaration *declaration = NEW(checker->arena, Declaration);
  *declaration = (Declaration){
      .sort = sort, .node = node, .span = span, .owner = owner, .order = checker->model->everything.count};
  declaration->is_standard = span.file <= STANDARD_FILE;
  return PUSH(checker->arena, checker->model->everything, declaration);
}

Node *lines_of(const Declaration *declaration) {
  const Node *node = declaration->node;
  if (!node || is_of(declaration, ONLY(CONST) | ONLY(VARIABLE) | ONLY(FUNC) | ONLY(TEAM)) ||
      (declaration->sort == SORT_STAT && declaration->partner))
    return NULL;
  const Node *body = node->kind == NODE_PLACEMENT ? node->extra : node->last;
  return body ? body->body : NULL;
}

static Declaration *declare(Checker *checker, Sort sort, Node *node, Name *name, Span span) {
  Declaration *declaration = declaration_make(checker, sort, node, span, NULL);
  declaration->name = name;
  if (!declaration->is_standard && ++checker->counts[sort] > MAX_DECLARATIONS) {
    report_fatal(checker->session, span, "this is past the limit of 65,535 declarations of one sort (%s)",
                 sort_word(sort));
  }
  return PUSH(checker->arena, checker->model->declarations, declaration);
}

static void declare_builtin_stats(Checker *checker) {
  static const char *const words[BUILTIN_STAT_END] = {
      "", "hp", "max_hp", "movement", "capacity", "actions", "power", "min_range", "max_range", "x", "y"};
  Declaration **stats = checker->model->stats;
  for (BuiltinStat stat = STAT_HP; stat < BUILTIN_STAT_END; stat++) {
    Name *name = intern_text(checker->session, words[stat]);
    stats[stat] = name->standard[NAMESPACE_STAT] =
        declare(checker, stat == STAT_HP ? SORT_POOL : SORT_STAT, NULL, name, NOWHERE);
    stats[stat]->builtin = stat;
    stats[stat]->type = TYPE_NUMBER;
  }
  stats[STAT_HP]->partner = stats[STAT_MAX_HP];
  stats[STAT_MAX_HP]->partner = stats[STAT_HP];
}

static void replace_standard(Checker *checker, Declaration *declaration, Declaration **standard) {
  Session *session = checker->session;
  const char *name = declaration->name->text;
  if (!*standard || !(*standard)->node) {
    Diagnostic *error = report_error(session, declaration->span, "the standard rules have no %s `%s` to override",
                                     sort_word(declaration->sort), name);
    Guess guess = guess_start(checker->session, name);
    for (int32_t i = 0; checker->model->everything.items[i]->is_standard; i++) {
      if (checker->model->everything.items[i]->sort == declaration->sort)
        guess_consider(&guess, name_of(checker->model->everything.items[i]));
    }
    if (!advise_guess(session, error, &guess)) add_help(session, error, "leave out `override` to declare a new one");
  } else if ((*standard)->sort != declaration->sort) {
    report_error(session, declaration->span, "the standard `%s` is %s, so only another can override it", name,
                 describe_sorts(checker, 1U << (*standard)->sort));
  } else {
    (*standard)->is_replaced = true;
    declaration->replaces = *standard;
    *standard = declaration;
  }
}

static void bind(Checker *checker, Declaration *declaration, bool is_override) {
  const Namespace space = namespace_of(declaration->sort);
  Name *name = declaration->name;
  Declaration **slot = declaration->is_standard ? &name->standard[space] : &name->user[space];
  if (*slot) {
    Diagnostic *error = report_error(checker->session, declaration->span, "`%s` is already the name of %s", name->text,
                                     describe_sorts(checker, 1U << (*slot)->sort));
    add_help(checker->session, error, "give one of the two another name");
    name->is_doubtful = true;
    return;
  }
  *slot = declaration;
  if (is_override) replace_standard(checker, declaration, &name->standard[space]);
}

static bool is_coordinate_or_range(const Declaration *stat) {
  return stat && (is_coordinate(stat) || stat->builtin == STAT_MIN_RANGE || stat->builtin == STAT_MAX_RANGE);
}

static Type type_of_label(Checker *checker, const Node *node) {
  static const Types in_piles = TYPE_BIT(SKILL) | TYPE_BIT(ITEM) | TYPE_BIT(TAG) | TYPE_BIT(STATUS) | TYPE_BIT(CLASS);
  if (node->variant == SORT_PILE)
    return node->extra ? check_type_name(checker, node->extra, in_piles, "a pile") : TYPE_SKILL;
  if (!node->extra) return TYPE_NUMBER;
  return node->variant == SORT_POOL ? check_type_name(checker, node->extra, TYPE_BIT(NUMBER), "a pool")
                                    : check_type_name(checker, node->extra, SINGLE_TYPES, "a stat");
}

static void declare_stat(Checker *checker, Node *node) {
  Name *name = node->left->name;
  const Declaration *standard = name->standard[NAMESPACE_STAT];
  const bool may_hide = is_coordinate_or_range(standard) ||
                        (!standard && (name->user[NAMESPACE_STAT] || strcmp(name->text, "benched") == 0));
  if (!may_hide && (standard || takes_property(node->left, SORT_UNIT))) {
    Diagnostic *error =
        report_error(checker->session, node->left->span, "a %s cannot be named `%s`, which is a property of every unit",
                     sort_word((Sort)node->variant), name->text);
    add_help(checker->session, error, standard ? "it is built in, so it needs no declaration" : "choose another name");
    name->is_doubtful = true;
    return;
  }
  Declaration *stat = declare(checker, (Sort)node->variant, node, name, node->left->span);
  bind(checker, stat, node->is_override);
  stat->type = type_of_label(checker, node);
  if (stat->sort != SORT_POOL) return;
  Name *maximum = intern_text(checker->session, arena_format(checker->arena, "max_%s", name->text));
  stat->partner = declare(checker, SORT_STAT, node, maximum, node->left->span);
  stat->partner->partner = stat;
  stat->partner->type = TYPE_NUMBER;
  checker->counts[SORT_STAT]--;
  bind(checker, stat->partner, false);
}

/* All `rules` blocks are one. */
static void add_rules(Checker *checker, const Node *node) {
  Node **end = &checker->model->rules->node->last->body;
  int32_t count = 0;
  for (; *end && count < PROPERTY_COUNT; count++) end = &(*end)->next;
  /* With so many lines some are errors already, and more would tell nothing new. */
  if (node->last && count < PROPERTY_COUNT) *end = node->last->body;
}

static void declare_one(Checker *checker, Node *node) {
  const Sort sort = (Sort)node->variant;
  if (sort == SORT_RULES) {
    add_rules(checker, node);
  } else if (namespace_of(sort) == NAMESPACE_STAT) {
    declare_stat(checker, node);
  } else if (sort == SORT_TEST) {
    declare(checker, sort, node, NULL, node->left->span);
  } else {
    bind(checker, declare(checker, sort, node, node->left->name, node->left->span), node->is_override);
  }
}

static void declare_teams(Checker *checker, const Node *encounter) {
  EACH_NODE (line, encounter->last ? encounter->last->body : NULL) {
    if (line->kind != NODE_TEAM) continue;
    line->declaration = line->left->name->user[NAMESPACE_SHARED];
    if (is_of(line->declaration, ONLY(TEAM))) continue;
    line->declaration = declare(checker, SORT_TEAM, line, line->left->name, line->left->span);
    bind(checker, line->declaration, false);
  }
}

/* Handlers run in the order written, which is not the order in which they are checked. */
static void number_handlers(Node *lines, int32_t *count) {
  EACH_NODE (line, lines) {
    if (line->kind == NODE_HANDLER) line->variant = ++*count;
    if (line->kind == NODE_TEAM) number_handlers(line->right, count);
    const Node *body = line->kind == NODE_PLACEMENT ? line->extra : line->last;
    if (line->kind >= NODE_PLACEMENT && body && body->kind == NODE_BLOCK) number_handlers(body->body, count);
  }
}

static Declaration *standard_named(const Checker *checker, const char *name, Sort sort) {
  Declaration *found = intern_text(checker->session, name)->standard[namespace_of(sort)];
  if (!found || found->sort != sort)
    report_fatal(checker->session, NOWHERE, "the standard rules lack the %s `%s`", sort_word(sort), name);
  return found;
}

void declare_all(Checker *checker) {
  Model *model = checker->model;
  declare_builtin_stats(checker);
  Node *rules = node_make(checker->session, NODE_DECLARATION, SORT_RULES, NOWHERE, NULL);
  rules->last = node_make(checker->session, NODE_BLOCK, BLOCK_PLAIN, NOWHERE, NULL);
  model->rules = declaration_make(checker, SORT_RULES, rules, NOWHERE, NULL);
  EACH_NODE (node, checker->request->declarations) {
    if (node->kind == NODE_DECLARATION) declare_one(checker, node);
  }
  EACH_NODE (node, checker->request->declarations) {
    if (node->kind == NODE_DECLARATION && ENCOUNTER_SORTS >> node->variant & 1) declare_teams(checker, node);
  }
  int32_t handlers = 0;
  number_handlers(checker->request->declarations, &handlers);
  model->no_role = standard_named(checker, "no_role", SORT_ROLE);
  model->standard_tactic = standard_named(checker, "standard", SORT_TACTIC);
  model->standard_tactic->is_default = true;
  model->floor = standard_named(checker, "floor", SORT_TERRAIN);
}

static Sorts parents_of(Sort sort) {
  switch (sort) {
  case SORT_KIND: return ONLY(KIND);
  case SORT_ITEM: return ONLY(KIND) | ONLY(ITEM);
  case SORT_CLASS: return ONLY(CLASS);
  case SORT_SKILL: return ONLY(SKILL);
  case SORT_UNIT: return UNIT_SORTS;
  case SORT_ENCOUNTER:
  case SORT_TEST: return ONLY(ENCOUNTER);
  default: return 0;
  }
}

static void link_parent(Checker *checker, Declaration *declaration) {
  Node *name = declaration->node->extra;
  const Sorts sorts = parents_of(declaration->sort);
  /* All the rows of a spreadsheet may share one mistake. */
  if (name->name->is_doubtful && declaration->node->row > 0) {
    declaration->is_broken = true;
    return;
  }
  if (!sorts) {
    name->name->is_doubtful |= declaration->node->row > 0;
    Diagnostic *error =
        report_error(checker->session, name->span, "a %s cannot have a parent", sort_word(declaration->sort));
    add_help(checker->session, error, "only kinds, items, classes, units, skills, encounters and tests can");
    return;
  }
  /* A parent's name looks past the declaration itself. */
  Declaration *past =
      declaration->replaces ? declaration->replaces : name->name->standard[namespace_of(declaration->sort)];
  const bool looks_past = name->name == declaration->name && is_of(past, sorts);
  declaration->parent = looks_past ? past : resolve(checker, name, sorts);
  if (declaration->parent && declaration->sort == SORT_SKILL &&
      (declaration->node->right || declaration->parent->node->right)) {
    add_help(checker->session,
             report_error(checker->session, name->span, "a skill with parameters can neither have a parent nor be one"),
             "set a stat on each skill instead, and read it like `this.power`");
    declaration->parent = NULL;
  }
  declaration->is_broken = !declaration->parent;
  name->name->is_doubtful |= !declaration->parent && declaration->node->row > 0;
  if (!declaration->parent) return;
  declaration->parent->is_replaced = false;
  note_dependency(checker, declaration, declaration->parent, name->span);
}

static void inherit_breakage(Checker *checker, Declaration *declaration) {
  (void)checker;
  if (declaration->is_broken) declaration->parent = NULL;
  declaration->is_broken |= declaration->parent && declaration->parent->is_broken;
  declaration->dependencies.count = 0;
}

void link_parents(Checker *checker) {
  /* What follows the colon of these is a type. */
  static const Sorts typed = STAT_SORTS | ONLY(PILE) | ONLY(TABLE) | ONLY(CONST) | ONLY(VARIABLE);
  Declarations *declarations = &checker->model->declarations;
  for (int32_t i = 0; i < declarations->count; i++) {
    Declaration *declaration = declarations->items[i];
    if (declaration->node && !is_of(declaration, typed | ONLY(TEAM)) && declaration->node->extra)
      link_parent(checker, declaration);
  }
  walk_dependencies(checker, ~(Sorts)0, inherit_breakage);
  int32_t kept = 0;
  for (int32_t i = 0; i < declarations->count; i++) {
    if (!declarations->items[i]->is_replaced) declarations->items[kept++] = declarations->items[i];
  }
  declarations->count = kept;
}
