/* The points that a tuning has tried, and which of them is best. Points race on the same seeds: each is given more
 * battles only while those so far cannot tell it from the goals' ends or from the leader. */
#ifndef SKIRMISH_ANALYSIS_TUNING_RACE_H
#define SKIRMISH_ANALYSIS_TUNING_RACE_H

#include "analysis/tuning/tuning.h"

enum { MAX_TRIALS = 5000 };

typedef struct Trial {
  Point point;
  double change;
  uint64_t battles;
  bool is_exact, is_unusable;
  bool is_refuted; /* fresh battles did not confirm it */
  Reading readings[MAX_GOALS];
  uint64_t history;   /* a hash of its early readings */
  struct Trial *twin; /* one with no more change that played just alike, so that this one has dropped out */
} Trial;

/* Ranges come first: a target only tells apart points that do equally well on those. */
typedef enum { TIER_RANGES, TIER_TARGETS, TIER_COUNT } Tier;

typedef struct {
  const Problem *problem;
  Point home; /* the nearest to the script */
  Trial *trials;
  struct Standing *standings; /* room to sort them */
  int32_t count;
  Trial *leader;         /* the nearest to the goals; NULL until some point is usable */
  Trial *choice;         /* the least change among those that are as near, for all that the battles can tell */
  uint64_t outside_runs; /* the most battles that go to telling apart two points that both miss a range */
  double effort, budget; /* in battles, or what takes as long */
  double wariness;       /* more standard errors that a point must be inside by, once confirmations have failed */
  bool is_stopped;
} Race;

/* False if memory ran out. Free it either way. */
bool race_start(Race *race, const Problem *problem);
void race_free(Race *race);
static inline bool race_is_over(const Race *race) {
  return race->is_stopped || race->effort >= race->budget || race->count == MAX_TRIALS;
}
/* The trial of a point, or NULL. */
Trial *race_find(const Race *race, const Point *point);
/* Tries a point, unless it has been tried. NULL if it is new and the race is over. */
Trial *race_enter(Race *race, const Point *point);
/* Races all the points again, after one was refuted or `outside_runs` raised. */
void race_review(Race *race);
/* If no point is known to be inside the ranges, spends the budget on showing that one of the doubtful ones is. */
void race_persevere(Race *race);
/* Adds battles to the readings, and counts the effort. */
ProbeResult race_probe(Race *race, const Point *point, uint64_t first, uint64_t end, Reading *readings);

/* Whether only less change could improve on the choice. */
bool race_is_satisfied(const Race *race);
bool trial_is_inside(const Race *race, const Trial *trial);
/* Whether readings are inside every range by so many standard errors or, if those are negative, no further outside. */
bool is_inside_by(const Race *race, const Reading *readings, double deviations);
/* How far inside a goal's range a figure must be for battles to show it. There must be a leader. */
double race_margin(const Race *race, int32_t goal);
/* The sum of goal_miss over the goals of a tier. */
Interval trial_miss(const Race *race, const Trial *trial, Tier tier, double deviations);
/* Negative if the first is nearer to the goals by so many standard errors, positive if the second is, and else 0. */
int32_t trial_order(const Race *race, const Trial *one, const Trial *other, double deviations);

/* A dial's change is a share of the script's value. Each is counted from the home, whose change is 0. */
double dial_change(const Race *race, int32_t dial, int32_t position);
double point_change(const Race *race, const Point *point);
/* Whether one change is less than another by more than rounding. */
static inline bool is_less_change(double one, double other) { return one < other - 1e-9; }

#endif
