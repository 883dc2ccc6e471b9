#include "world/distance.h"

#include "world/search.h"

#include <stdlib.h>

static uint32_t manhattan(const Atlas *atlas, int32_t from, int32_t to) {
  return (uint32_t)(abs(atlas->cells[from].x - atlas->cells[to].x) + abs(atlas->cells[from].y - atlas->cells[to].y));
}

static uint32_t unreachable(Payment payment) { return payment == PAY_STEPS ? NO_WAY_THROUGH : UINT32_MAX; }

/* Filling a row is not charged as work, or a run near the limit would depend on what earlier runs left here. */
static void fill_row(Atlas *atlas, uint32_t *row, int32_t origin, Payment payment, bool is_straight) {
  for (int32_t cell = 0; cell < atlas->cell_count; cell++) {
    row[cell] = is_straight ? manhattan(atlas, origin, cell) : unreachable(payment);
  }
  if (is_straight) return;
  Search search = {.payment = payment, .bound = INT64_MAX};
  sk_search_begin(atlas, &search, origin);
  for (int32_t cell; (cell = sk_search_next(atlas, &search));) row[cell] = atlas->found[cell];
}

static void aim_at_list(const Atlas *atlas, Search *search, int32_t origin) {
  search->is_aimed = true;
  search->left = search->top = MAX_MAP_SIDE;
  for (int32_t i = 0; i < atlas->list_length; i++) {
    if (manhattan(atlas, origin, atlas->list[i]) > search->bound) continue;
    const CellFacts cell = atlas->cells[atlas->list[i]];
    search->left = (int32_t)lesser(search->left, cell.x);
    search->right = (int32_t)greater(search->right, cell.x);
    search->top = (int32_t)lesser(search->top, cell.y);
    search->bottom = (int32_t)greater(search->bottom, cell.y);
  }
}

static const uint32_t *search_for_list(World *world, int32_t origin, Payment payment, int64_t bound) {
  Atlas *atlas = &world->atlas;
  Search search = {.payment = payment, .bound = bound == ONLY_THE_LEAST ? INT64_MAX : bound};
  aim_at_list(atlas, &search, origin);
  sk_search_begin(atlas, &search, origin);
  int32_t wanted = 0;
  for (int32_t i = 0; i < atlas->list_length; i++) {
    const int32_t cell = atlas->list[i];
    if (atlas->marks[cell] == atlas->stamp || manhattan(atlas, origin, cell) > search.bound) continue;
    atlas->marks[cell] = atlas->stamp;
    wanted++;
  }
  for (int32_t cell; wanted > 0 && (cell = sk_search_next(atlas, &search));) {
    if (atlas->marks[cell] != atlas->stamp) continue;
    wanted--;
    if (bound == ONLY_THE_LEAST) search.bound = search.estimate;
  }
  for (int32_t i = 0; i < atlas->list_length; i++) {
    if (atlas->stamps[atlas->list[i]] <= atlas->stamp) atlas->found[atlas->list[i]] = unreachable(payment);
  }
  world->work -= search.visited;
  return atlas->found;
}

static const uint32_t *survey(World *world, RowCache *cache, uint64_t tag, int32_t origin, Payment payment,
                              bool is_straight, int64_t bound) {
  Atlas *atlas = &world->atlas;
  if (atlas->is_small) {
    const ptrdiff_t index = (ptrdiff_t)(tag >> 32 & (cache->ways - 1)) * atlas->cell_count + origin;
    uint32_t *row = cache->rows + index * atlas->cell_count;
    if (cache->tags[index] != tag) fill_row(atlas, row, origin, payment, is_straight);
    cache->tags[index] = tag;
    return row;
  }
  if (!is_straight) return search_for_list(world, origin, payment, bound);
  for (int32_t i = 0; i < atlas->list_length; i++)
    atlas->found[atlas->list[i]] = manhattan(atlas, origin, atlas->list[i]);
  return atlas->found;
}

const uint32_t *sk_survey_distances(World *world, int32_t origin, int64_t bound) {
  const bool is_straight = !world->atlas.has_walls || world->atlas.rules.distance != DISTANCE_WALKING;
  return survey(world, &world->atlas.distances, 1, origin, PAY_STEPS, is_straight, bound);
}

const uint32_t *sk_survey_ways(World *world, int32_t goal) {
  Atlas *atlas = &world->atlas;
  uint64_t tag = 1;
  if (atlas->ways.ways > 1) {
    for (int32_t i = 1; i <= atlas->rules.terrain_count; i++) tag = hash_step(tag, atlas->costs[i]) | 1;
    /* Costs that keep changing would refill a row each time, so a share of that is always charged. */
    world->work -= atlas->cell_count / 4 + atlas->rules.terrain_count;
  }
  return survey(world, &atlas->ways, tag, goal, PAY_LEAVING, atlas->is_level && !atlas->has_walls, ONLY_THE_LEAST);
}

static bool is_free(const World *world, int32_t cell) {
  return has_bit(world->atlas.open, cell) && !has_bit(world->occupied, cell);
}

int32_t sk_nearest_free_cell(World *world, int32_t origin) {
  Search search = {.payment = PAY_STEPS, .bound = INT64_MAX};
  sk_search_begin(&world->atlas, &search, origin);
  int32_t cell;
  do {
    cell = sk_search_next(&world->atlas, &search);
  } while (cell != 0 && !is_free(world, cell));
  world->work -= search.visited;
  /* The cells with no way through are all equally far. */
  for (int32_t word = 0; cell == 0 && word < world->board_words; word++, world->work--) {
    const uint64_t free_cells = world->atlas.open[word] & ~world->occupied[word];
    if (free_cells) cell = word * 64 + lowest_bit(free_cells);
  }
  return cell;
}
