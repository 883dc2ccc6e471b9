#include "world/atlas.h"

#include "base/limits.h"
#include "world/ground.h"

#include <string.h>

enum { MOST_RECOLLECTION_BITS = 14 };
_Static_assert((PART_WORDS - 1) * 64 >= MAX_MAP_SIDE, "a part holds the longest row");

typedef struct {
  char *memory;
  size_t used;
} Carver;

static void *carve(Carver *carver, size_t size) {
  void *part = carver->memory ? carver->memory + carver->used : NULL;
  carver->used += (size + 7) / 8 * 8;
  return part;
}

static OUT_OF_LINE void *carve_zeroed(Carver *carver, size_t size) {
  void *part = carve(carver, size);
  return part ? memset(part, 0, size) : NULL;
}

static void carve_cache(Carver *carver, RowCache *cache, size_t cells, uint32_t ways) {
  cache->ways = ways;
  cache->tags = carve_zeroed(carver, cells * ways * sizeof(uint64_t));
  cache->rows = carve(carver, cells * ways * cells * sizeof(uint32_t));
}

static void carve_views(Carver *carver, Views *views, const MapRules *rules) {
  views->side = (int32_t)greater(rules->width, rules->height);
  uint64_t *rows = carve_zeroed(carver, (size_t)(views->side + 3) * VIEW_PITCH * sizeof(uint64_t));
  views->rows = rows ? rows + (ptrdiff_t)2 * VIEW_PITCH : NULL;
  views->targets = carve(carver, MOST_TARGETS * sizeof(Target));
}

static void flip_bit(uint64_t *bits, int32_t index) { bits[index >> 6] ^= (uint64_t)1 << (index & 63); }

void sk_flip_in_views(Atlas *atlas, int32_t cell, int32_t level) {
  const Views views = atlas->views;
  const CellFacts facts = atlas->cells[cell];
  for (int32_t view = 0; view <= VIEW_TURNED; view += VIEW_TURNED) {
    uint64_t *rows = views.rows + view_part(level | view);
    flip_bit(rows, view_bit(in_view(&views, facts, view)));
    flip_bit(rows + PART_WORDS, view_bit(in_view(&views, facts, view | VIEW_MIRRORED)));
  }
}

/* Adds a cell to the boards and counts of its terrain, or with a `change` of -1 takes it out of them. */
static void enter_cell(Atlas *atlas, int32_t cell, int32_t change) {
  Terrain *terrain = &atlas->terrains[atlas->cells[cell].terrain];
  terrain->cells += change;
  if (terrain->facts.is_opaque) {
    atlas->opaque_cells += change;
    flip_bit(atlas->opaque, cell);
  }
  if (terrain->facts.is_solid) {
    atlas->solid_cells += change;
    return;
  }
  if (terrain->facts.cost > 1) atlas->dear_cells += change;
  if (terrain->facts.cost == 0) atlas->varying_cells += change;
  flip_bit(atlas->open, cell);
  if (atlas->price_boards) flip_bit(price_board(atlas, terrain->price), cell);
  if (!atlas->views.rows) return;
  sk_flip_in_views(atlas, cell, 0);
  if (terrain->facts.cost == 1 && atlas->price_count > 1) sk_flip_in_views(atlas, cell, VIEW_LEVEL);
}

static void choose_what_to_remember(Atlas *atlas) {
  const bool is_small = atlas->cell_count > 0 && atlas->distances.rows != NULL;
  atlas->remembers_distances = is_small && (atlas->changed_walls == 0 || atlas->rules.distance != DISTANCE_WALKING);
  atlas->known_mask = atlas->remembers_distances ? UINT32_MAX : 0;
  atlas->remembers_ways = is_small && atlas->changed_prices == 0;
}

void sk_atlas_change(Atlas *atlas, int32_t cell, int32_t terrain) {
  const Terrain *drawn = &atlas->terrains[atlas->rules.cells[reading_index(atlas, cell)] + 1];
  const Terrain *before = &atlas->terrains[atlas->cells[cell].terrain];
  const Terrain *after = &atlas->terrains[terrain];
  atlas->changed_walls +=
      (after->facts.is_solid != drawn->facts.is_solid) - (before->facts.is_solid != drawn->facts.is_solid);
  atlas->changed_prices += (after->price != drawn->price) - (before->price != drawn->price);
  enter_cell(atlas, cell, -1);
  atlas->cells[cell].terrain = terrain;
  enter_cell(atlas, cell, 1);
  choose_what_to_remember(atlas);
}

/* Gives the price of an open terrain, which may be a new one. Past FLOOD_PRICES, sharing is not worth looking for. */
static int32_t price_for(Atlas *atlas, int32_t terrain) {
  const int32_t cost = atlas->terrains[terrain].facts.cost;
  for (int32_t price = 0; cost != 0 && price < lesser(atlas->price_count, FLOOD_PRICES); price++) {
    if (atlas->terrains[atlas->prices[price]].facts.cost == cost) return price;
  }
  atlas->prices[atlas->price_count] = terrain;
  return atlas->price_count++;
}

