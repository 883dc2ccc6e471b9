/* The checker: from a list of declarations to a model, reporting all that is wrong with them. */
#ifndef SKIRMISH_CHECK_CHECK_H
#define SKIRMISH_CHECK_CHECK_H

#include "check/model.h"

typedef struct {
  Node *declarations;
  bool lacks_files;
  int32_t first_setting, setting_count; /* files that each hold one NAME=VALUE */
  int64_t max_steps;

  bool chooses_encounter;
  const char *encounter;
  Node *steps; /* a block to take the place of the chosen encounter's, or NULL */
  Node *given; /* a condition to measure after its steps, or NULL */
  const char *const *placeable;
  const char *steps_self, *steps_target;
} CheckRequest;

/* The model is sound only if the session has no errors. */
Model *check_program(Session *session, const CheckRequest *request);

#endif
