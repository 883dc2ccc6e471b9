/* Writes the cards of one summary. */
#include "report/balance/summary_page.h"

#include "report/balance/breakdown.h"
#include "report/balance/charts.h"
#include "report/balance/counsel.h"
#include "report/balance/estimates.h"
#include "report/formats/markup.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_seed(FILE *file, const char *words, uint64_t seed) {
  fprintf(file, "%s <code>--seed %" PRIu64 "</code>", words, seed);
}

void write_estimate(FILE *file, const Summary *summary, const Estimate *estimate, bool is_rate) {
  bool is_fraction = estimate->exact && strchr(estimate->exact, '/');
  MARKUP(file, "<b>$</b> <small title=\"$\">$</small>", estimate_text(summary, estimate, is_rate).text,
         is_fraction ? estimate->exact : "95% interval",
         is_fraction ? estimate->exact : margin_text(summary, estimate, is_rate).text);
}

static const char *class_of_ending(const Summary *summary, int32_t ending) {
  int32_t teams = summary->roster.teams.count;
  return ending < teams ? tint_class(ending) : ending_class(ending - teams);
}

static void write_ending(FILE *file, const Summary *summary, int32_t index) {
  const EndingSummary *ending = &summary->endings[index];
  char *label = ending_label(summary, index);
  MARKUP(file, "<div class=\"ending $$\"><h3>$</h3><p class=\"big\">", class_of_ending(summary, index),
         index < summary->roster.teams.count ? "" : " minor", label);
  free(label);
  write_estimate(file, summary, &ending->probability, true);
  fputs("</p><p class=\"muted\">", file);
  if (ending->has_example) write_seed(file, "typical:", ending->seed);
  fputs("</p></div>\n", file);
}

static void write_outcome(FILE *file, const Summary *summary) {
  fputs("<section class=\"card\" id=\"outcome\"><h2>Outcome</h2>\n<div class=\"endings\">\n", file);
  for (int32_t i = 0; i < summary->ending_count; i++)
    if (ending_matters(summary, i)) write_ending(file, summary, i);
  fputs("</div>\n<div class=\"shares\">", file);
  for (int32_t i = 0; i <= summary->ending_count; i++) {
    double share = i < summary->ending_count ? summary->endings[i].probability.value : summary->error_rate.value;
    if (share > 0 && (i < summary->ending_count || !summary->roster.given))
      fprintf(file, "<span class=\"%s\" style=\"width:%.2f%%\"></span>", class_of_ending(summary, i), 100 * share);
  }
  fputs("</div>\n</section>\n", file);
}

/* The distributions that get a card. */
typedef struct {
  char *title;
  const Spread *spread;
  int32_t team; /* whose hit points they are, or SK_NONE */
  bool is_bool;
} Picture;

static int32_t list_pictures(const Summary *summary, Picture *pictures) {
  const Roster *roster = &summary->roster;
  int32_t count = 0;
  if (summary->fought || summary->rounds.count > 1)
    pictures[count++] = (Picture){format_text("Rounds"), &summary->rounds, SK_NONE, false};
  for (int32_t i = 0; i < roster->measures.count; i++) {
    const Member *measure = &roster->measures.members[i];
    if (summary->measures[i].count > 0)
      pictures[count++] = (Picture){format_text("%s", measure->name), &summary->measures[i], SK_NONE, measure->is_bool};
  }
  for (int32_t i = 0; i < roster->units.count; i++) {
    const Member *unit = &roster->units.members[i];
    const Spread *hp = &summary->units[i].figures[FIGURE_HP];
    if (hp->count > 1) pictures[count++] = (Picture){format_text("%s's hit points", unit->name), hp, unit->team, false};
  }
  return count;
}

