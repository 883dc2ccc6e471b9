/* Makes a battle from a setup. It is one allocation, padded so that battles on different threads share no cache line;
 * only one of more than 63 units has code of its own besides. */
#include "base/limits.h"
#include "base/memory.h"
#include "vm/inspect.h"
#include "vm/native.h"
#include "vm/quick/steps.h"
#include "world/units.h"

#include <string.h>

enum { SPARE_LINE_BYTES = 16384, ORDINAL_SIZE = 8 };

/* Hands out the parts of a block in turn. With no block it only measures. */
typedef struct {
  char *start;
  size_t used;
} Parts;

static void *take_part(Parts *parts, size_t size) {
  void *part = parts->start ? parts->start + parts->used : NULL;
  parts->used += aligned(size);
  return part;
}

static void *take_zeroed(Parts *parts, size_t size) {
  void *part = take_part(parts, size);
  return part ? memset(part, 0, size) : NULL;
}

static void *take_copy(Parts *parts, const void *bytes, size_t size) {
  void *part = take_part(parts, size);
  return part && size > 0 ? memcpy(part, bytes, size) : part;
}

static TerrainFacts describe_terrain(const void *terrains, int32_t terrain) {
  const TerrainRow *row = (const TerrainRow *)terrains + terrain;
  return (TerrainFacts){.cost = row->cost, .is_solid = row->solid, .is_opaque = row->opaque, .is_laid = row->is_laid};
}

static MapRules map_rules(const Encounter *encounter, const Setup *setup) {
  const Ruleset *rules = &encounter->rules;
  return (MapRules){.grid = (GridKind)rules->settings.grid,
                    .distance = (DistanceRule)rules->settings.distance_rule,
                    .blocking = (Blocking)rules->settings.blocking,
                    .width = setup->width,
                    .height = setup->height,
                    .most_units = encounter->layout.queue_capacity,
                    .ground_changes = rules->lays,
                    .cells = setup->cells.rows,
                    .terrain_count = rules->terrains.count,
                    .terrains = rules->terrains.rows,
                    .describe = describe_terrain};
}

static void point_into_state(sk_battle *battle, char *state) {
  World *world = &battle->world;
  const Layout *layout = &battle->encounter.layout;
  memset(state, 0, (size_t)layout->calls);
  world->state = (void *)state;
  world->living = (void *)(state + layout->sets);
  world->occupied = (void *)(state + layout->boards);
  world->measures = (void *)(state + layout->measures);
  world->keys = (void *)(state + layout->keys);
  world->ground = layout->queue > layout->ground ? (void *)(state + layout->ground) : NULL;
  world->queue = (void *)(state + layout->queue);
  world->variables = (void *)(state + layout->variables);
  world->units = (void *)(state + layout->units);
  battle->calls = (void *)(state + layout->calls);
  battle->registers = (void *)(state + layout->registers);
  world->unit_shift = battle->encounter.rules.unit_shift;
  world->unit_size = 1U << world->unit_shift;
  world->handle_mask = (uint32_t)(layout->slot_count - 1) << world->unit_shift;
  world->slot_bits = UINT64_MAX >> greater(64 - layout->slot_count, 0);
  world->set_words = layout->set_words;
  world->board_words = layout->board_words;
  world->has_map = layout->cell_count > 0;
}

#define COPY_TABLE(Row, name) \
  own->name.rows = take_copy(parts, setup->name.rows, (size_t)setup->name.count * sizeof(Row));

/* The battle's encounter has been joined. */
static void take_parts(Parts *parts, sk_battle *battle, const Setup *setup) {
  World *world = &battle->world;
  const Ruleset *rules = &battle->encounter.rules;
  const Layout *layout = &battle->encounter.layout;
  Setup *own = &battle->encounter.setup;
  parts->used = aligned(skill_tallies_end(rules));
  char *state = take_part(parts, (size_t)layout->size);
  /* The units' tallies are as far apart as the units are, and are counted a whole group at a time. */
  const char *unit_tallies = take_zeroed(parts, (size_t)(layout->calls - layout->units) + sizeof(Lanes));
  if (state) point_into_state(battle, state);
  if (state) world->tally.units = unit_tallies - (const char *)world->units;
  battle->hosted = take_zeroed(parts, (size_t)setup->teams.count + 1);
  battle->bindings = take_zeroed(parts, (size_t)rules->host_funcs.count * sizeof(Binding));
  int32_t *team_numbers =
      take_zeroed(parts, ((size_t)rules->teams.count + (size_t)setup->teams.count + 1) * sizeof(int32_t));
  for (int32_t i = 0; team_numbers && i < setup->teams.count; i++) team_numbers[setup->teams.rows[i].value] = i + 1;
  world->team_numbers = team_numbers;
  battle->fresh = take_part(parts, (size_t)layout->calls);
  battle->name_size = (size_t)rules->longest_class_name + ORDINAL_SIZE;
  battle->summoned_names =
      take_part(parts, battle->name_size * (size_t)(layout->unit_capacity - setup->placements.count));
  battle->line_capacity = rules->strings.size + SPARE_LINE_BYTES;
  battle->line = take_part(parts, (size_t)battle->line_capacity);
  SETUP_TABLES(COPY_TABLE)
  own->strings.bytes = take_copy(parts, setup->strings.bytes, (size_t)setup->strings.size + 1);
  const MapRules map = map_rules(&battle->encounter, parts->start ? own : setup);
  parts->used += sk_atlas_prepare(&world->atlas, &map, take_part(parts, 0));
}

