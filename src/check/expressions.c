/* The types of expressions, and what each may see from where it stands. */
#include "check/checker.h"

#include <string.h>

void advise_on_type(Checker *checker, Diagnostic *error, const Node *node, Type wanted) {
  Session *session = checker->session;
  const char *text = span_text(session, node->span);
  if (wanted == TYPE_NUMBER && node->type == TYPE_UNIT)
    add_help(session, error, "to use one of its stats, write it like `%s.hp`", text);
  if (wanted == TYPE_NUMBER && is_set_type(node->type))
    add_help(session, error, "to count them, write `count(%s)`", text);
  if (wanted == TYPE_NUMBER && node->type == TYPE_BOOL) add_help(session, error, "write `if %s then 1 else 0`", text);
  if (wanted == TYPE_BOOL && node->type == TYPE_UNIT)
    add_help(session, error, "ask something about it, such as `%s != nobody`", text);
  if (wanted == TYPE_BOOL && is_set_type(node->type))
    add_help(session, error, "to ask if there are any, write `count(%s) > 0`", text);
  if (wanted == TYPE_UNIT && node->type == TYPE_UNITS) {
    add_help(session, error, "choose one, as with `pick(%s)` or `weakest(%s)`, or go through them with `for`", text,
             text);
  }
  if (wanted != TYPE_UNIT && wanted == type_shape(node->type)->member)
    add_help(session, error, "choose one, as with `pick(%s)`, or go through them with `for`", text);
  if (wanted == TYPE_BOOL && (is_name_type(node->type) || node->type == TYPE_CELL))
    add_help(session, error, "ask something about it, such as `%s != nothing`", text);
  if (node->type == TYPE_CELL && wanted == TYPE_UNIT)
    add_help(session, error, "write `%s.unit` for the unit that stands there", text);
  if (node->type == TYPE_CELLS && wanted == TYPE_UNITS)
    add_help(session, error,
             node->kind == NODE_NAME || node->kind == NODE_CALL
                 ? "for those who stand there, write `units where it in %s`"
                 : "for those who stand there, write `units where it in (%s)`",
             text);
  if (node->type == TYPE_TERRAIN && (wanted == TYPE_UNIT || wanted == TYPE_CELL || wanted == TYPE_CELLS))
    add_help(session, error, "a unit or a cell is `in` a terrain, as in `cells where it in %s`", text);
  if (node->type == TYPE_NOTHING && is_set_type(wanted))
    add_help(session, error, "to ask whether a set is empty, write `count(...) == 0`");
  if (node->type == TYPE_CELL && wanted == TYPE_UNITS)
    add_help(session, error, "write `%s.unit` for the unit that stands there, or `units within 1 of %s` for an area",
             text, text);
  if (node->type == TYPE_TEAM && wanted == TYPE_UNITS)
    advise_writing(session, error, arena_format(checker->arena, "(units where it.team == %s)", text));
  if (node->type == TYPE_NOTHING && (wanted == TYPE_UNIT || wanted == TYPE_UNITS))
    advise_writing(session, error, "nobody");
  if (node->kind == NODE_NOBODY && is_name_type(wanted)) advise_writing(session, error, "nothing");
  if (node->kind == NODE_CELL && wanted == TYPE_NUMBER)
    add_help(session, error, "a fraction is written with a point: `1.5`");
  if (node->type == TYPE_UNIT && (wanted == TYPE_TEAM || wanted == TYPE_CLASS) && node->kind != NODE_NOBODY)
    advise_writing(session, error, arena_format(checker->arena, "%s.%s", text, type_shape(wanted)->word));
  const bool is_untyped = node->type == TYPE_NUMBER && wanted != TYPE_BOOL && type_shape(wanted)->word;
  if (is_untyped && node->kind == NODE_NAME && node->variable && node->variable->is_parameter)
    add_help(session, error, "a parameter is a number unless it says otherwise: declare it as `%s: %s`", text,
             type_shape(wanted)->word);
  if (is_untyped && wanted != TYPE_UNITS && node->kind == NODE_STAT && node->declaration && !node->declaration->builtin)
    add_help(session, error, "a stat is a number unless it says otherwise: declare it as `stat %s: %s`",
             name_of(node->declaration), type_shape(wanted)->word);
  if (wanted == TYPE_BOOL && node->type == TYPE_NUMBER) {
    add_help(session, error,
             node->kind == NODE_PERCENT ? "for a probability, write `chance %s { }`"
                                        : "compare it with something, such as `%s > 0`",
             text);
  }
}

