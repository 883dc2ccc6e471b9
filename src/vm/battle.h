/* A battle: a world, and what the VM keeps beside it. */
#ifndef SKIRMISH_VM_BATTLE_H
#define SKIRMISH_VM_BATTLE_H

#include "vm/random.h"
#include "world/world.h"

/* A query runs a function to read a stat or check an order, and leaves no trace. */
typedef enum { QUERY_NONE, QUERY_FUNCTION, QUERY_STOPS } Query;

typedef struct {
  sk_host_func function;
  void *context;
} Binding;

struct sk_battle {
  World world;
  Generator generator;
  const Instruction *code;
  const Instruction *current; /* kept up to date wherever a listener or an error may ask for the place */
  int64_t *registers;
  int32_t *calls;
  int32_t floor; /* returning with this many calls ends the run */
  bool asks_draws, asks_decisions, asks_turns, paces, is_running;
  Query query;
  sk_status verdict; /* why the run stopped */
  const struct Steps *steps;
  const sk_native *native;              /* see vm/native.h; it is used only where there are steps too */
  int32_t quick_calls;                  /* calls this deep are within every limit, and their registers are ready */
  int32_t ready_calls, ready_registers; /* see sk_ready_registers */

  const sk_program *program;
  Encounter encounter; /* its setup's tables are in the battle's memory */
  int32_t origin;      /* the encounter that its setup came from, or SK_NONE */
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
  char value_text[FRACTION_TEXT_SIZE];
  Binding *bindings; /* by host func */
  Fraction arguments[SK_MAX_ARGUMENTS];
  void *memory;
};

enum { CACHE_LINE = 64 };

static inline size_t aligned(size_t size) { return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

/* The tallies of skills follow a battle in its memory, whatever its setup: so many bytes from its start. */
static inline size_t chain_tallies_at(void) { return aligned(sizeof(sk_battle)); }
static inline size_t refusal_tallies_at(const Ruleset *rules) {
  return chain_tallies_at() + (size_t)rules->chains.count * sizeof(ChainTally);
}
static inline size_t skill_tallies_end(const Ruleset *rules) {
  return refusal_tallies_at(rules) + (size_t)rules->skills.count * REASON_COUNT * sizeof(uint64_t);
}

/* The bytes of the state up to the end of the last unit in use. */
static inline size_t used_state_size(const sk_battle *battle, const State *state) {
  const Layout *layout = &battle->world.encounter->layout;
  return (size_t)layout->units + ((size_t)(state->unit_count + 1) << battle->world.unit_shift) * sizeof(Unit);
}

/* The registers that may be live. */
static inline size_t used_register_count(const sk_battle *battle, const State *state) {
  if (state->phase == PHASE_FINISHED) return 0;
  const bool awaits = state->phase == PHASE_AWAITING_ORDER;
  const Instruction *await = &battle->code[state->position];
  return (size_t)state->base +
         (size_t)(awaits ? greater(await->a, await->b + 1) : battle->world.rules->settings.window);
}

/* The setup must be within every limit, and is copied. */
sk_status sk_battle_make(const sk_program *program, const Setup *setup, int32_t origin, uint64_t seed,
                         sk_battle **battle);
/* The room for registers can be megabytes, of which most battles use little. This zeroes that of the next few calls. */
void sk_ready_registers(sk_battle *battle);
/* Lower is better; INT64_MAX for a unit that such a skill does not aim at. */
int64_t sk_aim_score(const World *world, Aim aim, const Unit *caster, const Unit *unit);
/* Whether no step has run. */
bool sk_is_at_start(const sk_battle *battle);
/* Runs a service of the ruleset on a unit, if it has that one. Gives register 2, or 0. */
int64_t sk_serve(sk_battle *battle, Service service, const Unit *unit);
/* Runs from the state's position until it has to stop. A function that fails at the floor gives SK_REFUSED. */
sk_status sk_run(sk_battle *battle);
/* Does one instruction on the general interpreter. Gives the next, or NULL if the run has stopped. */
const Instruction *sk_perform(sk_battle *battle, const Instruction *at, int64_t *registers);
/* The same, for one opcode each. */
typedef const Instruction *Performer(sk_battle *battle, const Instruction *at, int64_t *registers);
extern Performer *const sk_performers[OPCODE_COUNT];
/* Quick steps and native code leave the state's base and nesting behind as they call. This puts them right. */
void sk_sum_up_calls(sk_battle *battle);
/* Whether an instruction looks at those, so that they cannot pass it to sk_perform. */
static inline bool needs_true_calls(Opcode opcode) {
  return opcode == OP_CALL || opcode == OP_RETURN || opcode == OP_FAIL || opcode == OP_ASK_HOST;
}
/* Likewise, but only in a battle that asks for decisions. In any other it does nothing. */
static inline bool is_decision(Opcode opcode) { return opcode >= OP_DECIDE_STEP && opcode <= OP_DECIDE_CELL; }
/* Runs a function on top of whatever is running. It takes MIN_WINDOW registers from `frame` and gives them back. */
sk_status sk_run_query(sk_battle *battle, Query query, int32_t function, int64_t frame[MIN_WINDOW]);
/* Sets the error's message and returns `status`. */
sk_status sk_fail(sk_battle *battle, sk_status status, const char *format, ...) PRINTF_LIKE(3);

#endif
