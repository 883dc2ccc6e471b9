/* The disassembler. */
#ifndef SKIRMISH_REPORT_SCRIPT_LISTING_H
#define SKIRMISH_REPORT_SCRIPT_LISTING_H

#include "bytecode/program.h"
#include "report/formats/terminal.h"

/* Lists one row of the program's encounters or, for SK_NONE, all of them and the tests. */
void print_listing(const Terminal *terminal, const sk_program *program, int32_t only);

#endif
