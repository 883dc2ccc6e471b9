/* What a bare name means in an expression. */
#include "check/checker.h"

#include <string.h>

Builtin unhidden_builtin(const Node *node) {
  if (node->kind != NODE_NAME || look_up(node, NAMESPACE_SHARED)) return BUILTIN_NONE;
  for (Builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_END; builtin++) {
    const BuiltinShape *shape = builtin_shape(builtin);
    if (!shape->signature && strcmp(shape->word, node->name->text) == 0) return builtin;
  }
  return BUILTIN_NONE;
}

static Type type_of_this(const Checker *checker) {
  const Declaration *holder = holder_of(checker);
  return is_of(holder, HOLDER_SORTS & ~UNIT_SORTS) ? type_of_sort(holder->sort == SORT_KIND ? SORT_ITEM : holder->sort)
                                                   : TYPE_UNKNOWN;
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
    routine->features |= FEATURE_SOURCES;
    return NULL;
  case BUILTIN_DEALT:
    if (!is_of(routine, ONLY(SKILL) | ONLY(HANDLER) | ENCOUNTER_SORTS))
      return "in the steps of a skill or a handler, after a `damage`";
    routine->uses_dealt = true;
    return NULL;
  case BUILTIN_AMOUNT:
    if (!is_of(routine, ONLY(HANDLER)) || !event_has(routine->event, EVENT_HAS_AMOUNT))
      return "in handlers of damage, healing, `gaining_status` and `collided`";
    routine->uses_amount = true;
    return NULL;
  case BUILTIN_NEXT:
    return is_of(routine, ONLY(HANDLER)) && routine->event == EVENT_STEPPING
               ? NULL
               : "in `on stepping`, before the step; afterwards the unit is on `self.cell`";
  case BUILTIN_THIS:
    if (type_of_this(checker) == TYPE_UNKNOWN || checker->scope.is_property)
      return "in the steps, handlers and formulas of a skill, status, item, kind or terrain; a unit is `self`";
    routine->uses_this = true;
    return NULL;
  case BUILTIN_CAUSE:
    if (type_of_cause(checker) == TYPE_TAG) return "before `is`, as in `cause is fire`, or as `tags_of(cause)`";
    return type_of_cause(checker) == TYPE_UNKNOWN
               ? "in the handlers of damage, statuses and casts, as in `cause is fire`"
               : NULL;
  default: return builtin_shape(builtin)->type == TYPE_UNKNOWN ? "after `is`, as in `target is alive`" : NULL;
  }
}

static void report_bare_stat(Checker *checker, const Node *node) {
  Session *session = checker->session;
  const Declaration *routine = checker->scope.routine;
  const char *text = node->name->text;
  const char *whose = arena_format(checker->arena, "%s.%s", checker->scope.it ? "it" : "self", text);
  Diagnostic *error = report_error(session, node->span, "`%s` is a %s, so it needs a unit: whose is it?", text,
                                   is_of(look_up(node, NAMESPACE_STAT), ONLY(PILE)) ? "pile" : "stat");
  if (!checker->scope.has_self && !checker->scope.it) {
    add_help(session, error,
             is_of(routine, ENCOUNTER_SORTS | ONLY(HANDLER) | ONLY(FORMULA))
                 ? "put a unit and a dot before it"
                 : "this is worked out before there are units, so use a number or a const");
  } else if (is_coordinate(look_up(node, NAMESPACE_STAT))) {
    add_help(session, error, "write `%s` for where a unit stands, or make a variable with `let %s = ...`", whose, text);
  } else {
    /* A stat may not depend on itself. */
    const bool is_own = is_of(routine, ONLY(FORMULA)) && routine->node->left->name == node->name;
    advise_writing(session, error, is_own ? arena_format(checker->arena, "base(%s)", whose) : whose);
  }
}

static void report_unknown_value(Checker *checker, const Node *node, Type hint) {
  static const char *const reserved[] = {"nobody", "true", "false"};
  Session *session = checker->session;
  const char *text = node->name->text;
  const Declaration *other = look_up(node, NAMESPACE_SHARED);
  if (node->name->is_doubtful) return;
  if (hint == TYPE_UNIT && checker->scope.is_property) {
    add_help(
        session,
        report_error(session, node->span, "a property is set before there are units, so it cannot name `%s`", text),
        "leave it out, and assign the stat in the encounter's steps or in `on spawned`");
  } else if (is_name_type(hint) && !look_up(node, NAMESPACE_STAT)) {
    Guess guess = guess_start(session, text);
    for (int32_t i = checker->variables.count - 1; i >= 0; i--) {
      if (checker->variables.items[i]->type == hint) guess_consider(&guess, checker->variables.items[i]->name->text);
    }
    guess_consider(&guess, "nothing");
    report_unknown(checker, node, type_shape(hint)->sorts, describe_type(hint), guess);
  } else if (look_up(node, NAMESPACE_STAT)) {
    report_bare_stat(checker, node);
  } else if (is_of(other, UNIT_SORTS)) {
    Diagnostic *error =
        report_error(session, node->span, "`%s` is a declaration, and no one unit goes by that name here", text);
    add_help(session, error,
             "a unit goes by its name in an encounter that places it once; otherwise write `units where it is %s`",
             text);
  } else if (is_of(other, ONLY(FUNC) | ONLY(TABLE))) {
    Diagnostic *error =
        report_error(session, node->span, "`%s` is a %s, so it needs parentheses", text, sort_word(other->sort));
    if (other->node->right) add_help(session, error, "put a value for each of its parameters between them");
    if (!other->node->right) advise_writing(session, error, arena_format(checker->arena, "%s()", text));
  } else {
    Guess guess = guess_start(checker->session, text);
    for (int32_t i = checker->variables.count - 1; i >= 0; i--)
      guess_consider(&guess, checker->variables.items[i]->name->text);
    if (checker->scope.has_self || !guess.notebook) guess_consider(&guess, "self");
    if (checker->scope.has_target || !guess.notebook) guess_consider(&guess, "target");
    if (checker->scope.it) guess_consider(&guess, "it");
    for (int32_t i = 0; i < COUNT_OF(reserved); i++) guess_consider(&guess, reserved[i]);
    for (Builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_END; builtin++) {
      if (!builtin_shape(builtin)->signature && (!guess.notebook || !home_of(checker, builtin)))
        guess_consider(&guess, builtin_shape(builtin)->word);
    }
    if (hint == TYPE_UNKNOWN && !guess.notebook) guess_declaration(checker, &guess, VALUE_SORTS);
    report_unknown(checker, node, ONLY(CONST) | ONLY(VARIABLE) | ONLY(TEAM), "a value", guess);
  }
}

