/* On every grid a line is a mix of the two directions on either side of it, so Bresenham's method draws it. */
#include "world/sight.h"

#include <string.h>

/* Positions and steps count half cells from cell 0, so they are in reading order and need no rule for odd rows. */
typedef struct {
  int32_t position;
  int32_t usual, other;   /* the two steps */
  int32_t length, others; /* how many steps there are, and how many of them are the other one */
  int32_t error;          /* above 0 when the other step is nearer the line, and 0 when they tie */
  bool ties_to_other;
} CellLine;

static CellLine line_between(const Atlas *atlas, int32_t from, int32_t to) {
  const Grid *grid = atlas->grid;
  const int32_t across = half_column(grid, atlas->cells[to]) - half_column(grid, atlas->cells[from]);
  const int32_t down = atlas->cells[to].y - atlas->cells[from].y;
  const int32_t onward = across < 0 ? -1 : 1;
  const int32_t row = (down < 0 ? -2 : 2) * atlas->stride;
  const int32_t columns = (abs(across) + grid->stagger * abs(down)) / 2;
  CellLine line = {.position = 2 * from + (atlas->cells[from].y & grid->stagger),
                   .usual = columns >= abs(down) ? 2 * onward : row - grid->stagger * onward,
                   .other = row + (2 - grid->stagger) * onward,
                   .length = (int32_t)greater(columns, abs(down)),
                   .others = (int32_t)lesser(columns, abs(down))};
  line.error = -line.length;
  line.ties_to_other = (line.other > line.usual) == (to > from);
  return line;
}

static int32_t next_on_line(const Atlas *atlas, CellLine *line) {
  line->error += 2 * line->others;
  bool takes_other = line->error > 0;
  if (line->error == 0) {
    const int32_t favoured = line->position + (line->ties_to_other ? line->other : line->usual);
    takes_other = line->ties_to_other == is_on_map(atlas, favoured / 2);
  }
  line->error -= takes_other ? 2 * line->length : 0;
  line->position += takes_other ? line->other : line->usual;
  return line->position / 2;
}

void sk_line_cells(World *world, uint64_t *board, int64_t from, int64_t to) {
  const Atlas *atlas = &world->atlas;
  memset(board, 0, (size_t)world->board_words * sizeof *board);
  world->work -= world->board_words / 8;
  if (!is_on_map(atlas, from) || !is_on_map(atlas, to)) return;
  CellLine line = line_between(atlas, (int32_t)from, (int32_t)to);
  for (int32_t i = 0; i < line.length; i++) set_bit(board, next_on_line(atlas, &line));
  world->work -= line.length;
}

static bool is_line_clear(World *world, int32_t from, int32_t to) {
  CellLine line = line_between(&world->atlas, from, to);
  int32_t steps = 1;
  while (steps < line.length && !has_bit(world->atlas.opaque, next_on_line(&world->atlas, &line))) steps++;
  world->work -= steps;
  return steps >= line.length;
}

bool sk_sees(World *world, int64_t from, int64_t to) {
  if (!is_on_map(&world->atlas, from) || !is_on_map(&world->atlas, to)) return !world->has_map;
  return world->atlas.opaque_cells == 0 || is_line_clear(world, (int32_t)from, (int32_t)to) ||
         is_line_clear(world, (int32_t)to, (int32_t)from);
}
