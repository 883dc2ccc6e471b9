/* What --goal asks of a figure: a range to be in, or one value to be near. */
#ifndef SKIRMISH_ANALYSIS_TUNING_GOAL_H
#define SKIRMISH_ANALYSIS_TUNING_GOAL_H

#include "analysis/tuning/figures.h"

typedef struct {
  double low, high; /* infinite at an open end */
  bool is_target;   /* one value, which is both ends */
  bool is_rate;
} Goal;

/* Reads "58%..62%", "4..", "..6" or "50%". Returns NULL, or what is wrong with it. */
const char *goal_read(const char *text, bool is_rate, Goal *goal);

/* The size of a miss that counts as 1, so that misses of different figures can be added. */
double goal_scale(const Goal *goal);
/* How far a reading is from the goal, in that scale: at its estimate, and at the best and the worst of so many standard
 * errors to either side. */
Interval goal_miss(const Goal *goal, const Reading *reading, double deviations);

#endif
