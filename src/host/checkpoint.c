/* Writes checkpoints. */
#include "host/checkpoint.h"

#include "bytecode/envelope.h"
#include "bytecode/stream.h"
#include "vm/values.h"

static void put_name(Encoder *out, const World *world, sk_type type, int64_t number) {
  const bool is_here = type == SK_TYPE_TEAM && team_number(world, number);
  sk_encode_text(out, is_here ? team_name(world, team_number(world, number))
                              : rules_string(world->rules, sk_type_name(world->rules, type, (int32_t)number)));
}

static void put_value(Encoder *out, const World *world, sk_type type, int64_t value) {
  if (type >= SK_TYPE_TEAM) {
    put_name(out, world, type, value);
  } else {
    sk_encode_number(out, type >= SK_TYPE_UNIT ? sk_value_for_host(world, type, value) : value);
  }
}

static void put_template(Encoder *out, const Ruleset *rules, int32_t number) {
  sk_encode_text(out, rules_string(rules, rules->templates.rows[number - 1].name));
}

static void put_setup(Encoder *out, const sk_battle *battle) {
  const Ruleset *rules = battle->world.rules;
  const Setup *setup = &battle->encounter.setup;
  const SceneRow *scene = &rules->scenes.rows[setup->scene];
  const int32_t numbers[] = {scene->signature, setup->width, setup->height, setup->rounds, setup->summons};
  sk_encode_text(out, rules_string(rules, scene->name));
  for (int32_t i = 0; i < COUNT_OF(numbers); i++) sk_encode_number(out, numbers[i]);
  for (int32_t cell = 0, end = 0; cell < setup->cells.count; cell = end) {
    while (end < setup->cells.count && setup->cells.rows[end] == setup->cells.rows[cell]) end++;
    sk_encode_number(out, end - cell);
    put_name(out, &battle->world, SK_TYPE_TERRAIN, setup->cells.rows[cell] + 1);
  }
  sk_encode_number(out, setup->teams.count);
  for (int32_t i = 0; i < setup->teams.count; i++) sk_encode_text(out, setup_string(setup, setup->teams.rows[i].name));
  for (int32_t i = 0; i < setup->teams.count; i++) sk_encode_number(out, setup->teams.rows[i].side);
  sk_encode_number(out, setup->placements.count);
  for (int32_t i = 0; i < setup->placements.count; i++) {
    const PlacementRow *row = &setup->placements.rows[i];
    const int32_t columns[] = {row->template_index > rules->settings.class_count, row->team, row->x, row->y,
                               row->is_benched != 0};
    sk_encode_text(out, setup_string(setup, row->name));
    put_template(out, rules, row->template_index);
    for (int32_t column = 0; column < COUNT_OF(columns); column++) sk_encode_number(out, columns[column]);
  }
}

static void put_progress(Encoder *out, const sk_battle *battle) {
  const World *world = &battle->world;
  const State *state = world->state;
  for (int32_t i = 0; i < COUNT_OF(battle->generator.words); i++)
    sk_encode_number(out, (int64_t)battle->generator.words[i]);
  for (int32_t team = 1; team <= battle->encounter.setup.teams.count; team++)
    sk_encode_number(out, battle->hosted[team] != 0);
  const int32_t numbers[] = {state->round,      state->outcome, state->winner,
                             state->unit_count, state->active,  state->queue_length};
  for (int32_t i = 0; i < COUNT_OF(numbers); i++) sk_encode_number(out, numbers[i]);
  for (int32_t i = 0; i < state->queue_length; i++) sk_encode_number(out, world->queue[i]);
  for (int32_t slot = battle->encounter.setup.placements.count + 1; slot <= state->unit_count; slot++)
    put_template(out, world->rules, unit_in_slot(world, slot)[FIELD_TEMPLATE]);
  sk_encode_number(out, battle->encounter.measures.count);
  for (int32_t i = 0; i < battle->encounter.measures.count; i++) {
    sk_encode_number(out, world->measures[i].numerator);
    sk_encode_number(out, world->measures[i].denominator);
  }
}

static void put_ground(Encoder *out, const sk_battle *battle) {
  const World *world = &battle->world;
  const Setup *setup = &battle->encounter.setup;
  for (int32_t i = 0; world->ground && i < setup->cells.count; i++) {
    const int32_t terrain = world->atlas.cells[cell_at(&world->atlas, i % setup->width, i / setup->width)].terrain;
    if (terrain == setup->cells.rows[i] + 1) continue;
    sk_encode_number(out, i);
    put_name(out, world, SK_TYPE_TERRAIN, terrain);
  }
}

static void put_field(Encoder *out, const World *world, const FieldRow *row, int32_t value) {
  sk_encode_number(out, row->trait);
  sk_encode_text(out, rules_string(world->rules, row->name));
  sk_encode_text(out, pile_of_field(world->rules, row));
  sk_encode_number(out, row->type);
  put_value(out, world, (sk_type)row->type, value);
}

/* A template's values are in the order of their fields. A pool is unchanged if it is full. */
static void put_fields(Encoder *out, const World *world, const Unit *unit) {
  const Ruleset *rules = world->rules;
  const TemplateRow *template = &rules->templates.rows[unit[FIELD_TEMPLATE] - 1];
  for (int32_t field = 0, next = 0; field < rules->fields.count; field++) {
    const FieldRow *row = &rules->fields.rows[field];
    const bool has_start =
        next < template->value_count && rules->values.rows[template->first_value + next].field == field;
    const int32_t start = has_start ? rules->values.rows[template->first_value + next++].value : 0;
    const int32_t value = field == FIELD_HP ? hp_of(world, unit) : unit[field];
    if (row->trait != TRAIT_NONE && value != (row->trait == TRAIT_POOL ? greater(unit[row->detail], 0) : start))
      put_field(out, world, row, value);
  }
  sk_encode_number(out, TRAIT_NONE);
}

