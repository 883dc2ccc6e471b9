/* The getters of the public interface. */
#include "vm/battle.h"

#include "vm/text.h"
#include "vm/values.h"
#include "world/piles.h"
#include "world/turns.h"
#include "world/units.h"

#include <stdio.h>
#include <string.h>

/* Rows that each start with a name. */
typedef struct {
  const void *rows;
  size_t row_size;
  int32_t count;
} NamedRows;

#define ROWS_OF(table) ((NamedRows){(table).rows, sizeof *(table).rows, (table).count})

static NamedRows rows_of_sort(const Encounter *encounter, sk_sort sort) {
  const Ruleset *rules = &encounter->rules;
  NamedRows rows = {0};
  switch (sort) {
  case SK_SORT_UNIT: return ROWS_OF(encounter->setup.placements);
  case SK_SORT_TEAM: return ROWS_OF(encounter->setup.teams);
  case SK_SORT_STAT: return ROWS_OF(rules->stats);
  case SK_SORT_SKILL: return ROWS_OF(rules->skills);
  case SK_SORT_STATUS: return ROWS_OF(rules->statuses);
  case SK_SORT_ITEM: return ROWS_OF(rules->items);
  case SK_SORT_ROLE: return ROWS_OF(rules->roles);
  case SK_SORT_TERRAIN: return ROWS_OF(rules->terrains);
  case SK_SORT_MEASURE: return ROWS_OF(encounter->measures);
  case SK_SORT_CLASS: return (NamedRows){rules->templates.rows, sizeof(TemplateRow), rules->settings.class_count};
  case SK_SORT_TAG: return ROWS_OF(rules->tags);
  case SK_SORT_PILE: return ROWS_OF(rules->piles);
  case SK_SORT_HOST_FUNC: return ROWS_OF(rules->host_funcs);
  case SK_SORT_VARIABLE:
    rows = (NamedRows){rules->variables.rows, sizeof(FieldRow), 0};
    while (rows.count < rules->variables.count && rules->variables.rows[rows.count].trait == TRAIT_VARIABLE)
      rows.count++;
  }
  return rows;
}

int32_t sk_name_count(const sk_battle *battle, sk_sort sort) {
  return sort == SK_SORT_UNIT ? battle->world.state->unit_count : rows_of_sort(&battle->encounter, sort).count;
}

static int32_t template_name(const World *world, int32_t slot) {
  const int32_t template_index = unit_in_slot(world, slot)[FIELD_TEMPLATE];
  return template_index > 0 ? world->rules->templates.rows[template_index - 1].name : 0;
}

/* A summoned unit is numbered after all earlier units made from the same declaration. */
static const char *unit_name(const sk_battle *battle, int32_t index) {
  const World *world = &battle->world;
  const Encounter *encounter = world->encounter;
  if (index < encounter->setup.placements.count)
    return setup_string(&encounter->setup, encounter->setup.placements.rows[index].name);
  const int32_t name = template_name(world, index + 1);
  int32_t ordinal = 1;
  for (int32_t slot = 1; slot <= index; slot++) ordinal += template_name(world, slot) == name;
  char *text = battle->summoned_names + (size_t)(index - encounter->setup.placements.count) * battle->name_size;
  if (snprintf(text, battle->name_size, "%s#%d", rules_string(&encounter->rules, name), ordinal) >=
      (int)battle->name_size) {
    sk_trim_cut_character(text);
  }
  return text;
}

const char *sk_name(const sk_battle *battle, sk_sort sort, int32_t index) {
  if (!is_index(index, sk_name_count(battle, sort))) return NULL;
  if (sort == SK_SORT_UNIT) return unit_name(battle, index);
  const NamedRows table = rows_of_sort(&battle->encounter, sort);
  int32_t name;
  memcpy(&name, (const char *)table.rows + (size_t)index * table.row_size, sizeof name);
  return sort == SK_SORT_TEAM ? setup_string(&battle->encounter.setup, name) : rules_string(battle->world.rules, name);
}

int32_t sk_name_find(const sk_battle *battle, sk_sort sort, const char *name) {
  const int32_t count = name ? sk_name_count(battle, sort) : 0;
  for (int32_t index = 0; index < count; index++) {
    if (strcmp(sk_name(battle, sort, index), name) == 0) return index;
  }
  return SK_NONE;
}

