/* Programs, battles and everything that can be read from them. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

static const char SOURCE[] =
    "stat armor\n"
    "pool mana\n"
    "terrain marsh { symbol: \"≈\"; cost: 2 }\n"
    "status shielded { max_stacks: 5; modify armor + 2 * stacks }\n"
    "status marked\n"
    "item pike: spear { power: 9; range: 2 }\n"
    "item lucky_bow: bow { power: 1d100; range: 3 }\n"
    "item apple\n"
    "skill jab { cooldown: 2 turns; xp_per_cast: 30; max_level: 4; damage 3 }\n"
    "skill grit { on taking_damage { amount -= 1 } }\n"
    "skill swap(n, with: unit) { heal n to with }\n"
    "unit ann: hero { hp: 30; mana: 8; armor: 1; wields: pike; items: apple, apple; skills: jab level 2, grit, swap }\n"
    "unit bob: archer { hp: 20; wields: lucky_bow }\n"
    "unit rat { hp: 1 }\n"
    "encounter scene {\n"
    "  map: \"\"\"\n A ≈ # \n . B . \n\"\"\"\n"
    "  team red { ann at \"A\" }\n"
    "  team blue { bob at \"B\" }\n"
    "  apply 2 shielded to ann for 3 turns\n"
    "  apply marked to bob\n"
    "  ann cast jab on bob\n"
    "  bob summon rat\n"
    "  measure share = bob.hp / 34\n"
    "}\n"
    "unit roller { hp: 200; skills: hit }\n"
    "skill hit { damage 1d20 }\n"
    "encounter main { team red { left = roller }; team blue { right = roller }; fight }\n"
    "encounter stalemate { rounds: 3; team red { left = rat }; team blue { right = rat }; fight }\n"
    "skill divide { damage 10 / (target.hp - 1) }\n"
    "skill outer { cast divide }\n"
    "encounter broken {\n"
    "  team red { left = rat { skills: outer } }; team blue { right = rat }\n"
    "  left cast outer on right\n"
    "}\n"
    "encounter busy { team red { rat }; repeat 5000 { rat.armor += 1d2 } }\n"
    "encounter melee: scene\n"
    "test \"not an encounter\" { expect true }\n";

static sk_program *program;
static sk_battle *battle;

static void load(void) { program = load_bytecode(compile_source(SOURCE, 0)); }

static void unload(void) {
  sk_battle_free(battle);
  sk_program_free(program);
}

static void run(const char *encounter, sk_status expected) {
  sk_battle_free(battle);
  battle = start_battle(program, encounter, 1);
  ck_assert_int_eq(sk_advance(battle), expected);
}

static int32_t fact_about(const char *unit, sk_unit_fact fact, sk_sort sort, const char *subject) {
  return sk_unit_get(battle, index_of(battle, SK_SORT_UNIT, unit), fact, index_of(battle, sort, subject));
}

static int32_t fact_of(const char *unit, sk_unit_fact fact) {
  return sk_unit_get(battle, index_of(battle, SK_SORT_UNIT, unit), fact, 0);
}

static int32_t stat_of(const char *unit, const char *stat) {
  return sk_unit_stat(battle, index_of(battle, SK_SORT_UNIT, unit), index_of(battle, SK_SORT_STAT, stat));
}

START_TEST(the_version_and_every_status_and_reason_have_words) {
  ck_assert_str_eq(sk_version(), SK_VERSION);
  ck_assert_str_eq(sk_status_text(SK_ERROR_MEMORY), "out of memory");
  ck_assert_str_eq(sk_reason_text(SK_REASON_OUT_OF_RANGE), "out of range");
  for (sk_status status = SK_FINISHED; status <= SK_ERROR_FILE; status++)
    ck_assert_str_ne(sk_status_text(status), sk_status_text(status - 1));
  for (sk_reason reason = SK_REASON_NOT_NOW; reason <= SK_REASON_NO_EFFECT; reason++)
    ck_assert_str_ne(sk_reason_text(reason), sk_reason_text(reason - 1));
  ck_assert_ptr_null(sk_status_text((sk_status)1000));
  ck_assert_ptr_null(sk_reason_text((sk_reason)1000));
}
END_TEST

START_TEST(encounters_are_listed_without_the_tests) {
  ck_assert_int_eq(sk_encounter_count(program), 6);
  ck_assert_str_eq(sk_encounter_name(program, 0), "scene");
  ck_assert_str_eq(sk_encounter_name(program, sk_encounter_find(program, NULL)), "main");
  ck_assert_int_eq(sk_encounter_find(program, "not an encounter"), SK_NONE);
  for (int32_t index = -1; index <= 6; index += 7) {
    ck_assert_ptr_null(sk_encounter_name(program, index));
    ck_assert_int_eq(sk_battle_new(program, index, 0, &battle), SK_ERROR_ARGUMENT);
  }
  sk_program *ambiguous = load_bytecode(compile_source("encounter one\nencounter two", 0));
  ck_assert_int_eq(sk_encounter_find(ambiguous, NULL), SK_NONE);
  sk_program_free(ambiguous);
  sk_program_free(NULL);
}
END_TEST

START_TEST(a_new_battle_is_placed_and_has_not_begun) {
  battle = start_battle(program, "main", 1);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ENCOUNTER), sk_encounter_find(program, "main"));
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 0);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_OUTCOME), SK_OUTCOME_NONE);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), SK_NONE);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), SK_NONE);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WIDTH), 0);
  ck_assert_int_eq(fact_of("left", SK_UNIT_HP), 200);
  ck_assert_str_eq(sk_battle_error(battle), "");
}
END_TEST

START_TEST(a_fight_ends_in_a_win_or_a_timeout) {
  run("main", SK_FINISHED);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_OUTCOME), SK_OUTCOME_WIN);
  const char *survivor = fact_of("left", SK_UNIT_HP) > 0 ? "left" : "right";
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), fact_of(survivor, SK_UNIT_TEAM));
  run("stalemate", SK_FINISHED);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_OUTCOME), SK_OUTCOME_TIMEOUT);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 3);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), SK_NONE);
}
END_TEST

START_TEST(a_seed_decides_the_fight) {
  battle = start_battle(program, "main", 5);
  char *first = play_out(battle);
  sk_battle_restart(battle, 6);
  char *other = play_out(battle);
  sk_battle_restart(battle, 6);
  sk_battle_reseed(battle, 5);
  char *again = play_out(battle);
  ck_assert(strcmp(first, again) == 0);
  ck_assert(strcmp(first, other) != 0);
  free(first);
  free(other);
  free(again);
}
END_TEST

START_TEST(names_lead_to_indexes_and_back) {
  run("scene", SK_FINISHED);
  for (sk_sort sort = SK_SORT_UNIT; sort <= SK_SORT_MEASURE; sort++) {
    int32_t count = sk_name_count(battle, sort);
    ck_assert_int_gt(count, 0);
    for (int32_t index = 0; index < count; index++)
      ck_assert_int_eq(sk_name_find(battle, sort, sk_name(battle, sort, index)), index);
    ck_assert_ptr_null(sk_name(battle, sort, count));
    ck_assert_ptr_null(sk_name(battle, sort, SK_NONE));
    ck_assert_int_eq(sk_name_find(battle, sort, "absent"), SK_NONE);
  }
  ck_assert_str_eq(sk_name(battle, SK_SORT_UNIT, 2), "rat#1");
  ck_assert_str_eq(sk_name(battle, SK_SORT_STAT, index_of(battle, SK_SORT_STAT, "mana") + 1), "max_mana");
  ck_assert_int_eq(sk_unit_get(battle, 0, SK_UNIT_LEVEL, index_of(battle, SK_SORT_SKILL, "divide")), 0);
}
END_TEST

START_TEST(units_can_be_read) {
  run("scene", SK_FINISHED);
  ck_assert_int_eq(fact_of("rat#1", SK_UNIT_TEAM), index_of(battle, SK_SORT_TEAM, "blue"));
  ck_assert_int_eq(fact_of("bob", SK_UNIT_HP), 17);
  ck_assert_int_eq(fact_of("bob", SK_UNIT_MAX_HP), 20);
  ck_assert(fact_of("rat#1", SK_UNIT_X) == 1 && fact_of("rat#1", SK_UNIT_Y) == 0);
  ck_assert_int_eq(fact_of("ann", SK_UNIT_ROLE), index_of(battle, SK_SORT_ROLE, "damage_dealer"));
  ck_assert_int_eq(fact_of("ann", SK_UNIT_EQUIPPED), index_of(battle, SK_SORT_ITEM, "pike"));
  ck_assert_int_eq(fact_of("rat#1", SK_UNIT_EQUIPPED), SK_NONE);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_CARRIED, SK_SORT_ITEM, "apple"), 2);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_STACKS, SK_SORT_STATUS, "shielded"), 2);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_TURNS_LEFT, SK_SORT_STATUS, "shielded"), 3);
  ck_assert_int_eq(fact_about("bob", SK_UNIT_TURNS_LEFT, SK_SORT_STATUS, "marked"), SK_NONE);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_LEVEL, SK_SORT_SKILL, "jab"), 2);
  ck_assert_int_eq(fact_about("bob", SK_UNIT_LEVEL, SK_SORT_SKILL, "jab"), 0);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_XP, SK_SORT_SKILL, "jab"), 30);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_COOLDOWN, SK_SORT_SKILL, "jab"), 2);
  ck_assert_int_eq(fact_about("ann", SK_UNIT_COOLDOWN, SK_SORT_SKILL, "swap"), SK_NONE);
}
END_TEST

START_TEST(stats_are_read_with_their_modifiers_and_without_a_trace) {
  run("scene", SK_FINISHED);
  Buffer before = save_battle(battle);
  ck_assert_int_eq(stat_of("ann", "armor"), 5);
  ck_assert_int_eq(stat_of("ann", "power"), 9);
  ck_assert_int_eq(stat_of("ann", "max_range"), 2);
  ck_assert_int_eq(stat_of("ann", "mana"), 8);
  ck_assert(stat_of("bob", "power") >= 1 && stat_of("bob", "power") <= 100);
  Buffer after = save_battle(battle);
  ck_assert(are_equal(before, after));
  free(before.bytes);
  free(after.bytes);
}
END_TEST

START_TEST(skills_and_items_can_be_read) {
  battle = start_battle(program, "melee", 1);
  int32_t swap = index_of(battle, SK_SORT_SKILL, "swap"), bow = index_of(battle, SK_SORT_ITEM, "lucky_bow");
  ck_assert(sk_skill_get(battle, swap, SK_SKILL_CAN_BE_ORDERED));
  ck_assert(!sk_skill_get(battle, index_of(battle, SK_SORT_SKILL, "grit"), SK_SKILL_CAN_BE_ORDERED));
  ck_assert_int_eq(sk_skill_get(battle, swap, SK_SKILL_PARAMETERS), 2);
  ck_assert_int_eq(sk_skill_get(battle, swap, SK_SKILL_UNIT_PARAMETERS), 2);
  ck_assert_int_eq(sk_item_get(battle, bow, SK_ITEM_ROLE), index_of(battle, SK_SORT_ROLE, "damage_dealer"));
  ck_assert_int_eq(sk_item_get(battle, index_of(battle, SK_SORT_ITEM, "apple"), SK_ITEM_ROLE), SK_NONE);
  ck_assert_int_eq(sk_item_get(battle, bow, SK_ITEM_MIN_RANGE), 2);
  ck_assert_int_eq(sk_item_get(battle, bow, SK_ITEM_MAX_RANGE), 3);
}
END_TEST

START_TEST(the_map_and_the_measures_can_be_read) {
  int64_t numerator = 0, denominator = 0;
  battle = start_battle(program, "scene", 1);
  ck_assert(sk_battle_get(battle, SK_BATTLE_WIDTH) == 3 && sk_battle_get(battle, SK_BATTLE_HEIGHT) == 2);
  ck_assert_int_eq(sk_cell_get(battle, 1, 0, SK_CELL_TERRAIN), index_of(battle, SK_SORT_TERRAIN, "marsh"));
  ck_assert_int_eq(sk_cell_get(battle, 1, 0, SK_CELL_SYMBOL), 0x2248);
  ck_assert(sk_cell_get(battle, 2, 0, SK_CELL_SOLID) && !sk_cell_get(battle, 1, 0, SK_CELL_SOLID));
  ck_assert_int_eq(sk_cell_get(battle, 1, 1, SK_CELL_UNIT), index_of(battle, SK_SORT_UNIT, "bob"));
  ck_assert_int_eq(sk_cell_get(battle, 0, 1, SK_CELL_UNIT), SK_NONE);
  ck_assert(!sk_measure_get(battle, 0, &numerator, &denominator));
  sk_advance(battle);
  ck_assert(sk_measure_get(battle, index_of(battle, SK_SORT_MEASURE, "share"), &numerator, &denominator));
  ck_assert(numerator == 1 && denominator == 2);
}
END_TEST

START_TEST(an_index_out_of_range_reads_as_nothing) {
  static const int32_t wild[] = {INT32_MIN, -2, -1, 1000, INT32_MAX};
  int64_t part = 0;
  run("scene", SK_FINISHED);
  for (const int32_t *index = wild; index < wild + sizeof wild / sizeof *wild; index++) {
    for (sk_unit_fact fact = SK_UNIT_TEAM; fact <= SK_UNIT_COOLDOWN; fact++) {
      ck_assert_int_le(sk_unit_get(battle, *index, fact, 0), 0);
      if (fact >= SK_UNIT_CARRIED) ck_assert_int_le(sk_unit_get(battle, 0, fact, *index), 0);
    }
    for (sk_cell_fact fact = SK_CELL_TERRAIN; fact <= SK_CELL_UNIT; fact++)
      ck_assert(sk_cell_get(battle, *index, 0, fact) <= 0 && sk_cell_get(battle, 0, *index, fact) <= 0);
    ck_assert(sk_unit_stat(battle, *index, 0) == 0 && sk_unit_stat(battle, 0, *index) == 0);
    ck_assert_int_eq(sk_skill_get(battle, *index, SK_SKILL_CAN_BE_ORDERED), 0);
    ck_assert_int_eq(sk_item_get(battle, *index, SK_ITEM_ROLE), SK_NONE);
    ck_assert(!sk_measure_get(battle, *index, &part, &part));
    ck_assert_int_eq(sk_battle_control(battle, *index, true), SK_ERROR_ARGUMENT);
  }
}
END_TEST

START_TEST(an_error_names_its_place_and_the_way_there) {
  sk_place place;
  run("broken", SK_ERROR_RUNTIME);
  ck_assert_ptr_nonnull(strstr(sk_battle_error(battle), "zero"));
  ck_assert(sk_battle_place(battle, 0, &place));
  ck_assert_str_eq(place.file, "test.skill");
  ck_assert_str_eq(place.within, "skill divide");
  ck_assert_int_eq(place.line, 32);
  ck_assert(strncmp(place.text, "skill divide {", 14) == 0 && place.column > 14 && place.length > 0);
  ck_assert(sk_battle_place(battle, 1, &place));
  ck_assert_str_eq(place.within, "skill outer");
  ck_assert(sk_battle_place(battle, 2, &place));
  ck_assert_str_eq(place.within, "encounter broken");
  ck_assert(!sk_battle_place(battle, 3, &place));

  ck_assert_int_eq(sk_advance(battle), SK_ERROR_RUNTIME);
  ck_assert_uint_eq(sk_battle_save(battle, NULL, 0), 0);
  sk_battle_restart(battle, 1);
  ck_assert_str_eq(sk_battle_error(battle), "");
}
END_TEST

START_TEST(stripped_bytecode_has_errors_without_places) {
  sk_place place;
  sk_program_free(program);
  program = load_bytecode(compile_source(SOURCE, SK_COMPILE_STRIP));
  run("broken", SK_ERROR_RUNTIME);
  ck_assert_ptr_nonnull(strstr(sk_battle_error(battle), "zero"));
  ck_assert(!sk_battle_place(battle, 0, &place));
}
END_TEST

START_TEST(the_work_limit_stops_a_battle_and_outlasts_a_restart) {
  run("busy", SK_FINISHED);
  sk_battle_limit(battle, 1000);
  sk_battle_restart(battle, 1);
  ck_assert_int_eq(sk_advance(battle), SK_ERROR_LIMIT);
  ck_assert_ptr_nonnull(strstr(sk_battle_error(battle), "limit"));
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {the_version_and_every_status_and_reason_have_words,
                                encounters_are_listed_without_the_tests,
                                a_new_battle_is_placed_and_has_not_begun,
                                a_fight_ends_in_a_win_or_a_timeout,
                                a_seed_decides_the_fight,
                                names_lead_to_indexes_and_back,
                                units_can_be_read,
                                stats_are_read_with_their_modifiers_and_without_a_trace,
                                skills_and_items_can_be_read,
                                the_map_and_the_measures_can_be_read,
                                an_index_out_of_range_reads_as_nothing,
                                an_error_names_its_place_and_the_way_there,
                                stripped_bytecode_has_errors_without_places,
                                the_work_limit_stops_a_battle_and_outlasts_a_restart,
                                NULL};
  return suite_of("battle", tests, load, unload);
}
