/* The opcode table as data. */
#include "bytecode/opcodes.h"

const OpcodeShape *sk_opcode_shape(Opcode opcode) {
  static const OpcodeShape shapes[OPCODE_COUNT] = {OPCODES(OPCODE_SHAPE)};
  return &shapes[opcode];
}
