/* Blocks: how the results of steps combine. */
#include "codegen/verbs.h"

static void go_to(Coder *coder, Label fail) {
  if (fail) JUMP(fail);
}

static void lower_combined(Coder *coder, const Node *lines, Label fail) {
  int32_t steps = 0;
  for (const Node *line = lines; line; line = line->next) steps += !is_note(line);
  const bool needs_flag = fail && steps > 0;
  Register any = 0;
  bool has_flag = false;
  for (const Node *line = lines; line; line = line->next) {
    if (!needs_flag || is_note(line)) {
      lower_step(coder, line, NO_LABEL);
    } else if (!line->next && !has_flag) {
      lower_step(coder, line, fail);
    } else {
      const Label failed = LABEL();
      const Label done = LABEL();
      if (!has_flag) any = keep_for_later(coder, duplicate(coder, bool_value(false))).base;
      has_flag = true;
      lower_step(coder, line, failed);
      if (!line->next) {
        JUMP(done);
        PLACE(failed);
        EMIT(IF_BELOW, .a = any, .k = 1, .j = fail);
        PLACE(done);
        return;
      }
      EMIT(CONSTANT, .a = any, .k = 1);
      PLACE(failed);
    }
  }
  if (has_flag) EMIT(IF_BELOW, .a = any, .k = 1, .j = fail);
}

static void lower_block(Coder *coder, const Node *node, Label fail) {
  if (node->variant != BLOCK_SEQUENTIAL && node->variant != BLOCK_FIRST) {
    lower_combined(coder, node->body, node->variant == BLOCK_TRY ? NO_LABEL : fail);
    return;
  }
  const Label end = LABEL();
  EACH_NODE (line, node->body) {
    if (node->variant == BLOCK_SEQUENTIAL || is_note(line)) {
      lower_step(coder, line, fail ? fail : end);
      continue;
    }
    const Label next = LABEL();
    lower_step(coder, line, next);
    JUMP(end);
    PLACE(next);
  }
  if (node->variant == BLOCK_FIRST) go_to(coder, fail);
  PLACE(end);
}

/* Goes on with the probability, and otherwise jumps. */
static void draw_chance(Coder *coder, Value odds, Label miss) {
  const int64_t denominator = denominator_of(odds);
  if (odds.form != FORM_PAIR && (highest_numerator(odds) <= 0 || lowest_numerator(odds) >= denominator)) {
    if (highest_numerator(odds) <= 0) JUMP(miss);
  } else if (is_constant(odds) && odds.constant.numerator <= UINT16_MAX && denominator <= INT32_MAX) {
    EMIT(CHANCE_CONSTANT, .b = (int32_t)odds.constant.numerator, .k = (int32_t)denominator, .j = miss);
  } else if (odds.form == FORM_SCALED) {
    EMIT(CHANCE_OVER, .b = in_register(coder, odds), .k = odds.denominator, .j = miss);
  } else {
    odds = as_pair(coder, odds);
    EMIT(CHANCE, .b = odds.base, .c = odds.bottom, .j = miss);
  }
}

static void report_miss(Coder *coder) {
  const Frame *frame = coder->frame;
  const Declaration *holder = holder_of_frame(coder);
  trace(coder, SK_EVENT_TRACE, "the roll misses");
  report_detail(coder, SK_EVENT_MISS, frame->self, frame->target,
                is_of(holder, HOLDER_SORTS & ~UNIT_SORTS) ? name_of(holder) : "", whole_value(0));
}

static void lower_branching(Coder *coder, const Node *node, Label fail) {
  const Label otherwise =
      node->otherwise || !fail || is_tracing(coder) || (node->kind == NODE_CHANCE && !coder->stage->sealed) ? LABEL()
                                                                                                            : fail;
  const Label end = LABEL();
  if (node->kind == NODE_IF) {
    branch(coder, node->condition, false, otherwise);
  } else {
    draw_chance(coder, lower_value(coder, node->condition), otherwise);
    trace(coder, SK_EVENT_TRACE, "the roll hits");
  }
  lower_step(coder, node->body, fail);
  if (otherwise == fail) return;
  JUMP(end);
  PLACE(otherwise);
  if (node->kind == NODE_CHANCE) report_miss(coder);
  if (node->otherwise) lower_step(coder, node->otherwise, fail);
  if (!node->otherwise) go_to(coder, fail);
  PLACE(end);
}

/* Each arm is a chance of its weight among those that are left. */
static void lower_choose(Coder *coder, const Node *node, Label fail) {
  Value *weights = NEW_ARRAY(coder->function->arena, Value, node_count(node->body));
  Value *weight = weights;
  Value left = whole_value(0);
  EACH_NODE (arm, node->body) {
    *weight = at_least(coder, lower_value(coder, arm->condition), 0);
    left = calculate(coder, OPERATION_ADD, left, *weight++);
  }
  const Label end = LABEL();
  jump_if(coder, left, COMPARE_AT_MOST, whole_value(0), fail ? fail : end);
  weight = weights;
  EACH_NODE (arm, node->body) {
    const Label next = LABEL();
    if (arm->next) draw_chance(coder, calculate(coder, OPERATION_DIVIDE, *weight, left), next);
    trace(coder, SK_EVENT_TRACE, "the roll picks $s", source_of(coder, arm));
    lower_step(coder, arm->body, fail);
    JUMP(end);
    PLACE(next);
    left = calculate(coder, OPERATION_SUBTRACT, left, *weight++);
  }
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
  const Register any = fail ? keep_for_later(coder, duplicate(coder, bool_value(false))).base : 0;
  const Label failed = LABEL();
  const Label head = place_loop_head(coder->function);
  coder->loop_depth++;
  lower_step(coder, node->body, fail ? failed : NO_LABEL);
  coder->loop_depth--;
  if (fail) EMIT(CONSTANT, .a = any, .k = 1);
  PLACE(failed);
  EMIT(REPEAT, .a = left, .j = head);
  if (fail) EMIT(IF_BELOW, .a = any, .k = 1, .j = fail);
  PLACE(end);
}

