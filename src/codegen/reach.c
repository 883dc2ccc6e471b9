/* What a ruleset can reach: the units and terrain of its encounters, all that those can do, and so on. */
#include "codegen/stage.h"

#include <stdlib.h>

typedef struct {
  Stage *stage;
  Listed waiting; /* whose uses are still to be followed */
} Search;

static Reached *reach(Search *search, const Declaration *declaration) {
  Reached *found = reached(search->stage, declaration);
  if (found->is_reached) return found;
  found->is_reached = true;
  PUSH(search->stage->arena, search->stage->reached, declaration);
  PUSH(search->stage->arena, search->waiting, declaration);
  return found;
}

static void bring(Search *search, const Declaration *declaration) {
  if (declaration) reach(search, declaration)->is_present = true;
}

static void bring_all(Search *search, const Declarations *declarations) {
  for (int32_t i = 0; i < declarations->count; i++) bring(search, declarations->items[i]);
}

static void bring_passives(Search *search, const Declaration *holder) {
  bring_all(search, &holder->handlers);
  bring_all(search, &holder->modifiers);
}

static void follow_use(Search *search, const Declaration *declaration, UseKind kind) {
  bring(search, declaration);
  Reached *used = reached(search->stage, declaration);
  for (const Declaration *from = declaration; from && kind == USE_KNOWS && !used->is_known; from = from->parent)
    bring_passives(search, from);
  used->is_known |= kind == USE_KNOWS;
  used->is_assigned |= kind == USE_ASSIGNS;
  used->is_laid |= kind == USE_LAYS;
  search->stage->lays |= kind == USE_LAYS;
}

static void follow(Search *search, const Declaration *declaration) {
  Stage *stage = search->stage;
  for (int32_t i = 0; i < declaration->uses.count; i++)
    follow_use(search, declaration->uses.items[i].declaration, declaration->uses.items[i].kind);
  for (int32_t i = 0; i < declaration->dependencies.count; i++) {
    Reached *callee = reached(stage, declaration->dependencies.items[i].declaration);
    callee->callers += callee->is_reached;
  }
  stage->features |= declaration->features;
  /* A host names a stat of a skill or an item by its place among the stats of a unit. */
  for (int32_t i = 0; i < declaration->properties.count && !stage->sealed; i++) {
    if (declaration->properties.items[i]->variant == PROPERTY_STAT)
      bring(search, declaration->properties.items[i]->declaration);
  }
  stage->has_hands |= declaration->sort == SORT_PILE && own_property(declaration, PROPERTY_PLAYS_TO);
  if (declaration->sort == SORT_SKILL && declaration->parent) reach(search, declaration->parent);
  if (is_of(declaration, ENCOUNTER_SORTS | ONLY(SKILL))) return;
  bring_passives(search, declaration);
  if (declaration->parent) reach(search, declaration->parent);
  if (is_of(declaration, STAT_SORTS)) bring(search, declaration->partner);
  if (is_of(declaration, UNIT_SORTS) && !find_property(declaration, PROPERTY_TACTIC))
    bring(search, stage->model->standard_tactic);
}

/* What a feature needs of things that may have been reached before it was. Gives whether there is more to follow. */
static bool follow_features(Search *search) {
  Stage *stage = search->stage;
  for (int32_t i = 0; i < stage->reached.count; i++) {
    const Declaration *declaration = stage->reached.items[i];
    if (!is_present(stage, declaration)) continue;
    /* A checkpoint too knows a placement with properties of its own by its class. */
    if (is_of(declaration, UNIT_SORTS) && !declaration->name && (!stage->sealed || stage->features & FEATURE_CLASSES))
      bring(search, declaration->parent);
    if (declaration->sort == SORT_SKILL && stage->features & FEATURE_LEARNS_ANY)
      follow_use(search, declaration, USE_KNOWS);
    if (declaration->sort == SORT_TERRAIN && stage->features & FEATURE_LAYS_ANY)
      follow_use(search, declaration, USE_LAYS);
  }
  return search->waiting.count > 0;
}

