/* JSON-RPC, the protocol's life cycle, and the table of methods. */
#include "base/memory.h"
#include "editor/format.h"
#include "editor/workspace.h"

#include <stdlib.h>
#include <string.h>

json_t *json_at(const json_t *object, const char *path) {
  for (;;) {
    const size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    if (!path[length]) return value;
    object = value;
    path += length + 1;
  }
}

static void send_message(LanguageService *service, json_t *message) {
  char *text =
      json_object_set_new(message, "jsonrpc", json_string("2.0")) == 0 ? json_dumps(message, JSON_COMPACT) : NULL;
  json_decref(message);
  if (!text) longjmp(service->escape, SK_ERROR_MEMORY);
  bytes_append(&service->scratch, &service->output, text, (int64_t)strlen(text));
  bytes_append(&service->scratch, &service->output, "\n", 1);
  free(text);
}

void notify(LanguageService *service, const char *method, json_t *parameters) {
  send_message(service, json_pack("{ss so}", "method", method, "params", parameters));
}

json_t *refuse_request(Request *request, ProtocolError error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  request->reason = arena_format_list(request->arena, format, arguments);
  va_end(arguments);
  request->error = error;
  return NULL;
}

/* The index of the first of `words` that the client lists, in its order of preference; or -1. */
static int32_t first_listed(const json_t *list, const char *const *words, int32_t count) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *listed = json_string_value(json_array_get(list, i));
    for (int32_t j = 0; listed && j < count; j++) {
      if (strcmp(listed, words[j]) == 0) return j;
    }
  }
  return -1;
}

static void add_folder(LanguageService *service, const json_t *uri) {
  const char *path = path_of_uri(&service->lasting, uri);
  if (path) PUSH(&service->lasting, service->folders, path);
}

static json_t *initialize(Request *request) {
  static const char *const units[] = {[COLUMNS_UTF16] = "utf-16", [COLUMNS_UTF8] = "utf-8", [COLUMNS_UTF32] = "utf-32"};
  static const char *const markdown[] = {"markdown"};
  LanguageService *service = request->service;
  if (service->state != SERVICE_NEW) return refuse_request(request, ERROR_INVALID_REQUEST, "it is initialized already");
  const json_t *client = json_at(request->parameters, "capabilities");
  const json_t *formats = json_at(client, "textDocument.hover.contentFormat");
  const json_t *folders = json_at(request->parameters, "workspaceFolders");
  service->state = SERVICE_RUNNING;
  service->unit =
      (ColumnUnit)greater(first_listed(json_at(client, "general.positionEncodings"), units, COUNT_OF(units)), 0);
  service->reads_markdown = !formats || first_listed(formats, markdown, 1) == 0;
  service->nests_symbols =
      json_is_true(json_at(client, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"));
  service->watches_files = json_is_true(json_at(client, "workspace.didChangeWatchedFiles.dynamicRegistration"));
  for (size_t i = 0; i < json_array_size(folders); i++) add_folder(service, json_at(json_array_get(folders, i), "uri"));
  if (service->folders.count == 0) add_folder(service, json_at(request->parameters, "rootUri"));
  search_workspace(service);

  enum { INCREMENTAL = 2 };
  json_t *capabilities =
      json_pack("{ss s{sb si sb} s{s[s]} s{s[s]} s{sb} s{so sb}}", "positionEncoding", units[service->unit],
                "textDocumentSync", "openClose", true, "change", INCREMENTAL, "save", true, "completionProvider",
                "triggerCharacters", ".", "codeActionProvider", "codeActionKinds", "quickfix", "renameProvider",
                "prepareProvider", true, "semanticTokensProvider", "legend", highlight_legend(), "full", true);
  static const char *const plain[] = {
      "hoverProvider",          "definitionProvider",        "referencesProvider",
      "documentSymbolProvider", "documentHighlightProvider", "documentFormattingProvider"};
  for (int32_t i = 0; i < COUNT_OF(plain); i++) json_object_set_new(capabilities, plain[i], json_true());
  return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name", "skirmish", "version",
                   SK_VERSION);
}

static json_t *ask_to_watch_files(Request *request) {
  if (!request->service->watches_files || !request->service->disk) return NULL;
  send_message(request->service,
               json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method", "client/registerCapability",
                         "params", "registrations", "id", "watch", "method", "workspace/didChangeWatchedFiles",
                         "registerOptions", "watchers", "globPattern", "**/*.{skill,csv,tsv}"));
  return NULL;
}

