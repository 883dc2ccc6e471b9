/* A summary for the terminal: the outcome, histograms, and tables of units and skills. */
#include "report/balance/breakdown.h"
#include "report/balance/buckets.h"
#include "report/balance/counsel.h"
#include "report/balance/estimates.h"
#include "report/balance/summary.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, BAR_COLUMNS = 30, NARROW_BAR_COLUMNS = 10, HISTOGRAM_ROWS = 24, FIGHT_HISTOGRAM_ROWS = 16 };

typedef struct {
  const Terminal *terminal;
  const Summary *summary;
  bool begun; /* a section has been printed */
} Printer;

static void begin_section(Printer *printer, const char *title) {
  if (printer->begun) terminal_newline(printer->terminal);
  printer->begun = true;
  terminal_print(printer->terminal, STYLE_BOLD, "%s", title);
}

static Table *headless_table(int32_t right_aligned, int32_t left_aligned) {
  Table *table = table_new();
  for (int32_t i = 0; i < right_aligned + left_aligned; i++)
    table_column(table, "", i < right_aligned ? ALIGN_RIGHT : ALIGN_LEFT);
  return table;
}

static void add_bar(const Printer *printer, Table *table, Style style, double share) {
  static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  int32_t columns = printer->terminal->columns < 80 ? NARROW_BAR_COLUMNS : BAR_COLUMNS;
  int32_t length = (int32_t)lround(fmin(share, 1) * columns * 8);
  TextBuilder bar;
  builder_start(&bar);
  for (int32_t i = 0; i < length / 8; i++) fputs("█", bar.file);
  fputs(eighths[length % 8], bar.file);
  char *text = builder_finish(&bar);
  table_cell(table, style, "%s", text);
  free(text);
}

static void add_outcome_row(const Printer *printer, Table *table, Style style, const char *label,
                            const Estimate *rate) {
  table_cell(table, style, "%s", label);
  table_cell(table, STYLE_BOLD, "%s", rate_text(printer->summary, rate->value).text);
  table_cell(table, STYLE_DIM, "%s", margin_text(printer->summary, rate, true).text);
  add_bar(printer, table, style, rate->value);
}

static void print_outcome(Printer *printer) {
  const Summary *summary = printer->summary;
  begin_section(printer, "Outcome");
  terminal_newline(printer->terminal);
  Table *table = table_new();
  for (int32_t i = 0; i < 5; i++) table_column(table, "", i == 1 ? ALIGN_RIGHT : ALIGN_LEFT);
  for (int32_t i = 0; i < summary->ending_count; i++) {
    const EndingSummary *ending = &summary->endings[i];
    if (!ending_matters(summary, i)) continue;
    char *label = ending_label(summary, i);
    add_outcome_row(printer, table, i < summary->roster.teams.count ? team_style(i) : STYLE_PLAIN, label,
                    &ending->probability);
    free(label);
    if (ending->has_example)
      table_cell(table, STYLE_DIM, "typical: --seed %llu", (unsigned long long)ending->seed);
    else
      table_cell(table, STYLE_PLAIN, "%s", ending->probability.exact ? ending->probability.exact : "");
  }
  if (summary->error_count > 0 && !summary->roster.given) {
    add_outcome_row(printer, table, STYLE_ERROR, "error", &summary->error_rate);
    table_cell(table, STYLE_PLAIN, "%s", summary->error_rate.exact ? summary->error_rate.exact : "");
  }
  table_finish(table, printer->terminal, INDENT);
}

/* Ends a section's title with its mean. */
static void print_mean(const Printer *printer, const char *word, const Estimate *mean, bool is_rate) {
  Phrase shown = estimate_text(printer->summary, mean, is_rate), margin = margin_text(printer->summary, mean, is_rate);
  terminal_print(printer->terminal, STYLE_PLAIN, ": %s %s", word, shown.text);
  if (*margin.text) terminal_print(printer->terminal, STYLE_DIM, " %s", margin.text);
  if (mean->exact && strchr(mean->exact, '/')) terminal_print(printer->terminal, STYLE_PLAIN, " (%s)", mean->exact);
  terminal_newline(printer->terminal);
}

