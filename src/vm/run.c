/* The general interpreter. A script's calls never become C calls, and it never allocates: everything that a run needs
 * to resume is in the state. bytecode/opcodes.h says what each instruction means. */
#include "vm/native.h"
#include "vm/quick/steps.h"

#include "vm/instructions/board.h"
#include "vm/instructions/control.h"
#include "vm/instructions/draws.h"
#include "vm/instructions/numbers.h"
#include "vm/instructions/reports.h"
#include "vm/instructions/sets.h"
#include "vm/instructions/turns.h"
#include "vm/instructions/units.h"

#define PERFORMER(name, ...) \
  static const Instruction *perform_##name(HANDLER_PARAMETERS) { return do_##name(battle, at, registers); }
#define PERFORMER_NAME(name, ...) perform_##name,
OPCODES(PERFORMER)
Performer *const sk_performers[OPCODE_COUNT] = {OPCODES(PERFORMER_NAME)};

const Instruction *sk_perform(sk_battle *battle, const Instruction *at, int64_t *registers) {
  return sk_performers[at->opcode](battle, at, registers);
}

void sk_sum_up_calls(sk_battle *battle) {
  State *state = world->state;
  int32_t base = 0;
  int32_t nesting = 0;
  for (int32_t i = 0; i < state->call_count; i++) {
    base += battle->code[battle->calls[i]].a;
    nesting += battle->code[battle->calls[i]].d;
  }
  state->base = base;
  state->nesting = nesting;
}

sk_status sk_run(sk_battle *battle) {
  const bool is_quick =
      battle->steps && !world->listener && !battle->paces && !battle->asks_turns && battle->query == QUERY_NONE;
  const bool is_native = is_quick && battle->native && !battle->asks_draws;
  const Instruction *at = battle->code + world->state->position;
  do {
    if (is_quick) at = is_native ? sk_run_native(battle, at) : sk_run_steps(battle, at);
    if (at) at = sk_perform(battle, at, battle->registers + world->state->base);
  } while (at);
  return battle->verdict;
}
