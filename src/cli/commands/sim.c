/* skirmish sim: plays an encounter many times, or one shard of those times, and reports on it. */
#include "analysis/lookahead/lookahead.h"
#include "analysis/sampling/tournament.h"
#include "cli/commands/commands.h"
#include "cli/commands/idlers.h"
#include "cli/commands/lineup.h"
#include "cli/commands/players.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"
#include "cli/terminal/progress.h"
#include "report/balance/estimates.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"

#include <stdlib.h>

enum { DEFAULT_RUNS = 10000, DEFAULT_SEARCHED_RUNS = 200, DEFAULT_SEED = 1 };
/* Code for just one point's units plays faster, which pays for compiling it over some thousands of battles. */
enum { FEWEST_SHARING_POINTS = 64, MOST_SHARING_RUNS = 5000, BOUTS_PER_JOB = 64 };
static const uint64_t MOST_RUNS = 1000000000000;

typedef struct {
  SimPlan plan;
  ShardHeader shard;
  json_t *shard_points; /* NULL unless it is a shard */
  const Survey *survey;
  Progress progress;
  uint64_t earlier_battles; /* at the points before the one in hand */
  bool fell_short;          /* of the precision, at one of those */
} Simulation;

static void show_progress(void *context, uint64_t done, uint64_t planned) {
  Simulation *simulation = context;
  const Study *study = &simulation->survey->study;
  double share = (study->count + (double)done / (double)planned) / grid_size(&study->grid);
  progress_show(&simulation->progress, share, simulation->earlier_battles + done, "battles");
}

/* Plays the battle again, to show where it stops and how it got there. */
static void describe_error(Survey *survey, uint64_t seed, const char *frequency) {
  const Options *options = survey->options;
  sk_battle *battle = NULL;
  if (script_start(options, &survey->script, seed, &battle) != STATUS_OK) return;
  Lookahead lookahead;
  lookahead_start(&lookahead, battle, survey->efforts);
  if (lookahead_advance(&lookahead, battle) == SK_ERROR_MEMORY) out_of_memory();
  lookahead_free(&lookahead);
  if (survey->study.count > 0) terminal_newline(&survey->errors);
  print_battle_error(&survey->errors, battle, survey->input.name);
  sk_battle_free(battle);
  Replay replay = {options->operands.items[0], options->operands.items[1], seed, survey->settings.items, options->steps,
                   options->max_steps,         options->searches.items};
  print_replay(&survey->errors, frequency, &replay);
}

/* A sweep would repeat them at every point, so only the first point that has any describes them. */
static void describe_errors(Survey *survey, const Summary *summary) {
  if (survey->has_errors || summary->error_count == 0) return;
  survey->has_errors = true;
  for (int32_t i = 0; i < summary->error_count && i < MOST_ERRORS_SHOWN; i++) {
    char *frequency = error_frequency(summary, &summary->errors[i]);
    describe_error(survey, summary->errors[i].seed, frequency);
    free(frequency);
  }
  print_more_errors(&survey->errors, summary);
}

/* A sweep would repeat it, so only the first point that falls short is named. */
static void remark_on_precision(Survey *survey, Simulation *simulation, const Sample *sample) {
  double reached = sample_precision(sample), wanted = simulation->plan.precision;
  if (wanted == 0 || survey->options->quiet || survey->study.interrupted || simulation->fell_short) return;
  simulation->fell_short = reached == 0 || reached > wanted;
  char *point = point_label(&survey->study.grid, survey->study.count);
  if (reached == 0)
    terminal_print(&survey->errors, STYLE_WARNING,
                   "--precision found no win rate or true-or-false measure to tighten%s%s\n", *point ? " at " : "",
                   point);
  else if (reached > wanted)
    terminal_print(&survey->errors, STYLE_WARNING, "--runs ran out at ±%s, short of --precision%s%s\n",
                   percent_text(reached, 2).text, *point ? ", first at " : "", point);
  free(point);
}

