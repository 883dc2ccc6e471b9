/* A unit's sheet has a section for each sort of name, with a row for each name that the unit has. */
#include "report/battle/sheet.h"

#include <stdlib.h>

#include "report/battle/units.h"
#include "report/formats/table.h"

enum { INDENT = 2 };

/* Says how the unit stands to the subject. False if it has nothing to do with it. */
typedef bool (*Describer)(FILE *file, sk_battle *battle, int32_t unit, int32_t subject);

/* Stats that are declared for skills or terrains would otherwise fill every unit's sheet with zeroes. */
static bool is_set_for_anyone(sk_battle *battle, int32_t stat) {
  const int32_t unset = sk_type_of(battle, SK_SORT_STAT, stat) == SK_TYPE_NUMBER ? 0 : SK_NONE;
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    if (sk_unit_stat(battle, unit, stat) != unset) return true;
  return false;
}

static bool describe_stat(FILE *file, sk_battle *battle, int32_t unit, int32_t stat) {
  int32_t value = sk_unit_stat(battle, unit, stat);
  if (value == INT32_MAX)
    fputs("unlimited", file);
  else
    fputs(sk_value_text(battle, sk_type_of(battle, SK_SORT_STAT, stat), value), file);
  return is_set_for_anyone(battle, stat) || (is_other_pool(battle, stat) && is_set_for_anyone(battle, stat + 1));
}

static void write_uses(FILE *file, int32_t uses) {
  if (uses != SK_NONE) fprintf(file, ", %d use%s left", uses, plural(uses));
}

static bool describe_pile(FILE *file, sk_battle *battle, int32_t unit, int32_t pile) {
  return list_pile(file, battle, unit, pile) > 0;
}

static bool describe_item(FILE *file, sk_battle *battle, int32_t unit, int32_t item) {
  int32_t count = sk_unit_get(battle, unit, SK_UNIT_CARRIED, item);
  fprintf(file, "%d carried, range %d..%d%s", count, sk_item_get(battle, item, SK_ITEM_MIN_RANGE),
          sk_item_get(battle, item, SK_ITEM_MAX_RANGE),
          sk_unit_get(battle, unit, SK_UNIT_EQUIPPED, 0) == item ? ", equipped" : "");
  write_uses(file, sk_unit_get(battle, unit, SK_UNIT_ITEM_USES, item));
  return count > 0;
}

static void write_demands(FILE *file, sk_battle *battle, int32_t unit, int32_t skill) {
  const int32_t reach = sk_skill_get(battle, skill, SK_SKILL_MAX_RANGE);
  if (reach != INT32_MAX) fprintf(file, ", range %d..%d", sk_skill_get(battle, skill, SK_SKILL_MIN_RANGE), reach);
  /* A cost may depend on the arguments. */
  if (sk_skill_get(battle, skill, SK_SKILL_PARAMETERS) > 0) return;
  for (int32_t pool = 0; pool < sk_name_count(battle, SK_SORT_STAT); pool++) {
    const int32_t cost = sk_skill_cost(battle, unit, skill, SK_NONE, pool);
    if (cost > 0) fprintf(file, ", %d %s", cost, sk_name(battle, SK_SORT_STAT, pool));
  }
}

static bool describe_skill(FILE *file, sk_battle *battle, int32_t unit, int32_t skill) {
  int32_t level = sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill), xp = sk_unit_get(battle, unit, SK_UNIT_XP, skill);
  int32_t cooldown = sk_unit_get(battle, unit, SK_UNIT_COOLDOWN, skill);
  if (level == 0) return false;
  fprintf(file, "level %d", level);
  if (xp > 0) fprintf(file, ", %d xp", xp);
  write_demands(file, battle, unit, skill);
  if (cooldown == 0) fputs(", ready next turn", file);
  if (cooldown > 0) fprintf(file, ", on cooldown for %d more turn%s", cooldown, plural(cooldown));
  write_uses(file, sk_unit_get(battle, unit, SK_UNIT_SKILL_USES, skill));
  return true;
}

static bool describe_status(FILE *file, sk_battle *battle, int32_t unit, int32_t status) {
  int32_t stacks = sk_unit_get(battle, unit, SK_UNIT_STACKS, status);
  int32_t turns = sk_unit_get(battle, unit, SK_UNIT_TURNS_LEFT, status);
  fprintf(file, "%d stack%s", stacks, plural(stacks));
  if (turns != SK_NONE) fprintf(file, ", %d turn%s left", turns, plural(turns));
  return stacks > 0;
}

static void add_section(Table *table, sk_battle *battle, int32_t unit, sk_sort sort, const char *heading,
                        Describer describe) {
  for (int32_t subject = 0; subject < sk_name_count(battle, sort); subject++) {
    TextBuilder builder;
    builder_start(&builder);
    bool applies = describe(builder.file, battle, unit, subject);
    char *text = builder_finish(&builder);
    if (applies) {
      table_cell(table, STYLE_DIM, "%s", heading);
      table_cell(table, STYLE_PLAIN, "%s", sk_name(battle, sort, subject));
      table_cell(table, STYLE_PLAIN, "%s", text);
      table_cell(table, STYLE_DIM, "%s", sk_about(battle, sort, subject));
      heading = "";
    }
    free(text);
  }
}

void draw_sheet(const Terminal *terminal, sk_battle *battle, int32_t unit) {
  int32_t team = sk_unit_get(battle, unit, SK_UNIT_TEAM, 0);
  const char *role = sk_name(battle, SK_SORT_ROLE, sk_unit_get(battle, unit, SK_UNIT_ROLE, 0));
  terminal_print(terminal, team_style(team), "%s", sk_name(battle, SK_SORT_UNIT, unit));
  terminal_print(terminal, STYLE_PLAIN, " of %s, role %s%s\n", sk_name(battle, SK_SORT_TEAM, team),
                 role ? role : "no_role", sk_unit_get(battle, unit, SK_UNIT_BENCHED, 0) ? ", on the bench" : "");
  Table *table = table_new();
  for (int32_t column = 0; column < 4; column++) table_column(table, "", ALIGN_LEFT);
  add_section(table, battle, unit, SK_SORT_STAT, "stats", describe_stat);
  add_section(table, battle, unit, SK_SORT_ITEM, "items", describe_item);
  add_section(table, battle, unit, SK_SORT_SKILL, "skills", describe_skill);
  add_section(table, battle, unit, SK_SORT_STATUS, "statuses", describe_status);
  add_section(table, battle, unit, SK_SORT_PILE, "piles", describe_pile);
  table_finish(table, terminal, INDENT);
}
