/* Each run compiles under names of its own, and renames the result into place, so runs need no lock. A library ends
 * with a hash of itself, since loading one that a crash has cut short would kill the process. */
#include "native/cache.h"

#include "system/system.h"
#include "vm/native.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

enum { FOLDER_SIZE = 1024, PATH_SIZE = FOLDER_SIZE + 300, COMMAND_SIZE = 2048, KEPT_SECONDS = 30 * 24 * 60 * 60 };

static const char PREFIX[] = "native-";

static bool find_folder(char folder[FOLDER_SIZE], char problem[PROBLEM_SIZE]) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  const bool has_cache = cache && disk_is_absolute(cache);
  if ((!has_cache && !(home && disk_is_absolute(home))) ||
      snprintf(folder, FOLDER_SIZE, "%s%s/skirmish", has_cache ? cache : home, has_cache ? "" : "/.cache") >=
          FOLDER_SIZE) {
    snprintf(problem, PROBLEM_SIZE, "neither XDG_CACHE_HOME nor HOME names a folder for its cache");
    return false;
  }
  if (system_make_own_folder(folder)) return true;
  snprintf(problem, PROBLEM_SIZE, "cannot use %s: %s", folder,
           errno == EPERM ? "it must be yours, and writable by nobody else" : strerror(errno));
  return false;
}

/* The compiler and its options, with spaces between. Newer instructions save a tenth of the time. */
static void compiler_command(char command[COMMAND_SIZE]) {
  const char *chosen = getenv("SKIRMISH_CC"), *extensions = "";
#if defined(__x86_64__) && HAS_EXTENSIONS && !defined(_WIN32)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) extensions = "-mavx2 -mbmi -mbmi2 -mpopcnt";
#endif
  snprintf(
      command, COMMAND_SIZE,
      "%.*s -std=gnu11 -O2 -fpeel-loops --param=early-inlining-insns=20 -fno-tree-slp-vectorize %s -fPIC -shared -pipe",
      COMMAND_SIZE / 2, chosen && chosen[strspn(chosen, " ")] ? chosen : "cc", extensions);
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, bytes + i, size - i < sizeof word ? size - i : sizeof word);
    hash = hash_step(hash, word);
  }
  return hash_step(hash, size);
}

/* Hashes all of a file but its last `spared` bytes, which go in `*end`. False if it cannot be read. */
static bool hash_file(const char *path, size_t spared, uint64_t *hash, uint64_t *end) {
  DiskFacts facts;
  if (!disk_examine(path, &facts) || facts.kind != DISK_FILE || facts.size <= (int64_t)spared) return false;
  char *bytes = malloc((size_t)facts.size);
  const bool is_read = bytes && disk_read(path, bytes, facts.size) == facts.size;
  if (is_read) *hash = hash_bytes(0, bytes, (size_t)facts.size - spared);
  if (is_read) memcpy(end, bytes + facts.size - spared, spared);
  free(bytes);
  return is_read;
}

static bool is_whole(const char *path) {
  uint64_t hash = 0, seal = 0;
  return hash_file(path, sizeof seal, &hash, &seal) && hash == seal;
}

static bool write_bytes(const char *path, const char *mode, const void *bytes, size_t size) {
  FILE *file = fopen(path, mode);
  if (!file) return false;
  const bool is_written = fwrite(bytes, 1, size, file) == size;
  return fclose(file) == 0 && is_written;
}

static bool seal(const char *path) {
  uint64_t hash = 0;
  return hash_file(path, 0, &hash, &hash) && write_bytes(path, "ab", &hash, sizeof hash);
}

/* This also clears away what a killed run has left. */
static void remove_unused(const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    char path[PATH_SIZE];
    struct stat facts;
    snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0 && stat(path, &facts) == 0 &&
        difftime(time(NULL), facts.st_mtime) > KEPT_SECONDS)
      remove(path);
  }
  closedir(listing);
}

static bool run_compiler(const char *source, const char *library, char problem[PROBLEM_SIZE]) {
  const char *const files[] = {"-o", library, source, NULL};
  const char *words[COMMAND_SIZE / 2 + COUNT_OF(files)];
  char command[COMMAND_SIZE];
  compiler_command(command);
  int32_t count = 0;
  for (char *rest = command; *(rest += strspn(rest, " "));) {
    words[count++] = rest;
    rest += strcspn(rest, " ");
    if (*rest) *rest++ = '\0';
  }
  memcpy((void *)(words + count), (const void *)files, sizeof files);
  const int status = system_run_silently(words);
  if (status < 0) snprintf(problem, PROBLEM_SIZE, "cannot run the C compiler `%s`: %s", words[0], strerror(errno));
  if (status > 0) snprintf(problem, PROBLEM_SIZE, "the C compiler `%s` failed", words[0]);
  return status == 0;
}

static bool compile_to(const char *path, const char *text, size_t size, char problem[PROBLEM_SIZE]) {
  char source[PATH_SIZE + 32], library[PATH_SIZE + 32];
  /* Machines and containers that share a cache can have equal process numbers. */
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const uint64_t mark = hash_step((uint64_t)getpid(), (uint64_t)now.tv_nsec);
  snprintf(source, sizeof source, "%s.%" PRIx64 ".c", path, mark);
  snprintf(library, sizeof library, "%s.%" PRIx64 ".new", path, mark);
  const bool is_made = write_bytes(source, "wb", text, size) && run_compiler(source, library, problem) &&
                       seal(library) && rename(library, path) == 0;
  if (!is_made && !*problem) snprintf(problem, PROBLEM_SIZE, "cannot write to its cache: %s", strerror(errno));
  remove(source);
  remove(library);
  return is_made;
}

static const sk_native *load(const char *path) {
  const sk_native *native = is_whole(path) ? system_load_symbol(path, CACHED_NAME) : NULL;
  if (!native || !sk_native_link(native)) return NULL;
  utime(path, NULL);
  return native;
}

const sk_native *native_from_cache(const Translation *translation, bool may_compile, char problem[PROBLEM_SIZE]) {
  char folder[FOLDER_SIZE], path[PATH_SIZE], machine[SYSTEM_NAME_SIZE], *text = NULL;
  size_t size = 0;
  if (!system_name_machine(machine)) {
    snprintf(problem, PROBLEM_SIZE, "this build cannot load machine code");
    return NULL;
  }
  FILE *file = find_folder(folder, problem) ? system_open_memory(&text, &size) : NULL;
  if (!file) return NULL;
  const bool is_emitted = native_emit(file, translation);
  const sk_native *native = NULL;
  if (system_close_memory(file, &text, &size) && is_emitted) {
    char command[COMMAND_SIZE];
    compiler_command(command);
    const uint64_t tools = hash_bytes(hash_bytes(0, machine, strlen(machine)), command, strlen(command));
    snprintf(path, sizeof path, "%s/%s%s-%016" PRIx64 ".so", folder, PREFIX, SK_VERSION, hash_bytes(tools, text, size));
    native = load(path);
    if (!native && may_compile && compile_to(path, text, size, problem)) {
      native = load(path);
      if (!native) snprintf(problem, PROBLEM_SIZE, "cannot load what was compiled in %s", folder);
      remove_unused(folder);
    }
  }
  free(text);
  return native;
}
