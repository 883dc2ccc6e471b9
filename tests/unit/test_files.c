/* Bytecode and saves as stored files: the spoilt ones are refused, and those of every release still play. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/envelope.h"
#include "cli/play/save.h"
#include "vm/native.h"

enum { VERSION_OFFSET = 4, FIXTURE_SEED = 7, WORK_LIMIT = 20000, MOST_STEPS = 300 };

/* The battle that saves are restored into; with none, the file is bytecode. */
static sk_status open_file(sk_battle *battle, Buffer file, size_t size, sk_error *error) {
  /* A block of the exact size lets a sanitizer see a read past its end. */
  uint8_t *exact = memcpy(malloc(size + !size), file.bytes, size);
  sk_program *program = NULL;
  sk_status status =
      battle ? sk_battle_restore(battle, exact, size, error) : sk_program_load(exact, size, NULL, &program, error);
  sk_program_free(program);
  free(exact);
  return status;
}

static void expect_refusal(sk_battle *battle, Buffer file, size_t size, sk_status wanted, const char *words) {
  sk_error error = {{0}};
  sk_status status = open_file(battle, file, size, &error);
  if (status != wanted || !strstr(error.message, words) || open_file(battle, file, size, NULL) != wanted)
    ck_abort_msg("with %zu bytes, wanted \"%s\" and got %s: \"%s\"", size, words, sk_status_text(status),
                 error.message);
}

static void expect_spoilt_copies_refused(sk_battle *battle, Buffer file) {
  size_t stride = file.size / 500 + 1;
  expect_refusal(battle, file, 0, SK_ERROR_FORMAT, "not");
  for (size_t size = 1; size < file.size; size += size < 32 ? 1 : stride)
    expect_refusal(battle, file, size, SK_ERROR_FORMAT, "cut short");
  expect_refusal(battle, file, file.size + 1, SK_ERROR_FORMAT, "damaged");
  for (size_t at = 0; at < file.size; at += at < 32 ? 1 : stride) {
    file.bytes[at] ^= (uint8_t)(1 << at % 8);
    bool is_version = at == VERSION_OFFSET || at == VERSION_OFFSET + 1;
    expect_refusal(battle, file, file.size, is_version ? SK_ERROR_VERSION : SK_ERROR_FORMAT,
                   is_version                  ? "too new"
                   : at < ENVELOPE_HEADER_SIZE ? ""
                                               : "damaged");
    file.bytes[at] ^= (uint8_t)(1 << at % 8);
  }
}

START_TEST(cut_damaged_and_too_new_bytecode_is_refused) {
  for (uint32_t flags = 0; flags <= SK_COMPILE_STRIP; flags++) {
    Buffer bytecode = compile_arena(flags);
    expect_spoilt_copies_refused(NULL, bytecode);
    ck_assert_int_eq(open_file(NULL, bytecode, bytecode.size, NULL), SK_OK);
    free(bytecode.bytes);
  }
}
END_TEST

static sk_battle *start_and_pause(const sk_program *program, int32_t steps) {
  sk_battle *battle = start_battle(program, NULL, FIXTURE_SEED);
  sk_battle_control(battle, 0, true);
  while (steps-- > 0) play_step(battle);
  return battle;
}

START_TEST(a_spoilt_or_foreign_save_is_refused_and_changes_nothing) {
  Buffer bytecode = compile_arena(0);
  sk_program *program = load_bytecode(compile_arena(0)), *other = load_bytecode(compile_source("encounter main", 0));
  sk_battle *later = start_and_pause(program, 20), *battle = start_and_pause(program, 3);
  sk_battle *stranger = start_battle(other, NULL, 0);
  Buffer save = save_battle(later), foreign = save_battle(stranger), before = save_battle(battle);
  expect_spoilt_copies_refused(battle, save);
  expect_refusal(battle, foreign, foreign.size, SK_ERROR_FORMAT, "another encounter");
  expect_refusal(battle, bytecode, bytecode.size, SK_ERROR_FORMAT, "not a Skirmish save");
  expect_refusal(NULL, save, save.size, SK_ERROR_FORMAT, "not Skirmish bytecode");
  Buffer after = save_battle(battle);
  ck_assert(are_equal(before, after));
  void *blocks[] = {bytecode.bytes, save.bytes, foreign.bytes, before.bytes, after.bytes};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
  sk_battle_free(later);
  sk_battle_free(battle);
  sk_battle_free(stranger);
  sk_program_free(program);
  sk_program_free(other);
}
END_TEST

/* The checksum is repaired, so only the checks of the state itself stand between these saves and the VM. */
START_TEST(an_edited_save_is_refused_or_plays_safely) {
  sk_program *program = load_bytecode(compile_arena(0));
  sk_battle *battle = start_and_pause(program, 20);
  Buffer save = save_battle(battle);
  sk_battle_limit(battle, WORK_LIMIT);
  int32_t refused = 0, played = 0;
  for (size_t at = ENVELOPE_HEADER_SIZE; at < save.size - ENVELOPE_TRAILER_SIZE; at++) {
    Buffer edited = copy_of(save.bytes, save.size);
    edited.bytes[at] ^= (uint8_t)(0x81 >> at % 3);
    sk_envelope_seal(edited.bytes, edited.size, ENVELOPE_SAVE, 0);
    sk_status status = open_file(battle, edited, edited.size, NULL);
    refused += status == SK_ERROR_FORMAT;
    played += status == SK_OK;
    for (int32_t step = 0; step < MOST_STEPS && status != SK_FINISHED && status < SK_REFUSED; step++)
      status = play_step(battle);
    free(edited.bytes);
  }
  ck_assert(refused > 100 && played > 100);
  ck_assert_uint_eq((size_t)(refused + played), save.size - ENVELOPE_SIZE);
  free(save.bytes);
  sk_battle_free(battle);
  sk_program_free(program);
}
END_TEST

