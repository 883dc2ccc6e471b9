/* Forecasts of orders, against figures worked out by hand and against playing out every path. */
#include "host.h"
#include "skirmish-forecast.h"

#include <stdlib.h>
#include <string.h>

static const char SOURCE[] =
    "item club: axe { power: d4 }\n"
    "status burnt\n"
    "skill mend { aim: self; heal d2 to self }\n"
    "skill backfire { damage 2 / (d2 - 1) }\n"
    "skill singe { chance 70% { apply burnt } }\n"
    "skill stubborn { repeat 1_000_000_000 { damage 0 } }\n"
    "skill meteor { for u in enemies { damage 3d6 to u } }\n"
    "skill spray { for u in enemies { try { chance 60% { damage d3 to u; try { chance 50% { apply burnt to u } } } } } "
    "}\n"
    "skill bounce { repeat 3 { damage d2 to pick(enemies) } }\n"
    "skill drain { for u in enemies { damage d2 to u; try { heal d2 to self } } }\n"
    "skill taunt { damage d2; try { heal d2 to target }; damage d2 }\n"
    "skill finish { damage d3 to stoutest(); if d2 == 1 and stoutest().hp < 29 { damage 1 } }\n"
    "skill hunt { repeat 2 { damage d3 to highest(enemies where it.max_hp == 30, it.hp) } }\n"
    "skill slip { damage d3 to stoutest(); damage 2 / (d3 - 1) }\n"
    "encounter duel {\n"
    "  team ours { me = fighter { hp: 10; wields: club\n"
    "    skills: spray, bounce, drain, taunt, finish, hunt, slip, mend, backfire, singe, stubborn, meteor } }\n"
    "  team theirs { foe = fighter { hp: 3; wields: club }; weakling = hero { hp: 1 }; 2 hero { hp: 30 } }\n"
    "  me.hp = 5\n"
    "  fight\n"
    "}\n"
    "func stoutest() = highest(enemies, it.max_hp)\n";
static const char *const TANGLED[] = {"spray", "bounce", "drain", "taunt", "finish", "hunt", "slip"};
static const double CLOSE = 1e-12;

enum { ME, FOE, WEAKLING, STOUT, UNIT_COUNT = 5 };

static Heap heap;
static sk_program *program;
static sk_battle *battle;
static sk_forecast *forecast;

static void await_first_order(void) {
  const Buffer bytecode = compile_source(SOURCE, 0);
  heap_start(&heap, 0);
  ck_assert_int_eq(sk_program_load(bytecode.bytes, bytecode.size, &heap.allocator, &program, NULL), SK_OK);
  free(bytecode.bytes);
  battle = start_battle(program, NULL, 1);
  sk_battle_control(battle, index_of(battle, SK_SORT_TEAM, "ours"), true);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
  ck_assert_int_eq(sk_forecast_new(battle, &forecast), SK_OK);
}

static void free_all(void) {
  sk_forecast_free(forecast);
  sk_battle_free(battle);
  sk_program_free(program);
  ck_assert_int_eq(heap.live_blocks, 0);
}

static sk_order cast(const char *skill) {
  const int32_t target = strcmp(skill, "mend") == 0 ? ME : FOE;
  return (sk_order){SK_ORDER_CAST, index_of(battle, SK_SORT_SKILL, skill), .target = target};
}

static sk_status forecast_cast(const char *skill, int64_t max_states) {
  const sk_order order = cast(skill);
  return sk_forecast_order(forecast, battle, &order, max_states);
}

