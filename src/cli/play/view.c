/* The player's choices and their forecasts. */
#include "cli/play/view.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bytecode/program.h"
#include "cli/play/offers.h"
#include "report/battle/board.h"
#include "report/battle/units.h"
#include "report/formats/numbers.h"
#include "report/formats/table.h"
#include "skirmish-forecast.h"

/* A large battle has hundreds of legal orders, and the brief list has to stay quick and fit a screen. */
enum { INDENT = 2, MAX_FORECASTS = 64, MAX_FORECAST_ROWS = 16, MAX_FORECAST_UNITS = 4, MAX_GROUPED = 10 };
enum { FORECAST_STATES = 2000000 }; /* about a second */
enum { MAX_AREA_FORECASTS = 200, MAX_AREA_ROWS = 3, MAX_SHOWN_OPTIONS = 20 };

void show_map(const Terminal *terminal, sk_battle *battle) {
  int32_t width = sk_battle_get(battle, SK_BATTLE_WIDTH), height = sk_battle_get(battle, SK_BATTLE_HEIGHT);
  bool *reached = must_allocate((size_t)(width * height) + 1, sizeof(bool));
  OrderList list = legal_orders(battle);
  for (const sk_order *order = list.orders; order < list.orders + list.count; order++)
    if (order->kind == SK_ORDER_MOVE) reached[order->y * width + order->x] = true;
  draw_map_marked(terminal, battle, reached);
  free(list.orders);
  free(reached);
}

/* False if no decision is due. The script's own choice is always among those shown. */
static bool show_options(const Terminal *terminal, sk_battle *battle, int32_t most) {
  sk_decision decision;
  if (!sk_decision_get(battle, &decision)) return false;
  for (int32_t option = 0; option < decision.option_count; option++) {
    if (option >= most && option != decision.preferred) continue;
    terminal_print(terminal, STYLE_ACCENT, "  %d", option + 1);
    terminal_print(terminal, STYLE_PLAIN, "  %s", sk_decision_text(battle, option));
    terminal_print(terminal, STYLE_DIM, option == decision.preferred ? "  (auto)\n" : "\n");
  }
  if (decision.option_count > most)
    terminal_print(terminal, STYLE_DIM, "  of %d in all, which `orders` lists\n", decision.option_count);
  return true;
}

void show_orders(const Terminal *terminal, sk_battle *battle) {
  if (show_options(terminal, battle, INT32_MAX)) return;
  OrderList list = offered_orders(battle);
  for (int32_t i = 0; i < list.count; i++) {
    char *text = order_text(battle, &list.orders[i]);
    terminal_print(terminal, STYLE_ACCENT, "  %s\n", text);
    free(text);
  }
  terminal_print(terminal, STYLE_ACCENT, "  end\n");
  free(list.orders);
}

/* ---- Forecasts ---- */

static void write_unit_forecast(FILE *file, const sk_battle *battle, int32_t unit, const sk_unit_forecast *odds) {
  bool is_certain = odds->least_damage == odds->most_damage;
  int32_t hp = sk_unit_get(battle, unit, SK_UNIT_HP, 0);
  fprintf(file, "%s %s %s hp", sk_name(battle, SK_SORT_UNIT, unit), odds->mean_damage < 0 ? "gains" : "loses",
          column_text(fabs(odds->mean_damage), is_certain ? 0 : 1).text);
  if (!is_certain) fprintf(file, " (%d to %d left)", hp - odds->most_damage, hp - odds->least_damage);
  if (odds->kill > 0) fprintf(file, ", %s defeat", percent_text(odds->kill, 1).text);
}

/* Tells of the first `most` units whose hp may change, and is empty if there are none. The actor comes last, since what
 * it loses is the price of the rest. */
static char *forecast_text(const sk_battle *battle, const sk_forecast *forecast, const char *separator, int32_t most) {
  int32_t actor = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), count = sk_name_count(battle, SK_SORT_UNIT), told = 0;
  TextBuilder text;
  builder_start(&text);
  for (int32_t i = 0; i <= count && told <= most; i++) {
    int32_t unit = i < count ? i : actor;
    const sk_unit_forecast *odds = sk_forecast_unit(forecast, unit);
    if (i == actor || (odds->least_damage == 0 && odds->most_damage == 0)) continue;
    if (told > 0) fputs(separator, text.file);
    if (told++ < most)
      write_unit_forecast(text.file, battle, unit, odds);
    else
      fputs("...", text.file);
  }
  return builder_finish(&text);
}

static sk_forecast *new_forecast(const sk_battle *battle) {
  sk_forecast *forecast = NULL;
  sk_forecast_new(battle, &forecast);
  return must_exist(forecast);
}

static bool make_forecast(const sk_battle *battle, const sk_order *order, sk_forecast *forecast) {
  sk_status status = sk_forecast_order(forecast, battle, order, FORECAST_STATES);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  return status == SK_OK;
}

