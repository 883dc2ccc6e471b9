#include "syntax/session.h"

#include <string.h>

Name *intern(Session *session, const char *text, size_t length) {
  MapEntry *entry = map_entry(&session->arena, &session->names, text, length);
  if (!entry->pointer) {
    Name *name = entry->pointer = NEW(&session->arena, Name);
    name->text = entry->key;
  }
  return entry->pointer;
}

Name *intern_text(Session *session, const char *text) { return intern(session, text, strlen(text)); }

const char *span_text(Session *session, Span span) {
  enum { LONGEST = 72 };
  if (span.file < 0) return "";
  const char *source = session->files.items[span.file].text.bytes + span.offset;
  char text[LONGEST + 4];
  int32_t length = 0;
  int32_t at = 0;
  for (; at < span.length && (length < LONGEST || is_utf8_continuation(source[at])); at++) {
    if (!strchr(" \t\n", source[at])) {
      text[length++] = source[at];
    } else if (length > 0 && text[length - 1] != ' ') {
      text[length++] = ' ';
    }
  }
  return arena_format(&session->arena, "%.*s%s", length, text, at < span.length ? "..." : "");
}
