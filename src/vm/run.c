/* The general interpreter. A script's calls never become C calls, and it never allocates: everything that a run needs
 * to resume is in the state. bytecode/opcodes.h says what each instruction means. */
#include "vm/battle.h"

#include "vm/steps.h"
#include "vm/text.h"
#include "world/items.h"
#include "world/movement.h"
#include "world/sets.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"

#include <inttypes.h>

/* Last, since it makes `world` a macro. */
#include "vm/dispatch.h"

static inline int64_t floor_quotient(int64_t value, int32_t divisor) {
  if ((uint64_t)value <= UINT32_MAX) return (uint32_t)value / (uint32_t)divisor;
  return value / divisor - (value % divisor < 0);
}

static inline int32_t number_at(const Encounter *encounter, int64_t table, int64_t index) {
  const uint64_t position = (uint64_t)table + (uint64_t)index;
  return position < (uint64_t)encounter->numbers.count ? encounter->numbers.rows[position] : 0;
}

static int32_t passive_name(const Encounter *encounter, const Instruction *at, const int64_t *registers) {
  const int64_t name = at->j < 0 ? R(e) : at->j;
  return is_index(name, encounter->strings.size) && !is_utf8_continuation(encounter->strings.bytes[name])
             ? (int32_t)name
             : 0;
}

static OUT_OF_LINE Arithmetic make_fraction(const Instruction *at, int64_t *registers) {
  Fraction result;
  const Arithmetic problem = sk_fraction_make(R(c), R(d), &result);
  if (problem != ARITHMETIC_OK) return problem;
  R(a) = result.numerator;
  R(b) = result.denominator;
  return ARITHMETIC_OK;
}

static OUT_OF_LINE Arithmetic apply_to_fractions(Operation operation, const Instruction *at, int64_t *registers) {
  Fraction result;
  const Arithmetic problem = sk_fraction_apply(operation, FRACTION(c, d), FRACTION(e, k), &result);
  if (problem != ARITHMETIC_OK) return problem;
  R(a) = result.numerator;
  R(b) = result.denominator;
  return ARITHMETIC_OK;
}

static sk_status check_dice(sk_battle *battle, int64_t count, int64_t sides) {
  if (sides < 1) return sk_fail(battle, SK_ERROR_RUNTIME, "a die needs at least 1 side, and this has %" PRId64, sides);
  if (sides > MAX_SIDES) {
    return sk_fail(battle, SK_ERROR_LIMIT, "a die of %" PRId64 " sides is past the limit of 1,000,000 sides", sides);
  }
  if (count <= MAX_DICE) return SK_OK;
  return sk_fail(battle, SK_ERROR_LIMIT, "%" PRId64 " dice are past the limit of 10,000 dice in one roll", count);
}

static OUT_OF_LINE const Instruction *out_of_work(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_LIMIT, "past the work limit of %" PRId64 " steps in one run (--max-steps)",
               battle->limit));
}

static OUT_OF_LINE const Instruction *nested_too_deeply(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_LIMIT, "past the limit of 4,000 calls and handlers running inside one another"));
}

static OUT_OF_LINE const Instruction *bad_arithmetic(sk_battle *battle, const Instruction *at, Arithmetic problem) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "%s", sk_arithmetic_message(problem)));
}

static OUT_OF_LINE const Instruction *found_nobody(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "this needs a unit, but it is `nobody` here"));
}

static OUT_OF_LINE const Instruction *does_not_fit(sk_battle *battle, const Instruction *at, int64_t value) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "overflow: %" PRId64 " does not fit the 32 bits of the stat `%s`", value,
               encounter_string(world->encounter, at->k)));
}

static OUT_OF_LINE const Instruction *assign_aloud(sk_battle *battle, const Instruction *at, Unit *unit,
                                                   int32_t value) {
  const int64_t change = (int64_t)value - unit[at->b];
  const bool pays = at->opcode == OP_PAY;
  unit[at->b] = value;
  MARK();
  if (change != 0)
    REPORT(world, unit, NULL, at->k, .kind = pays ? SK_EVENT_PAY : SK_EVENT_STAT, .amount = pays ? -change : change,
           .value = value);
  NEXT();
}