static void begin(sk_battle *battle) {
  World *world = &battle->world;
  const Ruleset *rules = world->rules;
  const Setup *setup = &battle->encounter.setup;
  world->state->position = first_position(&battle->encounter);
  memset(battle->registers, 0, (size_t)rules->settings.window * sizeof(int64_t));
  sk_ready_registers(battle);
  for (int32_t i = 0; i < rules->variables.count; i++) world->variables[i] = rules->variables.rows[i].start;
  for (int32_t i = 0; i < setup->placements.count; i++) {
    const PlacementRow *row = &setup->placements.rows[i];
    sk_place_unit(world, row->template_index, row->team, cell_at(&world->atlas, row->x, row->y), row->is_benched);
  }
  world->work = battle->limit;
  /* A forged service could draw, and a generator of zeros would reject for ever. */
  generator_seed(&battle->generator, 0);
  for (int32_t slot = 1; slot <= setup->placements.count; slot++)
    sk_serve(battle, SERVICE_FILL, unit_in_slot(world, slot));
  memcpy(battle->fresh, world->state, used_state_size(battle, world->state));
}

static bool make_own_code(sk_battle *battle) {
  const sk_allocator *allocator = &battle->program->allocator;
  Ruleset *rules = &battle->encounter.rules;
  const bool is_quick = rules->steps != NULL;
  if (battle->encounter.layout.set_words == rules->set_words) return true;
  return sk_spread_registers(&battle->encounter, allocator) && (!is_quick || sk_quicken(rules, allocator));
}

sk_status sk_battle_make(const sk_program *program, const Setup *setup, int32_t origin, uint64_t seed,
                         sk_battle **battle) {
  *battle = NULL;
  sk_battle draft = {.program = program, .origin = origin, .limit = DEFAULT_MAX_STEPS, .error = ""};
  if (sk_join(&program->rulesets.rows[setup->ruleset], setup, &draft.encounter)) return SK_ERROR_LIMIT;
  Parts parts = {0};
  take_parts(&parts, &draft, setup);
  draft.memory = sk_allocate(&program->allocator, parts.used + (size_t)2 * CACHE_LINE);
  if (!draft.memory) return SK_ERROR_MEMORY;
  parts.start = (char *)draft.memory + (CACHE_LINE - (uintptr_t)draft.memory % CACHE_LINE);
  sk_battle *made = memcpy(parts.start, &draft, sizeof draft);
  if (!make_own_code(made)) {
    sk_battle_free(made);
    return SK_ERROR_MEMORY;
  }
  World *world = &made->world;
  world->encounter = &made->encounter;
  world->rules = &made->encounter.rules;
  world->battle = made;
  world->tally.chains = (void *)(parts.start + chain_tallies_at());
  world->tally.refusals = (void *)(parts.start + refusal_tallies_at(world->rules));
  made->code = world->rules->code.rows;
  made->steps = world->rules->steps;
  made->native = sk_native_suits(world->rules->native, &made->encounter) ? world->rules->native : NULL;
  take_parts(&parts, made, setup);
  begin(made);
  generator_seed(&made->generator, seed);
  *battle = made;
  return SK_OK;
}

sk_status sk_battle_open(const sk_program *program, int32_t index, uint64_t seed, sk_battle **battle) {
  *battle = NULL;
  if (!is_index(index, program->setups.count)) return SK_ERROR_ARGUMENT;
  return sk_battle_make(program, &program->setups.rows[index], index, seed, battle);
}

sk_status sk_battle_new(const sk_program *program, int32_t encounter, uint64_t seed, sk_battle **battle) {
  return sk_battle_open(program, sk_encounter_name(program, encounter) ? encounter : SK_NONE, seed, battle);
}

void sk_battle_free(sk_battle *battle) {
  if (!battle) return;
  const sk_allocator *allocator = &battle->program->allocator;
  if (battle->encounter.rules.spread > 1) {
    sk_release(allocator, battle->encounter.rules.code.rows);
    sk_release(allocator, battle->encounter.rules.steps);
  }
  sk_release(allocator, battle->memory);
}