static void print_spread(Printer *printer, const char *title, const Spread *spread, Style style, bool is_hp) {
  const Summary *summary = printer->summary;
  begin_section(printer, title);
  bool is_constant = spread->count == 1 && sk_fraction_compare(spread->bars->least, spread->bars->greatest) == 0;
  print_mean(printer, is_constant ? "always" : "mean", &spread->mean, false);
  if (is_constant) return;
  Buckets buckets;
  fill_buckets(&buckets, spread, summary->fought ? FIGHT_HISTOGRAM_ROWS : HISTOGRAM_ROWS, is_hp);
  Table *table = headless_table(2, 2);
  for (const Bucket *bucket = buckets.buckets; bucket < buckets.buckets + buckets.count; bucket++) {
    table_cell(table, STYLE_PLAIN, "%s", bucket->label.text);
    table_cell(table, STYLE_PLAIN, "%s", rate_text(summary, bucket->probability).text);
    add_bar(printer, table, style, buckets.greatest > 0 ? bucket->probability / buckets.greatest : 0);
    table_cell(table, STYLE_PLAIN, "%s", bucket->exact ? bucket->exact : "");
  }
  table_finish(table, printer->terminal, INDENT);
}

static void add_estimate(Table *table, const char *shown, const Estimate *estimate) {
  if (estimate->exact && strchr(estimate->exact, '/'))
    table_cell(table, STYLE_PLAIN, "%s = %s", estimate->exact, shown);
  else
    table_cell(table, STYLE_PLAIN, "%s", shown);
}

static void print_units(Printer *printer) {
  static const char *const headings[FIGURE_COUNT] = {"hp left", "dealt", "taken", "heals", "healed"};
  const Summary *summary = printer->summary;
  begin_section(printer, "Units");
  terminal_print(printer->terminal, STYLE_DIM, "%s\n", summary->sampled ? ", in an average battle" : "");
  Table *table = table_new();
  table_column(table, "unit", ALIGN_LEFT);
  table_column(table, "team", ALIGN_LEFT);
  table_column(table, "summoned", ALIGN_RIGHT);
  table_column(table, "survives", ALIGN_RIGHT);
  bool shown[FIGURE_COUNT];
  for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++) {
    shown[figure] = figure == FIGURE_HP || figure_matters(summary, figure);
    if (shown[figure]) table_column(table, headings[figure], ALIGN_RIGHT);
  }
  for (int32_t i = 0; i < summary->roster.units.count; i++) {
    const Member *member = &summary->roster.units.members[i];
    const UnitSummary *unit = &summary->units[i];
    table_cell(table, team_style(member->team), "%s", member->name);
    table_cell(table, STYLE_DIM, "%s", summary->roster.teams.members[member->team].name);
    add_estimate(table, member->is_summoned ? column_text(unit->count.value, 2).text : "", &unit->count);
    add_estimate(table, rate_text(summary, unit->survival.value).text, &unit->survival);
    for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
      if (shown[figure])
        add_estimate(table, column_text(unit->figures[figure].mean.value, 1).text, &unit->figures[figure].mean);
  }
  table_finish(table, printer->terminal, INDENT);
}

static void print_cast_skills(const Printer *printer) {
  const Summary *summary = printer->summary;
  Table *table = NULL;
  for (const SkillSummary *skill = summary->skills; skill < summary->skills + summary->skill_count; skill++) {
    double casts = (double)skill->totals.casts, damage = (double)skill->totals.damage;
    if (skill->totals.casts == 0) continue;
    if (!table) {
      static const char *const headings[] = {"skill", "casts", "succeeds", "damage", "per cast"};
      table = table_new();
      for (int32_t i = 0; i < 5; i++) table_column(table, headings[i], i == 0 ? ALIGN_LEFT : ALIGN_RIGHT);
    }
    table_cell(table, STYLE_ACCENT, "%s", skill->name);
    table_cell(table, STYLE_PLAIN, "%s", column_text(per_battle(summary, casts), 2).text);
    table_cell(table, STYLE_PLAIN, "%s", rate_text(summary, skill->success.value).text);
    table_cell(table, STYLE_PLAIN, "%s", column_text(per_battle(summary, damage), 1).text);
    table_cell(table, STYLE_PLAIN, "%s", column_text(damage / casts, 1).text);
  }
  if (table) table_finish(table, printer->terminal, INDENT);
}

