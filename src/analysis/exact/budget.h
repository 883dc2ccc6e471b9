/* What an exploration may spend. Time is counted in effort, never by the clock, so that every machine gives up at the
 * same point. The first failure sticks, and the explorer stops when it next looks. */
#ifndef SKIRMISH_ANALYSIS_EXACT_BUDGET_H
#define SKIRMISH_ANALYSIS_EXACT_BUDGET_H

#include "skirmish.h"

/* Visiting an ordinary state costs this much. One unit takes a few nanoseconds. */
enum { EFFORT_PER_STATE = 64, EFFORT_PER_WORK = 4 };

/* Told every few milliseconds how many states' worth of effort has gone. If it returns false, the budget fails. */
typedef struct {
  bool (*look)(void *context, int64_t states); /* may be NULL */
  void *context;
} Watcher;

typedef struct {
  Watcher watcher;
  int64_t next_look;
  sk_allocator allocator;
  sk_status status; /* SK_OK, SK_ERROR_LIMIT or SK_ERROR_MEMORY */
  int64_t effort, effort_limit;
  int64_t bytes, byte_limit;
} Budget;

/* It allocates from libc, unless its allocator is changed. */
Budget budget_for(int64_t max_states);
/* Whether that much more effort would still be within the limit. If not, the budget fails. */
bool budget_allows(Budget *budget, int64_t effort);
/* The same, and counts the effort as spent. */
bool budget_spend(Budget *budget, int64_t effort);
/* Counts memory that is held elsewhere or, if negative, has been given back. */
bool budget_hold(Budget *budget, int64_t bytes);

/* Zeroed. NULL if the budget fails. */
void *budget_allocate(Budget *budget, size_t size);
/* Returns the array with room for `needed` elements, or NULL and leaves it as it was. */
void *budget_grow(Budget *budget, void *array, size_t needed, size_t *capacity, size_t element_size);
void budget_release(Budget *budget, void *block, size_t size);
/* For a block that lasts about as long as the budget, whose bytes need not be counted back. */
static inline void budget_free(Budget *budget, void *block) { budget_release(budget, block, 0); }

#endif
