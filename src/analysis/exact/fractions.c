/* Arithmetic on probabilities in GMP's integers. */
#include "analysis/exact/fractions.h"

#include "base/platform.h"

static mpz_ptr numerator_of(const Weight *weight) { return mpq_numref((mpq_ptr)weight->fraction); }
static mpz_ptr denominator_of(const Weight *weight) { return mpq_denref((mpq_ptr)weight->fraction); }

/* From GMP's own allocator, so that running out of memory ends in one way. */
static void init(Weight *weight) {
  void *(*allocate)(size_t);
  mp_get_memory_functions(&allocate, NULL, NULL);
  weight->fraction = allocate(sizeof(mpq_t));
  mpq_init(weight->fraction);
}

static void clear(Weight *weight) {
  void (*release)(void *, size_t);
  mp_get_memory_functions(NULL, NULL, &release);
  mpq_clear(weight->fraction);
  release(weight->fraction, sizeof(mpq_t));
}

/* GMP takes its small operands as long, which has only 32 bits on Windows and in WebAssembly. */
static void set_integer(mpz_t result, int64_t value) {
  const uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  mpz_import(result, 1, 1, sizeof size, 0, 0, &size);
  if (value < 0) mpz_neg(result, result);
}

static void set_ratio(Weight *weight, int64_t numerator, int64_t denominator) {
  set_integer(numerator_of(weight), numerator);
  set_integer(denominator_of(weight), denominator);
}

static void add(Weight *sum, const Weight *addend) {
  mpq_srcptr part = addend->fraction;
  mpz_ptr numerator = numerator_of(sum), denominator = denominator_of(sum);
  if (mpz_sgn(numerator) == 0) {
    mpz_set(numerator, mpq_numref(part));
    mpz_set(denominator, mpq_denref(part));
  } else if (mpz_cmp(denominator, mpq_denref(part)) == 0) {
    mpz_add(numerator, numerator, mpq_numref(part));
  } else {
    mpz_t common, factor;
    mpz_inits(common, factor, NULL);
    mpz_gcd(common, denominator, mpq_denref(part));
    mpz_divexact(factor, mpq_denref(part), common);
    mpz_divexact(common, denominator, common);
    mpz_mul(numerator, numerator, factor);
    mpz_mul(denominator, denominator, factor);
    mpz_addmul(numerator, mpq_numref(part), common);
    mpz_clears(common, factor, NULL);
  }
}

static void multiply(Weight *product, const Weight *left, const Weight *right) {
  mpz_mul(numerator_of(product), numerator_of(left), numerator_of(right));
  mpz_mul(denominator_of(product), denominator_of(left), denominator_of(right));
}

static void reduce(Weight *weight) { mpq_canonicalize(weight->fraction); }

static int64_t words(const Weight *weight) {
  enum { OVERHEAD_WORDS = 6 };
  return (int64_t)(mpz_size(numerator_of(weight)) + mpz_size(denominator_of(weight))) + OVERHEAD_WORDS;
}

static double estimate(const Weight *weight) { return mpq_get_d(weight->fraction); }

/* The ways for n dice of s sides to come to k above their least are the coefficients c[k] of ((1 - x^s) / (1 - x))^n.
 * Differentiating that gives each from three earlier ones, which is n times less work than adding one die at a time:
 *
 *   (k + 1) c[k + 1] = (k + n) c[k] - (n s + s - 1 - k) c[k + 1 - s] + (n s - n + s - k) c[k - s]
 *
 * `recent` is a ring of the last s + 1 coefficients, which starts as zeros. */
static void convolve(int64_t n, int64_t s, mpz_t *recent, Weight *sums, int64_t length) {
  const int64_t ring = s + 1;
  mpz_t total;
  mpz_init(total);
  mpz_ui_pow_ui(total, (unsigned long)s, (unsigned long)n);
  mpz_set_ui(recent[0], 1);
  for (int64_t k = 0; k < length; k++) {
    init(&sums[k]);
    mpq_set_num(sums[k].fraction, recent[k % ring]);
    mpq_set_den(sums[k].fraction, total);
    mpz_ptr next = recent[(k + 1) % ring]; /* it holds c[k - s] so far */
    mpz_mul_ui(next, next, (unsigned long)(n * s - n + s - k));
    mpz_addmul_ui(next, recent[k % ring], (unsigned long)(k + n));
    mpz_submul_ui(next, recent[(k + 2) % ring], (unsigned long)(n * s + s - 1 - k));
    mpz_divexact_ui(next, next, (unsigned long)(k + 1));
  }
  mpz_clear(total);
}

static bool dice(Budget *budget, int64_t count, int64_t sides, Weight *sums, int64_t length) {
  const int64_t ring = sides + 1, size = count * (highest_bit((uint64_t)sides) + 1) / 64 + 4;
  if (!budget_spend(budget, length * size) || !budget_hold(budget, (ring + 2 * length) * size * 8)) return false;
  mpz_t *recent = budget_allocate(budget, (size_t)ring * sizeof *recent);
  if (!recent) return false;
  for (int64_t i = 0; i < ring; i++) mpz_init(recent[i]);
  convolve(count, sides, recent, sums, length);
  for (int64_t i = 0; i < ring; i++) mpz_clear(recent[i]);
  budget_release(budget, recent, (size_t)ring * sizeof *recent);
  budget_hold(budget, -ring * size * 8);
  return true;
}

const Fractions FRACTIONS = {init, clear, set_ratio, add, multiply, reduce, words, estimate, dice};

void weight_get(const Fractions *exact, const Weight *weight, mpq_t result) {
  if (exact) {
    mpq_set_num(result, numerator_of(weight));
    mpq_set_den(result, denominator_of(weight));
    mpq_canonicalize(result);
  } else {
    mpq_set_d(result, weight->approximate);
  }
}

void rational_set(mpq_t result, Fraction value) {
  set_ratio(&(Weight){.fraction = result}, value.numerator, value.denominator);
  mpq_canonicalize(result);
}
