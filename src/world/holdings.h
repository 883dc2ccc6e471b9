/* A unit holds few of the skills, statuses and items of a large ruleset. Such a ruleset gives it a bit for each of
 * them, set exactly while any of that one's fields is not 0, so that turns and events cost what is held and not what
 * exists. */
#ifndef SKIRMISH_WORLD_HOLDINGS_H
#define SKIRMISH_WORLD_HOLDINGS_H

#include "world/world.h"

void sk_note_holding(const World *world, Unit *unit, int32_t field);
/* Makes one unit equal to another. Of the stacks, timers and items it visits only those that either holds. */
void sk_copy_holder(const World *world, Unit *to, const Unit *from);

/* Must follow each change to a field of a skill, a status or an item. */
static inline void note_field(const World *world, Unit *unit, int32_t field) {
  if (UNLIKELY(SETTINGS(world)->holdings_field)) sk_note_holding(world, unit, field);
}

static inline void set_field(const World *world, Unit *unit, int32_t field, int32_t value) {
  unit[field] = value;
  note_field(world, unit, field);
}

/* The first bit after `after`, among words that are `count` in all; or 0. */
static ALWAYS_INLINE int32_t next_bit(const Unit *words, int32_t count, uint32_t after) {
  uint32_t wanted = UINT32_MAX << (after + 1) % 32;
  for (int32_t word = (int32_t)((after + 1) / 32); word < count; word++, wanted = UINT32_MAX) {
    if ((uint32_t)words[word] & wanted) return word * 32 + lowest_bit((uint32_t)words[word] & wanted);
  }
  return 0;
}

/* The unit's first holding after one that is in 0..count; or 0. */
static inline int32_t next_holding(const World *world, const Unit *unit, int32_t after) {
  const int32_t count = world->rules->holdings.count;
  const int32_t summary_words = holding_words(holding_words(count));
  const Unit *summary = unit + SETTINGS(world)->holdings_field;
  const Unit *bits = summary + summary_words;
  int32_t next = next_bit(bits, after / 32 + 1, (uint32_t)after);
  if (next == 0) {
    const int32_t word = next_bit(summary, summary_words, (uint32_t)after / 32);
    if (word > 0 && word < holding_words(count) && bits[word]) next = word * 32 + lowest_bit((uint32_t)bits[word]);
  }
  return next <= count ? next : 0;
}

/* Moves the cursor to the next holding that has an entry in the table, and gives that entry; or 0. */
static inline int32_t next_listed_holding(World *world, const Unit *unit, const int32_t *table, int64_t *cursor) {
  int32_t holding = (int32_t)clamped(*cursor, 0, world->rules->holdings.count);
  uint32_t passed = 0;
  while ((holding = next_holding(world, unit, holding)) && !table[holding]) passed++;
  world->work -= passed / 16;
  *cursor = holding;
  return holding ? table[holding] : 0;
}

#define EACH_HOLDING(holding, unit) \
  for (int32_t holding = 0; ((holding) = next_holding(world, unit, holding));) /* NOLINT(bugprone-macro-parentheses) \
                                                                                */

#endif
