/* Most of a unit never changes, so the world is kept as its difference from a baseline: its length and, for every 64
 * words, a mask of those that differ and then their values. After it come each waiting call and each frame's live
 * registers. */
#include "analysis/exact/snapshot.h"

#include "vm/battle.h"
#include "world/ground.h"

#include <string.h>

enum { CHUNK = 64, BLOCK = 4 };

/* The state's words are also read as the fields that they hold. */
typedef uint64_t ATTRIBUTE(may_alias) Word;

/* At worst every word is kept, with the masks, and each call takes a whole word. */
size_t camera_room(const sk_battle *battle) { return 2 * (size_t)battle->world.encounter->layout.size; }

bool camera_start(Camera *camera, sk_battle *battle, const Liveness *liveness, Budget *budget) {
  const Layout *layout = &liveness->encounter->layout;
  const size_t most = camera_room(battle);
  *camera = (Camera){battle, liveness, budget_allocate(budget, (size_t)layout->calls), budget_allocate(budget, most)};
  if (budget->status != SK_OK) return false;
  memcpy(camera->baseline, battle->world.state, used_state_size(battle, battle->world.state));
  return true;
}

void camera_free(Camera *camera, Budget *budget) {
  budget_free(budget, camera->baseline);
  budget_free(budget, camera->words);
}

static bool blocks_differ(const Word *left, const uint64_t *right) {
  return ((left[0] ^ right[0]) | (left[1] ^ right[1]) | (left[2] ^ right[2]) | (left[3] ^ right[3])) != 0;
}

static uint64_t *take_chunk(const Word *world, const uint64_t *baseline, size_t length, uint64_t *out) {
  uint64_t *mask = out++, differing = 0;
  for (size_t start = 0; start < length; start += BLOCK) {
    const size_t end = start + BLOCK <= length ? start + BLOCK : length;
    if (end - start == BLOCK && !blocks_differ(world + start, baseline + start)) continue;
    for (size_t i = start; i < end; i++) {
      const bool differs = world[i] != baseline[i];
      *out = world[i];
      out += differs;
      differing |= (uint64_t)differs << i;
    }
  }
  *mask = differing;
  return out;
}

/* Copies the calls and the live registers between the battle and `words`, and returns the end of those. */
static ALWAYS_INLINE uint64_t *copy_frames(const Camera *camera, uint64_t *words, bool restoring) {
  const Liveness *liveness = camera->liveness;
  sk_battle *battle = camera->battle;
  const State *state = battle->world.state;
  uint64_t *registers = (uint64_t *)battle->registers;
  for (int32_t frame = 0; frame <= state->call_count; frame++) {
    const bool waiting = frame < state->call_count;
    if (waiting && restoring) battle->calls[frame] = (int32_t)*words++;
    if (waiting && !restoring) *words++ = (uint64_t)battle->calls[frame];
    const int32_t position = waiting ? battle->calls[frame] : state->position;
    for (size_t word = 0; word < liveness->words; word++) {
      uint64_t live = waiting ? live_across_call(liveness, position, word) : live_at(liveness, position)[word];
      for (; live; live &= live - 1, words++) {
        uint64_t *value = registers + word * 64 + lowest_bit(live);
        *(restoring ? value : words) = *(restoring ? words : value);
      }
    }
    if (waiting) registers += liveness->encounter->rules.code.rows[position].a;
  }
  return words;
}

Key snapshot_take(const Camera *camera) {
  const State *state = camera->battle->world.state;
  const size_t length = used_state_size(camera->battle, state) / sizeof(Word);
  uint64_t *out = camera->words;
  *out++ = length;
  for (size_t start = 0; start < length; start += CHUNK)
    out = take_chunk((const Word *)state + start, camera->baseline + start,
                     length - start < CHUNK ? length - start : CHUNK, out);
  return (Key){camera->words, (size_t)(copy_frames(camera, out, false) - camera->words)};
}

void snapshot_restore(const Camera *camera, Key snapshot) {
  Word *world = (Word *)camera->battle->world.state;
  const uint64_t *in = snapshot.words;
  const size_t length = *in++;
  memcpy(world, camera->baseline, length * sizeof *world);
  for (size_t start = 0; start < length; start += CHUNK)
    for (uint64_t differing = *in++; differing; differing &= differing - 1)
      world[start + (size_t)lowest_bit(differing)] = *in++;
  copy_frames(camera, (uint64_t *)in, true);
  sync_ground(&camera->battle->world);
}
