/* The sequences of steps that run as one piece of code. They are what the compiler emits for common constructs, picked
 * from traces of the examples and the benchmarks. Of two that do equally well, the later is used, and leaving one out
 * only costs time. Each adds about 250 bytes to the runtime, which with Clang is already near its limit of 150 KB. */
#ifndef SKIRMISH_VM_QUICK_SEQUENCES_H
#define SKIRMISH_VM_QUICK_SEQUENCES_H

enum { LONGEST_SEQUENCE = 6 };

/* Calls a macro with a sequence that is filled out to at least that length. */
#define PADDED(macro, ...) macro(__VA_ARGS__, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING)

/* clang-format off */
#define SEQUENCES(X) \
  /* Rounds and turns */ \
  X(ENQUEUE, NEXT) \
  X(DIE, SUM_FIELD_2, ENQUEUE, NEXT) \
  X(TURN_END, UNDECIDED, LOOP, TURN) \
  X(CHECK_1, EXPIRE_1, TURN_END, UNDECIDED, LOOP, TURN) \
  X(CHECK_1, AWAIT, OWN_LISTED_1) \
  X(AWAIT, CALL_12) \
  X(OWN_LISTED_1, CALL_12) \
  X(CHECK_1, RETURN) \
  /* Choosing a target */ \
  X(ENEMIES_1, LOWEST_FIELD) \
  X(ENEMIES_1, REACHED, LOWEST_FIELD) \
  X(ENEMIES_1, NEAREST) \
  X(ALLIES_1, WHERE) \
  X(ALLIES_1, LOWEST) \
  X(COUNT, TEST) \
  X(ENSURE, OWN_SUM_BELOW_2) \
  /* Loops over units, and those that keep the best so far */ \
  X(CONSTANT, FIRST) \
  X(CONSTANT, CONSTANT, FIRST) \
  X(CONSTANT, NEXT) \
  X(TEST, LESS) \
  X(MOVE, NEXT) \
  X(MOVE, MOVE, NEXT) \
  /* The checks of an order, and what it costs */ \
  X(CHECK_1, CHECK_1) \
  X(CHECK_1, CHECK_2) \
  X(CHECK_2, CHECK_1) \
  X(CHECK_1, GUARD_1, GUARD_1) \
  X(CHECK_1, GUARD_1, GUARD_1, GUARD_2) \
  X(CHECK_1, GUARD_1, GUARD_1, GUARD_2, GUARD_1, GUARD_1) \
  X(GUARD_1, GUARD_1) \
  X(GUARD_2, GUARD_1) \
  X(SET_1, CAST_1) \
  X(GUARD_1, SET_1, CAST_1, CONSTANT, PAY_1) \
  X(SET_1, CAST_1, CONSTANT, PAY_1, SET_1) \
  X(CHECK_1, REACHES_12, SET_1, CONSTANT, SKIP) \
  X(CHECK_1, CHECK_2, LOAD_2, LOAD_1, LOAD_1, LOAD_1) \
  X(PLAN_TOWARD, SET_1, WALK) \
  /* Entering a skill or a block; the constant is the flag for whether any of its steps has succeeded */ \
  X(CONSTANT, CONSTANT) \
  X(CONSTANT, CHANCE) \
  X(CONSTANT, CAST_1) \
  X(CONSTANT, CAST_1, CALL_12) \
  X(CONSTANT, CAST_1, CHANCE) \
  X(CONSTANT, CAST_IF_ALIVE_12) \
  X(CAST_1, CHANCE) \
  X(CAST_IF_ALIVE_12, CALL_12) \
  X(CAST_IF_ALIVE_12, CHANCE) \
  X(CAST_IF_ALIVE_12, CONSTANT, CAST_1) \
  X(CAST_IF_ALIVE_12, CONSTANT, CAST_1, CALL_12) \
  X(CONSTANT, CAST_IF_ALIVE_12, CONSTANT, CAST_1) \
  X(CAST_IF_ALIVE_12, SUM_BELOW_12) \
  X(CHANCE, CONSTANT, CAST_IF_ALIVE_12, CONSTANT, CAST_1) \
  X(CAST_IF_ALIVE_12, CONSTANT, CAST_1, CONSTANT, CHANCE) \
  X(SUM_BELOW_12, CAST_1, CHANCE) \
  X(SUM_BELOW_12, CONSTANT, CAST_1, CALL_12) \
  /* Leaving one */ \
  X(TEST, RETURN) \
  X(TEST, CAST_END_1) \
  X(TEST, CAST_END_FLAG_1) \
  X(TEST, CAST_END_1, RETURN) \
  X(CAST_END_1, CAST_END_1) \
  X(CAST_END_1, RETURN) \
  X(CAST_END_1, FAIL) \
  X(CAST_END_1, TEST, RETURN) \
  X(CAST_END_1, CHECK_1, RETURN) \
  X(CAST_END_1, CAST_IF_ALIVE_12) \
  X(CAST_END_FLAG_1, CAST_IF_ALIVE_12) \
  X(CAST_END_FLAG_1, CAST_IF_ALIVE_12, CALL_12) \
  X(REPEAT, TEST) \
  /* Stats: with a modifier, as a chance, and assigned */ \
  X(CHECK_1, LOAD_1) \
  X(CHECK_2, LOAD_2, SKIP) \
  X(CHECK_1, LOAD_1, DIVIDE, SKIP) \
  X(LOAD_1, DIVIDE) \
  X(LOAD_1, DIVIDE, SKIP) \
  X(LOAD_2, SKIP) \
  X(LOAD_1, SUM) \
  X(LOAD_2, SUM) \
  X(LOAD, CHANCE_OVER) \
  X(LOAD_1, CHANCE_OVER) \
  X(LOAD_1, STORE_1) \
  X(LOAD_1, CLAMP, STORE_1) \
  X(LOAD_1, STORE_1, TEST) \
  X(LOAD_1, CLAMP, STORE_1, TEST) \
  X(MODULO, STORE_1) \
  X(SUM_OWN_FIELDS_1, MODULO, STORE_1) \
  X(SUM_FIELDS_12, MODULO, STORE_1) \
  X(CHECK_1, LOAD_1, ASSIGN_POOL_1) \
  /* Formulas */ \
  X(CHANCE, DIE) \
  X(CONSTANT, CHANCE, DIE) \
  X(CONSTANT, DICE) \
  X(DIE, SUM_OWN_FIELDS_1, SUM_FIELD_2, SUM) \
  X(SUM_FIELD_1, SUM_FIELD_1) \
  X(SUM_FIELDS_12, SUM_FIELD_1) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_1) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, SUM) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, CLAMP, DIVIDE) \
  X(CLAMP, DIVIDE) \
  X(AFFINE, MAXIMUM) \
  /* Conditions on formulas */ \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, TEST) \
  X(SUM_FIELDS_12, SUM_FIELD_1, TEST) \
  X(SUM_FIELD_1, TEST) \
  X(SUM_FIELDS_12, MODULO, TEST) \
  X(CAST_IF_ALIVE_12, SUM_FIELDS_12, MODULO, TEST) \
  X(CAST_IF_ALIVE_12, SUM_OWN_FIELDS_1, SUM_FIELD_2, TEST) \
  /* Damage, healing and statuses, and the way into their handlers */ \
  X(BOTH_HAVE_12, OTHER) \
  X(BOTH_HAVE_12, OTHER, CHECK) \
  X(BOTH_HAVE_12, OTHER, SUM_FIELD_2, CLAMP, DAMAGE_12, LOAD_2) \
  X(BOTH_HAVE_12, CONSTANT, CONSTANT, APPLY) \
  X(SUM, CLAMP, DAMAGE_12) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, CLAMP, DIVIDE, DAMAGE_12) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, CLAMP, DIVIDE, DAMAGE_12, CAST_END_1) \
  X(SUM_OWN_FIELDS_1, SUM_FIELD_2, CLAMP, DIVIDE, STRIKE_12) \
  X(CLAMP, DIVIDE, STRIKE_12) \
  X(DIVIDE, DAMAGE_12) \
  X(DIVIDE, STRIKE_12) \
  X(CONSTANT, DIVIDE, DAMAGE_12) \
  X(CONSTANT, DIVIDE, STRIKE_12) \
  X(CLAMP, DIVIDE, DAMAGE_12) \
  X(DAMAGE_12, LOAD_2) \
  X(STRIKE_12, SKIP) \
  X(CHECK_1, DAMAGE_12, GUARD_1) \
  X(STRIKE_12, RETURN) \
  X(DIVIDE, HEAL) \
  X(CHECK_1, HEAL) \
  X(CHECK_1, DIVIDE, HEAL) \
  X(HAS_BOTH, DIVIDE, HEAL) \
  X(TEST, HAS_BOTH_2)
/* clang-format on */

#endif
