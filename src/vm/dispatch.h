/* How the interpreter gets from one instruction to the next, and the words that its instructions are written in.
 *
 * Each instruction is a function that ends by tail-calling the next, so the few values that they all need stay in
 * machine registers; in one large function, GCC keeps them on the stack. Where tail calls cannot be counted on, each
 * returns to a loop instead. Even with them, a run goes back to that loop every so often, which bounds the C stack
 * should a compiler fail to make one. */
#ifndef SKIRMISH_VM_DISPATCH_H
#define SKIRMISH_VM_DISPATCH_H

#include "vm/battle.h"

/* An sk_status, or RUN_ON. */
typedef int32_t Verdict;
enum { RUN_ON = -1, STEPS_BETWEEN_RETURNS = 1024 };

#define OUT_OF_LINE __attribute__((noinline))
#define HANDLER_PARAMETERS sk_battle *battle, const Instruction *at, __attribute__((unused)) int64_t *registers
typedef Verdict (*Handler)(HANDLER_PARAMETERS);
static const Handler handlers[OPCODE_COUNT];

static inline Verdict stop_at(sk_battle *battle, const Instruction *at, Verdict verdict) {
  battle->world.state->position = (int32_t)(at - battle->code);
  return verdict;
}

static inline Verdict resume(sk_battle *battle, const Instruction *at) { return stop_at(battle, at, RUN_ON); }

/* clang-format off */
#if defined(SK_PORTABLE_DISPATCH) || !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GO(distance) return resume(battle, at + (distance))
#elif __has_attribute(musttail)
#define GO(distance) do { at += (distance); __attribute__((musttail)) return handlers[at->opcode](battle, at, registers); } while (0)
#else
#define GO(distance) do { at += (distance); return handlers[at->opcode](battle, at, registers); } while (0)
#endif

#define DO(name) static Verdict do_##name(HANDLER_PARAMETERS)
#define NEXT() GO(1)
#define JUMP_IF(condition) do { if (condition) GO(at->j); NEXT(); } while (0)
/* Checks and casts mostly just skip the instruction that handles their failure. As a branch that is predicted, this
 * spares what follows from waiting for the distance to be loaded; the empty asm keeps it one. */
#define HOP() do { if (at->j == 2) { __asm__ volatile(""); GO(2); } GO(at->j); } while (0)
#define HOP_IF(condition) do { if (condition) HOP(); NEXT(); } while (0)
#define STOP(status) return stop_at(battle, at, (Verdict)(status))
#define CHECK_WORK() do { if (UNLIKELY(world->work < 0)) return out_of_work(battle, at); } while (0)
#define SPEND(steps) do { world->work -= (steps); CHECK_WORK(); } while (0)
#define PAY_AND_GO(distance) do { \
    const int64_t before = world->work; \
    SPEND(at->e); \
    if (UNLIKELY((before ^ world->work) >= STEPS_BETWEEN_RETURNS)) return resume(battle, at + (distance)); \
    GO(distance); \
  } while (0)
#define CHECKED(arithmetic) do { const Arithmetic problem = (arithmetic); if (UNLIKELY(problem != ARITHMETIC_OK)) return bad_arithmetic(battle, at, problem); } while (0)
#define DRAW() do { if (UNLIKELY(battle->asks_draws)) STOP(SK_NEEDS_DRAW); } while (0)
/* clang-format on */

#define world (&battle->world)
#define R(operand) registers[at->operand]
#define SET(operand) ((uint64_t *)registers + at->operand)
#define UNIT(operand) unit_of(world, R(operand))
#define FIELD(operand, field) UNIT(operand)[at->field]
#define TALLY(operand) world->tally.units[((uint32_t)R(operand) & world->handle_mask) >> world->unit_shift]
#define FRACTION(top, bottom) ((Fraction){R(top), R(bottom)})
#define WEIGHTED_FIELDS() ((int64_t)FIELD(a, b) * (int8_t)at->e + (int64_t)FIELD(c, d) * (int8_t)(at->e >> 8))
#define HANDLE(slot) ((int64_t)(slot) << world->unit_shift)
/* Before anything that may reach the listener. */
#define MARK() (battle->current = at)
#define BY_SET_SIZE(function, ...) \
  (world->set_words == 1 ? function(__VA_ARGS__, 1) : function(__VA_ARGS__, world->set_words))

#endif
