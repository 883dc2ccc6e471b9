/* Code gives a set of units one register, whatever the setup. A battle of more than 63 units runs a copy of it in which
 * the registers lie as far apart as a set is long. Registers 0 and 1 are `self` and `target`, and stay. */
#include "base/common.h"
#include "base/memory.h"
#include "bytecode/program.h"

bool sk_spread_registers(Encounter *encounter, const sk_allocator *allocator) {
  Ruleset *rules = &encounter->rules;
  Instruction *code = sk_allocate(allocator, (size_t)rules->code.count * sizeof *code);
  if (!code) return false;
  ASSERT(rules->set_words == 1);
  rules->spread = rules->set_words = encounter->layout.set_words;
  for (int32_t i = 0; i < rules->code.count; i++) {
    const uint8_t *kinds = sk_opcode_shape(rules->code.rows[i].opcode)->operands;
    code[i] = rules->code.rows[i];
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const int32_t value = operand_get(&code[i], position);
      if (kinds[position] == OPERAND_SLIDE) operand_set(&code[i], position, value * rules->spread);
      if (REGISTER_KINDS >> kinds[position] & 1) operand_set(&code[i], position, spread_register(rules, value));
    }
  }
  rules->code.rows = code;
  rules->settings.window *= rules->spread;
  rules->most_slide *= rules->spread;
  rules->steps = NULL;
  return true;
}

int32_t sk_operand_room(const Ruleset *rules, const Instruction *instruction, int32_t position) {
  const uint64_t kind = UINT64_C(1) << sk_opcode_shape(instruction->opcode)->operands[position];
  if (kind & EACH_USE(SET)) return rules->set_words;
  if (kind & EACH_USE(BAG)) return instruction->e;
  if (kind & EACH_USE(CELLS)) return rules->settings.cell_words;
  return (kind & REGISTER_KINDS) != 0;
}

int32_t sk_operand_width(const Encounter *encounter, const Instruction *instruction, int32_t position) {
  const bool is_of_cells = EACH_USE(CELLS) >> sk_opcode_shape(instruction->opcode)->operands[position] & 1;
  return is_of_cells ? encounter->layout.board_words : sk_operand_room(&encounter->rules, instruction, position);
}
