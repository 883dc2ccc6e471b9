/* The results of `skirmish test` as they come in, as text, in the Test Anything Protocol or as JSON. */
#ifndef SKIRMISH_REPORT_SCRIPT_TEST_LOG_H
#define SKIRMISH_REPORT_SCRIPT_TEST_LOG_H

#include "report/script/verdicts.h"
#include "skirmish-compiler.h"

typedef enum { LOG_TEXT, LOG_FAILURES, LOG_TAP, LOG_JSON } LogFormat;

typedef struct {
  const Terminal *terminal;
  LogFormat format;
  int64_t passed, failed, sampled, weak;
  char *heading; /* the file that was last named */
  json_t *tests, *broken_files, *left_out;
} TestLog;

TestLog test_log_start(const Terminal *terminal, LogFormat format);
void test_log_add(TestLog *log, const TestResult *result);
/* A file that cannot be read, compiled or loaded counts as one failure. `compilation` may be NULL. */
void test_log_add_broken(TestLog *log, const char *file, const char *problem, const sk_compilation *compilation);
/* Names a file or a directory whose tests were not run. It is no failure. */
void test_log_leave_out(TestLog *log, const char *path, const char *reason);
/* Writes the totals, and frees the log. */
void test_log_finish(TestLog *log);

#endif
