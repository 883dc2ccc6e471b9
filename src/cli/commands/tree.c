/* skirmish tree: shows the skills, their parts and their prerequisites. */
#include "cli/commands/commands.h"
#include "cli/files/load.h"
#include "report/script/skill_tree.h"

ExitStatus command_tree(const Options *options) {
  Input input;
  Script script = {0};
  ExitStatus status = input_read(options, options->operands.items[0], &input);
  if (status == STATUS_OK) {
    CompileRequest request = input_request(options, &input, COMPILE_ENCOUNTERS);
    status = script_load(options, &input, &request, LOAD_FROM_SOURCE, &script);
  }
  if (status == STATUS_OK) {
    Outlines outlines = outline_skills(compilation_model(script.compilation));
    if (options->dot)
      write_skill_graph(options->out.file, &outlines);
    else
      print_skill_tree(&options->out, &outlines);
    outlines_free(&outlines);
  }
  script_free(&script);
  input_free(&input);
  return status;
}
