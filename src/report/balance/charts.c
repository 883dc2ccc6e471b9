/* Histograms, sweep curves and heat maps. */
#include "report/balance/charts.h"

#include "report/balance/axes.h"
#include "report/balance/buckets.h"
#include "report/balance/estimates.h"
#include "report/formats/markup.h"

#include <math.h>
#include <stdlib.h>

enum {
  USUAL_HEIGHT = 220,
  TALL_HEIGHT = 360,
  HISTOGRAM_BARS = 40,
  SURVIVOR_BARS = 16,
  MOST_LABELLED_BARS = 8,
  MOST_MARKED_CROSSINGS = 2
};

const char *series_class(const SeriesList *list, const Series *series) {
  if (series->kind != SERIES_OTHER_ENDING) return tint_class(series->team);
  int32_t index = (int32_t)(series - list->series);
  return ending_class(index == list->outcome_count - 1 ? OTHER_ENDING_COUNT : index - list->win_count);
}

/* ---- Histograms ---- */

static void draw_bucket(const Frame *frame, const Summary *summary, const Bucket *bucket, double width) {
  double top = pixel(frame->y, bucket->probability);
  fprintf(frame->file, "<rect class=\"column\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"2\">",
          pixel(frame->x, bucket->centre) - width / 2, top, width, frame->y.start - top);
  MARKUP(frame->file, "<title>$: $$$</title></rect>\n", bucket->label.text,
         rate_text(summary, bucket->probability).text, bucket->exact ? " = " : "", bucket->exact ? bucket->exact : "");
}

void chart_histogram(FILE *file, const Summary *summary, const char *title, const Spread *spread, bool zero_apart,
                     ChartSize size) {
  Buckets all;
  /* Beside the tall bar of a fight's defeats, narrow ones would lie flat. */
  int32_t most = zero_apart && summary->fought ? SURVIVOR_BARS : size == CHART_FULL ? MAX_BUCKETS : HISTOGRAM_BARS;
  fill_buckets(&all, spread, most, zero_apart);
  double first = all.buckets[0].centre, last = all.buckets[all.count - 1].centre;
  double margin = fmax(fmax(all.width * 0.6, (last - first) / 40), fabs(last) * 1e-9);
  Frame frame = frame_begin(file, size, USUAL_HEIGHT, 1, title);
  frame.x.low = fmin(first, last) - margin;
  frame.x.high = fmax(first, last) + margin;
  frame_value_axis(&frame, 0, all.greatest, true);
  double room = pixel(frame.x, frame.x.low + all.width) - frame.x.start;
  for (int32_t i = 0; i < all.count; i++) draw_bucket(&frame, summary, &all.buckets[i], fmin(fmax(room * 0.84, 2), 56));
  if (all.count <= MOST_LABELLED_BARS && room > 40)
    for (int32_t i = 0; i < all.count; i++) frame_label(&frame, all.buckets[i].centre, all.buckets[i].label.text);
  else
    frame_number_axis(&frame, all.width >= 1, zero_apart ? 0 : -INFINITY);
  if (spread->mean.value > frame.x.low && spread->mean.value < frame.x.high) {
    double x = pixel(frame.x, spread->mean.value);
    frame_line(&frame, "guide", x, frame.y.start, x, frame.y.end - 4);
    frame_text(&frame, "middle", x, frame.y.end - 13, "mean");
  }
  frame_end(&frame);
}

/* ---- Sweeps ---- */

static void write_title(FILE *file, const Study *study, const Series *series, int32_t point) {
  const Summary *summary = study->points[point];
  const Estimate *value = series->values[point];
  char *label = point_label(&study->grid, point);
  MARKUP(file, "<title>$\n$: $ $</title>", label, series->label, estimate_text(summary, value, series->is_rate).text,
         margin_text(summary, value, series->is_rate).text);
  free(label);
}

static void write_vertex(const Frame *frame, int32_t point, double value) {
  fprintf(frame->file, "%.1f,%.1f ", pixel(frame->x, point), pixel(frame->y, value));
}

