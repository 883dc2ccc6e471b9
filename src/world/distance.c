#include "world/distance.h"

#include "world/search.h"
#include "world/sweep.h"

#include <string.h>

enum {
  SHORTEST_SWEEP = 3, /* within fewer steps, a search is over before a sweep has been set up */
  NEARLY_LEVEL = 16   /* with more than one cell in so many that costs more, the fewest steps are seldom cheapest */
};

typedef struct {
  int32_t origin;
  Payment payment;
  const Grid *straight; /* the grid whose steps are the answer, or NULL if it takes a search */
  int64_t bound;
  uint64_t tag; /* of the costs that depend on the mover; never 0 */
} Question;

static uint32_t unreachable(Payment payment) { return payment == PAY_STEPS ? NO_WAY_THROUGH : UINT32_MAX; }

/* Filling a row is not charged as work, or a run near the limit would depend on what earlier runs left here. */
static void fill_row(Atlas *atlas, uint32_t *row, const Question *question) {
  const Grid *straight = question->straight;
  for (int32_t cell = 0; cell < atlas->cell_count; cell++) {
    row[cell] = straight ? (uint32_t)steps_between(straight, atlas->cells[question->origin], atlas->cells[cell])
                         : unreachable(question->payment);
  }
  if (straight) return;
  Search search = {.payment = question->payment, .ends_on_solid = true, .bound = INT64_MAX};
  sk_search_begin(atlas, &search, &question->origin, 1);
  for (int32_t cell; (cell = sk_search_next(atlas, &search));) row[cell] = atlas->found[cell];
}

static ALWAYS_INLINE const uint32_t *remembered_row(Atlas *atlas, RowCache *cache, const Question *question) {
  const uint64_t tag = question->tag;
  const ptrdiff_t index = (ptrdiff_t)(tag >> 32 & (cache->ways - 1)) * atlas->cell_count + question->origin;
  uint32_t *row = cache->rows + index * atlas->cell_count;
  if (cache->tags[index] != tag) fill_row(atlas, row, question);
  cache->tags[index] = tag;
  return row;
}

/* Breadth first, until the marked cells are found. Where a sweep does not pay, as in a maze, aiming does not either. */
static void spread_to_marks(Atlas *atlas, Search *search, int32_t origin, int32_t wanted, bool only_least) {
  const uint32_t settled = atlas->stamp + 1;
  const int32_t directions = atlas->grid->direction_count;
  const bool has_corners = atlas->grid->has_corners;
  uint32_t *restrict stamps = atlas->stamps;
  uint32_t *restrict found = atlas->found;
  int32_t *restrict queue = atlas->stack;
  int32_t length = 1;
  queue[0] = origin;
  stamps[origin] = settled;
  found[origin] = 0;
  for (int32_t i = 0; i < length && wanted > 0; i++) {
    const int32_t cell = queue[i];
    if (atlas->marks[cell] == settled - 1) wanted = only_least ? 0 : wanted - 1;
    if (found[cell] >= search->bound) break;
    const int32_t *offsets = atlas->offsets[atlas->cells[cell].y & 1];
    for (int32_t direction = 0; direction < directions; direction++) {
      const int32_t next = (int32_t)greater(cell + offsets[direction], 0);
      if (stamps[next] == settled || !has_bit(atlas->open, next)) continue;
      if (has_corners && is_cornered(atlas, cell, direction)) continue;
      stamps[next] = settled;
      found[next] = found[cell] + 1;
      queue[length++] = next;
    }
  }
  search->visited = length / 2;
}

static void search_for_list(World *world, const Question *question) {
  Atlas *atlas = &world->atlas;
  const bool only_least = question->bound == ONLY_THE_LEAST;
  Search search = {.payment = question->payment, .bound = only_least ? INT64_MAX : question->bound};
  sk_search_begin(atlas, &search, &question->origin, 1);
  int32_t wanted = 0;
  for (int32_t i = 0; i < atlas->list_length; i++) {
    const int32_t cell = atlas->list[i];
    if (atlas->marks[cell] == atlas->stamp || !is_on_map(atlas, cell)) continue;
    if (steps_between(atlas->grid, atlas->cells[question->origin], atlas->cells[cell]) > search.bound) continue;
    sk_search_aim(atlas, &search, cell);
    search.ends_on_solid |= !has_bit(atlas->open, cell);
    atlas->marks[cell] = atlas->stamp;
    wanted++;
  }
  if (question->payment == PAY_STEPS && !search.ends_on_solid && has_bit(atlas->open, question->origin)) {
    spread_to_marks(atlas, &search, question->origin, wanted, only_least);
    wanted = 0;
  }
  for (int32_t cell; wanted > 0 && (cell = sk_search_next(atlas, &search));) {
    if (atlas->marks[cell] != atlas->stamp) continue;
    wanted--;
    if (only_least) search.bound = atlas->found[cell];
  }
  for (int32_t i = 0; i < atlas->list_length; i++) {
    if (!is_settled(atlas, atlas->list[i])) atlas->found[atlas->list[i]] = unreachable(question->payment);
  }
  world->work -= search.visited;
}

