/* `skirmish play`: people give their teams' orders. It drives the battle through skirmish.h, as any game would. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lookahead/lookahead.h"
#include "cli/arguments/suggest.h"
#include "cli/commands/commands.h"
#include "cli/commands/players.h"
#include "cli/play/game.h"
#include "cli/play/orders.h"
#include "cli/play/view.h"
#include "report/battle/board.h"
#include "report/battle/narrator.h"
#include "report/battle/sheet.h"
#include "report/battle/units.h"
#include "report/formats/table.h"
#include "report/script/diagnostics.h"

/* The battle as it was before something that `undo` can take back. */
typedef struct {
  Bytes save;
  Narrator narrator;
  char *command;
} Moment;

typedef struct {
  const Options *options;
  Game game;
  Lookahead lookahead;
  Prompt *prompt;
  Narrator narrator;
  Moment *moments;
  size_t moment_count, moment_capacity;
  bool turn_is_new, battle_changed; /* since the player was last shown it */
  bool has_decided, is_over;
  ExitStatus status;
} Play;

/* `rest` is what follows the command's word. False drops the rest of the line. */
typedef bool (*Action)(Play *play, const char *rest);

typedef struct {
  const char *word, *operand, *summary;
  Action run;
} PlayCommand;

static const char BLANKS[] = " \t";

static bool awaits_decision(const Play *play) { return sk_decision_get(play->game.battle, &(sk_decision){0}); }

static const char *chooser_name(const Play *play) {
  const char *name = sk_name(play->game.battle, SK_SORT_UNIT, choice_unit(play->game.battle));
  return name ? name : "";
}

/* ---- Running the battle ---- */

static void listen(void *context, sk_battle *battle, const sk_event *event) {
  Play *play = context;
  narrate(&play->narrator, battle, event);
  if (event->kind == SK_EVENT_TURN) play->turn_is_new = true;
  /* `auto` lends the team to its tactics for one turn only. */
  if (event->kind == SK_EVENT_TURN_END) game_take_control(&play->game);
}

static void push_moment(Play *play, const char *command) {
  play->moments = must_grow(play->moments, play->moment_count, &play->moment_capacity, sizeof(Moment));
  play->moments[play->moment_count++] =
      (Moment){game_snapshot(&play->game), play->narrator, format_text("%s", command)};
}

static void drop_moment(Play *play) {
  Moment *moment = &play->moments[--play->moment_count];
  free((void *)moment->save.bytes);
  free(moment->command);
}

static void take_back(Play *play) {
  const Moment *moment = &play->moments[play->moment_count - 1];
  sk_battle_restore(play->game.battle, moment->save.bytes, moment->save.size, NULL);
  play->narrator = moment->narrator;
  play->turn_is_new = true;
  terminal_print(&play->options->out, STYLE_PLAIN, "Took back `%s`.\n", moment->command);
  drop_moment(play);
}

static void show_ending(Play *play) {
  const Terminal *out = &play->options->out;
  if (!play->narrator.outcome_told) draw_outcome(out, play->game.battle, play->narrator.story.clock.rounds);
  terminal_newline(out);
  draw_units(out, play->game.battle);
  draw_measures(out, play->game.battle);
}

/* In a game that is played by decisions alone, there would be nothing to type on any turn but `end`. */
static bool takes_no_orders(const Play *play) {
  sk_battle *battle = play->game.battle;
  const int32_t actions = sk_name_find(battle, SK_SORT_STAT, "actions");
  return play->has_decided && sk_unit_stat(battle, choice_unit(battle), actions) == 0 &&
         sk_orders(battle, NULL, 0) == 0;
}

