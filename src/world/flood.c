/* The cells of a terrain that costs c are first reached at cost n if they lie next to those first reached at n - c. */
#include "world/flood.h"

#include <string.h>

static ALWAYS_INLINE int32_t *list_cells(int32_t *list, int32_t word, uint64_t cells) {
  for (; cells; cells &= cells - 1) *list++ = word * 64 + lowest_bit(cells);
  return list;
}

/* The 64 cells that start `shift` cells after those of `words[0]`. */
static ALWAYS_INLINE uint64_t shifted(const uint64_t *words, int32_t shift) {
  const uint64_t *first = words + (shift >> 6);
  return wide_bits_at(wide_join(first[1], first[0]), shift & 63);
}

/* Floods `count` words of the boards. Gives the end of the list. */
static OUT_OF_LINE int32_t *flood_any(World *world, const Unit *unit, int32_t movement, int32_t first, int32_t count) {
  const Atlas *atlas = &world->atlas;
  const uint64_t *own_team = team_board(world, unit[FIELD_TEAM]);
  uint64_t *restrict closed = atlas->blocked;
  uint64_t *restrict fresh = atlas->levels + FLOOD_MARGIN;
  uint64_t *restrict around = fresh + world->board_words + FLOOD_MARGIN; /* the neighbours of each level */
  int32_t *list = atlas->list + 1;

  for (int32_t word = 0; word < count; word++) closed[word] = blocked_word(world, own_team, first + word);
  set_bit(closed, unit[FIELD_CELL] - first * 64);
  set_bit(fresh, unit[FIELD_CELL] - first * 64);
  for (int32_t cost = 1; cost <= movement; cost++, around += count) {
    for (int32_t word = 0; word < count; word++) {
      const uint64_t *at = fresh + word;
      around[word] = shifted(at, -1) | shifted(at, 1) | shifted(at, -atlas->stride) | shifted(at, atlas->stride);
    }
    memset(fresh, 0, (size_t)count * sizeof *fresh);
    for (int32_t i = 0; i < atlas->open_terrain_count; i++) {
      const uint32_t price = atlas->costs[atlas->open_terrains[i] + 1];
      if (price > (uint32_t)cost) continue;
      const uint64_t *cells = terrain_board(atlas, atlas->open_terrains[i]) + first;
      const uint64_t *near = around - (ptrdiff_t)(price - 1) * count;
      for (int32_t word = 0; word < count; word++) fresh[word] |= near[word] & cells[word] & ~closed[word];
    }
    for (int32_t word = 0; word < count; word++) {
      closed[word] |= fresh[word];
      list = list_cells(list, first + word, fresh[word] & ~world->occupied[first + word]);
    }
  }
  memset(fresh, 0, (size_t)count * sizeof *fresh);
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

static ALWAYS_INLINE WordPair spread(WordPair before, WordPair cells, WordPair after, int32_t stride) {
  return cells << 1 | cells >> 1 | cells << stride | cells >> stride | before >> 63 | before >> (64 - stride) |
         after << 63 | after << (64 - stride);
}

static ALWAYS_INLINE Window neighbours(Window cells, int32_t stride) {
  const WordPair middle = {cells.low[1], cells.high[0]};
  return (Window){spread((WordPair){0, cells.low[0]}, cells.low, middle, stride),
                  spread(middle, cells.high, (WordPair){cells.high[1], 0}, stride)};
}

/* The same flood in vector registers, for the usual move, which fits FLOOD_WORDS words. Past the end of a board it sees
 * other parts of the state, but no terrain lies there. */
static int32_t *flood_window(World *world, const Unit *unit, int32_t movement, int32_t first) {
  const Atlas *atlas = &world->atlas;
  const Blocking rule = world->atlas.rules.blocking;
  const Window occupied = window_at(world->occupied + first);
  const Window passed = rule == BLOCKING_ALL    ? (Window){{0}, {0}}
                        : rule == BLOCKING_NONE ? occupied
                                                : window_at(team_board(world, unit[FIELD_TEAM]) + first);
  const int32_t start = (unit[FIELD_CELL] >> 6) - first;
  const uint64_t bit = (uint64_t)1 << (unit[FIELD_CELL] & 63);
  static const uint64_t selectors[] = {0, 0, 0, UINT64_MAX, 0, 0, 0};
  Window fresh = window_at(selectors + FLOOD_WORDS - 1 - start);
  fresh = (Window){fresh.low & bit, fresh.high & bit};
  Window closed = {(occupied.low & ~passed.low) | fresh.low, (occupied.high & ~passed.high) | fresh.high};
  Window around[FLOOD_MOVEMENT];
  int32_t *restrict list = atlas->list + 1;
  for (uint32_t cost = 1; cost <= (uint32_t)movement; cost++) {
    around[cost - 1] = neighbours(fresh, atlas->stride);
    fresh = (Window){{0}, {0}};
    for (int32_t i = 0; i < atlas->open_terrain_count; i++) {
      const uint32_t price = atlas->costs[atlas->open_terrains[i] + 1];
      if (price > cost) continue;
      const Window cells = window_at(terrain_board(atlas, atlas->open_terrains[i]) + first);
      fresh.low |= around[cost - price].low & cells.low;
      fresh.high |= around[cost - price].high & cells.high;
    }
    fresh = (Window){fresh.low & ~closed.low, fresh.high & ~closed.high};
    closed = (Window){closed.low | fresh.low, closed.high | fresh.high};
    const Window stops = {fresh.low & ~occupied.low, fresh.high & ~occupied.high};
    list = list_cells(list_cells(list, first, stops.low[0]), first + 1, stops.low[1]);
    list = list_cells(list_cells(list, first + 2, stops.high[0]), first + 3, stops.high[1]);
  }
  return list;
}
#endif

static int32_t *flood(World *world, const Unit *unit, int32_t movement, int32_t first, int32_t count) {
#if HAS_VECTORS
  if (count <= FLOOD_WORDS && world->atlas.stride < 64) return flood_window(world, unit, movement, first);
#endif
  return flood_any(world, unit, movement, first, count);
}

void sk_flood_stops(World *world, const Unit *unit, int32_t movement) {
  Atlas *atlas = &world->atlas;
  const int32_t first = (int32_t)greater(unit[FIELD_CELL] - movement * atlas->stride, 0) >> 6;
  const int32_t count =
      (int32_t)lesser(((unit[FIELD_CELL] + movement * atlas->stride) >> 6) + 1, world->board_words) - first;
  const int32_t *end = flood(world, unit, movement, first, count);
  atlas->list_length = (int32_t)(end - atlas->list);
  world->work -= atlas->list_length + movement * count / 4;
}
