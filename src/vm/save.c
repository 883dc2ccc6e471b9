/* Saves. The payload is the encounter's fingerprint, the generator, a byte for each team that says whether the host
 * controls it, and then the parts of the state that are in use, word by word. */
#include "vm/battle.h"

#include "base/limits.h"
#include "bytecode/envelope.h"
#include "world/ground.h"

#include <string.h>

enum { FINGERPRINT_SIZE = 8, PART_COUNT = 7 };

typedef struct {
  void *memory;
  size_t word_size, size;
} Part;

typedef enum { PART_GENERATOR, PART_HOSTED, PART_HEADER, PART_WIDE, PART_NARROW, PART_CALLS, PART_REGISTERS } PartIndex;

/* The parts of a battle that is in the given state. Returns the size of its save. */
static size_t list_parts(const sk_battle *battle, const State *state, Part parts[PART_COUNT]) {
  const Encounter *encounter = battle->world.encounter;
  const Layout *layout = &encounter->layout;
  parts[PART_GENERATOR] = (Part){(void *)&battle->generator, 8, sizeof(Generator)};
  parts[PART_HOSTED] = (Part){battle->hosted + 1, 1, (size_t)encounter->setup.teams.count};
  parts[PART_HEADER] = (Part){battle->world.state, 4, sizeof(State)};
  parts[PART_WIDE] = (Part){battle->world.living, 8, (size_t)(layout->queue - layout->sets)};
  parts[PART_NARROW] = (Part){battle->world.queue, 4, used_state_size(battle, state) - (size_t)layout->queue};
  parts[PART_CALLS] = (Part){battle->calls, 4, (size_t)state->call_count * 4};
  parts[PART_REGISTERS] = (Part){battle->registers, 8, used_register_count(battle, state) * 8};
  size_t size = ENVELOPE_SIZE + FINGERPRINT_SIZE;
  for (int32_t i = 0; i < PART_COUNT; i++) size += parts[i].size;
  return size;
}

/* Between this machine's byte order and little-endian, in either direction. */
static void copy_words(void *to, const void *from, size_t size, size_t word_size) {
  const uint16_t probe = 1;
  const size_t flip = *(const uint8_t *)&probe ? 0 : word_size - 1;
  for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i ^ flip];
}

size_t sk_battle_save(const sk_battle *battle, void *bytes, size_t capacity) {
  if (battle->world.state->phase == PHASE_FAILED || battle->is_running) return 0;
  Part parts[PART_COUNT];
  const size_t size = list_parts(battle, battle->world.state, parts);
  if (!bytes || size > capacity) return size;
  uint8_t *at = (uint8_t *)bytes + ENVELOPE_HEADER_SIZE;
  sk_put_little_endian(at, battle->world.encounter->fingerprint, FINGERPRINT_SIZE);
  at += FINGERPRINT_SIZE;
  for (int32_t i = 0; i < PART_COUNT; at += parts[i++].size)
    copy_words(at, parts[i].memory, parts[i].size, parts[i].word_size);
  sk_envelope_seal(bytes, size, ENVELOPE_SAVE, 0);
  return size;
}

static int32_t word_at(const uint8_t *words, int64_t index) {
  return (int32_t)sk_get_little_endian(words + 4 * index, 4);
}

static bool header_holds(const sk_battle *battle, const State *state) {
  const Encounter *encounter = battle->world.encounter;
  const Layout *layout = &encounter->layout;
  if (!is_index(state->phase, PHASE_COUNT) || state->phase == PHASE_FAILED ||
      !is_index(state->position, encounter->rules.code.count))
    return false;
  const Opcode opcode = battle->code[state->position].opcode;
  if (state->phase == PHASE_AWAITING_ORDER && opcode != OP_AWAIT) return false;
  if (state->phase == PHASE_AWAITING_DRAW && sk_opcode_shape(opcode)->effect != EFFECT_DRAW) return false;
  return is_index(state->base, layout->register_capacity - encounter->rules.settings.window + 1) &&
         is_index(state->call_count, layout->call_capacity + 1) && is_index(state->nesting, MAX_NESTING + 1) &&
         state->round >= 0 && is_index(state->queue_length, layout->queue_capacity + 1) &&
         state->unit_count >= encounter->setup.placements.count && state->unit_count <= layout->unit_capacity &&
         is_index(state->active, state->unit_count + 1) && is_index(state->teams_standing, state->unit_count + 1) &&
         is_index(state->outcome, SK_OUTCOME_TIMEOUT + 1) &&
         is_index(state->winner, encounter->setup.teams.count + 1) &&
         (state->outcome != SK_OUTCOME_WIN || state->winner > 0);
}

