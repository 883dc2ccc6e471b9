/* Finding a program's files and reading them into one list of declarations. */
#ifndef SKIRMISH_SYNTAX_FILES_H
#define SKIRMISH_SYNTAX_FILES_H

#include "skirmish-compiler.h"
#include "syntax/ast.h"

typedef struct {
  const char *name;
  Text text;
} GivenFile;

typedef struct {
  Session *session;
  bool forbids_imports;
  sk_importer importer; /* asked before the disk, if `read` is set */
  /* If there are any, imports are looked up here rather than on disk. */
  const GivenFile *given;
  int32_t given_count;

  Map seen;
  NodeList declarations;
  bool lacks_files; /* an import failed, so unknown names would be no news */
} Loader;

/* The path that an `import` in the file at `importer` names, with no `./` or `folder/../`. */
const char *files_resolve(Arena *arena, const char *importer, const char *written);
/* Reads and adds a file from disk. Gives its index, or -1 and the reason. */
int32_t files_open(Loader *loader, const char *path, const char *portable, const char **problem);
/* Parses a file of the session and appends its declarations, with each import's where it is first named. */
void files_include(Loader *loader, int32_t file);

#endif
