/* The results of one encounter, as every report reads them, whether `odds` worked them out or `sim` sampled them. */
#ifndef SKIRMISH_REPORT_BALANCE_SUMMARY_H
#define SKIRMISH_REPORT_BALANCE_SUMMARY_H

#include "analysis/exact/odds.h"
#include "analysis/sampling/totals.h"
#include "report/formats/terminal.h"

typedef struct {
  double value, low, high; /* the interval is the value itself unless it was sampled */
  char *exact;             /* a fraction such as "51/400", or NULL */
} Estimate;

typedef struct {
  Fraction least, greatest; /* they differ where a sample had too many values to keep apart */
  Estimate probability;
} Bar;

typedef struct {
  Estimate mean;
  Bar *bars; /* by rising value */
  int32_t count;
} Spread;

typedef struct {
  Estimate probability;
  bool has_example; /* a sampled battle of middling length that ended so */
  uint64_t seed;
} EndingSummary;

typedef struct {
  Estimate count; /* of a summoned sort in a battle, whose figures are the sums for them all */
  Estimate survival;
  Spread figures[FIGURE_COUNT]; /* odds give only hp; a sample gives only means */
} UnitSummary;

typedef struct {
  const char *name;
  SkillTotals totals;
  Estimate success;
  sk_reason usual_refusal; /* SK_REASON_NONE if no order to cast it was refused */
} SkillSummary;

typedef struct {
  char *message, *file;
  int32_t line, column;
  Estimate probability;
  uint64_t seed; /* if it was sampled */
} ErrorSummary;

typedef struct {
  Estimate reached; /* the share of the finished battles that had it; the rest is of those */
  Estimate rounds, *endings;
} FightSummary;

typedef struct {
  int32_t unit;
  double share; /* of its own turns */
} Bearer;

typedef struct {
  char *name;
  Estimate share;  /* of all units' turns */
  Bearer *bearers; /* the placed units that began a turn under it, the most burdened first */
  int32_t bearer_count;
} StatusSummary;

/* Probabilities are of all runs, and means are over the runs that finish. If the roster has a condition, both are over
 * the runs that meet it, except for errors. Its placed units are followed by one for each summoned sort. */
typedef struct {
  Roster roster;
  bool sampled;
  uint64_t runs, finished, seed; /* if it was sampled */
  double precision;              /* that was asked for, or 0 */
  Estimate given;                /* how likely the condition is */
  bool fought;
  EndingSummary *endings; /* see OtherEnding */
  int32_t ending_count;
  Spread rounds;
  UnitSummary *units;   /* as in the roster */
  Spread *measures;     /* as in the roster */
  SkillSummary *skills; /* those that were cast, or known and never cast */
  int32_t skill_count;
  FightSummary *fights; /* these two only if it was sampled */
  StatusSummary *statuses;
  int32_t fight_count, status_count;
  ErrorSummary *errors; /* the likeliest first */
  int32_t error_count;
  Estimate error_rate;
  bool has_tolerance;
  Estimate unexplored;
  struct Counsel *counsel; /* with best play */
} Summary;

static inline Estimate sampled_estimate(Interval interval) {
  return (Estimate){interval.value, interval.low, interval.high, NULL};
}

/* `battle` is the one that the odds start from, and gives the names. */
Summary *summary_of_odds(const Odds *odds, const sk_battle *battle);
/* Takes over the roster. */
Summary *summary_of_totals(const Totals *totals, Roster *roster, uint64_t seed);
/* NULL is ignored. */
void summary_free(Summary *summary);

/* "horde wins", "draw" and so on, for the caller to free. */
char *ending_label(const Summary *summary, int32_t ending);
/* "draw", "timeout" or "no_fight". */
const char *ending_key(OtherEnding ending);
/* Whether a report should list it: every side's win, and the other endings if they happen. */
bool ending_matters(const Summary *summary, int32_t ending);
/* Why a skill that was never cast was not, as the end of a sentence, for the caller to free. */
char *never_cast_reason(const SkillSummary *skill);
/* False if there is a condition that no run met, which leaves no rate to give. */
static inline bool has_rates(const Summary *summary) { return !summary->roster.given || summary->rounds.count > 0; }
/* Odds know only the first of the figures. */
static inline UnitFigure figure_count(const Summary *summary) {
  return summary->sampled ? FIGURE_COUNT : FIGURE_HP + 1;
}
/* Whether any unit's figure is above 0. */
bool figure_matters(const Summary *summary, UnitFigure figure);

/* Tables and histograms for people, with no heading and without the errors. */
void print_summary(const Terminal *terminal, const Summary *summary);

#endif
