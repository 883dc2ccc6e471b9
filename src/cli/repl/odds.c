/* Replays the journal up to the steps in question, and goes through every outcome from there. */
#include "cli/repl/odds.h"

#include <stdlib.h>
#include <string.h>

#include "cli/commands/replay_hint.h"
#include "cli/repl/input.h"
#include "report/balance/summary.h"
#include "report/formats/numbers.h"
#include "report/script/verdicts.h"

#define MEASURE_NAME "the_value"

/* An expression changes nothing, so its own measure is all that there is to show. */
static void print_value(const Terminal *terminal, const Summary *summary, const sk_battle *battle, const char *text) {
  int32_t measure = sk_name_find(battle, SK_SORT_MEASURE, MEASURE_NAME);
  Member member = summary->roster.measures.members[measure];
  member.name = (char *)text;
  print_summary(
      terminal,
      &(Summary){.roster.measures = {&member, 1}, .measures = &summary->measures[measure], .rounds = summary->rounds});
}

static void print_odds(const Journal *journal, const Odds *odds, const sk_battle *battle, const char *expression) {
  const Options *options = journal->options;
  Summary *summary = summary_of_odds(odds, battle);
  if (expression)
    print_value(&options->out, summary, battle, expression);
  else
    print_summary(&options->out, summary);
  fflush(options->out.file);
  for (int32_t i = 0; i < odds->fault_count && i < MOST_ERRORS_SHOWN; i++) {
    print_fault_error(&options->err, &odds->faults[i], journal->input.name);
    terminal_print(&options->err, STYLE_PLAIN, "  This happens %s of the time.\n",
                   percent_text(summary->errors[i].probability.value, 1).text);
  }
  summary_free(summary);
}

void show_odds(Journal *journal, const char *text) {
  const Options *options = journal->options;
  bool is_expression = classify_input(text) == INPUT_EXPRESSION && !text[statement_length(text)];
  char *steps = format_text("%s%s", is_expression ? "measure " MEASURE_NAME " = " : "", text);
  Playthrough playthrough;
  if (journal_rehearse(journal, steps, &playthrough) == STATUS_OK) {
    OddsOptions limits = {.exact = options->exact, .max_states = options->max_states, .max_steps = options->max_steps};
    Odds *odds = NULL;
    sk_status status = odds_of_battle(playthrough.battle, &limits, &odds);
    if (status == SK_OK) {
      print_odds(journal, odds, playthrough.battle, is_expression ? text : NULL);
      odds_free(odds);
    } else {
      fail(options, STATUS_RUNTIME, "the dice can fall in too many ways for exact odds");
      advise(options, "`skirmish sim -e STEPS` estimates them at any size; --max-states raises the limit");
    }
  }
  playthrough_free(&playthrough);
  free(steps);
}
