/* Making, copying and driving battles. */
#include "vm/battle.h"

#include "base/limits.h"
#include "base/memory.h"
#include "vm/inspect.h"
#include "vm/text.h"
#include "world/units.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SPARE_LINE_BYTES = 16384, ORDINAL_SIZE = 8, MAX_SHOWN_NAME = 1024 };

static size_t summoned_name_size(const Encounter *encounter) {
  size_t longest = 0;
  for (int32_t i = 0; i < encounter->templates.count; i++) {
    const char *name = encounter_string(encounter, encounter->templates.rows[i].name);
    const char *end = memchr(
        name, 0, (size_t)lesser(MAX_SHOWN_NAME, encounter->strings.size - encounter->templates.rows[i].name + 1));
    longest = (size_t)greater((int64_t)longest, end ? end - name : MAX_SHOWN_NAME);
  }
  return longest + ORDINAL_SIZE;
}

static void point_into_state(sk_battle *battle, char *state) {
  World *world = &battle->world;
  const Layout *layout = &world->encounter->layout;
  world->state = (void *)state;
  world->living = (void *)(state + layout->sets);
  world->occupied = (void *)(state + layout->boards);
  world->measures = (void *)(state + layout->measures);
  world->keys = (void *)(state + layout->keys);
  world->queue = (void *)(state + layout->queue);
  world->units = (void *)(state + layout->units);
  battle->calls = (void *)(state + layout->calls);
  battle->registers = (void *)(state + layout->registers);
  world->handle_mask = (uint32_t)(layout->slot_count - 1) << layout->unit_shift;
  world->slot_bits = UINT64_MAX >> greater(64 - layout->slot_count, 0);
  world->unit_shift = layout->unit_shift;
  world->set_words = layout->set_words;
  world->board_words = layout->board_words;
  world->has_map = layout->cell_count > 0;
}

static TerrainFacts describe_terrain(const void *terrains, int32_t terrain) {
  const TerrainRow *row = (const TerrainRow *)terrains + terrain;
  return (TerrainFacts){.cost = row->cost, .is_solid = row->solid, .is_opaque = row->solid};
}

static MapRules map_rules(const Encounter *encounter) {
  const Settings *settings = &encounter->settings;
  return (MapRules){.grid = GRID_SQUARE,
                    .distance = (DistanceRule)settings->distance_rule,
                    .blocking = (Blocking)settings->blocking,
                    .width = settings->width,
                    .height = settings->height,
                    .most_units = settings->unit_capacity,
                    .cells = encounter->cells.rows,
                    .terrain_count = encounter->terrains.count,
                    .terrains = encounter->terrains.rows,
                    .describe = describe_terrain};
}

static void place_units(sk_battle *battle) {
  const Encounter *encounter = battle->world.encounter;
  for (int32_t i = 0; i < encounter->placements.count; i++) {
    const PlacementRow *row = &encounter->placements.rows[i];
    sk_place_unit(&battle->world, row->template_index, row->team, cell_at(&battle->world.atlas, row->x, row->y));
  }
  memcpy(battle->fresh, battle->world.state, used_state_size(battle, battle->world.state));
}

