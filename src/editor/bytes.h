/* Text that grows in an arena. Zeroed, it is empty. */
#ifndef SKIRMISH_EDITOR_BYTES_H
#define SKIRMISH_EDITOR_BYTES_H

#include "syntax/session.h"

typedef VECTOR(char) Bytes;
/* Keeps a NUL after the bytes. */
void bytes_append(Arena *arena, Bytes *bytes, const char *more, int64_t length);
void bytes_print(Arena *arena, Bytes *bytes, const char *format, ...) PRINTF_LIKE(3);
static inline Text bytes_text(const Bytes *bytes) { return (Text){bytes->items ? bytes->items : "", bytes->count}; }

#endif
