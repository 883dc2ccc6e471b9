/* What a host sets in a battle, and what it is kept from setting. */
#include "host.h"

static const char RULES[] =
    "stat armor, might\n"
    "pool mana\n"
    "status giant { duration: 3 turns; max_stacks: 2; modify max_hp + 10 * stacks }\n"
    "status cursed { on turn_start { damage 1 to source } }\n"
    "terrain marsh { symbol: \"~\"; modify armor - 1 }\n"
    "on taking_damage { amount = max(0, amount - self.armor) }\n"
    "item pike: spear { power: 8; range: 2 }\n"
    "item sling: bow { power: 3 }\n"
    "skill smite { max_level: 3; cooldown: 2 turns; xp_per_cast: 10; damage self.might * level }\n"
    "skill cube { damage self.might * self.might * self.might }\n"
    "unit ann: hero { hp: 30; mana: 8; might: 2; skills: smite, cube; items: pike }\n"
    "unit bob { hp: 20; armor: 1 }\n"
    "encounter main {\n"
    "  map: \"\"\"\n"
    "    . . . #\n"
    "    . ~ . .\n"
    "  \"\"\"\n"
    "  team red { ann at (0, 0) }\n"
    "  team blue { bob at (2, 0); cal = bob at (3, 1) }\n"
    "}\n";

static sk_program *program;
static sk_battle *battle;

static void begin(void) {
  program = program_of(RULES, SK_COMPILE_OPEN);
  battle = start_battle(program, NULL, 1);
}

static void end(void) {
  sk_battle_free(battle);
  sk_program_free(program);
}

static void expect_unchanged(Buffer before, sk_status status, const char *words) {
  Buffer after = save_battle(battle);
  ck_assert_msg(status == SK_ERROR_ARGUMENT, "no refusal with \"%s\"", words);
  assert_contains(sk_battle_error(battle), words);
  ck_assert_msg(are_equal(before, after), "the refusal with \"%s\" changed the battle", words);
  free(after.bytes);
}

START_TEST(stats_take_effect_and_raise_no_events) {
  Log log;
  command_all(battle);
  log_start(&log, battle);
  assert_ok(set_stat(battle, "ann", "might", 7));
  assert_ok(set_stat(battle, "bob", "armor", 3));
  assert_ok(set_stat(battle, "bob", "hp", 15));
  assert_ok(sk_unit_place(battle, 1, 1, 1));
  ck_assert_str_eq(log_text(&log), "");
  ck_assert_int_eq(named_stat(battle, "bob", "armor"), 2);
  ck_assert_int_eq(sk_unit_base(battle, 1, index_of(battle, SK_SORT_STAT, "armor")), 3);
  ck_assert_int_eq(sk_cell_get(battle, 2, 0, SK_CELL_UNIT), SK_NONE);
  ck_assert_int_eq(cast_on(battle, "smite", "bob"), SK_NEEDS_ORDER);
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 10);
  log_free(&log);
}
END_TEST

START_TEST(a_stat_may_be_anything_and_the_checks_still_guard_it) {
  assert_ok(set_stat(battle, "ann", "might", INT32_MAX));
  assert_ok(set_stat(battle, "bob", "armor", INT32_MIN));
  command_all(battle);
  ck_assert_int_eq(cast_on(battle, "cube", "bob"), SK_ERROR_RUNTIME);
  ck_assert_int_eq(set_stat(battle, "ann", "might", 1), SK_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_full_pool_stays_full_only_before_the_start) {
  assert_ok(set_stat(battle, "ann", "max_mana", 12));
  assert_ok(set_fact(battle, "ann", SK_UNIT_MAX_HP, NULL, 40));
  assert_ok(set_fact(battle, "ann", SK_UNIT_STACKS, "giant", 1));
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 12);
  ck_assert_int_eq(named_stat(battle, "ann", "hp"), 50);
  assert_ok(set_stat(battle, "bob", "hp", 5));
  assert_ok(set_stat(battle, "bob", "max_hp", 25));
  command_all(battle);
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 5);
  assert_ok(set_stat(battle, "ann", "max_mana", 20));
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 12);
  assert_ok(set_stat(battle, "ann", "mana", 99));
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 20);
  assert_ok(set_fact(battle, "ann", SK_UNIT_STACKS, "giant", 0));
  ck_assert_int_eq(named_stat(battle, "ann", "hp"), 40);
}
END_TEST

