/* Best play as text, as cards and as JSON. */
#include "report/balance/counsel.h"

#include "report/answers/answer.h"
#include "report/balance/estimates.h"
#include "report/balance/summary_page.h"
#include "report/formats/json.h"
#include "report/formats/markup.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, MOST_OPTIONS_SHOWN = 8 };

/* Two ways to one figure may differ in its last bits. */
static bool exceeds(double left, double right) { return left - right > 1e-11 * fmax(fabs(left), 1); }

double given_away(const BestPlayer *player) {
  const double best = objective_gain(player->objective, player->figure),
               tactic = objective_gain(player->objective, player->tactic_figure);
  return exceeds(best, tactic) ? best - tactic : 0;
}

/* A sum of probabilities may stray a bit past 1, or stop a bit short. */
static double tidied(double figure) { return exceeds(1, figure) || exceeds(figure, 1) ? figure : 1; }

/* Equal options keep their order, but for the chosen one. */
static void add_option(Counsel *counsel, WeighedOption option, bool is_chosen) {
  const BestPlayer *player = &counsel->players[counsel->chooser];
  int32_t place = counsel->option_count++;
  for (; place > 0 && (is_chosen || exceeds(objective_gain(player->objective, option.figure),
                                            objective_gain(player->objective, counsel->options[place - 1].figure)));
       place--)
    counsel->options[place] = counsel->options[place - 1];
  counsel->options[place] = option;
}

Counsel *counsel_new(const BestPlay *best, const Roster *roster,
                     char *(*option_text)(const Choice *choice, sk_battle *battle, int32_t option)) {
  Counsel *counsel = must_allocate(1, sizeof *counsel);
  for (; counsel->player_count < best->player_count; counsel->player_count++) {
    BestPlayer *player = &counsel->players[counsel->player_count];
    *player = best->players[counsel->player_count];
    player->figure = tidied(player->figure);
    player->tactic_figure = tidied(player->tactic_figure);
    counsel->figure_names[counsel->player_count] = figure_name(roster, player->objective.figure);
  }
  counsel->is_narrow = best->is_narrow;
  if (!best->opening) return counsel;
  counsel->chooser = best->chooser;
  counsel->is_certain = best->is_certain;
  counsel->round = sk_battle_get(best->opening, SK_BATTLE_ROUND);
  counsel->unit = format_text("%s", sk_name(best->opening, SK_SORT_UNIT, best->choice.unit));
  counsel->options = must_allocate((size_t)best->choice.count, sizeof(WeighedOption));
  for (int32_t i = 0; i < best->choice.count; i++) {
    const double figure = tidied(best->figures[i]);
    add_option(counsel, (WeighedOption){option_text(&best->choice, best->opening, i), figure}, i == best->chosen);
  }
  return counsel;
}

void counsel_free(Counsel *counsel) {
  if (!counsel) return;
  for (int32_t i = 0; i < counsel->player_count; i++) free(counsel->figure_names[i]);
  for (int32_t i = 0; i < counsel->option_count; i++) free(counsel->options[i].text);
  free(counsel->options);
  free(counsel->unit);
  free(counsel);
}

static Phrase worth_text(const Summary *summary, const BestPlayer *player, double figure) {
  return figure_is_rate(&summary->roster, player->objective.figure) ? rate_text(summary, figure)
                                                                    : column_text(figure, 2);
}

static const char *const NARROW[] = {
    "Every legal order was too much for --max-states, so this is the best without",
    "casts against their aim, gifts to enemies, `drop`, `unequip` or `use` of a weapon."};
static const char *const HEADINGS[] = {"Team", "Plays for", "At best", "By its tactic", "Given away"};
enum { NAME_COLUMNS = 2, COLUMN_COUNT = COUNT_OF(HEADINGS) };

/* The caller frees each cell. */
static void player_cells(const Summary *summary, int32_t index, char *cells[COLUMN_COUNT]) {
  const BestPlayer *player = &summary->counsel->players[index];
  const bool known = player->knows_tactic_figure;
  cells[0] = format_text("%s", summary->roster.teams.members[player->team].name);
  cells[1] = format_text("%s%s", player->objective.is_minimised ? "least " : "", summary->counsel->figure_names[index]);
  cells[2] = format_text("%s", worth_text(summary, player, player->figure).text);
  cells[3] = format_text("%s", known ? worth_text(summary, player, player->tactic_figure).text : "too large");
  cells[4] = format_text("%s", known ? worth_text(summary, player, given_away(player)).text : "");
}

static char *opening_text(const Counsel *counsel) {
  char *when = counsel->round > 0 ? format_text(", in round %d", counsel->round) : format_text("%s", "");
  char *text = format_text("for %s%s%s", counsel->unit, when, counsel->is_certain ? "" : " of the likeliest opening");
  free(when);
  return text;
}

static void print_first_choice(const Terminal *terminal, const Summary *summary) {
  const Counsel *counsel = summary->counsel;
  char *opening = opening_text(counsel);
  terminal_print(terminal, STYLE_BOLD, "\nFirst choice");
  terminal_print(terminal, STYLE_PLAIN, " %s, with the best play after it\n", opening);
  free(opening);
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_RIGHT);
  for (int32_t i = 0; i < counsel->option_count && i < MOST_OPTIONS_SHOWN; i++) {
    table_cell(table, STYLE_ACCENT, "%s", counsel->options[i].text);
    table_cell(table, i == 0 ? STYLE_BOLD : STYLE_PLAIN, "%s",
               worth_text(summary, &counsel->players[counsel->chooser], counsel->options[i].figure).text);
  }
  table_finish(table, terminal, INDENT);
  if (counsel->option_count > MOST_OPTIONS_SHOWN)
    terminal_print(terminal, STYLE_DIM, "  and %d more, which --json lists\n",
                   counsel->option_count - MOST_OPTIONS_SHOWN);
}

