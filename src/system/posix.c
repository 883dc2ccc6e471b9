/* system.h for everything but Windows. */
#include "system/system.h"

#ifndef _WIN32
#include "base/common.h"

#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

/* ---- The process ---- */

typedef struct {
  int (*command)(int count, char **words);
  int count;
  char **words;
  sigset_t signal_mask;
  int status;
} Invocation;

static void *run_invocation(void *context) {
  Invocation *invocation = context;
  pthread_sigmask(SIG_SETMASK, &invocation->signal_mask, NULL);
  invocation->status = invocation->command(invocation->count, invocation->words);
  return NULL;
}

int system_run(int (*command)(int count, char **words), int count, char **words, size_t stack_size) {
  /* A closed pipe ends the command quietly, even under a parent that ignores it. A limit on file size is an ordinary
   * write error. */
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_IGN);
  /* Messages are written in many small pieces. */
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

  /* This thread only waits, so it leaves every signal to the one that can act on it. */
  Invocation invocation = {.command = command, .count = count, .words = words};
  sigset_t every_signal;
  sigfillset(&every_signal);
  pthread_sigmask(SIG_SETMASK, &every_signal, &invocation.signal_mask);
  sigdelset(&invocation.signal_mask, SIGPIPE);

  pthread_attr_t attributes;
  pthread_t thread;
  bool started = false;
  if (pthread_attr_init(&attributes) == 0) {
    started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
              pthread_create(&thread, &attributes, run_invocation, &invocation) == 0;
    pthread_attr_destroy(&attributes);
  }
  /* Under a tight limit on threads or memory, the usual stack of 8 MiB still does for an ordinary build. */
  if (started)
    pthread_join(thread, NULL);
  else
    run_invocation(&invocation);
  return invocation.status;
}

int32_t system_core_count(void) {
#ifdef __linux__
  /* A batch system or `taskset` may allow fewer cores than the machine has. */
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return (int32_t)greater(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

void system_catch_interrupt(void (*handler)(int number)) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

/* ---- Streams ---- */

bool system_is_terminal(FILE *file) { return isatty(fileno(file)); }

int32_t system_terminal_columns(FILE *file) {
  struct winsize size;
  return ioctl(fileno(file), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool system_examine_standard_input(DiskFacts *facts) {
  struct stat found;
  if (fstat(STDIN_FILENO, &found) != 0) return false;
  *facts = (DiskFacts){S_ISREG(found.st_mode) ? DISK_FILE : DISK_DEVICE, found.st_size, found.st_dev, found.st_ino};
  return true;
}

FILE *system_open_memory(char **text, size_t *size) { return open_memstream(text, size); }

bool system_close_memory(FILE *file, MAYBE_UNUSED char **text, MAYBE_UNUSED size_t *size) {
  return !ferror(file) && fclose(file) == 0;
}

size_t system_from_utf16(const void *bytes, size_t size, char *text, size_t capacity) {
  char *rest = (char *)bytes, *end = text;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1) return 0;
  iconv(converter, &rest, &size, &end, &capacity);
  iconv_close(converter);
  return (size_t)(end - text);
}

/* ---- Files ---- */

bool system_is_link(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

size_t system_read_link(const char *path, char *target, size_t capacity) {
  return (size_t)greater(readlink(path, target, capacity), 0);
}

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* The temporary file that is open, where a signal handler can find it. */
static _Atomic(const char *) unfinished;

static void remove_unfinished(void) {
  const char *path = unfinished;
  if (path) unlink(path);
}

static void remove_and_die(int number) {
  remove_unfinished();
  signal(number, SIG_DFL);
  raise(number);
}

/* A signal that is ignored, or that the subcommand handles, does not end the command, so it is left alone. */
static void guard_unfinished(void) {
  static bool registered;
  if (!registered) registered = atexit(remove_unfinished) == 0;
  for (int32_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
    struct sigaction action;
    if (sigaction(FATAL_SIGNALS[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_and_die;
    sigaction(FATAL_SIGNALS[i], &action, NULL);
  }
}

static mode_t mode_for(const char *destination) {
  struct stat facts;
  if (stat(destination, &facts) == 0) return facts.st_mode & PERMISSION_BITS;
  mode_t mask = umask(0);
  umask(mask);
  return NEW_FILE_MODE & ~mask;
}

/* Signals wait until the handler knows the name, and that of a closed pipe until the file is in place. */
int system_create_temporary(char *name, const char *destination) {
  sigset_t every_signal, earlier;
  sigfillset(&every_signal);
  pthread_sigmask(SIG_SETMASK, &every_signal, &earlier);
  guard_unfinished();
  int descriptor = mkstemp(name), error = errno;
  if (descriptor >= 0) unfinished = name;
  sigaddset(&earlier, SIGPIPE);
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  /* Some file systems have no modes, and the file is good without one. */
  if (descriptor >= 0) fchmod(descriptor, mode_for(destination));
  errno = error;
  return descriptor;
}

bool system_synchronise(FILE *file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

bool system_keep_temporary(const char *destination) {
  if (rename(unfinished, destination) != 0) return false;
  unfinished = NULL;
  return true;
}

void system_drop_temporary(void) {
  remove_unfinished();
  unfinished = NULL;
  sigset_t closed_pipe;
  sigemptyset(&closed_pipe);
  sigaddset(&closed_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &closed_pipe, NULL);
}
#endif