/* A battle is one allocation, padded so that battles on different threads share no cache line. */
sk_status sk_battle_open(const sk_program *program, int32_t index, uint64_t seed, sk_battle **battle) {
  *battle = NULL;
  if (!is_index(index, program->encounters.count)) return SK_ERROR_ARGUMENT;
  const Encounter *encounter = &program->encounters.rows[index];
  const Layout *layout = &encounter->layout;
  const BattleParts parts = battle_parts(encounter);
  const size_t name_size = summoned_name_size(encounter);
  const int32_t line_capacity = encounter->strings.size + SPARE_LINE_BYTES;
  const MapRules map = map_rules(encounter);
  Atlas measured;

  const size_t hosted_at = aligned(parts.end);
  const size_t fresh_at = hosted_at + aligned((size_t)encounter->teams.count + 1);
  const size_t names_at = fresh_at + aligned((size_t)layout->calls);
  const size_t line_at =
      names_at + aligned(name_size * (size_t)(encounter->settings.unit_capacity - encounter->placements.count));
  const size_t atlas_at = line_at + aligned((size_t)line_capacity);
  char *memory =
      sk_allocate(&program->allocator, atlas_at + sk_atlas_prepare(&measured, &map, NULL) + (size_t)2 * CACHE_LINE);
  if (!memory) return SK_ERROR_MEMORY;
  char *start = memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
  memset(start, 0, fresh_at);

  sk_battle *made = (void *)start;
  made->memory = memory;
  made->program = program;
  made->code = encounter->code.rows;
  made->steps = encounter->steps;
  made->quick_calls = encounter->quick_calls;
  made->limit = DEFAULT_MAX_STEPS;
  made->hosted = (uint8_t *)start + hosted_at;
  made->fresh = (void *)(start + fresh_at);
  made->summoned_names = start + names_at;
  made->name_size = name_size;
  made->line = start + line_at;
  made->line_capacity = line_capacity;
  made->world.encounter = encounter;
  made->world.battle = made;
  made->world.tally = (Tally){(ptrdiff_t)(parts.unit_tallies - parts.state) - layout->units,
                              (void *)(start + parts.chains), (void *)(start + parts.refusals)};
  point_into_state(made, start + parts.state);
  sk_atlas_prepare(&made->world.atlas, &map, start + atlas_at);
  place_units(made);
  sk_battle_restart(made, seed);
  *battle = made;
  return SK_OK;
}

sk_status sk_battle_new(const sk_program *program, int32_t encounter, uint64_t seed, sk_battle **battle) {
  return sk_battle_open(program, sk_encounter_name(program, encounter) ? encounter : SK_NONE, seed, battle);
}

void sk_battle_free(sk_battle *battle) {
  if (battle) sk_release(&battle->program->allocator, battle->memory);
}

static void clear_tallies(const World *world) {
  const BattleParts parts = battle_parts(world->encounter);
  memset(world->tally.chains, 0, parts.end - parts.chains);
  for (int32_t slot = 0; slot <= world->encounter->placements.count; slot++) {
    *tally_of(&world->tally, unit_in_slot(world, slot)) = (UnitTally){0};
  }
}

void sk_battle_restart(sk_battle *battle, uint64_t seed) {
  if (battle->is_running) return;
  memcpy(battle->world.state, battle->fresh, used_state_size(battle, battle->fresh));
  memset(battle->registers, 0, used_register_count(battle, battle->fresh) * sizeof(int64_t));
  clear_tallies(&battle->world);
  battle->world.work = battle->limit;
  battle->error = "";
  generator_seed(&battle->generator, seed);
}

void sk_battle_reseed(sk_battle *battle, uint64_t seed) { generator_seed(&battle->generator, seed); }

sk_status sk_battle_clone(sk_battle *copy, const sk_battle *original) {
  const Encounter *encounter = original->world.encounter;
  const State *state = original->world.state;
  if (copy->world.encounter != encounter || copy->is_running || original->is_running) return SK_ERROR_ARGUMENT;
  if (copy == original) return SK_OK;
  memcpy(copy->world.state, state, used_state_size(original, state));
  memcpy(copy->calls, original->calls, (size_t)state->call_count * sizeof(int32_t));
  memcpy(copy->registers, original->registers, used_register_count(original, state) * sizeof(int64_t));
  memcpy(copy->hosted, original->hosted, (size_t)encounter->teams.count + 1);
  copy->generator = original->generator;
  copy->world.work = copy->limit;
  copy->error = "";
  if (state->phase == PHASE_FAILED) copy->failure = sk_fail(copy, original->failure, "%s", original->error);
  return SK_OK;
}

sk_status sk_battle_control(sk_battle *battle, int32_t team, bool by_host) {
  if (!is_index(team, battle->world.encounter->teams.count)) return SK_ERROR_ARGUMENT;
  battle->hosted[team + 1] = by_host;
  return SK_OK;
}

void sk_battle_limit(sk_battle *battle, int64_t steps) { battle->world.work = battle->limit = greater(steps, 0); }

