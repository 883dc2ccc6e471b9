/* The map's algorithms against plain ones, on seeded random maps of every grid, whose ground keeps changing. */
#include "plain_map.h"

#include "world/ground.h"
#include "world/movement.h"
#include "world/sets.h"
#include "world/sight.h"
#include "world/sweep.h"
#include "world/units.h"
#include "world/ways.h"

#include <string.h>

enum { MAPS = 84, ROUNDS = 5, BOARD_WORDS = 1100 };

/* Check records every assertion that passes, which is too slow for these loops. */
#define SAME(ours, plain) \
  do { \
    const int64_t ours_ = (ours), plain_ = (plain); \
    if (ours_ != plain_) \
      ck_abort_msg("map %u: %s is %lld, not %lld", seed, #ours, (long long)ours_, (long long)plain_); \
  } while (0)

static unsigned seed;
static int32_t notable; /* the cases that a test is really about, so that it can tell that it met some */
static int32_t places[MOST_PLACES];
static uint64_t board[BOARD_WORDS];

static Unit *mover(const PlainMap *map) { return unit_in_slot(map->world, 1); }

/* Most are small enough to remember distances; the rest are wide, tall or thin. The first round is as drawn. */
static void on_every_map(void (*check)(PlainMap *map), int32_t least_notable) {
  static const int32_t sizes[][2] = {{9, 7}, {16, 12}, {70, 20}, {1, 12}, {5, 3}, {18, 70}, {30, 25}};
  notable = 0;
  for (seed = 0; seed < MAPS; seed++) {
    PlainMap *map = random_map(seed, sizes[seed % COUNT_OF(sizes)][0], sizes[seed % COUNT_OF(sizes)][1]);
    for (int32_t round = 0; round < ROUNDS; round++) {
      const uint64_t enemies = (uint64_t)7 << (1 + UNITS / 2);
      sk_clear_plan_options(map->world);
      map->has_zones = below(map, 2);
      if (map->has_zones) sk_set_zones(map->world, &enemies);
      check(map);
      disturb(map);
    }
    free_map(map);
  }
  ck_assert_int_ge(notable, least_notable);
}

static void check_nearest_unit(PlainMap *map) {
  const int32_t *plain = plain_distances(map, map->units[0]);
  uint64_t others = 0;
  int32_t nearest = -1;
  for (int32_t i = 1; i < UNITS; i++) {
    if (below(map, 3) == 0) continue;
    others |= (uint64_t)2 << i;
    if (nearest < 0 || plain[map->units[i]] < plain[map->units[nearest]]) nearest = i;
  }
  SAME(set_nearest(map->world, &others, mover(map), 1), nearest + 1);
}

static void check_distances(PlainMap *map) {
  check_nearest_unit(map);
  const int32_t origin = below(map, map->places);
  const int32_t *plain = plain_distances(map, origin);
  for (int32_t i = 0; i < 20; i++) {
    const int32_t to = below(map, map->places);
    SAME(sk_cell_distance(map->world, cell_of(map, origin), cell_of(map, to)), plain[to]);
    notable += is_solid(map, origin) && is_solid(map, to) && plain[to] < FAR;
  }
  const int32_t reach = below(map, 8) ? below(map, 14) - 1 : FAR - below(map, 2);
  memcpy(board, all_cells(map->world), (size_t)map->world->board_words * sizeof *board);
  clear_bit(board, cell_of(map, 1));
  sk_cells_within(map->world, board, board, cell_of(map, origin), reach);
  int32_t count = 0;
  for (int32_t i = 0; i < map->places; i++) {
    SAME(has_bit(board, cell_of(map, i)), plain[i] <= reach && i != 1);
    count += has_bit(board, cell_of(map, i));
  }
  SAME(set_size(board, map->world->board_words), count);
  uint64_t units = ((uint64_t)2 << UNITS) - 2;
  set_within_cell(map->world, &units, &units, cell_of(map, origin), reach, 1);
  for (int32_t i = 0; i < UNITS; i++) SAME(has_bit(&units, i + 1), plain[map->units[i]] <= reach);
}

START_TEST(distances_follow_the_grid_and_the_rule) { on_every_map(check_distances, 100); }
END_TEST

/* Any listed cells from any origin, on maps of only floor and walls whose rows take several words. */
static void check_sweep(PlainMap *map) {
  Atlas *atlas = &map->world->atlas;
  const int32_t origin = below(map, map->places);
  const int32_t *plain = measure(map, WALKING_STEPS, &origin, 1);
  for (int32_t question = 0; question < 60; question++) {
    const bool only_least = below(map, 2);
    const int32_t bound = below(map, 3) ? FAR : below(map, 200);
    const int32_t middle = below(map, 8) ? below(map, map->places) : origin;
    const int32_t spread = 1 + below(map, question % 2 ? 8 : 200);
    int32_t least = bound;
    atlas->list_length = 0;
    for (int32_t i = 1 + below(map, 12); i > 0; i--) {
      const int32_t place = (middle + below(map, spread) + below(map, spread) * map->rules.width) % map->places;
      if (is_solid(map, place)) continue;
      places[atlas->list_length] = place;
      atlas->list[atlas->list_length++] = cell_of(map, place);
      if (only_least) least = (int32_t)lesser(least, plain[place]);
    }
    if (!sk_sweep_distances(map->world, cell_of(map, origin), bound, only_least)) continue;
    for (int32_t i = 0; i < atlas->list_length; i++)
      SAME(lesser(atlas->found[atlas->list[i]], least + 1), lesser(plain[places[i]], least + 1));
    notable++;
  }
}

START_TEST(a_sweep_measures_what_a_walk_would) {
  static const int32_t sizes[][2] = {{256, 20}, {30, 200}, {128, 70}, {64, 64}, {65, 129}};
  notable = 0;
  for (unsigned i = 0; i < 45; i++) {
    seed = i / 3 * 12 + i % 3;
    PlainMap *map = random_map(seed, sizes[i % COUNT_OF(sizes)][0], sizes[i % COUNT_OF(sizes)][1]);
    for (int32_t round = 0; round < 3; round++, disturb(map)) check_sweep(map);
    free_map(map);
  }
  ck_assert_int_gt(notable, 5000);
}
END_TEST

static void check_nearest_free_cell(PlainMap *map) {
  const int32_t origin = below(map, 2) ? below(map, map->places) : map->units[0];
  const int32_t *steps = measure(map, WALKING_STEPS, &origin, 1);
  int32_t best = NOWHERE;
  for (int32_t i = 0; i < map->places; i++) {
    if (!is_solid(map, i) && unit_at(map, i) < 0 && (best == NOWHERE || steps[i] < steps[best])) best = i;
  }
  SAME(sk_nearest_free_cell(map->world, cell_of(map, origin)), cell_of(map, best));
  notable += best != origin;
}

START_TEST(the_nearest_free_cell_goes_by_walking) { on_every_map(check_nearest_free_cell, 100); }
END_TEST

static void check_stops(PlainMap *map) {
  for (int32_t movement = below(map, 3); movement < FLOOD_MOVEMENT + 6; movement += 3) {
    const int32_t count = plain_stops(map, movement, places);
    sk_list_stops(map->world, mover(map), movement);
    SAME(map->world->atlas.list_length, count);
    for (int32_t i = 0; i < count; i++) SAME(map->world->atlas.list[i], cell_of(map, places[i]));
    notable += count > 100;
  }
}

START_TEST(stops_come_by_cost_and_then_in_reading_order) { on_every_map(check_stops, 100); }
END_TEST

/* The first of the listed stops with the least value. */
static int32_t least_stop(int32_t count, const int32_t *values, int32_t sign) {
  int32_t best = 0;
  for (int32_t i = 1; i < count; i++) best = sign * values[places[i]] < sign * values[places[best]] ? i : best;
  return places[best];
}

static int32_t plain_toward(PlainMap *map, int32_t count, int32_t goal, int32_t low, int32_t high, bool needs_sight) {
  static int32_t posts[MOST_PLACES];
  const int32_t *distances = plain_distances(map, goal);
  for (int32_t i = 0; i < count; i++) {
    const int32_t distance = distances[places[i]];
    if (distance >= low && distance <= high && (!needs_sight || plain_sees(map, places[i], goal))) return places[i];
  }
  int32_t post_count = 0;
  bool any_opaque = false;
  for (int32_t i = 0; needs_sight && i < map->places; i++) {
    any_opaque |= map->terrains[map->terrain[i]].is_opaque;
    if (distances[i] < low || distances[i] > high || is_solid(map, i) || unit_at(map, i) >= 0) continue;
    if (plain_sees(map, i, goal)) posts[post_count++] = i;
  }
  const int32_t *costs = measure(map, WAY_COSTS, posts, any_opaque ? post_count : 0);
  notable += costs[places[0]] < FAR;
  return least_stop(count, costs[places[0]] < FAR ? costs : measure(map, WAY_COSTS, &goal, 1), 1);
}

static int32_t planned(const PlainMap *map, int32_t place) { return place == map->units[0] ? 0 : cell_of(map, place); }

static void check_plans(PlainMap *map) {
  World *world = map->world;
  const int32_t movement = 1 + below(map, 6);
  const int32_t count = plain_stops(map, movement, places);
  for (int32_t i = 0; i < 4; i++) {
    const int32_t goal = below(map, 2) ? below(map, map->places) : map->units[1 + below(map, UNITS - 1)];
    const int32_t low = below(map, 3);
    const int32_t high = below(map, 8) ? low + below(map, 4) : INT32_MAX;
    if (i == 2) sk_need_sight(world);
    SAME(sk_plan_toward(world, mover(map), cell_of(map, goal), movement, low, high),
         planned(map, plain_toward(map, count, goal, low, high, i >= 2)));
    SAME(sk_plan_away(world, mover(map), cell_of(map, goal), movement),
         planned(map, least_stop(count, plain_distances(map, goal), -1)));
  }
}

START_TEST(plans_take_the_best_stop_and_seek_sight) { on_every_map(check_plans, 100); }
END_TEST

/* The same questions again and again on large maps, while what is laid gets in the way of the last answer. */
START_TEST(a_plan_heeds_what_was_just_laid) {
  notable = 0;
  for (unsigned i = 0; i < 18; i++) {
    seed = i / 3 * 12 + i % 3;
    PlainMap *map = random_map(seed, 50, 30);
    const int32_t goal = map->units[2];
    int32_t last = NOWHERE;
    for (int32_t round = 0; round < 30; round++) {
      const int32_t stop = plain_toward(map, plain_stops(map, 4, places), goal, 0, 0, false);
      for (int32_t again = 0; again < 2; again++)
        SAME(sk_plan_toward(map->world, mover(map), cell_of(map, goal), 4, 0, 0), planned(map, stop));
      notable += last != NOWHERE && stop != last;
      int32_t next[8] = {stop};
      last = stop;
      const int32_t place = round == 5 ? goal : next[below(map, (int32_t)greater(steps_from(map, stop, next), 1))];
      const int32_t terrain = below(map, MUD + 1);
      if (sk_lay(map->world, cell_of(map, place), terrain + 1)) map->terrain[place] = terrain;
      set_terrain_cost(&map->world->atlas, MUD, map->mud_cost = 1 + below(map, 3));
    }
    free_map(map);
  }
  ck_assert_int_gt(notable, 50);
}
END_TEST

static void check_way(PlainMap *map, int32_t goal, int32_t movement) {
  World *world = map->world;
  const int32_t *rest = measure(map, MOVE_COSTS, &goal, 1);
  int32_t at = map->units[0];
  const bool is_free = goal == at || (!is_solid(map, goal) && unit_at(map, goal) < 0);
  const int64_t cost = is_free && rest[at] <= movement ? rest[at] : -1;
  SAME(sk_plan_to(world, mover(map), cell_of(map, goal), movement), cost > 0 ? cell_of(map, goal) : 0);
  SAME(sk_find_way(world, mover(map), cell_of(map, goal), movement), cost);
  sk_listed_cells(world, board);
  int32_t length = 0;
  while (cost > 0 && at != goal) {
    int32_t next[8];
    int32_t best = NOWHERE;
    for (int32_t i = steps_from(map, at, next); i-- > 0;) {
      if ((next[i] == goal || may_pass(map, next[i])) && rest[next[i]] + entry_cost(map, next[i]) == rest[at])
        best = next[i];
    }
    SAME(world->atlas.list[length++], cell_of(map, best));
    SAME(sk_next_on_way(world, board, cell_of(map, at)), cell_of(map, best));
    at = best;
  }
  SAME(world->atlas.list_length, length);
  SAME(sk_next_on_way(world, board, cell_of(map, at)), 0);
  notable += length > 5;
}

static void check_ways(PlainMap *map) {
  for (int32_t i = 0; i < 6; i++) check_way(map, below(map, map->places), below(map, 40));
}

START_TEST(a_way_is_cheapest_and_first_in_reading_order) { on_every_map(check_ways, 200); }
END_TEST

static void check_lines(PlainMap *map) {
  for (int32_t i = 0; i < 40; i++) {
    const int32_t from = below(map, map->places);
    const int32_t to = below(map, map->places);
    const int32_t length = plain_line(map, from, to, places);
    sk_line_cells(map->world, board, cell_of(map, from), cell_of(map, to));
    SAME(set_size(board, map->world->board_words), length);
    for (int32_t step = 0; step < length; step++) SAME(has_bit(board, cell_of(map, places[step])), true);
    SAME(sk_sees(map->world, cell_of(map, from), cell_of(map, to)), plain_sees(map, from, to));
    notable += !plain_sees(map, from, to);
  }
}

START_TEST(a_line_takes_the_nearest_centres) { on_every_map(check_lines, 1000); }
END_TEST

static void check_slides(PlainMap *map) {
  const int32_t start = map->units[0];
  for (int32_t i = 0; i < 20; i++) {
    const int32_t from = below(map, map->places);
    const int32_t cells = below(map, 13) - 6;
    int32_t at = start;
    int32_t left = from == start ? 0 : abs(cells);
    int32_t next = NOWHERE;
    for (; left > 0; left--, at = next) {
      next = cells < 0 ? plain_push(map, start, from, at) : plain_push(map, from, start, at);
      if (next == NOWHERE || !can_step(map, at, next) || is_solid(map, next) || unit_at(map, next) >= 0) break;
    }
    const Slide slide = sk_slide(map->world, mover(map), cell_of(map, from), cells);
    SAME(slide.cell, cell_of(map, at));
    SAME(slide.left, left);
    if (left > 0 && next != NOWHERE && !can_step(map, at, next)) {
      SAME(is_solid(map, reading_index(&map->world->atlas, slide.obstacle)), true);
      notable++;
    } else {
      SAME(slide.obstacle, left > 0 ? cell_of(map, next) : 0);
    }
  }
}

START_TEST(a_push_slides_along_the_nearest_direction) { on_every_map(check_slides, 50); }
END_TEST

static void check_ground(const PlainMap *map) {
  bool is_present[TERRAINS] = {false};
  for (int32_t i = 0; i < map->places; i++) {
    SAME(map->world->atlas.cells[cell_of(map, i)].terrain, map->terrain[i] + 1);
    is_present[map->terrain[i]] = true;
  }
  for (int32_t i = 0; i < TERRAINS; i++) SAME(has_terrain(&map->world->atlas, i + 1), is_present[i]);
  SAME(*map->world->ground == 0, memcmp(map->terrain, map->drawn, (size_t)map->places * sizeof(int32_t)) == 0);
}

/* Filling the caches on other ground, and coming back, changes neither an answer nor the work charged for it. */
static void check_coming_back(PlainMap *map) {
  World *world = map->world;
  const size_t size = ground_size(map->rules.width, map->rules.height);
  const Buffer ground = copy_of(world->ground, size);
  const Buffer terrain = copy_of(map->terrain, (size_t)map->places * sizeof(int32_t));
  int64_t work[2];
  for (int32_t pass = 0; pass < 2; pass++) {
    check_ground(map);
    map->seed = seed;
    set_terrain_cost(&world->atlas, MUD, map->mud_cost = 2);
    world->work = 0;
    for (int32_t visit = 0; visit < 2; visit++) {
      sk_clear_plan_options(world);
      map->has_zones = false;
      check_nearest_unit(map);
      check_plans(map);
      if (visit == 0) work[pass] = world->work;
      if (visit == 0) disturb(map);
    }
    memcpy(world->ground, ground.bytes, size);
    memcpy(map->terrain, terrain.bytes, terrain.size);
    sync_ground(world);
  }
  SAME(work[1], work[0]);
  map->seed += (unsigned)*world->ground + 1;
  free(ground.bytes);
  free(terrain.bytes);
}

static void check_coming_back_without_zones(PlainMap *map) {
  sk_clear_plan_options(map->world);
  if (map->places < 1000 || seed < 36) check_coming_back(map);
}

START_TEST(the_atlas_follows_ground_that_is_replaced) { on_every_map(check_coming_back_without_zones, 1); }
END_TEST

START_TEST(equal_ground_has_equal_bytes_and_units_feel_it) {
  PlainMap *map = random_map(0, 9, 7);
  World *world = map->world;
  Unit *fallen = unit_in_slot(world, 2);
  const int32_t cells[] = {mover(map)[FIELD_CELL], fallen[FIELD_CELL]};
  sk_assign_hp(world, fallen, fallen, 0);
  ck_assert(sk_lay(world, cells[0], WOOD + 1) && sk_lay(world, cells[1], WALL + 1));
  ck_assert(mover(map)[FIELD_TERRAIN] == WOOD + 1 && fallen[FIELD_TERRAIN] == WALL + 1);
  const Buffer first = copy_of(world->ground, ground_size(9, 7));
  ck_assert(sk_lay(world, cells[0], FLOOR + 1) && sk_lay(world, cells[1], FLOOR + 1));
  check_ground(map);
  ck_assert(sk_lay(world, cells[1], WALL + 1) && sk_lay(world, cells[0], FOG + 1) && sk_lay(world, cells[0], WOOD + 1));
  ck_assert_mem_eq(first.bytes, world->ground, first.size);
  ck_assert(!sk_lay(world, cells[0], FIRST_RARE + 1));
  free(first.bytes);
  free_map(map);
}
END_TEST

START_TEST(saved_ground_with_any_bit_changed_is_refused) {
  PlainMap *map = random_map(9, 9, 7);
  const Atlas *atlas = &map->world->atlas;
  for (int32_t i = 0; i < 10; i++) disturb(map);
  uint8_t saved[1 + 8 + 2 * 64];
  ck_assert_uint_eq(ground_size(9, 7), sizeof saved - 1);
  for (size_t i = 0; i < sizeof saved - 1; i++) saved[1 + i] = (uint8_t)(map->world->ground[i / 8] >> i % 8 * 8);
  ck_assert(sk_saved_ground_holds(atlas, saved + 1));
  for (int32_t i = 0; i < map->places; i++) {
    SAME(sk_saved_terrain(atlas, saved + 1, cell_of(map, i)), map->terrain[i] + 1);
    SAME(sk_saved_terrain(atlas, NULL, cell_of(map, i)), map->drawn[i] + 1);
  }
  for (size_t bit = 8; bit < 8 * sizeof saved; bit++) {
    saved[bit / 8] ^= (uint8_t)(1 << bit % 8);
    SAME(sk_saved_ground_holds(atlas, saved + 1), false);
    saved[bit / 8] ^= (uint8_t)(1 << bit % 8);
  }
  free_map(map);
}
END_TEST

static void check_numbers_off_the_map(PlainMap *map) {
  World *world = map->world;
  const int32_t good = mover(map)[FIELD_CELL];
  const int64_t numbers[] = {INT64_MIN,        -1,       0, world->atlas.stride - 1, world->atlas.cell_count,
                             1LL << 32 | good, INT64_MAX};
  for (int32_t i = 0; i < COUNT_OF(numbers); i++) {
    const int64_t bad = numbers[i];
    SAME(sk_cell_distance(world, good, bad) + sk_cell_distance(world, bad, good), 2 * FAR);
    SAME(sk_sees(world, good, bad) || sk_sees(world, bad, good) || sk_lay(world, bad, FOG + 1), false);
    SAME(sk_find_way(world, mover(map), bad, INT64_MAX), -1);
    SAME(sk_slide(world, mover(map), bad, 3).cell, good);
    SAME(sk_plan_toward(world, mover(map), bad, 3, 0, 0) + sk_plan_away(world, mover(map), bad, 3), 0);
    sk_line_cells(world, board, good, bad);
    SAME(set_size(board, world->board_words), 0);
    sk_cells_within(world, board, all_cells(world), bad, INT64_MAX);
    SAME(set_size(board, world->board_words), 0);
    memset(board, 0xFF, sizeof board);
    SAME(sk_next_on_way(world, board, bad), 0);
    SAME(is_on_map(&world->atlas, sk_slide(world, mover(map), cell_of(map, 0), bad).cell), true);
    sk_cells_within(world, board, board, good, INT64_MAX);
    SAME(set_size(board, world->board_words), map->places);
  }
}

START_TEST(a_number_that_is_no_cell_finds_nothing) { on_every_map(check_numbers_off_the_map, 0); }
END_TEST

Suite *test_suite(void) {
  const TTest *tests[] = {distances_follow_the_grid_and_the_rule,         a_sweep_measures_what_a_walk_would,
                          the_nearest_free_cell_goes_by_walking,          stops_come_by_cost_and_then_in_reading_order,
                          plans_take_the_best_stop_and_seek_sight,        a_plan_heeds_what_was_just_laid,
                          a_way_is_cheapest_and_first_in_reading_order,   a_line_takes_the_nearest_centres,
                          a_push_slides_along_the_nearest_direction,      the_atlas_follows_ground_that_is_replaced,
                          equal_ground_has_equal_bytes_and_units_feel_it, saved_ground_with_any_bit_changed_is_refused,
                          a_number_that_is_no_cell_finds_nothing,         NULL};
  return suite_of("maps", tests, NULL, NULL);
}