static void show_others_in_area(const Terminal *terminal, const sk_battle *battle, const sk_forecast *forecast) {
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    const sk_unit_forecast *odds = sk_forecast_unit(forecast, unit);
    if (unit != sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT) && odds->affected > 0 && odds->least_damage == 0 &&
        odds->most_damage == 0)
      terminal_print(terminal, STYLE_PLAIN, "  %s is affected %s of the time\n", sk_name(battle, SK_SORT_UNIT, unit),
                     percent_text(odds->affected, 1).text);
  }
}

bool show_forecast(const Terminal *terminal, const sk_battle *battle, const sk_order *order) {
  sk_forecast *forecast = new_forecast(battle);
  bool is_made = make_forecast(battle, order, forecast);
  if (is_made) {
    char *text = forecast_text(battle, forecast, "\n", INT32_MAX);
    double error = sk_forecast_error(forecast);
    if (!*text && error == 0) terminal_print(terminal, STYLE_PLAIN, "  no unit's hp changes\n");
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
      terminal_print(terminal, STYLE_PLAIN, "  %s\n", line);
    if (is_aimed_at_cell(battle, order)) show_others_in_area(terminal, battle, forecast);
    if (error > 0)
      terminal_print(terminal, STYLE_WARNING, "  %s of the time it runs into an error\n", percent_text(error, 1).text);
    free(text);
  }
  sk_forecast_free(forecast);
  return is_made;
}

/* ---- The brief list ---- */

static bool targets_ally(const sk_battle *battle, const sk_order *order) {
  return are_allies(battle, order->target, sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT));
}

/* Above 0 if the order hurts an enemy or heals an ally, and below 0 for the reverse. */
static double benefit(const sk_battle *battle, const sk_order *order, const sk_forecast *forecast) {
  const sk_unit_forecast *target = sk_forecast_unit(forecast, order->target);
  return !target ? 0 : targets_ally(battle, order) ? -target->mean_damage : target->mean_damage;
}

bool is_seldom_wanted(const sk_battle *battle, const sk_order *order) {
  int32_t actor = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
  if (order->kind == SK_ORDER_EQUIP) return order->subject == sk_unit_get(battle, actor, SK_UNIT_EQUIPPED, 0);
  return order->kind == SK_ORDER_TRADE || order->kind == SK_ORDER_UNEQUIP || order->kind == SK_ORDER_DROP;
}

static void add_forecast_row(Table *table, const sk_battle *battle, const sk_order *order, const char *effects) {
  char *words = order_text(battle, order);
  table_cell(table, STYLE_ACCENT, "%s", words);
  table_cell(table, STYLE_PLAIN, "%s", effects);
  free(words);
}

typedef struct {
  const sk_order *order;
  double gain; /* for all units together */
  char *effects;
} Area;

static Area weigh_area(const sk_battle *battle, const sk_order *order, const sk_forecast *forecast) {
  Area area = {order, 0, forecast_text(battle, forecast, "; ", MAX_FORECAST_UNITS)};
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    area.gain += benefit(battle, &(sk_order){.target = unit}, forecast);
  return area;
}

/* Keeps `best` in falling order of gain, with no two of the same effects. */
static void rank_area(Area best[MAX_AREA_ROWS], Area area) {
  for (Area *kept = best; kept < best + MAX_AREA_ROWS && area.effects; kept++) {
    if (kept->effects && strcmp(kept->effects, area.effects) == 0) break;
    if (area.gain <= kept->gain) continue;
    const Area displaced = *kept;
    *kept = area;
    area = displaced;
  }
  free(area.effects);
}

/* Adds the best few cells for the skill of the first order, whose others follow it. */
static void add_area_rows(Table *table, const sk_battle *battle, const sk_order *first, const sk_order *end,
                          sk_forecast *forecast) {
  Area best[MAX_AREA_ROWS] = {0};
  for (const sk_order *order = first; order < end && order - first < MAX_AREA_FORECASTS; order++) {
    if (order->kind != first->kind || order->subject != first->subject || !make_forecast(battle, order, forecast))
      break;
    rank_area(best, weigh_area(battle, order, forecast));
  }
  for (int32_t i = 0; i < MAX_AREA_ROWS && best[i].effects; i++) {
    add_forecast_row(table, battle, best[i].order, best[i].effects);
    free(best[i].effects);
  }
}

/* Leaves in the list only the orders that deserve a mention and got no row. Returns how many it passed over. */
static int32_t show_forecast_rows(const Terminal *terminal, const sk_battle *battle, OrderList *list) {
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  sk_forecast *forecast = new_forecast(battle);
  int32_t kept = 0, rows = 0, forecasts_left = MAX_FORECASTS, count = list->count, area_skill = SK_NONE;
  for (const sk_order *order = list->orders; order < list->orders + count; order++) {
    if (is_aimed_at_cell(battle, order)) {
      if (order->subject != area_skill) add_area_rows(table, battle, order, list->orders + count, forecast);
      area_skill = order->subject;
      list->orders[kept++] = *order;
      continue;
    }
    bool is_made = false;
    if (order->kind >= SK_ORDER_COMBAT && order->kind <= SK_ORDER_USE && forecasts_left > 0 &&
        rows < MAX_FORECAST_ROWS) {
      is_made = make_forecast(battle, order, forecast);
      forecasts_left = is_made ? forecasts_left - 1 : 0;
    }
    double gain = is_made ? benefit(battle, order, forecast) : 0;
    char *effects = is_made ? forecast_text(battle, forecast, "; ", MAX_FORECAST_UNITS) : NULL;
    /* An attack that only draws a counter is worth a warning. */
    bool is_futile = is_made && gain == 0 && order->kind == SK_ORDER_COMBAT && *effects && !targets_ally(battle, order);
    if (gain > 0 || is_futile) {
      add_forecast_row(table, battle, order, effects);
      rows++;
    } else if (gain == 0 && !is_seldom_wanted(battle, order)) {
      list->orders[kept++] = *order;
    }
    free(effects);
  }
  sk_forecast_free(forecast);
  list->count = kept;
  table_finish(table, terminal, INDENT);
  return count - kept - rows;
}

