/* A probability: a double or, given a way to work with them, a fraction. A weight may be moved with memcpy. */
#ifndef SKIRMISH_ANALYSIS_EXACT_WEIGHT_H
#define SKIRMISH_ANALYSIS_EXACT_WEIGHT_H

#include "analysis/exact/budget.h"

typedef union {
  double approximate;
  void *fraction;
} Weight;

/* Arithmetic on fractions of any size. The explorer reaches it only through this table, and takes NULL to mean doubles,
 * so a game can link the explorer without GMP. */
typedef struct {
  void (*init)(Weight *weight);
  void (*clear)(Weight *weight);
  void (*set_ratio)(Weight *weight, int64_t numerator, int64_t denominator);
  void (*add)(Weight *sum, const Weight *part);
  void (*multiply)(Weight *product, const Weight *left, const Weight *right);
  void (*reduce)(Weight *weight);
  int64_t (*words)(const Weight *weight);
  double (*estimate)(const Weight *weight);
  /* Starts a weight for each of the `length` lowest sums of some dice. If the budget fails, it starts none. */
  bool (*dice)(Budget *budget, int64_t count, int64_t sides, Weight *sums, int64_t length);
} Fractions;

/* Starts at 0. */
static inline void weight_init(const Fractions *exact, Weight *weight) {
  if (exact)
    exact->init(weight);
  else
    weight->approximate = 0;
}

static inline void weight_clear(const Fractions *exact, Weight *weight) {
  if (exact) exact->clear(weight);
}

static inline void weight_set_ratio(const Fractions *exact, Weight *weight, int64_t numerator, int64_t denominator) {
  if (exact)
    exact->set_ratio(weight, numerator, denominator);
  else
    weight->approximate = (double)numerator / (double)denominator;
}

static inline void weight_add(const Fractions *exact, Weight *sum, const Weight *part) {
  if (exact)
    exact->add(sum, part);
  else
    sum->approximate += part->approximate;
}

static inline void weight_multiply(const Fractions *exact, Weight *product, const Weight *left, const Weight *right) {
  if (exact)
    exact->multiply(product, left, right);
  else
    product->approximate = left->approximate * right->approximate;
}

static inline void weight_reduce(const Fractions *exact, Weight *weight) {
  if (exact) exact->reduce(weight);
}

/* The machine words that it holds outside itself. */
static inline int64_t weight_words(const Fractions *exact, const Weight *weight) {
  return exact ? exact->words(weight) : 0;
}

static inline double weight_estimate(const Fractions *exact, const Weight *weight) {
  return exact ? exact->estimate(weight) : weight->approximate;
}

#endif