static bool unit_holds(const World *world, const uint8_t *fields, const uint8_t *ground, bool is_nobody) {
  const Encounter *encounter = world->encounter;
  const int32_t cell = word_at(fields, FIELD_CELL);
  const int32_t least = !is_nobody;
  const bool may_lack_cell = is_nobody || !world->has_map || word_at(fields, world->rules->settings.bench_field) > 0;
  return word_at(fields, FIELD_ZERO) == 0 && word_at(fields, FIELD_HP) >= 0 && word_at(fields, FIELD_SIDE) >= least &&
         word_at(fields, FIELD_SIDE) <= encounter->setup.teams.count && word_at(fields, FIELD_TEMPLATE) >= least &&
         word_at(fields, FIELD_TEMPLATE) <= encounter->rules.templates.count &&
         (cell == 0 ? may_lack_cell : !is_nobody && is_on_map(&world->atlas, cell)) &&
         word_at(fields, FIELD_TERRAIN) == sk_saved_terrain(&world->atlas, ground, cell) &&
         is_index(word_at(fields, FIELD_EQUIPPED), encounter->rules.items.count + 1) &&
         is_index(word_at(fields, FIELD_ROLE), encounter->rules.roles.count + 1);
}

/* Returning through every call must lead back to the bottom of the registers. */
static bool calls_hold(const sk_battle *battle, const State *state, const uint8_t *calls) {
  int64_t base = 0;
  int64_t nesting = 0;
  for (int32_t i = 0; i < state->call_count; i++) {
    const int32_t position = word_at(calls, i);
    if (!is_index(position, battle->world.rules->code.count)) return false;
    const Instruction *call = &battle->code[position];
    if (call->opcode != OP_CALL && call->opcode != OP_AWAIT) return false;
    base += call->a;
    nesting += call->d;
  }
  return base == state->base && nesting == state->nesting;
}

static bool save_holds(const sk_battle *battle, const uint8_t *bytes, size_t size, Part parts[PART_COUNT]) {
  const Layout *layout = &battle->world.encounter->layout;
  const size_t generator_at = ENVELOPE_HEADER_SIZE + FINGERPRINT_SIZE;
  const size_t state_at = generator_at + sizeof(Generator) + (size_t)battle->world.encounter->setup.teams.count;
  if (size < state_at + sizeof(State)) return false;
  /* A generator of all zeros would give zeros for ever, and a rejected roll would never end. */
  const Generator stuck = {{0}};
  if (memcmp(bytes + generator_at, &stuck, sizeof stuck) == 0) return false;
  State state;
  copy_words(&state, bytes + state_at, sizeof state, 4);
  if (!header_holds(battle, &state) || list_parts(battle, &state, parts) != size) return false;
  const uint8_t *ground = battle->world.ground ? bytes + state_at + layout->ground : NULL;
  if (ground && !sk_saved_ground_holds(&battle->world.atlas, ground)) return false;
  for (int32_t slot = 0; slot <= state.unit_count; slot++) {
    const size_t unit_at = state_at + (size_t)layout->units + ((size_t)slot << battle->world.unit_shift) * sizeof(Unit);
    if (!unit_holds(&battle->world, bytes + unit_at, ground, slot == 0)) return false;
  }
  return calls_hold(battle, &state, bytes + state_at + used_state_size(battle, &state));
}

sk_status sk_battle_restore(sk_battle *battle, const void *bytes, size_t size, sk_error *error) {
  if (battle->is_running) return sk_refuse_file(error, SK_ERROR_ARGUMENT, "the battle is running");
  uint16_t flags;
  const sk_status status = sk_envelope_open(bytes, size, ENVELOPE_SAVE, &flags, error);
  if (status != SK_OK) return status;
  const uint8_t *at = (const uint8_t *)bytes + ENVELOPE_HEADER_SIZE;
  if (size >= ENVELOPE_SIZE + FINGERPRINT_SIZE &&
      sk_get_little_endian(at, FINGERPRINT_SIZE) != battle->world.encounter->fingerprint) {
    return sk_refuse_file(error, SK_ERROR_FORMAT, "the save belongs to another encounter, or to other bytecode");
  }
  Part parts[PART_COUNT];
  if (flags != 0 || !save_holds(battle, bytes, size, parts)) {
    return sk_refuse_file(error, SK_ERROR_FORMAT, "the save is damaged: it holds a state that cannot be");
  }
  at += FINGERPRINT_SIZE;
  for (int32_t i = 0; i < PART_COUNT; at += parts[i++].size)
    copy_words(parts[i].memory, at, parts[i].size, parts[i].word_size);
  sync_ground(&battle->world);
  battle->world.work = battle->limit;
  battle->error = "";
  return SK_OK;
}
