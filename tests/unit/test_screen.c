/* What a game needs to draw its screen: tooltips, the board, the order of turns, pauses, and events enough to animate.
 */
#include "host.h"

static const char RULES[] =
    "tag fire, holy\n"
    "stat armor, speed\n"
    "pool mana\n"
    "rules { initiative: self.speed }\n"
    "terrain marsh { about: \"Slow going\"; symbol: \"~\"; cost: 2 }\n"
    "status blessed { about: \"Shines\"; tags: holy }\n"
    "item iron_pike: spear { about: \"Long\"; tags: fire; power: 8; range: 2 }\n"
    "skill fire_bolt {\n"
    "  about: \"Burns\"; range: 2..4; cooldown: 1 turn; max_level: 3\n"
    "  cost: 2 * level + target.armor mana, 1 hp\n"
    "  damage 5\n"
    "}\n"
    "skill bless { aim: ally; range: 1; apply blessed }\n"
    "skill zap(power, who: unit, twice: bool) { if twice { damage power to who } }\n"
    "class mage { about: \"Frail\"; tags: fire; hp: 20; mana: 9; armor: 1; movement: 3\n"
    "  skills: fire_bolt level 2, bless, zap; items: iron_pike }\n"
    "encounter main {\n"
    "  map: \"\"\"\n"
    "    . ~ . . .\n"
    "    . # . . .\n"
    "  \"\"\"\n"
    "  rounds: 2\n"
    "  team red { ann = mage at (0, 0) { speed: 9 }; amy = mage at (0, 1) { speed: 8 } }\n"
    "  team blue { bob = mage at (3, 0) { speed: 2; armor: 4 }; ben = mage at (4, 1) { speed: 5 } }\n"
    "}\n";

enum { ANN, AMY, BOB, BEN };

static sk_program *program;
static sk_battle *battle;

static void begin(void) {
  program = program_of(RULES, SK_COMPILE_STRIP);
  battle = start_battle(program, NULL, 1);
}

static void end(void) {
  sk_battle_free(battle);
  sk_program_free(program);
}

static const char *about(sk_sort sort, const char *name) {
  return sk_about(battle, sort, index_of(battle, sort, name));
}

static bool has_tag(sk_sort sort, const char *name, const char *tag) {
  return sk_has_tag(battle, sort, index_of(battle, sort, name), index_of(battle, SK_SORT_TAG, tag));
}

static int32_t declared(sk_sort sort, const char *name, const char *stat) {
  int32_t value = 0;
  return sk_declared_stat(battle, sort, index_of(battle, sort, name), index_of(battle, SK_SORT_STAT, stat), &value)
             ? value
             : SK_NONE;
}