/* Runs on from `status` until the player is needed. False if the battle is over, or went wrong. */
static bool run_on(Play *play, sk_status status) {
  if (status == SK_OK || status == SK_NEEDS_DECISION) status = lookahead_advance(&play->lookahead, play->game.battle);
  while (status == SK_NEEDS_ORDER && takes_no_orders(play)) {
    status = sk_end_turn(play->game.battle);
    if (status == SK_OK) status = lookahead_advance(&play->lookahead, play->game.battle);
  }
  if (status == SK_ERROR_MEMORY) out_of_memory();
  play->has_decided |= status == SK_NEEDS_DECISION;
  narrator_pause(&play->narrator, play->game.battle);
  play->battle_changed = true;
  if (is_choice(status)) return true;
  if (status == SK_FINISHED) {
    show_ending(play);
    play->is_over = true;
    return false;
  }
  fflush(play->options->out.file);
  print_battle_error(&play->options->err, play->game.battle, play->game.rules.input.name);
  /* A person can try something else, but the rest of a piped game would make no sense. */
  if (prompt_is_interactive(play->prompt) && play->moment_count > 0) {
    take_back(play);
  } else {
    play->status = exit_status_of(status);
    play->is_over = true;
  }
  return false;
}

static bool awaits_order(const Play *play) {
  if (!awaits_decision(play)) return true;
  fail(play->options, STATUS_USAGE, "%s has a decision to make first", chooser_name(play));
  advise(play->options, "write `decide 1`, or `auto`; `orders` lists the options");
  return false;
}

static bool read_legal_order(Play *play, const char *text, sk_order *order) {
  sk_battle *battle = play->game.battle;
  sk_refusal refusal;
  if (!awaits_order(play) || !parse_order(play->options, battle, text, order)) return false;
  sk_status status = sk_order_check(battle, order, &refusal);
  if (status != SK_OK)
    fail(play->options, STATUS_USAGE, "%s cannot %s: %s",
         sk_name(battle, SK_SORT_UNIT, sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT)), text,
         status == SK_REFUSED ? refusal.message : sk_battle_error(battle));
  return status == SK_OK;
}

/* If the order ends the turn, as a fatal counter does, the rest of the line must not go to the next unit. */
static bool give_order(Play *play, const char *text) {
  sk_order order;
  if (!read_legal_order(play, text, &order)) return false;
  push_moment(play, text);
  bool was_new = play->turn_is_new;
  play->turn_is_new = false;
  bool goes_on = run_on(play, sk_order_give(play->game.battle, &order, NULL)) && !play->turn_is_new;
  play->turn_is_new |= was_new;
  return goes_on;
}

/* ---- Commands ---- */

static bool end_turn(Play *play, const char *rest) {
  (void)rest;
  if (!awaits_order(play)) return false;
  push_moment(play, "end");
  return run_on(play, sk_end_turn(play->game.battle));
}

static bool follow_tactic(Play *play, const char *rest) {
  (void)rest;
  sk_battle *battle = play->game.battle;
  sk_decision decision;
  push_moment(play, "auto");
  return run_on(play, sk_decision_get(battle, &decision) ? sk_decision_answer(battle, decision.preferred)
                                                         : sk_battle_control(battle, choice_team(battle), false));
}

static bool decide(Play *play, const char *rest) {
  int32_t option = 0;
  if (!parse_option(play->options, play->game.battle, rest, &option)) return false;
  char *command = format_text("decide %s", rest);
  push_moment(play, command);
  free(command);
  return run_on(play, sk_decision_answer(play->game.battle, option));
}

static bool forecast(Play *play, const char *rest) {
  sk_order order;
  if (!read_legal_order(play, rest, &order)) return false;
  if (show_forecast(&play->options->out, play->game.battle, &order)) return true;
  fail(play->options, STATUS_RUNTIME, "the dice can fall in too many ways for an exact forecast");
  return false;
}

