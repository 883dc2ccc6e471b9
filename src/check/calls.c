/* Calls of funcs and built-in functions, parameters, and the funcs and consts themselves. */
#include "check/checker.h"

#include <string.h>

static Builtin find_function(const char *word) {
  for (Builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_END; builtin++) {
    if (builtin_shape(builtin)->signature && strcmp(builtin_shape(builtin)->word, word) == 0) return builtin;
  }
  return BUILTIN_NONE;
}

const char *describe_parameters(Arena *arena, const char *function) {
  static const char letters[] = "nuskFSKITctU";
  static const char *const words[] = {"NUMBER", "UNIT", "SET",  "it.STAT",      "UNIT.STAT",    "STATUS",
                                      "SKILL",  "ITEM", "TEAM", "UNIT or CELL", "UNIT or NAME", "SKILL or ITEM"};
  const BuiltinShape *found = builtin_shape(find_function(function));
  if (!found->signature) return NULL;
  const char *list = "";
  for (const char *letter = found->signature; *letter && strchr(letters, *letter); letter++) {
    list = arena_format(arena, "%s%s%s", list, *list ? ", " : "", words[strchr(letters, *letter) - letters]);
  }
  return list;
}

static void note_checks_of(Checker *checker, Declaration *skill, Span span) {
  if (!skill) return;
  if (skill->node->right)
    report_error(checker->session, span, "`can_cast` cannot ask about `%s`, which takes parameters", skill->name->text);
  note_use(checker, skill, USE_PLAIN);
  note_dependency(checker, checker->scope.routine, checks_of(checker, skill), span);
}

Declaration *checks_of(Checker *checker, Declaration *skill) {
  if (!skill->partner) skill->partner = declaration_make(checker, SORT_FORMULA, skill->node, skill->span, skill);
  return skill->partner;
}

void note_item_power(Checker *checker, const Node *node) {
  note_dependency(checker, checker->scope.routine, hub_of(checker, HUB_ITEM_POWER), node->span);
}

void note_decision(Checker *checker, Span span) {
  if (require_self(checker, span, "decide")) checker->scope.routine->decides = true;
}

static void check_tagged(Checker *checker, Node *argument) {
  if (is_cause(argument)) {
    check_cause(checker, argument);
    return;
  }
  const Type type = check_expression(checker, argument);
  if (type != TYPE_CELL && (!is_name_type(type) || type == TYPE_TEAM || type == TYPE_TAG))
    has_type(checker, argument, TYPE_UNIT);
}

static void check_base(Checker *checker, Node *argument) {
  if (argument->kind == NODE_STAT && (argument->type = check_dot(checker, argument)) == TYPE_UNKNOWN) return;
  if (argument->kind != NODE_STAT || argument->type != TYPE_NUMBER || argument->left->type != TYPE_UNIT)
    report_error(checker->session, argument->span, "`base` takes a unit's stat, as in `base(self.power)`");
}

static void check_builtin_argument(Checker *checker, char letter, Node *argument, Type *member) {
  switch (letter) {
  case 'n': check_typed(checker, argument, TYPE_NUMBER); break;
  case 'u': check_typed(checker, argument, TYPE_UNIT); break;
  case 'c': check_typed(checker, argument, TYPE_CELL); break;
  case 's': *member = check_set(checker, argument); break;
  case 'k': check_with_it(checker, argument, *member, TYPE_NUMBER); break;
  case 't': check_tagged(checker, argument); break;
  case 'S': check_subject(checker, argument, ONLY(STATUS)); break;
  case 'K': check_subject(checker, argument, ONLY(SKILL)); break;
  case 'I': check_subject(checker, argument, ONLY(ITEM) | ONLY(KIND)); break;
  case 'U': check_subject(checker, argument, ONLY(ITEM) | ONLY(SKILL)); break;
  case 'T': check_subject(checker, argument, ONLY(TEAM)); break;
  default: check_base(checker, argument);
  }
}

