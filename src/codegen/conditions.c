/* Conditions, as jumps. */
#include "codegen/verbs.h"
#include "syntax/diagnostics.h"

enum { MOST_KINDS = 2000 };

static void jump_on(Coder *coder, bool truth, bool sense, Label label) {
  if (truth == sense) JUMP(label);
}

static void jump_if_equal(Coder *coder, Value value, int64_t number, bool sense, Label label) {
  jump_if(coder, value, sense ? COMPARE_EQUAL : COMPARE_NOT_EQUAL, whole_value(number), label);
}

void branch_is_number(Coder *coder, Value number, const Declaration *declaration, bool sense, Label label) {
  if (is_present(coder->stage, declaration)) {
    jump_if_equal(coder, number, number_of(coder->stage, declaration), sense, label);
  } else {
    jump_on(coder, false, sense, label);
  }
}

/* Which of a sort match. */
typedef struct {
  int32_t *table;
  int32_t count, first;
  int32_t place; /* in the ruleset's numbers, plus 1, once it is needed */
} Matches;

static Matches *find_matches(Coder *coder, Sort sort, Match matches, const void *wanted) {
  Stage *stage = coder->stage;
  const uintptr_t key[] = {0, sort, (uintptr_t)matches, (uintptr_t)wanted};
  MapEntry *entry = map_entry(stage->arena, &coder->selections, key, sizeof key);
  if (entry->pointer) return entry->pointer;
  Matches *found = entry->pointer = NEW(stage->arena, Matches);
  found->table = NEW_ARRAY(stage->arena, int32_t, stage->present[sort].count + 1);
  for (int32_t i = stage->present[sort].count; i > 0; i--) {
    found->table[i] = matches(stage, stage->present[sort].items[i - 1], wanted);
    found->count += found->table[i];
    if (found->table[i]) found->first = i;
  }
  return found;
}

static bool is_settled_by_class(const Coder *coder, Value unit, const int32_t *table, bool *is_among) {
  bool may_be[] = {unit.may_be_nobody, false};
  for (Classes left = classes_of(coder, unit); left; left &= left - 1) may_be[table[lowest_bit(left) + 1]] = true;
  *is_among = may_be[true];
  return may_be[false] != may_be[true];
}

void branch_among(Coder *coder, Value unit, Sort sort, Match matches, const void *wanted, bool sense, Label label) {
  const Listed *candidates = &coder->stage->present[sort];
  const int32_t field = sort == SORT_UNIT ? FIELD_TEMPLATE : (sort == SORT_ITEM ? FIELD_EQUIPPED : FIELD_ROLE);
  Matches *found = find_matches(coder, sort, matches, wanted);
  const int32_t *table = found->table;
  const int32_t count = found->count;
  const int32_t first = found->first;
  bool is_among;
  const Value number = field_value(coder, unit, field, sort != SORT_ITEM && !unit.may_be_nobody, candidates->count);
  if (sort == SORT_UNIT && coder->census && is_settled_by_class(coder, unit, table, &is_among)) {
    jump_on(coder, is_among, sense, label);
  } else if (count == 0 || is_constant(number)) {
    jump_on(coder, count > 0 && table[number.constant.numerator], sense, label);
  } else if (first + count > candidates->count) {
    jump_if(coder, number, sense ? COMPARE_AT_LEAST : COMPARE_LESS, whole_value(first), label);
  } else if (count == 1) {
    jump_if_equal(coder, number, first, sense, label);
  } else {
    if (!found->place) found->place = stage_table(coder->stage, table, candidates->count + 1) + 1;
    emit(coder->function, (Op){.opcode = sense ? OP_IF_LISTED : OP_IF_NOT_LISTED,
                               .a = number.base,
                               .b = field,
                               .c = number.base,
                               .d = FIELD_ZERO,
                               .k = found->place - 1,
                               .j = label});
  }
}

