#include "host/setup.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "bytecode/envelope.h"
#include "vm/battle.h"

#include <string.h>

enum { MAX_NAME_BYTES = 1000, ORDINAL_BYTES = 16 };

#define REFUSE(...) sk_refuse_file(error, SK_ERROR_ARGUMENT, __VA_ARGS__)

static sk_status lack_memory(sk_error *error) { return sk_refuse_file(error, SK_ERROR_MEMORY, "out of memory"); }

/* A table that cannot grow stays as it was. */
static bool grow_table(const sk_setup *setup, void *rows, size_t size) {
  const sk_allocator *allocator = &setup->program->allocator;
  void *block;
  memcpy(&block, rows, sizeof block);
  block = allocator->resize(allocator->context, block, size + 1);
  if (block) memcpy(rows, &block, sizeof block);
  return block != NULL;
}

#define MAKE_ROOM(table, wanted) \
  grow_table(setup, &setup->setup.table.rows, (size_t)(wanted) * sizeof *setup->setup.table.rows)

/* Gives its offset, or 0 if memory ran out. */
static int32_t add_name(sk_setup *setup, const char *name) {
  Blob *strings = &setup->setup.strings;
  const size_t size = strlen(name) + 1;
  if (strings->size > INT32_MAX / 2 || !grow_table(setup, &strings->bytes, (size_t)strings->size + size)) return 0;
  memcpy(strings->bytes + strings->size + 1, name, size);
  strings->size += (int32_t)size;
  return strings->size + 1 - (int32_t)size;
}

#define COPY_SETUP_TABLE(Row, name) \
  setup->setup.name.rows = NULL; \
  is_whole = is_whole && MAKE_ROOM(name, original->name.count); \
  if (is_whole && original->name.count > 0) \
    memcpy(setup->setup.name.rows, original->name.rows, (size_t)original->name.count * sizeof(Row));

static sk_status copy_setup(const sk_program *program, const Setup *original, int32_t origin, sk_setup **result) {
  const Ruleset *rules =
      is_index(original->ruleset, program->rulesets.count) ? &program->rulesets.rows[original->ruleset] : NULL;
  if (!rules || rules->settings.is_sealed) return rules && rules->is_version_1 ? SK_ERROR_VERSION : SK_ERROR_ARGUMENT;
  sk_setup *setup = sk_allocate(&program->allocator, sizeof *setup);
  if (!setup) return SK_ERROR_MEMORY;
  *setup = (sk_setup){program, rules, origin, *original};
  setup->setup.strings.bytes = NULL;
  bool is_whole = grow_table(setup, &setup->setup.strings.bytes, (size_t)original->strings.size);
  if (is_whole) memcpy(setup->setup.strings.bytes, original->strings.bytes, (size_t)original->strings.size + 1);
  SETUP_TABLES(COPY_SETUP_TABLE)
  if (is_whole) *result = setup;
  if (!is_whole) sk_setup_free(setup);
  return is_whole ? SK_OK : SK_ERROR_MEMORY;
}

sk_status sk_setup_for_scene(const sk_program *program, int32_t scene, sk_setup **setup) {
  char no_text[] = "";
  *setup = NULL;
  const sk_status status = copy_setup(
      program, &(Setup){.scene = scene, .rounds = DEFAULT_ROUNDS, .summons = SK_NONE, .strings = {0, no_text}}, SK_NONE,
      setup);
  if (status != SK_OK || scene == 0) return status;
  const char *name = rules_string((*setup)->rules, (*setup)->rules->scenes.rows[scene].name);
  (*setup)->origin = sk_encounter_find(program, name);
  (*setup)->setup.name = add_name(*setup, name);
  if ((*setup)->setup.name) return SK_OK;
  sk_setup_free(*setup);
  *setup = NULL;
  return SK_ERROR_MEMORY;
}

sk_status sk_setup_new(const sk_program *program, int32_t encounter, sk_setup **setup) {
  *setup = NULL;
  if (encounter == SK_NONE) return sk_setup_for_scene(program, 0, setup);
  return sk_encounter_name(program, encounter) ? copy_setup(program, &program->setups.rows[encounter], encounter, setup)
                                               : SK_ERROR_ARGUMENT;
}

void sk_setup_free(sk_setup *setup) {
  if (!setup) return;
  sk_release_setup(&setup->program->allocator, &setup->setup);
  sk_release(&setup->program->allocator, setup);
}

