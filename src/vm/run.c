/* The general interpreter. A script's calls never become C calls, and it never allocates: everything that a run needs
 * to resume is in the state. bytecode/opcodes.h says what each instruction means. */
#include "vm/quick/steps.h"

#include "vm/instructions/board.h"
#include "vm/instructions/control.h"
#include "vm/instructions/draws.h"
#include "vm/instructions/numbers.h"
#include "vm/instructions/reports.h"
#include "vm/instructions/sets.h"
#include "vm/instructions/turns.h"
#include "vm/instructions/units.h"

#define CASE(name, ...) \
  case OP_##name: return do_##name(battle, at, registers);

static ALWAYS_INLINE const Instruction *perform(HANDLER_PARAMETERS) {
  switch ((Opcode)at->opcode) {
    OPCODES(CASE)
  default: UNREACHABLE();
  }
}

sk_status sk_run(sk_battle *battle) {
  const bool is_quick =
      battle->steps && !world->listener && !battle->paces && !battle->asks_turns && battle->query == QUERY_NONE;
  const Instruction *at = battle->code + world->state->position;
  do {
    if (is_quick) at = battle->code + (sk_run_steps(battle, battle->steps + (at - battle->code)) - battle->steps);
    at = perform(battle, at, battle->registers + world->state->base);
  } while (at);
  return battle->verdict;
}
