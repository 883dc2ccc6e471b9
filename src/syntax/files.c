#include "syntax/files.h"

#include "base/disk.h"
#include "base/limits.h"
#include "syntax/diagnostics.h"
#include "syntax/reader.h"
#include "syntax/sheet.h"
#include "syntax/source.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

int32_t files_open(Loader *loader, const char *path, const char *portable, const char **problem) {
  Session *session = loader->session;
  DiskFacts facts;
  if (!disk_examine(path, &facts)) {
    *problem = strerror(errno);
    return -1;
  }
  if (facts.kind != DISK_FILE) {
    *problem = facts.kind == DISK_DIRECTORY ? "it is a directory" : "it is a device or a pipe, not a regular file";
    return -1;
  }
  const int64_t capacity = lesser(facts.size, MAX_SOURCE_BYTES + 1);
  char *bytes = arena_allocate(&session->arena, (size_t)capacity);
  const int64_t size = disk_read(path, bytes, capacity);
  if (size < 0) {
    *problem = strerror(errno);
    return -1;
  }
  const int32_t file = source_add(session, path, portable, bytes, (size_t)size);
  session->files.items[file].is_on_disk = true;
  return file;
}

/* Whether this is the first time that the key comes up. */
static bool is_new(Loader *loader, const void *key, size_t size) {
  return map_entry(&loader->session->arena, &loader->seen, key, size)->number++ == 0;
}

/* Two paths may lead to one file through links. */
static bool is_new_on_disk(Loader *loader, const char *path) {
  DiskFacts facts;
  if (!disk_examine(path, &facts) || facts.kind != DISK_FILE) return true;
  const uint64_t identity[] = {0, facts.volume, facts.number};
  return is_new(loader, identity, sizeof identity);
}

/* No path holds a NUL, so the one that ends this key tells it from a portable path. */
static bool is_new_to_importer(Loader *loader, const char *path) { return is_new(loader, path, strlen(path) + 1); }

static char *beside(Arena *arena, const char *file, const char *path) {
  const int folder_length = disk_is_absolute(path) ? 0 : (int)(disk_base_name(file) - file);
  return arena_format(arena, "%.*s%s", folder_length, file, path);
}

/* Takes out `./` and `folder/../`, in place. */
static const char *tidy(char *path) {
  char *const start = path + (path[0] == '/');
  char *end = start;
  for (const char *part = start; *part;) {
    const size_t length = strcspn(part, "/");
    const size_t step = length + (part[length] == '/');
    const bool can_climb = end > start && !(end - start >= 3 && memcmp(end - 3, "../", 3) == 0);
    if (length == 2 && memcmp(part, "..", 2) == 0 && can_climb) {
      for (end--; end > start && end[-1] != '/';) end--;
    } else if (length > 1 || (length == 1 && part[0] != '.')) {
      end = (char *)memmove(end, part, step) + step;
    }
    part += step;
  }
  *end = '\0';
  return path;
}

const char *files_resolve(Arena *arena, const char *importer, const char *written) {
  return tidy(beside(arena, importer, written));
}

