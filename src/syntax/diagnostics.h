/* Errors and warnings, and guessing what was meant. */
#ifndef SKIRMISH_SYNTAX_DIAGNOSTICS_H
#define SKIRMISH_SYNTAX_DIAGNOSTICS_H

#include "syntax/session.h"

#define WARNINGS(X) \
  X(STACKS_PAST_MAX, "stacks-past-max") \
  X(EMPTY_POOL, "empty-pool") \
  X(TARGET_IN_SET, "target-in-set") \
  X(HIDES_STANDARD, "hides-standard") \
  X(MODIFIED_STAT, "modified-stat") \
  X(UNREACHABLE, "unreachable") \
  X(MINUS_FOR_RANGE, "minus-for-range") \
  X(BARE_PERCENT, "bare-percent") \
  /* The rest are advice. */ \
  X(NO_EFFECT, "no-effect") \
  X(HIDDEN_NAME, "hidden-name") \
  X(NEVER_TRUE, "never-true") \
  X(NEVER_WORKS, "never-works") \
  X(ALWAYS_ZERO, "always-zero") \
  X(AIM_IGNORED, "aim-ignored") \
  X(SILENCED_ATTACK, "silenced-attack")

#define WARNING_ENUMERATOR(name, text) WARNING_##name,
typedef enum { WARNINGS(WARNING_ENUMERATOR) WARNING_COUNT, FIRST_ADVICE = WARNING_NO_EFFECT } Warning;

const char *warning_name(Warning warning);
/* Whether the warning of that name is only advice (check/advice.h). */
bool is_advice(const char *name);
/* Only a comment can switch a warning off, so the lexer tells of each. */
void note_comment(Session *session, Span span, const char *text);

/* Both return a diagnostic to add to, even when it is left out. Too many errors end the compilation. */
Diagnostic *report_error(Session *session, Span span, const char *format, ...) PRINTF_LIKE(3);
Diagnostic *report_warning(Session *session, Warning warning, Span span, const char *format, ...) PRINTF_LIKE(4);
/* For a limit, past which there is no point in going on. */
_Noreturn void report_fatal(Session *session, Span span, const char *format, ...) PRINTF_LIKE(3);

void add_help(Session *session, Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(3);
void add_fix(Diagnostic *diagnostic, Span span, const char *replacement);
/* "write `X`", with X as the fix for the diagnostic's own span. */
void advise_writing(Session *session, Diagnostic *diagnostic, const char *replacement);

/* Finds the closest of the spellings offered to it, if any is close. */
typedef struct {
  const char *wanted, *best;
  int32_t distance;
  struct Notebook *notebook; /* if it wants every spelling: an editor completes with what the checker guesses from */
} Guess;

Guess guess_start(const Session *session, const char *wanted);
void guess_consider(Guess *guess, const char *candidate);
/* "did you mean `X`?", with the fix. False if there is no guess. */
bool advise_guess(Session *session, Diagnostic *diagnostic, const Guess *guess);

#endif
