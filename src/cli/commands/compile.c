/* skirmish compile: writes a .skb file. */
#include <stdlib.h>
#include <string.h>

#include "bytecode/program.h"
#include "cli/commands/commands.h"
#include "cli/files/idle_settings.h"
#include "cli/files/output.h"
#include "system/system.h"

/* duel.skill gives duel.skb. */
static char *default_output(const char *path) {
  if (strcmp(path, "-") == 0) return format_text("-");
  const char *name = disk_base_name(path), *dot = strrchr(name, '.');
  size_t stem = dot && dot > name ? (size_t)(dot - path) : strlen(path);
  return format_text("%.*s.skb", (int)stem, path);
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

static ExitStatus compile_to(const Options *options, const char *path) {
  if (is_standard_output(path) && system_is_terminal(options->out.file)) {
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
    status =
        script_load(options, &input, &request, LOAD_BYTES_ONLY | (needs_stripping ? LOAD_FROM_SOURCE : 0), &script);
    if (status == STATUS_OK) warn_of_idle_settings(options, &request, &script);
  }
  if (status == STATUS_OK) status = write_bytecode(options, path, &input, &script);
  script_free(&script);
  input_free(&input);
  return status;
}

ExitStatus command_compile(const Options *options) {
  char *beside_source = default_output(options->operands.items[0]);
  ExitStatus status = compile_to(options, options->output ? options->output : beside_source);
  free(beside_source);
  return status;
}
