/* The words that the interpreter's instructions are written in. Each instruction is a function that gives the next one,
 * or NULL to stop. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_DISPATCH_H
#define SKIRMISH_VM_INSTRUCTIONS_DISPATCH_H

/* All that instructions call comes first, since `world` becomes a macro below. */
#include "vm/text.h"
#include "vm/values.h"
#include "world/ground.h"
#include "world/items.h"
#include "world/movement.h"
#include "world/piles.h"
#include "world/sets.h"
#include "world/sight.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"
#include "world/ways.h"

#include <inttypes.h>

#define HANDLER_PARAMETERS MAYBE_UNUSED sk_battle *battle, const Instruction *at, MAYBE_UNUSED int64_t *registers

static inline const Instruction *stop_at(sk_battle *battle, const Instruction *at, sk_status verdict) {
  battle->world.state->position = (int32_t)(at - battle->code);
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
#define CHECK_WORK() do { if (UNLIKELY(world->work < 0)) return out_of_work(battle, at); } while (0)
#define SPEND(steps) do { world->work -= (steps); CHECK_WORK(); } while (0)
#define PAY_AND_GO(distance) SPEND(at->e); GO(distance)
#define CHECKED(arithmetic) do { const Arithmetic problem = (arithmetic); if (UNLIKELY(problem != ARITHMETIC_OK)) return bad_arithmetic(battle, at, problem); } while (0)
#define DRAW() do { if (UNLIKELY(battle->asks_draws)) STOP(SK_NEEDS_DRAW); } while (0)
/* clang-format on */

#define world (&battle->world)
#define R(operand) registers[at->operand]
#define SET(operand) ((uint64_t *)registers + at->operand)
#define UNIT(operand) unit_of(world, R(operand))
#define FIELD(operand, field) UNIT(operand)[at->field]
#define TALLY(operand) tally_of(&world->tally, UNIT(operand))
#define FRACTION(top, bottom) ((Fraction){R(top), R(bottom)})
#define WEIGHTED_FIELDS() weighted(FIELD(a, b), (int8_t)at->e, FIELD(c, d), (int8_t)(at->e >> 8))
#define HANDLE(slot) ((int64_t)(slot) << world->unit_shift)
/* Before anything that may reach the listener. */
#define MARK() (battle->current = at)
#define WORDS world->set_words

static inline int32_t number_at(const Ruleset *rules, int64_t table, int64_t index) {
  const uint64_t position = (uint64_t)table + (uint64_t)index;
  return position < (uint64_t)rules->numbers.count ? rules->numbers.rows[position] : 0;
}

static OUT_OF_LINE const Instruction *out_of_work(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_LIMIT, "past the work limit of %" PRId64 " steps in one run (--max-steps)",
               battle->limit));
}

static OUT_OF_LINE const Instruction *bad_arithmetic(sk_battle *battle, const Instruction *at, Arithmetic problem) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "%s", sk_arithmetic_message(problem)));
}

static OUT_OF_LINE const Instruction *does_not_fit(sk_battle *battle, const Instruction *at, int64_t value) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "overflow: %" PRId64 " does not fit the 32 bits of the stat `%s`", value,
               rules_string(world->rules, at->k)));
}

#endif
