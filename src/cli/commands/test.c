/* `skirmish test`: finds the files, compiles each as a program of its own, and judges its tests. */
#include "cli/commands/commands.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/disk.h"
#include "check/model.h"
#include "cli/files/authored.h"
#include "cli/files/idle_settings.h"
#include "report/formats/json.h"
#include "report/script/test_log.h"
#include "system/system.h"

enum { DEFAULT_SEED = 1 };

typedef struct {
  const Options *options;
  TestLog log;
  int64_t filtered_out;
  bool met_unreadable, met_stripped;
  json_t *covered;     /* a key for each file that was tested and each directory that was searched */
  json_t *passed_over; /* by the same keys, a path and a reason; some may yet be covered */
} Runner;

/* Two paths to one file have one key. */
static void note_path(json_t *paths, const char *path, json_t *note) {
  DiskFacts facts;
  char *key = disk_examine(path, &facts) ? format_text("%" PRIu64 ":%" PRIu64, facts.volume, facts.number)
                                         : format_text("%s", path);
  json_put(paths, key, note);
  free(key);
}

static void pass_over(Runner *runner, const char *path, const char *reason) {
  note_path(runner->passed_over, path, json_pack("[os]", json_text(path), reason));
}

static void name_left_out(Runner *runner) {
  for (void *at = json_object_iter(runner->passed_over); at; at = json_object_iter_next(runner->passed_over, at)) {
    const json_t *note = json_object_iter_value(at);
    if (!json_object_get(runner->covered, json_object_iter_key(at)))
      test_log_leave_out(&runner->log, json_string_value(json_array_get(note, 0)),
                         json_string_value(json_array_get(note, 1)));
  }
}

static void pass_over_imports(Runner *runner, const Model *model) {
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *test = model->declarations.items[i];
    if (test->sort == SORT_TEST && test->span.file > MAIN_FILE)
      pass_over(runner, model->session->files.items[test->span.file].path,
                "it is only imported; name it to run its tests");
  }
}

static void add_broken(Runner *runner, const char *file, ExitStatus status, const sk_compilation *compilation) {
  runner->met_unreadable |= status == STATUS_USAGE;
  const char *problem = compilation              ? "it does not compile"
                        : status == STATUS_USAGE ? "it cannot be read"
                                                 : "it does not load";
  test_log_add_broken(&runner->log, file, problem, compilation);
}

static void judge_program(Runner *runner, const char *file, const sk_program *program) {
  const Options *options = runner->options;
  const TestOptions limits = {options->seed.given ? options->seed.value : DEFAULT_SEED, options->max_states,
                              options->max_steps, (uint64_t)options->runs};
  runner->met_stripped |= program->stripped;
  if (program->stripped) test_log_leave_out(&runner->log, file, "stripped bytecode has no tests");
  for (int32_t index = 0; index < program->setups.count; index++) {
    if (!program->setups.rows[index].is_test) continue;
    const Encounter test = sk_encounter_at(program, index);
    TestResult result = {.file = file, .program = program, .test = &test};
    if (options->filter && !strstr(test_title(&result), options->filter)) {
      runner->filtered_out++;
      continue;
    }
    if (judge_test(program, index, &limits, &result.verdict) != SK_OK) out_of_memory();
    test_log_add(&runner->log, &result);
    verdict_free(&result.verdict);
  }
}

/* Bytecode holds only the tests of its main file, so the others are looked for in the source that it carries. */
static void pass_over_embedded(Runner *runner, const Input *input, const CompileRequest *request) {
  if (input->bytecode->sources.count <= MAIN_FILE + 1) return;
  Script source;
  if (script_load(runner->options, input, request, LOAD_FROM_SOURCE | LOAD_SILENT | LOAD_BYTES_ONLY, &source) ==
      STATUS_OK)
    pass_over_imports(runner, compilation_model(source.compilation));
  script_free(&source);
}

static void test_file(Runner *runner, const char *path) {
  Input input;
  Script script = {0};
  note_path(runner->covered, path, json_true());
  ExitStatus status = input_read(runner->options, path, &input);
  const CompileRequest request = input_request(runner->options, &input, COMPILE_TESTS);
  if (status == STATUS_OK) status = script_load(runner->options, &input, &request, 0, &script);
  if (status == STATUS_OK) {
    warn_of_idle_settings(runner->options, &request, &script);
    judge_program(runner, input.name, script.program);
    if (script.compilation)
      pass_over_imports(runner, compilation_model(script.compilation));
    else
      pass_over_embedded(runner, &input, &request);
  } else {
    add_broken(runner, input.name, status, script.compilation);
  }
  script_free(&script);
  input_free(&input);
}

