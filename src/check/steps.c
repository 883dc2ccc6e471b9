/* Blocks and notes. */
#include "check/checker.h"

#include <string.h>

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
  if (!is_outside && (odds->kind != NODE_STAT || !odds->is_whole)) return;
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

static void check_scoped(Checker *checker, Node *node, const Node *name, Type type) {
  const int32_t variables = checker->variables.count;
  if (name) node->variable = declare_named(checker, name, type);
  check_step(checker, node->body, false);
  variables_close(checker, variables);
}

static bool is_in_event(const Checker *checker, EventFlag flag) {
  return is_of(checker->scope.routine, ONLY(HANDLER)) && event_has(checker->scope.routine->event, flag);
}

static void refuse(Checker *checker, Span span, const char *message, const char *help) {
  add_help(checker->session, report_error(checker->session, span, "%s", message), "%s", help);
}

static const char *const changeable_events =
    "only `dealing_damage`, `taking_damage`, `being_healed` and `gaining_status` come early enough";

static bool is_in_tactic(Checker *checker, const Node *node, const char *message) {
  if (!is_of(checker->scope.routine, ONLY(TACTIC))) return false;
  refuse(checker, node->span, message, "do it in a skill or in a handler such as `on turn_start`");
  return true;
}

static Type check_stat_assignment(Checker *checker, Node *node) {
  static const char *const ways[PART_COUNT] = {
      [PART_TEAM] = "use `join`",
      [PART_CLASS] = "a unit keeps its class; `summon` another, or keep a class in a stat",
      [PART_WIELDED] = "use `equip`",
      [PART_CELL] = "use `move`, `push` or `place`",
      [PART_TERRAIN] = "use `lay`",
      [PART_UNIT] = "use `place`"};
  Node *place = node->left;
  place->type = check_dot(checker, place);
  Declaration *stat = place->declaration;
  if (place->type == TYPE_UNKNOWN ||
      is_in_tactic(checker, node, "a tactic only chooses orders; it cannot change a stat"))
    return TYPE_UNKNOWN;
  const char *message =
      arena_format(checker->arena, "`%s` cannot be assigned", span_text(checker->session, place->span));
  if (!stat) {
    refuse(checker, place->span, message, ways[place->variant]);
  } else if (is_coordinate(stat)) {
    refuse(checker, place->span, "a unit's position cannot be assigned", ways[PART_CELL]);
  } else if (stat->sort == SORT_PILE) {
    refuse(checker, place->span, message, "a pile changes by `put`, `take` and `draw`");
  } else if (place->left->type != TYPE_UNIT) {
    refuse(checker, place->span, message,
           "only a unit's stats change; those of a skill, status, item, terrain or class are constants");
  } else {
    note_use(checker, stat, USE_ASSIGNS);
    if (stat->builtin == STAT_HP) checker->scope.routine->raises |= 1U << EVENT_DEFEAT;
    PUSH(checker->arena, checker->stat_assignments, node);
  }
  return place->type;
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
    if (!is_in_event(checker, EVENT_IS_OFFER))
      refuse(checker, place->span, "it is too late to change `amount` here", changeable_events);
  } else if (place->variable && !place->variable->is_mutable) {
    refuse(checker, place->span, message, "only a name made with `var`, rather than `let`, can be assigned");
  } else if (is_of(place->declaration, ONLY(VARIABLE))) {
    is_in_tactic(checker, node, "a tactic only chooses orders; it cannot change a variable of the battle");
  } else if (!place->variable) {
    refuse(checker, place->span, message,
           "what can be assigned is a `var`, `amount`, or a unit's stat such as `self.hp`");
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
  } else if (check_expression(checker, node->right) != TYPE_UNKNOWN && node->right->type != TYPE_NUMBER &&
             node->right->type != TYPE_BOOL) {
    report_error(checker->session, node->right->span, "a measure is a number, or true or false");
  }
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
  if (!is_of(holder_of(checker), ONLY(TEST)))
    refuse(checker, node->span, "`expect` belongs in the steps of a test", "write `test \"title\" { }`");
}

