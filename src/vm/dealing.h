/* A whole `draw` at once, for a run in which nobody listens or is asked. It takes the same words of the generator, and
 * is charged the same work, as the loop that draws the copies one by one. */
#ifndef SKIRMISH_VM_DEALING_H
#define SKIRMISH_VM_DEALING_H

#include "vm/random.h"
#include "world/piles.h"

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
  for (const int64_t left = size - count; size > left; size--) {
    FORGET_ORIGIN(size);
    const int64_t name = name_of_copy(copies, size - 1 - (int64_t)generator_below(generator, (uint64_t)size));
    from[name - 1] = (int32_t)((uint32_t)from[name - 1] - 1);
    add_copies(to + name - 1, 1);
  }
  return true;
}

#endif
