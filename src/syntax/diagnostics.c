#include "syntax/diagnostics.h"

#include "syntax/notebook.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ERRORS = 100, MAX_WARNINGS = 200, LONGEST_GUESS = 64 };

#define WARNING_NAME(name, text) text,

const char *warning_name(Warning warning) {
  static const char *const names[] = {WARNINGS(WARNING_NAME)};
  return names[warning];
}

bool is_advice(const char *name) {
  for (Warning warning = FIRST_ADVICE; warning < WARNING_COUNT; warning++) {
    if (strcmp(warning_name(warning), name) == 0) return true;
  }
  return false;
}

void note_comment(Session *session, Span span, const char *text) {
  SourceFile *file = &session->files.items[span.file];
  /* A file is cut into tokens more than once. */
  if (file->comments.count > 0 && file->comments.items[file->comments.count - 1].span.offset >= span.offset) return;
  int32_t line_start = span.offset;
  while (line_start > 0 && file->text.bytes[line_start - 1] != '\n') line_start--;
  const char *allow = strstr(text, "allow:");
  PUSH(&session->arena, file->comments,
       (Comment){span, line_start, allow ? arena_copy_text(&session->arena, allow, strlen(allow)) : NULL});
}

static Diagnostic *make(Session *session, Span span, const char *message) {
  Diagnostic *diagnostic = NEW(&session->arena, Diagnostic);
  *diagnostic = (Diagnostic){.span = span, .fix = NOWHERE, .message = message, .sequence = session->diagnostics.count};
  return diagnostic;
}

/* A second complaint about one place follows from the first, or comes from a child that inherits the place. */
static bool is_repeat(const Session *session, const Diagnostic *diagnostic) {
  for (int32_t i = 0; i < session->diagnostics.count && diagnostic->span.file >= 0; i++) {
    const Diagnostic *earlier = session->diagnostics.items[i];
    if (earlier->span.file == diagnostic->span.file && earlier->span.offset == diagnostic->span.offset &&
        earlier->warning == diagnostic->warning) {
      return true;
    }
  }
  return false;
}

/* The cells of a spreadsheet are written alike, so one habit would make the same error in every row. */
static bool is_echo(Session *session, const Diagnostic *diagnostic) {
  const int32_t file = diagnostic->span.file;
  for (int32_t i = 0; i < session->diagnostics.count && file >= 0 && session->files.items[file].is_sheet; i++) {
    Diagnostic *earlier = session->diagnostics.items[i];
    const char *message = earlier->first_message ? earlier->first_message : earlier->message;
    if (earlier->span.file != file || strcmp(message, diagnostic->message) != 0) continue;
    if (!earlier->first_message) earlier->message = arena_format(&session->arena, "%s (in other cells too)", message);
    earlier->first_message = message;
    return true;
  }
  return false;
}

Diagnostic *report_error(Session *session, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = make(session, span, arena_format_list(&session->arena, format, arguments));
  va_end(arguments);
  if (session->trial_errors) ++*session->trial_errors;
  if (session->trial_errors || is_repeat(session, diagnostic)) return diagnostic;
  if (is_echo(session, diagnostic)) {
    session->error_count++;
    session->echo_count++;
    return diagnostic;
  }
  if (session->error_count - session->echo_count >= MAX_ERRORS)
    report_fatal(session, span, "stopping after %d errors", MAX_ERRORS);
  session->error_count++;
  return PUSH(&session->arena, session->diagnostics, diagnostic);
}

void report_fatal(Session *session, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = make(session, span, arena_format_list(&session->arena, format, arguments));
  va_end(arguments);
  session->trial_errors = NULL;
  session->error_count++;
  PUSH(&session->arena, session->diagnostics, diagnostic);
  longjmp(*session->arena.escape, SK_ERROR_SOURCE);
}

static int by_line(const void *offset, const void *element) {
  const Comment *comment = element;
  return (*(const int32_t *)offset > comment->span.offset) - (*(const int32_t *)offset < comment->line_start);
}

