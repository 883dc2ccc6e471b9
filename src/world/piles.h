/* Piles, and the bags that hold a set of names in registers. Both are a count of copies for each name of a type, so
 * neither has an order. Names count from 1. */
#ifndef SKIRMISH_WORLD_PILES_H
#define SKIRMISH_WORLD_PILES_H

#include "world/holdings.h"

/* One of the two is NULL. */
typedef struct {
  const Unit *fields;
  const int64_t *registers;
  int32_t names;
} Copies;

/* Going through this many names is one step of work. */
enum { NAMES_IN_A_STEP = 16 };

typedef struct {
  int32_t first_field, names;
} Pile;

static inline Pile pile_at(const Ruleset *rules, int32_t index) {
  const PileRow *row = &rules->piles.rows[index];
  const bool is_of_skills = row->type == SK_TYPE_SKILL;
  return (Pile){row->first_field, is_of_skills ? rules->skills.count : sk_type_size(rules, (sk_type)row->type)};
}

/* Native code makes this a constant. */
#ifndef PILE
#define PILE(world, pile) pile_at((world)->rules, pile)
#endif

static ALWAYS_INLINE Copies pile_copies(const World *world, const Unit *unit, int32_t pile) {
  const Pile place = PILE(world, pile);
  return (Copies){unit + place.first_field, NULL, place.names};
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

/* find_copy for a number that came from the dice, where a branch would be mispredicted. */
static ALWAYS_INLINE int32_t name_of_copy(Copies copies, int64_t number) {
  int32_t before = 0;
  for (int32_t name = 1; name <= copies.names; name++) before += (number -= copies_of(copies, name)) > 0;
  return before < copies.names ? before + 1 : 0;
}

/* Gives the change that there was room for, and reports nothing. */
static ALWAYS_INLINE int64_t add_copies(const World *world, Unit *unit, Pile pile, int64_t name, int64_t change) {
  if (UNLIKELY(!is_in_play(world, unit) || name < 1 || name > pile.names)) return 0;
  const int32_t field = pile.first_field + (int32_t)name - 1;
  const int64_t before = greater(unit[field], 0);
  const int64_t after = clamped(before + clamped(change, -INT32_MAX, INT32_MAX), 0, INT32_MAX);
  set_field(world, unit, field, (int32_t)after);
  return after - before;
}

/* Gives how many of the name were moved, and reports nothing. */
static ALWAYS_INLINE int64_t move_copies(const World *world, Unit *from, Pile from_pile, Unit *to, Pile to_pile,
                                         int64_t name, int64_t most) {
  const int64_t moved = -add_copies(world, from, from_pile, name, -most);
  add_copies(world, to, to_pile, name, moved);
  return moved;
}

static ALWAYS_INLINE void move_all_copies(World *world, Unit *from, Pile from_pile, Unit *to, Pile to_pile) {
  for (int32_t name = 1; name <= from_pile.names; name++) {
    /* Where there are few names, passing over the absent ones would cost more in mispredictions than it saves. */
    if (from_pile.names < NAMES_IN_A_STEP || from[from_pile.first_field + name - 1] > 0)
      move_copies(world, from, from_pile, to, to_pile, name, INT32_MAX);
  }
  world->work -= from_pile.names / NAMES_IN_A_STEP;
}

/* False if nothing changed. */
bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change);
/* One copy of a name, or for 0 everything. */
void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name);

#endif
