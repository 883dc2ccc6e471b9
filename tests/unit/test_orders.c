/* A host that gives orders: what is legal, what is refused and why, and what it hears in return. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

static const char SOURCE[] =
    "pool mana\n"
    "status rooted { prevents: move }\n"
    "item pike: spear { power: 9 }\n"
    "item spare: spear { power: 4 }\n"
    "item axe_head: axe { power: 6 }\n"
    "item potion { on use { heal 5 to target } }\n"
    "skill bolt { range: 2; cost: 4 mana; cooldown: 1 turn; damage 7 }\n"
    "skill meteor { cost: 10 mana; damage 1d100 }\n"
    "skill finish { when: target.hp < 5; damage 5 }\n"
    "skill root { aim: self; apply rooted to self }\n"
    "skill gift(n, twice: bool, other: unit) { aim: self; damage if twice then 2 * n else n to other }\n"
    "skill faulty { when: 1 / (self.hp - 30) > 0; damage 1 }\n"
    "skill foreign { damage 1 }\n"
    "unit ann: hero {\n"
    "  hp: 30; mana: 4; capacity: 4; wields: pike; items: spare, axe_head, potion\n"
    "  skills: bolt, meteor, finish, root, gift, faulty\n"
    "}\n"
    "tactic idle\n"
    "unit bob: fighter { hp: 20; wields: axe_head; capacity: 1; tactic: idle }\n"
    "unit cat { hp: 10; skills: foreign; tactic: idle }\n"
    "encounter main {\n"
    "  map: \"\"\"\n A B . . C \n . # . . . \n . . . . . \n\"\"\"\n"
    "  team red { ann at \"A\" }\n"
    "  team blue { bob at \"B\"; cat at \"C\" }\n"
    "  fight\n"
    "}\n";

enum { ANN, BOB, CAT, MAX_ORDERS = 512 };

static sk_program *program;
static sk_battle *battle;
static Log heard;

static void begin(void) {
  program = load_bytecode(compile_source(SOURCE, 0));
  battle = start_battle(program, NULL, 1);
  ck_assert_int_eq(sk_battle_control(battle, index_of(battle, SK_SORT_TEAM, "red"), true), SK_OK);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  log_start(&heard, battle);
}

static void finish(void) {
  log_free(&heard);
  sk_battle_free(battle);
  sk_program_free(program);
}

static sk_order cast(const char *skill, int32_t target) {
  return (sk_order){.kind = SK_ORDER_CAST, .subject = index_of(battle, SK_SORT_SKILL, skill), .target = target};
}

static sk_order with_item(sk_order_kind kind, const char *item, int32_t target) {
  return (sk_order){.kind = kind, .subject = index_of(battle, SK_SORT_ITEM, item), .target = target};
}

static sk_order combat(int32_t target) { return (sk_order){.kind = SK_ORDER_COMBAT, .target = target}; }
static sk_order move(int32_t x, int32_t y) { return (sk_order){.kind = SK_ORDER_MOVE, .x = x, .y = y}; }

static void give(sk_order order) {
  sk_refusal refusal;
  sk_status status = sk_order_give(battle, &order, &refusal);
  ck_assert_msg(status == SK_OK, "%s: %s", sk_status_text(status), refusal.message);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

static void next_turn(void) {
  ck_assert_int_eq(sk_end_turn(battle), SK_OK);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

/* A save holds the generator too, so equal saves mean that nothing at all has changed. */
static void expect_refusal(sk_order order, sk_reason reason, const char *message) {
  Buffer before = save_battle(battle);
  size_t events = strlen(log_text(&heard));
  sk_refusal checked, given;
  ck_assert_int_eq(sk_order_check(battle, &order, &checked), SK_REFUSED);
  ck_assert_int_eq(sk_order_give(battle, &order, &given), SK_REFUSED);
  ck_assert_int_eq(sk_order_give(battle, &order, NULL), SK_REFUSED);
  ck_assert_msg(checked.reason == reason && given.reason == reason, "wanted \"%s\", got \"%s\"", sk_reason_text(reason),
                given.message);
  ck_assert_str_eq(given.message, checked.message);
  ck_assert_msg(*given.message && strstr(given.message, message), "got \"%s\"", given.message);
  Buffer after = save_battle(battle);
  ck_assert(are_equal(before, after));
  ck_assert_uint_eq(strlen(log_text(&heard)), events);
  free(before.bytes);
  free(after.bytes);
}

