/* A group's members come in the order that the script declares them. */
#include "cli/commands/sweep_names.h"

#include <stdlib.h>
#include <string.h>

#include "check/model.h"
#include "cli/arguments/suggest.h"
#include "report/formats/json.h"

/* One tag may be on units and items alike, and a sweep takes only one of these. */
static const Sorts FAMILIES[] = {UNIT_SORTS,   ONLY(ITEM),    ONLY(KIND),  ONLY(SKILL),
                                 ONLY(STATUS), ONLY(TERRAIN), ONLY(TACTIC)};

typedef struct {
  const Options *options;
  const CompileRequest *request;
  const Model *model;
  const char *text;
  int name_length;
  json_t *values; /* as keys, which keep their order and never repeat */
} Expansion;

static bool is_named(const Declaration *declaration, const char *name) {
  for (; declaration; declaration = declaration->parent)
    if (declaration->name && strcmp(declaration->name->text, name) == 0) return true;
  return false;
}

static bool is_member(const Declaration *declaration, const Declaration *group) {
  if (group->sort == SORT_TAG) return lists(declaration, PROPERTY_TAGS, group);
  if (group->sort == SORT_ROLE) return property_declaration(declaration, PROPERTY_ROLE) == group;
  return descends_from(declaration, group);
}

/* A JSON array of names. */
static json_t *members_of(const Model *model, const char *group, Sorts family) {
  const Declarations *all = &model->declarations;
  json_t *members = must_exist(json_array());
  for (int32_t i = 0; i < all->count; i++) {
    if (!all->items[i]->name || strcmp(all->items[i]->name->text, group) != 0) continue;
    for (int32_t j = 0; j < all->count; j++)
      if (is_of(all->items[j], family) && all->items[j]->name && is_member(all->items[j], all->items[i]))
        json_push(members, json_text(all->items[j]->name->text));
  }
  return members;
}

static bool is_accepted(const Expansion *expansion, const char *value) {
  char *setting = format_text("%.*s=%s", expansion->name_length, expansion->text, value);
  CompileRequest request = *expansion->request;
  request.options.settings = (const char *const[]){setting, NULL};
  sk_compilation *compilation = NULL;
  sk_status status = compile(&request, &compilation);
  sk_compilation_free(compilation);
  free(setting);
  return status == SK_OK;
}

static ExitStatus refuse_empty(const Expansion *expansion, const char *group) {
  Suggestion suggestion = {.word = group};
  const Declarations *all = &expansion->model->declarations;
  for (int32_t i = 0; i < all->count; i++)
    if (all->items[i]->name && is_of(all->items[i], HOLDER_SORTS | ONLY(TAG) | ONLY(ROLE)) &&
        strcmp(all->items[i]->name->text, group) != 0)
      suggestion_consider(&suggestion, all->items[i]->name->text);
  fail(expansion->options, STATUS_USAGE, "--sweep %s: nothing is, descends from or is tagged `%s`", expansion->text,
       group);
  if (suggestion.best) advise(expansion->options, "did you mean `@%s`?", suggestion.best);
  return STATUS_USAGE;
}

static ExitStatus add_group(Expansion *expansion, const char *group) {
  json_t *chosen = NULL;
  for (int32_t i = 0; i < COUNT_OF(FAMILIES); i++) {
    json_t *members = members_of(expansion->model, group, FAMILIES[i]);
    if (json_array_size(members) > 0 &&
        !(chosen && is_accepted(expansion, json_string_value(json_array_get(chosen, 0))))) {
      json_decref(chosen);
      chosen = json_incref(members);
    }
    json_decref(members);
  }
  if (!chosen) return refuse_empty(expansion, group);
  for (size_t i = 0; i < json_array_size(chosen); i++)
    json_put(expansion->values, json_string_value(json_array_get(chosen, i)), json_true());
  json_decref(chosen);
  return STATUS_OK;
}

static ExitStatus add_values(Expansion *expansion, const char *list) {
  ExitStatus status = STATUS_OK;
  for (ListItem item; status == STATUS_OK && list_next(&list, &item);) {
    char *value = format_text("%.*s", item.length, item.text);
    if (*value == '@')
      status = add_group(expansion, value + 1);
    else
      json_put(expansion->values, value, json_true());
    free(value);
  }
  return status;
}

ExitStatus expand_groups(const Options *options, const Input *input, const char *text, char **expanded) {
  *expanded = format_text("%s", text);
  if (!strchr(text, '@')) return STATUS_OK;
  Script script;
  CompileRequest request = input_request(options, input, COMPILE_ONE_ENCOUNTER);
  Expansion expansion = {options, &request, NULL, text, (int)strcspn(text, "="), must_exist(json_object())};
  ExitStatus status =
      script_load(options, input, &request, LOAD_FROM_SOURCE | LOAD_NO_WARNINGS | LOAD_BYTES_ONLY, &script);
  if (status == STATUS_OK) {
    expansion.model = compilation_model(script.compilation);
    status = add_values(&expansion, text + expansion.name_length + 1);
  }
  TextBuilder list;
  builder_start(&list);
  fprintf(list.file, "%.*s=", expansion.name_length, text);
  for (void *at = json_object_iter(expansion.values); at; at = json_object_iter_next(expansion.values, at))
    fprintf(list.file, "%s,", json_object_iter_key(at));
  free(*expanded);
  *expanded = builder_finish(&list);
  json_decref(expansion.values);
  script_free(&script);
  return status;
}

void find_swept_team(const Script *script, Sweep *sweep) {
  const Declaration *encounter = compilation_model(script->compilation)->chosen, *team = NULL;
  char *holder = format_text("%.*s", (int)strcspn(sweep->name, "."), sweep->name);
  bool is_shared = false;
  for (int32_t i = 0; i < encounter->placed.count; i++) {
    const Placed *placed = &encounter->placed.items[i];
    if (strcmp(placed->name->text, holder) != 0 && !is_named(placed->unit, holder)) continue;
    is_shared |= team && team != placed->team;
    team = placed->team;
  }
  if (team && !is_shared) snprintf(sweep->team, sizeof sweep->team, "%s", team->name->text);
  free(holder);
}
