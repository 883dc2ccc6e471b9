/* The skirmish command: parses the command line and runs the subcommand on a stack that is large enough. */
#include <errno.h>
#include <gmp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments/complete.h"
#include "cli/arguments/help.h"
#include "cli/arguments/parse.h"

/* The compiler recurses as deep as the source nests, and sanitizers make each frame many times larger. Only the pages
 * that are touched cost memory. */
enum { STACK_SIZE = 128 << 20 };

typedef struct {
  int32_t count;
  char **words;
  sigset_t signal_mask;
  ExitStatus status;
} Invocation;

/* GMP's own allocator aborts when memory runs out. */
static void *allocate_limbs(size_t size) { return must_exist(malloc(size)); }

static void *resize_limbs(void *block, size_t old_size, size_t size) {
  (void)old_size;
  return must_exist(realloc(block, size));
}

static ExitStatus dispatch(const Options *options) {
  if (options->help) {
    print_help(&options->out, options->command);
  } else if (options->version) {
    terminal_print(&options->out, STYLE_PLAIN, "skirmish %s\n", sk_version());
  } else if (options->command) {
    return options->command->run(options);
  } else {
    print_help(&options->err, NULL);
    return STATUS_USAGE;
  }
  return STATUS_OK;
}

static ExitStatus run_command_line(int32_t count, char **words) {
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
  return status;
}

static void *run_invocation(void *context) {
  Invocation *invocation = context;
  pthread_sigmask(SIG_SETMASK, &invocation->signal_mask, NULL);
  invocation->status = run_command_line(invocation->count, invocation->words);
  return NULL;
}

int main(int argc, char **argv) {
  /* A closed pipe ends the command quietly, even under a parent that ignores it. A limit on file size is an ordinary
   * write error. */
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_IGN);
  mp_set_memory_functions(allocate_limbs, resize_limbs, NULL);
  /* Messages are written in many small pieces. */
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

  /* This thread only waits, so it leaves every signal to the one that can act on it. */
  Invocation invocation = {.count = argc > 0 ? argc - 1 : 0, .words = argv + 1};
  sigset_t every_signal;
  sigfillset(&every_signal);
  pthread_sigmask(SIG_SETMASK, &every_signal, &invocation.signal_mask);
  sigdelset(&invocation.signal_mask, SIGPIPE);

  pthread_attr_t attributes;
  pthread_t thread;
  bool started = false;
  if (pthread_attr_init(&attributes) == 0) {
    started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
              pthread_create(&thread, &attributes, run_invocation, &invocation) == 0;
    pthread_attr_destroy(&attributes);
  }
  /* Under a tight limit on threads or memory, the usual stack of 8 MiB still does for an ordinary build. */
  if (started)
    pthread_join(thread, NULL);
  else
    run_invocation(&invocation);
  return (int)invocation.status;
}
