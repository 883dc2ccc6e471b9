/* The words that the interpreter's instructions are written in. Each instruction is a function that gives the next one,
 * or NULL to stop. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_DISPATCH_H
#define SKIRMISH_VM_INSTRUCTIONS_DISPATCH_H

/* All that instructions call comes first, since `world` becomes a macro below. */
#include "vm/dealing.h"
#include "vm/text.h"
#include "vm/values.h"
#include "world/ground.h"
#include "world/items.h"
#include "world/movement.h"
#include "world/sets.h"
#include "world/sight.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"
#include "world/ways.h"

#include <inttypes.h>

#define HANDLER_PARAMETERS MAYBE_UNUSED sk_battle *battle, const Instruction *at, MAYBE_UNUSED int64_t *registers

/* Native code has its own copy of the instructions, and runs only where nobody listens or answers draws. */
#ifndef CODE
#define CODE battle->code
#define ASKS_DRAWS battle->asks_draws
#define ASKS_TURNS battle->asks_turns
#define PACES battle->paces
/* Before anything that may reach the listener. */
#define MARK() (battle->current = at)
#endif

static inline const Instruction *stop_at(sk_battle *battle, const Instruction *at, sk_status verdict) {
  battle->world.state->position = (int32_t)(at - CODE);
  battle->verdict = verdict;
  return NULL;
}

/* clang-format off */
#define DO(name) static ALWAYS_INLINE const Instruction *do_##name(HANDLER_PARAMETERS)
#define GO(distance) return at + (distance)
#define NEXT() GO(1)
/* This stays a branch, so that the next instruction need not wait for the condition. */
#define JUMP_IF(condition) do { if (condition) { KEEP_BRANCH(); GO(at->j); } NEXT(); } while (0)
#define STOP(status) return stop_at(battle, at, status)
/* For a function that always stops, which the compiler cannot see. */
#define HALT(call) return (void)(call), NULL
#define CHECK_WORK() do { if (UNLIKELY(world->work < 0)) HALT(out_of_work(battle, at)); } while (0)
#define SPEND(steps) do { world->work -= (steps); CHECK_WORK(); } while (0)
#define PAY_AND_GO(distance) SPEND(at->e); GO(distance)
#define CHECKED(arithmetic) do { const Arithmetic problem = (arithmetic); if (UNLIKELY(problem != ARITHMETIC_OK)) HALT(bad_arithmetic(battle, at, problem)); } while (0)
#define DRAW() do { if (UNLIKELY(ASKS_DRAWS)) STOP(SK_NEEDS_DRAW); } while (0)
/* clang-format on */

#define world (&battle->world)
#define R(operand) registers[at->operand]
#define SET(operand) ((uint64_t *)registers + at->operand)
#define UNIT(operand) unit_of(world, R(operand))
#define FIELD(operand, field) UNIT(operand)[at->field]
#define TALLY(operand) tally_of(&world->tally, UNIT(operand))
#define FRACTION(top, bottom) ((Fraction){R(top), R(bottom)})
#define WEIGHTED_FIELDS() weighted(FIELD(a, b), (int8_t)at->e, FIELD(c, d), (int8_t)(at->e >> 8))
#define HANDLE(slot) ((int64_t)(slot) << UNIT_SHIFT(world))
#define WORDS SET_WORDS(world)

static ALWAYS_INLINE int32_t number_at(const Ruleset *rules, int64_t table, int64_t index) {
  const uint64_t position = (uint64_t)table + (uint64_t)index;
  return position < (uint64_t)rules->numbers.count ? rules->numbers.rows[position] : 0;
}

static inline RARELY_RUN const Instruction *out_of_work(sk_battle *battle, const Instruction *at) {
  /* What is left tells this limit from the others, and a call stops before it pays. */
  world->work = lesser(world->work, 0);
  STOP(sk_fail(battle, SK_ERROR_LIMIT, "past the work limit of %" PRId64 " steps in one run (--max-steps)",
               battle->limit));
}

static inline RARELY_RUN const Instruction *bad_arithmetic(sk_battle *battle, const Instruction *at,
                                                           Arithmetic problem) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "%s", sk_arithmetic_message(problem)));
}

static inline RARELY_RUN const Instruction *does_not_fit(sk_battle *battle, const Instruction *at, int64_t value) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "overflow: %" PRId64 " does not fit the 32 bits of the stat `%s`", value,
               rules_string(world->rules, at->k)));
}

#endif