/* Shows the orders that differ from the first only in their target or cell, and returns how many those are. */
static int32_t show_group(const Terminal *terminal, const sk_battle *battle, const sk_order *orders, int32_t count) {
  TextBuilder line;
  builder_start(&line);
  write_order_start(line.file, battle, orders);
  const bool takes_cell = orders->kind == SK_ORDER_MOVE || is_aimed_at_cell(battle, orders);
  int32_t size = 0;
  for (; size < count && orders[size].kind == orders->kind && orders[size].subject == orders->subject; size++) {
    if (ORDER_VERBS[orders->kind].has_target && !takes_cell && size <= MAX_GROUPED)
      fprintf(line.file, "%s%s", size > 0 ? " | " : " ",
              size < MAX_GROUPED ? sk_name(battle, SK_SORT_UNIT, orders[size].target) : "...");
  }
  char *text = builder_finish(&line);
  if (takes_cell) {
    terminal_print(terminal, STYLE_ACCENT, "  %s X Y", text);
    terminal_print(terminal, STYLE_DIM, "  (%d cell%s in reach)\n", size, plural(size));
  } else {
    terminal_print(terminal, STYLE_ACCENT, "  %s\n", text);
  }
  free(text);
  return size;
}

static void show_skill_with_arguments(const Terminal *terminal, const sk_battle *battle, int32_t skill) {
  terminal_print(terminal, STYLE_ACCENT, "  cast %s(", sk_name(battle, SK_SORT_SKILL, skill));
  for (int32_t i = 0; i < sk_skill_get(battle, skill, SK_SKILL_PARAMETERS); i++) {
    const sk_type type = sk_skill_parameter(battle, skill, i);
    char *word = format_text("%s", type <= SK_TYPE_BOOL ? "n" : type == SK_TYPE_CELL ? "x y" : sk_type_word(type));
    for (char *letter = word; *letter; letter++) *letter = (char)toupper(*letter);
    terminal_print(terminal, STYLE_ACCENT, "%s%s", i > 0 ? ", " : "", word);
    free(word);
  }
  terminal_print(terminal, STYLE_ACCENT, ") on %s\n", aims_at_cell(battle, skill) ? "X Y" : "UNIT");
}

void show_piles(const Terminal *terminal, const sk_battle *battle, int32_t unit) {
  for (int32_t pile = 0; pile < sk_name_count(battle, SK_SORT_PILE); pile++) {
    TextBuilder list;
    builder_start(&list);
    list_pile(list.file, battle, unit, pile);
    char *text = builder_finish(&list);
    if (*text) {
      terminal_print(terminal, STYLE_DIM, "%s: ", sk_name(battle, SK_SORT_PILE, pile));
      terminal_print(terminal, STYLE_PLAIN, "%s\n", text);
    }
    free(text);
  }
}

/* Whether the turn's budget has room for the skill, whatever its arguments. */
static bool has_action_for(sk_battle *battle, int32_t skill) {
  sk_order order = {.kind = SK_ORDER_CAST,
                    .subject = skill,
                    .target = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT),
                    .argument_count = sk_skill_get(battle, skill, SK_SKILL_PARAMETERS)};
  sk_refusal refusal;
  return sk_order_check(battle, &order, &refusal) != SK_REFUSED || refusal.reason != SK_REASON_NO_ACTIONS;
}

void show_choices(const Terminal *terminal, sk_battle *battle) {
  if (show_options(terminal, battle, MAX_SHOWN_OPTIONS)) return;
  OrderList list = offered_orders(battle);
  int32_t left_out = show_forecast_rows(terminal, battle, &list);
  for (int32_t skill = 0; skill < sk_name_count(battle, SK_SORT_SKILL); skill++)
    if (takes_arguments(battle, skill) && has_action_for(battle, skill))
      show_skill_with_arguments(terminal, battle, skill);
  for (int32_t i = 0; i < list.count;) i += show_group(terminal, battle, list.orders + i, list.count - i);
  terminal_print(terminal, STYLE_ACCENT, "  end\n");
  if (left_out > 0) terminal_print(terminal, STYLE_DIM, "  and %d more, which `orders` lists\n", left_out);
  free(list.orders);
}
