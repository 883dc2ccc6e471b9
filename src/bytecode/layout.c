/* Joins a setup to its ruleset: the room that its battles need, and where each part of their state goes. */
#include "base/common.h"
#include "base/limits.h"
#include "bytecode/program.h"

enum { FRAMES_IN_A_LEVEL = 4 };

/* Takes room for one part, keeping 8-byte alignment. */
static int32_t reserve(int64_t *end, int64_t size) {
  const int64_t start = lesser(*end, MAX_STATE_BYTES);
  *end += (size + 7) / 8 * 8;
  return (int32_t)start;
}

/* A function can only come round again through a handler, and that only once for each unit. A query may come on top. */
static void lay_out_stack(const Ruleset *rules, Layout *layout, int64_t *end) {
  const int64_t spread = layout->set_words / rules->set_words;
  const int64_t window = rules->settings.window * spread;
  const int64_t laps = lesser((int64_t)rules->settings.guard_count * layout->unit_capacity + 2, MAX_NESTING);
  layout->call_capacity =
      rules->is_version_1 ? rules->call_capacity
                          : (int32_t)lesser(laps * rules->functions.count, (int64_t)FRAMES_IN_A_LEVEL * MAX_NESTING);
  layout->calls = reserve(end, (int64_t)layout->call_capacity * 4);
  const int64_t room = greater((MAX_STATE_BYTES - *end) / 8 - 3 * window, 0);
  const int64_t wanted = lesser(laps * rules->settings.frame_total * spread, layout->call_capacity * window);
  layout->register_capacity =
      rules->is_version_1 ? rules->register_capacity : (int32_t)(3 * window + lesser(wanted, room));
  layout->registers = reserve(end, (int64_t)layout->register_capacity * 8);
}

static bool lay_out_state(Encounter *encounter) {
  const Ruleset *rules = &encounter->rules;
  const Setup *setup = &encounter->setup;
  Layout *layout = &encounter->layout;
  const int32_t summons = setup->summons != SK_NONE ? setup->summons : rules->settings.summons ? DEFAULT_SUMMONS : 0;
  layout->unit_capacity = (int32_t)lesser((int64_t)setup->placements.count + summons, MAX_UNITS);
  layout->queue_capacity = layout->unit_capacity + (rules->settings.haste_field != 0);
  /* Powers of two let the VM make any register a safe unit handle with one mask. */
  layout->slot_count = 1 << exponent_for(layout->unit_capacity + 1);
  layout->set_words = (layout->slot_count + 63) / 64;
  layout->stride = setup->width + 1;
  layout->cell_count = cells_with_border(setup->width, setup->height);
  layout->board_words = (layout->cell_count + 63) / 64;

  /* One set and one board for everybody, one for units of no side, then one for each team. */
  const int64_t groups = (int64_t)setup->teams.count + 2;
  int64_t end = STATE_HEADER_SIZE;
  layout->sets = reserve(&end, groups * layout->set_words * 8);
  layout->boards = reserve(&end, groups * layout->board_words * 8);
  layout->measures = reserve(&end, (int64_t)encounter->measures.count * 16);
  layout->keys = reserve(&end, (int64_t)layout->queue_capacity * 16);
  layout->ground = reserve(&end, rules->lays && layout->cell_count > 0 ? 8 + (int64_t)setup->cells.count * 2 : 0);
  layout->queue = reserve(&end, (int64_t)layout->queue_capacity * 4);
  layout->variables = reserve(&end, (int64_t)rules->variables.count * 4);
  layout->units = reserve(&end, ((int64_t)layout->slot_count << exponent_for(rules->settings.field_count)) * 4);
  lay_out_stack(rules, layout, &end);
  layout->size = reserve(&end, 0);
  return end <= MAX_STATE_BYTES;
}

static uint64_t hash_name(uint64_t hash, const char *name) {
  for (; *name; name++) hash = hash_step(hash, (uint8_t)*name);
  return hash_step(hash, 0);
}

/* Saves and shards hold this, so what goes into it must never change. */
static uint64_t fingerprint_of(const Ruleset *rules, const Setup *setup) {
  uint64_t hash = (uint64_t)(uint32_t)rules->settings.fingerprint[1] << 32 | (uint32_t)rules->settings.fingerprint[0];
  if (rules->is_version_1) return hash;
  const int32_t numbers[] = {setup->scene,   setup->width,       setup->height,          setup->rounds,
                             setup->summons, setup->teams.count, setup->placements.count};
  for (int32_t i = 0; i < COUNT_OF(numbers); i++) hash = hash_step(hash, (uint32_t)numbers[i]);
  for (int32_t i = 0; i < setup->teams.count; i++)
    hash =
        hash_step(hash_name(hash, setup_string(setup, setup->teams.rows[i].name)), (uint32_t)setup->teams.rows[i].side);
  for (int32_t i = 0; i < setup->placements.count; i++) {
    const PlacementRow *row = &setup->placements.rows[i];
    const int32_t columns[] = {row->template_index, row->team, row->x, row->y, row->is_benched};
    hash = hash_name(hash, setup_string(setup, row->name));
    for (int32_t column = 0; column < COUNT_OF(columns); column++) hash = hash_step(hash, (uint32_t)columns[column]);
  }
  for (int32_t i = 0; i < setup->cells.count; i++) hash = hash_step(hash, (uint32_t)setup->cells.rows[i]);
  return hash;
}

const char *sk_lay_out(const Ruleset *rules, const Setup *setup, Encounter *encounter) {
  const SceneRow *scene = &rules->scenes.rows[setup->scene];
  *encounter = (Encounter){.rules = *rules, .setup = *setup};
  if (scene->measure_count > 0) encounter->measures.rows = rules->measures.rows + scene->first_measure;
  encounter->measures.count = scene->measure_count;
  if (!lay_out_state(encounter)) return "an encounter's state is past the limit of 16 MiB";
  const Layout *layout = &encounter->layout;
  ASSERT(!rules->is_version_1 || layout->set_words == rules->set_words);
  if ((int64_t)rules->settings.window * (layout->set_words / rules->set_words) > UINT16_MAX)
    return "with so many units, an encounter is past the limit of 65,000 values in use at once";
  return rules->settings.cell_words > 0 && layout->board_words > rules->settings.cell_words
             ? "a map is larger than its rules allow"
             : NULL;
}

const char *sk_join(const Ruleset *rules, const Setup *setup, Encounter *encounter) {
  const char *fault = sk_lay_out(rules, setup, encounter);
  encounter->fingerprint = fingerprint_of(rules, setup);
  return fault;
}

Encounter sk_encounter_at(const sk_program *program, int32_t index) {
  const Setup *setup = &program->setups.rows[index];
  Encounter encounter;
  const char *fault = sk_join(&program->rulesets.rows[setup->ruleset], setup, &encounter);
  ASSERT(!fault);
  return encounter;
}
