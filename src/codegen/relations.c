/* The tests `is`, `has`, `wields`, `knows` and `in`. Nobody's fields are all 0, so most questions about nobody come out
 * false by themselves. */
#include "codegen/verbs.h"

static void branch_on_standing(Coder *coder, Value unit, Builtin standing, bool sense, Label label) {
  if (standing == BUILTIN_ALIVE || standing == BUILTIN_BENCHED) {
    jump_if_some(coder,
                 standing == BUILTIN_ALIVE ? hp_of_unit(coder, unit)
                                           : count_in(coder, unit, coder->stage->rules->settings.bench_field),
                 sense, label);
    return;
  }
  const Label no = sense ? LABEL() : label;
  if (standing != BUILTIN_ALLY) jump_if(coder, unit, COMPARE_EQUAL, slot_value(0), no);
  if (standing == BUILTIN_DEFEATED) {
    jump_if_some(coder, hp_of_unit(coder, unit), !sense, label);
  } else {
    const Value side = count_in(coder, unit, FIELD_SIDE);
    jump_if(coder, side, (standing == BUILTIN_ALLY) == sense ? COMPARE_EQUAL : COMPARE_NOT_EQUAL,
            count_in(coder, coder->frame->self, FIELD_SIDE), label);
  }
  if (sense) PLACE(no);
}

static int32_t is_kin(Stage *stage, const Declaration *declaration, const void *wanted) {
  (void)stage;
  return descends_from(declaration, wanted) || lists(declaration, PROPERTY_TAGS, wanted);
}

static void branch_on_named(Coder *coder, Relation relation, Value left, const Declaration *what, bool sense,
                            Label label) {
  if (left.type == TYPE_TEAM) {
    branch_is_number(coder, left, what, sense, label);
  } else if (left.type != TYPE_UNIT) {
    jump_if_some(coder, fact_about(coder, left, type_shape(left.type)->sort, is_kin, what), sense, label);
  } else if (relation == RELATION_HAS) {
    branch_has(coder, left, what, sense, label);
  } else if (relation == RELATION_WIELDS || what->sort == SORT_TAG) {
    branch_among(coder, left, relation == RELATION_WIELDS ? SORT_ITEM : SORT_UNIT, answers_to, what, sense, label);
  } else if (is_of(what, ONLY(ROLE) | ONLY(TEAM))) {
    branch_is_number(coder, what->sort == SORT_ROLE ? count_in(coder, left, FIELD_ROLE) : team_of_unit(coder, left),
                     what, sense, label);
  } else {
    branch_holds(coder, left, what, sense, label);
  }
}

/* The arguments are the two sides. */
static Value relation_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  EACH_CASE(cases, inputs->arguments[1], all_of_type(coder, inputs->arguments[1].type), fail)
  branch_on_named(coder, (Relation)routine->variant, inputs->arguments[0], cases.subject, false, fail);
  return whole_value(0);
}

/* A value that is not 0 if the test holds, where one field says so; TYPE_UNKNOWN otherwise. */
static Value direct_answer(Coder *coder, Relation relation, Value left, Value right) {
  if (left.type != TYPE_UNIT || relation == RELATION_WIELDS) return (Value){0};
  if (right.type == TYPE_STATUS || right.type == TYPE_SKILL)
    return trait_of(coder, left, right, right.type == TYPE_SKILL ? TRAIT_LEVEL : TRAIT_STACKS);
  return right.type == TYPE_ITEM ? trait_of(coder, left, right, TRAIT_CARRIED) : (Value){0};
}

static void branch_on_subject(Coder *coder, Relation relation, Value left, Subject right, bool sense, Label label) {
  if (right.declaration && left.type != TYPE_NOTHING) {
    branch_on_named(coder, relation, left, right.declaration, sense, label);
    return;
  }
  const Value answer = is_constant(right.value) || left.type == TYPE_NOTHING
                           ? whole_value(0)
                           : direct_answer(coder, relation, left, right.value);
  if (answer.type != TYPE_UNKNOWN) {
    jump_if_some(coder, answer, sense, label);
    return;
  }
  const Label no = sense ? LABEL() : label;
  const Value sides[] = {left, right.value};
  if (right.value.type == TYPE_TEAM) {
    jump_if_some(coder, right.value, false, no);
    jump_if(coder, left.type == TYPE_UNIT ? team_of_unit(coder, left) : left, COMPARE_NOT_EQUAL, right.value, no);
  } else {
    invoke(coder, (Routine){.body = relation_body, .variant = (int32_t)relation, .result = TYPE_BOOL},
           (Inputs){.self = slot_value(0), .arguments = sides, .argument_count = 2}, no);
  }
  if (!sense) return;
  JUMP(label);
  PLACE(no);
}

static void branch_on_cause(Coder *coder, Subject right, bool sense, Label label) {
  const Frame *frame = coder->frame;
  const Label found = sense ? label : LABEL();
  for (int32_t i = 0; frame->cause && i < frame->cause->tags.count; i++)
    branch_on_subject(coder, RELATION_IS, name_value(coder, frame->cause->tags.items[i]), right, true, found);
  for (int32_t i = 0; frame->cause && i < frame->cause->value_count; i++)
    branch_on_subject(coder, RELATION_IS, frame->cause_values[i], right, true, found);
  if (sense) return;
  JUMP(label);
  PLACE(found);
}

void branch_on_relation(Coder *coder, const Node *node, bool sense, Label label) {
  const Relation relation = node->variant == RELATION_IS_NOT ? RELATION_IS : (Relation)node->variant;
  const Node *right = node->right;
  if (node->variant == RELATION_IS_NOT) sense = !sense;
  if (node->left->kind == NODE_NAME && node->left->variant == BUILTIN_CAUSE && relation == RELATION_IS) {
    branch_on_cause(coder, lower_subject(coder, right), sense, label);
    return;
  }
  Value left = lower_value(coder, node->left);
  if (relation == RELATION_IN && right->type != TYPE_UNKNOWN && right->type != TYPE_TERRAIN) {
    const Value set = lower_set(coder, right);
    const Label is_away = sense ? LABEL() : label;
    /* A unit that has left the field keeps its last cell, but stands on none. */
    if (left.type == TYPE_UNIT && set.type == TYPE_CELLS) jump_if_field(coder, left, FIELD_ABLE, false, is_away);
    branch_is_member(coder, set, as_type(coder, left, type_shape(set.type)->member), sense, label);
    if (sense) PLACE(is_away);
  } else if (right->kind == NODE_NAME && right->type == TYPE_UNKNOWN && !right->declaration) {
    branch_on_standing(coder, left, (Builtin)right->variant, sense, label);
  } else {
    if (left.type == TYPE_CELL) left = cell_fact(coder, left, CELL_TERRAIN);
    branch_on_subject(coder, relation, left, lower_subject(coder, right), sense, label);
  }
}
