/* Fuzzes the language service. The input is opened as a script, or as two if it has a form feed, and is asked about and
 * edited at places that its hash chooses. A line that starts with `{"` is also sent as a message. */
#include "target.h"

#include "editor/service.h"
#include "report/formats/json.h"

#include <stdlib.h>
#include <string.h>

enum { PLACES = 3 };

static const char main_uri[] = "file:///main.skill";

/* Every message must be JSON-RPC. Gives the number of them that are answers. */
static int32_t count_answers(const char *lines) {
  REQUIRE(lines);
  int32_t answers = 0;
  for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
    json_t *message = json_loadb(lines, (size_t)(end - lines), JSON_ALLOW_NUL, NULL);
    const bool is_answer = json_object_get(message, "result") || json_object_get(message, "error");
    REQUIRE(json_object_get(message, "jsonrpc") && is_answer == !json_object_get(message, "method"));
    answers += is_answer;
    json_decref(message);
  }
  REQUIRE(!*lines);
  return answers;
}

static void post(LanguageService *service, bool is_request, const char *method, json_t *parameters) {
  json_t *message =
      json_pack("{ss so so*}", "method", method, "params", parameters, "id", is_request ? json_integer(1) : NULL);
  char *text = must_exist(json_dumps(message, 0));
  REQUIRE(count_answers(language_service_receive(service, text, strlen(text))) == is_request);
  json_decref(message);
  free(text);
}

static void open_text(LanguageService *service, const char *uri, const char *text, size_t size) {
  post(service, false, "textDocument/didOpen",
       json_pack("{s{ss so}}", "textDocument", "uri", uri, "text", json_text_of(text, size)));
}

static json_t *position_at(const char *text, size_t offset) {
  int line = 0;
  int column = 0;
  for (size_t i = 0; i < offset; i++) {
    line += text[i] == '\n';
    column = text[i] == '\n' ? 0 : column + 1;
  }
  return json_pack("{si si}", "line", line, "character", column);
}

static void ask(LanguageService *service, const char *name, json_t *position) {
  char *method = format_text("textDocument/%s", name);
  post(service, true, method,
       json_pack("{s{ss} sO s{sO sO} ss}", "textDocument", "uri", main_uri, "position", position, "range", "start",
                 position, "end", position, "newName", "a"));
  free(method);
}

static void work_at(LanguageService *service, const char *text, size_t size, uint64_t choice) {
  static const char *const questions[] = {"completion",        "hover",         "definition", "references",
                                          "documentHighlight", "prepareRename", "rename",     "codeAction"};
  static const char *const of_the_whole[PLACES] = {"documentSymbol", "formatting", "semanticTokens/full"};
  const size_t offset = (size_t)(choice % (size + 1));
  json_t *position = position_at(text, offset);
  for (int32_t i = 0; i < COUNT_OF(questions); i++) ask(service, questions[i], position);
  ask(service, of_the_whole[(choice >> 32) % PLACES], position);
  const size_t end = offset + (size_t)(choice >> 40) % 8;
  post(service, false, "textDocument/didChange",
       json_pack("{s{ss} s[{s{so so} ss}]}", "textDocument", "uri", main_uri, "contentChanges", "range", "start",
                 position, "end", position_at(text, end < size ? end : size), "text", " "));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const char *const encodings[] = {"utf-16", "utf-8", "utf-32"};
  const char *text = (const char *)bytes;
  const char *second = memchr(text, '\f', size);
  const size_t first_size = second ? (size_t)(second - text) : size;
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash_step(hash, bytes[i]);

  LanguageService *service = must_exist(language_service_new(NULL));
  post(service, true, "initialize",
       json_pack("{s{s{s[s]} s{s{sb}}}}", "capabilities", "general", "positionEncodings", encodings[size % 3],
                 "textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport", size % 2 == 0));
  open_text(service, main_uri, text, first_size);
  if (second) open_text(service, "file:///other.skill", second + 1, size - first_size - 1);
  for (int32_t i = 0; i < PLACES; i++) work_at(service, text, first_size, hash = hash_step(hash, 1));
  for (size_t start = 0, end; start < size; start = end + 1) {
    for (end = start; end < size && text[end] != '\n';) end++;
    if (end - start > 2 && memcmp(text + start, "{\"", 2) == 0)
      REQUIRE(count_answers(language_service_receive(service, text + start, end - start)) <= 1);
  }
  REQUIRE(count_answers(language_service_settle(service)) == 0);
  language_service_free(service);
  return 0;
}
