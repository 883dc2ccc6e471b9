/* Which registers may still be read, at each instruction. States that differ only in the others are the same state. */
#ifndef SKIRMISH_ANALYSIS_EXACT_LIVENESS_H
#define SKIRMISH_ANALYSIS_EXACT_LIVENESS_H

#include "analysis/exact/budget.h"
#include "bytecode/program.h"

typedef struct {
  const Encounter *encounter;
  size_t words; /* in a set of registers */
  uint64_t *sets;
} Liveness;

/* False if the budget fails. Either way, free it. */
bool liveness_analyse(Liveness *liveness, const Encounter *encounter, Budget *budget);
void liveness_free(Liveness *liveness, Budget *budget);

/* Just before the instruction runs. There is an empty set past the last. */
static inline uint64_t *live_at(const Liveness *liveness, int32_t position) {
  return liveness->sets + (size_t)position * liveness->words;
}

/* One word of the set of registers that a waiting CALL or AWAIT keeps for its own function: those below the slide. */
uint64_t live_across_call(const Liveness *liveness, int32_t position, size_t word);
/* How many registers in a row an operand reads, or writes. */
int32_t operand_reads(const Encounter *encounter, const Instruction *instruction, int32_t position);
int32_t operand_writes(const Encounter *encounter, const Instruction *instruction, int32_t position);
void registers_add(uint64_t *set, int32_t first, int32_t count);

#endif
