/* What verbs, tests and functions are about: a declaration by its name, or a value that stands for one. */
#include "check/checker.h"

#include <string.h>

static bool is_of_sorts(Type type, Sorts sorts) { return type == TYPE_NOTHING || type_shape(type)->sorts & sorts; }

static bool stands_for_a_value(const Node *name, Sorts sorts) {
  const Declaration *shared = look_up(name, NAMESPACE_SHARED);
  const bool names_a_skill = sorts & ONLY(SKILL) && look_up(name, NAMESPACE_SKILL);
  if (name->name->variable && is_of_sorts(name->name->variable->type, sorts)) return true;
  if (is_of(shared, ONLY(CONST) | ONLY(VARIABLE))) return is_of_sorts(shared->type, sorts);
  const Builtin builtin = names_a_skill ? BUILTIN_NONE : unhidden_builtin(name);
  return builtin == BUILTIN_THIS || builtin == BUILTIN_CAUSE || builtin == BUILTIN_NOTHING;
}

bool check_subject(Checker *checker, Node *node, Sorts sorts) {
  const bool is_name = node->kind == NODE_NAME;
  if (node->kind == NODE_STRING || !(sorts & VALUE_SORTS) || (is_name && !stands_for_a_value(node, sorts))) {
    const Declaration *skill = is_name && sorts & ONLY(SKILL) ? look_up(node, NAMESPACE_SKILL) : NULL;
    const bool is_misfit = is_name && node->name->variable && !skill && !is_of(look_up(node, NAMESPACE_SHARED), sorts);
    if (!is_misfit || !(sorts & VALUE_SORTS) || node->name->variable->placement)
      return resolve(checker, node, skill ? ONLY(SKILL) : sorts);
  }
  const Type type = check_wanting(checker, node, type_of_sort((Sort)lowest_bit(sorts & VALUE_SORTS)));
  if (type == TYPE_UNKNOWN || is_of_sorts(type, sorts)) return type != TYPE_UNKNOWN;
  Diagnostic *error =
      report_error(checker->session, node->span, "this needs %s, but `%s` is %s", describe_sorts(checker, sorts),
                   span_text(checker->session, node->span), describe_type(type));
  advise_on_type(checker, error, node, type_of_sort((Sort)lowest_bit(sorts & VALUE_SORTS)));
  node->type = TYPE_UNKNOWN;
  return false;
}

/* What may follow `NAME is`. */
static Sorts kin_of(Type type) {
  if (type == TYPE_CELL) type = TYPE_TERRAIN;
  if (type == TYPE_NOTHING) return VALUE_SORTS & ~ONLY(SKILL);
  return type_shape(type)->sorts | (type == TYPE_TEAM ? 0 : ONLY(TAG)) | (type == TYPE_ITEM ? ONLY(KIND) : 0);
}

Type type_of_cause(const Checker *checker) {
  const Declaration *routine = checker->scope.routine;
  if (!is_of(routine, ONLY(HANDLER)) || !event_has(routine->event, EVENT_HAS_CAUSE)) return TYPE_UNKNOWN;
  return event_has(routine->event, EVENT_IS_OF_CAST) ? TYPE_SKILL
         : routine->event == EVENT_GAINING_STATUS    ? TYPE_STATUS
                                                     : TYPE_TAG;
}

bool is_cause(const Node *node) { return unhidden_builtin(node) == BUILTIN_CAUSE && !node->name->variable; }

bool check_cause(Checker *checker, Node *cause) {
  cause->variant = BUILTIN_CAUSE;
  if (type_of_cause(checker) != TYPE_UNKNOWN) return true;
  add_help(checker->session,
           report_error(checker->session, cause->span, "there is no `cause` in %s", checker->scope.where),
           "it is in the handlers from `dealing_damage` to `kill`, in `gaining_status`, and in `casting`, `targeted` "
           "and `cast_done`");
  return false;
}

static void check_unit_is(Checker *checker, Node *node) {
  static const Sorts sorts = UNIT_SORTS | ONLY(TAG) | ONLY(ROLE) | ONLY(STATUS) | ONLY(TEAM);
  Node *name = node->right;
  const Builtin builtin = unhidden_builtin(name);
  const bool is_name = name->kind == NODE_NAME;
  const Variable *variable = is_name ? name->name->variable : NULL;
  const bool is_declared = is_name && is_of(look_up(name, NAMESPACE_SHARED), sorts);
  if (builtin && builtin_has(builtin, BUILTIN_FOLLOWS_IS) && !(variable && is_name_type(variable->type))) {
    name->variant = (int32_t)builtin;
    if (builtin == BUILTIN_ALLY || builtin == BUILTIN_ENEMY) require_self(checker, name->span, name->name->text);
  } else if ((variable && variable->type == TYPE_UNIT && !is_declared) || name->kind == NODE_SELF ||
             name->kind == NODE_TARGET || name->kind == NODE_NOBODY) {
    Diagnostic *error = report_error(checker->session, name->span,
                                     "`is` asks about a class, tag, role, status or team, and `%s` is one unit",
                                     span_text(checker->session, name->span));
    add_help(checker->session, error, "to compare two units, use `%s`", node->variant == RELATION_IS ? "==" : "!=");
  } else if (!is_name || is_declared || variable || stands_for_a_value(name, sorts)) {
    check_subject(checker, name, sorts);
  } else {
    Guess guess = guess_start(checker->session, name->name->text);
    for (Builtin each = BUILTIN_NONE + 1; each < BUILTIN_END; each++) {
      if (builtin_has(each, BUILTIN_FOLLOWS_IS)) guess_consider(&guess, builtin_shape(each)->word);
    }
    report_unknown(checker, name, sorts, describe_sorts(checker, sorts), guess);
  }
}