bool answers_to(const Stage *stage, const Declaration *candidate, const void *wanted) {
  (void)stage;
  const Declaration *what = wanted;
  if (what->sort == SORT_TAG) return lists(candidate, PROPERTY_TAGS, what);
  return what->sort == SORT_ITEM ? candidate == what : descends_from(candidate, what);
}

static bool inherits_from(const Stage *stage, const Declaration *candidate, const void *ancestor) {
  (void)stage;
  return descends_from(candidate, ancestor);
}

static void branch_on_scene(Coder *coder, const Declaration *encounter, bool sense, Label label) {
  const Listed *scenes = &coder->stage->scenes;
  const Value scene = setup_fact(coder, SETUP_SCENE);
  const Label found = sense ? label : LABEL();
  for (int32_t i = 0; i < scenes->count; i++) {
    if (descends_from(scenes->items[i], encounter)) jump_if_equal(coder, scene, i, true, found);
  }
  if (sense) return;
  JUMP(label);
  PLACE(found);
}

void branch_holds(Coder *coder, Value unit, const Declaration *holder, bool sense, Label label) {
  const Comparison comparison = sense ? COMPARE_AT_LEAST : COMPARE_LESS;
  if (!holder) {
    jump_on(coder, true, sense, label);
  } else if (is_of(holder, ENCOUNTER_SORTS)) {
    branch_on_scene(coder, holder, sense, label);
  } else if (is_of(holder, UNIT_SORTS)) {
    branch_among(coder, unit, SORT_UNIT, inherits_from, holder, sense, label);
  } else if (holder->sort == SORT_ITEM && !kind_of(holder)) {
    jump_if_field(coder, unit, item_field(coder->stage, holder), sense, label);
  } else if (is_of(holder, ONLY(ITEM) | ONLY(KIND))) {
    branch_among(coder, unit, SORT_ITEM, inherits_from, holder, sense, label);
  } else if (holder->sort == SORT_TERRAIN) {
    branch_is_number(coder, count_in(coder, unit, FIELD_TERRAIN), holder, sense, label);
  } else {
    jump_if(coder, (holder->sort == SORT_STATUS ? stacks_of : level_of)(coder, unit, holder), comparison,
            whole_value(1), label);
  }
}

void branch_has_any(Coder *coder, Value unit, Sorts sorts, const Declaration *what, Label found) {
  enum { MOST_TESTED = 4 };
  const Stage *stage = coder->stage;
  const Passives *candidates = present_among(coder, sorts, answers_to, what);
  if (stage->rules->settings.holdings_field && candidates->count > (stage->options.optimises ? MOST_TESTED : 1)) {
    const Label none = LABEL();
    const Register holder = in_register(coder, unit);
    const Register cursor = duplicate(coder, whole_value(0)).base;
    EMIT(NEXT_HELD, .a = REGISTER(), .b = cursor, .c = holder,
         .k = holdings_table(coder, candidates, 0, candidates->count), .j = none);
    JUMP(found);
    PLACE(none);
    return;
  }
  for (int32_t i = 0; i < candidates->count; i++) {
    const Declaration *held = candidates->items[i].holder;
    jump_if_field(coder, unit, (held->sort == SORT_ITEM ? item_field : stacks_field)(stage, held), true, found);
  }
}

void branch_has(Coder *coder, Value unit, const Declaration *what, bool sense, Label label) {
  const Label found = sense ? label : LABEL();
  branch_has_any(coder, hold(coder, unit), ONLY(ITEM) | ONLY(STATUS), what, found);
  if (sense) return;
  JUMP(label);
  PLACE(found);
}

void branch_is_near(Coder *coder, Value from, Value to, bool sense, Label label) {
  Declaration *const *stats = coder->stage->model->stats;
  if (is_computed(coder->stage, stats[STAT_MIN_RANGE]) || is_computed(coder->stage, stats[STAT_MAX_RANGE])) {
    const Value low = read_builtin(coder, from, STAT_MIN_RANGE);
    branch_in_range(coder, from, to, low, read_builtin(coder, from, STAT_MAX_RANGE), sense, label);
    return;
  }
  const Register first = in_register(coder, from);
  emit(coder->function,
       (Op){.opcode = sense ? OP_IF_REACHES : OP_IF_NOT_REACHES, .a = first, .b = in_register(coder, to), .j = label});
}

