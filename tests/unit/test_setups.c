/* Fights that a host makes up, from a ruleset that was compiled once. */
#include "host.h"

#include "compiler/compiler.h"

static const char RULES[] =
    "stat armor, speed\n"
    "pool mana\n"
    "terrain marsh { symbol: \"~\"; cost: 2; modify armor - 1 }\n"
    "status burning { duration: 2 turns; on turn_start { damage 2 to self } }\n"
    "on taking_damage { amount = max(0, amount - self.armor) }\n"
    "rules { initiative: self.speed + 1d6 }\n"
    "item pike: spear { power: 1d6 + 8; range: 2 }\n"
    "skill ember { range: 3; cost: 4 mana; damage 2d6; chance 60% { apply burning } }\n"
    "skill quake { cooldown: 2 turns; for foe in enemies within 3 of self { damage 1d4 to foe } }\n"
    "skill raise { aim: self; cost: 6 mana; summon imp }\n"
    "unit knight: hero { hp: 60; armor: 2; wields: pike; skills: quake }\n"
    "unit witch { hp: 40; mana: 16; speed: 2; skills: raise, ember }\n"
    "unit imp: hero { hp: 9; wields: pike; skills: quake }\n"
    "unit dragon { hp: 200; mana: 99; skills: ember }\n"
    "encounter field {\n"
    "  map: \"\"\"\n"
    "    . . # . .\n"
    "    . ~ ~ . .\n"
    "    . . . . .\n"
    "  \"\"\"\n"
    "  team red { knight at (0, 0); wanda = witch at (0, 2) }\n"
    "  team blue { imp at (4, 0); imp at (4, 1); witch at (4, 2) }\n"
    "}\n"
    "encounter duel {\n"
    "  team red { knight }\n"
    "  team blue { witch; pet = imp { hp: 3 } }\n"
    "  knight.armor += 1\n"
    "  fight\n"
    "}\n";

static sk_program *program;
static sk_setup *setup;
static sk_error error;

static void begin(void) {
  program = program_of(RULES, 0);
  assert_ok(sk_setup_new(program, SK_NONE, &setup));
}

static void end(void) {
  sk_setup_free(setup);
  sk_program_free(program);
}

static void use_program(sk_program *other, const char *encounter) {
  if (other != program) end();
  if (other == program) sk_setup_free(setup);
  program = other;
  assert_ok(sk_setup_new(program, encounter ? sk_encounter_find(program, encounter) : SK_NONE, &setup));
}

static void build_field(void) {
  assert_ok(sk_setup_map(setup, 5, 3, NULL));
  assert_ok(sk_setup_terrain(setup, 2, 0, "wall", NULL));
  assert_ok(sk_setup_terrain(setup, 1, 1, "marsh", NULL));
  assert_ok(sk_setup_terrain(setup, 2, 1, "marsh", NULL));
  assert_ok(sk_setup_unit(setup, "red", "knight", NULL, 0, 0, NULL));
  assert_ok(sk_setup_unit(setup, "red", "witch", "wanda", 0, 2, NULL));
  assert_ok(sk_setup_unit(setup, "blue", "imp", NULL, 4, 0, NULL));
  assert_ok(sk_setup_unit(setup, "blue", "imp", NULL, 4, 1, NULL));
  assert_ok(sk_setup_unit(setup, "blue", "witch", NULL, 4, 2, NULL));
}

/* The script's own fight is compiled sealed, as `run` compiles it. */
static void expect_fights_of(const char *source, const char *encounter, uint64_t seeds) {
  sk_compilation *compilation = NULL;
  const CompileRequest request = {.path = "test.skill",
                                  .text = source,
                                  .size = strlen(source),
                                  .scope = COMPILE_ONE_ENCOUNTER,
                                  .encounter = encounter};
  assert_ok(compile(&request, &compilation));
  size_t size = 0;
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  sk_program *sealed = load_bytecode(copy_of(bytes, size));
  for (uint64_t seed = 0; seed < seeds; seed++) {
    sk_battle *written = start_battle(sealed, encounter, seed), *built = start_setup(setup, seed);
    expect_same_fight(written, built);
    /* With no listener the quick interpreter plays. */
    sk_battle_restart(built, seed);
    ck_assert_int_eq(sk_advance(built), SK_FINISHED);
    for (int32_t unit = 0; unit < sk_name_count(written, SK_SORT_UNIT); unit++)
      ck_assert_int_eq(sk_unit_get(built, unit, SK_UNIT_HP, 0), sk_unit_get(written, unit, SK_UNIT_HP, 0));
    sk_battle_free(written);
    sk_battle_free(built);
  }
  sk_program_free(sealed);
  sk_compilation_free(compilation);
}

