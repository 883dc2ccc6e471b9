/* libskirmish-compiler, as an editor or a game with hot reload uses it. */
#include "host.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };

static const char OGRE[] = "const toughness = 40\n"
                           "unit ogre { hp: toughness; movement: 1 }\n"
                           "encounter main { team red { ogre } }\n";

static sk_compilation *compilation;

static void forget(void) {
  if (compilation) sk_compilation_free(compilation);
  compilation = NULL;
}

static sk_status compile_text(const char *text, sk_compile_options options) {
  forget();
  return sk_compile_text(fixture_path("mod.skill"), text, strlen(text), &options, &compilation);
}

static Buffer bytecode_of(const sk_compilation *compiled) {
  size_t size = 0;
  const void *bytes = sk_compilation_bytecode(compiled, &size);
  ck_assert_ptr_nonnull(bytes);
  return copy_of(bytes, size);
}

static const sk_diagnostic *only_diagnostic(void) {
  ck_assert_int_eq(sk_diagnostic_count(compilation), 1);
  ck_assert_ptr_null(sk_diagnostic_get(compilation, 1));
  ck_assert_ptr_null(sk_diagnostic_get(compilation, -1));
  return sk_diagnostic_get(compilation, 0);
}

START_TEST(text_need_not_end_in_a_nul) {
  size_t size = strlen(OGRE);
  void *exact = realloc(copy_of(OGRE, size).bytes, size);
  ck_assert_int_eq(sk_compile_text("ogre", exact, size, NULL, &compilation), SK_OK);
  free(exact);
  ck_assert_int_eq(sk_diagnostic_count(compilation), 0);
  sk_program *program = load_bytecode(bytecode_of(compilation));
  ck_assert_str_eq(sk_encounter_name(program, 0), "main");
  sk_program_free(program);
}
END_TEST

START_TEST(an_error_has_its_span_and_its_fix) {
  static const char source[] = "skill éclair { damage 1 }\nskill combo { say \"é\"; cast éclari }\n";
  size_t size = 1;
  ck_assert_int_eq(compile_text(source, (sk_compile_options){0}), SK_ERROR_SOURCE);
  ck_assert_ptr_null(sk_compilation_bytecode(compilation, &size));
  const sk_diagnostic *error = only_diagnostic();
  ck_assert_int_eq(error->severity, SK_SEVERITY_ERROR);
  ck_assert_str_eq(error->name, "");
  ck_assert_ptr_nonnull(strstr(error->message, "éclari"));
  ck_assert_ptr_nonnull(strstr(error->span.file, "mod.skill"));
  ck_assert(error->span.line == 2 && error->span.column == 29 && error->span.end_line == 2 &&
            error->span.end_column == 35);
  ck_assert(error->span.offset == strstr(source, "éclari") - source && error->span.length == 7);
  ck_assert(strncmp(error->span.text, "skill combo", strlen("skill combo")) == 0);

  char mended[sizeof source + 32];
  snprintf(mended, sizeof mended, "%.*s%s%s", error->fix.offset, source, error->replacement,
           source + error->fix.offset + error->fix.length);
  ck_assert_int_eq(compile_text(mended, (sk_compile_options){0}), SK_OK);
}
END_TEST

START_TEST(errors_come_in_source_order) {
  ck_assert_int_eq(compile_text("skill a { cast x }\nunit b { hp: y }\nconst c = z\n", (sk_compile_options){0}),
                   SK_ERROR_SOURCE);
  ck_assert_int_eq(sk_diagnostic_count(compilation), 3);
  for (int32_t i = 0; i < 3; i++) ck_assert_int_eq(sk_diagnostic_get(compilation, i)->span.line, i + 1);
}
END_TEST

START_TEST(a_warning_can_be_silenced_by_its_name) {
  static const char source[] = "status stunned\nskill bash { apply 3 stunned }\n";
  ck_assert_int_eq(compile_text(source, (sk_compile_options){0}), SK_OK);
  ck_assert_int_eq(only_diagnostic()->severity, SK_SEVERITY_WARNING);
  char *name = strdup(only_diagnostic()->name);
  ck_assert_int_eq(compile_text(source, (sk_compile_options){.silenced = (const char *[]){name, NULL}}), SK_OK);
  ck_assert_int_eq(sk_diagnostic_count(compilation), 0);
  free(name);
}
END_TEST

