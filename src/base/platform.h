/* Every compiler extension that the libraries use, each with a fallback in plain C11, which -DSK_PLAIN_C selects on any
 * compiler. Arithmetic past 64 bits is in wide.h, and the compiler's calls to the system in disk.h. */
#ifndef SKIRMISH_BASE_PLATFORM_H
#define SKIRMISH_BASE_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__GNUC__) && !defined(SK_PLAIN_C)
#define HAS_EXTENSIONS 1
#else
#define HAS_EXTENSIONS 0
#endif

/* ---- Hints, which never change a result ---- */

#if HAS_EXTENSIONS
#define ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TRAP() __builtin_trap()
#define ASSUME_UNREACHABLE() __builtin_unreachable()
/* Stops the branch that it stands in from becoming a conditional move. */
#define KEEP_BRANCH() __asm__ volatile("")
/* Makes the compiler forget how it came by a value, so that it does not keep what that was made from. */
#define FORGET_ORIGIN(value) __asm__("" : "+r"(value))
/* For hot code that is short of machine registers, where loading a value again is cheaper than keeping it. */
static inline ATTRIBUTE(always_inline) void forget_loads(void) { __asm__ volatile("" ::: "memory"); }
#else
#define ATTRIBUTE(...)
#define UNLIKELY(condition) (!!(condition))
#define TRAP() abort()
#define ASSUME_UNREACHABLE() abort()
#define KEEP_BRANCH() (void)0
#define FORGET_ORIGIN(value) (void)0
static inline void forget_loads(void) {}
#endif

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_DIALECT __MINGW_PRINTF_FORMAT
#else
#define PRINTF_DIALECT printf
#endif

#define ALWAYS_INLINE inline ATTRIBUTE(always_inline)
#define OUT_OF_LINE ATTRIBUTE(noinline)
#define RARELY_RUN ATTRIBUTE(cold)
#define FALL_THROUGH ATTRIBUTE(fallthrough)
#define MAYBE_UNUSED ATTRIBUTE(unused)
#define NEVER_NULL ATTRIBUTE(returns_nonnull)
#define PRINTF_LIKE(format_position) ATTRIBUTE(format(PRINTF_DIALECT, (format_position), (format_position) + 1))
#define VPRINTF_LIKE(format_position) ATTRIBUTE(format(PRINTF_DIALECT, (format_position), 0))

/* ---- Assertions, live only with -DSK_ASSERTIONS ---- */

/* They state what the code guarantees, never what input ought to be. Otherwise a condition is not evaluated, and
 * reaching UNREACHABLE() is undefined. */
#ifdef SK_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#define UNREACHABLE() (assert(!"unreachable"), TRAP())
#else
#define ASSERT(condition) (void)sizeof(!(condition))
#define UNREACHABLE() ASSUME_UNREACHABLE()
#endif

/* ---- Addresses of labels ---- */

/* WebAssembly can only jump through a switch. USES_LABEL_ADDRESSES goes before a function that may take them. */
#if HAS_EXTENSIONS && !defined(__wasm__) && !defined(SK_PORTABLE_DISPATCH)
#define HAS_LABEL_ADDRESSES 1
#define USES_LABEL_ADDRESSES __extension__
#else
#define HAS_LABEL_ADDRESSES 0
#define USES_LABEL_ADDRESSES
#endif

/* A sanitizer would take many minutes over a very large function, so it is given only the parts, each on its own. */
#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    HAS_FEATURE(address_sanitizer) || HAS_FEATURE(thread_sanitizer) || HAS_FEATURE(undefined_behavior_sanitizer)
#define GIANT OUT_OF_LINE ATTRIBUTE(no_sanitize("address", "undefined"))
#define PART_OF_A_GIANT OUT_OF_LINE
#else
#define GIANT OUT_OF_LINE
#define PART_OF_A_GIANT ALWAYS_INLINE
#endif

/* Whether the C compiler can tell the value, if it can tell that. */
#if HAS_EXTENSIONS
#define IS_CONSTANT(value) __builtin_constant_p(value)
#else
#define IS_CONSTANT(value) false
#endif

/* ---- Vectors ---- */

/* Lanes is LANE_COUNT 32-bit integers that operators act on together, and LANE_MASK(comparison) is -1 in each lane
 * where the comparison holds. WordPair is two 64-bit words, and exists only with HAS_VECTORS. */
#if HAS_EXTENSIONS && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__wasm__))
#define HAS_VECTORS 1
typedef int32_t Lanes ATTRIBUTE(vector_size(16), aligned(4), may_alias);
typedef uint64_t WordPair ATTRIBUTE(vector_size(16), aligned(8), may_alias);
#define LANE_MASK(comparison) (comparison)
#define LANE_NUMBERS ((Lanes){0, 1, 2, 3})
#else
#define HAS_VECTORS 0
typedef int32_t Lanes;
#define LANE_MASK(comparison) (-(comparison))
#define LANE_NUMBERS 0
#endif
enum { LANE_COUNT = sizeof(Lanes) / 4 };

/* ---- Bits, and arithmetic that reports overflow ---- */

/* lowest_bit and highest_bit give the position of a set bit, of which there must be one. Each *_overflows stores the
 * wrapped result. */
#if HAS_EXTENSIONS
static ALWAYS_INLINE int32_t lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static ALWAYS_INLINE int32_t highest_bit(uint64_t bits) { return 63 ^ __builtin_clzll(bits); }

static ALWAYS_INLINE bool sum_overflows(int64_t left, int64_t right, int64_t *result) {
  return __builtin_add_overflow(left, right, result);
}

static ALWAYS_INLINE bool difference_overflows(int64_t left, int64_t right, int64_t *result) {
  return __builtin_sub_overflow(left, right, result);
}
#else
static inline int32_t highest_bit(uint64_t bits) {
  int32_t position = 0;
  for (int32_t half = 32; half > 0; half /= 2) position += bits >> (position + half) ? half : 0;
  return position;
}

static inline int32_t lowest_bit(uint64_t bits) { return highest_bit(bits & (0 - bits)); }

static inline bool sum_overflows(int64_t left, int64_t right, int64_t *result) {
  *result = (int64_t)((uint64_t)left + (uint64_t)right);
  return ((left ^ *result) & (right ^ *result)) < 0;
}

static inline bool difference_overflows(int64_t left, int64_t right, int64_t *result) {
  *result = (int64_t)((uint64_t)left - (uint64_t)right);
  return ((left ^ right) & (left ^ *result)) < 0;
}
#endif

/* On 32 bits, Clang's built-in can call a routine that GCC's support library lacks. */
#if HAS_EXTENSIONS && defined(__SIZEOF_INT128__)
static ALWAYS_INLINE bool product_overflows(int64_t left, int64_t right, int64_t *result) {
  return __builtin_mul_overflow(left, right, result);
}
#else
static inline bool product_overflows(int64_t left, int64_t right, int64_t *result) {
  *result = (int64_t)((uint64_t)left * (uint64_t)right);
  return left == -1 ? right == INT64_MIN : left != 0 && *result / left != right;
}
#endif

#endif
