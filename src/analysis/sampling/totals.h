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
  uint64_t survivals, turns;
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

/* The turns that were begun under a status. */
typedef struct {
  char *name;
  Moments turns;         /* in a battle */
  UnsignedWide products; /* of those and all that battle's turns */
  uint64_t *units;       /* for each placed one */
} StatusTotals;

/* The first, the second or a later fight of the battles that had so many. */
typedef struct {
  uint64_t count, *endings;
  Moments rounds;
} FightTotals;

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
  int32_t ending_count, unit_count, skill_count, measure_count, mishap_count, summon_count, status_count, fight_count;
  Histogram *endings; /* the final round of the battles that ended so */
  Moments rounds, turns;
  UnitTotals *units;
  SkillTotals *skills;
  MeasureTotals *measures;
  Mishap *mishaps;        /* by rising site */
  SummonTotals *summons;  /* by team, then name */
  StatusTotals *statuses; /* by name; only those that some turn began under */
  FightTotals *fights;
} Totals;

/* These return false if memory ran out; free the totals either way. */
bool totals_init(Totals *totals, const Roster *roster);
/* Both must have the same roster. */
bool totals_merge(Totals *totals, const Totals *more);
/* Copies what it needs of the strings. */
bool totals_add_mishap(Totals *totals, const Mishap *mishap);
/* These give an entry, which is added if it is new, and stays put only until the next is. NULL if memory ran out. */
SummonTotals *totals_summon(Totals *totals, int32_t team, const char *name);
StatusTotals *totals_status(Totals *totals, const char *name);
/* `index` is at most `fight_count`. */
FightTotals *totals_fight(Totals *totals, int32_t index);
void totals_free(Totals *totals);

/* The battles that rates are out of. With a condition, those that stopped on an error cannot be said to meet it. */
static inline uint64_t counted_battles(const Totals *totals, const Roster *roster) {
  return roster->given ? totals->finished : totals->battles;
}
/* The name that JSON gives a figure. */
const char *figure_key(UnitFigure figure);

#endif
