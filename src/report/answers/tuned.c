/* The report of a tuning, in each form. */
#include "report/answers/tuned.h"

#include "report/formats/csv.h"
#include "report/formats/json.h"
#include "report/formats/markup.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  char text[SWEEP_LABEL_SIZE];
} Label;

/* Takes a sentence, for the terminal or the page. */
typedef void (*Remark)(const void *to, const char *sentence);

static double setting_of(const TuningReport *report, int32_t dial) {
  return report->problem.dials[dial].values[report->solution.point.at[dial]];
}

bool is_changed(const TuningReport *report, int32_t dial) {
  const double own = report->problem.dials[dial].own;
  return !report->numbers[dial].own_label || fabs(setting_of(report, dial) - own) > 1e-14 * fabs(own);
}

static bool is_exact(const TuningReport *report) {
  for (int32_t i = 0; i < report->problem.goal_count; i++)
    if (!report->solution.readings[i].is_exact) return false;
  return true;
}

static Interval interval_of(const TuningReport *report, int32_t goal) {
  return reading_interval(&report->solution.readings[goal], report->problem.goals[goal].is_rate, 1.96);
}

/* ---- Words ---- */

static Label label_at(const TuningReport *report, int32_t dial, int32_t position) {
  Label label;
  sweep_label(&report->numbers[dial].sweep, position, label.text);
  return label;
}

static Label bound_label(const TuningReport *report, int32_t dial, int32_t way) {
  return label_at(report, dial, way < 0 ? 0 : report->problem.dials[dial].count - 1);
}

static const char *own_label(const TuningReport *report, int32_t dial) {
  return report->numbers[dial].own_label ? report->numbers[dial].own_label : "?";
}

static Phrase reading_text(const Goal *goal, const Reading *reading) {
  return reading_exists(reading) ? figure_text(reading->value, goal->is_rate, reading->is_exact) : (Phrase){"none"};
}

static Phrase margin_of(const TuningReport *report, int32_t goal) {
  const Interval known = interval_of(report, goal);
  return noise_text((known.high - known.low) / 2, report->problem.goals[goal].is_rate);
}

static bool is_goal_met(const TuningReport *report, int32_t goal) {
  return report->solution.verdicts[goal] == GOAL_MET && !report->solution.is_stopped;
}

static const char *verdict_of(const TuningReport *report, int32_t goal) {
  static const char *const words[] = {"met", "too low", "too high", "too close to tell"};
  if (report->solution.is_stopped) return "unconfirmed";
  return report->problem.goals[goal].is_target ? "nearest" : words[report->solution.verdicts[goal]];
}

static bool is_missed(const TuningReport *report) {
  for (int32_t i = 0; i < report->problem.goal_count; i++)
    if (report->solution.verdicts[i] == GOAL_BELOW || report->solution.verdicts[i] == GOAL_ABOVE) return true;
  return false;
}

static const char *headline_of(const TuningReport *report) {
  const Solution *solution = &report->solution;
  if (solution->is_stopped) return "Interrupted. These are the best settings so far.";
  if (!solution->is_met) {
    if (!is_missed(report)) return "The goals could not be confirmed. These settings come nearest.";
    return solution->is_thorough ? "The goals cannot be met. These settings come nearest."
                                 : "No settings were found that meet the goals. These come nearest.";
  }
  bool changes = false;
  for (int32_t i = 0; i < report->problem.dial_count; i++) changes |= is_changed(report, i);
  if (!changes) return "The script needs no change.";
  for (int32_t i = 0; i < report->problem.goal_count; i++)
    if (report->problem.goals[i].is_target)
      return solution->is_thorough ? "These settings come nearest." : "These are the nearest settings that were found.";
  return solution->is_thorough ? "These settings meet the goals with the least change."
                               : "These settings meet the goals with the least change that was found.";
}

