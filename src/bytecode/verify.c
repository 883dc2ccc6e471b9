/* Verifies the tables of a program. */
#include "bytecode/verify.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <string.h>

enum { MAX_FIELDS = UINT16_MAX };

#define EVERY_ROW(Row, owner, table, condition) \
  for (int32_t index = 0; index < (owner)->table.count; index++) { \
    const Row *row = &(owner)->table.rows[index]; /* NOLINT(bugprone-macro-parentheses): a type */ \
    if (!(condition)) return "its " #table " are out of range"; \
  }
#define NAMED(owner) is_offset((owner)->strings, row->name)

static bool is_text(Blob blob) { return blob.bytes && sk_is_utf8(blob.bytes, (size_t)blob.size); }
static bool is_function(const Ruleset *rules, int32_t function) { return is_index(function, rules->functions.count); }
static bool is_optional_run(const Ruleset *rules, int32_t first, int64_t count) {
  return first == 0 || is_writable_run(rules, first, count);
}

static bool settings_hold(const Ruleset *rules) {
  const Settings *settings = &rules->settings;
  const int32_t statuses = rules->statuses.count;
  return is_index(settings->grid, GRID_KIND_COUNT) &&
         is_between(settings->distance_rule, DISTANCE_WALKING, DISTANCE_STRAIGHT) &&
         is_between(settings->blocking, BLOCKING_ENEMIES, BLOCKING_NONE) &&
         is_between(settings->field_count, FIELD_FIRST_FREE, MAX_FIELDS) &&
         rules->fields.count == (rules->is_version_1 ? 0 : settings->field_count) &&
         is_writable_run(rules, settings->stacks_field, statuses) &&
         is_optional_run(rules, settings->source_field, statuses) && settings->timer_count >= statuses &&
         is_writable_run(rules, settings->timer_field, settings->timer_count) &&
         is_writable_run(rules, settings->item_field, rules->items.count) &&
         is_optional_run(rules, settings->team_field, 1) &&
         (settings->is_sealed || (settings->team_field && is_index(settings->floor, rules->terrains.count))) &&
         is_optional_run(rules, settings->bench_field, 1) && is_optional_run(rules, settings->haste_field, 1) &&
         is_optional_run(rules, settings->holdings_field, holdings_size(rules->holdings.count)) &&
         (settings->holdings_field || rules->holdings.count == 0) &&
         is_between(settings->window, MIN_WINDOW, UINT16_MAX) && settings->cell_words >= 0 &&
         settings->guard_count >= 0 && settings->frame_total >= 0 &&
         is_between(settings->class_count, 0, rules->templates.count) && rules->scenes.count > 0 &&
         (!rules->is_version_1 || (rules->call_capacity >= 0 && rules->register_capacity >= settings->window)) &&
         rules->teams.count <= MAX_DECLARATIONS && rules->skills.count <= MAX_DECLARATIONS &&
         rules->terrains.count <= MAX_DECLARATIONS;
}

static bool types_hold(int32_t count, int32_t types) {
  for (int32_t i = 0; i < SK_MAX_ARGUMENTS; i++) {
    if ((int32_t)parameter_type_in(types, i) >= VALUE_TYPE_COUNT) return false;
  }
  return is_between(count, 0, SK_MAX_ARGUMENTS);
}

static bool skill_holds(const Ruleset *rules, const SkillRow *skill) {
  return is_index(skill->aim, AIM_COUNT) && is_field(rules, skill->level_field) && is_field(rules, skill->xp_field) &&
         is_field(rules, skill->timer_field) && is_field(rules, skill->spent_field) &&
         is_function(rules, skill->order) && is_function(rules, skill->pricer) && skill->cooldown >= 0 &&
         skill->uses >= 0 && types_hold(skill->parameter_count, skill->parameter_types);
}

static bool item_holds(const Ruleset *rules, const ItemRow *item) {
  return is_between(item->role, 0, rules->roles.count) && item->uses >= 0 &&
         (item->uses == 0 ? item->wear_field == 0 : is_writable_run(rules, item->wear_field, 1));
}

static bool template_holds(const Ruleset *rules, const TemplateRow *row) {
  return is_between(row->role, 0, rules->roles.count) && is_between(row->wields, 0, rules->items.count) &&
         is_between(row->class_number, 0, rules->settings.class_count) && row->first_value >= 0 &&
         is_between(row->value_count, 0, rules->settings.field_count) &&
         (int64_t)row->first_value + row->value_count <= rules->values.count;
}

static bool value_holds(const FieldRow *row) {
  return is_index(row->trait, TRAIT_COUNT) && is_index(row->type, VALUE_TYPE_COUNT) && row->low <= row->high;
}

