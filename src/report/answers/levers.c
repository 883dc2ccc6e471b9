/* The ranking of levers, in each form. */
#include "report/answers/levers.h"

#include "report/formats/csv.h"
#include "report/formats/json.h"
#include "report/formats/markup.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_COLUMNS = 24 };

typedef enum { GROUP_REAL, GROUP_NOISE, GROUP_STILL, GROUP_STUCK, GROUP_COUNT } Group;

static const char *const GROUP_TITLES[GROUP_COUNT] = {"Levers", "Within noise, among so many", "No effect",
                                                      "Could not be played when raised"};

static double effect_of(const Lever *lever) { return lever->contrast.has_after ? contrast_shift(&lever->contrast) : 0; }

static Group group_of(const Lever *lever) {
  if (!lever->contrast.has_after) return GROUP_STUCK;
  if (lever->contrast.is_real) return GROUP_REAL;
  return effect_of(lever) == 0 && lever->contrast.margin == 0 ? GROUP_STILL : GROUP_NOISE;
}

static bool has_group(const LeverReport *report, Group group) {
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++)
    if (group_of(lever) == group) return true;
  return false;
}

static int by_effect(const void *left, const void *right) {
  /* Effects that are equal but for rounding go by name. */
  const float one = (float)fabs(effect_of(left)), other = (float)fabs(effect_of(right));
  return one != other ? (one > other ? -1 : 1) : strcmp(((const Lever *)left)->name, ((const Lever *)right)->name);
}

void rank_levers(LeverReport *report) {
  Contrast **contrasts = must_allocate((size_t)report->count, sizeof *contrasts);
  for (int32_t i = 0; i < report->count; i++) contrasts[i] = &report->levers[i].contrast;
  judge_contrasts(contrasts, report->count);
  free((void *)contrasts);
  qsort(report->levers, (size_t)report->count, sizeof(Lever), by_effect);
}

static bool is_all_exact(const LeverReport *report) {
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++)
    if (!lever->is_exact && lever->contrast.has_after) return false;
  return report->own.is_exact;
}

/* ---- Words ---- */

static char *method_of(const LeverReport *report) {
  const char *ending = report->interrupted ? "; interrupted" : "";
  if (is_all_exact(report)) return format_text("exact odds%s%s", report->conditions, ending);
  return format_text("%s battle%s for each on the same seeds, seed %s%s%s", count_text(report->runs).text,
                     plural((int64_t)report->runs), seed_text(report->seed).text, report->conditions, ending);
}

static char *question_of(const LeverReport *report) {
  if (!reading_exists(&report->own)) return format_text("what moves %s", report->figure);
  return format_text("what moves %s from %s", report->figure,
                     figure_text(report->own.value, report->is_rate, report->own.is_exact).text);
}

static char *names_in(const LeverReport *report, Group group) {
  TextBuilder names;
  builder_start(&names);
  int32_t count = 0;
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++)
    if (group_of(lever) == group) fprintf(names.file, "%s%s", count++ ? ", " : "", lever->name);
  return builder_finish(&names);
}

static const char NO_LEVERS[] = "The encounter reaches no const and no numeric property.";

/* ---- Text ---- */

static void add_bar(Table *table, const Lever *lever, double largest) {
  TextBuilder bar;
  builder_start(&bar);
  if (lever->contrast.is_real && largest > 0)
    terminal_repeat(&(Terminal){.file = bar.file}, STYLE_PLAIN, "█",
                    lround(BAR_COLUMNS * fabs(effect_of(lever)) / largest));
  char *text = builder_finish(&bar);
  table_cell(table, team_style(effect_of(lever) < 0), "%s", text);
  free(text);
}

static void print_table(const Terminal *terminal, const LeverReport *report, Group group) {
  Table *table = table_new();
  table_column(table, "number", ALIGN_LEFT);
  table_column(table, "from", ALIGN_RIGHT);
  table_column(table, "to", ALIGN_RIGHT);
  table_column(table, "effect", ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++) {
    if (group_of(lever) != group) continue;
    table_cell(table, STYLE_PLAIN, "%s", lever->name);
    table_cell(table, STYLE_PLAIN, "%s", lever->label);
    table_cell(table, STYLE_PLAIN, "%s", lever->raised_label);
    table_cell(table, STYLE_BOLD, "%s", difference_text(effect_of(lever), report->is_rate, lever->is_exact).text);
    table_cell(table, STYLE_DIM, "%s", noise_text(lever->contrast.margin, report->is_rate).text);
    add_bar(table, lever, fabs(effect_of(report->levers)));
  }
  table_finish(table, terminal, 2);
}

static void print_names(const Terminal *terminal, const LeverReport *report, Group group) {
  int32_t column = 0;
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++) {
    if (group_of(lever) != group) continue;
    if (column > 0 && column + 2 + text_width(lever->name) > terminal->columns) {
      terminal_newline(terminal);
      column = 0;
    }
    terminal_print(terminal, STYLE_PLAIN, "  %s", lever->name);
    column += 2 + text_width(lever->name);
  }
  terminal_newline(terminal);
}

