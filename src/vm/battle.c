/* Driving battles: restarting, copying, running and querying them. */
#include "vm/battle.h"

#include "base/limits.h"
#include "vm/inspect.h"
#include "vm/text.h"
#include "world/ground.h"
#include "world/holdings.h"
#include "world/units.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A unit of a large ruleset is nearly all zeros, and copying them would take longer than its battle. */
static void copy_state(sk_battle *battle, const State *state) {
  enum { MOST_FIELDS_COPIED_WHOLE = 1024 };
  const World *world = &battle->world;
  if (!world->rules->settings.holdings_field || world->rules->settings.field_count <= MOST_FIELDS_COPIED_WHOLE) {
    memcpy(world->state, state, used_state_size(battle, state));
    return;
  }
  const size_t units_at = (size_t)battle->encounter.layout.units;
  const Unit *units = (const void *)((const char *)state + units_at);
  memcpy(world->state, state, units_at);
  for (int32_t slot = 0; slot <= state->unit_count; slot++)
    sk_copy_holder(world, unit_in_slot(world, slot), units + ((size_t)slot << world->unit_shift));
}

void sk_battle_restart(sk_battle *battle, uint64_t seed) {
  World *world = &battle->world;
  if (battle->is_running) return;
  copy_state(battle, battle->fresh);
  memset(battle->registers, 0, used_register_count(battle, battle->fresh) * sizeof(int64_t));
  sync_ground(world);
  for (int32_t slot = 0; slot <= world->state->unit_count && world->tally.is_kept; slot++)
    clear_unit_tally(world, unit_in_slot(world, slot));
  world->tally.fight_count = 0;
  world->work = battle->limit;
  battle->error = "";
  generator_seed(&battle->generator, seed);
}

void sk_battle_reseed(sk_battle *battle, uint64_t seed) { generator_seed(&battle->generator, seed); }

/* A fingerprint can be forged, so whatever makes a state safe to copy is compared too. */
static bool are_alike(const sk_battle *one, const sk_battle *other) {
  const Encounter *first = &one->encounter;
  const Encounter *second = &other->encounter;
  return one->program == other->program && first->fingerprint == second->fingerprint &&
         first->setup.ruleset == second->setup.ruleset &&
         first->setup.placements.count == second->setup.placements.count &&
         first->setup.teams.count == second->setup.teams.count &&
         memcmp(&first->layout, &second->layout, sizeof first->layout) == 0;
}

sk_status sk_battle_clone(sk_battle *copy, const sk_battle *original) {
  const State *state = original->world.state;
  if (!are_alike(copy, original) || copy->is_running || original->is_running) return SK_ERROR_ARGUMENT;
  if (copy == original) return SK_OK;
  copy_state(copy, state);
  memcpy(copy->calls, original->calls, (size_t)state->call_count * sizeof(int32_t));
  memcpy(copy->registers, original->registers, used_register_count(original, state) * sizeof(int64_t));
  memcpy(copy->hosted, original->hosted, (size_t)original->encounter.setup.teams.count + 1);
  sync_ground(&copy->world);
  copy->generator = original->generator;
  if (original->native) copy->native = original->native;
  copy->world.work = copy->limit;
  copy->error = "";
  if (state->phase == PHASE_FAILED) copy->failure = sk_fail(copy, original->failure, "%s", original->error);
  return SK_OK;
}

sk_status sk_battle_copy(const sk_battle *original, sk_battle **copy) {
  *copy = NULL;
  if (original->is_running) return SK_ERROR_ARGUMENT;
  const sk_status status = sk_battle_make(original->program, &original->encounter.setup, original->origin, 0, copy);
  if (status != SK_OK) return status;
  memcpy((*copy)->bindings, original->bindings, (size_t)original->encounter.rules.host_funcs.count * sizeof(Binding));
  (*copy)->limit = original->limit;
  return sk_battle_clone(*copy, original);
}

bool sk_is_at_start(const sk_battle *battle) {
  const State *state = battle->world.state;
  return state->phase == PHASE_READY && state->position == battle->fresh->position;
}

void sk_ready_registers(sk_battle *battle) {
  /* Also bounds what it costs the quick interpreter to hand over. */
  enum { CALLS_AHEAD = 8, MOST_QUICK_CALLS = 64 };
  const Ruleset *rules = battle->world.rules;
  const Layout *layout = &battle->encounter.layout;
  const State *state = battle->world.state;
  const int64_t window = rules->settings.window;
  const int64_t slide = greater(rules->most_slide, 1);
  battle->ready_calls = (int32_t)greater(battle->ready_calls, state->call_count + CALLS_AHEAD);
  const int64_t first = greater(battle->ready_registers, state->base + window);
  const int64_t end = lesser(battle->ready_calls * slide + 3 * window, layout->register_capacity);
  if (end > first) memset(battle->registers + first, 0, (size_t)(end - first) * sizeof(int64_t));
  battle->ready_registers = (int32_t)greater(end, first);
  const int64_t limits[] = {battle->ready_calls, layout->call_capacity, (layout->register_capacity - window) / slide,
                            MAX_NESTING / greater(rules->most_nesting, 1)};
  battle->quick_calls = MOST_QUICK_CALLS;
  for (int32_t i = 0; i < COUNT_OF(limits); i++) battle->quick_calls = (int32_t)lesser(battle->quick_calls, limits[i]);
}

