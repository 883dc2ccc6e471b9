/* Blocks and notes. */
#include "check/checker.h"

static void check_step(Checker *checker, Node *node, bool is_at_top);

static void check_lines(Checker *checker, Node *block, bool is_at_top) {
  const int32_t variables = checker->variables.count;
  const int32_t errors = checker->session->error_count;
  EACH_NODE (step, block->body) check_step(checker, step, is_at_top);
  if (checker->session->error_count == errors) warn_about_block(checker, block);
  variables_close(checker, variables);
}

void check_body(Checker *checker, Node *block) { check_lines(checker, block, true); }

static void check_probability(Checker *checker, Node *odds) {
  Session *session = checker->session;
  Fraction value = whole_fraction(0);
  if (!check_typed(checker, odds, TYPE_NUMBER)) return;
  const bool is_outside =
      peek_constant(checker, odds, &value) && (value.numerator < 0 || value.numerator > value.denominator);
  if (!is_outside && odds->kind != NODE_STAT) return;
  const char *text = span_text(session, odds->span);
  Diagnostic *error = report_error(session, odds->span,
                                   is_outside ? "a chance lies between 0%% and 100%%, and `%s` does not"
                                              : "`%s` is a whole number, so as a chance it would be never or always",
                                   text);
  if (odds->kind == NODE_PERCENT || value.numerator < 0) return;
  advise_writing(
      session, error,
      arena_format(checker->arena, odds->kind == NODE_ARITHMETIC && text[0] != '(' ? "(%s)%%" : "%s%%", text));
}

static void check_repeat(Checker *checker, Node *count) {
  if (count->kind != NODE_RANGE) {
    check_typed(checker, count, TYPE_NUMBER);
    return;
  }
  Fraction low;
  Fraction high;
  check_typed(checker, count->left, TYPE_NUMBER);
  check_typed(checker, count->right, TYPE_NUMBER);
  const Rounding rounding = checker->model->rounding;
  if (peek_constant(checker, count->left, &low) && peek_constant(checker, count->right, &high) &&
      sk_fraction_round(low, rounding) > sk_fraction_round(high, rounding)) {
    report_error(checker->session, count->span, "this range is empty: it ends below its start");
  }
}

static Variable *declare_named(Checker *checker, const Node *name, Type type) {
  check_variable_name(checker, name);
  return variable_declare(checker, name->name, name->span, type);
}

static void check_scoped(Checker *checker, Node *node, const Node *name, Node *step) {
  const int32_t variables = checker->variables.count;
  if (name) node->variable = declare_named(checker, name, TYPE_UNIT);
  check_step(checker, step, false);
  variables_close(checker, variables);
}

static bool can_change_event(const Checker *checker) {
  return is_of(checker->scope.routine, ONLY(HANDLER)) && event_has(checker->scope.routine->event, EVENT_IS_OFFER);
}

static void refuse(Checker *checker, Span span, const char *message, const char *help) {
  add_help(checker->session, report_error(checker->session, span, "%s", message), "%s", help);
}

static const char *const changeable_events =
    "only `dealing_damage`, `taking_damage`, `being_healed` and `gaining_status` come early enough";

static Type check_stat_assignment(Checker *checker, Node *node) {
  Declaration *stat = check_stat_place(checker, node->left);
  if (is_of(checker->scope.routine, ONLY(TACTIC))) {
    refuse(checker, node->span, "a tactic only chooses orders; it cannot change a stat",
           "do it in a skill or in a handler such as `on turn_start`");
  } else if (stat && stat->builtin >= STAT_X) {
    refuse(checker, node->left->span, "a unit's position cannot be assigned", "use `move` or `push`");
  } else if (stat) {
    note_use(checker, stat, USE_ASSIGNS);
    if (stat->builtin == STAT_HP) checker->scope.routine->raises |= 1U << EVENT_DEFEAT;
    PUSH(checker->arena, checker->stat_assignments, node);
  }
  return TYPE_NUMBER;
}

/* The type that the place takes. */
static Type check_place(Checker *checker, Node *node) {
  Node *place = node->left;
  if (place->kind == NODE_STAT) return check_stat_assignment(checker, node);
  if (place->kind == NODE_NAME && !place->name->variable && takes_property(place, checker->scope.routine->sort)) {
    report_assigned_property(checker, node);
    return TYPE_UNKNOWN;
  }
  if (check_expression(checker, place) == TYPE_UNKNOWN) return TYPE_UNKNOWN;
  const char *message =
      arena_format(checker->arena, "`%s` cannot be changed", span_text(checker->session, place->span));
  if (place->kind == NODE_NAME && place->variant == BUILTIN_AMOUNT) {
    if (!can_change_event(checker))
      refuse(checker, place->span, "it is too late to change `amount` here", changeable_events);
  } else if (place->variable && !place->variable->is_mutable) {
    refuse(checker, place->span, message, "only a name made with `var`, rather than `let`, can be assigned");
  } else if (!place->variable) {
    refuse(checker, place->span, message,
           "what can be assigned is a `var`, `amount`, or a unit's stat such as `self.hp`");
  } else if (node->variant != PLAIN_ASSIGNMENT && place->type != TYPE_NUMBER) {
    refuse(checker, place->span, "only a number can be added to or multiplied", "assign it with `=`");
  }
  return place->type;
}

