/* Instructions that count and report what happens, and change no unit. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_REPORTS_H
#define SKIRMISH_VM_INSTRUCTIONS_REPORTS_H

#include "vm/instructions/dispatch.h"

/* With no target, the chain is ending. */
static OUT_OF_LINE const Instruction *report_chain(sk_battle *battle, const Instruction *at, const Unit *caster,
                                                   const Unit *target) {
  const ChainRow *chain = &world->rules->chains.rows[at->k];
  MARK();
  for (int32_t i = 0; i < chain->length; i++) {
    const int32_t name = world->rules->skills.rows[chain[target ? i : chain->length - 1 - i].skill].name;
    REPORT(world, caster, target, name, .kind = target ? SK_EVENT_CAST : SK_EVENT_CAST_END, .value = !target && at->b);
  }
  GO(target ? 1 : at->j);
}

/* clang-format off */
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
/* A subject that is only known as it runs has been put on the line. */
DO(REFUSE) {
  const char *subject = battle->line_length > 0 ? sk_line_finish(battle) : rules_string(world->rules, at->k);
  if (!world->listener && battle->query == QUERY_NONE) NEXT();
  MARK();
  sk_describe_refusal(battle, (sk_reason)at->b, subject, R(c), R(d));
  REPORT(world, UNIT(a), NULL, at->j, .kind = SK_EVENT_REFUSAL, .value = at->b, .text = battle->refusal.message);
  NEXT();
}
DO(REPORT) {
  if (!world->listener) NEXT();
  MARK(); REPORT(world, UNIT(a), UNIT(b), at->k, .kind = (sk_event_kind)at->d, .value = R(c)); NEXT();
}
DO(TEXT) { sk_line_add(battle, rules_string(world->rules, at->k)); CHECK_WORK(); NEXT(); }
DO(TEXT_NUMBER) { sk_line_add_number(battle, FRACTION(a, b)); NEXT(); }
DO(TEXT_UNITS) { sk_line_add_units(battle, SET(a)); CHECK_WORK(); NEXT(); }
DO(TEXT_END) {
  const char *line = sk_line_finish(battle);
  MARK();
  REPORT(world, NULL, NULL, 0, .kind = (sk_event_kind)at->a, .value = at->b, .text = line);
  NEXT();
}
DO(TEXT_VALUE) { sk_line_add(battle, sk_value_words(battle, (sk_type)at->b, R(a))); NEXT(); }
DO(MEASURE) {
  if (at->k < battle->encounter.measures.count) CHECKED(sk_fraction_make(R(a), R(b), &world->measures[at->k]));
  NEXT();
}
DO(DISPROVE) { battle->error = sk_line_finish(battle); STOP(SK_ERROR_EXPECTATION); }
/* clang-format on */

#endif