/* A refusal's wording, which is for people, may change; so a line is compared up to its last field, unless it is
 * speech. */
static void expect_events(sk_battle *battle, const char *fixture) {
  Buffer stored = read_fixture(fixture);
  char *played = play_out(battle), *played_rest = played, *stored_rest = (char *)stored.bytes;
  for (int32_t line = 1; played_rest || stored_rest; line++) {
    char *got = strsep(&played_rest, "\n"), *wanted = strsep(&stored_rest, "\n");
    if (!got || !wanted) ck_abort_msg("%s: one log ends at line %d", fixture, line);
    size_t length = strncmp(wanted, "refusal", strlen("refusal")) == 0 ? strcspn(wanted, "]") : strlen(wanted) + 1;
    if (strncmp(got, wanted, length) != 0) ck_abort_msg("%s:%d: got %s", fixture, line, got);
  }
  ck_assert_int_gt(sk_battle_get(battle, SK_BATTLE_ROUND), 1);
  free(played);
  free(stored.bytes);
}

static const struct {
  const char *folder, *script, *teams;
} RELEASES[] = {{"version-1", "arena", "guard"}, {"version-2", "siege", "keep"}};

/* The name lasts until the next call. */
static const char *stored(size_t release, const char *name, const char *ending) {
  static char path[100];
  snprintf(path, sizeof path, "%s/%s%s", RELEASES[release].folder, name, ending);
  return path;
}

START_TEST(stored_bytecode_and_saves_still_play) {
  for (size_t i = 0; i < 2 * sizeof RELEASES / sizeof *RELEASES; i++) {
    const size_t release = i / 2;
    sk_program *program =
        load_bytecode(read_fixture(stored(release, RELEASES[release].script, i % 2 ? "-stripped.skb" : ".skb")));
    sk_battle *battle = start_battle(program, NULL, FIXTURE_SEED);
    expect_events(battle, stored(release, RELEASES[release].script, ".events"));
    Buffer save = read_fixture(stored(release, "library", ".save"));
    ck_assert_int_eq(sk_battle_restore(battle, save.bytes, save.size, NULL), SK_OK);
    expect_events(battle, stored(release, "library", ".events"));
    free(save.bytes);
    sk_battle_free(battle);
    sk_program_free(program);
  }
}
END_TEST

START_TEST(a_stored_game_still_plays) {
  for (size_t release = 0; release < sizeof RELEASES / sizeof *RELEASES; release++) {
    Buffer file = read_fixture(stored(release, "play", ".save"));
    SavedGame game;
    ck_assert(read_saved_game((Bytes){file.bytes, file.size}, &game, NULL));
    ck_assert_str_eq(game.teams, RELEASES[release].teams);
    sk_program *program = load_bytecode(copy_of(game.bytecode.bytes, game.bytecode.size));
    sk_battle *battle = start_battle(program, game.encounter, 0);
    ck_assert_int_eq(sk_battle_restore(battle, game.battle.bytes, game.battle.size, NULL), SK_OK);
    sk_battle_control(battle, index_of(battle, SK_SORT_TEAM, game.teams), false);
    expect_events(battle, stored(release, "play", ".events"));
    sk_battle_free(battle);
    sk_program_free(program);
    free(file.bytes);
  }
}
END_TEST

START_TEST(a_stored_checkpoint_resumes_under_its_bytecode_and_under_today_s_compiler) {
  Buffer source = read_fixture("siege.skill"), checkpoint = read_fixture("version-2/library.checkpoint");
  sk_program *programs[] = {load_bytecode(read_fixture("version-2/siege-stripped.skb")),
                            program_of((const char *)source.bytes, 0)};
  for (size_t i = 0; i < sizeof programs / sizeof(sk_program *); i++) {
    sk_battle *battle = resume_battle(programs[i], checkpoint);
    expect_events(battle, "version-2/library.events");
    sk_battle_free(battle);
    sk_program_free(programs[i]);
  }
  free(source.bytes);
  free(checkpoint.bytes);
}
END_TEST

/* tests/command/test_native.py attaches real code. */
START_TEST(native_code_of_another_release_or_build_is_refused) {
  sk_program *program = load_bytecode(compile_arena(0));
  ck_assert_int_eq(sk_program_attach(program, NULL), SK_ERROR_ARGUMENT);
  ck_assert_int_eq(sk_program_attach(program, &(sk_native){.version = "99.0.0", .build = NATIVE_BUILD}),
                   SK_ERROR_VERSION);
  ck_assert_int_eq(sk_program_attach(program, &(sk_native){.version = SK_VERSION}), SK_ERROR_VERSION);
  sk_program_free(program);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {cut_damaged_and_too_new_bytecode_is_refused,
                                a_spoilt_or_foreign_save_is_refused_and_changes_nothing,
                                an_edited_save_is_refused_or_plays_safely,
                                stored_bytecode_and_saves_still_play,
                                a_stored_game_still_plays,
                                a_stored_checkpoint_resumes_under_its_bytecode_and_under_today_s_compiler,
                                native_code_of_another_release_or_build_is_refused,
                                NULL};
  return suite_of("files", tests, NULL, NULL);
}
