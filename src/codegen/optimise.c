/* Small improvements to one function: dead code, needless jumps and moves, and pairs of ops that one can replace. */
#include "codegen/ir.h"

typedef struct {
  Function *function;
  int32_t *reads, *writes; /* by register */
  bool *is_target;         /* by op */
  int32_t after;           /* the op that follows the pair being looked at */
} Survey;

static Survey survey_of(Function *function) {
  Survey survey = {function, NEW_ARRAY(function->arena, int32_t, function->widths.count),
                   NEW_ARRAY(function->arena, int32_t, function->widths.count),
                   NEW_ARRAY(function->arena, bool, function->ops.count + 1), 0};
  for (int32_t i = 0; i < function->ops.count; i++) {
    const Op *op = &function->ops.items[i];
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const OperandKind kind = operand_kind(op, position);
      const int32_t operand = op->operands[position];
      if (is_target_kind(kind)) survey.is_target[operand] = true;
      if (is_read(kind) && operand >= 0) survey.reads[operand]++;
      if (is_written(kind) && operand >= 0) survey.writes[operand]++;
    }
  }
  return survey;
}

static bool is_local(const Survey *survey, Register reg) { return reg >= survey->function->fixed_registers; }

static bool only_writes_a(const Op *op) {
  return is_written(operand_kind(op, 0)) && !is_read(operand_kind(op, 0)) && !is_written(operand_kind(op, 1)) &&
         !is_target_kind(operand_kind(op, OPERAND_COUNT - 1));
}

static void remove_dead_code(Function *function) {
  const Survey survey = survey_of(function);
  for (int32_t i = function->ops.count - 1, next = function->ops.count; i >= 0; i--) {
    Op *op = &function->ops.items[i];
    const bool jumps = operand_kind(op, OPERAND_COUNT - 1) == OPERAND_JUMP;
    const bool goes_nowhere = jumps && op->j <= next && (effect_of(op) == EFFECT_PURE || op->opcode == OP_JUMP);
    const bool is_unused =
        effect_of(op) == EFFECT_PURE && only_writes_a(op) && is_local(&survey, op->a) && survey.reads[op->a] == 0;
    if (!goes_nowhere && !is_unused) {
      next = i;
      continue;
    }
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      if (is_read(operand_kind(op, position)) && op->operands[position] >= 0) survey.reads[op->operands[position]]--;
    }
    op->opcode = OP_NOTHING;
  }
  compact(function);
}

static bool is_temporary(const Survey *survey, Register reg) {
  return is_local(survey, reg) && survey->reads[reg] == 1 && survey->writes[reg] == 1;
}

/* Each of these looks at two ops in a row, and on success leaves one op in `first` that does the work of both. */
static bool simplify_pair(const Survey *survey, Op *first, const Op *second) {
  if (has_opposite(first) && second->opcode == OP_JUMP && first->j == survey->after) {
    first->opcode = opposite_of(first->opcode);
    first->j = second->j;
    return true;
  }
  if ((second->opcode == OP_MOVE || second->opcode == OP_SET_COPY) && only_writes_a(first) && first->a == second->b &&
      is_temporary(survey, first->a)) {
    first->a = second->a;
    return true;
  }
  return false;
}

static bool tests_lack(const Op *op) { return op->opcode == OP_IF_FIELD_BELOW && op->k == 1; }

static bool fuse_pair(const Survey *survey, Op *first, const Op *second) {
  (void)survey;
  if (tests_lack(first) && tests_lack(second) && first->j == second->j) {
    first->opcode = OP_IF_EITHER_LACKS;
    first->c = second->a;
    first->d = second->b;
    return true;
  }
  if (second->opcode != OP_CAST || !second->is_vouched_for ||
      (!tests_lack(first) && first->opcode != OP_IF_EITHER_LACKS))
    return false;
  for (int32_t position = 0; position < (tests_lack(first) ? 2 : 4); position += 2) {
    const Register unit = first->operands[position];
    if (first->operands[position + 1] != FIELD_HP || (unit != second->a && unit != second->b)) return false;
  }
  const int32_t target = first->j;
  *first = *second;
  first->opcode = OP_CAST_IF_ALIVE;
  first->j = target;
  return true;
}

static void merge_pairs(Function *function, bool (*merge)(const Survey *, Op *, const Op *)) {
  Survey survey = survey_of(function);
  Op *ops = function->ops.items;
  for (int32_t i = 1, first = 0; i < function->ops.count; i++) {
    survey.after = i + 1;
    if (!survey.is_target[i] && merge(&survey, &ops[first], &ops[i])) {
      ops[i].opcode = OP_NOTHING;
    } else {
      first = i;
    }
  }
  compact(function);
}

static void return_in_place(Function *function) {
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    const int32_t opcode = op->opcode == OP_JUMP ? function->ops.items[op->j].opcode : OP_NOTHING;
    if (opcode == OP_RETURN || opcode == OP_FAIL) op->opcode = opcode;
  }
}

void optimise(Function *function) {
  for (int32_t round = 0; round < 2; round++) {
    apply_facts(function);
    remove_dead_code(function);
    merge_pairs(function, simplify_pair);
  }
  return_in_place(function);
  apply_facts(function);
  remove_dead_code(function);
  merge_pairs(function, fuse_pair);
}
