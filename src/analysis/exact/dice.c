/* The ways for n dice of s sides to come to k above their least are the coefficients c[k] of ((1 - x^s) / (1 - x))^n.
 * Differentiating that gives each from three earlier ones, which is n times less work than adding one die at a time:
 *
 *   (k + 1) c[k + 1] = (k + n) c[k] - (n s + s - 1 - k) c[k + 1 - s] + (n s - n + s - k) c[k - s] */
#include "analysis/exact/dice.h"

static int64_t half_of(int64_t outcomes) { return (outcomes + 1) / 2; }

DiceCache dice_cache_new(Budget *budget, bool exact) {
  return (DiceCache){exact, dictionary_new(budget, sizeof(DiceSum))};
}

void dice_cache_free(DiceCache *cache) {
  for (DiceSum *sum = NULL; (sum = dictionary_next(&cache->sums, sum));) {
    const int64_t half = half_of(sum->outcomes);
    for (int64_t k = 0; k < half; k++) weight_clear(cache->exact, &sum->lower_half[k]);
    budget_release(cache->sums.budget, sum->lower_half, (size_t)half * sizeof(Weight));
  }
  dictionary_clear(&cache->sums);
}

/* `recent` is a ring of the last s + 1 coefficients, which starts as zeros. */
static void convolve(bool exact, int64_t n, int64_t s, mpz_t *recent, const DiceSum *sum) {
  const int64_t ring = s + 1;
  mpz_t total;
  mpz_init(total);
  mpz_ui_pow_ui(total, (unsigned long)s, (unsigned long)n);
  mpz_set_ui(recent[0], 1);
  for (int64_t k = 0; k < half_of(sum->outcomes); k++) {
    weight_init(exact, &sum->lower_half[k]);
    weight_set(exact, &sum->lower_half[k], recent[k % ring], total);
    mpz_ptr next = recent[(k + 1) % ring]; /* it holds c[k - s] so far */
    mpz_mul_ui(next, next, (unsigned long)(n * s - n + s - k));
    mpz_addmul_ui(next, recent[k % ring], (unsigned long)(k + n));
    mpz_submul_ui(next, recent[(k + 2) % ring], (unsigned long)(n * s + s - 1 - k));
    mpz_divexact_ui(next, next, (unsigned long)(k + 1));
  }
  mpz_clear(total);
}

static void work_out(DiceCache *cache, int64_t count, int64_t sides, DiceSum *sum) {
  Budget *budget = cache->sums.budget;
  const int64_t outcomes = count * (sides - 1) + 1, half = half_of(outcomes), ring = sides + 1;
  const int64_t words = count * (64 - __builtin_clzll((uint64_t)sides)) / 64 + 4;
  const int64_t ring_bytes = ring * words * 8, kept_bytes = cache->exact ? half * words * 2 * 8 : 0;
  if (!budget_allows(budget, outcomes * EFFORT_PER_STATE + half * words)) return;
  if (!budget_hold(budget, ring_bytes + kept_bytes)) return;
  budget->effort += half * words;

  mpz_t *recent = budget_allocate(budget, (size_t)ring * sizeof *recent);
  sum->lower_half = budget_allocate(budget, (size_t)half * sizeof(Weight));
  if (recent && sum->lower_half) {
    sum->outcomes = outcomes;
    for (int64_t i = 0; i < ring; i++) mpz_init(recent[i]);
    convolve(cache->exact, count, sides, recent, sum);
    for (int64_t i = 0; i < ring; i++) mpz_clear(recent[i]);
  }
  budget_release(budget, recent, (size_t)ring * sizeof *recent);
  budget_hold(budget, -ring_bytes);
}

bool dice_sum(DiceCache *cache, int64_t count, int64_t sides, DiceSum *sum) {
  const uint64_t words[] = {(uint64_t)count, (uint64_t)sides};
  bool added;
  DiceSum *known = dictionary_get(&cache->sums, (Key){words, 2}, &added);
  if (!known) return false;
  if (added) work_out(cache, count, sides, known);
  *sum = *known;
  return sum->outcomes > 0;
}
