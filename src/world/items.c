#include "world/items.h"

static bool is_item(const World *world, int64_t item) { return item >= 1 && item <= world->encounter->items.count; }

static int32_t item_name(const World *world, int64_t item) { return world->encounter->items.rows[item - 1].name; }

void sk_wield(const World *world, Unit *unit, int32_t item) {
  const Encounter *encounter = world->encounter;
  ItemRow row = {.min_range = unit[FIELD_OWN_MIN_RANGE], .max_range = unit[FIELD_OWN_MAX_RANGE]};
  if (item > 0) {
    row = encounter->items.rows[item - 1];
  } else if (unit[FIELD_TEMPLATE] > 0) {
    row.role = encounter->templates.rows[unit[FIELD_TEMPLATE] - 1].role;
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
  return is_item(world, item) ? unit[world->encounter->settings.item_field + item - 1] : 0;
}

static void change_count(const World *world, Unit *unit, int64_t item, int64_t change) {
  Unit *count = &unit[world->encounter->settings.item_field + item - 1];
  *count = (int32_t)clamped(*count + change, 0, INT32_MAX);
  unit[FIELD_CARRIED] = (int32_t)clamped(unit[FIELD_CARRIED] + change, 0, INT32_MAX);
}

void sk_transfer_item(World *world, Unit *from, Unit *to, int64_t item, sk_event_kind kind) {
  if (!is_item(world, item)) return;
  if (from != world->units) {
    if (from[FIELD_EQUIPPED] == item && sk_carried(world, from, item) <= 1) sk_equip(world, from, 0);
    change_count(world, from, item, -1);
  }
  /* The target of a `use` is only there to be reported. */
  if (to != world->units && kind != SK_EVENT_USE) change_count(world, to, item, 1);
  const bool is_new = from == world->units;
  REPORT(world, is_new ? to : from, is_new ? NULL : to, item_name(world, item), .kind = kind);
}

void sk_become(World *world, Unit *unit, int32_t role) {
  unit[FIELD_ROLE] = role;
  REPORT(world, unit, NULL, world->encounter->roles.rows[role - 1].name, .kind = SK_EVENT_BECOME);
}
