/* The code generator: from checked encounters to a ruleset, and a setup for each. It never writes to the model. */
#ifndef SKIRMISH_CODEGEN_CODEGEN_H
#define SKIRMISH_CODEGEN_CODEGEN_H

#include "codegen/stage.h"

/* The caller frees the two arenas, in case an error jumps out. The rest is in the session's. */
typedef struct {
  Arena stage, function;
  Reached *table;
  VECTOR(Ruleset) rulesets;
  VECTOR(Setup) setups;
} Workspace;

/* Adds to the workspace. A sealed ruleset takes exactly one encounter or test. */
void generate_ruleset(const Model *model, Listed encounters, CodeOptions options, Workspace *workspace);

#endif
