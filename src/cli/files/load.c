/* Reads a FILE operand, tells bytecode from source, and compiles whichever needs it. */
#include "cli/files/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "bytecode/program.h"
#include "cli/arguments/suggest.h"
#include "cli/arguments/tables.h"
#include "cli/files/idle_settings.h"
#include "report/script/diagnostics.h"

enum {
  READ_SIZE = 16 << 10,
  /* UTF-16 takes two bytes where UTF-8 takes one. The compiler applies the exact limit. */
  MAX_SOURCE_FILE_BYTES = 2 * MAX_SOURCE_BYTES + 2,
  MAX_BYTECODE_FILE_BYTES = 512 << 20,
  MAX_LISTED_ENCOUNTERS = 30
};

static ExitStatus refuse_unreadable(const Options *options, Input *input) {
  char *cause = input->problem.message;
  snprintf(cause, sizeof input->problem.message, "%s", errno == EISDIR ? "it is a directory" : strerror(errno));
  return fail(options, STATUS_USAGE, "cannot read %s: %s", input->name, cause);
}

static ExitStatus refuse_oversized(const Options *options, Input *input, bool is_bytecode) {
  char *cause = input->problem.message;
  snprintf(cause, sizeof input->problem.message, "it is past the limit of %d MiB of %s",
           (is_bytecode ? MAX_BYTECODE_FILE_BYTES : MAX_SOURCE_BYTES) >> 20, is_bytecode ? "bytecode" : "source");
  return fail(options, STATUS_BAD_INPUT, "%s: %s", input->name, cause);
}

/* Stops at a limit, since the file may be an endless device or pipe. */
static ExitStatus read_all(const Options *options, FILE *file, Input *input) {
  size_t capacity = 0;
  do {
    input->bytes = must_grow(input->bytes, input->size + READ_SIZE, &capacity, 1);
    input->size += fread(input->bytes + input->size, 1, READ_SIZE, file);
    if (ferror(file)) return refuse_unreadable(options, input);
    bool is_bytecode = sk_is_bytecode(input->bytes, input->size);
    if (input->size > (is_bytecode ? MAX_BYTECODE_FILE_BYTES : MAX_SOURCE_FILE_BYTES))
      return refuse_oversized(options, input, is_bytecode);
  } while (!feof(file));
  input->bytes[input->size] = '\0';
  return STATUS_OK;
}

static ExitStatus read_file(const Options *options, const char *path, Input *input) {
  FILE *file = fopen(path, "rb");
  if (file) {
    ExitStatus status = read_all(options, file, input);
    fclose(file);
    return status;
  }
  refuse_unreadable(options, input);
  char *with_extension = format_text("%s.skill", path);
  if (access(with_extension, F_OK) == 0) advise(options, "did you mean %s?", with_extension);
  free(with_extension);
  return STATUS_USAGE;
}

static ExitStatus load_program(const Options *options, const char *name, const void *bytes, size_t size,
                               sk_program **program, sk_error *error) {
  sk_status status = sk_program_load(bytes, size, NULL, program, error);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  return status == SK_OK ? STATUS_OK : fail(options, STATUS_BAD_INPUT, "%s: %s", name, error->message);
}

ExitStatus input_read(const Options *options, const char *path, Input *input) {
  *input = (Input){.name = path ? path : "<input>", .steps = {options->steps}};
  if (!path) {
    input->bytes = must_allocate(1, 1);
    return STATUS_OK;
  }
  bool is_standard_input = strcmp(path, "-") == 0;
  if (is_standard_input) input->name = "<stdin>";
  ExitStatus status = is_standard_input ? read_all(options, stdin, input) : read_file(options, path, input);
  if (status != STATUS_OK || !sk_is_bytecode(input->bytes, input->size)) return status;
  return load_program(options, input->name, input->bytes, input->size, &input->bytecode, &input->problem);
}

void input_free(Input *input) {
  sk_program_free(input->bytecode);
  free(input->bytes);
  *input = (Input){0};
}

CompileRequest input_request(const Options *options, const Input *input, CompileScope scope) {
  bool names_encounter = scope == COMPILE_ONE_ENCOUNTER && options->operands.count > 1;
  return (CompileRequest){.options = {.flags = options->explain ? SK_COMPILE_EXPLAIN : 0,
                                      .settings = options->settings.items,
                                      .silenced = options->allowed.items},
                          .path = input->name,
                          .text = input->bytecode ? NULL : input->bytes,
                          .size = input->bytecode ? 0 : input->size,
                          .embedded = input->bytecode,
                          .scope = scope,
                          .encounter = names_encounter ? options->operands.items[1] : NULL,
                          .steps = input->steps[0] ? input->steps : NULL,
                          .steps_name = "<steps>",
                          .is_unattended = options->searches.count + options->best.count == 0,
                          .unoptimised = options->unoptimised,
                          .keep_paths = true,
                          .max_steps = options->max_steps};
}

static bool has_any(const char *const *list) { return list && list[0]; }

/* What in the request can only be done to source, or NULL if nothing. */
static const char *need_of_source(const Options *options, const CompileRequest *request, uint32_t flags) {
  if (has_any(request->options.settings)) return options->sweeps.count > 0 ? "--sweep" : "--set";
  if (options->steps) return "-e";
  if (request->options.flags & SK_COMPILE_EXPLAIN) return "--explain";
  if (request->given) return "--given";
  if (request->options.flags & SK_COMPILE_OPEN) return "--open";
  if (request->unoptimised) return "--no-optimise";
  if (flags & LOAD_FROM_SOURCE || request->steps || has_any(request->declarations)) return options->command->name;
  return NULL;
}

