/* Keeps a study's points, and says in words what it is. */
#include "report/balance/study.h"

#include "report/balance/counsel.h"
#include "report/formats/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void study_add(Study *study, Summary *summary) {
  if (!study->points) study->points = must_allocate((size_t)grid_size(&study->grid), sizeof(Summary *));
  study->points[study->count++] = summary;
}

void study_free(Study *study) {
  for (int32_t i = 0; i < study->count; i++) summary_free(study->points[i]);
  free(study->points);
}

static void write_runs(FILE *file, const Study *study) {
  uint64_t fewest = UINT64_MAX, most = 0;
  for (int32_t i = 0; i < study->count; i++) {
    uint64_t runs = study->points[i]->runs;
    if (runs < fewest) fewest = runs;
    if (runs > most) most = runs;
  }
  if (fewest < most) fprintf(file, "%s to ", count_text(fewest).text);
  fprintf(file, "%s battle%s", count_text(most).text, most == 1 ? "" : "s");
}

static void write_exactness(FILE *file, const Study *study) {
  double most = 0;
  for (int32_t i = 0; i < study->count; i++) most = fmax(most, study->points[i]->unexplored.value);
  if (most > 0)
    fprintf(file, "odds as lower bounds, with %s%.2g%% unexplored", study->count > 1 ? "up to " : "", 100 * most);
  else
    fputs("exact odds", file);
  const Summary *first = study->points[0];
  for (int32_t i = 0; first->counsel && i < first->counsel->player_count; i++)
    fprintf(file, "%s %s", i ? " and" : " under best play by",
            first->roster.teams.members[first->counsel->players[i].team].name);
}

char *study_method(const Study *study) {
  const Summary *first = study->points[0];
  TextBuilder method;
  builder_start(&method);
  if (first->sampled)
    write_runs(method.file, study);
  else
    write_exactness(method.file, study);
  if (study->grid.sweep_count > 0)
    fprintf(method.file, " at %s%s point%s", study->count > 1 ? "each of " : "",
            count_text((uint64_t)study->count).text, plural(study->count));
  if (first->sampled) fprintf(method.file, ", seed %" PRIu64, first->seed);
  for (const char *const *search = study->searches; search && *search; search++)
    fprintf(method.file, "%s--search %s", search == study->searches ? ", " : " ", *search);
  if (study->interrupted) fputs(", interrupted", method.file);
  if (study->count < grid_size(&study->grid))
    fprintf(method.file, " with %s to go", count_text((uint64_t)(grid_size(&study->grid) - study->count)).text);
  return builder_finish(&method);
}

char *point_label(const SweepGrid *grid, int32_t point) {
  TextBuilder text;
  builder_start(&text);
  for (int32_t i = 0; i < grid->sweep_count; i++) {
    char label[SWEEP_LABEL_SIZE];
    fprintf(text.file, "%s%s=%s", i ? ", " : "", grid->sweeps[i].name,
            sweep_label(&grid->sweeps[i], grid_position(grid, point, i), label));
  }
  return builder_finish(&text);
}
