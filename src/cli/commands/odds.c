/* skirmish odds: works out an encounter's exact probabilities, and reports them. */
#include "cli/commands/commands.h"
#include "cli/commands/players.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"
#include "cli/terminal/progress.h"
#include "report/balance/counsel.h"
#include "report/balance/estimates.h"
#include "report/script/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* An endless loop after a roll looks like a large fight, so the errors that were met on the way are shown too. */
static ExitStatus refuse_too_large(Survey *survey, const Odds *partial) {
  const Options *options = survey->options;
  for (int32_t i = 0; partial && i < partial->fault_count && i < MOST_ERRORS_SHOWN; i++)
    print_fault_error(&options->err, &partial->faults[i], survey->input.name);
  uint64_t limit = options->max_states ? (uint64_t)options->max_states : DEFAULT_MAX_STATES;
  fail(options, STATUS_RUNTIME, "the %s can fall in too many ways for exact odds: past the limit of %s states",
       options->best.count > 0 ? "choices and the dice" : "dice", count_text(limit).text);
  if (partial) print_culprits(&options->err, partial);
  if (options->best.count > 0) {
    advise(options, "`skirmish sim --search %s` looks ahead in a fight of any size", options->best.items[0]);
  } else {
    advise(options, options->tolerance > 0
                        ? "a larger --tolerance leaves out more of the unlikely paths"
                        : "--tolerance 0.000001 leaves out the unlikeliest paths, if they are the cause");
    advise(options, "`skirmish sim` estimates the same figures for a fight of any size");
  }
  advise(options, "or raise --max-states, at a cost in time and memory");
  return STATUS_RUNTIME;
}

/* A sweep would repeat them at every point, so only the first point that has any describes them. */
static void describe_faults(Survey *survey, const Odds *odds, const Summary *summary) {
  if (survey->has_errors || odds->fault_count == 0) return;
  survey->has_errors = true;
  for (int32_t i = 0; i < odds->fault_count && i < MOST_ERRORS_SHOWN; i++) {
    terminal_newline(&survey->errors);
    print_fault_error(&survey->errors, &odds->faults[i], survey->input.name);
    char *frequency = error_frequency(summary, &summary->errors[i]);
    terminal_print(&survey->errors, STYLE_PLAIN, "%s\n", frequency);
    free(frequency);
    print_rolls(&survey->errors, &odds->faults[i]);
  }
  print_more_errors(&survey->errors, summary);
}

static void add_point(Survey *survey, const BestPlay *best, const sk_battle *battle) {
  Summary *summary = summary_of_odds(best->odds, battle);
  if (best->player_count > 0) summary->counsel = counsel_new(best, &summary->roster, option_text);
  study_add(&survey->study, summary);
  describe_faults(survey, best->odds, summary);
}

typedef struct {
  Progress progress;
  const Survey *survey;
  int64_t max_states;
  const atomic_bool *interrupted;
} Watch;

/* Nobody knows how many states there will be, so for one point the bar shows how much of the limit has gone. */
static bool watch_progress(void *context, int64_t states) {
  Watch *watch = context;
  const Study *study = &watch->survey->study;
  if (grid_size(&study->grid) > 1)
    progress_show(&watch->progress, (double)study->count / grid_size(&study->grid), (uint64_t)study->count, "points");
  else
    progress_show(&watch->progress, fmin((double)states / (double)watch->max_states, 1), (uint64_t)states, "states");
  return !atomic_load(watch->interrupted);
}

static ExitStatus work_out_point(Survey *survey, void *context) {
  const Options *options = survey->options;
  Watch *watch = context;
  OddsOptions limits = {options->exact,
                        options->max_states,
                        options->max_steps,
                        .keep_partial = true,
                        .tolerance = options->tolerance,
                        .given = options->given,
                        .watcher = {watch_progress, watch}};
  watch->max_states = odds_max_states(&limits);
  watch->interrupted = catch_interrupt();
  sk_battle *battle = NULL;
  BestPlay best = {0};
  ExitStatus status = script_start(options, &survey->script, 0, &battle);
  if (status == STATUS_OK) status = read_best_players(options, battle, &best);
  if (status == STATUS_OK) {
    sk_status worked =
        best.player_count ? best_play(&best, battle, &limits) : odds_of_battle(battle, &limits, &best.odds);
    if (worked == SK_ERROR_MEMORY) out_of_memory();
    survey->study.interrupted = atomic_load(watch->interrupted);
    if (worked == SK_OK && !best.odds->partial && !survey->study.interrupted) {
      add_point(survey, &best, battle);
    } else if (!survey->study.interrupted) {
      progress_clear(&watch->progress);
      status = refuse_too_large(survey, best.odds);
    }
  }
  best_play_free(&best);
  sk_battle_free(battle);
  return status;
}

static ExitStatus check_flags(const Options *options) {
  if (options->maximise && options->best.count == 0) {
    fail(options, STATUS_USAGE, "--maximise needs a team to play for it");
    advise(options, "add --best TEAM");
    return STATUS_USAGE;
  }
  if (options->best.count == 0 || options->tolerance == 0) return STATUS_OK;
  fail(options, STATUS_USAGE, "--best weighs every state that play can lead to, so --tolerance has none to leave out");
  advise(options, "for a fight that is too large, use `skirmish sim --search %s`", options->best.items[0]);
  return STATUS_USAGE;
}

ExitStatus command_odds(const Options *options) {
  if (check_flags(options) != STATUS_OK) return STATUS_USAGE;
  Survey survey;
  Watch watch = {.progress = progress_start(options), .survey = &survey};
  ExitStatus status = survey_open(options, false, &survey);
  if (status == STATUS_OK) status = survey_walk(&survey, work_out_point, &watch);
  progress_clear(&watch.progress);
  if (status == STATUS_OK && survey.study.count > 0)
    status = report_study(options, &survey.study, survey.script.compilation);
  if (status == STATUS_OK && survey.study.interrupted) status = STATUS_INTERRUPTED;
  return survey_close(&survey, status);
}
