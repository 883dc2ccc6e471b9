/* What many battles add up to. Everything is an integer sum, a minimum or a maximum, so totals can be merged in any
 * order and grouping with the same result. */
#ifndef SKIRMISH_ANALYSIS_SAMPLING_TOTALS_H
#define SKIRMISH_ANALYSIS_SAMPLING_TOTALS_H

#include "analysis/common/roster.h"
#include "analysis/sampling/histogram.h"
#include "analysis/sampling/statistics.h"
#include "bytecode/program.h"

/* Seeds and hashes are cut to the bits that every JSON reader keeps. */
#define JSON_SAFE_BITS ((UINT64_C(1) << 53) - 1)

/* An ending is a team's index, for its win, or the number of teams plus one of these. */
typedef enum { ENDING_DRAW, ENDING_TIMEOUT, ENDING_NO_FIGHT, OTHER_ENDING_COUNT } OtherEnding;

typedef enum {
  FIGURE_HP,
  FIGURE_DAMAGE_DEALT,
  FIGURE_DAMAGE_TAKEN,
  FIGURE_HEALING_GIVEN,
  FIGURE_HEALING_RECEIVED,
  FIGURE_COUNT
} UnitFigure;

typedef struct {
  uint64_t survivals;
  Moments figures[FIGURE_COUNT];
} UnitTotals;

/* All the units of one sort that one team summoned. A battle adds their sum to each figure. */
typedef struct {
  char *name;
  int32_t team;
  uint64_t count;
  Moments number; /* in a battle */
  UnitTotals unit;
} SummonTotals;

typedef struct {
  bool known; /* by some unit, and not passive */
  uint64_t casts, successes;
  UnsignedWide damage;
  uint64_t refusals[REASON_COUNT];
} SkillTotals;

typedef struct {
  Moments moments;
  Histogram values;
} MeasureTotals;

/* The run-time errors at one place, described by the first of them. */
typedef struct {
  uint64_t site; /* stands for the place, whatever path the script was opened by */
  uint64_t count, first_battle;
  char *message, *file;
  int32_t line, column; /* 0 in stripped bytecode */
} Mishap;

/* A battle that stops on an error counts in `battles` and `mishaps`, and nowhere else. One that fails the roster's
 * condition counts in `battles` and `excluded`. */
typedef struct {
  uint64_t battles, finished, excluded;
  int32_t ending_count, unit_count, skill_count, measure_count, mishap_count, summon_count;
  Histogram *endings; /* the final round of the battles that ended so */
  Moments rounds;
  UnitTotals *units;
  SkillTotals *skills;
  MeasureTotals *measures;
  Mishap *mishaps;       /* by rising site */
  SummonTotals *summons; /* by team, then name */
} Totals;

/* These return false if memory ran out; free the totals either way. */
bool totals_init(Totals *totals, const Roster *roster);
/* Both must have the same roster. */
bool totals_merge(Totals *totals, const Totals *more);
/* Copies what it needs of the strings. */
bool totals_add_mishap(Totals *totals, const Mishap *mishap);
/* The entry, which is added if it is new, and stays put only until the next is. NULL if memory ran out. */
SummonTotals *totals_summon(Totals *totals, int32_t team, const char *name);
void totals_free(Totals *totals);

/* The battles that rates are out of. With a condition, those that stopped on an error cannot be said to meet it. */
static inline uint64_t counted_battles(const Totals *totals, const Roster *roster) {
  return roster->given ? totals->finished : totals->battles;
}
/* The name that JSON gives a figure. */
const char *figure_key(UnitFigure figure);

#endif
