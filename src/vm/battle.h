/* A battle: a world, and what the VM keeps beside it. */
#ifndef SKIRMISH_VM_BATTLE_H
#define SKIRMISH_VM_BATTLE_H

#include "vm/random.h"
#include "world/world.h"

/* A query runs a function to read a stat or check an order, and leaves no trace. */
typedef enum { QUERY_NONE, QUERY_FUNCTION, QUERY_STOPS } Query;

struct sk_battle {
  World world;
  Generator generator;
  const Instruction *code;
  const Instruction *current; /* kept up to date wherever a listener or an error may ask for the place */
  int64_t *registers;
  int32_t *calls;
  int32_t floor; /* returning with this many calls ends the run */
  bool asks_draws, is_running;
  Query query;
  sk_status verdict; /* why the run stopped */
  const struct Step *steps;
  int64_t reserve;     /* the work that is set aside while quick steps run, so that they stop to ask for more */
  int32_t quick_calls; /* copied from the encounter */

  const sk_program *program;
  int64_t limit;
  uint8_t *hosted; /* by team, from 1 */
  State *fresh;    /* the state at the start, up to its last unit */

  sk_status failure;
  const char *error;
  char error_text[256];
  sk_refusal refusal;
  char *line; /* the text of a `say`, a trace or a failed expectation */
  int32_t line_length, line_capacity;
  char *summoned_names;
  size_t name_size;
  void *memory;
};

enum { CACHE_LINE = 64 };

static inline size_t aligned(size_t size) { return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

/* The parts that follow a battle in its memory, in bytes from its start. The units' tallies are as far apart as the
 * units are. */
typedef struct {
  size_t state, unit_tallies, chains, refusals, end;
} BattleParts;

static inline BattleParts battle_parts(const Encounter *encounter) {
  BattleParts parts = {.state = aligned(sizeof(sk_battle))};
  parts.unit_tallies = parts.state + aligned((size_t)encounter->layout.size);
  parts.chains = parts.unit_tallies + (size_t)(encounter->layout.calls - encounter->layout.units);
  parts.refusals = parts.chains + (size_t)encounter->chains.count * sizeof(ChainTally);
  parts.end = parts.refusals + (size_t)encounter->skills.count * REASON_COUNT * sizeof(uint64_t);
  return parts;
}

/* The bytes of the state up to the end of the last unit in use. */
static inline size_t used_state_size(const sk_battle *battle, const State *state) {
  const Layout *layout = &battle->world.encounter->layout;
  return (size_t)layout->units + ((size_t)(state->unit_count + 1) << layout->unit_shift) * sizeof(Unit);
}

/* The registers that may be live. */
static inline size_t used_register_count(const sk_battle *battle, const State *state) {
  if (state->phase == PHASE_FINISHED) return 0;
  const bool awaits = state->phase == PHASE_AWAITING_ORDER;
  const Instruction *await = &battle->code[state->position];
  return (size_t)state->base +
         (size_t)(awaits ? greater(await->a, await->b + 1) : battle->world.encounter->settings.window);
}

/* Runs from the state's position until it has to stop. A function that fails at the floor gives SK_REFUSED. */
sk_status sk_run(sk_battle *battle);
/* Runs a function on top of whatever is running. It takes MIN_WINDOW registers from `frame` and gives them back. */
sk_status sk_run_query(sk_battle *battle, Query query, int32_t function, int64_t frame[MIN_WINDOW]);
/* Sets the error's message and returns `status`. */
sk_status sk_fail(sk_battle *battle, sk_status status, const char *format, ...) PRINTF_LIKE(3);

#endif
