/* `skirmish test`: finds the files, compiles each as a program of its own, and judges its tests. */
#include "cli/commands/commands.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/files/load.h"
#include "report/script/test_log.h"

enum { DEFAULT_SEED = 1 };

typedef struct {
  const Options *options;
  TestLog log;
  int64_t filtered_out;
  bool met_unreadable, met_stripped;
} Runner;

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
                              options->max_steps};
  runner->met_stripped |= program->stripped;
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

static void test_file(Runner *runner, const char *path) {
  Input input;
  Script script = {0};
  ExitStatus status = input_read(runner->options, path, &input);
  if (status == STATUS_OK) {
    const CompileRequest request = input_request(runner->options, &input, COMPILE_EVERYTHING);
    status = script_load(runner->options, &input, &request, 0, &script);
  }
  if (status == STATUS_OK)
    judge_program(runner, input.name, script.program);
  else
    add_broken(runner, input.name, status, script.compilation);
  script_free(&script);
  input_free(&input);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static int compare_names(const struct dirent **left, const struct dirent **right) {
  return strcmp((*left)->d_name, (*right)->d_name);
}

static bool is_script(const char *path) {
  const char *extension = strrchr(path, '.');
  struct stat facts;
  /* A broken link is reported, and a pipe, which would never end, is not read. */
  return extension && strcmp(extension, ".skill") == 0 && (stat(path, &facts) != 0 || S_ISREG(facts.st_mode));
}

/* Links to directories are not followed, since they may form a loop. */
static void test_directory(Runner *runner, const char *directory) {
  struct dirent **entries;
  const int count = scandir(directory, &entries, is_visible, compare_names);
  if (count < 0) {
    add_broken(runner, directory, fail(runner->options, STATUS_USAGE, "cannot read %s: %s", directory, strerror(errno)),
               NULL);
    return;
  }
  for (int i = 0; i < count; i++) {
    char *path =
        format_text("%s%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/", entries[i]->d_name);
    struct stat facts;
    if (lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
      test_directory(runner, path);
    else if (is_script(path))
      test_file(runner, path);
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
  Runner runner = {.options = options, .log = test_log_start(&options->out, format)};
  for (const char **path = options->operands.items; *path; path++) {
    struct stat facts;
    if (strcmp(*path, "-") != 0 && stat(*path, &facts) == 0 && S_ISDIR(facts.st_mode))
      test_directory(&runner, *path);
    else
      test_file(&runner, *path);
  }
  const bool passed = runner.log.passed > 0 && runner.log.failed == 0;
  if (runner.log.passed + runner.log.failed == 0) explain_no_tests(&runner);
  test_log_finish(&runner.log);
  return runner.met_unreadable ? STATUS_USAGE : passed ? STATUS_OK : STATUS_BAD_INPUT;
}
