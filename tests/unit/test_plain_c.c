/* The fallbacks of platform.h and wide.h, against the extensions that they stand in for. */
#define SK_PLAIN_C
#include "base/wide.h"
#include "host.h"

__extension__ typedef __int128 Native;
__extension__ typedef unsigned __int128 UnsignedNative;

enum { EDGE_COUNT = 64 * 8 };

/* Every power of two, its neighbours and a mixed value of its size, with either sign. */
static int64_t edge(int32_t index) {
  const int32_t power = index / 8;
  const uint64_t size =
      index % 4 == 3 ? 0x9E3779B97F4A7C15U >> power : ((uint64_t)1 << power) + (uint64_t)(index % 4) - 1;
  return (int64_t)(index & 4 ? 0 - size : size);
}

static bool equal(Wide wide, Native native) {
  return wide_low(wide) == (uint64_t)native && wide_high(wide) == (uint64_t)((UnsignedNative)native >> 64);
}

static bool overflow_agrees(int64_t left, int64_t right) {
  int64_t ours, theirs;
  return sum_overflows(left, right, &ours) == __builtin_add_overflow(left, right, &theirs) && ours == theirs &&
         difference_overflows(left, right, &ours) == __builtin_sub_overflow(left, right, &theirs) && ours == theirs &&
         product_overflows(left, right, &ours) == __builtin_mul_overflow(left, right, &theirs) && ours == theirs;
}

static bool wide_agrees(int64_t left, int64_t right, int64_t third) {
  const Wide first = wide_product(left, right), second = wide_product(right, third);
  const Native one = (Native)left * right, other = (Native)right * third;
  return equal(first, one) && equal(wide_difference(first, second), one - other) &&
         equal(wide_sum(first, wide_from(third)), one + third) && wide_is_less(first, second) == (one < other) &&
         wide_fits(first) == (one == (int64_t)one) &&
         wide_bits_at(first, (int32_t)(third & 63)) == (uint64_t)(one >> (third & 63)) &&
         equal(unsigned_product((uint64_t)left, (uint64_t)right),
               (Native)((UnsignedNative)(uint64_t)left * (uint64_t)right)) &&
         (other == 0 ||
          (equal(wide_quotient(first, second), one / other) && equal(wide_remainder(first, second), one % other)));
}

START_TEST(arithmetic_agrees_at_every_edge) {
  for (int32_t i = 0; i < EDGE_COUNT; i++) {
    for (int32_t j = 0; j < EDGE_COUNT; j++) {
      if (!overflow_agrees(edge(i), edge(j))) ck_abort_msg("overflow differs on edges %d and %d", i, j);
      if ((i + j) % 7 == 0 && !wide_agrees(edge(i), edge(j), edge((i * 31 + j) % EDGE_COUNT)))
        ck_abort_msg("wide arithmetic differs on edges %d and %d", i, j);
    }
  }
}
END_TEST

START_TEST(bits_are_found_where_they_are) {
  for (int32_t i = 0; i < EDGE_COUNT; i++) {
    const uint64_t bits = (uint64_t)edge(i);
    if (bits == 0) continue;
    ck_assert_int_eq(lowest_bit(bits), __builtin_ctzll(bits));
    ck_assert_int_eq(highest_bit(bits), 63 - __builtin_clzll(bits));
  }
}
END_TEST

Suite *test_suite(void) {
  const TTest *tests[] = {arithmetic_agrees_at_every_edge, bits_are_found_where_they_are, NULL};
  return suite_of("plain C", tests, NULL, NULL);
}
