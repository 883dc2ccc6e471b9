/* Sets of units: one bit for each slot, so that the lowest bit is the first placed. `words` is the world's set_words,
 * passed on its own so that the common case of 1 can be compiled as such. A result may be its own operand.
 *
 * Whatever takes a set is always inlined. Native code keeps its registers in an array, and one pointer into that which
 * escaped would keep them all in memory. */
#ifndef SKIRMISH_WORLD_SETS_H
#define SKIRMISH_WORLD_SETS_H

#include "world/distance.h"

/* `bits` must lie within the world's slot_bits. */
static inline const Unit *lowest_member(const World *world, int32_t word, uint64_t bits) {
  return world->units + (uint32_t)(word * 64 + lowest_bit(bits)) * UNIT_SIZE(world);
}

static ALWAYS_INLINE bool set_holds(const uint64_t *set, int32_t slot, int32_t words) {
  return set[words == 1 ? 0 : slot >> 6] >> (slot & 63) & 1;
}

static ALWAYS_INLINE void set_put(uint64_t *set, int32_t slot, bool is_member, int32_t words) {
  const int32_t word = words == 1 ? 0 : slot >> 6;
  set[word] = (set[word] & ~((uint64_t)1 << (slot & 63))) | (uint64_t)is_member << (slot & 63);
}

