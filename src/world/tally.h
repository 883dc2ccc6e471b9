/* Counts that a battle keeps for statistics. They lie outside its state, and sk_battle_restart zeroes them. */
#ifndef SKIRMISH_WORLD_TALLY_H
#define SKIRMISH_WORLD_TALLY_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t dealt, taken, healing_given, healing_received;
} UnitTally;

/* The counts of a chain belong to each of its skills. Damage is what the caster dealt while the chain ran, so a
 * complex skill's includes that of its parts; it is meaningless if the battle stopped on an error. */
typedef struct {
  uint64_t count, damage;
} EndingTally;

typedef struct {
  EndingTally endings[2]; /* failure, then success; only the sum of their damage means anything */
} ChainTally;

typedef struct {
  ptrdiff_t units;    /* the bytes from any unit's first field to its UnitTally */
  ChainTally *chains; /* by row of the encounter's chains */
  uint64_t *refusals; /* of orders to cast: [skill * REASON_COUNT + reason] */
} Tally;

static inline UnitTally *tally_of(const Tally *tally, const int32_t *unit) {
  return (UnitTally *)((char *)unit + tally->units);
}

static inline void count_ending(EndingTally *ending, const UnitTally *caster) {
  ending->damage += caster->dealt;
  ending->count++;
}

#endif
