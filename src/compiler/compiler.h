/* The compiler's driver, with the options that only the command needs. */
#ifndef SKIRMISH_COMPILER_COMPILER_H
#define SKIRMISH_COMPILER_COMPILER_H

#include "skirmish-compiler.h"
#include "syntax/files.h"

struct Model;
struct Notebook;

typedef enum {
  COMPILE_EVERYTHING, /* one ruleset for every encounter, and a sealed one for each test written in the main file */
  COMPILE_ENCOUNTERS, /* only the former */
  COMPILE_TESTS,      /* only the latter */
  /* Only `encounter`, sealed unless `is_hosted`. If it cannot be told, SK_ERROR_ARGUMENT and a diagnostic that lists
     them. */
  COMPILE_ONE_ENCOUNTER
} CompileScope;

typedef struct {
  sk_compile_options options;

  /* The source: the files kept in unstripped bytecode if `embedded` is set, else `text` if set, else the file. */
  const char *path;
  const void *text;
  size_t size;
  const sk_program *embedded;
  sk_importer importer;
  bool imports_main_file;

  CompileScope scope;
  const char *encounter; /* NULL for the only one, or `main` */
  /* More declarations, each read as a file named "<input>", ending with NULL. */
  const char *const *declarations;
  /* With COMPILE_ONE_ENCOUNTER: pieces of source to run in place of its steps, ending with NULL. They share one scope,
   * and sk_advance returns SK_OK between one piece and the next. A program with no encounter gets an empty one. */
  const char *const *steps;
  const char *steps_name;                /* the file name that diagnostics give them */
  const char *steps_self, *steps_target; /* placed units that `self` and `target` stand for in them, or NULL */
  const char *given;                     /* with it too: a condition, which becomes its last measure */
  const char *const *placeable;          /* more classes and units for the ruleset to reach, ending with NULL */
  bool is_hosted;                        /* so that setups, setters and checkpoints work on it */
  bool is_unattended;                    /* with it sealed: only tactics will give orders */
  /* With that too: in registers. Battles are then quicker, but their states are larger, and the code's outline depends
   * on which constants are equal, so the points of a sweep could not share native code. */
  bool keeps_constants;

  bool unoptimised;
  bool keep_paths;   /* name files as they were opened, rather than relative to the main file */
  int64_t max_steps; /* for one constant; 0 for the default */

  /* For an editor. */
  bool only_reads;  /* parse the main file, and not even its imports */
  bool only_checks; /* make no bytecode */
  bool takes_notes;
  const char *blank; /* see syntax/notebook.h */
} CompileRequest;

sk_status compile(const CompileRequest *request, sk_compilation **compilation);

/* The checked program (check/model.h), or NULL after an error. */
const struct Model *compilation_model(const sk_compilation *compilation);
/* What was noted for an editor, errors or none; NULL without `takes_notes`. */
const struct Notebook *compilation_notebook(const sk_compilation *compilation);
/* The program that was written, for counting its parts. It has not been verified, so it cannot be run. */
const sk_program *compilation_program(const sk_compilation *compilation);
/* Every file that was read from disk, as it was opened; NULL past the last. */
const char *compilation_path(const sk_compilation *compilation, int32_t index);
/* The names of all warnings; NULL past the last. */
const char *compiler_warning_name(int32_t index);

#endif