bool has_type(Checker *checker, const Node *node, Type wanted) {
  if (node->type == TYPE_UNKNOWN) return false;
  if (wanted == TYPE_UNKNOWN || type_fits(node->type, wanted)) return true;
  Diagnostic *error = report_error(checker->session, node->span, "this needs %s, but `%s` is %s", describe_type(wanted),
                                   span_text(checker->session, node->span), describe_type(node->type));
  advise_on_type(checker, error, node, wanted);
  return false;
}

bool check_typed(Checker *checker, Node *node, Type wanted) {
  check_wanting(checker, node, wanted);
  return has_type(checker, node, wanted);
}

Type check_set(Checker *checker, Node *node) {
  const Type type = check_wanting(checker, node, TYPE_UNITS);
  if (is_set_type(type)) return type_shape(type)->member;
  return type == TYPE_CELL ? type : has_type(checker, node, TYPE_UNITS) ? TYPE_UNIT : TYPE_UNKNOWN;
}

void check_with_it(Checker *checker, Node *node, Type member, Type wanted) {
  const Type outer = checker->scope.it;
  checker->scope.it = member;
  if (member != TYPE_UNKNOWN) check_typed(checker, node, wanted);
  checker->scope.it = outer;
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
  if (checker->scope.target_is_cell && strcmp(word, "target") != 0)
    return !report_error(checker->session, span, "`%s` needs a unit as its `target`, but this skill is aimed at a cell",
                         word);
  return require_party(checker, span, word, "target", checker->scope.has_target);
}

Declaration *holder_of(const Checker *checker) {
  Declaration *routine = checker->scope.routine;
  return is_of(routine, ONLY(HANDLER) | ONLY(FORMULA)) ? routine->owner : routine;
}

/* Whether what it means may depend on what it is compared with. */
static bool is_loose(const Node *node) {
  if (node->kind != NODE_NAME) return false;
  if (node->name->variable) return node->name->variable->placement;
  return !is_of(look_up(node, NAMESPACE_SHARED), ONLY(CONST) | ONLY(VARIABLE)) &&
         (!unhidden_builtin(node) || unhidden_builtin(node) == BUILTIN_NOTHING);
}

/* Checks two expressions that must agree, and gives the type that holds both. */
static Type check_pair(Checker *checker, Node *left, Node *right, Type hint) {
  const bool swaps = hint == TYPE_UNKNOWN && is_loose(left) && !is_loose(right);
  Node *first = swaps ? right : left;
  Node *second = swaps ? left : right;
  const Type type = check_wanting(checker, first, hint);
  const Type other = check_wanting(checker, second, type == TYPE_NOTHING || type == TYPE_UNKNOWN ? hint : type);
  if (type != TYPE_UNKNOWN && type_fits(type, other)) return other;
  if (type_fits(other, type)) return type;
  /* An untyped stat or parameter is the likelier mistake. */
  if (type == TYPE_NUMBER && is_name_type(other)) return has_type(checker, first, other) ? other : TYPE_UNKNOWN;
  return has_type(checker, second, type) ? type : TYPE_UNKNOWN;
}

static Type check_comparison(Checker *checker, Node *node) {
  if (node->variant != COMPARE_EQUAL && node->variant != COMPARE_NOT_EQUAL) {
    check_typed(checker, node->left, TYPE_NUMBER);
    check_typed(checker, node->right, TYPE_NUMBER);
    warn_about_comparison(checker, node);
  } else if (is_set_type(check_pair(checker, node->left, node->right, TYPE_UNKNOWN))) {
    const Node *set = is_set_type(node->left->type) ? node->left : node->right;
    has_type(checker, set, set == node->left ? TYPE_NUMBER : node->left->type);
  }
  return TYPE_BOOL;
}

