#include "world/piles.h"

static int32_t name_in_pile(const World *world, int32_t pile, int64_t name) {
  return sk_type_name(world->rules, (sk_type)world->rules->piles.rows[pile].type, (int32_t)name);
}

bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change) {
  change = add_copies(world, unit, PILE(world, pile), name, change);
  if (change == 0) return false;
  REPORT(world, unit, NULL, name_in_pile(world, pile, name), .kind = change > 0 ? SK_EVENT_PUT : SK_EVENT_TAKE,
         .x = pile, .amount = greater(change, -change), .value = copies_of(pile_copies(world, unit, pile), name));
  return true;
}

static void move_name(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name,
                      uint32_t most) {
  const int64_t moved = move_copies(world, from, PILE(world, from_pile), to, PILE(world, to_pile), name, most);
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
    if (copies_of(copies, name) > 0) move_name(world, from, from_pile, to, to_pile, name, ALL_COPIES);
  }
  world->work -= copies.names / NAMES_IN_A_STEP;
}
