/* Colour, display widths, and the escapes that keep a script's text from driving the terminal. */
#include "report/formats/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "system/system.h"

enum { DEFAULT_COLUMNS = 80, ESCAPE_SIZE = 16 };

/* Only the sixteen colours that the user's theme chooses, so that they suit light and dark backgrounds alike. */
static const char *const STYLE_CODES[STYLE_FIRST_TEAM + TEAM_COLOUR_COUNT] = {[STYLE_BOLD] = "1",
                                                                              [STYLE_DIM] = "2",
                                                                              [STYLE_ERROR] = "1;31",
                                                                              [STYLE_WARNING] = "1;33",
                                                                              [STYLE_GOOD] = "32",
                                                                              [STYLE_BAD] = "31",
                                                                              [STYLE_ACCENT] = "36",
                                                                              [STYLE_STATUS] = "35",
                                                                              [STYLE_SPEECH] = "3",
                                                                              [STYLE_FIRST_TEAM] = "1;94",
                                                                              "1;33",
                                                                              "1;32",
                                                                              "1;35",
                                                                              "1;36",
                                                                              "1;91"};

static bool environment_allows_colour(void) {
  const char *no_colour = getenv("NO_COLOR");
  return !no_colour || !*no_colour;
}

Terminal terminal_open(FILE *file, ColourChoice choice) {
  const char *type = getenv("TERM");
  Terminal terminal = {.file = file, .columns = DEFAULT_COLUMNS};
  terminal.interactive = system_is_terminal(file) && !(type && strcmp(type, "dumb") == 0);
  terminal.colour =
      choice == COLOUR_ALWAYS || (choice == COLOUR_AUTO && terminal.interactive && environment_allows_colour());
  const int32_t columns = terminal.interactive ? system_terminal_columns(file) : 0;
  if (columns > 0) terminal.columns = columns;
  return terminal;
}

Style team_style(int32_t team) { return team < 0 ? STYLE_BOLD : (Style)(STYLE_FIRST_TEAM + team % TEAM_COLOUR_COUNT); }

/* The code point, or -1 for a byte that is not UTF-8. */
static int32_t decode(const char *text, size_t size, size_t *used) {
  *used = 1;
  if ((unsigned char)*text < 0x80) return *text;
  utf8proc_int32_t point = -1;
  utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, &point);
  if (length < 1) return -1;
  *used = (size_t)length;
  return point;
}

size_t character_size(const char *text, size_t size) {
  size_t used = 0;
  decode(text, size, &used);
  return used;
}

int32_t unsafe_character(const char *text, size_t size) {
  size_t used = 0;
  int32_t point = decode(text, size, &used);
  if (point < 0) return (unsigned char)*text;
  bool controls = point < ' ' || (point >= 0x7f && point < 0xa0);
  bool breaks_or_reorders = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  bool barred_from_xml = point == 0xfffe || point == 0xffff;
  return controls || breaks_or_reorders || barred_from_xml ? point : -1;
}

static int32_t format_escape(int32_t point, char escape[ESCAPE_SIZE]) {
  if (point == '\n' || point == '\t') return snprintf(escape, ESCAPE_SIZE, point == '\n' ? "\\n" : "\\t");
  return snprintf(escape, ESCAPE_SIZE, point <= 0xff ? "\\x%02x" : "\\u%04x", (unsigned)point);
}

static void write_safely(FILE *file, const char *text, size_t size) {
  size_t start = 0;
  for (size_t at = 0; at < size;) {
    int32_t unsafe = unsafe_character(text + at, size - at);
    size_t next = at + character_size(text + at, size - at);
    if (unsafe >= 0) {
      char escape[ESCAPE_SIZE];
      format_escape(unsafe, escape);
      fwrite(text + start, 1, at - start, file);
      fputs(escape, file);
      start = next;
    }
    at = next;
  }
  fwrite(text + start, 1, size - start, file);
}

static bool begin_style(const Terminal *terminal, Style style) {
  if (!terminal->colour || style == STYLE_PLAIN) return false;
  fprintf(terminal->file, "\x1b[%sm", STYLE_CODES[style]);
  return true;
}

static void end_style(const Terminal *terminal) { fputs("\x1b[0m", terminal->file); }

void terminal_write(const Terminal *terminal, Style style, const char *text, size_t size) {
  bool styled = size > 0 && begin_style(terminal, style);
  write_safely(terminal->file, text, size);
  if (styled) end_style(terminal);
}

void terminal_repeat(const Terminal *terminal, Style style, const char *piece, int64_t count) {
  bool styled = count > 0 && begin_style(terminal, style);
  for (int64_t i = 0; i < count; i++) write_safely(terminal->file, piece, strlen(piece));
  if (styled) end_style(terminal);
}

void terminal_newline(const Terminal *terminal) { fputc('\n', terminal->file); }

void terminal_print(const Terminal *terminal, Style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);

  size_t before = strspn(format, "\n"), after = 0, length = strlen(format);
  while (before + after < length && format[length - after - 1] == '\n') after++;
  fwrite(format, 1, before, terminal->file);
  terminal_write(terminal, style, text + before, strlen(text) - before - after);
  fwrite(format + length - after, 1, after, terminal->file);
  free(text);
}

int32_t text_width_of(const char *text, size_t size) {
  int32_t width = 0;
  for (size_t at = 0, used = 0; at < size; at += used) {
    char escape[ESCAPE_SIZE];
    int32_t point = decode(text + at, size - at, &used), unsafe = unsafe_character(text + at, size - at);
    width += unsafe >= 0 ? format_escape(unsafe, escape) : utf8proc_charwidth(point);
  }
  return width;
}

int32_t text_width(const char *text) { return text_width_of(text, strlen(text)); }

char *valid_text(const char *text, size_t size) {
  static const char replacement[] = "\xef\xbf\xbd";
  char *copy = must_allocate(size + 1, sizeof replacement - 1), *end = copy;
  for (size_t at = 0, used = 0; at < size; at += used) {
    bool valid = decode(text + at, size - at, &used) > 0;
    size_t length = valid ? used : sizeof replacement - 1;
    memcpy(end, valid ? text + at : replacement, length);
    end += length;
  }
  return copy;
}

const char *plural(int64_t count) { return count == 1 ? "" : "s"; }
