/* From a FILE operand to a loaded program. Each function that returns a failure has already reported it.
 *
 *   Input input;
 *   Script script;
 *   status = load_encounter(options, false, &input, &script);
 *   if (status == STATUS_OK) status = script_start(options, &script, seed, &battle);
 *   ...
 *   script_free(&script);
 *   input_free(&input);
 *
 * Both can be freed whether or not they loaded. */
#ifndef SKIRMISH_CLI_FILES_LOAD_H
#define SKIRMISH_CLI_FILES_LOAD_H

#include "cli/arguments/options.h"
#include "compiler/compiler.h"

/* A file, read once, so that a sweep can compile standard input many times. */
typedef struct {
  const char *name; /* its path, or "<stdin>" */
  char *bytes;
  size_t size;
  sk_program *bytecode; /* NULL for source */
  sk_error problem;     /* why input_read failed */
  const char *steps[2]; /* -e, as a request takes it */
} Input;

typedef struct {
  const sk_program *program;
  int32_t encounter;           /* with COMPILE_ONE_ENCOUNTER, the one that was asked for */
  sk_compilation *compilation; /* NULL if bytecode served as it was; kept after a compile error */
  sk_program *owned;
} Script;

typedef enum {
  LOAD_NO_WARNINGS = 1, /* for a second compilation of the same file */
  LOAD_SILENT = 2,      /* the caller reports the compilation's diagnostics */
  LOAD_FROM_SOURCE = 4, /* compile bytecode again from the source in it, even if the request changes nothing */
  LOAD_BYTES_ONLY = 8,  /* what is compiled is not loaded, so the script has no program */
  LOAD_ADVICE = 64
} LoadFlag;

/* `path` may be "-". NULL gives an empty program. */
ExitStatus input_read(const Options *options, const char *path, Input *input);
void input_free(Input *input);

/* A request with the input, --set, --allow, -e, --explain, --no-optimise and --max-steps filled in and, for
 * COMPILE_ONE_ENCOUNTER, the ENCOUNTER operand. Change what you need. */
CompileRequest input_request(const Options *options, const Input *input, CompileScope scope);
/* Compiles and loads. Bytecode serves as it is, with all its encounters and tests, unless the request changes it; then
 * it must not be stripped. The input must outlive the script. `flags` are LoadFlag values. */
ExitStatus script_load(const Options *options, const Input *input, const CompileRequest *request, uint32_t flags,
                       Script *script);
void script_free(Script *script);

/* The three above in a row, for the operands FILE [ENCOUNTER]. Checkpoints need `is_hosted`. */
ExitStatus load_encounter(const Options *options, bool is_hosted, Input *input, Script *script);
/* sk_battle_new, with --max-steps. */
ExitStatus script_start(const Options *options, const Script *script, uint64_t seed, sk_battle **battle);

#endif
