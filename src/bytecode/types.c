/* The types of values at run time, and the tables of names behind them. A new type is a row here. */
#include "base/common.h"
#include "bytecode/format.h"

#include <string.h>

typedef struct {
  char word[8];
  uint16_t table; /* in the ruleset, or 0; each row starts with its name */
  uint8_t row_size;
  uint8_t sort; /* the sk_sort by which a host knows those names */
} ValueType;

#define NAMES_IN(table) COLUMN(Ruleset, table), sizeof *((Ruleset *)NULL)->table.rows

static const ValueType value_types[VALUE_TYPE_COUNT] = {
    [SK_TYPE_NUMBER] = {"number", .table = 0},
    [SK_TYPE_BOOL] = {"bool", .table = 0},
    [SK_TYPE_UNIT] = {"unit", .sort = SK_SORT_UNIT},
    [SK_TYPE_CELL] = {"cell", .table = 0},
    [SK_TYPE_TEAM] = {"team", NAMES_IN(teams), SK_SORT_TEAM},
    [SK_TYPE_TAG] = {"tag", NAMES_IN(tags), SK_SORT_TAG},
    [SK_TYPE_SKILL] = {"skill", NAMES_IN(skills), SK_SORT_SKILL},
    [SK_TYPE_STATUS] = {"status", NAMES_IN(statuses), SK_SORT_STATUS},
    [SK_TYPE_ITEM] = {"item", NAMES_IN(items), SK_SORT_ITEM},
    [SK_TYPE_TERRAIN] = {"terrain", NAMES_IN(terrains), SK_SORT_TERRAIN},
    [SK_TYPE_CLASS] = {"class", NAMES_IN(templates), SK_SORT_CLASS},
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

sk_sort sk_type_sort(sk_type type) { return (sk_sort)value_types[type].sort; }
const char *sk_type_word(sk_type type) { return value_types[type].word; }

#define TRAIT_WORD(name, word) word,

const char *sk_trait_word(Trait trait) {
  static const char words[TRAIT_COUNT][10] = {TRAITS(TRAIT_WORD)};
  return words[trait];
}
