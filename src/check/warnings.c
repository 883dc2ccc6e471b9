/* Warnings: legal scripts that are very likely mistakes. When in doubt, these say nothing. */
#include "check/checker.h"

#include <string.h>

bool looks_like_a_range(const Node *node) {
  return node->kind == NODE_ARITHMETIC && node->variant == OPERATION_SUBTRACT && node->left->kind == NODE_NUMBER &&
         node->right->kind == NODE_NUMBER && sk_fraction_compare(node->left->number, node->right->number) < 0;
}

static bool is_bare_percent(const Node *node) { return node->kind == NODE_PERCENT && node->left->kind == NODE_NUMBER; }

static void warn_about_percent(Checker *checker, const Node *percent) {
  const char *text = span_text(checker->session, percent->span);
  char value[FRACTION_TEXT_SIZE];
  Fraction share;
  if (!peek_constant(checker, percent, &share) || share.numerator == 0) return;
  Diagnostic *warning = report_warning(checker->session, WARNING_BARE_PERCENT, percent->span,
                                       "`%s` alone is just the number %s, not a share of anything", text,
                                       sk_fraction_format(share, value));
  add_help(checker->session, warning, "say what it is a share of, as in `%s * target.max_hp`", text);
}

void warn_about_amount(Checker *checker, const Node *amount) {
  Session *session = checker->session;
  if (is_bare_percent(amount)) warn_about_percent(checker, amount);
  if (!looks_like_a_range(amount) || span_after(amount->left->span).offset + 1 != amount->right->span.offset) return;
  advise_writing(session,
                 report_warning(session, WARNING_MINUS_FOR_RANGE, amount->span,
                                "`%s` is a subtraction that comes out below 0, not a range",
                                span_text(session, amount->span)),
                 arena_format(checker->arena, "random(%s, %s)", span_text(session, amount->left->span),
                              span_text(session, amount->right->span)));
}

void warn_about_comparison(Checker *checker, const Node *node) {
  if (node->left->kind == NODE_STAT && node->left->type == TYPE_NUMBER && is_bare_percent(node->right))
    warn_about_percent(checker, node->right);
}

void warn_about_verb(Checker *checker, const Node *node, bool amount_mentions_target) {
  Session *session = checker->session;
  const Verb *verb = node->verb;
  if (verb->amount && verb_has(node->variant, VERB_CHANGES_HP)) warn_about_amount(checker, verb->amount);
  if (amount_mentions_target && verb->object && verb->object->type == TYPE_UNITS) {
    Diagnostic *warning =
        report_warning(session, WARNING_TARGET_IN_SET, verb->amount->span,
                       "this amount is worked out once, from `target`, not from each unit of the set");
    add_help(
        session, warning,
        "for an amount of each one's own, write `for foe in %s { }`; if one amount is meant, name it first with `let`",
        span_text(session, verb->object->span));
  }
  Fraction stacks;
  if (node->variant != VERB_APPLY || !verb->subject || !verb->amount || !peek_constant(checker, verb->amount, &stacks))
    return;
  const int32_t most = property_number(verb->subject, PROPERTY_MAX_STACKS, 1);
  if (sk_fraction_round(stacks, ROUND_DOWN) <= most) return;
  Diagnostic *warning = report_warning(session, WARNING_STACKS_PAST_MAX, verb->amount->span,
                                       "`%s` holds at most %d stack%s, so the rest are lost", name_of(verb->subject),
                                       most, most == 1 ? "" : "s");
  add_help(session, warning,
           "raise the status's `max_stacks`; or, if this is meant as a duration, write `for %s turns`",
           span_text(session, verb->amount->span));
}

static bool is_literal(const Node *node, bool truth) {
  return node->kind == NODE_BOOLEAN && (node->number.numerator != 0) == truth;
}

static bool always_succeeds(const Node *step) {
  return step->kind == NODE_BLOCK && (step->variant == BLOCK_TRY || (!step->body && step->variant != BLOCK_FIRST));
}

void warn_about_block(Checker *checker, const Node *block) {
  const char *reason = NULL;
  EACH_NODE (step, block->body) {
    if (reason && step->kind != NODE_BROKEN) {
      report_warning(checker->session, WARNING_UNREACHABLE, step->span, "this can never run: %s", reason);
      return;
    }
    if (step->kind == NODE_CANCEL) reason = "the `cancel` before it ends the handler";
    if (step->kind == NODE_REQUIRE && is_literal(step->left, false)) reason = "the `require` before it always stops";
    if (block->variant == BLOCK_FIRST && always_succeeds(step))
      reason = "the step before it always succeeds, and `first` stops there";
  }
}

