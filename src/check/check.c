/* The order of the checker's passes. Each needs only what the earlier ones have settled. */
#include "check/checker.h"

static void check_rules(Checker *checker) {
  Model *model = checker->model;
  check_properties(checker, model->rules);
  check_members(checker, model->rules);
  model->rounding = (Rounding)property_number(model->rules, PROPERTY_ROUNDING, ROUND_DOWN);
}

static void spread_dice(Checker *checker, Declaration *declaration) {
  for (int32_t i = 0; i < declaration->dependencies.count; i++) {
    declaration->rolls |= declaration->dependencies.items[i].declaration->rolls;
    declaration->raises |= declaration->dependencies.items[i].declaration->raises;
    declaration->decides |= declaration->dependencies.items[i].declaration->decides;
    declaration->casts_any |= declaration->dependencies.items[i].declaration->casts_any;
  }
  if (declaration->sort == SORT_FORMULA && declaration->decides && declaration->body) {
    add_help(checker->session,
             report_error(checker->session, declaration->body->span, "a decision cannot be made in %s",
                          describe_formula(checker, declaration->node)),
             "it is worked out whenever it is looked at; decide in a step, and keep the result in a stat");
    declaration->decides = false;
  }
  if (declaration->sort != SORT_FORMULA || !declaration->rolls || !declaration->body) return;
  const Node *line = declaration->node;
  const bool is_property = line->kind == NODE_PROPERTY;
  if (is_property && (line->variant == PROPERTY_POWER || line->variant == PROPERTY_INITIATIVE)) return;
  Diagnostic *error =
      report_error(checker->session, declaration->body->span, "%s cannot roll dice%s", describe_formula(checker, line),
                   declaration->body->rolls ? "" : ", and this reads a `power` that does");
  add_help(checker->session, error,
           "it is worked out whenever it is looked at; roll in a step, and keep the result in a stat");
  declaration->rolls = false;
}

Model *check_program(Session *session, const CheckRequest *request) {
  Model *model = NEW(&session->arena, Model);
  *model = (Model){.session = session, .seconds_in_a_turn = whole_fraction(10), .max_steps = request->max_steps};
  Checker *checker = NEW(&session->arena, Checker);
  *checker = (Checker){.session = session, .arena = &session->arena, .model = model, .request = request};
  const Declarations *declared = &model->declarations;

  declare_all(checker);
  fill_imported_rows(checker);
  apply_settings(checker);
  link_parents(checker);
  check_funcs_and_consts(checker);
  note_dependency(checker, hub_of(checker, HUB_DESTINATIONS), model->stats[STAT_MOVEMENT], NOWHERE);
  check_rules(checker);
  for (int32_t i = 0; i < declared->count; i++) {
    if (!is_of(declared->items[i], ENCOUNTER_SORTS | ONLY(TABLE))) check_properties(checker, declared->items[i]);
  }
  for (int32_t i = 0; i < declared->count; i++) {
    if (!is_of(declared->items[i], ENCOUNTER_SORTS)) check_members(checker, declared->items[i]);
  }
  EACH_NODE (node, request->declarations) {
    if (node->kind == NODE_HANDLER) check_handler(checker, NULL, node);
  }
  index_terrains(checker);
  if (request->chooses_encounter) choose_encounter(checker);
  for (int32_t i = 0; i < declared->count; i++) {
    if (is_of(declared->items[i], ENCOUNTER_SORTS)) check_encounter(checker, declared->items[i]);
  }
  for (int32_t i = 0; i < checker->model->everything.count; i++) {
    const Declaration *declaration = checker->model->everything.items[i];
    if (is_of(declaration, UNIT_SORTS)) check_starting_kit(checker, declaration);
    if (declaration->board && own_property(declaration, PROPERTY_MAP))
      check_markers_are_used(checker, declaration->board);
  }
  walk_dependencies(checker, ~(Sorts)0, spread_dice);
  if (session->error_count == 0) warn_about_program(checker);
  for (const char *const *name = request->placeable; name && *name; name++) {
    Declaration *unit =
        look_up(&(Node){.span = {MAIN_FILE, 0, 0}, .name = intern_text(session, *name)}, NAMESPACE_SHARED);
    if (is_of(unit, UNIT_SORTS)) PUSH(checker->arena, model->placeable, unit);
  }
  explain_numbered_units(session);
  return model;
}
