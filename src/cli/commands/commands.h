/* The subcommands, each in a file of its own name. main flushes and checks standard output after them. */
#ifndef SKIRMISH_CLI_COMMANDS_COMMANDS_H
#define SKIRMISH_CLI_COMMANDS_COMMANDS_H

#include "cli/arguments/options.h"

ExitStatus command_run(const Options *options);
ExitStatus command_check(const Options *options);
ExitStatus command_test(const Options *options);
ExitStatus command_compile(const Options *options);
ExitStatus command_disasm(const Options *options);
ExitStatus command_odds(const Options *options);
ExitStatus command_sim(const Options *options);
ExitStatus command_tune(const Options *options);
ExitStatus command_compare(const Options *options);
ExitStatus command_merge(const Options *options);
ExitStatus command_play(const Options *options);
ExitStatus command_repl(const Options *options);
ExitStatus command_tree(const Options *options);
ExitStatus command_fmt(const Options *options);
ExitStatus command_lsp(const Options *options);

#endif
