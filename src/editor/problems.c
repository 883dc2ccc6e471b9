/* The compiler's diagnostics, and their fixes as code actions. */
#include "editor/workspace.h"
#include "syntax/diagnostics.h"

#include <string.h>

/* The protocol's numbers. */
typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION } Severity;

static Severity severity_of(const Diagnostic *diagnostic) {
  if (!diagnostic->warning) return SEVERITY_ERROR;
  return is_advice(diagnostic->warning) ? SEVERITY_INFORMATION : SEVERITY_WARNING;
}

/* One that has no place in the user's files, such as a clash that an `override` causes, goes at the top. */
static Span place_of(const Diagnostic *diagnostic) {
  return diagnostic->span.file >= MAIN_FILE ? diagnostic->span : (Span){MAIN_FILE, 0, 0};
}

static json_t *diagnostic_json(LanguageService *service, Analysis *analysis, const Diagnostic *diagnostic) {
  const Span span = place_of(diagnostic);
  const char *message = arena_format(
      &service->scratch, "%s%s%s%s", diagnostic->span.file == STANDARD_FILE ? "in the standard rules: " : "",
      diagnostic->message, diagnostic->help ? "\n" : "", diagnostic->help ? diagnostic->help : "");
  return json_pack("{so si ss ss* ss}", "range",
                   ruler_range(analysis_ruler(service, analysis, span.file), span.offset, span.length), "severity",
                   severity_of(diagnostic), "source", "skirmish", "code", diagnostic->warning, "message", message);
}

/* A file that two programs import has its faults found twice. */
static void add_once(json_t *array, json_t *value) {
  bool is_new = true;
  for (size_t i = 0; i < json_array_size(array); i++) is_new &= !json_equal(json_array_get(array, i), value);
  if (is_new) json_array_append(array, value);
  json_decref(value);
}

static void gather_problems(LanguageService *service, Analysis *analysis) {
  if (analysis->is_shown) return;
  analysis->is_shown = true;
  for (int32_t i = 0; i < analysis->session->diagnostics.count; i++) {
    const Diagnostic *diagnostic = analysis->session->diagnostics.items[i];
    Document *document = analysis->documents[place_of(diagnostic).file];
    if (!document->found) document->found = json_array();
    add_once(document->found, diagnostic_json(service, analysis, diagnostic));
  }
}

static void publish(LanguageService *service, Document *document) {
  const bool is_same = document->found ? json_equal(document->found, document->shown) : !document->shown;
  json_decref(document->shown);
  document->shown = document->found;
  document->found = NULL;
  if (is_same && !document->is_changed) return;
  document->is_changed = false;
  notify(service, "textDocument/publishDiagnostics",
         json_pack("{ss so* so}", "uri", document->uri, "version",
                   document->is_open ? json_integer(document->version) : NULL, "diagnostics",
                   document->shown ? json_incref(document->shown) : json_array()));
}

void publish_problems(LanguageService *service) {
  if (!service->is_unsettled || service->state != SERVICE_RUNNING) return;
  service->is_unsettled = false;
  for (int32_t i = 0; i < service->analyses.count; i++) service->analyses.items[i]->is_shown = false;
  for (int32_t i = 0; i < service->documents.count; i++) {
    Document *document = service->documents.items[i];
    if (document->is_open && document->is_script && document != service->standard_rules)
      gather_problems(service, analyse(service, root_of(service, document)));
  }
  for (int32_t i = 0; i < service->documents.count; i++) publish(service, service->documents.items[i]);
}

static const char *title_of_fix(Arena *arena, const Analysis *analysis, const Diagnostic *diagnostic) {
  const char *old = analysis_text(arena, analysis, diagnostic->fix);
  const char *new = diagnostic->replacement + strspn(diagnostic->replacement, " \n");
  if (!*new) return arena_format(arena, "Remove `%s`", old);
  return arena_format(arena, *old ? "Change to `%s`" : "Add `%s`", new);
}

/* Any place on the lines of a diagnostic will do, since a cursor is seldom on the very word. */
json_t *answer_code_actions(Request *request) {
  LanguageService *service = request->service;
  Analysis *analysis = analyse(service, root_of(service, request->document));
  const int32_t file = analysis_file(analysis, request->document);
  const json_int_t first = json_integer_value(json_at(request->parameters, "range.start.line"));
  const json_int_t last = json_integer_value(json_at(request->parameters, "range.end.line"));
  json_t *actions = json_array();
  for (int32_t i = 0; i < analysis->session->diagnostics.count && file >= 0; i++) {
    const Diagnostic *diagnostic = analysis->session->diagnostics.items[i];
    const Span fix = diagnostic->fix;
    if (!diagnostic->replacement || diagnostic->span.file != file || fix.file < MAIN_FILE) continue;
    Ruler *ruler = analysis_ruler(service, analysis, file);
    if (ruler_position(ruler, diagnostic->span.offset).line > last ||
        ruler_position(ruler, span_after(diagnostic->span).offset).line < first)
      continue;
    json_t *edit =
        ruler_edit(analysis_ruler(service, analysis, fix.file), fix.offset, fix.length, diagnostic->replacement);
    json_array_append_new(actions,
                          json_pack("{ss ss sb s[o] s{s{s[o]}}}", "title",
                                    title_of_fix(request->arena, analysis, diagnostic), "kind", "quickfix",
                                    "isPreferred", true, "diagnostics", diagnostic_json(service, analysis, diagnostic),
                                    "edit", "changes", analysis->documents[fix.file]->uri, edit));
  }
  return actions;
}
