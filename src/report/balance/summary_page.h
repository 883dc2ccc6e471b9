/* A summary's part of the report page. */
#ifndef SKIRMISH_REPORT_BALANCE_SUMMARY_PAGE_H
#define SKIRMISH_REPORT_BALANCE_SUMMARY_PAGE_H

#include "report/balance/summary.h"

/* The figure, and after it the margin or the fraction. */
void write_estimate(FILE *file, const Summary *summary, const Estimate *estimate, bool is_rate);
/* A table's cell, with a bar that shows the figure as a share of `most`. */
void write_meter(FILE *file, const char *text, const char *detail, double value, double most);
void write_estimate_meter(FILE *file, const Summary *summary, const Estimate *estimate, bool is_rate, double most);
/* Cards for the outcome, the distributions, the units and the skills. */
void write_summary_cards(FILE *file, const Summary *summary);
/* Nothing if there are none. `where` names the point of a sweep, or is "". */
void write_error_card(FILE *file, const Summary *summary, const char *where);

#endif