#define expect_refusal(call, status, words) \
  do { \
    ck_assert_int_eq(call, status); \
    assert_contains(error.message, words); \
  } while (0)

START_TEST(a_setup_plays_as_the_same_encounter_in_the_script) {
  const uint32_t flags[] = {0, SK_COMPILE_OPEN, SK_COMPILE_OPEN | SK_COMPILE_STRIP};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    use_program(program_of(RULES, flags[i]), NULL);
    build_field();
    expect_fights_of(RULES, "field", 10);
  }
}
END_TEST

START_TEST(a_seed_plays_alike_sealed_shared_and_open) {
  Buffer source = read_fixture("arena.skill");
  for (uint32_t flags = 0; flags <= SK_COMPILE_OPEN; flags += SK_COMPILE_OPEN) {
    use_program(program_of((const char *)source.bytes, flags), "main");
    expect_fights_of((const char *)source.bytes, "main", 20);
  }
  free(source.bytes);
}
END_TEST

START_TEST(a_battle_of_a_large_ruleset_restarts_and_clones_whole) {
  Buffer arena = read_fixture("arena.skill");
  char *source = NULL;
  size_t size = 0;
  FILE *text = open_memstream(&source, &size);
  for (int32_t i = 0; i < 600; i++) fprintf(text, "status idle_%d\n", i);
  fputs((const char *)arena.bytes, text);
  fclose(text);
  use_program(program_of(source, SK_COMPILE_OPEN), "main");
  expect_fights_of(source, "main", 3);
  sk_battle *fresh = start_setup(setup, 1), *played = start_setup(setup, 1), *copy = start_setup(setup, 2);
  for (uint64_t seed = 2; seed < 12; seed++) {
    sk_advance(played);
    assert_ok(sk_battle_clone(copy, played));
    Buffer saves[] = {save_battle(copy), save_battle(played), {0}, {0}};
    sk_battle_restart(played, seed);
    sk_battle_reseed(fresh, seed);
    saves[2] = save_battle(played);
    saves[3] = save_battle(fresh);
    ck_assert(are_equal(saves[0], saves[1]) && are_equal(saves[2], saves[3]));
    for (size_t i = 0; i < sizeof saves / sizeof *saves; i++) free(saves[i].bytes);
  }
  sk_battle_free(fresh);
  sk_battle_free(played);
  sk_battle_free(copy);
  free(source);
  free(arena.bytes);
}
END_TEST

START_TEST(more_than_63_units_play_as_in_the_script) {
  enum { UNITS = 140, WIDTH = 14 };
  char *source = NULL;
  size_t size = 0;
  FILE *text = open_memstream(&source, &size);
  fprintf(text, "%sencounter war {\nmap: %d, 24\nrounds: 4\nsummons: 60\n", RULES, WIDTH);
  assert_ok(sk_setup_map(setup, WIDTH, 24, NULL));
  assert_ok(sk_setup_limits(setup, 4, 60, NULL));
  for (int32_t i = 0; i < UNITS; i++) {
    const char *team = i < UNITS / 2 ? "red" : "blue", *sort = i % 5 ? "imp" : "witch";
    if (i % (UNITS / 2) == 0) fprintf(text, "%steam %s {\n", i ? "}\n" : "", team);
    fprintf(text, "%s at (%d, %d)\n", sort, i % WIDTH, i / WIDTH * 2);
    assert_ok(sk_setup_unit(setup, team, sort, NULL, i % WIDTH, i / WIDTH * 2, NULL));
  }
  fputs("}\n}\n", text);
  fclose(text);
  expect_fights_of(source, "war", 2);
  free(source);
}
END_TEST

