/* The getters of the public interface. */
#include "vm/battle.h"

#include "vm/text.h"

#include <stdio.h>
#include <string.h>

int32_t sk_name_count(const sk_battle *battle, sk_sort sort) {
  const Encounter *encounter = battle->world.encounter;
  switch (sort) {
  case SK_SORT_UNIT: return battle->world.state->unit_count;
  case SK_SORT_TEAM: return encounter->teams.count;
  case SK_SORT_STAT: return encounter->stats.count;
  case SK_SORT_SKILL: return encounter->skills.count;
  case SK_SORT_STATUS: return encounter->statuses.count;
  case SK_SORT_ITEM: return encounter->items.count;
  case SK_SORT_ROLE: return encounter->roles.count;
  case SK_SORT_TERRAIN: return encounter->terrains.count;
  case SK_SORT_MEASURE: return encounter->measures.count;
  }
  return 0;
}

static int32_t template_name(const World *world, int32_t slot) {
  const int32_t template_index = unit_in_slot(world, slot)[FIELD_TEMPLATE];
  return template_index > 0 ? world->encounter->templates.rows[template_index - 1].name : 0;
}

/* A summoned unit is numbered after all earlier units made from the same declaration. */
static const char *unit_name(const sk_battle *battle, int32_t index) {
  const World *world = &battle->world;
  const Encounter *encounter = world->encounter;
  if (index < encounter->placements.count) return encounter_string(encounter, encounter->placements.rows[index].name);
  const int32_t name = template_name(world, index + 1);
  int32_t ordinal = 1;
  for (int32_t slot = 1; slot <= index; slot++) ordinal += template_name(world, slot) == name;
  char *text = battle->summoned_names + (size_t)(index - encounter->placements.count) * battle->name_size;
  if (snprintf(text, battle->name_size, "%s#%d", encounter_string(encounter, name), ordinal) >=
      (int)battle->name_size) {
    sk_trim_cut_character(text);
  }
  return text;
}

const char *sk_name(const sk_battle *battle, sk_sort sort, int32_t index) {
  const Encounter *encounter = battle->world.encounter;
  if (!is_index(index, sk_name_count(battle, sort))) return NULL;
  switch (sort) {
  case SK_SORT_UNIT: return unit_name(battle, index);
  case SK_SORT_TEAM: return encounter_string(encounter, encounter->teams.rows[index].name);
  case SK_SORT_STAT: return encounter_string(encounter, encounter->stats.rows[index].name);
  case SK_SORT_SKILL: return encounter_string(encounter, encounter->skills.rows[index].name);
  case SK_SORT_STATUS: return encounter_string(encounter, encounter->statuses.rows[index].name);
  case SK_SORT_ITEM: return encounter_string(encounter, encounter->items.rows[index].name);
  case SK_SORT_ROLE: return encounter_string(encounter, encounter->roles.rows[index].name);
  case SK_SORT_TERRAIN: return encounter_string(encounter, encounter->terrains.rows[index].name);
  case SK_SORT_MEASURE: return encounter_string(encounter, encounter->measures.rows[index].name);
  }
  return NULL;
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
  case SK_BATTLE_WIDTH: return battle->world.encounter->settings.width;
  case SK_BATTLE_HEIGHT: return battle->world.encounter->settings.height;
  case SK_BATTLE_ENCOUNTER: return (int32_t)(battle->world.encounter - battle->program->encounters.rows);
  }
  return 0;
}

static int32_t turns_left(int32_t timer) { return timer > 0 ? timer - 1 : SK_NONE; }

