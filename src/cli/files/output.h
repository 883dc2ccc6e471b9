/* Output files that appear whole or not at all. A full disk or an interrupt leaves the earlier file as it was. One may
 * be open at a time. Each function that returns a failure has already reported it. */
#ifndef SKIRMISH_CLI_FILES_OUTPUT_H
#define SKIRMISH_CLI_FILES_OUTPUT_H

#include "cli/arguments/options.h"
#include "skirmish-compiler.h"

typedef struct {
  FILE *file;
  const char *path;
  char *destination, *temporary; /* NULL for standard output, a device or a pipe, which are written directly */
} Output;

/* Whether output_open would succeed, for use before long work. Changes nothing. */
ExitStatus output_check(const Options *options, const char *path, const sk_compilation *sources);
/* Refuses to replace a script, a spreadsheet, one of the command's FILE operands, or a file that `sources` (which may
 * be NULL) read. "-" is standard output. */
ExitStatus output_open(const Options *options, const char *path, const sk_compilation *sources, Output *output);
/* For a script or a spreadsheet that the user has asked to have changed. */
ExitStatus output_open_edit(const Options *options, const char *path, Output *output);
/* Puts the file in place if every write succeeded, and releases `output` either way. */
ExitStatus output_commit(const Options *options, Output *output);
void output_abandon(Output *output);

/* Whether a path, which may be NULL, is "-" or a name such as /dev/stdout. */
bool is_standard_output(const char *path);

#endif
