/* What each kind of step does. Each must do just what its instruction does in run.c, or change nothing and hand over.
 */
#ifndef SKIRMISH_VM_QUICK_ACTIONS_H
#define SKIRMISH_VM_QUICK_ACTIONS_H

#include "vm/quick/steps.h"
#include "world/movement.h"
#include "world/piles.h"
#include "world/sets.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"

/* After a return, `at` is the call, and WAY_BACK is its edge for success. */
typedef enum { WAY_NEXT, WAY_JUMP, WAY_BACK, WAY_HAND_OVER } Way;

/* clang-format off */
#define WORLD (&cursor->battle->world)
#define AT cursor->at
#define VALUE cursor->value
#define R(operand) cursor->registers[AT->operand]
#define UNIT(operand) unit_of(WORLD, R(operand))
#define SET() ((const uint64_t[]){(uint64_t)VALUE})
#define COUNTER(Type) ((Type *)((char *)cursor->battle + AT->k))
#define GIVE(result) R(a) = VALUE = (result); return WAY_NEXT
#define NEXT_IF(condition) return (condition) ? WAY_NEXT : WAY_JUMP
#define HAND_OVER_IF(condition) do { if (UNLIKELY(condition)) return WAY_HAND_OVER; } while (0)
#define SPEND(steps) if (UNLIKELY((WORLD->work -= (steps)) < 0)) return forget_loads(), WORLD->work += (steps), WAY_HAND_OVER
#define DRAW() HAND_OVER_IF(cursor->battle->asks_draws)
/* For a step that counts the units it visits. */
#define NEED_WORK_FOR_A_SET() HAND_OVER_IF(WORLD->work < 64)

