/* checkpoint SCRIPT.skill: compiles the script, and takes a checkpoint at its first order and resumes it many times. */
#include <stdio.h>
#include <stdlib.h>

#include "skirmish-compiler.h"

enum { REPEATS = 200 };

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "checkpoint: cannot %s\n", what);
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  sk_compilation *compilation = NULL;
  sk_program *program;
  sk_battle *battle;
  size_t size;
  require(argc == 2 && sk_compile_file(argv[1], NULL, &compilation) == SK_OK, "compile the script");
  const void *bytecode = sk_compilation_bytecode(compilation, &size);
  require(sk_program_load(bytecode, size, NULL, &program, NULL) == SK_OK, "load the bytecode");
  require(sk_battle_new(program, 0, 1, &battle) == SK_OK && sk_battle_control(battle, 0, true) == SK_OK &&
              sk_advance(battle) == SK_NEEDS_ORDER,
          "reach an order");
  size = sk_battle_checkpoint(battle, NULL, 0);
  void *bytes = malloc(size);
  for (int i = 0; i < REPEATS; i++) {
    sk_battle *resumed;
    require(bytes && sk_battle_checkpoint(battle, bytes, size) == size, "take a checkpoint");
    require(sk_battle_resume(program, bytes, size, &resumed, NULL) == SK_OK, "resume it");
    sk_battle_free(resumed);
  }
  free(bytes);
  sk_battle_free(battle);
  sk_program_free(program);
  sk_compilation_free(compilation);
  return EXIT_SUCCESS;
}
