/* The types of expressions, and what each may see from where it stands. */
#include "check/checker.h"

#include <string.h>

const char *describe_type(Type type) {
  static const char *const words[] = {"a value", "a number", "true or false", "a unit", "a set of units"};
  return words[type];
}

static void advise_on_type(Checker *checker, Diagnostic *error, const Node *node, Type wanted) {
  Session *session = checker->session;
  const char *text = span_text(session, node->span);
  if (wanted == TYPE_NUMBER && node->type == TYPE_UNIT)
    add_help(session, error, "to use one of its stats, write it like `%s.hp`", text);
  if (wanted == TYPE_NUMBER && node->type == TYPE_UNITS)
    add_help(session, error, "to count them, write `count(%s)`", text);
  if (wanted == TYPE_NUMBER && node->type == TYPE_BOOL) add_help(session, error, "write `if %s then 1 else 0`", text);
  if (wanted == TYPE_BOOL && node->type == TYPE_UNIT)
    add_help(session, error, "ask something about it, such as `%s != nobody`", text);
  if (wanted == TYPE_BOOL && node->type == TYPE_UNITS)
    add_help(session, error, "to ask if there are any, write `count(%s) > 0`", text);
  if (wanted == TYPE_UNIT && node->type == TYPE_UNITS) {
    add_help(session, error, "choose one, as with `pick(%s)` or `weakest(%s)`, or go through them with `for`", text,
             text);
  }
  if (wanted >= TYPE_UNIT && node->kind == NODE_NAME && node->variable && node->variable->is_parameter &&
      node->type == TYPE_NUMBER) {
    add_help(session, error, "a parameter is a number unless it says otherwise: declare it as `%s: %s`", text,
             wanted == TYPE_UNIT ? "unit" : "units");
  }
  if (wanted == TYPE_BOOL && node->type == TYPE_NUMBER) {
    add_help(session, error,
             node->kind == NODE_PERCENT ? "for a probability, write `chance %s { }`"
                                        : "compare it with something, such as `%s > 0`",
             text);
  }
}

static bool has_type(Checker *checker, const Node *node, Type wanted) {
  if (node->type == TYPE_UNKNOWN) return false;
  if (wanted == TYPE_UNKNOWN || node->type == wanted || (node->type == TYPE_UNIT && wanted == TYPE_UNITS)) return true;
  Diagnostic *error = report_error(checker->session, node->span, "this needs %s, but `%s` is %s", describe_type(wanted),
                                   span_text(checker->session, node->span), describe_type(node->type));
  advise_on_type(checker, error, node, wanted);
  return false;
}

bool check_typed(Checker *checker, Node *node, Type wanted) {
  check_expression(checker, node);
  return has_type(checker, node, wanted);
}

void check_with_it(Checker *checker, Node *node, Type wanted) {
  checker->scope.sets_open++;
  check_typed(checker, node, wanted);
  checker->scope.sets_open--;
}

static bool require_party(Checker *checker, Span span, const char *word, const char *party, bool is_there) {
  if (is_there) return true;
  Diagnostic *error = strcmp(word, party) == 0
                          ? report_error(checker->session, span, "there is no `%s` in %s", party, checker->scope.where)
                          : report_error(checker->session, span, "`%s` needs a `%s`, and there is none in %s", word,
                                         party, checker->scope.where);
  if (is_of(checker->scope.routine, ONLY(TACTIC)))
    add_help(checker->session, error, "choose a unit, such as `nearest(enemies)`");
  if (is_of(checker->scope.routine, ENCOUNTER_SORTS | ONLY(HANDLER)))
    add_help(checker->session, error, "name a placed unit or a team instead");
  return false;
}

bool require_self(Checker *checker, Span span, const char *word) {
  if (checker->scope.routine) checker->scope.routine->needs_self = true;
  return require_party(checker, span, word, "self", checker->scope.has_self);
}

bool require_target(Checker *checker, Span span, const char *word) {
  checker->target_mentions++;
  if (checker->scope.routine) checker->scope.routine->needs_target = true;
  return require_party(checker, span, word, "target", checker->scope.has_target);
}

Declaration *holder_of(const Checker *checker) {
  Declaration *routine = checker->scope.routine;
  return is_of(routine, ONLY(HANDLER) | ONLY(FORMULA)) ? routine->owner : routine;
}

#define BUILTIN_NAME(name, word, type) {#word, BUILTIN_##name, TYPE_##type},

static const struct {
  const char *word;
  Builtin builtin;
  Type type;
} builtin_names[] = {BUILTIN_NAMES(BUILTIN_NAME)};

