#include "world/holdings.h"

#include <string.h>

static void put_bit(Unit *words, int32_t index, bool is_set) {
  const uint32_t bit = 1U << index % 32;
  words[index / 32] = (int32_t)(is_set ? (uint32_t)words[index / 32] | bit : (uint32_t)words[index / 32] & ~bit);
}

void sk_note_holding(const World *world, Unit *unit, int32_t field) {
  const Ruleset *rules = world->rules;
  const int32_t holding = rules->fields.rows[field].holding;
  if (holding == 0) return;
  int32_t part = rules->holdings.rows[holding - 1].field;
  while (part && !unit[part]) part = rules->fields.rows[part].sibling;
  Unit *summary = unit + rules->settings.holdings_field;
  Unit *bits = summary + holding_words(holding_words(rules->holdings.count));
  put_bit(bits, holding, part != 0);
  put_bit(summary, holding / 32, bits[holding / 32] != 0);
}

static void copy_fields(Unit *to, const Unit *from, int32_t first, int32_t end) {
  if (end > first) memcpy(to + first, from + first, (size_t)(end - first) * sizeof *to);
}

static void copy_held(const World *world, Unit *to, const Unit *from, const Unit *holder) {
  const Ruleset *rules = world->rules;
  EACH_HOLDING (holding, holder) {
    for (int32_t field = rules->holdings.rows[holding - 1].field; field; field = rules->fields.rows[field].sibling)
      to[field] = from[field];
  }
}

void sk_copy_holder(const World *world, Unit *to, const Unit *from) {
  const Ruleset *rules = world->rules;
  const Settings *settings = &rules->settings;
  copy_held(world, to, from, to);
  copy_held(world, to, from, from);
  copy_fields(to, from, 0, settings->stacks_field);
  copy_fields(to, from, settings->stacks_field + rules->statuses.count, settings->timer_field);
  copy_fields(to, from, settings->timer_field + settings->timer_count, settings->item_field);
  copy_fields(to, from, settings->item_field + rules->items.count, settings->field_count);
}