/* macOS keeps a file's attributes beside it, in one whose name begins "._". */
static bool is_entry(const char *name) {
  return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strncmp(name, "._", 2) != 0;
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Sorted and ending with NULL; or NULL with errno set. */
static char **list_directory(const char *path) {
  DIR *directory = opendir(path);
  if (!directory) return NULL;
  size_t count = 0, capacity = 0;
  char **names = must_grow(NULL, count, &capacity, sizeof *names);
  for (const struct dirent *entry; (entry = readdir(directory));) {
    if (is_entry(entry->d_name)) names[count++] = format_text("%s", entry->d_name);
    names = must_grow(names, count, &capacity, sizeof *names);
  }
  closedir(directory);
  qsort(names, count, sizeof *names, compare_names);
  names[count] = NULL;
  return names;
}

static void test_directory(Runner *runner, const char *directory, bool is_hidden);

/* A broken link is reported, and a pipe, which would never end, is not read. A link to a directory may form a loop. */
static void test_entry(Runner *runner, const char *path, bool is_hidden) {
  DiskFacts facts;
  const bool exists = disk_examine(path, &facts);
  if (exists && facts.kind == DISK_DIRECTORY && !system_is_link(path))
    test_directory(runner, path, is_hidden);
  else if (exists && facts.kind == DISK_DIRECTORY && !is_hidden)
    pass_over(runner, path, "it is a link to a directory; name it to search it");
  else if (has_script_name(path) && is_hidden)
    pass_over(runner, path, "it is hidden; name it to run its tests");
  else if (has_script_name(path) && exists && facts.kind != DISK_FILE)
    pass_over(runner, path, "it is not a regular file");
  else if (has_script_name(path))
    test_file(runner, path);
}

static void test_directory(Runner *runner, const char *directory, bool is_hidden) {
  char **names = list_directory(directory);
  if (!names && !is_hidden)
    add_broken(runner, directory, fail(runner->options, STATUS_USAGE, "cannot read %s: %s", directory, strerror(errno)),
               NULL);
  if (!names) return;
  if (!is_hidden) note_path(runner->covered, directory, json_true());
  for (size_t i = 0; names[i]; i++) {
    char *name = names[i];
    char *path = format_text("%s%s%s", directory, *disk_base_name(directory) ? "/" : "", name);
    test_entry(runner, path, is_hidden || *name == '.');
    free(path);
    free(name);
  }
  free(names);
}

static void explain_no_tests(const Runner *runner) {
  const Options *options = runner->options;
  if (runner->filtered_out > 0) {
    fail(options, STATUS_BAD_INPUT, "no test has `%s` in its title", options->filter);
    return;
  }
  fail(options, STATUS_BAD_INPUT, "there is no test to run");
  if (runner->met_stripped)
    advise(options, "--strip leaves the tests out of bytecode");
  else
    advise(options, "write one in a .skill file: test \"a die shows at most 6\" { expect d6 <= 6 }");
}

ExitStatus command_test(const Options *options) {
  const LogFormat format = options->json ? LOG_JSON : options->tap ? LOG_TAP : options->quiet ? LOG_FAILURES : LOG_TEXT;
  Runner runner = {.options = options,
                   .log = test_log_start(&options->out, format),
                   .covered = must_exist(json_object()),
                   .passed_over = must_exist(json_object())};
  for (const char **path = options->operands.items; *path; path++) {
    DiskFacts facts;
    if (strcmp(*path, "-") != 0 && disk_examine(*path, &facts) && facts.kind == DISK_DIRECTORY)
      test_directory(&runner, *path, false);
    else
      test_file(&runner, *path);
  }
  name_left_out(&runner);
  json_decref(runner.covered);
  json_decref(runner.passed_over);
  const bool passed = runner.log.passed > 0 && runner.log.failed == 0;
  if (runner.log.passed + runner.log.failed == 0) explain_no_tests(&runner);
  test_log_finish(&runner.log);
  return runner.met_unreadable ? STATUS_USAGE : passed ? STATUS_OK : STATUS_BAD_INPUT;
}
