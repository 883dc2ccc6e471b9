/* The catalogue of a ruleset: its stats, skills, items, terrains and units. */
#include "codegen/stage.h"

#include <stdlib.h>

static NamedRow *name_rows(Stage *stage, Sort sort, int32_t *count) {
  *count = stage->present[sort].count;
  NamedRow *rows = NEW_ARRAY(stage->arena, NamedRow, *count);
  for (int32_t i = 0; i < *count; i++) rows[i].name = stage_name(stage, stage->present[sort].items[i]);
  return rows;
}

static void fill_stats(Stage *stage) {
  const Listed *stats = &stage->present[SORT_STAT];
  StatRow *rows = MAKE_ROWS(stats, StatRow, stats->count);
  for (int32_t i = 0; i < stats->count; i++) {
    const Declaration *stat = stats->items[i];
    rows[i] = (StatRow){stage_name(stage, stat), maximum_field(stage, stat), 0, reached(stage, stat)->field};
    if (stat->builtin == STAT_MIN_RANGE) rows[i].field = FIELD_MIN_RANGE;
    if (stat->builtin == STAT_MAX_RANGE) rows[i].field = FIELD_MAX_RANGE;
  }
}

static int32_t pack_types(const Declaration *callee) {
  uint32_t types = 0;
  for (int32_t i = 0; i < callee->parameters.count && i < SK_MAX_ARGUMENTS; i++)
    types |= (uint32_t)public_type(callee->parameters.items[i]->type) << i * TYPE_BITS;
  return (int32_t)types;
}

static SkillRow skill_row(Stage *stage, const Declaration *skill) {
  const Reached *own = reached(stage, skill);
  const Node *range = find_property(skill, PROPERTY_RANGE);
  SkillRow row = {.name = stage_name(stage, skill),
                  .aim = property_number(skill, PROPERTY_AIM, AIM_ENEMY),
                  .level_field = own->field,
                  .xp_field = own->kept,
                  .timer_field = own->timer,
                  .spent_field = own->spent,
                  .uses = property_number(skill, PROPERTY_USES, 0),
                  .needs_sight = needs_sight(stage->model, skill),
                  .parameter_count = (int32_t)lesser(skill->parameters.count, SK_MAX_ARGUMENTS),
                  .min_range = range ? range->low : 0,
                  .max_range = range ? range->high : UNLIMITED,
                  .cooldown = (int32_t)lesser(property_number(skill, PROPERTY_COOLDOWN, -1), INT32_MAX - 1) + 1,
                  .max_level = property_number(skill, PROPERTY_MAX_LEVEL, 1)};
  row.parameter_types = pack_types(skill);
  return row;
}

static void fill_skills(Stage *stage) {
  SkillRow *rows = MAKE_ROWS(skills, SkillRow, stage->present[SORT_SKILL].count);
  EACH_PRESENT(skill, stage, SORT_SKILL) *rows++ = skill_row(stage, skill);
}

bool has_fixed_power(const Declaration *item, int32_t *power) {
  const Declaration *formula = property_declaration(item, PROPERTY_POWER);
  const bool is_fixed = !formula || (formula->value.denominator == 1 && fits_32_bits(formula->value.numerator));
  *power = formula && is_fixed ? (int32_t)formula->value.numerator : 0;
  return is_fixed;
}

static int32_t role_of(const Stage *stage, const Declaration *declaration) {
  const Declaration *role = property_declaration(declaration, PROPERTY_ROLE);
  return number_of(stage, role ? role : stage->model->no_role);
}

static void fill_items(Stage *stage) {
  const Listed *items = &stage->present[SORT_ITEM];
  ItemRow *rows = MAKE_ROWS(items, ItemRow, items->count);
  for (int32_t i = 0; i < items->count; i++) {
    const Declaration *item = items->items[i];
    const Declaration *kind = kind_of(item);
    const Node *range = find_property(item, PROPERTY_RANGE);
    const int32_t least = kind ? property_number(kind, PROPERTY_MIN_RANGE, 1) : 0;
    rows[i] = (ItemRow){
        .name = stage_name(stage, item), .kind = number_of(stage, kind), .role = kind ? role_of(stage, kind) : 0};
    rows[i].min_range = (int32_t)greater(range ? range->low : 1, least);
    rows[i].max_range = (int32_t)greater(range ? range->high : 1, least);
    rows[i].uses = property_number(item, PROPERTY_USES, 0);
    rows[i].wear_field = reached(stage, item)->spent;
    has_fixed_power(item, &rows[i].power);
  }
}

