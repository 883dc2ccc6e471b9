/* Copies a battle's names into a roster. */
#include "analysis/common/roster.h"

#include "vm/battle.h"
#include "vm/inspect.h"

#include <stdlib.h>
#include <string.h>

bool members_allocate(Members *list, int32_t count) {
  list->members = calloc((size_t)count + 1, sizeof *list->members);
  list->count = list->members ? count : 0;
  return list->members != NULL;
}

static bool copy_names(const sk_battle *battle, sk_sort sort, Members *list) {
  if (!members_allocate(list, sk_name_count(battle, sort))) return false;
  for (int32_t i = 0; i < list->count; i++) {
    list->members[i].name = strdup(sk_name(battle, sort, i));
    if (!list->members[i].name) return false;
  }
  return true;
}

bool roster_of_battle(const sk_battle *battle, Roster *roster) {
  const Encounter *encounter = sk_battle_encounter(battle);
  *roster = (Roster){.encounter = strdup(setup_string(&encounter->setup, encounter->setup.name))};
  if (!roster->encounter || !copy_names(battle, SK_SORT_TEAM, &roster->teams) ||
      !copy_names(battle, SK_SORT_UNIT, &roster->units) || !copy_names(battle, SK_SORT_SKILL, &roster->skills) ||
      !copy_names(battle, SK_SORT_MEASURE, &roster->measures))
    return false;
  for (int32_t i = 0; i < roster->teams.count; i++) roster->teams.members[i].team = sk_team_side(battle, i);
  for (int32_t i = 0; i < roster->units.count; i++) {
    roster->units.members[i].team = sk_unit_get(battle, i, SK_UNIT_TEAM, SK_NONE);
    roster->units.members[i].max_hp = sk_unit_get(battle, i, SK_UNIT_MAX_HP, SK_NONE);
  }
  for (int32_t i = 0; i < roster->measures.count; i++)
    roster->measures.members[i].is_bool = encounter->measures.rows[i].is_bool != 0;
  return true;
}

bool roster_take_given(Roster *roster, const char *given) {
  if (!given) return true;
  free(roster->measures.members[--roster->measures.count].name);
  roster->given = strdup(given);
  return roster->given != NULL;
}

bool given_holds(const sk_battle *battle) {
  Fraction value;
  return sk_measure_get(battle, sk_name_count(battle, SK_SORT_MEASURE) - 1, &value.numerator, &value.denominator) &&
         value.numerator != 0;
}

const char *unit_sort_name(const sk_battle *battle, int32_t unit) {
  const Encounter *encounter = sk_battle_encounter(battle);
  const int32_t row = unit_in_slot(&battle->world, unit + 1)[FIELD_TEMPLATE] - 1;
  return rules_string(&encounter->rules, row < 0 ? 0 : encounter->rules.templates.rows[row].name);
}

int32_t members_find(const Members *list, const char *name) {
  for (int32_t i = 0; i < list->count; i++)
    if (strcmp(list->members[i].name, name) == 0) return i;
  return SK_NONE;
}

static bool members_copy(const Members *list, Members *copy) {
  if (!members_allocate(copy, list->count)) return false;
  for (int32_t i = 0; i < list->count; i++) {
    copy->members[i] = list->members[i];
    copy->members[i].name = strdup(list->members[i].name);
    if (!copy->members[i].name) return false;
  }
  return true;
}

bool roster_copy(const Roster *roster, Roster *copy) {
  *copy = (Roster){.encounter = strdup(roster->encounter), .given = roster->given ? strdup(roster->given) : NULL};
  return copy->encounter && !copy->given == !roster->given && members_copy(&roster->teams, &copy->teams) &&
         members_copy(&roster->units, &copy->units) && members_copy(&roster->skills, &copy->skills) &&
         members_copy(&roster->measures, &copy->measures);
}

static bool members_equal(const Members *one, const Members *other) {
  if (one->count != other->count) return false;
  for (int32_t i = 0; i < one->count; i++) {
    const Member *left = &one->members[i], *right = &other->members[i];
    if (strcmp(left->name, right->name) != 0 || left->team != right->team || left->max_hp != right->max_hp ||
        left->is_bool != right->is_bool)
      return false;
  }
  return true;
}

bool roster_equal(const Roster *one, const Roster *other) {
  return strcmp(one->encounter, other->encounter) == 0 && members_equal(&one->teams, &other->teams) &&
         members_equal(&one->units, &other->units) && members_equal(&one->skills, &other->skills) &&
         members_equal(&one->measures, &other->measures);
}

static void members_free(Members *list) {
  for (int32_t i = 0; i < list->count; i++) free(list->members[i].name);
  free(list->members);
}

void roster_free(Roster *roster) {
  free(roster->encounter);
  free(roster->given);
  members_free(&roster->teams);
  members_free(&roster->units);
  members_free(&roster->skills);
  members_free(&roster->measures);
  *roster = (Roster){0};
}
