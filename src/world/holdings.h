/* A unit holds few of the skills, statuses and items of a large ruleset. Such a ruleset gives it a bit for each of
 * them, set exactly while any of that one's fields is not 0, so that turns and events cost what is held and not what
 * exists. */
#ifndef SKIRMISH_WORLD_HOLDINGS_H
#define SKIRMISH_WORLD_HOLDINGS_H

#include "world/world.h"

void sk_note_holding(const World *world, Unit *unit, int32_t field);
/* Makes one unit equal to another. Of the holdings it visits only those that either holds. */
void sk_copy_holder(const World *world, Unit *to, const Unit *from);

/* Must follow each change to a field of a skill, a status or an item. */
static inline void note_field(const World *world, Unit *unit, int32_t field) {
  if (UNLIKELY(SETTINGS(world)->holdings_field)) sk_note_holding(world, unit, field);
}

static inline void set_field(const World *world, Unit *unit, int32_t field, int32_t value) {
  unit[field] = value;
  note_field(world, unit, field);
}

/* A way through a unit's holdings. */
typedef struct {
  const Unit *set;
  const int32_t *wanted; /* another set, to which it keeps; or NULL */
  uint32_t count, summary_words;
  uint32_t word, words_passed;
  uint32_t words_left, bits_left; /* in the latest word's part of the summary, and in that word */
} Holdings;

static ALWAYS_INLINE uint32_t wanted_bits(const Holdings *held, uint32_t index) {
  return (uint32_t)held->set[index] & (held->wanted ? (uint32_t)held->wanted[index] : UINT32_MAX);
}

/* `after` is in 0..count. */
static ALWAYS_INLINE Holdings holdings_after(const World *world, const Unit *unit, uint32_t after,
                                             const int32_t *wanted) {
  const int32_t count = world->rules->holdings.count;
  Holdings held = {.set = unit + SETTINGS(world)->holdings_field,
                   .wanted = wanted,
                   .count = (uint32_t)count,
                   .summary_words = (uint32_t)holding_words(holding_words(count)),
                   .word = after / 32};
  held.words_left = wanted_bits(&held, held.word / 32) & ~1U << held.word % 32;
  held.bits_left = wanted_bits(&held, held.summary_words + held.word) & ~1U << after % 32;
  return held;
}

/* 0 after the last. */
static ALWAYS_INLINE int32_t next_holding(Holdings *held) {
  for (; !held->bits_left; held->words_passed++) {
    uint32_t group = held->word / 32;
    while (!held->words_left) {
      if (++group >= held->summary_words) return 0;
      held->words_left = wanted_bits(held, group);
    }
    held->word = group * 32 + (uint32_t)lowest_bit(held->words_left);
    held->words_left &= held->words_left - 1;
    if (UNLIKELY(held->word > held->count / 32)) return 0;
    held->bits_left = wanted_bits(held, held->summary_words + held->word);
  }
  const uint32_t holding = held->word * 32 + (uint32_t)lowest_bit(held->bits_left);
  held->bits_left &= held->bits_left - 1;
  return UNLIKELY(holding > held->count) ? 0 : (int32_t)holding;
}

/* Moves the cursor to the next holding that has an entry in the table, and gives that entry; or 0. The set of those
 * holdings follows the entries. */
static ALWAYS_INLINE int32_t next_listed_holding(World *world, const Unit *unit, const int32_t *table,
                                                 int64_t *cursor) {
  const int32_t count = world->rules->holdings.count;
  Holdings held = holdings_after(world, unit, (uint32_t)clamped(*cursor, 0, count), table + count + 1);
  const int32_t holding = next_holding(&held);
  world->work -= held.words_passed / 16;
  *cursor = holding;
  return holding ? table[holding] : 0;
}

/* The body may let go of the holding in hand, but of no other. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_HOLDING(holding, unit) \
  for (Holdings held = holdings_after(world, unit, 0, NULL); held.set; held.set = NULL) \
    for (int32_t holding; (holding = next_holding(&held));)
// NOLINTEND(bugprone-macro-parentheses)

#endif
