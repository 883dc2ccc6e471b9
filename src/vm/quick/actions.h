/* What each kind of step does. Each must do just what its instruction does in run.c, or change nothing and hand over.
 */
#ifndef SKIRMISH_VM_QUICK_ACTIONS_H
#define SKIRMISH_VM_QUICK_ACTIONS_H

#include "vm/dealing.h"
#include "vm/quick/steps.h"
#include "world/sets.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"

/* Where the quick interpreter is, and what it has at hand. */
typedef struct {
  sk_battle *battle;
  const Step *at;
  int64_t *registers;
  Unit *first, *second;
  int64_t value;
  const Instruction *resumption; /* where to take up again, or NULL to stop */
} Cursor;

/* With WAY_ELSEWHERE, the action has moved the cursor itself. */
typedef enum { WAY_NEXT, WAY_JUMP, WAY_ELSEWHERE, WAY_HAND_OVER, WAY_RESUME } Way;

/* clang-format off */
#define WORLD (&cursor->battle->world)
#define GENERATOR (&cursor->battle->generator)
#define AT cursor->at
#define VALUE cursor->value
#define R(operand) cursor->registers[AT->operand]
#define UNIT(operand) unit_of(WORLD, R(operand))
#define SET() ((const uint64_t[]){(uint64_t)VALUE})
#define COUNTER(Type) ((Type *)((char *)cursor->battle + AT->k))
#define GIVE(result) VALUE = (result); return WAY_NEXT
#define NEXT_IF(condition) return (condition) ? WAY_NEXT : WAY_JUMP
#define HAND_OVER_IF(condition) do { if (UNLIKELY(condition)) return WAY_HAND_OVER; } while (0)
#define SPEND(steps) if (UNLIKELY((WORLD->work -= (steps)) < 0)) return forget_loads(), WORLD->work += (steps), WAY_HAND_OVER
#define DRAW() HAND_OVER_IF(cursor->battle->asks_draws)
/* For a step that counts the units it visits. */
#define NEED_WORK_FOR_A_SET() HAND_OVER_IF(WORLD->work < 64)
#define ACTION(name) \
  static ALWAYS_INLINE Way act_##name(MAYBE_UNUSED Cursor *cursor, MAYBE_UNUSED Unit *unit, MAYBE_UNUSED Unit *other)

static ALWAYS_INLINE const Step *step_along(const Step *from, int32_t way) { return (const void *)((const char *)from + way); }

static ALWAYS_INLINE Way find(Cursor *cursor, int32_t slot) {
  const uint32_t handle = (uint32_t)slot * WORLD->unit_size;
  R(a) = handle;
  cursor->second = unit_of(WORLD, handle);
  return WAY_NEXT;
}

ACTION(HAND_OVER) { return WAY_HAND_OVER; }
ACTION(GENERAL) {
  const Instruction *next = AT->perform(cursor->battle, AT->instruction, cursor->registers);
  if (next == AT->instruction + 1) return WAY_NEXT;
  cursor->resumption = next;
  return AT->jump && next == AT->instruction + AT->instruction->j ? WAY_JUMP : WAY_RESUME;
}
ACTION(SKIP) { return WAY_NEXT; }
ACTION(DECIDE) { HAND_OVER_IF(cursor->battle->asks_decisions); return WAY_NEXT; }

