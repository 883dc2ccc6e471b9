/* The compiler's memory. Everything is freed at once, and running out jumps to `escape`, so no caller checks. */
#ifndef SKIRMISH_BASE_ARENA_H
#define SKIRMISH_BASE_ARENA_H

#include "base/common.h"
#include "skirmish.h"

#include <setjmp.h>
#include <stdarg.h>

enum { ARENA_OVER_BUDGET = -1 };

typedef struct {
  const sk_allocator *allocator;
  jmp_buf *escape; /* receives SK_ERROR_MEMORY or ARENA_OVER_BUDGET */
  int64_t *budget; /* the bytes left to all the arenas that share it; NULL for no bound */
  struct ArenaBlock *blocks;
  char *current, *free; /* the start of the block being filled, and what is left of it */
  size_t left, total;
} Arena;

/* Zeroed. */
void *arena_allocate(Arena *arena, size_t size) NEVER_NULL;
void arena_release(Arena *arena);
/* Likewise, but keeps a block for what comes next, which spares the system from mapping the memory again. */
void arena_clear(Arena *arena);
char *arena_copy_text(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_format_list(Arena *arena, const char *format, va_list arguments) VPRINTF_LIKE(2);
/* Makes room for `count` items, moving the array if it has to. */
void *arena_reserve(Arena *arena, void *items, int32_t *capacity, int64_t count, size_t item_size);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

#define VECTOR(Type) \
  struct { \
    Type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
    int32_t count, capacity; \
  }
#define RESERVE(arena, vector, wanted) \
  ((vector).items = arena_reserve(arena, (vector).items, &(vector).capacity, wanted, sizeof((vector).items[0])))
/* The value must not itself push to the same vector. */
#define PUSH(arena, vector, ...) \
  (RESERVE(arena, vector, (vector).count + 1), (vector).items[(vector).count++] = __VA_ARGS__)

#endif