START_TEST(a_bad_call_names_its_cause_and_changes_nothing) {
  expect_refusal(sk_setup_terrain(setup, 0, 0, "wall", &error), SK_ERROR_ARGUMENT, "no map");
  build_field();
  expect_refusal(sk_setup_map(setup, 0, 4, &error), SK_ERROR_ARGUMENT, "0 x 4");
  expect_refusal(sk_setup_map(setup, 257, 4, &error), SK_ERROR_ARGUMENT, "256");
  expect_refusal(sk_setup_map(setup, 2, 3, &error), SK_ERROR_ARGUMENT, "`imp#1`");
  expect_refusal(sk_setup_terrain(setup, 5, 0, "wall", &error), SK_ERROR_ARGUMENT, "(5, 0) is off the map");
  expect_refusal(sk_setup_terrain(setup, 1, 0, "lava", &error), SK_ERROR_ARGUMENT, "`lava`");
  expect_refusal(sk_setup_terrain(setup, 1, 0, NULL, &error), SK_ERROR_ARGUMENT, "needs a name");
  expect_refusal(sk_setup_terrain(setup, 0, 0, "wall", &error), SK_ERROR_ARGUMENT, "`knight` stands");
  expect_refusal(sk_setup_unit(setup, "green", "dragon", NULL, 1, 0, &error), SK_ERROR_ARGUMENT, "--open");
  expect_refusal(sk_setup_unit(setup, "green", "imp", NULL, 2, 0, &error), SK_ERROR_ARGUMENT, "solid");
  expect_refusal(sk_setup_unit(setup, "green", "imp", NULL, 0, 2, &error), SK_ERROR_ARGUMENT, "`wanda`");
  expect_refusal(sk_setup_unit(setup, "green", "imp", NULL, INT32_MIN, 2, &error), SK_ERROR_ARGUMENT, "off the map");
  expect_refusal(sk_setup_unit(setup, "green", "imp", "wanda", 1, 0, &error), SK_ERROR_ARGUMENT, "two units");
  expect_refusal(sk_setup_unit(setup, "green", "imp", "\xFF", 1, 0, &error), SK_ERROR_ARGUMENT, "UTF-8");
  expect_refusal(sk_setup_unit(setup, "", "imp", NULL, 1, 0, &error), SK_ERROR_ARGUMENT, "team needs a name");
  expect_refusal(sk_setup_reserve(setup, "green", "knight", NULL, &error), SK_ERROR_ARGUMENT, "no bench");
  expect_refusal(sk_setup_swap(setup, "nemo", "imp", &error), SK_ERROR_ARGUMENT, "`nemo`");
  expect_refusal(sk_setup_swap(setup, "wanda", "kraken", &error), SK_ERROR_ARGUMENT, "`kraken`");
  expect_refusal(sk_setup_remove(setup, NULL, &error), SK_ERROR_ARGUMENT, "needs a name");
  expect_refusal(sk_setup_side(setup, "green", "red", &error), SK_ERROR_ARGUMENT, "no team `green`");
  expect_refusal(sk_setup_limits(setup, -2, 0, &error), SK_ERROR_ARGUMENT, "negative");
  expect_refusal(sk_setup_limits(setup, 1, INT32_MAX, &error), SK_ERROR_LIMIT, "1,024");
  expect_fights_of(RULES, "field", 3);

  sk_setup *none = setup;
  ck_assert_int_eq(sk_setup_new(program, 2, &none), SK_ERROR_ARGUMENT);
  ck_assert_ptr_null(none);
  sk_program *old = load_bytecode(read_fixture("version-1/arena.skb"));
  ck_assert_int_eq(sk_setup_new(old, 0, &none), SK_ERROR_VERSION);
  ck_assert_int_eq(sk_setup_new(old, SK_NONE, &none), SK_ERROR_VERSION);
  sk_program_free(old);
}
END_TEST

START_TEST(a_copy_of_an_encounter_keeps_its_steps_and_can_be_changed) {
  use_program(program, "duel");
  expect_refusal(sk_setup_remove(setup, "knight", &error), SK_ERROR_ARGUMENT, "script names it");
  expect_refusal(sk_setup_swap(setup, "pet", "witch", &error), SK_ERROR_ARGUMENT, "properties of its own");
  assert_ok(sk_setup_swap(setup, "knight", "imp", NULL));
  assert_ok(sk_setup_remove(setup, "witch", NULL));
  assert_ok(sk_setup_unit(setup, "blue", "knight", "boss", 7, 7, NULL));
  sk_battle *battle = start_setup(setup, 1);
  command_all(battle);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ENCOUNTER), sk_encounter_find(program, "duel"));
  ck_assert_int_eq(sk_name_count(battle, SK_SORT_UNIT), 3);
  ck_assert_int_eq(named_stat(battle, "knight", "hp"), 9);
  ck_assert_int_eq(named_stat(battle, "knight", "armor"), 1);
  ck_assert_int_eq(named_stat(battle, "pet", "hp"), 3);
  ck_assert_int_eq(named_fact(battle, "pet", SK_UNIT_CLASS, NULL), index_of(battle, SK_SORT_CLASS, "imp"));
  ck_assert_int_eq(named_stat(battle, "boss", "armor"), 2);
  sk_battle_free(battle);
}
END_TEST

START_TEST(an_open_program_places_what_no_encounter_does) {
  use_program(patched_program(RULES, strstr(RULES, "encounter field"), "", SK_COMPILE_OPEN), NULL);
  assert_ok(sk_setup_unit(setup, "wild", "dragon", NULL, 0, 0, NULL));
  assert_ok(sk_setup_unit(setup, "town", "archer", "Rôbin Hood", 0, 0, NULL));
  sk_battle *battle = start_setup(setup, 1);
  char *story = play_out(battle);
  assert_contains(story, "defeat Rôbin Hood");
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), index_of(battle, SK_SORT_TEAM, "wild"));
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ENCOUNTER), SK_NONE);
  free(story);
  sk_battle_free(battle);
}
END_TEST