/* Numbers */
ACTION(CONSTANT) { R(a) = AT->k; return WAY_NEXT; }
ACTION(MOVE) { return WAY_NEXT; }
ACTION(AFFINE) { GIVE(weighted(VALUE, AT->k, AT->j, 1)); }
ACTION(LOAD) { GIVE(weighted(unit[AT->c], AT->k, AT->j, 1)); }
ACTION(READ) { GIVE(unit[AT->c]); }
ACTION(SUM) { GIVE(weighted(VALUE, AT->k, R(c), AT->j)); }
ACTION(SUM_FIELD) { GIVE(weighted(VALUE, AT->k, unit[AT->d], AT->j)); }
ACTION(SUM_FIELDS) { GIVE(weighted(unit[AT->c], AT->k, other[AT->e], AT->j)); }
ACTION(MODIFY) { GIVE(weighted(VALUE, AT->factors[unit[AT->d] > 0], AT->addends[unit[AT->d] > 0], 1)); }
#define TAKE_QUOTIENT(factor) \
  const uint64_t dividend = (uint64_t)weighted(VALUE, factor, AT->offset, 1), quotient = dividend * AT->wide >> RECIPROCAL_BITS; \
  HAND_OVER_IF(dividend >= 1U << DIVIDEND_BITS)
ACTION(DIVIDE) { TAKE_QUOTIENT(AT->c); GIVE((int64_t)quotient - QUOTIENT_BIAS); }
ACTION(MODULO) { TAKE_QUOTIENT(1); GIVE((int64_t)(dividend - quotient * AT->d)); }
ACTION(AT_MOST) { GIVE(lesser(weighted(VALUE, 1, AT->j, 1), AT->k)); }
ACTION(AT_LEAST) { GIVE(greater(weighted(VALUE, 1, AT->j, 1), AT->k)); }
ACTION(ADD) { int64_t sum; HAND_OVER_IF(product_overflows(R(c), AT->k, &sum) || sum_overflows(VALUE, sum, &sum)); GIVE(sum); }
ACTION(MULTIPLY) { int64_t product; HAND_OVER_IF(product_overflows(VALUE, R(c), &product)); GIVE(product); }
ACTION(MINIMUM) { GIVE(lesser(VALUE, R(c))); }
ACTION(MAXIMUM) { GIVE(greater(VALUE, R(c))); }
ACTION(KEEP_LOWEST) { keep_lowest(&R(a), &R(b), R(c), VALUE, AT->k); return WAY_NEXT; }
ACTION(OTHER) { R(a) = R(b) == R(c) ? 0 : R(b); return WAY_NEXT; }
ACTION(ROUND) { GIVE(WORLD->state->round); }
ACTION(SOMEBODY) { HAND_OVER_IF(!VALUE); return WAY_NEXT; }
ACTION(FITS) { HAND_OVER_IF(!fits_32_bits(VALUE)); return WAY_NEXT; }
ACTION(LOOKUP) { HAND_OVER_IF((uint64_t)VALUE >= (uint32_t)AT->offset); GIVE(AT->table[VALUE]); }
ACTION(LOOKUP_FIELDS) { VALUE = ((int64_t)unit[AT->e] * AT->f + unit[AT->d]) * AT->f + unit[AT->c]; return act_LOOKUP(cursor, NULL, NULL); }
ACTION(VARIABLE) { GIVE(WORLD->variables[AT->k]); }

/* Fractions. The value at hand is one of the numerators. */
#define LEFT ((Fraction){VALUE, R(d)})
static ALWAYS_INLINE Way calculate_pair(Cursor *cursor, Operation operation, Fraction left, Fraction right) {
  Fraction result;
  HAND_OVER_IF(!apply_to_small_fractions(operation, left, right, &result));
  R(b) = result.denominator;
  GIVE(result.numerator);
}
ACTION(FRACTION_SCALE) { return calculate_pair(cursor, OPERATION_MULTIPLY, LEFT, (Fraction){AT->k, AT->j}); }
#define SCALED ((Fraction){weighted(VALUE, 1, AT->j, 1), AT->k})
ACTION(FRACTION_TIMES) { return calculate_pair(cursor, OPERATION_MULTIPLY, (Fraction){R(c), R(d)}, SCALED); }
ACTION(FRACTION_OVER) { return calculate_pair(cursor, OPERATION_DIVIDE, (Fraction){R(c), R(d)}, SCALED); }
ACTION(FRACTION_ROUND) { HAND_OVER_IF(!rounds_simply(LEFT)); GIVE(round_simply(LEFT, (Rounding)AT->b)); }

