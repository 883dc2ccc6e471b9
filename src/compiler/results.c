/* Reading a finished compilation. */
#include "base/memory.h"
#include "compiler/compilation.h"
#include "syntax/diagnostics.h"

#include <stdlib.h>
#include <string.h>

/* Diagnostics come in order, so finding their lines need not start from the top each time. */
typedef struct {
  int32_t file, line, line_start;
} Cursor;

static void locate(const char *text, int32_t offset, Cursor *cursor, int32_t *line, int32_t *column) {
  if (offset < cursor->line_start) *cursor = (Cursor){cursor->file, 1, 0};
  for (const char *end; (end = memchr(text + cursor->line_start, '\n', (size_t)(offset - cursor->line_start)));
       cursor->line++) {
    cursor->line_start = (int32_t)(end + 1 - text);
  }
  *line = cursor->line;
  *column = 1;
  for (int32_t at = cursor->line_start; at < offset; at++) *column += !is_utf8_continuation(text[at]);
}

static sk_span publish_span(const Session *session, Span span, const char *main_file, Cursor *cursor) {
  if (span.file < 0) return (sk_span){.file = main_file, .text = ""};
  const SourceFile *file = &session->files.items[span.file];
  sk_span result = {.file = file->shown, .offset = span.offset, .length = span.length};
  if (cursor->file != span.file) *cursor = (Cursor){span.file, 1, 0};
  locate(file->text.bytes, span.offset, cursor, &result.line, &result.column);
  result.text = file->text.bytes + cursor->line_start;
  Cursor end = *cursor;
  locate(file->text.bytes, span.offset + span.length, &end, &result.end_line, &result.end_column);
  return result;
}

static int by_place(const void *left, const void *right) {
  const Diagnostic *first = *(const Diagnostic *const *)left;
  const Diagnostic *second = *(const Diagnostic *const *)right;
  if (first->span.file != second->span.file) return first->span.file - second->span.file;
  return first->span.offset != second->span.offset ? first->span.offset - second->span.offset
                                                   : first->sequence - second->sequence;
}

void publish_diagnostics(sk_compilation *compilation) {
  Session *session = &compilation->session;
  const int32_t count = session->diagnostics.count;
  Cursor cursor = {-1, 1, 0};
  if (count > 1) qsort((void *)session->diagnostics.items, (size_t)count, sizeof(Diagnostic *), by_place);
  compilation->diagnostics = NEW_ARRAY(&session->arena, sk_diagnostic, count);
  for (int32_t i = 0; i < count; i++) {
    const Diagnostic *from = session->diagnostics.items[i];
    const char *main_file = session->files.count > MAIN_FILE ? session->files.items[MAIN_FILE].shown : "";
    sk_diagnostic *to = &compilation->diagnostics[i];
    *to = (sk_diagnostic){.severity = from->warning ? SK_SEVERITY_WARNING : SK_SEVERITY_ERROR,
                          .name = from->warning ? from->warning : "",
                          .message = from->message,
                          .help = from->help ? from->help : "",
                          .replacement = from->replacement};
    to->span = publish_span(session, from->span, main_file, &cursor);
    to->fix = publish_span(session, from->fix, main_file, &cursor);
    if (!from->warning && is_index(from->span.file - compilation->first_setting, compilation->setting_count))
      compilation->verdict = SK_ERROR_ARGUMENT;
  }
}

void sk_compilation_free(sk_compilation *compilation) {
  if (!compilation) return;
  const sk_allocator allocator = compilation->allocator;
  arena_release(&compilation->session.arena);
  arena_release(&compilation->workspace.stage);
  arena_release(&compilation->workspace.function);
  sk_release(&allocator, compilation->bytecode);
  sk_release(&allocator, compilation);
}

const void *sk_compilation_bytecode(const sk_compilation *compilation, size_t *size) {
  if (size) *size = compilation->size;
  return compilation->bytecode;
}

int32_t sk_diagnostic_count(const sk_compilation *compilation) { return compilation->session.diagnostics.count; }

const sk_diagnostic *sk_diagnostic_get(const sk_compilation *compilation, int32_t index) {
  return is_index(index, sk_diagnostic_count(compilation)) ? &compilation->diagnostics[index] : NULL;
}

const Model *compilation_model(const sk_compilation *compilation) {
  return compilation->bytecode ? compilation->model : NULL;
}

const Notebook *compilation_notebook(const sk_compilation *compilation) { return compilation->session.notebook; }

const char *compilation_path(const sk_compilation *compilation, int32_t index) {
  for (int32_t i = 0; i < compilation->session.files.count; i++) {
    const SourceFile *file = &compilation->session.files.items[i];
    if (file->is_on_disk && index-- == 0) return file->path;
  }
  return NULL;
}

const char *compiler_warning_name(int32_t index) {
  return is_index(index, WARNING_COUNT) ? warning_name((Warning)index) : NULL;
}