static json_t *note_changes_on_disk(Request *request) {
  enum { DELETED = 3 };
  const json_t *changes = json_at(request->parameters, "changes");
  for (size_t i = 0; i < json_array_size(changes); i++) {
    Document *document = document_named(request->service, json_at(json_array_get(changes, i), "uri"));
    if (!document) continue;
    document->was_found = json_integer_value(json_at(json_array_get(changes, i), "type")) != DELETED;
    if (!document->is_open) document_forget(request->service, document);
  }
  return NULL;
}

/* Not every client watches files, so a save is also the time to look at the disk again. */
static json_t *note_save(Request *request) {
  Document *document = document_named(request->service, json_at(request->parameters, "textDocument.uri"));
  if (!document) return NULL;
  request->service->is_unsettled = true;
  request->service->is_typing = false;
  drop_analyses(request->service, document);
  if (!request->service->watches_files) search_workspace(request->service);
  return NULL;
}

static json_t *shut_down(Request *request) {
  request->service->state = SERVICE_SHUT_DOWN;
  return NULL;
}

static const char *with_returns(Arena *arena, const char *text) {
  Bytes result = {0};
  for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
    bytes_append(arena, &result, text, end - text);
    bytes_append(arena, &result, "\r\n", 2);
  }
  bytes_append(arena, &result, text, (int64_t)strlen(text));
  return result.items;
}

/* One edit, from the first line that differs to the last, so that the cursor is disturbed as little as may be. */
static json_t *answer_formatting(Request *request) {
  Document *document = request->document;
  const Draft *draft = document_draft(document);
  const Text old = draft->text;
  const Text new = draft->has_errors ? (Text){NULL, 0} : format_draft(request->arena, draft);
  if (!new.bytes) return NULL;
  if (strcmp(old.bytes, new.bytes) == 0) return json_array();
  int32_t start = 0;
  int32_t kept = 0;
  for (int32_t at = 0; old.bytes[at] == new.bytes[at]; at++) start = old.bytes[at] == '\n' ? at + 1 : start;
  for (int32_t back = 1; back <= lesser(old.length, new.length) - start; back++) {
    if (old.bytes[old.length - back] != new.bytes[new.length - back]) break;
    if (old.bytes[old.length - back] == '\n') kept = back - 1;
  }
  const char *text = arena_copy_text(request->arena, new.bytes + start, (size_t)(new.length - kept - start));
  return json_pack("[o]", ruler_edit(document_ruler(request->service, document), start, old.length - kept - start,
                                     document->has_returns ? with_returns(request->arena, text) : text));
}

typedef enum { NOTIFICATION, ABOUT_NOTHING, ABOUT_DOCUMENT, ABOUT_POSITION } MethodKind;

typedef struct Method {
  const char *name;
  MethodKind kind;
  json_t *(*answer)(Request *request);
} Method;

static const Method methods[] = {
    {"initialize", ABOUT_NOTHING, initialize},
    {"initialized", NOTIFICATION, ask_to_watch_files},
    {"shutdown", ABOUT_NOTHING, shut_down},
    {"workspace/didChangeWatchedFiles", NOTIFICATION, note_changes_on_disk},
    {"textDocument/didOpen", NOTIFICATION, open_document},
    {"textDocument/didChange", NOTIFICATION, change_document},
    {"textDocument/didSave", NOTIFICATION, note_save},
    {"textDocument/didClose", NOTIFICATION, close_document},
    {"textDocument/codeAction", ABOUT_DOCUMENT, answer_code_actions},
    {"textDocument/completion", ABOUT_POSITION, answer_completion},
    {"textDocument/hover", ABOUT_POSITION, answer_hover},
    {"textDocument/definition", ABOUT_POSITION, answer_definition},
    {"textDocument/references", ABOUT_POSITION, answer_references},
    {"textDocument/documentHighlight", ABOUT_POSITION, answer_occurrences},
    {"textDocument/prepareRename", ABOUT_POSITION, answer_prepare_rename},
    {"textDocument/rename", ABOUT_POSITION, answer_rename},
    {"textDocument/documentSymbol", ABOUT_DOCUMENT, answer_outline},
    {"textDocument/formatting", ABOUT_DOCUMENT, answer_formatting},
    {"textDocument/semanticTokens/full", ABOUT_DOCUMENT, answer_highlighting},
};

static json_t *answer_about_document(Request *request, const Method *method) {
  const json_t *position = json_at(request->parameters, "position");
  Document *document = document_named(request->service, json_at(request->parameters, "textDocument.uri"));
  if (!document) return refuse_request(request, ERROR_INVALID_PARAMETERS, "it needs a `textDocument` with a `uri`");
  if (method->kind == ABOUT_POSITION &&
      !(json_is_integer(json_at(position, "line")) && json_is_integer(json_at(position, "character"))))
    return refuse_request(request, ERROR_INVALID_PARAMETERS, "it needs a `position` with a `line` and a `character`");
  if (!document->is_open || !document->is_script) return NULL;
  request->document = document;
  request->offset = ruler_offset(document_ruler(request->service, document), position);
  return method->answer(request);
}