void sk_battle_listen(sk_battle *battle, sk_listener listener, void *context) {
  battle->world.listener = listener;
  battle->world.listener_context = context;
}

sk_status sk_advance(sk_battle *battle) {
  State *state = battle->world.state;
  if (battle->is_running) return SK_ERROR_ARGUMENT;
  if (state->phase == PHASE_FINISHED) return SK_FINISHED;
  if (state->phase == PHASE_FAILED) return battle->failure;
  state->phase = PHASE_READY;
  battle->line_length = 0;
  battle->is_running = true;
  const sk_status status = sk_run(battle);
  battle->is_running = false;
  switch (status) {
  case SK_OK: break;
  case SK_NEEDS_ORDER: state->phase = PHASE_AWAITING_ORDER; break;
  case SK_NEEDS_DRAW: state->phase = PHASE_AWAITING_DRAW; break;
  case SK_FINISHED:
  case SK_REFUSED: state->phase = PHASE_FINISHED; return SK_FINISHED;
  default: state->phase = PHASE_FAILED; battle->failure = status;
  }
  return status;
}

sk_status sk_run_query(sk_battle *battle, Query query, int32_t function, int64_t frame[MIN_WINDOW]) {
  World *world = &battle->world;
  State *state = world->state;
  const int32_t window = world->encounter->settings.window;
  if ((int64_t)state->base + (int64_t)2 * window > world->encounter->settings.register_capacity) {
    return sk_fail(battle, SK_ERROR_LIMIT, "past the limit of %d calls and handlers inside one another", MAX_NESTING);
  }
  const State before = *state;
  const Generator generator = battle->generator;
  const Instruction *current = battle->current;
  const sk_listener listener = world->listener;
  const int64_t work = world->work;
  const bool asks_draws = battle->asks_draws;

  state->base += window;
  state->position = world->encounter->function_starts[function];
  memcpy(battle->registers + state->base, frame, MIN_WINDOW * sizeof *frame);
  battle->floor = state->call_count;
  battle->query = query;
  battle->asks_draws = false;
  world->listener = NULL;
  const sk_status status = sk_run(battle);
  memcpy(frame, battle->registers + before.base + window, MIN_WINDOW * sizeof *frame);

  *state = before;
  battle->floor = 0;
  battle->query = QUERY_NONE;
  battle->asks_draws = asks_draws;
  battle->generator = generator;
  battle->current = current;
  world->listener = listener;
  world->work = work;
  return status;
}

sk_status sk_fail(sk_battle *battle, sk_status status, const char *format, ...) {
  /* Reading a stat of a battle that has failed must not replace the reason. */
  if (battle->query != QUERY_NONE && battle->world.state->phase == PHASE_FAILED) return status;
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(battle->error_text, sizeof battle->error_text, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof battle->error_text) sk_trim_cut_character(battle->error_text);
  battle->error = battle->error_text;
  return status;
}

const char *sk_battle_error(const sk_battle *battle) { return battle->error; }

bool sk_battle_place(const sk_battle *battle, int32_t depth, sk_place *place) {
  const Encounter *encounter = battle->world.encounter;
  const State *state = battle->world.state;
  if (encounter->code_places.count == 0) return false;
  const int32_t innermost = battle->is_running ? (int32_t)(battle->current - battle->code) : state->position;
  for (int32_t call = state->call_count; call >= 0; call--) {
    int32_t index = encounter->code_places.rows[call == state->call_count ? innermost : battle->calls[call]];
    for (; index > 0; index = encounter->places.rows[index].outer) {
      if (depth-- == 0) return sk_place_describe(battle->program, encounter, index, place);
    }
  }
  return false;
}

const Encounter *sk_battle_encounter(const sk_battle *battle) { return battle->world.encounter; }

const Tally *sk_battle_tally(const sk_battle *battle) { return &battle->world.tally; }
const UnitTally *sk_unit_tally(const sk_battle *battle, int32_t unit) {
  return tally_of(&battle->world.tally, unit_in_slot(&battle->world, unit + 1));
}
int64_t sk_battle_work_left(const sk_battle *battle) { return battle->world.work; }
