/* For test_native.py: attaches `rules_native` to a program, and plays it against the general interpreter. */
#include "../fuzz/target.h"

#include "vm/battle.h"

#include <stdlib.h>

extern const sk_native rules_native;

int main(int argc, char **argv) {
  size_t size = 0;
  sk_program *program = NULL;
  REQUIRE(argc == 2);
  uint8_t *bytes = read_file(argv[1], &size);
  REQUIRE(sk_program_load(bytes, size, NULL, &program, NULL) == SK_OK);
  const bool is_attached = sk_program_attach(program, &rules_native) == SK_OK;
  for (int32_t i = 0; i < sk_encounter_count(program); i++) {
    sk_battle *battle = NULL;
    REQUIRE(sk_battle_new(program, i, 0, &battle) == SK_OK);
    puts(battle->native ? "native" : "interpreted");
    sk_battle_free(battle);
    compare_interpreters(program, i);
  }
  sk_program_free(program);
  free(bytes);
  return !is_attached;
}