static OUT_OF_LINE const Instruction *finish_damage(sk_battle *battle, const Instruction *at, int64_t *registers,
                                                    int32_t lost) {
  const Unit *actor = unit_of(world, R(b));
  Unit *victim = unit_of(world, R(c));
  MARK();
  sk_after_damage(world, actor == victim ? NULL : actor, victim, lost, at->k,
                  at->opcode == OP_DAMAGE ? passive_name(world->encounter, at, registers) : 0);
  R(a) = lost;
  NEXT();
}

/* With no target, the chain is ending. */
static OUT_OF_LINE const Instruction *report_chain(sk_battle *battle, const Instruction *at, const Unit *caster,
                                                   const Unit *target) {
  const ChainRow *chain = &world->encounter->chains.rows[at->k];
  MARK();
  for (int32_t i = 0; i < chain->length; i++) {
    const int32_t name = world->encounter->skills.rows[chain[target ? i : chain->length - 1 - i].skill].name;
    REPORT(world, caster, target, name, .kind = target ? SK_EVENT_CAST : SK_EVENT_CAST_END, .value = !target && at->b);
  }
  GO(target ? 1 : at->j);
}

/* clang-format off */
/* Numbers */
DO(CONSTANT) { R(a) = at->k; NEXT(); }
DO(WIDE) { R(a) = (int64_t)((uint64_t)(uint32_t)at->k << 32 | (uint32_t)at->j); NEXT(); }
DO(UNIT) { R(a) = handle_of(world, unit_in_slot(world, at->k)); NEXT(); }
DO(MOVE) { R(a) = R(b); NEXT(); }
DO(AFFINE) { R(a) = weighted(R(b), at->k, at->j, 1); NEXT(); }
DO(LOAD) { R(a) = weighted(FIELD(b, c), at->k, at->j, 1); NEXT(); }
DO(SUM) { R(a) = weighted(R(b), at->k, R(c), at->j); NEXT(); }
DO(SUM_FIELD) { R(a) = weighted(R(b), at->k, FIELD(c, d), at->j); NEXT(); }
DO(SUM_FIELDS) { R(a) = weighted(FIELD(b, c), at->k, FIELD(d, e), at->j); NEXT(); }
DO(ADD) { CHECKED(sum_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(SUBTRACT) { CHECKED(difference_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(MULTIPLY) { CHECKED(product_overflows(R(b), R(c), &R(a)) ? ARITHMETIC_OVERFLOW : ARITHMETIC_OK); NEXT(); }
DO(QUOTIENT) { R(a) = floor_quotient(weighted(R(b), at->c, at->k, 1), at->j); NEXT(); }
DO(SHIFT) { R(a) = weighted(R(b), at->c, at->k, 1) >> at->d; NEXT(); }
DO(MODULO) {
  const int64_t value = weighted(R(b), 1, at->j, 1);
  R(a) = weighted(value, 1, floor_quotient(value, at->k), -at->k);
  NEXT();
}
DO(MINIMUM) { R(a) = lesser(R(b), R(c)); NEXT(); }
DO(MAXIMUM) { R(a) = greater(R(b), R(c)); NEXT(); }
DO(AT_MOST) { R(a) = lesser(weighted(R(b), 1, at->j, 1), at->k); NEXT(); }
DO(AT_LEAST) { R(a) = greater(weighted(R(b), 1, at->j, 1), at->k); NEXT(); }
DO(LOOKUP) { R(a) = number_at(world->encounter, at->k, R(b)); NEXT(); }
DO(FRACTION) { CHECKED(make_fraction(at, registers)); NEXT(); }
DO(FRACTION_ADD) { CHECKED(apply_to_fractions(OPERATION_ADD, at, registers)); NEXT(); }
DO(FRACTION_SUBTRACT) { CHECKED(apply_to_fractions(OPERATION_SUBTRACT, at, registers)); NEXT(); }
DO(FRACTION_MULTIPLY) { CHECKED(apply_to_fractions(OPERATION_MULTIPLY, at, registers)); NEXT(); }
DO(FRACTION_DIVIDE) { CHECKED(apply_to_fractions(OPERATION_DIVIDE, at, registers)); NEXT(); }
DO(FRACTION_MODULO) { CHECKED(apply_to_fractions(OPERATION_MODULO, at, registers)); NEXT(); }
DO(FRACTION_COMPARE) { R(a) = sk_fraction_compare(FRACTION(c, d), FRACTION(e, k)); NEXT(); }
DO(FRACTION_ROUND) { R(a) = sk_fraction_round(FRACTION(c, d), (Rounding)at->b); NEXT(); }
DO(FITS) {
  if (UNLIKELY(!fits_32_bits(R(a)))) return does_not_fit(battle, at, R(a));
  NEXT();
}

/* Reading the world */
DO(SOMEBODY) {
  if (UNLIKELY(R(a) == 0)) return found_nobody(battle, at);
  NEXT();
}
DO(OTHER) { R(a) = R(b) == R(c) ? 0 : R(b); NEXT(); }
DO(ROUND) { R(a) = world->state->round; NEXT(); }
DO(WINNER) { R(a) = world->state->outcome == SK_OUTCOME_FIGHTING ? 0 : world->state->winner; NEXT(); }
DO(COORDINATE) {
  const CellFacts cell = world->atlas.cells[UNIT(b)[FIELD_CELL]];
  R(a) = at->c ? cell.y : cell.x;
  NEXT();
}
DO(CELL) { R(a) = cell_at(&world->atlas, R(b), R(c)); NEXT(); }
DO(DISTANCE) { R(a) = unit_distance(world, UNIT(b), UNIT(c), INT64_MAX); CHECK_WORK(); NEXT(); }
DO(CARRIED) { R(a) = sk_carried(world, UNIT(b), R(c)); NEXT(); }

/* Draws */
static OUT_OF_LINE const Instruction *draw_chance(sk_battle *battle, const Instruction *at, int64_t odds, int64_t out_of) {
  if (odds <= 0 || odds >= out_of) JUMP_IF(odds <= 0);
  DRAW();
  JUMP_IF(!generator_chance(&battle->generator, (uint64_t)odds, (uint64_t)out_of));
}
DO(CHANCE) { return draw_chance(battle, at, R(b), R(c)); }
DO(CHANCE_OVER) { return draw_chance(battle, at, R(b), at->k); }
DO(CHANCE_CONSTANT) { return draw_chance(battle, at, at->b, at->k); }
DO(DICE) { SPEND(at->b); DRAW(); R(a) = generator_dice(&battle->generator, at->b, at->k); NEXT(); }
DO(ROLL) {
  const sk_status status = check_dice(battle, R(b), R(c));
  if (status != SK_OK) STOP(status);
  SPEND(greater(R(b), 0));
  if (R(b) > 0 && R(c) > 1) DRAW();
  R(a) = generator_dice(&battle->generator, greater(R(b), 0), R(c));
  NEXT();
}
DO(RANDOM) {
  if (UNLIKELY(R(b) > R(c))) {
    STOP(sk_fail(battle, SK_ERROR_RUNTIME, "the range %" PRId64 "..%" PRId64 " is empty: it ends below its start", R(b), R(c)));
  }
  if (R(b) < R(c)) DRAW();
  R(a) = generator_between(&battle->generator, R(b), R(c));
  NEXT();
}
DO(PICK) {
  const int32_t size = set_size(SET(b), WORDS);
  SPEND(size);
  if (size > 1) DRAW();
  const uint64_t index = generator_below(&battle->generator, (uint64_t)greater(size, 1));
  R(a) = HANDLE(set_member(SET(b), (int64_t)index, WORDS));
  NEXT();
}

/* Control */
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
DO(IF_LISTED) { JUMP_IF(number_at(world->encounter, at->k, weighted(FIELD(a, b), 1, FIELD(c, d), at->e))); }
DO(IF_NOT_LISTED) { JUMP_IF(!number_at(world->encounter, at->k, weighted(FIELD(a, b), 1, FIELD(c, d), at->e))); }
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
DO(IF_DECIDED) { JUMP_IF(world->state->winner || (at->a && world->state->teams_standing <= 1)); }
DO(IF_UNHEARD) { JUMP_IF(!world->listener); }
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
  const Settings *settings = &world->encounter->settings;
  if (UNLIKELY(world->work < at->e)) return out_of_work(battle, at);
  if (UNLIKELY(state->nesting + at->d > MAX_NESTING || state->call_count >= settings->call_capacity ||
               state->base + at->a + settings->window > settings->register_capacity)) {
    return nested_too_deeply(battle, at);
  }
  const int64_t self = R(b);
  const int64_t target = R(c);
  battle->calls[state->call_count++] = (int32_t)(at - battle->code);
  state->nesting += at->d;
  state->base += at->a;
  registers += at->a;
  registers[0] = self;
  registers[1] = target;
  PAY_AND_GO(battle->code + world->encounter->function_starts[at->k] - at);
}
#define LEAVE_FUNCTION(at_the_floor) \
  if (UNLIKELY(world->state->call_count == battle->floor)) STOP(at_the_floor); \
  at = battle->code + battle->calls[--world->state->call_count]; \
  world->state->nesting -= at->d; \
  world->state->base -= at->a
DO(RETURN) { LEAVE_FUNCTION(SK_FINISHED); NEXT(); }
DO(FAIL) { LEAVE_FUNCTION(SK_REFUSED); GO(at->j); }
DO(AWAIT) {
  if (UNLIKELY(battle->hosted[UNIT(b)[FIELD_TEAM]]) && world->state->active) STOP(SK_NEEDS_ORDER);
  GO(at->j);
}
DO(COMMIT) {
  if (battle->query != QUERY_NONE) STOP(SK_OK);
  NEXT();
}
DO(PAUSE) { at++; STOP(SK_OK); }

/* Sets */
DO(SET_OF) {
  const int32_t slot = slot_of(world, UNIT(b));
  set_subtract(SET(a), SET(a), SET(a), WORDS);
  if (slot > 0) set_bit(SET(a), slot);
  NEXT();
}
DO(SET_COPY) { set_subtract(SET(a), SET(b), NULL, WORDS); NEXT(); }
DO(SET_WITHOUT) {
  const int32_t slot = slot_of(world, UNIT(c));
  set_subtract(SET(a), SET(b), NULL, WORDS);
  clear_bit(SET(a), slot);
  NEXT();
}
DO(LIVING) { set_subtract(SET(a), world->living, NULL, WORDS); NEXT(); }
DO(FALLEN) { set_everyone(world, SET(a), WORDS); set_subtract(SET(a), SET(a), world->living, WORDS); NEXT(); }
DO(EVERYONE) { set_everyone(world, SET(a), WORDS); NEXT(); }
DO(TEAM) { set_subtract(SET(a), team_set(world, at->k), NULL, WORDS); NEXT(); }
DO(ALLIES) { set_subtract(SET(a), team_set(world, UNIT(b)[FIELD_TEAM]), NULL, WORDS); NEXT(); }
DO(ENEMIES) { set_subtract(SET(a), world->living, team_set(world, UNIT(b)[FIELD_TEAM]), WORDS); NEXT(); }
DO(COUNT) { R(a) = set_size(SET(b), WORDS); NEXT(); }
DO(WHERE) { set_where(world, SET(a), SET(b), (Formula){at->c, at->d, at->k, at->j}, at->e, WORDS); CHECK_WORK(); NEXT(); }
DO(WITHIN) { set_between(world, SET(a), SET(b), UNIT(c), 0, R(d), R(d) >= 1, WORDS); CHECK_WORK(); NEXT(); }
DO(REACHED) {
  const Unit *from = UNIT(c);
  set_between(world, SET(a), SET(b), from, from[FIELD_MIN_RANGE], from[FIELD_MAX_RANGE], true, WORDS);
  CHECK_WORK();
  NEXT();
}
DO(LOWEST) { R(a) = handle_of(world, set_lowest(world, SET(b), (Formula){at->c, at->d, at->k, at->j}, WORDS)); CHECK_WORK(); NEXT(); }
DO(NEAREST) { R(a) = HANDLE(set_nearest(world, SET(b), UNIT(c), WORDS)); CHECK_WORK(); NEXT(); }

/* Stats and hit points */
DO(STORE) { FIELD(a, b) = (int32_t)R(c); NEXT(); }
DO(STORE_CONSTANT) { FIELD(a, b) = at->k; NEXT(); }
#define ASSIGN(value) \
  if (UNLIKELY(world->listener)) return assign_aloud(battle, at, UNIT(a), (int32_t)(value)); \
  FIELD(a, b) = (int32_t)(value); \
  NEXT()
DO(ASSIGN) {
  if (UNLIKELY(!fits_32_bits(R(c)))) return does_not_fit(battle, at, R(c));
  ASSIGN(R(c));
}
DO(ASSIGN_POOL) { ASSIGN(greater(lesser(R(c), FIELD(a, d)), 0)); }
DO(PAY) { ASSIGN(weighted(FIELD(a, b), 1, R(c), -1)); }
DO(ASSIGN_HP) { MARK(); sk_assign_hp(world, UNIT(a), R(b)); NEXT(); }
#define DEAL() \
  Unit *victim = UNIT(c); \
  const int32_t lost = (int32_t)greater(lesser(R(d), victim[FIELD_HP]), 0); \
  victim[FIELD_HP] -= lost; \
  TALLY(c)->taken += (uint64_t)lost; \
  TALLY(b)->dealt += UNIT(b) == victim ? 0 : (uint64_t)lost; \
  if (UNLIKELY(victim[FIELD_HP] == 0 || world->listener)) return finish_damage(battle, at, registers, lost); \
  R(a) = lost; \
  NEXT()
DO(DAMAGE) { DEAL(); }
DO(DAMAGE_IF_ALIVE) {
  if (UNLIKELY(UNIT(b)[FIELD_HP] < 1 || UNIT(c)[FIELD_HP] < 1)) GO(at->j);
  DEAL();
}
DO(HEAL) { MARK(); sk_heal(world, UNIT(b), UNIT(c), R(d), passive_name(world->encounter, at, registers)); NEXT(); }
DO(BURY) { sk_bury(world, UNIT(a)); NEXT(); }
DO(REVIVE) { MARK(); CHECK_WORK(); JUMP_IF(!sk_revive(world, UNIT(a), UNIT(b))); }
DO(SUMMON) {
  MARK();
  CHECK_WORK();
  const SummonResult result = sk_summon(world, UNIT(b), at->k, R(c), R(d));
  if (result == SUMMON_PAST_LIMIT) {
    STOP(sk_fail(battle, SK_ERROR_LIMIT, "past this encounter's limit of %d summons; raise it with `summons:`",
                 world->encounter->settings.unit_capacity - world->encounter->placements.count));
  }
  if (result == SUMMON_FAILED) GO(at->j);
  R(a) = HANDLE(world->state->unit_count);
  NEXT();
}

/* Statuses and items */
DO(APPLY) { MARK(); sk_apply_status(world, UNIT(a), UNIT(b), (Application){at->c, at->k, R(d), R(e)}); NEXT(); }
DO(REMOVE) { MARK(); sk_remove_status(world, UNIT(a), at->c, R(b)); NEXT(); }
DO(EXPIRE) { MARK(); sk_expire(world, UNIT(a), at->b, at->c); SPEND(at->c / TIMERS_IN_A_STEP); NEXT(); }
DO(EQUIP) { MARK(); sk_equip(world, UNIT(a), R(b)); NEXT(); }
DO(TRANSFER) { MARK(); sk_transfer_item(world, UNIT(a), UNIT(b), R(c), (sk_event_kind)at->k); NEXT(); }
DO(BECOME) { MARK(); sk_become(world, UNIT(a), at->k); NEXT(); }

/* Movement */
DO(TERRAIN_COST) { set_terrain_cost(&world->atlas, at->k, R(a)); NEXT(); }
DO(PLAN_TO) {
  R(a) = sk_plan_to(world, UNIT(b), R(c), R(d));
  if (battle->query == QUERY_STOPS) STOP(SK_OK);
  CHECK_WORK();
  JUMP_IF(R(a) == 0);
}
DO(PLAN_TOWARD) { R(a) = sk_plan_toward(world, UNIT(b), R(c), R(d), R(e), R(k)); CHECK_WORK(); JUMP_IF(R(a) == 0); }
DO(PLAN_AWAY) { R(a) = sk_plan_away(world, UNIT(b), R(c), R(d)); CHECK_WORK(); JUMP_IF(R(a) == 0); }
DO(WALK) { MARK(); sk_walk(world, UNIT(a), R(b)); NEXT(); }
DO(PUSH) { MARK(); CHECK_WORK(); JUMP_IF(!sk_push(world, UNIT(a), UNIT(b), R(c))); }

/* Fights and turns */
DO(WIN) { MARK(); JUMP_IF(!sk_declare_winner(world, at->k)); }
DO(FIGHT) { MARK(); sk_begin_fight(world); NEXT(); }
DO(FIGHT_END) { MARK(); sk_end_fight(world, at->a); NEXT(); }
DO(NEW_ROUND) {
  MARK();
  count_round(world);
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_ROUND, .value = world->state->round);
  NEXT();
}
DO(ENQUEUE) { enqueue(world, UNIT(a), FRACTION(b, c)); NEXT(); }
DO(SORT_TURNS) { (at->a ? sk_sort_queue : sk_queue_the_living)(world); CHECK_WORK(); NEXT(); }
DO(TURN) {
  MARK();
  CHECK_WORK();
  const Unit *unit = begin_turn(world);
  if (!unit) GO(at->j);
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_TURN);
  R(a) = handle_of(world, unit);
  NEXT();
}
DO(TURN_END) {
  const Unit *unit = finish_turn(world);
  MARK();
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_TURN_END);
  NEXT();
}

