/* Fuzzes saves of the fixtures of each version. An input that starts as a save does is taken whole. Any other
 * is a recipe, which reaches many more states than our few saves would:
 *
 *   | pauses to play before saving 1 | then any number of: offset in the save 2, new byte 1 | */
#include "target.h"

#include <stdlib.h>

enum { FIRST_MAGIC_BYTE = 0x89, EDIT_SIZE = 3, MOST_PAUSES = 64, PROGRAM_COUNT = 2 };

static sk_battle *start_battle(int32_t which) {
  static const char *const names[PROGRAM_COUNT] = {"version-1/arena.skb", "version-2/siege.skb"};
  static sk_program *programs[PROGRAM_COUNT];
  if (!programs[which]) {
    size_t size;
    uint8_t *bytecode = read_file(fixture_path(names[which]), &size);
    REQUIRE(sk_program_load(bytecode, size, NULL, &programs[which], NULL) == SK_OK);
    free(bytecode);
  }
  sk_battle *battle;
  REQUIRE(sk_battle_new(programs[which], 0, 1, &battle) == SK_OK);
  return battle;
}

static void restore(sk_battle *battle, const uint8_t *bytes, size_t size) {
  uint8_t *save = sealed_copy(bytes, size, ENVELOPE_SAVE);
  sk_error error = {""};
  const sk_status status = sk_battle_restore(battle, save, size, &error);
  free(save);
  REQUIRE(status == SK_OK || *error.message);
  if (status == SK_OK) exercise_battle(battle);
}

static void follow_recipe(sk_battle *battle, const uint8_t *recipe, size_t size) {
  sk_battle_control(battle, 0, true);
  sk_battle_ask_draws(battle, recipe[0] & MOST_PAUSES);
  sk_battle_ask_decisions(battle, recipe[0] >= 2 * MOST_PAUSES);
  for (uint32_t pause = 0; pause < recipe[0] % MOST_PAUSES; pause++) play_one_pause(battle, pause);
  sk_advance(battle);
  const size_t save_size = sk_battle_save(battle, NULL, 0);
  REQUIRE(save_size > 0);
  uint8_t *save = malloc(save_size);
  REQUIRE(save && sk_battle_save(battle, save, save_size) == save_size);
  for (size_t at = 1; at + EDIT_SIZE <= size; at += EDIT_SIZE)
    save[sk_get_little_endian(recipe + at, 2) % save_size] = recipe[at + 2];
  restore(battle, save, save_size);
  free(save);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  for (int32_t which = 0; which < PROGRAM_COUNT; which++) {
    sk_battle *battle = start_battle(which);
    if (size == 0 || bytes[0] == FIRST_MAGIC_BYTE) {
      restore(battle, bytes, size);
    } else {
      follow_recipe(battle, bytes, size);
    }
    sk_battle_free(battle);
  }
  return 0;
}
