/* skirmish compare: plays the encounters that two scripts share, on the same seeds, and reports what moved.
 *
 * A part of the work is one batch of one encounter: for each figure, the old value and its count of battles, and then
 * the new. */
#include "cli/answers/parts.h"
#include "cli/answers/player.h"
#include "cli/commands/commands.h"
#include "cli/commands/survey.h"
#include "report/answers/comparison.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT, NUMBERS_IN_A_FIGURE = 2 * SIDE_COUNT };

/* In points of percentage, or infinite without the flag. */
static ExitStatus read_threshold(const Options *options, double *threshold) {
  *threshold = INFINITY;
  if (!options->fail_over) return STATUS_OK;
  char *rest = NULL;
  *threshold = strtod(options->fail_over, &rest) / (strchr(options->fail_over, '%') ? 100 : 1);
  if (rest != options->fail_over && !rest[*rest == '%'] && *threshold >= 0 && *threshold < 1) return STATUS_OK;
  return fail(options, STATUS_USAGE, "--fail-over takes a percentage from 0%% to below 100%%, such as 5%%, not `%s`",
              options->fail_over);
}

/* ---- From the parts to the report ---- */

static bool read_figure(const Work *work, size_t first_part, int32_t batches, int32_t index, ComparedFigure *figure) {
  Reading readings[SIDE_COUNT][MAX_BATCHES];
  for (int32_t i = 0; i < batches * SIDE_COUNT; i++) {
    const json_t *part = json_array_get(work->parts, first_part + (size_t)(i / SIDE_COUNT));
    const size_t at = (size_t)index * NUMBERS_IN_A_FIGURE + (size_t)(i % SIDE_COUNT) * 2;
    const json_t *value = json_array_get(part, at), *count = json_array_get(part, at + 1);
    if (!json_is_number(value) || !json_is_integer(count) || !is_index(json_integer_value(count), JSON_SAFE_BITS) ||
        fabs(json_number_value(value)) > 0x1p64)
      return false;
    readings[i % SIDE_COUNT][i / SIDE_COUNT] =
        (Reading){.value = json_number_value(value), .count = (uint64_t)json_integer_value(count)};
  }
  figure->contrast = contrast_of_batches(readings[SIDE_OLD], readings[SIDE_NEW], batches);
  return true;
}

static bool read_encounter(const Work *work, PatchReport *report) {
  const int32_t planned = batch_count(report->runs);
  const size_t first_part = (size_t)report->count * (size_t)planned;
  const int32_t batches = (int32_t)lesser(planned, (int64_t)(json_array_size(work->parts) - first_part));
  json_t *described = json_array_get(json_object_get(work->plan, "encounters"), (size_t)report->count), *figures = NULL;
  ComparedEncounter *encounter = &report->encounters[report->count++];
  if (json_unpack(described, "{ss so}", "name", &encounter->name, "figures", &figures) != 0) return false;
  encounter->runs = shard_start(report->runs, (uint64_t)planned, (uint64_t)batches + 1);
  encounter->count = (int32_t)json_array_size(figures);
  encounter->figures = must_allocate(json_array_size(figures), sizeof *encounter->figures);
  for (int32_t i = 0; i < encounter->count; i++) {
    ComparedFigure *figure = &encounter->figures[i];
    int is_rate = 0, is_outcome = 0;
    if (json_unpack(json_array_get(figures, (size_t)i), "[sbb]", &figure->name, &is_rate, &is_outcome) != 0 ||
        !read_figure(work, first_part, batches, i, figure))
      return false;
    figure->is_rate = is_rate;
    figure->is_outcome = is_outcome;
  }
  return true;
}

static bool is_list_of_names(const json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!json_is_string(json_array_get(list, i))) return false;
  return json_is_array(list);
}