static void report_diagnostics(const Options *options, const sk_compilation *compilation, bool with_warnings) {
  fflush(options->out.file);
  for (int32_t i = 0; i < sk_diagnostic_count(compilation); i++) {
    const sk_diagnostic *diagnostic = sk_diagnostic_get(compilation, i);
    if (diagnostic->severity == SK_SEVERITY_WARNING && !with_warnings) continue;
    print_diagnostic(&options->err, diagnostic);
    if (diagnostic->span.line > 0) terminal_newline(&options->err);
  }
}

static ExitStatus compile_script(const Options *options, const Input *input, const CompileRequest *request,
                                 uint32_t flags, Script *script) {
  CompileRequest wanted = *request;
  if (flags & LOAD_ADVICE) wanted.options.flags |= SK_COMPILE_ADVISE;
  sk_status status = compile(&wanted, &script->compilation);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  if (!(flags & LOAD_SILENT))
    report_diagnostics(options, script->compilation, !(flags & LOAD_NO_WARNINGS) && !options->quiet);
  if (status != SK_OK) return exit_status_of(status);
  if (flags & LOAD_BYTES_ONLY) return STATUS_OK;
  size_t size = 0;
  const void *bytes = sk_compilation_bytecode(script->compilation, &size);
  ExitStatus loaded = load_program(options, input->name, bytes, size, &script->owned, &(sk_error){{0}});
  script->program = script->owned;
  return loaded;
}

static void advise_encounters(const Options *options, const sk_program *program, const char *name) {
  Suggestion suggestion = {.word = name ? name : ""};
  TextBuilder list;
  builder_start(&list);
  for (int32_t i = 0; i < sk_encounter_count(program); i++) {
    suggestion_consider(&suggestion, sk_encounter_name(program, i));
    if (i < MAX_LISTED_ENCOUNTERS) fprintf(list.file, "%s%s", i > 0 ? ", " : "", sk_encounter_name(program, i));
    if (i == MAX_LISTED_ENCOUNTERS) fputs(", ...", list.file);
  }
  char *names = builder_finish(&list);
  if (suggestion.best) advise(options, "did you mean `%s`?", suggestion.best);
  advise(options, "name one of these after the file: %s", names);
  free(names);
}

static ExitStatus find_encounter(const Options *options, const Input *input, const char *name, Script *script) {
  script->encounter = sk_encounter_find(script->program, name);
  if (script->encounter != SK_NONE) return STATUS_OK;
  if (sk_encounter_count(script->program) == 0) return fail(options, STATUS_USAGE, "%s has no encounter", input->name);
  if (name)
    fail(options, STATUS_USAGE, "%s has no encounter named `%s`", input->name, name);
  else
    fail(options, STATUS_USAGE, "%s has several encounters, and none is named `main`", input->name);
  advise_encounters(options, script->program, name);
  return STATUS_USAGE;
}

/* Sealed, an encounter has a smaller state, and the same fingerprint in shards as from its source. */
static bool wants_sealing(const sk_program *bytecode, const CompileRequest *request) {
  return request->scope == COMPILE_ONE_ENCOUNTER && !request->is_hosted && !bytecode->stripped &&
         sk_encounter_find(bytecode, request->encounter) != SK_NONE && !bytecode->rulesets.rows[0].settings.is_sealed;
}

ExitStatus script_load(const Options *options, const Input *input, const CompileRequest *request, uint32_t flags,
                       Script *script) {
  *script = (Script){0};
  const char *need = need_of_source(options, request, flags);
  if (input->bytecode && !need && !wants_sealing(input->bytecode, request)) {
    script->program = input->bytecode;
    if (request->scope != COMPILE_ONE_ENCOUNTER) return STATUS_OK;
    return find_encounter(options, input, request->encounter, script);
  }
  if (input->bytecode && input->bytecode->stripped) {
    fail(options, STATUS_USAGE, "`%s` needs the source, and %s is stripped bytecode", need, input->name);
    advise(options, "use the .skill file, or bytecode compiled without --strip");
    return STATUS_USAGE;
  }
  /* Whoever compiled the bytecode has seen its warnings. */
  return compile_script(options, input, request, flags | (input->bytecode ? LOAD_NO_WARNINGS : 0), script);
}

void script_free(Script *script) {
  sk_program_free(script->owned);
  if (script->compilation) sk_compilation_free(script->compilation);
  *script = (Script){0};
}

ExitStatus load_encounter(const Options *options, bool is_hosted, Input *input, Script *script) {
  *script = (Script){0};
  ExitStatus status = input_read(options, options->operands.items[0], input);
  if (status != STATUS_OK) return status;
  CompileRequest request = input_request(options, input, COMPILE_ONE_ENCOUNTER);
  request.is_hosted = is_hosted || input->bytecode;
  request.is_unattended = false;
  status = script_load(options, input, &request, 0, script);
  if (status == STATUS_OK) warn_of_idle_settings(options, &request, script);
  return status;
}

ExitStatus script_start(const Options *options, const Script *script, uint64_t seed, sk_battle **battle) {
  sk_status status = sk_battle_new(script->program, script->encounter, seed, battle);
  if (status == SK_ERROR_MEMORY) out_of_memory();
  if (status != SK_OK)
    return fail(options, exit_status_of(status), "cannot start the encounter: %s", sk_status_text(status));
  if (options->max_steps > 0) sk_battle_limit(*battle, options->max_steps);
  return STATUS_OK;
}
