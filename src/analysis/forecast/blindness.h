/* Whether the rest of an order is blind to hit points: it may hurt or heal a unit, and ask whether one is alive, but
 * never looks at how many one has. */
#ifndef SKIRMISH_ANALYSIS_FORECAST_BLINDNESS_H
#define SKIRMISH_ANALYSIS_FORECAST_BLINDNESS_H

#include "analysis/exact/budget.h"

/* The battle stands at a draw, in an order that was given with `floor` calls waiting. False if the budget fails. */
bool is_blind_to_hp(const sk_battle *battle, int32_t floor, Budget *budget);

#endif
