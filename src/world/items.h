/* Inventories, the equipped item and the role that follows it. Items count from 1. The bytecode makes the checks. */
#ifndef SKIRMISH_WORLD_ITEMS_H
#define SKIRMISH_WORLD_ITEMS_H

#include "world/world.h"

/* Sets all that follows from the equipped item, or from none for 0, without an event. */
void sk_wield(const World *world, Unit *unit, int32_t item);
void sk_equip(World *world, Unit *unit, int64_t item);
/* Moves one item between inventories, where nobody is the source of new items and the sink of spent ones. */
void sk_transfer_item(World *world, Unit *from, Unit *to, int64_t item, sk_event_kind kind);
/* Without an event, but for unequipping the last copy. */
void sk_change_count(World *world, Unit *unit, int32_t item, int64_t change);
void sk_wear(World *world, Unit *unit, int64_t item, int64_t uses);
int32_t sk_carried(const World *world, const Unit *unit, int64_t item);
void sk_become(World *world, Unit *unit, int32_t role);

#endif