static void draw_curve(const Frame *frame, const Study *study, const Series *series) {
  const Estimate **values = series->values;
  fputs("<polygon class=\"band\" points=\"", frame->file);
  for (int32_t i = 0; i < study->count; i++)
    if (values[i]) write_vertex(frame, i, values[i]->high);
  for (int32_t i = study->count - 1; i >= 0; i--)
    if (values[i]) write_vertex(frame, i, values[i]->low);
  fputs("\"/>\n<polyline class=\"curve\" points=\"", frame->file);
  for (int32_t i = 0; i < study->count; i++)
    if (values[i]) write_vertex(frame, i, values[i]->value);
  fputs("\"/>\n", frame->file);
  bool crowded = pixel(frame->x, 1) - pixel(frame->x, 0) < 14;
  for (int32_t i = 0; i < study->count; i++) {
    if (!values[i]) continue;
    fprintf(frame->file, "<circle class=\"dot%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\">", crowded ? " faint" : "",
            pixel(frame->x, i), pixel(frame->y, values[i]->value));
    write_title(frame->file, study, series, i);
    fputs("</circle>\n", frame->file);
  }
}

static void mark_crossings(const Frame *frame, const SweepGrid *grid, const Series *series) {
  Crossings found = find_crossings(series, grid);
  for (int32_t i = 0; i < found.count && found.count <= MOST_MARKED_CROSSINGS; i++) {
    double position = found.crossings[i].position, x = pixel(frame->x, position);
    char *label =
        format_text("50%% at %s%s", number_text(sweep_shown(grid->sweeps, position)).text, grid->sweeps->unit);
    frame_line(frame, "guide", x, frame->y.start, x, frame->y.end - 4);
    if (i == 0) frame_text(frame, "middle name", fmin(x, frame->x.end - 30), frame->y.end - 13, label);
    free(label);
  }
  free(found.crossings);
}

static void draw_value_axis(Frame *frame, const Study *study, const Series *series) {
  double low = series->is_rate ? 0 : INFINITY, high = series->is_rate ? 1 : -INFINITY;
  for (int32_t i = 0; i < study->count && !series->is_rate; i++) {
    if (!series->values[i]) continue;
    low = fmin(low, series->values[i]->low);
    high = fmax(high, series->values[i]->high);
  }
  if (low > high) low = high = 0;
  frame_value_axis(frame, low, high, series->is_rate);
}

void chart_curves(FILE *file, const Study *study, const SeriesList *list, int32_t first, int32_t count,
                  ChartSize size) {
  const Series *series = list->series + first;
  const Sweep *sweep = study->grid.sweeps;
  Frame frame = frame_begin(file, size, series->kind == SERIES_WIN ? TALL_HEIGHT : USUAL_HEIGHT, 2, series->label);
  double margin = fmax(sweep->count - 1, 1) * 0.02;
  frame.x.low = -margin;
  frame.x.high = sweep->count - 1 + margin;
  draw_value_axis(&frame, study, series);
  frame_sweep_across(&frame, sweep);
  if (series->kind == SERIES_WIN) {
    frame_line(&frame, "guide", frame.x.start, pixel(frame.y, 0.5), frame.x.end, pixel(frame.y, 0.5));
    mark_crossings(&frame, &study->grid, series);
  }
  for (int32_t i = count - 1; i >= 0; i--) {
    if (!series[i].featured) continue;
    MARKUP(file, "<g class=\"$\">\n", series_class(list, &series[i]));
    draw_curve(&frame, study, &series[i]);
    fputs("</g>\n", file);
  }
  frame_end(&frame);
}

typedef struct {
  Frame frame;
  const Study *study;
  const SeriesList *list;
  const Series *series;
  const Series *rival; /* with two teams, a cell takes the colour of the one that leads */
  double least, greatest;
  double cell_width, cell_height;
} HeatMap;