static bool read_work(const Work *work, PatchReport *report) {
  json_int_t runs = 0;
  const char *seed = NULL;
  if (json_unpack(work->files, "[ss]", &report->old_file, &report->new_file) != 0 ||
      json_unpack(work->plan, "{ss sI ss so so}", "conditions", &report->conditions, "runs", &runs, "seed", &seed,
                  "removed", &report->removed, "added", &report->added) != 0 ||
      runs < 1 || !is_list_of_names(report->removed) || !is_list_of_names(report->added))
    return false;
  report->runs = (uint64_t)runs;
  report->seed = strtoull(seed, NULL, 10);
  const size_t batches = (size_t)batch_count(report->runs),
               begun = (json_array_size(work->parts) + batches - 1) / batches;
  report->encounters = must_allocate(begun, sizeof *report->encounters);
  while ((size_t)report->count < begun)
    if (!read_encounter(work, report)) return false;
  return true;
}

static void judge_figures(PatchReport *report) {
  Contrast **contrasts = NULL;
  size_t count = 0, capacity = 0;
  for (ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++) {
    for (ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++) {
      if (!is_compared(&figure->contrast)) continue;
      contrasts = (Contrast **)must_grow((void *)contrasts, count, &capacity, sizeof *contrasts);
      contrasts[count++] = &figure->contrast;
    }
  }
  if (count > 0) judge_contrasts(contrasts, (int32_t)count);
  free((void *)contrasts);
}

static ExitStatus give_verdict(const Options *options, const PatchReport *report, double threshold) {
  ExitStatus status = STATUS_OK;
  for (ComparedEncounter *encounter = report->encounters; encounter < encounters_end(report); encounter++) {
    for (ComparedFigure *figure = encounter->figures; figure < figures_end(encounter); figure++) {
      const Contrast *contrast = &figure->contrast;
      const bool is_over = figure->is_outcome && fabs(contrast_shift(contrast)) > threshold + 1e-12;
      if (is_over && !contrast->is_real && threshold > 0 && !options->quiet)
        caution(options, "%s:%s went from %s to %s, which is within noise: raise --runs for --fail-over %s to judge it",
                encounter->name, figure->name, percent_text(contrast->before, 1).text,
                percent_text(contrast->after, 1).text, options->fail_over);
      if (is_over && contrast->is_real)
        status = fail(options, STATUS_BAD_INPUT, "%s:%s moved from %s to %s, which is more than --fail-over %s",
                      encounter->name, figure->name, percent_text(contrast->before, 1).text,
                      percent_text(contrast->after, 1).text, options->fail_over);
      if (strcmp(figure->name, figure_word((Figure){ASPECT_ERRORS, 0})) == 0 && contrast->after > 0)
        status = fail(options, status ? status : STATUS_RUNTIME, "an error stops %s of the battles of %s in %s",
                      percent_text(contrast->after, 1).text, encounter->name, report->new_file);
    }
  }
  return status;
}

ExitStatus report_comparison(const Options *options, const Work *work) {
  PatchReport report = {.interrupted = work->interrupted};
  double threshold = 0;
  ExitStatus status = read_threshold(options, &threshold);
  if (status == STATUS_OK && !read_work(work, &report)) status = refuse_damaged_work(options);
  if (status == STATUS_OK) {
    judge_figures(&report);
    status = report_answer(options, &COMPARISON_FORMS, &report);
  }
  if (status == STATUS_OK) status = give_verdict(options, &report, threshold);
  for (int32_t i = 0; i < report.count; i++) free(report.encounters[i].figures);
  free(report.encounters);
  return status;
}

/* ---- From the scripts to the parts ---- */

typedef struct {
  const Options *options;
  Player player;
  Input inputs[SIDE_COUNT];
  Script scripts[SIDE_COUNT];
  Variant variants[SIDE_COUNT]; /* of the encounter in hand */
  Work work;
  uint64_t runs;
} Comparer;

static ExitStatus load_side(Comparer *comparer, int32_t side) {
  const Options *options = comparer->options;
  Input *input = &comparer->inputs[side];
  ExitStatus status = input_read(options, options->operands.items[side], input);
  if (status != STATUS_OK) return status;
  const char *encounter = options->operands.items[SIDE_COUNT];
  CompileRequest request =
      input_request(options, input, encounter || options->steps ? COMPILE_ONE_ENCOUNTER : COMPILE_ENCOUNTERS);
  request.encounter = encounter;
  /* The old script is history, and its warnings are no news. */
  status = script_load(options, input, &request, side == SIDE_OLD ? LOAD_NO_WARNINGS : 0, &comparer->scripts[side]);
  return status == STATUS_OK ? check_report(options, comparer->scripts[side].compilation) : status;
}

