/* libskirmish-compiler: turns .skill source into the bytecode that libskirmish loads.
 *
 *   sk_compile_file("duel.skill", NULL, &compilation);
 *   for (int32_t i = 0; i < sk_diagnostic_count(compilation); i++) show(sk_diagnostic_get(compilation, i));
 *   bytes = sk_compilation_bytecode(compilation, &size);
 *
 * It has no global state and never prints or exits. Source nested to the language's limits needs up to 4 MiB of the
 * calling thread's stack. */
#ifndef SKIRMISH_COMPILER_H
#define SKIRMISH_COMPILER_H

#include "skirmish.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sk_compilation sk_compilation;

typedef enum sk_compile_flag {
  SK_COMPILE_STRIP = 1,      /* leave out tests, source text and positions */
  SK_COMPILE_EXPLAIN = 2,    /* add the SK_EVENT_TRACE events; the fights stay the same */
  SK_COMPILE_NO_IMPORTS = 4, /* refuse `import`, so that untrusted source reads no file */
  SK_COMPILE_OPEN = 8,   /* take in every declaration, reached by an encounter or not, so that a setup can use any */
  SK_COMPILE_ADVISE = 16 /* add advice to the warnings */
} sk_compile_flag;

/* Zero it, then set what you need. NULL stands for all zeros. */
typedef struct sk_compile_options {
  const sk_allocator *allocator;
  uint32_t flags;              /* sk_compile_flag values, joined with | */
  const char *const *settings; /* "NAME=VALUE" for consts and properties, ending with NULL */
  const char *const *silenced; /* names of warnings to leave out, ending with NULL */
} sk_compile_options;

typedef enum sk_import_answer { SK_IMPORT_FOUND, SK_IMPORT_MISSING, SK_IMPORT_FROM_DISK } sk_import_answer;

/* Supplies files from elsewhere than the disk, such as a game's archives: imported scripts, spreadsheets and a table's
 * `file`. `path` is the importing file's folder and what the script says, with no `./` or `folder/../`. The bytes of a
 * file that is found need last only until the next call. */
typedef struct sk_importer {
  sk_import_answer (*read)(void *context, const char *path, const void **bytes, size_t *size);
  void *context;
} sk_importer;

typedef enum sk_severity { SK_SEVERITY_ERROR, SK_SEVERITY_WARNING } sk_severity;

/* Offsets count bytes of the text as the compiler reads it: UTF-8 with line feeds and no byte-order mark. Lines and
 * columns, which count characters from 1, hold for the file as it was saved. */
typedef struct sk_span {
  const char *file;
  int32_t offset, length;
  int32_t line, column, end_line, end_column; /* all 0 if the cause has no place in a file */
  const char *text;                           /* the start of the first line, which runs to a line feed or NUL */
} sk_span;

typedef struct sk_diagnostic {
  sk_severity severity;
  const char *name; /* a warning's name; "" for an error */
  const char *message;
  const char *help; /* how to mend it, or "" */
  sk_span span;
  const char *replacement; /* text to put in place of `fix`, or NULL */
  sk_span fix;
} sk_diagnostic;

/* Both return SK_OK, SK_ERROR_SOURCE, SK_ERROR_FILE, SK_ERROR_ARGUMENT (a bad setting) or SK_ERROR_MEMORY. They set
 * `*compilation`, which must be freed, for all but the last. `name` labels the text and anchors its imports. */
SK_API sk_status sk_compile_file(const char *path, const sk_compile_options *options, sk_compilation **compilation);
SK_API sk_status sk_compile_text(const char *name, const void *text, size_t size, const sk_compile_options *options,
                                 sk_compilation **compilation);
/* As sk_compile_file, but every file, the first too, is asked of the importer. */
SK_API sk_status sk_compile_from(const sk_importer *importer, const char *path, const sk_compile_options *options,
                                 sk_compilation **compilation);
SK_API void sk_compilation_free(sk_compilation *compilation);

/* The contents of a .skb file, or NULL after an error. Like the diagnostics, it lives as long as the compilation. */
SK_API const void *sk_compilation_bytecode(const sk_compilation *compilation, size_t *size);
/* Diagnostics come in source order. */
SK_API int32_t sk_diagnostic_count(const sk_compilation *compilation);
SK_API const sk_diagnostic *sk_diagnostic_get(const sk_compilation *compilation, int32_t index);

#ifdef __cplusplus
}
#endif

#endif
