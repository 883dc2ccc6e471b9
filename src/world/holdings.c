#include "world/holdings.h"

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
