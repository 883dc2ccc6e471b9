/* What `compare` found: each figure of each encounter, before and after. */
#ifndef SKIRMISH_REPORT_ANSWERS_COMPARISON_H
#define SKIRMISH_REPORT_ANSWERS_COMPARISON_H

#include "analysis/tuning/contrast.h"
#include "report/answers/answer.h"

typedef struct {
  const char *name;
  bool is_rate, is_outcome;
  Contrast contrast;
} ComparedFigure;

typedef struct {
  const char *name;
  uint64_t runs; /* on each side */
  ComparedFigure *figures;
  int32_t count;
} ComparedEncounter;

/* Its strings belong to whoever made it. */
typedef struct {
  const char *old_file, *new_file, *conditions;
  uint64_t runs, seed;
  ComparedEncounter *encounters;
  int32_t count;
  const json_t *removed, *added; /* the names of the encounters that only one side has */
  bool interrupted;
} PatchReport;

extern const Forms COMPARISON_FORMS;

static inline ComparedEncounter *encounters_end(const PatchReport *report) {
  return report->encounters + report->count;
}
static inline ComparedFigure *figures_end(const ComparedEncounter *encounter) {
  return encounter->figures + encounter->count;
}
static inline bool is_compared(const Contrast *contrast) { return contrast->has_before && contrast->has_after; }

#endif
