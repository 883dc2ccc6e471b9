/* The skirmish command: parses the command line and runs the subcommand on a stack that is large enough. */
#include <errno.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sampling/accelerator.h"
#include "cli/arguments/complete.h"
#include "cli/arguments/help.h"
#include "cli/arguments/parse.h"
#include "system/system.h"

/* The compiler recurses as deep as the source nests, and sanitizers make each frame many times larger. Only the pages
 * that are touched cost memory. */
enum { STACK_SIZE = 128 << 20 };

/* GMP's own allocator aborts when memory runs out. */
static void *allocate_limbs(size_t size) { return must_exist(malloc(size)); }

static void *resize_limbs(void *block, size_t old_size, size_t size) {
  (void)old_size;
  return must_exist(realloc(block, size));
}

static ExitStatus run_subcommand(Options *options) {
  if (!options->no_native) options->accelerator = must_exist(accelerator_new(options->native));
  const ExitStatus status = options->command->run(options);
  const char *problem = accelerator_problem(options->accelerator);
  if (problem && options->native)
    caution(options, "--native had no effect, so the rules were interpreted: %s", problem);
  accelerator_free(options->accelerator);
  return status;
}

static ExitStatus dispatch(Options *options) {
  if (options->help) {
    print_help(&options->out, options->command);
  } else if (options->version) {
    terminal_print(&options->out, STYLE_PLAIN, "skirmish %s\n", sk_version());
  } else if (options->command) {
    return run_subcommand(options);
  } else {
    print_help(&options->err, NULL);
    return STATUS_USAGE;
  }
  return STATUS_OK;
}

static int run_command_line(int count, char **words) {
  if (count > 0 && strcmp(words[0], "--complete") == 0) {
    print_completions(count - 1, words + 1);
    return STATUS_OK;
  }
  Options options;
  ExitStatus status = parse_options(count, words, &options);
  if (status == STATUS_OK) status = dispatch(&options);
  errno = 0;
  /* The cause of an earlier failure is gone, and one more try brings it back. */
  if (ferror(stdout)) fputc('\n', stdout);
  if (fflush(stdout) != 0 || ferror(stdout))
    status = fail(&options, STATUS_USAGE, "cannot write to standard output: %s", strerror(errno ? errno : EIO));
  free_options(&options);
  return (int)status;
}

int main(int argc, char **argv) {
  mp_set_memory_functions(allocate_limbs, resize_limbs, NULL);
  return system_run(run_command_line, argc > 0 ? argc - 1 : 0, argv + 1, STACK_SIZE);
}