static int32_t find_builtin_name(const Node *node) {
  for (int32_t i = 0; i < COUNT_OF(builtin_names) && node->kind == NODE_NAME; i++) {
    if (strcmp(builtin_names[i].word, node->name->text) == 0) return i;
  }
  return -1;
}

/* NULL if the name can be used here; otherwise where it can. */
static const char *home_of(Checker *checker, Builtin builtin) {
  Declaration *routine = checker->scope.routine;
  Declaration *holder = holder_of(checker);
  switch (builtin) {
  case BUILTIN_LEVEL: return is_of(holder, ONLY(SKILL)) ? NULL : "in a skill; elsewhere, write `level_of(self, SKILL)`";
  case BUILTIN_STACKS:
    return is_of(holder, ONLY(STATUS)) ? NULL : "in a status; elsewhere, write `stacks_of(self, STATUS)`";
  case BUILTIN_SOURCE:
    if (!is_of(holder, ONLY(STATUS))) return "in a status; elsewhere, write `source_of(self, STATUS)`";
    routine->uses_source = true;
    return NULL;
  case BUILTIN_DEALT:
    if (!is_of(routine, ONLY(SKILL) | ONLY(HANDLER) | ENCOUNTER_SORTS))
      return "in the steps of a skill or a handler, after a `damage`";
    routine->uses_dealt = true;
    return NULL;
  case BUILTIN_AMOUNT:
    if (!is_of(routine, ONLY(HANDLER)) || !event_has(routine->event, EVENT_HAS_AMOUNT))
      return "in handlers of damage, healing and `gaining_status`";
    routine->uses_amount = true;
    return NULL;
  case BUILTIN_CAUSE: return "before `is`, as in `cause is fire`";
  default: return builtin > BUILTIN_CAUSE ? "after `is`, as in `target is alive`" : NULL;
  }
}

static void report_bare_stat(Checker *checker, const Node *node) {
  Session *session = checker->session;
  const Declaration *routine = checker->scope.routine;
  const char *text = node->name->text;
  const char *whose = arena_format(checker->arena, "%s.%s", checker->scope.sets_open ? "it" : "self", text);
  Diagnostic *error = report_error(session, node->span, "`%s` is a stat, so it needs a unit: whose is it?", text);
  if (!checker->scope.has_self && !checker->scope.sets_open) {
    add_help(session, error,
             is_of(routine, ENCOUNTER_SORTS | ONLY(HANDLER) | ONLY(FORMULA))
                 ? "put a unit and a dot before it"
                 : "this is worked out before there are units, so use a number or a const");
  } else if (look_up(node, NAMESPACE_STAT)->builtin >= STAT_X) {
    add_help(session, error, "write `%s` for where a unit stands, or make a variable with `let %s = ...`", whose, text);
  } else {
    /* A stat may not depend on itself. */
    const bool is_own = is_of(routine, ONLY(FORMULA)) && routine->node->left->name == node->name;
    advise_writing(session, error, is_own ? arena_format(checker->arena, "base(%s)", whose) : whose);
  }
}

static void report_unknown_value(Checker *checker, const Node *node) {
  static const char *const reserved[] = {"nobody", "true", "false"};
  Session *session = checker->session;
  const char *text = node->name->text;
  const Declaration *other = look_up(node, NAMESPACE_SHARED);
  if (node->name->is_doubtful) return;
  if (look_up(node, NAMESPACE_STAT)) {
    report_bare_stat(checker, node);
  } else if (is_of(other, UNIT_SORTS)) {
    Diagnostic *error =
        report_error(session, node->span, "`%s` is a declaration, and no one unit goes by that name here", text);
    add_help(session, error,
             "a unit goes by its name in an encounter that places it once; otherwise write `units where it is %s`",
             text);
  } else if (is_of(other, ONLY(FUNC))) {
    Diagnostic *error = report_error(session, node->span, "`%s` is a func, so it needs parentheses", text);
    if (other->node->right) add_help(session, error, "put a value for each of its parameters between them");
    if (!other->node->right) advise_writing(session, error, arena_format(checker->arena, "%s()", text));
  } else {
    Guess guess = guess_start(checker->session, text);
    for (int32_t i = checker->variables.count - 1; i >= 0; i--)
      guess_consider(&guess, checker->variables.items[i]->name->text);
    if (checker->scope.has_self || !guess.notebook) guess_consider(&guess, "self");
    if (checker->scope.has_target || !guess.notebook) guess_consider(&guess, "target");
    if (checker->scope.sets_open) guess_consider(&guess, "it");
    for (int32_t i = 0; i < COUNT_OF(reserved); i++) guess_consider(&guess, reserved[i]);
    for (int32_t i = 0; i < COUNT_OF(builtin_names); i++) {
      if (!guess.notebook || !home_of(checker, builtin_names[i].builtin)) guess_consider(&guess, builtin_names[i].word);
    }
    report_unknown(checker, node, ONLY(CONST) | ONLY(TEAM), "a value", guess);
  }
}