START_TEST(a_combat_counts_the_counter_and_nothing_after_it) {
  ck_assert_int_eq(sk_forecast_order(forecast, battle, &(sk_order){SK_ORDER_COMBAT, .target = FOE}, 0), SK_OK);
  const sk_unit_forecast *me = sk_forecast_unit(forecast, ME), *foe = sk_forecast_unit(forecast, FOE);
  ck_assert_double_eq(foe->hit, 1);
  ck_assert_double_eq_tol(foe->kill, 0.5, CLOSE);
  ck_assert_double_eq_tol(foe->mean_damage, (1 + 2 + 3 + 3) / 4.0, CLOSE);
  ck_assert_double_eq_tol(me->hit, 0.5, CLOSE);
  ck_assert_double_eq(me->kill, 0);
  ck_assert_double_eq_tol(me->mean_damage, 0.5 * 2.5, CLOSE);
  ck_assert(me->least_damage == 0 && me->least_hit_damage == 1 && me->most_damage == 4);
  ck_assert_double_eq(sk_forecast_unit(forecast, STOUT)->affected, 0);
  ck_assert_ptr_null(sk_forecast_unit(forecast, UNIT_COUNT));
}
END_TEST

START_TEST(healing_is_negative_damage_and_a_status_is_no_hit) {
  ck_assert_int_eq(forecast_cast("mend", 0), SK_OK);
  ck_assert_double_eq_tol(sk_forecast_unit(forecast, ME)->mean_damage, -1.5, CLOSE);
  ck_assert_int_eq(forecast_cast("singe", 0), SK_OK);
  ck_assert_double_eq(sk_forecast_unit(forecast, FOE)->hit, 0);
  ck_assert_double_eq_tol(sk_forecast_unit(forecast, FOE)->affected, 0.7, CLOSE);
  ck_assert_double_eq(sk_forecast_unit(forecast, ME)->affected, 0);
}
END_TEST

START_TEST(an_error_has_its_own_chance) {
  ck_assert_int_eq(forecast_cast("backfire", 0), SK_OK);
  ck_assert_double_eq_tol(sk_forecast_error(forecast), 0.5, CLOSE);
  ck_assert_double_eq_tol(sk_forecast_unit(forecast, FOE)->mean_damage, 2, CLOSE);
}
END_TEST

START_TEST(an_illegal_order_is_refused) {
  ck_assert_int_eq(sk_forecast_order(forecast, battle, &(sk_order){SK_ORDER_COMBAT, .target = 99}, 0), SK_REFUSED);
  ck_assert_ptr_null(sk_forecast_unit(forecast, FOE));
  sk_battle_restart(battle, 1);
  ck_assert_int_eq(forecast_cast("mend", 0), SK_REFUSED);
}
END_TEST

START_TEST(separate_rolls_on_four_units_add_and_do_not_multiply) {
  ck_assert_int_eq(forecast_cast("meteor", 200), SK_OK);
  const sk_unit_forecast *stout = sk_forecast_unit(forecast, STOUT);
  ck_assert_double_eq_tol(stout->mean_damage, 10.5, CLOSE);
  ck_assert(stout->least_damage == 3 && stout->most_damage == 18);
}
END_TEST

START_TEST(past_the_budget_it_gives_up_and_can_be_used_again) {
  ck_assert_int_eq(forecast_cast("meteor", 20), SK_ERROR_LIMIT);
  ck_assert_ptr_null(sk_forecast_unit(forecast, FOE));
  ck_assert_int_eq(forecast_cast("stubborn", 0), SK_ERROR_LIMIT);
  ck_assert_int_eq(forecast_cast("meteor", 0), SK_OK);
}
END_TEST

typedef struct {
  double finished, hit[UNIT_COUNT], kill[UNIT_COUNT], damage[UNIT_COUNT];
} Sums;

