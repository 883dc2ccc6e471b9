/* A way in which an encounter goes wrong: a run-time error, a limit or a failed `expect`, with one example of it. */
#ifndef SKIRMISH_ANALYSIS_FAULT_H
#define SKIRMISH_ANALYSIS_FAULT_H

#include "skirmish.h"

#include <gmp.h>

enum { FAULT_MAX_PLACES = 16, FAULT_MAX_ROLLS = 12 };

typedef struct {
  sk_draw draw;
  int64_t outcome;
  sk_place place; /* its line is 0 in stripped bytecode */
} Roll;

/* Places point into the program, which must outlive the fault. */
typedef struct {
  sk_status status;  /* SK_ERROR_RUNTIME, SK_ERROR_LIMIT or SK_ERROR_EXPECTATION */
  mpq_t probability; /* of stopping at this step, whatever the values in the message */
  char *message;
  sk_place places[FAULT_MAX_PLACES]; /* innermost first */
  int32_t place_count;
  Roll rolls[FAULT_MAX_ROLLS]; /* the last of the example's rolls, oldest first */
  int32_t roll_count;
  int64_t earlier_rolls; /* how many came before those */
} Fault;

#endif