static bool hint(Play *play, const char *rest) {
  (void)rest;
  const Terminal *out = &play->options->out;
  const Candidate *best = lookahead_choose(&play->lookahead, play->game.battle, play->game.hint_effort);
  if (!best) out_of_memory();
  char *text = option_text(&play->lookahead.choice, play->game.battle, best->option);
  terminal_print(out, STYLE_ACCENT, "  %s%s", awaits_decision(play) ? "decide " : "", text);
  terminal_print(out, STYLE_DIM, "  (won %" PRId64 " of %" PRId64 " trials, with tactics playing the rest)\n",
                 best->wins, best->rollouts);
  free(text);
  return true;
}

static bool list_orders(Play *play, const char *rest) {
  (void)rest;
  show_orders(&play->options->out, play->game.battle);
  return true;
}

static bool look(Play *play, const char *rest) {
  const Terminal *out = &play->options->out;
  sk_battle *battle = play->game.battle;
  int32_t unit = SK_NONE;
  if (*rest) {
    if (parse_unit(play->options, battle, rest, &unit)) draw_sheet(out, battle, unit);
    return unit != SK_NONE;
  }
  show_map(out, battle);
  if (sk_battle_get(battle, SK_BATTLE_WIDTH) > 0) terminal_newline(out);
  draw_units(out, battle);
  return true;
}

static bool undo(Play *play, const char *rest) {
  (void)rest;
  bool can_undo = play->moment_count > 0;
  if (can_undo)
    take_back(play);
  else
    fail(play->options, STATUS_USAGE, "there is nothing to undo");
  return can_undo;
}

/* The caller frees the result. */
static char *unquoted(const char *text) {
  size_t length = strlen(text);
  bool is_quoted = length > 2 && text[0] == '"' && text[length - 1] == '"';
  return is_quoted ? format_text("%.*s", (int)length - 2, text + 1) : format_text("%s", text);
}

static bool reload(Play *play, const char *rest) {
  Game *game = &play->game;
  if (!*rest && !game->path) {
    fail(play->options, STATUS_USAGE, "the game came from a save, so `reload` needs a file, as in `reload game.skill`");
    return false;
  }
  char *path = *rest ? unquoted(rest) : format_text("%s", game->path);
  /* Its scratch battle must not outlive its rules. */
  lookahead_free(&play->lookahead);
  const bool has_reloaded = game_reload(play->options, game, path) == STATUS_OK;
  lookahead_start(&play->lookahead, game->battle, game->efforts);
  free(path);
  if (!has_reloaded) {
    advise(play->options, "the earlier rules are still in use");
    return false;
  }
  while (play->moment_count > 0) drop_moment(play);
  sk_battle_listen(game->battle, listen, play);
  terminal_print(&play->options->out, STYLE_PLAIN, "Reloaded %s.\n", game->path);
  play->turn_is_new = true;
  return run_on(play, SK_OK);
}

static bool save(Play *play, const char *rest) {
  char *path = unquoted(rest);
  ExitStatus status = *path ? game_save(play->options, &play->game, play->narrator.story.clock.start, path)
                            : fail(play->options, STATUS_USAGE, "`save` needs a file, as in `save game.save`");
  if (status == STATUS_OK)
    terminal_print(&play->options->out, STYLE_PLAIN, "Saved. `skirmish play --load %s` goes on from here.\n", rest);
  else if (!prompt_is_interactive(play->prompt))
    play->status = status;
  free(path);
  return status == STATUS_OK;
}

static bool quit(Play *play, const char *rest) {
  (void)rest;
  play->is_over = true;
  return false;
}

static bool help(Play *play, const char *rest);

static const PlayCommand PLAY_COMMANDS[] = {
    {"end", "", "end this unit's turn", end_turn},
    {"auto", "", "let this unit's tactic finish the turn, or the script decide", follow_tactic},
    {"decide", "OPTION", "answer a decision, by the option's number or name", decide},
    {"forecast", "ORDER", "the exact odds of an order, without giving it", forecast},
    {"hint", "", "look ahead for a good order", hint},
    {"orders", "", "list every order that may do some good", list_orders},
    {"look", "[UNIT]", "the map and the units, or all about one unit", look},
    {"undo", "", "take back the latest order, `end` or `auto`", undo},
    {"save", "FILE", "save the game, for --load", save},
    {"reload", "[FILE]", "go on by the script as it is now", reload},
    {"help", "", "show this", help},
    {"quit", "", "leave", quit},
    {0}};

