/* An order names its target before its checks are made, and the checks often refuse it. This moves the search for that
 * target down past them. */
#include "codegen/ir.h"

#include <string.h>

enum { FURTHEST_SINKING = 32 };

typedef struct {
  Op *ops;
  int32_t *last_reads; /* by register */
  int32_t *arrivals;   /* by op: how many jumps lead to it */
} Sinker;

static bool is_selection(const Op *op) {
  return op->opcode == OP_LOWEST || op->opcode == OP_NEAREST || (op->opcode == OP_LOWEST_RATIO && op->is_vouched_for);
}

static bool can_pass(const Op *selection, const Op *op) {
  if (effect_of(op) != EFFECT_PURE && op->opcode != OP_DENY && op->opcode != OP_JUMP) return false;
  for (int32_t position = 0; position < OPERAND_COUNT; position++) {
    if (is_written(operand_kind(op, position)) &&
        names_register(selection, read_operands(selection), op->operands[position]))
      return false;
  }
  return !names_register(op, read_operands(op), selection->a);
}

/* The last op before which it can stand, such that every way to a reading of its result still goes through it. */
static int32_t find_place(const Sinker *sinker, int32_t from) {
  const Op *selection = &sinker->ops[from];
  int32_t own_arrivals[FURTHEST_SINKING + 1] = {0};
  int32_t place = from + 1;
  int32_t furthest = place;
  for (int32_t at = from + 1; at <= from + FURTHEST_SINKING && sinker->arrivals[at] == own_arrivals[at - from]; at++) {
    const Op *op = &sinker->ops[at];
    if (furthest <= at && target_operands(op - 1) && (effect_of(op - 1) != EFFECT_LEAVE || furthest == at) &&
        op->opcode != OP_DENY)
      place = at;
    if (!can_pass(selection, op) || at > sinker->last_reads[selection->a]) break;
    if (!target_operands(op) || op->j > sinker->last_reads[selection->a]) continue;
    furthest = (int32_t)greater(furthest, op->j);
    if (op->j - from <= FURTHEST_SINKING) own_arrivals[op->j - from]++;
  }
  return place;
}

static void move_before(const Sinker *sinker, int32_t from, int32_t place) {
  const Op selection = sinker->ops[from];
  for (int32_t at = from; at < place - 1; at++) {
    Op *op = memcpy(&sinker->ops[at], &sinker->ops[at + 1], sizeof(Op));
    if (!target_operands(op) || op->j > place) continue;
    sinker->arrivals[op->j--]--;
    sinker->arrivals[op->j]++;
  }
  sinker->ops[place - 1] = selection;
  for (int32_t position = 0; position < OPERAND_COUNT; position++) {
    const int32_t operand = selection.operands[position];
    if (is_read(operand_kind(&selection, position)) && operand >= 0)
      sinker->last_reads[operand] = (int32_t)greater(sinker->last_reads[operand], place - 1);
  }
}

void sink_selections(Function *function) {
  const Sinker sinker = {function->ops.items, NEW_ARRAY(function->arena, int32_t, function->widths.count),
                         NEW_ARRAY(function->arena, int32_t, function->ops.count + 1)};
  const int32_t *writes = count_writes(function);
  for (int32_t i = 0; i < function->ops.count; i++) {
    const Op *op = &sinker.ops[i];
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const int32_t operand = op->operands[position];
      if (is_target_kind(operand_kind(op, position))) sinker.arrivals[operand]++;
      if (is_read(operand_kind(op, position)) && operand >= 0) sinker.last_reads[operand] = i;
    }
  }
  for (int32_t i = function->ops.count - 1; i >= 0; i--) {
    const Op *op = &sinker.ops[i];
    if (is_selection(op) && op->a >= function->fixed_registers && writes[op->a] == 1)
      move_before(&sinker, i, find_place(&sinker, i));
  }
}
