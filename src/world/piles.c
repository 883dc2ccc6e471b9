#include "world/piles.h"

static int32_t name_in_pile(const World *world, int32_t pile, int64_t name) {
  return sk_type_name(world->rules, (sk_type)world->rules->piles.rows[pile].type, (int32_t)name);
}

bool sk_change_pile(World *world, Unit *unit, int32_t pile, int64_t name, int64_t change) {
  const Pile place = PILE(world, pile);
  Unit *fields = pile_fields(world, unit, place);
  change = fields && is_a_name(name, place.names) ? add_copies(fields + name - 1, change) : 0;
  if (change == 0) return false;
  note_field(world, unit, place.first_field + (int32_t)name - 1);
  REPORT(world, unit, NULL, name_in_pile(world, pile, name), .kind = change > 0 ? SK_EVENT_PUT : SK_EVENT_TAKE,
         .x = pile, .amount = greater(change, -change), .value = copies_of(pile_copies(world, unit, pile), name));
  return true;
}

void sk_move_copies(World *world, Unit *from, int32_t from_pile, Unit *to, int32_t to_pile, int64_t name) {
  const Pile source = PILE(world, from_pile), destination = PILE(world, to_pile);
  Unit *given = pile_fields(world, from, source), *taken = pile_fields(world, to, destination);
  if (name == 0) world->work -= source.names / NAMES_IN_A_STEP;
  if (!given || !taken || (name != 0 && !is_a_name(name, source.names))) return;
  for (int32_t place = name ? (int32_t)name - 1 : 0; place < (name ? name : source.names); place++) {
    const uint32_t moved = move_copies(given + place, taken + place, name ? 1 : ALL_COPIES);
    if (moved == 0) continue;
    note_field(world, from, source.first_field + place);
    note_field(world, to, destination.first_field + place);
    REPORT(world, from, to, name_in_pile(world, from_pile, place + 1), .kind = SK_EVENT_DRAW, .x = from_pile,
           .y = to_pile, .amount = moved);
  }
}