/* Only sizes count, so the proposal's rows need not be there yet. */
static sk_status check_limits(const sk_setup *setup, const Setup *proposal, sk_error *error) {
  if (proposal->placements.count + greater(proposal->summons, 0) > MAX_UNITS)
    return sk_refuse_file(error, SK_ERROR_LIMIT, "with its summons, the setup is past the limit of 1,024 units");
  Encounter encounter;
  const char *fault = sk_lay_out(setup->rules, proposal, &encounter);
  return fault ? sk_refuse_file(error, SK_ERROR_LIMIT, "%s", fault) : SK_OK;
}

static sk_status check_name(const char *name, const char *what, sk_error *error) {
  if (!name || !*name) return REFUSE("a %s needs a name", what);
  if (strlen(name) > MAX_NAME_BYTES) return REFUSE("the name of a %s is past the limit of 1,000 bytes", what);
  return sk_is_utf8(name, strlen(name)) ? SK_OK : REFUSE("the name of a %s is not UTF-8", what);
}

static sk_status find_declaration(const sk_setup *setup, sk_type type, const char *name, int32_t *number,
                                  sk_error *error) {
  const char *what = type == SK_TYPE_CLASS ? "class or unit" : sk_type_word(type);
  const sk_status status = check_name(name, what, error);
  if (status != SK_OK) return status;
  *number = sk_type_find(setup->rules, type, name);
  if (*number) return SK_OK;
  return REFUSE(
      "the program has no %s named `%s`; one that no encounter reaches is there only if it is compiled with --open",
      what, name);
}

int32_t sk_find_placement(const Setup *setup, const char *name) {
  for (int32_t i = 0; name && i < setup->placements.count; i++) {
    if (strcmp(setup_string(setup, setup->placements.rows[i].name), name) == 0) return i;
  }
  return SK_NONE;
}

static int32_t find_team(const Setup *setup, const char *name) {
  int32_t team = name ? setup->teams.count : 0;
  while (team > 0 && strcmp(setup_string(setup, setup->teams.rows[team - 1].name), name) != 0) team--;
  return team;
}

/* The name of the first unit among `count` that stands on a cell, or NULL. */
static const char *standing_at(const Setup *setup, int32_t count, int32_t x, int32_t y) {
  for (const PlacementRow *row = setup->placements.rows; row < setup->placements.rows + count; row++) {
    if (!row->is_benched && row->x == x && row->y == y) return setup_string(setup, row->name);
  }
  return NULL;
}

static sk_status check_on_map(int32_t width, int32_t height, int32_t x, int32_t y, sk_error *error) {
  if (width == 0) return REFUSE("the setup has no map");
  if (is_index(x, width) && is_index(y, height)) return SK_OK;
  return REFUSE("(%d, %d) is off the map, which runs from (0, 0) to (%d, %d)", x, y, width - 1, height - 1);
}

sk_status sk_setup_map(sk_setup *setup, int32_t width, int32_t height, sk_error *error) {
  Setup *own = &setup->setup;
  if (!is_index(width - 1LL, MAX_MAP_SIDE) || !is_index(height - 1LL, MAX_MAP_SIDE))
    return REFUSE("a map is from 1 x 1 to the limit of 256 x 256, not %d x %d", width, height);
  for (int32_t i = 0; i < own->placements.count; i++) {
    const PlacementRow *row = &own->placements.rows[i];
    if (row->x >= width || row->y >= height || (!row->is_benched && standing_at(own, i, row->x, row->y)))
      return REFUSE("`%s` would have no cell of its own on this map: give the map before the units",
                    setup_string(own, row->name));
  }
  Setup proposal = *own;
  proposal.width = width;
  proposal.height = height;
  proposal.cells.count = width * height;
  const sk_status status = check_limits(setup, &proposal, error);
  if (status != SK_OK) return status;
  if (!MAKE_ROOM(cells, proposal.cells.count)) return lack_memory(error);
  proposal.cells.rows = own->cells.rows;
  *own = proposal;
  for (int32_t i = 0; i < own->cells.count; i++) own->cells.rows[i] = setup->rules->settings.floor;
  return SK_OK;
}

