/* The map as a battle uses it: its ground as boards, remembered distances, and room for searches. None of it is state.
 *
 * A cell is (y + 1) * stride + x. The solid border around the map saves bounds checks, and cell 0 is "off the map". */
#ifndef SKIRMISH_WORLD_ATLAS_H
#define SKIRMISH_WORLD_ATLAS_H

#include "world/grid.h"

#include <string.h>

enum {
  /* Up to this many cells, every distance that is asked for is remembered. Larger maps search each time. */
  REMEMBERED_CELLS = 1200,
  /* Within these, a unit's reach is flooded many cells at a time. */
  FLOOD_MOVEMENT = 15,
  FLOOD_PRICES = 16,
  FLOOD_WORDS = 4 /* the usual flood reads this many, so that many zeros follow each of the atlas's boards */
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
  TerrainFacts facts;
  int32_t cells; /* on the map now */
  int32_t price; /* which of the `price_boards` holds those */
} Terrain;

/* Rows of costs from one cell to all others, each tagged with the terrain costs that it was made for. */
typedef struct {
  uint32_t *rows;
  uint64_t *tags; /* 0 for a row that is not filled yet */
  uint32_t ways;  /* rows for each cell, a power of two */
} RowCache;

/* The answer to a question whose answer is a cell: the best stop of a move, or the least of some distances. */
typedef struct {
  uint64_t key; /* a hash of the question */
  int32_t cell;
  int32_t work; /* charged each time, as if it were worked out afresh */
} Recollection;

enum { MOST_TARGETS = 1024 };

typedef struct {
  int32_t cell;
  int32_t steps; /* if nothing were solid */
  int32_t bit;
  int16_t lead; /* what a sweep's time lacks of the distance */
  int16_t x, y; /* on the map, and in the sweep's view once it is gathered */
} Target;

/* The map as world/sweep.c reads it, a row at a time. A row is made of parts: two for the cells reached and one for
 * the goals, all empty between sweeps, and then the open cells in each view. Every part ends with an empty word. */
enum { VIEW_MIRRORED = 1, VIEW_TURNED = 2, VIEW_LEVEL = 4 /* only the cells that always cost 1 */, VIEW_COUNT = 8 };
enum { PART_WORDS = 5, GOALS_PART = 2 * PART_WORDS, VIEW_PITCH = (3 + VIEW_COUNT) * PART_WORDS };

typedef struct {
  uint64_t *rows; /* with empty ones above and below; NULL if there is no call for them */
  int32_t side;   /* the longer of the map's */
  Target *targets;
} Views;

typedef struct {
  int32_t stride, cell_count;
  /* Remembered rows are of the ground as drawn, and lie unused while a change would make them wrong. */
  bool remembers_distances, remembers_ways;
  RowCache distances, ways;
  /* By cell, its row of `distances` once that is filled. While they lie unused the mask gives cell 0, which has none.
   */
  const uint32_t **known_rows;
  uint32_t known_mask;
  Recollection *recollections;
  uint32_t recollection_count; /* a power of two */
  bool has_recollections;      /* until then their memory is untouched */
  const Grid *grid;
  int32_t offsets[2][MOST_DIRECTIONS]; /* to a cell's neighbours, in even rows and in odd ones */
  MapRules rules;

  /* The ground as it is now. */
  CellFacts *cells;
  Terrain *terrains; /* from 1 */
  uint32_t *costs;   /* by terrain, from 1, for the unit about to move */
  uint64_t *no_cells, *on_map, *odd_rows, *open, *opaque;
  int32_t solid_cells, opaque_cells;
  int32_t dear_cells;    /* those that cost everyone more than 1 */
  int32_t varying_cells; /* and those whose cost depends on the mover */
  /* Open terrains that always cost the same share a price. Only those that are drawn or laid have one. */
  int32_t *prices; /* a terrain that stands for each */
  int32_t price_count;
  uint64_t *price_boards; /* the cells of each; NULL past FLOOD_PRICES */
  int32_t board_span;     /* words from one to the next */
  Views views;
  bool costs_vary;                       /* some price depends on the mover */
  uint64_t *ground;                      /* a copy of the world's, as of the last look */
  int32_t changed_walls, changed_prices; /* cells that differ in these from the map as drawn */

  /* For the next plan. */
  bool has_zones, needs_sight;
  uint64_t *zones;

  /* Scratch. */
  uint32_t *found, *stamps, *marks;
  uint32_t stamp;
  uint64_t *heap;
  int32_t *stack;
  int32_t *list; /* the cells asked about: where a unit can stop, or where some units stand */
  int32_t list_length;
  uint64_t *blocked, *posts;
} Atlas;

