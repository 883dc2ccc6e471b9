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
  const uint64_t *blocked; /* cells to avoid besides the solid ones, or NULL */
  int64_t bound;           /* no cell whose estimate is higher is visited */
  bool is_aimed;
  int32_t left, top, right, bottom;

  int64_t estimate; /* of the latest cell */
  int32_t heap_size, stack_size;
  int32_t visited;
} Search;

void sk_search_begin(Atlas *atlas, Search *search, int32_t origin);
/* The next cell, whose cost is then in `atlas->found`, or 0. Unless aimed, cells come by cost, then in reading order.
 */
int32_t sk_search_next(Atlas *atlas, Search *search);

#endif
