/* What a simulation saw on the way to each battle's end: its fights one by one, and the turns spent under each status.
 */
#ifndef SKIRMISH_REPORT_BALANCE_BREAKDOWN_H
#define SKIRMISH_REPORT_BALANCE_BREAKDOWN_H

#include "report/balance/summary.h"

/* Fills in the summary's fights, if some battle had several, and its statuses. */
void add_breakdown(Summary *summary, const Totals *totals);
void breakdown_free(Summary *summary);

/* Tables with no title. */
void print_fights(const Terminal *terminal, const Summary *summary);
void print_statuses(const Terminal *terminal, const Summary *summary);
/* These write nothing if there is nothing to show. */
void write_fights_card(FILE *file, const Summary *summary);
void write_statuses_card(FILE *file, const Summary *summary);

#endif
