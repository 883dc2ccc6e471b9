#include "world/ways.h"

#include "world/distance.h"
#include "world/flood.h"
#include "world/sight.h"

#include <string.h>

void sk_begin_walk(World *world, Search *search, const Unit *unit, int64_t movement) {
  Atlas *atlas = &world->atlas;
  const uint64_t *passable = passable_units(world, unit);
  /* Only the rows within reach are looked at. */
  const int64_t span = (clamped(movement, 0, MAX_MAP_SIDE) + 1) * (atlas->stride + 1);
  const int64_t first = greater(unit[FIELD_CELL] - span, 0) >> 6;
  const int64_t last = lesser((unit[FIELD_CELL] + span) >> 6, world->board_words - 1);
  for (int64_t word = first; word <= last; word++) atlas->blocked[word] = world->occupied[word] & ~passable[word];
  world->work -= (last - first) / 8;
  *search = (Search){.payment = PAY_ENTERING, .blocked = atlas->blocked, .dead_ends = atlas->zones, .bound = movement};
  sk_search_begin(atlas, search, unit + FIELD_CELL, 1);
}

/* Whether a step from a settled cell is part of a cheapest way to the next. */
static bool is_cheapest_step(const Atlas *atlas, const Search *search, int32_t from, int32_t to) {
  return leads_on(atlas, search, from) &&
         (uint64_t)atlas->found[from] + atlas->costs[atlas->cells[to].terrain] == atlas->found[to];
}

/* Runs a search as far as the cheapest of its ends, and marks every cell on a cheapest way to one. The ends are the
 * `posts` that see the goal, or without posts the goal itself. */
static void mark_cheapest_ways(World *world, Search *search, const uint64_t *posts, int32_t goal) {
  Atlas *atlas = &world->atlas;
  int32_t *queue = atlas->list + atlas->list_length;
  int32_t length = 0;
  sk_search_aim(atlas, search, goal);
  for (int32_t cell; (cell = sk_search_next(atlas, search));) {
    if (posts ? !has_bit(posts, cell) || !sk_sees(world, cell, goal) : cell != goal) continue;
    search->bound = atlas->found[cell];
    atlas->marks[cell] = atlas->stamp;
    queue[length++] = cell;
  }
  for (int32_t i = 0; i < length; i++) {
    for (int32_t direction = 0; direction < atlas->grid->direction_count; direction++) {
      const int32_t before = neighbour_of(atlas, queue[i], direction);
      if (!is_settled(atlas, before) || atlas->marks[before] == atlas->stamp) continue;
      if (is_cornered(atlas, queue[i], direction) || !is_cheapest_step(atlas, search, before, queue[i])) continue;
      atlas->marks[before] = atlas->stamp;
      queue[length++] = before;
    }
  }
  world->work -= search->visited + length;
}

int64_t sk_find_way(World *world, const Unit *unit, int64_t goal, int64_t movement) {
  Atlas *atlas = &world->atlas;
  int32_t cell = unit[FIELD_CELL];
  atlas->list_length = 0;
  if (!is_on_map(atlas, cell) || (goal != cell && !is_free_cell(world, goal))) return -1;
  if (goal == cell) return 0;
  Search search;
  sk_begin_walk(world, &search, unit, lesser(movement, INT32_MAX));
  mark_cheapest_ways(world, &search, NULL, (int32_t)goal);
  for (int32_t direction = 0; cell != goal; direction++) {
    if (direction == atlas->grid->direction_count) return -1;
    const int32_t next = neighbour_of(atlas, cell, direction);
    if (atlas->marks[next] != atlas->stamp || is_cornered(atlas, cell, direction)) continue;
    if (!is_cheapest_step(atlas, &search, cell, next)) continue;
    atlas->list[atlas->list_length++] = cell = next;
    direction = -1;
  }
  return atlas->found[goal];
}

void sk_listed_cells(World *world, uint64_t *board) {
  memset(board, 0, (size_t)world->board_words * sizeof *board);
  if (!world->has_map) return;
  for (int32_t i = 0; i < world->atlas.list_length; i++) set_bit(board, world->atlas.list[i]);
  world->work -= world->board_words / 8;
}

/* A cheapest way never comes back within one step of itself, or that step would be cheaper. So only one neighbour can
 * be on the board, but for those past a corner. A straight step wins over them, in case the corner has gone since. */
int32_t sk_next_on_way(World *world, uint64_t *board, int64_t cell) {
  const Atlas *atlas = &world->atlas;
  if (!is_on_map(atlas, cell)) return 0;
  int32_t next = 0;
  for (int32_t direction = 0; direction < atlas->grid->direction_count; direction++) {
    const Direction way = atlas->grid->directions[direction];
    const int32_t neighbour = neighbour_of(atlas, (int32_t)cell, direction);
    if (!is_on_map(atlas, neighbour) || !has_bit(board, neighbour)) continue;
    if (!way.across || !way.down || (next == 0 && !is_cornered(atlas, (int32_t)cell, direction))) next = neighbour;
  }
  clear_bit(board, next);
  return next;
}

int32_t sk_first_toward_sight(World *world, const uint64_t *posts, int32_t goal, int64_t range) {
  Atlas *atlas = &world->atlas;
  Search search = {.payment = PAY_ENTERING, .bound = INT64_MAX, .margin = (int32_t)clamped(range, 0, INT32_MAX)};
  sk_search_aim(atlas, &search, goal);
  sk_search_begin(atlas, &search, atlas->list, atlas->list_length);
  mark_cheapest_ways(world, &search, posts, goal);
  for (int32_t i = 0; i < atlas->list_length; i++) {
    if (atlas->marks[atlas->list[i]] == atlas->stamp) return i;
  }
  return -1;
}
