#include "plain_map.h"

#include "vm/battle.h"
#include "world/ground.h"
#include "world/units.h"

#include <math.h>
#include <string.h>

static const double TINY = 1e-9;

int32_t below(PlainMap *map, int32_t bound) { return rand_r(&map->seed) / 8 % bound; }

static TerrainFacts describe(const void *terrains, int32_t terrain) {
  return ((const TerrainFacts *)terrains)[terrain];
}

/* A quarter each of the maps are only floor and walls, have no walls, and have more prices than a flood takes. */
static int32_t random_terrain(PlainMap *map, int32_t style, int32_t walls) {
  if (style != 1 && below(map, 100) < walls) return style == 0 || below(map, 5) ? WALL : GLASS;
  if (style == 0 || below(map, 4)) return FLOOR;
  return style == 2 && below(map, 2) ? FIRST_RARE + below(map, TERRAINS - FIRST_RARE) : WOOD + below(map, 4);
}

static void make_world(PlainMap *map) {
  char source[400];
  snprintf(source, sizeof source,
           "encounter main {\nmap: %d, %d\nteam one { hero at (0, 0); hero at (%d, %d); hero at (%d, %d) }\n"
           "team two { hero at (%d, %d); hero at (%d, %d); hero at (%d, %d) }\n}\n",
#define AT(place) (place) % map->rules.width, (place) / map->rules.width
           map->rules.width, map->rules.height, AT(1), AT(2), AT(3), AT(4), AT(5));
  map->program = load_bytecode(compile_source(source, 0));
  map->battle = start_battle(map->program, NULL, 0);
  World *world = map->world = &map->battle->world;
  map->memory = malloc(sk_atlas_prepare(&world->atlas, &map->rules, NULL));
  sk_atlas_prepare(&world->atlas, &map->rules, map->memory);
  world->ground = calloc(1, ground_size(map->rules.width, map->rules.height));
  for (int32_t i = 0; i < UNITS; i++) sk_leave_cell(world, unit_in_slot(world, i + 1));
  for (int32_t i = 0; i < UNITS; i++) sk_take_cell(world, unit_in_slot(world, i + 1), cell_of(map, map->units[i]));
}

PlainMap *random_map(unsigned seed, int32_t width, int32_t height) {
  PlainMap *map = calloc(1, sizeof *map);
  map->seed = seed * 2654435761U;
  map->places = width * height;
  map->mud_cost = 1;
  map->rules = (MapRules){.grid = (GridKind)(seed % 3),
                          .width = width,
                          .height = height,
                          .most_units = UNITS,
                          .ground_changes = true,
                          .cells = map->drawn,
                          .terrain_count = TERRAINS,
                          .terrains = map->terrains,
                          .describe = describe};
  map->rules.distance = below(map, 2) ? DISTANCE_WALKING : (DistanceRule)below(map, 3);
  map->rules.blocking = (Blocking)below(map, 3);
  for (int32_t i = 0; i < TERRAINS; i++) {
    const int32_t cost = i == WOOD ? 2 : i == BOG ? 3 + below(map, 20) : i == MUD ? 0 : i >= FIRST_RARE ? i - 5 : 1;
    map->terrains[i] = (TerrainFacts){cost, i == WALL || i == GLASS, i == WALL || i == FOG, i < FIRST_RARE};
  }
  const int32_t style = (int32_t)(seed / 3 % 4);
  const int32_t walls = 5 + below(map, 35);
  for (int32_t i = 0; i < map->places; i++) map->drawn[i] = random_terrain(map, style, walls);
  memset(map->units, 0xFF, sizeof map->units);
  for (int32_t i = 0; i < UNITS;) {
    /* Half of them stand near the first, to be in its way. */
    const int32_t near = map->units[0] + below(map, 7) - 3 + (below(map, 7) - 3) * width;
    const int32_t place = i % 2 ? near : below(map, map->places);
    if (!is_index(place, map->places) || unit_at(map, place) >= 0) continue;
    map->drawn[place] = FLOOR;
    map->units[i++] = place;
  }
  memcpy(map->terrain, map->drawn, sizeof map->drawn);
  make_world(map);
  return map;
}

void free_map(PlainMap *map) {
  free(map->world->ground);
  free(map->memory);
  sk_battle_free(map->battle);
  sk_program_free(map->program);
  free(map);
}

