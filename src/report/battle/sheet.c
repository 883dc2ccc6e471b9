/* A unit's sheet has a section for each sort of name, with a row for each name that the unit has. */
#include "report/battle/sheet.h"

#include <stdlib.h>

#include "report/battle/units.h"
#include "report/formats/table.h"

enum { INDENT = 2 };

/* Says how the unit stands to the subject. False if it has nothing to do with it. */
typedef bool (*Describer)(FILE *file, sk_battle *battle, int32_t unit, int32_t subject);

static bool describe_stat(FILE *file, sk_battle *battle, int32_t unit, int32_t stat) {
  int32_t value = sk_unit_stat(battle, unit, stat);
  if (value == INT32_MAX)
    fputs("unlimited", file);
  else
    fputs(sk_value_text(battle, sk_type_of(battle, SK_SORT_STAT, stat), value), file);
  return true;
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

static bool describe_skill(FILE *file, sk_battle *battle, int32_t unit, int32_t skill) {
  int32_t level = sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill), xp = sk_unit_get(battle, unit, SK_UNIT_XP, skill);
  int32_t cooldown = sk_unit_get(battle, unit, SK_UNIT_COOLDOWN, skill);
  fprintf(file, "level %d", level);
  if (xp > 0) fprintf(file, ", %d xp", xp);
  if (cooldown == 0) fputs(", ready next turn", file);
  if (cooldown > 0) fprintf(file, ", on cooldown for %d more turn%s", cooldown, plural(cooldown));
  write_uses(file, sk_unit_get(battle, unit, SK_UNIT_SKILL_USES, skill));
  return level > 0;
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
  for (int32_t column = 0; column < 3; column++) table_column(table, "", ALIGN_LEFT);
  add_section(table, battle, unit, SK_SORT_STAT, "stats", describe_stat);
  add_section(table, battle, unit, SK_SORT_ITEM, "items", describe_item);
  add_section(table, battle, unit, SK_SORT_SKILL, "skills", describe_skill);
  add_section(table, battle, unit, SK_SORT_STATUS, "statuses", describe_status);
  add_section(table, battle, unit, SK_SORT_PILE, "piles", describe_pile);
  table_finish(table, terminal, INDENT);
}
