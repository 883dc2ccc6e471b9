/* A study as one page that needs no network. Its script only sorts the tables. */
#include "report/balance/charts.h"
#include "report/balance/estimates.h"
#include "report/balance/matrix.h"
#include "report/balance/summary_page.h"
#include "report/formats/html.h"
#include "report/formats/markup.h"

#include <stdlib.h>

extern const unsigned char asset_report_css[], asset_report_js[];

enum { MOST_UNFOLDED_POINTS = 12 };

static const double LEAST_LABELLED_SHARE = 0.12;

static void write_header(FILE *file, const Study *study, const char *name) {
  char *method = study_method(study);
  MARKUP(file, "<header><p class=\"eyebrow\">Balance report</p><h1>$</h1>\n<p class=\"muted\"><span>$</span>", name,
         method);
  free(method);
  for (const char *const *setting = study->settings; *setting; setting++) MARKUP(file, " <code>$</code>", *setting);
  if (study->steps) MARKUP(file, " <code>$</code>", study->steps);
  if (study->points[0]->roster.given) MARKUP(file, " given <code>$</code>", study->points[0]->roster.given);
  fputs("</p></header>\n", file);
}

static void write_legend(FILE *file, const SeriesList *list) {
  fputs("<p class=\"legend\">", file);
  for (const Series *series = list->series; series < list->series + list->outcome_count; series++)
    if (series->featured) MARKUP(file, "<span class=\"$\">$</span> ", series_class(list, series), series->label);
  fputs("</p>\n", file);
}

/* For values with no order, which a curve would wrongly join. */
static void write_bars(FILE *file, const Study *study, const SeriesList *list) {
  fputs("<div class=\"bars\">\n", file);
  for (int32_t point = 0; point < study->count; point++) {
    char label[SWEEP_LABEL_SIZE];
    MARKUP(file, "<span>$</span><div class=\"shares\">", sweep_label(study->grid.sweeps, point, label));
    for (const Series *series = list->series; series < list->series + list->outcome_count; series++) {
      const Estimate *rate = series->values[point];
      if (!rate || rate->value <= 0) continue;
      fprintf(file, "<span class=\"%s\" style=\"width:%.2f%%\"", series_class(list, series), 100 * rate->value);
      MARKUP(file, " title=\"$\">$</span>", series->label,
             rate->value >= LEAST_LABELLED_SHARE ? rate_text(study->points[point], rate->value).text : "");
    }
    fputs("</div>\n", file);
  }
  fputs("</div>\n", file);
}

static void write_outcomes(FILE *file, const Study *study, const SeriesList *list) {
  MARKUP(file, "<section class=\"card\" id=\"sweep\"><h2>Outcome <span>by $</span></h2>\n", study->grid.sweeps[0].name);
  write_legend(file, list);
  if (study->grid.sweeps[0].is_unordered)
    write_bars(file, study, list);
  else
    chart_curves(file, study, list, 0, list->outcome_count, CHART_FULL);
  for (const Series *series = list->series; series < list->series + crossing_team_count(list); series++) {
    char *sentence = sweep_sentence(series, study);
    MARKUP(file, "<p class=\"notice $\">$.</p>\n", series_class(list, series), sentence);
    free(sentence);
  }
  fputs("</section>\n", file);
}

static void write_series(FILE *file, const Study *study, const SeriesList *list, int32_t index, ChartSize size) {
  const Series *series = &list->series[index];
  const SweepGrid *grid = &study->grid;
  MARKUP(file, "<section class=\"card series\"><h2>$ <span>$by $$$</span></h2>\n", series->label,
         series->is_rate ? "" : "mean, ", grid->sweeps[0].name, grid->sweep_count > 1 ? " and " : "",
         grid->sweeps[1].name);
  if (grid->sweep_count == 1)
    chart_curves(file, study, list, index, 1, size);
  else
    chart_heat_map(file, study, list, series, size);
  fputs("</section>\n", file);
}

