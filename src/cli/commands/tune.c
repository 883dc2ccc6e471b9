/* skirmish tune: turns --vary and --goal into a problem, plays the points that the search asks for, and reports. */
#include "cli/answers/goals.h"
#include "cli/answers/levers.h"
#include "cli/answers/parts.h"
#include "cli/answers/rewrite.h"
#include "cli/commands/commands.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A point may cost this many times the states that the script may. */
enum { STATE_ALLOWANCE = 4 };

typedef struct {
  const Options *options;
  Input input;
  GoalScope scope;
  TuningReport report;
  ScriptNumbers numbers[MAX_DIALS]; /* what each dial replaces */
  Player player;
  int64_t max_states[MAX_GOALS]; /* by encounter; 0 if it is sampled */

  /* The point in hand. An encounter is compiled for it once it is needed. */
  Point point;
  char *settings[MAX_DIALS + 1];
  Variant variants[MAX_GOALS];
} Tuner;

static char *setting_at(const Sweep *sweep, int32_t position) {
  char label[SWEEP_LABEL_SIZE];
  return format_text("%s=%s", sweep->name, sweep_label(sweep, position, label));
}

/* ---- The dials ---- */

static bool sets(const char *setting, const char *name) {
  return strcspn(setting, " =") == strlen(name) && strncmp(setting, name, strlen(name)) == 0;
}

static const char *read_sweep(const Options *options, int32_t index, Sweep *sweep) {
  SweepGrid grid = {0};
  const char *problem = grid_add(&grid, options->varied.items[index]);
  if (problem) return problem;
  *sweep = grid.sweeps[0];
  if (sweep->is_unordered || sweep_number(sweep, 0) > sweep_number(sweep, sweep->count - 1))
    return "write it as NAME=LO..HI, or as a list of rising numbers; `skirmish sim --sweep` takes names";
  for (int32_t i = 0; i < index; i++)
    if (sets(options->varied.items[i], sweep->name)) return "that name is varied already";
  for (int32_t i = 0; i < options->settings.count; i++)
    if (sets(options->settings.items[i], sweep->name)) return "--set gives that name a value too";
  return NULL;
}

/* A value that the script refuses is likeliest at an end, and should not be found only after all the work. */
static ExitStatus check_values(Tuner *tuner, const Sweep *sweep) {
  const int32_t positions[] = {0, sweep->count > 1, sweep->count - 1};
  ExitStatus status = STATUS_OK;
  bool is_idle = sweep->count > 1;
  Variant variant = {0};
  for (int32_t i = 0; i < COUNT_OF(positions) * tuner->scope.count && status == STATUS_OK; i++) {
    const Variant *own = &tuner->scope.encounters[i / COUNT_OF(positions)];
    char *setting = setting_at(sweep, positions[i % COUNT_OF(positions)]);
    status = variant_load(tuner->options, &tuner->input, own->roster.encounter, (const char *const[]){setting, NULL},
                          LOAD_NO_WARNINGS, &variant);
    is_idle = is_idle && status == STATUS_OK && variant_fingerprint(&variant) == variant_fingerprint(own);
    variant_free(&variant);
    free(setting);
  }
  if (status != STATUS_OK)
    terminal_print(&tuner->options->err, STYLE_PLAIN, "That setting is from --vary %s.\n", sweep->name);
  if (is_idle && !tuner->options->quiet) {
    caution(tuner->options, "--vary %s cannot move a goal", sweep->name);
    advise(tuner->options, "nothing that is played uses `%s`", sweep->name);
  }
  return status;
}

/* The search measures change from the script's value, so the two must count the same thing. */
static ExitStatus check_unit(const Options *options, const Dial *dial, const Sweep *sweep, const ScriptNumber *number) {
  const bool differs = *sweep->unit == ' ' && *number->unit && (sweep->unit[1] == 's') != (*number->unit == 's');
  const bool lacks_percent =
      number->is_percent && !*sweep->unit && dial->values[dial->count - 1] > 10 * fmax(1, dial->own);
  if (!number->is_constant || !(differs || lacks_percent)) return STATUS_OK;
  char *label = number_label(number, written_value(number));
  fail(options, STATUS_USAGE, "--vary %s: the script has %s, so give the range in %s too", sweep->name, label,
       differs ? number->unit : "%");
  free(label);
  return STATUS_USAGE;
}

