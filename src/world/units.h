/* A unit's life: placing, harm and healing, defeat, coming back, the bench and changing sides. */
#ifndef SKIRMISH_WORLD_UNITS_H
#define SKIRMISH_WORLD_UNITS_H

#include "world/world.h"

#include <string.h>

/* Adds a unit, for which there must be room. The template and the team count from 1. */
Unit *sk_place_unit(World *world, int32_t template_index, int32_t team, int32_t cell, bool starts_benched);
/* Its last part: puts a unit that is in no set into its team and, if it has hp, on its cell. */
void sk_enter_unit(World *world, Unit *unit, int32_t team, int32_t cell, bool starts_benched);
void sk_take_cell(World *world, Unit *unit, int32_t cell);
void sk_leave_cell(World *world, const Unit *unit);

/* The slow part of a damage: events, and defeat. `passive` is a string of the ruleset. */
void sk_after_damage(World *world, const Unit *dealer, Unit *victim, int32_t lost, const char *tags, int32_t passive);
void sk_heal(World *world, const Unit *healer, Unit *unit, int64_t amount, int32_t passive);
void sk_assign_hp(World *world, const Unit *actor, Unit *unit, int64_t value);
/* Sets a pool or its maximum as its modifiers require. */
void sk_settle(World *world, Unit *unit, int32_t field, int32_t value, int32_t name, bool is_start);
void sk_bury(World *world, Unit *unit);
bool sk_revive(World *world, const Unit *actor, Unit *unit);

/* The team is a value. */
bool sk_join_team(World *world, Unit *unit, int64_t team);
void sk_bench(World *world, const Unit *actor, Unit *unit);
bool sk_deploy(World *world, const Unit *actor, Unit *unit, int64_t cell);
/* False if the cell is not free. */
bool sk_relocate(World *world, const Unit *actor, Unit *unit, int64_t cell, sk_event_kind kind);
/* The living unit on a cell, or nobody. */
const Unit *sk_occupant(const World *world, int64_t cell);

typedef enum { SUMMON_DONE, SUMMON_FAILED, SUMMON_PAST_LIMIT } SummonResult;
SummonResult sk_summon(World *world, const Unit *actor, int32_t template_index, int64_t team, int64_t cell);

/* Takes the first run of statuses that may have turns out of `*blocks`, which starts as status_blocks_of gives it. */
static inline FieldRun take_status_block(const World *world, uint64_t *blocks) {
  const int32_t count = STATUS_COUNT(world);
  const int32_t size = SETTINGS(world)->holdings_field ? statuses_in_a_block(count) : count;
  const int32_t first = lowest_bit(*blocks) * size;
  *blocks &= *blocks - 1;
  return (FieldRun){first, (int32_t)lesser(first + size, count)};
}

static inline uint64_t status_blocks_of(const World *world, const Unit *unit) {
  return SETTINGS(world)->holdings_field ? tally_of(&world->tally, unit)->status_blocks : 1;
}

static inline void clear_unit_tally(const World *world, const Unit *unit) {
  uint32_t *turns = turns_under(&world->tally, unit + SETTINGS(world)->stacks_field);
  for (uint64_t blocks = status_blocks_of(world, unit); blocks;) {
    const FieldRun run = take_status_block(world, &blocks);
    memset(turns + run.first, 0, (size_t)(run.end - run.first) * sizeof *turns);
  }
  *tally_of(&world->tally, unit) = (UnitTally){0};
}

/* Gives the hit points gained, and reports nothing. */
static inline int64_t restore_hp(const World *world, const Unit *healer, Unit *unit, int64_t amount) {
  const int64_t gained = greater(lesser(amount, (int64_t)unit[FIELD_MAX_HP] - unit[FIELD_HP]), 0);
  unit[FIELD_HP] = (int32_t)(unit[FIELD_HP] + gained);
  tally_of(&world->tally, healer)->healing_given += (uint64_t)gained;
  tally_of(&world->tally, unit)->healing_received += (uint64_t)gained;
  return gained;
}

#endif