static Type check_builtin_name(Checker *checker, Node *node, Builtin builtin) {
  const char *home = home_of(checker, builtin);
  node->variant = (int32_t)builtin;
  node->is_whole = builtin != BUILTIN_AMOUNT;
  node->is_constant = builtin == BUILTIN_NOTHING;
  if (home) {
    Diagnostic *error = report_error(checker->session, node->span, "`%s` has no value here, in %s", node->name->text,
                                     checker->scope.where);
    add_help(checker->session, error, "it can be used %s", home);
    if (builtin == BUILTIN_ENEMY || builtin == BUILTIN_ALLY)
      add_help(checker->session, error, "write `target` for the unit aimed at, or `%s` for all of them",
               builtin == BUILTIN_ALLY ? "allies" : "enemies");
    return TYPE_UNKNOWN;
  }
  if (builtin == BUILTIN_THIS || builtin == BUILTIN_CAUSE)
    return builtin == BUILTIN_THIS ? type_of_this(checker) : type_of_cause(checker);
  const bool takes_sides = builtin == BUILTIN_ALLIES || builtin == BUILTIN_ENEMIES;
  return !takes_sides || require_self(checker, node->span, node->name->text) ? builtin_shape(builtin)->type
                                                                             : TYPE_UNKNOWN;
}

static Type check_declared_name(Checker *checker, Node *node, Declaration *declaration) {
  if (declaration->sort == SORT_SKILL && declaration->node->right) {
    add_help(
        checker->session,
        report_error(checker->session, node->span, "`%s` takes parameters, so it is not a value", node->name->text),
        "make a skill without any that casts it, and use that one");
    return TYPE_UNKNOWN;
  }
  /* `goblin#2` would be the class and a comment. numbered.c rewords the error. */
  const char *after = checker->session->files.items[node->span.file].text.bytes + node->span.offset + node->span.length;
  if (is_of(declaration, UNIT_SORTS) && after[0] == '#' && after[1] >= '0' && after[1] <= '9') {
    report_error(checker->session, node->span, "a `#` starts a comment");
    return TYPE_UNKNOWN;
  }
  node->declaration = declaration;
  node->is_constant = true;
  note_use(checker, declaration, USE_VALUE);
  return type_of_sort(declaration->sort);
}

static Type check_global(Checker *checker, Node *node, Declaration *global) {
  node->declaration = global;
  node->is_constant = global->sort == SORT_CONST && (global->type != TYPE_CELL || checker->scope.is_property);
  node->is_whole = global->sort == SORT_VARIABLE || global->value.denominator == 1;
  if (global->sort == SORT_VARIABLE) note_use(checker, global, USE_PLAIN);
  if (global->sort == SORT_CONST && is_name_type(global->type))
    note_use(checker, declaration_of_constant(checker->model, global->value.numerator), USE_VALUE);
  return global->type;
}

static Type check_variable(Checker *checker, Node *node) {
  node->variable = node->name->variable;
  if (node->variable->placement) node->variable->placement->is_referred_to = true;
  node->is_constant = node->is_whole = node->variable->is_parameter && is_of(checker->scope.routine, ONLY(FUNC));
  return node->variable->type;
}

Type check_name(Checker *checker, Node *node, Type hint) {
  const Variable *variable = node->name->variable;
  Declaration *shared = look_up(node, NAMESPACE_SHARED);
  Declaration *skill = look_up(node, NAMESPACE_SKILL);
  Declaration *hinted = hint == TYPE_SKILL ? skill : is_of(shared, type_shape(hint)->sorts) ? shared : NULL;
  if (variable && (!hinted || is_name_type(variable->type))) return check_variable(checker, node);
  if (is_of(shared, ONLY(CONST) | ONLY(VARIABLE)) && (!hinted || shared->type == hint))
    return check_global(checker, node, shared);
  if (hinted) return check_declared_name(checker, node, hinted);
  if (is_of(shared, ONLY(TEAM))) {
    node->declaration = shared;
    return TYPE_UNITS;
  }
  const Builtin builtin = unhidden_builtin(node);
  if (builtin && !(skill && builtin_has(builtin, BUILTIN_YIELDS))) return check_builtin_name(checker, node, builtin);
  /* Where no name could fit, what else the word might have meant says more than its type would. */
  const bool takes_a_name = hint == TYPE_UNKNOWN || is_name_type(hint);
  Declaration *found = is_of(shared, VALUE_SORTS) ? shared : skill;
  const bool is_misread = look_up(node, NAMESPACE_STAT) || (is_of(found, UNIT_SORTS) && hint != TYPE_NUMBER);
  if (found && (takes_a_name || !is_misread)) return check_declared_name(checker, node, found);
  report_unknown_value(checker, node, hint);
  return TYPE_UNKNOWN;
}
