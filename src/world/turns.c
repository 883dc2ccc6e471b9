#include "world/turns.h"

#include <string.h>

void sk_begin_fight(World *world) {
  world->state->outcome = SK_OUTCOME_FIGHTING;
  world->state->winner = 0;
  world->tally.fight_start = world->state->round;
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_FIGHT);
}

static int32_t only_team_standing(const World *world) {
  if (world->state->teams_standing != 1) return 0;
  for (int32_t word = 0; word < world->set_words; word++) {
    if (world->living[word]) return unit_in_slot(world, word * 64 + lowest_bit(world->living[word]))[FIELD_SIDE];
  }
  return 0;
}

void sk_end_fight(World *world, bool timed_out) {
  State *state = world->state;
  if (state->winner == 0 && !timed_out) state->winner = only_team_standing(world);
  const sk_outcome otherwise = timed_out ? SK_OUTCOME_TIMEOUT : SK_OUTCOME_DRAW;
  state->outcome = (int32_t)(state->winner ? SK_OUTCOME_WIN : otherwise);
  memset(world->queue, 0, (size_t)state->queue_length * sizeof(int32_t));
  state->queue_length = 0;
  Tally *tally = &world->tally;
  if (tally->fight_count < MOST_TALLIED_FIGHTS)
    tally->fights[tally->fight_count] = (FightTally){state->outcome, state->winner, state->round - tally->fight_start};
  tally->fight_count += tally->fight_count < INT32_MAX;
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_FIGHT_END, .name = team_name(world, state->winner),
         .value = state->outcome);
}

bool sk_declare_winner(World *world, int64_t team) {
  State *state = world->state;
  const int32_t number = team_number(world, team);
  if (state->winner || number == 0) return false;
  state->winner = side_of_team(world, number);
  if (state->outcome > SK_OUTCOME_FIGHTING) state->outcome = SK_OUTCOME_WIN;
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_WIN, .name = team_name(world, number));
  return true;
}

void sk_queue_the_living(World *world) {
  int32_t length = 0;
  for (int32_t slot = world->state->unit_count; slot > 0; slot--) {
    const bool lives = has_bit(world->living, slot);
    world->queue[length] = lives ? slot : 0;
    length += lives;
  }
  world->state->queue_length = length;
  world->work -= world->state->unit_count / 8;
}

/* In both sorts, each unit's place is the number of units that go after it. Counting has no branch to mispredict, which
 * for the usual handful of units beats any other way. This one counts for eight units at once, and is false if there
 * are too many or an initiative is not a small whole number. */
static bool sort_few(World *world, int32_t length) {
  enum { MOST = 32, KEY_BITS = 24 };
  union {
    int32_t each[MOST];
    Lanes groups[MOST / LANE_COUNT];
  } keys, places;
  int64_t slots[MOST]; /* wider than the queue, or the compiler would copy it in a way that is slow to start */
  if (length > MOST) return false;
  uint64_t misfits = 0;
  const uint32_t last = (uint32_t)(length - 1) / LANE_COUNT % (MOST / LANE_COUNT);
  keys.groups[last | 1] = keys.groups[last] = (Lanes){0};
  for (int32_t i = 0; i < length; i++) {
    const uint64_t raised = (uint64_t)world->keys[i].numerator + (1U << (KEY_BITS - 1));
    misfits |= raised >> KEY_BITS | ((uint64_t)world->keys[i].denominator - 1);
    keys.each[i] = (int32_t)(raised * MOST - (uint64_t)i);
    slots[i] = world->queue[i];
  }
  if (misfits) return false;
  for (int32_t group = 0; group * LANE_COUNT < length; group += 2) {
    Lanes later[2] = {0};
    for (int32_t other = 0; other < length; other++) {
      later[0] -= LANE_MASK(keys.groups[group] > keys.each[other]);
      later[1] -= LANE_MASK(keys.groups[group + 1] > keys.each[other]);
    }
    places.groups[group] = later[0];
    places.groups[group + 1] = later[1];
  }
  for (int32_t i = 0; i < length; i++) {
    world->queue[places.each[i]] = (int32_t)slots[i];
    world->keys[places.each[i]] = (Fraction){0, 0};
  }
  return true;
}

