/* `skirmish test`: finds the files, compiles each as a program of its own, and judges its tests. */
#include "cli/commands/commands.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/disk.h"
#include "check/model.h"
#include "cli/files/authored.h"
#include "cli/files/idle_settings.h"
#include "report/formats/json.h"
#include "report/script/test_log.h"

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
  for (int32_t index = 0; index < program->encounters.count; index++) {
    TestResult result = {.file = file, .program = program, .test = &program->encounters.rows[index]};
    if (!result.test->settings.is_test) continue;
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
  const CompileRequest request = input_request(runner->options, &input, COMPILE_EVERYTHING);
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
static int is_entry(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && strncmp(entry->d_name, "._", 2) != 0;
}

static int compare_names(const struct dirent **left, const struct dirent **right) {
  return strcmp((*left)->d_name, (*right)->d_name);
}

static void test_directory(Runner *runner, const char *directory, bool is_hidden);

/* A broken link is reported, and a pipe, which would never end, is not read. A link to a directory may form a loop. */
static void test_entry(Runner *runner, const char *path, bool is_hidden) {
  struct stat own, facts;
  const bool exists = stat(path, &facts) == 0;
  if (lstat(path, &own) == 0 && S_ISDIR(own.st_mode))
    test_directory(runner, path, is_hidden);
  else if (exists && S_ISDIR(facts.st_mode) && !is_hidden)
    pass_over(runner, path, "it is a link to a directory; name it to search it");
  else if (has_script_name(path) && is_hidden)
    pass_over(runner, path, "it is hidden; name it to run its tests");
  else if (has_script_name(path) && exists && !S_ISREG(facts.st_mode))
    pass_over(runner, path, "it is not a regular file");
  else if (has_script_name(path))
    test_file(runner, path);
}

static void test_directory(Runner *runner, const char *directory, bool is_hidden) {
  struct dirent **entries;
  const int count = scandir(directory, &entries, is_entry, compare_names);
  if (count < 0 && !is_hidden)
    add_broken(runner, directory, fail(runner->options, STATUS_USAGE, "cannot read %s: %s", directory, strerror(errno)),
               NULL);
  if (count < 0) return;
  if (!is_hidden) note_path(runner->covered, directory, json_true());
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = format_text("%s%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/", name);
    test_entry(runner, path, is_hidden || *name == '.');
    free(path);
    free(entries[i]);
  }
  free(entries);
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
    struct stat facts;
    if (strcmp(*path, "-") != 0 && stat(*path, &facts) == 0 && S_ISDIR(facts.st_mode))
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
