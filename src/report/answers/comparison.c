/* The report of `compare`, in each form. */
#include "report/answers/comparison.h"

#include "report/formats/csv.h"
#include "report/formats/json.h"
#include "report/formats/markup.h"
#include "report/formats/table.h"

#include <math.h>
#include <stdlib.h>

static bool is_only_in(const ComparedFigure *figure, bool is_new) {
  return figure->contrast.has_after == is_new && figure->contrast.has_before != is_new;
}

/* ---- Words ---- */

static char *method_of(const PatchReport *report) {
  return format_text("%s battle%s of each encounter on the same seeds, seed %s%s%s", count_text(report->runs).text,
                     plural((int64_t)report->runs), seed_text(report->seed).text, report->conditions,
                     report->interrupted ? "; interrupted" : "");
}

static int32_t moved_count(const ComparedEncounter *encounter) {
  int32_t moved = 0;
  for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++)
    moved += figure->contrast.is_real;
  return moved;
}

static char *tally_of(const PatchReport *report, const ComparedEncounter *encounter) {
  int32_t compared = 0;
  for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++)
    compared += is_compared(&figure->contrast);
  TextBuilder text;
  builder_start(&text);
  if (moved_count(encounter) > 0)
    fprintf(text.file, "%d of %d figures moved", moved_count(encounter), compared);
  else
    fprintf(text.file, "none of %d figures moved by more than noise", compared);
  if (encounter->runs < report->runs) fprintf(text.file, " in the %s battles so far", count_text(encounter->runs).text);
  return builder_finish(&text);
}

static json_t *figures_only_in(const ComparedEncounter *encounter, bool is_new) {
  json_t *names = must_exist(json_array());
  for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++)
    if (is_only_in(figure, is_new)) json_push(names, json_text(figure->name));
  return names;
}

/* "Only in new.skill: a, b", or NULL if there are no names. Takes them over. */
static char *only_in(const char *file, json_t *names) {
  TextBuilder text;
  builder_start(&text);
  fprintf(text.file, "Only in %s:", file);
  const size_t count = json_array_size(names);
  for (size_t i = 0; i < count; i++)
    fprintf(text.file, "%s %s", i ? "," : "", json_string_value(json_array_get(names, i)));
  json_decref(names);
  char *sentence = builder_finish(&text);
  if (count > 0) return sentence;
  free(sentence);
  return NULL;
}

/* What one side has and the other lacks: the figures of an encounter or, with NULL, the encounters. */
static char *lone_names(const PatchReport *report, const ComparedEncounter *encounter, bool is_new) {
  return only_in(is_new ? report->new_file : report->old_file,
                 encounter ? figures_only_in(encounter, is_new)
                           : json_deep_copy(is_new ? report->added : report->removed));
}

/* ---- Text ---- */

static void print_lone_names(const Terminal *terminal, const PatchReport *report, const ComparedEncounter *encounter) {
  for (int32_t is_new = 0; is_new < 2; is_new++) {
    char *sentence = lone_names(report, encounter, is_new);
    if (sentence) terminal_print(terminal, STYLE_DIM, encounter ? "  %s\n" : "\n%s\n", sentence);
    free(sentence);
  }
}

static void print_changes(const Terminal *terminal, const ComparedEncounter *encounter) {
  Table *table = table_new();
  table_column(table, "figure", ALIGN_LEFT);
  table_column(table, "old", ALIGN_RIGHT);
  table_column(table, "new", ALIGN_RIGHT);
  table_column(table, "change", ALIGN_RIGHT);
  table_column(table, "", ALIGN_LEFT);
  for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++) {
    const Contrast *contrast = &figure->contrast;
    if (!contrast->is_real) continue;
    table_cell(table, STYLE_PLAIN, "%s", figure->name);
    table_cell(table, STYLE_PLAIN, "%s", figure_text(contrast->before, figure->is_rate, false).text);
    table_cell(table, STYLE_PLAIN, "%s", figure_text(contrast->after, figure->is_rate, false).text);
    table_cell(table, STYLE_BOLD, "%s", difference_text(contrast_shift(contrast), figure->is_rate, false).text);
    table_cell(table, STYLE_DIM, "%s", noise_text(contrast->margin, figure->is_rate).text);
  }
  table_finish(table, terminal, 2);
}

static void print_comparison(const Terminal *terminal, const void *answer) {
  const PatchReport *report = answer;
  char *method = method_of(report);
  terminal_print(terminal, STYLE_BOLD, "%s → %s", report->old_file, report->new_file);
  terminal_print(terminal, STYLE_DIM, ": %s\n", method);
  free(method);
  for (const ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++) {
    char *tally = tally_of(report, encounter);
    terminal_print(terminal, STYLE_BOLD, "\n%s", encounter->name);
    terminal_print(terminal, STYLE_PLAIN, ": %s\n", tally);
    free(tally);
    print_changes(terminal, encounter);
    print_lone_names(terminal, report, encounter);
  }
  print_lone_names(terminal, report, NULL);
}