void branch_reaches(Coder *coder, Value from, Value to, bool sense, Label label) {
  const Value is_sighted = sight_of_weapon(coder, from);
  if (is_constant(is_sighted) && is_sighted.constant.numerator == 0) {
    branch_is_near(coder, from, to, sense, label);
    return;
  }
  const Label other = LABEL();
  branch_is_near(coder, from, to, false, sense ? other : label);
  jump_if_some(coder, is_sighted, false, sense ? label : other);
  branch_sees(coder, from, to, sense, label);
  PLACE(other);
}

void branch_on_formula(Coder *coder, const Declaration *formula, Value self, Value target, bool sense, Label label) {
  const Visit *visit = enter(coder, formula, self, target);
  branch(coder, formula->body, sense, label);
  leave(coder, visit);
}

/* A square table: the attacker's kind picks the row. */
static int32_t matchup_table(Coder *coder, bool is_weak) {
  const Listed *kinds = &coder->stage->present[SORT_KIND];
  const int32_t side = kinds->count + 1;
  if (coder->matchups[is_weak]) return coder->matchups[is_weak] - 1;
  if (side > MOST_KINDS)
    report_fatal(coder->stage->session, coder->stage->span,
                 "this is past the limit of 2,000 kinds of item in one ruleset");
  int32_t *table = NEW_ARRAY(coder->function->arena, int32_t, side * side);
  for (int32_t row = 1; row < side; row++) {
    for (int32_t column = 1; column < side; column++)
      table[row * side + column] =
          lists(kinds->items[row - 1], is_weak ? PROPERTY_WEAK : PROPERTY_STRONG, kinds->items[column - 1]);
  }
  coder->matchups[is_weak] = stage_table(coder->stage, table, side * side) + 1;
  return coder->matchups[is_weak] - 1;
}

static void branch_on_pair(Coder *coder, const Node *node, bool sense, Label label) {
  const Value first = hold(coder, lower_somebody(coder, node->right));
  const Value second = hold(coder, lower_somebody(coder, node->right->next));
  const int32_t kinds = coder->stage->present[SORT_KIND].count;
  if (node->variant == BUILTIN_REACHES) {
    branch_reaches(coder, first, second, sense, label);
  } else if (kinds == 0) {
    jump_on(coder, false, sense, label);
  } else {
    emit(coder->function, (Op){.opcode = sense ? OP_IF_LISTED : OP_IF_NOT_LISTED,
                               .a = second.base,
                               .b = FIELD_KIND,
                               .c = first.base,
                               .d = FIELD_KIND,
                               .e = kinds + 1,
                               .k = matchup_table(coder, node->variant == BUILTIN_WEAK),
                               .j = label});
  }
}

static int32_t only_heals(Stage *stage, const Declaration *skill, const void *detail) {
  (void)stage;
  (void)detail;
  const Declaration *steps = steps_of(skill);
  return steps && holds_verb(steps->body, VERB_HEAL) && !holds_verb(steps->body, VERB_DAMAGE);
}

static int32_t is_passable(Stage *stage, const Declaration *terrain, const void *detail) {
  (void)stage;
  (void)detail;
  return !property_number(terrain, PROPERTY_SOLID, 0);
}

static void branch_vacant(Coder *coder, Value cell, bool sense, Label label) {
  const Label no = sense ? LABEL() : label;
  jump_if_some(coder, cell, false, no);
  jump_if(coder, cell_fact(coder, cell, CELL_OCCUPANT), COMPARE_NOT_EQUAL, slot_value(0), no);
  const Value terrain = cell_fact(coder, cell, CELL_TERRAIN);
  jump_if_some(coder, fact_about(coder, terrain, SORT_TERRAIN, is_passable, NULL), sense, label);
  if (sense) PLACE(no);
}

