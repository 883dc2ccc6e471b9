/* A figure to play for, such as `wins.red` or `hp.lyn`, and what one finished battle makes of it. */
#ifndef SKIRMISH_ANALYSIS_BEST_OBJECTIVE_H
#define SKIRMISH_ANALYSIS_BEST_OBJECTIVE_H

#include "analysis/tuning/figures.h"

typedef struct {
  Figure figure;
  bool is_minimised;
  bool is_for_rivals; /* a team's wins then stand for those of all the others */
} Objective;

/* Of the figures that odds give, errors alone leave no finished battle to look at. */
static inline bool can_be_objective(Figure figure) {
  return figure_is_in_odds(figure) && figure.aspect != ASPECT_ERRORS;
}
/* The figure, negated if it is minimised; and the other way round. Adding 0 turns a negative zero into a plain one. */
static inline double objective_gain(Objective objective, double figure) {
  return (objective.is_minimised ? -figure : figure) + 0.0;
}
/* A measure that was never recorded counts as 0. */
double objective_figure(Objective objective, const sk_battle *battle);

#endif
