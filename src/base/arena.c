#include "base/arena.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { ALIGNMENT = 16, LEAST_BLOCK = 32 << 10, GREATEST_BLOCK = 4 << 20 };

typedef struct ArenaBlock {
  struct ArenaBlock *next;
} ArenaBlock;

static char *add_block(Arena *arena, size_t size) {
  if (arena->budget && (*arena->budget -= (int64_t)size) < 0) longjmp(*arena->escape, ARENA_OVER_BUDGET);
  ArenaBlock *block = sk_allocate(arena->allocator, ALIGNMENT + size);
  if (!block) longjmp(*arena->escape, SK_ERROR_MEMORY);
  block->next = arena->blocks;
  arena->blocks = block;
  arena->total += size;
  return (char *)block + ALIGNMENT;
}

void *arena_allocate(Arena *arena, size_t size) {
#ifdef SK_FUZZING
  /* A sanitizer sees an overrun only at the end of a block. */
  return memset(add_block(arena, size), 0, size);
#endif
  size = (size + (size == 0) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (size > arena->left) {
    const size_t block_size = (size_t)clamped((int64_t)arena->total, LEAST_BLOCK, GREATEST_BLOCK);
    if (size > block_size / 4) return memset(add_block(arena, size), 0, size);
    arena->current = arena->free = add_block(arena, block_size);
    arena->left = block_size;
  }
  arena->left -= size;
  arena->free += size;
  return memset(arena->free - size, 0, size);
}

void arena_release(Arena *arena) {
  for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
    next = block->next;
    sk_release(arena->allocator, block);
  }
  if (arena->budget) *arena->budget += (int64_t)arena->total;
  *arena = (Arena){.allocator = arena->allocator, .escape = arena->escape, .budget = arena->budget};
}

void arena_clear(Arena *arena) {
  if (!arena->current) {
    arena_release(arena);
    return;
  }
  ArenaBlock *kept = (ArenaBlock *)(arena->current - ALIGNMENT);
  for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
    next = block->next;
    if (block != kept) sk_release(arena->allocator, block);
  }
  kept->next = NULL;
  arena->blocks = kept;
  arena->left += (size_t)(arena->free - arena->current);
  if (arena->budget) *arena->budget += (int64_t)(arena->total - arena->left);
  arena->total = arena->left;
  arena->free = arena->current;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  return length > 0 ? memcpy(copy, text, length) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const size_t size = (size_t)greater(vsnprintf(NULL, 0, format, again), 0) + 1;
  va_end(again);
  char *text = arena_allocate(arena, size);
  (void)vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_format_list(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_reserve(Arena *arena, void *items, int32_t *capacity, int64_t count, size_t item_size) {
  if (count <= *capacity) return items;
  const int64_t grown = greater(greater(count, 4), (int64_t)*capacity * 2);
  if (grown > INT32_MAX) longjmp(*arena->escape, SK_ERROR_MEMORY);
  void *moved = arena_allocate(arena, (size_t)grown * item_size);
  if (items) memcpy(moved, items, (size_t)*capacity * item_size);
  *capacity = (int32_t)grown;
  return moved;
}
