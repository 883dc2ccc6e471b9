/* Visits every instruction that the order can still reach. */
#include "analysis/forecast/blindness.h"

#include "vm/battle.h"

typedef struct {
  bool *seen;
  int32_t *waiting, count;
} Walk;

static void reach(Walk *walk, int32_t position) {
  if (!walk->seen[position]) walk->waiting[walk->count++] = position;
  walk->seen[position] = true;
}

static bool looks_at_hp(const Instruction *at) {
  if (at->opcode == OP_ASSIGN_HP || at->opcode == OP_ASK_HOST) return true;
  if (at->opcode == OP_IF_EITHER_LACKS) return false;
  if ((at->opcode == OP_IF_FIELD_BELOW || at->opcode == OP_IF_NOT_FIELD_BELOW) && at->k == 1) return false;
  const OpcodeShape *shape = sk_opcode_shape(at->opcode);
  for (int32_t i = 0; i < OPERAND_COUNT; i++)
    if ((shape->operands[i] == OPERAND_FIELD || shape->operands[i] == OPERAND_PLACE) && operand_get(at, i) == FIELD_HP)
      return true;
  return false;
}

static void reach_successors(Walk *walk, const Instruction *code, int32_t position) {
  const OpcodeShape *shape = sk_opcode_shape(code[position].opcode);
  if (shape->effect != EFFECT_LEAVE) reach(walk, position + 1);
  for (int32_t i = 0; i < OPERAND_COUNT; i++)
    if (TARGET_KINDS >> shape->operands[i] & 1) reach(walk, position + operand_get(&code[position], i));
}

bool is_blind_to_hp(const sk_battle *battle, int32_t floor, Budget *budget) {
  const Encounter *encounter = battle->world.encounter;
  const State *state = battle->world.state;
  const size_t length = (size_t)encounter->rules.code.count;
  Walk walk = {budget_allocate(budget, length), budget_allocate(budget, length * sizeof(int32_t)), 0};
  bool blind = walk.seen && walk.waiting;
  if (blind) reach(&walk, state->position);
  for (int32_t call = floor + 1; blind && call < state->call_count; call++)
    reach_successors(&walk, battle->code, battle->calls[call]);
  while (blind && walk.count > 0) {
    const int32_t position = walk.waiting[--walk.count];
    const Instruction *at = &battle->code[position];
    blind = !looks_at_hp(at);
    reach_successors(&walk, battle->code, position);
    const OpcodeShape *shape = sk_opcode_shape(at->opcode);
    for (int32_t i = 0; i < OPERAND_COUNT; i++)
      if (shape->operands[i] == OPERAND_FUNCTION) reach(&walk, encounter->rules.function_starts[operand_get(at, i)]);
  }
  budget_release(budget, walk.seen, length);
  budget_release(budget, walk.waiting, length * sizeof(int32_t));
  return blind;
}
