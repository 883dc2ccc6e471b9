/* Text in a table for a spreadsheet. */
#ifndef SKIRMISH_REPORT_FORMATS_CSV_H
#define SKIRMISH_REPORT_FORMATS_CSV_H

#include <stdio.h>

/* One cell, of `text` and then `suffix`, which stays text whatever it holds. */
void csv_text(FILE *file, const char *text, const char *suffix);

#endif