static void keep_sample(Survey *survey, Simulation *simulation, Sample *sample) {
  const SimPlan *plan = &simulation->plan;
  /* A point that was cut short would pass for the equal of the whole ones. */
  if (survey->study.interrupted && survey->study.count > 0) return;
  remark_on_precision(survey, simulation, sample);
  if (simulation->shard_points) json_push(simulation->shard_points, sample_json(sample));
  simulation->earlier_battles += sample->totals.battles;
  Summary *summary = summary_of_totals(&sample->totals, &sample->roster, plan->seed);
  summary->precision = plan->precision;
  study_add(&survey->study, summary);
  describe_errors(survey, summary);
  if (grid_size(&survey->study.grid) == 1 && !survey->options->quiet && !plan->efforts && !simulation->shard_points)
    remark_on_idlers(survey, summary, battle_seed(plan->seed, 0));
}

static ExitStatus find_searchers(Survey *survey) {
  if (survey->options->searches.count == 0) return STATUS_OK;
  sk_battle *battle = NULL;
  free(survey->efforts);
  survey->efforts = NULL;
  ExitStatus status = script_start(survey->options, &survey->script, 0, &battle);
  if (status == STATUS_OK) status = read_search_efforts(survey->options, battle, &survey->efforts);
  sk_battle_free(battle);
  return status;
}

static ExitStatus take_bout(Survey *survey, Simulation *simulation, Bout *bout) {
  if (bout->status == SK_ERROR_MEMORY) out_of_memory();
  if (bout->status == SK_OK) {
    survey->study.interrupted = bout->was_interrupted;
    keep_sample(survey, simulation, &bout->sample);
    return STATUS_OK;
  }
  progress_clear(&simulation->progress);
  describe_error(survey, battle_seed(simulation->plan.seed, bout->runaway),
                 "The simulation stopped at this battle; --max-steps allows more work.");
  return STATUS_RUNTIME;
}

static ExitStatus simulate_point(Survey *survey, void *context) {
  Simulation *simulation = context;
  if (find_searchers(survey) != STATUS_OK) return STATUS_USAGE;
  simulation->plan.efforts = survey->efforts;
  simulation->plan.interrupted = catch_interrupt();
  Bout bout = {0};
  bout.status =
      simulate(survey->script.program, survey->script.encounter, &simulation->plan, &bout.sample, &bout.runaway);
  bout.was_interrupted = atomic_load(simulation->plan.interrupted);
  ExitStatus status = take_bout(survey, simulation, &bout);
  sample_free(&bout.sample);
  return status;
}

static void show_bouts(void *context, uint64_t done, uint64_t planned) {
  (void)planned;
  Simulation *simulation = context;
  const Study *study = &simulation->survey->study;
  uint64_t points = (uint64_t)study->count + done;
  progress_show(&simulation->progress, (double)points / grid_size(&study->grid), points, "points");
}

/* An error is described from the point's own compilation, as `run` will replay it. */
static ExitStatus take_shared_bout(Survey *survey, Simulation *simulation, Bout *bout) {
  int32_t point = survey->study.count;
  bool is_described = bout->status != SK_OK || (bout->sample.totals.mishap_count > 0 && !survey->has_errors);
  ExitStatus status = is_described ? survey_load(survey, point, LOAD_NO_WARNINGS) : STATUS_OK;
  return name_point(survey, point, status == STATUS_OK ? take_bout(survey, simulation, bout) : status);
}

static ExitStatus simulate_lineup(Survey *survey, Simulation *simulation, const Lineup *lineup) {
  const Study *study = &survey->study;
  SimPlan plan = simulation->plan;
  plan.interrupted = catch_interrupt();
  plan.progress = plan.progress ? show_bouts : NULL;
  ExitStatus status = STATUS_OK;
  while (status == STATUS_OK && !study->interrupted && study->count < grid_size(&study->grid)) {
    int32_t count = (int32_t)lesser(grid_size(&study->grid) - study->count, (int64_t)plan.jobs * BOUTS_PER_JOB);
    Bout *bouts = must_allocate((size_t)count, sizeof *bouts);
    for (int32_t i = 0; i < count; i++) bouts[i].setup = lineup_setup(lineup, study->count + i);
    simulate_bouts(&plan, bouts, count);
    for (Bout *bout = bouts; bout < bouts + count; bout++) {
      if (status == STATUS_OK && !study->interrupted) status = take_shared_bout(survey, simulation, bout);
      sample_free(&bout->sample);
      sk_setup_free(bout->setup);
    }
    free(bouts);
  }
  return status;
}

