/* The tables of an encounter: its units, items and map, and the pools of strings and numbers that its code refers to.
 */
#include "codegen/stage.h"

#include <string.h>

#define MAKE_ROWS(table, Row, size) \
  (stage->encounter->table.count = (size), stage->encounter->table.rows = NEW_ARRAY(stage->arena, Row, size))

/* Returns where the values are in the pool, adding them if they are new. */
#define POOL(index, pool, values, size) \
  MapEntry *entry = map_entry(stage->arena, &stage->index, values, sizeof *(values) * (size_t)(size)); \
  if (entry->number == 0) { \
    entry->number = stage->pool.count + 1; \
    RESERVE(stage->arena, stage->pool, (int64_t)stage->pool.count + (size)); \
    memcpy(stage->pool.items + stage->pool.count, values, sizeof *(values) * (size_t)(size)); \
    stage->pool.count += (size); \
  } \
  return entry->number - 1

int32_t stage_string(Stage *stage, const char *text) { POOL(string_index, strings, text, (int32_t)strlen(text) + 1); }

static int32_t debug_string(Stage *stage, const char *text) {
  POOL(debug_string_index, debug_strings, text, (int32_t)strlen(text) + 1);
}

int32_t stage_table(Stage *stage, const int32_t *numbers, int32_t count) { POOL(table_index, numbers, numbers, count); }

int32_t stage_chain(Stage *stage, const int32_t *skills, int32_t count) {
  ChainRow *rows = NEW_ARRAY(stage->arena, ChainRow, count);
  for (int32_t i = 0; i < count; i++) rows[i] = (ChainRow){skills[i], count - i};
  POOL(chain_index, chains, rows, count);
}

static int32_t pool_place(Stage *stage, const PlaceRow *row) { POOL(place_index, places, row, 1); }

int32_t stage_place(Stage *stage, Span span, const Declaration *within, int32_t outer) {
  if (span.file < 0 || !within) return outer;
  if (!within->reached->title)
    within->reached->title = debug_string(stage, describe_declaration(stage->session, within));
  return pool_place(stage, &(PlaceRow){span.file, span.offset, span.length, within->reached->title, outer});
}

int32_t slot_of_placement(const Stage *stage, const Node *placement) {
  const MapEntry *entry = map_find(&stage->placement_slots, (const void *)&placement, sizeof(Node *));
  return entry ? entry->number : 0;
}

static int32_t name_string(Stage *stage, const Declaration *declaration) {
  return stage_string(stage, name_of(declaration));
}

static NamedRow *name_rows(Stage *stage, Sort sort, int32_t *count) {
  *count = stage->present[sort].count;
  NamedRow *rows = NEW_ARRAY(stage->arena, NamedRow, *count);
  for (int32_t i = 0; i < *count; i++) rows[i].name = name_string(stage, stage->present[sort].items[i]);
  return rows;
}

static void fill_stats(Stage *stage) {
  const Declarations *stats = &stage->present[SORT_STAT];
  StatRow *rows = MAKE_ROWS(stats, StatRow, stats->count);
  for (int32_t i = 0; i < stats->count; i++) {
    const Declaration *stat = stats->items[i];
    rows[i] = (StatRow){name_string(stage, stat), maximum_field(stat), 0};
    if (stat->builtin == STAT_MIN_RANGE) rows[i].field = FIELD_MIN_RANGE;
    if (stat->builtin == STAT_MAX_RANGE) rows[i].field = FIELD_MAX_RANGE;
  }
}

static void fill_skills(Stage *stage) {
  const Declarations *skills = &stage->present[SORT_SKILL];
  SkillRow *rows = MAKE_ROWS(skills, SkillRow, skills->count);
  for (int32_t i = 0; i < skills->count; i++) {
    const Declaration *skill = skills->items[i];
    rows[i] = (SkillRow){.name = name_string(stage, skill),
                         .aim = property_number(skill, PROPERTY_AIM, AIM_ENEMY),
                         .level_field = skill->reached->field,
                         .xp_field = skill->reached->kept,
                         .timer_field = skill->reached->timer};
    rows[i].parameter_count = (int32_t)lesser(skill->parameters.count, SK_MAX_ARGUMENTS);
    for (int32_t at = 0; at < rows[i].parameter_count; at++)
      rows[i].unit_parameters |= (skill->parameters.items[at]->type >= TYPE_UNIT) << at;
  }
}

