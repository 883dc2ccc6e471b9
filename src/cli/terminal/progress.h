/* A progress bar on standard error, and Ctrl-C as a request to stop and report. */
#ifndef SKIRMISH_CLI_TERMINAL_PROGRESS_H
#define SKIRMISH_CLI_TERMINAL_PROGRESS_H

#include "cli/arguments/options.h"

#include <stdatomic.h>

typedef struct {
  const Terminal *terminal; /* NULL if nothing is to be shown */
  double started, drawn;    /* in seconds; `drawn` is 0 while the line is clear */
} Progress;

/* The bar shows only on a terminal, without --quiet, and once the work has taken long enough to wonder about. */
Progress progress_start(const Options *options);
/* `share` is from 0 to 1. `count` is how many of `things` are done. */
void progress_show(Progress *progress, double share, uint64_t count, const char *things);
void progress_clear(Progress *progress);

/* From now on Ctrl-C sets the flag. Pressed again later, it ends the command. */
const atomic_bool *catch_interrupt(void);

#endif
