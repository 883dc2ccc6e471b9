/* Draws sweeps for the terminal. Marks differ in shape as well as in colour, so that a log file keeps their meaning. */
#include "report/balance/plot.h"

#include "base/common.h"
#include "report/formats/numbers.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>

enum { PLOT_ROWS = 11, PLOT_COLUMNS = 61, NARROWEST_PLOT = 20, WIDEST_STEP = 12, AXIS_COLUMNS = 8, MAP_MARGIN = 24 };

typedef struct {
  const char *mark; /* NULL where nothing is drawn */
  Style style;
} Cell;

typedef struct {
  Cell cells[PLOT_ROWS][PLOT_COLUMNS]; /* row 0 is the lowest */
  int32_t columns;
  double low, high;
  bool is_rate;
} Canvas;

static Style style_of(const Series *series) {
  if (series->team != SK_NONE) return team_style(series->team);
  return series->kind == SERIES_OTHER_ENDING ? STYLE_PLAIN : STYLE_ACCENT;
}

static const char *mark_of(int32_t index) {
  static const char *const marks[] = {"●", "○", "▲", "△", "■", "□", "◆", "◇"};
  return marks[index % COUNT_OF(marks)];
}

static Cell *cell_at(Canvas *canvas, int32_t column, double value) {
  double height = (value - canvas->low) / (canvas->high - canvas->low);
  return &canvas->cells[lround(fmin(fmax(height, 0), 1) * (PLOT_ROWS - 1))][column];
}

static void draw_series(Canvas *canvas, const Series *series, int32_t points, const char *mark) {
  double step = (double)(canvas->columns - 1) / (points - 1);
  for (int32_t column = 0; column < canvas->columns; column++) {
    double position = fmin(column / step, points - 1), part = position - floor(position);
    const Estimate *before = series->values[(int32_t)floor(position)], *after = series->values[(int32_t)ceil(position)];
    if (!before || !after) continue;
    Cell *cell = cell_at(canvas, column, before->value + part * (after->value - before->value));
    bool is_point = step < 2 || part == 0;
    if (is_point || !cell->mark) *cell = (Cell){is_point ? mark : "·", style_of(series)};
  }
}

static void print_row(const Terminal *terminal, const Canvas *canvas, int32_t row) {
  bool labelled = row % (PLOT_ROWS / 2) == 0, is_even_line = canvas->is_rate && row == PLOT_ROWS / 2;
  double value = canvas->low + (canvas->high - canvas->low) * row / (PLOT_ROWS - 1);
  Phrase label = !labelled ? (Phrase){""} : canvas->is_rate ? percent_text(value, 0) : number_text(value);
  terminal_print(terminal, STYLE_DIM, "%*s %s", AXIS_COLUMNS - 1, label.text, labelled ? "┤" : "│");
  int32_t end = canvas->columns;
  while (!is_even_line && end > 0 && !canvas->cells[row][end - 1].mark) end--;
  for (const Cell *cell = canvas->cells[row]; cell < canvas->cells[row] + end; cell++) {
    if (cell->mark)
      terminal_print(terminal, cell->style, "%s", cell->mark);
    else
      terminal_print(terminal, is_even_line ? STYLE_DIM : STYLE_PLAIN, "%s", is_even_line ? "╌" : " ");
  }
  terminal_newline(terminal);
}

static void print_axis(const Terminal *terminal, const Canvas *canvas, const Sweep *sweep) {
  char first[SWEEP_LABEL_SIZE], last[SWEEP_LABEL_SIZE];
  sweep_label(sweep, 0, first);
  sweep_label(sweep, sweep->count - 1, last);
  terminal_print(terminal, STYLE_DIM, "%*s└", AXIS_COLUMNS, "");
  terminal_repeat(terminal, STYLE_DIM, "─", canvas->columns);
  int32_t room = canvas->columns - text_width(first) - text_width(last) - text_width(sweep->name);
  terminal_print(terminal, STYLE_PLAIN, "\n%*s %s%*s%s%*s%s\n", AXIS_COLUMNS, "", first, (int)greater(room / 2, 2), "",
                 sweep->name, (int)greater(room - room / 2, 2), "", last);
}

static void set_scale(Canvas *canvas, const Series *series, const SweepGrid *grid) {
  canvas->is_rate = series->is_rate;
  canvas->high = 1;
  if (series->is_rate) return;
  series_range(series, grid, &canvas->low, &canvas->high);
  if (canvas->high > canvas->low) return;
  double room = fmax(1, fabs(canvas->low) / 2);
  canvas->low -= room;
  canvas->high += room;
}

