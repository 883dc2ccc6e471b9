/* Checkpoints: under the program that made them, under edits of it, and when spoilt. */
#include "host.h"

#include "bytecode/envelope.h"

static const char RULES[] = "stat armor, rage\n"
                            "pool mana\n"
                            "status sore { duration: 4 turns; max_stacks: 5 }\n"
                            "item pike: spear { power: 8; range: 9 }\n"
                            "item coin\n"
                            "terrain marsh { symbol: \"~\" }\n"
                            "skill jab {\n"
                            "  cost: 3 mana; cooldown: 2 turns; max_level: 5; xp_per_cast: 130\n"
                            "  damage 6; apply 3 sore; give coin to self; self.rage += 4\n"
                            "}\n"
                            "unit ann: hero { hp: 30; mana: 10; armor: 1; wields: pike; skills: jab }\n"
                            "unit bob { hp: 40; mana: 5 }\n"
                            "encounter main {\n"
                            "  map: \". ~ . .\"\n"
                            "  team red { ann at (0, 0) }\n"
                            "  team blue { bob at (3, 0) { armor: 2 } }\n"
                            "  say \"begin\"\n"
                            "  fight\n"
                            "  say \"done\"\n"
                            "}\n";

static sk_program *program;
static sk_battle *battle;
static Buffer checkpoint;

/* Ann has moved and jabbed. */
static void begin(void) {
  program = program_of(RULES, 0);
  battle = start_battle(program, NULL, 1);
  command_all(battle);
  assert_ok(sk_order_give(battle, &(sk_order){.kind = SK_ORDER_MOVE, .x = 1}, NULL));
  sk_advance(battle);
  ck_assert_int_eq(cast_on(battle, "jab", "bob"), SK_NEEDS_ORDER);
  checkpoint = checkpoint_of(battle);
}

static void end(void) {
  free(checkpoint.bytes);
  sk_battle_free(battle);
  sk_program_free(program);
}

static void resume_after_patch(const char *before, const char *after) {
  sk_battle_free(battle);
  sk_program_free(program);
  program = patched_program(RULES, before, after, 0);
  battle = resume_battle(program, checkpoint);
}

static void expect_refusal(const sk_program *rules, Buffer file, sk_status wanted, const char *words) {
  sk_battle *resumed = battle;
  sk_error error = {{0}};
  ck_assert_msg(sk_battle_resume(rules, file.bytes, file.size, &resumed, &error) == wanted, "wanted %s", words);
  assert_contains(error.message, words);
  ck_assert_ptr_null(resumed);
  ck_assert_int_eq(sk_battle_resume(rules, file.bytes, file.size, &resumed, NULL), wanted);
}

static void expect_patch_refused(const char *before, const char *after, const char *words) {
  sk_program *patched = patched_program(RULES, before, after, 0);
  expect_refusal(patched, checkpoint, SK_ERROR_FORMAT, words);
  sk_program_free(patched);
}

/* At every `stride`th pause, a battle that is resumed under `later` must end as the unbroken one does. */
static void expect_seamless(sk_battle *played, const sk_program *later, int32_t stride, bool asks_turns) {
  int32_t pauses = 0;
  sk_battle_ask_turns(played, asks_turns);
  for (sk_status status; (status = sk_advance(played)) != SK_FINISHED; play_step(played)) {
    ck_assert(status == SK_OK || status == SK_NEEDS_ORDER || status == SK_NEEDS_DECISION);
    if (status == SK_OK || pauses++ % stride != 0) continue;
    Buffer taken = checkpoint_of(played);
    sk_battle *unbroken = NULL, *resumed = resume_battle(later, taken);
    assert_ok(sk_battle_copy(played, &unbroken));
    sk_battle_ask_turns(unbroken, asks_turns);
    sk_battle_ask_turns(resumed, asks_turns);
    expect_same_fight(unbroken, resumed);
    free(taken.bytes);
    sk_battle_free(unbroken);
    sk_battle_free(resumed);
  }
  ck_assert_int_gt(pauses, 3);
  sk_battle_free(played);
}

START_TEST(a_battle_goes_on_event_for_event_however_it_is_compiled) {
  sk_program *arena = load_bytecode(compile_arena(0));
  sk_program *open = load_bytecode(compile_arena(SK_COMPILE_OPEN | SK_COMPILE_STRIP));
  for (uint64_t seed = 0; seed < 8; seed++) {
    sk_battle *played = start_battle(arena, NULL, seed);
    sk_battle_control(played, (int32_t)(seed % 2), true);
    expect_seamless(played, seed % 4 < 2 ? arena : open, 2, seed >= 4);
  }
  sk_program_free(arena);
  sk_program_free(open);
}
END_TEST

