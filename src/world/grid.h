/* The geometry of each row of GRIDS. Whatever is measured across the map is in half cells, so that one formula serves
 * rows that are staggered too. */
#ifndef SKIRMISH_WORLD_GRID_H
#define SKIRMISH_WORLD_GRID_H

#include "base/common.h"
#include "bytecode/program.h"

enum { MOST_DIRECTIONS = 8 };

typedef struct {
  int16_t across, down;
} Direction;

typedef struct {
  int32_t stagger;    /* 1 if odd rows lie half a cell to the right, or else 0 */
  int32_t row_toll;   /* of the 2 half cells across that a step may cover, those given up by changing row */
  int32_t row_square; /* the square of the height of a row, for angles */
  bool has_corners;   /* a slanting step passes between two cells, which must not be solid */
  bool ties_across;   /* of two directions equally near a line, the one along the row wins, not the first */
  bool is_bitwise;    /* flood.c and sweep.c know its steps; without them it is searched a cell at a time */
  int32_t direction_count;
  Direction directions[MOST_DIRECTIONS]; /* in reading order */
} Grid;

typedef struct {
  int32_t terrain; /* from 1; 0 on the border */
  int16_t x, y;
} CellFacts;

const Grid *sk_grid(GridKind kind);
/* The index of the direction that is nearest in angle to a line, or -1 for a line of no length. */
int32_t sk_nearest_direction(const Grid *grid, int32_t across, int32_t down);

static inline int32_t half_column(const Grid *grid, CellFacts cell) { return 2 * cell.x + (cell.y & grid->stagger); }

/* The fewest steps that cover so many half cells and rows, neither of them negative. */
static inline int32_t steps_over(const Grid *grid, int32_t across, int32_t down) {
  const int32_t steps = (across + grid->row_toll * down) >> 1;
  return steps > down ? steps : down;
}

static inline int32_t steps_between(const Grid *grid, CellFacts from, CellFacts to) {
  return steps_over(grid, abs(half_column(grid, from) - half_column(grid, to)), abs(from.y - to.y));
}

#endif
