/* The types of values at run time, and the tables of names behind them. A new type is a row here. */
#include "base/common.h"
#include "bytecode/format.h"

#include <string.h>

typedef struct {
  char word[8];
  uint16_t table; /* in the ruleset, or 0; each row starts with its name */
  uint8_t row_size;
} ValueType;

#define NAMES_IN(table) COLUMN(Ruleset, table), sizeof *((Ruleset *)NULL)->table.rows

static const ValueType value_types[VALUE_TYPE_COUNT] = {
    [SK_TYPE_NUMBER] = {"number", 0, 0},
    [SK_TYPE_BOOL] = {"bool", 0, 0},
    [SK_TYPE_UNIT] = {"unit", 0, 0},
    [SK_TYPE_CELL] = {"cell", 0, 0},
    [SK_TYPE_TEAM] = {"team", NAMES_IN(teams)},
    [SK_TYPE_TAG] = {"tag", NAMES_IN(tags)},
    [SK_TYPE_SKILL] = {"skill", NAMES_IN(skills)},
    [SK_TYPE_STATUS] = {"status", NAMES_IN(statuses)},
    [SK_TYPE_ITEM] = {"item", NAMES_IN(items)},
    [SK_TYPE_TERRAIN] = {"terrain", NAMES_IN(terrains)},
    [SK_TYPE_CLASS] = {"class", NAMES_IN(templates)},
};

static AnyTable names_of(const Ruleset *rules, sk_type type) {
  AnyTable table = {0};
  if (value_types[type].table) memcpy(&table, (const char *)rules + value_types[type].table, sizeof table);
  if (type == SK_TYPE_CLASS) table.count = rules->settings.class_count;
  return table;
}

int32_t sk_type_size(const Ruleset *rules, sk_type type) { return names_of(rules, type).count; }

int32_t sk_type_name(const Ruleset *rules, sk_type type, int32_t number) {
  const AnyTable table = names_of(rules, type);
  int32_t name = 0;
  if (number >= 1 && number <= table.count)
    memcpy(&name, table.rows + (size_t)(number - 1) * value_types[type].row_size, sizeof name);
  return name;
}

/* From the end, since a script's own declaration hides a standard one of its name. */
int32_t sk_type_find(const Ruleset *rules, sk_type type, const char *name) {
  int32_t number = name ? sk_type_size(rules, type) : 0;
  while (number > 0 && strcmp(rules_string(rules, sk_type_name(rules, type, number)), name) != 0) number--;
  return number;
}

const char *sk_type_word(sk_type type) { return value_types[type].word; }

#define TRAIT_WORD(name, word) word,

const char *sk_trait_word(Trait trait) {
  static const char words[TRAIT_COUNT][10] = {TRAITS(TRAIT_WORD)};
  return words[trait];
}
