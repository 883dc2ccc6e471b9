/* A unit's life: placing, harm and healing, defeat, and coming back. */
#ifndef SKIRMISH_WORLD_UNITS_H
#define SKIRMISH_WORLD_UNITS_H

#include "world/world.h"

/* Adds a unit, for which there must be room. The template and the team count from 1. */
Unit *sk_place_unit(World *world, int32_t template_index, int32_t team, int32_t cell);
void sk_take_cell(World *world, Unit *unit, int32_t cell);
void sk_leave_cell(World *world, const Unit *unit);

/* The slow part of a damage: events, and defeat. `tags` and `passive` are strings. */
void sk_after_damage(World *world, const Unit *dealer, Unit *victim, int32_t lost, int32_t tags, int32_t passive);
void sk_heal(World *world, const Unit *healer, Unit *unit, int64_t amount, int32_t passive);
void sk_assign_hp(World *world, Unit *unit, int64_t value);
void sk_bury(World *world, Unit *unit);
bool sk_revive(World *world, const Unit *actor, Unit *unit);

typedef enum { SUMMON_DONE, SUMMON_FAILED, SUMMON_PAST_LIMIT } SummonResult;
SummonResult sk_summon(World *world, const Unit *actor, int32_t template_index, int64_t team, int64_t cell);

/* Gives the hit points gained, and reports nothing. */
static inline int64_t restore_hp(const World *world, const Unit *healer, Unit *unit, int64_t amount) {
  const int64_t gained = greater(lesser(amount, (int64_t)unit[FIELD_MAX_HP] - unit[FIELD_HP]), 0);
  unit[FIELD_HP] = (int32_t)(unit[FIELD_HP] + gained);
  tally_of(&world->tally, healer)->healing_given += (uint64_t)gained;
  tally_of(&world->tally, unit)->healing_received += (uint64_t)gained;
  return gained;
}

#endif
