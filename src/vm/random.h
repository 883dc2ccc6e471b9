/* The dice: xoshiro256** seeded by SplitMix64, both by Blackman and Vigna. A seed must replay the same fight in every
 * release, so how each draw consumes words is part of the format. A draw with one outcome consumes none. */
#ifndef SKIRMISH_VM_RANDOM_H
#define SKIRMISH_VM_RANDOM_H

#include "base/common.h"
#include "base/fraction.h"

typedef struct {
  uint64_t words[4];
} Generator;

static inline void generator_seed(Generator *generator, uint64_t seed) {
  for (int32_t i = 0; i < COUNT_OF(generator->words); i++) {
    uint64_t mixed = seed += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    generator->words[i] = mixed ^ mixed >> 31;
  }
}

static inline uint64_t rotate_left(uint64_t value, int32_t bits) { return value << bits | value >> (64 - bits); }

/* The next word, without consuming it. */
static ALWAYS_INLINE uint64_t generator_peek(const Generator *generator) {
  return rotate_left(generator->words[1] * 5, 7) * 9;
}

static ALWAYS_INLINE uint64_t generator_next(Generator *generator) {
  uint64_t *words = generator->words;
  const uint64_t result = generator_peek(generator);
  const uint64_t second = words[1];
  const uint64_t third = words[2] ^ words[0];
  words[1] = second ^ third;
  words[2] = third ^ second << 17;
  forget_loads();
  const uint64_t fourth = words[3] ^ second;
  words[0] ^= fourth;
  words[3] = rotate_left(fourth, 45);
  return result;
}

/* Uniform in 0..count-1, by Lemire's rejection. A count of 0 stands for 2^64. */
static ALWAYS_INLINE uint64_t generator_below(Generator *generator, uint64_t count) {
  if (UNLIKELY(count <= 1)) return count == 1 ? 0 : generator_next(generator);
  for (;;) {
    const Wide scaled = unsigned_product(generator_next(generator), count);
    if (!UNLIKELY(wide_low(scaled) < count) || wide_low(scaled) >= (0 - count) % count) return wide_high(scaled);
  }
}

/* Whether a uniform real falls below numerator / denominator, which is strictly between 0 and 1. The words are its
 * digits, so the answer does not depend on whether the fraction is in lowest terms. */
static ALWAYS_INLINE bool generator_chance(Generator *generator, uint64_t numerator, uint64_t denominator) {
  for (;;) {
    const Wide scaled = unsigned_product(generator_next(generator), denominator);
    const uint64_t whole = wide_high(scaled);
    const uint64_t rest = wide_low(scaled);
    if (!UNLIKELY(rest > 0 - denominator) || whole != numerator - 1) return whole < numerator;
    numerator = 0 - rest;
  }
}

static ALWAYS_INLINE int64_t generator_between(Generator *generator, int64_t low, int64_t high) {
  return (int64_t)((uint64_t)low + generator_below(generator, (uint64_t)high - (uint64_t)low + 1));
}

static ALWAYS_INLINE int64_t generator_dice(Generator *generator, int64_t count, int64_t sides) {
  int64_t sum = count;
  for (int64_t die = 0; die < count; die++) sum += (int64_t)generator_below(generator, (uint64_t)sides);
  return sum;
}

#endif
