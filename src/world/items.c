#include "world/items.h"

#include "world/holdings.h"

static bool is_item(const World *world, int64_t item) { return item >= 1 && item <= world->rules->items.count; }

static int32_t item_name(const World *world, int64_t item) { return world->rules->items.rows[item - 1].name; }

void sk_wield(const World *world, Unit *unit, int32_t item) {
  ItemRow row = {.min_range = unit[FIELD_OWN_MIN_RANGE], .max_range = unit[FIELD_OWN_MAX_RANGE]};
  if (item > 0) {
    row = world->rules->items.rows[item - 1];
  } else if (unit[FIELD_TEMPLATE] > 0) {
    row.role = world->rules->templates.rows[unit[FIELD_TEMPLATE] - 1].role;
  }
  unit[FIELD_EQUIPPED] = item;
  unit[FIELD_KIND] = row.kind;
  unit[FIELD_ROLE] = row.role;
  unit[FIELD_ITEM_POWER] = row.power;
  unit[FIELD_MIN_RANGE] = row.min_range;
  unit[FIELD_MAX_RANGE] = row.max_range;
}

void sk_equip(World *world, Unit *unit, int64_t item) {
  const int32_t before = unit[FIELD_EQUIPPED];
  if (is_item(world, item)) {
    sk_wield(world, unit, (int32_t)item);
    REPORT(world, unit, NULL, item_name(world, item), .kind = SK_EVENT_EQUIP);
  } else if (before > 0) {
    sk_wield(world, unit, 0);
    REPORT(world, unit, NULL, item_name(world, before), .kind = SK_EVENT_UNEQUIP);
  }
}

int32_t sk_carried(const World *world, const Unit *unit, int64_t item) {
  return is_item(world, item) ? unit[world->rules->settings.item_field + item - 1] : 0;
}

void sk_change_count(World *world, Unit *unit, int32_t item, int64_t change) {
  const int32_t field = world->rules->settings.item_field + item - 1;
  const int32_t count = (int32_t)clamped(unit[field] + change, 0, INT32_MAX);
  if (count == 0 && unit[FIELD_EQUIPPED] == item) sk_equip(world, unit, 0);
  if (count == 0) unit[world->rules->items.rows[item - 1].wear_field] = 0;
  set_field(world, unit, field, count);
  unit[FIELD_CARRIED] = (int32_t)clamped(unit[FIELD_CARRIED] + change, 0, INT32_MAX);
}

/* Gives the uses that the copy has left. */
static int32_t wear_down(World *world, Unit *unit, int32_t item, int64_t uses) {
  const ItemRow *row = &world->rules->items.rows[item - 1];
  const int32_t left = (int32_t)clamped((int64_t)row->uses - unit[row->wear_field] - uses, 0, row->uses);
  unit[row->wear_field] = left > 0 ? row->uses - left : 0;
  if (left == 0) sk_change_count(world, unit, item, -1);
  return left;
}

void sk_wear(World *world, Unit *unit, int64_t item, int64_t uses) {
  if (sk_carried(world, unit, item) < 1 || world->rules->items.rows[item - 1].uses == 0 || uses < 1) return;
  const ItemRow *row = &world->rules->items.rows[item - 1];
  const int64_t lost = lesser(uses, (int64_t)row->uses - unit[row->wear_field]);
  const int32_t left = wear_down(world, unit, (int32_t)item, lesser(uses, INT32_MAX));
  REPORT(world, unit, NULL, row->name, .kind = SK_EVENT_WEAR, .amount = lost, .value = left);
}

/* A unit has at most one worn copy, so two pool their wear. */
static void take_on_wear(World *world, Unit *unit, int32_t item, int32_t wear) {
  const ItemRow *row = &world->rules->items.rows[item - 1];
  const int64_t over = (int64_t)unit[row->wear_field] + wear - row->uses;
  sk_wear(world, unit, item, wear);
  sk_wear(world, unit, item, over);
}

void sk_transfer_item(World *world, Unit *from, Unit *to, int64_t item, sk_event_kind kind) {
  if (!is_item(world, item)) return;
  const ItemRow *row = &world->rules->items.rows[item - 1];
  const bool is_new = from == world->units;
  /* The target of a `use` is only there to be reported. */
  const bool is_used = kind == SK_EVENT_USE;
  const int32_t wear = sk_carried(world, from, item) == 1 ? from[row->wear_field] : 0;
  if (!is_new && !(is_used && row->uses > 0)) sk_change_count(world, from, (int32_t)item, -1);
  if (to != world->units && !is_used) sk_change_count(world, to, (int32_t)item, 1);
  REPORT(world, is_new ? to : from, is_new ? NULL : to, row->name, .kind = kind);
  if (is_used) sk_wear(world, from, item, 1);
  if (!is_used && wear > 0) take_on_wear(world, to, (int32_t)item, wear);
}

void sk_become(World *world, Unit *unit, int32_t role) {
  unit[FIELD_ROLE] = role;
  REPORT(world, unit, NULL, world->rules->roles.rows[role - 1].name, .kind = SK_EVENT_BECOME);
}
