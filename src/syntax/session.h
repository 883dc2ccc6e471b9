/* What every phase of one compilation shares: memory, source files, names and diagnostics. */
#ifndef SKIRMISH_SYNTAX_SESSION_H
#define SKIRMISH_SYNTAX_SESSION_H

#include "base/map.h"

typedef struct {
  int32_t file, offset, length; /* a file of -1 is nowhere */
} Span;

#define NOWHERE ((Span){-1, 0, 0})

typedef struct {
  const char *bytes; /* followed by a NUL */
  int32_t length;
} Text;

typedef struct {
  Span span;
  int32_t line_start;
  const char *allowance; /* the part from `allow:` on, or NULL */
} Comment;

typedef struct {
  const char *path;         /* as it was opened */
  const char *shown;        /* the same, in UTF-8 */
  const char *portable;     /* relative to the main file, so that bytecode does not depend on where it was made */
  Text text;                /* UTF-8 with line feeds */
  VECTOR(int32_t) not_utf8; /* the offsets of characters that were guessed to be Latin-1 */
  VECTOR(Comment) comments;
  bool is_on_disk, is_sheet;
} SourceFile;

enum { STANDARD_FILE, MAIN_FILE };

typedef enum {
  NAMESPACE_SHARED,
  NAMESPACE_SKILL,
  NAMESPACE_STAT,
  NAMESPACE_TACTIC,
  NAMESPACE_ENCOUNTER,
  NAMESPACE_COUNT
} Namespace;

/* There is one for each spelling, so names compare as pointers and carry their own meanings. */
typedef struct Name {
  const char *text;
  const struct Keyword *keyword;
  bool is_doubtful; /* a line that did not parse may have declared it */
  struct Declaration *user[NAMESPACE_COUNT], *standard[NAMESPACE_COUNT];
  struct Variable *variable; /* the innermost in scope */
} Name;

typedef struct {
  Span span, fix;
  const char *warning; /* its name; NULL for an error */
  const char *message, *help, *replacement;
  const char *first_message; /* once other cells have had the same error, and `message` says so */
  int32_t sequence;
} Diagnostic;

typedef struct {
  Arena arena;
  VECTOR(SourceFile) files;
  int64_t source_bytes;
  Map names;
  VECTOR(Diagnostic *) diagnostics;
  int32_t error_count, echo_count; /* the echoes are among the errors, but have no diagnostic of their own */
  int32_t *trial_errors;           /* while this is set, errors are only counted there */
  const char *const *silenced;
  struct Notebook *notebook; /* NULL unless an editor asked for one */
} Session;

Name *intern(Session *session, const char *text, size_t length);
Name *intern_text(Session *session, const char *text);

static inline Span span_between(Span first, Span last) {
  return (Span){first.file, first.offset, (int32_t)greater(last.offset + last.length - first.offset, first.length)};
}
static inline Span span_after(Span span) { return (Span){span.file, span.offset + span.length, 0}; }
static inline Span span_before(Span span) { return (Span){span.file, span.offset, 0}; }
/* The source text on one line, shortened if it is long. */
const char *span_text(Session *session, Span span);

#endif
