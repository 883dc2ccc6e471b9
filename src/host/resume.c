/* Makes a battle from a checkpoint. It trusts nothing in one: the battle is built as a host would build it, and
 * whatever is set is held to the range that the program declares. */
#include "base/limits.h"
#include "base/utf8.h"
#include "bytecode/envelope.h"
#include "bytecode/stream.h"
#include "host/checkpoint.h"
#include "host/setup.h"
#include "vm/values.h"
#include "world/ground.h"
#include "world/items.h"
#include "world/statuses.h"
#include "world/turns.h"
#include "world/units.h"

#include <string.h>

typedef struct {
  const sk_program *program;
  const Ruleset *rules;
  Decoder file, in; /* `in` is the section being read */
  sk_setup *setup;
  sk_battle *battle;
  const char *encounter;
  int32_t latest_field;
  sk_status status;
  sk_error *error;
} Resuming;

static bool is_going(const Resuming *resuming) { return resuming->status == SK_OK && !resuming->in.failed; }

/* Only the first cause counts, and damage is none of these. */
#define GIVE_UP(...) \
  do { \
    if (is_going(resuming)) resuming->status = sk_refuse_file(resuming->error, SK_ERROR_FORMAT, __VA_ARGS__); \
  } while (0)

static int32_t get_between(Resuming *resuming, int64_t low, int64_t high) {
  return sk_decode_between(&resuming->in, low, high);
}

static const char *get_text(Resuming *resuming) {
  const char *text = sk_decode_text(&resuming->in);
  if (!sk_is_utf8(text, strlen(text))) resuming->in.failed = true;
  return resuming->in.failed ? "" : text;
}

static void report_gone(Resuming *resuming, const char *what, const char *name) {
  GIVE_UP("the checkpoint has the %s `%s`, which this program lacks", what, name);
}

static void report_new_steps(Resuming *resuming) {
  GIVE_UP("the steps of the encounter `%s` have changed since the checkpoint", resuming->encounter);
}

static int32_t find_named(Resuming *resuming, sk_type type, const char *name) {
  const int32_t number = sk_type_find(resuming->rules, type, name);
  if (number == 0) report_gone(resuming, sk_type_word(type), name);
  return number;
}

static int64_t get_value(Resuming *resuming, sk_type type) {
  const World *world = &resuming->battle->world;
  int64_t value = 0;
  if (type < SK_TYPE_TEAM) {
    resuming->in.failed |= !sk_value_from_host(world, type, sk_decode_number(&resuming->in), &value);
    return value;
  }
  const char *name = get_text(resuming);
  const int32_t team = type == SK_TYPE_TEAM ? sk_name_find(resuming->battle, SK_SORT_TEAM, name) : SK_NONE;
  if (team != SK_NONE) return world->encounter->setup.teams.rows[team].value;
  return *name ? find_named(resuming, type, name) : 0;
}

/* ---- The setup ---- */

static void get_map(Resuming *resuming, int32_t width, int32_t height) {
  Setup *setup = &resuming->setup->setup;
  if (width > 0 && is_going(resuming)) resuming->status = sk_setup_map(resuming->setup, width, height, resuming->error);
  for (int32_t cell = 0; cell < setup->cells.count && is_going(resuming);) {
    const int32_t end = cell + get_between(resuming, 1, setup->cells.count - cell);
    const int32_t terrain = find_named(resuming, SK_TYPE_TERRAIN, get_text(resuming));
    for (; cell < end && terrain > 0; cell++) setup->cells.rows[cell] = terrain - 1;
  }
}

static void get_teams(Resuming *resuming) {
  Setup *setup = &resuming->setup->setup;
  const int32_t count = get_between(resuming, 0, MAX_DECLARATIONS);
  for (int32_t i = 0, team = 0; i < count && is_going(resuming); i++) {
    resuming->status = sk_setup_team(resuming->setup, get_text(resuming), &team, resuming->error);
    resuming->in.failed |= resuming->status == SK_OK && team != i + 1;
  }
  for (int32_t i = 0; i < count && is_going(resuming); i++) setup->teams.rows[i].side = get_between(resuming, 0, count);
  for (int32_t i = 0; i < count && is_going(resuming); i++)
    resuming->in.failed |= setup->teams.rows[i].side && setup->teams.rows[setup->teams.rows[i].side - 1].side;
}

