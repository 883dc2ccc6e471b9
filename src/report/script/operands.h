/* An instruction's operands in words, with the names that the encounter's tables give them. */
#ifndef SKIRMISH_REPORT_SCRIPT_OPERANDS_H
#define SKIRMISH_REPORT_SCRIPT_OPERANDS_H

#include "bytecode/program.h"
#include "report/formats/terminal.h"

/* Prints the operands of the instruction at `position` in the encounter's code, after `padding` spaces. */
void print_operands(const Terminal *terminal, const Ruleset *rules, int32_t position, int32_t padding);

#endif
