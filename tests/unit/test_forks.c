/* Every way to fork or share a battle gives the same game: clones, saves, the host's own dice, listeners and threads.
 */
#include "host.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 4, THREADS = 8, BATTLES_PER_THREAD = 12 };

static sk_program *program;

static void load(void) { program = load_bytecode(compile_arena(0)); }
static void unload(void) { sk_program_free(program); }

/* Odd seeds stop at every draw as well as at every order. */
static sk_battle *start_hosted(uint64_t seed) {
  sk_battle *battle = start_battle(program, NULL, seed);
  sk_battle_control(battle, (int32_t)(seed / 2 % 2), true);
  sk_battle_ask_draws(battle, seed % 2);
  return battle;
}

typedef void (*Transfer)(sk_battle *to, const sk_battle *from);

static void by_clone(sk_battle *to, const sk_battle *from) { ck_assert_int_eq(sk_battle_clone(to, from), SK_OK); }

static void by_save(sk_battle *to, const sk_battle *from) {
  Buffer save = save_battle(from);
  sk_error error = {{0}};
  sk_status status = sk_battle_restore(to, save.bytes, save.size, &error);
  ck_assert_msg(status == SK_OK, "%s", error.message);
  Buffer again = save_battle(to);
  ck_assert(are_equal(save, again));
  free(save.bytes);
  free(again.bytes);
}

/* The battle that takes the fork is left at the end of the fork before, so stale state would show. */
static void expect_same_future_from_every_pause(Transfer transfer, const sk_program *receiving_program) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    sk_battle *unbroken = start_hosted(seed), *paused = start_hosted(seed);
    sk_battle *fork = start_battle(receiving_program, NULL, 999);
    sk_battle_ask_draws(fork, seed % 2);
    char *whole = play_out(unbroken);
    Log past;
    log_start(&past, paused);
    int32_t pauses = 0;
    for (bool is_over = false; !is_over; pauses++) {
      is_over = pauses > 0 && play_step(paused) == SK_FINISHED;
      transfer(fork, paused);
      char *future = play_out(fork);
      ck_assert_msg(strcmp(future, whole + strlen(log_text(&past))) == 0, "seed %d, pause %d", (int)seed, pauses);
      free(future);
    }
    ck_assert_int_gt(pauses, 10);
    ck_assert(strcmp(log_text(&past), whole) == 0);
    log_free(&past);
    free(whole);
    sk_battle_free(unbroken);
    sk_battle_free(paused);
    sk_battle_free(fork);
  }
}

START_TEST(a_clone_has_the_future_of_its_original) { expect_same_future_from_every_pause(by_clone, program); }
END_TEST

START_TEST(a_resumed_battle_equals_an_unbroken_one) {
  sk_program *loaded_again = load_bytecode(compile_arena(0));
  expect_same_future_from_every_pause(by_save, loaded_again);
  sk_program_free(loaded_again);
}
END_TEST

START_TEST(a_save_fits_the_stripped_bytecode_of_the_same_source) {
  sk_program *stripped = load_bytecode(compile_arena(SK_COMPILE_STRIP));
  expect_same_future_from_every_pause(by_save, stripped);
  sk_program_free(stripped);
}
END_TEST

START_TEST(a_reseeded_clone_goes_its_own_way_and_keeps_its_own_listener) {
  sk_battle *original = start_hosted(0), *copy = start_battle(program, NULL, 0);
  ck_assert_int_eq(sk_advance(original), SK_NEEDS_ORDER);
  Log heard;
  log_start(&heard, original);
  by_clone(copy, original);
  sk_battle_control(copy, 0, false);
  ck_assert_int_eq(sk_advance(copy), SK_FINISHED);
  ck_assert_str_eq(log_text(&heard), "");
  ck_assert_int_eq(sk_advance(original), SK_NEEDS_ORDER);

  by_clone(copy, original);
  sk_battle_reseed(copy, 1);
  char *other = play_out(copy), *own = play_out(original);
  ck_assert(strcmp(other, own) != 0);
  free(other);
  free(own);
  log_free(&heard);
  sk_battle_free(original);
  sk_battle_free(copy);
}
END_TEST

START_TEST(a_clone_needs_the_same_loaded_encounter) {
  sk_program *twin = load_bytecode(compile_arena(0));
  sk_battle *original = start_hosted(0), *stranger = start_battle(twin, NULL, 0);
  ck_assert_int_eq(sk_battle_clone(stranger, original), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_battle_clone(original, original), SK_OK);
  sk_battle_free(original);
  sk_battle_free(stranger);
  sk_program_free(twin);
}
END_TEST

START_TEST(a_save_is_written_only_if_it_fits) {
  sk_battle *battle = start_hosted(0);
  size_t size = sk_battle_save(battle, NULL, 0);
  uint8_t *room = calloc(size, 1), *zeros = calloc(size, 1);
  ck_assert_uint_eq(sk_battle_save(battle, room, size - 1), size);
  ck_assert(memcmp(room, zeros, size) == 0);
  free(room);
  free(zeros);
  sk_battle_free(battle);
}
END_TEST

