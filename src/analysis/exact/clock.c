/* The loop over rounds starts at a NEW_ROUND and ends at the REPEAT that jumps back to it. */
#include "analysis/exact/clock.h"

#include "analysis/exact/explorer.h"
#include "vm/battle.h"

Clock clock_find(const sk_battle *battle) {
  const Encounter *encounter = battle->world.encounter;
  const Instruction *code = encounter->rules.code.rows;
  Clock clock = {0};
  int32_t loops = 0;
  for (int32_t position = 0; position < encounter->rules.code.count; position++) {
    if (code[position].opcode == OP_ROUND) return clock;
    if (code[position].opcode != OP_NEW_ROUND) continue;
    clock.start = position;
    loops++;
  }
  for (int32_t position = clock.start; loops == 1 && position < encounter->rules.functions.rows[0].length; position++) {
    const Instruction *at = &code[position];
    if (!jumps_back(at) || position + at->j > clock.start) continue;
    if (clock.runs || at->opcode != OP_REPEAT || position + at->j < clock.start) return (Clock){0};
    clock = (Clock){true, clock.start, position, at->a};
  }
  return clock;
}

int32_t clock_read(const Clock *clock, const sk_battle *battle) { return clock->runs ? battle->world.state->round : 0; }

static bool is_ticking(const Clock *clock, const sk_battle *battle) {
  const int32_t position = outermost_position(battle);
  return battle->world.state->phase != PHASE_FINISHED && position >= clock->start && position <= clock->end;
}

int32_t clock_last_round(const Clock *clock, const sk_battle *battle) {
  const int32_t round = clock_read(clock, battle);
  if (round == 0) return 0;
  if (!is_ticking(clock, battle)) return NO_LAST_ROUND;
  return (int32_t)lesser(clamped(battle->registers[clock->counter], 1, INT32_MAX) + round - 1, NO_LAST_ROUND - 1);
}

void clock_set(const Clock *clock, sk_battle *battle, int32_t round) {
  State *state = battle->world.state;
  if (clock_read(clock, battle) == 0) return;
  if (is_ticking(clock, battle))
    battle->registers[clock->counter] = weighted(battle->registers[clock->counter], 1, state->round - round, 1);
  state->round = round;
}
