/* A study as CSV: a header, and a row for each point. */
#include "report/balance/counsel.h"
#include "report/balance/matrix.h"
#include "report/balance/series.h"
#include "report/formats/csv.h"

#include <inttypes.h>

static void write_header(FILE *file, const Study *study, const SeriesList *list, bool is_matrix) {
  bool sampled = study->points[0]->sampled;
  for (int32_t i = 0; i < study->grid.sweep_count; i++) {
    csv_text(file, study->grid.sweeps[i].name, "");
    fputc(',', file);
  }
  if (sampled) fputs("runs,", file);
  if (study->points[0]->has_tolerance) fputs("unexplored,", file);
  static const char *const suffixes[] = {"", ".low", ".high"};
  for (int32_t i = 0; i < list->count; i++) {
    for (int32_t part = 0; part < (sampled ? 3 : 1); part++) {
      if (i > 0 || part > 0) fputc(',', file);
      csv_text(file, list->series[i].key, suffixes[part]);
    }
  }
  for (int32_t i = 0; i < MAX_SWEEPS && is_matrix; i++) {
    fputc(',', file);
    csv_text(file, "rank.", study->grid.sweeps[i].name);
  }
  const Summary *first = study->points[0];
  for (int32_t i = 0; first->counsel && i < first->counsel->player_count; i++) {
    fputc(',', file);
    csv_text(file, "given_away.", first->roster.teams.members[first->counsel->players[i].team].name);
  }
  fputc('\n', file);
}

static void write_value(FILE *file, const Sweep *sweep, int32_t position) {
  char label[SWEEP_LABEL_SIZE];
  if (sweep->has_names)
    csv_text(file, sweep_label(sweep, position, label), "");
  else
    fprintf(file, "%.15g", sweep_number(sweep, position));
  fputc(',', file);
}

static void write_cells(FILE *file, const Estimate *estimate, bool sampled) {
  if (!estimate)
    fputs(sampled ? ",," : "", file);
  else if (sampled)
    fprintf(file, "%.15g,%.15g,%.15g", estimate->value, estimate->low, estimate->high);
  else if (estimate->exact)
    fputs(estimate->exact, file);
  else
    fprintf(file, "%.15g", estimate->value);
}

void write_study_csv(FILE *file, const Study *study) {
  const SweepGrid *grid = &study->grid;
  SeriesList list = series_of_study(study);
  Matrix matrix;
  bool is_matrix = matrix_of_study(study, &matrix);
  write_header(file, study, &list, is_matrix);
  for (int32_t point = 0; point < study->count; point++) {
    const Summary *summary = study->points[point];
    for (int32_t i = 0; i < grid->sweep_count; i++) write_value(file, &grid->sweeps[i], grid_position(grid, point, i));
    if (summary->sampled) fprintf(file, "%" PRIu64 ",", summary->runs);
    if (summary->has_tolerance) fprintf(file, "%.15g,", summary->unexplored.value);
    for (int32_t i = 0; i < list.count; i++) {
      if (i > 0) fputc(',', file);
      write_cells(file, list.series[i].values[point], summary->sampled);
    }
    for (int32_t i = 0; i < MAX_SWEEPS && is_matrix; i++)
      fprintf(file, ",%d", matrix_rank(&matrix, i, grid_position(grid, point, i)) + 1);
    for (int32_t i = 0; summary->counsel && i < summary->counsel->player_count; i++) {
      const BestPlayer *player = &summary->counsel->players[i];
      fprintf(file, player->knows_tactic_figure ? ",%.15g" : ",", given_away(player));
    }
    fputc('\n', file);
  }
  matrix_free(&matrix);
  series_free(&list);
}
