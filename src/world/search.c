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

static int64_t still_to_go(const Search *search, CellFacts cell) {
  if (!search->is_aimed) return 0;
  return greater(0, greater(search->left - cell.x, cell.x - search->right)) +
         greater(0, greater(search->top - cell.y, cell.y - search->bottom));
}

static inline void offer_cell(Atlas *atlas, Search *search, int32_t cell, int64_t cost) {
  cost = lesser(cost, UINT32_MAX - 1);
  if (atlas->stamps[cell] >= atlas->stamp && atlas->found[cell] <= cost) return;
  const int64_t estimate = cost + still_to_go(search, atlas->cells[cell]);
  if (estimate > search->bound || atlas->stamps[cell] > atlas->stamp) return;
  atlas->stamps[cell] = atlas->stamp;
  atlas->found[cell] = (uint32_t)cost;
  /* Most steps of an aimed search keep their estimate, and those need no sorting. */
  if (estimate <= search->estimate) {
    atlas->stack[search->stack_size++] = cell;
  } else {
    heap_push(atlas->heap, search->heap_size++, (uint64_t)estimate << CELL_BITS | (uint64_t)cell);
  }
}

void sk_search_begin(Atlas *atlas, Search *search, int32_t origin) {
  if (atlas->stamp > UINT32_MAX - 4) {
    memset(atlas->stamps, 0, (size_t)atlas->cell_count * sizeof(uint32_t));
    memset(atlas->marks, 0, (size_t)atlas->cell_count * sizeof(uint32_t));
    atlas->stamp = 0;
  }
  atlas->stamp += 2;
  search->estimate = -1;
  search->heap_size = search->stack_size = search->visited = 0;
  if (is_on_map(atlas, origin)) offer_cell(atlas, search, origin, 0);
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
  } while (atlas->stamps[cell] > atlas->stamp);
  atlas->stamps[cell] = atlas->stamp + 1;
  search->visited++;

  const int32_t neighbours[] = {cell - atlas->stride, cell - 1, cell + 1, cell + atlas->stride};
  for (int32_t side = 0; side < COUNT_OF(neighbours); side++) {
    const int32_t next = neighbours[side];
    if (!has_bit(atlas->open, next) || (search->blocked && has_bit(search->blocked, next))) continue;
    const int32_t paid = search->payment == PAY_ENTERING ? next : cell;
    const int64_t step = search->payment == PAY_STEPS ? 1 : atlas->costs[atlas->cells[paid].terrain];
    offer_cell(atlas, search, next, atlas->found[cell] + step);
  }
  return cell;
}
