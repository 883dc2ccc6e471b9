/* skirmish compile: writes a .skb file, or the same rules as C. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bytecode/program.h"
#include "cli/commands/commands.h"
#include "cli/files/idle_settings.h"
#include "cli/files/output.h"
#include "native/emit.h"
#include "system/system.h"

/* duel.skill gives duel.skb. */
static char *default_output(const char *path, const char *extension) {
  if (strcmp(path, "-") == 0) return format_text("-");
  const char *name = disk_base_name(path), *dot = strrchr(name, '.');
  size_t stem = dot && dot > name ? (size_t)(dot - path) : strlen(path);
  return format_text("%.*s.%s", (int)stem, path, extension);
}

static void print_summary(const Options *options, const char *path, const sk_program *program, size_t size) {
  int32_t encounters = sk_encounter_count(program), tests = program->setups.count - encounters;
  terminal_print(&options->err, STYLE_PLAIN, "Wrote %s: %d encounter%s, %d test%s, %zu bytes.\n", path, encounters,
                 plural(encounters), tests, plural(tests), size);
}

static ExitStatus write_bytecode(const Options *options, const char *path, const Input *input, const Script *script) {
  size_t size = input->size;
  const void *bytes = script->compilation ? sk_compilation_bytecode(script->compilation, &size) : input->bytes;
  Output output;
  ExitStatus status = output_open(options, path, script->compilation, &output);
  if (status != STATUS_OK) return status;
  fwrite(bytes, 1, size, output.file);
  status = output_commit(options, &output);
  if (status == STATUS_OK && !options->quiet && !is_standard_output(path))
    print_summary(options, path, script->compilation ? compilation_program(script->compilation) : script->program,
                  size);
  return status;
}

/* duel.c gives duel_native. The caller frees it. */
static char *native_name(const char *path) {
  const char *base = is_standard_output(path) ? "rules" : disk_base_name(path);
  char *name =
      format_text("%s%.*s_native", isalpha((unsigned char)*base) ? "" : "rules_", (int)strcspn(base, "."), base);
  for (char *letter = name; *letter; letter++)
    if (!isalnum((unsigned char)*letter)) *letter = '_';
  return name;
}

static ExitStatus write_c(const Options *options, const char *path, const Script *script) {
  if (sk_encounter_count(script->program) == 0 && !options->open)
    return fail(options, STATUS_USAGE, "--emit-c needs an encounter, or --open");
  const Ruleset *rules = &script->program->rulesets.rows[0];
  if (rules->is_version_1) return fail(options, STATUS_USAGE, "--emit-c needs bytecode from this release, or source");
  Output output;
  ExitStatus status = output_open(options, path, script->compilation, &output);
  if (status != STATUS_OK) return status;
  char *name = native_name(path);
  if (!native_emit(output.file, &(Translation){.rules = rules, .name = name})) out_of_memory();
  status = output_commit(options, &output);
  if (status == STATUS_OK && !options->quiet && !is_standard_output(path))
    terminal_print(&options->err, STYLE_PLAIN, "Wrote %s: pass &%s to sk_program_attach.\n", path, name);
  free(name);
  return status;
}

static ExitStatus compile_to(const Options *options, const char *path) {
  if (!options->emit_c && is_standard_output(path) && system_is_terminal(options->out.file)) {
    fail(options, STATUS_USAGE, "will not write bytecode to a terminal");
    advise(options, "name a file with -o OUT.skb");
    return STATUS_USAGE;
  }
  Input input;
  Script script = {0};
  ExitStatus status = input_read(options, options->operands.items[0], &input);
  if (status == STATUS_OK) {
    CompileRequest request = input_request(options, &input, COMPILE_EVERYTHING);
    request.keep_paths = false;
    if (options->strip) request.options.flags |= SK_COMPILE_STRIP;
    if (options->open) request.options.flags |= SK_COMPILE_OPEN;
    bool needs_stripping = options->strip && input.bytecode && !input.bytecode->stripped;
    const uint32_t flags = (options->emit_c ? 0U : LOAD_BYTES_ONLY) | (needs_stripping ? LOAD_FROM_SOURCE : 0U);
    status = script_load(options, &input, &request, flags, &script);
    if (status == STATUS_OK) warn_of_idle_settings(options, &request, &script);
  }
  if (status == STATUS_OK)
    status = options->emit_c ? write_c(options, path, &script) : write_bytecode(options, path, &input, &script);
  script_free(&script);
  input_free(&input);
  return status;
}

ExitStatus command_compile(const Options *options) {
  char *beside_source = default_output(options->operands.items[0], options->emit_c ? "c" : "skb");
  ExitStatus status = compile_to(options, options->output ? options->output : beside_source);
  free(beside_source);
  return status;
}