int32_t sk_battle_get(const sk_battle *battle, sk_battle_fact fact) {
  const State *state = battle->world.state;
  switch (fact) {
  case SK_BATTLE_ROUND: return state->round;
  case SK_BATTLE_ACTIVE_UNIT: return state->active - 1;
  case SK_BATTLE_OUTCOME: return state->outcome;
  case SK_BATTLE_WINNER: return state->outcome == SK_OUTCOME_FIGHTING ? SK_NONE : state->winner - 1;
  case SK_BATTLE_WIDTH: return battle->world.encounter->setup.width;
  case SK_BATTLE_HEIGHT: return battle->world.encounter->setup.height;
  case SK_BATTLE_ENCOUNTER: return battle->origin;
  case SK_BATTLE_GRID: return battle->world.rules->settings.grid;
  }
  return 0;
}

int32_t sk_team_side(const sk_battle *battle, int32_t team) {
  return is_index(team, battle->encounter.setup.teams.count) ? side_of_team(&battle->world, team + 1) - 1 : SK_NONE;
}

/* The living unit whose extra turn comes first after that of `earlier`, or NULL. */
static const Unit *next_hastened(const World *world, const Unit *earlier) {
  const int32_t field = world->rules->settings.haste_field;
  const Unit *next = NULL;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *unit = unit_in_slot(world, slot);
    if (unit[FIELD_HP] > 0 && unit[field] > greater(earlier[field], 0) && (!next || unit[field] < next[field]))
      next = unit;
  }
  return next;
}

int32_t sk_turns(const sk_battle *battle, int32_t *units, int32_t capacity) {
  const World *world = &battle->world;
  const Unit *hastened = next_hastened(world, world->units);
  int32_t count = 0;
  for (int32_t place = world->state->queue_length; hastened || place > 0;) {
    const Unit *unit = hastened ? hastened : waiting_unit(world, --place);
    if (hastened) hastened = next_hastened(world, hastened);
    if (unit && units && count < capacity) units[count] = slot_of(world, unit) - 1;
    count += unit != NULL;
  }
  return count;
}

sk_type sk_type_of(const sk_battle *battle, sk_sort sort, int32_t index) {
  const Ruleset *rules = battle->world.rules;
  if (!is_index(index, sk_name_count(battle, sort)) || rules->is_version_1) return SK_TYPE_NUMBER;
  if (sort == SK_SORT_STAT) return (sk_type)rules->fields.rows[rules->stats.rows[index].base_field].type;
  if (sort == SK_SORT_PILE) return (sk_type)rules->piles.rows[index].type;
  return sort == SK_SORT_VARIABLE ? (sk_type)rules->variables.rows[index].type : SK_TYPE_NUMBER;
}

int32_t sk_variable_get(const sk_battle *battle, int32_t variable) {
  if (!is_index(variable, sk_name_count(battle, SK_SORT_VARIABLE))) return 0;
  return sk_value_for_host(&battle->world, sk_type_of(battle, SK_SORT_VARIABLE, variable),
                           battle->world.variables[variable]);
}

static int32_t uses_left(int32_t uses, int32_t spent) {
  return uses > 0 ? (int32_t)clamped((int64_t)uses - spent, 0, uses) : SK_NONE;
}

static int32_t turns_left(int32_t timer) { return timer > 0 ? timer - 1 : SK_NONE; }

int32_t sk_unit_get(const sk_battle *battle, int32_t unit, sk_unit_fact fact, int32_t subject) {
  const World *world = &battle->world;
  const Encounter *encounter = world->encounter;
  const Settings *settings = &encounter->rules.settings;
  const Unit *fields = unit_in_slot(world, is_index(unit, world->state->unit_count) ? unit + 1 : 0);
  const bool is_status = is_index(subject, encounter->rules.statuses.count);
  const SkillRow skill =
      is_index(subject, encounter->rules.skills.count) ? encounter->rules.skills.rows[subject] : (SkillRow){0};
  const ItemRow item =
      is_index(subject, encounter->rules.items.count) ? encounter->rules.items.rows[subject] : (ItemRow){0};
  switch (fact) {
  case SK_UNIT_TEAM: return team_of(world, fields) - 1;
  case SK_UNIT_HP: return hp_of(world, fields);
  case SK_UNIT_MAX_HP: return fields[FIELD_MAX_HP];
  case SK_UNIT_X: return world->atlas.cells[fields[FIELD_CELL]].x;
  case SK_UNIT_Y: return world->atlas.cells[fields[FIELD_CELL]].y;
  case SK_UNIT_ROLE: return fields[FIELD_ROLE] - 1;
  case SK_UNIT_EQUIPPED: return fields[FIELD_EQUIPPED] - 1;
  case SK_UNIT_ACTIONS_TAKEN: return fields[FIELD_ACTED];
  case SK_UNIT_HAS_MOVED: return fields[FIELD_MOVED];
  case SK_UNIT_CARRIED:
    return is_index(subject, encounter->rules.items.count) ? fields[settings->item_field + subject] : 0;
  case SK_UNIT_STACKS: return is_status ? fields[settings->stacks_field + subject] : 0;
  case SK_UNIT_TURNS_LEFT: return turns_left(is_status ? fields[settings->timer_field + subject] : 0);
  case SK_UNIT_LEVEL: return fields[skill.level_field];
  case SK_UNIT_XP: return fields[skill.xp_field];
  case SK_UNIT_COOLDOWN: return turns_left(fields[skill.timer_field]);
  case SK_UNIT_SKILL_USES: return uses_left(skill.uses, fields[skill.spent_field]);
  case SK_UNIT_ITEM_USES:
    return item.uses > 0 && fields[settings->item_field + subject] < 1 ? 0
                                                                       : uses_left(item.uses, fields[item.wear_field]);
  case SK_UNIT_SOURCE:
    return is_status && settings->source_field
               ? sk_value_for_host(world, SK_TYPE_UNIT, fields[settings->source_field + subject])
               : SK_NONE;
  case SK_UNIT_CLASS:
    return fields[FIELD_TEMPLATE] > 0 ? encounter->rules.templates.rows[fields[FIELD_TEMPLATE] - 1].class_number - 1
                                      : SK_NONE;
  case SK_UNIT_BENCHED: return is_benched(world, fields);
  }
  return 0;
}