void disturb(PlainMap *map) {
  const bool stays_level = below(map, 2);
  for (int32_t i = below(map, 4); i > 0; i--) {
    const int32_t place = below(map, 4) ? below(map, map->places) : map->units[below(map, UNITS)];
    const int32_t terrain = below(map, stays_level ? WOOD : FIRST_RARE);
    const bool changes =
        map->terrain[place] != terrain && !(map->terrains[terrain].is_solid && unit_at(map, place) >= 0);
    ck_assert(sk_lay(map->world, cell_of(map, place), terrain + 1) == changes);
    if (changes) map->terrain[place] = terrain;
  }
  map->mud_cost = 1 + below(map, 3);
  set_terrain_cost(&map->world->atlas, MUD, map->mud_cost);
}

int32_t cell_of(const PlainMap *map, int32_t place) {
  return place == NOWHERE ? 0 : cell_at(&map->world->atlas, AT(place));
}

int32_t unit_at(const PlainMap *map, int32_t place) {
  for (int32_t i = 0; i < UNITS; i++) {
    if (map->units[i] == place) return i;
  }
  return -1;
}

bool is_solid(const PlainMap *map, int32_t place) { return map->terrains[map->terrain[place]].is_solid; }

int32_t entry_cost(const PlainMap *map, int32_t place) {
  return map->terrain[place] == MUD ? map->mud_cost : map->terrains[map->terrain[place]].cost;
}

typedef struct {
  double x, y;
} Point;

static Point centre(const PlainMap *map, int32_t x, int32_t y) {
  return map->rules.grid == GRID_HEX ? (Point){x + (y & 1) / 2.0, y * sqrt(0.75)} : (Point){x, y};
}

static double squared_gap(Point from, Point to) {
  return (from.x - to.x) * (from.x - to.x) + (from.y - to.y) * (from.y - to.y);
}

static bool touches(const PlainMap *map, int32_t place, int32_t x, int32_t y) {
  const double gap = squared_gap(centre(map, AT(place)), centre(map, x, y));
  return gap > TINY && gap < (map->rules.grid == GRID_DIAGONAL ? 2 : 1) + TINY;
}

static int32_t place_at(const PlainMap *map, int32_t x, int32_t y) {
  return is_index(x, map->rules.width) && is_index(y, map->rules.height) ? y * map->rules.width + x : NOWHERE;
}

bool can_step(const PlainMap *map, int32_t from, int32_t to) {
  const int32_t width = map->rules.width;
  if (!touches(map, from, AT(to))) return false;
  if (map->rules.grid != GRID_DIAGONAL || from % width == to % width || from / width == to / width) return true;
  return !is_solid(map, place_at(map, from % width, to / width)) &&
         !is_solid(map, place_at(map, to % width, from / width));
}

int32_t steps_from(const PlainMap *map, int32_t place, int32_t next[8]) {
  int32_t count = 0;
  for (int32_t i = 0; i < 9; i++) {
    const int32_t other = place_at(map, place % map->rules.width + i % 3 - 1, place / map->rules.width + i / 3 - 1);
    if (other != NOWHERE && can_step(map, place, other)) next[count++] = other;
  }
  return count;
}

bool may_pass(const PlainMap *map, int32_t place) {
  const int32_t unit = unit_at(map, place);
  if (unit > 0 && map->rules.blocking == BLOCKING_ALL) return false;
  if (unit >= UNITS / 2 && map->rules.blocking == BLOCKING_ENEMIES) return false;
  for (int32_t i = UNITS / 2; map->has_zones && i < UNITS; i++) {
    if (can_step(map, map->units[i], place)) return false;
  }
  return !is_solid(map, place);
}

/* Improves on each place from its neighbours until nothing is left to improve. */
static void relax(const PlainMap *map, Metric metric, bool is_outward, const int32_t *ends, int32_t count,
                  int32_t *values) {
  static int32_t queue[MOST_PLACES];
  static bool is_queued[MOST_PLACES];
  for (int32_t i = 0; i < map->places; i++) values[i] = FAR;
  for (int32_t i = 0; i < count; i++) values[queue[i] = ends[i]] = 0;
  for (int32_t head = 0, tail = count; head < tail; head++) {
    const int32_t place = queue[head % MOST_PLACES];
    is_queued[place] = false;
    if (values[place] > 0 && (metric == MOVE_COSTS ? !may_pass(map, place) : is_solid(map, place))) continue;
    int32_t next[8];
    for (int32_t i = steps_from(map, place, next); i-- > 0;) {
      const int32_t cost = metric == WALKING_STEPS ? 1 : entry_cost(map, is_outward ? next[i] : place);
      if (values[place] + cost >= values[next[i]]) continue;
      values[next[i]] = values[place] + cost;
      if (!is_queued[next[i]]) queue[tail++ % MOST_PLACES] = next[i];
      is_queued[next[i]] = true;
    }
  }
}