/* The stop that is fewest steps away is also the cheapest, if those steps can all be over level ground. */
static bool sweep_for_ways(World *world, int32_t goal) {
  const Atlas *atlas = &world->atlas;
  if ((atlas->dear_cells + atlas->varying_cells) * NEARLY_LEVEL > atlas->cell_count) return false;
  if (!sk_sweep_distances(world, goal, INT64_MAX, true)) return false;
  const int32_t stop = atlas->list[first_least(atlas, atlas->found, 0)];
  const int32_t steps = (int32_t)atlas->found[stop];
  return steps == NO_WAY_THROUGH || sk_sweep_level_way(world, goal, stop, steps);
}

static void work_out(World *world, const Question *question) {
  const bool only_least = question->bound == ONLY_THE_LEAST;
  const int64_t bound = only_least ? INT64_MAX : question->bound;
  const bool is_swept = question->payment == PAY_STEPS
                            ? bound >= SHORTEST_SWEEP && sk_sweep_distances(world, question->origin, bound, only_least)
                            : sweep_for_ways(world, question->origin);
  if (!is_swept) search_for_list(world, question);
}

/* The battles of a simulation, and the branches of a search, keep asking the same from the same places,
 * as long as the ground is as drawn. */
static void recall_least(World *world, const Question *question) {
  Atlas *atlas = &world->atlas;
  uint64_t key = hash_step(hash_step(question->tag, 0), (uint64_t)question->origin << 2 | question->payment);
  const int32_t *listed = atlas->list, *end = listed + atlas->list_length;
  /* Each step of a hash waits for the last, so three cells go in at once. */
  for (; end - listed >= 3; listed += 3)
    key = hash_step(key, (uint64_t)listed[0] << 42 | (uint64_t)listed[1] << 21 | (uint64_t)listed[2]);
  while (listed < end) key = hash_step(key, (uint64_t)*listed++);
  Recollection *known = recollection_for(atlas, key);
  if (known->key == (key | 1)) {
    for (int32_t i = 0; i < atlas->list_length; i++) atlas->found[atlas->list[i]] = unreachable(question->payment);
    atlas->found[known->cell] = 0;
    world->work -= known->work;
    return;
  }
  const int64_t work = world->work;
  work_out(world, question);
  const int32_t cell = atlas->list[first_least(atlas, atlas->found, 0)];
  *known = (Recollection){key | 1, cell, (int32_t)(work - world->work)};
}

static const uint32_t *answer_for_list(World *world, const Question *question) {
  Atlas *atlas = &world->atlas;
  if (!question->straight) {
    const bool recalls = atlas->cell_count > REMEMBERED_CELLS && !atlas->changed_prices &&
                         question->bound == ONLY_THE_LEAST && atlas->list_length > 0;
    (recalls ? recall_least : work_out)(world, question);
    return atlas->found;
  }
  const Grid grid = *question->straight;
  const CellFacts origin = atlas->cells[question->origin];
  for (const int32_t *cell = atlas->list, *end = cell + atlas->list_length; cell < end; cell++)
    atlas->found[*cell] = (uint32_t)steps_between(&grid, origin, atlas->cells[*cell]);
  return atlas->found;
}

/* The grid whose steps are the distance, or NULL if walls are in the way of that. */
static const Grid *straight_measure(const Atlas *atlas) {
  if (atlas->rules.distance == DISTANCE_MANHATTAN) return sk_grid(GRID_SQUARE);
  return atlas->rules.distance == DISTANCE_STRAIGHT || atlas->solid_cells == 0 ? atlas->grid : NULL;
}

const uint32_t *sk_survey_distances(World *world, int32_t origin, int64_t bound) {
  Atlas *atlas = &world->atlas;
  const Question question = {origin, PAY_STEPS, straight_measure(atlas), bound, 1};
  if (!atlas->remembers_distances) return answer_for_list(world, &question);
  const uint32_t *row = remembered_row(atlas, &atlas->distances, &question);
  if (origin) atlas->known_rows[origin] = row;
  return row;
}