/* The file's index, or -1 if there is nothing more to read. A script is read once, and a spreadsheet for each use. */
static int32_t find_import(Loader *loader, const Node *name, bool is_sheet) {
  Session *session = loader->session;
  const SourceFile importer = session->files.items[name->span.file];
  const char *written = name->text.bytes;
  const char *portable = files_resolve(&session->arena, importer.portable, written);
  for (int32_t file = MAIN_FILE; is_sheet && file < session->files.count; file++) {
    if (session->files.items[file].is_sheet && strcmp(session->files.items[file].portable, portable) == 0) return file;
  }
  if (!is_sheet && !is_new(loader, portable, strlen(portable))) return -1;
  for (int32_t i = MAIN_FILE; i < loader->given_count; i++) {
    const GivenFile *given = &loader->given[i];
    if (strcmp(given->name, portable) == 0)
      return source_add(session, portable, portable, given->text.bytes, (size_t)given->text.length);
  }
  if (loader->given_count > 0) return -1;

  const char *problem = "imports are switched off here";
  sk_import_answer answer = loader->forbids_imports ? SK_IMPORT_MISSING : SK_IMPORT_FROM_DISK;
  if (answer == SK_IMPORT_FROM_DISK && loader->importer.read) {
    const char *wanted = files_resolve(&session->arena, importer.path, written);
    /* `../game/a.skill` and `a.skill` may be one file. */
    if (!is_sheet && !is_new_to_importer(loader, wanted)) return -1;
    const void *bytes = "";
    size_t size = 0;
    answer = loader->importer.read(loader->importer.context, wanted, &bytes, &size);
    if (answer == SK_IMPORT_FOUND) return source_add(session, wanted, portable, bytes, size);
    problem = strerror(ENOENT);
  }
  const char *path = beside(&session->arena, importer.path, written);
  if (answer == SK_IMPORT_FROM_DISK && !is_sheet && !is_new_on_disk(loader, path)) return -1;
  const int32_t file = answer == SK_IMPORT_FROM_DISK ? files_open(loader, path, portable, &problem) : -1;
  if (file >= 0) return file;
  Diagnostic *error = report_error(session, name->span, "cannot import `%s`: %s", written, problem);
  DiskFacts facts;
  if (answer == SK_IMPORT_FROM_DISK && disk_examine(arena_format(&session->arena, "%s.skill", path), &facts)) {
    advise_writing(session, error, arena_format(&session->arena, "\"%s.skill\"", written));
  }
  loader->lacks_files = true;
  return -1;
}

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  for (; dot && *dot && tolower((unsigned char)*dot) == *extension; dot++) extension++;
  return dot && !*dot && !*extension;
}

/* A file that is no script at all gets one error, rather than one for each of its lines. */
static Node *read_import(Loader *loader, const Node *import, int32_t file) {
  enum { MOST_ERRORS_IN_A_BROKEN_SCRIPT = 10 };
  Session *session = loader->session;
  const char *path = import->left->text.bytes;
  int32_t errors = 0;
  int32_t sound = 0;
  session->trial_errors = &errors;
  Node *declarations = read_source(session, file, 0, READ_DECLARATIONS);
  session->trial_errors = NULL;
  if (errors == 0) return declarations;
  EACH_NODE (node, declarations) sound += node->kind != NODE_BROKEN;
  const bool is_table = has_extension(path, ".csv") || has_extension(path, ".tsv");
  const bool is_script = has_extension(path, ".skill") ? sound > 0 || errors <= MOST_ERRORS_IN_A_BROKEN_SCRIPT
                                                       : !is_table && errors <= 2 * sound + 1;
  if (is_script) return read_source(session, file, 0, READ_DECLARATIONS);
  Diagnostic *error = report_error(session, import->left->span, "cannot import `%s`: it is %snot a script", path,
                                   is_table ? "a spreadsheet, " : "");
  add_help(session, error,
           is_table ? "say what its rows are: `import \"units.csv\" as unit`, or another sort"
                    : "a script holds declarations, such as `unit goblin { hp: 8 }`");
  loader->lacks_files = true;
  return NULL;
}

static Sheet *open_sheet(Loader *loader, const Node *name) {
  static const char *const workbooks[] = {".xlsx", ".xls", ".ods", ".numbers"};
  Session *session = loader->session;
  const int32_t errors = session->error_count;
  for (int32_t i = 0; i < COUNT_OF(workbooks); i++) {
    if (has_extension(name->text.bytes, workbooks[i]))
      add_help(session,
               report_error(session, name->span, "cannot import `%s`: it is a workbook, not CSV", name->text.bytes),
               "save the sheet as \"CSV UTF-8\", and name that file here");
  }
  const int32_t file = session->error_count == errors ? find_import(loader, name, true) : -1;
  if (file < 0 || session->error_count > errors) return NULL;
  session->files.items[file].is_sheet = true;
  return sheet_read(session, (Span){file, 0, session->files.items[file].text.length});
}

