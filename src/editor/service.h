/* The language service: the Language Server Protocol as a function from one JSON-RPC message to the messages that
 * answer it. It does no I/O, starts no thread and has no globals. It needs src/editor, the compiler and Jansson, and as
 * much stack as the compiler does.
 *
 *   LanguageService *service = language_service_new(NULL);
 *   const char *replies = language_service_receive(service, message, strlen(message));
 *   const char *diagnostics = language_service_settle(service);
 *
 * Both give whole messages, each on one line that ends with a line feed, or "" if there are none, or NULL if memory ran
 * out. The text lasts until the next call. Messages have no `Content-Length` header.
 *
 * A client sends `initialize`, and then `textDocument/didOpen` for each file. With no disk, as in a browser, that is
 * the only way for an `import` to find one: give them URIs such as file:///duel.skill, and spreadsheets the language
 * "csv". docs/editors.md lists the requests. Columns are UTF-16 units, as in JavaScript, unless the client offers
 * another encoding. Highlighting comes from `textDocument/semanticTokens/full`. */
#ifndef SKIRMISH_EDITOR_SERVICE_H
#define SKIRMISH_EDITOR_SERVICE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct LanguageService LanguageService;

/* For files that the client has not opened. A service that has one also lets the compiler read imports from the disk.
 */
typedef struct {
  /* NULL if it cannot be read. The bytes must last until the next call. */
  const char *(*read)(const char *path, size_t *size, void *context);
  /* Calls language_service_notice for each script in a folder and those under it. */
  void (*search)(const char *folder, LanguageService *service, void *context);
  /* The path of a file that holds this text, for an editor to show; or NULL. */
  const char *(*keep_standard_rules)(const char *text, void *context);
  void *context;
} ServiceDisk;

/* `disk` may be NULL, and must otherwise outlive the service. NULL if memory ran out. */
LanguageService *language_service_new(const ServiceDisk *disk);
void language_service_free(LanguageService *service);

const char *language_service_receive(LanguageService *service, const char *message, size_t size);
/* Checks what has changed and publishes its diagnostics. Call it whenever no message is waiting, so that a burst of
 * edits is checked once. */
const char *language_service_settle(LanguageService *service);
void language_service_notice(LanguageService *service, const char *path);

typedef enum { SERVICE_NEW, SERVICE_RUNNING, SERVICE_SHUT_DOWN, SERVICE_EXITED, SERVICE_ABANDONED } ServiceState;

/* After `exit` it is SERVICE_EXITED, or SERVICE_ABANDONED if no `shutdown` came first. */
ServiceState language_service_state(const LanguageService *service);

#endif