/* Draws. A word that is too close to call is left in the generator for the general interpreter. */
ACTION(CHANCE) {
  DRAW();
  const uint64_t word = generator_peek(GENERATOR);
  HAND_OVER_IF(word == AT->wide);
  generator_next(GENERATOR);
  NEXT_IF(word < AT->wide);
}
ACTION(CHANCE_OVER) {
  if (UNLIKELY((uint64_t)VALUE - 1 >= AT->c)) NEXT_IF(VALUE > 0);
  DRAW();
  const uint64_t word = generator_peek(GENERATOR);
  const uint64_t bound = (uint64_t)VALUE * AT->wide;
  HAND_OVER_IF(word - bound <= INT32_MAX);
  generator_next(GENERATOR);
  NEXT_IF(word < bound);
}
/* Declares `drawn`, which is below a count of 2 or more. */
#define DRAW_BELOW(count, work) \
  DRAW(); \
  const Wide scaled = unsigned_product(generator_peek(GENERATOR), (uint64_t)(count)); \
  const int64_t drawn = (int64_t)wide_high(scaled); \
  HAND_OVER_IF(wide_low(scaled) < (uint64_t)(count)); \
  if (work) { SPEND(work); } \
  generator_next(GENERATOR)
ACTION(DIE) { DRAW_BELOW(AT->k, 1); GIVE(drawn + 1); }
ACTION(DICE) { DRAW(); SPEND(AT->b); GIVE(generator_dice(GENERATOR, AT->b, AT->k)); }
ACTION(RANDOM) {
  const int64_t low = R(b);
  int64_t span;
  HAND_OVER_IF(difference_overflows(R(c), low, &span) || span < 1);
  DRAW_BELOW((uint64_t)span + 1, 0);
  GIVE(low + drawn);
}
ACTION(PICK) {
  DRAW();
  const int32_t size = set_size(SET(), 1);
  SPEND(size);
  return find(cursor, set_member(SET(), (int64_t)generator_below(GENERATOR, (uint64_t)greater(size, 1)), 1));
}

/* Tests */
ACTION(TEST) { NEXT_IF((uint64_t)VALUE - AT->wide <= AT->span); }
/* Skips to the test that holds, or else the last. A test's run starts 1 after the value at which it jumps. */
ACTION(SWITCH) {
  const Step *last = AT + AT->f - 1;
  for (int32_t count = AT->f; count > 1; count -= count / 2) AT += (int64_t)AT[count / 2].wide - 1 <= VALUE ? count / 2 : 0;
  if (UNLIKELY((int64_t)AT->wide - 1 != VALUE)) AT = last;
  NEXT_IF((int64_t)AT->wide - 1 != VALUE);
}
ACTION(DENSE_SWITCH) {
  const uint64_t place = (uint64_t)VALUE + 1 - AT->wide;
  AT = UNLIKELY(place >= AT->f) ? AT + AT->f : step_along(AT + place, AT[place].jump);
  return WAY_ELSEWHERE;
}
/* f is the answer that goes on. */
ACTION(LESS) { NEXT_IF((VALUE < R(b)) == AT->f); }
ACTION(EQUAL) { NEXT_IF((VALUE == R(b)) == AT->f); }
ACTION(CHECK) { NEXT_IF((uint32_t)unit[AT->b] - (uint32_t)AT->k <= (uint32_t)AT->j); }
ACTION(BOTH_HAVE) { NEXT_IF(unit[AT->b] > 0 && other[AT->d] > 0); }
ACTION(SUM_BELOW) { NEXT_IF(weighted(unit[AT->b], (int16_t)AT->e, other[AT->d], (int16_t)AT->f) < AT->k); }
ACTION(LISTED) {
  const int64_t index = weighted(unit[AT->b], 1, other[AT->d], AT->e);
  HAND_OVER_IF((uint64_t)index >= (uint32_t)AT->j);
  NEXT_IF((WORLD->rules->numbers.rows[AT->k + index] != 0) == AT->f);
}
static ALWAYS_INLINE Way test_range(const Cursor *cursor, const Unit *unit, const Unit *other, int64_t low, int64_t high) {
  const uint32_t *row = known_distances(WORLD, unit[FIELD_CELL]);
  HAND_OVER_IF(WORLD->work < 0 || (!row && WORLD->has_map));
  if (!row && unit != other) NEXT_IF(AT->f);
  const int64_t distance = row ? row[other[FIELD_CELL]] : 0;
  NEXT_IF(((distance < low) | (distance > high)) != AT->f);
}
ACTION(REACHES) { return test_range(cursor, unit, other, unit[FIELD_MIN_RANGE], unit[FIELD_MAX_RANGE]); }
ACTION(IN_RANGE) { return test_range(cursor, unit, other, R(c), R(d)); }
ACTION(UNDECIDED) { NEXT_IF(!WORLD->state->winner && (WORLD->state->teams_standing > 1 || !AT->a)); }