START_TEST(an_empty_setup_is_a_catalogue) {
  sk_battle *battle = start_setup(setup, 1);
  ck_assert_int_eq(sk_name_count(battle, SK_SORT_UNIT), 0);
  ck_assert_int_eq(sk_skill_get(battle, index_of(battle, SK_SORT_SKILL, "ember"), SK_SKILL_MAX_RANGE), 3);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  sk_battle_free(battle);
}
END_TEST

START_TEST(teams_of_one_side_win_together) {
  assert_ok(sk_setup_unit(setup, "red", "knight", "lord", 0, 0, NULL));
  assert_ok(sk_setup_unit(setup, "guests", "knight", "guest", 0, 0, NULL));
  assert_ok(sk_setup_unit(setup, "blue", "imp", NULL, 0, 0, NULL));
  assert_ok(sk_setup_side(setup, "guests", "red", NULL));
  sk_battle *battle = start_setup(setup, 1);
  ck_assert_int_eq(sk_team_side(battle, 1), 0);
  ck_assert_int_eq(sk_team_side(battle, 2), 2);
  ck_assert_int_eq(sk_team_side(battle, 3), SK_NONE);
  ck_assert_int_eq(named_fact(battle, "guest", SK_UNIT_TEAM, NULL), 1);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), 0);
  ck_assert(named_stat(battle, "lord", "hp") > 0 && named_stat(battle, "guest", "hp") > 0);
  sk_battle_free(battle);
}
END_TEST

START_TEST(a_copy_plays_on_like_its_original_and_no_other_setup_does) {
  build_field();
  sk_battle *battle = start_setup(setup, 5), *copy = NULL;
  command_all(battle);
  for (int32_t i = 0; i < 9; i++) play_step(battle);
  assert_ok(sk_battle_copy(battle, &copy));
  assert_ok(sk_setup_swap(setup, "wanda", "knight", NULL));
  sk_battle *stranger = start_setup(setup, 5);
  Buffer save = save_battle(battle);
  ck_assert_int_eq(sk_battle_clone(stranger, battle), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_battle_restore(stranger, save.bytes, save.size, NULL), SK_ERROR_FORMAT);
  expect_same_fight(battle, copy);
  free(save.bytes);
  sk_battle_free(battle);
  sk_battle_free(copy);
  sk_battle_free(stranger);
}
END_TEST

static sk_import_answer read_archive(void *context, const char *path, const void **bytes, size_t *size) {
  const char *text = strcmp(path, "mods/main.skill") == 0 ? context : strcmp(path, "rules.skill") == 0 ? RULES : NULL;
  if (!text) return SK_IMPORT_MISSING;
  *bytes = text;
  *size = strlen(text);
  return SK_IMPORT_FOUND;
}

START_TEST(a_script_compiles_from_an_archive) {
  char good[] = "import \"../rules.skill\"", bad[] = "import \"lost.skill\"";
  sk_compilation *compilation = NULL;
  size_t size = 0;
  assert_ok(sk_compile_from(&(sk_importer){read_archive, good}, "mods/main.skill", NULL, &compilation));
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  use_program(load_bytecode(copy_of(bytes, size)), "field");
  expect_fights_of(RULES, "field", 1);
  sk_compilation_free(compilation);

  ck_assert_int_eq(sk_compile_from(&(sk_importer){read_archive, bad}, "mods/main.skill", NULL, &compilation),
                   SK_ERROR_SOURCE);
  assert_contains(sk_diagnostic_get(compilation, 0)->message, "lost.skill");
  sk_compilation_free(compilation);
  ck_assert_int_eq(sk_compile_from(&(sk_importer){read_archive, good}, fixture_path("arena.skill"), NULL, &compilation),
                   SK_ERROR_FILE);
  sk_compilation_free(compilation);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {a_setup_plays_as_the_same_encounter_in_the_script,
                                a_seed_plays_alike_sealed_shared_and_open,
                                a_battle_of_a_large_ruleset_restarts_and_clones_whole,
                                more_than_63_units_play_as_in_the_script,
                                a_bad_call_names_its_cause_and_changes_nothing,
                                a_copy_of_an_encounter_keeps_its_steps_and_can_be_changed,
                                an_open_program_places_what_no_encounter_does,
                                an_empty_setup_is_a_catalogue,
                                teams_of_one_side_win_together,
                                a_copy_plays_on_like_its_original_and_no_other_setup_does,
                                a_script_compiles_from_an_archive,
                                NULL};
  return suite_of("setups", tests, begin, end);
}