static void fill_terrains(Stage *stage) {
  const Listed *terrains = &stage->present[SORT_TERRAIN];
  TerrainRow *rows = MAKE_ROWS(terrains, TerrainRow, terrains->count);
  for (int32_t i = 0; i < terrains->count; i++) {
    const Declaration *terrain = terrains->items[i];
    const Declaration *cost = property_declaration(terrain, PROPERTY_ENTRY_COST);
    rows[i] = (TerrainRow){.name = stage_name(stage, terrain),
                           .symbol = property_number(terrain, PROPERTY_SYMBOL, '.'),
                           .solid = property_number(terrain, PROPERTY_SOLID, 0),
                           .cost = !cost};
    rows[i].opaque = property_number(terrain, PROPERTY_OPAQUE, rows[i].solid);
    rows[i].is_laid = reached(stage, terrain)->is_laid;
    if (cost && cost->value.denominator)
      rows[i].cost = (int32_t)clamped(sk_fraction_round(cost->value, stage->model->rounding), 1, INT32_MAX);
  }
}

/* A unit's starting fields. Those that are touched are listed, since a row can be long and a class sets few. */
typedef struct {
  Stage *stage;
  int32_t *fields;
  VECTOR(int32_t) touched;
} Draft;

static int32_t *touch(Draft *draft, int32_t field) {
  return &draft->fields[PUSH(draft->stage->arena, draft->touched, field)];
}

static void set_stat(Draft *draft, const Declaration *stat, int32_t value) {
  Stage *stage = draft->stage;
  stage->starts_with_cells |= stat->type == TYPE_CELL && value != 0;
  value = stage_number(stage, stat->type, value);
  *touch(draft, reached(stage, stat)->field) = value;
  *touch(draft, maximum_field(stage, stat)) = value;
  if (stat->partner) *touch(draft, reached(stage, stat->partner)->field) = value;
}

static void add_item(Draft *draft, const Declaration *item) {
  ++*touch(draft, item_field(draft->stage, item));
  ++*touch(draft, FIELD_CARRIED);
}

static void add_entry(Draft *draft, const Node *line, const Node *entry) {
  const Property property = (Property)line->variant;
  if (property == PROPERTY_PILE && entry->declaration) {
    int32_t *copies = touch(draft, reached(draft->stage, line->declaration)->field +
                                       reached(draft->stage, entry->declaration)->index);
    *copies = (int32_t)lesser((int64_t)*copies + entry->variant, INT32_MAX);
  }
  if (property == PROPERTY_ITEMS) add_item(draft, entry->declaration);
  if (property != PROPERTY_SKILLS) return;
  int32_t *level = touch(draft, reached(draft->stage, entry->declaration)->field);
  if (entry->kind == NODE_PHRASE || !*level) *level = entry->variant;
}

/* Ancestors first, so that a child's values replace theirs. */
static void apply_properties(Draft *draft, const Declaration *unit) {
  if (unit->parent) apply_properties(draft, unit->parent);
  for (int32_t i = 0; i < unit->properties.count; i++) {
    const Node *line = unit->properties.items[i];
    if (line->variant == PROPERTY_STAT) set_stat(draft, line->declaration, line->low);
    if (line->variant == PROPERTY_RANGE) {
      *touch(draft, FIELD_OWN_MIN_RANGE) = line->low;
      *touch(draft, FIELD_OWN_MAX_RANGE) = line->high;
    }
    EACH_NODE (entry, line->right) add_entry(draft, line, entry);
  }
}

static void draft_unit(Draft *draft, const Declaration *unit) {
  static const BuiltinStat defaulted[] = {STAT_MAX_HP, STAT_MOVEMENT, STAT_CAPACITY, STAT_ACTIONS};
  Declaration *const *stats = draft->stage->model->stats;
  const Declaration *wields = property_declaration(unit, PROPERTY_WIELDS);
  for (int32_t i = 0; i < COUNT_OF(defaulted); i++)
    set_stat(draft, stats[defaulted[i]], starting_value(NULL, stats[defaulted[i]]));
  *touch(draft, FIELD_OWN_MIN_RANGE) = 1;
  *touch(draft, FIELD_OWN_MAX_RANGE) = 1;
  apply_properties(draft, unit);
  if (wields) add_item(draft, wields);
}