void plot_curves(const Terminal *terminal, const SweepGrid *grid, const Series *series, int32_t count) {
  int32_t points = grid->sweeps[0].count;
  if (points < 2 || grid->sweeps[0].is_unordered) return;
  int32_t room = (int32_t)clamped(terminal->columns - AXIS_COLUMNS - 2, NARROWEST_PLOT, PLOT_COLUMNS);
  int32_t step = (int32_t)lesser((room - 1) / (points - 1), WIDEST_STEP);
  Canvas canvas = {.columns = step > 0 ? step * (points - 1) + 1 : room};
  set_scale(&canvas, series, grid);
  terminal_print(terminal, STYLE_PLAIN, "\n%*s", AXIS_COLUMNS - 1, "");
  for (int32_t i = 0, drawn = 0; i < count; i++) {
    if (!series[i].featured) continue;
    draw_series(&canvas, &series[i], points, mark_of(drawn));
    terminal_print(terminal, style_of(&series[i]), "  %s %s", mark_of(drawn++), series[i].label);
  }
  terminal_newline(terminal);
  for (int32_t row = PLOT_ROWS - 1; row >= 0; row--) print_row(terminal, &canvas, row);
  print_axis(terminal, &canvas, grid->sweeps);
}

static Phrase map_text(const Series *series, const Estimate *value) {
  return value ? series_text(series, value->value) : (Phrase){""};
}

static Style map_style(const SeriesList *list, const Series *series, const Estimate *value) {
  if (!value || series->kind != SERIES_WIN) return STYLE_PLAIN;
  if (fabs(value->value - 0.5) <= 0.05) return STYLE_BOLD;
  return value->value > 0.5 ? style_of(series) : list->win_count == 2 ? style_of(&list->series[1]) : STYLE_DIM;
}

/* How many of the first sweep's values the terminal has room for. */
static int32_t fitting_columns(const Terminal *terminal, const SweepGrid *grid, const Series *series) {
  int64_t widest = 1;
  char label[SWEEP_LABEL_SIZE];
  for (int32_t point = 0; point < grid_size(grid); point++)
    widest = greater(widest, greater(text_width(map_text(series, series->values[point]).text),
                                     text_width(sweep_label(grid->sweeps, grid_position(grid, point, 0), label))));
  return (int32_t)greater((terminal->columns - MAP_MARGIN) / (widest + 2), 2);
}

static void add_crossing(Table *table, const Crossings *found, const Sweep *sweep, int32_t row) {
  for (const Crossing *crossing = found->crossings; crossing < found->crossings + found->count; crossing++) {
    if (crossing->row != row) continue;
    table_cell(table, STYLE_BOLD, "%s%s", number_text(sweep_shown(sweep, crossing->position)).text, sweep->unit);
    return;
  }
  table_blank(table);
}

typedef struct {
  int32_t first, end, stride;
} Columns;

static void print_columns(const Terminal *terminal, const SweepGrid *grid, const SeriesList *list, const Series *series,
                          Columns columns) {
  const Sweep *across = &grid->sweeps[0], *down = &grid->sweeps[1];
  Crossings found =
      series->kind == SERIES_WIN && columns.end == across->count ? find_crossings(series, grid) : (Crossings){0};
  char label[SWEEP_LABEL_SIZE];
  Table *table = table_new();
  table_column(table, "", down->has_names ? ALIGN_LEFT : ALIGN_RIGHT);
  for (int32_t column = columns.first; column < columns.end; column += columns.stride)
    table_column(table, sweep_label(across, column, label), ALIGN_RIGHT);
  if (found.count > 0) table_column(table, "50% at", ALIGN_RIGHT);
  for (int32_t row = 0; row < down->count; row++) {
    table_cell(table, STYLE_DIM, "%s", sweep_label(down, row, label));
    for (int32_t column = columns.first; column < columns.end; column += columns.stride) {
      const Estimate *value = series_at(series, grid, column, row);
      table_cell(table, map_style(list, series, value), "%s", map_text(series, value).text);
    }
    if (found.count > 0) add_crossing(table, &found, across, row);
  }
  table_finish(table, terminal, 2);
  free(found.crossings);
}

static bool has_values_from(const Series *series, const SweepGrid *grid, int32_t column) {
  for (int32_t point = column * grid_rows(grid); point < grid_size(grid); point++)
    if (series->values[point]) return true;
  return false;
}

/* A range that is too wide is thinned out. Each value of a list was asked for, so it goes on in another table. */
void plot_map(const Terminal *terminal, const SweepGrid *grid, const SeriesList *list, const Series *series) {
  const Sweep *across = &grid->sweeps[0];
  int32_t fitting = fitting_columns(terminal, grid, series), parts = (across->count + fitting - 1) / fitting;
  int32_t stride = across->list ? 1 : parts, width = across->list ? fitting : across->count;
  terminal_print(terminal, STYLE_BOLD, "\n%s", series->label);
  terminal_print(terminal, STYLE_DIM, ", by %s (across) and %s (down)\n", across->name, grid->sweeps[1].name);
  for (int32_t first = 0; first < across->count; first += width) {
    if (first > 0 && !has_values_from(series, grid, first)) break;
    if (first > 0) terminal_newline(terminal);
    print_columns(terminal, grid, list, series,
                  (Columns){first, (int32_t)lesser(first + width, across->count), stride});
  }
  if (stride > 1)
    terminal_print(terminal, STYLE_DIM, "  Only one column in %d fits; --csv and --html have all.\n", stride);
}
