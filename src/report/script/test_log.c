/* Text and TAP are written test by test, so that a long run shows its progress. JSON is written at the end. */
#include "report/script/test_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/formats/json.h"
#include "report/formats/numbers.h"
#include "report/script/diagnostics.h"

TestLog test_log_start(const Terminal *terminal, LogFormat format) {
  if (format == LOG_TAP) terminal_print(terminal, STYLE_PLAIN, "TAP version 13\n");
  return (TestLog){.terminal = terminal,
                   .format = format,
                   .tests = json_array(),
                   .broken_files = json_array(),
                   .left_out = json_array()};
}

/* An unescaped # would begin a directive, such as SKIP. */
static void print_tap_text(const Terminal *terminal, const char *text) {
  while (*text) {
    const size_t length = strcspn(text, "#\\");
    terminal_write(terminal, STYLE_PLAIN, text, length);
    text += length;
    if (*text) terminal_print(terminal, STYLE_PLAIN, "\\%c", *text++);
  }
}

static void begin_line(TestLog *log, const char *file, const char *title, bool passed, bool is_weak) {
  const Terminal *terminal = log->terminal;
  if (log->format == LOG_TAP) {
    terminal_print(terminal, STYLE_PLAIN, "%s %" PRId64 " - ", passed ? "ok" : "not ok", log->passed + log->failed);
    print_tap_text(terminal, file);
    terminal_print(terminal, STYLE_PLAIN, ": ");
    print_tap_text(terminal, title);
    return;
  }
  if (!log->heading || strcmp(log->heading, file) != 0) {
    free(log->heading);
    log->heading = format_text("%s", file);
    terminal_print(terminal, STYLE_BOLD, "%s\n", file);
  }
  terminal_print(terminal,
                 is_weak  ? STYLE_WARNING
                 : passed ? STYLE_GOOD
                          : STYLE_ERROR,
                 "  %-4s  ",
                 is_weak  ? "WEAK"
                 : passed ? "ok"
                          : "FAIL");
  terminal_print(terminal, STYLE_PLAIN, "%s", title);
}

static void print_tap_comments(const TestLog *log, const TestResult *result) {
  TextBuilder builder;
  builder_start(&builder);
  print_failures(&(Terminal){.file = builder.file, .columns = log->terminal->columns}, result);
  char *text = builder_finish(&builder), *rest = NULL;
  for (const char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    fprintf(log->terminal->file, "# %s\n", line);
  free(text);
}

void test_log_add(TestLog *log, const TestResult *result) {
  const Terminal *terminal = log->terminal;
  const bool passed = verdict_passed(&result->verdict), is_weak = verdict_is_weak(&result->verdict);
  *(passed ? &log->passed : &log->failed) += 1;
  log->weak += is_weak;
  log->sampled += result->verdict.runs > 0;
  if (log->format == LOG_JSON) json_push(log->tests, test_result_json(result));
  if (log->format == LOG_JSON || (log->format == LOG_FAILURES && passed && !is_weak)) return;
  begin_line(log, result->file, test_title(result), passed, is_weak);
  if (result->verdict.runs > 0)
    terminal_print(terminal, log->format == LOG_TAP ? STYLE_PLAIN : STYLE_WARNING, " (sampled: %s run%s)",
                   count_text(result->verdict.runs).text, plural((int64_t)result->verdict.runs));
  if (is_weak)
    terminal_print(terminal, STYLE_PLAIN, "%s too few: a failure rarer than 1 in %s could be overlooked",
                   log->format == LOG_TAP ? " # SKIP" : ",", count_text(rarest_met(result->verdict.runs)).text);
  terminal_newline(terminal);
  if (!passed && log->format == LOG_TAP) {
    print_tap_comments(log, result);
  } else if (!passed) {
    terminal_newline(terminal);
    print_failures(terminal, result);
    terminal_newline(terminal);
  }
  fflush(terminal->file);
}

void test_log_add_broken(TestLog *log, const char *file, const char *problem, const sk_compilation *compilation) {
  log->failed++;
  if (log->format != LOG_JSON) {
    begin_line(log, file, problem, false, false);
    terminal_newline(log->terminal);
    fflush(log->terminal->file);
    return;
  }
  json_t *diagnostics = json_array();
  for (int32_t i = 0; compilation && i < sk_diagnostic_count(compilation); i++)
    json_push(diagnostics, diagnostic_json(sk_diagnostic_get(compilation, i)));
  json_push(log->broken_files,
            json_pack("{so ss so}", "file", json_text(file), "problem", problem, "diagnostics", diagnostics));
}

void test_log_leave_out(TestLog *log, const char *path, const char *reason) {
  json_push(log->left_out, json_pack("{so so}", "path", json_text(path), "reason", json_text(reason)));
  if (log->format != LOG_JSON)
    terminal_print(log->terminal, log->format == LOG_TAP ? STYLE_PLAIN : STYLE_WARNING, "%sleft out: %s: %s\n",
                   log->format == LOG_TAP ? "# " : "", path, reason);
}

static void print_totals(const TestLog *log) {
  const Terminal *terminal = log->terminal;
  const bool is_tap = log->format == LOG_TAP;
  if (is_tap) terminal_print(terminal, STYLE_PLAIN, "1..%" PRId64 "\n", log->passed + log->failed);
  if (log->sampled > 0 && !is_tap)
    terminal_print(terminal, STYLE_DIM, "%" PRId64 " sampled, not proved: too many outcomes for --max-states\n",
                   log->sampled);
  if (log->weak > 0 && !is_tap)
    terminal_print(terminal, STYLE_WARNING,
                   "%" PRId64 " inconclusive: --runs %d plays a full sample, however long it takes\n", log->weak,
                   FULL_SAMPLE);
  const Style style = log->failed > 0 || log->passed == 0 ? STYLE_ERROR : STYLE_GOOD;
  terminal_print(terminal, is_tap ? STYLE_PLAIN : style, "%s%" PRId64 " passed, %" PRId64 " failed\n",
                 is_tap ? "# " : "", log->passed, log->failed);
}

void test_log_finish(TestLog *log) {
  json_t *all =
      must_exist(json_pack("{sI sI so so so}", "passed", (json_int_t)log->passed, "failed", (json_int_t)log->failed,
                           "tests", log->tests, "broken_files", log->broken_files, "left_out", log->left_out));
  if (log->format == LOG_JSON)
    json_write(log->terminal->file, all, JSON_FIGURES | JSON_INDENT(2));
  else
    print_totals(log);
  json_decref(all);
  free(log->heading);
}