static int32_t find_placement(const Setup *original, const char *name, int32_t likely) {
  const bool is_there = likely < original->placements.count &&
                        strcmp(setup_string(original, original->placements.rows[likely].name), name) == 0;
  return is_there ? likely : sk_find_placement(original, name);
}

/* A unit that the encounter still places takes the properties that it has there now. */
static void get_placement(Resuming *resuming, const Setup *original) {
  const Ruleset *rules = resuming->rules;
  const Setup *setup = &resuming->setup->setup;
  const char *name = get_text(resuming);
  const char *class = get_text(resuming);
  const bool had_properties = get_between(resuming, 0, 1);
  PlacementRow row = {.team = get_between(resuming, 1, setup->teams.count)};
  row.x = get_between(resuming, SK_NONE, greater(setup->width - 1, 0));
  row.y = get_between(resuming, 0, greater(setup->height - 1, 0));
  row.is_benched = get_between(resuming, row.x == SK_NONE, 1);
  const int32_t index = original ? find_placement(original, name, setup->placements.count) : SK_NONE;
  const PlacementRow *placed = index == SK_NONE ? NULL : &original->placements.rows[index];
  if (placed) row.reference = placed->reference;
  if (placed && strcmp(rules_string(rules, rules->templates.rows[placed->template_index - 1].name), class) == 0) {
    row.template_index = placed->template_index;
  } else if (had_properties) {
    GIVE_UP("the encounter `%s` no longer places `%s` as a `%s`", resuming->encounter, name, class);
  } else {
    row.template_index = find_named(resuming, SK_TYPE_CLASS, class);
  }
  if (is_going(resuming)) resuming->status = sk_setup_place(resuming->setup, name, row, resuming->error);
}

static bool has_reference(const Setup *setup, int32_t reference) {
  for (int32_t i = 0; i < setup->placements.count; i++) {
    if (setup->placements.rows[i].reference == reference) return true;
  }
  return reference == 0;
}

static void get_setup(Resuming *resuming) {
  const Ruleset *rules = resuming->rules;
  int32_t scene = 0;
  resuming->encounter = get_text(resuming);
  while (scene < rules->scenes.count &&
         strcmp(rules_string(rules, rules->scenes.rows[scene].name), resuming->encounter) != 0)
    scene++;
  if (scene == rules->scenes.count) report_gone(resuming, "encounter", resuming->encounter);
  const int32_t signature = get_between(resuming, INT32_MIN, INT32_MAX);
  if (is_going(resuming) && signature != rules->scenes.rows[scene].signature) report_new_steps(resuming);
  if (is_going(resuming)) resuming->status = sk_setup_for_scene(resuming->program, scene, &resuming->setup);
  if (!is_going(resuming)) return;
  const int32_t width = get_between(resuming, 0, MAX_MAP_SIDE);
  const int32_t height = get_between(resuming, 0, MAX_MAP_SIDE);
  const int32_t rounds = get_between(resuming, 0, INT32_MAX);
  resuming->status =
      sk_setup_limits(resuming->setup, rounds, get_between(resuming, SK_NONE, MAX_UNITS), resuming->error);
  get_map(resuming, width, height);
  get_teams(resuming);
  const Setup *original =
      resuming->setup->origin == SK_NONE ? NULL : &resuming->program->setups.rows[resuming->setup->origin];
  if (original && original->ruleset != 0) original = NULL;
  for (int32_t left = get_between(resuming, 0, MAX_UNITS); left > 0 && is_going(resuming); left--)
    get_placement(resuming, original);
  for (int32_t i = 0; original && i < original->placements.count; i++) {
    if (!has_reference(&resuming->setup->setup, original->placements.rows[i].reference))
      GIVE_UP("the encounter `%s` now names the unit `%s`, which the checkpoint lacks", resuming->encounter,
              setup_string(original, original->placements.rows[i].name));
  }
}

/* ---- The battle ---- */

