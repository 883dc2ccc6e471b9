/* Encounters: who stands where, and what they are called. */
#include "base/limits.h"
#include "check/checker.h"
#include "syntax/source.h"

#include <string.h>

typedef struct {
  Checker *checker;
  Declaration *encounter;
  Board *board;
  uint8_t *is_taken; /* a bit for each cell */
  int32_t placements;
} Muster;

static bool is_taken(const Muster *muster, int32_t cell) { return muster->is_taken[cell / 8] >> cell % 8 & 1; }

static void add_unit(Muster *muster, Placed placed, int32_t cell) {
  Declaration *encounter = muster->encounter;
  if (encounter->placed.count >= MAX_UNITS)
    report_fatal(muster->checker->session, placed.node->span, "this is past the limit of 1,024 units in an encounter");
  if (muster->board && cell < 0) placed.x = SK_NONE;
  if (muster->board && cell >= 0) {
    const Declaration *terrain = terrain_at(muster->checker->model, muster->board, cell);
    placed.x = cell % muster->board->width;
    placed.y = cell / muster->board->width;
    const Span span = placed.node->right->span;
    if (is_taken(muster, cell) && !placed.is_benched)
      report_error(muster->checker->session, span, "another unit already stands at (%d, %d)", placed.x, placed.y);
    if (property_number(terrain, PROPERTY_SOLID, 0)) {
      Diagnostic *error =
          report_error(muster->checker->session, span, "no one can stand at (%d, %d): it is `%s`, which is solid",
                       placed.x, placed.y, terrain->name->text);
      add_help(muster->checker->session, error, "cells are (column, row), counted from 0 at the top left");
    }
    if (!placed.is_benched) muster->is_taken[cell / 8] |= (uint8_t)(1 << cell % 8);
  }
  PUSH(muster->checker->arena, encounter->placed, placed);
}

/* A named unit takes the first free cell with the marker; otherwise there is one on each. */
static bool place_on_marker(Muster *muster, Placed placed) {
  const Node *marker = placed.node->right;
  Board *board = muster->board;
  int32_t offset = 0;
  const int32_t character = marker->text.length > 0 ? text_next(marker->text, &offset) : 0;
  if (offset == 0 || offset < marker->text.length)
    return !report_error(muster->checker->session, marker->span, "a marker is one character of the map");
  int32_t found = 0;
  int32_t added = 0;
  for (int32_t cell = 0; board->characters && cell < board->width * board->height; cell++) {
    if (board->characters[cell] != character) continue;
    board->is_used[cell] = true;
    found++;
    if (is_taken(muster, cell) || (added > 0 && placed.node->variant)) continue;
    add_unit(muster, placed, cell);
    added++;
  }
  return added > 0 || !report_error(muster->checker->session, marker->span,
                                    found ? "every `%s` on the map is taken already" : "there is no `%s` on the map",
                                    marker->text.bytes);
}

static bool place_on_map(Muster *muster, Placed placed) {
  Checker *checker = muster->checker;
  const Node *node = placed.node;
  Node *where = node->right;
  if (!where || (node->last && !node->variant)) {
    Diagnostic *error =
        report_error(checker->session, node->span,
                     where ? "on a map, a placement takes no count" : "on a map, every unit needs a place");
    add_help(checker->session, error, "write `%s at (0, 0)`; or `%s at \"w\"` for one on every cell marked w",
             node->left->name->text, node->left->name->text);
    return false;
  }
  if (where->kind == NODE_STRING) return place_on_marker(muster, placed);
  if (where->kind != NODE_CELL)
    return !report_error(checker->session, where->span,
                         "`at` takes a cell such as `(2, 0)`, or a marker in quotes such as `\"A\"`");
  int32_t x;
  int32_t y;
  if (!check_whole_constant(checker, where->left, INT32_MIN, INT32_MAX, &x) ||
      !check_whole_constant(checker, where->right, INT32_MIN, INT32_MAX, &y))
    return false;
  if (!is_index(x, muster->board->width) || !is_index(y, muster->board->height)) {
    return !report_error(checker->session, where->span, "(%d, %d) is off the map, which runs from (0, 0) to (%d, %d)",
                         x, y, muster->board->width - 1, muster->board->height - 1);
  }
  add_unit(muster, placed, y * muster->board->width + x);
  return true;
}

static bool place(Muster *muster, Placed placed) {
  Checker *checker = muster->checker;
  const Node *node = placed.node;
  checker->scope = (Scope){.where = "a team"};
  placed.is_benched = property_number(placed.unit, PROPERTY_BENCHED, 0);
  if (placed.is_benched) muster->encounter->features |= FEATURE_BENCH;
  if (muster->board && (node->right || !placed.is_benched)) return place_on_map(muster, placed);
  if (!muster->board && (find_property(muster->encounter, PROPERTY_MAP) || muster->encounter->is_broken)) return false;
  if (node->right) {
    Diagnostic *error = report_error(checker->session, node->right->span, "there is no map to place this unit on");
    add_help(checker->session, error, "give the encounter one, such as `map: 8, 6`, or leave out `at`");
    return false;
  }
  int32_t count = 1;
  if (node->last && !node->variant && !check_whole_constant(checker, node->last, 0, INT32_MAX, &count)) return false;
  for (int32_t i = 0; i < count; i++) add_unit(muster, placed, SK_NONE);
  return true;
}

