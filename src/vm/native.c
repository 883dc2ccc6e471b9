/* Attaches native code to a program, and enters it. */
#include "vm/native.h"

#include "vm/text.h"
#include "vm/values.h"
#include "world/items.h"
#include "world/movement.h"
#include "world/sets.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"

#include <string.h>

#define IMPORT_ADDRESS(name) (NativeImport)(name),

bool sk_native_link(const sk_native *native) {
  if (strcmp(native->version, SK_VERSION) != 0 || native->build != NATIVE_BUILD) return false;
  native->link((const NativeImport[]){NATIVE_IMPORTS(IMPORT_ADDRESS)});
  return true;
}

static bool may_be_loose(Opcode opcode) {
  return !needs_true_calls(opcode) && !is_decision(opcode) && opcode != OP_SWITCH && opcode != OP_AWAIT &&
         opcode != OP_PAUSE;
}

static bool are_interchangeable(const Instruction *one, const Instruction *other) {
  const OpcodeShape *shapes[] = {sk_opcode_shape(one->opcode), sk_opcode_shape(other->opcode)};
  for (int32_t i = 0; i < OPERAND_COUNT; i++) {
    if (!((FIXED_KINDS >> shapes[0]->operands[i] | FIXED_KINDS >> shapes[1]->operands[i]) & 1)) continue;
    if (shapes[0]->operands[i] != shapes[1]->operands[i] || operand_get(one, i) != operand_get(other, i)) return false;
  }
  return shapes[0]->effect == shapes[1]->effect && may_be_loose(one->opcode) && may_be_loose(other->opcode);
}

bool sk_native_matches(const sk_native *native, const Ruleset *rules) {
  if (native->code_count != rules->code.count || native->function_count != rules->functions.count ||
      native->status_count != rules->statuses.count || native->pile_count != rules->piles.count ||
      memcmp(native->settings, &rules->settings, offsetof(Settings, fingerprint)) != 0 ||
      memcmp(native->function_starts, rules->function_starts, (size_t)rules->functions.count * sizeof(int32_t)) != 0)
    return false;
  for (int32_t i = 0; i < rules->piles.count; i++) {
    const Pile pile = pile_at(rules, i);
    if (native->piles[i].first_field != pile.first_field || native->piles[i].names != pile.names) return false;
  }
  for (int32_t i = 0; i < rules->code.count; i++) {
    const Instruction *at = &rules->code.rows[i];
    if (memcmp(&native->code[i], at, sizeof *at) == 0) continue;
    if (!(native->marks[i] & NATIVE_LOOSE) || !are_interchangeable(&native->code[i], at)) return false;
  }
  return true;
}

bool sk_native_suits(const sk_native *native, const Encounter *encounter) {
  const Layout *layout = &encounter->layout;
  if (!native || layout->set_words > 1 || !(native->marks[first_position(encounter)] & NATIVE_ENTRY)) return false;
  return native->slot_count == 0 ||
         (native->slot_count == layout->slot_count && native->has_map == (layout->cell_count > 0));
}

sk_status sk_program_attach(sk_program *program, const sk_native *native) {
  if (!native) return SK_ERROR_ARGUMENT;
  if (!sk_native_link(native)) return SK_ERROR_VERSION;
  for (int32_t i = 0; i < program->rulesets.count; i++) {
    if (!sk_native_matches(native, &program->rulesets.rows[i])) continue;
    program->rulesets.rows[i].native = native;
    return SK_OK;
  }
  return SK_ERROR_ARGUMENT;
}

const Instruction *sk_run_native(sk_battle *battle, const Instruction *from) {
  const State *state = battle->world.state;
  const int32_t position = (int32_t)(from - battle->code);
  if (!(battle->native->marks[position] & NATIVE_ENTRY) || state->call_count > battle->quick_calls) return from;
  const int32_t left = battle->native->run(battle, battle->registers + state->base, state->call_count, position);
  sk_sum_up_calls(battle);
  return left % LEFT_WAYS == LEFT_STOPPED ? NULL : battle->code + left / LEFT_WAYS;
}