/* Diagnostics that are due go out first. They wait only within a run of one notification, such as a burst of edits, and
 * for completion, which is wanted between two keystrokes. */
static void publish_before(LanguageService *service, const Method *method) {
  if (method->answer == answer_completion) return;
  if (method != service->latest_method) publish_problems(service);
  service->latest_method = method->kind == NOTIFICATION ? method : NULL;
}

static json_t *dispatch(Request *request, const char *name, bool is_notification) {
  LanguageService *service = request->service;
  if (strcmp(name, "exit") == 0) {
    service->state = service->state == SERVICE_SHUT_DOWN ? SERVICE_EXITED : SERVICE_ABANDONED;
    return NULL;
  }
  if (service->state == SERVICE_NEW && strcmp(name, "initialize") != 0)
    return refuse_request(request, ERROR_NOT_INITIALIZED, "`initialize` must come first");
  if (service->state > SERVICE_RUNNING) return refuse_request(request, ERROR_INVALID_REQUEST, "it has been shut down");
  for (const Method *method = methods; method < methods + COUNT_OF(methods); method++) {
    if (strcmp(method->name, name) != 0 || is_notification != (method->kind == NOTIFICATION)) continue;
    publish_before(service, method);
    return method->kind >= ABOUT_DOCUMENT ? answer_about_document(request, method) : method->answer(request);
  }
  return refuse_request(request, ERROR_UNKNOWN_METHOD, "there is no request named `%s`", name);
}

static void reply(const Request *request, json_t *id, json_t *result) {
  send_message(request->service, request->reason ? json_pack("{sO? s{si ss}}", "id", id, "error", "code",
                                                             request->error, "message", request->reason)
                                                 : json_pack("{sO so?}", "id", id, "result", result));
}

static void receive(LanguageService *service, const char *text, size_t size) {
  json_error_t problem;
  json_t *message = json_loadb(text, size, JSON_ALLOW_NUL | JSON_DECODE_ANY, &problem);
  json_t *id = json_at(message, "id");
  const char *method = json_string_value(json_at(message, "method"));
  Request request = {.service = service, .arena = &service->scratch, .parameters = json_at(message, "params")};
  if (!message) {
    reply(&request, NULL, refuse_request(&request, ERROR_PARSE, "this is not JSON, at byte %d", problem.position));
  } else if (method) {
    json_t *result = dispatch(&request, method, !id);
    if (id) reply(&request, id, result);
  } else if (!json_at(message, "result") && !json_at(message, "error")) {
    reply(&request, id, refuse_request(&request, ERROR_INVALID_REQUEST, "a request is an object with a `method`"));
  }
  json_decref(message);
}

/* Receives a message, or settles if there is none. */
static const char *take_turn(LanguageService *service, const char *message, size_t size) {
  arena_clear(&service->scratch);
  service->output = (Bytes){0};
  if (setjmp(service->escape)) return NULL;
  if (message) {
    receive(service, message, size);
  } else {
    publish_problems(service);
  }
  if (!service->is_unsettled) drop_analyses(service, NULL);
  return bytes_text(&service->output).bytes;
}

const char *language_service_receive(LanguageService *service, const char *message, size_t size) {
  return take_turn(service, message ? message : "", size);
}

const char *language_service_settle(LanguageService *service) { return take_turn(service, NULL, 0); }

ServiceState language_service_state(const LanguageService *service) { return service->state; }

LanguageService *language_service_new(const ServiceDisk *disk) {
  const sk_allocator allocator = sk_allocator_or_default(NULL);
  LanguageService *service = sk_allocate_zeroed(&allocator, sizeof *service);
  if (!service) return NULL;
  service->disk = disk;
  service->allocator = allocator;
  service->lasting = service->scratch = (Arena){.allocator = &service->allocator, .escape = &service->escape};
  return service;
}

void language_service_free(LanguageService *service) {
  if (!service) return;
  for (int32_t i = 0; i < service->analyses.count; i++) service->analyses.items[i]->is_shown = false;
  drop_analyses(service, NULL);
  for (int32_t i = 0; i < service->documents.count; i++) {
    json_decref(service->documents.items[i]->shown);
    arena_release(&service->documents.items[i]->arena);
  }
  const sk_allocator allocator = service->allocator;
  arena_release(&service->scratch);
  arena_release(&service->lasting);
  sk_release(&allocator, service);
}