/* Every unit starts off the field, as its class has it, and get_units brings it back. */
static void remake_units(Resuming *resuming, int32_t count) {
  World *world = &resuming->battle->world;
  const Encounter *encounter = world->encounter;
  const Setup *setup = &encounter->setup;
  if (count > encounter->layout.unit_capacity)
    GIVE_UP("the checkpoint has summoned units, and this program summons none");
  world->state->unit_count = 0;
  for (int32_t i = 0; i < count && is_going(resuming); i++) {
    const int32_t template = i < setup->placements.count ? setup->placements.rows[i].template_index
                                                         : find_named(resuming, SK_TYPE_CLASS, get_text(resuming));
    if (is_going(resuming)) sk_place_unit(world, template, 1, 0, false);
  }
  memset(world->living, 0, (size_t)(encounter->layout.measures - encounter->layout.sets));
  world->state->teams_standing = 0;
}

static void get_progress(Resuming *resuming) {
  sk_battle *battle = resuming->battle;
  World *world = &battle->world;
  State *state = world->state;
  const Encounter *encounter = &battle->encounter;
  uint64_t any_bits = 0;
  for (int32_t i = 0; i < COUNT_OF(battle->generator.words); i++)
    any_bits |= battle->generator.words[i] = (uint64_t)sk_decode_number(&resuming->in);
  resuming->in.failed |= any_bits == 0 || encounter->setup.teams.count == 0;
  for (int32_t team = 1; team <= encounter->setup.teams.count; team++)
    battle->hosted[team] = (uint8_t)get_between(resuming, 0, 1);
  state->round = get_between(resuming, 0, INT32_MAX);
  state->outcome = get_between(resuming, SK_OUTCOME_NONE, SK_OUTCOME_TIMEOUT);
  state->winner = get_between(resuming, state->outcome == SK_OUTCOME_WIN, encounter->setup.teams.count);
  const int32_t count = get_between(resuming, encounter->setup.placements.count, MAX_UNITS);
  state->active = get_between(resuming, 0, count);
  const int32_t waiting = get_between(resuming, 0, count + 1);
  for (int32_t i = 0; i < waiting; i++) {
    const int32_t entry = get_between(resuming, 0, TURN_IS_SETTLED + count);
    if (i < encounter->layout.queue_capacity) world->queue[state->queue_length++] = entry;
  }
  remake_units(resuming, count);
  if (get_between(resuming, 0, INT32_MAX) != encounter->measures.count) report_new_steps(resuming);
  for (int32_t i = 0; i < encounter->measures.count && is_going(resuming); i++) {
    const int64_t numerator = sk_decode_number(&resuming->in);
    sk_fraction_make(numerator, sk_decode_number(&resuming->in), &world->measures[i]);
  }
}

static void get_ground(Resuming *resuming) {
  World *world = &resuming->battle->world;
  while (resuming->in.at < resuming->in.end && is_going(resuming)) {
    const int64_t cell = get_value(resuming, SK_TYPE_CELL);
    const char *name = get_text(resuming);
    const int32_t terrain = find_named(resuming, SK_TYPE_TERRAIN, name);
    if (is_going(resuming) && !sk_lay(world, cell, terrain))
      GIVE_UP("the checkpoint has `%s` laid, which this program never lays", name);
  }
}

/* What may go without loss, as a cooldown may that a patch has taken off its skill. */
static bool may_lapse(Trait trait) {
  return trait == TRAIT_SOURCE || trait == TRAIT_COOLDOWN || trait == TRAIT_XP || trait == TRAIT_SPENT ||
         trait == TRAIT_WEAR || trait == TRAIT_BOOKKEEPING;
}

