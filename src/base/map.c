#include "base/map.h"

#include <string.h>

static uint32_t hash_bytes(const char *bytes, size_t size) {
  uint64_t hash = size;
  uint64_t word;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = hash_step(hash, word);
  }
  for (word = 0; size > 0; size--) word = word << 8 | (uint8_t)bytes[size - 1];
  return (uint32_t)(hash_step(hash_step(hash, word), 0) >> 32);
}

static MapEntry *probe(const Map *map, const void *key, size_t size, uint32_t hash) {
  for (uint32_t index = hash;; index++) {
    MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->key || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0)) return entry;
  }
}

MapEntry *map_find(const Map *map, const void *key, size_t size) {
  MapEntry *entry = map->capacity > 0 ? probe(map, key, size, hash_bytes(key, size)) : NULL;
  return entry && entry->key ? entry : NULL;
}

static void grow(Arena *arena, Map *map) {
  const Map old = *map;
  map->capacity = old.capacity > 0 ? old.capacity * 2 : 16;
  map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++) {
    const MapEntry *entry = &old.entries[i];
    if (entry->key) *probe(map, entry->key, entry->size, entry->hash) = *entry;
  }
}

MapEntry *map_entry(Arena *arena, Map *map, const void *key, size_t size) {
  if (map->count >= map->capacity / 2) grow(arena, map);
  const uint32_t hash = hash_bytes(key, size);
  MapEntry *entry = probe(map, key, size, hash);
  if (entry->key) return entry;
  *entry = (MapEntry){.key = arena_copy_text(arena, key, size), .size = (uint32_t)size, .hash = hash};
  map->count++;
  return entry;
}
