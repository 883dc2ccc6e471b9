/* A file is written under a temporary name beside its destination, flushed to the disk, and then renamed. */
#include "cli/files/output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/arguments/tables.h"
#include "cli/files/authored.h"
#include "compiler/compiler.h"

enum { MOST_DESCRIPTOR_DIGITS = 9, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

typedef enum { PURPOSE_OUTPUT, PURPOSE_TRIAL, PURPOSE_EDIT } Purpose;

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

static ExitStatus refuse_unwritable(const Options *options, const char *path, int error) {
  return fail(options, STATUS_USAGE, "cannot write %s: %s", path, strerror(error ? error : EIO));
}

static bool is_same_file(const struct stat *facts, const char *path) {
  struct stat other;
  int result = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
  return result == 0 && other.st_dev == facts->st_dev && other.st_ino == facts->st_ino;
}

static bool is_input(const Options *options, const struct stat *facts, const sk_compilation *sources) {
  for (int32_t i = 0; i < options->operands.count && (i == 0 || options->command->most == ANY_NUMBER); i++)
    if (is_same_file(facts, options->operands.items[i])) return true;
  for (int32_t i = 0; sources && compilation_path(sources, i); i++)
    if (is_same_file(facts, compilation_path(sources, i))) return true;
  return false;
}

/* The descriptor that a path such as /dev/fd/3 stands for, or -1. */
static int descriptor_at(const char *path) {
  const char *name = path + directory_length(path);
  size_t digits = strspn(name, "0123456789");
  if (digits == 0 || digits > MOST_DESCRIPTOR_DIGITS || name[digits]) return -1;
  char *directory = format_text("%.*s.", directory_length(path), path);
  struct stat descriptors;
  bool is_descriptor = stat("/dev/fd", &descriptors) == 0 && is_same_file(&descriptors, directory);
  free(directory);
  return is_descriptor ? (int)strtol(name, NULL, 10) : -1;
}

/* Renaming over a link would replace the link, and leave stale the file that it names. */
static char *follow_links(const char *path) {
  char *current = format_text("%s", path), *next = NULL;
  for (int32_t i = 0; i < MAX_LINKS && descriptor_at(current) < 0 && (next = link_target(current)); i++) {
    free(current);
    current = next;
  }
  return current;
}

static int descriptor_named(const char *path) {
  char *destination = follow_links(path);
  int descriptor = descriptor_at(destination);
  free(destination);
  return descriptor;
}

bool is_standard_output(const char *path) {
  return path && (strcmp(path, "-") == 0 || descriptor_named(path) == STDOUT_FILENO);
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return NEW_FILE_MODE & ~mask;
}

/* Signals wait until the handler knows the name, and that of a closed pipe until the file is in place. */
static int create_temporary(char *name) {
  sigset_t every_signal, earlier;
  sigfillset(&every_signal);
  pthread_sigmask(SIG_SETMASK, &every_signal, &earlier);
  guard_unfinished();
  int descriptor = mkstemp(name), error = errno;
  if (descriptor >= 0) unfinished = name;
  sigaddset(&earlier, SIGPIPE);
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  errno = error;
  return descriptor;
}

static ExitStatus open_temporary(const Options *options, mode_t mode, Output *output) {
  output->destination = follow_links(output->path);
  output->temporary = format_text("%.*s.skirmish-XXXXXX", directory_length(output->destination), output->destination);
  int descriptor = create_temporary(output->temporary);
  if (descriptor < 0) {
    ExitStatus status = refuse_unwritable(options, output->path, errno);
    output_abandon(output);
    return status;
  }
  /* Some file systems have no modes, and the file is good without one. */
  fchmod(descriptor, mode);
  output->file = must_exist(fdopen(descriptor, "wb"));
  return STATUS_OK;
}

/* Writing through the descriptor that the shell opened keeps its place in the file, so `>> log` appends. */
static ExitStatus open_descriptor(const Options *options, int descriptor, Output *output) {
  output->file = descriptor == STDOUT_FILENO ? stdout : NULL;
  int copy = output->file ? -1 : dup(descriptor);
  if (copy >= 0) output->file = fdopen(copy, "wb");
  if (output->file) return STATUS_OK;
  if (copy >= 0) close(copy);
  return refuse_unwritable(options, output->path, EBADF);
}

static ExitStatus refuse_authored(const Options *options, const char *path, const char *kind) {
  fail(options, STATUS_USAGE, "will not write over %s, which is %s", path, kind);
  advise(options, "give the output a name of its own");
  return STATUS_USAGE;
}

static ExitStatus open_path(const Options *options, const char *path, const sk_compilation *sources, Purpose purpose,
                            Output *output) {
  *output = (Output){.path = path};
  if (strcmp(path, "-") == 0) return open_descriptor(options, STDOUT_FILENO, output);
  struct stat facts;
  if (stat(path, &facts) != 0)
    return errno == ENOENT ? open_temporary(options, new_file_mode(), output) : refuse_unwritable(options, path, errno);
  if (S_ISDIR(facts.st_mode)) return refuse_unwritable(options, path, EISDIR);
  bool is_guarded = S_ISREG(facts.st_mode) && purpose != PURPOSE_EDIT;
  if (is_guarded && is_input(options, &facts, sources))
    return refuse_authored(options, path, "one of the files being read");
  int descriptor = descriptor_named(path);
  if (descriptor >= 0) return open_descriptor(options, descriptor, output);
  const char *kind = is_guarded ? authored_kind(path) : NULL;
  if (kind) return refuse_authored(options, path, kind);
  if (access(path, W_OK) != 0) return refuse_unwritable(options, path, errno);
  if (S_ISREG(facts.st_mode)) return open_temporary(options, facts.st_mode & PERMISSION_BITS, output);
  /* Opening and closing a named pipe would tell its reader that the output had ended. */
  if (purpose == PURPOSE_TRIAL) return STATUS_OK;
  output->file = fopen(path, "wb");
  return output->file ? STATUS_OK : refuse_unwritable(options, path, errno);
}

ExitStatus output_open(const Options *options, const char *path, const sk_compilation *sources, Output *output) {
  return open_path(options, path, sources, PURPOSE_OUTPUT, output);
}

ExitStatus output_open_edit(const Options *options, const char *path, Output *output) {
  return open_path(options, path, NULL, PURPOSE_EDIT, output);
}

ExitStatus output_check(const Options *options, const char *path, const sk_compilation *sources) {
  Output output;
  ExitStatus status = open_path(options, path, sources, PURPOSE_TRIAL, &output);
  output_abandon(&output);
  return status;
}

/* False with errno set. */
static bool put_in_place(Output *output) {
  if (fflush(output->file) != 0 || ferror(output->file)) return false;
  if (output->temporary && fsync(fileno(output->file)) != 0 && errno != EINVAL) return false;
  FILE *file = output->file;
  output->file = NULL;
  if (fclose(file) != 0) return false;
  if (output->temporary && rename(output->temporary, output->destination) != 0) return false;
  unfinished = NULL;
  return true;
}

ExitStatus output_commit(const Options *options, Output *output) {
  /* main checks standard output. */
  bool written = output->file == stdout || put_in_place(output);
  ExitStatus status = written ? STATUS_OK : refuse_unwritable(options, output->path, errno);
  output_abandon(output);
  return status;
}

void output_abandon(Output *output) {
  if (output->file && output->file != stdout) fclose(output->file);
  remove_unfinished();
  unfinished = NULL;
  sigset_t closed_pipe;
  sigemptyset(&closed_pipe);
  sigaddset(&closed_pipe, SIGPIPE);
  if (output->temporary) pthread_sigmask(SIG_UNBLOCK, &closed_pipe, NULL);
  free(output->destination);
  free(output->temporary);
  *output = (Output){0};
}
