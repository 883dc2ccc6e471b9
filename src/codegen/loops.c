/* The steps `repeat` and `for`. */
#include "codegen/coder.h"

/* A loop succeeds if any pass does. */
typedef struct {
  Label fail, head;
  Register any;
} Loop;

static Loop loop_begin(Coder *coder, Label fail) {
  Loop loop = {.fail = fail, .any = fail ? keep_for_later(coder, duplicate(coder, bool_value(false))).base : 0};
  loop.head = place_loop_head(coder->function);
  coder->loop_depth++;
  return loop;
}

static void lower_pass(Coder *coder, const Loop *loop, const Node *body) {
  const Label failed = LABEL();
  lower_step(coder, body, loop->fail ? failed : NO_LABEL);
  if (loop->fail) EMIT(CONSTANT, .a = loop->any, .k = 1);
  PLACE(failed);
}

static void loop_end(Coder *coder, const Loop *loop) {
  coder->loop_depth--;
  if (loop->fail) EMIT(IF_BELOW, .a = loop->any, .k = 1, .j = loop->fail);
}

static void lower_repeat_until(Coder *coder, const Node *node, Label fail) {
  const Label end = LABEL();
  const Loop loop = loop_begin(coder, fail);
  branch(coder, node->condition, true, end);
  lower_pass(coder, &loop, node->body);
  EMIT(LOOP, .j = loop.head);
  PLACE(end);
  loop_end(coder, &loop);
}

static void lower_count(Coder *coder, const Node *node, Label fail) {
  const Value low = pin(coder, round_as(coder, lower_value(coder, node->condition->left), ROUND_UP));
  const Value high = round_as(coder, lower_value(coder, node->condition->right), ROUND_DOWN);
  const Label end = LABEL();
  jump_if(coder, low, COMPARE_GREATER, high, fail ? fail : end);
  const Register left =
      keep_for_later(coder,
                     duplicate(coder, calculate(coder, OPERATION_ADD, calculate(coder, OPERATION_SUBTRACT, high, low),
                                                whole_value(1))))
          .base;
  Value number = register_value(duplicate(coder, low).base, INT64_MIN, INT64_MAX);
  if (!keeps_values(coder))
    number =
        register_value(number.base, lowest_numerator(low), greater(highest_numerator(high), lowest_numerator(low)));
  number.is_borrowed = true;
  coder->frame->variables[node->variable->index].value = keep_for_later(coder, number);
  const Loop loop = loop_begin(coder, fail);
  trace(coder, SK_EVENT_TRACE, "$s is $v", node->variable->name->text, number);
  lower_pass(coder, &loop, node->body);
  EMIT(AFFINE, .a = number.base, .b = number.base, .k = 1, .j = 1);
  EMIT(REPEAT, .a = left, .j = loop.head);
  loop_end(coder, &loop);
  PLACE(end);
}

static Value count_passes(Coder *coder, const Node *count) {
  if (count->kind != NODE_RANGE) return rounded(coder, lower_value(coder, count));
  const Value low = rounded(coder, lower_value(coder, count->left));
  const Value passes = lower_random(coder, low, rounded(coder, lower_value(coder, count->right)));
  trace(coder, SK_EVENT_TRACE, "$s rolls $v", source_of(coder, count), passes);
  return passes;
}

static void lower_repeat(Coder *coder, const Node *node, Label fail) {
  const Value passes = count_passes(coder, node->condition);
  const Label end = LABEL();
  jump_if(coder, passes, COMPARE_LESS, whole_value(1), fail ? fail : end);
  if (highest_numerator(passes) <= 1 && !keeps_values(coder)) {
    lower_step(coder, node->body, fail);
    PLACE(end);
    return;
  }
  const Register left = keep_for_later(coder, duplicate(coder, passes)).base;
  const Loop loop = loop_begin(coder, fail);
  lower_pass(coder, &loop, node->body);
  EMIT(REPEAT, .a = left, .j = loop.head);
  loop_end(coder, &loop);
  PLACE(end);
}

static void reject_the_living(Coder *coder, Value unit, const void *detail, Label reject) {
  (void)detail;
  jump_if_field(coder, unit, FIELD_HP, true, reject);
}

static bool holds_only_the_living(const Node *set) {
  if (set->kind == NODE_WHERE || set->kind == NODE_WITHIN) return holds_only_the_living(set->left);
  return set->kind == NODE_NAME && !set->variable && set->variant != BUILTIN_FALLEN &&
         set->variant != BUILTIN_BENCHED && set->type == TYPE_UNITS;
}

/* It skips those defeated since it began, but not those who already were. */
static void lower_for(Coder *coder, const Node *node, Label fail) {
  const Value set = pin(coder, lower_set(coder, node->condition));
  const bool is_simple =
      set.type != TYPE_UNITS || holds_only_the_living(node->condition) || (is_constant(set) && !keeps_values(coder));
  const Value fallen = is_simple ? set : keep_copy(coder, filter_set(coder, set, reject_the_living, NULL));
  const Each each = each_begin(coder, set, fail);
  const Label goes_ahead = LABEL();
  each_keep(coder, &each);
  if (set.type != TYPE_UNITS) JUMP(goes_ahead);
  jump_if_field(coder, each.member, FIELD_HP, true, goes_ahead);
  if (!is_simple) branch_is_member(coder, fallen, each.member, true, goes_ahead);
  JUMP(each.skip);
  PLACE(goes_ahead);
  coder->frame->variables[node->variable->index].value = each.member;
  trace(coder, SK_EVENT_TRACE, "$s is $v", node->variable->name->text, each.member);
  lower_step(coder, node->body, fail ? each.skip : NO_LABEL);
  each_end(coder, &each);
}

void lower_loop(Coder *coder, const Node *node, Label fail) {
  if (node->kind == NODE_REPEAT) (node->variant ? lower_repeat_until : lower_repeat)(coder, node, fail);
  if (node->kind == NODE_FOR) (node->condition->kind == NODE_RANGE ? lower_count : lower_for)(coder, node, fail);
}
