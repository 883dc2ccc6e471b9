/* Reports call the second of several goblins `goblin#2`. In a script `#` starts a comment, and whatever goes wrong with
 * the rest of that line follows from it, so one error takes the place of the others. */
#include "check/checker.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* False if the line had no errors. */
static bool drop_errors_on(Session *session, const Comment *comment) {
  const int32_t errors = session->error_count;
  int32_t kept = 0;
  for (int32_t i = 0; i < session->diagnostics.count; i++) {
    Diagnostic *diagnostic = session->diagnostics.items[i];
    const Span span = diagnostic->span;
    if (!diagnostic->warning && span.file == comment->span.file && span.offset >= comment->line_start &&
        span.offset <= comment->span.offset) {
      session->error_count--;
    } else {
      session->diagnostics.items[kept++] = diagnostic;
    }
  }
  session->diagnostics.count = kept;
  return session->error_count < errors;
}

static void explain_number(Session *session, const Comment *comment) {
  const char *text = session->files.items[comment->span.file].text.bytes;
  const char *digits = text + comment->span.offset + 1;
  if (digits[-1] != '#' || !isdigit((unsigned char)*digits)) return;
  int32_t start = comment->span.offset;
  while (start > 0 && (isalnum((unsigned char)text[start - 1]) || text[start - 1] == '_' || text[start - 1] & 0x80))
    start--;
  const Name *name = intern(session, text + start, (size_t)(comment->span.offset - start));
  const Declaration *unit =
      name->user[NAMESPACE_SHARED] ? name->user[NAMESPACE_SHARED] : name->standard[NAMESPACE_SHARED];
  if (!is_of(unit, UNIT_SORTS) || !drop_errors_on(session, comment)) return;
  char *end;
  const long long number = strtoll(digits, &end, 10);
  const Span span = {comment->span.file, start, (int32_t)(end - text) - start};
  Diagnostic *error = report_error(session, span, "`%s` is only what reports call that unit: here `#` starts a comment",
                                   span_text(session, span));
  const char *all = arena_format(&session->arena, "units where it is %s", name->text);
  const char *skip = arena_format(
      &session->arena, "var rest = %s; repeat %lld { rest = rest where it != lowest(rest, 0) }; ", all, number - 1);
  add_help(session, error,
           "name it where it is placed, as in `%s_%lld = %s`; or count among those that still live, and use `%s_%lld` "
           "after\n`%slet %s_%lld = lowest(%s, 0)`",
           name->text, number, name->text, name->text, number, number > 1 ? skip : "", name->text, number,
           number > 1 ? "rest" : all);
}

void explain_numbered_units(Session *session) {
  for (int32_t i = MAIN_FILE; i < session->files.count && session->error_count > 0; i++) {
    for (int32_t j = 0; j < session->files.items[i].comments.count; j++)
      explain_number(session, &session->files.items[i].comments.items[j]);
  }
}
