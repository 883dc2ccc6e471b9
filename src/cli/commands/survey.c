/* Walks the points of a study, and hands the study to the reports. */
#include "cli/commands/survey.h"

#include "cli/commands/sweep_names.h"
#include "cli/files/idle_settings.h"
#include "cli/files/output.h"
#include "report/formats/json.h"
#include "syntax/source.h"

#include <stdlib.h>
#include <string.h>

ExitStatus check_report(const Options *options, const sk_compilation *sources) {
  if (options->html && strcmp(options->html, "-") == 0 && (options->json || options->csv))
    return fail(options, STATUS_USAGE, "--html - and --%s cannot both write to standard output",
                options->json ? "json" : "csv");
  return options->html ? output_check(options, options->html, sources) : STATUS_OK;
}

void print_report_json(const Options *options, json_t *report, bool compact) {
  json_write(options->out.file, report, JSON_FIGURES | (compact ? JSON_COMPACT : JSON_INDENT(2)));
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
    write_study_json(options->out.file, study);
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

static ExitStatus refuse_sweep(const Options *options, const char *text, const char *problem) {
  fail(options, STATUS_USAGE, "--sweep %s: %s", text, problem);
  const int start = (int)strcspn(text, "=") + 1;
  const char *value = text + start;
  if (is_name_character((uint8_t)*value) && !strchr("0123456789", *value) && !strpbrk(value, ",.:"))
    advise(options,
           "for all that are, descend from or are tagged `%s`, write --sweep %.*s@%s; for one value, use --set", value,
           start, text, value);
  return STATUS_USAGE;
}

static ExitStatus read_sweeps(Survey *survey) {
  const Options *options = survey->options;
  SweepGrid *grid = &survey->study.grid;
  survey->sweeps = must_allocate((size_t)options->sweeps.count + 1, sizeof *survey->sweeps);
  for (int32_t i = 0; i < options->sweeps.count; i++) {
    ExitStatus status = expand_groups(options, &survey->input, options->sweeps.items[i], &survey->sweeps[i]);
    if (status != STATUS_OK) return status;
    const char *problem = grid_add(grid, survey->sweeps[i]);
    if (!problem && is_set(options, grid->sweeps[i].name)) problem = "--set gives that name a value too";
    if (problem) return refuse_sweep(options, options->sweeps.items[i], problem);
  }
  return STATUS_OK;
}

static CompileRequest point_request(const Survey *survey) {
  CompileRequest request = input_request(survey->options, &survey->input, COMPILE_ONE_ENCOUNTER);
  request.options.settings = survey->settings.items;
  request.given = survey->options->given;
  request.keeps_constants = survey->plays_battles && survey->options->sweeps.count == 0;
  return request;
}

ExitStatus survey_load(Survey *survey, int32_t point, uint32_t flags) {
  script_free(&survey->script);
  settings_at(&survey->study, point, &survey->settings);
  CompileRequest request = point_request(survey);
  return script_load(survey->options, &survey->input, &request, flags, &survey->script);
}

/* The diagonal meets every value of both sweeps. */
static int32_t diagonal_length(const SweepGrid *grid) {
  return (int32_t)greater(grid->sweeps[0].count, grid_rows(grid));
}

static int32_t diagonal_point(const SweepGrid *grid, int32_t step) {
  int32_t rows = grid_rows(grid);
  return step % (grid_size(grid) / rows) * rows + step % rows;
}

/* A sweep can bring in what a setting is about, so one that is idle at the point in hand is tried at the others. */
static void warn_of_settings(Survey *survey) {
  const Options *options = survey->options;
  for (int32_t i = 0; i < options->settings.count && !options->quiet; i++) {
    bool is_idle = true;
    const SweepGrid *grid = &survey->study.grid;
    CompileRequest request = point_request(survey);
    for (int32_t step = 0; step < diagonal_length(grid) && is_idle; step++) {
      is_idle = survey_load(survey, diagonal_point(grid, step), LOAD_SILENT) == STATUS_OK;
      request = point_request(survey);
      is_idle = is_idle && is_idle_setting(&request, &survey->script, i);
    }
    if (is_idle) warn_of_idle_setting(options, &request, i);
  }
}

/* A sweep is idle if every point has the same program as the one at that sweep's first value. */
static void warn_of_sweeps(const Survey *survey, const uint64_t *fingerprints) {
  const SweepGrid *grid = &survey->study.grid;
  Options later = *survey->options;
  later.err = survey->errors;
  for (int32_t i = 0; i < grid->sweep_count && !later.quiet && survey->study.count == grid_size(grid); i++) {
    bool is_idle = grid->sweeps[i].count > 1;
    for (int32_t point = 0, stride = i == 0 ? grid_rows(grid) : 1; point < grid_size(grid); point++)
      is_idle &= fingerprints[point] == fingerprints[point - stride * grid_position(grid, point, i)];
    if (!is_idle) continue;
    caution(&later, "--sweep %s cannot change this encounter", later.sweeps.items[i]);
    advise(&later, "nothing that is played uses `%s`", grid->sweeps[i].name);
  }
}

ExitStatus name_point(const Survey *survey, int32_t point, ExitStatus status) {
  if (status == STATUS_OK || survey->study.grid.sweep_count == 0) return status;
  char *label = point_label(&survey->study.grid, point);
  terminal_print(&survey->options->err, STYLE_PLAIN, "The sweep stopped at %s.\n", label);
  free(label);
  return status;
}

/* A value that the script refuses should not be found only after all the work. In a range it is likeliest at an end. */
static ExitStatus try_values(Survey *survey) {
  const SweepGrid *grid = &survey->study.grid;
  int32_t point = grid_size(grid) - 1, steps = grid->sweeps[0].list || grid->sweeps[1].list ? diagonal_length(grid) : 0;
  ExitStatus status = survey_load(survey, point, LOAD_NO_WARNINGS);
  for (int32_t step = 1; step < steps && status == STATUS_OK; step++) {
    point = diagonal_point(grid, step);
    status = survey_load(survey, point, LOAD_NO_WARNINGS);
  }
  return name_point(survey, point, status);
}

ExitStatus survey_walk(Survey *survey, PointSurveyor surveyor, void *context) {
  int32_t last = grid_size(&survey->study.grid) - 1;
  ExitStatus status = last > 0 ? try_values(survey) : STATUS_OK;
  uint64_t *fingerprints = must_allocate((size_t)last + 1, sizeof *fingerprints);
  for (int32_t point = 0; point <= last && status == STATUS_OK && !survey->study.interrupted; point++) {
    if (last > 0) status = survey_load(survey, point, LOAD_NO_WARNINGS);
    if (last > 0 && status == STATUS_OK) fingerprints[point] = program_fingerprint(survey->script.compilation);
    status = name_point(survey, point, status == STATUS_OK ? surveyor(survey, context) : status);
  }
  if (status == STATUS_OK) warn_of_sweeps(survey, fingerprints);
  free(fingerprints);
  return status;
}

ExitStatus survey_open(const Options *options, bool plays_battles, Survey *survey) {
  *survey = (Survey){
      .plays_battles = plays_battles,
      .options = options,
      .study = {.settings = options->settings.items, .steps = options->steps, .searches = options->searches.items},
      .errors = options->err};
  builder_start(&survey->error_text);
  survey->errors.file = survey->error_text.file;
  ExitStatus status = input_read(options, options->operands.items[0], &survey->input);
  if (status == STATUS_OK) status = read_sweeps(survey);
  if (status == STATUS_OK) status = name_point(survey, 0, survey_load(survey, 0, 0));
  if (status == STATUS_OK) status = check_report(options, survey->script.compilation);
  for (int32_t i = 0; i < survey->study.grid.sweep_count && status == STATUS_OK; i++)
    find_swept_team(&survey->script, &survey->study.grid.sweeps[i]);
  if (status == STATUS_OK) warn_of_settings(survey);
  return status;
}

ExitStatus survey_close(Survey *survey, ExitStatus status) {
  char *errors = builder_finish(&survey->error_text);
  fflush(survey->options->out.file);
  fputs(errors, survey->options->err.file);
  free(errors);
  free(survey->efforts);
  settings_free(&survey->settings);
  study_free(&survey->study);
  for (char **sweep = survey->sweeps; sweep && *sweep; sweep++) free(*sweep);
  free(survey->sweeps);
  script_free(&survey->script);
  input_free(&survey->input);
  return status == STATUS_OK && survey->has_errors ? STATUS_RUNTIME : status;
}
