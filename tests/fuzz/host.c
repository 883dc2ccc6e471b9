/* Fuzzes setups, setters and checkpoints on the fixture siege.skill. An input that starts as a checkpoint
 * does is taken whole. Any other is a recipe of calls, four bytes each: which call, and three arguments. The calls go
 * to a setup until one starts its battle, and then to that; the last of them spoil its checkpoint. */
#include "target.h"

#include "skirmish-compiler.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_MAGIC_BYTE = 0x89, CALL_SIZE = 4, MOST_CALLS = 200 };

typedef struct {
  const uint8_t *at, *end;
  int32_t which, first, second, third;
} Recipe;

static sk_program *program;
static sk_battle *catalogue;

static void load_program(void) {
  sk_compilation *compilation = NULL;
  sk_setup *setup = NULL;
  size_t size = 0;
  const char *path = fixture_path("siege.skill");
  REQUIRE(sk_compile_file(path, &(sk_compile_options){.flags = SK_COMPILE_OPEN}, &compilation) == SK_OK);
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  REQUIRE(sk_program_load(bytes, size, NULL, &program, NULL) == SK_OK);
  REQUIRE(sk_setup_new(program, 0, &setup) == SK_OK && sk_battle_from_setup(setup, 0, &catalogue) == SK_OK);
  sk_setup_free(setup);
  sk_compilation_free(compilation);
}

/* Small numbers, SK_NONE and the ends of the range are the likely ones. */
static int32_t number_of(uint8_t byte) {
  return byte == 255 ? SK_NONE : byte == 254 ? INT32_MAX : byte == 253 ? INT32_MIN : byte < 240 ? byte % 24 : byte;
}

static bool read_call(Recipe *recipe) {
  if (recipe->end - recipe->at < CALL_SIZE) return false;
  const uint8_t *at = recipe->at;
  *recipe = (Recipe){at + CALL_SIZE, recipe->end, at[0], number_of(at[1]), number_of(at[2]), number_of(at[3])};
  return true;
}

/* False for the call that starts the battle. */
static bool change_setup(sk_setup *setup, const Recipe *call) {
  static const char *const strangers[] = {"one", "two", "three", ""};
  const char *team =
      call->which & 16 ? strangers[call->which >> 6] : sk_name(catalogue, SK_SORT_TEAM, call->which >> 6);
  const char *sort = sk_name(catalogue, SK_SORT_CLASS, call->third);
  const char *unit = sk_name(catalogue, SK_SORT_UNIT, call->first);
  const char *terrain = sk_name(catalogue, SK_SORT_TERRAIN, call->third);
  sk_error error = {""};
  sk_status status;
  switch (call->which % 16) {
  case 0: return false;
  case 1: status = sk_setup_map(setup, call->first, call->second, &error); break;
  case 2: status = sk_setup_terrain(setup, call->first, call->second, terrain, &error); break;
  case 3: status = sk_setup_reserve(setup, team, sort, unit, &error); break;
  case 4: status = sk_setup_swap(setup, unit, sort, &error); break;
  case 5: status = sk_setup_remove(setup, unit, &error); break;
  case 6: status = sk_setup_side(setup, team, sk_name(catalogue, SK_SORT_TEAM, call->first), &error); break;
  case 7: status = sk_setup_limits(setup, call->first, call->second, &error); break;
  default: status = sk_setup_unit(setup, team, sort, NULL, call->first, call->second, &error);
  }
  REQUIRE(status == SK_OK || *error.message);
  return true;
}

/* False for the call that takes the checkpoint. */
static bool change_battle(sk_battle *battle, const Recipe *call) {
  const int32_t unit = call->which / 8 % 8;
  switch (call->which % 8) {
  case 0: return false;
  case 1: sk_unit_set_stat(battle, unit, call->first, call->second); break;
  case 2: sk_unit_set(battle, unit, (sk_unit_fact)(call->first & 31), call->second, call->third); break;
  case 3: sk_unit_place(battle, unit, call->first, call->second); break;
  case 4: sk_pile_set(battle, unit, call->first, call->second, call->third); break;
  case 5: sk_variable_set(battle, call->first, call->second); break;
  case 6: sk_advance(battle); break;
  default:
    sk_unit_reach(battle, unit, NULL, 0);
    sk_unit_path(battle, unit, call->first, call->second, NULL, 0);
    sk_skill_targets(battle, unit, call->first, NULL, 0);
    sk_skill_cells(battle, unit, call->first, NULL, 0);
    sk_skill_cost(battle, unit, call->first, call->second, call->third);
    play_one_pause(battle, (uint32_t)call->third);
  }
  return true;
}

static sk_status resume(const uint8_t *bytes, size_t size) {
  uint8_t *checkpoint = sealed_copy(bytes, size, ENVELOPE_CHECKPOINT);
  sk_battle *battle = NULL;
  sk_error error = {""};
  const sk_status status = sk_battle_resume(program, checkpoint, size, &battle, &error);
  free(checkpoint);
  REQUIRE(status == SK_OK || (*error.message && !battle));
  if (battle) exercise_battle(battle);
  sk_battle_free(battle);
  return status;
}

static void spoil_checkpoint(const sk_battle *battle, const uint8_t *edits, const uint8_t *end) {
  const size_t size = sk_battle_checkpoint(battle, NULL, 0);
  if (size == 0) return;
  uint8_t *checkpoint = malloc(size);
  REQUIRE(checkpoint && sk_battle_checkpoint(battle, checkpoint, size) == size);
  REQUIRE(resume(checkpoint, size) == SK_OK);
  for (; end - edits >= CALL_SIZE; edits += CALL_SIZE) checkpoint[sk_get_little_endian(edits, 2) % size] = edits[2];
  resume(checkpoint, size);
  free(checkpoint);
}

static void follow_recipe(const uint8_t *bytes, size_t size) {
  Recipe recipe = {.at = bytes + 1, .end = bytes + size};
  sk_setup *setup = NULL;
  sk_battle *battle = NULL;
  REQUIRE(sk_setup_new(program, bytes[0] & 1 ? 0 : SK_NONE, &setup) == SK_OK);
  while (read_call(&recipe) && change_setup(setup, &recipe)) continue;
  REQUIRE(sk_battle_from_setup(setup, bytes[0], &battle) == SK_OK);
  sk_setup_free(setup);
  sk_battle_limit(battle, FUZZ_STEPS);
  sk_battle_control(battle, 0, true);
  sk_battle_ask_turns(battle, bytes[0] & 2);
  sk_battle_ask_decisions(battle, bytes[0] & 4);
  while (read_call(&recipe) && change_battle(battle, &recipe)) continue;
  sk_advance(battle);
  spoil_checkpoint(battle, recipe.at, recipe.end);
  exercise_battle(battle);
  sk_battle_free(battle);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!program) load_program();
  if (size == 0 || bytes[0] == FIRST_MAGIC_BYTE) {
    resume(bytes, size);
  } else if (size <= (size_t)MOST_CALLS * CALL_SIZE) {
    follow_recipe(bytes, size);
  }
  return 0;
}
