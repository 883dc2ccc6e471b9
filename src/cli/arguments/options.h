/* The command line, parsed. One table of flags and one of subcommands drive the parser, the help and the completion. */
#ifndef SKIRMISH_CLI_ARGUMENTS_OPTIONS_H
#define SKIRMISH_CLI_ARGUMENTS_OPTIONS_H

#include "report/formats/terminal.h"
#include "skirmish.h"

typedef enum {
  STATUS_OK,
  STATUS_BAD_INPUT,        /* it does not compile or load, or a test failed */
  STATUS_USAGE,            /* also a file that cannot be read or written */
  STATUS_RUNTIME,          /* also a run past a limit */
  STATUS_INTERRUPTED = 130 /* by Ctrl-C, as a shell would report it */
} ExitStatus;

typedef struct {
  const char **items; /* ends with NULL */
  int32_t count;
} Words;

typedef struct {
  bool given;
  uint64_t value;
} Seed;

typedef struct {
  int64_t index, count; /* the index is from 1 */
} Shard;

/* A flag that was not given leaves its field 0, false or NULL. Numbers that were given are positive and in range. */
typedef struct {
  const struct Command *command;
  Words operands; /* as many as the command takes */
  Terminal out, err;

  Seed seed;
  Words settings; /* --set; each holds a "=" */
  Words sweeps;   /* --sweep, as typed; each holds a "=" */
  Words varied;   /* --vary, likewise */
  Words goals;    /* --goal, as typed */
  const char *fail_over;
  bool write;
  Words allowed;      /* --allow; each names a warning */
  const char *steps;  /* -e */
  const char *output; /* -o */
  const char *html, *filter, *team, *load;
  int64_t runs, jobs, max_steps, max_states;
  double precision; /* 0.001 for "0.1%" */
  const char *given;
  double tolerance;
  Words best, searches;
  const char *maximise;
  bool check, stdio;
  bool native, no_native, emit_c;
  Shard shard;
  struct Accelerator *accelerator; /* the process's; NULL with --no-native */
  ColourChoice colour;
  bool json, csv, tap, dot, exact, explain, quiet, strict, pedantic, strip, open, unoptimised, help, version;
} Options;

/* Prints "skirmish: error: ..." on standard error, and returns `status`. */
ExitStatus fail(const Options *options, ExitStatus status, const char *format, ...) PRINTF_LIKE(3);
void caution(const Options *options, const char *format, ...) PRINTF_LIKE(2);
/* A line of advice, to follow a failure or a warning. */
void advise(const Options *options, const char *format, ...) PRINTF_LIKE(2);
ExitStatus exit_status_of(sk_status status);
/* --seed, or else a fresh one that is short enough to type again. */
uint64_t choose_seed(const Options *options);
/* --jobs, or else a thread for each core. */
int32_t choose_jobs(const Options *options);

#endif
