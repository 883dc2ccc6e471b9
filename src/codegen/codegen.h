/* The code generator: from one checked encounter to its bytecode and tables. */
#ifndef SKIRMISH_CODEGEN_CODEGEN_H
#define SKIRMISH_CODEGEN_CODEGEN_H

#include "codegen/stage.h"

/* The caller frees the two arenas, in case an error jumps out. The result is in the session's. */
typedef struct {
  Arena stage, function;
} Workspace;

Encounter generate_encounter(const Model *model, Declaration *declaration, CodeOptions options, Workspace *workspace);

#endif
