/* Counts an exploration's effort and memory against limits that grow with --max-states. */
#include "analysis/exact/budget.h"

#include "base/memory.h"

enum { BYTES_PER_STATE = 32, LEAST_BYTES = 256 << 20, EFFORT_BETWEEN_LOOKS = 1 << 21 };

Budget budget_for(int64_t max_states) {
  const int64_t most = INT64_MAX / 4 / EFFORT_PER_STATE;
  const int64_t states = max_states < most ? max_states : most;
  const int64_t bytes = states * BYTES_PER_STATE;
  return (Budget){.allocator = sk_allocator_or_default(NULL),
                  .effort_limit = states * EFFORT_PER_STATE,
                  .byte_limit = bytes > LEAST_BYTES ? bytes : LEAST_BYTES};
}

static bool require(Budget *budget, bool condition, sk_status failure) {
  if (!condition && budget->status == SK_OK) budget->status = failure;
  return budget->status == SK_OK;
}

bool budget_allows(Budget *budget, int64_t effort) {
  const Watcher *watcher = &budget->watcher;
  if (watcher->look && budget->effort >= budget->next_look) {
    budget->next_look = budget->effort + EFFORT_BETWEEN_LOOKS;
    require(budget, watcher->look(watcher->context, budget->effort / EFFORT_PER_STATE), SK_ERROR_LIMIT);
  }
  return require(budget, effort <= budget->effort_limit - budget->effort, SK_ERROR_LIMIT);
}

bool budget_spend(Budget *budget, int64_t effort) {
  if (!budget_allows(budget, effort)) return false;
  budget->effort += effort;
  return true;
}

bool budget_hold(Budget *budget, int64_t bytes) {
  budget->bytes += bytes;
  return require(budget, budget->bytes <= budget->byte_limit, SK_ERROR_LIMIT);
}

void *budget_allocate(Budget *budget, size_t size) {
  if (!budget_hold(budget, (int64_t)size)) return NULL;
  void *block = sk_allocate_zeroed(&budget->allocator, size);
  require(budget, block != NULL, SK_ERROR_MEMORY);
  return block;
}

void *budget_grow(Budget *budget, void *array, size_t needed, size_t *capacity, size_t element_size) {
  if (needed <= *capacity) return array;
  const size_t larger = needed + *capacity / 2;
  if (!budget_hold(budget, (int64_t)((larger - *capacity) * element_size))) return NULL;
  void *grown = budget->allocator.resize(budget->allocator.context, array, larger * element_size);
  if (require(budget, grown != NULL, SK_ERROR_MEMORY)) *capacity = larger;
  return grown;
}

void budget_release(Budget *budget, void *block, size_t size) {
  if (block) budget->bytes -= (int64_t)size;
  sk_release(&budget->allocator, block);
}
