#include "world/holdings.h"

#include <string.h>

void sk_note_holding(const World *world, Unit *unit, int32_t field) {
  const Ruleset *rules = world->rules;
  const int32_t holding = rules->fields.rows[field].holding;
  if (holding == 0) return;
  int32_t part = unit[field] ? field : rules->holdings.rows[holding - 1].field;
  while (part && !unit[part]) part = rules->fields.rows[part].sibling;
  mark_holding(unit + rules->settings.holdings_field, rules->holdings.count, (uint32_t)holding, part != 0);
}

static void copy_held(const World *world, Unit *to, const Unit *from, const Unit *holder) {
  const Ruleset *rules = world->rules;
  EACH_HOLDING (holding, holder) {
    for (int32_t field = rules->holdings.rows[holding - 1].field; field; field = rules->fields.rows[field].sibling)
      to[field] = from[field];
  }
}

void sk_copy_holder(const World *world, Unit *to, const Unit *from) {
  copy_held(world, to, from, to);
  copy_held(world, to, from, from);
  for (const FieldRun *run = world->rules->plain_runs; run < world->rules->plain_runs + PLAIN_RUNS; run++)
    memcpy(to + run->first, from + run->first, (size_t)(run->end - run->first) * sizeof *to);
}
