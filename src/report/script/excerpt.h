/* One line of source, with marks that line up under tabs and wide characters. A long line is cut to a window around
 * the marks. Nothing is drawn for a place that is in no file. */
#ifndef SKIRMISH_REPORT_SCRIPT_EXCERPT_H
#define SKIRMISH_REPORT_SCRIPT_EXCERPT_H

#include "report/formats/terminal.h"
#include "skirmish.h"

void draw_excerpt(const Terminal *terminal, const sk_place *place, Style style);
/* The line as it would read with `replacement` in place of the marked text. */
void draw_mended(const Terminal *terminal, const sk_place *place, const char *replacement);
/* The line alone, without its number, its indentation or a line feed. */
void draw_source_line(const Terminal *terminal, const sk_place *place, Style style);
/* The file without its directories, for a margin. */
const char *short_file_name(const sk_place *place);

#endif
