/* Instructions that choose what runs next. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_CONTROL_H
#define SKIRMISH_VM_INSTRUCTIONS_CONTROL_H

#include "vm/instructions/dispatch.h"

static inline RARELY_RUN const Instruction *nested_too_deeply(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_LIMIT, "past the limit of 4,000 calls and handlers running inside one another"));
}

/* clang-format off */
DO(JUMP) { GO(at->j); }
DO(IF_LESS) { JUMP_IF(R(a) < R(b)); }
DO(IF_NOT_LESS) { JUMP_IF(R(a) >= R(b)); }
DO(IF_EQUAL) { JUMP_IF(R(a) == R(b)); }
DO(IF_NOT_EQUAL) { JUMP_IF(R(a) != R(b)); }
DO(IF_BELOW) { JUMP_IF(R(a) < at->k); }
DO(IF_NOT_BELOW) { JUMP_IF(R(a) >= at->k); }
DO(IF_IS) { JUMP_IF(R(a) == at->k); }
DO(IF_NOT_IS) { JUMP_IF(R(a) != at->k); }
DO(IF_FIELD_BELOW) { JUMP_IF(FIELD(a, b) < at->k); }
DO(IF_NOT_FIELD_BELOW) { JUMP_IF(FIELD(a, b) >= at->k); }
DO(IF_FIELD_IS) { JUMP_IF(FIELD(a, b) == at->k); }
DO(IF_NOT_FIELD_IS) { JUMP_IF(FIELD(a, b) != at->k); }
DO(IF_LISTED) { JUMP_IF(number_at(world->rules, at->k, weighted(FIELD(a, b), 1, FIELD(c, d), at->e))); }
DO(IF_NOT_LISTED) { JUMP_IF(!number_at(world->rules, at->k, weighted(FIELD(a, b), 1, FIELD(c, d), at->e))); }
#define JUMP_ON_RANGE(low, high, sense) \
  const bool passes = is_in_range(world, UNIT(a), UNIT(b), low, high); \
  CHECK_WORK(); \
  JUMP_IF(passes == (sense))
DO(IF_REACHES) { JUMP_ON_RANGE(UNIT(a)[FIELD_MIN_RANGE], UNIT(a)[FIELD_MAX_RANGE], true); }
DO(IF_NOT_REACHES) { JUMP_ON_RANGE(UNIT(a)[FIELD_MIN_RANGE], UNIT(a)[FIELD_MAX_RANGE], false); }
DO(IF_IN_RANGE) { JUMP_ON_RANGE(R(c), R(d), true); }
DO(IF_NOT_IN_RANGE) { JUMP_ON_RANGE(R(c), R(d), false); }
DO(IF_EITHER_LACKS) { JUMP_IF(FIELD(a, b) < 1 || FIELD(c, d) < 1); }
DO(IF_SUM_BELOW) { JUMP_IF(WEIGHTED_FIELDS() < at->k); }
DO(IF_NOT_SUM_BELOW) { JUMP_IF(WEIGHTED_FIELDS() >= at->k); }
DO(IF_EMPTY) { JUMP_IF(set_is_empty(SET(a), WORDS)); }
DO(IF_NOT_EMPTY) { JUMP_IF(!set_is_empty(SET(a), WORDS)); }
DO(IF_DECIDED) { JUMP_IF(world->state->winner || (at->a && world->state->teams_standing <= 1)); }
DO(IF_UNHEARD) { JUMP_IF(!IS_HEARD(world)); }
DO(SWITCH) {
  const Instruction *test = at;
  for (int32_t count = at->b; count > 1; count -= count / 2) test += test[count / 2].k <= R(a) ? count / 2 : 0;
  return test->k == R(a) ? test + test->j : at + at->b;
}
DO(NEXT_HELD) {
  const int32_t entry = next_listed_holding(world, UNIT(c), world->rules->numbers.rows + at->k, &R(b));
  R(a) = entry;
  JUMP_IF(!entry);
}
DO(LOOP) { PAY_AND_GO(at->j); }
DO(REPEAT) {
  if (R(a) <= 1) NEXT();
  R(a)--;
  PAY_AND_GO(at->j);
}
DO(FIRST) {
  const int32_t slot = set_take_first(SET(b), WORDS);
  if (slot < 0) GO(at->j);
  R(a) = HANDLE(slot);
  NEXT();
}
DO(NEXT) {
  const int32_t slot = set_take_first(SET(b), WORDS);
  if (slot < 0) NEXT();
  R(a) = HANDLE(slot);
  PAY_AND_GO(at->j);
}
DO(CALL) {
  State *state = world->state;
  const Layout *layout = &battle->encounter.layout;
  if (UNLIKELY(world->work < at->e)) HALT(out_of_work(battle, at));
  if (UNLIKELY(state->nesting + at->d > MAX_NESTING || state->call_count >= layout->call_capacity ||
               state->base + at->a + SETTINGS(world)->window > layout->register_capacity)) {
    HALT(nested_too_deeply(battle, at));
  }
  if (UNLIKELY(state->call_count >= battle->ready_calls)) sk_ready_registers(battle);
  const int64_t self = R(b);
  const int64_t target = R(c);
  battle->calls[state->call_count++] = (int32_t)(at - CODE);
  state->nesting += at->d;
  state->base += at->a;
  registers += at->a;
  registers[0] = self;
  registers[1] = target;
  PAY_AND_GO(CODE + world->rules->function_starts[at->k] - at);
}
#define LEAVE_FUNCTION(at_the_floor) \
  if (UNLIKELY(world->state->call_count == battle->floor)) STOP(at_the_floor); \
  at = CODE + battle->calls[--world->state->call_count]; \
  world->state->nesting -= at->d; \
  world->state->base -= at->a
DO(RETURN) { LEAVE_FUNCTION(SK_FINISHED); NEXT(); }
DO(FAIL) { LEAVE_FUNCTION(SK_REFUSED); GO(at->j); }
DO(AWAIT) {
  if (UNLIKELY(battle->hosted[team_of(world, UNIT(b))]) && world->state->active) STOP(SK_NEEDS_ORDER);
  GO(at->j);
}
DO(COMMIT) {
  if (battle->query != QUERY_NONE) STOP(SK_OK);
  NEXT();
}
DO(PAUSE) { at++; STOP(SK_OK); }
DO(FAULT) { STOP(sk_fail(battle, SK_ERROR_RUNTIME, "%s", sk_line_finish(battle))); }
/* These only describe the place to a checkpoint. */
DO(RESUMES) { NEXT(); }
DO(KEEP) { NEXT(); }
DO(KEEP_UNITS) { NEXT(); }
DO(KEEP_BAG) { NEXT(); }
DO(KEEP_CELLS) { NEXT(); }
DO(ARGUMENT) { battle->arguments[at->c] = FRACTION(a, b); NEXT(); }
DO(ASK_HOST) {
  Fraction result;
  MARK();
  const sk_status status = sk_ask_host(battle, at->k, &result);
  if (status == SK_REFUSED) GO(at->j);
  if (status != SK_OK) STOP(status);
  R(a) = result.numerator;
  R(b) = result.denominator;
  NEXT();
}
/* clang-format on */

#endif