/* None of the skills that it is used on rolls several dice at once. */
static void play_every_path(const sk_battle *from, sk_status status, double chance, Sums *sums) {
  sk_draw draw;
  if (status == SK_OK) {
    sums->finished += chance;
    for (int32_t unit = 0; unit < UNIT_COUNT; unit++) {
      const int32_t hp = sk_unit_get(from, unit, SK_UNIT_HP, 0), damage = sk_unit_get(battle, unit, SK_UNIT_HP, 0) - hp;
      sums->hit[unit] += chance * (damage > 0);
      sums->kill[unit] += chance * (hp == 0);
      sums->damage[unit] += chance * damage;
    }
  } else if (sk_draw_get(from, &draw)) {
    sk_battle *next = start_battle(program, NULL, 0);
    sk_battle_ask_draws(next, true);
    const bool is_chance = draw.kind == SK_DRAW_CHANCE;
    for (int64_t outcome = is_chance ? 0 : draw.first; outcome <= (is_chance ? 1 : draw.second); outcome++) {
      const int64_t ways = !is_chance ? 1 : outcome ? draw.first : draw.second - draw.first;
      sk_battle_clone(next, from);
      sk_draw_answer(next, outcome);
      play_every_path(next, sk_advance(next), chance * (double)ways / (double)draw.second, sums);
    }
    sk_battle_free(next);
  }
}

START_TEST(it_agrees_with_playing_every_path) {
  sk_battle *copy = start_battle(program, NULL, 0);
  sk_battle_ask_draws(copy, true);
  for (size_t i = 0; i < sizeof TANGLED / sizeof *TANGLED; i++) {
    const sk_order order = cast(TANGLED[i]);
    Sums sums = {0};
    sk_battle_clone(copy, battle);
    play_every_path(copy, sk_order_give(copy, &order, NULL), 1, &sums);
    ck_assert_int_eq(sk_forecast_order(forecast, battle, &order, 0), SK_OK);
    ck_assert_double_eq_tol(sk_forecast_error(forecast), 1 - sums.finished, CLOSE);
    for (int32_t unit = 0; unit < UNIT_COUNT; unit++) {
      const sk_unit_forecast *odds = sk_forecast_unit(forecast, unit);
      ck_assert_double_eq_tol(odds->hit, sums.hit[unit] / sums.finished, CLOSE);
      ck_assert_double_eq_tol(odds->kill, sums.kill[unit] / sums.finished, CLOSE);
      ck_assert_double_eq_tol(odds->mean_damage, sums.damage[unit] / sums.finished, CLOSE);
    }
  }
  sk_battle_free(copy);
}
END_TEST

START_TEST(the_battle_is_left_alone_and_its_dice_are_not_seen) {
  const Buffer before = save_battle(battle);
  ck_assert_int_eq(forecast_cast("backfire", 0), SK_OK);
  const Buffer after = save_battle(battle);
  ck_assert(are_equal(before, after));
  free(before.bytes);
  free(after.bytes);
  for (uint64_t seed = 0; seed < 20; seed++) {
    sk_battle_reseed(battle, seed);
    ck_assert_int_eq(forecast_cast("singe", 0), SK_OK);
    ck_assert_double_eq_tol(sk_forecast_unit(forecast, FOE)->affected, 0.7, CLOSE);
  }
}
END_TEST

START_TEST(any_allocation_may_fail) {
  for (int64_t allowed = 0, failures = 0;; allowed++, failures++) {
    sk_forecast_free(forecast);
    heap.failing_request = heap.requests + allowed + 1;
    sk_status status = sk_forecast_new(battle, &forecast);
    if (status == SK_OK) status = forecast_cast("spray", 0);
    if (heap.requests < heap.failing_request) {
      ck_assert(status == SK_OK && failures > 20);
      break;
    }
    ck_assert_int_eq(status, SK_ERROR_MEMORY);
    if (forecast) ck_assert_int_eq(forecast_cast("spray", 0), SK_OK);
  }
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {a_combat_counts_the_counter_and_nothing_after_it,
                                healing_is_negative_damage_and_a_status_is_no_hit,
                                an_error_has_its_own_chance,
                                an_illegal_order_is_refused,
                                separate_rolls_on_four_units_add_and_do_not_multiply,
                                past_the_budget_it_gives_up_and_can_be_used_again,
                                it_agrees_with_playing_every_path,
                                the_battle_is_left_alone_and_its_dice_are_not_seen,
                                any_allocation_may_fail,
                                NULL};
  return suite_of("forecast", tests, await_first_order, free_all);
}
