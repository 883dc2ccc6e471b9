/* What a tooltip shows: facts about declarations, and what a skill would cost. */
#include "vm/values.h"

#include <string.h>

static int32_t unit_parameters(const SkillRow *row) {
  int32_t bits = 0;
  for (int32_t i = 0; i < row->parameter_count; i++)
    bits |= (parameter_type_in(row->parameter_types, i) == SK_TYPE_UNIT) << i;
  return bits;
}

int32_t sk_skill_get(const sk_battle *battle, int32_t skill, sk_skill_fact fact) {
  if (!is_index(skill, battle->world.rules->skills.count)) return 0;
  const SkillRow *row = &battle->world.rules->skills.rows[skill];
  switch (fact) {
  case SK_SKILL_CAN_BE_ORDERED: return row->order != 0;
  case SK_SKILL_PARAMETERS: return row->parameter_count;
  case SK_SKILL_UNIT_PARAMETERS: return unit_parameters(row);
  case SK_SKILL_AIM: return row->aim;
  case SK_SKILL_MIN_RANGE: return row->min_range;
  case SK_SKILL_MAX_RANGE: return row->max_range;
  case SK_SKILL_NEEDS_SIGHT: return row->needs_sight != 0;
  case SK_SKILL_COOLDOWN: return row->cooldown - 1;
  case SK_SKILL_USES: return row->uses > 0 ? row->uses : SK_NONE;
  case SK_SKILL_MAX_LEVEL: return row->max_level;
  }
  return 0;
}

int32_t sk_item_get(const sk_battle *battle, int32_t item, sk_item_fact fact) {
  const Encounter *encounter = battle->world.encounter;
  const ItemRow row = is_index(item, encounter->rules.items.count) ? encounter->rules.items.rows[item] : (ItemRow){0};
  switch (fact) {
  case SK_ITEM_ROLE: return row.role - 1;
  case SK_ITEM_MIN_RANGE: return row.min_range;
  case SK_ITEM_MAX_RANGE: return row.max_range;
  case SK_ITEM_USES: return row.uses > 0 ? row.uses : SK_NONE;
  }
  return 0;
}

sk_type sk_skill_parameter(const sk_battle *battle, int32_t skill, int32_t parameter) {
  if (!is_index(parameter, sk_skill_get(battle, skill, SK_SKILL_PARAMETERS))) return SK_TYPE_NUMBER;
  return parameter_type_in(battle->world.rules->skills.rows[skill].parameter_types, parameter);
}

int32_t sk_skill_cost(sk_battle *battle, int32_t unit, int32_t skill, int32_t target, int32_t pool) {
  const World *world = &battle->world;
  const Ruleset *rules = world->rules;
  int64_t frame[MIN_WINDOW] = {0};
  if (unit == SK_NONE || !is_index(skill, rules->skills.count) || !is_index(pool, rules->stats.count) ||
      !sk_value_from_host(world, SK_TYPE_UNIT, unit, &frame[0]) ||
      !sk_value_from_host(world, SK_TYPE_UNIT, target == SK_NONE ? unit : target, &frame[1]))
    return 0;
  const SkillRow *row = &rules->skills.rows[skill];
  if (row->aim == AIM_CELL) frame[1] = unit_of(world, frame[1])[FIELD_CELL];
  frame[FIRST_ARGUMENT] = rules->stats.rows[pool].base_field;
  const char *error = battle->error;
  const bool is_priced = row->pricer && sk_run_query(battle, QUERY_FUNCTION, row->pricer, frame) == SK_FINISHED;
  battle->error = error;
  return is_priced ? (int32_t)frame[FIRST_ARGUMENT + 1] : 0;
}

/* A unit stands for its template, which has the details of its class and of its own placement. */
static const DetailRow *find_detail(const sk_battle *battle, sk_sort sort, int32_t index, DetailKind kind,
                                    int32_t subject) {
  const Ruleset *rules = battle->world.rules;
  if (!is_index(index, sk_name_count(battle, sort))) return NULL;
  if (sort == SK_SORT_UNIT) {
    index = unit_in_slot(&battle->world, index + 1)[FIELD_TEMPLATE] - 1;
    sort = SK_SORT_CLASS;
  }
  int32_t low = 0;
  for (int32_t high = rules->details.count; low < high;) {
    const int32_t middle = low + (high - low) / 2;
    const DetailRow *row = &rules->details.rows[middle];
    if (row->sort < (int32_t)sort || (row->sort == (int32_t)sort && row->index < index)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  for (; low < rules->details.count; low++) {
    const DetailRow *row = &rules->details.rows[low];
    if (row->sort != (int32_t)sort || row->index != index) break;
    if (row->kind == (int32_t)kind && row->subject == subject) return row;
  }
  return NULL;
}

const char *sk_about(const sk_battle *battle, sk_sort sort, int32_t index) {
  const DetailRow *row = find_detail(battle, sort, index, DETAIL_ABOUT, 0);
  return row ? rules_string(battle->world.rules, row->value) : "";
}

size_t sk_display_name(const sk_battle *battle, sk_sort sort, int32_t index, char *text, size_t capacity) {
  const DetailRow *row = sort == SK_SORT_UNIT ? NULL : find_detail(battle, sort, index, DETAIL_DISPLAY_NAME, 0);
  const char *name = row ? rules_string(battle->world.rules, row->value) : sk_name(battle, sort, index);
  const size_t length = name ? strlen(name) : 0;
  if (!text || capacity == 0) return length;
  size_t kept = length < capacity ? length : capacity - 1;
  while (kept > 0 && is_utf8_continuation(name[kept])) kept--;
  for (size_t i = 0; i < kept; i++) {
    const bool starts_word = !row && (i == 0 || name[i - 1] == '_') && name[i] >= 'a' && name[i] <= 'z';
    text[i] = (char)(starts_word ? name[i] - 'a' + 'A' : !row && name[i] == '_' ? ' ' : name[i]);
  }
  text[kept] = '\0';
  return length;
}

bool sk_has_tag(const sk_battle *battle, sk_sort sort, int32_t index, int32_t tag) {
  return find_detail(battle, sort, index, DETAIL_TAG, tag);
}

static bool find_starting_value(const Ruleset *rules, int32_t template_index, int32_t stat, int32_t *value) {
  const TemplateRow *template = &rules->templates.rows[template_index];
  for (int32_t i = template->first_value; i < template->first_value + template->value_count; i++) {
    if (rules->values.rows[i].field != rules->stats.rows[stat].base_field) continue;
    *value = rules->values.rows[i].value;
    return true;
  }
  return false;
}

bool sk_declared_stat(const sk_battle *battle, sk_sort sort, int32_t index, int32_t stat, int32_t *value) {
  const Ruleset *rules = battle->world.rules;
  if (!is_index(stat, rules->stats.count) || !is_index(index, sk_name_count(battle, sort))) return false;
  const DetailRow *row = find_detail(battle, sort, index, DETAIL_STAT, stat);
  int32_t held = row ? row->value : 0;
  if (sort == SK_SORT_UNIT) index = unit_in_slot(&battle->world, index + 1)[FIELD_TEMPLATE] - 1;
  if (!row && !((sort == SK_SORT_UNIT || sort == SK_SORT_CLASS) && find_starting_value(rules, index, stat, &held)))
    return false;
  *value = sk_value_for_host(&battle->world, sk_type_of(battle, SK_SORT_STAT, stat), held);
  return true;
}
