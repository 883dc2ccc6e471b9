#include "world/atlas.h"

#include "world/world.h"

#include <string.h>

typedef struct {
  char *memory;
  size_t used;
} Carver;

static void *carve(Carver *carver, size_t size) {
  void *part = carver->memory ? carver->memory + carver->used : NULL;
  carver->used += (size + 7) / 8 * 8;
  return part;
}

static void *carve_zeroed(Carver *carver, size_t size) {
  void *part = carve(carver, size);
  return part ? memset(part, 0, size) : NULL;
}

static void carve_cache(Carver *carver, RowCache *cache, size_t cells, uint32_t ways) {
  cache->ways = ways;
  cache->tags = carve_zeroed(carver, cells * ways * sizeof(uint64_t));
  cache->rows = carve(carver, cells * ways * cells * sizeof(uint32_t));
}

static void draw(Atlas *atlas, const MapRules *rules) {
  for (int32_t i = 0; i < rules->terrain_count; i++) {
    atlas->costs[i + 1] = (uint32_t)greater(rules->describe(rules->terrains, i).cost, 1);
  }
  for (int32_t i = 0; i < rules->width * rules->height; i++) {
    const int32_t x = i % rules->width;
    const int32_t y = i / rules->width;
    const int32_t terrain = rules->cells[i];
    const int32_t cell = cell_at(atlas, x, y);
    atlas->cells[cell] = (CellFacts){terrain + 1, (int16_t)x, (int16_t)y};
    if (rules->describe(rules->terrains, terrain).is_solid) continue;
    set_bit(atlas->open, cell);
    if (atlas->terrain_boards) set_bit(terrain_board(atlas, terrain), cell);
  }
}

size_t sk_atlas_prepare(Atlas *atlas, const MapRules *rules, void *memory) {
  const int32_t stride = rules->width + 1;
  const size_t cells = rules->width > 0 ? (size_t)(rules->height + 2) * (size_t)stride : 0;
  const size_t board = (cells + 63) / 64 * sizeof(uint64_t);
  const size_t terrains = (size_t)rules->terrain_count;
  *atlas = (Atlas){.rules = *rules, .stride = stride, .cell_count = (int32_t)cells, .is_level = true};
  atlas->terrain_board_words = (int32_t)(cells + 63) / 64 + FLOOD_WORDS;
  atlas->is_small = cells <= REMEMBERED_CELLS;
  bool costs_vary = false;
  for (size_t i = 0; i < terrains; i++) {
    const TerrainFacts terrain = rules->describe(rules->terrains, (int32_t)i);
    atlas->has_walls |= terrain.is_solid;
    atlas->is_level &= terrain.is_solid || terrain.cost == 1;
    costs_vary |= terrain.cost == 0;
    if (!terrain.is_solid && terrains <= FLOOD_TERRAINS) atlas->open_terrains[atlas->open_terrain_count++] = (uint8_t)i;
  }

  Carver carver = {memory, 0};
  /* Even with no map there is a cell 0, where every unit stands. */
  atlas->cells = carve_zeroed(&carver, (cells + 1) * sizeof(CellFacts));
  atlas->costs = carve_zeroed(&carver, (terrains + 1) * sizeof(uint32_t));
  atlas->open = carve_zeroed(&carver, board);
  if (terrains <= FLOOD_TERRAINS)
    atlas->terrain_boards = carve_zeroed(&carver, terrains * (size_t)atlas->terrain_board_words * sizeof(uint64_t));
  atlas->blocked = carve(&carver, board);
  atlas->levels = carve_zeroed(&carver, (FLOOD_MOVEMENT + 2) * (board + sizeof(uint64_t) * 2 * FLOOD_MARGIN));
  atlas->list = carve(&carver, (cells + (size_t)rules->most_units * 2 + 64) * sizeof(int32_t));
  atlas->found = carve_zeroed(&carver, cells * sizeof(uint32_t));
  atlas->stamps = carve_zeroed(&carver, cells * sizeof(uint32_t));
  atlas->marks = carve_zeroed(&carver, cells * sizeof(uint32_t));
  /* A cell is queued at most once from each of its four sides. */
  atlas->heap = carve(&carver, (4 * cells + 1) * sizeof(uint64_t));
  atlas->stack = carve(&carver, (4 * cells + 1) * sizeof(int32_t));
  if (atlas->is_small) {
    carve_cache(&carver, &atlas->distances, cells, 1);
    carve_cache(&carver, &atlas->ways, cells, costs_vary ? 4 : 1);
  }
  if (memory) draw(atlas, rules);
  return carver.used;
}
