/* What the analysis tools need of a battle, beyond the public interface. */
#ifndef SKIRMISH_VM_INSPECT_H
#define SKIRMISH_VM_INSPECT_H

#include "bytecode/program.h"
#include "world/state.h"
#include "world/tally.h"

/* Like sk_battle_new, but `index` is a row of the program's setups, so it can be a test. */
sk_status sk_battle_open(const sk_program *program, int32_t index, uint64_t seed, sk_battle **battle);

const Encounter *sk_battle_encounter(const sk_battle *battle);

/* Zeroes the tallies. From then on sk_battle_restart zeroes those of units and fights. Those of skills are large in a
 * large ruleset, so they add up from battle to battle until they are cleared. */
void sk_battle_keep_tallies(sk_battle *battle);
void sk_clear_skill_tallies(sk_battle *battle);
const Tally *sk_battle_tally(const sk_battle *battle);
const UnitTally *sk_unit_tally(const sk_battle *battle, int32_t unit);
/* What remains of the limit. sk_battle_limit refills it. */
int64_t sk_battle_work_left(const sk_battle *battle);

#endif
