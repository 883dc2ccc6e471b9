#include "codegen/ir.h"

const OpcodeShape op_shapes[OP_NOTHING + 1] = {OPCODES(OPCODE_SHAPE)};

#define AMONG(kinds, a, b, c, d, e, k, j) \
  (((kinds) >> (a)&1) | ((kinds) >> (b)&1) << 1 | ((kinds) >> (c)&1) << 2 | ((kinds) >> (d)&1) << 3 | \
   ((kinds) >> (e)&1) << 4 | ((kinds) >> (k)&1) << 5 | ((kinds) >> (j)&1) << 6)
#define ROLES(a, b, c, d, e, k, j) \
  {AMONG(READ_KINDS, a, b, c, d, e, k, j), AMONG(WRITTEN_KINDS, a, b, c, d, e, k, j), \
   AMONG(TARGET_KINDS, a, b, c, d, e, k, j)},
#define OPCODE_ROLES(name, effect, a, b, c, d, e, k, j, meaning) \
  ROLES(OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d, OPERAND_##e, OPERAND_##k, OPERAND_##j)

const OperandRoles op_roles[OP_NOTHING + 1] = {OPCODES(OPCODE_ROLES)};

Register new_registers(Function *function, int32_t width) {
  PUSH(function->arena, function->widths, width);
  PUSH(function->arena, function->identities, ANYONE);
  return function->widths.count - 1;
}

Label new_label(Function *function) {
  if (function->label_uses.count == 0) PUSH(function->arena, function->label_uses, 0);
  PUSH(function->arena, function->label_uses, 0);
  return function->label_uses.count - 1;
}

static void count_uses(Function *function, const Op *op, int32_t change) {
  for (int32_t position = SMALL_OPERAND_COUNT; position < OPERAND_COUNT; position++) {
    if (is_target_kind(operand_kind(op, position))) function->label_uses.items[op->operands[position]] += change;
  }
}

void emit(Function *function, Op op) {
  if (function->is_dead) return;
  op.span = function->span;
  op.context = function->context;
  count_uses(function, &op, 1);
  for (uint32_t written = written_operands(&op); written; written &= written - 1) {
    const Register changed = op.operands[lowest_bit(written)];
    if (changed >= 0) function->identities.items[changed] = ANYONE;
  }
  PUSH(function->arena, function->ops, op);
  function->is_dead = effect_of(&op) == EFFECT_LEAVE;
}

/* Lowering writes every check as "jump if it passes, else leave", and this turns that round as it is finished. */
void place_label(Function *function, Label label) {
  int32_t *uses = &function->label_uses.items[label];
  Op *last = function->ops.count > function->settled ? &function->ops.items[function->ops.count - 1] : NULL;
  if (last && last->opcode == OP_JUMP) {
    Op *test = function->ops.count - 1 > function->settled ? last - 1 : NULL;
    const bool skips_the_jump = last->j != label && test && has_opposite(test) && test->j == label;
    if (skips_the_jump) {
      test->opcode = opposite_of(test->opcode);
      test->j = last->j;
    }
    if (skips_the_jump || last->j == label) {
      function->ops.count--;
      function->is_dead = false;
      --*uses;
    }
  }
  if (*uses == 0) return;
  function->is_dead = false;
  emit(function, (Op){.opcode = OP_LABEL, .k = label});
}

Label place_loop_head(Function *function) {
  const Label label = new_label(function);
  emit(function, (Op){.opcode = OP_LABEL, .k = label});
  return label;
}

Mark mark_of(Function *function) {
  function->settled = function->ops.count;
  return (Mark){function->ops.count, function->is_dead};
}

void roll_back(Function *function, Mark mark) {
  while (function->ops.count > mark.op_count) count_uses(function, &function->ops.items[--function->ops.count], -1);
  function->is_dead = mark.is_dead;
  function->settled = mark.op_count;
}

int32_t *count_writes(const Function *function) {
  int32_t *writes = NEW_ARRAY(function->arena, int32_t, function->widths.count);
  for (const Op *op = function->ops.items; op < function->ops.items + function->ops.count; op++)
    count_registers(writes, op, written_operands(op), 1);
  return writes;
}

static void retarget(Function *function, const int32_t *indexes) {
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    for (int32_t position = SMALL_OPERAND_COUNT; position < OPERAND_COUNT; position++) {
      if (is_target_kind(operand_kind(op, position))) op->operands[position] = indexes[op->operands[position]];
    }
  }
}

void resolve_labels(Function *function) {
  int32_t *indexes = NEW_ARRAY(function->arena, int32_t, function->label_uses.count);
  for (int32_t i = 0; i < function->ops.count; i++) {
    Op *op = &function->ops.items[i];
    if (op->opcode != OP_LABEL) continue;
    indexes[op->k] = i;
    op->opcode = OP_NOTHING;
  }
  retarget(function, indexes);
  compact(function);
}

void compact(Function *function) {
  int32_t *indexes = NEW_ARRAY(function->arena, int32_t, function->ops.count);
  Op *ops = function->ops.items;
  int32_t kept = 0;
  for (int32_t i = 0; i < function->ops.count; i++) {
    indexes[i] = kept;
    if (ops[i].opcode == OP_NOTHING) continue;
    if (kept < i) ops[kept] = ops[i];
    kept++;
  }
  if (kept == function->ops.count) return;
  function->ops.count = kept;
  retarget(function, indexes);
}