static ExitStatus read_dial(Tuner *tuner, int32_t index) {
  const Options *options = tuner->options;
  VariedNumber *varied = &tuner->report.numbers[index];
  const char *problem = read_sweep(options, index, &varied->sweep);
  if (problem) return fail(options, STATUS_USAGE, "--vary %s: %s", options->varied.items[index], problem);
  tuner->numbers[index] = find_numbers(tuner->scope.encounters[0].script.compilation, varied->sweep.name);
  const ScriptNumber *number = tuner->numbers[index].items;
  double *values = must_allocate((size_t)varied->sweep.count, sizeof *values);
  for (int32_t i = 0; i < varied->sweep.count; i++) values[i] = sweep_number(&varied->sweep, i);
  Dial *dial = &tuner->report.problem.dials[tuner->report.problem.dial_count++];
  *dial = (Dial){values, varied->sweep.count, number->is_constant ? fraction_number(number->value) : values[0]};
  if (number->is_constant) varied->own_label = number_label(number, written_value(number));
  ExitStatus status = check_unit(options, dial, &varied->sweep, number);
  if (status == STATUS_OK) status = check_values(tuner, &varied->sweep);
  for (int32_t i = 0; options->write && status == STATUS_OK && i < tuner->numbers[index].count; i++)
    status = check_rewritable(options, &tuner->input, &number[i]);
  return status;
}

/* ---- Playing a point ---- */

static void leave_point(Tuner *tuner) {
  for (int32_t i = 0; i < tuner->scope.count; i++) variant_free(&tuner->variants[i]);
  for (char **setting = tuner->settings; *setting; *setting++ = NULL) free(*setting);
}

static void take_point(Tuner *tuner, const Point *point) {
  if (tuner->settings[0] && memcmp(point, &tuner->point, sizeof *point) == 0) return;
  leave_point(tuner);
  tuner->point = *point;
  for (int32_t i = 0; i < tuner->report.problem.dial_count; i++)
    tuner->settings[i] = setting_at(&tuner->report.numbers[i].sweep, point->at[i]);
}

/* Adds a sample, or else odds, to the readings of an encounter's goals. */
static void take_readings(const Tuner *tuner, int32_t encounter, const Roster *roster, const Totals *totals,
                          const Odds *odds, Reading *readings) {
  for (int32_t i = 0; i < tuner->report.problem.goal_count; i++) {
    Figure figure;
    if (tuner->scope.encounter_of[i] != encounter || !figure_find(roster, tuner->report.goals[i].figure, &figure))
      continue;
    const Reading reading = totals ? reading_of_totals(totals, figure) : reading_of_odds(odds, figure);
    if (totals)
      reading_add(&readings[i], &reading);
    else
      readings[i] = reading;
  }
}

/* Sets `*max_states` to 0 if they are not enough. */
static PlayResult play_encounter(Tuner *tuner, int32_t encounter, const Variant *variant, int64_t *max_states,
                                 Probe *probe) {
  Odds *odds = NULL;
  PlayResult result = *max_states ? work_out_odds(&tuner->player, variant, *max_states, &odds) : PLAY_TOO_LARGE;
  probe->states += odds ? odds->states : *max_states;
  if (odds) take_readings(tuner, encounter, &variant->roster, NULL, odds, probe->readings);
  odds_free(odds);
  if (result != PLAY_TOO_LARGE) return result;
  *max_states = 0;
  Sample sample;
  result = play_battles(&tuner->player, variant, probe->first, probe->end, &sample);
  if (result == PLAY_DONE) take_readings(tuner, encounter, &variant->roster, &sample.totals, NULL, probe->readings);
  sample_free(&sample);
  return result;
}

static bool is_known_exactly(const Tuner *tuner, int32_t encounter, const Reading *readings) {
  for (int32_t i = 0; i < tuner->report.problem.goal_count; i++)
    if (tuner->scope.encounter_of[i] == encounter && !readings[i].is_exact) return false;
  return true;
}

static ProbeResult play_point(void *context, Probe *probe) {
  Tuner *tuner = context;
  player_advance(&tuner->player, fmax(tuner->player.share, probe->progress), 0);
  take_point(tuner, probe->point);
  for (int32_t i = 0; i < tuner->scope.count; i++) {
    if (is_known_exactly(tuner, i, probe->readings)) continue;
    Variant *variant = &tuner->variants[i];
    int64_t max_states = probe->first == 0 ? STATE_ALLOWANCE * tuner->max_states[i] : 0;
    const bool is_loaded = variant->roster.encounter ||
                           variant_load(tuner->options, &tuner->input, tuner->scope.encounters[i].roster.encounter,
                                        (const char *const *)tuner->settings, LOAD_SILENT, variant) == STATUS_OK;
    const PlayResult result = is_loaded ? play_encounter(tuner, i, variant, &max_states, probe) : PLAY_FAULTY;
    if (player_is_interrupted(&tuner->player)) return PROBE_STOP;
    if (result != PLAY_DONE) return PROBE_UNUSABLE;
  }
  for (int32_t i = 0; i < tuner->report.problem.goal_count; i++)
    if (!reading_exists(&probe->readings[i])) return PROBE_UNUSABLE;
  return PROBE_READ;
}

