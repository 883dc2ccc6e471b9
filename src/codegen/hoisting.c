/* Most instructions take their operands from registers, so a constant costs an instruction wherever it is used. In the
 * loops of a function that runs once, each is instead set at the start and kept. */
#include "codegen/ir.h"

#include <string.h>

enum { MOST_KEPT = 32, FURTHEST_USE = 8 };

typedef struct {
  Function *function;
  Op kept[MOST_KEPT];
  int32_t count;
  int32_t *writes;    /* by register */
  Register *renamed;  /* likewise, plus 1 */
  bool *is_target;    /* by op */
  int32_t *loop_ends; /* likewise: the last op that jumps back to it, or 0 */
} Hoister;

/* SK_NONE if there is no room for another. */
static Register keep(Hoister *hoister, const Op *constant) {
  for (int32_t i = 0; i < hoister->count; i++) {
    if (hoister->kept[i].opcode == constant->opcode && hoister->kept[i].k == constant->k) return hoister->kept[i].a;
  }
  if (hoister->count == MOST_KEPT) return SK_NONE;
  hoister->kept[hoister->count] = *constant;
  return hoister->kept[hoister->count++].a = new_registers(hoister->function, 1);
}

/* The op that surely comes next to use the register, if it reads that and then overwrites it. */
static Op *sole_reader(const Hoister *hoister, int32_t from, Register reg) {
  for (int32_t at = from + 1; at <= from + FURTHEST_USE && !hoister->is_target[at]; at++) {
    Op *op = &hoister->function->ops.items[at];
    if (target_operands(op) || effect_of(op) == EFFECT_LEAVE) break;
    if (names_register(op, written_operands(op), reg))
      return names_register(op, read_operands(op) & written_operands(op), reg) ? NULL : op;
    if (names_register(op, read_operands(op), reg)) break;
  }
  return NULL;
}

static void hoist(Hoister *hoister, int32_t at) {
  Op *constant = &hoister->function->ops.items[at];
  const bool is_lasting = hoister->writes[constant->a] == 1;
  Op *reader = is_lasting ? NULL : sole_reader(hoister, at, constant->a);
  const Register kept = is_lasting || reader ? keep(hoister, constant) : SK_NONE;
  if (kept == SK_NONE) return;
  if (is_lasting) hoister->renamed[constant->a] = kept + 1;
  for (uint32_t left = reader ? read_operands(reader) : 0; left; left &= left - 1) {
    if (reader->operands[lowest_bit(left)] == constant->a) reader->operands[lowest_bit(left)] = kept;
  }
  constant->opcode = OP_NOTHING;
}

static void put_first(Function *function, const Op *ops, int32_t count) {
  for (int32_t i = 0; i < count; i++) PUSH(function->arena, function->ops, ops[i]);
  Op *all = function->ops.items;
  memmove(all + count, all, (size_t)(function->ops.count - count) * sizeof *all);
  memcpy(all, ops, (size_t)count * sizeof *all);
  for (Op *op = all + count; op < all + function->ops.count; op++) {
    for (uint32_t left = target_operands(op); left; left &= left - 1) op->operands[lowest_bit(left)] += count;
  }
}

void hoist_constants(Function *function) {
  const int32_t count = function->ops.count;
  const int32_t registers = function->widths.count;
  Hoister hoister = {function, .writes = count_writes(function),
                     .renamed = NEW_ARRAY(function->arena, Register, registers + MOST_KEPT),
                     .is_target = NEW_ARRAY(function->arena, bool, count + 1),
                     .loop_ends = NEW_ARRAY(function->arena, int32_t, count)};
  for (int32_t i = 0; i < count; i++) {
    const Op *op = &function->ops.items[i];
    for (uint32_t left = target_operands(op); left; left &= left - 1)
      hoister.is_target[op->operands[lowest_bit(left)]] = true;
    if (operand_kind(op, OPERAND_COUNT - 1) == OPERAND_BACK) hoister.loop_ends[op->j] = i;
  }
  for (int32_t i = 0, loop_end = 0; i < count; i++) {
    Op *op = &function->ops.items[i];
    loop_end = (int32_t)greater(loop_end, hoister.loop_ends[i]);
    rename_reads(op, hoister.renamed);
    if (i < loop_end && (op->opcode == OP_CONSTANT || op->opcode == OP_UNIT) && op->a >= function->fixed_registers)
      hoist(&hoister, i);
  }
  put_first(function, hoister.kept, hoister.count);
  compact(function);
}
