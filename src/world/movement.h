/* Choosing a cell and going there. A plan changes no state; it gives the cell, or 0 if the unit would not move. */
#ifndef SKIRMISH_WORLD_MOVEMENT_H
#define SKIRMISH_WORLD_MOVEMENT_H

#include "world/world.h"

/* Fills `atlas.list` with the cells where the unit can stop: its own, then by cost, then in reading order. */
void sk_list_stops(World *world, const Unit *unit, int64_t movement);

int32_t sk_plan_to(World *world, const Unit *unit, int64_t goal, int64_t movement);
int32_t sk_plan_toward(World *world, const Unit *unit, int64_t goal, int64_t movement, int64_t low, int64_t high);
int32_t sk_plan_away(World *world, const Unit *unit, int64_t threat, int64_t movement);

void sk_walk(World *world, Unit *unit, int64_t cell);
bool sk_push(World *world, const Unit *actor, Unit *unit, int64_t cells);

#endif
