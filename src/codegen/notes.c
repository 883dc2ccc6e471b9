/* Notes: the lines that have no result. */
#include "codegen/coder.h"
#include "syntax/spelling.h"

static void lower_let(Coder *coder, const Node *node) {
  const Value value = lower_as(coder, node->right, node->variable->type);
  Slot *slot = &coder->frame->variables[node->variable->index];
  if (!node->variable->is_mutable && !keeps_values(coder)) {
    *slot = (Slot){.value = pin(coder, value)};
    return;
  }
  *slot = slot_make(coder, value, node, false);
  keep_for_later(coder, slot->value);
}

static void lower_assignment(Coder *coder, const Node *node) {
  const Node *place = node->left;
  if (place->kind == NODE_STAT) {
    assign_stat(coder, node);
    return;
  }
  if (place->declaration) {
    const int32_t variable = number_of(coder->stage, place->declaration);
    Value value = lower_as(coder, node->right, place->type);
    if (node->variant != PLAIN_ASSIGNMENT)
      value = calculate(coder, (Operation)node->variant, read_variable(coder, variable, TYPE_NUMBER), value);
    write_variable(coder, variable, place->type == TYPE_NUMBER ? rounded(coder, value) : value);
    return;
  }
  Slot *slot = place->variable ? &coder->frame->variables[place->variable->index] : coder->frame->amount;
  Value value = lower_as(coder, node->right, place->type);
  if (node->variant != PLAIN_ASSIGNMENT) value = calculate(coder, (Operation)node->variant, slot->value, value);
  if (!place->variable && is_tracing(coder)) {
    trace(coder, SK_EVENT_TRACE, "the amount goes from $v to $v, by $s", slot->value, value,
          describe_declaration(coder->stage->session, coder->frame->routine));
  }
  slot_assign(coder, slot, value);
}

/* The parts are evaluated whether or not anyone listens. */
static void lower_say(Coder *coder, const Node *node) {
  Value *values = NEW_ARRAY(coder->function->arena, Value, node_count(node->left));
  int32_t position = 0;
  EACH_NODE (part, node->left) {
    if (part->kind != NODE_STRING) values[position++] = lower_value(coder, part);
  }
  const Label unheard = LABEL();
  EMIT(IF_UNHEARD, .j = unheard);
  position = 0;
  EACH_NODE (part, node->left) {
    const char *space = part == node->left ? "" : " ";
    if (part->kind == NODE_STRING) add_text(coder, "$s$s", space, part->text.bytes);
    if (part->kind != NODE_STRING) add_text(coder, "$s$v", space, values[position++]);
  }
  EMIT(TEXT_END, .a = SK_EVENT_SAY);
  PLACE(unheard);
}

static void lower_expectation(Coder *coder, const Node *node) {
  if (node->kind == NODE_AND) {
    lower_expectation(coder, node->left);
    lower_expectation(coder, node->right);
    return;
  }
  const Label holds = LABEL();
  const char *text = plain_spelling(coder->stage->session, node->span);
  coder->function->span = node->span;
  if (node->kind == NODE_COMPARISON) {
    Value sides[2];
    lower_sides(coder, node, sides);
    jump_if(coder, sides[0], (Comparison)node->variant, sides[1], holds);
    add_text(coder, "expected `$s`, but the left side is $v and the right side is $v", text, sides[0], sides[1]);
  } else {
    branch(coder, node, true, holds);
    add_text(coder, "expected `$s`, but it is false", text);
  }
  EMIT(DISPROVE);
  PLACE(holds);
}

static void lower_expected_result(Coder *coder, const Node *node) {
  const Label failed = LABEL();
  const Label end = LABEL();
  lower_step(coder, node->body, failed);
  if (node->variant) {
    JUMP(end);
    PLACE(failed);
  }
  add_text(coder,
           node->variant ? "expected success, but the steps failed" : "expected failure, but the steps succeeded");
  EMIT(DISPROVE);
  PLACE(node->variant ? end : failed);
}

static void lower_requirement(Coder *coder, const Node *node) {
  const Label holds = LABEL();
  branch(coder, node->left, true, holds);
  trace(coder, SK_EVENT_TRACE, "`require` stops $s",
        is_tracing(coder) ? describe_declaration(coder->stage->session, coder->frame->routine) : "");
  leave_for(coder, coder->frame->stop);
  PLACE(holds);
}

void lower_note(Coder *coder, const Node *node) {
  const Declaration *owner = coder->frame->holder;
  switch (node->kind) {
  case NODE_LET: lower_let(coder, node); break;
  case NODE_ASSIGN: lower_assignment(coder, node); break;
  case NODE_REQUIRE: lower_requirement(coder, node); break;
  case NODE_SAY: lower_say(coder, node); break;
  case NODE_CANCEL:
    report(coder, SK_EVENT_CANCEL, coder->frame->self, slot_value(0), is_of(owner, HOLDER_SORTS) ? name_of(owner) : "",
           whole_value(0));
    leave_for(coder, coder->frame->cancel);
    break;
  case NODE_EXPECT: lower_expectation(coder, node->left); break;
  case NODE_EXPECT_RESULT: lower_expected_result(coder, node); break;
  case NODE_MEASURE: {
    const Value value = as_pair(coder, lower_value(coder, node->right));
    EMIT(MEASURE, .a = value.base, .b = value.bottom, .k = node->variant);
    break;
  }
  default: EMIT(PAUSE);
  }
}