static Declaration *unit_of_placement(Checker *checker, Node *node) {
  const Node *count = node->variant ? NULL : node->last;
  if (count && count->kind == NODE_NAME && is_of(look_up(count, NAMESPACE_SHARED), UNIT_SORTS)) {
    Diagnostic *error = report_error(checker->session, node->left->span, "`%s` cannot follow the unit `%s`",
                                     node->left->name->text, count->name->text);
    add_help(checker->session, error, "put `;` between two units; a count comes first, as in `3 %s`",
             count->name->text);
    count->name->is_doubtful = node->left->name->is_doubtful = true;
    return NULL;
  }
  Declaration *unit = resolve(checker, node->left, UNIT_SORTS);
  if (node->variant) check_variable_name(checker, node->last);
  if (!node->extra) return unit;
  Declaration *own = declaration_make(checker, SORT_UNIT, node, node->left->span, NULL);
  own->parent = unit;
  own->is_broken = !unit || unit->is_broken;
  check_properties(checker, own);
  return unit ? own : NULL;
}

Name *placed_name(const Node *placement) {
  if (placement->variant) return placement->last->name;
  return placement->kept_name ? placement->kept_name : placement->left->name;
}

/* A child places its parents' teams again, since it may have a map of its own. */
static void place_teams(Muster *muster, const Declaration *from) {
  if (from->parent) place_teams(muster, from->parent);
  EACH_NODE (team, lines_of(from)) {
    EACH_NODE (node, team->kind == NODE_TEAM ? team->right : NULL) {
      if (node->kind == NODE_PLACEMENT && from == muster->encounter)
        node->declaration = unit_of_placement(muster->checker, node);
      if (node->kind == NODE_PLACEMENT) node->low = ++muster->placements;
      Name *name = node->kind == NODE_PLACEMENT ? placed_name(node) : NULL;
      if (node->declaration &&
          place(muster, (Placed){.node = node, .unit = node->declaration, .team = team->declaration, .name = name}))
        continue;
      if (name && (node->variant || node->declaration)) name->is_doubtful = true;
      if (muster->board) muster->board->is_doubtful = true;
    }
  }
}

static Allegiance *find_team(const Declaration *encounter, const Declaration *team) {
  for (int32_t i = 0; i < encounter->teams.count; i++) {
    if (encounter->teams.items[i].team == team) return &encounter->teams.items[i];
  }
  return NULL;
}

static void check_side(Checker *checker, Declaration *encounter, const Node *team, const Node *line) {
  Session *session = checker->session;
  if (strcmp(line->left->name->text, "side") != 0) {
    add_help(session, report_error(session, line->left->span, "a team has no property `%s`", line->left->name->text),
             "it takes `side`; a unit's properties go in braces after it, and its name before `=`");
    return;
  }
  Declaration *side = has_one_value(checker, line->right, "`side`") ? resolve(checker, line->right, ONLY(TEAM)) : NULL;
  if (!side) return;
  if (!find_team(encounter, side)) {
    report_error(session, line->right->span, "the team `%s` is not in this encounter", name_of(side));
    return;
  }
  for (const Declaration *leader = side; leader; leader = find_team(encounter, leader)->side) {
    if (leader != team->declaration) continue;
    add_help(session, report_error(session, line->right->span, "this puts `%s` on its own side", name_of(leader)),
             "one team of a side names it, and has no `side` itself");
    return;
  }
  find_team(encounter, team->declaration)->side = side;
}

static void gather_teams(Checker *checker, Declaration *encounter) {
  const int32_t listed = ++checker->walk;
  for (int32_t i = 0; encounter->parent && i < encounter->parent->teams.count; i++)
    PUSH(checker->arena, encounter->teams, encounter->parent->teams.items[i]).team->mark = listed;
  EACH_NODE (team, lines_of(encounter)) {
    if (team->kind == NODE_TEAM && team->declaration->mark != listed)
      PUSH(checker->arena, encounter->teams, (Allegiance){team->declaration, NULL}).team->mark = listed;
  }
  EACH_NODE (team, lines_of(encounter)) {
    EACH_NODE (line, team->kind == NODE_TEAM ? team->right : NULL) {
      if (line->kind == NODE_PROPERTY) check_side(checker, encounter, team, line);
    }
  }
  for (int32_t i = 0; i < encounter->teams.count; i++) {
    Allegiance *allegiance = &encounter->teams.items[i];
    while (allegiance->side && find_team(encounter, allegiance->side)->side)
      allegiance->side = find_team(encounter, allegiance->side)->side;
    if (allegiance->side) encounter->features |= FEATURE_SIDES;
  }
}