static void note_builtin(Checker *checker, const Node *node) {
  Declaration *routine = checker->scope.routine;
  Declaration *const *stats = checker->model->stats;
  switch (node->variant) {
  case BUILTIN_SOURCE_OF: note_feature(checker, FEATURE_SOURCES); break;
  case BUILTIN_DECIDE: note_decision(checker, node->left->span); break;
  case BUILTIN_DESTINATIONS: note_dependency(checker, routine, hub_of(checker, HUB_DESTINATIONS), node->span); break;
  case BUILTIN_REACHES:
    note_dependency(checker, routine, stats[STAT_MIN_RANGE], node->span);
    note_dependency(checker, routine, stats[STAT_MAX_RANGE], node->span);
    break;
  case BUILTIN_COULD_CAST: note_checks_of(checker, named_by(node->right->next), node->span); break;
  case BUILTIN_CAN_CAST:
    note_checks_of(checker, named_by(node->right->next), node->span);
    if (named_by(node->right->next) && !aims_at_cell(named_by(node->right->next)))
      has_type(checker, node->right->next->next, TYPE_UNIT);
    break;
  default: break;
  }
}

static Type check_builtin_call(Checker *checker, Node *node, Builtin builtin) {
  const BuiltinShape *function = builtin_shape(builtin);
  const char *signature = function->signature;
  const int32_t listed = (int32_t)strcspn(signature, "+?");
  const int32_t given = node_count(node->right);
  if (given < listed - (signature[listed] == '?') || (given > listed && signature[listed] != '+')) {
    Diagnostic *error =
        report_error(checker->session, node->left->span, "`%s` takes %d value%s%s, but has %d here", function->word,
                     listed, listed == 1 ? "" : "s", signature[listed] == '+' ? " or more" : "", given);
    add_help(checker->session, error, "write `%s(%s)`%s", function->word,
             describe_parameters(checker->arena, function->word),
             builtin == BUILTIN_RANDOM && given == 0 ? ", or `chance 30% { }` for a probability" : "");
    return TYPE_UNKNOWN;
  }
  node->variant = (int32_t)builtin;
  node->is_constant = builtin_has(builtin, BUILTIN_IS_CONSTANT);
  node->is_whole = !builtin_has(builtin, BUILTIN_MAKES_FRACTIONS);
  node->rolls = builtin_has(builtin, BUILTIN_ROLLS);
  int32_t position = 0;
  Type member = TYPE_UNKNOWN;
  EACH_NODE (argument, node->right) {
    check_builtin_argument(checker, signature[lesser(position++, listed - 1)], argument, &member);
    node->is_constant &= argument->is_constant;
    node->is_whole &=
        !builtin_has(builtin, BUILTIN_KEEPS_FRACTIONS) || argument->is_whole || argument->type != TYPE_NUMBER;
    node->rolls |= argument->rolls;
  }
  note_builtin(checker, node);
  return builtin_has(builtin, BUILTIN_GIVES_MEMBER) ? member : function->type;
}

void check_arguments(Checker *checker, const Declaration *callee, Node *arguments, Span span) {
  const int32_t wanted = callee->parameters.count;
  const int32_t given = node_count(arguments);
  if (given != wanted) {
    Diagnostic *error = report_error(checker->session, span, "`%s` takes %d value%s, but has %d here",
                                     callee->name->text, wanted, wanted == 1 ? "" : "s", given);
    const Node *first = callee->node->right;
    const Node *last = first;
    while (last && last->next) last = last->next;
    if (first)
      add_help(checker->session, error, "write `%s(%s)`", callee->name->text,
               span_text(checker->session, span_between(first->span, last->span)));
    if (!first && callee->sort == SORT_SKILL)
      add_help(checker->session, error, "to say whom it is cast on, write `cast %s on UNIT`", callee->name->text);
  }
  int32_t position = 0;
  EACH_NODE (argument, arguments)
    check_typed(checker, argument, given == wanted ? callee->parameters.items[position++]->type : TYPE_UNKNOWN);
}

