/* Lines between cells, and what they let a unit see. */
#ifndef SKIRMISH_WORLD_SIGHT_H
#define SKIRMISH_WORLD_SIGHT_H

#include "world/world.h"

/* Makes a board of the cells after `from`, up to and including `to`. It is empty if either is off the map. */
void sk_line_cells(World *world, uint64_t *board, int64_t from, int64_t to);
/* True with no map, and false if either is off it. */
bool sk_sees(World *world, int64_t from, int64_t to);

#endif