void print_counsel(const Terminal *terminal, const Summary *summary) {
  terminal_print(terminal, STYLE_BOLD, "Best play\n");
  Table *table = table_new();
  for (int32_t i = 0; i < COLUMN_COUNT; i++)
    table_column(table, HEADINGS[i], i < NAME_COLUMNS ? ALIGN_LEFT : ALIGN_RIGHT);
  for (int32_t player = 0; player < summary->counsel->player_count; player++) {
    char *cells[COLUMN_COUNT];
    player_cells(summary, player, cells);
    for (int32_t i = 0; i < COLUMN_COUNT; i++) {
      table_cell(table, i == 0 ? team_style(summary->counsel->players[player].team) : STYLE_PLAIN, "%s", cells[i]);
      free(cells[i]);
    }
  }
  table_finish(table, terminal, INDENT);
  for (int32_t i = 0; summary->counsel->is_narrow && i < COUNT_OF(NARROW); i++)
    terminal_print(terminal, STYLE_WARNING, "  %s\n", NARROW[i]);
  if (summary->counsel->option_count > 0) print_first_choice(terminal, summary);
  terminal_newline(terminal);
}

static void write_first_choice(FILE *file, const Summary *summary) {
  const Counsel *counsel = summary->counsel;
  const BestPlayer *player = &counsel->players[counsel->chooser];
  char *opening = opening_text(counsel);
  MARKUP(file,
         "<section class=\"card\" id=\"first-choice\"><h2>First choice <span>$</span></h2>\n"
         "<div class=\"scroll\"><table><thead><tr><th>Option</th><th>$, with the best play after "
         "it</th></tr></thead><tbody>\n",
         opening, counsel->figure_names[counsel->chooser]);
  free(opening);
  double most = figure_is_rate(&summary->roster, player->objective.figure);
  for (int32_t i = 0; i < counsel->option_count; i++) most = fmax(most, counsel->options[i].figure);
  for (const WeighedOption *option = counsel->options; option < counsel->options + counsel->option_count; option++) {
    MARKUP(file, "<tr class=\"$\"><td><code>$</code></td>", tint_class(player->team), option->text);
    write_meter(file, worth_text(summary, player, option->figure).text, "", fmax(option->figure, 0), most);
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div></section>\n", file);
}

void write_counsel_cards(FILE *file, const Summary *summary) {
  fputs("<section class=\"card\" id=\"best\"><h2>Best play</h2>\n<div class=\"scroll\"><table><thead><tr>", file);
  for (int32_t i = 0; i < COLUMN_COUNT; i++) MARKUP(file, "<th>$</th>", HEADINGS[i]);
  fputs("</tr></thead><tbody>\n", file);
  for (int32_t player = 0; player < summary->counsel->player_count; player++) {
    char *cells[COLUMN_COUNT];
    player_cells(summary, player, cells);
    MARKUP(file, "<tr class=\"$\">", tint_class(summary->counsel->players[player].team));
    for (int32_t i = 0; i < COLUMN_COUNT; i++) {
      MARKUP(file, i == 0 ? "<td class=\"name\">$</td>" : "<td>$</td>", cells[i]);
      free(cells[i]);
    }
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div>", file);
  if (summary->counsel->is_narrow) MARKUP(file, "<p class=\"muted\">$ $</p>", NARROW[0], NARROW[1]);
  fputs("</section>\n", file);
  if (summary->counsel->option_count > 0) write_first_choice(file, summary);
}

static json_t *first_choice_json(const Counsel *counsel) {
  if (counsel->option_count == 0) return json_null();
  json_t *options = must_exist(json_array());
  for (const WeighedOption *option = counsel->options; option < counsel->options + counsel->option_count; option++)
    json_push(options, json_pack("{soso}", "choice", json_text(option->text), "value", json_number(option->figure)));
  return json_pack("{sosisbsoso}", "unit", json_text(counsel->unit), "round", counsel->round, "certain",
                   counsel->is_certain, "choice", json_text(counsel->options[0].text), "options", options);
}

json_t *counsel_json(const Summary *summary) {
  const Counsel *counsel = summary->counsel;
  json_t *teams = must_exist(json_array());
  for (int32_t i = 0; i < counsel->player_count; i++) {
    const BestPlayer *player = &counsel->players[i];
    const bool known = player->knows_tactic_figure;
    json_push(teams,
              json_pack("{sososbsososo}", "team", json_text(summary->roster.teams.members[player->team].name), "figure",
                        json_text(counsel->figure_names[i]), "minimised", player->objective.is_minimised, "value",
                        json_number(player->figure), "tactic", known ? json_number(player->tactic_figure) : json_null(),
                        "given_away", known ? json_number(given_away(player)) : json_null()));
  }
  return json_pack("{sosbso}", "teams", teams, "every_order", !counsel->is_narrow, "first_choice",
                   first_choice_json(counsel));
}