static void name_units(Checker *checker, Declaration *encounter) {
  Map counts = {0};
  checker->scope = (Scope){0};
  for (int32_t i = 0; i < encounter->placed.count; i++) {
    Placed *placed = &encounter->placed.items[i];
    placed->ordinal = ++map_entry(checker->arena, &counts, (const void *)&placed->name, sizeof(Name *))->number;
  }
  for (int32_t i = 0; i < encounter->placed.count; i++) {
    Placed *placed = &encounter->placed.items[i];
    if (map_find(&counts, (const void *)&placed->name, sizeof(Name *))->number == 1) {
      placed->ordinal = 0;
      variable_declare(checker, placed->name, placed->node->span, TYPE_UNIT)->placement = placed->node;
    } else if (placed->node->variant) {
      if (!placed->name->is_doubtful)
        report_error(checker->session, placed->node->last->span, "two units are named `%s`", placed->name->text);
      placed->name->is_doubtful = true;
    }
  }
}

static const Node *placement_named(Checker *checker, const char *name) {
  const Variable *variable = name ? intern_text(checker->session, name)->variable : NULL;
  if (!variable || !variable->placement) return NULL;
  variable->placement->is_referred_to = true;
  return variable->placement;
}

void check_encounter(Checker *checker, Declaration *encounter) {
  if (encounter->is_checked) return;
  encounter->is_checked = true;
  if (encounter->parent) {
    check_encounter(checker, encounter->parent);
    encounter->board = encounter->parent->board;
  }
  check_properties(checker, encounter);
  Muster muster = {checker, encounter, encounter->board, NULL, 0};
  if (muster.board) {
    muster.is_taken = arena_allocate(checker->arena, (size_t)(muster.board->width * muster.board->height) / 8 + 1);
    muster.board->is_doubtful |= encounter->is_broken;
  }
  gather_teams(checker, encounter);
  place_teams(&muster, encounter);
  name_units(checker, encounter);
  if (encounter == checker->model->chosen) {
    checker->model->self_placement = placement_named(checker, checker->request->steps_self);
    checker->model->target_placement = placement_named(checker, checker->request->steps_target);
  }
  for (int32_t i = 0; i < encounter->properties.count; i++) {
    Node *line = encounter->properties.items[i];
    if (line->variant == PROPERTY_INITIATIVE)
      line->declaration = check_formula(checker, encounter, line, line->right, TYPE_NUMBER);
  }
  EACH_NODE (team, lines_of(encounter)) {
    EACH_NODE (node, team->kind == NODE_TEAM ? team->right : NULL) {
      if (node->extra && node->declaration) check_members(checker, node->declaration);
    }
  }
  check_members(checker, encounter);
  variables_close(checker, 0);
}

static Declaration *make_empty_encounter(Checker *checker) {
  const Span span = span_before(checker->request->steps->span);
  Declaration *encounter = declaration_make(
      checker, SORT_ENCOUNTER, node_make(checker->session, NODE_DECLARATION, SORT_ENCOUNTER, span, NULL), span, NULL);
  encounter->name = intern_text(checker->session, "main");
  return PUSH(checker->arena, checker->model->declarations, encounter);
}

void choose_encounter(Checker *checker) {
  enum { MOST_LISTED = 40 };
  Model *model = checker->model;
  const char *wanted = checker->request->encounter;
  const Text spelling =
      text_normalise(checker->session, (Text){wanted ? wanted : "main", (int32_t)strlen(wanted ? wanted : "main")});
  model->chosen = intern_text(checker->session, spelling.bytes)->user[NAMESPACE_ENCOUNTER];
  const int32_t count = checker->counts[SORT_ENCOUNTER];
  const char *list = "";
  for (int32_t i = 0, listed = 0; i < model->declarations.count && !model->chosen; i++) {
    Declaration *encounter = model->declarations.items[i];
    if (encounter->sort != SORT_ENCOUNTER) continue;
    if (!wanted && count == 1) model->chosen = encounter;
    if (listed++ <= MOST_LISTED)
      list = arena_format(checker->arena, "%s%s%s", list, *list ? ", " : "",
                          listed > MOST_LISTED ? "..." : encounter->name->text);
  }
  if (!wanted && count == 0 && checker->request->steps) model->chosen = make_empty_encounter(checker);
  if (model->chosen) return;
  if (count == 0) {
    model->why_none_chosen =
        "there is no encounter here to play; add one, such as `encounter main { team a { hero }; team b { hero } }`";
  } else if (wanted) {
    model->why_none_chosen =
        arena_format(checker->arena, "there is no encounter named `%s`; choose one of: %s", wanted, list);
  } else {
    model->why_none_chosen =
        arena_format(checker->arena, "there are several encounters, and none is named `main`; choose one of: %s", list);
  }
}
