/* The page's charts, as SVG that needs no script. Each mark has a title, which shows its figures under the pointer. */
#ifndef SKIRMISH_REPORT_BALANCE_CHARTS_H
#define SKIRMISH_REPORT_BALANCE_CHARTS_H

#include "report/balance/series.h"

typedef enum { CHART_HALF = 500, CHART_FULL = 1040 } ChartSize; /* its width in pixels */

void chart_histogram(FILE *file, const Summary *summary, const char *title, const Spread *spread, bool zero_apart,
                     ChartSize size);
/* Draws the featured ones of `count` series from `first`, on one scale. They must all be rates, or none. */
void chart_curves(FILE *file, const Study *study, const SeriesList *list, int32_t first, int32_t count, ChartSize size);
void chart_heat_map(FILE *file, const Study *study, const SeriesList *list, const Series *series, ChartSize size);
const char *series_class(const SeriesList *list, const Series *series);

#endif
