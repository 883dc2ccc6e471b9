/* Calls of funcs and built-in functions, parameters, and the funcs and consts themselves. */
#include "check/checker.h"

#include <string.h>

typedef struct {
  const char *word, *signature;
  Builtin builtin;
  Type type;
} Function;

#define BUILTIN_FUNCTION(name, word, type, signature) {#word, signature, BUILTIN_##name, TYPE_##type},

static const Function functions[] = {BUILTIN_FUNCTIONS(BUILTIN_FUNCTION)};

static const Function *find_function(const char *word) {
  for (int32_t i = 0; i < COUNT_OF(functions); i++) {
    if (strcmp(functions[i].word, word) == 0) return &functions[i];
  }
  return NULL;
}

const char *describe_parameters(Arena *arena, const char *function) {
  static const char letters[] = "nuskFSKIT";
  static const char *const words[] = {"NUMBER", "UNIT",  "SET",  "it.STAT", "UNIT.STAT",
                                      "STATUS", "SKILL", "ITEM", "TEAM"};
  const Function *found = find_function(function);
  if (!found) return NULL;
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

static void check_builtin_argument(Checker *checker, char letter, Node *argument) {
  switch (letter) {
  case 'n': check_typed(checker, argument, TYPE_NUMBER); break;
  case 'u': check_typed(checker, argument, TYPE_UNIT); break;
  case 's': check_typed(checker, argument, TYPE_UNITS); break;
  case 'k': check_with_it(checker, argument, TYPE_NUMBER); break;
  case 'S': resolve(checker, argument, ONLY(STATUS)); break;
  case 'K': resolve(checker, argument, ONLY(SKILL)); break;
  case 'I': resolve(checker, argument, ONLY(ITEM) | ONLY(KIND)); break;
  case 'T': resolve(checker, argument, ONLY(TEAM)); break;
  default:
    if (argument->kind == NODE_STAT) {
      check_stat_place(checker, argument);
    } else {
      report_error(checker->session, argument->span, "`base` takes a unit's stat, as in `base(self.power)`");
    }
  }
}

static Type check_builtin_call(Checker *checker, Node *node, const Function *function) {
  const char *signature = function->signature;
  const int32_t listed = (int32_t)strcspn(signature, "+?");
  const int32_t given = node_count(node->right);
  if (given < listed - (signature[listed] == '?') || (given > listed && signature[listed] != '+')) {
    Diagnostic *error =
        report_error(checker->session, node->left->span, "`%s` takes %d value%s%s, but has %d here", function->word,
                     listed, listed == 1 ? "" : "s", signature[listed] == '+' ? " or more" : "", given);
    add_help(checker->session, error, "write `%s(%s)`%s", function->word,
             describe_parameters(checker->arena, function->word),
             function->builtin == BUILTIN_RANDOM && given == 0 ? ", or `chance 30% { }` for a probability" : "");
    return TYPE_UNKNOWN;
  }
  const Builtin builtin = function->builtin;
  const bool keeps_fractions =
      builtin <= BUILTIN_ABS || builtin == BUILTIN_MOD || builtin == BUILTIN_CLAMP || builtin == BUILTIN_SUM;
  node->variant = (int32_t)builtin;
  node->is_constant = builtin <= BUILTIN_CLAMP;
  node->is_whole = true;
  node->rolls = builtin >= BUILTIN_RANDOM && builtin <= BUILTIN_PICK;
  int32_t position = 0;
  EACH_NODE (argument, node->right) {
    check_builtin_argument(checker, signature[lesser(position++, listed - 1)], argument);
    node->is_constant &= argument->is_constant;
    node->is_whole &= !keeps_fractions || argument->is_whole || argument->type != TYPE_NUMBER;
    node->rolls |= argument->rolls;
  }
  Declaration *routine = checker->scope.routine;
  if (builtin == BUILTIN_SOURCE_OF && routine) routine->uses_source = true;
  if (builtin == BUILTIN_CAN_CAST) note_checks_of(checker, node->right->next->declaration, node->span);
  for (BuiltinStat stat = STAT_MIN_RANGE; builtin == BUILTIN_REACHES && stat <= STAT_MAX_RANGE; stat++) {
    note_dependency(checker, routine, checker->model->stats[stat], node->span);
  }
  return function->type;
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
  node->is_constant = func->body->is_constant;
  node->is_whole = func->body->is_whole;
  node->rolls = func->body->rolls;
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
  if (!is_of(found, ONLY(FUNC))) found = name->name->standard[NAMESPACE_SHARED];
  return is_of(found, ONLY(FUNC)) ? found : NULL;
}

Type check_call(Checker *checker, Node *node) {
  Declaration *func = find_func(node->left);
  if (func) return check_func_call(checker, node, func);
  const Function *function = find_function(node->left->name->text);
  if (function) return check_builtin_call(checker, node, function);
  Guess guess = guess_start(checker->session, node->left->name->text);
  for (int32_t i = 0; i < COUNT_OF(functions); i++) guess_consider(&guess, functions[i].word);
  report_unknown(checker, node->left, ONLY(FUNC), "a func", guess);
  return TYPE_UNKNOWN;
}

static Type parameter_type(Checker *checker, const Node *name) {
  static const char *const words[] = {
      [TYPE_NUMBER] = "number", [TYPE_BOOL] = "bool", [TYPE_UNIT] = "unit", [TYPE_UNITS] = "units"};
  if (!name) return TYPE_NUMBER;
  Guess guess = guess_start(checker->session, name->name->text);
  for (Type type = TYPE_NUMBER; type <= TYPE_UNITS; type++) {
    if (strcmp(words[type], guess.wanted) == 0) return type;
    guess_consider(&guess, words[type]);
  }
  Diagnostic *error = report_error(checker->session, name->span, "`%s` is not a type", name->name->text);
  if (!advise_guess(checker->session, error, &guess))
    add_help(checker->session, error, "a parameter is `bool`, `unit` or `units`, or a number if no type is given");
  return TYPE_UNKNOWN;
}

static void declare_parameters(Checker *checker, Declaration *declaration) {
  checker->scope = (Scope){.routine = declaration};
  EACH_NODE (parameter, declaration->node->right) {
    const Node *name = parameter->left;
    if (name->name->variable)
      report_error(checker->session, name->span, "there is already a parameter named `%s`", name->name->text);
    check_variable_name(checker, name);
    Variable *variable = variable_declare(checker, name->name, name->span, parameter_type(checker, parameter->right));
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
  if (node->kind == NODE_NAME && !node->name->variable && is_of(look_up(node, NAMESPACE_SHARED), ONLY(CONST))) {
    note_dependency(checker, from, look_up(node, NAMESPACE_SHARED), node->span);
  }
  const int32_t end = node->kind == NODE_STAT || node->kind == NODE_RELATION ? 1 : CHILD_COUNT;
  for (int32_t i = node->kind == NODE_CALL; i < end; i++) {
    EACH_NODE (child, node->children[i]) find_mentions(checker, from, child);
  }
}

static void check_definition(Checker *checker, Declaration *declaration) {
  declaration->dependencies.count = 0;
  if (declaration->is_replaced || declaration->is_broken) return;
  const bool is_func = declaration->sort == SORT_FUNC;
  checker->scope = (Scope){declaration, is_func ? "a func" : "a const", is_func, is_func, 0};
  declaration->body = declaration->node->last;
  open_parameters(checker, declaration);
  if (is_func) {
    declaration->type = check_expression(checker, declaration->body);
  } else if (check_constant(checker, declaration->body, TYPE_UNKNOWN, &declaration->value)) {
    declaration->type = declaration->body->type;
  }
  variables_close(checker, 0);
}

void check_funcs_and_consts(Checker *checker) {
  const Declarations *declared = &checker->model->declarations;
  for (int32_t i = 0; i < declared->count; i++) {
    Declaration *declaration = declared->items[i];
    if (is_of(declaration, ONLY(FUNC) | ONLY(SKILL))) {
      declare_parameters(checker, declaration);
    } else if (declaration->node && declaration->sort != SORT_TEAM && declaration->node->right) {
      Diagnostic *error =
          report_error(checker->session, declaration->node->right->span, "only skills and funcs take parameters");
      add_help(checker->session, error, "a parent follows a colon, as in `unit lyn: hero { }`");
    }
    if (!is_of(declaration, ONLY(FUNC) | ONLY(CONST))) continue;
    open_parameters(checker, declaration);
    find_mentions(checker, declaration, declaration->node->last);
    variables_close(checker, 0);
  }
  walk_dependencies(checker, ONLY(FUNC) | ONLY(CONST), check_definition);
}