static bool help(Play *play, const char *rest) {
  (void)rest;
  const Terminal *out = &play->options->out;
  terminal_print(out, STYLE_BOLD, "Orders\n");
  for (const OrderVerb *verb = ORDER_VERBS; verb->word; verb++)
    terminal_print(out, STYLE_ACCENT, "  %s\n", verb->usage);
  terminal_print(out, STYLE_BOLD, "Commands\n");
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  for (const PlayCommand *command = PLAY_COMMANDS; command->word; command++) {
    table_cell(table, STYLE_ACCENT, "%s %s", command->word, command->operand);
    table_cell(table, STYLE_PLAIN, "%s", command->summary);
  }
  table_finish(table, out, 2);
  terminal_print(out, STYLE_PLAIN, "A UNIT is a name or a letter on the map. Tab completes, and `;` joins commands.\n");
  return true;
}

/* ---- The conversation ---- */

static bool refuse_word(const Play *play, const char *word) {
  Suggestion suggestion = {.word = word};
  for (const OrderVerb *verb = ORDER_VERBS; verb->word; verb++) suggestion_consider(&suggestion, verb->word);
  for (const PlayCommand *command = PLAY_COMMANDS; command->word; command++)
    suggestion_consider(&suggestion, command->word);
  fail(play->options, STATUS_USAGE, "`%s` is not an order or a command", word);
  if (sk_name_find(play->game.battle, SK_SORT_SKILL, word) != SK_NONE)
    advise(play->options, "did you mean `cast %s`?", word);
  else if (suggestion.best)
    advise(play->options, "did you mean `%s`?", suggestion.best);
  else
    advise(play->options, "`help` lists them");
  return false;
}

static bool run_command(Play *play, const char *text) {
  size_t length = strcspn(text, " \t(");
  char *word = format_text("%.*s", (int)length, text);
  const char *rest = text + length + strspn(text + length, BLANKS);
  const PlayCommand *command = PLAY_COMMANDS;
  while (command->word && strcmp(command->word, word) != 0) command++;

  bool goes_on = false;
  if (!command->word && awaits_decision(play) && !find_order_verb(word))
    goes_on = decide(play, text);
  else if (!command->word)
    goes_on = find_order_verb(word) ? give_order(play, text) : refuse_word(play, word);
  else if (*rest && !*command->operand && command->run != help &&
           !(command->run == end_turn && strcmp(rest, "turn") == 0))
    fail(play->options, STATUS_USAGE, "`%s` takes nothing after it", word);
  else
    goes_on = command->run(play, rest);
  free(word);
  return goes_on;
}

static void run_line(Play *play, const char *line) {
  char *copy = format_text("%s", line), *rest = copy;
  bool goes_on = true;
  while (goes_on && rest) {
    char *text = cut_text(&rest, ";");
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);) *--end = '\0';
    goes_on = *text != '#' && (!*text || run_command(play, text));
  }
  free(copy);
}

