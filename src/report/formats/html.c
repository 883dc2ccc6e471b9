/* The frame of a self-contained page. */
#include "report/formats/html.h"

#include <string.h>

#include "report/formats/terminal.h"
#include "skirmish.h"

extern const unsigned char asset_page_css[];

static const char *entity_for(char character) {
  switch (character) {
  case '&': return "&amp;";
  case '<': return "&lt;";
  case '>': return "&gt;";
  case '"': return "&quot;";
  case '\'': return "&#39;";
  default: return NULL;
  }
}

void html_text(FILE *file, const char *text) {
  const Terminal plain = {.file = file};
  while (*text) {
    size_t length = strcspn(text, "&<>\"'");
    terminal_write(&plain, STYLE_PLAIN, text, length);
    text += length;
    if (*text) fputs(entity_for(*text++), file);
  }
}

void html_begin(FILE *file, const char *title, const char *style) {
  fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" "
        "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
        "<meta name=\"generator\" content=\"Skirmish " SK_VERSION "\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>",
        file);
  html_text(file, title);
  fprintf(file, "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n", (const char *)asset_page_css, style);
}

void html_end(FILE *file, const char *script) {
  if (script) fprintf(file, "<script>\n%s</script>\n", script);
  fputs("</body>\n</html>\n", file);
}
