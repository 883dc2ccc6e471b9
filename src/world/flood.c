/* The cells of a terrain that costs c are first reached at cost n if they lie next to those first reached at n - c. */
#include "world/flood.h"

/* The cells of row `y` that are one step from `cells`, which lie in the row above or below. */
static ALWAYS_INLINE uint32_t steps_into_row(const Grid *grid, int32_t y, uint32_t open, uint32_t cells,
                                             uint32_t their_open) {
  if (grid->stagger) return cells | (y & 1 ? cells >> 1 : cells << 1);
  if (!grid->has_corners) return cells;
  return cells | (((cells & open) << 1 | (cells & open) >> 1) & their_open);
}

static ALWAYS_INLINE int32_t *list_cells(int32_t *list, int32_t first, uint64_t cells) {
  for (; cells; cells &= cells - 1) *list++ = first + lowest_bit(cells);
  return list;
}

/* The 32 cells of a board from `first` on. Past the end of the map they are other parts of the state. */
static ALWAYS_INLINE uint32_t cells_from(const uint64_t *board, int32_t first) {
  const uint64_t *words = board + (first >> 6);
  return (uint32_t)wide_bits_at(wide_join(words[1], words[0]), first & 63);
}

enum { PATCH_ROWS = 2 * FLOOD_MOVEMENT + 3 };

/* The rows around a unit, a word for each, with an empty one above and below. On a narrow map a word runs on into the
 * rows that follow, but the border keeps the flood out of that part. */
typedef struct {
  uint32_t open[PATCH_ROWS], closed[PATCH_ROWS], occupied[PATCH_ROWS], zones[PATCH_ROWS], fresh[PATCH_ROWS];
  uint32_t priced[PATCH_ROWS][FLOOD_PRICES];
  uint32_t around[PATCH_ROWS][FLOOD_MOVEMENT]; /* the neighbours of the cells first reached at each cost */
} Patch;

/* Gives the end of the list. */
static OUT_OF_LINE int32_t *flood_rows(World *world, const Unit *unit, int32_t movement) {
  const Atlas *atlas = &world->atlas;
  const Grid *grid = atlas->grid;
  const uint64_t *passable = passable_units(world, unit);
  const CellFacts start = atlas->cells[unit[FIELD_CELL]];
  const int32_t column = (int32_t)lesser(start.x, movement);
  const int32_t middle = (int32_t)lesser(start.y, movement) + 1;
  const int32_t last = middle + (int32_t)lesser(atlas->rules.height - 1 - start.y, movement);
  const int32_t corner = unit[FIELD_CELL] - column - middle * atlas->stride;
  Patch patch;
  for (int32_t row = 0, first = corner; row <= last + 1; row++, first += atlas->stride) {
    patch.fresh[row] = 0;
    patch.open[row] = cells_from(atlas->open, first);
    if (row == 0 || row > last) continue;
    patch.occupied[row] = cells_from(world->occupied, first);
    patch.closed[row] = patch.occupied[row] & ~cells_from(passable, first);
    patch.zones[row] = atlas->has_zones ? cells_from(atlas->zones, first) : 0;
    for (int32_t price = 0; price < atlas->price_count; price++)
      patch.priced[row][price] = cells_from(price_board(atlas, price), first);
  }
  patch.fresh[middle] = (uint32_t)1 << column;
  patch.closed[middle] |= patch.fresh[middle];

  int32_t *list = atlas->list + 1;
  for (int32_t cost = 1; cost <= movement; cost++) {
    uint32_t above = 0;
    for (int32_t row = (int32_t)greater(middle - cost, 1); row <= lesser(middle + cost, last); row++) {
      const uint32_t beside = patch.fresh[row];
      patch.around[row][cost - 1] =
          (beside << 1 | beside >> 1 |
           steps_into_row(grid, start.y + row - middle, patch.open[row], above, patch.open[row - 1]) |
           steps_into_row(grid, start.y + row - middle, patch.open[row], patch.fresh[row + 1], patch.open[row + 1]));
      uint32_t fresh = 0;
      for (int32_t price = 0; price < atlas->price_count; price++) {
        /* A row has no neighbours on record from before the flood came to it. */
        const int64_t before = (int64_t)cost - atlas->costs[atlas->prices[price]];
        if (before >= greater(abs(row - middle) - 1, 0)) fresh |= patch.around[row][before] & patch.priced[row][price];
      }
      fresh &= ~patch.closed[row];
      patch.closed[row] |= fresh;
      above = beside;
      patch.fresh[row] = fresh & ~patch.zones[row];
      list = list_cells(list, corner + row * atlas->stride, fresh & ~patch.occupied[row]);
    }
  }
  return list;
}

#if HAS_VECTORS
/* FLOOD_WORDS words of a board. */
typedef struct {
  WordPair low, high;
} Window;

