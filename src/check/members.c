/* What a body holds besides properties: modifiers, handlers and steps; and whether a unit can start as declared. */
#include "check/checker.h"

#include <string.h>

const char *describe_formula(Checker *checker, const Node *line) {
  return line->kind == NODE_PROPERTY ? arena_format(checker->arena, "`%s`", line->left->name->text) : "a modifier";
}

/* Tells each hub of the formulas that it stands for. */
static void note_formula(Checker *checker, Declaration *formula, const Node *line) {
  if (line->variant == PROPERTY_POWER) {
    note_dependency(checker, checker->model->stats[STAT_POWER], formula, line->span);
    note_dependency(checker, hub_of(checker, HUB_ITEM_POWER), formula, line->span);
  }
  if (line->variant == PROPERTY_ENTRY_COST || line->variant == PROPERTY_ZONE_OF_CONTROL ||
      line->variant == PROPERTY_SPLIT_MOVE)
    note_dependency(checker, hub_of(checker, HUB_DESTINATIONS), formula, line->span);
}

Declaration *check_formula(Checker *checker, Declaration *owner, Node *line, Node *expression, Type type) {
  const Scope outer = checker->scope;
  const int32_t variables = checker->variables.count;
  const bool is_property = line->kind == NODE_PROPERTY;
  const bool is_check = is_property && (line->variant == PROPERTY_WHEN || line->variant == PROPERTY_COST);
  Declaration *formula = declaration_make(checker, SORT_FORMULA, line, line->left->span, owner);
  formula->body = expression;
  checker->scope = (Scope){.routine = formula,
                           .where = describe_formula(checker, line),
                           .has_self = true,
                           .has_target = is_check || (is_property && line->variant == PROPERTY_ZONE_OF_CONTROL),
                           .target_is_cell = is_check && aims_at_cell(owner)};
  if (is_check) {
    open_parameters(checker, owner);
    note_dependency(checker, checks_of(checker, owner), formula, line->span);
  }
  if (is_property) note_formula(checker, formula, line);
  if (!check_typed(checker, expression, type) || !peek_constant(checker, expression, &formula->value))
    formula->value = (Fraction){0};
  variables_close(checker, variables);
  checker->scope = outer;
  /* An encounter's `initiative` is looked for through its parents, not among what its steps use. */
  if (is_property && line->variant != PROPERTY_INITIATIVE) note_use(checker, formula, USE_PLAIN);
  return formula;
}

/* A pool's maximum is kept rather than worked out at each reading, so it may only depend on what the VM sees change. */
static const Node *find_unsteady(const Node *node) {
  if (node->is_constant || node->type == TYPE_UNKNOWN) return NULL;
  if (node->kind == NODE_NAME) return node->variant == BUILTIN_STACKS || node->variant == BUILTIN_LEVEL ? NULL : node;
  if (node->kind == NODE_STAT && node->left->kind == NODE_NAME && node->left->variant == BUILTIN_THIS &&
      node->declaration && !node->declaration->builtin)
    return NULL;
  const bool is_pure_call =
      node->kind == NODE_CALL && (node->declaration ? node->declaration->table || node->declaration->body->is_constant
                                                    : builtin_has(node->variant, BUILTIN_IS_CONSTANT));
  if (!is_pure_call && !node_is_operator(node)) return node;
  for (int32_t i = is_pure_call; i < CHILD_COUNT; i++) {
    EACH_NODE (child, node->children[i]) {
      const Node *found = find_unsteady(child);
      if (found) return found;
    }
  }
  return NULL;
}

static void check_addition_is_whole(Checker *checker, const Node *line) {
  Fraction value;
  Fraction factor;
  Fraction percent;
  char text[FRACTION_TEXT_SIZE];
  if (line->variant == OPERATION_MULTIPLY || !peek_constant(checker, line->right, &value) || value.denominator == 1)
    return;
  Diagnostic *error = report_error(checker->session, line->right->span,
                                   "a stat is a whole number, so %s cannot be added to it or taken from it",
                                   sk_fraction_format(value, text));
  if (sk_fraction_apply((Operation)line->variant, whole_fraction(1), value, &factor) != ARITHMETIC_OK ||
      sk_fraction_apply(OPERATION_MULTIPLY, factor, whole_fraction(100), &percent) != ARITHMETIC_OK) {
    return;
  }
  const char *mended =
      arena_format(checker->arena, "modify %s * %s%%", line->left->name->text, sk_fraction_format(percent, text));
  add_help(checker->session, error, "to change it by a share of itself, multiply: `%s`", mended);
  add_fix(error, line->span, mended);
}