static Type check_func_call(Checker *checker, Node *node, Declaration *func) {
  node->declaration = func;
  check_arguments(checker, func, node->right, node->left->span);
  note_use(checker, func, USE_PLAIN);
  note_dependency(checker, checker->scope.routine, func, node->span);
  if (func->type == TYPE_UNKNOWN || node_count(node->right) != func->parameters.count) return TYPE_UNKNOWN;
  node->is_constant = func->table || func->body->is_constant;
  node->is_whole = !func->table && func->body->is_whole;
  node->rolls = !func->table && func->body->rolls;
  EACH_NODE (argument, node->right) {
    node->is_constant &= argument->is_constant;
    node->is_whole &= argument->is_whole || argument->type != TYPE_NUMBER;
    node->rolls |= argument->rolls;
  }
  if (func->needs_self && !require_self(checker, node->span, func->name->text)) return TYPE_UNKNOWN;
  return !func->needs_target || require_target(checker, node->span, func->name->text) ? func->type : TYPE_UNKNOWN;
}

static Declaration *find_func(const Node *name) {
  Declaration *found = look_up(name, NAMESPACE_SHARED);
  if (!is_of(found, ONLY(FUNC) | ONLY(TABLE))) found = name->name->standard[NAMESPACE_SHARED];
  return is_of(found, ONLY(FUNC) | ONLY(TABLE)) ? found : NULL;
}

bool is_function(const Node *name) { return find_func(name) || find_function(name->name->text); }

Type check_call(Checker *checker, Node *node) {
  Declaration *func = find_func(node->left);
  if (func) return check_func_call(checker, node, func);
  const Builtin function = find_function(node->left->name->text);
  if (function) return check_builtin_call(checker, node, function);
  Guess guess = guess_start(checker->session, node->left->name->text);
  for (Builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_END; builtin++) {
    if (builtin_shape(builtin)->signature) guess_consider(&guess, builtin_shape(builtin)->word);
  }
  guess_declaration(checker, &guess, ONLY(TABLE));
  report_unknown(checker, node->left, ONLY(FUNC), "a func", guess);
  return TYPE_UNKNOWN;
}

static Type parameter_type(Checker *checker, const Declaration *declaration, const Node *name) {
  if (!name) return TYPE_NUMBER;
  if (declaration->sort == SORT_TABLE)
    return check_type_name(checker, name, NAME_TYPES | TYPE_BIT(NUMBER), "a table's key");
  if (declaration->node->is_host) return check_type_name(checker, name, SINGLE_TYPES, "a host func's parameter");
  return check_type_name(checker, name, SINGLE_TYPES | TYPE_BIT(UNITS) | TYPE_BIT(CELLS), "a parameter");
}

static void declare_parameters(Checker *checker, Declaration *declaration) {
  checker->scope = (Scope){.routine = declaration};
  EACH_NODE (parameter, declaration->node->right) {
    const Node *name = parameter->left;
    if (name->name->variable)
      report_error(checker->session, name->span, "there is already a parameter named `%s`", name->name->text);
    if (declaration->sort != SORT_TABLE) check_variable_name(checker, name);
    Variable *variable =
        variable_declare(checker, name->name, name->span, parameter_type(checker, declaration, parameter->right));
    variable->is_parameter = true;
    PUSH(checker->arena, declaration->parameters, variable);
  }
  variables_close(checker, 0);
}

void open_parameters(Checker *checker, const Declaration *declaration) {
  for (int32_t i = 0; i < declaration->parameters.count; i++) {
    Variable *parameter = declaration->parameters.items[i];
    parameter->hidden = parameter->name->variable;
    parameter->name->variable = parameter;
    PUSH(checker->arena, checker->variables, parameter);
  }
}

/* A func's type is that of its body, so whatever it mentions must be checked before it. */
static void find_mentions(Checker *checker, Declaration *from, const Node *node) {
  if (node->kind == NODE_CALL) note_dependency(checker, from, find_func(node->left), node->span);
  if (node->kind == NODE_NAME && !node->name->variable &&
      is_of(look_up(node, NAMESPACE_SHARED), ONLY(CONST) | ONLY(VARIABLE))) {
    note_dependency(checker, from, look_up(node, NAMESPACE_SHARED), node->span);
  }
  const int32_t end = node->kind == NODE_STAT ? 1 : CHILD_COUNT;
  for (int32_t i = node->kind == NODE_CALL || node->kind == NODE_PROPERTY; i < end; i++) {
    EACH_NODE (child, node->children[i]) find_mentions(checker, from, child);
  }
}

