/* setups SCRIPT.skill: prints the microseconds of CPU time that compiling the script takes, and then those
 * of making its encounter again as a setup and a battle. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "skirmish-compiler.h"

enum { COMPILATIONS = 100, SETUPS = 20000 };

static void require(sk_status status) {
  if (status == SK_OK) return;
  fprintf(stderr, "setups: %s\n", sk_status_text(status));
  exit(EXIT_FAILURE);
}

static void make_again(const sk_program *program, const sk_battle *model) {
  sk_setup *setup;
  sk_battle *battle;
  require(sk_setup_new(program, SK_NONE, &setup));
  require(sk_setup_map(setup, sk_battle_get(model, SK_BATTLE_WIDTH), sk_battle_get(model, SK_BATTLE_HEIGHT), NULL));
  for (int32_t unit = 0; unit < sk_name_count(model, SK_SORT_UNIT); unit++)
    require(sk_setup_unit(setup, sk_name(model, SK_SORT_TEAM, sk_unit_get(model, unit, SK_UNIT_TEAM, 0)),
                          sk_name(model, SK_SORT_CLASS, sk_unit_get(model, unit, SK_UNIT_CLASS, 0)), NULL,
                          sk_unit_get(model, unit, SK_UNIT_X, 0), sk_unit_get(model, unit, SK_UNIT_Y, 0), NULL));
  require(sk_battle_from_setup(setup, 1, &battle));
  sk_setup_free(setup);
  sk_battle_free(battle);
}

static void print_time(clock_t start, int count) {
  printf("%.2f\n", (double)(clock() - start) / CLOCKS_PER_SEC * 1e6 / count);
}

int main(int argc, char **argv) {
  sk_compilation *compilation = NULL;
  sk_program *program;
  sk_battle *model;
  size_t size;
  require(argc == 2 ? SK_OK : SK_ERROR_ARGUMENT);
  clock_t start = clock();
  for (int i = 0; i < COMPILATIONS; i++) {
    if (compilation) sk_compilation_free(compilation);
    require(sk_compile_file(argv[1], NULL, &compilation));
  }
  print_time(start, COMPILATIONS);

  const void *bytes = sk_compilation_bytecode(compilation, &size);
  require(sk_program_load(bytes, size, NULL, &program, NULL));
  require(sk_battle_new(program, 0, 1, &model));
  start = clock();
  for (int i = 0; i < SETUPS; i++) make_again(program, model);
  print_time(start, SETUPS);

  sk_battle_free(model);
  sk_program_free(program);
  sk_compilation_free(compilation);
  return EXIT_SUCCESS;
}
