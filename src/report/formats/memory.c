/* Allocation that ends the command when it fails. */
#include "report/formats/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "system/system.h"

enum { OUT_OF_MEMORY_STATUS = 3, FIRST_CAPACITY = 16 };

void out_of_memory(void) {
  (void)fputs("skirmish: error: out of memory\n", stderr);
  exit(OUT_OF_MEMORY_STATUS);
}

void *must_exist(void *block) {
  if (!block) out_of_memory();
  return block;
}

void *must_allocate(size_t count, size_t size) { return must_exist(calloc(count ? count : 1, size ? size : 1)); }

void *must_grow(void *array, size_t count, size_t *capacity, size_t size) {
  if (count < *capacity) return array;
  if (count > SIZE_MAX / 2 / size) out_of_memory();
  *capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : count * 2;
  return must_exist(realloc(array, *capacity * size));
}

char *format_text_list(const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0) out_of_memory();
  char *text = must_allocate((size_t)length + 1, 1);
  (void)vsnprintf(text, (size_t)length + 1, format, arguments);
  return text;
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  return text;
}

char *cut_text(char **rest, const char *separators) {
  char *part = *rest, *end = part ? strpbrk(part, separators) : NULL;
  if (end) *end++ = '\0';
  *rest = end;
  return part;
}

void builder_start(TextBuilder *builder) {
  builder->file = must_exist(system_open_memory(&builder->text, &builder->size));
}

char *builder_finish(TextBuilder *builder) {
  if (!system_close_memory(builder->file, &builder->text, &builder->size)) out_of_memory();
  return must_exist(builder->text);
}
