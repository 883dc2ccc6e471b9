/* skirmish disasm: lists the bytecode of one encounter, or of the whole program. */
#include "cli/commands/commands.h"
#include "cli/files/load.h"
#include "report/script/listing.h"

ExitStatus command_disasm(const Options *options) {
  bool names_encounter = options->operands.count > 1;
  Input input;
  Script script = {0};
  ExitStatus status = input_read(options, options->operands.items[0], &input);
  if (status == STATUS_OK) {
    CompileRequest request =
        input_request(options, &input, names_encounter ? COMPILE_ONE_ENCOUNTER : COMPILE_EVERYTHING);
    request.is_hosted = input.bytecode != NULL;
    request.keeps_constants = true;
    status = script_load(options, &input, &request, 0, &script);
  }
  if (status == STATUS_OK) {
    print_listing(&options->out, script.program, names_encounter ? script.encounter : SK_NONE);
    if (script.program->setups.count == 0)
      terminal_print(&options->err, STYLE_PLAIN,
                     "%s has no bytecode: only what an encounter or a test uses is compiled.\n", input.name);
  }
  script_free(&script);
  input_free(&input);
  return status;
}
