/* Works the breakdown out, and shows it on the terminal and on the page. */
#include "report/balance/breakdown.h"

#include "report/balance/estimates.h"
#include "report/balance/summary_page.h"
#include "report/formats/markup.h"
#include "report/formats/table.h"

#include <stdlib.h>

enum { INDENT = 2, MOST_BEARERS_NAMED = 3 };

static FightSummary summarise_fight(const Totals *totals, const FightTotals *fight) {
  FightSummary summary = {sampled_estimate(rate_interval(fight->count, totals->finished)),
                          sampled_estimate(mean_interval(&fight->rounds, fight->count)),
                          must_allocate((size_t)totals->ending_count, sizeof(Estimate))};
  for (int32_t i = 0; i < totals->ending_count; i++)
    summary.endings[i] = sampled_estimate(rate_interval(fight->endings[i], fight->count));
  return summary;
}

static int compare_bearers(const void *left, const void *right) {
  const Bearer *one = left, *other = right;
  return one->share != other->share ? (one->share < other->share ? 1 : -1) : one->unit - other->unit;
}

static StatusSummary summarise_status(const Totals *totals, const StatusTotals *status) {
  StatusSummary summary = {
      format_text("%s", status->name),
      sampled_estimate(share_interval(&status->turns, &totals->turns, status->products, totals->finished)),
      must_allocate((size_t)totals->unit_count, sizeof(Bearer)), 0};
  for (int32_t unit = 0; unit < totals->unit_count; unit++)
    if (status->units[unit] > 0)
      summary.bearers[summary.bearer_count++] =
          (Bearer){unit, (double)status->units[unit] / (double)totals->units[unit].turns};
  qsort(summary.bearers, (size_t)summary.bearer_count, sizeof(Bearer), compare_bearers);
  return summary;
}

void add_breakdown(Summary *summary, const Totals *totals) {
  summary->fight_count = totals->fight_count > 1 ? totals->fight_count : 0;
  summary->fights = must_allocate((size_t)summary->fight_count, sizeof *summary->fights);
  for (int32_t i = 0; i < summary->fight_count; i++) summary->fights[i] = summarise_fight(totals, &totals->fights[i]);
  summary->status_count = totals->status_count;
  summary->statuses = must_allocate((size_t)summary->status_count, sizeof *summary->statuses);
  for (int32_t i = 0; i < summary->status_count; i++)
    summary->statuses[i] = summarise_status(totals, &totals->statuses[i]);
}

void breakdown_free(Summary *summary) {
  for (int32_t i = 0; i < summary->fight_count; i++) free(summary->fights[i].endings);
  for (int32_t i = 0; i < summary->status_count; i++) {
    free(summary->statuses[i].name);
    free(summary->statuses[i].bearers);
  }
  free(summary->fights);
  free(summary->statuses);
}

static bool has_column(const Summary *summary, int32_t ending) {
  bool happens = ending < summary->roster.teams.count && ending_matters(summary, ending);
  for (int32_t i = 0; i < summary->fight_count; i++) happens |= summary->fights[i].endings[ending].value > 0;
  return happens;
}

/* "lyn 40%, grom 12%". The caller frees it. */
static char *bearers_text(const Summary *summary, const StatusSummary *status) {
  TextBuilder text;
  builder_start(&text);
  for (int32_t i = 0; i < status->bearer_count && i < MOST_BEARERS_NAMED; i++)
    fprintf(text.file, "%s%s %s", i ? ", " : "", summary->roster.units.members[status->bearers[i].unit].name,
            percent_text(status->bearers[i].share, 0).text);
  return builder_finish(&text);
}

/* ---- For the terminal ---- */

