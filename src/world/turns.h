/* Fights, rounds and the order of turns. The bytecode drives the loop and raises the events. */
#ifndef SKIRMISH_WORLD_TURNS_H
#define SKIRMISH_WORLD_TURNS_H

#include "world/world.h"

void sk_begin_fight(World *world);
void sk_end_fight(World *world, bool timed_out);
bool sk_declare_winner(World *world, int32_t team);

static inline void count_round(World *world) { world->state->round += world->state->round < INT32_MAX; }

/* The queue is taken from its end. Either queue the living, or enqueue units one by one and then sort them. */
void sk_queue_the_living(World *world);
void sk_sort_queue(World *world);

static inline void enqueue(World *world, const Unit *unit, Fraction initiative) {
  State *state = world->state;
  if (state->queue_length >= world->encounter->settings.unit_capacity) return;
  world->keys[state->queue_length] = initiative;
  world->queue[state->queue_length++] = slot_of(world, unit);
}

/* Starts the turn of the next living unit, whose timers drop; NULL if the round has none left. */
static ALWAYS_INLINE Unit *begin_turn(World *world) {
  State *state = world->state;
  const Settings *settings = &world->encounter->settings;
  while (state->queue_length > 0) {
    const int32_t slot = world->queue[--state->queue_length];
    world->queue[state->queue_length] = 0;
    Unit *unit = unit_in_slot(world, slot);
    if (unit[FIELD_HP] <= 0 || (uint32_t)slot - 1 >= (uint32_t)state->unit_count) continue;
    state->active = slot;
    unit[FIELD_IN_TURN] = 1;
    Unit *timers = unit + settings->timer_field;
    uint32_t count = (uint32_t)settings->timer_count;
    world->work -= count / TIMERS_IN_A_STEP;
    for (; UNLIKELY(count % TIMERS_IN_A_GROUP); count--, timers++) *timers -= *timers > 1;
    for (Lanes *group = (Lanes *)timers; group != (Lanes *)(timers + count); group++) *group += LANE_MASK(*group > 1);
    return unit;
  }
  return NULL;
}

/* Gives the unit whose turn it was. */
static inline Unit *finish_turn(World *world) {
  Unit *unit = unit_in_slot(world, world->state->active);
  unit[FIELD_IN_TURN] = unit[FIELD_ACTED] = unit[FIELD_MOVED] = 0;
  world->state->active = 0;
  return unit;
}

#endif
