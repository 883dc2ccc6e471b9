/* The overview of the commands, and each command's own page with its flags and examples. */
#include "cli/arguments/help.h"

#include <string.h>

#include "compiler/compiler.h"
#include "report/formats/table.h"

static Table *new_list(void) {
  Table *table = table_new();
  table_column(table, "", ALIGN_LEFT);
  table_column(table, "", ALIGN_LEFT);
  return table;
}

static void print_overview(const Terminal *terminal) {
  terminal_print(terminal, STYLE_PLAIN, "Skirmish plays, tests and balances turn-based game rules (.skill files).\n");
  terminal_print(terminal, STYLE_BOLD, "\nUsage:\n");
  terminal_print(terminal, STYLE_PLAIN, "  skirmish COMMAND FILE [OPTION...]\n");
  terminal_print(terminal, STYLE_PLAIN, "  skirmish FILE [OPTION...]          the same as `run`\n");
  terminal_print(terminal, STYLE_BOLD, "\nCommands:\n");
  Table *table = new_list();
  for (const Command *command = COMMANDS; command->name; command++) {
    table_cell(table, STYLE_ACCENT, "%s", command->name);
    table_cell(table, STYLE_PLAIN, "%s", command->summary);
  }
  table_finish(table, terminal, 2);
  terminal_print(terminal, STYLE_BOLD, "\nExample:\n");
  terminal_print(terminal, STYLE_PLAIN, "  skirmish %s %s\n", COMMANDS[0].name, COMMANDS[0].examples[0]);
  terminal_print(terminal, STYLE_PLAIN, "\nFILE is source, bytecode, or - for standard input.\n");
  terminal_print(terminal, STYLE_PLAIN, "See `skirmish COMMAND --help`, `skirmish --version` and `man skirmish`.\n");
}

static void print_flags(const Terminal *terminal, const Command *command) {
  Table *table = new_list();
  for (const Flag *flag = FLAGS; flag->name; flag++) {
    if (!(flag->commands & command->bit)) continue;
    char letter[] = {'-', flag->letter, ',', '\0'};
    table_cell(table, STYLE_ACCENT, "%-3s --%s%s%s", flag->letter ? letter : "", flag->name,
               flag->placeholder ? " " : "", flag->placeholder ? flag->placeholder : "");
    table_cell(table, STYLE_PLAIN, "%s", flag->summary);
  }
  table_finish(table, terminal, 2);
}

static void print_command(const Terminal *terminal, const Command *command) {
  terminal_print(terminal, STYLE_PLAIN, "%s.\n", command->summary);
  terminal_print(terminal, STYLE_BOLD, "\nUsage:\n");
  terminal_print(terminal, STYLE_PLAIN, "  skirmish %s%s%s [OPTION...]\n", command->name, *command->operands ? " " : "",
                 command->operands);
  terminal_print(terminal, STYLE_BOLD, "\nOptions:\n");
  print_flags(terminal, command);
  if (strcmp(command->name, "check") == 0) {
    terminal_print(terminal, STYLE_BOLD, "\nWarnings:\n");
    for (int32_t i = 0; compiler_warning_name(i); i++)
      terminal_print(terminal, STYLE_PLAIN, "  %s\n", compiler_warning_name(i));
  }
  terminal_print(terminal, STYLE_BOLD, "\nExample%s:\n", command->examples[1] ? "s" : "");
  for (int32_t i = 0; i < MAX_EXAMPLES && command->examples[i]; i++) {
    const char *example = command->examples[i];
    terminal_print(terminal, STYLE_PLAIN, "  skirmish %s%s%s\n", command->name, *example ? " " : "", example);
  }
}

void print_help(const Terminal *terminal, const Command *command) {
  if (command)
    print_command(terminal, command);
  else
    print_overview(terminal);
}
