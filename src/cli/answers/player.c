/* Loads and plays variants of a script. */
#include "cli/answers/player.h"

#include "analysis/lookahead/lookahead.h"
#include "bytecode/format.h"
#include "cli/arguments/suggest.h"
#include "cli/commands/players.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"
#include "cli/files/output.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"
#include "report/script/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIGURES_LISTED = 16 };
/* Exact odds may take about as long in all as a search by sampling does. */
static const double STATES_IN_ALL = 4e7, FEWEST_CHEAP_STATES = 2e5, MOST_CHEAP_STATES = 1e6;

static void show_progress(void *context, uint64_t done, uint64_t planned) {
  Player *player = context;
  progress_show(&player->progress, player->share + player->stride * (double)done / (double)planned,
                player->battles + done, "battles");
}

uint64_t choose_runs(const Options *options, uint64_t usual) {
  return options->runs ? (uint64_t)options->runs : options->searches.count > 0 ? USUAL_SEARCHED_RUNS : usual;
}

char *describe_conditions(const Options *options) {
  TextBuilder text;
  builder_start(&text);
  for (int32_t i = 0; i < options->settings.count; i++)
    write_shell_word(text.file, ", --set ", options->settings.items[i]);
  if (options->steps) write_shell_word(text.file, ", -e ", options->steps);
  for (int32_t i = 0; i < options->searches.count; i++)
    write_shell_word(text.file, ", --search ", options->searches.items[i]);
  return builder_finish(&text);
}

void player_start(const Options *options, Player *player) {
  *player = (Player){options, .progress = progress_start(options)};
  player->plan = (SimPlan){.seed = options->seed.given ? options->seed.value : 1,
                           .jobs = choose_jobs(options),
                           .accelerator = options->accelerator,
                           .max_steps = options->max_steps,
                           .interrupted = catch_interrupt(),
                           .progress = player->progress.terminal ? show_progress : NULL,
                           .context = player};
}

bool player_is_interrupted(const Player *player) { return atomic_load(player->plan.interrupted); }

void player_advance(Player *player, double share, double stride) {
  player->share = share;
  player->stride = stride;
  const bool has_played = player->battles > 0 || player->exact_answers == 0;
  progress_show(&player->progress, share, has_played ? player->battles : player->exact_answers,
                has_played ? "battles" : "exact answers");
}

static void start_variant(const Options *options, const Input *input, const char *const *more, Variant *variant) {
  variant_free(variant);
  size_t count = 0;
  while (more && more[count]) count++;
  const char **next = must_allocate((size_t)options->settings.count + count + 1, sizeof *next);
  *variant = (Variant){input, .settings = next};
  for (int32_t i = 0; i < options->settings.count; i++) *next++ = options->settings.items[i];
  for (size_t i = 0; i < count; i++) *next++ = more[i];
}

void note_teams(const Variant *variant, json_t *teams) {
  for (int32_t i = 0; i < variant->roster.teams.count; i++)
    json_put(teams, variant->roster.teams.members[i].name, json_true());
}

/* The words of --search that name one of the teams or, without `is_known`, that do not. The caller frees the array. */
static Words searches_among(const Options *options, const json_t *teams, bool is_known) {
  Words words = {must_allocate((size_t)options->searches.count + 1, sizeof(char *)), 0};
  for (const char **word = options->searches.items; *word; word++) {
    char *team = format_text("%.*s", (int)strcspn(*word, "="), *word);
    if ((json_object_get(teams, team) != NULL) == is_known) words.items[words.count++] = *word;
    free(team);
  }
  return words;
}

static ExitStatus read_efforts(const Options *options, const Variant *variant, Words searches, int64_t **efforts) {
  Options narrowed = *options;
  narrowed.searches = searches;
  sk_battle *battle = NULL;
  ExitStatus status = searches.count > 0 ? script_start(options, &variant->script, 0, &battle) : STATUS_OK;
  if (battle) status = read_search_efforts(&narrowed, battle, efforts);
  sk_battle_free(battle);
  return status;
}

