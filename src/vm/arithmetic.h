/* Sums and lookups that both interpreters make. */
#ifndef SKIRMISH_VM_ARITHMETIC_H
#define SKIRMISH_VM_ARITHMETIC_H

#include "bytecode/program.h"

/* Wraps rather than being undefined, since only the compiler's own bytecode is known not to overflow here. */
static inline int64_t weighted(int64_t left, int64_t left_weight, int64_t right, int64_t right_weight) {
  return (int64_t)((uint64_t)left * (uint64_t)left_weight + (uint64_t)right * (uint64_t)right_weight);
}

static inline int32_t number_at(const Encounter *encounter, int64_t table, int64_t index) {
  const uint64_t position = (uint64_t)table + (uint64_t)index;
  return position < (uint64_t)encounter->numbers.count ? encounter->numbers.rows[position] : 0;
}

#endif