/* Control */
ACTION(LOOP) { SPEND(AT->e); return WAY_NEXT; }
ACTION(REPEAT) {
  if (R(a) <= 1) return WAY_NEXT;
  SPEND(AT->e);
  R(a)--;
  return WAY_JUMP;
}
static ALWAYS_INLINE Way take_member(Cursor *cursor, uint64_t set) {
  R(b) = (int64_t)(set & (set - 1));
  return find(cursor, lowest_bit(set));
}
ACTION(FIRST) { return VALUE ? take_member(cursor, (uint64_t)VALUE) : WAY_JUMP; }
ACTION(NEXT) {
  const uint64_t set = (uint64_t)R(b);
  if (!set) return WAY_JUMP;
  SPEND(AT->e);
  return take_member(cursor, set);
}
/* The state's base and nesting are left for sk_run_steps to put right. */
ACTION(CALL) {
  State *state = WORLD->state;
  const int32_t count = state->call_count;
  HAND_OVER_IF(count >= cursor->battle->quick_calls);
  SPEND(AT->e);
  state->call_count = count + 1;
  cursor->battle->calls[count] = AT->k;
  const int64_t self = R(b);
  const int64_t target = R(c);
  cursor->registers += AT->a;
  cursor->registers[0] = self;
  cursor->registers[1] = target;
  cursor->first = unit;
  cursor->second = other;
  return WAY_NEXT;
}
static ALWAYS_INLINE Way leave_function(Cursor *cursor, bool succeeds) {
  State *state = WORLD->state;
  HAND_OVER_IF(state->call_count == 0);
  const StepEntry *call = &cursor->battle->steps->entries[cursor->battle->calls[--state->call_count]];
  cursor->registers -= call->step->a;
  cursor->first = unit_of(WORLD, cursor->registers[call->first]);
  AT = succeeds ? call[1].step : step_along(call->step, call->step->jump);
  return WAY_ELSEWHERE;
}
ACTION(RETURN) { return leave_function(cursor, true); }
ACTION(FAIL) { return leave_function(cursor, false); }
ACTION(AWAIT) { HAND_OVER_IF(cursor->battle->hosted[team_of(WORLD, unit)]); return WAY_NEXT; }

