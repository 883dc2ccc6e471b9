/* Blocks: how the results of steps combine. */
#include "codegen/verbs.h"
#include "syntax/spelling.h"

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
  const Declaration *holder = frame->holder;
  trace(coder, SK_EVENT_TRACE, "the roll misses");
  report_detail(coder, SK_EVENT_MISS, frame->self, frame->target.type == TYPE_UNIT ? frame->target : slot_value(0),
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

/* The arm with the highest key, from 0, unless the player would rather have another. */
static Value choose_arm(Coder *coder, const Node *node) {
  const int32_t count = node_count(node->body);
  int32_t *texts = NEW_ARRAY(coder->function->arena, int32_t, count);
  const Value chosen = register_value(duplicate(coder, whole_value(0)).base, 0, count - 1);
  Value best = {0};
  int32_t index = 0;
  EACH_NODE (arm, node->body) {
    const Value key = pin(coder, lower_value(coder, arm->condition));
    const Label is_no_better = LABEL();
    if (index > 0) {
      jump_if(coder, key, COMPARE_AT_MOST, best, is_no_better);
      copy_value(coder, chosen, whole_value(index));
    }
    best = index > 0 ? either(coder, key, is_no_better, best) : key;
    texts[index++] = stage_string(coder->stage, plain_spelling(coder->stage->session, arm->body->span));
  }
  EMIT(DECIDE_STEP, .a = chosen.base, .b = in_register(coder, coder->frame->self), .c = count,
       .k = stage_table(coder->stage, texts, count));
  return chosen;
}

static void lower_decide(Coder *coder, const Node *node, Label fail) {
  if (!node->body) {
    go_to(coder, fail);
    return;
  }
  const Value chosen = choose_arm(coder, node);
  const Label end = LABEL();
  int32_t index = 0;
  EACH_NODE (arm, node->body) {
    const Label next = LABEL();
    if (arm->next) jump_if(coder, chosen, COMPARE_NOT_EQUAL, whole_value(index++), next);
    trace(coder, SK_EVENT_TRACE, "the decision is $s", source_of(coder, arm));
    lower_step(coder, arm->body, fail);
    JUMP(end);
    PLACE(next);
  }
  PLACE(end);
}

static void lower_plainly(Coder *coder, const Node *node, Label fail) {
  switch (node->kind) {
  case NODE_BLOCK: lower_block(coder, node, fail); break;
  case NODE_IF:
  case NODE_CHANCE: lower_branching(coder, node, fail); break;
  case NODE_CHOOSE: (node->variant ? lower_decide : lower_choose)(coder, node, fail); break;
  case NODE_REPEAT:
  case NODE_FOR: lower_loop(coder, node, fail); break;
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
  if (node->kind == NODE_VERB) return !verb_has(node->variant, VERB_PASSES_TIME) && !is_note(node);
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
