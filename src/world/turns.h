/* Fights, rounds and the order of turns. The bytecode drives the loop and raises the events. */
#ifndef SKIRMISH_WORLD_TURNS_H
#define SKIRMISH_WORLD_TURNS_H

#include "world/holdings.h"

void sk_begin_fight(World *world);
void sk_end_fight(World *world, bool timed_out);
/* False if the team, which is a value, is absent, or if it is decided already. */
bool sk_declare_winner(World *world, int64_t team);

static inline void count_round(World *world) { world->state->round += world->state->round < INT32_MAX; }

/* The queue is taken from its end. Either queue the living, or enqueue units one by one and then sort them. */
void sk_queue_the_living(World *world);
void sk_sort_queue(World *world);
/* Likewise, but the keys stay, each beside its unit, until sk_next_tie has found no more. */
void sk_sort_keeping_keys(World *world);
/* Moves `*place` down to the next that ties with those after it. Gives how many tie, or 0. */
int32_t sk_next_tie(World *world, int64_t *place);
void sk_swap_turns(World *world, int64_t place, int64_t further);
/* Empties the queue into a set. */
void sk_take_waiting(World *world, uint64_t *set);
void sk_add_turn(World *world, const Unit *unit, bool goes_next);

/* Marks an entry of the queue whose unit no other may go before. */
enum { TURN_IS_SETTLED = 1 << 30 };

/* The unit of an entry of the queue, or NULL if it gets no turn. */
static inline Unit *waiting_unit(const World *world, int32_t place) {
  const int32_t slot = world->queue[place] & ~TURN_IS_SETTLED;
  Unit *unit = unit_in_slot(world, slot);
  return unit[FIELD_HP] > 0 && (uint32_t)slot - 1 < (uint32_t)world->state->unit_count ? unit : NULL;
}

static inline void enqueue(World *world, const Unit *unit, Fraction initiative) {
  State *state = world->state;
  if (state->queue_length >= world->encounter->layout.queue_capacity) return;
  world->keys[state->queue_length] = initiative;
  world->queue[state->queue_length++] = slot_of(world, unit);
}

void sk_count_down_holdings(const World *world, Unit *unit);

/* Where a unit's stacks and timers lie, and how many there are of each. */
typedef struct {
  ptrdiff_t stacks_field, statuses, timer_field, timers;
} Countdown;

/* At the start of a turn, in a ruleset without holdings. */
static ALWAYS_INLINE void count_down(World *world, Unit *unit, Countdown run) {
  /* Going past the last status only counts in places that nothing reads. */
  const Unit *stacks = unit + run.stacks_field;
  uint32_t *turns = turns_under(&world->tally, stacks);
  const ptrdiff_t counted = world->tally.is_kept ? run.statuses : 0;
  for (ptrdiff_t at = 0; at < counted; at += LANE_COUNT)
    *(Lanes *)(turns + at) -= LANE_MASK(*(const Lanes *)(stacks + at) > 0);
  Unit *end = unit + run.timer_field + run.timers;
  ptrdiff_t at = -run.timers;
  world->work -= (int64_t)((size_t)run.timers / TIMERS_IN_A_STEP);
  for (size_t odd = (size_t)run.timers % TIMERS_IN_A_GROUP; odd > 0; odd--, at++) end[at] -= end[at] > 1;
  for (; at != 0; at += LANE_COUNT) *(Lanes *)(end + at) += LANE_MASK(*(Lanes *)(end + at) > 1);
}

/* Starts the turn of the next living unit, whose timers are then to be counted down. NULL if the round has none left.
 */
static ALWAYS_INLINE Unit *begin_turn(World *world) {
  State *state = world->state;
  for (int32_t place = state->queue_length - 1; place >= 0; place--) {
    const int32_t slot = world->queue[place] & ~TURN_IS_SETTLED;
    Unit *unit = waiting_unit(world, place);
    state->queue_length = place;
    world->queue[place] = 0;
    if (UNLIKELY(!unit)) continue;
    state->active = slot;
    unit[FIELD_IN_TURN] = 1;
    tally_of(&world->tally, unit)->turns++;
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
