#include "world/grid.h"

#define GRID_ROW(name, word, ...) {__VA_ARGS__},
#define CHECK_NUMBER(name, ...) _Static_assert((int)GRID_##name == (int)SK_GRID_##name, "a host sees a grid's number");
GRIDS(CHECK_NUMBER)

const Grid *sk_grid(GridKind kind) {
  static const Grid grids[] = {GRIDS(GRID_ROW)};
  return &grids[is_index(kind, COUNT_OF(grids)) ? kind : GRID_SQUARE];
}

/* Cosines are compared squared and cross-multiplied, so that ties are exact. */
int32_t sk_nearest_direction(const Grid *grid, int32_t across, int32_t down) {
  int32_t best = -1;
  int64_t best_dot = 0;
  int64_t best_length = 1;
  for (int32_t i = 0; i < grid->direction_count; i++) {
    const Direction way = grid->directions[i];
    const int64_t dot = way.across * across + grid->row_square * way.down * down;
    const int64_t length = way.across * way.across + grid->row_square * way.down * way.down;
    const int64_t lead = dot * dot * best_length - best_dot * best_dot * length;
    if (dot <= 0 || lead + (grid->ties_across && way.down == 0) <= 0) continue;
    best = i;
    best_dot = dot;
    best_length = length;
  }
  return best;
}