static ALWAYS_INLINE Window window_at(const uint64_t *words) {
  return (Window){*(const WordPair *)words, *(const WordPair *)(words + 2)};
}

static ALWAYS_INLINE Window either(Window left, Window right) {
  return (Window){left.low | right.low, left.high | right.high};
}
static ALWAYS_INLINE Window both(Window left, Window right) {
  return (Window){left.low & right.low, left.high & right.high};
}
static ALWAYS_INLINE Window except(Window left, Window right) {
  return (Window){left.low & ~right.low, left.high & ~right.high};
}

/* Each cell moved on, or back, by 1 to 63 cells. */
static ALWAYS_INLINE Window moved_on(Window cells, int32_t by) {
  return (Window){cells.low << by | (WordPair){0, cells.low[0]} >> (64 - by),
                  cells.high << by | (WordPair){cells.low[1], cells.high[0]} >> (64 - by)};
}
static ALWAYS_INLINE Window moved_back(Window cells, int32_t by) {
  return (Window){cells.low >> by | (WordPair){cells.low[1], cells.high[0]} << (64 - by),
                  cells.high >> by | (WordPair){cells.high[1], 0} << (64 - by)};
}
static ALWAYS_INLINE Window on_both_sides(Window cells, int32_t by) {
  return either(moved_on(cells, by), moved_back(cells, by));
}

static ALWAYS_INLINE Window window_around(const Atlas *atlas, Window cells, int32_t first) {
  const Window east = moved_on(cells, 1);
  const Window west = moved_back(cells, 1);
  Window around = either(east, west);
  if (atlas->grid->stagger) {
    const Window odd = window_at(atlas->odd_rows + first);
    cells = either(cells, either(both(east, odd), except(west, odd)));
  } else if (atlas->grid->has_corners) {
    const Window open = window_at(atlas->open + first);
    around = either(around, both(on_both_sides(both(east, open), atlas->stride), moved_on(open, 1)));
    around = either(around, both(on_both_sides(both(west, open), atlas->stride), moved_back(open, 1)));
  }
  return either(around, on_both_sides(cells, atlas->stride));
}

/* The same flood in vector registers, for the usual move, which fits FLOOD_WORDS words. Past the end of a board it sees
 * other parts of the state, but no terrain lies there. */
static int32_t *flood_window(World *world, const Unit *unit, int32_t movement, int32_t first) {
  const Atlas *atlas = &world->atlas;
  const Window occupied = window_at(world->occupied + first);
  const int32_t start = (unit[FIELD_CELL] >> 6) - first;
  const uint64_t bit = (uint64_t)1 << (unit[FIELD_CELL] & 63);
  static const uint64_t selectors[] = {0, 0, 0, UINT64_MAX, 0, 0, 0};
  Window fresh = window_at(selectors + FLOOD_WORDS - 1 - start);
  fresh = (Window){fresh.low & bit, fresh.high & bit};
  Window closed = either(except(occupied, window_at(passable_units(world, unit) + first)), fresh);
  Window around[FLOOD_MOVEMENT];
  int32_t *restrict list = atlas->list + 1;
  for (uint32_t cost = 1; cost <= (uint32_t)movement; cost++) {
    around[cost - 1] = window_around(atlas, fresh, first);
    fresh = (Window){{0}, {0}};
    for (int32_t price = 0; price < atlas->price_count; price++) {
      const uint32_t paid = atlas->costs[atlas->prices[price]];
      if (paid <= cost) fresh = either(fresh, both(around[cost - paid], window_at(price_board(atlas, price) + first)));
    }
    fresh = except(fresh, closed);
    closed = either(closed, fresh);
    const Window stops = except(fresh, occupied);
    fresh = except(fresh, window_at(atlas->zones + first));
    list = list_cells(list_cells(list, first * 64, stops.low[0]), first * 64 + 64, stops.low[1]);
    list = list_cells(list_cells(list, first * 64 + 128, stops.high[0]), first * 64 + 192, stops.high[1]);
  }
  return list;
}
#endif

static int32_t *flood(World *world, const Unit *unit, int32_t movement) {
#if HAS_VECTORS
  const Atlas *atlas = &world->atlas;
  const int32_t span = movement * (atlas->stride + (atlas->grid->row_toll < 2));
  const int32_t first = (int32_t)greater(unit[FIELD_CELL] - span, 0) >> 6;
  if (lesser((unit[FIELD_CELL] + span) >> 6, world->board_words - 1) < first + FLOOD_WORDS && atlas->stride < 64)
    return flood_window(world, unit, movement, first);
#endif
  return flood_rows(world, unit, movement);
}

void sk_flood_stops(World *world, const Unit *unit, int32_t movement) {
  Atlas *atlas = &world->atlas;
  atlas->list_length = (int32_t)(flood(world, unit, movement) - atlas->list);
  world->work -= atlas->list_length + movement;
}