/* `U in forest` asks about a terrain, and anything else about a set. */
static void check_membership(Checker *checker, Node *node) {
  Node *right = node->right;
  const bool is_name = right->kind == NODE_NAME;
  const Declaration *found = is_name ? look_up(right, NAMESPACE_SHARED) : NULL;
  const bool is_value =
      !is_name ||
      (right->name->variable && !(is_of(found, ONLY(TERRAIN)) && !is_name_type(right->name->variable->type))) ||
      unhidden_builtin(right) || is_of(found, ONLY(TEAM) | ONLY(CONST) | ONLY(VARIABLE));
  if (!is_value) {
    check_typed(checker, node->left, TYPE_CELL);
    resolve(checker, right, ONLY(TERRAIN));
    return;
  }
  const Type type = check_expression(checker, right);
  const Type member = type == TYPE_TERRAIN || type == TYPE_CELL ? TYPE_CELL
                      : type == TYPE_UNIT                       ? type
                                                                : type_shape(type)->member;
  if (is_set_type(check_wanting(checker, node->left, member)) && member != TYPE_UNKNOWN) {
    const char *set = span_text(checker->session, node->left->span);
    add_help(checker->session,
             report_error(checker->session, node->left->span, "`in` asks about one, but `%s` is %s", set,
                          describe_type(node->left->type)),
             "to narrow a set, write `%s where it in %s`", set, span_text(checker->session, right->span));
  } else {
    has_type(checker, node->left, member);
  }
  if (type == TYPE_UNKNOWN || member != TYPE_UNKNOWN) return;
  Diagnostic *error = report_error(checker->session, right->span, "`in` needs a terrain or a set, but `%s` is %s",
                                   span_text(checker->session, right->span), describe_type(type));
  if (type == TYPE_TEAM) advise_on_type(checker, error, right, TYPE_UNITS);
}

/* Unless the script has given the word a meaning of its own. */
static bool is_nothing(const Node *node) {
  return unhidden_builtin(node) == BUILTIN_NOTHING && !node->name->variable && !look_up(node, NAMESPACE_SKILL);
}

static void report_is_nothing(Checker *checker, Node *node) {
  Session *session = checker->session;
  const bool is_damage = is_cause(node->left) && type_of_cause(checker) == TYPE_TAG;
  const Type type = is_damage ? TYPE_TAGS : check_expression(checker, node->left);
  const char *left = is_damage ? "tags_of(cause)" : span_text(session, node->left->span);
  add_help(session,
           report_error(session, node->right->span, "`is` cannot ask about `nothing`: the answer would never change"),
           is_set_type(type)   ? "write `count(%s) %s 0`"
           : type == TYPE_UNIT ? "write `%s %s nobody`"
                               : "write `%s %s nothing`",
           left, node->variant == RELATION_IS ? "==" : "!=");
}

static void check_cause_is(Checker *checker, Node *name) {
  const bool is_plain = name->kind == NODE_NAME && !name->name->variable && !unhidden_builtin(name);
  const Declaration *found = is_plain ? look_up(name, NAMESPACE_SHARED) : NULL;
  if (is_plain && !found) found = look_up(name, NAMESPACE_SKILL);
  if (type_of_cause(checker) != TYPE_TAG || !is_of(found, HOLDER_SORTS)) {
    check_subject(checker, name, kin_of(type_of_cause(checker)));
    return;
  }
  add_help(checker->session,
           report_error(checker->session, name->span, "the `cause` of damage is its tags, and `%s` is %s",
                        name->name->text, describe_sorts(checker, 1U << found->sort)),
           "tag the damage where it is dealt, as in `damage 5 as fire`, and ask about that tag");
}

/* Whether only a unit can be it. */
static bool describes_units(const Node *name) {
  if (name->kind != NODE_NAME || name->name->variable) return false;
  const Builtin builtin = unhidden_builtin(name);
  return builtin ? builtin_has(builtin, BUILTIN_FOLLOWS_IS)
                 : is_of(look_up(name, NAMESPACE_SHARED), UNIT_SORTS | ONLY(ROLE) | ONLY(STATUS) | ONLY(TEAM));
}

void check_relation(Checker *checker, Node *node) {
  static const Sorts wields = ONLY(ITEM) | ONLY(KIND) | ONLY(TAG);
  static const Sorts sorts[] = {
      [RELATION_HAS] = wields | ONLY(STATUS), [RELATION_WIELDS] = wields, [RELATION_KNOWS] = ONLY(SKILL)};
  if (node->variant == RELATION_IN) {
    check_membership(checker, node);
  } else if (node->variant != RELATION_IS && node->variant != RELATION_IS_NOT) {
    check_typed(checker, node->left, TYPE_UNIT);
    check_subject(checker, node->right, sorts[node->variant]);
  } else if (node->right->kind == NODE_NUMBER || node->right->kind == NODE_BOOLEAN) {
    add_help(checker->session,
             report_error(checker->session, node->right->span, "`is` asks about a class, tag, role, status or team"),
             "to compare, write `%s %s`",
             node->variant == RELATION_IS ? "==" : "!=", span_text(checker->session, node->right->span));
  } else if (is_nothing(node->right)) {
    report_is_nothing(checker, node);
  } else if (is_cause(node->left)) {
    if (check_cause(checker, node->left)) check_cause_is(checker, node->right);
  } else {
    const Type type = check_before_dot(checker, node->left);
    const bool is_thing =
        is_name_type(type) || (type == TYPE_CELL && !describes_units(node->right)) || type == TYPE_NOTHING;
    if (is_thing) check_subject(checker, node->right, kin_of(type));
    if (!is_thing && (type == TYPE_UNKNOWN || has_type(checker, node->left, TYPE_UNIT))) check_unit_is(checker, node);
  }
}
