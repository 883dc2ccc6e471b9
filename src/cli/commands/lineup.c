/* The ruleset reaches every unit that a sweep names, and a point is the encounter's setup with those swapped in. */
#include "cli/commands/lineup.h"

#include <stdlib.h>
#include <string.h>

static bool swap(const Lineup *lineup, sk_setup *setup, int32_t sweep, int32_t position) {
  const Sweep *sweeps = lineup->grid->sweeps;
  return sk_setup_swap(setup, sweeps[sweep].name, lineup->names[(sweep ? sweeps[0].count : 0) + position], NULL) ==
         SK_OK;
}

static sk_setup *new_setup(const Lineup *lineup) {
  sk_setup *setup = NULL;
  if (sk_setup_new(lineup->script.program, lineup->script.encounter, &setup) != SK_OK) out_of_memory();
  return setup;
}

static bool takes_every_swap(const Lineup *lineup) {
  sk_setup *setup = new_setup(lineup);
  bool takes = true;
  for (int32_t sweep = 0; sweep < lineup->grid->sweep_count; sweep++)
    for (int32_t i = 0; i < lineup->grid->sweeps[sweep].count && takes; i++) takes = swap(lineup, setup, sweep, i);
  sk_setup_free(setup);
  return takes;
}

bool lineup_open(const Survey *survey, Lineup *lineup) {
  const SweepGrid *grid = &survey->study.grid;
  *lineup = (Lineup){.grid = grid};
  for (int32_t i = 0; i < grid->sweep_count; i++)
    if (!grid->sweeps[i].has_names || strchr(grid->sweeps[i].name, '.')) return false;
  char **name = lineup->names =
      must_allocate((size_t)grid->sweeps[0].count + (size_t)grid->sweeps[1].count + 1, sizeof *name);
  for (const Sweep *sweep = grid->sweeps; sweep < grid->sweeps + grid->sweep_count; sweep++) {
    const char *list = sweep->list;
    for (ListItem item; list_next(&list, &item);) *name++ = format_text("%.*s", item.length, item.text);
  }
  CompileRequest request = input_request(survey->options, &survey->input, COMPILE_ONE_ENCOUNTER);
  request.given = survey->options->given;
  request.placeable = (const char *const *)lineup->names;
  request.is_hosted = true;
  return script_load(survey->options, &survey->input, &request, LOAD_SILENT | LOAD_FROM_SOURCE, &lineup->script) ==
             STATUS_OK &&
         takes_every_swap(lineup);
}

sk_setup *lineup_setup(const Lineup *lineup, int32_t point) {
  sk_setup *setup = new_setup(lineup);
  for (int32_t i = 0; i < lineup->grid->sweep_count; i++) swap(lineup, setup, i, grid_position(lineup->grid, point, i));
  return setup;
}

void lineup_free(Lineup *lineup) {
  for (char **name = lineup->names; name && *name; name++) free(*name);
  free(lineup->names);
  script_free(&lineup->script);
}