START_TEST(hp_defeats_and_revives) {
  command_all(battle);
  assert_ok(set_fact(battle, "bob", SK_UNIT_STACKS, "giant", 1));
  assert_ok(set_stat(battle, "bob", "hp", 0));
  ck_assert_int_eq(sk_cell_get(battle, 2, 0, SK_CELL_UNIT), SK_NONE);
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_STACKS, "giant"), 0);
  assert_ok(set_fact(battle, "bob", SK_UNIT_HP, NULL, 4));
  ck_assert_int_eq(sk_cell_get(battle, 2, 0, SK_CELL_UNIT), 1);
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 4);
  assert_ok(set_stat(battle, "ann", "hp", 0));
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), 1);
}
END_TEST

START_TEST(a_unit_can_start_defeated) {
  assert_ok(set_stat(battle, "bob", "hp", 0));
  assert_ok(set_stat(battle, "bob", "max_hp", 70));
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 0);
  assert_ok(set_stat(battle, "cal", "hp", -3));
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_WINNER), 0);
}
END_TEST

START_TEST(skills_items_statuses_and_teams_work_as_the_script_s_do) {
  assert_ok(set_fact(battle, "ann", SK_UNIT_LEVEL, "smite", 2));
  assert_ok(set_fact(battle, "ann", SK_UNIT_XP, "smite", 95));
  assert_ok(set_fact(battle, "ann", SK_UNIT_EQUIPPED, NULL, index_of(battle, SK_SORT_ITEM, "pike")));
  assert_ok(set_fact(battle, "bob", SK_UNIT_LEVEL, "smite", 1));
  assert_ok(set_fact(battle, "bob", SK_UNIT_COOLDOWN, "smite", 1));
  assert_ok(set_fact(battle, "bob", SK_UNIT_STACKS, "cursed", 1));
  assert_ok(set_fact(battle, "bob", SK_UNIT_SOURCE, "cursed", 2));
  assert_ok(set_fact(battle, "bob", SK_UNIT_TURNS_LEFT, "cursed", 1));
  assert_ok(set_fact(battle, "cal", SK_UNIT_TEAM, NULL, 0));
  assert_ok(set_stat(battle, "cal", "armor", 0));
  command_all(battle);
  ck_assert(named_stat(battle, "ann", "power") == 8 && named_stat(battle, "ann", "max_range") == 2);
  ck_assert_int_eq(cast_on(battle, "smite", "bob"), SK_NEEDS_ORDER);
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 17);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_LEVEL, "smite"), 3);
  ck_assert_int_eq(cast_on(battle, "cube", "bob"), SK_REFUSED);
  assert_ok(set_fact(battle, "ann", SK_UNIT_ACTIONS_TAKEN, NULL, 0));
  ck_assert_int_eq(cast_on(battle, "cube", "bob"), SK_NEEDS_ORDER);
  assert_ok(set_fact(battle, "ann", SK_UNIT_CARRIED, "pike", 0));
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_EQUIPPED, NULL), SK_NONE);
  sk_end_turn(battle);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_int_eq(named_stat(battle, "cal", "hp"), 19);
  ck_assert_int_eq(cast_on(battle, "smite", "ann"), SK_REFUSED);
  sk_end_turn(battle);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_STACKS, "cursed"), 0);
  assert_ok(set_stat(battle, "bob", "hp", 0));
  sk_end_turn(battle);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
}
END_TEST