static void print_skills(Printer *printer) {
  const Summary *summary = printer->summary;
  begin_section(printer, "Skills");
  terminal_print(printer->terminal, STYLE_DIM, ", in an average battle\n");
  print_cast_skills(printer);
  for (const SkillSummary *skill = summary->skills; skill < summary->skills + summary->skill_count; skill++) {
    if (skill->totals.casts > 0) continue;
    char *reason = never_cast_reason(skill);
    terminal_print(printer->terminal, STYLE_WARNING, "%*s%s was known but never cast", INDENT, "", skill->name);
    terminal_print(printer->terminal, STYLE_PLAIN, ": %s\n", reason);
    free(reason);
  }
}

static void print_table(Printer *printer, const char *title, const char *remark,
                        void (*print)(const Terminal *, const Summary *)) {
  begin_section(printer, title);
  terminal_print(printer->terminal, STYLE_DIM, ", %s\n", remark);
  print(printer->terminal, printer->summary);
}

static void print_hit_points(Printer *printer, int32_t unit) {
  const Member *member = &printer->summary->roster.units.members[unit];
  const Spread *hp = &printer->summary->units[unit].figures[FIGURE_HP];
  if (hp->count < 2) return;
  char *title = format_text("%s's hit points", member->name);
  print_spread(printer, title, hp, team_style(member->team), true);
  free(title);
}

static void print_measure(Printer *printer, int32_t index) {
  const Member *member = &printer->summary->roster.measures.members[index];
  const Spread *spread = &printer->summary->measures[index];
  if (spread->count == 0) return;
  if (member->is_bool) {
    begin_section(printer, member->name);
    print_mean(printer, "true in", &spread->mean, true);
  } else {
    print_spread(printer, member->name, spread, STYLE_ACCENT, false);
  }
}

static void print_given(Printer *printer) {
  const Summary *summary = printer->summary;
  begin_section(printer, summary->roster.given);
  print_mean(printer, "true in", &summary->given, true);
  if (!has_rates(summary))
    terminal_print(printer->terminal, STYLE_PLAIN, "No battle ended so, which leaves nothing to report.\n");
  else if (summary->sampled)
    terminal_print(printer->terminal, STYLE_DIM, "All that follows is of those %s battle%s.\n",
                   count_text(summary->finished).text, plural((int64_t)summary->finished));
  else
    terminal_print(printer->terminal, STYLE_DIM, "All that follows is of the battles that end so.\n");
}

void print_summary(const Terminal *terminal, const Summary *summary) {
  Printer printer = {terminal, summary, false};
  if (summary->counsel) print_counsel(terminal, summary);
  if (summary->roster.given) print_given(&printer);
  if (!has_rates(summary)) return;
  if (summary->fought) print_outcome(&printer);
  if (summary->rounds.count == 0) {
    terminal_print(terminal, STYLE_PLAIN, "No battle reached its end.\n");
    return;
  }
  if (summary->fought || summary->rounds.count > 1)
    print_spread(&printer, "Rounds", &summary->rounds, STYLE_ACCENT, false);
  if (summary->fight_count > 0) print_table(&printer, "Fights", "each of the battles that had it", print_fights);
  if (summary->roster.units.count > 0) print_units(&printer);
  if (summary->skill_count > 0) print_skills(&printer);
  if (summary->status_count > 0) print_table(&printer, "Statuses", "by the turns begun under each", print_statuses);
  for (int32_t i = 0; i < summary->roster.units.count; i++) print_hit_points(&printer, i);
  for (int32_t i = 0; i < summary->roster.measures.count; i++) print_measure(&printer, i);
  if (!printer.begun) terminal_print(terminal, STYLE_PLAIN, "There is nothing to report: no unit and no `measure`.\n");
}