static void draw_cell(const HeatMap *map, int32_t point) {
  const SweepGrid *grid = &map->study->grid;
  const Series *series = map->series, *tinted = series;
  double value = series->values[point]->value;
  double heat = map->greatest > map->least ? (value - map->least) / (map->greatest - map->least) : 0.5;
  if (map->rival && map->rival->values[point]) heat = value - map->rival->values[point]->value;
  if (heat < 0 && map->rival) tinted = map->rival;
  double x = pixel(map->frame.x, grid_position(grid, point, 0)), y = pixel(map->frame.y, grid_position(grid, point, 1));
  fprintf(map->frame.file,
          "<rect class=\"cell %s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill-opacity=\"%.2f\">",
          series_class(map->list, tinted), x - map->cell_width / 2, y - map->cell_height / 2, map->cell_width,
          map->cell_height, 0.04 + 0.86 * fabs(heat));
  write_title(map->frame.file, map->study, series, point);
  fputs("</rect>\n", map->frame.file);
  Phrase text = series_text(series, value);
  if (map->cell_width >= 40 && map->cell_height >= 18)
    frame_text(&map->frame, fabs(heat) > 0.7 ? "middle figure on-tint" : "middle figure", x, y, text.text);
}

static bool lie_apart(const Estimate *one, const Estimate *other) {
  return one && other && (one->value > 0.5) != (other->value > 0.5);
}

static bool has_frontier(const HeatMap *map) {
  const Sweep *sweeps = map->study->grid.sweeps;
  return map->series->kind == SERIES_WIN && !(sweeps[0].is_unordered && sweeps[1].is_unordered);
}

/* Follows the edges between cells on either side of 50%. */
static void draw_frontier(const HeatMap *map) {
  const SweepGrid *grid = &map->study->grid;
  fputs("<path class=\"frontier\" d=\"M0 0", map->frame.file);
  for (int32_t column = 0; column < grid->sweeps[0].count; column++) {
    for (int32_t row = 0; row < grid->sweeps[1].count; row++) {
      const Estimate *here = series_at(map->series, grid, column, row);
      double x = pixel(map->frame.x, column - 0.5), y = pixel(map->frame.y, row - 0.5);
      if (column > 0 && lie_apart(here, series_at(map->series, grid, column - 1, row)))
        fprintf(map->frame.file, "M%.1f %.1fv%.1f", x, y, -map->cell_height);
      if (row > 0 && lie_apart(here, series_at(map->series, grid, column, row - 1)))
        fprintf(map->frame.file, "M%.1f %.1fh%.1f", x, y, map->cell_width);
    }
  }
  fputs("\"/>\n", map->frame.file);
}

static void write_colour_scale(const HeatMap *map) {
  FILE *file = map->frame.file;
  const Series *series = map->series;
  const char *tint = series_class(map->list, series);
  if (map->rival)
    MARKUP(file, "<p class=\"scale\">$<i class=\"$\"></i><i class=\"$\"></i>$</p>\n", map->rival->label,
           series_class(map->list, map->rival), tint, series->label);
  else
    MARKUP(file, "<p class=\"scale\">$<i class=\"$\"></i>$</p>\n", series_text(series, map->least).text, tint,
           series_text(series, map->greatest).text);
  if (has_frontier(map)) fputs("<p class=\"muted\">A line marks where the rate crosses 50%.</p>\n", file);
}

void chart_heat_map(FILE *file, const Study *study, const SeriesList *list, const Series *series, ChartSize size) {
  const Sweep *across = &study->grid.sweeps[0], *down = &study->grid.sweeps[1];
  double height = 72 + (size == CHART_FULL ? fmin(down->count * 42, 480) : fmin(down->count * 28, 280));
  HeatMap map = {.frame = frame_begin(file, size, height, 2, series->label),
                 .study = study,
                 .list = list,
                 .series = series,
                 .rival = series->kind == SERIES_WIN && list->win_count == 2 ? &list->series[1] : NULL,
                 .greatest = 1};
  if (!series->is_rate) series_range(series, &study->grid, &map.least, &map.greatest);
  frame_make_room(&map.frame, down);
  map.frame.x.low = map.frame.y.low = -0.5;
  map.frame.x.high = across->count - 0.5;
  map.frame.y.high = down->count - 0.5;
  map.cell_width = (map.frame.x.end - map.frame.x.start) / across->count;
  map.cell_height = (map.frame.y.start - map.frame.y.end) / down->count;
  for (int32_t point = 0; point < study->count; point++)
    if (series->values[point]) draw_cell(&map, point);
  if (has_frontier(&map)) draw_frontier(&map);
  frame_sweep_across(&map.frame, across);
  frame_sweep_down(&map.frame, down);
  frame_end(&map.frame);
  write_colour_scale(&map);
}
