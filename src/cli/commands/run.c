/* skirmish run: plays one encounter for up to three audiences: a reader, a program, and the replay page. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lookahead/lookahead.h"
#include "cli/commands/commands.h"
#include "cli/commands/players.h"
#include "cli/commands/replay_hint.h"
#include "cli/files/load.h"
#include "cli/files/output.h"
#include "report/battle/board.h"
#include "report/battle/events.h"
#include "report/battle/narrator.h"
#include "report/battle/replay.h"
#include "report/battle/units.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"

typedef struct {
  const Options *options;
  sk_battle *battle;
  uint64_t seed;
  int64_t *efforts; /* of the teams that play by looking ahead */
  bool prints, narrates, saw_damage;
  FightClock clock;
  Narrator narrator;
  ReplayPage *replay;
} Run;

static void write_line(const Run *run, json_t *object) {
  json_write(run->options->out.file, object, JSON_COMPACT);
  json_decref(object);
}

static void write_event(const Run *run, const sk_event *event) {
  json_t *object = event_json(run->battle, event);
  sk_place place;
  if (run->options->explain && sk_battle_place(run->battle, 0, &place)) json_put(object, "place", place_json(&place));
  write_line(run, object);
}

static void listen(void *context, sk_battle *battle, const sk_event *event) {
  Run *run = context;
  clock_hear(&run->clock, battle, event);
  run->saw_damage |= event->kind == SK_EVENT_DAMAGE;
  if (run->narrates) narrate(&run->narrator, battle, event);
  if (run->options->json && !run->options->quiet) write_event(run, event);
  if (run->replay) replay_record(run->replay, battle, event);
}

static void print_board(const Run *run, bool with_map) {
  const Terminal *out = &run->options->out;
  if (with_map && sk_battle_get(run->battle, SK_BATTLE_WIDTH) > 0) {
    terminal_newline(out);
    draw_map(out, run->battle);
  }
  if (sk_name_count(run->battle, SK_SORT_UNIT) == 0) return;
  terminal_newline(out);
  draw_units(out, run->battle);
}

static void print_opening(const Run *run) {
  const Terminal *out = &run->options->out;
  const char *name = battle_name(run->battle);
  terminal_print(out, STYLE_BOLD, "Encounter%s%s", *name ? " " : "", name);
  terminal_print(out, STYLE_PLAIN, ", seed %" PRIu64 "\n", run->seed);
  if (run->narrates) print_board(run, true);
}

static bool has_measures(const sk_battle *battle) {
  char text[FRACTION_TEXT_SIZE];
  for (int32_t measure = 0; measure < sk_name_count(battle, SK_SORT_MEASURE); measure++)
    if (measure_text(battle, measure, text)) return true;
  return false;
}

static void print_ending(const Run *run) {
  const Terminal *out = &run->options->out;
  bool is_decided = sk_battle_get(run->battle, SK_BATTLE_OUTCOME) != SK_OUTCOME_NONE ||
                    sk_battle_get(run->battle, SK_BATTLE_WINNER) != SK_NONE;
  if (is_decided && !run->narrator.outcome_told) {
    terminal_newline(out);
    draw_outcome(out, run->battle, run->clock.rounds);
  }
  print_board(run, run->narrator.map_changed);
  if (!has_measures(run->battle)) return;
  terminal_newline(out);
  draw_measures(out, run->battle);
}

/* A first script often gives its units `power` and no means of using it. */
static void explain_stalemate(const Run *run) {
  if (run->saw_damage || sk_battle_get(run->battle, SK_BATTLE_OUTCOME) != SK_OUTCOME_TIMEOUT) return;
  if (run->narrator.story.obstacles.count > 0) return;
  advise(run->options,
         "nobody dealt any damage; to attack, a unit needs `wields:` a weapon, `skills:` or `role: damage_dealer`");
  if (!run->options->explain) advise(run->options, "--explain shows what each unit tried");
}

static ExitStatus play(Run *run, const Input *input) {
  const Options *options = run->options;
  if (options->json) write_line(run, start_json(run->battle, run->seed));
  if (run->prints) print_opening(run);
  if (run->prints || !options->quiet || run->replay) sk_battle_listen(run->battle, listen, run);

  Lookahead lookahead;
  lookahead_start(&lookahead, run->battle, run->efforts);
  lookahead.accelerator = options->accelerator;
  const sk_status status = lookahead_advance(&lookahead, run->battle);
  lookahead_free(&lookahead);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  narrator_pause(&run->narrator, run->battle);
  bool failed = status != SK_FINISHED;
  if (options->json) write_line(run, end_json(run->battle, failed));
  if (run->prints && !failed) print_ending(run);
  if (run->prints && failed) terminal_newline(&options->out);
  fflush(options->out.file);
  if (failed) print_battle_error(&options->err, run->battle, input->name);
  if (run->narrates && !failed) explain_stalemate(run);
  return failed ? STATUS_RUNTIME : STATUS_OK;
}

/* The page is written after an error too, since it shows what led there. */
static ExitStatus play_and_record(Run *run, const Input *input, const Script *script) {
  const Options *options = run->options;
  Output output;
  ExitStatus status = output_open(options, options->html, script->compilation, &output);
  if (status != STATUS_OK) return status;
  char *command =
      replay_command(&(Replay){options->operands.items[0], options->operands.items[1], run->seed,
                               options->settings.items, options->steps, options->max_steps, options->searches.items});
  run->replay = replay_new(run->battle, run->seed, command, options->explain);
  free(command);
  ExitStatus played = play(run, input);
  int64_t left_out = replay_finish(run->replay, run->battle, played != STATUS_OK, output.file);
  status = output_commit(options, &output);
  if (status == STATUS_OK && run->narrates) terminal_print(&options->err, STYLE_DIM, "\nWrote %s.\n", options->html);
  if (status == STATUS_OK && left_out > 0)
    terminal_print(&options->err, STYLE_DIM,
                   "note: so that a browser can open it, the page skips the last %" PRId64 " step%s before the end\n",
                   left_out, plural(left_out));
  return status == STATUS_OK ? played : status;
}

ExitStatus command_run(const Options *options) {
  bool prints = !options->json && !is_standard_output(options->html);
  Run run = {.options = options,
             .seed = choose_seed(options),
             .prints = prints,
             .narrates = prints && !options->quiet,
             .narrator = {.terminal = &options->out, .explain = options->explain, .draws_maps = true, .spaced = true}};
  Input input;
  Script script;
  ExitStatus status = load_encounter(options, false, &input, &script);
  if (status == STATUS_OK) status = script_start(options, &script, run.seed, &run.battle);
  if (status == STATUS_OK) status = read_search_efforts(options, run.battle, &run.efforts);
  if (status == STATUS_OK) {
    status = options->html ? play_and_record(&run, &input, &script) : play(&run, &input);
    /* By now the heading has scrolled away. */
    if (run.narrates && !options->seed.given && options->err.interactive)
      terminal_print(&options->err, STYLE_DIM, "\nTo see this again, add --seed %" PRIu64 "\n", run.seed);
  }
  sk_battle_free(run.battle);
  free(run.efforts);
  script_free(&script);
  input_free(&input);
  return status;
}
