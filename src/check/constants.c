/* Working out constants at compile time. A bool is 1 or 0. */
#include "base/limits.h"
#include "check/checker.h"

#include <inttypes.h>

enum { MAX_EVALUATION_DEPTH = 3 * MAX_DEPTH, PEEK_STEPS = 200, NODES_IN_A_STEP = 4 };

typedef struct {
  Checker *checker;
  int64_t nodes_left;
  int32_t depth;
  int32_t base; /* of the running func's arguments, in the checker's stack of them */
  const Node *culprit;
  const char *problem; /* NULL if an earlier error is the cause */
  bool is_past_limit;
} Evaluation;

static Fraction evaluate(Evaluation *evaluation, const Node *node);

static Fraction fail(Evaluation *evaluation, const Node *node, const char *problem) {
  if (!evaluation->culprit) {
    evaluation->culprit = node;
    evaluation->problem = problem;
  }
  return whole_fraction(1);
}

static Fraction apply(Evaluation *evaluation, const Node *node, Operation operation, Fraction left, Fraction right) {
  const Arithmetic problem = sk_fraction_apply(operation, left, right, &left);
  return problem == ARITHMETIC_OK ? left : fail(evaluation, node, sk_arithmetic_message(problem));
}

static Fraction look_up_entry(Evaluation *evaluation, const Node *node) {
  const Table *table = node->declaration->table;
  int32_t places[] = {1, 1};
  int32_t axis = 0;
  for (const Node *key = node->right; key && axis < COUNT_OF(places); key = key->next, axis++)
    places[axis] =
        table_place(table, axis, sk_fraction_round(evaluate(evaluation, key), evaluation->checker->model->rounding));
  const Fraction entry = table_entry(table, places[0], places[1]);
  if (entry.denominator) return entry;
  Checker *checker = evaluation->checker;
  return fail(evaluation, node,
              arena_format(checker->arena, "the table has no entry for `%s`, and no `default`",
                           span_text(checker->session, node->span)));
}

static Fraction make_cell(Evaluation *evaluation, const Node *node) {
  const Rounding rounding = evaluation->checker->model->rounding;
  const int64_t x = sk_fraction_round(evaluate(evaluation, node->left), rounding);
  const int64_t y = sk_fraction_round(evaluate(evaluation, node->right), rounding);
  return whole_fraction(is_index(x, MAX_MAP_SIDE) && is_index(y, MAX_MAP_SIDE) ? 1 + x + y * CELL_KEY_STRIDE : 0);
}

static Fraction take_power(Evaluation *evaluation, const Node *node, Fraction value) {
  const Fraction exponent = node->right->next ? evaluate(evaluation, node->right->next) : whole_fraction(0);
  int64_t root = 0;
  if (exponent.denominator != 1)
    return fail(evaluation, node->right->next, "a power must be a whole number; for a square root, write `sqrt`");
  const Arithmetic problem = node->variant == BUILTIN_POW ? sk_fraction_power(value, exponent.numerator, &value)
                                                          : sk_fraction_root(value, &root);
  if (problem != ARITHMETIC_OK) return fail(evaluation, node, sk_arithmetic_message(problem));
  return node->variant == BUILTIN_POW
             ? value
             : apply(evaluation, node, OPERATION_DIVIDE, whole_fraction(root), whole_fraction(MILLION));
}

static Fraction call_func(Evaluation *evaluation, const Node *node) {
  Checker *checker = evaluation->checker;
  const int32_t outer = evaluation->base;
  const int32_t base = checker->arguments.count;
  EACH_NODE (argument, node->right) {
    const Fraction value = evaluate(evaluation, argument);
    PUSH(checker->arena, checker->arguments, value);
  }
  evaluation->base = base;
  const Fraction result = evaluate(evaluation, node->declaration->body);
  evaluation->base = outer;
  checker->arguments.count = base;
  return result;
}

static Fraction call_builtin(Evaluation *evaluation, const Node *node) {
  Fraction value = evaluate(evaluation, node->right);
  switch (node->variant) {
  case BUILTIN_ABS:
    return value.numerator < 0 ? apply(evaluation, node, OPERATION_SUBTRACT, whole_fraction(0), value) : value;
  case BUILTIN_POW:
  case BUILTIN_SQRT: return take_power(evaluation, node, value);
  case BUILTIN_FLOOR: return whole_fraction(sk_fraction_round(value, ROUND_DOWN));
  case BUILTIN_CEIL: return whole_fraction(sk_fraction_round(value, ROUND_UP));
  case BUILTIN_NEAREST: return whole_fraction(sk_fraction_round(value, ROUND_NEAREST));
  case BUILTIN_MOD: return apply(evaluation, node, OPERATION_MODULO, value, evaluate(evaluation, node->right->next));
  default: break;
  }
  EACH_NODE (argument, node->right->next) {
    const bool raises = node->variant == BUILTIN_MAX || (node->variant == BUILTIN_CLAMP && argument->next);
    const Fraction other = evaluate(evaluation, argument);
    if (sk_fraction_compare(other, value) == (raises ? 1 : -1)) value = other;
  }
  return value;
}