static void complete(void *context, const char *before, Completions *completions) {
  sk_battle *battle = ((Play *)context)->game.battle;
  const char *separator = strrchr(before, ';');
  if (separator) before = separator + 1;
  before += strspn(before, BLANKS);
  for (const PlayCommand *command = PLAY_COMMANDS; !*before && command->word; command++)
    offer_completion(completions, command->word);
  for (int32_t unit = 0; strcmp(before, "look ") == 0 && unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    offer_completion(completions, sk_name(battle, SK_SORT_UNIT, unit));
  for (int32_t option = 0; strcmp(before, "decide ") == 0 && sk_decision_text(battle, option); option++)
    offer_completion(completions, sk_decision_text(battle, option));
  if (strncmp(before, "forecast ", strlen("forecast ")) == 0) before += strlen("forecast ");
  complete_order(battle, before, completions);
}

static void show_turn(Play *play, const char *unit) {
  const Terminal *out = &play->options->out;
  if (!play->options->quiet && play->turn_is_new) {
    terminal_newline(out);
    look(play, "");
  }
  if (!play->options->quiet && (play->turn_is_new || play->battle_changed)) {
    terminal_newline(out);
    show_piles(out, play->game.battle, choice_unit(play->game.battle));
    terminal_print(out, team_style(team_colour(play->game.battle, choice_team(play->game.battle))), "%s", unit);
    terminal_print(out, STYLE_PLAIN, awaits_decision(play) ? " decides:\n" : " can:\n");
    show_choices(out, play->game.battle);
  }
  play->turn_is_new = play->battle_changed = false;
}

static void converse(Play *play) {
  while (!play->is_over) {
    const char *line = NULL;
    char *label = format_text("%s> ", chooser_name(play));
    show_turn(play, chooser_name(play));
    PromptResult result = prompt_read(play->prompt, label, &line);
    free(label);
    if (result == PROMPT_FAILED) play->status = STATUS_USAGE;
    if (result == PROMPT_FAILED || result == PROMPT_END) return;
    if (result == PROMPT_CANCELLED) continue;
    prompt_remember(play->prompt, line);
    run_line(play, line);
  }
}

static void introduce(const Play *play) {
  const Terminal *out = &play->options->out;
  const Game *game = &play->game;
  terminal_print(out, STYLE_BOLD, "%s", battle_name(game->battle));
  if (play->options->load)
    terminal_print(out, STYLE_PLAIN, ", resumed in round %d", sk_battle_get(game->battle, SK_BATTLE_ROUND));
  else
    terminal_print(out, STYLE_PLAIN, ", seed %" PRIu64, game->seed);
  const char *joint = ". You command ";
  for (int32_t team = 0; team < sk_name_count(game->battle, SK_SORT_TEAM); team++) {
    if (!game->is_commanded[team]) continue;
    terminal_print(out, STYLE_PLAIN, "%s", joint);
    terminal_print(out, team_style(team_colour(game->battle, team)), "%s", sk_name(game->battle, SK_SORT_TEAM, team));
    joint = " and ";
  }
  terminal_print(out, STYLE_PLAIN, "; `help` lists what you can type.\n");
}

/* A game is saved in mid-turn, so the narrator has missed the start of the round and of the turn. */
static void catch_up(Narrator *narrator, const Game *game) {
  const sk_battle *battle = game->battle;
  narrator->story.clock.start = game->fight_start;
  int32_t unit = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
  narrator->in_round = narrator->story.in_turn = true;
  narrator->story.acted =
      sk_unit_get(battle, unit, SK_UNIT_HAS_MOVED, 0) || sk_unit_get(battle, unit, SK_UNIT_ACTIONS_TAKEN, 0);
}

ExitStatus command_play(const Options *options) {
  Play play = {.options = options, .narrator.terminal = &options->out, .turn_is_new = true};
  play.status = game_open(options, &play.game);
  if (play.status == STATUS_OK) {
    play.prompt = prompt_open(options, &(PromptSettings){"play", complete, &play, .echoes = true});
    lookahead_start(&play.lookahead, play.game.battle, play.game.efforts);
    play.lookahead.accelerator = options->accelerator;
    introduce(&play);
    if (options->load) catch_up(&play.narrator, &play.game);
    sk_battle_listen(play.game.battle, listen, &play);
    run_on(&play, SK_OK);
    converse(&play);
    prompt_close(play.prompt);
  }
  while (play.moment_count > 0) drop_moment(&play);
  free(play.moments);
  lookahead_free(&play.lookahead);
  game_close(&play.game);
  return play.status;
}