int32_t sk_unit_get(const sk_battle *battle, int32_t unit, sk_unit_fact fact, int32_t subject) {
  const World *world = &battle->world;
  const Encounter *encounter = world->encounter;
  const Settings *settings = &encounter->settings;
  const Unit *fields = unit_in_slot(world, is_index(unit, world->state->unit_count) ? unit + 1 : 0);
  const bool is_status = is_index(subject, encounter->statuses.count);
  const SkillRow skill = is_index(subject, encounter->skills.count) ? encounter->skills.rows[subject] : (SkillRow){0};
  switch (fact) {
  case SK_UNIT_TEAM: return fields[FIELD_TEAM] - 1;
  case SK_UNIT_HP: return fields[FIELD_HP];
  case SK_UNIT_MAX_HP: return fields[FIELD_MAX_HP];
  case SK_UNIT_X: return world->atlas.cells[fields[FIELD_CELL]].x;
  case SK_UNIT_Y: return world->atlas.cells[fields[FIELD_CELL]].y;
  case SK_UNIT_ROLE: return fields[FIELD_ROLE] - 1;
  case SK_UNIT_EQUIPPED: return fields[FIELD_EQUIPPED] - 1;
  case SK_UNIT_ACTIONS_TAKEN: return fields[FIELD_ACTED];
  case SK_UNIT_HAS_MOVED: return fields[FIELD_MOVED];
  case SK_UNIT_CARRIED: return is_index(subject, encounter->items.count) ? fields[settings->item_field + subject] : 0;
  case SK_UNIT_STACKS: return is_status ? fields[settings->stacks_field + subject] : 0;
  case SK_UNIT_TURNS_LEFT: return turns_left(is_status ? fields[settings->timer_field + subject] : 0);
  case SK_UNIT_LEVEL: return fields[skill.level_field];
  case SK_UNIT_XP: return fields[skill.xp_field];
  case SK_UNIT_COOLDOWN: return turns_left(fields[skill.timer_field]);
  }
  return 0;
}

int32_t sk_unit_stat(sk_battle *battle, int32_t unit, int32_t stat) {
  const World *world = &battle->world;
  if (!is_index(unit, world->state->unit_count) || !is_index(stat, world->encounter->stats.count)) return 0;
  const StatRow *row = &world->encounter->stats.rows[stat];
  const Unit *fields = unit_in_slot(world, unit + 1);
  int64_t frame[MIN_WINDOW] = {handle_of(world, fields)};
  const char *error = battle->error;
  const bool is_read = row->reader && sk_run_query(battle, QUERY_FUNCTION, row->reader, frame) == SK_FINISHED;
  battle->error = error;
  return is_read ? (int32_t)frame[FIRST_ARGUMENT] : fields[row->field];
}

int32_t sk_skill_get(const sk_battle *battle, int32_t skill, sk_skill_fact fact) {
  if (!is_index(skill, battle->world.encounter->skills.count)) return 0;
  const SkillRow *row = &battle->world.encounter->skills.rows[skill];
  switch (fact) {
  case SK_SKILL_CAN_BE_ORDERED: return row->order != 0;
  case SK_SKILL_PARAMETERS: return row->parameter_count;
  case SK_SKILL_UNIT_PARAMETERS: return row->unit_parameters;
  }
  return 0;
}

int32_t sk_item_get(const sk_battle *battle, int32_t item, sk_item_fact fact) {
  const Encounter *encounter = battle->world.encounter;
  const ItemRow row = is_index(item, encounter->items.count) ? encounter->items.rows[item] : (ItemRow){0};
  switch (fact) {
  case SK_ITEM_ROLE: return row.role - 1;
  case SK_ITEM_MIN_RANGE: return row.min_range;
  case SK_ITEM_MAX_RANGE: return row.max_range;
  }
  return 0;
}

static int32_t unit_on(const World *world, int32_t cell) {
  for (int32_t slot = 1; slot <= world->state->unit_count && has_bit(world->occupied, cell); slot++) {
    const Unit *unit = unit_in_slot(world, slot);
    if (unit[FIELD_CELL] == cell && unit[FIELD_HP] > 0) return slot - 1;
  }
  return SK_NONE;
}

int32_t sk_cell_get(const sk_battle *battle, int32_t x, int32_t y, sk_cell_fact fact) {
  const World *world = &battle->world;
  const int32_t cell = cell_at(&world->atlas, x, y);
  if (cell == 0) return fact == SK_CELL_TERRAIN || fact == SK_CELL_UNIT ? SK_NONE : 0;
  const int32_t terrain = world->atlas.cells[cell].terrain - 1;
  switch (fact) {
  case SK_CELL_TERRAIN: return terrain;
  case SK_CELL_SYMBOL: return world->encounter->terrains.rows[terrain].symbol;
  case SK_CELL_SOLID: return world->encounter->terrains.rows[terrain].solid != 0;
  case SK_CELL_UNIT: return unit_on(world, cell);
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
