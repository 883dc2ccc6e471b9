/* What every subcommand does with its options: report a failure, and settle on a seed and on threads. */
#include "cli/arguments/options.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "system/system.h"

enum { FRESH_SEED_LIMIT = 1000000 };

static void print_message(const Options *options, Style style, char *text) {
  terminal_print(&options->err, style, "%s\n", text);
  free(text);
}

ExitStatus fail(const Options *options, ExitStatus status, const char *format, ...) {
  /* Where both streams go to one place, the failure should come after the output that led to it. */
  fflush(options->out.file);
  terminal_print(&options->err, STYLE_BOLD, "skirmish: ");
  terminal_print(&options->err, STYLE_ERROR, "error: ");
  va_list arguments;
  va_start(arguments, format);
  print_message(options, STYLE_BOLD, format_text_list(format, arguments));
  va_end(arguments);
  return status;
}

void caution(const Options *options, const char *format, ...) {
  fflush(options->out.file);
  terminal_print(&options->err, STYLE_BOLD, "skirmish: ");
  terminal_print(&options->err, STYLE_WARNING, "warning: ");
  va_list arguments;
  va_start(arguments, format);
  print_message(options, STYLE_BOLD, format_text_list(format, arguments));
  va_end(arguments);
}

void advise(const Options *options, const char *format, ...) {
  terminal_print(&options->err, STYLE_ACCENT, "  help: ");
  va_list arguments;
  va_start(arguments, format);
  print_message(options, STYLE_PLAIN, format_text_list(format, arguments));
  va_end(arguments);
}

ExitStatus exit_status_of(sk_status status) {
  switch (status) {
  case SK_ERROR_FORMAT:
  case SK_ERROR_VERSION:
  case SK_ERROR_SOURCE:
  case SK_ERROR_EXPECTATION: return STATUS_BAD_INPUT;
  case SK_ERROR_ARGUMENT:
  case SK_ERROR_FILE: return STATUS_USAGE;
  case SK_ERROR_MEMORY:
  case SK_ERROR_RUNTIME:
  case SK_ERROR_LIMIT: return STATUS_RUNTIME;
  default: return STATUS_OK;
  }
}

uint64_t choose_seed(const Options *options) {
  if (options->seed.given) return options->seed.value;
  struct timespec now = {0};
  clock_gettime(CLOCK_REALTIME, &now);
  /* The clock may tick coarsely, so an odd multiplier spreads what does differ over the high bits. */
  uint64_t mixed = ((uint64_t)now.tv_sec << 40 ^ (uint64_t)getpid() << 24 ^ (uint64_t)now.tv_nsec) * 0x9e3779b97f4a7c15;
  return (mixed >> 32) % FRESH_SEED_LIMIT;
}

int32_t choose_jobs(const Options *options) { return options->jobs ? (int32_t)options->jobs : system_core_count(); }
