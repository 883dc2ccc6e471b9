/* Sweeps drawn in characters: curves for one sweep, and a map for two. */
#ifndef SKIRMISH_REPORT_BALANCE_PLOT_H
#define SKIRMISH_REPORT_BALANCE_PLOT_H

#include "report/balance/series.h"

/* Draws the featured ones of `count` series on one scale. They must all be rates, or none. Values with no order get no
 * curve. */
void plot_curves(const Terminal *terminal, const SweepGrid *grid, const Series *series, int32_t count);
void plot_map(const Terminal *terminal, const SweepGrid *grid, const SeriesList *list, const Series *series);

#endif