static void branch_on_call(Coder *coder, const Node *node, bool sense, Label label) {
  if (node->variant == BUILTIN_HEALS) {
    const Value skill = lower_subject(coder, node->right).value;
    jump_if_some(coder, fact_about(coder, skill, SORT_SKILL, only_heals, NULL), sense, label);
    return;
  }
  if (node->variant == BUILTIN_VACANT) {
    branch_vacant(coder, pin(coder, lower_as(coder, node->right, TYPE_CELL)), sense, label);
    return;
  }
  if (node->variant == BUILTIN_WON) {
    const Value has_won = register_value(REGISTER(), 0, 1);
    EMIT(WON, .a = has_won.base, .b = in_register(coder, lower_subject(coder, node->right).value));
    jump_if_equal(coder, has_won, 0, !sense, label);
    return;
  }
  if (node->variant == BUILTIN_SEES) {
    const Value from = pin(coder, lower_spot(coder, node->right));
    branch_sees(coder, from, lower_spot(coder, node->right->next), sense, label);
    return;
  }
  if (!node->declaration && node->variant != BUILTIN_CAN_CAST && node->variant != BUILTIN_COULD_CAST) {
    branch_on_pair(coder, node, sense, label);
    return;
  }
  const Label no = sense ? LABEL() : label;
  if (node->declaration) {
    lower_func_call(coder, node, no);
  } else {
    const Value unit = lower_value(coder, node->right);
    const Subject skill = lower_subject(coder, node->right->next);
    branch_can_cast(coder, unit, skill, lower_value(coder, node->right->next->next), node->variant == BUILTIN_CAN_CAST,
                    no);
  }
  if (!sense) return;
  JUMP(label);
  PLACE(no);
}

static void branch_on_comparison(Coder *coder, const Node *node, bool sense, Label label) {
  Value sides[2];
  lower_sides(coder, node, sides);
  jump_if(coder, sides[0], (Comparison)(node->variant ^ !sense), sides[1], label);
}

static void branch_on_value(Coder *coder, const Node *node, bool sense, Label label) {
  jump_if(coder, lower_value(coder, node), sense ? COMPARE_AT_LEAST : COMPARE_LESS, whole_value(1), label);
}

static void branch_on_connective(Coder *coder, const Node *node, bool sense, Label label) {
  const bool settling = node->kind == NODE_OR;
  const Label settled = sense == settling ? label : LABEL();
  branch(coder, node->left, settling, settled);
  branch(coder, node->right, sense, label);
  if (sense != settling) PLACE(settled);
}

static void branch_on_negation(Coder *coder, const Node *node, bool sense, Label label) {
  branch(coder, node->left, !sense, label);
}

typedef void (*Brancher)(Coder *, const Node *, bool, Label);

static Brancher brancher_for(const Node *node) {
  switch (node->kind) {
  case NODE_NOT: return branch_on_negation;
  case NODE_AND:
  case NODE_OR: return branch_on_connective;
  case NODE_COMPARISON: return branch_on_comparison;
  case NODE_RELATION: return branch_on_relation;
  case NODE_CALL: return node->declaration && node->declaration->table ? branch_on_value : branch_on_call;
  default: return branch_on_value;
  }
}

static void branch_and_trace(Coder *coder, const Node *node, bool sense, Label label) {
  const Label no = LABEL();
  brancher_for(node)(coder, node, false, no);
  const Value truth = either(coder, bool_value(true), no, bool_value(false));
  trace(coder, SK_EVENT_TRACE, "$s is $v", source_of(coder, node), truth);
  jump_if_equal(coder, truth, 0, !sense, label);
}

void branch(Coder *coder, const Node *node, bool sense, Label label) {
  const Span outer = coder->function->span;
  const bool is_question = node->kind == NODE_COMPARISON || node->kind == NODE_RELATION || node->kind == NODE_CALL;
  coder->function->span = node->span;
  coder->effort++;
  coder->depth++;
  (is_question && is_tracing(coder) ? branch_and_trace : brancher_for(node))(coder, node, sense, label);
  coder->depth--;
  coder->function->span = outer;
}