static ExitStatus take_encounter(Comparer *comparer, const char *name) {
  ExitStatus status = STATUS_OK;
  for (int32_t side = 0; side < SIDE_COUNT && status == STATUS_OK; side++) {
    const sk_program *program = comparer->scripts[side].program;
    status = variant_borrow(comparer->options, &comparer->inputs[side], program, sk_encounter_find(program, name),
                            &comparer->variants[side]);
  }
  return status;
}

/* The figures of both sides, in the order of their aspects. */
static json_t *list_figures(const Comparer *comparer) {
  json_t *figures = must_exist(json_array());
  for (Aspect aspect = 0; aspect <= ASPECT_HP; aspect++) {
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
      const Roster *roster = &comparer->variants[side].roster;
      for (Figure figure = {aspect, -1}, twin; figure_next(roster, &figure) && figure.aspect == aspect;) {
        char *name = figure_name(roster, figure);
        if (side == SIDE_OLD || !figure_find(&comparer->variants[SIDE_OLD].roster, name, &twin))
          json_push(figures,
                    json_pack("[obb]", json_text(name), figure_is_rate(roster, figure), figure_is_outcome(figure)));
        free(name);
      }
    }
  }
  return figures;
}

/* The side's encounters that the other side has too or, if not `is_shared`, lacks. */
static json_t *list_encounters(const Comparer *comparer, int32_t side, bool is_shared) {
  const Options *options = comparer->options;
  const Script *script = &comparer->scripts[side];
  json_t *names = must_exist(json_array());
  for (int32_t i = 0; i < sk_encounter_count(script->program); i++) {
    const char *name = sk_encounter_name(script->program, i);
    const bool is_wanted = !options->operands.items[SIDE_COUNT] || i == script->encounter;
    if (is_wanted && (sk_encounter_find(comparer->scripts[!side].program, name) != SK_NONE) == is_shared)
      json_push(names, json_text(name));
  }
  return names;
}

static ExitStatus plan_work(Comparer *comparer) {
  const Options *options = comparer->options;
  json_t *names = list_encounters(comparer, SIDE_NEW, true), *encounters = must_exist(json_array());
  json_t *teams = must_exist(json_object());
  ExitStatus status = STATUS_OK;
  for (size_t i = 0; i < json_array_size(names) && status == STATUS_OK; i++) {
    status = take_encounter(comparer, json_string_value(json_array_get(names, i)));
    if (status != STATUS_OK) break;
    for (int32_t side = 0; side < SIDE_COUNT; side++) note_teams(&comparer->variants[side], teams);
    json_push(encounters, json_pack("{sO s[II] so}", "name", json_array_get(names, i), "programs",
                                    (json_int_t)variant_fingerprint(&comparer->variants[SIDE_OLD]),
                                    (json_int_t)variant_fingerprint(&comparer->variants[SIDE_NEW]), "figures",
                                    list_figures(comparer)));
  }
  if (json_array_size(names) == 0) {
    status = fail(options, STATUS_USAGE, "%s and %s have no encounter in common", comparer->inputs[SIDE_OLD].name,
                  comparer->inputs[SIDE_NEW].name);
    advise(options, "encounters are paired by name, so give them the same one on both sides");
  }
  if (status == STATUS_OK) status = check_searches(options, &comparer->variants[SIDE_NEW], teams);
  json_decref(teams);
  json_t *plan =
      json_pack("{sI ss so so so}", "runs", (json_int_t)comparer->runs, "seed",
                seed_text(comparer->player.plan.seed).text, "encounters", encounters, "removed",
                list_encounters(comparer, SIDE_OLD, false), "added", list_encounters(comparer, SIDE_NEW, false));
  comparer->work = work_start(options, "compare", plan, (int64_t)json_array_size(names) * batch_count(comparer->runs));
  json_decref(names);
  return status;
}

