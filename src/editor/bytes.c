#include "editor/bytes.h"

#include <string.h>

void bytes_append(Arena *arena, Bytes *bytes, const char *more, int64_t length) {
  RESERVE(arena, *bytes, bytes->count + length + 1);
  memcpy(bytes->items + bytes->count, more, (size_t)length);
  bytes->count += (int32_t)length;
  bytes->items[bytes->count] = '\0';
}

void bytes_print(Arena *arena, Bytes *bytes, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_format_list(arena, format, arguments);
  va_end(arguments);
  bytes_append(arena, bytes, text, (int64_t)strlen(text));
}
