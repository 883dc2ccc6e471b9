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

/* A save may hold any number, which the mask makes harmless. */
static ALWAYS_INLINE int64_t copies_of(Copies copies, int64_t name) {
  if (name < 1 || name > copies.names) return 0;
  return (copies.fields ? copies.fields[name - 1] : copies.registers[name - 1]) & INT32_MAX;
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

/* `fields` has each name's field of the unit, from 1. */
static ALWAYS_INLINE void fields_into_bag(const World *world, const Unit *unit, const int32_t *fields, bool is_set,
                                          int64_t *bag, int32_t names) {
  const int32_t field_count = SETTINGS(world)->field_count;
  for (int32_t name = 1; name <= names; name++) {
    const int32_t copies = is_index(fields[name], field_count) ? unit[fields[name]] : 0;
    bag[name - 1] = is_set ? copies > 0 : copies & INT32_MAX;
  }
}

/* Takes a copy of the first name from `first` on, or every copy of it. Gives the name, or 0. */
static ALWAYS_INLINE int64_t take_from_bag(World *world, int64_t *bag, int32_t names, int64_t first, bool takes_all) {
  first = clamped(first, 1, names);
  int64_t name = first;
  while (name <= names && bag[name - 1] < 1) name++;
  world->work -= (int64_t)((uint64_t)(name - first) / NAMES_IN_A_STEP);
  if (name > names) return 0;
  bag[name - 1] = takes_all ? 0 : bag[name - 1] - 1;
  return name;
}

/* Gives the change that there was room for, and reports nothing. */
static ALWAYS_INLINE int64_t add_copies(const World *world, Unit *unit, Pile pile, int64_t name, int64_t change) {
  if (UNLIKELY(!is_in_play(world, unit) || name < 1 || name > pile.names)) return 0;
  const int32_t field = pile.first_field + (int32_t)name - 1;
  const int64_t before = unit[field] & INT32_MAX;
  const int64_t after = clamped(before + clamped(change, -INT32_MAX, INT32_MAX), 0, INT32_MAX);
  set_field(world, unit, field, (int32_t)after);
  return after - before;
}

/* Between units that are in play. */
static ALWAYS_INLINE int64_t shift_copies(const World *world, Unit *from, int32_t from_field, Unit *to,
                                          int32_t to_field, int64_t most) {
  const int64_t held = from[from_field] & INT32_MAX;
  const int64_t moved = lesser(held, most);
  set_field(world, from, from_field, (int32_t)(held - moved));
  set_field(world, to, to_field, (int32_t)lesser((to[to_field] & INT32_MAX) + moved, INT32_MAX));
  return moved;
}

/* The piles are of one type. Gives how many of the name were moved, and reports nothing. */
static ALWAYS_INLINE int64_t move_copies(const World *world, Unit *from, Pile from_pile, Unit *to, Pile to_pile,
                                         int64_t name, int64_t most) {
  if (UNLIKELY(!is_in_play(world, from) || !is_in_play(world, to) || name < 1 || name > from_pile.names)) return 0;
  const int32_t place = (int32_t)name - 1;
  return shift_copies(world, from, from_pile.first_field + place, to, to_pile.first_field + place, most);
}

static ALWAYS_INLINE void move_all_copies(World *world, Unit *from, Pile from_pile, Unit *to, Pile to_pile) {
  world->work -= from_pile.names / NAMES_IN_A_STEP;
  if (UNLIKELY(!is_in_play(world, from) || !is_in_play(world, to))) return;
  for (int32_t place = 0; place < from_pile.names; place++) {
    /* Where there are few names, passing over the absent ones would cost more in mispredictions than it saves. */
    if (from_pile.names < NAMES_IN_A_STEP || from[from_pile.first_field + place] & INT32_MAX)
      shift_copies(world, from, from_pile.first_field + place, to, to_pile.first_field + place, INT32_MAX);
  }
}

/* False if nothing changed. */
bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change);
/* One copy of a name, or for 0 everything. */
void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name);

#endif