static json_t *part_of(const json_t *figures, const Sample *samples) {
  json_t *part = must_exist(json_array());
  for (size_t i = 0; i < json_array_size(figures) * SIDE_COUNT; i++) {
    const json_t *described = json_array_get(figures, i / SIDE_COUNT);
    const Sample *sample = &samples[i % SIDE_COUNT];
    Figure figure;
    /* A team that is not there never wins, so that --fail-over does not overlook it. */
    Reading reading = {.count = json_is_true(json_array_get(described, 2)) ? sample->totals.battles : 0};
    if (figure_find(&sample->roster, json_string_value(json_array_get(described, 0)), &figure))
      reading = reading_of_totals(&sample->totals, figure);
    json_push(part, json_number(reading.value));
    json_push(part, json_integer((json_int_t)reading.count));
  }
  return part;
}

static ExitStatus play_parts(Comparer *comparer) {
  Work *work = &comparer->work;
  Player *player = &comparer->player;
  const int64_t batches = batch_count(comparer->runs);
  const double stride = 1 / (double)greater(SIDE_COUNT * (work->end - work->first), 1);
  ExitStatus status = STATUS_OK;
  bool has_shown_error = false;
  for (int64_t part = work->first; part < work->end && status == STATUS_OK && !work->interrupted; part++) {
    const json_t *encounter = json_array_get(json_object_get(work->plan, "encounters"), (size_t)(part / batches));
    if (part == work->first || part % batches == 0)
      status = take_encounter(comparer, json_string_value(json_object_get(encounter, "name")));
    const uint64_t first = shard_start(comparer->runs, (uint64_t)batches, (uint64_t)(part % batches) + 1);
    const uint64_t end = shard_start(comparer->runs, (uint64_t)batches, (uint64_t)(part % batches) + 2);
    Sample samples[SIDE_COUNT] = {0};
    for (int32_t side = 0; side < SIDE_COUNT && status == STATUS_OK; side++) {
      player_advance(player, stride * (double)(SIDE_COUNT * (part - work->first) + side), stride);
      const Variant *variant = &comparer->variants[side];
      const PlayResult result = play_battles(player, variant, first, end, &samples[side]);
      /* An error in the old script may be just what the patch mends. */
      if (result == PLAY_RUNAWAY || (result == PLAY_FAULTY && side == SIDE_NEW && !has_shown_error)) {
        report_trouble(player, variant);
        has_shown_error = true;
      }
      if (result == PLAY_RUNAWAY) status = STATUS_RUNTIME;
      work->interrupted = result == PLAY_INTERRUPTED;
    }
    if (status == STATUS_OK && !work->interrupted)
      json_push(work->parts, part_of(json_object_get(encounter, "figures"), samples));
    for (int32_t side = 0; side < SIDE_COUNT; side++) sample_free(&samples[side]);
  }
  progress_clear(&player->progress);
  return status;
}

ExitStatus command_compare(const Options *options) {
  Comparer comparer = {options, .runs = choose_runs(options, USUAL_RUNS)};
  ExitStatus status = read_threshold(options, &(double){0});
  if (status == STATUS_OK) status = check_sharding(options);
  if (status == STATUS_OK && strcmp(options->operands.items[SIDE_OLD], "-") == 0 &&
      strcmp(options->operands.items[SIDE_NEW], "-") == 0)
    status = fail(options, STATUS_USAGE, "only one of OLD and NEW can be standard input");
  for (int32_t side = 0; side < SIDE_COUNT && status == STATUS_OK; side++) status = load_side(&comparer, side);
  player_start(options, &comparer.player);
  if (status == STATUS_OK) status = plan_work(&comparer);
  if (status == STATUS_OK) status = play_parts(&comparer);
  if (status == STATUS_OK) status = work_report(options, &comparer.work);
  work_free(&comparer.work);
  for (int32_t side = 0; side < SIDE_COUNT; side++) {
    variant_free(&comparer.variants[side]);
    script_free(&comparer.scripts[side]);
    input_free(&comparer.inputs[side]);
  }
  return status;
}
