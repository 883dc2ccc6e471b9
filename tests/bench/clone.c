/* clone PROGRAM.skb: prints the nanoseconds of CPU time that one sk_battle_clone takes, in mid-fight. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "skirmish.h"

enum { CLONES = 5000000, TURNS_PLAYED = 6, MOST_BYTES = 1 << 20 };

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "clone: cannot %s\n", what);
  exit(EXIT_FAILURE);
}

static sk_program *load(const char *path) {
  static unsigned char bytes[MOST_BYTES];
  FILE *file = fopen(path, "rb");
  require(file != NULL, "open the bytecode");
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  sk_program *program;
  require(sk_program_load(bytes, size, NULL, &program, NULL) == SK_OK, "load the bytecode");
  return program;
}

int main(int argc, char **argv) {
  require(argc == 2, "run without a .skb file");
  sk_program *program = load(argv[1]);
  const int32_t encounter = sk_encounter_find(program, NULL);
  sk_battle *original, *copy;
  require(sk_battle_new(program, encounter, 1, &original) == SK_OK, "start a battle");
  require(sk_battle_new(program, encounter, 2, &copy) == SK_OK, "start a battle");
  require(sk_battle_control(original, 0, true) == SK_OK, "take a team over");
  for (int turn = 0; turn < TURNS_PLAYED; turn++) {
    require(sk_advance(original) == SK_NEEDS_ORDER && sk_end_turn(original) == SK_OK, "play a turn");
  }
  require(sk_advance(original) == SK_NEEDS_ORDER, "reach a pause");

  const clock_t start = clock();
  for (int i = 0; i < CLONES; i++) require(sk_battle_clone(copy, original) == SK_OK, "clone");
  printf("%.1f\n", (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / CLONES);

  sk_battle_free(copy);
  sk_battle_free(original);
  sk_program_free(program);
  return EXIT_SUCCESS;
}