/* Gives the index of the row that it set, or SK_NONE. */
static int32_t get_field(Resuming *resuming, Trait trait, const FieldRow *rows, int32_t count, int32_t *values) {
  static const char words[TRAIT_COUNT][20] = {
      [TRAIT_STAT] = "stat",         [TRAIT_POOL] = "pool",         [TRAIT_STACKS] = "status",
      [TRAIT_TURNS] = "status",      [TRAIT_LEVEL] = "known skill", [TRAIT_CARRIED] = "item",
      [TRAIT_COPIES] = "pile entry", [TRAIT_VARIABLE] = "variable"};
  const char *name = get_text(resuming);
  const char *pile = get_text(resuming);
  const sk_type type = (sk_type)get_between(resuming, 0, VALUE_TYPE_COUNT - 1);
  const int64_t value = get_value(resuming, type);
  int32_t index = SK_NONE;
  /* Fields were written in order, so the one wanted is seldom far past the last. */
  for (int32_t i = 0; i < count && index == SK_NONE; i++) {
    const int32_t at = resuming->latest_field = (resuming->latest_field + 1) % count;
    if (rows[at].trait == (int32_t)trait && strcmp(rules_string(resuming->rules, rows[at].name), name) == 0 &&
        strcmp(rows == resuming->rules->fields.rows ? pile_of_field(resuming->rules, &rows[at]) : "", pile) == 0)
      index = at;
  }
  /* What has run out is no longer in use. */
  const bool is_spent = value == 0 && (trait == TRAIT_CARRIED || trait == TRAIT_COPIES || trait == TRAIT_LEVEL);
  if (index < 0 && !may_lapse(trait) && !is_spent) report_gone(resuming, words[trait], name);
  if (index >= 0 && rows[index].type != (int32_t)type)
    GIVE_UP("`%s` held a %s at the checkpoint, and now holds a %s", name, sk_type_word(type),
            sk_type_word((sk_type)rows[index].type));
  if (index < 0 || !is_going(resuming)) return SK_NONE;
  values[index] = (int32_t)clamped(value, rows[index].low, rows[index].high);
  return index;
}

static void get_equipment(Resuming *resuming, Unit *unit) {
  World *world = &resuming->battle->world;
  const Ruleset *rules = world->rules;
  int64_t carried = 0;
  for (int32_t item = 1; item <= rules->items.count; item++) carried += sk_carried(world, unit, item);
  unit[FIELD_CARRIED] = (int32_t)clamped(carried, 0, INT32_MAX);
  const int64_t item = get_between(resuming, AS_ITS_CLASS, AS_NAMED) == AS_NAMED ? get_value(resuming, SK_TYPE_ITEM)
                                                                                 : unit[FIELD_EQUIPPED];
  sk_wield(world, unit, sk_carried(world, unit, item) > 0 ? (int32_t)item : 0);
  if (get_between(resuming, AS_ITS_CLASS, AS_NAMED) == AS_ITS_CLASS) return;
  const char *name = get_text(resuming);
  unit[FIELD_ROLE] = sk_name_find(resuming->battle, SK_SORT_ROLE, name) + 1;
  if (unit[FIELD_ROLE] == 0) report_gone(resuming, "role", name);
}

/* A pool that the checkpoint leaves out is full: it starts as more than full, and settling cuts it. */
static void get_unit(Resuming *resuming, Unit *unit) {
  World *world = &resuming->battle->world;
  const Ruleset *rules = world->rules;
  const int32_t team = get_between(resuming, 1, world->encounter->setup.teams.count);
  const bool was_benched = get_between(resuming, 0, 1);
  const int32_t cell = (int32_t)get_value(resuming, SK_TYPE_CELL);
  for (int32_t field = 0; field < rules->fields.count; field++) {
    if (rules->fields.rows[field].trait == TRAIT_POOL) unit[field] = INT32_MAX;
  }
  for (int32_t trait;
       (trait = get_between(resuming, TRAIT_NONE, TRAIT_COUNT - 1)) != TRAIT_NONE && is_going(resuming);) {
    const int32_t field = get_field(resuming, (Trait)trait, rules->fields.rows, rules->fields.count, unit);
    if (field != SK_NONE) note_field(world, unit, field);
  }
  get_equipment(resuming, unit);
  const bool stands = unit[FIELD_HP] > 0 && !was_benched;
  if (was_benched && !rules->settings.bench_field)
    GIVE_UP("the checkpoint has a benched unit, and this program has no bench");
  resuming->in.failed |= world->has_map && ((cell == 0 && !(was_benched && unit[FIELD_HP] > 0)) ||
                                            (stands && has_bit(world->occupied, cell)));
  if (!is_going(resuming)) return;
  sk_enter_unit(world, unit, team, cell, was_benched);
  sk_serve(resuming->battle, SERVICE_SETTLE, unit);
}