static void expect_event(const char *line) {
  ck_assert_msg(strstr(log_text(&heard), line), "no \"%s\" in:\n%.1500s", line, log_text(&heard));
}

START_TEST(the_battle_waits_for_the_hosts_unit) {
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_str_eq(log_text(&heard), "");
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), ANN);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_OUTCOME), SK_OUTCOME_FIGHTING);
  next_turn();
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 2);
  sk_battle_control(battle, index_of(battle, SK_SORT_TEAM, "blue"), true);
  next_turn();
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), BOB);
}
END_TEST

START_TEST(a_combat_draws_its_counter) {
  give(combat(BOB));
  ck_assert_str_eq(log_text(&heard), "combat ann bob 0,0 0 0 [] []\n"
                                     "damage bob ann 0,0 0 20 [] [weapon]\n"
                                     "counter bob ann 0,0 0 0 [] []\n"
                                     "damage ann bob 0,0 9 21 [] [weapon]\n");
  ck_assert_int_eq(sk_unit_get(battle, ANN, SK_UNIT_ACTIONS_TAKEN, 0), 1);
}
END_TEST

START_TEST(a_cast_pays_and_can_aim_by_itself) {
  give(cast("bolt", SK_NONE));
  expect_event("cast ann bob 0,0 0 0 [bolt]");
  expect_event("pay ann - 0,0 4 0 [mana]");
  expect_event("damage bob ann 0,0 7 13");
}
END_TEST

START_TEST(a_cast_takes_arguments) {
  sk_order order = cast("gift", SK_NONE);
  expect_refusal(order, SK_REASON_INVALID, "");
  order.argument_count = 3;
  memcpy(order.arguments, (int32_t[]){3, true, 99}, 3 * sizeof(int32_t));
  expect_refusal(order, SK_REASON_INVALID, "");
  order.arguments[2] = CAT;
  give(order);
  ck_assert_int_eq(sk_unit_get(battle, CAT, SK_UNIT_HP, 0), 4);
}
END_TEST

START_TEST(items_are_equipped_dropped_used_and_traded) {
  give(with_item(SK_ORDER_EQUIP, "spare", SK_NONE));
  give((sk_order){.kind = SK_ORDER_UNEQUIP});
  give(with_item(SK_ORDER_DROP, "spare", SK_NONE));
  give(with_item(SK_ORDER_USE, "potion", SK_NONE));
  next_turn();
  give(with_item(SK_ORDER_TRADE, "pike", CAT));
  expect_event("equip ann - 0,0 0 0 [spare]");
  expect_event("unequip ann - 0,0 0 0 [spare]");
  expect_event("drop ann - 0,0 0 0 [spare]");
  expect_event("use ann ann 0,0 0 0 [potion]");
  expect_event("trade ann cat 0,0 0 0 [pike]");
  ck_assert_int_eq(sk_unit_get(battle, CAT, SK_UNIT_CARRIED, index_of(battle, SK_SORT_ITEM, "pike")), 1);
}
END_TEST

START_TEST(a_turn_has_one_move_and_one_action) {
  give(cast("bolt", BOB));
  expect_refusal(combat(BOB), SK_REASON_NO_ACTIONS, "");
  give(move(0, 2));
  expect_event("move ann - 0,2");
  ck_assert(sk_unit_get(battle, ANN, SK_UNIT_HAS_MOVED, 0));
  expect_refusal(move(0, 1), SK_REASON_ALREADY_MOVED, "");
  next_turn();
  give(move(0, 0));
  give(combat(BOB));
}
END_TEST

