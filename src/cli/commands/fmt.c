/* skirmish fmt: rewrites each file in the one layout, or with --check says which are not in it. */
#include "cli/commands/commands.h"

#include <string.h>

#include "base/memory.h"
#include "cli/files/load.h"
#include "cli/files/output.h"
#include "editor/format.h"
#include "report/script/diagnostics.h"

static int32_t first_line_that_differs(const Input *input, Text result) {
  int32_t line = 1;
  for (size_t at = 0; at < input->size && input->bytes[at] == result.bytes[at]; at++) line += result.bytes[at] == '\n';
  return line;
}

static ExitStatus deliver(const Options *options, const char *path, const Input *input, Text result) {
  const bool is_same = input->size == (size_t)result.length && memcmp(input->bytes, result.bytes, input->size) == 0;
  const bool is_filter = strcmp(path, "-") == 0;
  if (is_same && (options->check || !is_filter)) return STATUS_OK;
  if (options->check) {
    terminal_print(&options->out, STYLE_PLAIN, "%s:%d: not formatted\n", input->name,
                   first_line_that_differs(input, result));
    return STATUS_BAD_INPUT;
  }
  Output output;
  ExitStatus status = output_open_edit(options, path, &output);
  if (status != STATUS_OK) return status;
  fwrite(result.bytes, 1, (size_t)result.length, output.file);
  status = output_commit(options, &output);
  if (status == STATUS_OK && !is_filter && !options->quiet)
    terminal_print(&options->out, STYLE_PLAIN, "%s: formatted\n", input->name);
  return status;
}

static ExitStatus format_input(const Options *options, Arena *arena, const char *path, const Input *input) {
  if (input->bytecode)
    return fail(options, STATUS_BAD_INPUT, "%s is bytecode; only a script can be formatted", input->name);
  const Draft *draft = draft_read(arena, input->name, input->bytes, input->size);
  for (int32_t i = 0; draft->has_errors && i < sk_diagnostic_count(draft->compilation); i++)
    print_diagnostic(&options->err, sk_diagnostic_get(draft->compilation, i));
  if (draft->has_errors) return STATUS_BAD_INPUT;
  /* The compiler can pass over such a comment, but writing it back would fix its guess at the encoding for good. */
  if (draft->notebook->session->files.items[MAIN_FILE].not_utf8.count > 0)
    return fail(options, STATUS_BAD_INPUT, "%s is not UTF-8; save it as UTF-8, and then format it", input->name);
  const Text result = format_draft(arena, draft);
  if (!result.bytes)
    return fail(options, STATUS_RUNTIME, "%s is left as it is, since the layout would change how it reads",
                input->name);
  return deliver(options, path, input, result);
}

static ExitStatus format_file(const Options *options, const char *path) {
  const sk_allocator allocator = sk_allocator_or_default(NULL);
  jmp_buf escape;
  if (setjmp(escape) != 0) out_of_memory();
  Arena arena = {.allocator = &allocator, .escape = &escape};
  Input input;
  ExitStatus status = input_read(options, path, &input);
  if (status == STATUS_OK) status = format_input(options, &arena, path, &input);
  input_free(&input);
  arena_release(&arena);
  return status;
}

ExitStatus command_fmt(const Options *options) {
  ExitStatus worst = STATUS_OK;
  for (int32_t i = 0; i < options->operands.count; i++) {
    const ExitStatus status = format_file(options, options->operands.items[i]);
    if (status > worst) worst = status;
  }
  return worst;
}
