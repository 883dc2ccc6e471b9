/* Instructions that count and report what happens, and change no unit. */
#ifndef SKIRMISH_VM_INSTRUCTIONS_REPORTS_H
#define SKIRMISH_VM_INSTRUCTIONS_REPORTS_H

#include "vm/instructions/dispatch.h"

/* With no target, the chain is ending. A skill that is aimed at a cell has that in place of a unit. */
static OUT_OF_LINE const Instruction *report_chain(sk_battle *battle, const Instruction *at, const Unit *caster,
                                                   const int64_t *target) {
  const ChainRow *chain = &world->rules->chains.rows[at->k];
  const bool is_at_cell = target && world->rules->skills.rows[chain->skill].aim == AIM_CELL;
  const Unit *other = target && !is_at_cell ? unit_of(world, *target) : NULL;
  const CellFacts cell = is_at_cell && is_on_map(&world->atlas, *target) ? world->atlas.cells[*target] : (CellFacts){0};
  MARK();
  for (int32_t i = 0; i < chain->length; i++) {
    const int32_t name = world->rules->skills.rows[chain[target ? i : chain->length - 1 - i].skill].name;
    REPORT(world, caster, other, name, .kind = target ? SK_EVENT_CAST : SK_EVENT_CAST_END, .value = !target && at->b,
           .x = cell.x, .y = cell.y);
  }
  GO(target ? 1 : at->j);
}

/* clang-format off */
/* Casting. A chain's damage is the caster's running total at its end, less that at its start. */
#define START_CHAIN() \
  world->tally.chains[at->k].endings[0].damage -= TALLY(a)->dealt; \
  if (UNLIKELY(IS_HEARD(world))) return report_chain(battle, at, UNIT(a), &R(b)); \
  NEXT()
DO(CAST) { START_CHAIN(); }
DO(CAST_IF_ALIVE) {
  if (UNLIKELY(UNIT(a)[FIELD_HP] < 1 || UNIT(b)[FIELD_HP] < 1)) GO(at->j);
  START_CHAIN();
}
#define END_CHAIN(caster) \
  count_ending(&world->tally.chains[at->k].endings[at->b], tally_of(&world->tally, caster)); \
  if (UNLIKELY(IS_HEARD(world))) return report_chain(battle, at, caster, NULL); \
  GO(at->j)
DO(CAST_END) { END_CHAIN(UNIT(a)); }
DO(CAST_END_FLAG) {
  const Unit *caster = UNIT(a);
  R(c) = 1;
  END_CHAIN(caster);
}
DO(DENY) { world->tally.refusals[at->k * REASON_COUNT + at->a]++; GO(at->j); }

/* Reporting */
/* A subject that is only known as it runs has been put on the line. */
DO(REFUSE) {
  const char *subject = battle->line_length > 0 ? sk_line_finish(battle) : rules_string(world->rules, at->k);
  if (!IS_HEARD(world) && battle->query == QUERY_NONE) NEXT();
  MARK();
  sk_describe_refusal(battle, (sk_reason)at->b, subject, R(c), R(d));
  REPORT(world, UNIT(a), NULL, at->j, .kind = SK_EVENT_REFUSAL, .value = at->b, .text = battle->refusal.message);
  NEXT();
}
DO(REPORT) {
  if (!IS_HEARD(world)) NEXT();
  const int32_t amount = at->d == SK_EVENT_COLLIDE ? (int32_t)R(c) : 0;
  MARK();
  REPORT(world, UNIT(a), UNIT(b), at->k, .kind = (sk_event_kind)at->d, .amount = amount, .value = amount ? 0 : R(c));
  NEXT();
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
