/* Why a test failed, for people and for programs. */
#ifndef SKIRMISH_REPORT_SCRIPT_VERDICTS_H
#define SKIRMISH_REPORT_SCRIPT_VERDICTS_H

#include <jansson.h>

#include "analysis/exact/odds.h"
#include "analysis/testing/verdict.h"
#include "report/formats/terminal.h"

typedef struct {
  const char *file;
  const sk_program *program;
  const Encounter *test;
  Verdict verdict;
} TestResult;

const char *test_title(const TestResult *result);
/* Each failure's place and values, how likely it is, and rolls that lead to it. */
void print_failures(const Terminal *terminal, const TestResult *result);
json_t *test_result_json(const TestResult *result);

/* Parts of that. `file` names the program where stripped bytecode has no position. */
void print_fault_error(const Terminal *terminal, const Fault *fault, const char *file);
void print_rolls(const Terminal *terminal, const Fault *fault);
/* Of odds that were given up. */
void print_culprits(const Terminal *terminal, const Odds *odds);

#endif