static void check_measure(Checker *checker, Node *node, bool is_at_top) {
  Declaration *routine = checker->scope.routine;
  if (!is_at_top || !is_of(routine, ENCOUNTER_SORTS)) {
    refuse(checker, node->span, "a measure belongs among the steps of an encounter or a test, outside any block",
           "keep the value in a `var` or a stat, and measure that at the end");
    return;
  }
  const void *key[] = {routine, node->left->name};
  node->variant = routine->measure_count++;
  if (map_entry(checker->arena, &checker->measures, key, sizeof key)->number++ > 0) {
    report_error(checker->session, node->left->span, "there is already a measure named `%s`", node->left->name->text);
  }
  if (node->right == checker->request->given) {
    check_typed(checker, node->right, TYPE_BOOL);
  } else if (check_expression(checker, node->right) > TYPE_BOOL)
    report_error(checker->session, node->right->span, "a measure is a number, or true or false");
  if (!node->extra) return;
  if (routine->sort != SORT_TEST)
    refuse(checker, node->extra->span, "only a test can expect something of a measure",
           "write `test \"title\": ENCOUNTER { }`");
  Node *ends[] = {node->extra->kind == NODE_RANGE ? node->extra->left : node->extra,
                  node->extra->kind == NODE_RANGE ? node->extra->right : NULL};
  Fraction values[2] = {{0, 1}, {0, 1}};
  if (!check_constant(checker, ends[0], TYPE_UNKNOWN, &values[0]) ||
      (ends[1] && !check_constant(checker, ends[1], TYPE_NUMBER, &values[1])))
    return;
  if (ends[1] && sk_fraction_compare(values[0], values[1]) > 0)
    report_error(checker->session, node->extra->span, "this range is empty: it ends below its start");
  for (int32_t i = 0; i < 2 && ends[i]; i++) ends[i]->number = values[i];
}

static void check_is_in_test(Checker *checker, const Node *node) {
  if (!is_of(checker->scope.routine, ONLY(TEST)))
    refuse(checker, node->span, "`expect` belongs in the steps of a test", "write `test \"title\" { }`");
}

static bool adds_text(const Node *node) {
  if (node->kind != NODE_ARITHMETIC || node->variant != OPERATION_ADD) return false;
  return node->left->kind == NODE_STRING || node->right->kind == NODE_STRING || adds_text(node->left);
}

static void check_note(Checker *checker, Node *node, bool is_at_top) {
  switch (node->kind) {
  case NODE_LET:
    node->variable = declare_named(checker, node->left, check_expression(checker, node->right));
    node->variable->is_mutable = node->variant;
    break;
  case NODE_ASSIGN: {
    const int32_t errors = checker->session->error_count;
    const Type type = check_place(checker, node);
    if (checker->session->error_count == errors) check_typed(checker, node->right, type);
    break;
  }
  case NODE_REQUIRE:
    if (is_of(checker->scope.routine, ENCOUNTER_SORTS))
      refuse(checker, node->span, "`require` cannot stop an encounter's steps", "use `if`, or `expect` in a test");
    check_typed(checker, node->left, TYPE_BOOL);
    break;
  case NODE_SAY:
    EACH_NODE (part, node->left) {
      if (adds_text(part)) {
        refuse(checker, part->span, "text cannot be joined with `+`",
               "put commas between the parts: `say \"took\", dealt, \"hp\"`");
      } else if (part->kind != NODE_STRING) {
        check_expression(checker, part);
      }
    }
    break;
  case NODE_CANCEL:
    if (!can_change_event(checker)) refuse(checker, node->span, "there is nothing to cancel here", changeable_events);
    break;
  case NODE_EXPECT:
    check_is_in_test(checker, node);
    check_typed(checker, node->left, TYPE_BOOL);
    break;
  case NODE_EXPECT_RESULT:
    check_is_in_test(checker, node);
    check_lines(checker, node->body, false);
    break;
  case NODE_MEASURE: check_measure(checker, node, is_at_top); break;
  case NODE_PAUSE:
  case NODE_BROKEN: break;
  default:
    refuse(checker, node->left->span, "this cannot stand among the steps of a block",
           "properties, modifiers, handlers and teams go directly inside their declaration");
  }
}

static void check_step(Checker *checker, Node *node, bool is_at_top) {
  switch (node->kind) {
  case NODE_BLOCK: check_lines(checker, node, false); break;
  case NODE_IF:
  case NODE_CHANCE:
    if (node->kind == NODE_IF) check_typed(checker, node->condition, TYPE_BOOL);
    if (node->kind == NODE_CHANCE) check_probability(checker, node->condition);
    check_step(checker, node->body, false);
    if (node->otherwise) check_step(checker, node->otherwise, false);
    warn_about_branch(checker, node);
    break;
  case NODE_CHOOSE:
    EACH_NODE (arm, node->body) {
      check_typed(checker, arm->condition, TYPE_NUMBER);
      check_scoped(checker, arm, NULL, arm->body);
    }
    break;
  case NODE_REPEAT:
    check_repeat(checker, node->condition);
    check_step(checker, node->body, false);
    break;
  case NODE_FOR:
    check_typed(checker, node->condition, TYPE_UNITS);
    check_scoped(checker, node, node->otherwise, node->body);
    break;
  case NODE_VERB: check_verb(checker, node); break;
  default: check_note(checker, node, is_at_top);
  }
}
