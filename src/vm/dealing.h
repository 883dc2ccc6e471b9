/* A whole `draw` at once, for a run in which nobody listens or is asked. It takes the same words of the generator, and
 * is charged the same work, as the loop that draws the copies one by one. */
#ifndef SKIRMISH_VM_DEALING_H
#define SKIRMISH_VM_DEALING_H

#include "vm/random.h"
#include "world/piles.h"

enum { BYTES_IN_A_WORD = 8 };

/* For a pile of few names and few copies. Each byte of `ends` has the copies of one name and of all before it. */
static ALWAYS_INLINE void deal_few(Generator *generator, Unit *from, Unit *to, int32_t names, int64_t size,
                                   int64_t left) {
  const uint64_t ones = UINT64_MAX / UINT8_MAX, tops = ones << 7;
  uint64_t counts = 0;
  for (ptrdiff_t place = names - 1; place >= 0; place--) counts = counts << 8 | (uint32_t)from[place];
  for (uint64_t ends = counts * ones + tops - ones; size > left; size--) {
    FORGET_ORIGIN(size);
    const uint64_t passed = (ends - generator_below(generator, (uint64_t)size) * ones) & tops;
    const ptrdiff_t place = (uint32_t)lowest_bit(passed) / BYTES_IN_A_WORD;
    ends -= passed >> 7;
    from[place]--;
    add_copies(to + place, 1);
  }
}

/* False, with nothing changed, if it is not the usual case. */
static ALWAYS_INLINE bool deal(World *world, Generator *generator, Unit *from, Unit *to, int32_t names, int64_t count) {
  if (UNLIKELY(!from || !to || from == to || (uint64_t)count - 1 >= INT32_MAX)) return false;
  const Copies copies = copies_in_fields(from, names);
  const int64_t look = (uint32_t)names / NAMES_IN_A_STEP;
  int64_t size = count_copies(copies);
  if (count >= size) {
    if (size == 0) return false;
    world->work -= look;
    move_between_piles(world, from, to, names, 0);
    return true;
  }
  const int64_t work = look + count * (look + 2) - 1;
  if (UNLIKELY(world->work < work)) return false;
  world->work -= work;
  if (names <= BYTES_IN_A_WORD && size <= INT8_MAX)
    return deal_few(generator, from, to, names, size, size - count), true;
  for (const int64_t left = size - count; size > left; size--) {
    FORGET_ORIGIN(size);
    const int64_t name = name_of_copy(copies, size - 1 - (int64_t)generator_below(generator, (uint64_t)size));
    from[name - 1] = (int32_t)((uint32_t)from[name - 1] - 1);
    add_copies(to + name - 1, 1);
  }
  return true;
}

#endif
