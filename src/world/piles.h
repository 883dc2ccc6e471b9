/* Piles, and the bags that hold a set of names in registers. Both are a count of copies for each name of a type, so
 * neither has an order. Names count from 1. */
#ifndef SKIRMISH_WORLD_PILES_H
#define SKIRMISH_WORLD_PILES_H

#include "world/holdings.h"

typedef struct {
  const void *counts;
  int32_t names;
  bool is_bag;
} Copies;

static ALWAYS_INLINE Copies copies_in_fields(const Unit *fields, int32_t names) {
  return (Copies){fields, names, false};
}
static ALWAYS_INLINE Copies copies_in_bag(const int64_t *bag, int32_t names) { return (Copies){bag, names, true}; }

/* Going through this many names is one step of work. */
enum { NAMES_IN_A_STEP = 16 };
#define ALL_COPIES UINT32_MAX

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
  return copies_in_fields(unit + place.first_field, place.names);
}

/* A save may hold any number, which is harmless as 32 bits with no sign. */
static ALWAYS_INLINE int64_t copies_at(Copies copies, ptrdiff_t place) {
  return copies.is_bag ? (uint32_t)((const int64_t *)copies.counts)[place]
                       : (uint32_t)((const Unit *)copies.counts)[place];
}

static ALWAYS_INLINE bool is_a_name(int64_t name, int32_t names) { return (uint64_t)name - 1 < (uint64_t)names; }

static ALWAYS_INLINE int64_t copies_of(Copies copies, int64_t name) {
  return is_a_name(name, copies.names) ? copies_at(copies, (ptrdiff_t)name - 1) : 0;
}

static ALWAYS_INLINE int64_t count_copies(Copies copies) {
  int64_t count = 0;
  for (ptrdiff_t place = copies.names - 1; place >= 0; place--) count += copies_at(copies, place);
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

/* The name of the copy that has so many others after it, which must be fewer than there are. The number came from the
 * dice, so a branch would be mispredicted. */
static ALWAYS_INLINE int64_t name_of_copy(Copies copies, int64_t after) {
  int64_t name = 1;
  for (ptrdiff_t place = copies.names - 1; place > 0; place--) name -= (after -= copies_at(copies, place)) >> 63;
  return name;
}

/* `fields` has each name's field of the unit, from 1. */
static ALWAYS_INLINE void fields_into_bag(const Unit *unit, const int32_t *fields, bool is_set, int64_t *bag,
                                          int32_t names) {
  const uint32_t most = is_set ? 1 : ALL_COPIES;
  for (ptrdiff_t name = names; name > 0; name--)
    bag[name - 1] = (uint32_t)unit[fields[name]] < most ? (uint32_t)unit[fields[name]] : most;
}

/* Each name has a score, whose low 16 bits say which it is. */
static ALWAYS_INLINE int64_t best_name(Copies copies, const int32_t *scores) {
  uint32_t best = 0;
  for (ptrdiff_t place = copies.names - 1; place >= 0; place--) {
    const uint32_t score = (uint32_t)scores[place] & (uint32_t)(-copies_at(copies, place) >> 32);
    best = score > best ? score : best;
  }
  return best & UINT16_MAX;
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

/* The fields of a unit's pile, or NULL for nobody. What follows leaves it to the caller to note holdings, and to
 * report. */
static ALWAYS_INLINE Unit *pile_fields(const World *world, Unit *unit, Pile pile) {
  return UNLIKELY(unit == world->units) ? NULL : unit + pile.first_field;
}

/* Gives the change that there was room for. */
static ALWAYS_INLINE int64_t add_copies(Unit *copies, int64_t change) {
  const int64_t before = (uint32_t)*copies;
  int64_t after = weighted(before, 1, change, 1);
  if (UNLIKELY((uint64_t)after > INT32_MAX)) after = change < 0 ? 0 : INT32_MAX;
  *copies = (int32_t)after;
  return after - before;
}

/* Gives how many were moved. */
static ALWAYS_INLINE uint32_t move_copies(Unit *from, Unit *to, uint32_t most) {
  const uint32_t moved = (uint32_t)*from < most ? (uint32_t)*from : most;
  *from = (int32_t)((uint32_t)*from - moved);
  *to = (int32_t)lesser((int64_t)(uint32_t)*to + moved, INT32_MAX);
  return moved;
}

/* One copy of a name, or for 0 everything. */
static ALWAYS_INLINE void move_between_piles(World *world, Unit *from, Unit *to, int32_t names, int64_t name) {
  if (name == 0) world->work -= (uint32_t)names / NAMES_IN_A_STEP;
  if (!from || !to) return;
  if (is_a_name(name, names)) move_copies(from + name - 1, to + name - 1, 1);
  for (ptrdiff_t place = names - 1; name == 0 && place >= 0; place--) move_copies(from + place, to + place, ALL_COPIES);
}

/* These do note and report. False if nothing changed. */
bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change);
void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name);

#endif