ExitStatus check_searches(const Options *options, const Variant *variant, const json_t *teams) {
  const Words strays = searches_among(options, teams, false);
  int64_t *efforts = NULL;
  const ExitStatus status = read_efforts(options, variant, strays, &efforts);
  free(efforts);
  free((void *)strays.items);
  return status;
}

static ExitStatus list_roster(const Options *options, Variant *variant) {
  sk_battle *battle = NULL;
  const ExitStatus status = script_start(options, &variant->script, 0, &battle);
  if (status != STATUS_OK) return status;
  if (!roster_of_battle(battle, &variant->roster)) out_of_memory();
  sk_battle_free(battle);
  json_t *teams = must_exist(json_object());
  note_teams(variant, teams);
  variant->searches = searches_among(options, teams, true);
  json_decref(teams);
  return read_efforts(options, variant, variant->searches, &variant->efforts);
}

ExitStatus variant_load(const Options *options, const Input *input, const char *encounter, const char *const *more,
                        uint32_t flags, Variant *variant) {
  start_variant(options, input, more, variant);
  CompileRequest request = input_request(options, input, COMPILE_ONE_ENCOUNTER);
  request.encounter = encounter;
  request.options.settings = variant->settings;
  const ExitStatus status = script_load(options, input, &request, flags, &variant->script);
  return status == STATUS_OK ? list_roster(options, variant) : status;
}

ExitStatus variant_borrow(const Options *options, const Input *input, const sk_program *program, int32_t encounter,
                          Variant *variant) {
  start_variant(options, input, NULL, variant);
  variant->script = (Script){.program = program, .encounter = encounter};
  return list_roster(options, variant);
}

uint64_t variant_fingerprint(const Variant *variant) {
  return sk_encounter_at(variant->script.program, variant->script.encounter).fingerprint & JSON_SAFE_BITS;
}

void variant_free(Variant *variant) {
  script_free(&variant->script);
  roster_free(&variant->roster);
  free((void *)variant->settings);
  free((void *)variant->searches.items);
  free(variant->efforts);
  *variant = (Variant){0};
}

ExitStatus find_figure(const Options *options, const Variant *variant, const char *name, Figure *figure) {
  const Roster *roster = &variant->roster;
  if (figure_find(roster, name, figure)) return STATUS_OK;
  fail(options, STATUS_USAGE, "%s has no figure named `%s`", roster->encounter, name);
  Suggestion suggestion = {.word = name};
  char *nearest = NULL;
  TextBuilder list;
  builder_start(&list);
  int32_t count = 0;
  for (Figure other = BEFORE_FIGURES; figure_next(roster, &other);) {
    char *known = figure_name(roster, other);
    const bool is_usual = figure_is_in_odds(other) && other.aspect != ASPECT_NO_FIGHT && other.aspect != ASPECT_ERRORS;
    if (is_usual && count++ <= MOST_FIGURES_LISTED)
      fprintf(list.file, "%s%s", count > 1 ? ", " : "", count > MOST_FIGURES_LISTED ? "..." : known);
    suggestion_consider(&suggestion, known);
    free(suggestion.best == known ? nearest : known);
    nearest = (char *)suggestion.best;
  }
  char *names = builder_finish(&list);
  if (nearest) advise(options, "did you mean `%s`?", nearest);
  advise(options, "its figures are %s", names);
  free(names);
  free(nearest);
  return STATUS_USAGE;
}

PlayResult play_battles(Player *player, const Variant *variant, uint64_t first, uint64_t end, Sample *sample) {
  player->plan.first = first;
  player->plan.end = end;
  player->plan.efforts = variant->efforts;
  uint64_t culprit = 0;
  const sk_status status =
      simulate(variant->script.program, variant->script.encounter, &player->plan, sample, &culprit);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  const Totals *totals = &sample->totals;
  /* How many others end before a runaway does depends on the threads. */
  player->battles += status == SK_OK ? totals->battles : culprit - first;
  if (player_is_interrupted(player)) return PLAY_INTERRUPTED;
  if (status == SK_OK && totals->mishap_count == 0) return PLAY_DONE;
  for (int32_t i = 0; status == SK_OK && i < totals->mishap_count; i++)
    if (i == 0 || totals->mishaps[i].first_battle < culprit) culprit = totals->mishaps[i].first_battle;
  player->trouble = (Trouble){.battle = culprit};
  return status == SK_OK ? PLAY_FAULTY : PLAY_RUNAWAY;
}

