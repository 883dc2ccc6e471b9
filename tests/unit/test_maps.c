/* On random maps, the short cuts for small moves and small maps against the searches that larger ones use. */
#include "host.h"

#include "vm/battle.h"
#include "world/movement.h"

#include <stdlib.h>
#include <string.h>

enum { MAPS = 120, UNITS = 6 };

static int32_t below(unsigned *seed, int32_t bound) { return rand_r(seed) % bound; }

/* Every fourth map is wide enough for a row to cross two words of a board. */
static sk_program *random_map(unsigned seed) {
  static const char *const rules[] = {"enemies", "all", "none"};
  const int32_t width = 2 + below(&seed, seed % 4 ? 20 : 140);
  const int32_t height = UNITS + below(&seed, 14);
  char *source;
  size_t size;
  FILE *file = open_memstream(&source, &size);
  fprintf(file,
          "rules { blocking: %s }\nitem sling: bow { power: 2; range: 3 }\n"
          "unit walker: archer { hp: 9; movement: 3; wields: sling }\n",
          rules[below(&seed, COUNT_OF(rules))]);
  fprintf(file, "terrain wood { symbol: \"^\"; cost: 2 }\nterrain bog { symbol: \"~\"; cost: %d }\n",
          3 + below(&seed, 20));
  fputs("encounter main {\nmap: \"\"\"\n", file);
  for (int32_t y = 0; y < height; y++) {
    const int32_t standing = y < UNITS ? below(&seed, (int32_t)lesser(width, 5)) * (width > 70 ? 16 : 1) : -1;
    for (int32_t x = 0; x < width; x++)
      fprintf(file, "%c ", x == standing ? "ab"[y % 2] : "......^^~#"[below(&seed, 10)]);
    fputc('\n', file);
  }
  fputs("\"\"\"\nteam one { walker at \"a\" }\nteam two { walker at \"b\" }\n}\n", file);
  fclose(file);
  sk_program *program = load_bytecode(compile_source(source, 0));
  free(source);
  return program;
}

static Buffer stops_of(World *world, int32_t slot, int32_t movement) {
  sk_list_stops(world, unit_in_slot(world, slot), movement);
  return copy_of(world->atlas.list, (size_t)world->atlas.list_length * sizeof(int32_t));
}

START_TEST(a_flood_lists_what_a_search_does_in_the_same_order) {
  size_t most = 0;
  for (unsigned seed = 0; seed < MAPS; seed++) {
    sk_program *program = random_map(seed);
    sk_battle *flooding = start_battle(program, NULL, 0);
    sk_battle *searching = start_battle(program, NULL, 0);
    ck_assert_ptr_nonnull(flooding->world.atlas.terrain_boards);
    searching->world.atlas.terrain_boards = NULL;
    for (int32_t move = 0; move < UNITS * FLOOD_MOVEMENT; move++) {
      const Buffer flooded = stops_of(&flooding->world, 1 + move % UNITS, 1 + move / UNITS);
      const Buffer searched = stops_of(&searching->world, 1 + move % UNITS, 1 + move / UNITS);
      ck_assert_msg(are_equal(flooded, searched), "map %u, move %d", seed, move);
      most = flooded.size > most ? flooded.size : most;
      free(flooded.bytes);
      free(searched.bytes);
    }
    sk_battle_free(flooding);
    sk_battle_free(searching);
    sk_program_free(program);
  }
  ck_assert_uint_gt(most, 100 * sizeof(int32_t));
}
END_TEST

START_TEST(a_map_that_remembers_no_distance_gives_the_same_fight) {
  int32_t eventful_fights = 0;
  for (unsigned seed = 0; seed < MAPS; seed++) {
    sk_program *program = random_map(seed);
    sk_battle *remembering = start_battle(program, NULL, seed);
    sk_battle *searching = start_battle(program, NULL, seed);
    searching->world.atlas.is_small = false;
    char *remembered = play_out(remembering);
    char *searched = play_out(searching);
    ck_assert_msg(strcmp(remembered, searched) == 0, "map %u", seed);
    eventful_fights +=
        memcmp(searching->world.occupied, (char *)searching->fresh + searching->world.encounter->layout.boards,
               (size_t)searching->world.board_words * sizeof(uint64_t)) != 0;
    free(remembered);
    free(searched);
    sk_battle_free(remembering);
    sk_battle_free(searching);
    sk_program_free(program);
  }
  ck_assert_int_gt(eventful_fights, MAPS / 2);
}
END_TEST

Suite *test_suite(void) {
  const TTest *tests[] = {a_flood_lists_what_a_search_does_in_the_same_order,
                          a_map_that_remembers_no_distance_gives_the_same_fight, NULL};
  return suite_of("maps", tests, NULL, NULL);
}
