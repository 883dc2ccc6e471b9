/* Exact odds: the distribution of an encounter's results over every way the dice can fall.
 *
 * Every probability and mean is an mpq_t. Without `exact` they were worked out in doubles, and mpq_get_d gives those
 * back. Probabilities are of all runs, so `finished`, `unexplored` and the faults add up to 1. */
#ifndef SKIRMISH_ANALYSIS_EXACT_ODDS_H
#define SKIRMISH_ANALYSIS_EXACT_ODDS_H

#include "analysis/common/fault.h"
#include "analysis/exact/budget.h"
#include "base/fraction.h"

struct FlowPlan;
struct Graph;

enum { DEFAULT_MAX_STATES = 20000000, MAX_CULPRITS = 3 };

typedef struct {
  bool exact;
  int64_t max_states; /* states to visit, a costly one counting as several; 0 for the default */
  int64_t max_steps;  /* work along any one path; 0 for the default */
  bool keep_partial;  /* past `max_states`, give SK_OK and the faults found so far */
  double tolerance;   /* the probability that may be left unexplored */
  const char *given;  /* the condition that the program was compiled with, or NULL */
  bool every_path;    /* follow even those whose probability is too small for a double */
  /* If not NULL, it is given each stop, and SK_OK at the start, and plays on to a draw or an end. */
  sk_status (*play)(void *player, sk_battle *battle, sk_status status);
  void *player;
  Watcher watcher;
} OddsOptions;

typedef struct {
  Fraction value;
  mpq_t probability;
} Share;

/* Over the runs that finish. */
typedef struct {
  Share *shares; /* by rising value; only values that can occur */
  int32_t count;
  mpq_t mean; /* given that the run finishes; 0 if none does */
} Distribution;

typedef struct {
  mpq_t survival;
  Distribution hp;
} UnitOdds;

/* All the units of one sort that one team summons, in an average run that finishes. */
typedef struct {
  const char *name; /* in the program */
  int32_t team;
  mpq_t count, hp; /* the latter is their sum */
  mpq_t survival;  /* the share of them */
} SummonOdds;

/* A roll in the source that multiplied the states. */
typedef struct {
  sk_draw draw;
  sk_place place; /* its line is 0 in stripped bytecode */
  double share;   /* of all the states visited */
} Culprit;

typedef struct {
  bool exact, has_tolerance;
  bool partial;   /* only `faults`, whose probabilities may be higher, and `culprits` mean anything */
  int64_t states; /* visited, as `max_states` counts them */
  mpq_t finished, unexplored;
  /* With a condition, all but the faults' probabilities are out of the runs that meet it or were left unexplored. */
  const char *given;
  mpq_t given_probability;

  bool fought; /* on any path */
  mpq_t *wins; /* by team */
  int32_t team_count;
  mpq_t draw, timeout;
  mpq_t undecided; /* finished with no outcome: some paths may not fight */
  Distribution rounds;

  UnitOdds *units; /* those in the battle at the start, by index */
  int32_t unit_count;
  SummonOdds *summons; /* by team, then name */
  int32_t summon_count;
  Distribution *measures; /* by row of the encounter's measures; empty if it is never recorded */
  int32_t measure_count;

  Fault *faults; /* the likeliest first */
  int32_t fault_count;
  Culprit culprits[MAX_CULPRITS]; /* the worst first, if it is partial */
  int32_t culprit_count;
} Odds;

static inline int64_t odds_max_states(const OddsOptions *options) {
  return options->max_states ? options->max_states : DEFAULT_MAX_STATES;
}

static inline Budget odds_budget(const OddsOptions *options) {
  Budget budget = budget_for(odds_max_states(options));
  budget.watcher = options->watcher;
  return budget;
}

/* These return SK_OK, even if there are faults; SK_ERROR_LIMIT if there are more than `max_states` states; or
 * SK_ERROR_MEMORY. Only SK_OK sets `*odds`, which must then be freed. */

/* `index` is a row of the program's encounters, so it can be a test. */
sk_status odds_of_encounter(const sk_program *program, int32_t index, const OddsOptions *options, Odds **odds);
/* From where a live battle stands until it next pauses, awaits an order or finishes. The battle is not changed. */
sk_status odds_of_battle(const sk_battle *start, const OddsOptions *options, Odds **odds);
/* Of a graph, with the choices that the plan makes. */
sk_status odds_of_graph(struct Graph *graph, const struct FlowPlan *plan, const OddsOptions *options, Odds **odds);
/* NULL is ignored. */
void odds_free(Odds *odds);

#endif
