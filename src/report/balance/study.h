/* All that one `sim`, `odds` or `merge` found: a summary for each point of its sweeps, or just one with no sweep. */
#ifndef SKIRMISH_REPORT_BALANCE_STUDY_H
#define SKIRMISH_REPORT_BALANCE_STUDY_H

#include "analysis/sampling/sweep.h"
#include "report/balance/summary.h"

#include <jansson.h>

typedef struct {
  const char *const *settings; /* --set, ending with NULL */
  const char *steps;           /* -e, or NULL */
  const char *const *searches; /* --search, ending with NULL; or NULL */
  SweepGrid grid;
  Summary **points;
  int32_t count; /* at least 1 to be reported; fewer than the grid has if it was interrupted */
  bool interrupted;
} Study;

/* Takes over the summary. */
void study_add(Study *study, Summary *summary);
void study_free(Study *study);

/* How the figures came about, such as "10,000 battles, seed 1". The caller frees these. */
char *study_method(const Study *study);
/* "iron_axe.power=18, grom.hp=60". */
char *point_label(const SweepGrid *grid, int32_t point);

void print_study(const Terminal *terminal, const Study *study);
json_t *study_json(const Study *study);
void write_study_json(FILE *file, const Study *study);
void write_study_csv(FILE *file, const Study *study);
void write_study_page(FILE *file, const Study *study);

#endif
