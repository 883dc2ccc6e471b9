/* Tables for the terminal, which line up under wide characters. */
#ifndef SKIRMISH_REPORT_FORMATS_TABLE_H
#define SKIRMISH_REPORT_FORMATS_TABLE_H

#include "report/formats/terminal.h"

typedef struct Table Table;
typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

Table *table_new(void);
/* Add every column before the first cell. If all headings are "", there is no heading row. */
void table_column(Table *table, const char *heading, Alignment alignment);
/* Cells fill the rows from left to right. */
void table_cell(Table *table, Style style, const char *format, ...) PRINTF_LIKE(3);
void table_blank(Table *table);
/* Prints the table and frees it. A column whose cells are all blank is left out. */
void table_finish(Table *table, const Terminal *terminal, int32_t indent);

#endif