START_TEST(tooltips_tell_what_is_declared) {
  ck_assert_str_eq(about(SK_SORT_SKILL, "fire_bolt"), "Burns");
  ck_assert_str_eq(about(SK_SORT_SKILL, "bless"), "");
  ck_assert_str_eq(about(SK_SORT_STATUS, "blessed"), "Shines");
  ck_assert_str_eq(about(SK_SORT_ITEM, "iron_pike"), "Long");
  ck_assert_str_eq(about(SK_SORT_TERRAIN, "marsh"), "Slow going");
  ck_assert_str_eq(about(SK_SORT_CLASS, "mage"), "Frail");
  ck_assert_str_eq(about(SK_SORT_UNIT, "bob"), "Frail");
  ck_assert_str_eq(sk_about(battle, SK_SORT_SKILL, 99), "");
  ck_assert(has_tag(SK_SORT_STATUS, "blessed", "holy") && !has_tag(SK_SORT_STATUS, "blessed", "fire"));
  ck_assert(has_tag(SK_SORT_ITEM, "iron_pike", "fire") && has_tag(SK_SORT_UNIT, "bob", "fire"));
  ck_assert_int_eq(declared(SK_SORT_CLASS, "mage", "armor"), 1);
  ck_assert_int_eq(declared(SK_SORT_CLASS, "mage", "max_hp"), 20);
  ck_assert_int_eq(declared(SK_SORT_CLASS, "mage", "hp"), 20);
  ck_assert_int_eq(declared(SK_SORT_UNIT, "bob", "armor"), 4);
  ck_assert_int_eq(declared(SK_SORT_ITEM, "iron_pike", "power"), 8);
  ck_assert_int_eq(declared(SK_SORT_ITEM, "iron_pike", "armor"), SK_NONE);

  char name[10];
  const int32_t bolt = index_of(battle, SK_SORT_SKILL, "fire_bolt"), zap = index_of(battle, SK_SORT_SKILL, "zap");
  ck_assert_uint_eq(sk_display_name(battle, SK_SORT_SKILL, bolt, name, sizeof name), 9);
  ck_assert_str_eq(name, "Fire Bolt");
  ck_assert_uint_eq(sk_display_name(battle, SK_SORT_SKILL, bolt, name, 3), 9);
  ck_assert_str_eq(name, "Fi");
  ck_assert_uint_eq(sk_display_name(battle, SK_SORT_SKILL, 99, name, sizeof name), 0);
  ck_assert_str_eq(name, "");
  ck_assert_int_eq(sk_skill_get(battle, bolt, SK_SKILL_AIM), SK_AIM_ENEMY);
  ck_assert_int_eq(sk_skill_get(battle, bolt, SK_SKILL_MIN_RANGE), 2);
  ck_assert_int_eq(sk_skill_get(battle, bolt, SK_SKILL_COOLDOWN), 1);
  ck_assert_int_eq(sk_skill_get(battle, bolt, SK_SKILL_MAX_LEVEL), 3);
  ck_assert_int_eq(sk_skill_get(battle, zap, SK_SKILL_MAX_RANGE), INT32_MAX);
  ck_assert_int_eq(sk_skill_get(battle, zap, SK_SKILL_COOLDOWN), SK_NONE);
  ck_assert_int_eq(sk_skill_parameter(battle, zap, 1), SK_TYPE_UNIT);
  ck_assert_int_eq(sk_skill_parameter(battle, zap, 2), SK_TYPE_BOOL);
  ck_assert_int_eq(sk_type_of(battle, SK_SORT_STAT, 0), SK_TYPE_NUMBER);
  ck_assert_str_eq(sk_value_text(battle, SK_TYPE_CELL, 7), "(2, 1)");
  ck_assert_str_eq(sk_value_text(battle, SK_TYPE_SKILL, SK_NONE), "nothing");
  ck_assert_str_eq(sk_value_text(battle, SK_TYPE_TEAM, 1), "blue");
  ck_assert_ptr_null(sk_value_text(battle, SK_TYPE_UNIT, 4));
}
END_TEST

START_TEST(a_cost_is_what_this_unit_would_pay) {
  const int32_t bolt = index_of(battle, SK_SORT_SKILL, "fire_bolt"), mana = index_of(battle, SK_SORT_STAT, "mana");
  ck_assert_int_eq(sk_skill_cost(battle, ANN, bolt, SK_NONE, mana), 5);
  ck_assert_int_eq(sk_skill_cost(battle, ANN, bolt, BOB, index_of(battle, SK_SORT_STAT, "hp")), 1);
  ck_assert_int_eq(sk_skill_cost(battle, ANN, index_of(battle, SK_SORT_SKILL, "bless"), BOB, mana), 0);
  command_all(battle);
  ck_assert_int_eq(sk_skill_cost(battle, ANN, bolt, BOB, mana), 8);
  ck_assert_int_eq(cast_on(battle, "fire_bolt", "bob"), SK_NEEDS_ORDER);
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 1);
}
END_TEST

START_TEST(the_board_can_be_asked_about_any_unit) {
  sk_cell cells[10];
  int32_t units[4];
  const int32_t bolt = index_of(battle, SK_SORT_SKILL, "fire_bolt");
  ck_assert_int_eq(sk_unit_reach(battle, ANN, cells, 10), 2);
  ck_assert_int_eq(sk_unit_reach(battle, AMY, cells, 10), 1);
  ck_assert(cells[0].x == 1 && cells[0].y == 0);
  ck_assert_int_eq(sk_unit_reach(battle, 4, cells, 10), 0);
  ck_assert_int_eq(sk_unit_path(battle, BEN, 2, 0, cells, 10), 3);
  ck_assert(cells[0].x == 4 && cells[0].y == 0 && cells[1].x == 3 && cells[2].x == 2 && cells[2].y == 0);
  ck_assert_int_eq(sk_unit_path(battle, BEN, 1, 0, cells, 10), 0);
  ck_assert_int_eq(sk_unit_path(battle, BEN, 3, 0, NULL, 0), 0);
  ck_assert_int_eq(sk_skill_targets(battle, ANN, bolt, units, 4), 1);
  ck_assert_int_eq(units[0], BOB);
  ck_assert_int_eq(sk_skill_targets(battle, ANN, index_of(battle, SK_SORT_SKILL, "bless"), NULL, 0), 2);
  ck_assert_int_eq(sk_skill_cells(battle, BEN, bolt, cells, 1), 5);
  ck_assert(cells[0].x == 1 && cells[0].y == 0);
  ck_assert_int_eq(sk_distance(battle, (sk_cell){0, 1}, (sk_cell){2, 1}), 4);
  ck_assert_int_eq(sk_distance(battle, (sk_cell){0, 1}, (sk_cell){5, 1}), SK_NONE);
  ck_assert(sk_in_sight(battle, (sk_cell){0, 0}, (sk_cell){4, 0}));
  ck_assert(!sk_in_sight(battle, (sk_cell){0, 1}, (sk_cell){4, 1}));
  ck_assert(!sk_in_sight(battle, (sk_cell){0, 0}, (sk_cell){-1, 0}));
}
END_TEST

