/* The map as a battle uses it: what never changes, remembered distances, and room for searches. None of it is state.
 *
 * A cell is (y + 1) * stride + x. The solid border around the map saves bounds checks, and cell 0 is "off the map". */
#ifndef SKIRMISH_WORLD_ATLAS_H
#define SKIRMISH_WORLD_ATLAS_H

#include "base/common.h"
#include "bytecode/program.h"

enum {
  /* Up to this many cells, every distance that is asked for is remembered. Larger maps search each time. */
  REMEMBERED_CELLS = 1200,
  /* Within these, a unit's reach is flooded 64 cells at a time. */
  FLOOD_MOVEMENT = 15,
  FLOOD_TERRAINS = 16,
  FLOOD_WORDS = 4, /* the usual flood reads this many, so that many zeros follow each terrain's board */
  FLOOD_MARGIN = 6 /* words of zeros on each side of a level: more than the longest stride */
};

typedef struct {
  int32_t cost; /* 0 if it depends on the mover */
  bool is_solid, is_opaque;
  bool is_laid; /* some `lay` may put it down */
} TerrainFacts;

/* All that the atlas is made from. With no map the width is 0. */
typedef struct {
  GridKind grid;
  DistanceRule distance;
  Blocking blocking;
  int32_t width, height;
  int32_t most_units;
  bool ground_changes;
  const int32_t *cells; /* the terrain of each, from 0, in reading order; these must outlive the atlas */
  int32_t terrain_count;
  const void *terrains;
  TerrainFacts (*describe)(const void *terrains, int32_t terrain);
} MapRules;

typedef struct {
  int32_t terrain; /* from 1; 0 on the border */
  int16_t x, y;
} CellFacts;

/* Rows of costs from one cell to all others, each tagged with the terrain costs that it was made for. */
typedef struct {
  uint32_t *rows;
  uint64_t *tags; /* 0 for a row that is not filled yet */
  uint32_t ways;  /* rows for each cell, a power of two */
} RowCache;

typedef struct {
  MapRules rules;
  int32_t stride, cell_count;
  bool is_small, has_walls;
  bool is_level; /* every step costs 1, for everyone */
  CellFacts *cells;
  uint64_t *open;           /* the cells that are not solid */
  uint64_t *terrain_boards; /* the same for each terrain; NULL past FLOOD_TERRAINS */
  int32_t terrain_board_words;
  uint8_t open_terrains[FLOOD_TERRAINS];
  int32_t open_terrain_count;
  uint32_t *costs; /* by terrain, from 1, for the unit about to move */
  RowCache distances, ways;

  /* Scratch. */
  uint32_t *found, *stamps, *marks;
  uint32_t stamp;
  uint64_t *heap;
  int32_t *stack;
  int32_t *list; /* the cells asked about: where a unit can stop, or where some units stand */
  int32_t list_length;
  uint64_t *levels, *blocked;
} Atlas;

/* With NULL memory it only measures. Returns the bytes needed; the memory need not be zeroed. */
size_t sk_atlas_prepare(Atlas *atlas, const MapRules *rules, void *memory);

static inline uint64_t *terrain_board(const Atlas *atlas, int32_t terrain) {
  return atlas->terrain_boards + (ptrdiff_t)terrain * atlas->terrain_board_words;
}

static inline void set_terrain_cost(Atlas *atlas, int32_t terrain, int64_t cost) {
  atlas->costs[terrain + 1] = (uint32_t)clamped(cost, 1, INT32_MAX);
}

static inline bool is_on_map(const Atlas *atlas, int64_t cell) {
  return cell > 0 && cell < atlas->cell_count && atlas->cells[cell].terrain != 0;
}

/* 0 off the map. */
static inline int32_t cell_at(const Atlas *atlas, int64_t x, int64_t y) {
  if (x < 0 || y < 0 || x >= atlas->rules.width || y >= atlas->rules.height) return 0;
  return (int32_t)((y + 1) * atlas->stride + x);
}

#endif