START_TEST(a_refusal_says_why) {
  expect_refusal(cast("meteor", BOB), SK_REASON_COST, "needs 10 mana, has 4");
  expect_refusal(cast("bolt", CAT), SK_REASON_OUT_OF_RANGE, "out of range");
  expect_refusal(combat(CAT), SK_REASON_OUT_OF_RANGE, "out of range");
  expect_refusal(combat(SK_NONE), SK_REASON_NO_TARGET, "");
  expect_refusal(cast("finish", BOB), SK_REASON_CONDITION, "");
  expect_refusal(cast("foreign", BOB), SK_REASON_NOT_KNOWN, "");
  expect_refusal(with_item(SK_ORDER_EQUIP, "axe_head", SK_NONE), SK_REASON_CANNOT_WIELD, "");
  expect_refusal(with_item(SK_ORDER_TRADE, "potion", BOB), SK_REASON_NO_ROOM, "");
  expect_refusal(move(1, 1), SK_REASON_NO_WAY, "");
  expect_refusal(move(4, 2), SK_REASON_NO_WAY, "");
  give(with_item(SK_ORDER_DROP, "pike", SK_NONE));
  expect_refusal(with_item(SK_ORDER_DROP, "pike", SK_NONE), SK_REASON_NOT_CARRIED, "");
  expect_refusal((sk_order){.kind = SK_ORDER_UNEQUIP}, SK_REASON_NOTHING_EQUIPPED, "");
  expect_refusal(combat(BOB), SK_REASON_ROLE, "");
  give(cast("bolt", BOB));
  next_turn();
  expect_refusal(cast("bolt", BOB), SK_REASON_COOLDOWN, "cooldown");
  give(cast("root", SK_NONE));
  expect_refusal(move(0, 1), SK_REASON_PREVENTED, "rooted");
}
END_TEST

START_TEST(a_cast_that_cannot_aim_says_why) {
  expect_refusal(cast("meteor", SK_NONE), SK_REASON_COST, "needs 10 mana, has 4");
}
END_TEST

START_TEST(an_order_about_nothing_is_refused) {
  static const int32_t wild[] = {INT32_MIN, -2, 1000, INT32_MAX};
  for (const int32_t *index = wild; index < wild + sizeof wild / sizeof *wild; index++) {
    expect_refusal((sk_order){.kind = (sk_order_kind)*index}, SK_REASON_INVALID, "");
    expect_refusal(combat(*index), SK_REASON_INVALID, "");
    expect_refusal((sk_order){.kind = SK_ORDER_CAST, .subject = *index, .target = SK_NONE}, SK_REASON_INVALID, "");
    expect_refusal((sk_order){.kind = SK_ORDER_DROP, .subject = *index}, SK_REASON_INVALID, "");
    expect_refusal(move(*index, *index), SK_REASON_NO_WAY, "");
  }
}
END_TEST

START_TEST(an_order_needs_its_moment) {
  ck_assert_int_eq(sk_end_turn(battle), SK_OK);
  ck_assert_int_eq(sk_end_turn(battle), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_orders(battle, NULL, 0), 0);
  expect_refusal(combat(BOB), SK_REASON_NOT_NOW, "");
}
END_TEST

START_TEST(an_error_in_the_checks_leaves_the_turn_open) {
  sk_order order = cast("faulty", BOB);
  ck_assert_int_eq(sk_order_give(battle, &order, NULL), SK_ERROR_RUNTIME);
  ck_assert_ptr_nonnull(strstr(sk_battle_error(battle), "zero"));
  give(combat(BOB));
}
END_TEST

START_TEST(the_list_is_cut_to_the_room_given) {
  sk_order all[MAX_ORDERS], few[3] = {0};
  int32_t count = sk_orders(battle, all, MAX_ORDERS);
  ck_assert_int_gt(count, 3);
  ck_assert_int_eq(sk_orders(battle, NULL, 0), count);
  few[2].x = 77;
  ck_assert_int_eq(sk_orders(battle, few, 2), count);
  ck_assert(few[1].kind == all[1].kind && few[1].subject == all[1].subject && few[2].x == 77);
}
END_TEST

static void retake_after_one_turn(void *context, sk_battle *running, const sk_event *event) {
  if (event->kind == SK_EVENT_TURN_END) sk_battle_control(running, *(int32_t *)context, true);
}

