/* Begins, resumes and saves a game. */
#include "cli/play/game.h"

#include <stdlib.h>
#include <string.h>

#include "cli/files/output.h"

static ExitStatus take_team(const Options *options, Game *game, const char *name) {
  int32_t count = sk_name_count(game->battle, SK_SORT_TEAM);
  game->team = sk_name_find(game->battle, SK_SORT_TEAM, name);
  for (int32_t team = 0; team < count; team++) sk_battle_control(game->battle, team, team == game->team);
  if (game->team != SK_NONE) return STATUS_OK;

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
  return status == STATUS_OK ? take_team(options, game, options->team) : status;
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
  if (sk_name_find(game->battle, SK_SORT_TEAM, saved.team) == SK_NONE)
    return fail(options, STATUS_BAD_INPUT, "%s: the save is damaged: its encounter lacks its team", game->name);
  if (options->operands.count > 0) status = check_expected_game(options, game, &saved);
  return status == STATUS_OK ? take_team(options, game, options->team ? options->team : saved.team) : status;
}

ExitStatus game_open(const Options *options, Game *game) {
  *game = (Game){0};
  if (options->load && options->operands.count == 0 && options->settings.count > 0)
    return fail(options, STATUS_USAGE, "--set cannot change the rules of a saved game");
  return options->load ? resume(options, game) : begin(options, game);
}

void game_close(Game *game) {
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

ExitStatus game_save(const Options *options, const Game *game, const char *path) {
  if (strcmp(path, "-") == 0) return fail(options, STATUS_USAGE, "a save needs a file of its own");
  Output output;
  ExitStatus status = output_open(options, path, game->script.compilation, &output);
  if (status != STATUS_OK) return status;
  SavedGame saved = {game->origin, game->encounter, sk_name(game->battle, SK_SORT_TEAM, game->team), game->bytecode,
                     game_snapshot(game)};
  write_saved_game(output.file, &saved);
  free((void *)saved.battle.bytes);
  return output_commit(options, &output);
}
