/* A setup that a host is building. Its tables are its own, and after every call it is within every limit. */
#ifndef SKIRMISH_HOST_SETUP_H
#define SKIRMISH_HOST_SETUP_H

#include "bytecode/program.h"

struct sk_setup {
  const sk_program *program;
  const Ruleset *rules;
  int32_t origin; /* the encounter that it is a copy of, or SK_NONE */
  Setup setup;
};

/* An empty one. */
sk_status sk_setup_for_scene(const sk_program *program, int32_t scene, sk_setup **setup);
/* Gives the team's number, from 1, making it if need be. */
sk_status sk_setup_team(sk_setup *setup, const char *name, int32_t *team, sk_error *error);
/* `row` is whole but for its name. */
sk_status sk_setup_place(sk_setup *setup, const char *name, PlacementRow row, sk_error *error);
/* SK_NONE if there is none. */
int32_t sk_find_placement(const Setup *setup, const char *name);

#endif