/* With NULL memory it only measures. Returns the bytes needed; the memory need not be zeroed. */
size_t sk_atlas_prepare(Atlas *atlas, const MapRules *rules, void *memory);
/* Gives a cell of the map another terrain, from 1, which must be drawn somewhere or laid. */
void sk_atlas_change(Atlas *atlas, int32_t cell, int32_t terrain);

static inline bool has_bit(const uint64_t *bits, int32_t index) { return bits[index >> 6] >> (index & 63) & 1; }
static inline void set_bit(uint64_t *bits, int32_t index) { bits[index >> 6] |= (uint64_t)1 << (index & 63); }
static inline void clear_bit(uint64_t *bits, int32_t index) { bits[index >> 6] &= ~((uint64_t)1 << (index & 63)); }

/* The place for a key, which holds its answer if it holds that key. A key is never 0. */
static inline Recollection *recollection_for(Atlas *atlas, uint64_t key) {
  if (UNLIKELY(!atlas->has_recollections))
    memset(atlas->recollections, 0, atlas->recollection_count * sizeof(Recollection));
  atlas->has_recollections = true;
  return &atlas->recollections[key >> 32 & (atlas->recollection_count - 1)];
}

static inline uint64_t *price_board(const Atlas *atlas, int32_t price) {
  return atlas->price_boards + (ptrdiff_t)price * atlas->board_span;
}

static inline ptrdiff_t view_part(int32_t view) { return GOALS_PART + (ptrdiff_t)(1 + view) * PART_WORDS; }

static inline CellFacts in_view(const Views *views, CellFacts cell, int32_t view) {
  if (view & VIEW_TURNED) cell = (CellFacts){.x = cell.y, .y = cell.x};
  if (view & VIEW_MIRRORED) cell.x = (int16_t)(views->side - 1 - cell.x);
  return cell;
}

static inline int32_t view_bit(CellFacts cell) { return cell.y * VIEW_PITCH * 64 + cell.x; }

/* Flips a cell's bit in the four views that are VIEW_LEVEL, or with 0 in the four that are not. */
void sk_flip_in_views(Atlas *atlas, int32_t cell, int32_t level);

/* Whether a terrain, from 1, is on the map now. The cost of one that is not need not be set. */
static inline bool has_terrain(const Atlas *atlas, int64_t terrain) {
  return is_index(terrain - 1, atlas->rules.terrain_count) && atlas->terrains[terrain].cells > 0;
}

/* Here the terrain counts from 0. */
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

/* The rest take a cell that is on the map. */
static inline int32_t reading_index(const Atlas *atlas, int32_t cell) {
  return atlas->cells[cell].y * atlas->rules.width + atlas->cells[cell].x;
}

/* It may lie on the border. */
static inline int32_t neighbour_of(const Atlas *atlas, int32_t cell, int32_t direction) {
  return (int32_t)greater(cell + atlas->offsets[atlas->cells[cell].y & 1][direction], 0);
}

/* Whether a step would go past the corner of a solid cell. */
static inline bool is_cornered(const Atlas *atlas, int32_t cell, int32_t direction) {
  const Direction way = atlas->grid->directions[direction];
  return atlas->grid->has_corners && way.across && way.down &&
         !(has_bit(atlas->open, cell + way.across / 2) && has_bit(atlas->open, cell + way.down * atlas->stride));
}

#endif