static char *method_of(const TuningReport *report) {
  const double size = problem_size(&report->problem);
  TextBuilder text;
  builder_start(&text);
  fprintf(text.file, "tried %s of %s setting%s, ", count_text((uint64_t)report->solution.tried).text,
          number_text(size).text, size == 1 ? "" : "s");
  if (is_exact(report))
    fputs("with exact odds", text.file);
  else
    fprintf(text.file, "in %s battles, seed %s", count_text(report->battles).text, seed_text(report->seed).text);
  fputs(report->conditions, text.file);
  return builder_finish(&text);
}

static void make_remark(Remark remark, const void *to, char *sentence) {
  remark(to, sentence);
  free(sentence);
}

static void remark_on_misses(const TuningReport *report, Remark remark, const void *to) {
  const Solution *solution = &report->solution;
  bool has_obstacle = false, has_conflict = false;
  for (int32_t i = 0; i < report->problem.dial_count; i++) {
    const int32_t way = solution->obstacles[i];
    if (way == 0) continue;
    has_obstacle = true;
    make_remark(remark, to,
                format_text("The %s bound of %s, %s, is in the way: widen its --vary.", way < 0 ? "lower" : "upper",
                            report->numbers[i].sweep.name, bound_label(report, i, way).text));
  }
  for (int32_t i = 0; i < report->problem.goal_count && !solution->is_stopped; i++) {
    const char *label = report->goals[i].label;
    if (solution->verdicts[i] == GOAL_MET) continue;
    if (solution->verdicts[i] == GOAL_UNSURE)
      make_remark(remark, to,
                  format_text("%s is within noise of an end of its goal: widen that, or raise --runs.", label));
    else if (solution->is_passed[i] && report->problem.goal_count > 1)
      has_conflict = true;
    else if (solution->is_passed[i])
      make_remark(
          remark, to,
          format_text("The steps take %s right over its goal: take finer ones, or vary another number.", label));
    else if (!has_obstacle)
      make_remark(remark, to, format_text("No bound is in the way of %s: vary another number.", label));
  }
  if (has_conflict)
    remark(to, "The goals pull against each other: take finer steps, vary another number, or loosen one.");
  if (solution->unusable > 0)
    make_remark(remark, to,
                format_text("%d of the settings gave an error or lacked a figure, and %s passed over.",
                            solution->unusable, solution->unusable == 1 ? "was" : "were"));
}

/* ---- Text ---- */

static void print_numbers(const Terminal *terminal, const TuningReport *report) {
  Table *table = table_new();
  table_column(table, "number", ALIGN_LEFT);
  table_column(table, "script", ALIGN_RIGHT);
  table_column(table, "tuned", ALIGN_RIGHT);
  for (int32_t i = 0; i < report->problem.dial_count; i++) {
    table_cell(table, STYLE_PLAIN, "%s", report->numbers[i].sweep.name);
    table_cell(table, STYLE_PLAIN, "%s", own_label(report, i));
    table_cell(table, is_changed(report, i) ? STYLE_BOLD : STYLE_DIM, "%s",
               label_at(report, i, report->solution.point.at[i]).text);
  }
  table_finish(table, terminal, 2);
}