#define ACTION(name) static ALWAYS_INLINE Way act_##name(MAYBE_UNUSED Cursor *cursor)
#define ACTION_OF_ONE(name, operand) \
  static ALWAYS_INLINE Way act_on_##name(Cursor *cursor, Unit *unit); \
  ACTION(name) { return act_on_##name(cursor, UNIT(operand)); } \
  ACTION(name##_1) { return act_on_##name(cursor, cursor->first); } \
  ACTION(name##_2) { return act_on_##name(cursor, cursor->second); } \
  static ALWAYS_INLINE Way act_on_##name(Cursor *cursor, Unit *unit)
#define ACTION_OF_TWO(name, operand, other_operand) \
  static ALWAYS_INLINE Way act_on_##name(Cursor *cursor, Unit *unit, Unit *other); \
  ACTION(name) { return act_on_##name(cursor, UNIT(operand), UNIT(other_operand)); } \
  ACTION(name##_12) { return act_on_##name(cursor, cursor->first, cursor->second); } \
  static ALWAYS_INLINE Way act_on_##name(Cursor *cursor, Unit *unit, Unit *other)

static ALWAYS_INLINE Way find(Cursor *cursor, int32_t slot) {
  const uint32_t handle = (uint32_t)slot << WORLD->unit_shift;
  R(a) = handle;
  cursor->second = unit_of(WORLD, handle);
  return WAY_NEXT;
}

ACTION(NOTHING) { return WAY_NEXT; }
ACTION(HAND_OVER) { return WAY_HAND_OVER; }
ACTION(SKIP) { return WAY_NEXT; }
/* Once the run has stopped, it hands over at the end of the steps. */
ACTION(PERFORM) {
  sk_battle *battle = cursor->battle;
  const Instruction *instruction = battle->code + AT->k;
  WORLD->work += battle->reserve;
  const Instruction *next = sk_perform(battle, instruction, cursor->registers);
  WORLD->work -= battle->reserve;
  if (UNLIKELY(!next)) return AT = battle->steps + WORLD->rules->code.count, WAY_HAND_OVER;
  cursor->first = UNIT(first);
  cursor->second = UNIT(second);
  NEXT_IF(next == instruction + 1);
}
ACTION(DECIDE) { HAND_OVER_IF(cursor->battle->asks_decisions); return WAY_NEXT; }

/* Numbers */
ACTION(CONSTANT) { GIVE(AT->k); }
ACTION(MOVE) { GIVE(VALUE); }
ACTION(AFFINE) { GIVE(weighted(VALUE, AT->k, AT->j, 1)); }
ACTION_OF_ONE(LOAD, b) { GIVE(weighted(unit[AT->c], AT->k, AT->j, 1)); }
ACTION(SUM) { GIVE(weighted(VALUE, AT->k, R(c), AT->j)); }
ACTION_OF_ONE(SUM_FIELD, c) { GIVE(weighted(VALUE, AT->k, unit[AT->d], AT->j)); }
ACTION_OF_ONE(SUM_OWN_FIELDS, b) { GIVE(weighted(unit[AT->c], AT->k, unit[AT->e], AT->j)); }
ACTION_OF_TWO(SUM_FIELDS, b, d) { GIVE(weighted(unit[AT->c], AT->k, other[AT->e], AT->j)); }
ACTION_OF_ONE(MODIFY, c) { GIVE(weighted(VALUE, AT->factors[unit[AT->d] > 0], AT->addends[unit[AT->d] > 0], 1)); }
ACTION(DIVIDE) {
  const uint64_t dividend = (uint64_t)weighted(VALUE, AT->c, AT->k, 1);
  HAND_OVER_IF(dividend >= 1U << DIVIDEND_BITS);
  GIVE((int64_t)(dividend * (uint64_t)AT->j >> RECIPROCAL_BITS) - QUOTIENT_BIAS);
}
ACTION(MODULO) {
  const uint64_t dividend = (uint64_t)VALUE + (uint64_t)AT->k;
  HAND_OVER_IF(dividend >= 1U << DIVIDEND_BITS);
  GIVE((int64_t)(dividend - (dividend * (uint64_t)AT->j >> RECIPROCAL_BITS) * AT->d));
}
ACTION(CLAMP) { GIVE(clamped(weighted(VALUE, 1, (int16_t)AT->c, 1), AT->k, AT->j)); }
ACTION(CHECKED) { HAND_OVER_IF(!fits_32_bits(VALUE) || !fits_32_bits(R(c))); GIVE(VALUE + R(c) * AT->k); }
ACTION(MULTIPLY) {
  int64_t product;
  HAND_OVER_IF(product_overflows(VALUE, R(c), &product));
  GIVE(product);
}
ACTION(MINIMUM) { GIVE(lesser(VALUE, R(c))); }
ACTION(MAXIMUM) { GIVE(greater(VALUE, R(c))); }
ACTION(OTHER) { GIVE(R(b) == R(c) ? 0 : R(b)); }
ACTION(ROUND) { GIVE(WORLD->state->round); }
ACTION(ENSURE) { HAND_OVER_IF((uint64_t)VALUE - (uint64_t)AT->k > (uint64_t)AT->j); return WAY_NEXT; }
ACTION(LOOKUP) { HAND_OVER_IF((uint64_t)VALUE >= (uint64_t)AT->k); GIVE(AT->table[VALUE]); }
ACTION(VARIABLE) { GIVE(WORLD->variables[AT->k]); }
ACTION(LOAD_AT) { GIVE((uint64_t)VALUE < (uint64_t)AT->k ? UNIT(b)[VALUE] : 0); }

/* Fractions */
#define FRACTION(top, bottom) ((Fraction){R(top), R(bottom)})
static ALWAYS_INLINE Way give_pair(const Cursor *cursor, Fraction result) {
  const uint16_t bottom = AT->b;
  R(a) = result.numerator;
  cursor->registers[bottom] = result.denominator;
  return WAY_NEXT;
}
static ALWAYS_INLINE Way calculate_pair(const Cursor *cursor, Operation operation, Fraction right) {
  Fraction result;
  HAND_OVER_IF(!apply_to_small_fractions(operation, FRACTION(c, d), right, &result));
  return give_pair(cursor, result);
}
ACTION(FRACTION) { HAND_OVER_IF(R(d) <= 0); return give_pair(cursor, FRACTION(c, d)); }
ACTION(FRACTION_ADD) { return calculate_pair(cursor, OPERATION_ADD, FRACTION(e, k)); }
ACTION(FRACTION_SUBTRACT) { return calculate_pair(cursor, OPERATION_SUBTRACT, FRACTION(e, k)); }
ACTION(FRACTION_MULTIPLY) { return calculate_pair(cursor, OPERATION_MULTIPLY, FRACTION(e, k)); }
ACTION(FRACTION_DIVIDE) { return calculate_pair(cursor, OPERATION_DIVIDE, FRACTION(e, k)); }
ACTION(FRACTION_SCALE) { return calculate_pair(cursor, OPERATION_MULTIPLY, (Fraction){AT->k, AT->j}); }
ACTION(FRACTION_COMPARE) { GIVE(compare_fractions(FRACTION(c, d), FRACTION(e, k))); }
ACTION(FRACTION_ROUND) { HAND_OVER_IF(!rounds_simply(FRACTION(c, d))); GIVE(round_simply(FRACTION(c, d), (Rounding)AT->b)); }

/* Draws. A word that is too close to call is left in the generator for the general interpreter. */
ACTION(CHANCE) {
  DRAW();
  const uint64_t word = generator_peek(&cursor->battle->generator);
  HAND_OVER_IF(word == (uint64_t)AT->k);
  generator_next(&cursor->battle->generator);
  NEXT_IF(word < (uint64_t)AT->k);
}
ACTION(CHANCE_OVER) {
  if (UNLIKELY((uint64_t)VALUE - 1 >= (uint64_t)AT->k - 1)) NEXT_IF(VALUE > 0);
  DRAW();
  const uint64_t word = generator_peek(&cursor->battle->generator);
  const uint64_t bound = (uint64_t)VALUE * (uint64_t)AT->j;
  HAND_OVER_IF(word - bound <= INT32_MAX);
  generator_next(&cursor->battle->generator);
  NEXT_IF(word < bound);
}
ACTION(DIE) {
  DRAW();
  const Wide scaled = unsigned_product(generator_peek(&cursor->battle->generator), (uint64_t)AT->k);
  HAND_OVER_IF(wide_low(scaled) < (uint64_t)AT->k);
  SPEND(1);
  generator_next(&cursor->battle->generator);
  GIVE((int64_t)wide_high(scaled) + 1);
}
ACTION(DICE) { DRAW(); SPEND(AT->b); GIVE(generator_dice(&cursor->battle->generator, AT->b, AT->k)); }
ACTION(RANDOM) {
  DRAW();
  HAND_OVER_IF(R(b) > R(c));
  GIVE(generator_between(&cursor->battle->generator, R(b), R(c)));
}
ACTION(PICK) {
  DRAW();
  const int32_t size = set_size(SET(), 1);
  SPEND(size);
  return find(cursor, set_member(SET(), (int64_t)generator_below(&cursor->battle->generator, (uint64_t)greater(size, 1)), 1));
}

/* Tests */
ACTION(TEST) { NEXT_IF((uint64_t)VALUE - (uint64_t)AT->k <= (uint64_t)AT->j); }
/* Skips to the test that holds, or else the last. A test's k is 1 more than the value at which it jumps. */
ACTION(SWITCH) {
  const Step *last = AT + AT->b - 1;
  for (int32_t count = AT->b; count > 1; count -= count / 2) AT += AT[count / 2].k - 1 <= VALUE ? count / 2 : 0;
  if (UNLIKELY(AT->k - 1 != VALUE)) AT = last;
  cursor->second = UNIT(second);
  NEXT_IF(AT->k - 1 != VALUE);
}
ACTION(DENSE_SWITCH) {
  const uint64_t place = (uint64_t)VALUE + 1 - (uint64_t)AT->k;
  const bool is_missing = UNLIKELY(place >= AT->b);
  AT += is_missing ? AT->b - 1U : place;
  cursor->second = UNIT(second);
  NEXT_IF(is_missing);
}
ACTION(LESS) { NEXT_IF(VALUE < R(b)); }
ACTION(EQUAL) { NEXT_IF(VALUE == R(b)); }
ACTION_OF_ONE(CHECK, a) { NEXT_IF((uint32_t)unit[AT->b] - (uint32_t)AT->k <= (uint32_t)AT->j); }
ACTION_OF_ONE(GUARD, a) { return act_on_CHECK(cursor, unit); }
ACTION_OF_TWO(BOTH_HAVE, a, c) { NEXT_IF(unit[AT->b] > 0 && other[AT->d] > 0); }
ACTION_OF_ONE(HAS_BOTH, a) { return act_on_BOTH_HAVE(cursor, unit, unit); }
ACTION_OF_ONE(LACKS, a) { NEXT_IF(unit[AT->b] < 1 || unit[AT->d] < 1); }
ACTION_OF_TWO(SUM_BELOW, a, c) { NEXT_IF(weighted(unit[AT->b], (int8_t)AT->e, other[AT->d], (int8_t)(AT->e >> 8)) < AT->k); }
ACTION_OF_ONE(OWN_SUM_BELOW, a) { return act_on_SUM_BELOW(cursor, unit, unit); }
static ALWAYS_INLINE Way look_up(const Cursor *cursor, int64_t index) {
  HAND_OVER_IF((uint64_t)index >= (uint64_t)AT->k);
  NEXT_IF(AT->table[index]);
}
ACTION_OF_TWO(LISTED, c, a) { return look_up(cursor, weighted(other[AT->b], 1, unit[AT->d], AT->e)); }
ACTION_OF_ONE(OWN_LISTED, a) { return look_up(cursor, unit[AT->b]); }
static ALWAYS_INLINE Way test_range(const Cursor *cursor, const Unit *unit, const Unit *other, int64_t low, int64_t high) {
  const uint32_t *row = known_distances(WORLD, unit[FIELD_CELL]);
  HAND_OVER_IF(WORLD->work < 0 || (WORLD->has_map && !row));
  if (!WORLD->has_map && unit != other) return WAY_NEXT;
  const int64_t distance = WORLD->has_map ? row[other[FIELD_CELL]] : 0;
  NEXT_IF(distance >= low && distance <= high);
}
ACTION_OF_TWO(REACHES, a, b) { return test_range(cursor, unit, other, unit[FIELD_MIN_RANGE], unit[FIELD_MAX_RANGE]); }
ACTION(IN_RANGE) { return test_range(cursor, UNIT(a), UNIT(b), R(c), R(d)); }
ACTION(UNDECIDED) { NEXT_IF(!WORLD->state->winner && (WORLD->state->teams_standing > 1 || !AT->a)); }

/* Control */
ACTION(LOOP) { SPEND(AT->e); return WAY_NEXT; }
ACTION(REPEAT) {
  if (R(a) <= 1) return WAY_NEXT;
  SPEND(AT->e);
  R(a)--;
  return WAY_JUMP;
}
ACTION(FIRST) {
  const uint64_t set = (uint64_t)VALUE;
  if (!set) return WAY_JUMP;
  R(b) = (int64_t)(set & (set - 1));
  return find(cursor, lowest_bit(set));
}
ACTION(NEXT) {
  VALUE = R(b);
  if (!VALUE) return WAY_JUMP;
  SPEND(AT->e);
  return act_FIRST(cursor);
}
ACTION(NEXT_HELD) {
  R(a) = VALUE = next_listed_holding(WORLD, UNIT(c), AT->table, &R(b));
  NEXT_IF(VALUE);
}
/* The state's base and nesting are left for sk_run_steps to put right. */
ACTION_OF_TWO(CALL, b, c) {
  State *state = WORLD->state;
  const int32_t count = state->call_count;
  HAND_OVER_IF(count >= cursor->battle->quick_calls);
  SPEND(AT->e);
  state->call_count = count + 1;
  cursor->battle->calls[count] = (int32_t)AT->k;
  forget_loads();
  const int64_t self = R(b);
  const int64_t target = R(c);
  cursor->registers += AT->a;
  cursor->registers[0] = self;
  cursor->registers[1] = target;
  cursor->first = unit;
  cursor->second = other;
  return WAY_NEXT;
}
static ALWAYS_INLINE Way end_cast(const Cursor *cursor, const Unit *caster) {
  count_ending(COUNTER(EndingTally), tally_of(&WORLD->tally, caster));
  return WAY_NEXT;
}
static ALWAYS_INLINE Way leave_function(Cursor *cursor, Way way) {
  State *state = WORLD->state;
  HAND_OVER_IF(state->call_count == 0);
  AT = cursor->battle->steps + cursor->battle->calls[--state->call_count];
  cursor->registers -= AT->a;
  cursor->first = UNIT(first);
  cursor->second = UNIT(c);
  if (!AT->ends_cast) return way;
  /* Where a function returns to is hard to predict, and ending its cast here means guessing once rather than twice. */
  AT = (const Step *)(way == WAY_BACK ? AT->back : AT->jump);
  R(c) = (R(c) & AT->j) | (AT->j + 1);
  return end_cast(cursor, cursor->first);
}
ACTION(RETURN) { return leave_function(cursor, WAY_BACK); }
ACTION(FAIL) { return leave_function(cursor, WAY_JUMP); }
ACTION(AWAIT) { HAND_OVER_IF(cursor->battle->hosted[team_of(WORLD, UNIT(b))]); return WAY_NEXT; }

/* Sets */
#define FORMULA() ((Formula){AT->c, AT->d, AT->k, AT->j})
ACTION(LIVING) { GIVE((int64_t)WORLD->living[0]); }
ACTION_OF_ONE(ALLIES, b) { GIVE((int64_t)WORLD->living[unit[FIELD_SIDE] + 1]); }
ACTION_OF_ONE(ENEMIES, b) { GIVE((int64_t)(WORLD->living[0] & ~WORLD->living[unit[FIELD_SIDE] + 1])); }
ACTION(WITHOUT) { GIVE((int64_t)((uint64_t)VALUE & ~((uint64_t)1 << slot_of(WORLD, UNIT(c))))); }
ACTION(COUNT) { GIVE(set_size(SET(), 1)); }
ACTION(WHERE) {
  uint64_t result;
  NEED_WORK_FOR_A_SET();
  set_where(WORLD, &result, SET(), FORMULA(), AT->e, 1);
  GIVE((int64_t)result);
}
ACTION(WHERE_SUM) {
  uint64_t result;
  NEED_WORK_FOR_A_SET();
  set_where_below(WORLD, &result, SET(), (Formula){AT->c, AT->d, (int8_t)AT->e, (int8_t)(AT->e >> 8)}, AT->k, AT->j, 1);
  GIVE((int64_t)result);
}
ACTION(WITHIN) {
  const Unit *from = UNIT(c);
  uint64_t result;
  NEED_WORK_FOR_A_SET();
  HAND_OVER_IF(WORLD->has_map && !known_distances(WORLD, from[FIELD_CELL]));
  set_between(WORLD, &result, SET(), from, 0, R(d), R(d) >= 1, 1);
  GIVE((int64_t)result);
}
ACTION(REACHED) {
  const Unit *from = UNIT(c);
  uint64_t result;
  NEED_WORK_FOR_A_SET();
  HAND_OVER_IF(WORLD->has_map && !known_distances(WORLD, from[FIELD_CELL]));
  set_between(WORLD, &result, SET(), from, from[FIELD_MIN_RANGE], from[FIELD_MAX_RANGE], true, 1);
  GIVE((int64_t)result);
}
ACTION(LOWEST) { NEED_WORK_FOR_A_SET(); return find(cursor, word_lowest(WORLD, (uint64_t)VALUE, FORMULA())); }
ACTION(LOWEST_FIELD) { NEED_WORK_FOR_A_SET(); return find(cursor, word_lowest(WORLD, (uint64_t)VALUE, (Formula){AT->c, FIELD_ZERO, AT->k, 0})); }
ACTION(LOWEST_RATIO) {
  NEED_WORK_FOR_A_SET();
  const Unit *best = set_lowest_ratio(WORLD, SET(), AT->c, AT->d, AT->k, 1);
  HAND_OVER_IF(!best);
  return find(cursor, slot_of(WORLD, best));
}
ACTION(NEAREST) {
  const Unit *from = UNIT(c);
  NEED_WORK_FOR_A_SET();
  HAND_OVER_IF(WORLD->has_map && !known_distances(WORLD, from[FIELD_CELL]));
  return find(cursor, set_nearest(WORLD, SET(), from, 1));
}

/* Bags and piles. A pile's first field is in k, that of a second in j, and its number of names in e. */
#define PILE_AT(operand) ((Pile){(int32_t)AT->operand, AT->e})
#define COPIES() ((Copies){UNIT(b) + AT->k, NULL, AT->e})
#define SPEND_ON(names) (WORLD->work -= (uint32_t)(names) / NAMES_IN_A_STEP)
ACTION(BAG_FIELDS) { fields_into_bag(WORLD, UNIT(b), AT->table, AT->c, &R(a), AT->e); SPEND_ON(AT->e); return WAY_NEXT; }
ACTION(BAG_TAKE) {
  const int64_t name = take_from_bag(WORLD, &R(b), AT->e, R(a), AT->c);
  if (!name) return WAY_JUMP;
  GIVE(name);
}
ACTION(PILE_SIZE) { SPEND_ON(AT->e); GIVE(count_copies(COPIES())); }
ACTION(PILE_PICK) {
  DRAW();
  SPEND(1 + AT->e / NAMES_IN_A_STEP);
  GIVE(name_of_copy(COPIES(), 1 + (int64_t)generator_below(&cursor->battle->generator, (uint64_t)greater(count_copies(COPIES()), 1))));
}
ACTION(PILE_MOVE) {
  if (VALUE) move_copies(WORLD, UNIT(a), PILE_AT(k), UNIT(b), PILE_AT(j), VALUE, 1);
  else move_all_copies(WORLD, UNIT(a), PILE_AT(k), UNIT(b), PILE_AT(j));
  return WAY_NEXT;
}
ACTION(PILE_CHANGE) { NEXT_IF(add_copies(WORLD, UNIT(a), PILE_AT(k), R(b), VALUE)); }

/* Stats and hit points */
ACTION_OF_ONE(STORE, a) { HAND_OVER_IF(!fits_32_bits(VALUE)); unit[AT->b] = (int32_t)VALUE; return WAY_NEXT; }
ACTION_OF_ONE(SET, a) { unit[AT->b] = (int32_t)AT->k; return WAY_NEXT; }
ACTION_OF_ONE(ASSIGN_POOL, a) { unit[AT->b] = (int32_t)greater(lesser(VALUE, unit[AT->d]), 0); return WAY_NEXT; }
ACTION_OF_ONE(PAY, a) { unit[AT->b] = (int32_t)weighted(unit[AT->b], 1, VALUE, -1); return WAY_NEXT; }
ACTION_OF_TWO(DAMAGE, b, c) {
  const int64_t lost = greater(VALUE, 0);
  HAND_OVER_IF(lost >= other[FIELD_HP]);
  UnitTally *dealer = tally_of(&WORLD->tally, unit), *victim = tally_of(&WORLD->tally, other);
  other[FIELD_HP] -= (int32_t)lost;
  victim->taken += (uint64_t)lost;
  if (!UNLIKELY(unit == other)) dealer->dealt += (uint64_t)lost;
  GIVE(lost);
}
ACTION_OF_TWO(STRIKE, b, c) { return UNLIKELY(unit[FIELD_HP] < 1) ? WAY_JUMP : act_on_DAMAGE(cursor, unit, other); }
ACTION(HEAL) { restore_hp(WORLD, UNIT(b), UNIT(c), VALUE); return WAY_NEXT; }

ACTION(APPLY) { apply_status(WORLD, UNIT(a), UNIT(b), (Application){AT->c, (int32_t)AT->k, R(d), R(e)}); return WAY_NEXT; }

/* Movement */
ACTION(TERRAIN_COST) { set_terrain_cost(&WORLD->atlas, (int32_t)AT->k, VALUE); return WAY_NEXT; }
ACTION(PLAN_TOWARD) {
  const int64_t work = WORLD->work;
  const int32_t cell = sk_plan_toward(WORLD, UNIT(b), R(c), R(d), R(e), R(k));
  if (UNLIKELY(WORLD->work + cursor->battle->reserve < 0)) { WORLD->work = work; return WAY_HAND_OVER; }
  R(a) = cell;
  NEXT_IF(cell);
}
ACTION(WALK) { sk_walk(WORLD, UNIT(a), R(b)); return WAY_NEXT; }

/* Turns */
ACTION(NEW_ROUND) { count_round(WORLD); return WAY_NEXT; }
ACTION(ENQUEUE) { enqueue(WORLD, UNIT(a), (Fraction){VALUE, R(c)}); return WAY_NEXT; }
static ALWAYS_INLINE Way start_turn(Cursor *cursor, bool has_holdings) {
  HAND_OVER_IF(WORLD->work < 0);
  Unit *unit = begin_turn(WORLD, has_holdings);
  if (!unit) return WAY_JUMP;
  cursor->first = cursor->second = unit;
  R(a) = handle_of(WORLD, unit);
  return WAY_NEXT;
}
ACTION(TURN) { return start_turn(cursor, false); }
ACTION(TURN_WITH_HOLDINGS) { return start_turn(cursor, true); }
ACTION(TURN_END) { finish_turn(WORLD); return WAY_NEXT; }
ACTION_OF_ONE(EXPIRE, a) { HAND_OVER_IF(WORLD->work < AT->e); expire_timers(WORLD, unit, (Timers){AT->b, AT->c, AT->d, (ptrdiff_t)AT->k, (ptrdiff_t)AT->j}); return WAY_NEXT; }
ACTION(EXPIRE_HOLDINGS) { HAND_OVER_IF(WORLD->work < 0); sk_expire(WORLD, UNIT(a), AT->b, AT->c); return WAY_NEXT; }

/* Casting */
ACTION_OF_ONE(CAST, a) { COUNTER(EndingTally)->damage -= tally_of(&WORLD->tally, unit)->dealt; return WAY_NEXT; }
ACTION_OF_TWO(CAST_IF_ALIVE, a, b) {
  return UNLIKELY(unit[FIELD_HP] < 1 || other[FIELD_HP] < 1) ? WAY_JUMP : act_on_CAST(cursor, unit);
}
ACTION_OF_ONE(CAST_END, a) { return end_cast(cursor, unit); }
ACTION_OF_ONE(CAST_END_FLAG, a) { R(c) = 1; return end_cast(cursor, unit); }
ACTION(DENY) { ++*COUNTER(uint64_t); return WAY_NEXT; }
/* clang-format on */

#endif
