/* Prices the calls and loops of verified code in work, so that the work limit bounds time.
 *
 * An instruction's depth is the most instructions that can run before it in its function without jumping back. Every
 * step forward gains depth, so a run is paid for if a call pays for its function's greatest depth, and each jump back
 * for the depth that it gives up. */
#include "base/memory.h"
#include "bytecode/verify.h"

#include <string.h>

/* So many instructions count as one more step. */
enum { INSTRUCTIONS_IN_A_STEP = 16, ONLY_SWITCHED_TO = -1 };

static uint16_t price_of(int32_t instructions) {
  return (uint16_t)clamped(1 + instructions / INSTRUCTIONS_IN_A_STEP, 1, UINT16_MAX);
}

static void deepen(int32_t *depth, int32_t least) { *depth = (int32_t)greater(*depth, least); }

/* A SWITCH goes straight to where one of its tests leads, so those run only if something else jumps among them. */
static void follow_switch(const Instruction *at, int32_t *depth) {
  const int32_t next = *depth + 1;
  for (int32_t test = 0; test < at->b; test++) deepen(depth + test + at[test].j, next);
  deepen(depth + at->b, next);
  for (int32_t test = 1; test < at->b; test++) depth[test] = depth[test] ? depth[test] : ONLY_SWITCHED_TO;
}

/* Gives the function's greatest depth. */
static int32_t price_loops(Instruction *code, int32_t *depths, int32_t length) {
  int32_t deepest = 0;
  for (int32_t position = 0; position < length; position++) {
    Instruction *at = &code[position];
    int32_t *depth = &depths[position];
    const OpcodeShape *shape = sk_opcode_shape(at->opcode);
    if (*depth == ONLY_SWITCHED_TO) continue;
    deepen(&deepest, *depth + 1);
    if (at->opcode == OP_SWITCH) {
      follow_switch(at, depth);
      continue;
    }
    if (shape->effect != EFFECT_LEAVE) deepen(depth + 1, *depth + 1);
    for (int32_t operand = SMALL_OPERAND_COUNT; operand < OPERAND_COUNT; operand++) {
      if (shape->operands[operand] == OPERAND_JUMP) deepen(depth + operand_get(at, operand), *depth + 1);
      if (shape->operands[operand] == OPERAND_BACK)
        at->e = price_of(depth[at->j] == ONLY_SWITCHED_TO ? length : *depth - depth[at->j]);
    }
  }
  return deepest;
}

bool sk_price_code(Ruleset *rules, const sk_allocator *allocator) {
  Instruction *code = rules->code.rows;
  int32_t *depths = sk_allocate(allocator, (size_t)rules->code.count * sizeof *depths);
  if (!depths) return false;
  memset(depths, 0, (size_t)rules->code.count * sizeof *depths);
  for (int32_t i = 0; i < rules->functions.count; i++) {
    const int32_t start = rules->function_starts[i];
    depths[start] = price_loops(code + start, depths + start, rules->functions.rows[i].length);
  }
  for (Instruction *at = code; at < code + rules->code.count; at++)
    if (at->opcode == OP_CALL) at->e = price_of(depths[rules->function_starts[at->k]]);
  sk_release(allocator, depths);
  return true;
}