static Type check_name(Checker *checker, Node *node) {
  if (node->name->variable) {
    node->variable = node->name->variable;
    if (node->variable->placement) node->variable->placement->is_referred_to = true;
    node->is_constant = node->is_whole = node->variable->is_parameter && is_of(checker->scope.routine, ONLY(FUNC));
    return node->variable->type;
  }
  Declaration *found = look_up(node, NAMESPACE_SHARED);
  if (is_of(found, ONLY(CONST) | ONLY(TEAM))) {
    node->declaration = found;
    node->is_constant = found->sort == SORT_CONST;
    node->is_whole = found->value.denominator == 1;
    return found->sort == SORT_TEAM ? TYPE_UNITS : found->type;
  }
  const int32_t index = found ? -1 : find_builtin_name(node);
  if (index < 0) {
    report_unknown_value(checker, node);
    return TYPE_UNKNOWN;
  }
  const Builtin builtin = builtin_names[index].builtin;
  const char *home = home_of(checker, builtin);
  node->variant = (int32_t)builtin;
  node->is_whole = builtin != BUILTIN_AMOUNT;
  if (home) {
    Diagnostic *error = report_error(checker->session, node->span, "`%s` has no value here, in %s", node->name->text,
                                     checker->scope.where);
    add_help(checker->session, error, "it can be used %s", home);
    if (builtin == BUILTIN_ENEMY || builtin == BUILTIN_ALLY)
      add_help(checker->session, error, "write `target` for the unit aimed at, or `%s` for all of them",
               builtin == BUILTIN_ALLY ? "allies" : "enemies");
    return TYPE_UNKNOWN;
  }
  const bool takes_sides = builtin == BUILTIN_ALLIES || builtin == BUILTIN_ENEMIES;
  return !takes_sides || require_self(checker, node->span, node->name->text) ? builtin_names[index].type : TYPE_UNKNOWN;
}

static Builtin unhidden_builtin(const Node *node) {
  const int32_t index = find_builtin_name(node);
  return index < 0 || look_up(node, NAMESPACE_SHARED) ? BUILTIN_NONE : builtin_names[index].builtin;
}

static void check_cause(Checker *checker, Node *node) {
  const Declaration *routine = checker->scope.routine;
  const Event event = is_of(routine, ONLY(HANDLER)) ? routine->event : EVENT_COUNT;
  node->left->variant = BUILTIN_CAUSE;
  if (event != EVENT_COUNT && event_has(event, EVENT_HAS_CAUSE)) {
    resolve(checker, node->right, event == EVENT_GAINING_STATUS ? ONLY(TAG) | ONLY(STATUS) : ONLY(TAG));
    return;
  }
  Diagnostic *error =
      report_error(checker->session, node->left->span, "there is no `cause` in %s", checker->scope.where);
  add_help(checker->session, error, "it is in the handlers from `dealing_damage` to `kill`, and in `gaining_status`");
}

static void check_relation(Checker *checker, Node *node) {
  static const Sorts is = UNIT_SORTS | ONLY(TAG) | ONLY(ROLE) | ONLY(STATUS) | ONLY(TEAM);
  static const Sorts wields = ONLY(ITEM) | ONLY(KIND) | ONLY(TAG);
  const Sorts sorts[] = {is, is, wields | ONLY(STATUS), wields, ONLY(SKILL), ONLY(TERRAIN)};
  const bool asks_is = node->variant <= RELATION_IS_NOT;
  if (asks_is && unhidden_builtin(node->left) == BUILTIN_CAUSE && !node->left->name->variable) {
    check_cause(checker, node);
    return;
  }
  check_typed(checker, node->left, TYPE_UNIT);
  Node *name = node->right;
  const Builtin builtin = asks_is ? unhidden_builtin(name) : BUILTIN_NONE;
  if (builtin > BUILTIN_CAUSE) {
    name->variant = (int32_t)builtin;
    if (builtin >= BUILTIN_ALLY) require_self(checker, name->span, name->name->text);
  } else if (!asks_is || is_of(look_up(name, NAMESPACE_SHARED), is)) {
    resolve(checker, name, sorts[node->variant]);
  } else if (name->name->variable && name->name->variable->type == TYPE_UNIT) {
    Diagnostic *error =
        report_error(checker->session, name->span,
                     "`is` asks about a class, tag, role, status or team, and `%s` is one unit", name->name->text);
    add_help(checker->session, error, "to compare two units, use `%s`", node->variant == RELATION_IS ? "==" : "!=");
  } else {
    Guess guess = guess_start(checker->session, name->name->text);
    for (int32_t i = 0; i < COUNT_OF(builtin_names); i++) {
      if (builtin_names[i].builtin > BUILTIN_CAUSE) guess_consider(&guess, builtin_names[i].word);
    }

    report_unknown(checker, name, is, describe_sorts(checker, is), guess);
  }
}