START_TEST(the_steps_around_a_fight_keep_their_place_and_their_values) {
  static const char *const steps[] = {
      ("let bonus = 1d100; let third = bonus / 3; let lucky = bonus > 50; let who = pick(units)\n"
       "fight for 3 rounds; say bonus, third, lucky, who"),
      "var total = 0; repeat 2..3 { total += 1d6; fight for 1 round; say total }; measure sum = total",
      "measure early = 1d6; let all = units; for one in all { fight for 1 round; say one, all }",
      "if 1d2 == 1 { fight for 2 rounds; say 1 } else { fight for 3 rounds; say 2 }",
      "first { combined { fight for 1 round; wait 1 turn; fight for 1 round }; say 1 }; say round"};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    sk_program *rules = patched_program(RULES, "fight", steps[i], 0);
    sk_program *open = patched_program(RULES, "fight", steps[i], SK_COMPILE_OPEN);
    for (uint64_t seed = 0; seed < 2; seed++) {
      sk_battle *played = start_battle(rules, NULL, seed);
      sk_battle_control(played, 0, true);
      sk_battle_control(played, 1, true);
      expect_seamless(played, seed ? open : rules, 1, false);
    }
    sk_program_free(rules);
    sk_program_free(open);
  }
}
END_TEST

START_TEST(a_checkpoint_holds_a_setup_of_any_size) {
  sk_program *arena = load_bytecode(compile_arena(0));
  for (int32_t units = 4; units < 80; units += 66) {
    sk_setup *setup = NULL;
    assert_ok(sk_setup_new(arena, SK_NONE, &setup));
    assert_ok(sk_setup_map(setup, 10, 8, NULL));
    assert_ok(sk_setup_terrain(setup, 2, 0, "marsh", NULL));
    assert_ok(sk_setup_limits(setup, 3, units < 10 ? 9 : 120, NULL));
    for (int32_t i = 0; i < units; i++)
      assert_ok(sk_setup_unit(setup,
                              i == 0   ? "us"
                              : i == 1 ? "kin"
                                       : "them",
                              i % 2 ? "lich" : "witch", NULL, i % 10, i / 10, NULL));
    assert_ok(sk_setup_side(setup, "kin", "us", NULL));
    sk_battle *played = start_setup(setup, 3);
    sk_setup_free(setup);
    sk_battle_control(played, 1, true);
    assert_ok(set_stat(played, "lich#1", "max_hp", 9000));
    expect_seamless(played, arena, 2, false);
  }
  sk_program_free(arena);
}
END_TEST

START_TEST(what_the_battle_changed_is_kept) {
  resume_after_patch("stat armor, rage",
                     "stat luck, rage, armor\nstatus fresh\nitem rope\nskill nap { apply fresh; give rope }\n"
                     "unit cy { luck: 1; skills: nap }\nencounter other { team green { cy } }");
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 1);
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 34);
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 7);
  ck_assert_int_eq(named_stat(battle, "ann", "rage"), 4);
  ck_assert_int_eq(named_stat(battle, "ann", "luck"), 0);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_X, NULL), 1);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_HAS_MOVED, NULL), 1);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_ACTIONS_TAKEN, NULL), 1);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_CARRIED, "coin"), 1);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_LEVEL, "jab"), 2);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_XP, "jab"), 30);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_COOLDOWN, "jab"), 2);
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_STACKS, "sore"), 3);
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_TURNS_LEFT, "sore"), 4);
}
END_TEST

START_TEST(what_it_did_not_change_follows_the_patch) {
  resume_after_patch("power: 8", "power: 11");
  assert_ok(set_fact(battle, "ann", SK_UNIT_ACTIONS_TAKEN, NULL, 0));
  assert_ok(sk_order_give(battle, &(sk_order){.kind = SK_ORDER_COMBAT, .target = 1}, NULL));
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 34 - 11);
  resume_after_patch("hp: 30; mana: 10; armor: 1", "hp: 35; mana: 20; armor: 6; rage: 50");
  ck_assert_int_eq(named_stat(battle, "ann", "hp"), 35);
  ck_assert_int_eq(named_stat(battle, "ann", "mana"), 7);
  ck_assert_int_eq(named_stat(battle, "ann", "armor"), 6);
  ck_assert_int_eq(named_stat(battle, "ann", "rage"), 4);
  resume_after_patch("{ armor: 2 }", "{ armor: 5; skills: jab }");
  ck_assert_int_eq(named_stat(battle, "bob", "armor"), 5);
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_LEVEL, "jab"), 1);
  resume_after_patch("symbol: \"~\"", "symbol: \"~\"; modify armor + 7");
  ck_assert_int_eq(named_stat(battle, "ann", "armor"), 8);
  resume_after_patch("  fight\n", "  # the same steps\n      fight\n");
}
END_TEST