static void check_modifier(Checker *checker, Declaration *owner, Node *line) {
  Session *session = checker->session;
  Declaration *stat = resolve(checker, line->left, STAT_SORTS);
  if (stat && stat->type != TYPE_NUMBER) {
    if (stat->type != TYPE_UNKNOWN)
      add_help(session,
               report_error(session, line->left->span, "`%s` holds %s, and only a number can be modified",
                            stat->name->text, describe_type(stat->type)),
               "assign it in a handler, such as `on applied`");
    return;
  }
  Declaration *modifier = check_formula(checker, owner, line, line->right, TYPE_NUMBER);
  if (!stat) return;
  if (stat->sort == SORT_POOL) {
    Diagnostic *error =
        report_error(session, line->left->span, "`%s` is a pool's current value; only its maximum can be modified",
                     stat->name->text);
    advise_writing(session, error, stat->partner->name->text);
    return;
  }
  if (is_coordinate(stat))
    report_error(session, line->left->span, "`%s` is where a unit stands, and cannot be modified", stat->name->text);
  const Node *unsteady = stat->partner ? find_unsteady(line->right) : NULL;
  if (unsteady)
    report_error(session, unsteady->span, "a modifier of `%s` may use only constants, `stacks` and `level`",
                 stat->name->text);
  check_addition_is_whole(checker, line);
  modifier->stat = stat;
  modifier->operation = (Operation)line->variant;
  stat->is_modified = true;
  PUSH(checker->arena, modifier->uses, (Use){stat, USE_PLAIN});
  note_dependency(checker, stat, modifier, line->span);
  PUSH(checker->arena, owner->modifiers, modifier);
}

static Event find_event(Checker *checker, const Node *name) {
  Guess guess = guess_start(checker->session, name->name->text);
  for (Event event = 0; event < EVENT_COUNT; event++) {
    if (strcmp(event_word(event), guess.wanted) == 0) return event;
  }
  const char *list = "";
  for (Event event = 0; event < EVENT_COUNT; event++) {
    guess_consider(&guess, event_word(event));
    list = arena_format(checker->arena, "%s%s%s", list, *list ? ", " : "", event_word(event));
  }
  Diagnostic *error = report_error(checker->session, name->span, "there is no event named `%s`", guess.wanted);
  if (!advise_from_phrasebook(checker->session, error, MEANT_EVENT, guess.wanted) &&
      !advise_guess(checker->session, error, &guess))
    add_help(checker->session, error, "the events are %s", list);
  return EVENT_COUNT;
}

/* NULL if the handler may stand there; otherwise where it may. */
static const char *home_of_handler(const Declaration *owner, Event event) {
  const bool is_general = !owner || is_of(owner, ENCOUNTER_SORTS);
  if (event_has(event, EVENT_IS_OF_STATUS)) return is_of(owner, ONLY(STATUS)) ? NULL : "a status";
  if (!event_has(event, EVENT_HAS_UNIT))
    return is_general ? NULL : "an encounter or at the top level, since no one unit has it";
  if (event == EVENT_USE) return is_of(owner, ONLY(ITEM) | ONLY(KIND)) ? NULL : "an item or a kind";
  if (event_has(event, EVENT_IS_VERB)) return is_of(owner, ONLY(ROLE)) ? NULL : "a role";
  return is_general || is_of(owner, HOLDER_SORTS)
             ? NULL
             : "a class, unit, kind, item, status, terrain, skill or encounter, or at the top level";
}

static Timing check_timing(Checker *checker, const Node *word) {
  if (!word) return TIMING_PLAIN;
  if (strcmp(word->name->text, "early") == 0) return TIMING_EARLY;
  if (strcmp(word->name->text, "late") == 0) return TIMING_LATE;
  Guess guess = guess_start(checker->session, word->name->text);
  guess_consider(&guess, "early");
  guess_consider(&guess, "late");
  advise_guess(checker->session,
               report_error(checker->session, word->span, "only `early` or `late` may follow an event's name"), &guess);
  return TIMING_LATE;
}

void check_handler(Checker *checker, Declaration *owner, Node *node) {
  const Event event = find_event(checker, node->left);
  if (event == EVENT_COUNT) return;
  const char *home = home_of_handler(owner, event);
  if (home) report_error(checker->session, node->left->span, "`on %s` belongs in %s", event_word(event), home);
  Declarations *handlers = owner ? &owner->handlers : &checker->model->handlers;
  for (int32_t i = 0; i < handlers->count && event_has(event, EVENT_IS_VERB); i++) {
    if (handlers->items[i]->event == event)
      report_error(checker->session, node->left->span, "there can be only one `on %s` here", event_word(event));
  }
  Declaration *handler = declaration_make(checker, SORT_HANDLER, node, node->left->span, owner);
  handler->event = event;
  handler->timing = check_timing(checker, node->extra);
  handler->body = node->right;
  PUSH(checker->arena, *handlers, handler);
  const bool has_unit = event_has(event, EVENT_HAS_UNIT);
  checker->scope = (Scope){.routine = handler,
                           .where = arena_format(checker->arena, "`on %s`", event_word(event)),
                           .has_self = has_unit,
                           .has_target = has_unit};
  check_body(checker, handler->body);
}

