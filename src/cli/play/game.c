/* Begins, resumes and saves a game. */
#include "cli/play/game.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lookahead/lookahead.h"
#include "cli/commands/players.h"
#include "cli/files/output.h"
#include "report/battle/units.h"

enum { HINT_EFFORT = 10 * DEFAULT_LOOKAHEAD_EFFORT };

void game_take_control(const Game *game) {
  sk_battle_ask_decisions(game->battle, true);
  for (int32_t team = 0; team < sk_name_count(game->battle, SK_SORT_TEAM); team++)
    sk_battle_control(game->battle, team, game->is_commanded[team] || (game->efforts && game->efforts[team] > 0));
}

/* `names` has commas between them. Returns the first that is no team's, which the caller frees, or NULL. */
static char *mark_teams(Game *game, const char *names) {
  do {
    const size_t length = strcspn(names, ",");
    char *name = format_text("%.*s", (int)length, names);
    const int32_t team = sk_name_find(game->battle, SK_SORT_TEAM, name);
    if (team == SK_NONE) return name;
    game->is_commanded[team] = true;
    free(name);
    names += length;
  } while (*names++);
  return NULL;
}

static void forget_teams(Game *game) {
  free(game->is_commanded);
  game->is_commanded = must_allocate((size_t)sk_name_count(game->battle, SK_SORT_TEAM) + 1, sizeof(bool));
}

static ExitStatus refuse_team(const Options *options, const Game *game, const char *name) {
  int32_t count = sk_name_count(game->battle, SK_SORT_TEAM);
  if (count == 0)
    return fail(options, STATUS_USAGE, "the encounter `%s` has no team to command", battle_name(game->battle));
  if (name)
    fail(options, STATUS_USAGE, "the encounter `%s` has no team named `%s`", battle_name(game->battle), name);
  else
    fail(options, STATUS_USAGE, "`play` needs the team that you command");
  TextBuilder choices;
  builder_start(&choices);
  for (int32_t team = 0; team < count; team++)
    fprintf(choices.file, "%s--team %s", team > 0 ? " or " : "", sk_name(game->battle, SK_SORT_TEAM, team));
  char *text = builder_finish(&choices);
  advise(options, "write %s", text);
  free(text);
  return STATUS_USAGE;
}

static ExitStatus take_named_teams(const Options *options, Game *game) {
  if (!options->team) return refuse_team(options, game, NULL);
  forget_teams(game);
  char *stranger = mark_teams(game, options->team);
  const ExitStatus status = stranger ? refuse_team(options, game, stranger) : STATUS_OK;
  free(stranger);
  return status;
}

static ExitStatus begin(const Options *options, Game *game) {
  if (options->operands.count == 0) {
    fail(options, STATUS_USAGE, "`play` needs a file");
    advise(options, "write `skirmish play FILE --team NAME`, or `skirmish play --load SAVE`");
    return STATUS_USAGE;
  }
  ExitStatus status = rules_from_operands(options, &game->rules);
  game->seed = choose_seed(options);
  if (status == STATUS_OK) status = script_start(options, &game->rules.script, game->seed, &game->battle);
  return status == STATUS_OK ? take_named_teams(options, game) : status;
}

/* Swaps them with the game's own, if the battle can go on under them. */
static bool adopt_rules(const Options *options, Game *game, Rules *rules, sk_error *error) {
  sk_battle *battle = carry_over(options, game->battle, rules, error);
  if (!battle) return false;
  const Rules earlier = game->rules;
  sk_battle_free(game->battle);
  game->battle = battle;
  game->rules = *rules;
  *rules = earlier;
  return true;
}

static ExitStatus follow_rules(const Options *options, Game *game, Rules *rules) {
  const char *encounter = battle_name(game->battle), *file = rules->input.name;
  sk_error error;
  if (rules->script.encounter == SK_NONE ||
      (options->operands.count > 1 && strcmp(options->operands.items[1], encounter) != 0))
    return fail(options, STATUS_BAD_INPUT, "%s is a save of `%s` from another program or encounter", options->load,
                encounter);
  if (have_same_effect(options, &game->rules, rules)) return STATUS_OK;
  /* Then only a --set or the compiler made them differ, and the game should not change for that. */
  const bool is_unedited = have_same_source(&game->rules, rules);
  if ((!is_unedited || options->settings.count > 0) && adopt_rules(options, game, rules, &error))
    terminal_print(&options->err, STYLE_DIM, "note: going on by the rules as they are now in %s\n", file);
  else if (is_unedited)
    terminal_print(&options->err, STYLE_DIM, "note: playing by the rules as they were compiled into %s\n",
                   options->load);
  else
    return fail(options, STATUS_BAD_INPUT, "%s cannot go on under %s: %s", options->load, file, error.message);
  return STATUS_OK;
}