/* Sets */
#define GIVE_SET(filter, ...) uint64_t kept; NEED_WORK_FOR_A_SET(); filter(WORLD, &kept, SET(), __VA_ARGS__, 1); GIVE((int64_t)kept)
static ALWAYS_INLINE Way keep_between(Cursor *cursor, const Unit *from, int64_t low, int64_t high, bool others_pass) {
  const uint32_t *row = known_distances(WORLD, from[FIELD_CELL]);
  if (!UNLIKELY(!row || low < 0 || low > high)) { GIVE_SET(set_at_distance, row, low, high); }
  HAND_OVER_IF(WORLD->has_map);
  GIVE_SET(set_between, from, low, high, others_pass);
}
ACTION(LIVING) { GIVE((int64_t)WORLD->living[0]); }
ACTION(ALLIES) { GIVE((int64_t)WORLD->living[(ptrdiff_t)unit[FIELD_SIDE] + 1]); }
ACTION(ENEMIES) { GIVE((int64_t)(WORLD->living[0] & ~WORLD->living[(ptrdiff_t)unit[FIELD_SIDE] + 1])); }
ACTION(WITHOUT) { GIVE((int64_t)((uint64_t)VALUE & ~((uint64_t)1 << slot_of(WORLD, unit)))); }
ACTION(COUNT) { GIVE(set_size(SET(), 1)); }
ACTION(WHERE) { GIVE_SET(set_where, ((Formula){AT->c, FIELD_ZERO, AT->k, AT->j}), AT->e); }
ACTION(WHERE_SUM) { GIVE_SET(set_where_below, ((Formula){AT->c, AT->d, (int8_t)AT->e, (int8_t)(AT->e >> 8)}), AT->k, AT->j); }
ACTION(WITHIN) { return keep_between(cursor, unit, 0, R(d), R(d) >= 1); }
ACTION(REACHED) { return keep_between(cursor, unit, unit[FIELD_MIN_RANGE], unit[FIELD_MAX_RANGE], true); }
ACTION(LOWEST) { NEED_WORK_FOR_A_SET(); return find(cursor, word_lowest(WORLD, (uint64_t)VALUE, (Formula){AT->c, AT->d, AT->k, AT->j})); }
ACTION(LOWEST_FIELD) { NEED_WORK_FOR_A_SET(); return find(cursor, word_lowest(WORLD, (uint64_t)VALUE, (Formula){AT->c, FIELD_ZERO, AT->k, 0})); }
ACTION(LOWEST_RATIO) {
  NEED_WORK_FOR_A_SET();
  const Unit *best = set_lowest_ratio(WORLD, SET(), AT->c, AT->d, AT->k, 1);
  HAND_OVER_IF(!best);
  cursor->second = (Unit *)best;
  R(a) = handle_of(WORLD, best);
  return WAY_NEXT;
}
ACTION(NEAREST) {
  const uint32_t *row = known_distances(WORLD, unit[FIELD_CELL]);
  NEED_WORK_FOR_A_SET();
  if (row) return find(cursor, nearest_in_row(WORLD, SET(), row, 1));
  HAND_OVER_IF(WORLD->has_map);
  return find(cursor, set_nearest(WORLD, SET(), unit, 1));
}

/* Bags and piles. A pile's first field is in k, that of a second in j, its number of names in e and their work in d. */
ACTION(BAG_FIELDS) { fields_into_bag(unit, AT->table, AT->c, &R(a), AT->e); WORLD->work -= AT->d; return WAY_NEXT; }
ACTION(BAG_ADD) { if (is_a_name(VALUE, AT->e)) (&R(a))[VALUE - 1] = copies_of(copies_in_bag(&R(a), AT->e), VALUE) + 1; return WAY_NEXT; }
ACTION(BAG_TAKE) {
  const int64_t name = take_from_bag(WORLD, &R(b), AT->e, R(a), AT->c);
  if (!name) return WAY_JUMP;
  GIVE(name);
}
ACTION(PILE_BEST) { HAND_OVER_IF((uint64_t)VALUE >= (uint32_t)AT->offset); WORLD->work -= AT->d; GIVE(best_name(copies_in_fields(unit + AT->f, AT->e), AT->table + VALUE)); }
ACTION(PILE_SIZE) { WORLD->work -= AT->d; GIVE(count_copies(copies_in_fields(unit + AT->k, AT->e))); }
#define PILE_FIELDS(unit, operand) pile_fields(WORLD, unit, (Pile){AT->operand, AT->e})
ACTION(PILE_DEAL) { NEXT_IF(!cursor->battle->asks_draws && deal(WORLD, GENERATOR, PILE_FIELDS(unit, k), PILE_FIELDS(other, j), AT->e, VALUE)); }
ACTION(PILE_CARD) { HAND_OVER_IF(unit == WORLD->units); add_copies(unit + AT->k, AT->j); return WAY_NEXT; }