/* Siblings only ever lead on, so a walk through them ends. */
static bool field_holds(const Ruleset *rules, const FieldRow *row, int32_t field) {
  const int32_t details = row->trait == TRAIT_COPIES ? rules->piles.count : rules->settings.field_count;
  return value_holds(row) && (field >= FIELD_FIRST_WRITABLE || row->trait == TRAIT_NONE) &&
         is_index(row->detail, details) && is_between(row->holding, 0, rules->holdings.count) &&
         (row->sibling == 0 || (row->sibling > field && is_field(rules, row->sibling)));
}

static bool detail_holds(const Ruleset *rules, const DetailRow *row) {
  return row->kind == DETAIL_ABOUT || row->kind == DETAIL_DISPLAY_NAME ? is_offset(rules->strings, row->value) : true;
}

static bool scene_holds(const Ruleset *rules, const SceneRow *row) {
  return is_function(rules, row->steps) && row->first_measure >= 0 &&
         is_between(row->measure_count, 0, rules->measures.count - row->first_measure);
}

static bool measure_holds(const MeasureRow *row) {
  return row->expectation == EXPECT_NOTHING ||
         (is_between(row->expectation, EXPECT_EXACTLY, EXPECT_BETWEEN) && sk_measure_bound(row, 0).denominator > 0 &&
          sk_measure_bound(row, 1).denominator > 0);
}

static const char *check_tables(const Ruleset *rules) {
  EVERY_ROW(NamedRow, rules, teams, NAMED(rules))
  EVERY_ROW(NamedRow, rules, tags, NAMED(rules))
  EVERY_ROW(NamedRow, rules, statuses, NAMED(rules))
  EVERY_ROW(NamedRow, rules, roles, NAMED(rules))
  EVERY_ROW(StatRow, rules, stats,
            NAMED(rules) && is_field(rules, row->field) && is_field(rules, row->base_field) &&
                is_function(rules, row->reader))
  EVERY_ROW(SkillRow, rules, skills, NAMED(rules) && skill_holds(rules, row))
  EVERY_ROW(ChainRow, rules, chains,
            is_index(row->skill, rules->skills.count) &&
                is_between(row->length, 1, lesser(rules->chains.count - index, MAX_CHAIN + 1)))
  EVERY_ROW(ItemRow, rules, items, NAMED(rules) && item_holds(rules, row))
  EVERY_ROW(TerrainRow, rules, terrains, NAMED(rules) && row->cost >= 0 && is_code_point(row->symbol))
  EVERY_ROW(TemplateRow, rules, templates, NAMED(rules) && template_holds(rules, row))
  EVERY_ROW(ValueRow, rules, values, is_writable_run(rules, row->field, 1))
  EVERY_ROW(PileRow, rules, piles,
            NAMED(rules) && is_between(row->type, SK_TYPE_TAG, VALUE_TYPE_COUNT - 1) &&
                is_writable_run(rules, row->first_field, sk_type_size(rules, (sk_type)row->type)))
  EVERY_ROW(FieldRow, rules, fields, NAMED(rules) && field_holds(rules, row, index))
  EVERY_ROW(FieldRow, rules, variables, NAMED(rules) && value_holds(row))
  EVERY_ROW(HoldingRow, rules, holdings, is_field(rules, row->field) && is_optional_run(rules, row->timer_field, 1))
  EVERY_ROW(DetailRow, rules, details, detail_holds(rules, row))
  EVERY_ROW(HostFuncRow, rules, host_funcs,
            NAMED(rules) && is_index(row->type, VALUE_TYPE_COUNT) &&
                types_hold(row->parameter_count, row->parameter_types))
  EVERY_ROW(SceneRow, rules, scenes, NAMED(rules) && scene_holds(rules, row))
  EVERY_ROW(MeasureRow, rules, measures, NAMED(rules) && measure_holds(row))
  EVERY_ROW(int32_t, rules, orders, is_function(rules, *row))
  EVERY_ROW(int32_t, rules, services, is_function(rules, *row))
  return NULL;
}

static bool place_holds(const sk_program *program, const Ruleset *rules, const PlaceRow *row, int32_t index) {
  if (!is_index(row->file, program->sources.count)) return false;
  const Blob text = program->sources.rows[row->file].text;
  /* `outer` only ever leads to an earlier row, so a chain of places ends. */
  return is_offset(text, row->offset) && row->length >= 0 && is_offset(text, (int64_t)row->offset + row->length) &&
         is_offset(rules->debug_strings, row->within) && is_index(row->outer, index);
}

static const char *check_debug_tables(const sk_program *program, const Ruleset *rules) {
  if (program->stripped) return NULL;
  if (!is_text(rules->debug_strings)) return "its text is not UTF-8";
  if (rules->code_places.count != rules->code.count) return "its places do not match its code";
  EVERY_ROW(PlaceRow, rules, places, index == 0 || place_holds(program, rules, row, index))
  EVERY_ROW(int32_t, rules, code_places, is_index(*row, rules->places.count))
  return NULL;
}