static void reject_the_living(Coder *coder, Value unit, const void *detail, Label reject) {
  (void)detail;
  jump_if_field(coder, unit, FIELD_HP, true, reject);
}

static bool holds_only_the_living(const Node *set) {
  if (set->kind == NODE_WHERE || set->kind == NODE_WITHIN) return holds_only_the_living(set->left);
  return set->kind == NODE_NAME && !set->variable && set->variant != BUILTIN_FALLEN && set->type == TYPE_UNITS;
}

/* It skips those defeated since it began, but not those who already were. */
static void lower_for(Coder *coder, const Node *node, Label fail) {
  const Value set = pin(coder, lower_as(coder, node->condition, TYPE_UNITS));
  const bool is_simple = holds_only_the_living(node->condition) || (is_constant(set) && !keeps_values(coder));
  const Value fallen = is_simple ? set : keep_copy(coder, filter_set(coder, set, reject_the_living, NULL));
  const Each each = each_begin(coder, set, fail);
  const Label goes_ahead = LABEL();
  each_keep(coder, &each);
  jump_if_field(coder, each.unit, FIELD_HP, true, goes_ahead);
  if (!is_simple) {
    const Value counts[] = {register_value(REGISTER(), 0, INT32_MAX), register_value(REGISTER(), 0, INT32_MAX)};
    EMIT(COUNT, .a = counts[0].base, .b = fallen.base);
    EMIT(COUNT, .a = counts[1].base,
         .b = make_set(coder, (Op){.opcode = OP_SET_WITHOUT, .b = fallen.base, .c = each.unit.base}).base);
    jump_if(coder, counts[0], COMPARE_NOT_EQUAL, counts[1], goes_ahead);
  }
  JUMP(each.skip);
  PLACE(goes_ahead);
  coder->frame->variables[node->variable->index].value = each.unit;
  trace(coder, SK_EVENT_TRACE, "$s is $v", node->variable->name->text, each.unit);
  lower_step(coder, node->body, fail ? each.skip : NO_LABEL);
  each_end(coder, &each);
}

static void lower_plainly(Coder *coder, const Node *node, Label fail) {
  switch (node->kind) {
  case NODE_BLOCK: lower_block(coder, node, fail); break;
  case NODE_IF:
  case NODE_CHANCE: lower_branching(coder, node, fail); break;
  case NODE_CHOOSE: lower_choose(coder, node, fail); break;
  case NODE_REPEAT: lower_repeat(coder, node, fail); break;
  case NODE_FOR: lower_for(coder, node, fail); break;
  case NODE_VERB: lower_verb(coder, node, fail); break;
  default: lower_note(coder, node);
  }
}

static void lower_explained(Coder *coder, const Node *node, Label fail) {
  Span header = node->span;
  const char *source = coder->stage->session->files.items[header.file].text.bytes + header.offset;
  if (node->kind != NODE_VERB) header.length = 0;
  while (header.length < node->span.length && source[header.length] != '{') header.length++;
  while (header.length > 0 && (uint8_t)source[header.length - 1] <= ' ') header.length--;
  const Label failed = LABEL();
  const Label end = LABEL();
  trace(coder, SK_EVENT_TRACE_OPEN, "$s", span_text(coder->stage->session, header));
  coder->frame->open_traces++;
  lower_plainly(coder, node, failed);
  coder->frame->open_traces--;
  trace_close(coder, true);
  JUMP(end);
  PLACE(failed);
  trace_close(coder, false);
  go_to(coder, fail);
  PLACE(end);
}

static bool is_explained(const Node *node) {
  if (node->kind == NODE_VERB) return !verb_has(node->variant, VERB_PASSES_TIME);
  return !is_note(node) && (node->kind != NODE_BLOCK || node->variant != BLOCK_PLAIN);
}

void lower_step(Coder *coder, const Node *node, Label fail) {
  if (coder->function->is_dead && node->kind != NODE_LET) return;
  const Span outer = coder->function->span;
  coder->function->span = node->span;
  coder->effort++;
  coder->depth++;
  const int32_t kept = coder->kept.count;
  (is_tracing(coder) && is_explained(node) ? lower_explained : lower_plainly)(coder, node, fail);
  if (node->kind != NODE_LET) coder->kept.count = kept;
  coder->depth--;
  coder->function->span = outer;
}

void leave_for(Coder *coder, Label label) {
  for (int32_t i = 0; i < coder->frame->open_traces; i++) trace_close(coder, false);
  JUMP(label);
}

void lower_body(Coder *coder, Label fail) {
  Frame *frame = coder->frame;
  frame->stop = fail ? fail : LABEL();
  if (frame->routine->uses_dealt) {
    frame->dealt.value =
        keep_for_later(coder, register_value(duplicate(coder, whole_value(0)).base, 0, (int64_t)INT32_MAX << 10));
    frame->dealt.value.is_borrowed = true;
  }
  lower_step(coder, frame->routine->body, fail);
  if (!fail) PLACE(frame->stop);
}
