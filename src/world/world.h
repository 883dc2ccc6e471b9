/* A battle's state, and the things beside it that the rules of the game need: its map, its tally and its listener. */
#ifndef SKIRMISH_WORLD_WORLD_H
#define SKIRMISH_WORLD_WORLD_H

#include "base/common.h"
#include "bytecode/program.h"
#include "world/atlas.h"
#include "world/state.h"
#include "world/tally.h"

/* A unit is a pointer to its fields. Nobody is the row at the start, which is all zeros. */
typedef int32_t Unit;

typedef struct World {
  const Encounter *encounter;
  const Ruleset *rules; /* the encounter's */
  State *state;
  /* Into the state. The sets and boards of a team follow those for everybody. */
  Unit *units;
  uint64_t *living, *occupied;
  Fraction *measures, *keys;
  int32_t *queue, *variables;
  uint64_t *ground; /* NULL unless ground can change: see world/ground.h */
  /* Copied from the layout, to be one load away. */
  uint64_t slot_bits; /* the bits in a word of a set that stand for slots */
  uint32_t handle_mask, unit_size;
  int32_t unit_shift, set_words, board_words;
  bool has_map;
  const int32_t *team_numbers; /* by value: the team of the setup, from 1, or 0 if it is absent */

  int64_t work; /* what is left; the VM stops once it is negative */
  Tally tally;
  sk_listener listener;
  void *listener_context;
  bool hears_details;
  sk_battle *battle; /* only ever passed to the listener */
  Atlas atlas;
} World;

/* Inline functions read these facts through macros, which native code defines as constants: see native/prelude.h. */
#ifndef SETTINGS
#define SETTINGS(world) (&(world)->rules->settings)
#define STATUS_COUNT(world) ((world)->rules->statuses.count)
#define UNIT_SHIFT(world) ((world)->unit_shift)
#define UNIT_SIZE(world) ((world)->unit_size)
#define SET_WORDS(world) ((world)->set_words)
#define IS_HEARD(world) ((world)->listener != NULL)
#endif
#ifndef HAS_MAP
#define HAS_MAP(world) ((world)->has_map)
#define HANDLE_MASK(world) ((world)->handle_mask)
#define SLOT_BITS(world) ((world)->slot_bits)
#endif

static inline Unit *unit_of(const World *world, int64_t handle) {
  return world->units + ((uint32_t)handle & HANDLE_MASK(world));
}
static inline Unit *unit_in_slot(const World *world, int64_t slot) {
  return world->units + ((uint32_t)slot * UNIT_SIZE(world) & HANDLE_MASK(world));
}
static inline int32_t handle_of(const World *world, const Unit *unit) { return (int32_t)(unit - world->units); }
static inline int32_t slot_of(const World *world, const Unit *unit) {
  return handle_of(world, unit) >> UNIT_SHIFT(world);
}
static ALWAYS_INLINE bool is_in_play(const World *world, const Unit *unit) {
  return (uint32_t)handle_of(world, unit) - 1 < (uint32_t)world->state->unit_count << UNIT_SHIFT(world);
}

static inline bool is_benched(const World *world, const Unit *unit) { return unit[SETTINGS(world)->bench_field] > 0; }
/* As a script or a host reads it. */
static inline int32_t hp_of(const World *world, const Unit *unit) {
  return is_benched(world, unit) ? unit[SETTINGS(world)->bench_field] : unit[FIELD_HP];
}

/* Code names a team by a value that is the same in every setup. */
static inline int32_t team_number(const World *world, int64_t value) {
  return is_index(value, (int64_t)world->rules->teams.count + world->encounter->setup.teams.count + 1)
             ? world->team_numbers[value]
             : 0;
}
static inline int32_t team_of(const World *world, const Unit *unit) {
  const int32_t field = SETTINGS(world)->team_field;
  return field ? team_number(world, unit[field]) : unit[FIELD_SIDE];
}
static inline int32_t side_of_team(const World *world, int32_t team) {
  const int32_t side = team > 0 ? world->encounter->setup.teams.rows[team - 1].side : 0;
  return side ? side : team;
}
static inline const char *team_name(const World *world, int32_t team) {
  const Setup *setup = &world->encounter->setup;
  return team > 0 ? setup_string(setup, setup->teams.rows[team - 1].name) : "";
}

/* The living units of a side, and the cells that its units hold. */
static inline uint64_t *team_set(const World *world, int32_t team) {
  return world->living + (ptrdiff_t)(team + 1) * SET_WORDS(world);
}
static inline uint64_t *team_board(const World *world, int32_t team) {
  return world->occupied + (ptrdiff_t)(team + 1) * world->board_words;
}

/* Timers are counted down as Lanes. The compiler pads their run to a multiple of four, though nothing depends on that.
 */
enum { TIMERS_IN_A_GROUP = 4, TIMERS_IN_A_STEP = 16 };

/* Tells the listener, which there must be. Its units and names are filled in from the other arguments. */
void sk_world_report(World *world, sk_event event, const Unit *unit, const Unit *other, int32_t name);

#define REPORT(world, unit, other, name, ...) \
  do { \
    if (UNLIKELY(IS_HEARD(world))) sk_world_report(world, (sk_event){__VA_ARGS__}, unit, other, name); \
  } while (0)

#endif
