/* The cheapest ways themselves, cell by cell, where the rest of the world needs only what they cost. */
#ifndef SKIRMISH_WORLD_WAYS_H
#define SKIRMISH_WORLD_WAYS_H

#include "world/search.h"

/* Begins a search of where a unit may go within its movement, under the rule `blocking` and any zones of control. */
void sk_begin_walk(World *world, Search *search, const Unit *unit, int64_t movement);

/* Fills `atlas.list` with the cells of a move, after the unit's own and up to the goal, and gives its cost; or -1, with
 * an empty list, if no move ends there. Each step is to the first cell in reading order that keeps the way cheapest. */
int64_t sk_find_way(World *world, const Unit *unit, int64_t goal, int64_t movement);
/* Makes a board of the cells in `atlas.list`. */
void sk_listed_cells(World *world, uint64_t *board);
/* From a board of the rest of a way, takes out and gives the cell that follows `cell`, which may be solid by now. Gives
 * 0 at the end, or if a solid corner has come in between. */
int32_t sk_next_on_way(World *world, uint64_t *board, int64_t cell);

/* The index of the first listed cell from which it costs least, units aside, to get to one of `posts` that sees the
 * goal; or -1 if there is no way to any. No post may be more than `range` steps from the goal. */
int32_t sk_first_toward_sight(World *world, const uint64_t *posts, int32_t goal, int64_t range);

#endif
