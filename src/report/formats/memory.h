/* Allocation for the command. Unlike the libraries, it has no host to hand a failure to, so running out of memory ends
 * it with a message and status 3, and none of these returns NULL. */
#ifndef SKIRMISH_REPORT_FORMATS_MEMORY_H
#define SKIRMISH_REPORT_FORMATS_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "base/common.h"

_Noreturn void out_of_memory(void);
/* Passes on the result of some other allocator. */
void *must_exist(void *block);
/* Zeroed. */
void *must_allocate(size_t count, size_t size);
/* Returns an array with room for one element more than `count`, doubling `*capacity` when it has to. */
void *must_grow(void *array, size_t count, size_t *capacity, size_t size);

/* The caller frees the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1);
char *format_text_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Ends `*rest` at its first separator and gives that part, leaving what follows in `*rest`, or NULL after the last. */
char *cut_text(char **rest, const char *separators);

/* A string that is built by writing to `file`. It must stay where it is until it is finished. */
typedef struct {
  FILE *file;
  char *text;
  size_t size;
} TextBuilder;

void builder_start(TextBuilder *builder);
/* The caller frees the result. */
char *builder_finish(TextBuilder *builder);

#endif