/* Stats and hit points */
ACTION(STORE) { HAND_OVER_IF(!fits_32_bits(VALUE)); unit[AT->b] = (int32_t)VALUE; return WAY_NEXT; }
ACTION(SET) { unit[AT->b] = AT->k; return WAY_NEXT; }
ACTION(ASSIGN_POOL) { unit[AT->b] = (int32_t)greater(lesser(VALUE, unit[AT->d]), 0); return WAY_NEXT; }
ACTION(PAY) { unit[AT->b] = (int32_t)weighted(unit[AT->b], 1, VALUE, -1); return WAY_NEXT; }
ACTION(DAMAGE) {
  const int64_t lost = greater(VALUE, 0);
  HAND_OVER_IF(lost >= other[FIELD_HP]);
  UnitTally *dealer = tally_of(&WORLD->tally, unit), *victim = tally_of(&WORLD->tally, other);
  other[FIELD_HP] -= (int32_t)lost;
  victim->taken += (uint64_t)lost;
  if (!UNLIKELY(unit == other)) dealer->dealt += (uint64_t)lost;
  GIVE(lost);
}
ACTION(STRIKE) { return UNLIKELY(unit[FIELD_HP] < 1) ? WAY_JUMP : act_DAMAGE(cursor, unit, other); }
ACTION(HEAL) { restore_hp(WORLD, unit, other, VALUE); return WAY_NEXT; }
ACTION(APPLY) { apply_status(WORLD, UNIT(a), unit, (Application){AT->c, AT->k, R(d), R(e)}); return WAY_NEXT; }

/* Turns */
ACTION(ENQUEUE) { enqueue(WORLD, unit, (Fraction){VALUE, R(c)}); return WAY_NEXT; }
ACTION(TURN) {
  HAND_OVER_IF(WORLD->work < 0);
  if (!(unit = begin_turn(WORLD))) return WAY_JUMP;
  R(a) = handle_of(WORLD, cursor->first = unit);
  if (UNLIKELY(AT->f)) sk_count_down_holdings(WORLD, unit);
  else count_down(WORLD, unit, (Countdown){AT->b, AT->c, AT->d, (ptrdiff_t)AT->e * TIMERS_IN_A_GROUP});
  return WAY_NEXT;
}
ACTION(TURN_END) { finish_turn(WORLD); return WAY_NEXT; }
ACTION(EXPIRE) { HAND_OVER_IF(WORLD->work < UINT16_MAX / TIMERS_IN_A_STEP); expire_timers(WORLD, unit, (Timers){AT->b, AT->c, AT->d, AT->k, AT->j}); return WAY_NEXT; }

/* Casting */
ACTION(CAST) { COUNTER(EndingTally)->damage -= tally_of(&WORLD->tally, unit)->dealt; return WAY_NEXT; }
ACTION(CAST_IF_ALIVE) { return UNLIKELY(unit[FIELD_HP] < 1 || other[FIELD_HP] < 1) ? WAY_JUMP : act_CAST(cursor, unit, NULL); }
ACTION(CAST_END) { count_ending(COUNTER(EndingTally), tally_of(&WORLD->tally, unit)); return WAY_NEXT; }
ACTION(CAST_END_FLAG) { R(c) = 1; return act_CAST_END(cursor, unit, NULL); }
ACTION(DENY) { ++*COUNTER(uint64_t); return WAY_NEXT; }
/* clang-format on */

#endif