static void open_table(Loader *loader, Node *table) {
  EACH_NODE (line, table->last ? table->last->body : NULL) {
    const Node *value = line->kind == NODE_PROPERTY && line->right->kind == NODE_STRING ? line->right : NULL;
    if (value && strcmp(line->left->name->text, "file") == 0) table->sheet = open_sheet(loader, value);
    if (!value || strcmp(line->left->name->text, "rows") != 0) continue;
    const char *source = loader->session->files.items[value->span.file].text.bytes + value->span.offset;
    const int32_t quotes = strncmp(source, "\"\"\"", 3) == 0 ? 3 : 1;
    table->sheet = sheet_read(loader->session,
                              (Span){value->span.file, value->span.offset + quotes, value->span.length - 2 * quotes});
  }
}

static Sort sort_of_rows(Session *session, const Node *word) {
  static const Sort sorts[] = {SORT_UNIT, SORT_CLASS, SORT_ITEM, SORT_SKILL, SORT_STATUS, SORT_TERRAIN};
  Guess guess = guess_start(session, word->name->text);
  for (int32_t i = 0; i < COUNT_OF(sorts); i++) {
    if (strcmp(sort_word(sorts[i]), guess.wanted) == 0) return sorts[i];
    guess_consider(&guess, sort_word(sorts[i]));
  }
  advise_guess(
      session,
      report_error(
          session, word->span,
          "the rows of a spreadsheet can be of the sort `unit`, `class`, `item`, `skill`, `status` or `terrain`"),
      &guess);
  return SORT_COUNT;
}

/* The rows get their properties later, in check/sheets.c. */
static void import_rows(Loader *loader, const Node *import) {
  Session *session = loader->session;
  const Sort sort = sort_of_rows(session, import->right);
  Sheet *sheet = sort == SORT_COUNT ? NULL : open_sheet(loader, import->left);
  loader->lacks_files |= !sheet;
  if (sheet) sheet->import = import->left->span;
  for (int32_t row = 1; sheet && row < sheet->height; row++) {
    const SheetCell *cell = sheet_cell(sheet, row, 0);
    Node *name = node_make(session, NODE_NAME, 0, cell->span, NULL);
    name->name = sheet_name(session, cell->text);
    loader->lacks_files |= !sheet_check_encoding(session, cell);
    if (!*name->name->text) {
      report_error(session, cell->span, "this row has no name in its first column");
      continue;
    }
    Node *node = node_make(session, NODE_DECLARATION, (int32_t)sort, cell->span,
                           (Node *[CHILD_COUNT]){name, NULL, import->extra});
    node->sheet = sheet;
    node->row = row;
    loader->declarations = node_append(loader->declarations, node);
  }
}

static void include(Loader *loader, Node *declarations, int32_t depth) {
  for (Node *node = declarations, *next; node; node = next) {
    const Sort sort = node->kind == NODE_DECLARATION ? (Sort)node->variant : SORT_HANDLER;
    next = node->next;
    node->next = NULL;
    if (sort == SORT_TABLE) open_table(loader, node);
    if (sort != SORT_IMPORT) loader->declarations = node_append(loader->declarations, node);
    if (sort == SORT_IMPORT && node->right) import_rows(loader, node);
    const int32_t imported = sort == SORT_IMPORT && !node->right ? find_import(loader, node->left, false) : -1;
    if (imported < 0) continue;
    if (depth >= MAX_CHAIN)
      report_fatal(loader->session, node->span, "this is past the limit of 1,000 for a chain of imports");
    include(loader, read_import(loader, node, imported), depth + 1);
  }
}

void files_include(Loader *loader, int32_t file) {
  const SourceFile *source = &loader->session->files.items[file];
  if (file == MAIN_FILE) {
    is_new(loader, source->portable, strlen(source->portable));
    is_new_to_importer(loader, files_resolve(&loader->session->arena, "", source->path));
    if (loader->given_count == 0 && !loader->forbids_imports) is_new_on_disk(loader, source->path);
  }
  include(loader, read_source(loader->session, file, 0, READ_DECLARATIONS), 0);
}