sk_status sk_setup_terrain(sk_setup *setup, int32_t x, int32_t y, const char *terrain, sk_error *error) {
  Setup *own = &setup->setup;
  int32_t number = 0;
  sk_status status = check_on_map(own->width, own->height, x, y, error);
  if (status == SK_OK) status = find_declaration(setup, SK_TYPE_TERRAIN, terrain, &number, error);
  if (status != SK_OK) return status;
  const char *standing =
      setup->rules->terrains.rows[number - 1].solid ? standing_at(own, own->placements.count, x, y) : NULL;
  if (standing) return REFUSE("`%s` is solid, and `%s` stands at (%d, %d)", terrain, standing, x, y);
  own->cells.rows[y * own->width + x] = number - 1;
  return SK_OK;
}

sk_status sk_setup_team(sk_setup *setup, const char *name, int32_t *team, sk_error *error) {
  Setup *own = &setup->setup;
  sk_status status = check_name(name, "team", error);
  *team = find_team(own, name);
  if (status != SK_OK || *team) return status;
  Setup proposal = *own;
  if (++proposal.teams.count > MAX_DECLARATIONS)
    return sk_refuse_file(error, SK_ERROR_LIMIT, "the setup is past the limit of 65,535 teams");
  status = check_limits(setup, &proposal, error);
  if (status != SK_OK) return status;
  const int32_t known = sk_type_find(setup->rules, SK_TYPE_TEAM, name);
  const int32_t offset = MAKE_ROOM(teams, own->teams.count + 1) ? add_name(setup, name) : 0;
  if (!offset) return lack_memory(error);
  *team = ++own->teams.count;
  own->teams.rows[*team - 1] = (TeamRow){offset, known ? known : setup->rules->teams.count + *team, 0};
  return SK_OK;
}

sk_status sk_setup_place(sk_setup *setup, const char *name, PlacementRow row, sk_error *error) {
  Setup *own = &setup->setup;
  sk_status status = check_name(name, "unit", error);
  if (status != SK_OK) return status;
  if (sk_find_placement(own, name) != SK_NONE) return REFUSE("two units are named `%s`", name);
  if (row.is_benched && !setup->rules->settings.bench_field)
    return REFUSE("`%s` cannot be benched: the rules have no bench", name);
  Setup proposal = *own;
  proposal.placements.count++;
  status = check_limits(setup, &proposal, error);
  if (status != SK_OK) return status;
  row.name = MAKE_ROOM(placements, own->placements.count + 1) ? add_name(setup, name) : 0;
  if (!row.name) return lack_memory(error);
  own->placements.rows[own->placements.count++] = row;
  return SK_OK;
}

static sk_status check_standing_room(const sk_setup *setup, int32_t x, int32_t y, sk_error *error) {
  const Setup *own = &setup->setup;
  const sk_status status = check_on_map(own->width, own->height, x, y, error);
  if (status != SK_OK) return status;
  const TerrainRow *terrain = &setup->rules->terrains.rows[own->cells.rows[y * own->width + x]];
  if (terrain->solid)
    return REFUSE("no one can stand at (%d, %d): it is `%s`, which is solid", x, y,
                  rules_string(setup->rules, terrain->name));
  const char *standing = standing_at(own, own->placements.count, x, y);
  return standing ? REFUSE("`%s` already stands at (%d, %d)", standing, x, y) : SK_OK;
}

/* As in a script, several of one declaration are `goblin#1` and so on, and one alone is `goblin`. */
static sk_status place_unnamed(sk_setup *setup, const char *declaration, PlacementRow row, sk_error *error) {
  Setup *own = &setup->setup;
  char name[MAX_NAME_BYTES + ORDINAL_BYTES];
  const int32_t alone = sk_find_placement(own, declaration);
  int32_t ordinal = 0;
  int32_t renamed = 0;
  for (;;) {
    (void)snprintf(name, sizeof name, "%s#%d", declaration, ++ordinal);
    if (sk_find_placement(own, name) != SK_NONE) continue;
    if (alone == SK_NONE || renamed) break;
    renamed = add_name(setup, name);
    if (!renamed) return lack_memory(error);
  }
  const sk_status status = sk_setup_place(setup, ordinal == 1 ? declaration : name, row, error);
  if (status == SK_OK && renamed) own->placements.rows[alone].name = renamed;
  return status;
}