START_TEST(what_the_rules_forbid_names_its_cause_and_changes_nothing) {
  assert_ok(set_fact(battle, "ann", SK_UNIT_CARRIED, "sling", 1));
  const int32_t sling = index_of(battle, SK_SORT_ITEM, "sling");
  for (int32_t pass = 0; pass < 2; pass++) {
    Buffer before = save_battle(battle);
    expect_unchanged(before, sk_unit_set_stat(battle, 3, 0, 1), "no unit 3");
    expect_unchanged(before, sk_unit_set_stat(battle, 0, SK_NONE, 1), "no stat -1");
    expect_unchanged(before, sk_unit_place(battle, 0, 3, 0), "solid");
    expect_unchanged(before, sk_unit_place(battle, 0, 2, 0), "occupied");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_X, NULL, 9), "off the map");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_TEAM, NULL, 2), "no team 2");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_ROLE, NULL, 99), "no role");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_LEVEL, "smite", 4), "level of `smite`");
    expect_unchanged(before, set_fact(battle, "bob", SK_UNIT_XP, "smite", 4), "`smite`");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_COOLDOWN, "cube", 4), "`cube`");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_STACKS, "giant", 3), "stacks of `giant`");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_TURNS_LEFT, "giant", 3), "does not bear `giant`");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_CARRIED, "pike", 3), "room for only 3");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_CARRIED, "pike", -1), "negative");
    expect_unchanged(before, set_fact(battle, "ann", SK_UNIT_EQUIPPED, NULL, sling), "cannot wield `sling`");
    expect_unchanged(before, set_fact(battle, "bob", SK_UNIT_EQUIPPED, NULL, sling), "does not carry");
    expect_unchanged(before, set_fact(battle, "bob", SK_UNIT_HAS_MOVED, NULL, 1), "turn");
    expect_unchanged(before, set_fact(battle, "bob", SK_UNIT_BENCHED, NULL, 1), "no bench");
    expect_unchanged(before, set_fact(battle, "bob", SK_UNIT_CLASS, NULL, 0), "cannot be set");
    expect_unchanged(before, sk_pile_set(battle, 0, 0, 0, 1), "no such pile");
    expect_unchanged(before, sk_variable_set(battle, 0, 1), "no variable 0");
    free(before.bytes);
    command_all(battle);
  }
  sk_end_turn(battle);
  Buffer before = save_battle(battle);
  expect_unchanged(before, set_stat(battle, "ann", "might", 1), "while an order is awaited");
  free(before.bytes);
}
END_TEST

START_TEST(what_a_program_lacks_reads_as_nothing) {
  ck_assert_int_eq(sk_pile_get(battle, 0, 0, 0), 0);
  ck_assert_int_eq(sk_variable_get(battle, 0), 0);
  ck_assert_int_eq(sk_battle_bind(battle, "luck", NULL, NULL), SK_ERROR_ARGUMENT);
  sk_battle_ask_decisions(battle, true);
  command_all(battle);
  ck_assert_int_eq(sk_decision_answer(battle, 0), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_draw_last_alike(battle, 5), 5);
}
END_TEST

/* Whatever a host reads can be set in another battle, which is how a unit is carried from one to the next. */
START_TEST(every_fact_that_is_read_can_be_set) {
  static const struct {
    sk_unit_fact fact;
    sk_sort sort;
  } facts[] = {
      {SK_UNIT_STACKS, SK_SORT_STATUS},    {SK_UNIT_TURNS_LEFT, SK_SORT_STATUS}, {SK_UNIT_SOURCE, SK_SORT_STATUS},
      {SK_UNIT_LEVEL, SK_SORT_SKILL},      {SK_UNIT_XP, SK_SORT_SKILL},          {SK_UNIT_COOLDOWN, SK_SORT_SKILL},
      {SK_UNIT_SKILL_USES, SK_SORT_SKILL}, {SK_UNIT_CARRIED, SK_SORT_ITEM},      {SK_UNIT_ITEM_USES, SK_SORT_ITEM},
      {SK_UNIT_EQUIPPED, SK_SORT_TEAM},    {SK_UNIT_ROLE, SK_SORT_TEAM},         {SK_UNIT_HP, SK_SORT_TEAM}};
  sk_program *arena = load_bytecode(compile_arena(0));
  for (uint64_t seed = 0; seed < 20; seed++) {
    sk_battle *fought = start_battle(arena, NULL, seed), *next = start_battle(arena, NULL, 0);
    sk_advance(fought);
    for (int32_t unit = 0; unit < sk_name_count(next, SK_SORT_UNIT); unit++) {
      for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        for (int32_t subject = 0; subject < sk_name_count(next, facts[i].sort); subject++) {
          const int32_t value = sk_unit_get(fought, unit, facts[i].fact, subject);
          ck_assert_msg(sk_unit_set(next, unit, facts[i].fact, subject, value) == SK_OK, "%s", sk_battle_error(next));
          ck_assert_int_eq(sk_unit_get(next, unit, facts[i].fact, subject), value);
        }
      }
    }
    free(play_out(next));
    sk_battle_free(fought);
    sk_battle_free(next);
  }
  sk_program_free(arena);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {stats_take_effect_and_raise_no_events,
                                a_stat_may_be_anything_and_the_checks_still_guard_it,
                                a_full_pool_stays_full_only_before_the_start,
                                hp_defeats_and_revives,
                                a_unit_can_start_defeated,
                                skills_items_statuses_and_teams_work_as_the_script_s_do,
                                what_the_rules_forbid_names_its_cause_and_changes_nothing,
                                what_a_program_lacks_reads_as_nothing,
                                every_fact_that_is_read_can_be_set,
                                NULL};
  return suite_of("setters", tests, begin, end);
}
