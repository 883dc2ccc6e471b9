#include "world/turns.h"

#include <string.h>

static int32_t team_name(const World *world, int32_t team) {
  return team > 0 ? world->encounter->teams.rows[team - 1].name : 0;
}

void sk_begin_fight(World *world) {
  world->state->outcome = SK_OUTCOME_FIGHTING;
  world->state->winner = 0;
  REPORT(world, NULL, NULL, 0, .kind = SK_EVENT_FIGHT);
}

static int32_t only_team_standing(const World *world) {
  if (world->state->teams_standing != 1) return 0;
  for (int32_t word = 0; word < world->set_words; word++) {
    if (world->living[word]) return unit_in_slot(world, word * 64 + lowest_bit(world->living[word]))[FIELD_TEAM];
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
  REPORT(world, NULL, NULL, team_name(world, state->winner), .kind = SK_EVENT_FIGHT_END, .value = state->outcome);
}

bool sk_declare_winner(World *world, int32_t team) {
  State *state = world->state;
  if (state->winner) return false;
  state->winner = team;
  if (state->outcome > SK_OUTCOME_FIGHTING) state->outcome = SK_OUTCOME_WIN;
  REPORT(world, NULL, NULL, team_name(world, team), .kind = SK_EVENT_WIN);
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
 * for the usual handful of units beats any other way. This one counts for four units at once, and is false if there are
 * too many or an initiative is not a small whole number. */
static bool sort_few(World *world, int32_t length) {
  enum { MOST = 32, KEY_BITS = 24 };
  union {
    int32_t each[MOST];
    Lanes groups[MOST / LANE_COUNT];
  } keys, places;
  int32_t slots[MOST];
  if (length > MOST) return false;
  uint64_t misfits = 0;
  keys.groups[(uint32_t)(length - 1) / LANE_COUNT % (MOST / LANE_COUNT)] = (Lanes){0};
  for (int32_t i = 0; i < length; i++) {
    const uint64_t raised = (uint64_t)world->keys[i].numerator + (1U << (KEY_BITS - 1));
    misfits |= raised >> KEY_BITS | ((uint64_t)world->keys[i].denominator - 1);
    keys.each[i] = (int32_t)(raised * MOST - (uint64_t)i);
    slots[i] = world->queue[i];
  }
  if (misfits) return false;
  for (int32_t group = 0; group * LANE_COUNT < length; group++) {
    Lanes later = {0};
    for (int32_t other = 0; other < length; other++) later -= LANE_MASK(keys.groups[group] > keys.each[other]);
    places.groups[group] = later;
  }
  for (int32_t i = 0; i < length; i++) world->queue[places.each[i]] = slots[i];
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
}

void sk_sort_queue(World *world) {
  const int32_t length = world->state->queue_length;
  if (!sort_few(world, length)) sort_any(world, length);
  memset(world->keys, 0, (size_t)length * sizeof *world->keys);
  world->work -= length * length / 64;
}
