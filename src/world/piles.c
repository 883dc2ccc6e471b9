#include "world/piles.h"

#include "world/holdings.h"

/* Gives the change that there was room for. */
static int64_t add_copies(const World *world, Unit *unit, int32_t pile, int64_t name, int64_t change) {
  const Copies copies = pile_copies(world, unit, pile);
  if (!is_in_play(world, unit) || name < 1 || name > copies.names) return 0;
  const int64_t before = copies_of(copies, name);
  const int64_t after = clamped(before + clamped(change, -INT32_MAX, INT32_MAX), 0, INT32_MAX);
  set_field(world, unit, world->rules->piles.rows[pile].first_field + (int32_t)name - 1, (int32_t)after);
  return after - before;
}

static int32_t name_in_pile(const World *world, int32_t pile, int64_t name) {
  return sk_type_name(world->rules, (sk_type)world->rules->piles.rows[pile].type, (int32_t)name);
}

bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change) {
  change = add_copies(world, unit, pile, name, change);
  if (change == 0) return false;
  REPORT(world, unit, NULL, name_in_pile(world, pile, name), .kind = change > 0 ? SK_EVENT_PUT : SK_EVENT_TAKE,
         .x = pile, .amount = greater(change, -change), .value = copies_of(pile_copies(world, unit, pile), name));
  return true;
}

static void move_name(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name,
                      int64_t most) {
  const int64_t moved = -add_copies(world, from, from_pile, name, -most);
  add_copies(world, to, to_pile, name, moved);
  if (moved > 0)
    REPORT(world, from, to, name_in_pile(world, from_pile, name), .kind = SK_EVENT_DRAW, .x = from_pile, .y = to_pile,
           .amount = moved);
}

void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name) {
  if (name != 0) {
    move_name(world, from, from_pile, to, to_pile, name, 1);
    return;
  }
  const Copies copies = pile_copies(world, from, from_pile);
  for (name = 1; name <= copies.names; name++) {
    if (copies_of(copies, name) > 0) move_name(world, from, from_pile, to, to_pile, name, INT32_MAX);
  }
  world->work -= copies.names / NAMES_IN_A_STEP;
}