static void write_picture(FILE *file, const Summary *summary, const Picture *picture, ChartSize size) {
  const Estimate *mean = &picture->spread->mean;
  MARKUP(file, "<section class=\"card spread $\"><h2>$ <span>", tint_class(picture->team), picture->title);
  fputs(picture->is_bool ? "how often it is true</span></h2><p class=\"big\">" : "mean ", file);
  write_estimate(file, summary, mean, picture->is_bool);
  if (picture->is_bool) {
    fprintf(file, "</p><div class=\"shares\"><span style=\"width:%.2f%%\"></span></div>", 100 * mean->value);
  } else {
    fputs("</span></h2>\n", file);
    chart_histogram(file, summary, picture->title, picture->spread, picture->team != SK_NONE, size);
  }
  fputs("</section>\n", file);
}

/* The cards come two to a row, and one that is left over takes a whole row. */
static void write_pictures(FILE *file, const Summary *summary) {
  Picture *pictures =
      must_allocate((size_t)summary->roster.measures.count + (size_t)summary->roster.units.count + 1, sizeof *pictures);
  int32_t count = list_pictures(summary, pictures);
  fputs("<div class=\"cards\">\n", file);
  if (summary->fought) write_outcome(file, summary);
  for (int32_t i = 0; i < count; i++) {
    bool is_left_over = i == count - 1 && (count + summary->fought) % 2 == 1;
    write_picture(file, summary, &pictures[i], is_left_over ? CHART_FULL : CHART_HALF);
    free(pictures[i].title);
  }
  fputs("</div>\n", file);
  free(pictures);
}

void write_meter(FILE *file, const char *text, const char *detail, double value, double most) {
  fprintf(file, "<td class=\"meter\" data-value=\"%.9g\" style=\"--share:%.1f%%\"", value,
          most > 0 ? 100 * fmin(value / most, 1) : 0);
  MARKUP(file, " title=\"$\">$</td>", detail, text);
}

void write_estimate_meter(FILE *file, const Summary *summary, const Estimate *estimate, bool is_rate, double most) {
  Phrase text = is_rate ? rate_text(summary, estimate->value) : column_text(estimate->value, 1);
  write_meter(file, text.text, estimate->exact ? estimate->exact : margin_text(summary, estimate, is_rate).text,
              estimate->value, most);
}

static void write_units(FILE *file, const Summary *summary) {
  static const char *const headings[FIGURE_COUNT] = {"Hit points left", "Damage dealt", "Damage taken", "Healing given",
                                                     "Healing received"};
  const Members *units = &summary->roster.units;
  double most[FIGURE_COUNT] = {[FIGURE_HP] = 1};
  for (int32_t i = 0; i < units->count; i++)
    for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
      most[figure] = fmax(most[figure], summary->units[i].figures[figure].mean.value);
  fputs("<section class=\"card\" id=\"units\"><h2>Units <span>in an average battle</span></h2>\n"
        "<div class=\"scroll\"><table><thead><tr><th>Unit</th><th>Team</th><th>Survives</th>",
        file);
  for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
    if (most[figure] > 0) MARKUP(file, "<th>$</th>", headings[figure]);
  fputs("</tr></thead><tbody>\n", file);
  for (int32_t i = 0; i < units->count; i++) {
    const Member *member = &units->members[i];
    MARKUP(file, "<tr class=\"$\"><td class=\"name\">$", tint_class(member->team), member->name);
    if (member->is_summoned)
      MARKUP(file, " <small>$ summoned</small>", column_text(summary->units[i].count.value, 2).text);
    MARKUP(file, "</td><td class=\"muted\">$</td>", summary->roster.teams.members[member->team].name);
    write_estimate_meter(file, summary, &summary->units[i].survival, true, 1);
    for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
      if (most[figure] > 0)
        write_estimate_meter(file, summary, &summary->units[i].figures[figure].mean, false,
                             figure == FIGURE_HP && !member->is_summoned ? member->max_hp : most[figure]);
    fputs("</tr>\n", file);
  }
  fputs("</tbody></table></div></section>\n", file);
}

typedef struct {
  double casts, damage, damage_per_cast;
} SkillFigures;

static SkillFigures figures_of(const Summary *summary, const SkillSummary *skill) {
  double casts = (double)skill->totals.casts, damage = (double)skill->totals.damage;
  return (SkillFigures){per_battle(summary, casts), per_battle(summary, damage), casts > 0 ? damage / casts : 0};
}

