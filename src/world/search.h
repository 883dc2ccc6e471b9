/* One search serves every question about the map: Dijkstra's, or A* when it is given a box to aim at. */
#ifndef SKIRMISH_WORLD_SEARCH_H
#define SKIRMISH_WORLD_SEARCH_H

#include "world/world.h"

typedef enum {
  PAY_STEPS,    /* 1 for each step */
  PAY_ENTERING, /* the way out from the origin */
  PAY_LEAVING   /* the way back to the origin */
} Payment;

typedef struct {
  Payment payment;
  const uint64_t *blocked;   /* cells to avoid besides the solid ones, or NULL */
  const uint64_t *dead_ends; /* cells that no way leads on from, unless it starts there; or NULL */
  bool ends_on_solid;        /* solid cells are such dead ends, and not avoided */
  int64_t bound;             /* no cell whose estimate is higher is visited */
  bool is_aimed;
  int32_t left, top, right, bottom; /* across, in half cells */
  int32_t margin;                   /* steps short of the box that will do */

  int64_t estimate; /* of the latest cell */
  int32_t heap_size, stack_size;
  int32_t visited;
} Search;

/* Aims at a cell, as well as at any that it was aimed at before. Only before the first cell is taken. */
void sk_search_aim(const Atlas *atlas, Search *search, int32_t cell);
/* Starts from all of the origins at once, which must differ. */
void sk_search_begin(Atlas *atlas, Search *search, const int32_t *origins, int32_t count);
/* The next cell, whose cost is then in `atlas->found`, or 0. Unless aimed, cells come by cost, then in reading order.
 */
int32_t sk_search_next(Atlas *atlas, Search *search);

static inline bool is_settled(const Atlas *atlas, int32_t cell) { return atlas->stamps[cell] > atlas->stamp; }

/* For a cell that the search has settled. */
static inline bool leads_on(const Atlas *atlas, const Search *search, int32_t cell) {
  return !search->dead_ends || !has_bit(search->dead_ends, cell) || atlas->found[cell] == 0;
}

#endif
