/* What an order is likely to do, worked out over every way the dice can fall, before a player commits to it. */
#ifndef SKIRMISH_ANALYSIS_EXACT_FORECAST_H
#define SKIRMISH_ANALYSIS_EXACT_FORECAST_H

#include "skirmish.h"

typedef struct {
  int32_t unit;
  double defeat;             /* the chance that the order defeats it */
  double damage;             /* the hp it can expect to lose; negative for healing */
  int32_t least_hp, most_hp; /* that it can be left with */
} UnitForecast;

typedef struct {
  UnitForecast *units; /* only those whose hp may change, by rising index; the actor too, if it may be hit back */
  int32_t unit_count;
  double error; /* the chance of a run-time error; the figures above leave those runs out */
} Forecast;

/* The battle awaits an order, and is not changed. Returns SK_OK, SK_REFUSED, SK_ERROR_MEMORY, or SK_ERROR_LIMIT if
 * there are too many outcomes to go through in about a second. Call forecast_free whatever it returns. */
sk_status forecast_order(const sk_battle *battle, const sk_order *order, Forecast *forecast);
void forecast_free(Forecast *forecast);

#endif
