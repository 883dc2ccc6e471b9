/* What the REPL makes of a program's names: a place to try them when there is no encounter, and completions. */
#ifndef SKIRMISH_CLI_REPL_NAMES_H
#define SKIRMISH_CLI_REPL_NAMES_H

#include "cli/terminal/prompt.h"

#define TRAINING_GROUND "training_ground"

struct Model;

/* The source of the encounter TRAINING_GROUND, which places `caster` and `dummy`. Both have all the model's pools, and
 * the caster knows its skills and can wield its kinds. The model may be NULL. The caller frees the result. */
char *training_ground(const struct Model *model);

/* Offers the names that could follow `before`: skills after `cast`, statuses after `apply`, and so on. */
void offer_names(const struct Model *model, const sk_battle *battle, const char *before, Completions *completions);

#endif
