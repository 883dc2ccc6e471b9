/* A forecast is the odds of one order, cut down to the hit points that it may change. */
#include "analysis/exact/forecast.h"

#include "analysis/exact/odds.h"

#include <stdlib.h>

enum { FORECAST_MAX_STATES = 2000000 };

static void add_unit(Forecast *forecast, const sk_battle *battle, const Odds *odds, int32_t unit) {
  const Distribution *hp = &odds->units[unit].hp;
  if (hp->count == 0) return;
  const int32_t now = sk_unit_get(battle, unit, SK_UNIT_HP, 0);
  const int32_t least = (int32_t)hp->shares[0].value.numerator,
                most = (int32_t)hp->shares[hp->count - 1].value.numerator;
  if (least == now && most == now) return;
  const double finished = mpq_get_d(odds->finished);
  const bool may_fall = now > 0 && least == 0 && finished > 0;
  forecast->units[forecast->unit_count++] =
      (UnitForecast){.unit = unit,
                     .defeat = may_fall ? mpq_get_d(hp->shares[0].probability) / finished : 0,
                     .damage = now - mpq_get_d(hp->mean),
                     .least_hp = least,
                     .most_hp = most};
}

sk_status forecast_order(const sk_battle *battle, const sk_order *order, Forecast *forecast) {
  *forecast = (Forecast){0};
  Odds *odds;
  const sk_status status = odds_of_order(battle, order, &(OddsOptions){.max_states = FORECAST_MAX_STATES}, &odds);
  if (status != SK_OK) return status;
  forecast->units = calloc((size_t)odds->unit_count + 1, sizeof *forecast->units);
  for (int32_t unit = 0; forecast->units && unit < odds->unit_count; unit++) add_unit(forecast, battle, odds, unit);
  for (int32_t i = 0; i < odds->fault_count; i++) forecast->error += mpq_get_d(odds->faults[i].probability);
  odds_free(odds);
  return forecast->units ? SK_OK : SK_ERROR_MEMORY;
}

void forecast_free(Forecast *forecast) {
  free(forecast->units);
  *forecast = (Forecast){0};
}