bool has_fixed_power(const Declaration *item, int32_t *power) {
  const Declaration *formula = property_declaration(item, PROPERTY_POWER);
  const bool is_fixed = !formula || (formula->value.denominator == 1 && fits_32_bits(formula->value.numerator));
  *power = formula && is_fixed ? (int32_t)formula->value.numerator : 0;
  return is_fixed;
}

static int32_t role_of(const Stage *stage, const Declaration *declaration) {
  const Declaration *role = property_declaration(declaration, PROPERTY_ROLE);
  return number_of(role ? role : stage->model->no_role);
}

static void fill_items(Stage *stage) {
  const Declarations *items = &stage->present[SORT_ITEM];
  ItemRow *rows = MAKE_ROWS(items, ItemRow, items->count);
  for (int32_t i = 0; i < items->count; i++) {
    const Declaration *item = items->items[i];
    const Declaration *kind = kind_of(item);
    const Node *range = find_property(item, PROPERTY_RANGE);
    const int32_t least = kind ? property_number(kind, PROPERTY_MIN_RANGE, 1) : 0;
    rows[i] =
        (ItemRow){.name = name_string(stage, item), .kind = number_of(kind), .role = kind ? role_of(stage, kind) : 0};
    rows[i].min_range = (int32_t)greater(range ? range->low : 1, least);
    rows[i].max_range = (int32_t)greater(range ? range->high : 1, least);
    has_fixed_power(item, &rows[i].power);
  }
}

static void fill_map(Stage *stage) {
  const Declarations *terrains = &stage->present[SORT_TERRAIN];
  TerrainRow *rows = MAKE_ROWS(terrains, TerrainRow, terrains->count);
  for (int32_t i = 0; i < terrains->count; i++) {
    const Declaration *terrain = terrains->items[i];
    const Declaration *cost = property_declaration(terrain, PROPERTY_ENTRY_COST);
    rows[i] = (TerrainRow){name_string(stage, terrain), property_number(terrain, PROPERTY_SYMBOL, '.'),
                           property_number(terrain, PROPERTY_SOLID, 0), !cost};
    if (cost && cost->value.denominator)
      rows[i].cost = (int32_t)clamped(sk_fraction_round(cost->value, stage->model->rounding), 1, INT32_MAX);
  }
  const Board *board = stage->declaration->board;
  const int32_t count = board ? board->width * board->height : 0;
  int32_t *cells = MAKE_ROWS(cells, int32_t, count);
  for (int32_t i = 0; i < count; i++) cells[i] = terrain_at(stage->model, board, i)->reached->index;
}

static void set_stat(const Declaration *stat, int32_t value, int32_t *fields) {
  fields[stat->reached->field] = fields[maximum_field(stat)] = value;
  if (stat->partner) fields[stat->partner->reached->field] = value;
}

static void add_item(const Stage *stage, const Declaration *item, int32_t *fields) {
  fields[item_field(stage, item)]++;
  fields[FIELD_CARRIED]++;
}

/* Ancestors first, so that a child's values replace theirs. */
static void apply_properties(const Stage *stage, const Declaration *unit, int32_t *fields) {
  if (unit->parent) apply_properties(stage, unit->parent, fields);
  for (int32_t i = 0; i < unit->properties.count; i++) {
    const Node *line = unit->properties.items[i];
    if (line->variant == PROPERTY_STAT) set_stat(line->declaration, line->low, fields);
    if (line->variant == PROPERTY_RANGE) {
      fields[FIELD_OWN_MIN_RANGE] = line->low;
      fields[FIELD_OWN_MAX_RANGE] = line->high;
    }
    EACH_NODE (entry, line->right) {
      if (line->variant == PROPERTY_ITEMS) add_item(stage, entry->declaration, fields);
      if (line->variant == PROPERTY_SKILLS &&
          (entry->kind == NODE_PHRASE || !fields[entry->declaration->reached->field])) {
        fields[entry->declaration->reached->field] = entry->variant;
      }
    }
  }
}