static void list_as(Stage *stage, const Declaration *declaration, Sort sort) {
  reached(stage, declaration)->is_present = true;
  reached(stage, declaration)->index = stage->present[sort].count;
  PUSH(stage->arena, stage->present[sort], declaration);
}

/* Teams go in the order written, so that in a sealed ruleset a team's value is also its number in the setup. */
static void bring_teams(Search *search, const Declaration *encounter) {
  for (const Declaration *from = encounter; from; from = from->parent) bring_passives(search, from);
  for (int32_t i = 0; i < encounter->teams.count; i++) {
    const Declaration *team = encounter->teams.items[i].team;
    if (is_present(search->stage, team)) continue;
    bring(search, team);
    list_as(search->stage, team, SORT_TEAM);
  }
}

const Declaration *initiative_of(const Model *model, const Declaration *encounter) {
  const Declaration *own = property_declaration(encounter, PROPERTY_INITIATIVE);
  return own ? own : property_declaration(model->rules, PROPERTY_INITIATIVE);
}

static void bring_scene(Search *search, const Declaration *encounter, int32_t scene) {
  const Model *model = search->stage->model;
  bring(search, initiative_of(model, encounter));
  if (!encounter) return;
  reach(search, encounter)->index = scene;
  bring_teams(search, encounter);
  for (int32_t i = 0; i < encounter->placed.count; i++) bring(search, encounter->placed.items[i].unit);
  const Board *board = encounter->board;
  for (int32_t cell = 0; board && cell < board->width * board->height; cell++)
    bring(search, terrain_at(model, board, cell));
}

static void bring_for_host(Search *search) {
  const Model *model = search->stage->model;
  const Sorts open_sorts = HOLDER_SORTS & ~ONLY(KIND);
  const Sorts sorts = search->stage->options.breadth == BREADTH_OPEN
                          ? open_sorts | STAT_SORTS | ONLY(ROLE) | ONLY(PILE) | ONLY(TAG)
                          : ONLY(TAG);
  bring(search, model->floor);
  for (int32_t i = 0; i < model->declarations.count; i++) {
    Declaration *declaration = model->declarations.items[i];
    if (is_of(declaration, sorts) || (declaration->node && declaration->node->is_host) ||
        (declaration->sort == SORT_TERRAIN && (declaration->is_standard || declaration->replaces)))
      follow_use(search, declaration, declaration->sort == SORT_SKILL ? USE_KNOWS : USE_PLAIN);
  }
}

static void bring_roots(Search *search) {
  const Stage *stage = search->stage;
  const Model *model = stage->model;
  for (BuiltinStat stat = STAT_HP; stat < BUILTIN_STAT_END; stat++) {
    if (!is_coordinate(model->stats[stat])) bring(search, model->stats[stat]);
  }
  bring(search, model->no_role);
  bring_all(search, &model->handlers);
  /* Even those that nothing uses, since reports list them. */
  for (int32_t i = 0; i < model->declarations.count; i++) {
    if (is_of(model->declarations.items[i], ONLY(VARIABLE)))
      follow_use(search, model->declarations.items[i], USE_PLAIN);
  }
  reach(search, model->rules);
  for (int32_t scene = 0; scene < stage->scenes.count; scene++) bring_scene(search, stage->scenes.items[scene], scene);
  for (int32_t i = 0; i < model->placeable.count; i++) bring(search, model->placeable.items[i]);
  if (!stage->sealed) bring_for_host(search);
}

static int by_declaration_order(const void *left, const void *right) {
  return (*(const Declaration *const *)left)->order - (*(const Declaration *const *)right)->order;
}

static int by_running_order(const void *left, const void *right) {
  const Passive *first = left;
  const Passive *second = right;
  if (first->code->timing != second->code->timing) return (int)first->code->timing - (int)second->code->timing;
  if (first->code != second->code) return first->code->node->variant - second->code->node->variant;
  return first->holder->order - second->holder->order;
}