static int by_field(const void *left, const void *right) { return *(const int32_t *)left - *(const int32_t *)right; }

static int32_t list_wieldable(Stage *stage, const Declaration *unit) {
  VECTOR(int32_t) kinds = {0};
  EACH_PRESENT(kind, stage, SORT_KIND) {
    if (!stage->sealed && lists(unit, PROPERTY_CAN_WIELD, kind)) PUSH(stage->arena, kinds, number_of(stage, kind));
  }
  PUSH(stage->arena, kinds, 0);
  return stage_table(stage, kinds.items, kinds.count);
}

static void fill_templates(Stage *stage) {
  TemplateRow *row = MAKE_ROWS(templates, TemplateRow, stage->present[SORT_UNIT].count);
  Draft draft = {.stage = stage, .fields = NEW_ARRAY(stage->arena, int32_t, stage->fields.count)};
  VECTOR(ValueRow) values = {0};
  EACH_PRESENT(unit, stage, SORT_UNIT) {
    *row = (TemplateRow){.name = stage_name(stage, unit),
                         .role = role_of(stage, unit),
                         .wields = number_of(stage, property_declaration(unit, PROPERTY_WIELDS)),
                         .first_value = values.count,
                         .class_number = number_of(stage, unit->name ? unit : unit->parent),
                         .wieldable = list_wieldable(stage, unit)};
    draft.touched.count = 0;
    draft_unit(&draft, unit);
    qsort(draft.touched.items, (size_t)draft.touched.count, sizeof(int32_t), by_field);
    for (int32_t i = 0; i < draft.touched.count; i++) {
      const int32_t field = draft.touched.items[i];
      if (draft.fields[field] != 0) PUSH(stage->arena, values, (ValueRow){field, draft.fields[field]});
      draft.fields[field] = 0;
    }
    row->value_count = values.count - row->first_value;
    row++;
  }
  ADOPT(values, values);
}

static void fill_piles_and_host_funcs(Stage *stage) {
  PileRow *row = MAKE_ROWS(piles, PileRow, stage->present[SORT_PILE].count);
  VECTOR(HostFuncRow) funcs = {0};
  EACH_PRESENT(pile, stage, SORT_PILE) *row++ =
      (PileRow){stage_name(stage, pile), (int32_t)public_type(pile->type), reached(stage, pile)->field};
  EACH_PRESENT(func, stage, SORT_FUNC) {
    if (!func->node->is_host || stage->sealed) continue;
    PUSH(stage->arena, funcs,
         (HostFuncRow){stage_name(stage, func), func->parameters.count, pack_types(func),
                       (int32_t)public_type(func->type)});
    reached(stage, func)->field = funcs.count;
  }
  ADOPT(host_funcs, funcs);
}

void stage_fill_tables(Stage *stage) {
  Ruleset *rules = stage->rules;
  Settings *settings = &rules->settings;
  settings->is_sealed = stage->sealed != NULL;
  settings->grid = property_number(stage->model->rules, PROPERTY_GRID, GRID_SQUARE);
  settings->distance_rule = property_number(stage->model->rules, PROPERTY_DISTANCE, DISTANCE_WALKING);
  settings->blocking = property_number(stage->model->rules, PROPERTY_BLOCKING, BLOCKING_ENEMIES);
  settings->floor = stage->sealed ? 0 : reached(stage, stage->model->floor)->index;
  rules->teams.rows = name_rows(stage, SORT_TEAM, &rules->teams.count);
  rules->tags.rows = name_rows(stage, SORT_TAG, &rules->tags.count);
  rules->statuses.rows = name_rows(stage, SORT_STATUS, &rules->statuses.count);
  rules->roles.rows = name_rows(stage, SORT_ROLE, &rules->roles.count);
  MAKE_ROWS(orders, int32_t, ORDER_KIND_COUNT);
  MAKE_ROWS(services, int32_t, SERVICE_COUNT);
  fill_stats(stage);
  fill_skills(stage);
  fill_items(stage);
  fill_terrains(stage);
  fill_templates(stage);
  fill_piles_and_host_funcs(stage);
}
