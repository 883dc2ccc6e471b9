/* Allocation through the host's hook. */
#ifndef SKIRMISH_BASE_MEMORY_H
#define SKIRMISH_BASE_MEMORY_H

#include "skirmish.h"

/* The given allocator, or libc's for NULL. */
sk_allocator sk_allocator_or_default(const sk_allocator *allocator);
/* Never NULL for a size of 0, so NULL always means failure. */
void *sk_allocate(const sk_allocator *allocator, size_t size);
void *sk_allocate_zeroed(const sk_allocator *allocator, size_t size);
void sk_release(const sk_allocator *allocator, void *block);

#endif