static void list_terrains(Atlas *atlas, const MapRules *rules) {
  for (int32_t i = 0; i < rules->width * rules->height; i++) atlas->terrains[rules->cells[i] + 1].cells = 1;
  bool has_walls = false;
  for (int32_t i = 1; i <= rules->terrain_count; i++) {
    const TerrainFacts facts = rules->describe(rules->terrains, i - 1);
    const bool is_used = atlas->terrains[i].cells || facts.is_laid;
    atlas->terrains[i] = (Terrain){.facts = facts, .price = -1};
    atlas->costs[i] = (uint32_t)greater(facts.cost, 1);
    has_walls |= is_used && facts.is_solid;
    if (is_used && !facts.is_solid) atlas->terrains[i].price = price_for(atlas, i);
  }
  if (atlas->price_count > FLOOD_PRICES || !atlas->grid->is_bitwise) atlas->price_boards = NULL;
  if (!has_walls || !atlas->grid->is_bitwise) atlas->views.rows = NULL;
}

static void draw_map(Atlas *atlas, const MapRules *rules) {
  const Grid *grid = atlas->grid;
  for (int32_t i = 0; i < 2 * grid->direction_count; i++) {
    const Direction way = grid->directions[i / 2];
    atlas->offsets[i & 1][i / 2] = way.down * atlas->stride + (way.across + (i & grid->stagger) + 2) / 2 - 1;
  }
  list_terrains(atlas, rules);
  const int32_t *terrain = rules->cells;
  for (int32_t y = 0; y < rules->height; y++) {
    for (int32_t x = 0, cell = (y + 1) * atlas->stride; x < rules->width; x++, cell++) {
      atlas->cells[cell] = (CellFacts){*terrain++ + 1, (int16_t)x, (int16_t)y};
      set_bit(atlas->on_map, cell);
      if (y & 1) set_bit(atlas->odd_rows, cell);
      enter_cell(atlas, cell, 1);
    }
  }
  choose_what_to_remember(atlas);
}

static bool has_varying_cost(const MapRules *rules) {
  bool is_listed = false;
  for (int32_t i = 0; i < rules->terrain_count; i++) {
    const TerrainFacts facts = rules->describe(rules->terrains, i);
    if (facts.cost == 0 && facts.is_laid) return true;
    is_listed |= facts.cost == 0;
  }
  for (int32_t i = 0; is_listed && i < rules->width * rules->height; i++) {
    if (rules->describe(rules->terrains, rules->cells[i]).cost == 0) return true;
  }
  return false;
}

size_t sk_atlas_prepare(Atlas *atlas, const MapRules *rules, void *memory) {
  const int32_t stride = rules->width + 1;
  const size_t cells = rules->width > 0 ? (size_t)(rules->height + 2) * (size_t)stride : 0;
  const size_t terrains = (size_t)rules->terrain_count + 1;
  *atlas = (Atlas){.rules = *rules,
                   .grid = sk_grid(rules->grid),
                   .stride = stride,
                   .cell_count = (int32_t)cells,
                   .board_span = (int32_t)(cells + 63) / 64 + FLOOD_WORDS,
                   .costs_vary = has_varying_cost(rules)};
  const size_t board = (size_t)atlas->board_span * sizeof(uint64_t);

  Carver carver = {memory, 0};
  /* Even with no map there is a cell 0, where every unit stands. */
  atlas->cells = carve_zeroed(&carver, (cells + 1) * sizeof(CellFacts));
  atlas->terrains = carve_zeroed(&carver, terrains * sizeof(Terrain));
  atlas->costs = carve_zeroed(&carver, terrains * sizeof(uint32_t));
  atlas->prices = carve(&carver, terrains * sizeof(int32_t));
  uint64_t **const boards[] = {&atlas->no_cells, &atlas->on_map, &atlas->odd_rows, &atlas->open,
                               &atlas->opaque,   &atlas->zones,  &atlas->blocked,  &atlas->posts};
  for (int32_t i = 0; i < COUNT_OF(boards); i++) *boards[i] = carve_zeroed(&carver, board);
  atlas->price_boards = carve_zeroed(&carver, (size_t)lesser(rules->terrain_count, FLOOD_PRICES) * board);
  if (rules->ground_changes) atlas->ground = carve_zeroed(&carver, ground_size(rules->width, rules->height));
  /* The list may have a queue of cells behind it, or hold every slot. */
  atlas->list = carve(&carver, (2 * (cells + (size_t)rules->most_units) + 64) * sizeof(int32_t));
  atlas->found = carve_zeroed(&carver, (cells + 1) * sizeof(uint32_t));
  atlas->stamps = carve_zeroed(&carver, cells * sizeof(uint32_t));
  atlas->marks = carve_zeroed(&carver, cells * sizeof(uint32_t));
  /* A cell is queued at most once from each of its sides. */
  const size_t queued = (size_t)atlas->grid->direction_count * cells + 1;
  atlas->heap = carve(&carver, queued * sizeof(uint64_t));
  atlas->stack = carve(&carver, queued * sizeof(int32_t));
  atlas->known_rows = carve_zeroed(&carver, (cells <= REMEMBERED_CELLS ? cells + 1 : 1) * sizeof(uint32_t *));
  if (cells <= REMEMBERED_CELLS) {
    carve_cache(&carver, &atlas->distances, cells, 1);
    carve_cache(&carver, &atlas->ways, cells, atlas->costs_vary ? 4 : 1);
  }
  atlas->recollection_count = cells ? 8U << lesser(highest_bit(cells), MOST_RECOLLECTION_BITS - 3) : 0;
  atlas->recollections = carve(&carver, atlas->recollection_count * sizeof(Recollection));
  if (cells > REMEMBERED_CELLS || rules->ground_changes) carve_views(&carver, &atlas->views, rules);
  if (memory) draw_map(atlas, rules);
  return carver.used;
}
