/* Instructions that read and change units. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_UNITS_H
#define SKIRMISH_VM_INSTRUCTIONS_UNITS_H

#include "vm/instructions/dispatch.h"

#define PASSIVE() (at->j < 0 ? R(e) : at->j)
static inline int32_t passive_name(const Ruleset *rules, int64_t name) {
  return is_index(name, rules->strings.size) && !is_utf8_continuation(rules->strings.bytes[name]) ? (int32_t)name : 0;
}

static inline RARELY_RUN const Instruction *found_nobody(sk_battle *battle, const Instruction *at) {
  STOP(sk_fail(battle, SK_ERROR_RUNTIME, "this needs a unit, but it is `nobody` here"));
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

static OUT_OF_LINE const Instruction *report_value(sk_battle *battle, const Instruction *at, const Unit *unit,
                                                   int32_t name, sk_type type, int32_t value) {
  MARK();
  REPORT(world, unit, NULL, name, .kind = SK_EVENT_SET, .value = sk_value_for_host(world, type, value),
         .text = sk_value_words(battle, type, value));
  NEXT();
}

/* Tags that are only known as it runs have been put on the line. */
static inline RARELY_RUN void finish_damage(sk_battle *battle, const Instruction *at, const Unit *actor, Unit *victim,
                                            int32_t lost, int64_t passive) {
  MARK();
  sk_after_damage(world, actor == victim ? NULL : actor, victim, lost,
                  battle->line_length > 0 ? sk_line_finish(battle) : rules_string(world->rules, at->k),
                  passive_name(world->rules, passive));
}

static OUT_OF_LINE int32_t referenced_slot(const Setup *setup, int32_t reference) {
  if (is_index(reference - 1LL, setup->placements.count) &&
      setup->placements.rows[reference - 1].reference == reference)
    return reference;
  int32_t slot = setup->placements.count;
  while (slot > 0 && setup->placements.rows[slot - 1].reference != reference) slot--;
  return slot;
}

/* clang-format off */
DO(SOMEBODY) {
  if (UNLIKELY(R(a) == 0)) HALT(found_nobody(battle, at));
  NEXT();
}
DO(OTHER) { R(a) = R(b) == R(c) ? 0 : R(b); NEXT(); }
DO(PLACED) { R(a) = HANDLE(referenced_slot(&battle->encounter.setup, at->k)); NEXT(); }
DO(LOAD_AT) { R(a) = is_index(R(c), SETTINGS(world)->field_count) ? UNIT(b)[R(c)] : 0; NEXT(); }
DO(VARIABLE) { R(a) = world->variables[at->k]; NEXT(); }
DO(CARRIED) { R(a) = sk_carried(world, UNIT(b), R(c)); NEXT(); }
DO(PILE_SIZE) {
  const Copies copies = pile_copies(world, UNIT(b), at->k);
  R(a) = count_copies(copies);
  world->work -= copies.names / NAMES_IN_A_STEP;
  NEXT();
}

DO(STORE) { FIELD(a, b) = (int32_t)R(c); NEXT(); }
DO(STORE_CONSTANT) { FIELD(a, b) = at->k; NEXT(); }
#define ASSIGN(value) \
  if (UNLIKELY(IS_HEARD(world))) return assign_aloud(battle, at, UNIT(a), (int32_t)(value)); \
  FIELD(a, b) = (int32_t)(value); \
  NEXT()
DO(ASSIGN) {
  if (UNLIKELY(!fits_32_bits(R(c)))) HALT(does_not_fit(battle, at, R(c)));
  ASSIGN(R(c));
}
DO(ASSIGN_POOL) { ASSIGN(greater(lesser(R(c), FIELD(a, d)), 0)); }
DO(PAY) {
  if (at->b == FIELD_HP) TALLY(a)->taken += (uint64_t)R(c);
  ASSIGN(weighted(FIELD(a, b), 1, R(c), -1));
}
DO(ASSIGN_VALUE) {
  const bool changes = FIELD(a, b) != (int32_t)R(c);
  FIELD(a, b) = (int32_t)R(c);
  return changes && IS_HEARD(world) ? report_value(battle, at, UNIT(a), at->k, (sk_type)at->d, (int32_t)R(c)) : at + 1;
}
DO(SET_VARIABLE) {
  const FieldRow *row = &world->rules->variables.rows[at->k];
  if (UNLIKELY(!fits_32_bits(R(a)))) {
    STOP(sk_fail(battle, SK_ERROR_RUNTIME, "overflow: %" PRId64 " does not fit the 32 bits of the variable `%s`", R(a), rules_string(world->rules, row->name)));
  }
  const bool is_news = IS_HEARD(world) && world->variables[at->k] != R(a) && row->trait == TRAIT_VARIABLE;
  world->variables[at->k] = (int32_t)R(a);
  return is_news ? report_value(battle, at, NULL, row->name, (sk_type)row->type, (int32_t)R(a)) : at + 1;
}
DO(STORE_AT) {
  if (R(b) >= FIELD_FIRST_FREE && R(b) < SETTINGS(world)->field_count) set_field(world, UNIT(a), (int32_t)R(b), (int32_t)R(c));
  NEXT();
}
DO(NOTE) { note_field(world, UNIT(a), at->b); NEXT(); }
DO(SETTLE) { MARK(); sk_settle(world, UNIT(a), at->b, (int32_t)R(c), at->k, at->d); NEXT(); }
DO(ASSIGN_HP) { MARK(); sk_assign_hp(world, UNIT(c), UNIT(a), R(b)); NEXT(); }
#define DEAL(passive) \
  Unit *victim = UNIT(c); \
  const int32_t lost = (int32_t)greater(lesser(R(d), victim[FIELD_HP]), 0); \
  victim[FIELD_HP] -= lost; \
  TALLY(c)->taken += (uint64_t)lost; \
  TALLY(b)->dealt += UNIT(b) == victim ? 0 : (uint64_t)lost; \
  if (UNLIKELY(victim[FIELD_HP] == 0 || IS_HEARD(world))) finish_damage(battle, at, UNIT(b), victim, lost, passive); \
  R(a) = lost; \
  NEXT()
