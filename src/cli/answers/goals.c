/* Splits each goal, and checks it against its encounter. */
#include "cli/answers/goals.h"

#include <stdlib.h>
#include <string.h>

static ExitStatus take_encounter(const Options *options, const Input *input, const char *name, GoalScope *scope,
                                 int32_t *index) {
  Variant *loaded = &scope->encounters[scope->count];
  const uint32_t flags = LOAD_FROM_SOURCE | (scope->count > 0 ? LOAD_NO_WARNINGS : 0);
  const ExitStatus status = variant_load(options, input, name ? name : options->operands.items[1], NULL, flags, loaded);
  for (*index = 0; status == STATUS_OK && *index < scope->count; ++*index)
    if (strcmp(scope->encounters[*index].roster.encounter, loaded->roster.encounter) == 0) break;
  if (status == STATUS_OK && *index == scope->count)
    scope->count++;
  else
    variant_free(loaded);
  return status;
}

static ExitStatus refuse_form(const Options *options, const char *text, const char *problem) {
  return fail(options, STATUS_USAGE, "--goal %s: %s", text, problem);
}

static ExitStatus read_goal(const Options *options, const Input *input, bool needs_value, GoalScope *scope,
                            TuningReport *report) {
  const int32_t index = report->problem.goal_count++;
  const char *text = options->goals.items[index], *equals = strchr(text, '=');
  if (strpbrk(text, "<>"))
    return refuse_form(options, text, "write at least as FIGURE=LO.. and at most as FIGURE=..HI");
  if (!equals && needs_value) return refuse_form(options, text, "say what it should be, as in wins.red=45%..55%");
  NamedGoal *named = &report->goals[index];
  size_t length = strcspn(text, "=");
  while (length > 0 && text[length - 1] == ' ') length--;
  named->label = format_text("%.*s", (int)length, text);
  named->wanted = equals ? equals + 1 + strspn(equals + 1, " ") : NULL;
  const char *colon = strchr(named->label, ':');
  named->figure = colon ? colon + 1 + strspn(colon + 1, " ") : named->label;
  char *encounter = colon ? format_text("%.*s", (int)(colon - named->label), named->label) : NULL;
  ExitStatus status = take_encounter(options, input, encounter, scope, &scope->encounter_of[index]);
  free(encounter);
  if (status != STATUS_OK) return status;
  const Variant *variant = &scope->encounters[scope->encounter_of[index]];
  named->encounter = variant->roster.encounter;
  Figure figure;
  status = find_figure(options, variant, named->figure, &figure);
  if (status != STATUS_OK || !equals) return status;
  const char *problem =
      goal_read(named->wanted, figure_is_rate(&variant->roster, figure), &report->problem.goals[index]);
  return problem ? refuse_form(options, text, problem) : STATUS_OK;
}

ExitStatus read_goals(const Options *options, const Input *input, bool needs_values, GoalScope *scope,
                      TuningReport *report) {
  if (options->goals.count > MAX_GOALS) return fail(options, STATUS_USAGE, "there can be at most %d goals", MAX_GOALS);
  ExitStatus status =
      options->goals.count ? STATUS_OK : take_encounter(options, input, NULL, scope, scope->encounter_of);
  while (status == STATUS_OK && report->problem.goal_count < options->goals.count)
    status = read_goal(options, input, needs_values, scope, report);
  if (status != STATUS_OK) return status;
  json_t *teams = must_exist(json_object());
  for (int32_t i = 0; i < scope->count; i++) note_teams(&scope->encounters[i], teams);
  status = check_searches(options, scope->encounters, teams);
  json_decref(teams);
  return status;
}

void goals_free(GoalScope *scope, TuningReport *report) {
  for (int32_t i = 0; i < scope->count; i++) variant_free(&scope->encounters[i]);
  for (int32_t i = 0; i < report->problem.goal_count; i++) free(report->goals[i].label);
}
