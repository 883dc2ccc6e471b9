/* Advice: warnings about what a script says in vain, which `check --strict` does not fail on. */
#ifndef SKIRMISH_CHECK_ADVICE_H
#define SKIRMISH_CHECK_ADVICE_H

#include "check/model.h"

/* Adds to the diagnostics of the model's session. The model must be free of errors. */
void give_advice(const Model *model);

#endif
