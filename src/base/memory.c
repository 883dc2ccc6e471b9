#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_libc(void *context, void *block, size_t size) {
  (void)context;
  if (size > 0) return realloc(block, size);
  free(block);
  return NULL;
}

sk_allocator sk_allocator_or_default(const sk_allocator *allocator) {
  return allocator && allocator->resize ? *allocator : (sk_allocator){resize_with_libc, NULL};
}

void *sk_allocate(const sk_allocator *allocator, size_t size) {
  return allocator->resize(allocator->context, NULL, size > 0 ? size : 1);
}

void *sk_allocate_zeroed(const sk_allocator *allocator, size_t size) {
  void *block = sk_allocate(allocator, size);
  return block ? memset(block, 0, size) : NULL;
}

void sk_release(const sk_allocator *allocator, void *block) {
  if (block) allocator->resize(allocator->context, block, 0);
}
