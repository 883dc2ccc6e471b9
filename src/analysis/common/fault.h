/* A way in which an encounter goes wrong: a run-time error, a limit or a failed `expect`, with one example of it. */
#ifndef SKIRMISH_ANALYSIS_COMMON_FAULT_H
#define SKIRMISH_ANALYSIS_COMMON_FAULT_H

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

/* Gives a draw's outcome, or false if the example has no more. */
typedef bool (*Answerer)(void *context, const sk_draw *draw, int64_t *outcome);

/* Where an instruction came from. Stripped bytecode leaves `place` as it is. */
void describe_position(const sk_battle *battle, int32_t position, sk_place *place);
/* The same number for every failure of one step of the source, however often it was inlined. */
uint64_t fault_identity(const sk_battle *battle, sk_status status);
/* Describes the error that has just stopped a battle, with probability 0 and no rolls. False without memory. Either
 * way, clear it. */
bool fault_init(Fault *fault, const sk_battle *battle, sk_status status);
/* Plays the example again, in a battle that asks for draws and awaits the first, and keeps its rolls. */
void fault_retrace(Fault *fault, sk_battle *battle, Answerer answer, void *context);
/* The likeliest first. */
void faults_sort(Fault *faults, int32_t count);
void faults_free(Fault *faults, int32_t count);

#endif