DO(DAMAGE) { DEAL(PASSIVE()); }
DO(DAMAGE_IF_ALIVE) {
  if (UNLIKELY(UNIT(b)[FIELD_HP] < 1 || UNIT(c)[FIELD_HP] < 1)) GO(at->j);
  DEAL(0);
}
DO(HEAL) {
  MARK();
  if (IS_HEARD(world)) sk_heal(world, UNIT(b), UNIT(c), R(d), passive_name(world->rules, PASSIVE()));
  else restore_hp(world, UNIT(b), UNIT(c), R(d));
  NEXT();
}
DO(BURY) { sk_bury(world, UNIT(a)); NEXT(); }
DO(REVIVE) { MARK(); CHECK_WORK(); JUMP_IF(!sk_revive(world, UNIT(a), UNIT(b))); }
DO(SUMMON) {
  MARK();
  CHECK_WORK();
  const SummonResult result = sk_summon(world, UNIT(b), at->k, R(c), R(d));
  if (result == SUMMON_PAST_LIMIT) {
    STOP(sk_fail(battle, SK_ERROR_LIMIT, "past this encounter's limit of %d summons; raise it with `summons:`",
                 world->encounter->layout.unit_capacity - world->encounter->setup.placements.count));
  }
  if (result == SUMMON_FAILED) GO(at->j);
  R(a) = HANDLE(world->state->unit_count);
  NEXT();
}

/* Statuses and items */
DO(APPLY) {
  const Application application = {at->c, at->k, R(d), R(e)};
  MARK();
  if (IS_HEARD(world)) sk_apply_status(world, UNIT(a), UNIT(b), application);
  else apply_status(world, UNIT(a), UNIT(b), application);
  NEXT();
}
DO(REMOVE) { MARK(); sk_remove_status(world, UNIT(a), at->c, R(b)); NEXT(); }
DO(EXPIRE) {
  MARK();
  if (IS_HEARD(world) || !expires_at_once(SETTINGS(world), STATUS_COUNT(world), at->b, at->c)) sk_expire(world, UNIT(a), at->b, at->c);
  else expire_timers(world, UNIT(a), timers_of(SETTINGS(world), STATUS_COUNT(world), at->c));
  CHECK_WORK();
  NEXT();
}
DO(EQUIP) { MARK(); sk_equip(world, UNIT(a), R(b)); NEXT(); }
DO(TRANSFER) { MARK(); sk_transfer_item(world, UNIT(a), UNIT(b), R(c), (sk_event_kind)at->k); NEXT(); }
DO(BECOME) { MARK(); sk_become(world, UNIT(a), at->k); NEXT(); }
DO(WEAR) { MARK(); sk_wear(world, UNIT(a), R(b), R(c)); NEXT(); }
#define PILE_FIELDS(unit, pile) pile_fields(world, UNIT(unit), PILE(world, at->pile))
static ALWAYS_INLINE bool change_pile(HANDLER_PARAMETERS, int64_t name, int64_t change) {
  MARK();
  if (IS_HEARD(world) || SETTINGS(world)->holdings_field) return sk_change_pile(world, UNIT(a), at->k, name, change);
  Unit *fields = PILE_FIELDS(a, k);
  return fields && is_a_name(name, PILE(world, at->k).names) && add_copies(fields + name - 1, change);
}
DO(PILE_CHANGE) { JUMP_IF(!change_pile(battle, at, registers, R(b), R(c))); }
DO(PILE_CARD) { change_pile(battle, at, registers, at->b, at->c == 1 ? 1 : -1); NEXT(); }
DO(PILE_DEAL) {
  if (IS_HEARD(world) || ASKS_DRAWS || SETTINGS(world)->holdings_field) NEXT();
  JUMP_IF(deal(world, &battle->generator, PILE_FIELDS(a, d), PILE_FIELDS(b, e), PILE(world, at->d).names, R(c)));
}
DO(PILE_MOVE) {
  MARK();
  if (IS_HEARD(world) || SETTINGS(world)->holdings_field) sk_move_copies(world, UNIT(a), at->d, UNIT(b), at->e, R(c));
  else move_between_piles(world, PILE_FIELDS(a, d), PILE_FIELDS(b, e), PILE(world, at->d).names, R(c));
  NEXT();
}
DO(JOIN) { MARK(); JUMP_IF(!sk_join_team(world, UNIT(a), R(b))); }
DO(BENCH) { MARK(); sk_bench(world, UNIT(a), UNIT(b)); NEXT(); }
DO(DEPLOY) { MARK(); CHECK_WORK(); JUMP_IF(!sk_deploy(world, UNIT(a), UNIT(b), R(c))); }
/* clang-format on */

#endif