START_TEST(reach_is_the_moves_that_are_legal_and_asking_changes_nothing) {
  sk_program *arena = load_bytecode(compile_arena(0));
  sk_battle *asked = start_battle(arena, NULL, 4), *left_alone = start_battle(arena, NULL, 4);
  command_all(asked);
  command_all(left_alone);
  for (int32_t step = 0; step < 60 && sk_advance(asked) == SK_NEEDS_ORDER; step++) {
    const int32_t unit = sk_battle_get(asked, SK_BATTLE_ACTIVE_UNIT);
    int32_t moves = 0;
    for (int32_t cell = 0; cell < 7 * 4; cell++) {
      const sk_order move = {.kind = SK_ORDER_MOVE, .x = cell % 7, .y = cell / 7};
      const bool is_legal = sk_order_check(asked, &move, NULL) == SK_OK;
      ck_assert_int_eq(sk_unit_path(asked, unit, move.x, move.y, NULL, 0) > 0, is_legal);
      moves += is_legal;
    }
    ck_assert_int_eq(sk_unit_reach(asked, unit, NULL, 0), moves);
    sk_advance(left_alone);
    play_step(asked);
    play_step(left_alone);
  }
  expect_same_fight(asked, left_alone);
  sk_battle_free(asked);
  sk_battle_free(left_alone);
  sk_program_free(arena);
}
END_TEST

START_TEST(the_turns_to_come_leave_out_the_fallen) {
  int32_t units[4];
  ck_assert_int_eq(sk_turns(battle, units, 4), 0);
  command_all(battle);
  ck_assert_int_eq(sk_turns(battle, units, 4), 3);
  ck_assert(units[0] == AMY && units[1] == BEN && units[2] == BOB);
  assert_ok(set_stat(battle, "ben", "hp", 0));
  ck_assert_int_eq(sk_turns(battle, units, 4), 2);
  ck_assert_int_eq(units[1], BOB);
}
END_TEST

START_TEST(pacing_pauses_after_each_turn_of_a_tactic_and_changes_no_event) {
  sk_battle *hasty = start_battle(program, NULL, 1);
  int32_t pauses = 0;
  sk_battle_pace(battle, true);
  while (sk_advance(battle) == SK_OK) pauses++;
  ck_assert_int_eq(pauses, 8);
  sk_battle_restart(battle, 1);
  expect_same_fight(battle, hasty);
  sk_battle_restart(battle, 1);
  sk_battle_control(battle, 0, true);
  pauses = 0;
  for (sk_status status; (status = sk_advance(battle)) != SK_FINISHED; sk_end_turn(battle)) pauses += status == SK_OK;
  ck_assert_int_eq(pauses, 4);
  sk_battle_free(hasty);
}
END_TEST

START_TEST(the_host_picks_among_its_units_that_stand_together) {
  sk_decision decision;
  sk_battle_ask_turns(battle, true);
  sk_battle_control(battle, 0, true);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DECISION);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DECISION);
  ck_assert(sk_decision_get(battle, &decision));
  ck_assert(decision.kind == SK_DECISION_TURN && decision.team == 0 && decision.option_count == 2);
  ck_assert_int_eq(sk_decision_option(battle, decision.preferred), ANN);
  ck_assert_str_eq(sk_decision_text(battle, 1), "amy");
  ck_assert_int_eq(sk_decision_answer(battle, 2), SK_ERROR_ARGUMENT);
  assert_ok(sk_decision_answer(battle, 1));
  for (int32_t unit = AMY; unit >= ANN; unit--) {
    ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
    ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), unit);
    sk_end_turn(battle);
  }
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DECISION);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 2);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {tooltips_tell_what_is_declared,
                                a_cost_is_what_this_unit_would_pay,
                                the_board_can_be_asked_about_any_unit,
                                reach_is_the_moves_that_are_legal_and_asking_changes_nothing,
                                the_turns_to_come_leave_out_the_fallen,
                                pacing_pauses_after_each_turn_of_a_tactic_and_changes_no_event,
                                the_host_picks_among_its_units_that_stand_together,
                                NULL};
  return suite_of("screen", tests, begin, end);
}
