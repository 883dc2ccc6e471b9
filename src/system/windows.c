/* system.h for Windows. windows.manifest makes UTF-8 the process's code page, so arguments and the paths given to the
 * narrow functions are UTF-8 as they are everywhere else. */
#include "system/system.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static HANDLE handle_of(FILE *file) { return (HANDLE)_get_osfhandle(_fileno(file)); }

static bool failed(void) {
  const DWORD error = GetLastError();
  errno = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? ENOENT
          : error == ERROR_DISK_FULL                                     ? ENOSPC
          : error == ERROR_INVALID_NAME                                  ? EINVAL
                                                                         : EACCES;
  return false;
}

/* ---- The process ---- */

/* The temporary file that is open, and the console's code pages, which outlive the process. */
static _Atomic(const char *) unfinished;
static UINT earlier_input_page, earlier_output_page;

static void clean_up(void) {
  system_drop_temporary();
  fflush(stdout);
  SetConsoleCP(earlier_input_page);
  SetConsoleOutputCP(earlier_output_page);
}

/* Handlers run latest first, so this is reached only by an event that ends the command. */
static BOOL WINAPI clean_up_and_die(DWORD event) {
  (void)event;
  clean_up();
  return FALSE;
}

typedef struct {
  int (*command)(int count, char **words);
  int count;
  char **words;
  int status;
} Invocation;

static DWORD WINAPI run_invocation(void *context) {
  Invocation *invocation = context;
  invocation->status = invocation->command(invocation->count, invocation->words);
  return 0;
}

int system_run(int (*command)(int count, char **words), int count, char **words, size_t stack_size) {
  /* Bytecode goes through pipes, and a report has the same bytes on every platform. */
  FILE *const streams[] = {stdin, stdout, stderr};
  for (int32_t i = 0; i < 3; i++) {
    DWORD mode;
    if (!GetConsoleMode(handle_of(streams[i]), &mode))
      _setmode(_fileno(streams[i]), _O_BINARY);
    else if (streams[i] != stdin)
      SetConsoleMode(handle_of(streams[i]), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  earlier_input_page = GetConsoleCP();
  earlier_output_page = GetConsoleOutputCP();
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  atexit(clean_up);
  SetConsoleCtrlHandler(clean_up_and_die, TRUE);

  Invocation invocation = {command, count, words, 0};
  HANDLE thread = CreateThread(NULL, stack_size, run_invocation, &invocation, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread)
    WaitForSingleObject(thread, INFINITE);
  else
    run_invocation(&invocation);
  return invocation.status;
}

int32_t system_core_count(void) {
  SYSTEM_INFO facts;
  GetSystemInfo(&facts);
  return (int32_t)facts.dwNumberOfProcessors;
}

static void (*interrupt_handler)(int number);

static BOOL WINAPI pass_on_interrupt(DWORD event) {
  if (event == CTRL_C_EVENT) interrupt_handler(SIGINT);
  return event == CTRL_C_EVENT;
}

void system_catch_interrupt(void (*handler)(int number)) {
  const bool is_first = !interrupt_handler;
  interrupt_handler = handler;
  if (is_first) SetConsoleCtrlHandler(pass_on_interrupt, TRUE);
}

/* ---- Streams ---- */

/* isatty would also say so of NUL. */
bool system_is_terminal(FILE *file) {
  DWORD mode;
  return GetConsoleMode(handle_of(file), &mode);
}

int32_t system_terminal_columns(FILE *file) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  return GetConsoleScreenBufferInfo(handle_of(file), &screen) ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

bool system_examine_standard_input(DiskFacts *facts) {
  char path[4096];
  const DWORD length = GetFinalPathNameByHandleA(handle_of(stdin), path, sizeof path, 0);
  return length > 0 && length < sizeof path && disk_examine(path, facts);
}

/* The C library has no streams in memory. These are files that the system keeps in its cache and removes by itself.
 * Making one is slow, so they are used again. */
enum { MOST_SPARE_STREAMS = 8 };
static _Atomic(FILE *) spare_streams[MOST_SPARE_STREAMS];

FILE *system_open_memory(char **text, size_t *size) {
  *text = NULL;
  *size = 0;
  for (int32_t i = 0; i < MOST_SPARE_STREAMS; i++) {
    FILE *spare = atomic_exchange(&spare_streams[i], NULL);
    if (spare) return spare;
  }
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
  if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"sk", 0, path)) return NULL;
  return _wfopen(path, L"w+bTD");
}

bool system_close_memory(FILE *file, char **text, size_t *size) {
  const int64_t length = _ftelli64(file);
  if (length < 0 || ferror(file) || fseek(file, 0, SEEK_SET) != 0) return false;
  *size = (size_t)length;
  *text = calloc(*size + 1, 1);
  if (!*text || fread(*text, 1, *size, file) != *size) return false;
  rewind(file);
  for (int32_t i = 0; i < MOST_SPARE_STREAMS && file; i++) file = atomic_exchange(&spare_streams[i], file);
  return !file || fclose(file) == 0;
}

size_t system_from_utf16(const void *bytes, size_t size, char *text, size_t capacity) {
  wchar_t *units = size >= 2 && capacity <= INT_MAX ? malloc(size) : NULL;
  if (!units) return 0;
  memcpy(units, bytes, size);
  if (units[0] == 0xFFFE) _swab((char *)units, (char *)units, (int)size);
  const int length =
      WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units + 1, (int)size / 2 - 1, text, (int)capacity, NULL, NULL);
  free(units);
  return (size_t)length;
}

/* ---- Files ---- */

/* A junction counts. The placeholders of a synchronised folder, which are reparse points too, do not. */
bool system_is_link(const char *path) {
  WIN32_FIND_DATAA found;
  HANDLE search = FindFirstFileA(path, &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(found.dwReserved0);
}

size_t system_read_link(const char *path, char *target, size_t capacity) {
  (void)path, (void)target, (void)capacity;
  return 0;
}

/* Its permissions come from its folder. It is shared for deletion, so that it can be removed while it is open. */
int system_create_temporary(char *name, const char *destination) {
  (void)destination;
  char *const digits = name + strlen(name) - strlen("XXXXXX");
  HANDLE handle;
  DWORD number = GetCurrentProcessId() << 8;
  do {
    snprintf(digits, sizeof "XXXXXX", "%06lx", number++ & 0xFFFFFF);
    handle = CreateFileA(name, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
  } while (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS);
  if (handle == INVALID_HANDLE_VALUE) {
    failed();
    return -1;
  }
  unfinished = name;
  return _open_osfhandle((intptr_t)handle, _O_WRONLY);
}

bool system_synchronise(FILE *file) { return FlushFileBuffers(handle_of(file)) || failed(); }

bool system_keep_temporary(const char *destination) {
  if (!MoveFileExA(unfinished, destination, MOVEFILE_REPLACE_EXISTING)) return failed();
  unfinished = NULL;
  return true;
}

void system_drop_temporary(void) {
  const char *path = atomic_exchange(&unfinished, NULL);
  if (path) DeleteFileA(path);
}
#endif
