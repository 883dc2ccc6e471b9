/* The words that the interpreter's instructions are written in. Each instruction is a function that gives the next one,
 * or NULL to stop. */
#ifndef SKIRMISH_VM_DISPATCH_H
#define SKIRMISH_VM_DISPATCH_H

#include "vm/battle.h"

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

#endif