static ALWAYS_INLINE int32_t set_size(const uint64_t *set, int32_t words) {
  int32_t size = 0;
  for (int32_t word = 0; word < words; word++) {
    uint64_t bits = set[word] - (set[word] >> 1 & 0x5555555555555555U);
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    size += (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
  }
  return size;
}

static ALWAYS_INLINE bool set_is_empty(const uint64_t *set, int32_t words) {
  uint64_t any = 0;
  for (int32_t word = 0; word < words; word++) any |= set[word];
  return !any;
}

/* The slot of the member that has `index` members before it, or 0. */
static ALWAYS_INLINE int32_t set_member(const uint64_t *set, int64_t index, int32_t words) {
  for (int32_t word = 0; word < words; word++) {
    for (uint64_t bits = set[word]; bits; bits &= bits - 1) {
      if (index-- == 0) return word * 64 + lowest_bit(bits);
    }
  }
  return 0;
}

/* Removes the first member and gives its slot, or -1. */
static ALWAYS_INLINE int32_t set_take_first(uint64_t *set, int32_t words) {
  for (int32_t word = 0; word < words; word++) {
    const uint64_t bits = set[word];
    if (!bits) continue;
    set[word] = bits & (bits - 1);
    return word * 64 + lowest_bit(bits);
  }
  return -1;
}

/* `left` without `right`, which may be NULL. */
static ALWAYS_INLINE void set_subtract(uint64_t *result, const uint64_t *left, const uint64_t *right, int32_t words) {
  for (int32_t word = 0; word < words; word++) result[word] = left[word] & ~(right ? right[word] : 0);
}

static ALWAYS_INLINE void set_everyone(const World *world, uint64_t *result, int32_t words) {
  for (int32_t word = 0; word < words; word++) {
    const int32_t slots = world->state->unit_count + 1 - word * 64;
    result[word] = slots >= 64 ? UINT64_MAX : ((uint64_t)1 << greater(slots, 0)) - 1;
  }
  result[0] &= ~(uint64_t)1;
}

/* One pass of a search for the member with the lowest key or, with `flip` -1, the highest. No processor could predict
 * a branch here. */
static ALWAYS_INLINE void keep_lowest(int64_t *best, int64_t *least, int64_t member, int64_t key, int64_t flip) {
  const int64_t old_best = *best, old_least = *least;
  const int64_t is_lower = -(int64_t)((old_best == 0) | ((key ^ flip) < (old_least ^ flip)));
  *least = old_least ^ ((old_least ^ key) & is_lower);
  *best = old_best ^ ((old_best ^ member) & is_lower);
}

/* The operands of WHERE, WHERE_SUM and LOWEST. */
typedef struct {
  uint16_t c, d;
  int64_t k, j;
} Formula;

/* Where the C compiler knows that it is FIELD_ZERO, this spares the load. */
static ALWAYS_INLINE int32_t field_or_zero(const Unit *unit, int32_t field) {
  return IS_CONSTANT(field) && field == FIELD_ZERO ? 0 : unit[field];
}

/* The units from the last member of one word of a set down to its first. Members mostly lie side by side, so testing
 * them all is quicker than picking each out. */
typedef struct {
  const Unit *first, *last;
  ptrdiff_t apart;
  int32_t first_bit;
} Stretch;

static ALWAYS_INLINE Stretch stretch_of(World *world, int32_t word, uint64_t members) {
  const int32_t first = lowest_bit(members);
  const int32_t last = highest_bit(members);
  const ptrdiff_t apart = UNIT_SIZE(world);
  world->work -= last - first + 1;
  return (Stretch){world->units + (word * 64 + first) * apart, world->units + (word * 64 + last) * apart, apart, first};
}

/* Those of the members for which the test holds, where `unit` is each in turn. */
#define KEEP_MEMBERS(members, word, test) \
  if (members) { \
    const Stretch stretch = stretch_of(world, word, members); \
    uint64_t passed = 0; \
    for (const Unit *unit = stretch.last;; unit -= stretch.apart) { \
      passed = passed * 2 + (test); \
      if (unit == stretch.first) break; \
    } \
    (members) &= passed << stretch.first_bit; \
  }

static ALWAYS_INLINE void set_where(World *world, uint64_t *result, const uint64_t *set, Formula test, bool negated,
                                    int32_t words) {
  const uint64_t span = (uint64_t)(test.j - test.k);
  for (int32_t word = 0; word < words; word++) {
    uint64_t kept = set[word] & SLOT_BITS(world);
    KEEP_MEMBERS(kept, word, (uint64_t)((int64_t)unit[test.c] - field_or_zero(unit, test.d) - test.k) <= span)
    result[word] = negated ? set[word] & ~kept : kept;
  }
}

static ALWAYS_INLINE void set_where_below(World *world, uint64_t *result, const uint64_t *set, Formula sum,
                                          int64_t bound, bool negated, int32_t words) {
  for (int32_t word = 0; word < words; word++) {
    uint64_t kept = set[word] & SLOT_BITS(world);
    KEEP_MEMBERS(kept, word, unit[sum.c] * sum.k + unit[sum.d] * sum.j < bound)
    result[word] = negated ? set[word] & ~kept : kept;
  }
}

/* By `sign` times the ratio of two fields. NULL, with no work spent, if that divides by zero. */
static ALWAYS_INLINE const Unit *set_lowest_ratio(World *world, const uint64_t *set, int32_t top, int32_t bottom,
                                                  int64_t sign, int32_t words) {
  const Unit *best = world->units;
  int64_t visited = 0;
  for (int32_t word = 0; word < words; word++) {
    for (uint64_t bits = set[word] & SLOT_BITS(world); bits; bits &= bits - 1, visited++) {
      const Unit *unit = lowest_member(world, word, bits);
      if (UNLIKELY(unit[bottom] == 0)) return NULL;
      best = visited ? best : unit;
      /* Each negative denominator turns the cross products round. */
      const int64_t gap = ((int64_t)unit[top] * best[bottom] - (int64_t)best[top] * unit[bottom]) * sign;
      best = (UNLIKELY((unit[bottom] ^ best[bottom]) < 0) ? -gap : gap) < 0 ? unit : best;
    }
  }
  world->work -= visited;
  return best;
}

static ALWAYS_INLINE const Unit *set_lowest(World *world, const uint64_t *set, Formula key, int32_t words) {
  const Unit *best = world->units;
  int64_t least = INT64_MAX;
  int64_t visited = 0;
  for (int32_t word = 0; word < words; word++) {
    for (uint64_t bits = set[word] & SLOT_BITS(world); bits; bits &= bits - 1, visited++) {
      const Unit *unit = lowest_member(world, word, bits);
      const int64_t value = weighted(unit[key.c], key.k, unit[key.d], key.j);
      best = value < least ? unit : best;
      least = lesser(value, least);
    }
  }
  world->work -= visited;
  return best;
}

/* set_lowest, for a set of one word and weights that fit 16 bits. The slot rides in the low bits of each value. */
static ALWAYS_INLINE int32_t word_lowest(World *world, uint64_t set, Formula key) {
  const Unit *fields = world->units + key.c;
  const ptrdiff_t apart = key.d - key.c;
  int64_t least = INT64_MAX - 63;
  int64_t work = world->work;
  for (set &= SLOT_BITS(world); set; set &= set - 1, work--) {
    const uint32_t slot = (uint32_t)lowest_bit(set);
    const Unit *field = fields + slot * UNIT_SIZE(world);
    least = lesser(least, field[0] * (key.k * 64) + field[apart] * (key.j * 64) + slot);
  }
  world->work = work;
  return (int32_t)(least & 63);
}

static ALWAYS_INLINE const uint32_t *distances_to_set(World *world, int32_t origin, const uint64_t *set, int64_t bound,
                                                      int32_t words) {
  Atlas *atlas = &world->atlas;
  if (UNLIKELY(!atlas->remembers_distances)) {
    atlas->list_length = 0;
    for (int32_t word = 0; word < words; word++) {
      for (uint64_t bits = set[word] & SLOT_BITS(world); bits; bits &= bits - 1) {
        atlas->list[atlas->list_length++] = lowest_member(world, word, bits)[FIELD_CELL];
      }
    }
  }
  return distances_from(world, origin, bound);
}

/* The members whose cells have from `low` to `high` in a row of distances, given 0 <= low <= high. */
static ALWAYS_INLINE void set_at_distance(World *world, uint64_t *result, const uint64_t *set, const uint32_t *row,
                                          int64_t low, int64_t high, int32_t words) {
  for (int32_t word = 0; word < words; word++) {
    uint64_t kept = set[word] & SLOT_BITS(world);
    KEEP_MEMBERS(kept, word, (uint64_t)(row[unit[FIELD_CELL]] - low) <= (uint64_t)(high - low))
    result[word] = kept;
  }
}

/* The members whose distance from a unit is in low..high. With no map, `others_pass` settles the other units. */
static ALWAYS_INLINE void set_between(World *world, uint64_t *result, const uint64_t *set, const Unit *from,
                                      int64_t low, int64_t high, bool others_pass, int32_t words) {
  low = greater(low, 0);
  if (!HAS_MAP(world) || high < low) {
    const bool keeps_self = low == 0 && high >= 0 && set_holds(set, slot_of(world, from), words);
    set_subtract(result, set, others_pass && !HAS_MAP(world) ? NULL : set, words);
    set_put(result, slot_of(world, from), keeps_self, words);
    return;
  }
  set_at_distance(world, result, set, distances_to_set(world, from[FIELD_CELL], set, high, words), low, high, words);
}

/* The members within a distance of any cell; none if that is off the map. */
static ALWAYS_INLINE void set_within_cell(World *world, uint64_t *result, const uint64_t *set, int64_t cell,
                                          int64_t distance, int32_t words) {
  if (is_on_map(&world->atlas, cell) && distance >= 0) {
    set_at_distance(world, result, set, distances_to_set(world, (int32_t)cell, set, distance, words), 0, distance,
                    words);
  } else {
    set_subtract(result, set, set, words);
  }
}

static ALWAYS_INLINE int32_t nearest_in_row(World *world, const uint64_t *set, const uint32_t *row, int32_t words) {
  uint64_t best = (uint64_t)UINT32_MAX << 32;
  int64_t visited = 0;
  for (int32_t word = 0; word < words; word++) {
    for (uint64_t bits = set[word] & SLOT_BITS(world); bits; bits &= bits - 1, visited++) {
      const uint64_t distance = row[lowest_member(world, word, bits)[FIELD_CELL]];
      const uint64_t key = distance << 32 | (uint32_t)(word * 64 + lowest_bit(bits));
      best = key < best ? key : best;
    }
  }
  world->work -= visited;
  return (int32_t)(uint32_t)best;
}

static ALWAYS_INLINE int32_t set_nearest(World *world, const uint64_t *set, const Unit *from, int32_t words) {
  if (!HAS_MAP(world))
    return set_holds(set, slot_of(world, from), words) ? slot_of(world, from) : set_member(set, 0, words);
  return nearest_in_row(world, set, distances_to_set(world, from[FIELD_CELL], set, ONLY_THE_LEAST, words), words);
}

#endif