const uint32_t *sk_survey_ways(World *world, int32_t goal) {
  Atlas *atlas = &world->atlas;
  bool is_level = atlas->dear_cells == 0;
  uint64_t tag = 1;
  if (atlas->costs_vary) {
    for (int32_t price = 0; price < atlas->price_count; price++) {
      const int32_t terrain = atlas->prices[price];
      if (atlas->terrains[terrain].facts.cost != 0 || !has_terrain(atlas, terrain)) continue;
      tag = hash_step(tag, atlas->costs[terrain]) | 1;
      is_level &= atlas->costs[terrain] == 1;
    }
    /* Costs that keep changing would refill a row each time, so a share of that is always charged. */
    world->work -= atlas->price_count + (atlas->remembers_ways ? atlas->cell_count / 4 : 0);
  }
  const Question question = {goal, is_level ? PAY_STEPS : PAY_LEAVING,
                             is_level && atlas->solid_cells == 0 ? atlas->grid : NULL, ONLY_THE_LEAST, tag};
  return atlas->remembers_ways ? remembered_row(atlas, &atlas->ways, &question) : answer_for_list(world, &question);
}

int64_t sk_bounded_distance(World *world, int32_t from, int32_t to, int64_t bound) {
  Atlas *atlas = &world->atlas;
  if (!atlas->remembers_distances && steps_between(atlas->grid, atlas->cells[from], atlas->cells[to]) > bound)
    return NO_WAY_THROUGH;
  atlas->list[0] = to;
  atlas->list_length = 1;
  return sk_survey_distances(world, from, bound)[to];
}

int64_t sk_cell_distance(World *world, int64_t from, int64_t to) {
  if (!is_on_map(&world->atlas, from) || !is_on_map(&world->atlas, to)) return NO_WAY_THROUGH;
  return sk_bounded_distance(world, (int32_t)from, (int32_t)to, INT64_MAX);
}

/* Lists those of a board's cells that lie within so many rows and columns of another. */
static void list_square(Atlas *atlas, const uint64_t *cells, CellFacts middle, int64_t reach) {
  const int64_t right = lesser(middle.x + reach, atlas->rules.width - 1);
  const int64_t bottom = lesser(middle.y + reach, atlas->rules.height - 1);
  for (int64_t y = greater(middle.y - reach, 0); y <= bottom; y++) {
    for (int64_t x = greater(middle.x - reach, 0); x <= right; x++) {
      const int32_t cell = (int32_t)((y + 1) * atlas->stride + x);
      atlas->list[atlas->list_length] = cell;
      atlas->list_length += has_bit(cells, cell);
    }
  }
}

void sk_cells_between(World *world, uint64_t *result, const uint64_t *cells, int64_t origin, int64_t low,
                      int64_t high) {
  Atlas *atlas = &world->atlas;
  const int64_t reach = clamped(high, 0, MAX_MAP_SIDE);
  atlas->list_length = 0;
  if (is_on_map(atlas, origin) && high >= 0) list_square(atlas, cells, atlas->cells[origin], reach);
  memset(result, 0, (size_t)world->board_words * sizeof *result);
  world->work -= world->board_words / 8 + atlas->list_length + lesser(reach * reach, atlas->cell_count / 4);
  if (atlas->list_length == 0) return;
  const bool all_pass = low <= 0 && high >= NO_WAY_THROUGH;
  const uint32_t *row = all_pass ? NULL : distances_from(world, (int32_t)origin, high);
  for (int32_t i = 0; i < atlas->list_length; i++) {
    const int32_t cell = atlas->list[i];
    if (all_pass || (row[cell] >= low && row[cell] <= high)) set_bit(result, cell);
  }
}

/* The first in reading order that is one step away, or 0. */
static int32_t free_neighbour(const World *world, int32_t cell) {
  const Atlas *atlas = &world->atlas;
  int32_t first = INT32_MAX;
  for (int32_t direction = 0; is_on_map(atlas, cell) && direction < atlas->grid->direction_count; direction++) {
    const int32_t next = neighbour_of(atlas, cell, direction);
    if (is_free_cell(world, next) && !is_cornered(atlas, cell, direction)) first = (int32_t)lesser(first, next);
  }
  return first == INT32_MAX ? 0 : first;
}

int32_t sk_nearest_free_cell(World *world, int32_t origin) {
  const int32_t near = is_free_cell(world, origin) ? origin : free_neighbour(world, origin);
  if (near) return world->work--, near;
  Search search = {.payment = PAY_STEPS, .bound = INT64_MAX};
  sk_search_begin(&world->atlas, &search, &origin, 1);
  int32_t cell;
  do {
    cell = sk_search_next(&world->atlas, &search);
  } while (cell != 0 && !is_free_cell(world, cell));
  world->work -= search.visited;
  /* The cells with no way through are all equally far. */
  for (int32_t word = 0; cell == 0 && word < world->board_words; word++, world->work--) {
    const uint64_t free_cells = world->atlas.open[word] & ~world->occupied[word];
    if (free_cells) cell = word * 64 + lowest_bit(free_cells);
  }
  return cell;
}
