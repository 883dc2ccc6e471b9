/* Forecasts of orders, against figures worked out by hand. */
#include "analysis/exact/forecast.h"
#include "skirmish-compiler.h"
#include "suite.h"

#include <string.h>

static const char SOURCE[] = "item club: axe { power: d4 }\n"
                             "skill mend { aim: self; heal d2 to self }\n"
                             "skill backfire { damage 2 / (d2 - 1) }\n"
                             "encounter duel {\n"
                             "  team ours { me = fighter { hp: 10; wields: club; skills: mend, backfire } }\n"
                             "  team theirs { foe = fighter { hp: 3; wields: club }; bystander = hero }\n"
                             "  me.hp = 5\n"
                             "  fight\n"
                             "}\n";
static const double CLOSE = 1e-12;

enum { ME, FOE };

static sk_program *program;
static sk_battle *battle;
static Forecast forecast;

static void await_first_order(void) {
  sk_compilation *compilation;
  ck_assert_int_eq(sk_compile_text("duel.skill", SOURCE, strlen(SOURCE), NULL, &compilation), SK_OK);
  size_t size;
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  ck_assert_int_eq(sk_program_load(bytes, size, NULL, &program, NULL), SK_OK);
  sk_compilation_free(compilation);
  ck_assert_int_eq(sk_battle_new(program, 0, 1, &battle), SK_OK);
  sk_battle_control(battle, sk_name_find(battle, SK_SORT_TEAM, "ours"), true);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

static void free_all(void) {
  forecast_free(&forecast);
  sk_battle_free(battle);
  sk_program_free(program);
}

static sk_status forecast_cast(const char *skill) {
  const sk_order order = {SK_ORDER_CAST, sk_name_find(battle, SK_SORT_SKILL, skill), .target = SK_NONE};
  return forecast_order(battle, &order, &forecast);
}

START_TEST(a_combat_counts_the_counter_and_nothing_after_it) {
  ck_assert_int_eq(forecast_order(battle, &(sk_order){SK_ORDER_COMBAT, .target = FOE}, &forecast), SK_OK);
  ck_assert_int_eq(forecast.unit_count, 2);
  const UnitForecast *me = &forecast.units[ME], *foe = &forecast.units[FOE];
  ck_assert_double_eq_tol(foe->defeat, 0.5, CLOSE);
  ck_assert_double_eq_tol(foe->damage, (1 + 2 + 3 + 3) / 4.0, CLOSE);
  ck_assert_double_eq_tol(me->defeat, 0, CLOSE);
  ck_assert_double_eq_tol(me->damage, 0.5 * 2.5, CLOSE);
  ck_assert_int_eq(me->least_hp, 1);
  ck_assert_int_eq(me->most_hp, 5);
}
END_TEST

START_TEST(healing_is_negative_damage) {
  ck_assert_int_eq(forecast_cast("mend"), SK_OK);
  ck_assert_int_eq(forecast.unit_count, 1);
  ck_assert_double_eq_tol(forecast.units[0].damage, -1.5, CLOSE);
}
END_TEST

START_TEST(an_error_has_its_own_chance) {
  ck_assert_int_eq(forecast_cast("backfire"), SK_OK);
  ck_assert_double_eq_tol(forecast.error, 0.5, CLOSE);
  ck_assert_int_eq(forecast.units[0].unit, FOE);
  ck_assert_double_eq_tol(forecast.units[0].damage, 2, CLOSE);
}
END_TEST

START_TEST(an_illegal_order_is_refused) {
  ck_assert_int_eq(forecast_order(battle, &(sk_order){SK_ORDER_COMBAT, .target = 99}, &forecast), SK_REFUSED);
}
END_TEST

START_TEST(the_battle_and_its_dice_are_left_alone) {
  static char before[1 << 16], after[sizeof before];
  const size_t size = sk_battle_save(battle, before, sizeof before);
  ck_assert(size > 0 && size <= sizeof before);
  ck_assert_int_eq(forecast_cast("backfire"), SK_OK);
  ck_assert_uint_eq(sk_battle_save(battle, after, sizeof after), size);
  ck_assert_mem_eq(before, after, size);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("forecast");
  TCase *orders = tcase_create("orders");
  tcase_add_checked_fixture(orders, await_first_order, free_all);
  tcase_add_test(orders, a_combat_counts_the_counter_and_nothing_after_it);
  tcase_add_test(orders, healing_is_negative_damage);
  tcase_add_test(orders, an_error_has_its_own_chance);
  tcase_add_test(orders, an_illegal_order_is_refused);
  tcase_add_test(orders, the_battle_and_its_dice_are_left_alone);
  suite_add_tcase(suite, orders);
  return suite;
}