/* Every shard must choose alike, so the choice rests on nothing that is the machine's or the shard's own. */
static ExitStatus simulate_points(Survey *survey, Simulation *simulation) {
  const Options *options = survey->options;
  double precision = options->precision, runs = options->runs   ? (double)options->runs
                                                : precision > 0 ? 1 / (precision * precision)
                                                                : DEFAULT_RUNS;
  Lineup lineup = {0};
  bool shares = grid_size(&survey->study.grid) >= FEWEST_SHARING_POINTS && runs <= MOST_SHARING_RUNS &&
                options->searches.count == 0 && lineup_open(survey, &lineup);
  ExitStatus status =
      shares ? simulate_lineup(survey, simulation, &lineup) : survey_walk(survey, simulate_point, simulation);
  lineup_free(&lineup);
  return status;
}

static ExitStatus plan_simulation(const Options *options, Simulation *simulation) {
  uint64_t usual_runs = options->searches.count > 0 ? DEFAULT_SEARCHED_RUNS : DEFAULT_RUNS;
  uint64_t runs = options->runs ? (uint64_t)options->runs : options->precision > 0 ? MOST_RUNS : usual_runs;
  SimPlan *plan = &simulation->plan;
  *plan = (SimPlan){.seed = options->seed.given ? options->seed.value : DEFAULT_SEED,
                    .end = runs,
                    .precision = options->precision,
                    .given = options->given,
                    .jobs = choose_jobs(options),
                    .accelerator = options->accelerator,
                    .max_steps = options->max_steps,
                    .progress = simulation->progress.terminal ? show_progress : NULL,
                    .context = simulation};
  if (options->shard.count == 0) return STATUS_OK;
  if (options->precision > 0)
    return fail(options, STATUS_USAGE, "--shard needs --runs rather than --precision: no shard sees all the battles");
  if (options->csv || options->html)
    return fail(options, STATUS_USAGE, "a shard is always JSON: give --%s to `merge`", options->csv ? "csv" : "html");
  ShardHeader *shard = &simulation->shard;
  *shard = (ShardHeader){
      (uint64_t)options->shard.index, (uint64_t)options->shard.count, runs,           plan->seed,
      options->settings.items,        options->sweeps.items,          options->steps, options->searches.items};
  plan->first = shard_start(runs, shard->count, shard->index);
  plan->end = shard_start(runs, shard->count, shard->index + 1);
  simulation->shard_points = must_exist(json_array());
  return STATUS_OK;
}

ExitStatus command_sim(const Options *options) {
  Survey survey;
  Simulation simulation = {.survey = &survey, .progress = progress_start(options)};
  ExitStatus status = plan_simulation(options, &simulation);
  if (status != STATUS_OK) return status;
  status = survey_open(options, true, &survey);
  if (status == STATUS_OK) status = simulate_points(&survey, &simulation);
  progress_clear(&simulation.progress);
  if (status == STATUS_OK && simulation.shard_points) {
    json_t *report = study_json(&survey.study);
    simulation.shard.sweeps = (const char **)survey.sweeps;
    json_put(report, "shard", shard_json(&simulation.shard, &survey.study.grid, json_incref(simulation.shard_points)));
    json_put(report, "shard_checksum", json_integer(shard_checksum(json_object_get(report, "shard"))));
    print_report_json(options, report, true);
  } else if (status == STATUS_OK) {
    status = report_study(options, &survey.study, survey.script.compilation);
  }
  if (status == STATUS_OK && survey.study.interrupted) status = STATUS_INTERRUPTED;
  json_decref(simulation.shard_points);
  return survey_close(&survey, status);
}
