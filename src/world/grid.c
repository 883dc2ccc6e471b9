#include "world/grid.h"

const Grid *sk_grid(GridKind kind) {
  static const Grid grids[] = {
      [GRID_SQUARE] = {.row_toll = 2,
                       .row_square = 4,
                       .ties_across = true,
                       .direction_count = 4,
                       .directions = {{0, -1}, {-2, 0}, {2, 0}, {0, 1}}},
      [GRID_DIAGONAL] = {.row_toll = 0,
                         .row_square = 4,
                         .has_corners = true,
                         .direction_count = 8,
                         .directions = {{-2, -1}, {0, -1}, {2, -1}, {-2, 0}, {2, 0}, {-2, 1}, {0, 1}, {2, 1}}},
      [GRID_HEX] = {.stagger = 1,
                    .row_toll = 1,
                    .row_square = 3,
                    .direction_count = 6,
                    .directions = {{-1, -1}, {1, -1}, {-2, 0}, {2, 0}, {-1, 1}, {1, 1}}}};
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
