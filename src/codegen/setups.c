/* Encounters: as data, a setup for each; and in the ruleset, a scene for each. */
#include "codegen/stage.h"
#include "syntax/diagnostics.h"
#include "syntax/spelling.h"

#include <string.h>

static void store_bound(int32_t *halves, Fraction value) {
  const uint64_t parts[] = {(uint64_t)value.numerator, (uint64_t)value.denominator};
  for (int32_t i = 0; i < 4; i++) halves[i] = (int32_t)(uint32_t)(parts[i / 2] >> 32 * (i % 2));
}

static MeasureRow measure_row(Stage *stage, const Declaration *encounter, const Node *step) {
  MeasureRow row = {.name = stage_string(stage, step->left->name->text),
                    .place = stage_place(stage, step->span, encounter, 0),
                    .is_bool = step->right->type == TYPE_BOOL};
  if (!step->extra) return row;
  const bool is_range = step->extra->kind == NODE_RANGE;
  row.expectation = is_range ? EXPECT_BETWEEN : EXPECT_EXACTLY;
  store_bound(row.bounds, (is_range ? step->extra->left : step->extra)->number);
  store_bound(row.bounds + 4, (is_range ? step->extra->right : step->extra)->number);
  return row;
}

/* Checkpoints hold this, so how it is worked out must never change. */
static int32_t sign_steps(Session *session, const Node *steps) {
  uint64_t hash = 0;
  for (const Node *step = steps; step; step = step->next) {
    for (const char *at = plain_spelling(session, step->span); *at; at++)
      hash = *at == ' ' ? hash : hash_step(hash, (uint8_t)*at);
  }
  return (int32_t)(hash >> 33);
}

/* These places are made first, so that their numbers are the same in stripped bytecode. */
void stage_fill_scenes(Stage *stage) {
  SceneRow *rows = MAKE_ROWS(scenes, SceneRow, stage->scenes.count);
  VECTOR(MeasureRow) measures = {0};
  for (int32_t i = 0; i < stage->scenes.count; i++) {
    const Declaration *encounter = stage->scenes.items[i];
    if (!encounter) continue;
    Node *steps = encounter->body ? encounter->body->body : NULL;
    stage_place(stage, encounter->span, encounter, 0);
    rows[i] = (SceneRow){.name = stage_name(stage, encounter),
                         .first_measure = measures.count,
                         .signature = stage->sealed ? 0 : sign_steps(stage->session, steps)};
    EACH_NODE (step, steps) {
      if (step->kind == NODE_MEASURE) PUSH(stage->arena, measures, measure_row(stage, encounter, step));
    }
    rows[i].measure_count = measures.count - rows[i].first_measure;
  }
  ADOPT(measures, measures);
}

typedef struct {
  Stage *stage;
  Arena *arena;
  VECTOR(char) strings;
  VECTOR(TeamRow) teams;
  int32_t *team_numbers; /* by value */
} Casting;

static int32_t add_string(Casting *casting, const char *text) {
  const int32_t start = casting->strings.count;
  do PUSH(casting->arena, casting->strings, *text);
  while (*text++);
  return start;
}

static void add_teams(Casting *casting, const Declaration *encounter) {
  for (int32_t i = 0; i < encounter->teams.count; i++) {
    const Declaration *team = encounter->teams.items[i].team;
    PUSH(casting->arena, casting->teams,
         (TeamRow){add_string(casting, name_of(team)), number_of(casting->stage, team), 0});
    casting->team_numbers[number_of(casting->stage, team)] = i + 1;
  }
  for (int32_t i = 0; i < encounter->teams.count; i++)
    casting->teams.items[i].side = casting->team_numbers[number_of(casting->stage, encounter->teams.items[i].side)];
}

static PlacementRow placement_row(Casting *casting, const Placed *placed) {
  const Stage *stage = casting->stage;
  const char *name =
      placed->ordinal ? arena_format(stage->arena, "%s#%d", placed->name->text, placed->ordinal) : placed->name->text;
  return (PlacementRow){.name = add_string(casting, name),
                        .template_index = number_of(stage, placed->unit),
                        .team = casting->team_numbers[number_of(stage, placed->team)],
                        .x = placed->x,
                        .y = placed->y,
                        .is_benched = placed->is_benched,
                        .reference = placed->node->is_referred_to ? placed->node->low : 0};
}

static void check_size(Stage *stage, const Declaration *encounter, const Setup *setup) {
  Encounter joined;
  if (setup->placements.count + (int64_t)setup->summons > MAX_UNITS)
    report_fatal(stage->session, find_property(encounter, PROPERTY_SUMMONS)->span,
                 "with these summons, the encounter is past the limit of 1,024 units");
  const char *fault = sk_lay_out(stage->rules, setup, &joined);
  if (fault)
    report_fatal(stage->session, encounter->span,
                 "%s: it has too many units for the stats, statuses, skills and items in its rules", fault);
}

Setup stage_setup(Stage *stage, int32_t scene) {
  const Declaration *encounter = stage->scenes.items[scene];
  const Board *board = encounter->board;
  Casting casting = {stage, &stage->session->arena,
                     .team_numbers = NEW_ARRAY(stage->arena, int32_t, stage->present[SORT_TEAM].count + 1)};
  add_string(&casting, "");
  Setup setup = {.name = add_string(&casting, name_of(encounter)),
                 .is_test = encounter->sort == SORT_TEST,
                 .place = stage_place(stage, encounter->span, encounter, 0),
                 .scene = scene,
                 .width = board ? board->width : 0,
                 .height = board ? board->height : 0,
                 .rounds = property_number(encounter, PROPERTY_ROUNDS, DEFAULT_ROUNDS),
                 .summons = property_number(encounter, PROPERTY_SUMMONS, SK_NONE)};
  add_teams(&casting, encounter);
  setup.teams.rows = casting.teams.items;
  setup.teams.count = casting.teams.count;
  setup.placements.count = encounter->placed.count;
  setup.placements.rows = NEW_ARRAY(casting.arena, PlacementRow, encounter->placed.count);
  for (int32_t i = 0; i < encounter->placed.count; i++)
    setup.placements.rows[i] = placement_row(&casting, &encounter->placed.items[i]);
  setup.cells.count = setup.width * setup.height;
  setup.cells.rows = NEW_ARRAY(casting.arena, int32_t, setup.cells.count);
  for (int32_t i = 0; i < setup.cells.count; i++)
    setup.cells.rows[i] = reached(stage, terrain_at(stage->model, board, i))->index;
  setup.strings = (Blob){casting.strings.count - 1, casting.strings.items};
  check_size(stage, encounter, &setup);
  return setup;
}
