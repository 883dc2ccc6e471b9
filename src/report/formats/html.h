/* What the self-contained pages share: the frame, the base style sheet (assets/page.css) and escaping. */
#ifndef SKIRMISH_REPORT_FORMATS_HTML_H
#define SKIRMISH_REPORT_FORMATS_HTML_H

#include <stdio.h>

/* Safe between tags and in a quoted attribute, in HTML and SVG alike. */
void html_text(FILE *file, const char *text);
/* Everything up to and including <body>. `style` is the page's own CSS. The page may load nothing from outside. */
void html_begin(FILE *file, const char *title, const char *style);
/* `script` may be NULL. */
void html_end(FILE *file, const char *script);

#endif
