/* Small helpers. */
#ifndef SKIRMISH_BASE_COMMON_H
#define SKIRMISH_BASE_COMMON_H

#include "base/platform.h"

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

static inline int64_t lesser(int64_t left, int64_t right) { return left < right ? left : right; }
static inline int64_t greater(int64_t left, int64_t right) { return left > right ? left : right; }
static inline int64_t clamped(int64_t value, int64_t low, int64_t high) { return lesser(greater(value, low), high); }
static inline bool is_index(int64_t value, int64_t count) { return value >= 0 && value < count; }
static inline bool fits_32_bits(int64_t value) { return value >= INT32_MIN && value <= INT32_MAX; }
static inline bool is_utf8_continuation(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

/* Of the least power of two that is at least `count`. */
static inline int32_t exponent_for(int64_t count) { return count > 1 ? highest_bit((uint64_t)count - 1) + 1 : 0; }

/* Wraps rather than being undefined, since only the compiler's own bytecode is known not to overflow here. */
static inline int64_t weighted(int64_t left, int64_t left_weight, int64_t right, int64_t right_weight) {
  return (int64_t)((uint64_t)left * (uint64_t)left_weight + (uint64_t)right * (uint64_t)right_weight);
}

/* Folds a value into a running hash. Stored formats depend on it. */
static inline uint64_t hash_step(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ hash >> 29;
}

#endif
