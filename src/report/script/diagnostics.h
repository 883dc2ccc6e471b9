/* Errors and warnings as people and tools see them: the place, the source line, a caret and the fix. */
#ifndef SKIRMISH_REPORT_SCRIPT_DIAGNOSTICS_H
#define SKIRMISH_REPORT_SCRIPT_DIAGNOSTICS_H

#include <jansson.h>

#include "report/formats/terminal.h"
#include "skirmish-compiler.h"

void print_diagnostic(const Terminal *terminal, const sk_diagnostic *diagnostic);
json_t *diagnostic_json(const sk_diagnostic *diagnostic);

/* The source line of a place, with carets under it. */
void print_excerpt(const Terminal *terminal, const sk_place *place);
/* One line of the chain of skills and handlers that led to an error. */
void print_chain_link(const Terminal *terminal, const sk_place *place, int32_t depth);
/* The error that stopped a battle, and the chain of skills and handlers that led to it. `file` names the program where
 * stripped bytecode has no position. */
void print_battle_error(const Terminal *terminal, const sk_battle *battle, const char *file);
/* {"file", "line", "column", "within"} */
json_t *place_json(const sk_place *place);
/* {"message", "places"}, with the innermost place first. */
json_t *battle_error_json(const sk_battle *battle);

#endif
