/* A study turned on its side: each figure followed through all the points. A sweep can change which units there are,
 * so figures are matched by name. */
#ifndef SKIRMISH_REPORT_BALANCE_SERIES_H
#define SKIRMISH_REPORT_BALANCE_SERIES_H

#include "report/balance/study.h"
#include "report/formats/numbers.h"

typedef enum { SERIES_WIN, SERIES_OTHER_ENDING, SERIES_ROUNDS, SERIES_MEASURE, SERIES_UNIT } SeriesKind;

typedef struct {
  SeriesKind kind;
  char *key;   /* its CSV column: "wins.horde" */
  char *label; /* for people: "horde wins" */
  bool is_rate;
  bool featured;           /* worth a picture */
  int32_t team;            /* whose colour it has, or SK_NONE */
  const Estimate **values; /* for every point of the grid; NULL where there is none */
} Series;

typedef struct {
  Series *series; /* the wins come first */
  int32_t count, win_count;
  int32_t outcome_count; /* the wins and the other endings */
} SeriesList;

/* Where a win rate passes 50% along the first sweep. */
typedef struct {
  int32_t row;     /* the position in the second sweep, or 0 */
  double position; /* in the first sweep: on a straight line between the values on either side */
} Crossing;

typedef struct {
  Crossing *crossings; /* by row, then position */
  int32_t count;
} Crossings;

SeriesList series_of_study(const Study *study);
void series_free(SeriesList *list);

static inline const Estimate *series_at(const Series *series, const SweepGrid *grid, int32_t column, int32_t row) {
  return series->values[column * grid_rows(grid) + row];
}
/* The least and the greatest of a series; both 0 if it has no values. */
void series_range(const Series *series, const SweepGrid *grid, double *least, double *greatest);
/* Whether it is the second of two teams, whose picture would only mirror the first's. */
bool series_mirrors(const SeriesList *list, const Series *series);

/* A value in few characters, for a map or an axis. */
Phrase series_text(const Series *series, double value);

/* How many teams need a sentence on their crossings: where one of two always wins, the first tells of both. */
int32_t crossing_team_count(const SeriesList *list);
/* The caller frees the array. */
Crossings find_crossings(const Series *series, const SweepGrid *grid);
/* For one sweep, a sentence on where the series crosses 50%, or which name suits it best. The caller frees it. */
char *sweep_sentence(const Series *series, const Study *study);
/* The point at which the teams' win rates are nearest to even; SK_NONE with fewer than two teams, or unplayed points.
 */
int32_t fairest_point(const SeriesList *list, const Study *study);

#endif
