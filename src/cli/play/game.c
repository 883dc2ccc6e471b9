/* Begins, resumes and saves a game. */
#include "cli/play/game.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lookahead/lookahead.h"
#include "cli/commands/players.h"
#include "cli/files/output.h"

enum { HINT_EFFORT = 10 * DEFAULT_LOOKAHEAD_EFFORT };

void game_take_control(const Game *game) {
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
  if (count == 0) return fail(options, STATUS_USAGE, "the encounter `%s` has no team to command", game->encounter);
  if (name)
    fail(options, STATUS_USAGE, "the encounter `%s` has no team named `%s`", game->encounter, name);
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
  ExitStatus status = load_encounter(options, &game->input, &game->script);
  if (status != STATUS_OK) return status;
  game->name = game->input.name;
  game->encounter = sk_encounter_name(game->script.program, game->script.encounter);
  game->bytecode = (Bytes){game->input.bytes, game->input.size};
  game->origin = origin_of(game->bytecode);
  if (game->script.compilation)
    game->bytecode.bytes = sk_compilation_bytecode(game->script.compilation, &game->bytecode.size);
  game->seed = choose_seed(options);
  status = script_start(options, &game->script, game->seed, &game->battle);
  return status == STATUS_OK ? take_named_teams(options, game) : status;
}

static bool script_fits(const Options *options, const Script *script, const SavedGame *saved) {
  sk_battle *battle = NULL;
  bool fits = script_start(options, script, 0, &battle) == STATUS_OK &&
              sk_battle_restore(battle, saved->battle.bytes, saved->battle.size, NULL) == SK_OK;
  sk_battle_free(battle);
  return fits;
}

/* The save's own bytecode is played either way. A FILE beside it only says which game the player expects. */
static ExitStatus check_expected_game(const Options *options, Game *game, const SavedGame *saved) {
  ExitStatus status = input_read(options, options->operands.items[0], &game->input);
  if (status != STATUS_OK) return status;
  CompileRequest request = input_request(options, &game->input, COMPILE_ENCOUNTERS);
  status = script_load(options, &game->input, &request, LOAD_NO_WARNINGS, &game->script);
  if (status == STATUS_OK && !game->input.bytecode &&
      sk_encounter_find(game->script.program, saved->encounter) != SK_NONE) {
    script_free(&game->script);
    request.scope = COMPILE_ONE_ENCOUNTER;
    request.encounter = saved->encounter;
    request.is_hosted = true;
    status = script_load(options, &game->input, &request, LOAD_NO_WARNINGS, &game->script);
  }
  if (status != STATUS_OK) return status;
  bool is_same_encounter = options->operands.count < 2 || strcmp(options->operands.items[1], saved->encounter) == 0;
  game->script.encounter = is_same_encounter ? sk_encounter_find(game->script.program, saved->encounter) : SK_NONE;
  if (game->script.encounter != SK_NONE && script_fits(options, &game->script, saved)) return STATUS_OK;
  if (is_same_encounter && origin_of((Bytes){game->input.bytes, game->input.size}) == saved->origin) {
    terminal_print(&options->err, STYLE_DIM, "note: playing by the rules as they were compiled into %s\n", game->name);
    return STATUS_OK;
  }
  fail(options, STATUS_BAD_INPUT, "%s is a save of `%s` from another program or encounter, or %s has changed since",
       game->name, saved->encounter, game->input.name);
  advise(options, "`skirmish play --load %s` goes on by the rules that the save holds", options->load);
  return STATUS_BAD_INPUT;
}

static ExitStatus resume(const Options *options, Game *game) {
  ExitStatus status = input_read(options, options->load, &game->save);
  if (status != STATUS_OK) return status;
  game->name = game->save.name;
  SavedGame saved;
  sk_error error;
  Script *script = &game->saved_script;
  if (!read_saved_game((Bytes){game->save.bytes, game->save.size}, &saved, &error) ||
      sk_program_load(saved.bytecode.bytes, saved.bytecode.size, NULL, &script->owned, &error) != SK_OK)
    return fail(options, STATUS_BAD_INPUT, "%s: %s", game->name, error.message);
  script->program = script->owned;
  script->encounter = sk_encounter_find(script->program, saved.encounter);
  if (script->encounter == SK_NONE)
    return fail(options, STATUS_BAD_INPUT, "%s: the save is damaged: its bytecode lacks its encounter", game->name);
  game->encounter = saved.encounter;
  game->bytecode = saved.bytecode;
  game->origin = saved.origin;

  status = script_start(options, script, 0, &game->battle);
  if (status != STATUS_OK) return status;
  if (sk_battle_restore(game->battle, saved.battle.bytes, saved.battle.size, &error) != SK_OK)
    return fail(options, STATUS_BAD_INPUT, "%s: %s", game->name, error.message);
  forget_teams(game);
  char *stranger = mark_teams(game, saved.teams);
  if (stranger) {
    free(stranger);
    return fail(options, STATUS_BAD_INPUT, "%s: the save is damaged: its encounter lacks its team", game->name);
  }
  game->fight_start = (int32_t)lesser(saved.fight_start, sk_battle_get(game->battle, SK_BATTLE_ROUND));
  if (options->operands.count > 0) status = check_expected_game(options, game, &saved);
  return status == STATUS_OK && options->team ? take_named_teams(options, game) : status;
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
  *game = (Game){0};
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
  script_free(&game->saved_script);
  script_free(&game->script);
  input_free(&game->save);
  input_free(&game->input);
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
  ExitStatus status = output_open(options, path, game->script.compilation, &output);
  if (status != STATUS_OK) return status;
  TextBuilder list;
  builder_start(&list);
  for (int32_t team = 0; team < sk_name_count(game->battle, SK_SORT_TEAM); team++)
    if (game->is_commanded[team]) fprintf(list.file, ",%s", sk_name(game->battle, SK_SORT_TEAM, team));
  char *teams = builder_finish(&list);
  SavedGame saved = {game->origin, (uint32_t)fight_start, game->encounter,
                     teams + 1,    game->bytecode,        game_snapshot(game)};
  write_saved_game(output.file, &saved);
  free((void *)saved.battle.bytes);
  free(teams);
  return output_commit(options, &output);
}