/* The first picture takes the whole width, as does one that would be left alone. */
static void write_pictures(FILE *file, const Study *study, const SeriesList *list) {
  bool wins_share_chart = study->grid.sweep_count == 1 && list->win_count > 0;
  if (wins_share_chart) write_outcomes(file, study, list);
  if (study->grid.sweep_count == 1 && study->grid.sweeps[0].is_unordered) return;
  int32_t *drawn = must_allocate((size_t)list->count, sizeof *drawn), count = 0;
  for (int32_t i = wins_share_chart ? list->outcome_count : 0; i < list->count; i++)
    if (list->series[i].featured && !series_mirrors(list, &list->series[i])) drawn[count++] = i;
  int32_t next = 0;
  if (!wins_share_chart && count > 0) write_series(file, study, list, drawn[next++], CHART_FULL);
  fputs("<div class=\"cards\">\n", file);
  for (; next + 1 < count; next += 2) {
    write_series(file, study, list, drawn[next], CHART_HALF);
    write_series(file, study, list, drawn[next + 1], CHART_HALF);
  }
  fputs("</div>\n", file);
  if (next < count) write_series(file, study, list, drawn[next], CHART_FULL);
  free(drawn);
}

static void write_point(FILE *file, const Study *study, const SeriesList *list, int32_t point) {
  const SweepGrid *grid = &study->grid;
  for (int32_t i = 0; i < grid->sweep_count; i++) {
    char label[SWEEP_LABEL_SIZE];
    fprintf(file, "<td data-value=\"%d\">", grid_position(grid, point, i));
    MARKUP(file, "$</td>", sweep_label(&grid->sweeps[i], grid_position(grid, point, i), label));
  }
  for (const Series *series = list->series; series < list->series + list->count; series++) {
    const Estimate *value = series->values[point];
    if (!series->featured) continue;
    fprintf(file, "<td data-value=\"%.9g\">", value ? value->value : 0);
    if (value) write_estimate(file, study->points[point], value, series->is_rate);
    fputs("</td>", file);
  }
}

static void write_points(FILE *file, const Study *study, const SeriesList *list, int32_t fairest) {
  fprintf(file,
          "<details class=\"card\" id=\"points\"%s><summary><h2>Every point</h2></summary>\n"
          "<div class=\"scroll\"><table><thead><tr>",
          study->count <= MOST_UNFOLDED_POINTS || (study->grid.sweep_count == 1 && study->grid.sweeps[0].is_unordered)
              ? " open"
              : "");
  for (int32_t i = 0; i < study->grid.sweep_count; i++) MARKUP(file, "<th>$</th>", study->grid.sweeps[i].name);
  for (const Series *series = list->series; series < list->series + list->count; series++)
    if (series->featured) MARKUP(file, "<th>$</th>", series->label);
  fputs("</tr></thead><tbody>\n", file);
  for (int32_t point = 0; point < study->count; point++) {
    fputs(point == fairest ? "<tr class=\"fairest\">" : "<tr>", file);
    write_point(file, study, list, point);
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div></details>\n", file);
}

static void write_first_errors(FILE *file, const Study *study) {
  for (int32_t point = 0; point < study->count; point++) {
    if (study->points[point]->error_count == 0) continue;
    char *label = point_label(&study->grid, point);
    write_error_card(file, study->points[point], label);
    free(label);
    return;
  }
}

static void write_sweeps(FILE *file, const Study *study) {
  SeriesList list = series_of_study(study);
  int32_t fairest = fairest_point(&list, study);
  Matrix matrix;
  bool is_matrix = matrix_of_study(study, &matrix);
  if (is_matrix)
    write_matrix_cards(file, &matrix);
  else
    write_pictures(file, study, &list);
  matrix_free(&matrix);
  write_points(file, study, &list, is_matrix ? SK_NONE : fairest);
  series_free(&list);
  if (is_matrix) return;
  int32_t shown = fairest == SK_NONE ? study->count / 2 : fairest;
  char *label = point_label(&study->grid, shown);
  MARKUP(file, "<h2 class=\"part\">$ <code>$</code></h2>\n",
         fairest != SK_NONE   ? "The most even fight"
         : study->interrupted ? "One of the points played"
                              : "The middle of the sweep",
         label);
  free(label);
  write_summary_cards(file, study->points[shown]);
}

void write_study_page(FILE *file, const Study *study) {
  const Summary *first = study->points[0];
  const char *name = *first->roster.encounter ? first->roster.encounter : "steps";
  char *title = format_text("%s: balance report", name);
  html_begin(file, title, (const char *)asset_report_css);
  free(title);
  write_header(file, study, name);
  write_first_errors(file, study);
  if (study->grid.sweep_count > 0)
    write_sweeps(file, study);
  else
    write_summary_cards(file, first);
  MARKUP(file, "<footer class=\"muted\">$ Made by Skirmish " SK_VERSION ".</footer>\n",
         first->sampled ? "Each ± and each band is a 95% interval. A seed replays its battle in “skirmish run”."
                        : "These figures count every way that the dice can fall.");
  html_end(file, (const char *)asset_report_js);
}
