/* The quick interpreter: one function, with a handler for each kind of step and for each sequence of them.
 * configure.ac gives this file flags of its own. */
#include "vm/quick/actions.h"
#include "vm/quick/sequences.h"

/* clang-format off */
#define NAMED(name) cursor->registers[operand_named(AT, (OperandName)(name))]
#define UNIT_NO(name) NULL
#define UNIT_FIRST(name) cursor->first
#define UNIT_SECOND(name) cursor->second
#define UNIT_STORED(name) unit_of(WORLD, NAMED(name))
#define UNIT_FETCHED(name) (cursor->second = UNIT_STORED(name))
#define KIND(name, action, where, other_where, opcode, input, traits, unit, other) \
  enum { INPUT_##name = IN_##input, TAKES_##name = IN_##input != IN_no, TRAITS_##name = (traits) }; \
  static PART_OF_A_GIANT Way take_##name(Cursor *cursor) { \
    return act_##action(cursor, UNIT_##where(IN_##unit), UNIT_##other_where(IN_##other)); \
  }
KIND(NOTHING, SKIP, NO, NO, NO, no, PLAIN, no, no)
STEP_KINDS(KIND)

#if HAS_LABEL_ADDRESSES
#define ENTRY(name) name:
#define DISPATCH() goto *AT->handler.label
#define GO_THROUGH
#else
#define ENTRY(name) case NUMBER_##name:
#define DISPATCH() continue
#define GO_THROUGH FALL_THROUGH;
#endif

/* One step of a sequence, and the way to the one after it. Each way out stays a branch of its own, which is found to be
 * mispredicted sooner than one jump to a chosen place would be. */
#define PERFORM(before, kind, after) \
  if (STEP_##kind != STEP_NOTHING) { \
    if (TAKES_##kind && STEP_##before != STEP_NOTHING && !(TRAITS_##before & GIVES)) VALUE = NAMED(INPUT_##kind); \
    const Way way = take_##kind(cursor); \
    if (UNLIKELY(way == WAY_HAND_OVER)) { \
      if (TAKES_##kind && TRAITS_##before & TRAITS_##kind & CHAINS) R(a) = VALUE; \
      goto hand_over; \
    } \
    if (way == WAY_RESUME) goto resume; \
    if (way == WAY_ELSEWHERE) { DISPATCH(); } \
    if (STEP_##after != STEP_NOTHING ? UNLIKELY(way == WAY_JUMP) : way == WAY_JUMP) { \
      KEEP_BRANCH(); \
      AT = step_along(AT, AT->jump); \
      DISPATCH(); \
    } \
    if (TRAITS_##kind & GIVES && !(TAKES_##after && TRAITS_##kind & TRAITS_##after & CHAINS)) R(a) = VALUE; \
    AT = TRAITS_##kind & LEAPS ? step_along(AT, AT->j) : AT + 1; \
    if (STEP_##after == STEP_NOTHING) FORGET_ORIGIN(AT); \
  }

#define NAME(prefix, a, b, c, d, ...) prefix##a##__##b##__##c##__##d
#define BODY(a, b, c, d, ...) PERFORM(NOTHING, a, b) PERFORM(a, b, c) PERFORM(b, c, d) PERFORM(c, d, NOTHING)
#define FIRST_TAKES(a, ...) TAKES_##a
#define FIRST_INPUT(a, ...) INPUT_##a
#define EXPANDED(macro, name) macro(name)
#define HANDLER(...) \
  EXPANDED(ENTRY, PADDED(NAME, load_, __VA_ARGS__)) \
  if (PADDED(FIRST_TAKES, __VA_ARGS__)) VALUE = NAMED(PADDED(FIRST_INPUT, __VA_ARGS__)); \
  GO_THROUGH \
  EXPANDED(ENTRY, PADDED(NAME, do_, __VA_ARGS__)) \
  PADDED(BODY, __VA_ARGS__) \
  DISPATCH();
#define KIND_HANDLER(name, ...) HANDLER(name)

/* Where there is no value to load, the two ways in are one. */
#define ADDRESSES(...) \
  (int32_t)((const char *)(PADDED(FIRST_TAKES, __VA_ARGS__) ? &&PADDED(NAME, load_, __VA_ARGS__) : &&PADDED(NAME, do_, __VA_ARGS__)) - (const char *)&&hand_over), \
  (int32_t)((const char *)&&PADDED(NAME, do_, __VA_ARGS__) - (const char *)&&hand_over),
#define KIND_ADDRESSES(name, ...) ADDRESSES(name)
#define NUMBERS(...) PADDED(NAME, NUMBER_load_, __VA_ARGS__), PADDED(NAME, NUMBER_do_, __VA_ARGS__),
#define KIND_NUMBERS(name, ...) NUMBERS(name)
/* clang-format on */

enum { STEP_KINDS(KIND_NUMBERS) SEQUENCES(NUMBERS) };

/* With no battle, it only turns `*handler` from a number into what a step holds. */
USES_LABEL_ADDRESSES static GIANT const Instruction *run_steps(sk_battle *battle, const Instruction *instruction,
                                                               StepHandler *handler) {
  if (!battle) {
#if HAS_LABEL_ADDRESSES
    static const int32_t addresses[] = {STEP_KINDS(KIND_ADDRESSES) SEQUENCES(ADDRESSES)};
    static const void *const origin = &&hand_over;
    handler->label = (const char *)*(const void *const volatile *)&origin + addresses[handler->number];
#endif
    return NULL;
  }
  Cursor state = {.battle = battle, .registers = battle->registers + battle->world.state->base};
  Cursor *const cursor = &state;
  for (;;) {
    const StepEntry *entry = &battle->steps->entries[instruction - battle->code];
    AT = entry->step;
    cursor->first = unit_of(WORLD, cursor->registers[entry->first]);
    cursor->second = unit_of(WORLD, cursor->registers[entry->second]);
    VALUE = cursor->registers[entry->value];
#if HAS_LABEL_ADDRESSES
    DISPATCH();
    STEP_KINDS(KIND_HANDLER)
    SEQUENCES(HANDLER)
#else
    for (;;) {
      switch (AT->handler.number) { STEP_KINDS(KIND_HANDLER) SEQUENCES(HANDLER) default : UNREACHABLE(); }
    }
#endif
  hand_over:
    instruction = battle->code + battle->steps->positions[AT - battle->steps->rows];
    if (needs_true_calls((Opcode)instruction->opcode) || is_decision((Opcode)instruction->opcode)) return instruction;
    cursor->resumption = sk_perform(battle, instruction, cursor->registers);
  resume:
    instruction = cursor->resumption;
    if (!instruction) return NULL;
  }
}

const Instruction *sk_run_steps(sk_battle *battle, const Instruction *from) {
  if (battle->world.state->call_count > battle->quick_calls) return from;
  const Instruction *end = run_steps(battle, from, NULL);
  sk_sum_up_calls(battle);
  return end;
}

StepHandler sk_step_handler(int32_t number, bool has_value) {
  StepHandler handler = {.number = (number - STEP_HAND_OVER) * 2 + has_value};
  run_steps(NULL, NULL, &handler);
  return handler;
}
