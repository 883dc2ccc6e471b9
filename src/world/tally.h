/* Counts that a battle keeps for statistics. They lie outside its state, and mean nothing until sk_battle_keep_tallies.
 */
#ifndef SKIRMISH_WORLD_TALLY_H
#define SKIRMISH_WORLD_TALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A change of hp that is neither damage nor healing counts as one or the other, so that the figures add up. */
typedef struct {
  uint64_t dealt, taken, healing_given, healing_received;
  uint64_t turns;
  uint64_t status_blocks; /* with holdings: a bit for each block of statuses in which turns_under is not all 0 */
} UnitTally;

static inline int32_t statuses_in_a_block(int32_t status_count) { return status_count / 64 + 1; }

/* The counts of a chain belong to each of its skills. Damage is what the caster dealt while the chain ran, so a
 * complex skill's includes that of its parts; it is meaningless if the battle stopped on an error. */
typedef struct {
  uint64_t count, damage;
} EndingTally;

typedef struct {
  EndingTally endings[2]; /* failure, then success; only the sum of their damage means anything */
} ChainTally;

enum { MOST_TALLIED_FIGHTS = 16 };

typedef struct {
  int32_t outcome, winner, rounds; /* the winner counts from 1 */
} FightTally;

typedef struct {
  bool is_kept;
  ptrdiff_t units;     /* the bytes from any unit's first field to its UnitTally */
  ChainTally *chains;  /* by row of the encounter's chains */
  uint64_t *refusals;  /* of orders to cast: [skill * REASON_COUNT + reason] */
  int32_t fight_count; /* that have ended */
  int32_t fight_start; /* the round in which the latest began */
  FightTally fights[MOST_TALLIED_FIGHTS];
} Tally;

static inline UnitTally *tally_of(const Tally *tally, const int32_t *unit) {
  return (UnitTally *)((char *)unit + tally->units);
}

/* The turns that a unit began under a status lie where that status's stacks do among its fields. */
static inline uint32_t *turns_under(const Tally *tally, const int32_t *stacks) {
  return (uint32_t *)((char *)stacks + tally->units);
}

static inline void count_ending(EndingTally *ending, const UnitTally *caster) {
  ending->damage += caster->dealt;
  ending->count++;
}

#endif