static void sort_any(World *world, int32_t length) {
  const Fraction *keys = world->keys;
  int32_t *slots = memcpy(world->atlas.list, world->queue, (size_t)length * sizeof *slots);
  for (int32_t i = 0; i < length; i++) {
    int32_t later = 0;
    for (int32_t other = 0; other < length; other++) {
      const bool are_whole = keys[other].denominator == 1 && keys[i].denominator == 1;
      const int32_t order =
          are_whole ? (keys[other].numerator > keys[i].numerator) - (keys[other].numerator < keys[i].numerator)
                    : sk_fraction_compare(keys[other], keys[i]);
      later += order < (other > i);
    }
    world->queue[later] = slots[i];
  }
  memset(world->keys, 0, (size_t)length * sizeof *world->keys);
}

void sk_sort_queue(World *world) {
  const int32_t length = world->state->queue_length;
  if (!sort_few(world, length)) sort_any(world, length);
  world->work -= length * length / 64;
}

void sk_sort_keeping_keys(World *world) {
  const int32_t length = world->state->queue_length;
  for (int32_t i = 1; i < length; i++) {
    const Fraction key = world->keys[i];
    const int32_t slot = world->queue[i];
    int32_t place = i;
    for (; place > 0 && sk_fraction_compare(world->keys[place - 1], key) >= 0; place--) {
      world->keys[place] = world->keys[place - 1];
      world->queue[place] = world->queue[place - 1];
    }
    world->keys[place] = key;
    world->queue[place] = slot;
  }
  world->work -= length * length / 64;
}

int32_t sk_next_tie(World *world, int64_t *place) {
  const int32_t length = world->state->queue_length;
  for (int32_t at = (int32_t)clamped(*place, 0, length) - 1; at > 0; at--) {
    int32_t count = 1;
    while (count <= at && sk_fraction_compare(world->keys[at - count], world->keys[at]) == 0) count++;
    world->work -= count / 16;
    *place = at;
    if (count > 1) return count;
  }
  memset(world->keys, 0, (size_t)length * sizeof *world->keys);
  return 0;
}

void sk_swap_turns(World *world, int64_t place, int64_t further) {
  if (!is_index(place, world->state->queue_length) || !is_index(further, place + 1)) return;
  const int32_t slot = world->queue[place];
  world->queue[place] = world->queue[place - further];
  world->queue[place - further] = slot;
}

void sk_take_waiting(World *world, uint64_t *set) {
  memset(set, 0, (size_t)world->set_words * sizeof *set);
  while (world->state->queue_length > 0) {
    int32_t *entry = &world->queue[--world->state->queue_length];
    set_bit(set, slot_of(world, unit_in_slot(world, *entry & ~TURN_IS_SETTLED)));
    *entry = 0;
  }
}

void sk_add_turn(World *world, const Unit *unit, bool goes_next) {
  const int32_t length = world->state->queue_length;
  const int32_t slot = slot_of(world, unit);
  if (length >= world->encounter->layout.queue_capacity) return;
  for (int32_t place = 0; place < length && !goes_next; place++) {
    if (world->queue[place] == slot) return;
  }
  if (!goes_next) memmove(world->queue + 1, world->queue, (size_t)length * sizeof *world->queue);
  world->queue[goes_next ? length : 0] = goes_next ? slot | TURN_IS_SETTLED : slot;
  world->state->queue_length++;
  world->work -= length / 16;
}

void sk_count_down_holdings(const World *world, Unit *unit) {
  const HoldingRow *rows = world->rules->holdings.rows;
  const int32_t stacks_field = world->rules->settings.stacks_field, status_count = world->rules->statuses.count;
  EACH_HOLDING (holding, unit) {
    const HoldingRow row = rows[holding - 1];
    unit[row.timer_field] -= unit[row.timer_field] > 1;
    const int32_t status = row.field - stacks_field;
    if (is_index(status, status_count) && ++*turns_under(&world->tally, unit + row.field) == 1)
      tally_of(&world->tally, unit)->status_blocks |= (uint64_t)1 << status / statuses_in_a_block(status_count);
  }
}