static void check_host_func(Checker *checker, Declaration *func) {
  func->body->is_constant = func->body->is_whole = false;
  if (func->parameters.count > SK_MAX_ARGUMENTS)
    report_error(checker->session, func->span, "this is past the limit of %d parameters for a host func",
                 SK_MAX_ARGUMENTS);
  if (func->type != TYPE_UNKNOWN && !(SINGLE_TYPES >> func->type & 1))
    report_error(checker->session, func->body->span, "a host func cannot give %s", describe_type(func->type));
}

static void check_global(Checker *checker, Declaration *global) {
  Session *session = checker->session;
  const Node *type_name = global->node->extra;
  const Type wanted =
      type_name ? check_type_name(checker, type_name, SINGLE_TYPES, checker->scope.where) : TYPE_UNKNOWN;
  if ((type_name && wanted == TYPE_UNKNOWN) || !check_constant(checker, global->body, wanted, &global->value)) return;
  global->type = type_name ? wanted : global->body->type;
  if (global->sort == SORT_CONST) return;
  if (global->type == TYPE_NOTHING) {
    add_help(session,
             report_error(session, global->span, "`nothing` does not say what `%s` will hold", global->name->text),
             "give it a type, as in `var %s: skill = nothing`", global->name->text);
    global->type = TYPE_UNKNOWN;
  } else if (!fits_32_bits(sk_fraction_round(global->value, ROUND_DOWN)) ||
             !fits_32_bits(sk_fraction_round(global->value, ROUND_UP))) {
    report_error(session, global->body->span, "overflow: this does not fit the 32 bits of a variable");
  }
}

static void check_definition(Checker *checker, Declaration *declaration) {
  declaration->dependencies.count = 0;
  if (declaration->sort == SORT_TABLE) check_table(checker, declaration);
  if (declaration->sort == SORT_TABLE && declaration->is_broken) declaration->type = TYPE_UNKNOWN;
  if (declaration->is_replaced || declaration->is_broken || declaration->sort == SORT_TABLE) return;
  const bool is_func = declaration->sort == SORT_FUNC;
  checker->scope = (Scope){.routine = declaration,
                           .where = describe_sorts(checker, 1U << declaration->sort),
                           .has_self = is_func,
                           .has_target = is_func};
  declaration->body = declaration->node->last;
  open_parameters(checker, declaration);
  if (is_func) declaration->type = check_expression(checker, declaration->body);
  if (!is_func) check_global(checker, declaration);
  if (declaration->node->is_host) check_host_func(checker, declaration);
  variables_close(checker, 0);
}

void check_funcs_and_consts(Checker *checker) {
  static const Sorts definitions = ONLY(FUNC) | ONLY(CONST) | ONLY(VARIABLE) | ONLY(TABLE);
  const Declarations *declared = &checker->model->declarations;
  for (int32_t i = 0; i < declared->count; i++) {
    Declaration *declaration = declared->items[i];
    if (is_of(declaration, ONLY(FUNC) | ONLY(SKILL) | ONLY(TABLE))) {
      declare_parameters(checker, declaration);
    } else if (declaration->node && declaration->sort != SORT_TEAM && declaration->node->right) {
      Diagnostic *error = report_error(checker->session, declaration->node->right->span,
                                       "only skills, funcs and tables take parameters");
      add_help(checker->session, error, "a parent follows a colon, as in `unit lyn: hero { }`");
    }
    if (declaration->sort == SORT_TABLE) read_table(checker, declaration);
    if (!is_of(declaration, definitions) || !declaration->node->last) continue;
    open_parameters(checker, declaration);
    find_mentions(checker, declaration, declaration->node->last);
    variables_close(checker, 0);
  }
  walk_dependencies(checker, definitions, check_definition);
}