static void get_units(Resuming *resuming) {
  World *world = &resuming->battle->world;
  for (int32_t slot = 1; slot <= world->state->unit_count && is_going(resuming); slot++)
    get_unit(resuming, unit_in_slot(world, slot));
}

static void get_variables(Resuming *resuming) {
  const Ruleset *rules = resuming->rules;
  while (resuming->in.at < resuming->in.end && is_going(resuming)) {
    const Trait trait = (Trait)get_between(resuming, TRAIT_VARIABLE, TRAIT_BOOKKEEPING);
    get_field(resuming, trait, rules->variables.rows, rules->variables.count, resuming->battle->world.variables);
  }
}

static void get_kept(Resuming *resuming, const Instruction *at) {
  const World *world = &resuming->battle->world;
  int64_t *value = resuming->battle->registers + at->a;
  if (resuming->in.at == resuming->in.end || get_between(resuming, 0, INT32_MAX) != kept_kind(at))
    report_new_steps(resuming);
  if (at->opcode == OP_KEEP) *value = get_value(resuming, (sk_type)at->b);
  for (int32_t copies;
       at->opcode != OP_KEEP && (copies = get_between(resuming, 0, INT32_MAX)) > 0 && is_going(resuming);) {
    const bool is_units = at->opcode == OP_KEEP_UNITS;
    const int64_t member = get_value(resuming, at->opcode == OP_KEEP_BAG ? (sk_type)at->b
                                               : is_units                ? SK_TYPE_UNIT
                                                                         : SK_TYPE_CELL);
    if (at->opcode != OP_KEEP_BAG)
      set_bit((uint64_t *)value, (int32_t)(is_units ? member >> world->unit_shift : member));
    if (at->opcode == OP_KEEP_BAG && member >= 1 && member <= at->e) value[member - 1] = copies;
  }
}

/* The first instruction of a function that has the opcode and, unless that is SK_NONE, the k; or NULL. */
static const Instruction *find_instruction(const Ruleset *rules, int32_t function, Opcode opcode, int32_t k) {
  const Instruction *code = rules->code.rows + rules->function_starts[function];
  for (int32_t i = opcode == OP_RESUMES ? TURN_TO_RESUMES : 0; i < rules->functions.rows[function].length; i++) {
    if (code[i].opcode == opcode && (k == SK_NONE || code[i].k == k)) return &code[i];
  }
  return NULL;
}

static void await_order(Resuming *resuming, const Instruction *call) {
  sk_battle *battle = resuming->battle;
  State *state = battle->world.state;
  const Instruction *await = find_instruction(battle->world.rules, call->k, OP_AWAIT, SK_NONE);
  resuming->in.failed |= !await || state->active == 0 || call->d > MAX_NESTING;
  if (!is_going(resuming)) return;
  const int64_t unit = (int64_t)state->active << battle->world.unit_shift;
  battle->calls[state->call_count++] = (int32_t)(call - battle->code);
  state->base = call->a;
  state->nesting = call->d;
  state->position = (int32_t)(await - battle->code);
  state->phase = PHASE_AWAITING_ORDER;
  battle->registers[call->b] = battle->registers[call->a] = battle->registers[call->a + 1] =
      battle->registers[call->a + await->b] = unit;
}

static void get_position(Resuming *resuming) {
  sk_battle *battle = resuming->battle;
  const Ruleset *rules = battle->world.rules;
  const Instruction *resumes = find_instruction(rules, rules->scenes.rows[battle->encounter.setup.scene].steps,
                                                OP_RESUMES, get_between(resuming, 0, INT32_MAX));
  const bool awaits_order = get_between(resuming, 0, 1);
  if (!resumes || resumes[-CALL_TO_RESUMES].opcode != OP_CALL || resumes[-TURN_TO_RESUMES].opcode != OP_TURN)
    report_new_steps(resuming);
  if (!resumes || !is_going(resuming)) return;
  memset(battle->registers, 0, (size_t)rules->settings.window * sizeof(int64_t));
  for (const Instruction *at = resumes + 1; is_keep(at) && is_going(resuming); at++) get_kept(resuming, at);
  if (resuming->in.at != resuming->in.end) report_new_steps(resuming);
  if (awaits_order) {
    await_order(resuming, resumes - CALL_TO_RESUMES);
  } else {
    battle->world.state->position = (int32_t)(resumes - TURN_TO_RESUMES - battle->code);
    battle->world.state->phase = PHASE_AWAITING_DECISION;
    battle->asks_turns = true;
  }
}