static void find_plain_runs(Ruleset *rules) {
  enum { SHORTEST_GAP = 64 };
  FieldRun *run = rules->plain_runs;
  for (int32_t field = 0; field < rules->settings.field_count; field++) {
    if (field < rules->fields.count && rules->fields.rows[field].holding) continue;
    if (field - run->end >= SHORTEST_GAP && run < rules->plain_runs + PLAIN_RUNS - 1) (++run)->first = field;
    run->end = field + 1;
  }
}

static void sum_up(Ruleset *rules) {
  enum { MAX_SHOWN_NAME = 1024 };
  rules->spread = 1;
  find_plain_runs(rules);
  rules->unit_shift = exponent_for(rules->settings.field_count);
  for (int32_t i = 0; i < rules->terrains.count; i++) rules->lays |= rules->terrains.rows[i].is_laid != 0;
  for (int32_t i = 0; i < rules->templates.count; i++) {
    const char *name = rules_string(rules, rules->templates.rows[i].name);
    int32_t length = 0;
    while (length < MAX_SHOWN_NAME && name[length]) length++;
    rules->longest_class_name = (int32_t)greater(rules->longest_class_name, length);
  }
}

static const char *check_ruleset(const sk_program *program, Ruleset *rules) {
  if (!is_text(rules->strings)) return "its text is not UTF-8";
  if (!settings_hold(rules)) return "its settings are out of range";
  const char *fault = check_tables(rules);
  if (fault) return fault;
  sum_up(rules);
  fault = sk_verify_code(rules);
  return fault ? fault : check_debug_tables(program, rules);
}

static bool team_holds(const Ruleset *rules, const Setup *setup, const TeamRow *row, int32_t index) {
  const bool is_plain = row->value == index + 1 && row->side == 0;
  return is_between(row->value, 1, (int64_t)rules->teams.count + setup->teams.count) &&
         (is_plain || rules->settings.team_field) &&
         (row->side == 0 ||
          (is_between(row->side, 1, setup->teams.count) && setup->teams.rows[row->side - 1].side == 0));
}

static bool placement_holds(const Ruleset *rules, const Setup *setup, const PlacementRow *row) {
  return is_between(row->template_index, 1, rules->templates.count) && is_between(row->team, 1, setup->teams.count) &&
         (!row->is_benched || rules->settings.bench_field) &&
         is_between(row->x, row->is_benched ? SK_NONE : 0, greater(setup->width - 1, 0)) &&
         is_index(row->y, greater(setup->height, 1));
}

static const char *check_setup(const sk_program *program, const Setup *setup) {
  if (!is_index(setup->ruleset, program->rulesets.count)) return "an encounter has no rules";
  const Ruleset *rules = &program->rulesets.rows[setup->ruleset];
  if (!is_text(setup->strings)) return "its text is not UTF-8";
  if (!is_offset(setup->strings, setup->name) || !is_index(setup->scene, rules->scenes.count) ||
      !is_between(setup->width, 0, MAX_MAP_SIDE) || !is_between(setup->height, 0, MAX_MAP_SIDE) ||
      (setup->width == 0) != (setup->height == 0) || setup->cells.count != setup->width * setup->height ||
      setup->rounds < 0 || setup->teams.count > MAX_DECLARATIONS || setup->summons < SK_NONE ||
      setup->placements.count + greater(setup->summons, 0) > MAX_UNITS)
    return "its settings are out of range";
  EVERY_ROW(TeamRow, setup, teams, NAMED(setup) && team_holds(rules, setup, row, index))
  EVERY_ROW(PlacementRow, setup, placements, NAMED(setup) && placement_holds(rules, setup, row))
  EVERY_ROW(int32_t, setup, cells, is_index(*row, rules->terrains.count))
  Encounter encounter;
  return sk_lay_out(rules, setup, &encounter);
}

sk_status sk_verify_program(sk_program *program, const char **fault) {
  *fault = NULL;
  for (int32_t i = 0; i < program->sources.count; i++) {
    if (!is_text(program->sources.rows[i].name) || !is_text(program->sources.rows[i].text))
      *fault = "its text is not UTF-8";
  }
  for (int32_t i = 0; i < program->rulesets.count && !*fault; i++) {
    Ruleset *rules = &program->rulesets.rows[i];
    rules->function_starts = sk_allocate(&program->allocator, (size_t)rules->functions.count * sizeof(int32_t));
    if (!rules->function_starts) return SK_ERROR_MEMORY;
    *fault = check_ruleset(program, rules);
    if (!*fault && !sk_price_code(rules, &program->allocator)) return SK_ERROR_MEMORY;
  }
  for (int32_t i = 0; i < program->setups.count && !*fault; i++) {
    const Setup *setup = &program->setups.rows[i];
    *fault = i > 0 && setup[-1].is_test && !setup->is_test ? "its tests do not come last" : check_setup(program, setup);
  }
  return *fault ? SK_ERROR_FORMAT : SK_OK;
}