static void write_skill(FILE *file, const Summary *summary, const SkillSummary *skill, SkillFigures most) {
  SkillFigures figures = figures_of(summary, skill);
  MARKUP(file, "<tr><td class=\"name\">$</td>", skill->name);
  write_meter(file, column_text(figures.casts, 2).text, "", figures.casts, most.casts);
  write_estimate_meter(file, summary, &skill->success, true, 1);
  write_meter(file, column_text(figures.damage, 1).text, "", figures.damage, most.damage);
  write_meter(file, column_text(figures.damage_per_cast, 1).text, "", figures.damage_per_cast, most.damage_per_cast);
  MARKUP(file, "<td class=\"muted\">$</td></tr>\n", skill->usual_refusal ? sk_reason_text(skill->usual_refusal) : "");
}

static void write_skills(FILE *file, const Summary *summary) {
  const SkillSummary *end = summary->skills + summary->skill_count;
  fputs("<section class=\"card tint-accent\" id=\"skills\"><h2>Skills <span>in an average battle</span></h2>\n", file);
  SkillFigures most = {0};
  for (const SkillSummary *skill = summary->skills; skill < end; skill++) {
    SkillFigures figures = figures_of(summary, skill);
    most = (SkillFigures){fmax(most.casts, figures.casts), fmax(most.damage, figures.damage),
                          fmax(most.damage_per_cast, figures.damage_per_cast)};
    if (skill->totals.casts > 0) continue;
    char *reason = never_cast_reason(skill);
    MARKUP(file, "<p class=\"notice tint-warning\"><b>$</b> was known but never cast: $.</p>\n", skill->name, reason);
    free(reason);
  }
  if (most.casts > 0) {
    fputs("<div class=\"scroll\"><table><thead><tr><th>Skill</th><th>Casts</th><th>Succeeds</th><th>Damage</th>"
          "<th>Damage per cast</th><th>Most often refused</th></tr></thead><tbody>\n",
          file);
    for (const SkillSummary *skill = summary->skills; skill < end; skill++)
      if (skill->totals.casts > 0) write_skill(file, summary, skill, most);
    fputs("</tbody></table></div>", file);
  }
  fputs("</section>\n", file);
}

void write_error_card(FILE *file, const Summary *summary, const char *where) {
  if (summary->error_count == 0) return;
  MARKUP(file, "<section class=\"card\" id=\"errors\"><h2>Run-time errors <span>$</span></h2>\n", where);
  for (const ErrorSummary *error = summary->errors; error < summary->errors + summary->error_count; error++) {
    char *frequency = error_frequency(summary, error);
    char *place = error->line > 0 ? format_text("%s:%d:%d: ", error->file, error->line, error->column) : NULL;
    MARKUP(file, "<p class=\"notice tint-error\">$<b>$</b>. $", place ? place : "", error->message, frequency);
    if (summary->sampled) write_seed(file, " Watch it with", error->seed);
    fputs("</p>\n", file);
    free(frequency);
    free(place);
  }
  fputs("</section>\n", file);
}

static void write_given(FILE *file, const Summary *summary) {
  MARKUP(file, "<p class=\"notice tint-accent\" id=\"given\"><code>$</code> is true in ", summary->roster.given);
  write_estimate(file, summary, &summary->given, true);
  fputs(has_rates(summary) ? " of battles. All that follows is of those.</p>\n"
                           : " of battles, which leaves nothing to report.</p>\n",
        file);
}

void write_summary_cards(FILE *file, const Summary *summary) {
  if (summary->roster.given) write_given(file, summary);
  if (summary->rounds.count == 0) return;
  if (summary->counsel) write_counsel_cards(file, summary);
  write_pictures(file, summary);
  write_fights_card(file, summary);
  if (summary->roster.units.count > 0) write_units(file, summary);
  if (summary->skill_count > 0) write_skills(file, summary);
  write_statuses_card(file, summary);
}
