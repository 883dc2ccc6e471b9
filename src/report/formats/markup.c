/* Fills in templates, and names the colours of assets/report.css. */
#include "report/formats/markup.h"

#include "base/common.h"
#include "report/formats/html.h"

void write_markup(FILE *file, const char *template, const char *const *texts) {
  for (; *template; template ++) {
    if (*template == '$')
      html_text(file, *texts++);
    else
      fputc(*template, file);
  }
}

const char *tint_class(int32_t team) {
  static const char *const classes[] = {"tint-0", "tint-1", "tint-2", "tint-3", "tint-4", "tint-5"};
  return team < 0 ? "tint-accent" : classes[team % COUNT_OF(classes)];
}

const char *ending_class(int32_t other) {
  static const char *const classes[] = {"tint-draw", "tint-timeout", "tint-no-fight", "tint-error"};
  return classes[clamped(other, 0, COUNT_OF(classes) - 1)];
}
