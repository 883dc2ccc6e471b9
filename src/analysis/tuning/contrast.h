/* Whether a figure differs between two scripts that played the same seeds.
 *
 * The battles are cut into batches, and Student's t test is made on the differences within each pair of batches, so
 * luck that the two scripts share cancels out. Holm's step-down method then allows for the number of tests. */
#ifndef SKIRMISH_ANALYSIS_TUNING_CONTRAST_H
#define SKIRMISH_ANALYSIS_TUNING_CONTRAST_H

#include "analysis/tuning/figures.h"

enum { MAX_BATCHES = 50 };

typedef struct {
  double before, after;
  bool has_before, has_after; /* a mean may have no battle to be taken over */
  double margin;              /* of the difference, at 95% */
  double chance;              /* that noise alone would make so large a difference: the p-value */
  bool is_real;               /* see judge_contrasts */
} Contrast;

static inline double contrast_shift(const Contrast *contrast) { return contrast->after - contrast->before; }
static inline int32_t batch_count(uint64_t runs) { return runs < MAX_BATCHES ? (int32_t)runs : MAX_BATCHES; }

/* Each side has a reading for each batch. */
Contrast contrast_of_batches(const Reading *before, const Reading *after, int32_t count);
Contrast contrast_of_exact(double before, double after);
/* Sets `is_real` so that, with probability 95%, it is set on none that differs only by noise. Sorts the pointers. */
void judge_contrasts(Contrast **contrasts, int32_t count);

#endif