static void get_save(Resuming *resuming) {
  const size_t size = (size_t)(resuming->in.end - resuming->in.at);
  if (sk_battle_restore(resuming->battle, resuming->in.at, size, NULL) != SK_OK)
    GIVE_UP("the checkpoint was taken at a `decide`, in the middle of some steps, so it needs the rules that it was "
            "taken under");
  resuming->in.at = resuming->in.end;
  resuming->battle->asks_decisions = true;
}

/* Gives the tag of the next section that matters, or SK_NONE. */
static int32_t open_section(Resuming *resuming) {
  int32_t tag = 1;
  resuming->in.failed |= resuming->in.at != resuming->in.end;
  if (!is_going(resuming)) return SK_NONE;
  while (tag % 2 == 1) {
    if (sk_decode_section(&resuming->file, &tag, &resuming->in)) continue;
    resuming->in = (Decoder){.failed = resuming->file.failed};
    return SK_NONE;
  }
  if (tag > CHECKPOINT_POSITION)
    resuming->status = sk_refuse_file(resuming->error, SK_ERROR_VERSION,
                                      "the checkpoint is too new: it holds something that only a later release has");
  return tag;
}

static void get_checkpoint(Resuming *resuming) {
  static void (*const parts[])(Resuming *) = {get_progress, get_ground, get_units, get_variables, get_position};
  resuming->in.failed |= open_section(resuming) != CHECKPOINT_SETUP;
  if (is_going(resuming)) get_setup(resuming);
  if (is_going(resuming)) resuming->status = sk_battle_from_setup(resuming->setup, 0, &resuming->battle);
  int32_t tag = open_section(resuming);
  const bool is_save = tag == CHECKPOINT_SAVE;
  for (int32_t i = 0; i < (is_save ? 1 : COUNT_OF(parts)) && is_going(resuming); i++) {
    resuming->in.failed |= !is_save && tag != CHECKPOINT_PROGRESS + 2 * i;
    if (is_going(resuming)) (is_save ? get_save : parts[i])(resuming);
    tag = open_section(resuming);
  }
  resuming->in.failed |= tag != SK_NONE;
}

sk_status sk_battle_resume(const sk_program *program, const void *bytes, size_t size, sk_battle **battle,
                           sk_error *error) {
  uint16_t flags;
  *battle = NULL;
  const sk_status status = sk_envelope_open(bytes, size, ENVELOPE_CHECKPOINT, &flags, error);
  if (status != SK_OK) return status;
  if (program->rulesets.count == 0 || program->rulesets.rows[0].settings.is_sealed)
    return sk_refuse_file(error, SK_ERROR_VERSION,
                          "this bytecode is tied to its own units, and takes no checkpoint: compile the script again");
  const uint8_t *payload = (const uint8_t *)bytes + ENVELOPE_HEADER_SIZE;
  Resuming resuming = {.program = program,
                       .rules = program->rulesets.rows,
                       .file = {payload, payload + size - ENVELOPE_SIZE, flags != 0},
                       .error = error};
  get_checkpoint(&resuming);
  sk_setup_free(resuming.setup);
  if (is_going(&resuming)) {
    *battle = resuming.battle;
    return SK_OK;
  }
  sk_battle_free(resuming.battle);
  if (resuming.status == SK_ERROR_MEMORY) return sk_refuse_file(error, SK_ERROR_MEMORY, "out of memory");
  if (resuming.status == SK_OK || resuming.status == SK_ERROR_ARGUMENT)
    return sk_refuse_file(error, SK_ERROR_FORMAT, "the checkpoint is damaged: it holds a state that cannot be");
  return resuming.status;
}
