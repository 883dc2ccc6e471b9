/* A matrix for the terminal: the ranking, the grid where it fits, and what stands out. */
#include "report/balance/estimates.h"
#include "report/balance/matrix.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, GAP = 2, RATE_COLUMNS = 4, RANK_COLUMNS = 3 };

static const double NEARLY_EVEN = 0.1;

static void print_ranking(const Terminal *terminal, const Matrix *matrix) {
  static const char *const headings[] = {"", "", "wins", "", "loses", "worst against", "wins"};
  const Summary *summary = matrix->study->points[0];
  terminal_print(terminal, STYLE_BOLD, "\nRanking");
  terminal_print(terminal, STYLE_DIM, ", against all the others and from both sides\n");
  Table *table = table_new();
  for (int32_t i = 0; i < COUNT_OF(headings); i++) table_column(table, headings[i], i % 2 ? ALIGN_LEFT : ALIGN_RIGHT);
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    const Entrant *entrant = &matrix->ranking[rank];
    table_cell(table, STYLE_DIM, "%d", rank + 1);
    table_cell(table, STYLE_ACCENT, "%s", entrant->name);
    table_cell(table, STYLE_BOLD, "%s", rate_text(summary, entrant->record.wins.value).text);
    table_cell(table, STYLE_DIM, "%s", margin_text(summary, &entrant->record.wins, true).text);
    table_cell(table, STYLE_PLAIN, "%s", rate_text(summary, entrant->record.losses.value).text);
    table_cell(table, STYLE_PLAIN, "%s", matrix->ranking[entrant->nemesis].name);
    table_cell(table, STYLE_PLAIN, "%s",
               rate_text(summary, matrix_record(matrix, rank, entrant->nemesis).wins.value).text);
  }
  table_finish(table, terminal, INDENT);
}

static int64_t grid_width(const Matrix *matrix, bool names_columns) {
  int64_t widest = 0, columns = 0;
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    int32_t width = text_width(matrix->ranking[rank].name);
    widest = greater(widest, width);
    columns += GAP + greater(RATE_COLUMNS, names_columns ? width : 0);
  }
  return INDENT + (names_columns ? 0 : RANK_COLUMNS + GAP) + widest + columns;
}

static void add_cell(Table *table, const Matrix *matrix, int32_t rank, int32_t opponent) {
  Record record = matrix_record(matrix, rank, opponent);
  double edge = record_edge(record).value;
  if (rank == opponent)
    table_cell(table, STYLE_DIM, "·");
  else
    table_cell(table,
               fabs(edge) <= NEARLY_EVEN ? STYLE_PLAIN
               : edge > 0                ? STYLE_GOOD
                                         : STYLE_BAD,
               "%s", percent_text(record.wins.value, 0).text);
}

static void print_grid(const Terminal *terminal, const Matrix *matrix) {
  bool names_columns = grid_width(matrix, true) <= terminal->columns;
  if (!names_columns && grid_width(matrix, false) > terminal->columns) {
    terminal_print(terminal, STYLE_DIM, "  The matrix is too wide to show here; --html and --csv have all of it.\n");
    return;
  }
  terminal_print(terminal, STYLE_BOLD, "\nMatrix");
  terminal_print(terminal, STYLE_DIM, ": how often each row beats each column\n");
  Table *table = table_new();
  table_column(table, "", ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
  for (int32_t rank = 0; rank < matrix->count; rank++)
    table_column(table, names_columns ? matrix->ranking[rank].name : count_text((uint64_t)rank + 1).text, ALIGN_RIGHT);
  for (int32_t rank = 0; rank < matrix->count; rank++) {
    table_cell(table, STYLE_DIM, "%s", names_columns ? "" : count_text((uint64_t)rank + 1).text);
    table_cell(table, STYLE_ACCENT, "%s", matrix->ranking[rank].name);
    for (int32_t opponent = 0; opponent < matrix->count; opponent++) add_cell(table, matrix, rank, opponent);
  }
  table_finish(table, terminal, INDENT);
}

static void print_worst_matchups(const Terminal *terminal, const Matrix *matrix) {
  const Summary *summary = matrix->study->points[0];
  if (matrix->worst_count == 0) return;
  terminal_print(terminal, STYLE_BOLD, "\nWorst matchups\n");
  Table *table = table_new();
  for (int32_t i = 0; i < 3; i++) table_column(table, "", i == 1 ? ALIGN_RIGHT : ALIGN_LEFT);
  for (const Matchup *matchup = matrix->worst; matchup < matrix->worst + matrix->worst_count; matchup++) {
    Record record = matrix_record(matrix, matchup->winner, matchup->loser);
    table_cell(table, STYLE_PLAIN, "%s beats %s", matrix->ranking[matchup->winner].name,
               matrix->ranking[matchup->loser].name);
    table_cell(table, STYLE_BOLD, "%s", rate_text(summary, record.wins.value).text);
    table_cell(table, STYLE_DIM, "%s", margin_text(summary, &record.wins, true).text);
  }
  table_finish(table, terminal, INDENT);
}

void print_matrix(const Terminal *terminal, const Matrix *matrix) {
  print_ranking(terminal, matrix);
  print_grid(terminal, matrix);
  print_worst_matchups(terminal, matrix);
  terminal_newline(terminal);
  char *finding;
  for (int32_t i = 0; (finding = matrix_finding(matrix, i)); i++) {
    terminal_print(terminal, STYLE_PLAIN, "%s.\n", finding);
    free(finding);
  }
}
