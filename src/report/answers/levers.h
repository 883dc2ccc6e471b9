/* What `tune` found with no --vary: how far each number moves one figure. */
#ifndef SKIRMISH_REPORT_ANSWERS_LEVERS_H
#define SKIRMISH_REPORT_ANSWERS_LEVERS_H

#include "analysis/tuning/contrast.h"
#include "report/answers/answer.h"

typedef struct {
  const char *name;
  const char *label, *raised_label; /* as a script writes them */
  double value, raised;
  bool is_exact;
  Contrast contrast; /* without `has_after` if the script cannot be played so */
} Lever;

/* Its strings belong to whoever made it. */
typedef struct {
  const char *encounter, *figure, *conditions;
  bool is_rate;
  Reading own; /* the script's figure */
  uint64_t runs, seed;
  Lever *levers;
  int32_t count;
  bool interrupted;
} LeverReport;

/* Tells the levers from the noise, and puts the largest first. */
void rank_levers(LeverReport *report);

extern const Forms LEVER_FORMS;

#endif
