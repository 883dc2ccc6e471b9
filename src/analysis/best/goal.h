/* A figure to play for, such as `wins.red` or `hp.lyn`, and what a finished battle adds to it. */
#ifndef SKIRMISH_ANALYSIS_BEST_GOAL_H
#define SKIRMISH_ANALYSIS_BEST_GOAL_H

#include "skirmish.h"

typedef enum {
  GOAL_WINS,
  GOAL_DRAW,
  GOAL_TIMEOUT,
  GOAL_ROUNDS,
  GOAL_SURVIVAL,
  GOAL_HP,
  GOAL_MEASURE,
  GOAL_LOSSES /* another team's win; it has no name, and only settles ties */
} GoalKind;

typedef struct {
  GoalKind kind;
  int32_t subject; /* a team, a unit or a measure */
  bool is_minimised;
} Goal;

/* False if the battle has no figure of that name. */
bool goal_find(const sk_battle *battle, const char *name, Goal *goal);
/* Calls `visit` with each figure's name, in two parts to be joined. */
void goal_list(const sk_battle *battle, void (*visit)(void *context, const char *prefix, const char *name),
               void *context);
const char *goal_prefix(Goal goal);
const char *goal_subject(Goal goal, const sk_battle *battle);
/* Whether it is a probability. */
static inline bool goal_is_rate(Goal goal) { return goal.kind <= GOAL_TIMEOUT || goal.kind == GOAL_SURVIVAL; }
/* A measure that was never recorded counts as 0. */
double goal_figure(Goal goal, const sk_battle *battle);

#endif
