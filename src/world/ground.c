#include "world/ground.h"

/* The hash of the ground is the sum of these, so the order of the changes does not matter. Saves depend on it. */
static uint64_t change_hash(int32_t index, int32_t change) {
  return change ? hash_step(hash_step(hash_step(0, (uint64_t)index << 16 | (uint64_t)change), 0), 0) : 0;
}

static int32_t change_at(const uint64_t *ground, int32_t index) {
  return (uint16_t)(ground[1 + index / 4] >> index % 4 * 16);
}

static int32_t saved_change_at(const uint8_t *saved, int32_t index) {
  return saved[8 + 2 * index] | saved[9 + 2 * index] << 8;
}

static int32_t drawn_terrain(const Atlas *atlas, int32_t index) { return atlas->rules.cells[index] + 1; }

static bool can_lay(const Atlas *atlas, int64_t terrain) {
  return terrain >= 1 && terrain <= lesser(atlas->rules.terrain_count, UINT16_MAX) &&
         atlas->terrains[terrain].facts.is_laid;
}

bool sk_lay(World *world, int64_t cell, int64_t terrain) {
  Atlas *atlas = &world->atlas;
  if (!world->ground || !is_on_map(atlas, cell) || !can_lay(atlas, terrain)) return false;
  if (atlas->cells[cell].terrain == terrain) return false;
  if (atlas->terrains[terrain].facts.is_solid && has_bit(world->occupied, (int32_t)cell)) return false;
  const int32_t index = reading_index(atlas, (int32_t)cell);
  const int32_t before = change_at(world->ground, index);
  const int32_t after = terrain == drawn_terrain(atlas, index) ? 0 : (int32_t)terrain;
  atlas->ground[0] = world->ground[0] += change_hash(index, after) - change_hash(index, before);
  atlas->ground[1 + index / 4] = world->ground[1 + index / 4] ^= (uint64_t)(before ^ after) << index % 4 * 16;
  sk_atlas_change(atlas, (int32_t)cell, (int32_t)terrain);
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    Unit *unit = unit_in_slot(world, slot);
    if (unit[FIELD_CELL] == cell) unit[FIELD_TERRAIN] = (int32_t)terrain;
  }
  world->work -= 1 + world->state->unit_count / 8;
  return true;
}

void sk_follow_ground(World *world) {
  Atlas *atlas = &world->atlas;
  const int32_t width = atlas->rules.width;
  const int32_t count = width * atlas->rules.height;
  atlas->ground[0] = world->ground[0];
  for (int32_t first = 0; first < count; first += 4) {
    if (atlas->ground[1 + first / 4] == world->ground[1 + first / 4]) continue;
    atlas->ground[1 + first / 4] = world->ground[1 + first / 4];
    for (int32_t index = first; index < lesser(first + 4, count); index++) {
      const int32_t change = change_at(world->ground, index);
      sk_atlas_change(atlas, cell_at(atlas, index % width, index / width),
                      change ? change : drawn_terrain(atlas, index));
    }
  }
}

bool sk_saved_ground_holds(const Atlas *atlas, const uint8_t *saved) {
  const int32_t count = atlas->rules.width * atlas->rules.height;
  uint64_t hash = 0;
  for (int32_t index = 0; index < (count + 3) / 4 * 4; index++) {
    const int32_t change = saved_change_at(saved, index);
    if (change && (index >= count || !can_lay(atlas, change) || change == drawn_terrain(atlas, index))) return false;
    hash += change_hash(index, change);
  }
  for (int32_t i = 0; i < 8; i++) hash -= (uint64_t)saved[i] << 8 * i;
  return hash == 0;
}

int32_t sk_saved_terrain(const Atlas *atlas, const uint8_t *saved, int64_t cell) {
  if (!is_on_map(atlas, cell)) return 0;
  const int32_t index = reading_index(atlas, (int32_t)cell);
  const int32_t change = saved ? saved_change_at(saved, index) : 0;
  return change ? change : drawn_terrain(atlas, index);
}