sk_status sk_battle_control(sk_battle *battle, int32_t team, bool by_host) {
  if (!is_index(team, battle->world.encounter->setup.teams.count)) return SK_ERROR_ARGUMENT;
  battle->hosted[team + 1] = by_host;
  return SK_OK;
}

void sk_battle_limit(sk_battle *battle, int64_t steps) { battle->world.work = battle->limit = greater(steps, 0); }

void sk_battle_listen(sk_battle *battle, sk_listener listener, void *context) {
  battle->world.listener = listener;
  battle->world.listener_context = context;
}

void sk_battle_hear_details(sk_battle *battle, bool hear) { battle->world.hears_details = hear; }

void sk_battle_pace(sk_battle *battle, bool pace) { battle->paces = pace; }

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
  case SK_NEEDS_DECISION: state->phase = PHASE_AWAITING_DECISION; break;
  case SK_FINISHED:
  case SK_REFUSED: state->phase = PHASE_FINISHED; return SK_FINISHED;
  default: state->phase = PHASE_FAILED; battle->failure = status;
  }
  return status;
}

sk_status sk_run_query(sk_battle *battle, Query query, int32_t function, int64_t frame[MIN_WINDOW]) {
  World *world = &battle->world;
  State *state = world->state;
  const int32_t window = world->rules->settings.window;
  if ((int64_t)state->base + (int64_t)2 * window > world->encounter->layout.register_capacity) {
    return sk_fail(battle, SK_ERROR_LIMIT, "past the limit of %d calls and handlers inside one another", MAX_NESTING);
  }
  const State before = *state;
  const Generator generator = battle->generator;
  const Instruction *current = battle->current;
  const sk_listener listener = world->listener;
  const int64_t work = world->work;
  const bool asks_draws = battle->asks_draws;
  /* A host func can make one query inside another. */
  const int32_t outer_floor = battle->floor;
  const Query outer_query = battle->query;

  state->base += window;
  state->position = world->rules->function_starts[function];
  int64_t *registers = battle->registers + state->base;
  for (int32_t i = 0; i < MIN_WINDOW; i++) registers[spread_register(world->rules, i)] = frame[i];
  battle->floor = state->call_count;
  battle->query = query;
  battle->asks_draws = false;
  world->listener = NULL;
  const sk_status status = sk_run(battle);
  for (int32_t i = 0; i < MIN_WINDOW; i++) frame[i] = registers[spread_register(world->rules, i)];

  *state = before;
  battle->floor = outer_floor;
  battle->query = outer_query;
  battle->asks_draws = asks_draws;
  battle->generator = generator;
  battle->current = current;
  world->listener = listener;
  world->work = work;
  return status;
}

int64_t sk_serve(sk_battle *battle, Service service, const Unit *unit) {
  const int32_t function = service_function(battle->world.rules, service);
  int64_t frame[MIN_WINDOW] = {handle_of(&battle->world, unit)};
  const char *error = battle->error;
  const bool has_run = function && sk_run_query(battle, QUERY_FUNCTION, function, frame) == SK_FINISHED;
  battle->error = error;
  return has_run ? frame[FIRST_ARGUMENT] : 0;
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
  if (encounter->rules.code_places.count == 0) return false;
  const int32_t innermost = battle->is_running ? (int32_t)(battle->current - battle->code) : state->position;
  for (int32_t call = state->call_count; call >= 0; call--) {
    int32_t index = encounter->rules.code_places.rows[call == state->call_count ? innermost : battle->calls[call]];
    for (; index > 0; index = encounter->rules.places.rows[index].outer) {
      if (depth-- == 0) return sk_place_describe(battle->program, &encounter->rules, index, place);
    }
  }
  return false;
}

const Encounter *sk_battle_encounter(const sk_battle *battle) { return battle->world.encounter; }

void sk_battle_keep_tallies(sk_battle *battle) {
  World *world = &battle->world;
  world->tally.is_kept = true;
  for (int32_t slot = 0; slot <= world->state->unit_count; slot++) clear_unit_tally(world, unit_in_slot(world, slot));
  sk_clear_skill_tallies(battle);
}

void sk_clear_skill_tallies(sk_battle *battle) {
  memset(battle->world.tally.chains, 0, skill_tallies_end(battle->world.rules) - chain_tallies_at());
}

const Tally *sk_battle_tally(const sk_battle *battle) { return &battle->world.tally; }
const UnitTally *sk_unit_tally(const sk_battle *battle, int32_t unit) {
  return tally_of(&battle->world.tally, unit_in_slot(&battle->world, unit + 1));
}
int64_t sk_battle_work_left(const sk_battle *battle) { return battle->world.work; }
