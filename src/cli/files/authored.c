/* Bytecode, saves and pages are told by how they begin, so they can be written again under any name. */
#include "cli/files/authored.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compiler/compiler.h"
#include "report/formats/memory.h"
#include "system/system.h"

enum { OPENING_SIZE = 4096 };

static const char *const PRODUCT_OPENINGS[] = {"\x89SK", "<!DOCTYPE html>\n"};
static const char *const SPREADSHEET_EXTENSIONS[] = {".csv", ".tsv", ".ods", ".xls", ".xlsx", ".xlsm", ".numbers"};

static bool has_extension(const char *path, const char *wanted) {
  const char *extension = strrchr(path, '.');
  return extension && strcasecmp(extension, wanted) == 0;
}

bool has_script_name(const char *path) { return has_extension(path, ".skill"); }

int directory_length(const char *path) { return (int)(disk_base_name(path) - path); }

char *link_target(const char *path) {
  char target[PATH_MAX];
  size_t length = system_read_link(path, target, sizeof target);
  if (length == 0) return NULL;
  return format_text("%.*s%.*s", target[0] == '/' ? 0 : directory_length(path), path, (int)length, target);
}

static const char *kind_by_name(const char *path, int32_t links_left) {
  if (has_script_name(path)) return "a script";
  for (int32_t i = 0; i < COUNT_OF(SPREADSHEET_EXTENSIONS); i++)
    if (has_extension(path, SPREADSHEET_EXTENSIONS[i])) return "a spreadsheet";
  char *target = links_left > 0 ? link_target(path) : NULL;
  const char *kind = target ? kind_by_name(target, links_left - 1) : NULL;
  free(target);
  return kind;
}

static bool compiles(const char *path) {
  sk_compilation *compilation = NULL;
  sk_status status = compile(&(CompileRequest){.path = path, .scope = COMPILE_ENCOUNTERS}, &compilation);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  sk_compilation_free(compilation);
  return status == SK_OK;
}

const char *authored_kind(const char *path) {
  char opening[OPENING_SIZE] = "";
  size_t size = 0;
  FILE *file = fopen(path, "rb");
  if (file) {
    size = fread(opening, 1, sizeof opening - 1, file);
    fclose(file);
  }
  for (int32_t i = 0; i < COUNT_OF(PRODUCT_OPENINGS); i++)
    if (strncmp(opening, PRODUCT_OPENINGS[i], strlen(PRODUCT_OPENINGS[i])) == 0) return NULL;
  const char *kind = kind_by_name(path, MAX_LINKS);
  /* A blank file, such as mktemp makes, compiles too. */
  return kind || strspn(opening, " \t\r\n") == size ? kind : compiles(path) ? "a script" : NULL;
}
