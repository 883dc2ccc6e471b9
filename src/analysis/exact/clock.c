/* The loop over rounds starts at a NEW_ROUND and ends at the REPEAT that jumps back to it. */
#include "analysis/exact/clock.h"

#include "analysis/exact/explorer.h"
#include "vm/battle.h"

static bool is_steps(const Ruleset *rules, int32_t function) {
  for (int32_t scene = 0; scene < rules->scenes.count; scene++)
    if (rules->scenes.rows[scene].steps == function) return true;
  return false;
}

/* Sets `last` to the position of the last one, if there is any. */
static int32_t count_opcode(const Ruleset *rules, int32_t function, Opcode opcode, int32_t *last) {
  const int32_t start = rules->function_starts[function];
  int32_t count = 0;
  for (int32_t position = start; position < start + rules->functions.rows[function].length; position++) {
    if (rules->code.rows[position].opcode != opcode) continue;
    *last = position;
    count++;
  }
  return count;
}

Clock clock_find(const sk_battle *battle) {
  const Ruleset *rules = battle->world.rules;
  const Instruction *code = rules->code.rows;
  const int32_t steps = rules->scenes.rows[battle->encounter.setup.scene].steps;
  Clock clock = {0};
  for (int32_t function = 0, found = 0; function < rules->functions.count; function++) {
    const bool reads = count_opcode(rules, function, OP_ROUND, &found) > 0;
    const int32_t loops = count_opcode(rules, function, OP_NEW_ROUND, function == steps ? &clock.start : &found);
    if (function == steps ? reads || loops != 1 : (reads || loops > 0) && !is_steps(rules, function)) return (Clock){0};
  }
  const int32_t end = rules->function_starts[steps] + rules->functions.rows[steps].length;
  for (int32_t position = clock.start; position < end; position++) {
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