static Type check_selection(Checker *checker, Node *node) {
  const Type member = check_set(checker, node->left);
  if (node->kind == NODE_WHERE) {
    check_with_it(checker, node->right, member, TYPE_BOOL);
    return type_shape(member)->set;
  }
  if (is_name_type(member)) has_type(checker, node->left, TYPE_UNITS);
  check_typed(checker, node->right, TYPE_NUMBER);
  check_typed(checker, node->extra, TYPE_CELL);
  return member == TYPE_CELL ? TYPE_CELLS : TYPE_UNITS;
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
  if (node->right->kind != NODE_NAME)
    return refuse(checker, node->right, "this does not belong after a value",
                  "an operator or a word such as `to` may be missing before it");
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

static Type infer(Checker *checker, Node *node, Type hint) {
  switch (node->kind) {
  case NODE_NUMBER:
  case NODE_DICE: return TYPE_NUMBER;
  case NODE_BOOLEAN: return TYPE_BOOL;
  case NODE_NAME: return check_name(checker, node, hint);
  case NODE_SELF: return require_self(checker, node->span, "self") ? TYPE_UNIT : TYPE_UNKNOWN;
  case NODE_TARGET:
    return require_target(checker, node->span, "target") ? (checker->scope.target_is_cell ? TYPE_CELL : TYPE_UNIT)
                                                         : TYPE_UNKNOWN;
  case NODE_NOBODY: return TYPE_UNIT;
  case NODE_IT:
    if (checker->scope.it != TYPE_UNKNOWN) return checker->scope.it;
    return refuse(checker, node, "`it` stands for nothing here",
                  "`it` is each member of a set in turn after `where`, and in the key of `sum`, `lowest` or `highest`");
  case NODE_NEGATE:
  case NODE_PERCENT:
  case NODE_ARITHMETIC: return check_operands(checker, node, TYPE_NUMBER);
  case NODE_NOT:
  case NODE_AND:
  case NODE_OR: return check_operands(checker, node, TYPE_BOOL);
  case NODE_COMPARISON: return check_comparison(checker, node);
  case NODE_RELATION: check_relation(checker, node); return TYPE_BOOL;
  case NODE_CONDITIONAL:
    check_typed(checker, node->condition, TYPE_BOOL);
    return check_pair(checker, node->body, node->otherwise, hint);
  case NODE_WHERE:
  case NODE_WITHIN: return check_selection(checker, node);
  case NODE_CELL: return check_operands(checker, node, TYPE_NUMBER) == TYPE_NUMBER ? TYPE_CELL : TYPE_UNKNOWN;
  case NODE_STAT: {
    const Type type = check_dot(checker, node);
    if (node->left->type == TYPE_UNIT) note_dependency(checker, checker->scope.routine, node->declaration, node->span);
    return type;
  }
  case NODE_CALL: return check_call(checker, node);
  case NODE_STRING:
    return refuse(checker, node, "text is not a value", "it can only be said, with `say`; names take no quotes");
  case NODE_ANY:
    return refuse(checker, node, "`any` is not a value",
                  "it is used in `cast any`; for one unit of a set, write `pick(enemies)`");
  case NODE_APPROACH:
    return refuse(checker, node, "a set is narrowed to one distance, not a range",
                  "write it like `enemies within 2 of self`");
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
  const bool is_operator = node_is_operator(node);
  node->rolls |= node->kind == NODE_DICE;
  node->is_constant = node->kind <= NODE_BOOLEAN || (is_operator && all_constant);
  /* The power of an item can be any formula. */
  all_whole &= node->kind != NODE_STAT || node->left->type != TYPE_ITEM;
  node->is_whole = node->kind == NODE_NUMBER ? node->number.denominator == 1 : all_whole && !divides;
}

Type check_expression(Checker *checker, Node *node) { return check_wanting(checker, node, TYPE_UNKNOWN); }

Type check_wanting(Checker *checker, Node *node, Type hint) {
  node->type = infer(checker, node, hint);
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
