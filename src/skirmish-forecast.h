/* libskirmish-forecast: what an order is likely to do, worked out over every way the dice can fall.
 *
 *   sk_forecast_new(battle, &forecast);
 *   if (sk_forecast_order(forecast, battle, &order, 0) == SK_OK) show(sk_forecast_unit(forecast, order.target));
 *
 * It needs only libc and the libskirmish of its own release, allocates through the program's allocator, has no global
 * state and never prints or exits. A forecast belongs to one thread at a time. */
#ifndef SKIRMISH_FORECAST_H
#define SKIRMISH_FORECAST_H

#include "skirmish.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sk_forecast sk_forecast;

/* How one unit stands once the order is over, with any counter that it drew. Damage is the hp that the unit has then
 * lost, and is negative for a gain. Later releases only append fields. */
typedef struct sk_unit_forecast {
  double hit;      /* the chance that it has lost hp */
  double kill;     /* the chance that it is defeated; 0 if it is already */
  double affected; /* the chance that anything of its has changed, such as a status or its cell */
  double mean_damage;
  int32_t least_damage, most_damage;
  int32_t least_hit_damage; /* the least that is above 0, or 0 if it cannot be hit */
} sk_unit_forecast;

/* Makes room for forecasts in this battle and its clones; keep it for as long as the battle, since the first forecast
 * analyses the rules. Returns SK_OK, SK_ERROR_MEMORY, or SK_ERROR_VERSION if libskirmish is of another release. */
SK_API sk_status sk_forecast_new(const sk_battle *battle, sk_forecast **forecast);
/* Free it before the program. NULL is ignored. */
SK_API void sk_forecast_free(sk_forecast *forecast);

/* Works out an order in a battle that awaits one. The battle is not changed, and its dice have no part in the answer.
 * `max_states` is the budget: about 5,000 states take a millisecond, and 0 stands for 100,000. Returns SK_OK;
 * SK_REFUSED if the order is not legal; SK_ERROR_LIMIT past the budget; SK_ERROR_MEMORY; or SK_ERROR_ARGUMENT if the
 * battle is running or is of another encounter. The forecast can be used again after any of them. */
SK_API sk_status sk_forecast_order(sk_forecast *forecast, const sk_battle *battle, const sk_order *order,
                                   int64_t max_states);
/* From the latest sk_forecast_order, until the next. NULL if that did not give SK_OK, or the battle had no such unit.
 */
SK_API const sk_unit_forecast *sk_forecast_unit(const sk_forecast *forecast, int32_t unit);
/* The chance that the order runs into a run-time error. The units' figures are of the other outcomes. */
SK_API double sk_forecast_error(const sk_forecast *forecast);

#ifdef __cplusplus
}
#endif

#endif
