/* A figure to play for, such as `wins.red` or `hp.lyn`, and what a finished battle adds to it. */
#ifndef SKIRMISH_ANALYSIS_BEST_OBJECTIVE_H
#define SKIRMISH_ANALYSIS_BEST_OBJECTIVE_H

#include "skirmish.h"

typedef enum {
  OBJECTIVE_WINS,
  OBJECTIVE_DRAW,
  OBJECTIVE_TIMEOUT,
  OBJECTIVE_ROUNDS,
  OBJECTIVE_SURVIVAL,
  OBJECTIVE_HP,
  OBJECTIVE_MEASURE,
  OBJECTIVE_LOSSES /* another team's win; it has no name, and only settles ties */
} ObjectiveKind;

typedef struct {
  ObjectiveKind kind;
  int32_t subject; /* a team, a unit or a measure */
  bool is_minimised;
} Objective;

/* False if the battle has no figure of that name. */
bool objective_find(const sk_battle *battle, const char *name, Objective *objective);
/* Calls `visit` with each figure's name, in two parts to be joined. */
void objective_list(const sk_battle *battle, void (*visit)(void *context, const char *prefix, const char *name),
                    void *context);
const char *objective_prefix(Objective objective);
const char *objective_subject(Objective objective, const sk_battle *battle);
/* Whether it is a probability. */
static inline bool objective_is_rate(Objective objective) {
  return objective.kind <= OBJECTIVE_TIMEOUT || objective.kind == OBJECTIVE_SURVIVAL;
}
/* A measure that was never recorded counts as 0. */
double objective_figure(Objective objective, const sk_battle *battle);

#endif
