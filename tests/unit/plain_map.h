/* A random map, both as a battle's world and as plain arrays, with the rules of the board written slowly and plainly.
 * Here a place is a cell's index in reading order. */
#ifndef TESTS_UNIT_PLAIN_MAP_H
#define TESTS_UNIT_PLAIN_MAP_H

#include "host.h"
#include "world/world.h"

enum { FLOOR, WALL, WOOD, BOG, MUD, FOG, GLASS, FIRST_RARE, TERRAINS = 40 };
enum { UNITS = 6, MOST_PLACES = 256 * 256, NOWHERE = -1, FAR = 1000000 };

typedef struct {
  unsigned seed;
  MapRules rules;
  TerrainFacts terrains[TERRAINS];
  int32_t places;
  int32_t drawn[MOST_PLACES], terrain[MOST_PLACES];
  int32_t units[UNITS]; /* their places; the first half are one team */
  int32_t mud_cost;
  bool has_zones; /* of the second team */
  sk_program *program;
  sk_battle *battle;
  World *world;
  void *memory;
} PlainMap;

int32_t below(PlainMap *map, int32_t bound);
/* The seed picks the grid, the rules and the ground. There must be room for the units. */
PlainMap *random_map(unsigned seed, int32_t width, int32_t height);
void free_map(PlainMap *map);
/* Lays a few cells in both forms, and changes the cost of mud. */
void disturb(PlainMap *map);

int32_t cell_of(const PlainMap *map, int32_t place);
int32_t unit_at(const PlainMap *map, int32_t place); /* or -1 */
bool is_solid(const PlainMap *map, int32_t place);
int32_t entry_cost(const PlainMap *map, int32_t place);
bool can_step(const PlainMap *map, int32_t from, int32_t to);
/* The places one step away, solid or not, in reading order. */
int32_t steps_from(const PlainMap *map, int32_t place, int32_t next[8]);
/* Whether the first unit's way may lead on from a place that is not its own. */
bool may_pass(const PlainMap *map, int32_t place);

typedef enum {
  WALKING_STEPS, /* from the ends */
  MOVE_COSTS,    /* to the ends, for the first unit, as far as other units let it */
  WAY_COSTS      /* to the ends, units aside */
} Metric;

/* Each place's distance or cost, or FAR. The result lasts until the next call for that metric. */
const int32_t *measure(const PlainMap *map, Metric metric, const int32_t *ends, int32_t count);
/* By the map's rule; this lasts until the next call. */
const int32_t *plain_distances(const PlainMap *map, int32_t origin);
/* The first unit's stops, in order. */
int32_t plain_stops(const PlainMap *map, int32_t movement, int32_t *stops);
int32_t plain_line(const PlainMap *map, int32_t from, int32_t to, int32_t *line);
bool plain_sees(const PlainMap *map, int32_t from, int32_t to);
/* The place after `at` in a push along the line from `tail` to `head`, or NOWHERE off the map. */
int32_t plain_push(const PlainMap *map, int32_t tail, int32_t head, int32_t at);

#endif
