/* Draws the progress bar over itself, and catches the interrupt. */
#include "cli/terminal/progress.h"

#include "base/common.h"
#include "report/formats/numbers.h"
#include "system/system.h"

#include <math.h>
#include <signal.h>
#include <time.h>

enum { WIDEST_BAR = 30, WORDS_COLUMNS = 50 };
static const double QUIET_SECONDS = 0.25, REDRAW_SECONDS = 0.08;

static atomic_bool interrupted;
static _Atomic int64_t interrupted_at;

static double now(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

Progress progress_start(const Options *options) {
  return (Progress){options->err.interactive && !options->quiet ? &options->err : NULL, now(), 0};
}

static void erase_line(const Terminal *terminal) { fputs("\r\033[K", terminal->file); }

static void print_time_left(const Terminal *terminal, double seconds) {
  if (seconds < 100)
    terminal_print(terminal, STYLE_DIM, ", %.0f s left", ceil(seconds));
  else if (seconds < 100 * 60)
    terminal_print(terminal, STYLE_DIM, ", %.0f min left", seconds / 60);
  else if (seconds < 1000 * 3600)
    terminal_print(terminal, STYLE_DIM, ", %.0f h left", seconds / 3600);
}

void progress_show(Progress *progress, double share, uint64_t count, const char *things) {
  const Terminal *terminal = progress->terminal;
  double time = terminal ? now() : 0, spent = time - progress->started;
  if (!terminal || spent < QUIET_SECONDS || time - progress->drawn < REDRAW_SECONDS) return;
  progress->drawn = time;
  int64_t width = clamped(terminal->columns - WORDS_COLUMNS, 0, WIDEST_BAR), filled = lround(share * (double)width);
  erase_line(terminal);
  terminal_repeat(terminal, STYLE_ACCENT, "█", filled);
  terminal_repeat(terminal, STYLE_DIM, "░", width - filled);
  terminal_print(terminal, STYLE_PLAIN, " %3.0f%%", floor(100 * share));
  /* A line that wrapped could not be drawn over. */
  if (width > 0) terminal_print(terminal, STYLE_PLAIN, "  %s %s", count_text(count).text, things);
  if (width > 0 && share > 0) print_time_left(terminal, spent * (1 - share) / share);
  fflush(terminal->file);
}

void progress_clear(Progress *progress) {
  if (progress->drawn == 0) return;
  progress->drawn = 0;
  erase_line(progress->terminal);
  fflush(progress->terminal->file);
}

/* `timeout` and some shells deliver one interrupt twice, so only a later one means "give up". */
static void on_interrupt(int number) {
  int64_t milliseconds = (int64_t)(now() * 1000);
  if (!atomic_load(&interrupted)) {
    atomic_store(&interrupted_at, milliseconds);
    atomic_store(&interrupted, true);
  } else if (milliseconds - atomic_load(&interrupted_at) > 1000) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

const atomic_bool *catch_interrupt(void) {
  system_catch_interrupt(on_interrupt);
  return &interrupted;
}
