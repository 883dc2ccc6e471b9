/* What a compilation holds. */
#ifndef SKIRMISH_COMPILER_COMPILATION_H
#define SKIRMISH_COMPILER_COMPILATION_H

#include "codegen/codegen.h"
#include "compiler/compiler.h"
#include "syntax/notebook.h"

struct sk_compilation {
  sk_allocator allocator;
  jmp_buf escape;
  int64_t budget; /* of its arenas */
  Session session;
  Workspace workspace;
  const Model *model;
  Notebook notebook;
  int32_t first_setting, setting_count; /* files */
  sk_status verdict;                    /* to give in place of SK_ERROR_SOURCE, if it is not SK_OK */

  sk_program program; /* its tables are in the session */
  uint8_t *bytecode;
  size_t size;
  sk_diagnostic *diagnostics;
};

/* Sorts the session's diagnostics and gives them lines and columns. */
void publish_diagnostics(sk_compilation *compilation);

#endif