static void print_levers(const Terminal *terminal, const void *answer) {
  const LeverReport *report = answer;
  char *question = question_of(report), *method = method_of(report);
  terminal_print(terminal, STYLE_BOLD, "%s: %s", report->encounter, question);
  terminal_print(terminal, STYLE_DIM, "; %s\n", method);
  free(method);
  free(question);
  if (report->count == 0 && !report->interrupted) terminal_print(terminal, STYLE_PLAIN, "\n%s\n", NO_LEVERS);
  for (Group group = 0; group < GROUP_COUNT; group++) {
    if (!has_group(report, group)) continue;
    terminal_print(terminal, STYLE_BOLD, "\n%s\n", GROUP_TITLES[group]);
    (group <= GROUP_NOISE ? print_table : print_names)(terminal, report, group);
  }
}

/* ---- Data ---- */

static json_t *levers_json(const void *answer) {
  const LeverReport *report = answer;
  json_t *levers = must_exist(json_array()), *unplayable = must_exist(json_array());
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++) {
    if (group_of(lever) == GROUP_STUCK)
      json_push(unplayable, json_text(lever->name));
    else
      json_push(levers,
                json_pack("{sososososo sb}", "name", json_text(lever->name), "value", json_number(lever->value),
                          "raised", json_number(lever->raised), "effect", json_number(effect_of(lever)), "margin",
                          json_number(lever->contrast.margin), "within_noise", !lever->contrast.is_real));
  }
  json_t *object = must_exist(json_pack("{sososo ss}", "encounter", json_text(report->encounter), "figure",
                                        json_text(report->figure), "value",
                                        json_number_if(report->own.value, reading_exists(&report->own)), "method",
                                        is_all_exact(report) ? "exact" : "sampled"));
  if (!is_all_exact(report)) {
    json_put(object, "runs", json_integer((json_int_t)report->runs));
    json_put(object, "seed", json_seed(report->seed));
  }
  json_put(object, "levers", levers);
  json_put(object, "unplayable", unplayable);
  if (report->interrupted) json_put(object, "interrupted", json_true());
  return object;
}

static void write_levers_csv(FILE *file, const void *answer) {
  const LeverReport *report = answer;
  fputs("name,value,raised,effect,margin,within_noise\n", file);
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++) {
    const bool was_played = group_of(lever) != GROUP_STUCK;
    csv_text(file, lever->name, "");
    csv_number(file, lever->value, true);
    csv_number(file, lever->raised, true);
    csv_number(file, effect_of(lever), was_played);
    csv_number(file, lever->contrast.margin, was_played);
    fprintf(file, ",%s\n", !was_played ? "" : lever->contrast.is_real ? "false" : "true");
  }
}

/* ---- The page ---- */

static void write_table(FILE *file, const LeverReport *report, Group group) {
  double reach = 0;
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++)
    reach = fmax(reach, fabs(effect_of(lever)) + lever->contrast.margin);
  begin_table_card(file, GROUP_TITLES[group], report->is_rate ? "effects in points of percentage" : "",
                   (const char *const[]){"number", ">from", ">to", ">effect", "", NULL});
  for (const Lever *lever = report->levers; lever < report->levers + report->count; lever++) {
    const double effect = effect_of(lever), margin = lever->contrast.margin;
    if (group_of(lever) != group) continue;
    MARKUP(file, "<tr><td>$</td>", lever->name);
    write_number_cell(file, lever->label, "");
    write_number_cell(file, lever->raised_label, "");
    write_number_cell(file, difference_text(effect, report->is_rate, lever->is_exact).text,
                      noise_text(margin, report->is_rate).text);
    const Track track = begin_track(file, -reach, reach, group == GROUP_REAL ? tint_class(effect < 0) : "tint-draw");
    track_stretch(&track, "bar", 0, effect);
    if (margin > 0) track_stretch(&track, "noise", effect - margin, effect + margin);
    track_mark(&track, "zero", 0);
    end_track(&track, "", "");
    fputs("</tr>\n", file);
  }
  end_table(file);
  fputs("</section>\n", file);
}

static void write_names(FILE *file, const LeverReport *report, Group group) {
  char *names = names_in(report, group);
  MARKUP(file, "<section class=\"card\"><h2>$</h2><p>$</p></section>\n", GROUP_TITLES[group], names);
  free(names);
}

static void write_levers_page(FILE *file, const void *answer) {
  const LeverReport *report = answer;
  char *question = question_of(report), *method = method_of(report);
  char *title = format_text("%s: %s", report->encounter, question);
  begin_answer_page(file, "Levers", title, method);
  free(title);
  free(method);
  free(question);
  if (report->count == 0 && !report->interrupted) MARKUP(file, "<p class=\"notice tint-warning\">$</p>\n", NO_LEVERS);
  for (Group group = 0; group < GROUP_COUNT; group++)
    if (has_group(report, group)) (group <= GROUP_NOISE ? write_table : write_names)(file, report, group);
  end_answer_page(file, is_all_exact(report) ? "Each number was raised alone."
                                             : "Each number was raised alone. Each ± is a 95% interval.");
}

const Forms LEVER_FORMS = {print_levers, levers_json, write_levers_csv, write_levers_page};