static void read_everything(void *context, sk_battle *battle, const sk_event *event) {
  sk_place place;
  *(int64_t *)context += sk_battle_place(battle, 0, &place);
  for (int32_t stat = 0; stat < sk_name_count(battle, SK_SORT_STAT); stat++) sk_unit_stat(battle, event->unit, stat);
  /* A listener that breaks its promise is turned away. */
  if (sk_advance(battle) != SK_ERROR_ARGUMENT || sk_end_turn(battle) != SK_ERROR_ARGUMENT) ck_abort_msg("it ran");
}

START_TEST(listening_never_changes_a_result) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    int64_t places = 0;
    sk_battle *silent = start_battle(program, NULL, seed), *heard = start_battle(program, NULL, seed);
    sk_battle_listen(heard, read_everything, &places);
    ck_assert(sk_advance(silent) == SK_FINISHED && sk_advance(heard) == SK_FINISHED);
    ck_assert_int_gt(places, 0);
    for (int32_t unit = 0; unit < sk_name_count(silent, SK_SORT_UNIT); unit++)
      for (sk_unit_fact fact = SK_UNIT_TEAM; fact <= SK_UNIT_COOLDOWN; fact++)
        ck_assert_int_eq(sk_unit_get(silent, unit, fact, 0), sk_unit_get(heard, unit, fact, 0));
    sk_battle_free(silent);
    sk_battle_free(heard);
  }
}
END_TEST

static void expect_draw(sk_battle *battle, sk_draw wanted, int64_t impossible, int64_t outcome) {
  sk_draw draw;
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DRAW);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_DRAW);
  ck_assert(sk_draw_get(battle, &draw));
  ck_assert(draw.kind == wanted.kind && draw.first == wanted.first && draw.second == wanted.second);
  ck_assert_int_eq(sk_draw_answer(battle, impossible), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_draw_answer(battle, outcome), SK_OK);
  ck_assert(!sk_draw_get(battle, &draw));
  ck_assert_int_eq(sk_draw_answer(battle, outcome), SK_ERROR_ARGUMENT);
}

START_TEST(the_host_can_roll_the_dice) {
  sk_program *dice = load_bytecode(compile_source("unit ogre { hp: 100 }\n"
                                                  "encounter main {\n"
                                                  "  team red { ogre }\n"
                                                  "  chance 100% { damage random(1, 1) to ogre }\n"
                                                  "  chance 1/4 { damage 3d6 to ogre }\n"
                                                  "  damage random(20, 30) to ogre\n"
                                                  "}",
                                                  0));
  sk_battle *battle = start_battle(dice, NULL, 0);
  sk_battle_ask_draws(battle, true);
  expect_draw(battle, (sk_draw){SK_DRAW_CHANCE, 1, 4}, 2, 1);
  expect_draw(battle, (sk_draw){SK_DRAW_DICE, 3, 6}, 2, 18);
  expect_draw(battle, (sk_draw){SK_DRAW_RANGE, 20, 30}, 31, 25);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  ck_assert_int_eq(sk_unit_get(battle, 0, SK_UNIT_HP, 0), 100 - 1 - 18 - 25);
  sk_battle_free(battle);
  sk_program_free(dice);
}
END_TEST

static void *play_battles(void *results) {
  sk_battle *battle = NULL;
  if (sk_battle_new(program, 0, 0, &battle) != SK_OK) return NULL;
  sk_battle_control(battle, 0, true);
  for (uint64_t seed = 0; seed < BATTLES_PER_THREAD; seed++) {
    sk_battle_restart(battle, seed);
    ((char **)results)[seed] = play_out(battle);
  }
  sk_battle_free(battle);
  return NULL;
}

START_TEST(one_program_serves_many_threads) {
  char *alone[BATTLES_PER_THREAD] = {0}, *together[THREADS][BATTLES_PER_THREAD] = {0};
  pthread_t threads[THREADS];
  for (int32_t i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, play_battles, together[i]), 0);
  for (int32_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  play_battles(alone);
  for (int32_t seed = 0; seed < BATTLES_PER_THREAD; seed++) {
    for (int32_t i = 0; i < THREADS; i++) {
      ck_assert(together[i][seed] && strcmp(together[i][seed], alone[seed]) == 0);
      free(together[i][seed]);
    }
    free(alone[seed]);
  }
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {a_clone_has_the_future_of_its_original,
                                a_resumed_battle_equals_an_unbroken_one,
                                a_save_fits_the_stripped_bytecode_of_the_same_source,
                                a_reseeded_clone_goes_its_own_way_and_keeps_its_own_listener,
                                a_clone_needs_the_same_loaded_encounter,
                                a_save_is_written_only_if_it_fits,
                                listening_never_changes_a_result,
                                the_host_can_roll_the_dice,
                                one_program_serves_many_threads,
                                NULL};
  return suite_of("forks", tests, load, unload);
}