const int32_t *measure(const PlainMap *map, Metric metric, const int32_t *ends, int32_t count) {
  static int32_t values[WAY_COSTS + 1][MOST_PLACES];
  relax(map, metric, false, ends, count, values[metric]);
  return values[metric];
}

/* On hexes, by cube coordinates. */
static int32_t steps_on(const PlainMap *map, GridKind grid, int32_t from, int32_t to) {
  const int32_t width = map->rules.width;
  const int32_t across = to % width - from % width;
  const int32_t down = to / width - from / width;
  const int32_t slant = across - (to / width / 2 - from / width / 2);
  if (grid == GRID_HEX) return (abs(slant) + abs(down) + abs(slant + down)) / 2;
  return grid == GRID_SQUARE ? abs(across) + abs(down) : (int32_t)greater(abs(across), abs(down));
}

const int32_t *plain_distances(const PlainMap *map, int32_t origin) {
  static int32_t values[MOST_PLACES];
  if (map->rules.distance == DISTANCE_WALKING) return measure(map, WALKING_STEPS, &origin, 1);
  for (int32_t i = 0; i < map->places; i++)
    values[i] = steps_on(map, map->rules.distance == DISTANCE_STRAIGHT ? map->rules.grid : GRID_SQUARE, origin, i);
  return values;
}

int32_t plain_stops(const PlainMap *map, int32_t movement, int32_t *stops) {
  static int32_t costs[MOST_PLACES];
  relax(map, MOVE_COSTS, true, map->units, 1, costs);
  int32_t count = 1;
  stops[0] = map->units[0];
  for (int32_t cost = 1; cost <= movement; cost++) {
    for (int32_t i = 0; i < map->places; i++) {
      if (costs[i] == cost && !is_solid(map, i) && unit_at(map, i) < 0) stops[count++] = i;
    }
  }
  return count;
}

int32_t plain_line(const PlainMap *map, int32_t from, int32_t to, int32_t *line) {
  const int32_t length = steps_on(map, map->rules.grid == GRID_HEX ? GRID_HEX : GRID_DIAGONAL, from, to);
  const Point start = centre(map, AT(from));
  const Point end = centre(map, AT(to));
  for (int32_t i = 1; i <= length; i++) {
    const Point point = {start.x + (end.x - start.x) * i / length, start.y + (end.y - start.y) * i / length};
    const int32_t row = (int32_t)(point.y / centre(map, 0, 1).y);
    double least = FAR;
    for (int32_t near = 0; near < 9; near++) {
      const int32_t place = place_at(map, (int32_t)point.x + near % 3 - 1, row + near / 3 - 1);
      const double gap = place == NOWHERE ? 2 * FAR : squared_gap(point, centre(map, AT(place)));
      if (gap > least + (to > from ? TINY : -TINY)) continue;
      least = gap;
      line[i - 1] = place;
    }
  }
  return length;
}

static bool is_clear(const PlainMap *map, int32_t from, int32_t to) {
  int32_t line[512];
  for (int32_t i = plain_line(map, from, to, line) - 1; i-- > 0;) {
    if (map->terrains[map->terrain[line[i]]].is_opaque) return false;
  }
  return true;
}

bool plain_sees(const PlainMap *map, int32_t from, int32_t to) {
  return is_clear(map, from, to) || is_clear(map, to, from);
}

int32_t plain_push(const PlainMap *map, int32_t tail, int32_t head, int32_t at) {
  const Point from = centre(map, AT(tail));
  const Point to = centre(map, AT(head));
  const Point here = centre(map, AT(at));
  int32_t best = NOWHERE;
  double most = 0;
  for (int32_t i = 0; i < 9; i++) {
    const int32_t x = at % map->rules.width + i % 3 - 1;
    const int32_t y = at / map->rules.width + i / 3 - 1;
    if (!touches(map, at, x, y)) continue;
    const Point next = centre(map, x, y);
    const double along =
        ((next.x - here.x) * (to.x - from.x) + (next.y - here.y) * (to.y - from.y)) / sqrt(squared_gap(here, next));
    if (along < most + (map->rules.grid == GRID_SQUARE && i / 3 == 1 ? -TINY : TINY)) continue;
    most = along;
    best = place_at(map, x, y);
  }
  return best;
}