static Fraction evaluate_node(Evaluation *evaluation, const Node *node) {
  if (node->kind <= NODE_BOOLEAN) return node->number;
  if (node->variable) return evaluation->checker->arguments.items[evaluation->base + node->variable->index];
  if (node->kind == NODE_NAME && node->declaration)
    return named_by(node) ? whole_fraction(node->declaration->order + 1) : node->declaration->value;
  if (node->kind == NODE_NAME || node->kind == NODE_NOBODY) return whole_fraction(0);
  if (node->kind == NODE_CELL) return make_cell(evaluation, node);
  if (node->kind == NODE_CALL)
    return (!node->declaration ? call_builtin : node->declaration->table ? look_up_entry : call_func)(evaluation, node);
  const Fraction left = evaluate(evaluation, node->left);
  switch (node->kind) {
  case NODE_NEGATE: return apply(evaluation, node, OPERATION_SUBTRACT, whole_fraction(0), left);
  case NODE_PERCENT: return apply(evaluation, node, OPERATION_DIVIDE, left, whole_fraction(100));
  case NODE_NOT: return whole_fraction(!left.numerator);
  case NODE_AND: return left.numerator ? evaluate(evaluation, node->right) : left;
  case NODE_OR: return left.numerator ? left : evaluate(evaluation, node->right);
  case NODE_CONDITIONAL: return evaluate(evaluation, left.numerator ? node->body : node->otherwise);
  case NODE_ARITHMETIC:
    return apply(evaluation, node, (Operation)node->variant, left, evaluate(evaluation, node->right));
  default:
    return whole_fraction(
        comparison_holds((Comparison)node->variant, sk_fraction_compare(left, evaluate(evaluation, node->right))));
  }
}

static Fraction evaluate(Evaluation *evaluation, const Node *node) {
  if (evaluation->culprit || node->type == TYPE_UNKNOWN) return fail(evaluation, node, NULL);
  if (--evaluation->nodes_left < 0 || evaluation->depth >= MAX_EVALUATION_DEPTH) {
    evaluation->is_past_limit = true;
    return fail(evaluation, node, NULL);
  }
  evaluation->depth++;
  const Fraction value = evaluate_node(evaluation, node);
  evaluation->depth--;
  return value;
}

bool peek_constant(Checker *checker, const Node *node, Fraction *value) {
  if (!node->is_constant) return false;
  Evaluation evaluation = {.checker = checker, .nodes_left = PEEK_STEPS};
  *value = evaluate(&evaluation, node);
  return !evaluation.culprit;
}

bool evaluate_constant(Checker *checker, const Node *node, Fraction *value) {
  Session *session = checker->session;
  /* These two are constants only on their own: whether a cell is on the map depends on the fight. */
  const bool is_fixed =
      node->kind == NODE_NOBODY || (node->kind == NODE_CELL && node->left->is_constant && node->right->is_constant);
  if (!node->is_constant && !is_fixed) {
    Diagnostic *error =
        report_error(session, node->span, "this must be known before the fight, but `%s` %s",
                     span_text(session, node->span), node->rolls ? "rolls dice" : "depends on the fight");
    add_help(session, error,
             is_of(checker->scope.routine, ONLY(CONST))
                 ? "make it a `func`, which is worked out at each use"
                 : "use numbers and consts here; a `modify` or an `on spawned` handler can do more");
    return false;
  }
  const int64_t limit = checker->model->max_steps;
  Evaluation evaluation = {.checker = checker,
                           .nodes_left = lesser(limit, INT64_MAX / NODES_IN_A_STEP) * NODES_IN_A_STEP + PEEK_STEPS};
  *value = evaluate(&evaluation, node);
  if (evaluation.is_past_limit && evaluation.nodes_left < 0) {
    report_fatal(session, node->span, "this is past the work limit of %" PRId64 " steps in one constant (--max-steps)",
                 limit);
  }
  if (evaluation.is_past_limit)
    report_fatal(session, node->span,
                 "this is past the limit of 6,000 for the depth of one constant, with the funcs it calls");
  if (evaluation.problem) report_error(session, evaluation.culprit->span, "%s", evaluation.problem);
  return !evaluation.culprit;
}

bool check_constant(Checker *checker, Node *node, Type type, Fraction *value) {
  const int32_t errors = checker->session->error_count;
  return check_typed(checker, node, type) && checker->session->error_count == errors &&
         evaluate_constant(checker, node, value);
}

bool check_whole_constant(Checker *checker, Node *node, int32_t least, int32_t most, int32_t *value) {
  Session *session = checker->session;
  Fraction number;
  char text[FRACTION_TEXT_SIZE];
  if (!check_constant(checker, node, TYPE_NUMBER, &number)) return false;
  sk_fraction_format(number, text);
  if (number.denominator != 1) {
    Diagnostic *error = report_error(session, node->span, "this must be a whole number, but it is %s", text);
    if (session->files.items[node->span.file].is_sheet && number.numerator > 0 && number.numerator < number.denominator)
      add_help(session, error, "if it is a percentage, show the column as one: `95%%` is read as 95");
    if (node->kind != NODE_PERCENT) return false;
    const char *points = span_text(session, node->left->span);
    add_help(session, error, "keep it as `%s`, and put the `%%` where it is used: `chance self.crit%%`", points);
    add_fix(error, node->span, points);
  } else if (!fits_32_bits(number.numerator)) {
    report_error(session, node->span, "overflow: %s does not fit the limit of 32 bits", text);
  } else if (number.numerator < least) {
    report_error(session, node->span, "this must be at least %d, but it is %s", least, text);
  } else if (number.numerator > most) {
    report_error(session, node->span, "%s is past the limit of %d here", text, most);
  } else {
    *value = (int32_t)number.numerator;
    return true;
  }
  return false;
}
