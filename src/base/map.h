/* A hash map in an arena, from bytes to a pointer or a number. Zeroed, it is empty. */
#ifndef SKIRMISH_BASE_MAP_H
#define SKIRMISH_BASE_MAP_H

#include "base/arena.h"

typedef struct {
  const char *key; /* a copy, followed by a NUL */
  uint32_t size, hash;
  union {
    void *pointer;
    int32_t number;
  };
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

/* NULL if it is absent. */
MapEntry *map_find(const Map *map, const void *key, size_t size);
/* Adds a zeroed entry if it is absent. The pointer lasts until the next addition. */
MapEntry *map_entry(Arena *arena, Map *map, const void *key, size_t size);

#endif
