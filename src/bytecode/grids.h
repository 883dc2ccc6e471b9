/* The shapes that a map's cells may have. The checker, the reports, distance, movement, pushing and lines all read this
 * one table. A row's number is stored, and is its sk_grid_kind, so rows are only ever appended. After a row's word come
 * the members of its Grid: see world/grid.h. */
#ifndef SKIRMISH_BYTECODE_GRIDS_H
#define SKIRMISH_BYTECODE_GRIDS_H

/* clang-format off */
#define GRIDS(X) \
  X(SQUARE, "square", .row_toll = 2, .row_square = 4, .ties_across = true, .is_bitwise = true, \
    .direction_count = 4, .directions = {{0, -1}, {-2, 0}, {2, 0}, {0, 1}}) \
  X(DIAGONAL, "diagonal", .row_toll = 0, .row_square = 4, .has_corners = true, .is_bitwise = true, \
    .direction_count = 8, .directions = {{-2, -1}, {0, -1}, {2, -1}, {-2, 0}, {2, 0}, {-2, 1}, {0, 1}, {2, 1}}) \
  X(HEX, "hex", .stagger = 1, .row_toll = 1, .row_square = 3, .is_bitwise = true, \
    .direction_count = 6, .directions = {{-1, -1}, {1, -1}, {-2, 0}, {2, 0}, {-1, 1}, {1, 1}})
/* clang-format on */

#define GRID_ENUMERATOR(name, ...) GRID_##name,
#define GRID_WORD(name, word, ...) word,
typedef enum { GRIDS(GRID_ENUMERATOR) GRID_KIND_COUNT } GridKind;

#endif