static bool is_allowed(const Session *session, const char *name, Span span) {
  for (const char *const *silenced = session->silenced; silenced && *silenced; silenced++) {
    if (strcmp(*silenced, name) == 0) return true;
  }
  const SourceFile *file = &session->files.items[span.file];
  if (file->comments.count == 0) return false;
  const Comment *comment =
      bsearch(&span.offset, file->comments.items, (size_t)file->comments.count, sizeof *comment, by_line);
  return comment && comment->allowance && strstr(comment->allowance, name);
}

Diagnostic *report_warning(Session *session, Warning warning, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = make(session, span, arena_format_list(&session->arena, format, arguments));
  va_end(arguments);
  diagnostic->warning = warning_name(warning);
  if (span.file <= STANDARD_FILE || session->diagnostics.count >= MAX_WARNINGS ||
      is_allowed(session, diagnostic->warning, span) || is_repeat(session, diagnostic)) {
    return diagnostic;
  }
  return PUSH(&session->arena, session->diagnostics, diagnostic);
}

void add_help(Session *session, Diagnostic *diagnostic, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diagnostic->help = arena_format_list(&session->arena, format, arguments);
  va_end(arguments);
}

void add_fix(Diagnostic *diagnostic, Span span, const char *replacement) {
  diagnostic->fix = span;
  diagnostic->replacement = replacement;
}

void advise_writing(Session *session, Diagnostic *diagnostic, const char *replacement) {
  add_help(session, diagnostic, "write `%s`", replacement);
  add_fix(diagnostic, diagnostic->span, replacement);
}

static int32_t folded(char letter) { return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : (uint8_t)letter; }

/* Edits between two spellings, ignoring case, where swapping two neighbours is one edit. */
static int32_t edit_distance(const char *left, int32_t left_length, const char *right, int32_t right_length) {
  int64_t rows[3][LONGEST_GUESS + 1] = {{0}};
  for (int32_t i = 0; i <= left_length; i++) {
    int64_t *row = rows[i % 3];
    const int64_t *above = rows[(i + 2) % 3];
    for (int32_t j = 0; j <= right_length; j++) {
      row[j] = i + j;
      if (i == 0 || j == 0) continue;
      row[j] = lesser(lesser(above[j], row[j - 1]) + 1, above[j - 1] + (folded(left[i - 1]) != folded(right[j - 1])));
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = lesser(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return (int32_t)rows[left_length % 3][right_length];
}

Guess guess_start(const Session *session, const char *wanted) {
  Notebook *notebook = session->notebook;
  const bool is_blank = notebook && notebook->blank && strcmp(notebook->blank, wanted) == 0;
  return (Guess){.wanted = wanted, .notebook = is_blank ? notebook : NULL};
}

void guess_consider(Guess *guess, const char *candidate) {
  if (guess->notebook) PUSH(&guess->notebook->session->arena, guess->notebook->fitting_words, candidate);
  const int32_t wanted = (int32_t)strnlen(guess->wanted, LONGEST_GUESS + 1);
  const int32_t offered = (int32_t)strnlen(candidate, LONGEST_GUESS + 1);
  const int32_t longer = (int32_t)greater(wanted, offered);
  /* `stun` is as good as `stunned`. */
  const bool is_stem =
      wanted >= 4 && strncmp(guess->wanted, candidate, (size_t)wanted) == 0 && candidate[wanted] != '_';
  const int32_t tolerance = is_stem ? 3 : (int32_t)lesser(longer / 3, 3);
  if (longer > LONGEST_GUESS || longer - lesser(wanted, offered) > tolerance || strcmp(guess->wanted, candidate) == 0)
    return;
  const int32_t distance = edit_distance(guess->wanted, wanted, candidate, offered);
  if (distance > tolerance || (guess->best && distance >= guess->distance)) return;
  guess->best = candidate;
  guess->distance = distance;
}

bool advise_guess(Session *session, Diagnostic *diagnostic, const Guess *guess) {
  if (!guess->best) return false;
  add_help(session, diagnostic, "did you mean `%s`?%s", guess->best,
           guess->distance == 0 ? " Capital letters matter." : "");
  add_fix(diagnostic, diagnostic->span, guess->best);
  return true;
}
