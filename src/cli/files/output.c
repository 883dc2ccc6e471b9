/* A file is written under a temporary name beside its destination, flushed to the disk, and then renamed. */
#include "cli/files/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments/tables.h"
#include "cli/files/authored.h"
#include "compiler/compiler.h"
#include "system/system.h"

enum { MOST_DESCRIPTOR_DIGITS = 9 };

typedef enum { PURPOSE_OUTPUT, PURPOSE_TRIAL, PURPOSE_EDIT } Purpose;

static ExitStatus refuse_unwritable(const Options *options, const char *path, int error) {
  return fail(options, STATUS_USAGE, "cannot write %s: %s", path, strerror(error ? error : EIO));
}

static bool is_same_file(const DiskFacts *facts, const char *path) {
  DiskFacts other;
  bool exists = strcmp(path, "-") == 0 ? system_examine_standard_input(&other) : disk_examine(path, &other);
  return exists && other.volume == facts->volume && other.number == facts->number;
}

static bool is_input(const Options *options, const DiskFacts *facts, const sk_compilation *sources) {
  for (int32_t i = 0; i < options->operands.count && i < file_operand_count(options->command); i++)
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
  DiskFacts descriptors;
  bool is_descriptor = disk_examine("/dev/fd", &descriptors) && is_same_file(&descriptors, directory);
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

static ExitStatus open_temporary(const Options *options, Output *output) {
  output->destination = follow_links(output->path);
  output->temporary = format_text("%.*s.skirmish-XXXXXX", directory_length(output->destination), output->destination);
  int descriptor = system_create_temporary(output->temporary, output->destination);
  if (descriptor < 0) {
    ExitStatus status = refuse_unwritable(options, output->path, errno);
    output_abandon(output);
    return status;
  }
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
  DiskFacts facts;
  if (!disk_examine(path, &facts))
    return errno == ENOENT ? open_temporary(options, output) : refuse_unwritable(options, path, errno);
  if (facts.kind == DISK_DIRECTORY) return refuse_unwritable(options, path, EISDIR);
  bool is_guarded = facts.kind == DISK_FILE && purpose != PURPOSE_EDIT;
  if (is_guarded && is_input(options, &facts, sources))
    return refuse_authored(options, path, "one of the files being read");
  int descriptor = descriptor_named(path);
  if (descriptor >= 0) return open_descriptor(options, descriptor, output);
  const char *kind = is_guarded ? authored_kind(path) : NULL;
  if (kind) return refuse_authored(options, path, kind);
  if (access(path, W_OK) != 0) return refuse_unwritable(options, path, errno);
  if (facts.kind == DISK_FILE) return open_temporary(options, output);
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
  if (output->temporary && !system_synchronise(output->file)) return false;
  FILE *file = output->file;
  output->file = NULL;
  if (fclose(file) != 0) return false;
  return !output->temporary || system_keep_temporary(output->destination);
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
  if (output->temporary) system_drop_temporary();
  free(output->destination);
  free(output->temporary);
  *output = (Output){0};
}