Declaration *check_stat_place(Checker *checker, Node *node) {
  check_typed(checker, node->left, TYPE_UNIT);
  node->declaration = resolve(checker, node->right, STAT_SORTS);
  node->rolls = node->left->rolls;
  note_use(checker, node->declaration, USE_PLAIN);
  return node->declaration;
}

static Type check_comparison(Checker *checker, Node *node) {
  const bool is_equality = node->variant <= COMPARE_NOT_EQUAL;
  if (!is_equality) {
    check_typed(checker, node->left, TYPE_NUMBER);
    check_typed(checker, node->right, TYPE_NUMBER);
    warn_about_comparison(checker, node);
  } else if (check_expression(checker, node->left) == TYPE_UNITS) {
    has_type(checker, node->left, TYPE_NUMBER);
  } else {
    check_typed(checker, node->right, node->left->type);
  }
  return TYPE_BOOL;
}

static Type check_conditional(Checker *checker, Node *node) {
  check_typed(checker, node->condition, TYPE_BOOL);
  const Type first = check_expression(checker, node->body);
  const Type second = check_expression(checker, node->otherwise);
  const Type type = first == TYPE_UNIT && second == TYPE_UNITS ? second : first;
  return has_type(checker, node->otherwise, type) ? type : TYPE_UNKNOWN;
}

static Type check_operands(Checker *checker, Node *node, Type type) {
  const bool left_fits = check_typed(checker, node->left, type);
  return (!node->right || check_typed(checker, node->right, type)) && left_fits ? type : TYPE_UNKNOWN;
}

static Type refuse(Checker *checker, const Node *node, const char *message, const char *help) {
  add_help(checker->session, report_error(checker->session, node->span, "%s", message), "%s", help);
  return TYPE_UNKNOWN;
}

static Type check_phrase(Checker *checker, const Node *node) {
  const Name *word = node->right->name;
  Session *session = checker->session;
  if (word->is_doubtful) return TYPE_UNKNOWN;
  if (strcmp(span_text(session, node->left->span), "all") == 0) {
    advise_writing(session, report_error(session, node->span, "a set means all of its units, with no `all`"),
                   word->text);
    return TYPE_UNKNOWN;
  }
  Diagnostic *error = report_error(session, node->right->span, "`%s` does not belong after this value", word->text);
  if (!advise_from_phrasebook(session, error, MEANT_LINK, word->text))
    add_help(session, error, "an operator, a comma or a word such as `to` may be missing before it");
  return TYPE_UNKNOWN;
}

static Type infer(Checker *checker, Node *node) {
  switch (node->kind) {
  case NODE_NUMBER:
  case NODE_DICE: return TYPE_NUMBER;
  case NODE_BOOLEAN: return TYPE_BOOL;
  case NODE_NAME: return check_name(checker, node);
  case NODE_SELF: return require_self(checker, node->span, "self") ? TYPE_UNIT : TYPE_UNKNOWN;
  case NODE_TARGET: return require_target(checker, node->span, "target") ? TYPE_UNIT : TYPE_UNKNOWN;
  case NODE_NOBODY: return TYPE_UNIT;
  case NODE_IT:
    if (checker->scope.sets_open > 0) return TYPE_UNIT;
    return refuse(checker, node, "`it` stands for nothing here",
                  "`it` is each unit in turn after `where`, and in the key of `sum`, `lowest` or `highest`");
  case NODE_NEGATE:
  case NODE_PERCENT:
  case NODE_ARITHMETIC: return check_operands(checker, node, TYPE_NUMBER);
  case NODE_NOT:
  case NODE_AND:
  case NODE_OR: return check_operands(checker, node, TYPE_BOOL);
  case NODE_COMPARISON: return check_comparison(checker, node);
  case NODE_RELATION: check_relation(checker, node); return TYPE_BOOL;
  case NODE_CONDITIONAL: return check_conditional(checker, node);
  case NODE_WHERE:
    check_typed(checker, node->left, TYPE_UNITS);
    check_with_it(checker, node->right, TYPE_BOOL);
    return TYPE_UNITS;
  case NODE_WITHIN:
    check_typed(checker, node->left, TYPE_UNITS);
    check_typed(checker, node->right, TYPE_NUMBER);
    check_typed(checker, node->extra, TYPE_UNIT);
    return TYPE_UNITS;
  case NODE_STAT:
    note_dependency(checker, checker->scope.routine, check_stat_place(checker, node), node->span);
    return node->declaration ? TYPE_NUMBER : TYPE_UNKNOWN;
  case NODE_CALL: return check_call(checker, node);
  case NODE_STRING:
    return refuse(checker, node, "text is not a value", "it can only be said, with `say`; names take no quotes");
  case NODE_ANY:
    return refuse(checker, node, "`any` is not a value",
                  "it is used in `cast any`; for one unit of a set, write `pick(enemies)`");
  case NODE_APPROACH:
    return refuse(checker, node, "a set is narrowed to one distance, not a range",
                  "write it like `enemies within 2 of self`");
  case NODE_CELL:
    return refuse(checker, node, "a pair is a cell, which only `move`, `summon` and `at` take",
                  "a fraction is written with a point: `1.5`");
  case NODE_RANGE:
    return refuse(checker, node, "a range is not a value", "for a random number in it, write `random(LO, HI)`");
  default: return check_phrase(checker, node);
  }
}