static void add_columns(Table *table, const char *heading) {
  table_column(table, heading, ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
}

static void add_cells(Table *table, const Summary *summary, const Estimate *estimate, bool is_rate) {
  table_cell(table, STYLE_PLAIN, "%s", estimate_text(summary, estimate, is_rate).text);
  table_cell(table, STYLE_DIM, "%s", margin_text(summary, estimate, is_rate).text);
}

void print_fights(const Terminal *terminal, const Summary *summary) {
  Table *table = table_new();
  table_column(table, "fight", ALIGN_RIGHT);
  table_column(table, "happens", ALIGN_RIGHT);
  for (int32_t ending = 0; ending < summary->ending_count; ending++) {
    char *label = ending_label(summary, ending);
    if (has_column(summary, ending)) add_columns(table, label);
    free(label);
  }
  add_columns(table, "rounds");
  for (const FightSummary *fight = summary->fights; fight < summary->fights + summary->fight_count; fight++) {
    table_cell(table, STYLE_PLAIN, "%d", (int)(fight - summary->fights) + 1);
    table_cell(table, STYLE_PLAIN, "%s", rate_text(summary, fight->reached.value).text);
    for (int32_t ending = 0; ending < summary->ending_count; ending++)
      if (has_column(summary, ending)) add_cells(table, summary, &fight->endings[ending], true);
    add_cells(table, summary, &fight->rounds, false);
  }
  table_finish(table, terminal, INDENT);
}

void print_statuses(const Terminal *terminal, const Summary *summary) {
  Table *table = table_new();
  table_column(table, "status", ALIGN_LEFT);
  add_columns(table, "of all turns");
  table_column(table, "of a unit's own", ALIGN_LEFT);
  for (const StatusSummary *status = summary->statuses; status < summary->statuses + summary->status_count; status++) {
    char *bearers = bearers_text(summary, status);
    table_cell(table, STYLE_STATUS, "%s", status->name);
    add_cells(table, summary, &status->share, true);
    table_cell(table, STYLE_PLAIN, "%s", bearers);
    free(bearers);
  }
  table_finish(table, terminal, INDENT);
}

/* ---- For the page ---- */

static void write_cell(FILE *file, const Summary *summary, const Estimate *estimate, bool is_rate) {
  fprintf(file, "<td data-value=\"%.9g\">", estimate->value);
  write_estimate(file, summary, estimate, is_rate);
  fputs("</td>", file);
}

void write_fights_card(FILE *file, const Summary *summary) {
  if (summary->fight_count == 0) return;
  fputs("<section class=\"card\" id=\"fights\"><h2>Fights <span>each of the battles that had it</span></h2>\n"
        "<div class=\"scroll\"><table><thead><tr><th>Fight</th><th>Happens</th>",
        file);
  for (int32_t ending = 0; ending < summary->ending_count; ending++) {
    char *label = ending_label(summary, ending);
    if (has_column(summary, ending)) MARKUP(file, "<th>$</th>", label);
    free(label);
  }
  fputs("<th>Rounds</th></tr></thead><tbody>\n", file);
  for (const FightSummary *fight = summary->fights; fight < summary->fights + summary->fight_count; fight++) {
    fprintf(file, "<tr><td>%d</td>", (int)(fight - summary->fights) + 1);
    write_cell(file, summary, &fight->reached, true);
    for (int32_t ending = 0; ending < summary->ending_count; ending++)
      if (has_column(summary, ending)) write_cell(file, summary, &fight->endings[ending], true);
    write_cell(file, summary, &fight->rounds, false);
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div></section>\n", file);
}

void write_statuses_card(FILE *file, const Summary *summary) {
  if (summary->status_count == 0) return;
  fputs(
      "<section class=\"card tint-accent\" id=\"statuses\"><h2>Statuses <span>the turns begun under each</span></h2>\n"
      "<div class=\"scroll\"><table><thead><tr><th>Status</th><th>Of all turns</th><th>Of a unit's own</th></tr>"
      "</thead><tbody>\n",
      file);
  for (const StatusSummary *status = summary->statuses; status < summary->statuses + summary->status_count; status++) {
    char *bearers = bearers_text(summary, status);
    MARKUP(file, "<tr><td class=\"name\">$</td>", status->name);
    write_estimate_meter(file, summary, &status->share, true, 1);
    MARKUP(file, "<td class=\"muted\">$</td></tr>\n", bearers);
    free(bearers);
  }
  fputs("</tbody></table></div></section>\n", file);
}
