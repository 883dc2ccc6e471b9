/* What the REPL has to tell about typed text before the compiler sees it: whether it is finished, and what it is. */
#ifndef SKIRMISH_CLI_REPL_INPUT_H
#define SKIRMISH_CLI_REPL_INPUT_H

#include "cli/terminal/prompt.h"

typedef enum {
  INPUT_NOTHING, /* blanks and comments */
  INPUT_DECLARATION,
  INPUT_STEP,
  INPUT_NOTE, /* a step that is expected to show nothing, such as `let` */
  INPUT_EXPRESSION,
  INPUT_CONTINUATION /* starts with `else`, so it belongs to the step before */
} InputKind;

typedef enum {
  INPUT_FINISHED,
  INPUT_UNFINISHED, /* it ends in an operator, or lacks its body */
  INPUT_OPEN        /* a bracket or a long string is not closed */
} InputProgress;

InputProgress input_progress(const char *text);
/* The length of the first statement, which runs to a `;` outside all brackets or to the end. */
size_t statement_length(const char *text);
InputKind classify_input(const char *statement);
/* Equal for two declarations if the later should replace the earlier: "skill fireball". NULL for those that add up,
 * such as handlers. The caller frees it. */
char *declaration_key(const char *declaration);

/* Offers the language's own words. */
void offer_keywords(Completions *completions);
/* Whether the step is a `var`, and the declaration has its name in it. */
bool mentions_variable(const char *declaration, const char *step);

#endif
