/* Walks the points of a study, and hands the study to the reports. */
#include "cli/commands/survey.h"

#include "cli/files/output.h"
#include "report/formats/json.h"

#include <stdlib.h>
#include <string.h>

/* More digits would only show how doubles round: 0.61 as 0.60999999999999999. */
enum { JSON_DIGITS = 15 };

ExitStatus check_report(const Options *options, const sk_compilation *sources) {
  if (options->html && strcmp(options->html, "-") == 0 && (options->json || options->csv))
    return fail(options, STATUS_USAGE, "--html - and --%s cannot both write to standard output",
                options->json ? "json" : "csv");
  return options->html ? output_check(options, options->html, sources) : STATUS_OK;
}

void print_report_json(const Options *options, json_t *report, bool compact) {
  json_write(options->out.file, report, JSON_REAL_PRECISION(JSON_DIGITS) | (compact ? JSON_COMPACT : JSON_INDENT(2)));
  json_decref(report);
}

static ExitStatus write_page(const Options *options, const Study *study, const sk_compilation *sources) {
  Output output;
  ExitStatus status = output_open(options, options->html, sources, &output);
  if (status != STATUS_OK) return status;
  write_study_page(output.file, study);
  return output_commit(options, &output);
}

ExitStatus report_study(const Options *options, const Study *study, const sk_compilation *sources) {
  /* The page comes first, since a closed pipe would end the command. */
  ExitStatus status = options->html ? write_page(options, study, sources) : STATUS_OK;
  if (options->json)
    print_report_json(options, study_json(study), false);
  else if (options->csv)
    write_study_csv(options->out.file, study);
  else if (!is_standard_output(options->html))
    print_study(&options->out, study);
  return status;
}

void settings_at(const Study *study, int32_t point, PointSettings *settings) {
  settings_free(settings);
  size_t count = 0;
  while (study->settings[count]) count++;
  settings->items = must_allocate(count + MAX_SWEEPS + 1, sizeof *settings->items);
  memcpy(settings->items, study->settings, count * sizeof *settings->items);
  for (int32_t i = 0; i < study->grid.sweep_count; i++) {
    const Sweep *sweep = &study->grid.sweeps[i];
    char label[SWEEP_LABEL_SIZE];
    sweep_label(sweep, grid_position(&study->grid, point, i), label);
    settings->items[count++] = settings->swept[i] = format_text("%s=%s", sweep->name, label);
  }
}

void settings_free(PointSettings *settings) {
  for (int32_t i = 0; i < MAX_SWEEPS; i++) free(settings->swept[i]);
  free(settings->items);
  *settings = (PointSettings){0};
}

static bool is_set(const Options *options, const char *name) {
  for (int32_t i = 0; i < options->settings.count; i++) {
    const char *setting = options->settings.items[i];
    if (strcspn(setting, " =") == strlen(name) && strncmp(setting, name, strlen(name)) == 0) return true;
  }
  return false;
}

static ExitStatus read_sweeps(const Options *options, Grid *grid) {
  for (int32_t i = 0; i < options->sweeps.count; i++) {
    const char *problem = grid_add(grid, options->sweeps.items[i]);
    if (!problem && is_set(options, grid->sweeps[i].name)) problem = "--set gives that name a value too";
    if (problem) return fail(options, STATUS_USAGE, "--sweep %s: %s", options->sweeps.items[i], problem);
  }
  return STATUS_OK;
}

static ExitStatus load_point(Survey *survey, int32_t point, uint32_t flags) {
  const Options *options = survey->options;
  script_free(&survey->script);
  settings_at(&survey->study, point, &survey->settings);
  CompileRequest request = input_request(options, &survey->input, COMPILE_ONE_ENCOUNTER);
  request.options.settings = survey->settings.items;
  return script_load(options, &survey->input, &request, flags, &survey->script);
}

static ExitStatus name_point(const Survey *survey, int32_t point, ExitStatus status) {
  if (status == STATUS_OK || survey->study.grid.sweep_count == 0) return status;
  char *label = point_label(&survey->study.grid, point);
  terminal_print(&survey->options->err, STYLE_PLAIN, "The sweep stopped at %s.\n", label);
  free(label);
  return status;
}

static ExitStatus survey_points(Survey *survey, PointSurveyor surveyor, void *context) {
  int32_t last = grid_size(&survey->study.grid) - 1;
  ExitStatus status = name_point(survey, 0, load_point(survey, 0, 0));
  if (status == STATUS_OK) status = check_report(survey->options, survey->script.compilation);
  /* A value that the script refuses is likeliest at an end, and should not be found only after all the work. */
  if (status == STATUS_OK && last > 0) status = name_point(survey, last, load_point(survey, last, LOAD_NO_WARNINGS));
  for (int32_t point = 0; point <= last && status == STATUS_OK && !survey->study.interrupted; point++) {
    if (last > 0) status = load_point(survey, point, LOAD_NO_WARNINGS);
    status = name_point(survey, point, status == STATUS_OK ? surveyor(survey, context) : status);
  }
  return status;
}

ExitStatus survey_run(const Options *options, Survey *survey, PointSurveyor surveyor, void *context) {
  *survey = (Survey){.options = options,
                     .study = {.settings = options->settings.items, .steps = options->steps},
                     .errors = options->err};
  builder_start(&survey->error_text);
  survey->errors.file = survey->error_text.file;
  ExitStatus status = read_sweeps(options, &survey->study.grid);
  if (status == STATUS_OK) status = input_read(options, options->operands.items[0], &survey->input);
  return status == STATUS_OK ? survey_points(survey, surveyor, context) : status;
}

ExitStatus survey_close(Survey *survey, ExitStatus status) {
  char *errors = builder_finish(&survey->error_text);
  fflush(survey->options->out.file);
  fputs(errors, survey->options->err.file);
  free(errors);
  settings_free(&survey->settings);
  study_free(&survey->study);
  script_free(&survey->script);
  input_free(&survey->input);
  return status == STATUS_OK && survey->has_errors ? STATUS_RUNTIME : status;
}
