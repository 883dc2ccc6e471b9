/* HTML and SVG from templates. Whatever is filled in is escaped, so it stays text. */
#ifndef SKIRMISH_REPORT_FORMATS_MARKUP_H
#define SKIRMISH_REPORT_FORMATS_MARKUP_H

#include <stdint.h>
#include <stdio.h>

/* Each $ in the template takes the next string: MARKUP(file, "<td>$</td>", name). */
#define MARKUP(file, template, ...) write_markup(file, template, (const char *const[]){__VA_ARGS__})
void write_markup(FILE *file, const char *template, const char *const *texts);

/* The class that sets --tint to a team's colour, or to the accent for SK_NONE. */
const char *tint_class(int32_t team);
/* The same for what is no team's win: by OtherEnding, and after those an error. */
const char *ending_class(int32_t other);

#endif
