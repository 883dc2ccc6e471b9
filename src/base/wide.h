/* Arithmetic past 64 bits. The libraries go through these functions, so that they compile where there is no 128-bit
 * type. The command needs that type, and may use operators on Wide and UnsignedWide. */
#ifndef SKIRMISH_BASE_WIDE_H
#define SKIRMISH_BASE_WIDE_H

#include "base/platform.h"

/* The upper half of a product, from products of 32 bits. */
static ALWAYS_INLINE uint64_t high_product(uint64_t left, uint64_t right) {
  const uint64_t first = (left >> 32) * (uint32_t)right + ((uint64_t)(uint32_t)left * (uint32_t)right >> 32);
  const uint64_t second = (uint32_t)left * (right >> 32) + (uint32_t)first;
  return (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32);
}

#if HAS_EXTENSIONS && defined(__SIZEOF_INT128__)
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static ALWAYS_INLINE Wide wide_from(int64_t value) { return value; }
static ALWAYS_INLINE uint64_t wide_low(Wide value) { return (uint64_t)value; }
static ALWAYS_INLINE uint64_t wide_high(Wide value) { return (uint64_t)((UnsignedWide)value >> 64); }
static ALWAYS_INLINE Wide wide_join(uint64_t high, uint64_t low) { return (Wide)((UnsignedWide)high << 64 | low); }
static ALWAYS_INLINE Wide wide_sum(Wide left, Wide right) { return left + right; }
static ALWAYS_INLINE Wide wide_difference(Wide left, Wide right) { return left - right; }
static ALWAYS_INLINE Wide wide_product(int64_t left, int64_t right) { return (Wide)left * right; }
static ALWAYS_INLINE Wide wide_quotient(Wide left, Wide right) { return left / right; }
static ALWAYS_INLINE Wide wide_remainder(Wide left, Wide right) { return left % right; }
static ALWAYS_INLINE bool wide_is_less(Wide left, Wide right) { return left < right; }

/* Only the bits of the result mean anything, not its sign. */
static ALWAYS_INLINE Wide unsigned_product(uint64_t left, uint64_t right) {
#ifdef __wasm__
  return wide_join(high_product(left, right), left * right); /* the operator would be a call */
#else
  return (Wide)((UnsignedWide)left * right);
#endif
}

/* The 64 bits that start at `shift`, which is below 64. */
static ALWAYS_INLINE uint64_t wide_bits_at(Wide value, int32_t shift) {
  return (uint64_t)((UnsignedWide)value >> shift);
}

#else
/* Two's complement. */
typedef struct {
  uint64_t high, low;
} Wide;

static inline Wide wide_from(int64_t value) { return (Wide){value < 0 ? UINT64_MAX : 0, (uint64_t)value}; }
static inline uint64_t wide_low(Wide value) { return value.low; }
static inline uint64_t wide_high(Wide value) { return value.high; }
static inline Wide wide_join(uint64_t high, uint64_t low) { return (Wide){high, low}; }

static inline Wide wide_sum(Wide left, Wide right) {
  return (Wide){left.high + right.high + (left.low + right.low < left.low), left.low + right.low};
}

static inline Wide wide_difference(Wide left, Wide right) {
  return (Wide){left.high - right.high - (left.low < right.low), left.low - right.low};
}

static inline bool wide_is_less(Wide left, Wide right) {
  return left.high != right.high ? (int64_t)left.high < (int64_t)right.high : left.low < right.low;
}

static inline Wide unsigned_product(uint64_t left, uint64_t right) {
  return (Wide){high_product(left, right), left * right};
}

static inline Wide wide_product(int64_t left, int64_t right) {
  Wide product = unsigned_product((uint64_t)left, (uint64_t)right);
  product.high -= (left < 0 ? (uint64_t)right : 0) + (right < 0 ? (uint64_t)left : 0);
  return product;
}

static inline uint64_t wide_bits_at(Wide value, int32_t shift) {
  return value.low >> shift | value.high << 1 << (63 - shift);
}

static inline Wide wide_negated_if(bool condition, Wide value) {
  return condition ? wide_difference(wide_from(0), value) : value;
}

/* Rounds towards zero, as C does. Neither operand may be -2^127. */
static inline Wide wide_divide(Wide left, Wide right, Wide *remainder) {
  Wide quotient = wide_negated_if(left.high >> 63, left);
  const Wide divisor = wide_negated_if(right.high >> 63, right);
  Wide rest = {0, 0};
  /* The dividend's bits leave `quotient` at the top as the quotient's own come in at the bottom. */
  for (int32_t bit = 0; bit < 128; bit++) {
    rest = wide_sum(rest, rest);
    rest.low |= quotient.high >> 63;
    quotient = wide_sum(quotient, quotient);
    const Wide reduced = wide_difference(rest, divisor);
    if (reduced.high >> 63) continue;
    rest = reduced;
    quotient.low |= 1;
  }
  *remainder = wide_negated_if(left.high >> 63, rest);
  return wide_negated_if((left.high ^ right.high) >> 63, quotient);
}

static inline Wide wide_quotient(Wide left, Wide right) { return wide_divide(left, right, &left); }

static inline Wide wide_remainder(Wide left, Wide right) {
  (void)wide_divide(left, right, &left);
  return left;
}
#endif

static inline bool wide_is_zero(Wide value) { return (wide_high(value) | wide_low(value)) == 0; }
static inline bool wide_is_negative(Wide value) { return wide_high(value) >> 63; }
static inline bool wide_fits(Wide value) { return wide_high(value) == 0 - (wide_low(value) >> 63); }
static inline Wide wide_negation(Wide value) { return wide_difference(wide_from(0), value); }

/* The product, or the end of the 64-bit range that it lies beyond. */
static inline int64_t saturated_product(int64_t left, int64_t right) {
  int64_t product;
  if (!product_overflows(left, right, &product)) return product;
  return (left < 0) != (right < 0) ? INT64_MIN : INT64_MAX;
}

#endif
