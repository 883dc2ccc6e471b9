#include "world/search.h"

#include <string.h>

/* A heap entry is an estimate above a cell. Each search takes two stamps: one for "seen", the next for "settled". */
enum { CELL_BITS = 17 };

static void heap_push(uint64_t *heap, int32_t size, uint64_t entry) {
  int32_t at = size;
  for (; at > 0 && heap[(at - 1) / 2] > entry; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

/* `size` is the size afterwards. */
static uint64_t heap_pop(uint64_t *heap, int32_t size) {
  const uint64_t top = heap[0];
  const uint64_t last = heap[size];
  int32_t at = 0;
  for (int32_t child = 1; child < size; child = 2 * at + 1) {
    child += heap[child + 1] < heap[child];
    if (last <= heap[child]) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = last;
  return top;
}

void sk_search_aim(const Atlas *atlas, Search *search, int32_t cell) {
  const int32_t across = half_column(atlas->grid, atlas->cells[cell]);
  const int32_t down = atlas->cells[cell].y;
  if (!search->is_aimed) search->left = search->top = INT32_MAX;
  search->is_aimed = true;
  search->left = (int32_t)lesser(search->left, across);
  search->right = (int32_t)greater(search->right, across);
  search->top = (int32_t)lesser(search->top, down);
  search->bottom = (int32_t)greater(search->bottom, down);
}

static ALWAYS_INLINE int64_t still_to_go(const Grid *grid, const Search *search, CellFacts cell) {
  if (!search->is_aimed) return 0;
  const int32_t column = half_column(grid, cell);
  const int64_t across = greater(0, greater(search->left - column, column - search->right));
  const int64_t down = greater(0, greater(search->top - cell.y, cell.y - search->bottom));
  return greater(0, steps_over(grid, (int32_t)across, (int32_t)down) - search->margin);
}

static ALWAYS_INLINE void queue_cell(Atlas *atlas, Search *search, int32_t cell, uint32_t cost) {
  const int64_t estimate = cost + still_to_go(atlas->grid, search, atlas->cells[cell]);
  if (estimate > search->bound) return;
  atlas->stamps[cell] = atlas->stamp;
  atlas->found[cell] = cost;
  /* Most steps of an aimed search keep their estimate, and those need no sorting. */
  if (estimate <= search->estimate) {
    atlas->stack[search->stack_size++] = cell;
  } else {
    heap_push(atlas->heap, search->heap_size++, (uint64_t)estimate << CELL_BITS | (uint64_t)cell);
  }
}

void sk_search_begin(Atlas *atlas, Search *search, const int32_t *origins, int32_t count) {
  if (atlas->stamp > UINT32_MAX - 4) {
    memset(atlas->stamps, 0, (size_t)atlas->cell_count * sizeof(uint32_t));
    memset(atlas->marks, 0, (size_t)atlas->cell_count * sizeof(uint32_t));
    atlas->stamp = 0;
  }
  atlas->stamp += 2;
  search->estimate = -1;
  search->heap_size = search->stack_size = search->visited = 0;
  for (int32_t i = 0; i < count; i++) {
    if (is_on_map(atlas, origins[i])) queue_cell(atlas, search, origins[i], 0);
  }
}

static int32_t take(Atlas *atlas, Search *search) {
  if (search->stack_size > 0) return atlas->stack[--search->stack_size];
  if (search->heap_size == 0) return 0;
  const uint64_t entry = heap_pop(atlas->heap, --search->heap_size);
  search->estimate = (int64_t)(entry >> CELL_BITS);
  return search->estimate > search->bound ? 0 : (int32_t)(entry & ((1U << CELL_BITS) - 1));
}

int32_t sk_search_next(Atlas *atlas, Search *search) {
  int32_t cell;
  do {
    cell = take(atlas, search);
    if (cell == 0) return 0;
  } while (is_settled(atlas, cell));
  atlas->stamps[cell] = atlas->stamp + 1;
  search->visited++;
  if (!leads_on(atlas, search, cell) || (!has_bit(atlas->open, cell) && atlas->found[cell] > 0)) return cell;

  const uint64_t *entered = search->ends_on_solid ? atlas->on_map : atlas->open;
  const uint32_t *stamps = atlas->stamps;
  const uint32_t stamp = atlas->stamp;
  const int32_t *offsets = atlas->offsets[atlas->cells[cell].y & 1];
  const int32_t directions = atlas->grid->direction_count;
  const int64_t so_far =
      (int64_t)atlas->found[cell] +
      (search->payment == PAY_LEAVING ? atlas->costs[atlas->cells[cell].terrain] : search->payment == PAY_STEPS);
  for (int32_t direction = 0; direction < directions; direction++) {
    const int32_t next = (int32_t)greater(cell + offsets[direction], 0);
    if (!has_bit(entered, next) || stamps[next] > stamp) continue;
    const int64_t entry = search->payment == PAY_ENTERING ? atlas->costs[atlas->cells[next].terrain] : 0;
    const uint32_t cost = (uint32_t)lesser(so_far + entry, UINT32_MAX - 1);
    if (stamps[next] == stamp && atlas->found[next] <= cost) continue;
    if (is_cornered(atlas, cell, direction) || (search->blocked && has_bit(search->blocked, next))) continue;
    queue_cell(atlas, search, next, cost);
  }
  return cell;
}