/* Casting. A chain's damage is the caster's running total at its end, less that at its start. */
#define START_CHAIN() \
  world->tally.chains[at->k].endings[0].damage -= TALLY(a)->dealt; \
  if (UNLIKELY(world->listener)) return report_chain(battle, at, UNIT(a), UNIT(b)); \
  NEXT()
DO(CAST) { START_CHAIN(); }
DO(CAST_IF_ALIVE) {
  if (UNLIKELY(UNIT(a)[FIELD_HP] < 1 || UNIT(b)[FIELD_HP] < 1)) GO(at->j);
  START_CHAIN();
}
#define END_CHAIN() \
  count_ending(&world->tally.chains[at->k].endings[at->b], TALLY(a)); \
  if (UNLIKELY(world->listener)) return report_chain(battle, at, UNIT(a), NULL); \
  GO(at->j)
DO(CAST_END) { END_CHAIN(); }
DO(CAST_END_FLAG) { R(c) = 1; END_CHAIN(); }
DO(DENY) { world->tally.refusals[at->k * REASON_COUNT + at->a]++; GO(at->j); }

/* Reporting */
DO(REFUSE) {
  if (!world->listener && battle->query == QUERY_NONE) NEXT();
  MARK();
  sk_describe_refusal(battle, (sk_reason)at->b, encounter_string(world->encounter, at->k), R(c), R(d));
  REPORT(world, UNIT(a), NULL, at->j, .kind = SK_EVENT_REFUSAL, .value = at->b, .text = battle->refusal.message);
  NEXT();
}
DO(REPORT) {
  if (!world->listener) NEXT();
  MARK(); REPORT(world, UNIT(a), UNIT(b), at->k, .kind = (sk_event_kind)at->d, .value = R(c)); NEXT();
}
DO(TEXT) { sk_line_add(battle, encounter_string(world->encounter, at->k)); CHECK_WORK(); NEXT(); }
DO(TEXT_NUMBER) { sk_line_add_number(battle, FRACTION(a, b)); NEXT(); }
DO(TEXT_UNITS) { sk_line_add_units(battle, SET(a)); CHECK_WORK(); NEXT(); }
DO(TEXT_END) {
  const char *line = sk_line_finish(battle);
  MARK();
  REPORT(world, NULL, NULL, 0, .kind = (sk_event_kind)at->a, .value = at->b, .text = line);
  NEXT();
}
DO(MEASURE) { CHECKED(sk_fraction_make(R(a), R(b), &world->measures[at->k])); NEXT(); }
DO(DISPROVE) { battle->error = sk_line_finish(battle); STOP(SK_ERROR_EXPECTATION); }
/* clang-format on */

#define CASE(name, ...) \
  case OP_##name: return do_##name(battle, at, registers);

static ALWAYS_INLINE const Instruction *perform(HANDLER_PARAMETERS) {
  switch ((Opcode)at->opcode) {
    OPCODES(CASE)
  default: UNREACHABLE();
  }
}

sk_status sk_run(sk_battle *battle) {
  const bool is_quick = battle->steps && !world->listener && battle->query == QUERY_NONE;
  const Instruction *at = battle->code + world->state->position;
  do {
    if (is_quick) at = battle->code + (sk_run_steps(battle, battle->steps + (at - battle->code)) - battle->steps);
    at = perform(battle, at, battle->registers + world->state->base);
  } while (at);
  return battle->verdict;
}
