/* The quick interpreter: a handler for each kind of step, and one for each common sequence of them. */

/* At -O1 GCC would not make the tail calls, and at -O2 it slows the generator down with vector instructions. It has to
 * be told before the inline functions are read. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#pragma GCC optimize("optimize-sibling-calls", "no-tree-slp-vectorize")
#endif

#include "vm/actions.h"
#include "vm/sequences.h"

/* A run comes back to its caller this often, which bounds the C stack should a compiler fail to make a tail call. */
enum { WORK_BETWEEN_RETURNS = 1024, LONGEST_SEQUENCE = 4 };

#define KIND_CONSTANTS(name, flow, stride) FLOW_##name = (flow), STRIDE_##name = (stride),
enum { FLOW_NOTHING, STRIDE_NOTHING = 0, STEP_KINDS(KIND_CONSTANTS) };

static inline const Step *step_of(const StepHandler *ready) { return (const Step *)ready; }
static inline const Step *step_of_unready(const StepHandler *unready) { return step_of(unready - 1); }

/* clang-format off */
#ifdef STEPS_TAIL_CALL
#if __has_attribute(musttail)
#define TAIL_CALL __attribute__((musttail)) return
#else
#define TAIL_CALL return
#endif
#define BEGIN() Cursor local = {battle, step_of(way_in), registers, first, second, 0}, *const cursor = &local
#define FOLLOW(edge) TAIL_CALL (edge)->run(local.battle, edge, local.registers, local.first, local.second)
#define HAND_OVER() return hand_over(local.battle, AT)
/* As a call, this spares every handler from keeping its step where results are returned. */
static __attribute__((noinline)) const Step *hand_over(sk_battle *battle, const Step *at) {
  __asm__ volatile("" : : "r"(battle));
  return at;
}
#else
#define HAND_OVER() return AT
#define BEGIN() (void)0
#define FOLLOW(edge) return cursor->at = step_of(edge), NULL
#endif

/* One step of a sequence, and the way to the one after it. The empty asm keeps each way out a branch of its own, which
 * is found to be mispredicted sooner than one jump to a chosen place would be. */
#define PERFORM(before, kind, after) \
  if (STEP_##kind != STEP_NOTHING) { \
    if (FLOW_##kind & TAKES && !(FLOW_##before & GIVES)) VALUE = R(input); \
    const Way way = act_##kind(cursor); \
    if (way == WAY_HAND_OVER) HAND_OVER(); \
    if (way == WAY_BACK) FOLLOW(AT->back); \
    if (way == WAY_JUMP) { __asm__ volatile(""); FOLLOW(AT->jump); } \
    if (STEP_##after != STEP_NOTHING) AT = STRIDE_##kind ? AT + STRIDE_##kind : step_of(AT->next); \
  }

#define PADDED(macro, ...) macro(__VA_ARGS__, NOTHING, NOTHING, NOTHING, NOTHING)
#define NAME(a, b, c, d, ...) a##__##b##__##c##__##d
#define KINDS(a, b, c, d, ...) {STEP_##a, STEP_##b, STEP_##c, STEP_##d}
#define BODY(a, b, c, d, ...) PERFORM(NOTHING, a, b) PERFORM(a, b, c) PERFORM(b, c, d) PERFORM(c, d, NOTHING)
#define SEQUENCE_HANDLER(...) \
  static const Step *PADDED(NAME, __VA_ARGS__)(STEP_PARAMETERS) { BEGIN(); PADDED(BODY, __VA_ARGS__) FOLLOW(AT->next); }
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

const Step *sk_run_steps(sk_battle *battle, const Step *at) {
  Cursor start = {battle, at, battle->registers + battle->world.state->base, NULL, NULL, 0};
  Cursor *const cursor = &start;
  battle->checkpoint = greater(battle->world.work - WORK_BETWEEN_RETURNS, 0);
#ifdef STEPS_TAIL_CALL
  return at->ready.run(battle, &at->ready, start.registers, UNIT(first), UNIT(second));
#else
  start.first = UNIT(first);
  start.second = UNIT(second);
  const Step *end = NULL;
  while (!end) end = ((const StepHandler *)start.at)->run(cursor);
  return end;
#endif
}

#define KIND_FACTS(name, flow, stride) {flow, stride},
#define SEQUENCE_KINDS(...) PADDED(KINDS, __VA_ARGS__),
#define SEQUENCE_ROW(...) {PADDED(NAME, __VA_ARGS__)},
#define KIND_ROW(name, ...) SEQUENCE_ROW(name)

/* The kinds of the steps that could run as one from `position`. */
static void trace(const Step *steps, const Draft *drafts, int32_t position, uint8_t kinds[LONGEST_SEQUENCE]) {
  static const struct { uint8_t flow, stride; } facts[] = {{0, 0}, STEP_KINDS(KIND_FACTS)};
  for (int32_t length = 0; length < LONGEST_SEQUENCE; length++) {
    const uint8_t kind = kinds[length] = drafts[position].kind;
    const Step *step = &steps[position];
    const int32_t next = drafts[position].next;
    if (next == SK_NONE || step->next != &steps[next].ready) return;
    if (facts[kind].stride && next != position + facts[kind].stride) return;
    if (facts[kind].flow & GIVES && facts[drafts[next].kind].flow & TAKES && steps[next].input != step->a) return;
    position = next;
  }
}

void sk_choose_handlers(Step *steps, const Draft *drafts, int32_t count) {
  static const StepHandler kind_handlers[] = {{NULL}, STEP_KINDS(KIND_ROW)};
  static const StepHandler sequence_handlers[] = {SEQUENCES(SEQUENCE_ROW)};
  static const uint8_t sequences[][LONGEST_SEQUENCE] = {SEQUENCES(SEQUENCE_KINDS)};
  for (int32_t position = 0; position < count; position++) {
    uint8_t kinds[LONGEST_SEQUENCE] = {STEP_NOTHING};
    trace(steps, drafts, position, kinds);
    steps[position].unready.run = fetch_units;
    steps[position].ready = kind_handlers[kinds[0]];
    int32_t longest = 1;
    for (int32_t i = 0; i < COUNT_OF(sequences); i++) {
      int32_t length = 0;
      while (length < LONGEST_SEQUENCE && sequences[i][length] && sequences[i][length] == kinds[length]) length++;
      if (length <= longest || (length < LONGEST_SEQUENCE && sequences[i][length])) continue;
      longest = length;
      steps[position].ready = sequence_handlers[i];
    }
  }
}