static void add_passives(Stage *stage, const Declaration *from, const Declaration *holder) {
  for (int32_t i = 0; i < from->handlers.count; i++) {
    PUSH(stage->arena, stage->handlers[from->handlers.items[i]->event], (Passive){from->handlers.items[i], holder});
  }
  for (int32_t i = 0; i < from->modifiers.count; i++) {
    const Declaration *modifier = from->modifiers.items[i];
    PUSH(stage->arena, reached(stage, modifier->stat)->modifiers, (Passive){modifier, holder});
    if (modifier->stat->partner) stage->sorts_with_pool_modifiers |= 1U << from->sort;
  }
}

static void gather_passives(Stage *stage, const Declaration *declaration) {
  if (declaration->sort == SORT_HANDLER && (!declaration->owner || is_of(declaration->owner, ENCOUNTER_SORTS))) {
    PUSH(stage->arena, stage->handlers[declaration->event],
         (Passive){declaration, stage->sealed ? NULL : declaration->owner});
  } else if ((declaration->sort == SORT_ITEM && !kind_of(declaration)) ||
             (declaration->sort == SORT_SKILL && is_known(stage, declaration))) {
    /* Several of these can work at once, and each applies what it inherits. */
    for (const Declaration *from = declaration; from && is_present(stage, declaration); from = from->parent)
      add_passives(stage, from, declaration);
  } else if (is_of(declaration, HOLDER_SORTS) && declaration->sort != SORT_SKILL) {
    add_passives(stage, declaration, declaration);
  }
}

static bool is_listed_team(const Stage *stage, const Declaration *team) {
  const Listed *teams = &stage->present[SORT_TEAM];
  return reached(stage, team)->index < teams->count && teams->items[reached(stage, team)->index] == team;
}

/* A kind counts as present if a present item is of that very kind. */
static void list_present(Stage *stage, const Declaration *declaration) {
  Sort sort = declaration->sort;
  if (sort == SORT_CLASS) sort = SORT_UNIT;
  if (sort == SORT_POOL) sort = SORT_STAT;
  if (!is_present(stage, declaration) || is_listed_team(stage, declaration) || sort == SORT_KIND ||
      is_coordinate(declaration))
    return;
  list_as(stage, declaration, sort);
  reached(stage, declaration)->is_assigned |= !stage->sealed;
  stage->rules->settings.class_count += sort == SORT_UNIT && declaration->name;
  if (sort != SORT_ITEM) return;
  const Declaration *power = property_declaration(declaration, PROPERTY_POWER);
  stage->power_rolls |= power && power->rolls;
  const Declaration *kind = kind_of(declaration);
  if (kind && !is_present(stage, kind)) list_as(stage, kind, SORT_KIND);
}

void stage_reach(Stage *stage) {
  Search search = {.stage = stage};
  bring_roots(&search);
  do {
    while (search.waiting.count > 0) follow(&search, search.waiting.items[--search.waiting.count]);
  } while (follow_features(&search));
  qsort((void *)stage->reached.items, (size_t)stage->reached.count, sizeof(Declaration *), by_declaration_order);
  for (int32_t i = 0; i < stage->reached.count; i++) {
    list_present(stage, stage->reached.items[i]);
    gather_passives(stage, stage->reached.items[i]);
  }
  for (Event event = 0; event < EVENT_COUNT; event++) {
    Passives *handlers = &stage->handlers[event];
    if (handlers->count > 1) qsort(handlers->items, (size_t)handlers->count, sizeof(Passive), by_running_order);
  }
}

void stage_leave(Stage *stage) {
  for (int32_t i = 0; i < stage->reached.count; i++) *reached(stage, stage->reached.items[i]) = (Reached){0};
}

const Declaration *own_handler(const Declaration *holder, Event event) {
  for (; holder; holder = holder->parent) {
    for (int32_t i = 0; i < holder->handlers.count; i++) {
      if (holder->handlers.items[i]->event == event) return holder->handlers.items[i];
    }
  }
  return NULL;
}