static void report_stray_step(Checker *checker, const Declaration *declaration, const Node *line) {
  Session *session = checker->session;
  const char *what = declaration->sort == SORT_RULES ? "`rules`" : describe_sorts(checker, 1U << declaration->sort);
  if (line->kind == NODE_ASSIGN && line->left->kind == NODE_NAME && line->variant == PLAIN_ASSIGNMENT) {
    report_assigned_property(checker, line);
    return;
  }
  Diagnostic *error = report_error(session, line->span, "%s has no steps of its own", what);
  if (is_of(declaration, HOLDER_SORTS | ONLY(ROLE))) {
    const char *event = declaration->sort == SORT_ITEM ? "use" : "turn_start";
    add_help(session, error, "say when it happens, in a handler such as `on %s { }`",
             declaration->sort == SORT_ROLE ? "combat" : event);
  }
}

void report_assigned_property(Checker *checker, const Node *line) {
  Session *session = checker->session;
  const char *mended =
      arena_format(checker->arena, "%s: %s", line->left->name->text, span_text(session, line->right->span));
  Diagnostic *error = report_error(session, line->left->span, "a property is set with a colon, not with `=`");
  add_help(session, error, "write `%s`", mended);
  add_fix(error,
          (Span){line->span.file, span_after(line->left->span).offset,
                 line->right->span.offset - span_after(line->left->span).offset},
          ": ");
}

/* The steps move to a block of their own, as copies, so that the declaration's lines stay as they were written. */
static Node *gather_steps(Checker *checker, const Declaration *declaration) {
  NodeList steps = {0};
  EACH_NODE (line, lines_of(declaration)) {
    if (!is_step_or_note(line) && line->kind != NODE_BROKEN) continue;
    Node *step = NEW(checker->arena, Node);
    *step = *line;
    step->next = NULL;
    steps = node_append(steps, step);
  }
  if (!steps.first) return NULL;
  Node *block = node_make(checker->session, NODE_BLOCK, BLOCK_PLAIN, declaration->span, NULL);
  block->body = steps.first;
  block->depth = declaration->node->depth;
  return block;
}

static void add_given(Checker *checker, Declaration *encounter, Node *condition) {
  Session *session = checker->session;
  Node *name = node_make(session, NODE_NAME, 0, condition->span, NULL);
  name->name = intern_text(session, "--given");
  if (!encounter->body) {
    Node *fight = node_make(session, NODE_VERB, VERB_FIGHT, encounter->span, NULL);
    encounter->body = node_make(session, NODE_BLOCK, BLOCK_PLAIN, encounter->span, (Node *[CHILD_COUNT]){NULL, fight});
  }
  Node **end = &encounter->body->body;
  while (*end) end = &(*end)->next;
  *end = node_make(session, NODE_MEASURE, 0, condition->span, (Node *[CHILD_COUNT]){name, condition});
}

static void check_steps_of(Checker *checker, Declaration *declaration) {
  const CheckRequest *request = checker->request;
  const bool is_given = declaration == checker->model->chosen && request->steps;
  declaration->body = is_given ? request->steps : gather_steps(checker, declaration);
  if (declaration == checker->model->chosen && request->given) add_given(checker, declaration, request->given);
  if (!declaration->body) return;
  if (is_of(declaration, ENCOUNTER_SORTS)) {
    checker->scope = (Scope){.routine = declaration,
                             .where = "an encounter's steps",
                             .has_self = is_given && checker->model->self_placement,
                             .has_target = is_given && checker->model->target_placement};
  } else {
    const bool is_skill = declaration->sort == SORT_SKILL;
    checker->scope = (Scope){.routine = declaration,
                             .where = is_skill ? "a skill" : "a tactic",
                             .has_self = true,
                             .has_target = is_skill,
                             .target_is_cell = is_skill && aims_at_cell(declaration)};
  }
  const int32_t variables = checker->variables.count;
  open_parameters(checker, declaration);
  check_body(checker, declaration->body);
  variables_close(checker, variables);
}

static bool inherits(const Declaration *skill, Property property) {
  return !own_property(skill, property) && find_property(skill, property);
}