static void fill_templates(Stage *stage) {
  const Declarations *units = &stage->present[SORT_UNIT];
  const int32_t field_count = stage->encounter->settings.field_count;
  TemplateRow *rows = MAKE_ROWS(templates, TemplateRow, units->count);
  int32_t *fields = NEW_ARRAY(stage->arena, int32_t, field_count);
  VECTOR(ValueRow) values = {0};
  for (int32_t i = 0; i < units->count; i++) {
    const Declaration *unit = units->items[i];
    const Declaration *wields = property_declaration(unit, PROPERTY_WIELDS);
    for (BuiltinStat stat = STAT_MAX_HP; stat <= STAT_ACTIONS; stat++)
      set_stat(stage->model->stats[stat], starting_value(NULL, stage->model->stats[stat]), fields);
    fields[FIELD_OWN_MIN_RANGE] = fields[FIELD_OWN_MAX_RANGE] = 1;
    apply_properties(stage, unit, fields);
    if (wields) add_item(stage, wields, fields);
    rows[i] = (TemplateRow){name_string(stage, unit), role_of(stage, unit), number_of(wields), values.count, 0};
    for (int32_t field = 0; field < field_count; field++) {
      if (fields[field] != 0) PUSH(stage->arena, values, (ValueRow){field, fields[field]});
      fields[field] = 0;
    }
    rows[i].value_count = values.count - rows[i].first_value;
  }
  stage->encounter->values.rows = values.items;
  stage->encounter->values.count = values.count;
}

static void fill_placements(Stage *stage) {
  PlacementRow *rows = MAKE_ROWS(placements, PlacementRow, stage->declaration->placed.count);
  for (int32_t i = 0; i < stage->declaration->placed.count; i++) {
    const Placed *placed = &stage->declaration->placed.items[i];
    const char *name =
        placed->ordinal ? arena_format(stage->arena, "%s#%d", placed->name->text, placed->ordinal) : placed->name->text;
    rows[i] = (PlacementRow){stage_string(stage, name), number_of(placed->unit), number_of(placed->team), placed->x,
                             placed->y};
    MapEntry *slot = map_entry(stage->arena, &stage->placement_slots, (const void *)&placed->node, sizeof(Node *));
    if (!slot->number) slot->number = i + 1;
  }
}

static void store_bound(int32_t *halves, Fraction value) {
  const uint64_t parts[] = {(uint64_t)value.numerator, (uint64_t)value.denominator};
  for (int32_t i = 0; i < 4; i++) halves[i] = (int32_t)(uint32_t)(parts[i / 2] >> 32 * (i % 2));
}

/* These places are made first, so that their numbers are the same in stripped bytecode. */
static void fill_measures(Stage *stage) {
  const Declaration *encounter = stage->declaration;
  VECTOR(MeasureRow) rows = {0};
  stage->encounter->settings.place = stage_place(stage, encounter->span, encounter, 0);
  EACH_NODE (step, encounter->body ? encounter->body->body : NULL) {
    if (step->kind != NODE_MEASURE) continue;
    MeasureRow row = {.name = stage_string(stage, step->left->name->text),
                      .place = stage_place(stage, step->span, encounter, 0),
                      .is_bool = step->right->type == TYPE_BOOL};
    if (step->extra) {
      const bool is_range = step->extra->kind == NODE_RANGE;
      row.expectation = is_range ? EXPECT_BETWEEN : EXPECT_EXACTLY;
      store_bound(row.bounds, (is_range ? step->extra->left : step->extra)->number);
      store_bound(row.bounds + 4, (is_range ? step->extra->right : step->extra)->number);
    }
    step->variant = rows.count;
    PUSH(stage->arena, rows, row);
  }
  stage->encounter->measures.rows = rows.items;
  stage->encounter->measures.count = rows.count;
}

void stage_fill_tables(Stage *stage) {
  Encounter *encounter = stage->encounter;
  Settings *settings = &encounter->settings;
  stage_string(stage, "");
  debug_string(stage, "");
  pool_place(stage, &(PlaceRow){0});
  settings->name = name_string(stage, stage->declaration);
  settings->is_test = stage->declaration->sort == SORT_TEST;
  settings->distance_rule = property_number(stage->model->rules, PROPERTY_DISTANCE, DISTANCE_WALKING);
  settings->blocking = property_number(stage->model->rules, PROPERTY_BLOCKING, BLOCKING_ENEMIES);
  encounter->teams.rows = name_rows(stage, SORT_TEAM, &encounter->teams.count);
  encounter->statuses.rows = name_rows(stage, SORT_STATUS, &encounter->statuses.count);
  encounter->roles.rows = name_rows(stage, SORT_ROLE, &encounter->roles.count);
  fill_stats(stage);
  fill_skills(stage);
  fill_items(stage);
  fill_map(stage);
  fill_templates(stage);
  fill_placements(stage);
  fill_measures(stage);
}
