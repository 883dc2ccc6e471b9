/* A summary's estimates in words, to as many digits as they deserve. */
#ifndef SKIRMISH_REPORT_BALANCE_ESTIMATES_H
#define SKIRMISH_REPORT_BALANCE_ESTIMATES_H

#include "report/balance/summary.h"
#include "report/formats/numbers.h"

Phrase rate_text(const Summary *summary, double rate);
/* A percentage if `is_rate`, or else a number. */
Phrase estimate_text(const Summary *summary, const Estimate *estimate, bool is_rate);
/* Such as "±1.0": enough to reach both ends of the interval from the figure as it is shown. "" if there is none. */
Phrase margin_text(const Summary *summary, const Estimate *estimate, bool is_rate);
/* A sentence on how often the error happens, for the caller to free. */
char *error_frequency(const Summary *summary, const ErrorSummary *error);
/* A total, for each battle that finished. */
double per_battle(const Summary *summary, double total);
/* Whether a unit can end with other hit points than its full ones. */
bool hp_varies(const Summary *summary, int32_t unit);

#endif