static bool needs_sample(const Tuner *tuner, int32_t encounter) {
  for (int32_t i = 0; i < tuner->report.problem.goal_count; i++) {
    Figure figure;
    if (tuner->scope.encounter_of[i] == encounter &&
        figure_find(&tuner->scope.encounters[encounter].roster, tuner->report.goals[i].figure, &figure) &&
        !figure_is_in_odds(figure))
      return true;
  }
  return false;
}

/* Reads the goals' figures in the script as it is, and so learns which encounters have cheap odds. */
static ExitStatus play_script(Tuner *tuner) {
  TuningReport *report = &tuner->report;
  Reading readings[MAX_GOALS] = {{0}};
  Probe probe = {.end = report->problem.runs, .readings = readings};
  for (int32_t i = 0; i < tuner->scope.count; i++) {
    const Variant *own = &tuner->scope.encounters[i];
    if (!needs_sample(tuner, i)) tuner->max_states[i] = cheap_states(tuner->options, problem_size(&report->problem));
    const PlayResult result = play_encounter(tuner, i, own, &tuner->max_states[i], &probe);
    if (result == PLAY_FAULTY || result == PLAY_RUNAWAY) return report_trouble(&tuner->player, own);
  }
  for (int32_t i = 0; i < report->problem.goal_count; i++) report->goals[i].own = readings[i];
  return STATUS_OK;
}

/* ---- The answer ---- */

static ExitStatus refuse_unplayable(Tuner *tuner) {
  const Options *options = tuner->options;
  if (tuner->report.solution.is_stopped)
    return fail(options, STATUS_INTERRUPTED, "interrupted before any settings were tried");
  Reading readings[MAX_GOALS] = {{0}};
  for (int32_t i = 0; i < tuner->scope.count; i++) {
    Variant *variant = &tuner->variants[i];
    Probe probe = {.end = tuner->report.problem.runs, .readings = readings};
    if (variant_load(options, &tuner->input, tuner->scope.encounters[i].roster.encounter,
                     (const char *const *)tuner->settings, LOAD_NO_WARNINGS, variant) != STATUS_OK)
      break;
    const PlayResult result = play_encounter(tuner, i, variant, &tuner->max_states[i], &probe);
    if (result == PLAY_FAULTY || result == PLAY_RUNAWAY) report_trouble(&tuner->player, variant);
  }
  progress_clear(&tuner->player.progress);
  return fail(options, STATUS_RUNTIME,
              "each of the settings that were tried gave an error, or never recorded a goal's figure");
}

/* --set, and then the tuned settings that differ from the script. The caller frees the array alone. */
static const char **tuned_settings(Tuner *tuner) {
  const Words *given = &tuner->options->settings;
  const char **settings = must_allocate((size_t)given->count + MAX_DIALS + 1, sizeof *settings), **next = settings;
  take_point(tuner, &tuner->report.solution.point);
  for (int32_t i = 0; i < given->count; i++) *next++ = given->items[i];
  for (int32_t i = 0; i < tuner->report.problem.dial_count; i++)
    if (is_changed(&tuner->report, i)) *next++ = tuner->settings[i];
  return settings;
}

static char *flags_for(const char *const *settings) {
  TextBuilder flags;
  builder_start(&flags);
  for (const char *const *setting = settings; *setting; setting++)
    write_shell_word(flags.file, setting == settings ? "--set " : " --set ", *setting);
  return builder_finish(&flags);
}

static char *title_of(const GoalScope *scope) {
  TextBuilder title;
  builder_start(&title);
  for (int32_t i = 0; i < scope->count; i++)
    fprintf(title.file, "%s%s", i ? ", " : "", scope->encounters[i].roster.encounter);
  return builder_finish(&title);
}