START_TEST(what_is_kept_is_held_to_the_new_limits) {
  resume_after_patch("hp: 40", "hp: 25");
  ck_assert_int_eq(named_stat(battle, "bob", "hp"), 25);
  resume_after_patch("max_stacks: 5", "max_stacks: 2");
  ck_assert_int_eq(named_fact(battle, "bob", SK_UNIT_STACKS, "sore"), 2);
  resume_after_patch("cooldown: 2 turns; max_level: 5; xp_per_cast: 130", "");
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_LEVEL, "jab"), 1);
  ck_assert_int_eq(named_fact(battle, "ann", SK_UNIT_COOLDOWN, "jab"), SK_NONE);
  free(play_out(battle));
}
END_TEST

/* A ruleset holds only what it reaches, but these are still declared, and the battle has them. */
START_TEST(what_a_patch_no_longer_hands_out_is_refused_unless_the_program_is_open) {
  expect_patch_refused("apply 3 sore;", "", "status `sore`");
  sk_program *open = patched_program(RULES, "apply 3 sore; give coin to self;", "", SK_COMPILE_OPEN);
  sk_battle *resumed = resume_battle(open, checkpoint);
  ck_assert_int_eq(named_fact(resumed, "bob", SK_UNIT_STACKS, "sore"), 3);
  sk_battle_free(resumed);
  sk_program_free(open);
}
END_TEST

START_TEST(a_name_that_is_gone_or_changed_steps_are_refused_by_name) {
  expect_patch_refused("give coin to self;", "", "item `coin`");
  expect_patch_refused("terrain marsh", "terrain swamp", "terrain `marsh`");
  expect_patch_refused("encounter main", "encounter duel", "encounter `main`");
  expect_patch_refused("{ bob at", "{ bob = hero at", "no longer places `bob`");
  expect_patch_refused("say \"done\"", "heal 5 to units", "steps of the encounter `main`");
  expect_patch_refused("  fight\n", "  fight for 3 rounds\n", "steps of the encounter `main`");
  sk_program *old = load_bytecode(read_fixture("version-1/arena.skb"));
  expect_refusal(old, checkpoint, SK_ERROR_VERSION, "compile the script again");
  sk_program_free(old);
}
END_TEST

START_TEST(there_is_none_between_orders) {
  uint8_t small[8] = {0};
  ck_assert_uint_eq(sk_battle_checkpoint(battle, small, sizeof small), checkpoint.size);
  ck_assert_uint_eq(small[0], 0);
  sk_end_turn(battle);
  ck_assert_uint_eq(sk_battle_checkpoint(battle, NULL, 0), 0);
  sk_battle_restart(battle, 1);
  ck_assert_uint_eq(sk_battle_checkpoint(battle, NULL, 0), 0);
}
END_TEST

START_TEST(a_spoilt_one_is_refused_or_plays_safely) {
  Buffer save = save_battle(battle);
  expect_refusal(program, save, SK_ERROR_FORMAT, "not a Skirmish checkpoint");
  expect_refusal(program, (Buffer){checkpoint.bytes, checkpoint.size - 1}, SK_ERROR_FORMAT, "cut short");
  free(save.bytes);
  int32_t refused = 0, played = 0;
  for (size_t edit = 0; edit < 3 * (checkpoint.size - ENVELOPE_SIZE); edit++) {
    Buffer edited = copy_of(checkpoint.bytes, checkpoint.size);
    sk_battle *resumed = NULL;
    sk_error error = {{0}};
    edited.bytes[ENVELOPE_HEADER_SIZE + edit / 3] ^= (uint8_t)(0x81 >> edit % 3 * 3 | edit % 3 * 2);
    sk_envelope_seal(edited.bytes, edited.size, ENVELOPE_CHECKPOINT, 0);
    sk_status status = sk_battle_resume(program, edited.bytes, edited.size, &resumed, &error);
    refused += status != SK_OK;
    played += status == SK_OK;
    ck_assert(status == SK_OK || *error.message);
    for (int32_t step = 0; step < 30 && status != SK_FINISHED && status < SK_REFUSED; step++)
      status = play_step(resumed);
    sk_battle_free(resumed);
    free(edited.bytes);
  }
  ck_assert(refused > 100 && played > 100);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {a_battle_goes_on_event_for_event_however_it_is_compiled,
                                the_steps_around_a_fight_keep_their_place_and_their_values,
                                a_checkpoint_holds_a_setup_of_any_size,
                                what_the_battle_changed_is_kept,
                                what_it_did_not_change_follows_the_patch,
                                what_is_kept_is_held_to_the_new_limits,
                                what_a_patch_no_longer_hands_out_is_refused_unless_the_program_is_open,
                                a_name_that_is_gone_or_changed_steps_are_refused_by_name,
                                there_is_none_between_orders,
                                a_spoilt_one_is_refused_or_plays_safely,
                                NULL};
  return suite_of("checkpoints", tests, begin, end);
}