static void check_heir(Checker *checker, Declaration *skill) {
  const Span span = skill->node->extra->span;
  const bool takes_steps = !skill->body && has_steps(skill->parent);
  const bool takes_checks = inherits(skill, PROPERTY_WHEN) || inherits(skill, PROPERTY_COST);
  if (takes_steps) note_dependency(checker, skill, skill->parent, span);
  if (takes_checks) note_dependency(checker, checks_of(checker, skill), checks_of(checker, skill->parent), span);
  const Declaration *when = inherits(skill, PROPERTY_WHEN) ? property_declaration(skill, PROPERTY_WHEN) : NULL;
  bool takes_target = takes_steps || (when && when->needs_target);
  EACH_NODE (cost, inherits(skill, PROPERTY_COST) ? find_property(skill, PROPERTY_COST)->right : NULL)
    takes_target |= cost->declaration && cost->declaration->needs_target;
  if (!takes_target || aims_at_cell(skill) == aims_at_cell(skill->parent)) return;
  add_help(checker->session,
           report_error(checker->session, skill->span,
                        "`%s` inherits code in which `target` is %s, so it cannot change its `aim` like this",
                        name_of(skill), aims_at_cell(skill) ? "a unit" : "a cell"),
           "give it steps of its own, or another parent");
}

void check_members(Checker *checker, Declaration *declaration) {
  const bool takes_steps = is_of(declaration, ONLY(SKILL) | ONLY(TACTIC) | ENCOUNTER_SORTS);
  EACH_NODE (line, lines_of(declaration)) {
    if (line->kind == NODE_HANDLER) {
      check_handler(checker, declaration, line);
    } else if (line->kind == NODE_MODIFIER && is_of(declaration, HOLDER_SORTS)) {
      check_modifier(checker, declaration, line);
    } else if (line->kind == NODE_MODIFIER) {
      report_error(checker->session, line->span,
                   "`modify` belongs in a class, unit, kind, item, status, terrain or skill");
    } else if (line->kind == NODE_TEAM && !is_of(declaration, ENCOUNTER_SORTS)) {
      report_error(checker->session, line->left->span, "a team belongs in an encounter or a test");
    } else if (is_step_or_note(line) && !takes_steps) {
      report_stray_step(checker, declaration, line);
    }
  }
  if (takes_steps) check_steps_of(checker, declaration);
  if (declaration->sort == SORT_SKILL && declaration->parent) check_heir(checker, declaration);
}

static void check_wielded(Checker *checker, const Declaration *unit, const Node *wields) {
  const Declaration *item = wields->declaration;
  if (item->is_broken || lists(unit, PROPERTY_CAN_WIELD, item)) return;
  const Declaration *kind = kind_of(item);
  const Declaration *class = unit;
  while (class->sort != SORT_CLASS && class->parent) class = class->parent;
  if (!kind) {
    Diagnostic *error =
        report_error(checker->session, wields->right->span, "`%s` has no kind, so no one can wield it", name_of(item));
    add_help(checker->session, error, "give it one, as in `item %s: sword`, or carry it under `items:`", name_of(item));
    return;
  }
  Diagnostic *error = report_error(checker->session, wields->right->span,
                                   "`%s` cannot wield `%s`: its kind is `%s`, which is not in the `can_wield` of `%s`",
                                   name_of(unit), name_of(item), name_of(kind), name_of(class));
  add_help(checker->session, error, "add `can_wield: %s`, or choose another class or item", name_of(kind));
}

void check_starting_kit(Checker *checker, const Declaration *unit) {
  if (unit->is_broken) return;
  const Node *wields = find_property(unit, PROPERTY_WIELDS);
  if (wields && own_property(unit, PROPERTY_WIELDS)) check_wielded(checker, unit, wields);
  const Node *skills = own_property(unit, PROPERTY_SKILLS);
  EACH_NODE (entry, skills ? skills->right : NULL) {
    const int32_t most = property_number(entry->declaration, PROPERTY_MAX_LEVEL, 1);
    if (!entry->declaration || entry->variant <= most) continue;
    Diagnostic *error =
        report_error(checker->session, entry->span, "`%s` only goes up to level %d", name_of(entry->declaration), most);
    add_help(checker->session, error, "raise its `max_level`");
  }
  int64_t count = wields != NULL;
  for (const Declaration *from = unit; from; from = from->parent) {
    if (own_property(from, PROPERTY_ITEMS)) count += node_count(own_property(from, PROPERTY_ITEMS)->right);
  }
  const Declaration *capacity = checker->model->stats[STAT_CAPACITY];
  /* With modifiers about, what a unit can carry is not known until the fight. */
  if (count <= starting_value(unit, capacity) || capacity->is_modified) return;
  const Node *items = own_property(unit, PROPERTY_ITEMS);
  Diagnostic *error = report_error(checker->session, items ? items->span : unit->span,
                                   "`%s` starts with %lld items, but its capacity is %d", name_of(unit),
                                   (long long)count, starting_value(unit, capacity));
  add_help(checker->session, error, "raise it with `capacity: %lld`; the wielded item counts too", (long long)count);
}
