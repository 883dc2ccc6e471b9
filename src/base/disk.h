/* All that the compiler asks of the operating system. Paths are UTF-8 everywhere, and a failure sets errno. */
#ifndef SKIRMISH_BASE_DISK_H
#define SKIRMISH_BASE_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { DISK_FILE, DISK_DIRECTORY, DISK_DEVICE } DiskKind;

typedef struct {
  DiskKind kind;
  int64_t size;
  uint64_t volume, number; /* equal for two paths that lead to one file */
} DiskFacts;

/* Follows links. */
bool disk_examine(const char *path, DiskFacts *facts);
/* Gives the bytes read, or -1. It does not wait, in case the file has become a pipe since it was looked at. */
int64_t disk_read(const char *path, char *bytes, int64_t capacity);

bool disk_is_absolute(const char *path);
/* The part of a path after its last separator. */
const char *disk_base_name(const char *path);

#endif
