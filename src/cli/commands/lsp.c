/* skirmish lsp: carries messages between standard input and output and the language service, and lends it the disk. */
#include "cli/commands/commands.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/limits.h"
#include "editor/service.h"
#include "report/formats/json.h"
#include "system/system.h"

enum {
  READ_SIZE = 64 << 10,
  LONGEST_HEADER = 1024,
  /* Escapes make a script longer in JSON. */
  LONGEST_MESSAGE = 4 * MAX_SOURCE_BYTES,
  /* A workspace may be a whole home folder. */
  MOST_ENTRIES_SEARCHED = 50000,
  DEEPEST_FOLDER = 32
};

/* ---- The disk ---- */

typedef struct {
  char *bytes;          /* of the file that was read last */
  char *standard_rules; /* the path of a temporary copy */
} Loans;

static const char *read_file(const char *path, size_t *size, void *context) {
  Loans *loans = context;
  DiskFacts facts;
  if (!disk_examine(path, &facts) || facts.kind != DISK_FILE || facts.size > MAX_SOURCE_BYTES) return NULL;
  free(loans->bytes);
  loans->bytes = must_allocate((size_t)facts.size, 1);
  const int64_t count = disk_read(path, loans->bytes, facts.size);
  *size = (size_t)greater(count, 0);
  return count < 0 ? NULL : loans->bytes;
}

typedef struct {
  LanguageService *service;
  json_t *seen; /* folders, by identity, since links may lead in a circle */
  int32_t entries;
} Search;

static bool is_new_folder(Search *search, const char *path) {
  DiskFacts facts;
  if (!disk_examine(path, &facts) || facts.kind != DISK_DIRECTORY) return false;
  char *identity = format_text("%llu %llu", (unsigned long long)facts.volume, (unsigned long long)facts.number);
  const bool is_new = !json_object_get(search->seen, identity);
  json_put(search->seen, identity, json_true());
  free(identity);
  return is_new;
}

static void search_folder(Search *search, const char *path, int32_t depth) {
  DIR *folder = depth < DEEPEST_FOLDER && is_new_folder(search, path) ? opendir(path) : NULL;
  if (!folder) return;
  for (const struct dirent *entry; search->entries++ < MOST_ENTRIES_SEARCHED && (entry = readdir(folder));) {
    if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0) continue;
    char *inner = format_text("%s/%s", path, entry->d_name);
    const char *dot = strrchr(entry->d_name, '.');
    if (dot && strcmp(dot, ".skill") == 0) language_service_notice(search->service, inner);
    search_folder(search, inner, depth + 1);
    free(inner);
  }
  closedir(folder);
}

static void search_for_scripts(const char *folder, LanguageService *service, void *context) {
  (void)context;
  Search search = {service, must_exist(json_object()), 0};
  search_folder(&search, folder, 0);
  json_decref(search.seen);
}

/* An installed std.skill may be missing, or of another version than the one built in. */
static const char *keep_standard_rules(const char *text, void *context) {
  Loans *loans = context;
  const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP");
  char *path = format_text("%s/std-%d.skill", folder ? folder : "/tmp", (int)getpid());
  FILE *file = fopen(path, "wbx");
  if (!file) {
    free(path);
    return NULL;
  }
  loans->standard_rules = path;
  const bool is_written = fputs(text, file) >= 0;
  return fclose(file) == 0 && is_written ? path : NULL;
}

/* ---- Messages ---- */

/* Not a FILE, which cannot tell whether more has come already. */
typedef struct {
  char *bytes;
  size_t start, end, capacity;
} Inbox;

/* Waits until so many bytes are there. False at the end of the input. */
static bool await_bytes(Inbox *inbox, size_t count) {
  while (inbox->end - inbox->start < count) {
    if (inbox->start > 0) memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end - inbox->start);
    inbox->end -= inbox->start;
    inbox->start = 0;
    inbox->bytes = must_grow(inbox->bytes, inbox->end + READ_SIZE, &inbox->capacity, 1);
    const int64_t got = read(STDIN_FILENO, inbox->bytes + inbox->end, READ_SIZE);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    inbox->end += (size_t)greater(got, 0);
  }
  return true;
}

enum { INPUT_ENDED = -1, BAD_HEADER = -2 };

/* Reads up to the blank line, and gives the Content-Length. */
static int64_t read_header(Inbox *inbox) {
  static const char key[] = "Content-Length:";
  char line[LONGEST_HEADER + 1];
  int64_t size = BAD_HEADER;
  for (size_t length = 0; length < LONGEST_HEADER;) {
    if (!await_bytes(inbox, 1)) return INPUT_ENDED;
    const char byte = inbox->bytes[inbox->start++];
    if (byte != '\n' && byte != '\r') line[length++] = byte;
    if (byte != '\n') continue;
    if (length == 0) return size;
    line[length] = '\0';
    length = 0;
    if (!strchr(line, ':') || line[0] == '{') return BAD_HEADER;
    if (strncasecmp(line, key, strlen(key)) != 0) continue;
    char *end;
    size = strtoll(line + strlen(key), &end, 10);
    if (size < 0 || end == line + strlen(key) || end[strspn(end, " \t")]) return BAD_HEADER;
  }
  return BAD_HEADER;
}

static void send_messages(const char *lines) {
  if (!lines) out_of_memory();
  for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
    printf("Content-Length: %d\r\n\r\n", (int)(end - lines));
    fwrite(lines, 1, (size_t)(end - lines), stdout);
  }
  fflush(stdout);
}

static ExitStatus serve(const Options *options, LanguageService *service, Inbox *inbox) {
  while (language_service_state(service) < SERVICE_EXITED && !ferror(stdout)) {
    if (inbox->start == inbox->end) send_messages(language_service_settle(service));
    const int64_t size = read_header(inbox);
    if (size == BAD_HEADER)
      return fail(options, STATUS_BAD_INPUT, "a message must start with `Content-Length: N` and a blank line");
    if (size > LONGEST_MESSAGE)
      return fail(options, STATUS_BAD_INPUT, "a message is past the limit of %d MiB", LONGEST_MESSAGE >> 20);
    if (size == INPUT_ENDED || !await_bytes(inbox, (size_t)size)) break;
    send_messages(language_service_receive(service, inbox->bytes + inbox->start, (size_t)size));
    inbox->start += (size_t)size;
  }
  /* The protocol asks for 1 unless `shutdown` came first. */
  const ServiceState state = language_service_state(service);
  return state == SERVICE_EXITED || state == SERVICE_SHUT_DOWN ? STATUS_OK : STATUS_BAD_INPUT;
}

ExitStatus command_lsp(const Options *options) {
  if (system_is_terminal(stdin) && !options->quiet)
    terminal_print(&options->err, STYLE_DIM, "This is a language server, for an editor to start. Ctrl-D ends it.\n");
  Loans loans = {0};
  const ServiceDisk disk = {read_file, search_for_scripts, keep_standard_rules, &loans};
  LanguageService *service = must_exist(language_service_new(&disk));
  Inbox inbox = {must_allocate(READ_SIZE, 1), .capacity = READ_SIZE};
  const ExitStatus status = serve(options, service, &inbox);
  language_service_free(service);
  if (loans.standard_rules) remove(loans.standard_rules);
  free(loans.standard_rules);
  free(loans.bytes);
  free(inbox.bytes);
  return status;
}