static bool watch_odds(void *context, int64_t states) {
  (void)states;
  Player *player = context;
  player_advance(player, player->share, player->stride);
  return !player_is_interrupted(player);
}

/* NULL if there are too many states, or the watcher stops it. */
static Odds *odds_within(const Player *player, const Variant *variant, int64_t max_states, Watcher watcher) {
  const OddsOptions limits = {.max_states = max_states, .max_steps = player->options->max_steps, .watcher = watcher};
  Odds *odds = NULL;
  if (odds_of_encounter(variant->script.program, variant->script.encounter, &limits, &odds) == SK_ERROR_MEMORY)
    out_of_memory();
  return odds;
}

PlayResult work_out_odds(Player *player, const Variant *variant, int64_t max_states, Odds **odds) {
  *odds = odds_within(player, variant, max_states, (Watcher){watch_odds, player});
  player->exact_answers += *odds != NULL;
  PlayResult result = !*odds ? PLAY_TOO_LARGE : (*odds)->fault_count > 0 ? PLAY_FAULTY : PLAY_DONE;
  if (player_is_interrupted(player)) result = PLAY_INTERRUPTED;
  if (result == PLAY_FAULTY) player->trouble = (Trouble){.max_states = max_states};
  if (result == PLAY_DONE) return result;
  odds_free(*odds);
  *odds = NULL;
  return result;
}

/* Plays the battle again, to show where it stops and how it got there. */
static void report_battle(const Options *options, const Variant *variant, uint64_t seed) {
  sk_battle *battle = NULL;
  if (script_start(options, &variant->script, seed, &battle) != STATUS_OK) return;
  Lookahead lookahead;
  lookahead_start(&lookahead, battle, variant->efforts);
  if (lookahead_advance(&lookahead, battle) == SK_ERROR_MEMORY) out_of_memory();
  lookahead_free(&lookahead);
  print_battle_error(&options->err, battle, variant->input->name);
  sk_battle_free(battle);
  const Replay replay = {.file = variant->input->name,
                         .encounter = variant->roster.encounter,
                         .seed = seed,
                         .settings = variant->settings,
                         .steps = options->steps,
                         .max_steps = options->max_steps,
                         .searches = variant->searches.items};
  print_replay(&options->err, "A battle stopped on it.", &replay);
}

ExitStatus report_trouble(Player *player, const Variant *variant) {
  const Options *options = player->options;
  progress_clear(&player->progress);
  if (player->trouble.max_states == 0) {
    report_battle(options, variant, battle_seed(player->plan.seed, player->trouble.battle));
    return STATUS_RUNTIME;
  }
  Odds *odds = odds_within(player, variant, player->trouble.max_states, (Watcher){0});
  if (odds && odds->fault_count > 0) {
    print_fault_error(&options->err, odds->faults, variant->input->name);
    print_rolls(&options->err, odds->faults);
  }
  odds_free(odds);
  return STATUS_RUNTIME;
}

int64_t cheap_states(const Options *options, double variants) {
  if (options->searches.count > 0) return 0;
  if (options->max_states) return options->max_states;
  return (int64_t)fmax(fmin(STATES_IN_ALL / variants, MOST_CHEAP_STATES), FEWEST_CHEAP_STATES);
}

ExitStatus report_answer(const Options *options, const Forms *forms, const void *answer) {
  /* The page comes first, since a closed pipe would end the command. */
  Output output;
  ExitStatus status = options->html ? output_open(options, options->html, NULL, &output) : STATUS_OK;
  if (options->html && status == STATUS_OK) {
    forms->write_page(output.file, answer);
    status = output_commit(options, &output);
  }
  if (options->json)
    print_report_json(options, forms->json(answer), false);
  else if (options->csv)
    forms->write_csv(options->out.file, answer);
  else if (!is_standard_output(options->html))
    forms->print(&options->out, answer);
  return status;
}
