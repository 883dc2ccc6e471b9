/* The map, the table of units, the measures and the outcome. */
#include "report/battle/board.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/fraction.h"
#include "report/battle/sentence.h"
#include "report/battle/units.h"
#include "report/formats/table.h"

enum { BAR_CELLS = 10, INDENT = 2, HEX_PITCH = 4 };

static int32_t unit_fact(const sk_battle *battle, int32_t unit, sk_unit_fact fact) {
  return sk_unit_get(battle, unit, fact, 0);
}

static int32_t digit_count(int32_t number) { return snprintf(NULL, 0, "%d", number); }

/* Finds what to draw for a cell. */
static Style cell_mark(const sk_battle *battle, const Label *labels, int32_t x, int32_t y, Label *mark) {
  int32_t unit = sk_cell_get(battle, x, y, SK_CELL_UNIT);
  if (unit != SK_NONE) {
    *mark = labels[unit];
    return team_style(team_colour(battle, unit_fact(battle, unit, SK_UNIT_TEAM)));
  }
  *mark = cell_symbol(battle, x, y);
  if (mark->text[0] == '.') return STYLE_DIM;
  return sk_cell_get(battle, x, y, SK_CELL_SOLID) ? STYLE_PLAIN : STYLE_GOOD;
}

/* The labels of the fallen count too, so that the map keeps its size through a fight. */
static int32_t cell_width(const sk_battle *battle, const Label *labels, int32_t width, int32_t height) {
  int32_t widest = digit_count(width - 1);
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    if (text_width(labels[unit].text) > widest) widest = text_width(labels[unit].text);
  for (int32_t cell = 0; cell < width * height; cell++) {
    Label mark;
    cell_mark(battle, labels, cell % width, cell / width, &mark);
    if (text_width(mark.text) > widest) widest = text_width(mark.text);
  }
  return widest;
}

void draw_map(const Terminal *terminal, const sk_battle *battle) { draw_map_marked(terminal, battle, NULL); }

void draw_map_marked(const Terminal *terminal, const sk_battle *battle, const bool *marked) {
  int32_t width = sk_battle_get(battle, SK_BATTLE_WIDTH), height = sk_battle_get(battle, SK_BATTLE_HEIGHT);
  if (width == 0) return;
  Label *labels = label_units(battle);
  int32_t pitch = cell_width(battle, labels, width, height) + 1, margin = INDENT + digit_count(height - 1);
  /* Odd rows of hexes lie half a cell to the right. */
  const bool is_hex = sk_battle_get(battle, SK_BATTLE_GRID) == SK_GRID_HEX;
  if (is_hex) pitch = (int32_t)greater(pitch + pitch % 2, HEX_PITCH);

  terminal_repeat(terminal, STYLE_PLAIN, " ", margin + 2);
  for (int32_t x = 0; x < width; x++) terminal_print(terminal, STYLE_DIM, "%-*d", x + 1 < width ? pitch : 0, x);
  terminal_newline(terminal);
  for (int32_t y = 0; y < height; y++) {
    terminal_print(terminal, STYLE_DIM, "%*d  ", margin, y);
    if (is_hex && y % 2 == 1) terminal_repeat(terminal, STYLE_PLAIN, " ", pitch / 2);
    for (int32_t x = 0; x < width; x++) {
      Label mark;
      Style style = cell_mark(battle, labels, x, y, &mark);
      if (marked && marked[y * width + x] && sk_cell_get(battle, x, y, SK_CELL_UNIT) == SK_NONE) {
        style = STYLE_ACCENT;
        if (mark.text[0] == '.') mark.text[0] = '*';
      }
      terminal_print(terminal, style, "%s", mark.text);
      if (x + 1 < width) terminal_repeat(terminal, STYLE_PLAIN, " ", pitch - text_width(mark.text));
    }
    terminal_newline(terminal);
  }
  free(labels);
}

static void add_health(Table *table, int32_t hp, int32_t maximum) {
  table_cell(table, STYLE_PLAIN, "%d/%d", hp, maximum);
  if (hp <= 0 || maximum <= 0) {
    table_cell(table, STYLE_DIM, "defeated");
    return;
  }
  /* Only a unit at full health has a full bar, and only a defeated one an empty bar. */
  int64_t filled = (int64_t)hp * BAR_CELLS / maximum;
  TextBuilder bar;
  builder_start(&bar);
  for (int32_t i = 0; i < BAR_CELLS; i++) fputs(i == 0 || i < filled ? "█" : "░", bar.file);
  char *text = builder_finish(&bar);
  table_cell(table,
             filled >= BAR_CELLS / 2   ? STYLE_GOOD
             : filled >= BAR_CELLS / 4 ? STYLE_WARNING
                                       : STYLE_BAD,
             "%s", text);
  free(text);
}

static void add_statuses(Table *table, const sk_battle *battle, int32_t unit) {
  TextBuilder list;
  builder_start(&list);
  const char *separator = "";
  for (int32_t status = 0; status < sk_name_count(battle, SK_SORT_STATUS); status++) {
    int32_t stacks = sk_unit_get(battle, unit, SK_UNIT_STACKS, status);
    int32_t turns = sk_unit_get(battle, unit, SK_UNIT_TURNS_LEFT, status);
    if (stacks <= 0) continue;
    fprintf(list.file, "%s%s", separator, sk_name(battle, SK_SORT_STATUS, status));
    if (stacks > 1) fprintf(list.file, " x%d", stacks);
    if (turns > 0) fprintf(list.file, " (%d turn%s)", turns, plural(turns));
    separator = ", ";
  }
  char *text = builder_finish(&list);
  table_cell(table, STYLE_STATUS, "%s", text);
  free(text);
}

