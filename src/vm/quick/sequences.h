/* The sequences of steps that run as one piece of code. They are what the compiler emits for common constructs,
 * picked greedily by the handlers that they save in traces of the examples and the benchmarks, sealed, hosted and open.
 * All but eight occur in at least two different games. Of two that do equally well, the later is used, and leaving one
 * out only costs time. Each adds about 250 bytes to the runtime. */
#ifndef SKIRMISH_VM_QUICK_SEQUENCES_H
#define SKIRMISH_VM_QUICK_SEQUENCES_H

enum { LONGEST_SEQUENCE = 4 };

/* Calls a macro with a sequence that is filled out to at least that length. */
#define PADDED(macro, ...) macro(__VA_ARGS__, NOTHING, NOTHING, NOTHING, NOTHING)

/* clang-format off */
#define SEQUENCES(X) \
  X(BAG_ADD, LOOP, BAG_TAKE, MOVE) \
  X(BOTH_HAVE_12, CHECK_2, REACHES_21, CONSTANT) \
  X(CALL_11, AWAIT_1) \
  X(CALL_11, CHECK_1) \
  X(CALL_12, AT_LEAST, CONSTANT) \
  X(CAST_1, CONSTANT, CHANCE, DIE) \
  X(CAST_END_1, SKIP) \
  X(CHECK, CONSTANT, CONSTANT, IN_RANGE_12) \
  X(CHECK_1, BOTH_HAVE, CHECK_1, RETURN) \
  X(CHECK_1, CHECK_1) \
  X(CHECK_1, CONSTANT) \
  X(CHECK_1, EXPIRE_1, RETURN) \
  X(CHECK_1, LOWEST_FIELD, REACHES_12, SET_1) \
  X(CHECK_1, MOVE) \
  X(CHECK_1, RETURN) \
  X(CHECK_1, SKIP) \
  X(CHECK_1, SKIP, EXPIRE_1) \
  X(CHECK_2, CHECK_2) \
  X(CHECK_2, READ_2) \
  X(CHECK_2, READ_2, READ_1, READ_1) \
  X(CONSTANT, AFFINE, RANDOM) \
  X(CONSTANT, CHECK_1) \
  X(CONSTANT, CONSTANT) \
  X(CONSTANT, CONSTANT, CONSTANT, BAG_TAKE) \
  X(CONSTANT, CONSTANT, IN_RANGE_12) \
  X(CONSTANT, ENQUEUE_2, NEXT) \
  X(CONSTANT, FIRST, CHECK_2, DIE) \
  X(CONSTANT, LIVING, FIRST) \
  X(CONSTANT, NEXT, CHECK_2) \
  X(CONSTANT, REPEAT, TEST) \
  X(CONSTANT, SKIP) \
  X(DENY, SKIP) \
  X(DENY, SKIP, CHECK_1) \
  X(DIE, SUM, ENQUEUE_2, NEXT) \
  X(DIVIDE, STRIKE_12) \
  X(ENEMIES_1, LOWEST_FIELD) \
  X(ENEMIES_1, MOVE) \
  X(ENEMIES_1, NEAREST_1) \
  X(ENEMIES_1, REACHED_1, TEST) \
  X(ENEMIES_1, TEST, CHECK_1) \
  X(ENEMIES_1, TEST, LOWEST_FIELD) \
  X(ENQUEUE_2, NEXT) \
  X(FIRST, CHECK_2, READ_2) \
  X(FRACTION_ROUND, DAMAGE_12) \
  X(LOAD_1, ASSIGN_POOL_1, CHECK_1) \
  X(LOAD_1, STORE_1, CAST_1) \
  X(LOOKUP, SUM, LOOKUP, FRACTION_TIMES) \
  X(LOOKUP, TEST) \
  X(LOOP, BAG_TAKE) \
  X(MODIFY_1, MODIFY_1, DIVIDE) \
  X(MODIFY_2, DIVIDE) \
  X(MODULO, TEST) \
  X(MOVE, CALL_11, DENSE_SWITCH) \
  X(MOVE, RETURN) \
  X(MOVE, SKIP) \
  X(NEW_ROUND, SORT_TURNS, TURN) \
  X(NEXT, CHECK_2, READ_2) \
  X(REACHES_12, LOAD_1, STORE_1, CONSTANT) \
  X(READ_1, AT_LEAST) \
  X(READ_1, DENSE_SWITCH) \
  X(READ_1, MODIFY_1) \
  X(READ_1, PLAN_TOWARD_1, SET_1, WALK_1) \
  X(READ_1, TEST, TEST) \
  X(READ_2, LOOKUP, AFFINE) \
  X(READ_2, MODIFY_2, DIVIDE) \
  X(READ_2, MODIFY_2, MODIFY_2, DIVIDE) \
  X(SET_1, CAST_1) \
  X(SET_1, CAST_1, CONSTANT, PAY_1) \
  X(SKIP, CHECK_1) \
  X(SUM, CONSTANT, DIVIDE, DAMAGE_12) \
  X(SUM, KEEP_LOWEST, NEXT) \
  X(SUM_BELOW_11, CHECK_1) \
  X(SUM_FIELD_1, TEST) \
  X(SUM_FIELD_2, AT_LEAST, DIVIDE, DAMAGE_12) \
  X(SUM_FIELD_2, STORE_2, NEXT, CHECK_2) \
  X(TEST, CHECK_1) \
  X(TEST, LOWEST_FIELD, CHECK_2) \
  X(TEST, MOVE) \
  X(TURN_END, UNDECIDED, LOOP, TURN) \
  X(WITHOUT_2, NEXT)
/* clang-format on */

#endif
