/* A study for the terminal: its heading, and then its summary or the pictures of its sweeps. */
#include "report/balance/estimates.h"
#include "report/balance/matrix.h"
#include "report/balance/plot.h"
#include "report/formats/table.h"

#include <stdlib.h>

static void print_heading(const Terminal *terminal, const Study *study) {
  const char *encounter = study->points[0]->roster.encounter;
  char *method = study_method(study);
  terminal_print(terminal, STYLE_BOLD, "%s", *encounter ? encounter : "steps");
  for (const char *const *setting = study->settings; *setting; setting++)
    terminal_print(terminal, STYLE_PLAIN, "%s%s", setting == study->settings ? " with " : ", ", *setting);
  if (study->points[0]->roster.given)
    terminal_print(terminal, STYLE_PLAIN, ", given %s", study->points[0]->roster.given);
  terminal_print(terminal, STYLE_PLAIN, ": %s", method);
  terminal_print(terminal, STYLE_DIM, "%s\n", study->points[0]->sampled ? "; ± is a 95% interval" : "");
  free(method);
}

static void add_row(Table *table, const Study *study, const SeriesList *list, int32_t point) {
  char label[SWEEP_LABEL_SIZE];
  const Summary *summary = study->points[point];
  table_cell(table, STYLE_PLAIN, "%s", sweep_label(study->grid.sweeps, point, label));
  for (const Series *series = list->series; series < list->series + list->count; series++) {
    const Estimate *value = series->values[point];
    if (!series->featured) continue;
    table_cell(table, series->kind == SERIES_WIN ? team_style(series->team) : STYLE_PLAIN, "%s",
               value ? estimate_text(summary, value, series->is_rate).text : "");
    if (value && value->exact)
      table_cell(table, STYLE_DIM, "%s", value->exact);
    else
      table_cell(table, STYLE_DIM, "%s", value ? margin_text(summary, value, series->is_rate).text : "");
  }
}

static void print_points(const Terminal *terminal, const Study *study, const SeriesList *list) {
  Table *table = table_new();
  table_column(table, study->grid.sweeps[0].name, study->grid.sweeps[0].has_names ? ALIGN_LEFT : ALIGN_RIGHT);
  for (const Series *series = list->series; series < list->series + list->count; series++) {
    if (!series->featured) continue;
    table_column(table, series->label, ALIGN_RIGHT);
    table_column(table, "", ALIGN_LEFT);
  }
  for (int32_t point = 0; point < study->count; point++) add_row(table, study, list, point);
  terminal_newline(terminal);
  table_finish(table, terminal, 2);
}

static bool has_own_picture(const Series *series) {
  return series->featured && (series->kind == SERIES_MEASURE || series->kind == SERIES_UNIT);
}

static void print_one_sweep(const Terminal *terminal, const Study *study, const SeriesList *list) {
  print_points(terminal, study, list);
  if (list->win_count > 0) plot_curves(terminal, &study->grid, list->series, list->outcome_count);
  for (const Series *series = list->series; series < list->series + list->count; series++)
    if (has_own_picture(series)) plot_curves(terminal, &study->grid, series, 1);
  for (int32_t team = 0; team < crossing_team_count(list); team++) {
    char *sentence = sweep_sentence(&list->series[team], study);
    terminal_print(terminal, STYLE_PLAIN, team == 0 ? "\n%s.\n" : "%s.\n", sentence);
    free(sentence);
  }
}

static void print_two_sweeps(const Terminal *terminal, const Study *study, const SeriesList *list) {
  for (const Series *series = list->series; series < list->series + list->count; series++)
    if (series->featured && series->kind != SERIES_ROUNDS && !series_mirrors(list, series))
      plot_map(terminal, &study->grid, list, series);
  int32_t fairest = fairest_point(list, study);
  if (fairest == SK_NONE) return;
  char *label = point_label(&study->grid, fairest);
  terminal_print(terminal, STYLE_PLAIN, "\nThe most even fight is at %s.\n", label);
  free(label);
}

static void print_sweeps(const Terminal *terminal, const Study *study) {
  SeriesList list = series_of_study(study);
  if (study->grid.sweep_count == 1)
    print_one_sweep(terminal, study, &list);
  else
    print_two_sweeps(terminal, study, &list);
  series_free(&list);
}

void print_study(const Terminal *terminal, const Study *study) {
  print_heading(terminal, study);
  if (study->grid.sweep_count == 0) {
    terminal_newline(terminal);
    print_summary(terminal, study->points[0]);
    return;
  }
  Matrix matrix;
  if (matrix_of_study(study, &matrix))
    print_matrix(terminal, &matrix);
  else
    print_sweeps(terminal, study);
  matrix_free(&matrix);
}