static void add_pools(Table *table, sk_battle *battle, int32_t unit) {
  for (int32_t stat = 0; stat < sk_name_count(battle, SK_SORT_STAT); stat++) {
    if (!is_other_pool(battle, stat)) continue;
    int32_t maximum = sk_unit_stat(battle, unit, stat + 1);
    if (maximum > 0)
      table_cell(table, STYLE_PLAIN, "%d/%d", sk_unit_stat(battle, unit, stat), maximum);
    else
      table_blank(table);
  }
}

static void add_unit(Table *table, sk_battle *battle, int32_t unit, const Label *label) {
  int32_t team = unit_fact(battle, unit, SK_UNIT_TEAM), hp = unit_fact(battle, unit, SK_UNIT_HP);
  const bool is_benched = unit_fact(battle, unit, SK_UNIT_BENCHED);
  bool on_map = sk_battle_get(battle, SK_BATTLE_WIDTH) > 0 && hp > 0 && !is_benched;
  const char *team_name = sk_name(battle, SK_SORT_TEAM, team);
  const char *item = sk_name(battle, SK_SORT_ITEM, unit_fact(battle, unit, SK_UNIT_EQUIPPED));
  table_cell(table, team_style(team_colour(battle, team)), "%s", on_map ? label->text : "");
  table_cell(table, hp > 0 ? team_style(team_colour(battle, team)) : STYLE_DIM, "%s",
             sk_name(battle, SK_SORT_UNIT, unit));
  table_cell(table, STYLE_PLAIN, "%s", team_name ? team_name : "");
  add_health(table, hp, unit_fact(battle, unit, SK_UNIT_MAX_HP));
  add_pools(table, battle, unit);
  for (int32_t pile = 0; pile < sk_name_count(battle, SK_SORT_PILE); pile++) {
    const int64_t copies = list_pile(NULL, battle, unit, pile);
    if (copies > 0)
      table_cell(table, STYLE_PLAIN, "%" PRId64, copies);
    else
      table_blank(table);
  }
  if (is_benched)
    table_cell(table, STYLE_DIM, "the bench");
  else if (on_map)
    table_cell(table, STYLE_PLAIN, "(%d, %d)", unit_fact(battle, unit, SK_UNIT_X), unit_fact(battle, unit, SK_UNIT_Y));
  else
    table_blank(table);
  table_cell(table, STYLE_PLAIN, "%s", item ? item : "");
  add_statuses(table, battle, unit);
}

static void draw_variables(const Terminal *terminal, sk_battle *battle) {
  const int32_t count = sk_name_count(battle, SK_SORT_VARIABLE);
  for (int32_t i = 0; i < count; i++) {
    terminal_print(terminal, STYLE_DIM, "%s%s: ", i > 0 ? ", " : "  ", sk_name(battle, SK_SORT_VARIABLE, i));
    terminal_print(terminal, STYLE_PLAIN, "%s",
                   sk_value_text(battle, sk_type_of(battle, SK_SORT_VARIABLE, i), sk_variable_get(battle, i)));
  }
  if (count > 0) terminal_newline(terminal);
}

void draw_units(const Terminal *terminal, sk_battle *battle) {
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "unit", ALIGN_LEFT);
  table_column(table, "team", ALIGN_LEFT);
  table_column(table, "hp", ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
  for (int32_t stat = 0; stat < sk_name_count(battle, SK_SORT_STAT); stat++)
    if (is_other_pool(battle, stat)) table_column(table, sk_name(battle, SK_SORT_STAT, stat), ALIGN_RIGHT);
  for (int32_t pile = 0; pile < sk_name_count(battle, SK_SORT_PILE); pile++)
    table_column(table, sk_name(battle, SK_SORT_PILE, pile), ALIGN_RIGHT);
  table_column(table, "at", ALIGN_LEFT);
  table_column(table, "wields", ALIGN_LEFT);
  table_column(table, "statuses", ALIGN_LEFT);

  Label *labels = label_units(battle);
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    add_unit(table, battle, unit, &labels[unit]);
  free(labels);
  table_finish(table, terminal, INDENT);
  draw_variables(terminal, battle);
}

void draw_measures(const Terminal *terminal, const sk_battle *battle) {
  Table *table = table_new();
  table_column(table, "measure", ALIGN_LEFT);
  table_column(table, "value", ALIGN_RIGHT);
  for (int32_t measure = 0; measure < sk_name_count(battle, SK_SORT_MEASURE); measure++) {
    char text[FRACTION_TEXT_SIZE];
    if (!measure_text(battle, measure, text)) continue;
    table_cell(table, STYLE_PLAIN, "%s", sk_name(battle, SK_SORT_MEASURE, measure));
    table_cell(table, STYLE_BOLD, "%s", text);
  }
  table_finish(table, terminal, INDENT);
}

void draw_outcome(const Terminal *terminal, const sk_battle *battle, int32_t rounds) {
  Sentence sentence = {0};
  sentence_add_outcome(&sentence, battle, rounds);
  if (sentence_print(&sentence, terminal) > 0) terminal_newline(terminal);
  sentence_free(&sentence);
}
