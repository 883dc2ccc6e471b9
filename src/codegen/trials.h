/* Working something out beforehand for every value of the few fields that it reads. It is lowered once for each case,
 * with those fields as constants, and the code is then taken back. */
#ifndef SKIRMISH_CODEGEN_TRIALS_H
#define SKIRMISH_CODEGEN_TRIALS_H

#include "codegen/coder.h"

enum { MOST_INPUTS = 3 };

typedef struct Trial {
  Register first_register; /* those from here on are made inside what is tried */
  int32_t most_cases;
  bool starts_from_zero; /* each input takes all that its field can be in any class, from 0 up */
  int32_t cases, input_count;
  Value inputs[MOST_INPUTS];
  int32_t current; /* the case, in which the first input changes fastest */
} Trial;

static inline int32_t count_values(Value input) { return (int32_t)lesser(input.high - input.low + 1, INT32_MAX); }

#endif