/* ---- Data ---- */

static json_t *encounter_json(const ComparedEncounter *encounter) {
  json_t *changes = must_exist(json_array());
  for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++) {
    const Contrast *contrast = &figure->contrast;
    if (!contrast->is_real) continue;
    json_push(changes, json_pack("{sosososo}", "figure", json_text(figure->name), "old", json_number(contrast->before),
                                 "new", json_number(contrast->after), "margin", json_number(contrast->margin)));
  }
  return json_pack("{sosIsososo}", "name", json_text(encounter->name), "runs", (json_int_t)encounter->runs, "changes",
                   changes, "removed", figures_only_in(encounter, false), "added", figures_only_in(encounter, true));
}

static json_t *comparison_json(const void *answer) {
  const PatchReport *report = answer;
  json_t *encounters = must_exist(json_array());
  for (const ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++)
    json_push(encounters, encounter_json(encounter));
  json_t *object = must_exist(json_pack("{sIsosososo}", "runs", (json_int_t)report->runs, "seed",
                                        json_seed(report->seed), "encounters", encounters, "removed",
                                        json_deep_copy(report->removed), "added", json_deep_copy(report->added)));
  if (report->interrupted) json_put(object, "interrupted", json_true());
  return object;
}

static void write_comparison_csv(FILE *file, const void *answer) {
  const PatchReport *report = answer;
  fputs("encounter,figure,old,new,change,margin\n", file);
  for (const ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++) {
    for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++) {
      const Contrast *contrast = &figure->contrast;
      if (!contrast->is_real) continue;
      csv_text(file, encounter->name, "");
      fputc(',', file);
      csv_text(file, figure->name, "");
      fprintf(file, ",%.15g,%.15g,%.15g,%.15g\n", contrast->before, contrast->after, contrast_shift(contrast),
              contrast->margin);
    }
  }
}

/* ---- The page ---- */

static void write_figure_row(FILE *file, const ComparedFigure *figure) {
  const Contrast *contrast = &figure->contrast;
  const bool is_rate = figure->is_rate;
  MARKUP(file, "<tr><td>$</td>", figure->name);
  write_number_cell(file, figure_text(contrast->before, is_rate, false).text, "");
  write_number_cell(file, figure_text(contrast->after, is_rate, false).text, "");
  write_number_cell(file, difference_text(contrast_shift(contrast), is_rate, false).text,
                    noise_text(contrast->margin, is_rate).text);
  const double least = fmin(contrast->before, contrast->after), greatest = fmax(contrast->before, contrast->after);
  const double low = least < 0 ? -round_step(-least) : 0, high = is_rate ? 1 : greatest > 0 ? round_step(greatest) : 0;
  const Track track = begin_track(file, low, high, tint_class(contrast_shift(contrast) < 0));
  track_stretch(&track, "shift", contrast->before, contrast->after);
  track_mark(&track, "before", contrast->before);
  track_mark(&track, "after", contrast->after);
  end_track(&track, figure_text(low, is_rate, false).text, figure_text(high, is_rate, false).text);
  fputs("</tr>\n", file);
}

static void write_lone_names(FILE *file, const PatchReport *report, const ComparedEncounter *encounter) {
  for (int32_t is_new = 0; is_new < 2; is_new++) {
    char *sentence = lone_names(report, encounter, is_new);
    if (sentence) MARKUP(file, "<p class=\"notice tint-warning\">$</p>\n", sentence);
    free(sentence);
  }
}

static void write_encounter_card(FILE *file, const PatchReport *report, const ComparedEncounter *encounter) {
  char *tally = tally_of(report, encounter);
  if (moved_count(encounter) > 0) {
    begin_table_card(file, encounter->name, tally,
                     (const char *const[]){"figure", ">old", ">new", ">change", "", NULL});
    for (const ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++)
      if (figure->contrast.is_real) write_figure_row(file, figure);
    end_table(file);
  } else {
    MARKUP(file, "<section class=\"card still\"><h2>$ <span>$</span></h2>\n", encounter->name, tally);
  }
  free(tally);
  write_lone_names(file, report, encounter);
  fputs("</section>\n", file);
}

static void write_comparison_page(FILE *file, const void *answer) {
  const PatchReport *report = answer;
  char *title = format_text("%s → %s", report->old_file, report->new_file), *method = method_of(report);
  begin_answer_page(file, "What the patch did", title, method);
  free(method);
  free(title);
  for (const ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++)
    write_encounter_card(file, report, encounter);
  write_lone_names(file, report, NULL);
  end_answer_page(file, "A ring is the old figure, and a dot the new. Each ± is a 95% interval.");
}

const Forms COMPARISON_FORMS = {print_comparison, comparison_json, write_comparison_csv, write_comparison_page};
