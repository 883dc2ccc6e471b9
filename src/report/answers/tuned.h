/* What `tune` found with --vary: the settings, and how each goal fares under them. */
#ifndef SKIRMISH_REPORT_ANSWERS_TUNED_H
#define SKIRMISH_REPORT_ANSWERS_TUNED_H

#include "analysis/sampling/sweep.h"
#include "analysis/tuning/tuning.h"
#include "report/answers/answer.h"

typedef struct {
  Sweep sweep;
  char *own_label; /* the script's value as it writes it; NULL if it has no constant there */
} VariedNumber;

typedef struct {
  char *label;        /* its figure, with the encounter if that was written */
  const char *figure; /* within the label */
  const char *encounter, *wanted;
  Reading own; /* under the script as it is */
} NamedGoal;

typedef struct {
  Problem problem;
  Solution solution;
  VariedNumber numbers[MAX_DIALS];
  NamedGoal goals[MAX_GOALS];
  char *title, *conditions;
  char *flags; /* the --set line; "" if nothing changes */
  uint64_t battles, seed;
} TuningReport;

/* Whether the solution gives a number another value than the script does. */
bool is_changed(const TuningReport *report, int32_t dial);

extern const Forms TUNING_FORMS;

#endif
