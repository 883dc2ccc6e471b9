/* Reads --goal [ENCOUNTER:]FIGURE=WANTED, and loads the encounters that the goals are about. */
#ifndef SKIRMISH_CLI_ANSWERS_GOALS_H
#define SKIRMISH_CLI_ANSWERS_GOALS_H

#include "cli/answers/player.h"
#include "report/answers/tuned.h"

/* It starts zeroed. */
typedef struct {
  Variant encounters[MAX_GOALS]; /* as the script has them; with no goals, the one that the operands name */
  int32_t count;
  int32_t encounter_of[MAX_GOALS]; /* by goal */
} GoalScope;

/* Fills in the report's goals and those of its problem. Without `needs_values`, a goal may be a bare figure. */
ExitStatus read_goals(const Options *options, const Input *input, bool needs_values, GoalScope *scope,
                      TuningReport *report);
void goals_free(GoalScope *scope, TuningReport *report);

#endif
