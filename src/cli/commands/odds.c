/* skirmish odds: works out an encounter's exact probabilities, and reports them. */
#include "cli/commands/commands.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"
#include "cli/terminal/progress.h"
#include "report/balance/estimates.h"
#include "report/script/verdicts.h"

#include <stdlib.h>

/* An endless loop after a roll looks like a large fight, so the errors that were met on the way are shown too. */
static ExitStatus refuse_too_large(Survey *survey, const Odds *partial) {
  const Options *options = survey->options;
  for (int32_t i = 0; partial && i < partial->fault_count && i < MOST_ERRORS_SHOWN; i++)
    print_fault_error(&options->err, &partial->faults[i], survey->input.name);
  uint64_t limit = options->max_states ? (uint64_t)options->max_states : DEFAULT_MAX_STATES;
  fail(options, STATUS_RUNTIME, "the dice can fall in too many ways for exact odds: past the limit of %s states",
       count_text(limit).text);
  if (partial) print_culprits(&options->err, partial);
  advise(options, options->tolerance > 0
                      ? "a larger --tolerance leaves out more of the unlikely paths"
                      : "--tolerance 0.000001 leaves out the unlikeliest paths, if they are the cause");
  advise(options, "`skirmish sim` estimates the same figures for a fight of any size");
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

static ExitStatus work_out_point(Survey *survey, void *context) {
  const Options *options = survey->options;
  Progress *progress = context;
  int32_t done = survey->study.count;
  progress_show(progress, (double)done / grid_size(&survey->study.grid), (uint64_t)done, "points");
  OddsOptions limits = {options->exact, options->max_states, options->max_steps, .keep_partial = true,
                        .tolerance = options->tolerance};
  Odds *odds = NULL;
  sk_status worked = odds_of_encounter(survey->script.program, survey->script.encounter, &limits, &odds);
  if (worked == SK_ERROR_MEMORY) out_of_memory();
  if (worked != SK_OK || odds->partial) {
    progress_clear(progress);
    ExitStatus refused = refuse_too_large(survey, odds);
    odds_free(odds);
    return refused;
  }
  sk_battle *battle = NULL;
  ExitStatus status = script_start(options, &survey->script, 0, &battle);
  if (status == STATUS_OK) {
    Summary *summary = summary_of_odds(odds, battle);
    study_add(&survey->study, summary);
    describe_faults(survey, odds, summary);
  }
  sk_battle_free(battle);
  odds_free(odds);
  return status;
}

ExitStatus command_odds(const Options *options) {
  Survey survey;
  Progress progress = progress_start(options);
  ExitStatus status = survey_run(options, &survey, work_out_point, &progress);
  progress_clear(&progress);
  if (status == STATUS_OK) status = report_study(options, &survey.study, survey.script.compilation);
  return survey_close(&survey, status);
}