static int32_t stat_in_field(const sk_battle *battle, const Unit *unit, int32_t stat, int32_t field) {
  return sk_value_for_host(&battle->world, sk_type_of(battle, SK_SORT_STAT, stat),
                           field == FIELD_HP ? hp_of(&battle->world, unit) : unit[field]);
}

int32_t sk_unit_base(const sk_battle *battle, int32_t unit, int32_t stat) {
  const World *world = &battle->world;
  if (!is_index(unit, world->state->unit_count) || !is_index(stat, world->rules->stats.count)) return 0;
  return stat_in_field(battle, unit_in_slot(world, unit + 1), stat, world->rules->stats.rows[stat].base_field);
}

int32_t sk_pile_get(const sk_battle *battle, int32_t unit, int32_t pile, int32_t subject) {
  const World *world = &battle->world;
  if (!is_index(unit, world->state->unit_count) || !is_index(pile, world->rules->piles.count)) return 0;
  return (int32_t)copies_of(pile_copies(world, unit_in_slot(world, unit + 1), pile), (int64_t)subject + 1);
}

int32_t sk_unit_stat(sk_battle *battle, int32_t unit, int32_t stat) {
  const World *world = &battle->world;
  if (!is_index(unit, world->state->unit_count) || !is_index(stat, world->rules->stats.count)) return 0;
  const StatRow *row = &world->rules->stats.rows[stat];
  const Unit *fields = unit_in_slot(world, unit + 1);
  int64_t frame[MIN_WINDOW] = {handle_of(world, fields)};
  const char *error = battle->error;
  const bool is_read = row->reader && sk_run_query(battle, QUERY_FUNCTION, row->reader, frame) == SK_FINISHED;
  battle->error = error;
  return is_read ? (int32_t)frame[FIRST_ARGUMENT] : stat_in_field(battle, fields, stat, row->field);
}

int32_t sk_cell_get(const sk_battle *battle, int32_t x, int32_t y, sk_cell_fact fact) {
  const World *world = &battle->world;
  const int32_t cell = cell_at(&world->atlas, x, y);
  if (cell == 0) return fact == SK_CELL_TERRAIN || fact == SK_CELL_UNIT ? SK_NONE : 0;
  const int32_t terrain = world->atlas.cells[cell].terrain - 1;
  switch (fact) {
  case SK_CELL_TERRAIN: return terrain;
  case SK_CELL_SYMBOL: return world->rules->terrains.rows[terrain].symbol;
  case SK_CELL_SOLID: return world->rules->terrains.rows[terrain].solid != 0;
  case SK_CELL_UNIT: return slot_of(world, sk_occupant(world, cell)) - 1;
  case SK_CELL_OPAQUE: return world->rules->terrains.rows[terrain].opaque != 0;
  }
  return 0;
}

bool sk_measure_get(const sk_battle *battle, int32_t measure, int64_t *numerator, int64_t *denominator) {
  if (!is_index(measure, battle->world.encounter->measures.count)) return false;
  const Fraction value = battle->world.measures[measure];
  if (value.denominator <= 0) return false;
  *numerator = value.numerator;
  *denominator = value.denominator;
  return true;
}