static void print_goals(const Terminal *terminal, const TuningReport *report) {
  Table *table = table_new();
  table_column(table, "figure", ALIGN_LEFT);
  table_column(table, "goal", ALIGN_LEFT);
  table_column(table, "script", ALIGN_RIGHT);
  table_column(table, "tuned", ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  for (int32_t i = 0; i < report->problem.goal_count; i++) {
    const Goal *goal = &report->problem.goals[i];
    table_cell(table, STYLE_PLAIN, "%s", report->goals[i].label);
    table_cell(table, STYLE_PLAIN, "%s", report->goals[i].wanted);
    table_cell(table, STYLE_PLAIN, "%s", reading_text(goal, &report->goals[i].own).text);
    table_cell(table, STYLE_BOLD, "%s", reading_text(goal, &report->solution.readings[i]).text);
    table_cell(table, STYLE_DIM, "%s", margin_of(report, i).text);
    table_cell(table, is_goal_met(report, i) ? STYLE_GOOD : STYLE_BAD, "%s", verdict_of(report, i));
  }
  table_finish(table, terminal, 2);
}

static void print_remark(const void *terminal, const char *sentence) {
  terminal_print(terminal, STYLE_WARNING, "%s\n", sentence);
}

static void print_tuning(const Terminal *terminal, const void *answer) {
  const TuningReport *report = answer;
  char *method = method_of(report);
  terminal_print(terminal, STYLE_BOLD, "%s", report->title);
  terminal_print(terminal, STYLE_DIM, ": %s\n\n", method);
  free(method);
  print_numbers(terminal, report);
  terminal_newline(terminal);
  print_goals(terminal, report);
  terminal_print(terminal, STYLE_BOLD, "\n%s\n", headline_of(report));
  if (*report->flags) terminal_print(terminal, STYLE_ACCENT, "  %s\n", report->flags);
  remark_on_misses(report, print_remark, terminal);
}

/* ---- Data ---- */

static json_t *goal_json(const TuningReport *report, int32_t index) {
  const NamedGoal *named = &report->goals[index];
  const Goal *goal = &report->problem.goals[index];
  const Interval known = interval_of(report, index);
  return json_pack(
      "{soso so sb so sososo}", "encounter", json_text(named->encounter), "figure", json_text(named->figure), "value",
      json_number(known.value), "met", is_goal_met(report, index), "margin", json_number((known.high - known.low) / 2),
      "low", json_number_if(goal->low, isfinite(goal->low)), "high", json_number_if(goal->high, isfinite(goal->high)),
      "script", json_number_if(named->own.value, reading_exists(&named->own)));
}

static json_t *tuning_json(const void *answer) {
  const TuningReport *report = answer;
  const Solution *solution = &report->solution;
  json_t *settings = must_exist(json_object()), *goals = must_exist(json_array()), *bounds = must_exist(json_array());
  for (int32_t i = 0; i < report->problem.dial_count; i++) {
    const char *name = report->numbers[i].sweep.name;
    json_put(settings, name, json_number(setting_of(report, i)));
    if (solution->obstacles[i] != 0)
      json_push(bounds,
                json_pack("{soss}", "name", json_text(name), "bound", solution->obstacles[i] < 0 ? "lower" : "upper"));
  }
  for (int32_t i = 0; i < report->problem.goal_count; i++) json_push(goals, goal_json(report, i));
  json_t *object = must_exist(json_pack("{sb so ss so so si sb sI so}", "met", solution->is_met, "settings", settings,
                                        "method", is_exact(report) ? "exact" : "sampled", "goals", goals, "in_the_way",
                                        bounds, "tried", solution->tried, "thorough", solution->is_thorough, "battles",
                                        (json_int_t)report->battles, "seed", json_seed(report->seed)));
  if (solution->is_stopped) json_put(object, "interrupted", json_true());
  return object;
}

/* One row, with columns like those of a sweep. */
static void write_tuning_csv(FILE *file, const void *answer) {
  const TuningReport *report = answer;
  for (int32_t i = 0; i < report->problem.dial_count + report->problem.goal_count; i++) {
    const int32_t goal = i - report->problem.dial_count;
    csv_text(file, goal < 0 ? report->numbers[i].sweep.name : report->goals[goal].label, "");
    fputc(',', file);
  }
  fputs("method,met\n", file);
  for (int32_t i = 0; i < report->problem.dial_count; i++) fprintf(file, "%.15g,", setting_of(report, i));
  for (int32_t i = 0; i < report->problem.goal_count; i++) fprintf(file, "%.15g,", interval_of(report, i).value);
  fprintf(file, "%s,%s\n", is_exact(report) ? "exact" : "sampled", report->solution.is_met ? "true" : "false");
}

/* ---- The page ---- */

static void write_number_row(FILE *file, const TuningReport *report, int32_t index) {
  const Dial *dial = &report->problem.dials[index];
  const double setting = setting_of(report, index);
  MARKUP(file, "<tr><td>$</td>", report->numbers[index].sweep.name);
  write_number_cell(file, own_label(report, index), "");
  write_number_cell(file, label_at(report, index, report->solution.point.at[index]).text, "");
  const char *tint = report->solution.obstacles[index] ? "tint-error"
                     : is_changed(report, index)       ? "tint-accent"
                                                       : "tint-draw";
  const Track track = begin_track(file, dial->values[0], dial->values[dial->count - 1], tint);
  if (report->numbers[index].own_label) {
    track_stretch(&track, "shift", dial->own, setting);
    track_mark(&track, "before", dial->own);
  }
  track_mark(&track, "after", setting);
  end_track(&track, bound_label(report, index, -1).text, bound_label(report, index, 1).text);
  fputs("</tr>\n", file);
}

static void write_goal_track(FILE *file, const Goal *goal, double before, double after, const char *tint) {
  double low = fmin(before, after), high = fmax(before, after);
  for (int32_t i = 0; i < 2; i++) {
    const double end = i ? goal->high : goal->low;
    if (isinf(end)) continue;
    low = fmin(low, end);
    high = fmax(high, end);
  }
  const double step = round_step(high > low ? (high - low) / 4 : goal_scale(goal) / 10);
  low = fmax(step * (round(low / step) - 1), goal->is_rate ? 0 : -INFINITY);
  high = fmin(step * (round(high / step) + 1), goal->is_rate ? 1 : INFINITY);
  const Track track = begin_track(file, low, high, tint);
  track_stretch(&track, "wanted", goal->low, goal->high);
  track_stretch(&track, "shift", before, after);
  track_mark(&track, "before", before);
  track_mark(&track, "after", after);
  end_track(&track, figure_text(low, goal->is_rate, false).text, figure_text(high, goal->is_rate, false).text);
}

static void write_goal_row(FILE *file, const TuningReport *report, int32_t index) {
  const NamedGoal *named = &report->goals[index];
  const Goal *goal = &report->problem.goals[index];
  const Reading *reading = &report->solution.readings[index];
  const char *tint = is_goal_met(report, index) ? "tint-good" : "tint-error";
  MARKUP(file, "<tr><td>$</td><td>$</td>", named->label, named->wanted);
  write_number_cell(file, reading_text(goal, &named->own).text, "");
  write_number_cell(file, reading_text(goal, reading).text, margin_of(report, index).text);
  MARKUP(file, "<td class=\"verdict $\">$</td>", tint, verdict_of(report, index));
  write_goal_track(file, goal, (reading_exists(&named->own) ? &named->own : reading)->value, reading->value, tint);
  fputs("</tr>\n", file);
}

static void write_remark(const void *to, const char *sentence) {
  MARKUP(*(FILE *const *)to, "<p class=\"notice tint-warning\">$</p>\n", sentence);
}

static void write_tuning_page(FILE *file, const void *answer) {
  const TuningReport *report = answer;
  char *method = method_of(report);
  begin_answer_page(file, "Tuning", report->title, method);
  free(method);
  MARKUP(file, "<section class=\"card still $\" id=\"answer\"><h2 class=\"verdict\">$</h2>\n",
         report->solution.is_met ? "tint-good" : "tint-error", headline_of(report));
  if (*report->flags) MARKUP(file, "<p><code>$</code></p>\n", report->flags);
  remark_on_misses(report, write_remark, (const void *)&file);
  fputs("</section>\n", file);
  begin_table_card(file, "Numbers", "", (const char *const[]){"number", ">script", ">tuned", "", NULL});
  for (int32_t i = 0; i < report->problem.dial_count; i++) write_number_row(file, report, i);
  end_table(file);
  fputs("</section>\n", file);
  begin_table_card(file, "Goals", "",
                   (const char *const[]){"figure", "goal", ">script", ">tuned", "verdict", "", NULL});
  for (int32_t i = 0; i < report->problem.goal_count; i++) write_goal_row(file, report, i);
  end_table(file);
  fputs("</section>\n", file);
  end_answer_page(file, is_exact(report) ? "A ring is the script, a dot the tuning, and a band the goal."
                                         : "A ring is the script, a dot the tuning, and a band the goal. "
                                           "Each ± is a 95% interval.");
}

const Forms TUNING_FORMS = {print_tuning, tuning_json, write_tuning_csv, write_tuning_page};