/* A condition that names a const is a switch for the designer, so only literals count. */
void warn_about_branch(Checker *checker, const Node *branch) {
  const Node *condition = branch->condition;
  const Node *literal = condition->kind == NODE_PERCENT ? condition->left : condition;
  Fraction value;
  if (literal->kind > NODE_BOOLEAN || !peek_constant(checker, condition, &value) || value.denominator != 1) return;
  const Node *skipped = value.numerator == 0 ? branch->body : branch->otherwise;
  if (!skipped || !is_index(value.numerator, 2) || (skipped->kind == NODE_BLOCK && !skipped->body)) return;
  report_warning(checker->session, WARNING_UNREACHABLE, condition->span, "with `%s` here, %s can never run",
                 span_text(checker->session, condition->span), value.numerator == 0 ? "the body" : "the `else`");
}

static bool reads_place(Checker *checker, const Node *node, const Node *place) {
  if (node->kind == NODE_CALL && node->variant == BUILTIN_BASE) return false;
  if (node->kind == NODE_STAT && node->declaration == place->declaration &&
      strcmp(span_text(checker->session, node->left->span), span_text(checker->session, place->left->span)) == 0) {
    return true;
  }
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    EACH_NODE (child, node->children[i]) {
      if (reads_place(checker, child, place)) return true;
    }
  }
  return false;
}

static void warn_about_assignment(Checker *checker, const Node *node) {
  const Declaration *stat = node->left->declaration;
  if (node->variant != PLAIN_ASSIGNMENT || !stat->is_modified || !reads_place(checker, node->right, node->left)) return;
  const char *place = span_text(checker->session, node->left->span);
  Diagnostic *warning = report_warning(
      checker->session, WARNING_MODIFIED_STAT, node->span,
      "this reads `%s` with its modifiers and stores that as its base, so they become permanent", stat->name->text);
  add_help(checker->session, warning, "use `+=`, `-=` or `*=`, or read `base(%s)`", place);
}

static void warn_about_hiding(Checker *checker, const Declaration *declaration) {
  const Declaration *standard = declaration->name->standard[namespace_of(declaration->sort)];
  if (!standard || standard == declaration || standard->sort != declaration->sort) return;
  /* Scripts older than these may have their names. */
  if (standard->order > checker->model->standard_tactic->order) return;
  Diagnostic *warning =
      report_warning(checker->session, WARNING_HIDES_STANDARD, declaration->span,
                     "this hides the standard %s `%s` from your files, but the standard rules still use their own",
                     sort_word(declaration->sort), declaration->name->text);
  add_help(checker->session, warning,
           "put `override` before it to replace that one everywhere, or choose another name");
  add_fix(warning, span_before(declaration->node->span), "override ");
}

/* A file of skills alone may be meant for importing, so pools count only once there is an encounter. */
static void warn_about_pools(Checker *checker) {
  if (checker->counts[SORT_ENCOUNTER] + checker->counts[SORT_TEST] == 0) return;
  const int32_t used = ++checker->walk;
  const int32_t filled = ++checker->walk;
  for (int32_t i = 0; i < checker->model->everything.count; i++) {
    const Declaration *user = checker->model->everything.items[i];
    for (int32_t j = 0; j < user->uses.count; j++) {
      const Use use = user->uses.items[j];
      Declaration *stat = use.declaration;
      if (stat->sort == SORT_POOL && stat->mark != filled) stat->mark = used;
      if (stat->sort == SORT_STAT && stat->partner &&
          (use.kind == USE_ASSIGNS || is_of(user, UNIT_SORTS) || stat->is_modified))
        stat->partner->mark = filled;
    }
  }
  for (int32_t i = 0; i < checker->model->everything.count; i++) {
    const Declaration *pool = checker->model->everything.items[i];
    if (pool->mark != used) continue;
    Diagnostic *warning = report_warning(checker->session, WARNING_EMPTY_POOL, pool->span,
                                         "no unit has a maximum for `%s`, so it is always 0", pool->name->text);
    add_help(checker->session, warning, "give a class or a unit some, as in `%s: 10`", pool->name->text);
  }
}

void warn_about_program(Checker *checker) {
  for (int32_t i = 0; i < checker->stat_assignments.count; i++)
    warn_about_assignment(checker, checker->stat_assignments.items[i]);
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    const Declaration *declaration = checker->model->declarations.items[i];
    if (is_of(declaration, ONLY(FUNC) | ONLY(ROLE) | ONLY(TACTIC))) warn_about_hiding(checker, declaration);
  }
  warn_about_pools(checker);
}
