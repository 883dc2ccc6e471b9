/* The host's calls for piles, variables, typed stats, cells, sides, the bench, decisions and host funcs. */
#include "host.h"

static Buffer source;
static sk_program *program;
static sk_battle *battle;

enum { GAMBLER, MAGE, RAIDER, SPARE = 5 };
enum { KEEP, GUESTS, HORDE };

static void begin(void) {
  source = read_fixture("siege.skill");
  program = program_of((const char *)source.bytes, 0);
  battle = start_battle(program, NULL, 1);
}

static void end(void) {
  sk_battle_free(battle);
  sk_program_free(program);
  free(source.bytes);
}

static int32_t skill(const char *name) { return index_of(battle, SK_SORT_SKILL, name); }
static int32_t pile(const char *name) { return index_of(battle, SK_SORT_PILE, name); }

static void pass_turn(void) {
  assert_ok(sk_end_turn(battle));
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

static void deal(int32_t strikes, int32_t defends, int32_t sifts) {
  assert_ok(sk_pile_set(battle, GAMBLER, pile("hand"), skill("strike"), strikes));
  assert_ok(sk_pile_set(battle, GAMBLER, pile("hand"), skill("defend"), defends));
  assert_ok(sk_pile_set(battle, GAMBLER, pile("hand"), skill("sift"), sifts));
}

static void resume_after_patch(const char *before, const char *after) {
  Buffer checkpoint = checkpoint_of(battle);
  sk_battle_free(battle);
  sk_program_free(program);
  program = patched_program((const char *)source.bytes, before, after, 0);
  battle = resume_battle(program, checkpoint);
  free(checkpoint.bytes);
}

START_TEST(a_hand_is_listed_set_and_played) {
  ck_assert_int_eq(sk_type_of(battle, SK_SORT_PILE, pile("deck")), SK_TYPE_SKILL);
  ck_assert_int_eq(sk_pile_get(battle, GAMBLER, pile("deck"), skill("strike")), 4);
  command_all(battle);
  deal(1, 0, 0);
  ck_assert_int_eq(sk_pile_set(battle, GAMBLER, pile("hand"), skill("strike"), -1), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(cast_on(battle, "defend", "gambler"), SK_REFUSED);
  sk_order first;
  ck_assert(sk_orders(battle, &first, 1) > 0 && first.subject == skill("strike"));
  ck_assert_int_eq(cast_on(battle, "strike", "raider#1"), SK_NEEDS_ORDER);
  ck_assert_int_eq(sk_pile_get(battle, GAMBLER, pile("hand"), skill("strike")), 0);
  ck_assert_int_eq(sk_pile_get(battle, GAMBLER, pile("discard"), skill("strike")), 1);
}
END_TEST

START_TEST(copies_of_a_card_are_alike_to_a_draw) {
  sk_draw draw;
  sk_battle_ask_draws(battle, true);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DRAW);
  ck_assert(sk_draw_get(battle, &draw) && draw.second - draw.first == 7);
  ck_assert_int_eq(sk_draw_last_alike(battle, draw.first), draw.first + 3);
}
END_TEST

START_TEST(variables_and_stats_hold_names) {
  const int32_t weather = index_of(battle, SK_SORT_VARIABLE, "weather"), fire = index_of(battle, SK_SORT_TAG, "fire");
  const int32_t element = index_of(battle, SK_SORT_STAT, "element");
  int32_t declared = SK_NONE;
  ck_assert_int_eq(sk_type_of(battle, SK_SORT_VARIABLE, weather), SK_TYPE_TAG);
  ck_assert_str_eq(sk_value_text(battle, SK_TYPE_TAG, sk_variable_get(battle, weather)), "frost");
  ck_assert_str_eq(sk_value_text(battle, SK_TYPE_TAG, sk_unit_stat(battle, MAGE, element)), "frost");
  ck_assert_int_eq(sk_unit_stat(battle, GAMBLER, element), SK_NONE);
  ck_assert(sk_declared_stat(battle, SK_SORT_SKILL, skill("fireball"), element, &declared) && declared == fire);
  assert_ok(sk_variable_set(battle, weather, fire));
  ck_assert_int_eq(sk_variable_set(battle, weather, 99), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_variable_get(battle, weather), fire);
  assert_ok(set_stat(battle, "mage", "rival", RAIDER));
  ck_assert_int_eq(set_stat(battle, "mage", "rival", 6), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(named_stat(battle, "mage", "rival"), RAIDER);
}
END_TEST

static void throw_fireball(void) {
  command_all(battle);
  pass_turn();
  sk_order order = {.kind = SK_ORDER_CAST, .subject = skill("fireball"), .target = SK_NONE, .x = 5, .y = 2};
  sk_refusal refusal;
  ck_assert(sk_order_give(battle, &order, &refusal) == SK_REFUSED && refusal.reason == SK_REASON_OUT_OF_RANGE);
  order.x = 4;
  assert_ok(sk_order_give(battle, &order, NULL));
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

START_TEST(an_order_aims_at_a_cell) {
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_GRID), SK_GRID_HEX);
  ck_assert_int_eq(sk_skill_get(battle, skill("fireball"), SK_SKILL_AIM), SK_AIM_CELL);
  ck_assert_int_eq(sk_skill_cells(battle, MAGE, skill("blink"), NULL, 0), 7);
  throw_fireball();
  ck_assert_int_lt(named_stat(battle, "raider#3", "hp"), 30);
  ck_assert_int_eq(named_stat(battle, "raider#1", "hp"), 30);
  ck_assert_int_eq(sk_cell_get(battle, 3, 2, SK_CELL_SYMBOL), '^');
  ck_assert_int_eq(named_fact(battle, "mage", SK_UNIT_SKILL_USES, "fireball"), 1);
}
END_TEST

START_TEST(a_patch_keeps_ground_piles_variables_and_uses) {
  throw_fireball();
  deal(0, 3, 0);
  assert_ok(set_fact(battle, "raider#1", SK_UNIT_ITEM_USES, "wand", 1));
  assert_ok(set_stat(battle, "spare", "hp", 7));
  resume_after_patch("tag fire, frost",
                     "tag mud, frost, fire\nvar fresh = 4\nskill first_of_all { fresh += 1 }\n"
                     "unit newcomer { deck: first_of_all }\nencounter other { team new { newcomer } }");
  ck_assert_int_eq(sk_cell_get(battle, 3, 2, SK_CELL_SYMBOL), '^');
  ck_assert_int_eq(sk_pile_get(battle, GAMBLER, pile("hand"), skill("defend")), 3);
  ck_assert_int_eq(sk_variable_get(battle, index_of(battle, SK_SORT_VARIABLE, "weather")),
                   index_of(battle, SK_SORT_TAG, "fire"));
  ck_assert_int_eq(sk_variable_get(battle, index_of(battle, SK_SORT_VARIABLE, "fresh")), 4);
  ck_assert_int_eq(named_stat(battle, "mage", "element"), index_of(battle, SK_SORT_TAG, "fire"));
  ck_assert_int_eq(named_fact(battle, "raider#1", SK_UNIT_ITEM_USES, "wand"), 1);
  ck_assert(named_fact(battle, "spare", SK_UNIT_BENCHED, NULL) && named_stat(battle, "spare", "hp") == 7);
  resume_after_patch("uses: 2; cooldown", "uses: 5; cooldown");
  ck_assert_int_eq(named_fact(battle, "mage", SK_UNIT_SKILL_USES, "fireball"), 4);
}
END_TEST

START_TEST(the_bench_and_sides_come_from_the_script_or_a_setup) {
  ck_assert_int_eq(sk_team_side(battle, GUESTS), KEEP);
  ck_assert(named_fact(battle, "spare", SK_UNIT_BENCHED, NULL) && named_stat(battle, "spare", "hp") == 30);
  assert_ok(set_stat(battle, "spare", "max_hp", 35));
  ck_assert_int_eq(named_stat(battle, "spare", "hp"), 35);
  assert_ok(set_fact(battle, "raider#1", SK_UNIT_BENCHED, NULL, true));
  ck_assert_int_eq(sk_cell_get(battle, 5, 0, SK_CELL_UNIT), SK_NONE);
  ck_assert_int_eq(set_fact(battle, "spare", SK_UNIT_BENCHED, NULL, false), SK_ERROR_ARGUMENT);
  assert_ok(sk_unit_place(battle, SPARE, 3, 0));
  assert_ok(set_fact(battle, "spare", SK_UNIT_BENCHED, NULL, false));
  ck_assert_int_eq(sk_cell_get(battle, 3, 0, SK_CELL_UNIT), SPARE);

  sk_setup *setup = NULL;
  assert_ok(sk_setup_new(program, SK_NONE, &setup));
  assert_ok(sk_setup_map(setup, 6, 3, NULL));
  assert_ok(sk_setup_terrain(setup, 2, 1, "wall", NULL));
  assert_ok(sk_setup_limits(setup, 10, SK_NONE, NULL));
  assert_ok(sk_setup_unit(setup, "keep", "gambler", NULL, 0, 0, NULL));
  assert_ok(sk_setup_unit(setup, "guests", "mage", NULL, 0, 2, NULL));
  assert_ok(sk_setup_side(setup, "guests", "keep", NULL));
  for (int32_t y = 0; y < 3; y++) assert_ok(sk_setup_unit(setup, "horde", "raider", NULL, 5, y, NULL));
  assert_ok(sk_setup_reserve(setup, "horde", "raider", "spare", NULL));
  for (uint64_t seed = 0; seed < 10; seed++) {
    sk_battle *built = start_setup(setup, seed);
    sk_battle_restart(battle, seed);
    expect_same_fight(battle, built);
    sk_battle_free(built);
  }
  sk_setup_free(setup);
}
END_TEST

START_TEST(a_decision_waits_only_for_a_host_that_asks) {
  sk_decision decision;
  sk_battle *unasked = NULL;
  command_all(battle);
  deal(2, 1, 1);
  assert_ok(sk_battle_copy(battle, &unasked));
  ck_assert_int_eq(cast_on(unasked, "sift", "gambler"), SK_NEEDS_ORDER);
  ck_assert_int_eq(sk_pile_get(unasked, GAMBLER, pile("discard"), skill("strike")), 1);
  sk_battle_free(unasked);

  sk_battle_ask_decisions(battle, true);
  ck_assert_int_eq(cast_on(battle, "sift", "gambler"), SK_NEEDS_DECISION);
  ck_assert(sk_decision_get(battle, &decision) && decision.kind == SK_DECISION_VALUE && decision.type == SK_TYPE_SKILL);
  ck_assert(decision.unit == GAMBLER && decision.team == KEEP && decision.option_count == 2);
  ck_assert_int_eq(sk_decision_option(battle, decision.preferred), skill("strike"));
  ck_assert_str_eq(sk_decision_text(battle, 1), "defend");

  Buffer checkpoint = checkpoint_of(battle);
  sk_program *patched = patched_program((const char *)source.bytes, "heal 3", "heal 4", 0);
  sk_battle *resumed = NULL;
  sk_error error;
  ck_assert_int_eq(sk_battle_resume(patched, checkpoint.bytes, checkpoint.size, &resumed, &error), SK_ERROR_FORMAT);
  assert_contains(error.message, "`decide`");
  sk_program_free(patched);
  free(checkpoint.bytes);

  assert_ok(sk_decision_answer(battle, 1));
  while (sk_advance(battle) == SK_OK) continue;
  ck_assert_int_eq(sk_pile_get(battle, GAMBLER, pile("discard"), skill("defend")), 1);
  pass_turn();
  ck_assert_int_eq(cast_on(battle, "rally", "gambler"), SK_NEEDS_DECISION);
  ck_assert(sk_decision_get(battle, &decision) && decision.kind == SK_DECISION_STEP && decision.option_count == 3);
  ck_assert_str_eq(sk_decision_text(battle, 2), "hasten target");
  assert_ok(sk_decision_answer(battle, 2));
  while (sk_advance(battle) == SK_OK) continue;
  int32_t next = SK_NONE;
  ck_assert(sk_turns(battle, &next, 1) == 4 && next == GAMBLER);
}
END_TEST

static void expect_seamless_checkpoints(void) {
  for (uint64_t seed = 0; seed < 4; seed++) {
    sk_battle_restart(battle, seed);
    for (int32_t team = KEEP; team <= HORDE; team++) sk_battle_control(battle, team, team != (int32_t)seed % 4);
    sk_battle_ask_decisions(battle, true);
    for (sk_status status; (status = sk_advance(battle)) != SK_FINISHED; play_step(battle)) {
      if (status == SK_OK) continue;
      Buffer checkpoint = checkpoint_of(battle);
      sk_battle *unbroken = NULL, *resumed = resume_battle(program, checkpoint);
      assert_ok(sk_battle_copy(battle, &unbroken));
      for (int32_t team = KEEP; team <= HORDE; team++) {
        sk_battle_control(unbroken, team, false);
        sk_battle_control(resumed, team, false);
      }
      expect_same_fight(unbroken, resumed);
      free(checkpoint.bytes);
      sk_battle_free(unbroken);
      sk_battle_free(resumed);
    }
  }
}

START_TEST(a_checkpoint_at_any_pause_goes_on_event_for_event) {
  static const char *const patches[][2] = {
      {"grid: hex;", "grid: diagonal; split_move: true; zone_of_control: true; sight: true;"},
      {"initiative: self.speed", "initiative: self.hp / 9; reorder: true; ties: random; latecomers: act"},
      {"on collided",
       "on damage_taken { chance 1/4 { hasten self } }\non stepped { chance 1/3 { cancel } }\non collided"},
      {"  fight\n", "let spots = cells within 1 of mage; let cards = gambler.deck; let kept = pick(cards)\n"
                    "for card in skills_of(mage) { fight for 1 round; say card, spots, cards, kept }\n"
                    "for spot in spots { for n in 1..2 { if n == 2 { fight for 1 round }; say spot, n } }\n"}};
  expect_seamless_checkpoints();
  for (size_t i = 0; i < sizeof patches / sizeof *patches; i++) {
    sk_battle_free(battle);
    sk_program_free(program);
    program = patched_program((const char *)source.bytes, patches[i][0], patches[i][1], i % 2 ? SK_COMPILE_OPEN : 0);
    battle = start_battle(program, NULL, 1);
    expect_seamless_checkpoints();
  }
}
END_TEST

static sk_import_answer read_archive(void *context, const char *path, const void **bytes, size_t *size) {
  (void)context;
  *bytes = strcmp(path, "gear.csv") == 0 ? "Name,About,Power\nMr. O'Neil's Axe,Heirloom,12\n"
                                         : "import \"gear.csv\" as item\nencounter main";
  *size = strlen(*bytes);
  return SK_IMPORT_FOUND;
}

START_TEST(a_spreadsheet_in_an_archive_gives_names_as_they_were_typed) {
  sk_compilation *compilation = NULL;
  size_t size = 0;
  char name[20];
  assert_ok(sk_compile_from(&(sk_importer){read_archive, NULL}, "main.skill",
                            &(sk_compile_options){.flags = SK_COMPILE_OPEN | SK_COMPILE_STRIP}, &compilation));
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  sk_battle_free(battle);
  sk_program_free(program);
  program = load_bytecode(copy_of(bytes, size));
  battle = start_battle(program, NULL, 1);
  const int32_t axe = index_of(battle, SK_SORT_ITEM, "mr_oneils_axe");
  sk_display_name(battle, SK_SORT_ITEM, axe, name, sizeof name);
  ck_assert_str_eq(name, "Mr. O'Neil's Axe");
  ck_assert_str_eq(sk_about(battle, SK_SORT_ITEM, axe), "Heirloom");
  sk_compilation_free(compilation);
}
END_TEST

static bool give_luck(void *context, sk_battle *asking, const sk_value *arguments, int32_t count, sk_value *result) {
  ck_assert(count == 1 && arguments[0].numerator == GAMBLER && named_stat(asking, "gambler", "speed") == 5);
  *result = *(const sk_value *)context;
  return result->numerator != 0;
}

START_TEST(a_host_func_answers_or_leaves_it_to_the_default) {
  static const struct {
    sk_value answer;
    int32_t more_damage;
  } cases[] = {{{0, 1}, 0}, {{21, 2}, 9}, {{3, 1}, 2}};
  sk_value answer;
  command_all(battle);
  deal(1, 0, 0);
  sk_battle *copy = NULL;
  assert_ok(sk_battle_copy(battle, &copy));
  cast_on(copy, "strike", "raider#1");
  const int32_t by_default = named_stat(copy, "raider#1", "hp");
  assert_ok(sk_battle_bind(copy, "luck", give_luck, &answer));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    answer = cases[i].answer;
    sk_battle_clone(copy, battle);
    cast_on(copy, "strike", "raider#1");
    ck_assert_int_eq(named_stat(copy, "raider#1", "hp"), by_default - cases[i].more_damage);
  }
  answer = (sk_value){1, 0};
  sk_battle_clone(copy, battle);
  ck_assert_int_eq(cast_on(copy, "strike", "raider#1"), SK_ERROR_RUNTIME);
  assert_contains(sk_battle_error(copy), "`luck`");
  sk_battle_free(copy);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {a_hand_is_listed_set_and_played,
                                copies_of_a_card_are_alike_to_a_draw,
                                variables_and_stats_hold_names,
                                an_order_aims_at_a_cell,
                                a_patch_keeps_ground_piles_variables_and_uses,
                                the_bench_and_sides_come_from_the_script_or_a_setup,
                                a_decision_waits_only_for_a_host_that_asks,
                                a_checkpoint_at_any_pause_goes_on_event_for_event,
                                a_spreadsheet_in_an_archive_gives_names_as_they_were_typed,
                                a_host_func_answers_or_leaves_it_to_the_default,
                                NULL};
  return suite_of("additions", tests, begin, end);
}