static ExitStatus write_back(Tuner *tuner, const char *const *settings) {
  const TuningReport *report = &tuner->report;
  Edit *edits = NULL;
  size_t count = 0, capacity = 0;
  for (int32_t i = 0; i < report->problem.dial_count; i++) {
    for (int32_t j = 0; j < tuner->numbers[i].count && is_changed(report, i); j++) {
      edits = must_grow(edits, count, &capacity, sizeof *edits);
      edits[count++] =
          (Edit){&tuner->numbers[i].items[j], sweep_value(&report->numbers[i].sweep, report->solution.point.at[i])};
    }
  }
  const ExitStatus status =
      count > 0 ? rewrite(tuner->options, &tuner->input, edits, (int32_t)count, settings) : STATUS_OK;
  free(edits);
  return status;
}

static ExitStatus give_answer(Tuner *tuner) {
  const Options *options = tuner->options;
  TuningReport *report = &tuner->report;
  const char **settings = tuned_settings(tuner);
  report->title = title_of(&tuner->scope);
  report->flags = flags_for(settings);
  report->conditions = describe_conditions(options);
  report->battles = tuner->player.battles;
  report->seed = tuner->player.plan.seed;
  ExitStatus status = report_answer(options, &TUNING_FORMS, report);
  fflush(options->out.file);
  if (status == STATUS_OK && !report->solution.is_met) {
    status = report->solution.is_stopped ? STATUS_INTERRUPTED : STATUS_BAD_INPUT;
    if (options->write) terminal_print(&options->err, STYLE_PLAIN, "Nothing was written.\n");
  }
  if (status == STATUS_OK && options->write) status = write_back(tuner, settings);
  free((void *)settings);
  return status;
}

static ExitStatus search_settings(Tuner *tuner) {
  const Options *options = tuner->options;
  Problem *problem = &tuner->report.problem;
  ExitStatus status = STATUS_OK;
  for (int32_t i = 0; i < options->varied.count && status == STATUS_OK; i++) status = read_dial(tuner, i);
  if (status != STATUS_OK) return status;
  problem->runs = choose_runs(options, USUAL_TUNING_RUNS);
  problem->prober = play_point;
  problem->context = tuner;
  player_start(options, &tuner->player);
  status = play_script(tuner);
  if (status != STATUS_OK) return status;
  if (!tune(problem, &tuner->report.solution)) out_of_memory();
  progress_clear(&tuner->player.progress);
  return tuner->report.solution.exists ? give_answer(tuner) : refuse_unplayable(tuner);
}

static ExitStatus check_flags(const Options *options) {
  if (options->varied.count == 0 && options->write)
    return fail(options, STATUS_USAGE, "--write needs numbers to change: name them with --vary NAME=LO..HI");
  if (options->varied.count == 0) return check_sharding(options);
  if (options->varied.count > MAX_DIALS)
    return fail(options, STATUS_USAGE, "at most %d numbers can be varied", MAX_DIALS);
  if (options->goals.count == 0) {
    fail(options, STATUS_USAGE, "--vary needs a goal to aim for");
    advise(options, "add one such as --goal wins.TEAM=45%%..55%%, or see every value with `skirmish sim --sweep`");
    return STATUS_USAGE;
  }
  if (options->shard.count == 0) return STATUS_OK;
  fail(options, STATUS_USAGE, "a search does not divide into shards, since each step follows from those before it");
  advise(options, "leave out --shard, or leave out --vary to rank the levers in shards");
  return STATUS_USAGE;
}

static void tuner_free(Tuner *tuner) {
  TuningReport *report = &tuner->report;
  leave_point(tuner);
  for (int32_t i = 0; i < report->problem.dial_count; i++) {
    numbers_free(&tuner->numbers[i]);
    free(report->numbers[i].own_label);
    free((void *)report->problem.dials[i].values);
  }
  free(report->title);
  free(report->flags);
  free(report->conditions);
  goals_free(&tuner->scope, report);
  input_free(&tuner->input);
  free(tuner);
}

ExitStatus command_tune(const Options *options) {
  Tuner *tuner = must_allocate(1, sizeof *tuner);
  tuner->options = options;
  const bool searches = options->varied.count > 0;
  ExitStatus status = check_flags(options);
  if (status == STATUS_OK) status = input_read(options, options->operands.items[0], &tuner->input);
  if (status == STATUS_OK) status = read_goals(options, &tuner->input, searches, &tuner->scope, &tuner->report);
  if (status == STATUS_OK) status = check_report(options, tuner->scope.encounters[0].script.compilation);
  if (status == STATUS_OK)
    status = searches ? search_settings(tuner)
                      : find_levers(options, tuner->scope.encounters, tuner->report.goals[0].figure);
  tuner_free(tuner);
  return status;
}