static bool adds_text(const Node *node) {
  if (node->kind != NODE_ARITHMETIC || node->variant != OPERATION_ADD) return false;
  return node->left->kind == NODE_STRING || node->right->kind == NODE_STRING || adds_text(node->left);
}

static void check_assigned(Checker *checker, Node *node, Type type) {
  const Type given = check_wanting(checker, node->right, type);
  /* The stat's declaration is the likelier mistake. */
  const bool is_untyped =
      type == TYPE_NUMBER && is_name_type(given) && node->left->kind == NODE_STAT && !node->left->declaration->builtin;
  has_type(checker, is_untyped ? node->left : node->right, is_untyped ? given : type);
}

static void check_let(Checker *checker, Node *node) {
  const Type wanted = node->extra ? check_type_name(checker, node->extra,
                                                    SINGLE_TYPES | TYPE_BIT(UNITS) | TYPE_BIT(CELLS), "a variable")
                                  : TYPE_UNKNOWN;
  check_typed(checker, node->right, wanted);
  Type type = node->extra ? wanted : node->right->type;
  if (node->variant && type == TYPE_NOTHING) {
    add_help(checker->session,
             report_error(checker->session, node->left->span, "`nothing` does not say what `%s` will hold",
                          node->left->name->text),
             "give it a type, as in `var %s: skill = nothing`", node->left->name->text);
    type = TYPE_UNKNOWN;
  } else if (node->variant && is_set_type(type) && type != TYPE_UNITS) {
    refuse(checker, node->left->span, arena_format(checker->arena, "a `var` cannot hold %s", describe_type(type)),
           "name it with `let`");
  }
  node->variable = declare_named(checker, node->left, type);
  node->variable->is_mutable = node->variant;
}

static void check_for(Checker *checker, Node *node) {
  Node *set = node->condition;
  if (set->kind == NODE_RANGE) {
    check_typed(checker, set->left, TYPE_NUMBER);
    check_typed(checker, set->right, TYPE_NUMBER);
  }
  if (set->kind == NODE_NUMBER)
    advise_writing(checker->session, report_error(checker->session, set->span, "`for` goes through a set or a range"),
                   arena_format(checker->arena, "1..%s", span_text(checker->session, set->span)));
  const bool counts = set->kind == NODE_RANGE || set->kind == NODE_NUMBER;
  check_scoped(checker, node, node->otherwise, counts ? TYPE_NUMBER : check_set(checker, set));
}

static void check_note(Checker *checker, Node *node, bool is_at_top) {
  switch (node->kind) {
  case NODE_LET: check_let(checker, node); break;
  case NODE_ASSIGN: {
    const int32_t errors = checker->session->error_count;
    const Type type = check_place(checker, node);
    if (checker->session->error_count == errors && node->variant != PLAIN_ASSIGNMENT && type != TYPE_NUMBER &&
        type != TYPE_UNKNOWN)
      refuse(checker, node->left->span, "only a number can be added to or multiplied", "assign it with `=`");
    if (checker->session->error_count == errors) check_assigned(checker, node, type);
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
    if (!is_in_event(checker, EVENT_CAN_BE_CANCELLED))
      refuse(checker, node->span, "there is nothing to cancel here",
             "only `dealing_damage`, `taking_damage`, `being_healed`, `gaining_status`, `casting`, `targeted`, "
             "`stepping` and `stepped` come early enough");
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
      check_scoped(checker, arm, NULL, TYPE_UNKNOWN);
    }
    if (node->variant) note_decision(checker, (Span){node->span.file, node->span.offset, (int32_t)strlen("decide")});
    break;
  case NODE_REPEAT:
    if (node->variant) check_typed(checker, node->condition, TYPE_BOOL);
    if (!node->variant) check_repeat(checker, node->condition);
    check_step(checker, node->body, false);
    break;
  case NODE_FOR: check_for(checker, node); break;
  case NODE_VERB: check_verb(checker, node); break;
  default: check_note(checker, node, is_at_top);
  }
}