static sk_status place_declaration(sk_setup *setup, const char *team, const char *declaration, const char *name,
                                   PlacementRow row, sk_error *error) {
  const int32_t teams = setup->setup.teams.count;
  sk_status status = find_declaration(setup, SK_TYPE_CLASS, declaration, &row.template_index, error);
  if (status == SK_OK && setup->setup.width > 0 && !row.is_benched)
    status = check_standing_room(setup, row.x, row.y, error);
  if (status == SK_OK) status = sk_setup_team(setup, team, &row.team, error);
  if (status == SK_OK)
    status = name ? sk_setup_place(setup, name, row, error) : place_unnamed(setup, declaration, row, error);
  if (status != SK_OK) setup->setup.teams.count = teams;
  return status;
}

sk_status sk_setup_unit(sk_setup *setup, const char *team, const char *declaration, const char *name, int32_t x,
                        int32_t y, sk_error *error) {
  const bool has_map = setup->setup.width > 0;
  return place_declaration(setup, team, declaration, name, (PlacementRow){.x = has_map ? x : 0, .y = has_map ? y : 0},
                           error);
}

sk_status sk_setup_reserve(sk_setup *setup, const char *team, const char *declaration, const char *name,
                           sk_error *error) {
  return place_declaration(setup, team, declaration, name, (PlacementRow){.x = SK_NONE, .is_benched = true}, error);
}

static PlacementRow *placed_as(const sk_setup *setup, const char *name, sk_error *error) {
  const int32_t index = sk_find_placement(&setup->setup, name);
  if (index != SK_NONE) return &setup->setup.placements.rows[index];
  if (check_name(name, "unit", error) == SK_OK) REFUSE("no unit is placed as `%s`", name);
  return NULL;
}

sk_status sk_setup_swap(sk_setup *setup, const char *name, const char *declaration, sk_error *error) {
  PlacementRow *row = placed_as(setup, name, error);
  int32_t number = 0;
  if (!row) return SK_ERROR_ARGUMENT;
  if (row->template_index > setup->rules->settings.class_count)
    return REFUSE("`%s` has properties of its own, which a swap would lose", name);
  const sk_status status = find_declaration(setup, SK_TYPE_CLASS, declaration, &number, error);
  if (status == SK_OK) row->template_index = number;
  return status;
}

sk_status sk_setup_remove(sk_setup *setup, const char *name, sk_error *error) {
  Setup *own = &setup->setup;
  PlacementRow *row = placed_as(setup, name, error);
  if (!row) return SK_ERROR_ARGUMENT;
  if (row->reference) return REFUSE("`%s` has to stay, since the encounter's script names it", name);
  memmove(row, row + 1, (size_t)(own->placements.rows + --own->placements.count - row) * sizeof *row);
  return SK_OK;
}

sk_status sk_setup_side(sk_setup *setup, const char *team, const char *side, sk_error *error) {
  Setup *own = &setup->setup;
  const char *const names[] = {team, side};
  for (int32_t i = 0; i < COUNT_OF(names); i++) {
    const sk_status status = check_name(names[i], "team", error);
    if (status != SK_OK) return status;
    if (!find_team(own, names[i])) return REFUSE("the setup has no team `%s`: place one of its units first", names[i]);
  }
  const int32_t follower = find_team(own, team);
  int32_t leader = find_team(own, side);
  if (leader != follower && own->teams.rows[leader - 1].side) leader = own->teams.rows[leader - 1].side;
  for (int32_t i = 0; i < own->teams.count && leader != follower; i++) {
    if (own->teams.rows[i].side == follower) own->teams.rows[i].side = leader;
  }
  own->teams.rows[follower - 1].side = leader == follower ? 0 : leader;
  return SK_OK;
}

sk_status sk_setup_limits(sk_setup *setup, int32_t rounds, int32_t summons, sk_error *error) {
  if (rounds < SK_NONE || summons < SK_NONE) return REFUSE("a limit on rounds or summons cannot be negative");
  Setup proposal = setup->setup;
  if (rounds != SK_NONE) proposal.rounds = rounds;
  if (summons != SK_NONE) proposal.summons = summons;
  const sk_status status = check_limits(setup, &proposal, error);
  if (status == SK_OK) setup->setup = proposal;
  return status;
}

sk_status sk_battle_from_setup(const sk_setup *setup, uint64_t seed, sk_battle **battle) {
  return sk_battle_make(setup->program, &setup->setup, setup->origin, seed, battle);
}