static void put_units(Encoder *out, const sk_battle *battle) {
  const World *world = &battle->world;
  const Ruleset *rules = world->rules;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *unit = unit_in_slot(world, slot);
    const bool has_own_item = unit[FIELD_EQUIPPED] != rules->templates.rows[unit[FIELD_TEMPLATE] - 1].wields;
    const bool has_own_role = unit[FIELD_ROLE] != natural_role(rules, unit) && unit[FIELD_ROLE] > 0;
    sk_encode_number(out, team_of(world, unit));
    sk_encode_number(out, is_benched(world, unit));
    put_value(out, world, SK_TYPE_CELL, unit[FIELD_CELL]);
    put_fields(out, world, unit);
    sk_encode_number(out, has_own_item ? AS_NAMED : AS_ITS_CLASS);
    if (has_own_item) put_name(out, world, SK_TYPE_ITEM, unit[FIELD_EQUIPPED]);
    sk_encode_number(out, has_own_role ? AS_NAMED : AS_ITS_CLASS);
    if (has_own_role) sk_encode_text(out, sk_name(battle, SK_SORT_ROLE, unit[FIELD_ROLE] - 1));
  }
}

static void put_variables(Encoder *out, const sk_battle *battle) {
  const World *world = &battle->world;
  for (int32_t i = 0; i < world->rules->variables.count; i++) {
    const FieldRow *row = &world->rules->variables.rows[i];
    if (world->variables[i] != row->start) put_field(out, world, row, world->variables[i]);
  }
}

/* The RESUMES of the fight that waits, or NULL. */
static const Instruction *find_resumes(const sk_battle *battle) {
  const State *state = battle->world.state;
  int64_t position = SK_NONE;
  if (state->phase == PHASE_AWAITING_ORDER && state->call_count == 1) position = battle->calls[0] + CALL_TO_RESUMES;
  if (state->phase == PHASE_AWAITING_DECISION && state->call_count == 0 &&
      battle->code[state->position].opcode == OP_TURN)
    position = state->position + TURN_TO_RESUMES;
  return is_index(position, battle->world.rules->code.count) && battle->code[position].opcode == OP_RESUMES
             ? &battle->code[position]
             : NULL;
}

/* A set is each of its members with its copies, and then no copies. */
static void put_kept(Encoder *out, const sk_battle *battle, const Instruction *at) {
  const World *world = &battle->world;
  const int64_t *value = battle->registers + at->a;
  sk_encode_number(out, kept_kind(at));
  if (at->opcode == OP_KEEP) {
    put_value(out, world, (sk_type)at->b, *value);
    return;
  }
  const bool is_bag = at->opcode == OP_KEEP_BAG;
  const bool is_units = at->opcode == OP_KEEP_UNITS;
  const int32_t last = is_bag ? at->e : is_units ? world->state->unit_count : world->atlas.cell_count - 1;
  for (int32_t member = 1; member <= last; member++) {
    const int64_t copies = is_bag ? value[member - 1] : has_bit((const uint64_t *)value, member);
    if (copies < 1) continue;
    sk_encode_number(out, copies);
    put_value(out, world,
              is_bag     ? (sk_type)at->b
              : is_units ? SK_TYPE_UNIT
                         : SK_TYPE_CELL,
              is_units ? member << world->unit_shift : member);
  }
  sk_encode_number(out, 0);
}

static void put_position(Encoder *out, const sk_battle *battle) {
  const Instruction *resumes = find_resumes(battle);
  sk_encode_number(out, resumes->k);
  sk_encode_number(out, battle->world.state->phase == PHASE_AWAITING_ORDER);
  for (const Instruction *at = resumes + 1; is_keep(at); at++) put_kept(out, battle, at);
}

static void put_save(Encoder *out, const sk_battle *battle) {
  out->size += sk_battle_save(battle, out->bytes ? out->bytes + out->size : NULL, SIZE_MAX);
}

static void put_section(Encoder *out, const sk_battle *battle, CheckpointSection tag,
                        void (*put)(Encoder *, const sk_battle *)) {
  const size_t start = sk_begin_section(out, (int32_t)tag);
  put(out, battle);
  sk_end_section(out, start);
}

static void put_checkpoint(Encoder *out, const sk_battle *battle) {
  put_section(out, battle, CHECKPOINT_SETUP, put_setup);
  if (!find_resumes(battle)) {
    put_section(out, battle, CHECKPOINT_SAVE, put_save);
    return;
  }
  put_section(out, battle, CHECKPOINT_PROGRESS, put_progress);
  put_section(out, battle, CHECKPOINT_GROUND, put_ground);
  put_section(out, battle, CHECKPOINT_UNITS, put_units);
  put_section(out, battle, CHECKPOINT_VARIABLES, put_variables);
  put_section(out, battle, CHECKPOINT_POSITION, put_position);
}

size_t sk_battle_checkpoint(const sk_battle *battle, void *bytes, size_t capacity) {
  if (battle->is_running || battle->world.rules->settings.is_sealed ||
      (battle->world.state->phase != PHASE_AWAITING_DECISION && !find_resumes(battle)))
    return 0;
  Encoder measured = {NULL, ENVELOPE_SIZE};
  put_checkpoint(&measured, battle);
  if (!bytes || measured.size > capacity) return measured.size;
  put_checkpoint(&(Encoder){bytes, ENVELOPE_HEADER_SIZE}, battle);
  sk_envelope_seal(bytes, measured.size, ENVELOPE_CHECKPOINT, 0);
  return measured.size;
}
