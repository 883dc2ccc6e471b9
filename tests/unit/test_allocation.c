/* The libraries get all their memory from the host's allocator, and survive its failing at any point. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

enum { SAVE_ROOM = 1 << 16 };

static sk_status fork_and_finish(sk_battle *battle, sk_battle *copy) {
  static uint8_t save[SAVE_ROOM];
  sk_battle_control(battle, 0, true);
  sk_status status;
  do {
    size_t size = sk_battle_save(battle, save, sizeof save);
    if (sk_battle_clone(copy, battle) != SK_OK || sk_battle_restore(battle, save, size, NULL) != SK_OK)
      return SK_ERROR_FORMAT;
    status = play_step(battle);
  } while (status == SK_OK || status == SK_NEEDS_ORDER);
  return status;
}

/* A call that runs out of memory leaves the setup as it was, which the leak count and the sanitizers check. */
static sk_status make_up_a_fight(const sk_program *program, int32_t units, sk_battle **battle) {
  sk_setup *setup = NULL;
  sk_status status = sk_setup_new(program, 0, &setup);
  if (status == SK_OK) status = sk_setup_map(setup, 12, 12, NULL);
  if (status == SK_OK) status = sk_setup_terrain(setup, 1, 1, "marsh", NULL);
  for (int32_t i = 0; i < units && status == SK_OK; i++)
    status = sk_setup_unit(setup, "strays", "skeleton", NULL, i % 12, 5 + i / 12, NULL);
  if (status == SK_OK) status = sk_battle_from_setup(setup, 3, battle);
  sk_setup_free(setup);
  return status;
}

static sk_status set_up_and_resume(Heap *heap, const sk_program *program, int32_t units) {
  static uint8_t checkpoint[SAVE_ROOM];
  sk_battle *battle = NULL, *resumed = NULL, *copy = NULL;
  sk_status status = make_up_a_fight(program, units, &battle);
  if (status == SK_OK) {
    const int64_t requests = heap->requests;
    assert_ok(set_stat(battle, "knight", "armor", 9));
    command_all(battle);
    const size_t size = sk_battle_checkpoint(battle, checkpoint, sizeof checkpoint);
    ck_assert_msg(heap->requests == requests, "setting or taking a checkpoint allocated");
    sk_error error = {{0}};
    status = sk_battle_resume(program, checkpoint, size, &resumed, &error);
    ck_assert(status == SK_OK || (!resumed && *error.message));
  }
  if (status == SK_OK) status = sk_battle_copy(resumed, &copy);
  sk_battle_free(battle);
  sk_battle_free(resumed);
  sk_battle_free(copy);
  return status;
}

static sk_status load_and_play(Heap *heap, const void *bytes, size_t size, int32_t strays) {
  sk_program *program = NULL;
  sk_battle *battle = NULL, *copy = NULL;
  sk_error error = {{0}};
  sk_status status = sk_program_load(bytes, size, &heap->allocator, &program, &error);
  ck_assert(status == SK_OK || (!program && *error.message));
  if (status == SK_OK && strays > 0) status = set_up_and_resume(heap, program, strays);
  if (status == SK_OK) status = sk_battle_new(program, 0, 1, &battle);
  if (status == SK_OK) status = sk_battle_new(program, 0, 2, &copy);
  int64_t requests = heap->requests;
  if (status == SK_OK) status = fork_and_finish(battle, copy);
  ck_assert_msg(heap->requests == requests, "running, cloning, saving or restoring allocated");
  sk_battle_free(battle);
  sk_battle_free(copy);
  sk_program_free(program);
  return status;
}

typedef struct {
  const char *path, *text; /* one of them */
  sk_compile_options options;
  sk_status result; /* when memory does not fail */
  int32_t strays;   /* units to add in a setup */
} Job;

static sk_status do_job(Job job, Heap *heap) {
  sk_compilation *compilation = NULL;
  job.options.allocator = &heap->allocator;
  sk_status status =
      job.path ? sk_compile_file(job.path, &job.options, &compilation)
               : sk_compile_text(fixture_path("mod.skill"), job.text, strlen(job.text), &job.options, &compilation);
  ck_assert((compilation == NULL) == (status == SK_ERROR_MEMORY));
  if (status == SK_OK) {
    size_t size = 0;
    const void *bytes = sk_compilation_bytecode(compilation, &size);
    status = load_and_play(heap, bytes, size, job.strays);
  }
  if (compilation) sk_compilation_free(compilation);
  return status;
}

static void fail_each_allocation(Job job) {
  Heap heap;
  heap_start(&heap, 0);
  ck_assert_int_eq(do_job(job, &heap), job.result);
  ck_assert_int_eq(heap.live_blocks, 0);
  int64_t requests = heap.requests;
  ck_assert_int_gt(requests, 0);
  for (int64_t failing = 1; failing <= requests; failing++) {
    heap_start(&heap, failing);
    sk_status status = do_job(job, &heap);
    ck_assert_msg(status == SK_ERROR_MEMORY, "request %d of %d failed: %s", (int)failing, (int)requests,
                  sk_status_text(status));
    ck_assert_msg(heap.live_blocks == 0, "request %d failed, and %d blocks leaked", (int)failing,
                  (int)heap.live_blocks);
  }
}

START_TEST(from_a_file_to_the_end_of_a_fight) {
  fail_each_allocation((Job){.path = fixture_path("arena.skill"), .result = SK_FINISHED, .strays = 3});
}
END_TEST

START_TEST(with_an_import_a_setting_and_stripping) {
  static const char *const settings[] = {"cleaver.power=15", NULL};
  fail_each_allocation((Job){.text = "import \"arena.skill\"\ntag éclair",
                             .options = {.flags = SK_COMPILE_STRIP, .settings = settings},
                             .result = SK_FINISHED});
}
END_TEST

/* Past 63 units a battle has code of its own. */
START_TEST(in_a_setup_of_many_units) {
  enum { STRAYS = 64 };
  Heap heap;
  sk_program *program = NULL;
  Buffer bytecode = compile_arena(SK_COMPILE_STRIP);
  heap_start(&heap, 0);
  assert_ok(sk_program_load(bytecode.bytes, bytecode.size, &heap.allocator, &program, NULL));
  const int64_t blocks = heap.live_blocks;
  sk_status status;
  do {
    heap.requests = 0;
    heap.failing_request++;
    status = set_up_and_resume(&heap, program, STRAYS);
    ck_assert_int_eq(status, heap.requests < heap.failing_request ? SK_OK : SK_ERROR_MEMORY);
    ck_assert_int_eq(heap.live_blocks, blocks);
  } while (status != SK_OK);
  sk_program_free(program);
  free(bytecode.bytes);
}
END_TEST

START_TEST(with_explanations) {
  fail_each_allocation(
      (Job){.path = fixture_path("arena.skill"), .options.flags = SK_COMPILE_EXPLAIN, .result = SK_FINISHED});
}
END_TEST

START_TEST(while_reporting_errors) {
  fail_each_allocation((Job){.text = "skill zap { cast zpa }\nunit ann { hp: true }", .result = SK_ERROR_SOURCE});
  fail_each_allocation((Job){.text = "unit ann { hp = 4 }\nskill zap { damage (", .result = SK_ERROR_SOURCE});
  fail_each_allocation((Job){.path = fixture_path("absent.skill"), .result = SK_ERROR_FILE});
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {from_a_file_to_the_end_of_a_fight,
                                with_an_import_a_setting_and_stripping,
                                in_a_setup_of_many_units,
                                with_explanations,
                                while_reporting_errors,
                                NULL};
  return suite_of("allocation", tests, NULL, NULL);
}
