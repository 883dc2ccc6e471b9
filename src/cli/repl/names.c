/* Reads the checked program's declarations, to furnish the training ground and to complete names. */
#include "cli/repl/names.h"

#include <string.h>

#include "check/model.h"
#include "cli/repl/input.h"

enum { CASTER_HP = 100, DUMMY_HP = 1000, POOL_SIZE = 100 };

/* A standard declaration that the user's files hide cannot be named from them. */
static bool can_be_named(const Declaration *declaration) {
  if (!declaration->name) return false;
  for (int32_t space = 0; declaration->is_standard && space < NAMESPACE_COUNT; space++)
    if (declaration->name->standard[space] == declaration && declaration->name->user[space]) return false;
  return true;
}

static void write_list(FILE *file, const Model *model, const char *property, Sort sort) {
  int32_t count = 0;
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *declaration = model->declarations.items[i];
    if (declaration->sort != sort || !can_be_named(declaration)) continue;
    if (count++ == 0) fprintf(file, "  %s: ", property);
    fprintf(file, "%s%s", count > 1 ? ", " : "", declaration->name->text);
  }
  fputc('\n', file);
}

char *training_ground(const Model *model) {
  TextBuilder source;
  builder_start(&source);
  fputs("class training_unit {\n  capacity: unlimited\n", source.file);
  for (int32_t i = 0; model && i < model->declarations.count; i++) {
    const Declaration *pool = model->declarations.items[i];
    if (pool->sort == SORT_POOL && pool->builtin == STAT_DECLARED && can_be_named(pool))
      fprintf(source.file, "  %s: %d\n", pool->name->text, POOL_SIZE);
  }
  if (model) write_list(source.file, model, "can_wield", SORT_KIND);
  fprintf(source.file, "}\nencounter " TRAINING_GROUND " {\nteam caster_side { caster = training_unit {\n  hp: %d\n",
          CASTER_HP);
  if (model) write_list(source.file, model, "skills", SORT_SKILL);
  fprintf(source.file, "} }\nteam dummy_side { dummy = training_unit { hp: %d } }\n}\n", DUMMY_HP);
  return builder_finish(&source);
}

/* ---- Completion ---- */

#define SORT_BIT(sort) (UINT32_C(1) << (sort))
#define BUILTIN_WORD(name, word, ...) #word,

/* Whether the line so far ends with the word and a space. */
static bool follows(const char *before, const char *word) {
  size_t end = strlen(before), length = strlen(word);
  if (end <= length || before[end - 1] != ' ') return false;
  const char *start = before + end - 1 - length;
  return strncmp(start, word, length) == 0 && (start == before || strchr(" {;", start[-1]));
}

static bool starts_statement(const char *before) {
  size_t end = strlen(before);
  while (end > 0 && before[end - 1] == ' ') end--;
  return end == 0 || strchr("{;\n", before[end - 1]);
}

/* The sorts of declaration that can come next, or 0 if anything can. */
static uint32_t sorts_after(const char *before) {
  static const struct {
    const char *word;
    uint32_t sorts;
  } rows[] = {{"cast", SORT_BIT(SORT_SKILL)},
              {"learn", SORT_BIT(SORT_SKILL)},
              {"train", SORT_BIT(SORT_SKILL)},
              {"level_up", SORT_BIT(SORT_SKILL)},
              {"forget", SORT_BIT(SORT_SKILL)},
              {"refresh", SORT_BIT(SORT_SKILL)},
              {"wear", SORT_BIT(SORT_ITEM)},
              {"lay", SORT_BIT(SORT_TERRAIN)},
              {"knows", SORT_BIT(SORT_SKILL)},
              {"apply", SORT_BIT(SORT_STATUS)},
              {"remove", SORT_BIT(SORT_STATUS) | SORT_BIT(SORT_TAG)},
              {"as", SORT_BIT(SORT_TAG)},
              {"give", SORT_BIT(SORT_ITEM)},
              {"equip", SORT_BIT(SORT_ITEM)},
              {"trade", SORT_BIT(SORT_ITEM)},
              {"drop", SORT_BIT(SORT_ITEM)},
              {"use", SORT_BIT(SORT_ITEM)},
              {"become", SORT_BIT(SORT_ROLE)},
              {"summon", SORT_BIT(SORT_UNIT) | SORT_BIT(SORT_CLASS)},
              {":reset", SORT_BIT(SORT_ENCOUNTER)}};
  if (*before && before[strlen(before) - 1] == '.')
    return SORT_BIT(SORT_STAT) | SORT_BIT(SORT_POOL) | SORT_BIT(SORT_PILE);
  for (int32_t i = 0; i < COUNT_OF(rows); i++)
    if (follows(before, rows[i].word)) return rows[i].sorts;
  return 0;
}

void offer_names(const Model *model, const sk_battle *battle, const char *before, Completions *completions) {
  static const char *const builtins[] = {BUILTINS(BUILTIN_WORD)};
  uint32_t sorts = sorts_after(before);
  for (int32_t unit = 0; !sorts && unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    offer_completion(completions, sk_name(battle, SK_SORT_UNIT, unit));
  if (follows(before, ":state")) return;
  uint32_t offered = sorts ? sorts : UINT32_MAX;
  if (starts_statement(before)) offered = SORT_BIT(SORT_CONST) | SORT_BIT(SORT_FUNC) | SORT_BIT(SORT_TEAM);
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *declaration = model->declarations.items[i];
    if (can_be_named(declaration) && offered & SORT_BIT(declaration->sort))
      offer_completion(completions, declaration->name->text);
  }
  if (sorts) return;
  for (int32_t i = 0; i < COUNT_OF(builtins); i++) offer_completion(completions, builtins[i]);
  offer_keywords(completions);
}
