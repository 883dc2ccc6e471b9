/* Piles, and the bags that hold a set of names in registers. Both are a count of copies for each name of a type, so
 * neither has an order. Names count from 1. */
#ifndef SKIRMISH_WORLD_PILES_H
#define SKIRMISH_WORLD_PILES_H

#include "world/world.h"

/* One of the two is NULL. */
typedef struct {
  const Unit *fields;
  const int64_t *registers;
  int32_t names;
} Copies;

/* Going through this many names is one step of work. */
enum { NAMES_IN_A_STEP = 16 };

static inline Copies pile_copies(const World *world, const Unit *unit, int32_t pile) {
  const PileRow *row = &world->rules->piles.rows[pile];
  return (Copies){unit + row->first_field, NULL, sk_type_size(world->rules, (sk_type)row->type)};
}

static ALWAYS_INLINE int64_t copies_of(Copies copies, int64_t name) {
  if (name < 1 || name > copies.names) return 0;
  return clamped(copies.fields ? copies.fields[name - 1] : copies.registers[name - 1], 0, INT32_MAX);
}

static ALWAYS_INLINE int64_t count_copies(Copies copies) {
  int64_t count = 0;
  for (int32_t name = 1; name <= copies.names; name++) count += copies_of(copies, name);
  return count;
}

/* The name of the copy that is `*number`th, from 1, or 0. `*number` becomes that of the name's last copy. */
static ALWAYS_INLINE int32_t find_copy(Copies copies, int64_t *number) {
  int64_t passed = 0;
  for (int32_t name = 1; name <= copies.names; name++) {
    passed += copies_of(copies, name);
    if (passed < *number) continue;
    *number = passed;
    return name;
  }
  return 0;
}

/* False if nothing changed. */
bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change);
/* One copy of a name, or for 0 everything. */
void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name);

#endif
