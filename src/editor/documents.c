/* Files by path and by URI, and the text of those that the client has open. */
#include "editor/workspace.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char file_scheme[] = "file://";
static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool starts_with_drive(const char *path) { return isalpha((uint8_t)path[0]) && path[1] == ':'; }

/* Any other sort of URI, such as that of a file with no name yet, is its own path. */
const char *path_of_uri(Arena *arena, const json_t *uri) {
  const char *text = json_string_value(uri);
  if (!text) return NULL;
  if (strncmp(text, file_scheme, strlen(file_scheme)) != 0) return arena_copy_text(arena, text, strlen(text));
  text += strlen(file_scheme);
  char *path = arena_allocate(arena, strlen(text) + 1);
  for (char *end = path; *text; end++) {
    const bool is_escape = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
    *end = (char)(is_escape ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : *text);
    text += is_escape ? 3 : 1;
  }
  return path + (path[0] == '/' && starts_with_drive(path + 1));
}

static const char *uri_of_path(Arena *arena, const char *path) {
  Bytes uri = {0};
  bytes_print(arena, &uri, "%s%s", file_scheme, path[0] == '/' ? "" : "/");
  for (const char *at = path; *at; at++) {
    if ((uint8_t)*at < 0x80 && (isalnum((uint8_t)*at) || strchr("/-._~", *at))) {
      bytes_append(arena, &uri, at, 1);
    } else {
      bytes_print(arena, &uri, "%%%02X", (uint8_t)*at);
    }
  }
  return uri.items;
}

static bool has_script_ending(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && strcmp(dot, ".skill") == 0;
}

Document *document_at(LanguageService *service, const char *path) {
  path = files_resolve(&service->scratch, "", path);
  MapEntry *entry = map_entry(&service->lasting, &service->by_path, path, strlen(path));
  if (entry->pointer) return entry->pointer;
  Document *document = entry->pointer = NEW(&service->lasting, Document);
  *document = (Document){.path = entry->key,
                         .uri = uri_of_path(&service->lasting, path),
                         .is_script = has_script_ending(path),
                         .arena = {.allocator = &service->allocator, .escape = &service->escape}};
  return PUSH(&service->lasting, service->documents, document);
}

Document *document_named(LanguageService *service, const json_t *uri) {
  const char *path = path_of_uri(&service->scratch, uri);
  return path ? document_at(service, path) : NULL;
}

void language_service_notice(LanguageService *service, const char *path) {
  document_at(service, path)->was_found = true;
}

void document_forget(LanguageService *service, Document *document) {
  drop_analyses(service, document);
  arena_release(&document->arena);
  document->text = (Text){"", 0};
  document->draft = NULL;
  document->ruler = NULL;
  document->imports = (Documents){0};
  document->knows_imports = false;
  service->is_unsettled = true;
}

/* The compiler drops a byte-order mark, which would shift the columns of a client that counts it. It drops only one. */
Text document_source(Arena *arena, Text text) {
  if (strncmp(text.bytes, byte_order_mark, strlen(byte_order_mark)) != 0) return text;
  Bytes source = {0};
  bytes_print(arena, &source, "%s", byte_order_mark);
  bytes_append(arena, &source, text.bytes, text.length);
  return bytes_text(&source);
}

const Draft *document_draft(Document *document) {
  if (document->draft) return document->draft;
  const Text source = document_source(&document->arena, document->text);
  return document->draft = draft_read(&document->arena, document->path, source.bytes, (size_t)source.length);
}

Ruler *document_ruler(const LanguageService *service, Document *document) {
  if (!document->ruler) document->ruler = ruler_make(&document->arena, document_draft(document)->text, service->unit);
  return document->ruler;
}

static void append_with_line_feeds(Arena *arena, Bytes *bytes, Document *document, const json_t *string) {
  const char *text = json_string_value(string);
  const char *end = text + json_string_length(string);
  for (const char *stop; (stop = memchr(text, '\r', (size_t)(end - text))); text = stop + 1 + (stop[1] == '\n')) {
    bytes_append(arena, bytes, text, stop - text);
    bytes_append(arena, bytes, "\n", 1);
    document->has_returns = true;
  }
  bytes_append(arena, bytes, text, end - text);
}

/* A change with no range replaces the whole text. */
static void apply_change(Request *request, Document *document, const json_t *change) {
  const json_t *range = json_at(change, "range");
  const Text old = document->text;
  if (!json_is_string(json_at(change, "text"))) return;
  /* One message may hold thousands of changes, so each text is freed as the next is made. */
  Arena arena = {.allocator = document->arena.allocator, .escape = document->arena.escape};
  int32_t start = 0;
  int32_t end = old.length;
  if (json_is_object(range)) {
    const Ruler *ruler = ruler_make(&document->arena, old, request->service->unit);
    start = ruler_offset(ruler, json_at(range, "start"));
    end = (int32_t)greater(ruler_offset(ruler, json_at(range, "end")), start);
  } else {
    document->has_returns = false;
  }
  Bytes text = {0};
  RESERVE(&arena, text, old.length - (end - start) + (int64_t)json_string_length(json_at(change, "text")) + 1);
  bytes_append(&arena, &text, old.bytes, start);
  append_with_line_feeds(&arena, &text, document, json_at(change, "text"));
  bytes_append(&arena, &text, old.bytes + end, old.length - end);
  document_forget(request->service, document);
  document->arena = arena;
  document->text = bytes_text(&text);
}

static void note_version(const Request *request, Document *document) {
  document->version = json_integer_value(json_at(request->parameters, "textDocument.version"));
  document->is_changed = request->service->is_unsettled = true;
}

json_t *open_document(Request *request) {
  const json_t *item = json_at(request->parameters, "textDocument");
  Document *document = document_named(request->service, json_at(item, "uri"));
  if (!document) return NULL;
  const char *uri = json_string_value(json_at(item, "uri"));
  const char *language = json_string_value(json_at(item, "languageId"));
  /* A client knows a file only by its own spelling of the URI. */
  if (strcmp(uri, document->uri) != 0) document->uri = arena_copy_text(&request->service->lasting, uri, strlen(uri));
  document->is_script |= language && strcmp(language, "skirmish") == 0;
  document->is_open = true;
  request->service->is_typing = false;
  document_forget(request->service, document);
  apply_change(request, document, item);
  note_version(request, document);
  return NULL;
}

json_t *change_document(Request *request) {
  Document *document = document_named(request->service, json_at(request->parameters, "textDocument.uri"));
  const json_t *changes = json_at(request->parameters, "contentChanges");
  if (!document || !document->is_open) return NULL;
  for (size_t i = 0; i < json_array_size(changes); i++) apply_change(request, document, json_array_get(changes, i));
  request->service->is_typing = true;
  note_version(request, document);
  return NULL;
}

json_t *close_document(Request *request) {
  Document *document = document_named(request->service, json_at(request->parameters, "textDocument.uri"));
  if (!document || !document->is_open) return NULL;
  document->is_open = false;
  document->is_changed = true;
  document_forget(request->service, document);
  return NULL;
}
