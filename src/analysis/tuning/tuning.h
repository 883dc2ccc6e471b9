/* Looks for the settings that meet some goals with the least change. It knows nothing of scripts: it names points of a
 * grid, and is told their figures. The result depends on those figures alone. */
#ifndef SKIRMISH_ANALYSIS_TUNING_TUNING_H
#define SKIRMISH_ANALYSIS_TUNING_TUNING_H

#include "analysis/tuning/goal.h"

enum { MAX_DIALS = 32, MAX_GOALS = 32, USUAL_TUNING_RUNS = 16000 };

/* One number that may be changed. */
typedef struct {
  const double *values; /* rising */
  int32_t count;
  double own; /* the script's, which need not be among them */
} Dial;

typedef struct {
  int16_t at[MAX_DIALS]; /* a position for each dial, and then zeros */
} Point;

typedef enum { PROBE_READ, PROBE_UNUSABLE, PROBE_STOP } ProbeResult;

typedef struct {
  const Point *point;
  uint64_t first, end; /* the battles, by index */
  double progress;     /* of the whole search, from 0 to 1 */
  Reading *readings;   /* one for each goal. The battles are added to those that are not exact. */
  int64_t states;      /* the prober adds those that it spent on exact odds */
} Probe;

typedef struct {
  Dial dials[MAX_DIALS];
  Goal goals[MAX_GOALS];
  int32_t dial_count, goal_count;
  uint64_t runs; /* the battles at a point that is hard to judge. All the work is at most 125 times as many. */
  ProbeResult (*prober)(void *context, Probe *probe);
  void *context;
} Problem;

typedef enum { GOAL_MET, GOAL_BELOW, GOAL_ABOVE, GOAL_UNSURE } GoalVerdict;

typedef struct {
  bool exists; /* some point was usable */
  Point point;
  Reading readings[MAX_GOALS]; /* if sampled, from battles that the search did not see */
  GoalVerdict verdicts[MAX_GOALS];
  bool is_passed[MAX_GOALS];    /* some point lies on the far side of the goal */
  int32_t obstacles[MAX_DIALS]; /* -1 or 1 if its lower or its upper bound is in the way */
  bool is_met;
  bool is_thorough; /* every point that might have been better was tried */
  bool is_stopped;  /* by the prober; the point is then the best so far, and unconfirmed */
  int32_t tried, unusable;
} Solution;

/* How many points there are, which can pass any integer. */
double problem_size(const Problem *problem);
/* False if memory ran out. */
bool tune(const Problem *problem, Solution *solution);

#endif