/* What follows from the children alone. */
static void summarise(Node *node) {
  bool all_constant = true;
  bool all_whole = true;
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    const Node *child = node->children[i];
    if (!child) continue;
    all_constant &= child->is_constant;
    all_whole &= child->is_whole || child->type != TYPE_NUMBER;
    node->rolls |= child->rolls;
  }
  const bool divides =
      node->kind == NODE_PERCENT || (node->kind == NODE_ARITHMETIC && node->variant == OPERATION_DIVIDE);
  const bool is_operator = node->kind >= NODE_NEGATE && node->kind <= NODE_CONDITIONAL;
  node->rolls |= node->kind == NODE_DICE;
  node->is_constant = node->kind <= NODE_BOOLEAN || (is_operator && all_constant);
  node->is_whole = node->kind == NODE_NUMBER ? node->number.denominator == 1 : all_whole && !divides;
}

Type check_expression(Checker *checker, Node *node) {
  node->type = infer(checker, node);
  if (node->kind != NODE_NAME && node->kind != NODE_CALL) summarise(node);
  if (node->rolls && checker->scope.routine) checker->scope.routine->rolls = true;
  return node->type;
}

static Node *make_number(Checker *checker, Span span, Fraction value) {
  Node *node = node_make(checker->session, NODE_NUMBER, 0, span, NULL);
  node->number = value;
  check_expression(checker, node);
  return node;
}

Node *check_duration(Checker *checker, Node *node) {
  static const char *const words[] = {"turns", "turn", "rounds", "round", "seconds", "second", "s"};
  enum { FIRST_IN_SECONDS = 4 };
  Session *session = checker->session;
  if (node->kind != NODE_PHRASE || node->extra) {
    if (!check_typed(checker, node, TYPE_NUMBER)) return NULL;
    /* A sweep gives bare numbers. */
    if (is_index(node->span.file - checker->request->first_setting, checker->request->setting_count)) return node;
    Diagnostic *error = report_error(session, node->span, "a duration needs its unit: `turns`, `rounds` or `seconds`");
    advise_writing(session, error, arena_format(checker->arena, "%s turns", span_text(session, node->span)));
    return NULL;
  }
  const bool is_number = check_typed(checker, node->left, TYPE_NUMBER);
  Guess guess = guess_start(checker->session, node->right->name->text);
  for (int32_t i = 0; i < COUNT_OF(words); i++) {
    guess_consider(&guess, words[i]);
    if (strcmp(words[i], guess.wanted) != 0) continue;
    if (!is_number || i < FIRST_IN_SECONDS) return is_number ? node->left : NULL;
    Node *turns = node_make(session, NODE_ARITHMETIC, OPERATION_DIVIDE, node->span, NULL);
    turns->left = node->left;
    turns->right = make_number(checker, node->right->span, checker->model->seconds_in_a_turn);
    turns->type = TYPE_NUMBER;
    summarise(turns);
    return turns;
  }
  Diagnostic *error = report_error(session, node->right->span, "`%s` is not a unit of time", guess.wanted);
  if (!advise_guess(session, error, &guess)) add_help(session, error, "write `turns`, `rounds` or `seconds`");
  return NULL;
}
