/* The opcode table as data, and operands by position. */
#include "bytecode/opcodes.h"

const OpcodeShape *sk_opcode_shape(Opcode opcode) {
  static const OpcodeShape shapes[OPCODE_COUNT] = {OPCODES(OPCODE_SHAPE)};
  return &shapes[opcode];
}

int32_t sk_operand_get(const Instruction *instruction, int32_t position) {
  const int32_t operands[OPERAND_COUNT] = {instruction->a, instruction->b, instruction->c, instruction->d,
                                           instruction->e, instruction->k, instruction->j};
  return operands[position];
}

void sk_operand_set(Instruction *instruction, int32_t position, int32_t value) {
  uint16_t *const small[SMALL_OPERAND_COUNT] = {&instruction->a, &instruction->b, &instruction->c, &instruction->d,
                                                &instruction->e};
  if (position < SMALL_OPERAND_COUNT) {
    *small[position] = (uint16_t)value;
  } else {
    *(position == SMALL_OPERAND_COUNT ? &instruction->k : &instruction->j) = value;
  }
}