/* A FILE beside the save may have been edited since. */
static ExitStatus follow_file(const Options *options, Game *game) {
  Rules rules = {0};
  ExitStatus status = rules_from_file(options, game->path, battle_name(game->battle), &rules);
  if (status == STATUS_OK) status = follow_rules(options, game, &rules);
  if (status == STATUS_BAD_INPUT)
    advise(options, "`skirmish play --load %s` goes on by the rules that the save holds", options->load);
  rules_free(&rules);
  return status;
}

static ExitStatus resume(const Options *options, Game *game) {
  SavedGame saved;
  sk_error error;
  ExitStatus status = rules_from_save(options, &game->rules, &saved);
  if (status == STATUS_OK) status = script_start(options, &game->rules.script, 0, &game->battle);
  if (status != STATUS_OK) return status;
  const char *name = game->rules.input.name;
  if (sk_battle_restore(game->battle, saved.battle.bytes, saved.battle.size, &error) != SK_OK)
    return fail(options, STATUS_BAD_INPUT, "%s: %s", name, error.message);
  forget_teams(game);
  char *stranger = mark_teams(game, saved.teams);
  if (stranger) {
    free(stranger);
    return fail(options, STATUS_BAD_INPUT, "%s: the save is damaged: its encounter lacks its team", name);
  }
  game->fight_start = (int32_t)lesser(saved.fight_start, sk_battle_get(game->battle, SK_BATTLE_ROUND));
  if (game->path) status = follow_file(options, game);
  return status == STATUS_OK && options->team ? take_named_teams(options, game) : status;
}

ExitStatus game_reload(const Options *options, Game *game, const char *path) {
  if (strcmp(path, "-") == 0) return fail(options, STATUS_USAGE, "standard input cannot be read again");
  char *name = format_text("%s", path);
  Rules rules = {0};
  sk_error error;
  ExitStatus status = rules_from_file(options, name, battle_name(game->battle), &rules);
  if (status == STATUS_OK && rules.script.encounter == SK_NONE)
    status = fail(options, STATUS_BAD_INPUT, "%s has no encounter named `%s`", name, battle_name(game->battle));
  if (status == STATUS_OK && !adopt_rules(options, game, &rules, &error))
    status = fail(options, STATUS_BAD_INPUT, "the game cannot go on under %s: %s", name, error.message);
  rules_free(&rules);
  free(status == STATUS_OK ? game->path : name);
  if (status == STATUS_OK) game->path = name;
  game_take_control(game);
  return status;
}

/* For a team that a person commands, --search says how hard a hint looks. */
static ExitStatus find_searchers(const Options *options, Game *game) {
  const ExitStatus status = read_search_efforts(options, game->battle, &game->efforts);
  game->hint_effort = HINT_EFFORT;
  for (int32_t team = 0; game->efforts && team < sk_name_count(game->battle, SK_SORT_TEAM); team++) {
    if (!game->is_commanded[team] || game->efforts[team] == 0) continue;
    game->hint_effort = game->efforts[team];
    game->efforts[team] = 0;
  }
  return status;
}

ExitStatus game_open(const Options *options, Game *game) {
  *game = (Game){.path = options->operands.count > 0 ? format_text("%s", options->operands.items[0]) : NULL};
  if (options->load && options->operands.count == 0 && options->settings.count > 0)
    return fail(options, STATUS_USAGE, "--set cannot change the rules of a saved game");
  ExitStatus status = options->load ? resume(options, game) : begin(options, game);
  if (status == STATUS_OK) status = find_searchers(options, game);
  if (status == STATUS_OK) game_take_control(game);
  return status;
}

void game_close(Game *game) {
  free(game->efforts);
  free(game->is_commanded);
  sk_battle_free(game->battle);
  rules_free(&game->rules);
  free(game->path);
}

Bytes game_snapshot(const Game *game) {
  size_t size = sk_battle_save(game->battle, NULL, 0);
  void *bytes = must_allocate(size, 1);
  sk_battle_save(game->battle, bytes, size);
  return (Bytes){bytes, size};
}

ExitStatus game_save(const Options *options, const Game *game, int32_t fight_start, const char *path) {
  if (strcmp(path, "-") == 0) return fail(options, STATUS_USAGE, "a save needs a file of its own");
  Output output;
  ExitStatus status = output_open(options, path, game->rules.script.compilation, &output);
  if (status != STATUS_OK) return status;
  TextBuilder list;
  builder_start(&list);
  for (int32_t team = 0; team < sk_name_count(game->battle, SK_SORT_TEAM); team++)
    if (game->is_commanded[team]) fprintf(list.file, ",%s", sk_name(game->battle, SK_SORT_TEAM, team));
  char *teams = builder_finish(&list);
  SavedGame saved = {game->rules.origin, (uint32_t)fight_start, battle_name(game->battle),
                     teams + 1,          game->rules.bytecode,  game_snapshot(game)};
  write_saved_game(output.file, &saved);
  free((void *)saved.battle.bytes);
  free(teams);
  return output_commit(options, &output);
}
