/* Ground that changes. `world->ground` is its part of the state, all in 64-bit words: a hash of the changes, which is 0
 * for none, and then 16 bits for each cell in reading order, lowest first, with 0 for "as drawn" or else the terrain,
 * from 1. The atlas follows it. */
#ifndef SKIRMISH_WORLD_GROUND_H
#define SKIRMISH_WORLD_GROUND_H

#include "world/world.h"

/* In bytes. */
static inline size_t ground_size(int32_t width, int32_t height) {
  return (size_t)(1 + (width * height + 3) / 4) * sizeof(uint64_t);
}

/* Whether the cell changed. The terrain counts from 1, and must be one that `is_laid`. */
bool sk_lay(World *world, int64_t cell, int64_t terrain);

void sk_follow_ground(World *world);
/* Must follow whatever replaces the state: a restart, a clone or a restore. */
static inline void sync_ground(World *world) {
  if (UNLIKELY(world->ground && *world->ground != *world->atlas.ground)) sk_follow_ground(world);
}

/* These take the ground as it is saved: ground_size bytes, little-endian and of any alignment. */
bool sk_saved_ground_holds(const Atlas *atlas, const uint8_t *saved);
/* A cell's terrain, from 1, or 0 off the map. `saved` is NULL if ground cannot change. */
int32_t sk_saved_terrain(const Atlas *atlas, const uint8_t *saved, int64_t cell);

#endif