START_TEST(settings_replace_consts_and_properties) {
  ck_assert_int_eq(
      compile_text(OGRE, (sk_compile_options){.settings = (const char *[]){"toughness=9", "ogre.movement=6", NULL}}),
      SK_OK);
  sk_program *program = load_bytecode(bytecode_of(compilation));
  sk_battle *battle = start_battle(program, NULL, 0);
  ck_assert_int_eq(sk_unit_get(battle, 0, SK_UNIT_HP, 0), 9);
  ck_assert_int_eq(sk_unit_stat(battle, 0, index_of(battle, SK_SORT_STAT, "movement")), 6);
  sk_battle_free(battle);
  sk_program_free(program);

  ck_assert_int_eq(compile_text(OGRE, (sk_compile_options){.settings = (const char *[]){"toughnes=9", NULL}}),
                   SK_ERROR_ARGUMENT);
  ck_assert_ptr_nonnull(strstr(only_diagnostic()->help, "toughness"));
  ck_assert_int_eq(compile_text(OGRE, (sk_compile_options){.settings = (const char *[]){"toughness", NULL}}),
                   SK_ERROR_ARGUMENT);
}
END_TEST

START_TEST(the_name_anchors_imports_unless_they_are_forbidden) {
  ck_assert_int_eq(compile_text("import \"arena.skill\"", (sk_compile_options){0}), SK_OK);
  ck_assert_int_eq(compile_text("import \"arena.skill\"", (sk_compile_options){.flags = SK_COMPILE_NO_IMPORTS}),
                   SK_ERROR_SOURCE);
  ck_assert_ptr_nonnull(strstr(only_diagnostic()->message, "import"));
}
END_TEST

START_TEST(a_file_that_cannot_be_read_is_named) {
  ck_assert_int_eq(sk_compile_file(fixture_path("absent.skill"), NULL, &compilation), SK_ERROR_FILE);
  ck_assert_ptr_nonnull(strstr(only_diagnostic()->span.file, "absent.skill"));
  ck_assert_int_eq(only_diagnostic()->span.line, 0);
}
END_TEST

static const char *shared_path;

static void *compile_by_path(void *result) {
  sk_compile_file(shared_path, NULL, result);
  return NULL;
}

START_TEST(the_same_source_gives_the_same_bytes_on_any_thread_and_by_any_path) {
  sk_compilation *others[THREADS] = {0};
  pthread_t threads[THREADS];
  Buffer source = read_fixture("arena.skill");
  shared_path = fixture_path("arena.skill");
  for (int32_t i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_by_path, &others[i]), 0);
  ck_assert_int_eq(sk_compile_text("arena.skill", source.bytes, source.size, NULL, &compilation), SK_OK);
  Buffer first = bytecode_of(compilation);
  for (int32_t i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    Buffer other = bytecode_of(others[i]);
    ck_assert(are_equal(first, other));
    free(other.bytes);
    sk_compilation_free(others[i]);
  }
  free(first.bytes);
  free(source.bytes);
}
END_TEST

START_TEST(stripping_at_least_halves_bytecode) {
  Buffer source = compile_arena(0), stripped = compile_arena(SK_COMPILE_STRIP);
  ck_assert_uint_lt(stripped.size * 2, source.size);
  free(source.bytes);
  free(stripped.bytes);
}
END_TEST

/* The fight's events without those that only explain. Sets `*explained` if there were any traces. */
static char *deeds_of(uint32_t flags, uint64_t seed, bool *explained) {
  sk_program *program = load_bytecode(compile_arena(flags));
  sk_battle *battle = start_battle(program, NULL, seed);
  char *events = play_out(battle), *kept = events;
  *explained = strstr(events, "\ntrace_open ") != NULL;
  for (char *line = events; *line;) {
    size_t length = strcspn(line, "\n") + 1;
    if (strncmp(line, "trace", strlen("trace")) != 0 && strncmp(line, "refusal", strlen("refusal")) != 0)
      kept = (char *)memmove(kept, line, length) + length;
    line += length;
  }
  *kept = '\0';
  sk_battle_free(battle);
  sk_program_free(program);
  return events;
}

START_TEST(stripping_and_explaining_leave_the_fight_as_it_was) {
  for (uint64_t seed = 0; seed < 12; seed++) {
    bool explained = false;
    uint32_t flags = seed % 3 == 0 ? SK_COMPILE_STRIP : SK_COMPILE_EXPLAIN;
    char *plain = deeds_of(0, seed, &explained);
    ck_assert(!explained);
    char *other = deeds_of(flags, seed, &explained);
    ck_assert(explained == (flags == SK_COMPILE_EXPLAIN));
    ck_assert(strcmp(plain, other) == 0);
    free(plain);
    free(other);
  }
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {text_need_not_end_in_a_nul,
                                an_error_has_its_span_and_its_fix,
                                errors_come_in_source_order,
                                a_warning_can_be_silenced_by_its_name,
                                settings_replace_consts_and_properties,
                                the_name_anchors_imports_unless_they_are_forbidden,
                                a_file_that_cannot_be_read_is_named,
                                the_same_source_gives_the_same_bytes_on_any_thread_and_by_any_path,
                                stripping_at_least_halves_bytecode,
                                stripping_and_explaining_leave_the_fight_as_it_was,
                                NULL};
  return suite_of("compiler", tests, NULL, forget);
}
