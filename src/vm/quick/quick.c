/* The quick interpreter: a handler for each kind of step, and one for each common sequence of them.
 * configure.ac gives this file flags of its own. */
#include "vm/quick/actions.h"
#include "vm/quick/sequences.h"

/* A run comes back to its caller this often, which bounds the C stack should a compiler fail to make a tail call. */
enum { WORK_BETWEEN_RETURNS = 1024 };

#define KIND_CONSTANTS(name, flow, stride) FLOW_##name = (flow), STRIDE_##name = (stride),
enum { FLOW_NOTHING, STRIDE_NOTHING = 0, STEP_KINDS(KIND_CONSTANTS) };

static inline const Step *step_of(const StepHandler *ready) { return (const Step *)ready; }
static inline const Step *step_of_unready(const StepHandler *unready) { return step_of(unready - 1); }

/* clang-format off */
#ifdef STEPS_TAIL_CALL
#define BEGIN() Cursor local = {battle, step_of(way_in), registers, first, second, 0}, *const cursor = &local
#define RUN(handler, edge) TAIL_CALL (handler).run(local.battle, edge, local.registers, local.first, local.second)
#define FOLLOW(edge) RUN(*(edge), edge)
#define HAND_OVER() return hand_over(local.battle, AT)
/* As a call, this spares every handler from keeping its step where results are returned. */
static OUT_OF_LINE const Step *hand_over(sk_battle *battle, const Step *at) {
  KEEP_VALUE(battle);
  return at;
}
#else
#define HAND_OVER() return AT
#define BEGIN() (void)0
#define RUN(handler, edge) return (handler).run(cursor)
#define FOLLOW(edge) return cursor->at = step_of(edge), NULL
#endif

/* One step of a sequence, and the way to the one after it. Each way out stays a branch of its own, which
 * is found to be mispredicted sooner than one jump to a chosen place would be. */
#define PERFORM(before, kind, after) \
  if (STEP_##kind != STEP_NOTHING) { \
    if (FLOW_##kind & TAKES && !(FLOW_##before & GIVES)) VALUE = R(input); \
    const Way way = act_##kind(cursor); \
    if (way == WAY_HAND_OVER) HAND_OVER(); \
    if (way == WAY_BACK) FOLLOW(AT->back); \
    if (STEP_##after != STEP_NOTHING ? UNLIKELY(way == WAY_JUMP) : way == WAY_JUMP) { \
      KEEP_BRANCH(); \
      FOLLOW(AT->jump); \
    } \
    AT = STRIDE_##kind > 0 ? AT + STRIDE_##kind : step_of(AT->next); \
  }

#define NAME(a, b, c, d, e, f, ...) a##__##b##__##c##__##d##__##e##__##f
#define NUMBER(a, b, c, d, e, f, ...) SEQUENCE_##a##__##b##__##c##__##d##__##e##__##f
#define BODY(a, b, c, d, e, f, ...) \
  PERFORM(NOTHING, a, b) PERFORM(a, b, c) PERFORM(b, c, d) PERFORM(c, d, e) PERFORM(d, e, f) PERFORM(e, f, NOTHING)
#define SEQUENCE_HANDLER(...) \
  static const Step *PADDED(NAME, __VA_ARGS__)(STEP_PARAMETERS) { BEGIN(); PADDED(BODY, __VA_ARGS__) FOLLOW(&AT->ready); }
#define KIND_HANDLER(name, ...) SEQUENCE_HANDLER(name)
/* clang-format on */

STEP_KINDS(KIND_HANDLER)
SEQUENCES(SEQUENCE_HANDLER)

static const Step *fetch_units(STEP_PARAMETERS) {
  BEGIN();
  AT = step_of_unready(&AT->ready);
  cursor->first = UNIT(first);
  cursor->second = UNIT(second);
  FOLLOW(&AT->ready);
}

/* For a step that the one before it can reach with the wrong units. Its own handler is in the other place. */
static const Step *always_fetch_units(STEP_PARAMETERS) {
  BEGIN();
  cursor->first = UNIT(first);
  cursor->second = UNIT(second);
  RUN(AT->unready, &AT->ready);
}

const Instruction *sk_run_steps(sk_battle *battle, const Instruction *from) {
  if (battle->world.state->call_count > battle->quick_calls) return from;
  const Step *at = battle->steps + (from - battle->code);
  Cursor start = {battle, at, battle->registers + battle->world.state->base, NULL, NULL, 0};
  Cursor *const cursor = &start;
  battle->reserve = greater(battle->world.work - WORK_BETWEEN_RETURNS, 0);
  battle->world.work -= battle->reserve;
  start.first = UNIT(first);
  start.second = UNIT(second);
#ifdef STEPS_TAIL_CALL
  const Step *end = at->ready.run(battle, &at->ready, start.registers, start.first, start.second);
#else
  const Step *end = NULL;
  while (!end) end = ((const StepHandler *)start.at)->run(cursor);
#endif
  battle->world.work += battle->reserve;
  sk_sum_up_calls(battle);
  return end - battle->steps == battle->world.rules->code.count ? NULL : battle->code + (end - battle->steps);
}

/* clang-format off */
#define SEQUENCE_NUMBER(...) PADDED(NUMBER, __VA_ARGS__),
#define SEQUENCE_CASE(...) case PADDED(NUMBER, __VA_ARGS__): return (StepHandler){PADDED(NAME, __VA_ARGS__)};
#define KIND_CASE(name, ...) case STEP_##name: return (StepHandler){PADDED(NAME, name)};
/* clang-format on */

enum { BEFORE_SEQUENCES = STEP_KIND_COUNT - 1, SEQUENCES(SEQUENCE_NUMBER) };

/* As a switch, this takes a third of the room that a table would. */
StepHandler sk_step_handler(int32_t number) {
  switch (number) {
    STEP_KINDS(KIND_CASE)
    SEQUENCES(SEQUENCE_CASE)
  case HANDLER_FETCH: return (StepHandler){fetch_units};
  case HANDLER_ALWAYS_FETCH: return (StepHandler){always_fetch_units};
  default: return (StepHandler){NULL};
  }
}