START_TEST(a_tactic_finishes_a_turn_that_is_handed_back) {
  int32_t red = index_of(battle, SK_SORT_TEAM, "red");
  give(move(0, 1));
  sk_battle_control(battle, red, false);
  sk_battle_listen(battle, retake_after_one_turn, &red);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_int_eq(sk_battle_get(battle, SK_BATTLE_ROUND), 2);
  ck_assert_int_eq(sk_unit_get(battle, BOB, SK_UNIT_HP, 0), 13);
  ck_assert_int_eq(sk_unit_get(battle, ANN, SK_UNIT_Y, 0), 1);
}
END_TEST

static int32_t count_passing(sk_battle *arena, sk_order_kind kind, int32_t subjects, int32_t targets) {
  int32_t count = 0;
  for (int32_t subject = 0; subject < subjects; subject++)
    for (int32_t target = 0; target < targets; target++)
      count += sk_order_check(arena, &(sk_order){kind, subject, target, .x = subject, .y = target}, NULL) == SK_OK;
  return count;
}

static int32_t count_all_passing(sk_battle *arena) {
  int32_t units = sk_name_count(arena, SK_SORT_UNIT), items = sk_name_count(arena, SK_SORT_ITEM);
  return count_passing(arena, SK_ORDER_MOVE, sk_battle_get(arena, SK_BATTLE_WIDTH),
                       sk_battle_get(arena, SK_BATTLE_HEIGHT)) +
         count_passing(arena, SK_ORDER_COMBAT, 1, units) +
         count_passing(arena, SK_ORDER_CAST, sk_name_count(arena, SK_SORT_SKILL), units) +
         count_passing(arena, SK_ORDER_USE, items, units) + count_passing(arena, SK_ORDER_TRADE, items, units) +
         count_passing(arena, SK_ORDER_EQUIP, items, 1) + count_passing(arena, SK_ORDER_UNEQUIP, 1, 1) +
         count_passing(arena, SK_ORDER_DROP, items, 1);
}

static void expect_exact_list(sk_battle *arena) {
  sk_order orders[MAX_ORDERS];
  Buffer before = save_battle(arena);
  int32_t count = sk_orders(arena, orders, MAX_ORDERS), passing = 0;
  for (int32_t i = 0; i < count; i++) passing += sk_order_check(arena, &orders[i], NULL) == SK_OK;
  ck_assert_int_eq(passing, count);
  ck_assert_int_eq(count_all_passing(arena), count);
  Buffer after = save_battle(arena);
  ck_assert(are_equal(before, after));
  free(before.bytes);
  free(after.bytes);
}

START_TEST(the_list_holds_exactly_the_orders_that_pass_and_asking_changes_nothing) {
  sk_program *loaded = load_bytecode(compile_arena(0));
  for (uint64_t seed = 0; seed < 6; seed++) {
    sk_battle *arena = start_battle(loaded, NULL, seed);
    sk_battle_control(arena, 0, true);
    sk_battle_control(arena, 1, true);
    for (; sk_advance(arena) == SK_NEEDS_ORDER; play_step(arena)) expect_exact_list(arena);
    ck_assert_int_eq(sk_advance(arena), SK_FINISHED);
    sk_battle_free(arena);
  }
  sk_program_free(loaded);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {the_battle_waits_for_the_hosts_unit,
                                a_combat_draws_its_counter,
                                a_cast_pays_and_can_aim_by_itself,
                                a_cast_takes_arguments,
                                items_are_equipped_dropped_used_and_traded,
                                a_turn_has_one_move_and_one_action,
                                a_refusal_says_why,
                                a_cast_that_cannot_aim_says_why,
                                an_order_about_nothing_is_refused,
                                an_order_needs_its_moment,
                                an_error_in_the_checks_leaves_the_turn_open,
                                the_list_is_cut_to_the_room_given,
                                a_tactic_finishes_a_turn_that_is_handed_back,
                                the_list_holds_exactly_the_orders_that_pass_and_asking_changes_nothing,
                                NULL};
  return suite_of("orders", tests, begin, finish);
}
