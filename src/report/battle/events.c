/* One table names each kind of event and the keys under which its fields appear. */
#include "report/battle/events.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/program.h"
#include "report/battle/units.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"

enum { EVENTS_VERSION = 1 };

/* A field with no key is left out, or is written by put_special. */
typedef struct {
  const char *event, *unit, *other, *name, *amount, *value, *text;
  bool has_cell;
} EventKeys;

/* clang-format off */
static const EventKeys KEYS[] = {
    [SK_EVENT_FIGHT]       = {.event = "fight"},
    [SK_EVENT_FIGHT_END]   = {"fight_end", .name = "winner"},
    [SK_EVENT_ROUND]       = {.event = "round"},
    [SK_EVENT_TURN]        = {"turn",      .unit = "unit"},
    [SK_EVENT_TURN_END]    = {"turn_end",  .unit = "unit"},
    [SK_EVENT_CAST]        = {"cast",      .unit = "unit", .other = "target", .name = "skill"},
    [SK_EVENT_CAST_END]    = {"cast_end",  .unit = "unit", .name = "skill"},
    [SK_EVENT_COMBAT]      = {"combat",    .unit = "unit", .other = "target"},
    [SK_EVENT_COUNTER]     = {"counter",   .unit = "unit", .other = "target"},
    [SK_EVENT_USE]         = {"use",       .unit = "unit", .other = "target", .name = "item"},
    [SK_EVENT_DAMAGE]      = {"damage",    .unit = "unit", .other = "by", .name = "passive", .amount = "amount", .value = "hp"},
    [SK_EVENT_HEAL]        = {"heal",      .unit = "unit", .other = "by", .name = "passive", .amount = "amount", .value = "hp"},
    [SK_EVENT_DEFEAT]      = {"defeat",    .unit = "unit", .other = "by"},
    [SK_EVENT_REVIVE]      = {"revive",    .unit = "unit", .other = "by", .has_cell = true},
    [SK_EVENT_SUMMON]      = {"summon",    .unit = "unit", .other = "by", .has_cell = true},
    [SK_EVENT_APPLY]       = {"apply",     .unit = "unit", .other = "by", .name = "status", .value = "stacks"},
    [SK_EVENT_REMOVE]      = {"remove",    .unit = "unit", .name = "status", .amount = "amount", .value = "stacks"},
    [SK_EVENT_EXPIRE]      = {"expire",    .unit = "unit", .name = "status"},
    [SK_EVENT_CANCEL]      = {"cancel",    .unit = "unit", .name = "passive"},
    [SK_EVENT_MOVE]        = {"move",      .unit = "unit", .has_cell = true},
    [SK_EVENT_PUSH]        = {"push",      .unit = "unit", .other = "by", .has_cell = true},
    [SK_EVENT_GIVE]        = {"give",      .unit = "unit", .name = "item"},
    [SK_EVENT_TRADE]       = {"trade",     .unit = "unit", .other = "target", .name = "item"},
    [SK_EVENT_DROP]        = {"drop",      .unit = "unit", .name = "item"},
    [SK_EVENT_EQUIP]       = {"equip",     .unit = "unit", .name = "item"},
    [SK_EVENT_UNEQUIP]     = {"unequip",   .unit = "unit", .name = "item"},
    [SK_EVENT_BECOME]      = {"become",    .unit = "unit", .name = "role"},
    [SK_EVENT_LEARN]       = {"learn",     .unit = "unit", .name = "skill"},
    [SK_EVENT_LEVEL]       = {"level",     .unit = "unit", .name = "skill", .value = "level"},
    [SK_EVENT_STAT]        = {"stat",      .unit = "unit", .name = "stat", .amount = "amount", .value = "value"},
    [SK_EVENT_PAY]         = {"pay",       .unit = "unit", .name = "pool", .amount = "amount", .value = "value"},
    [SK_EVENT_WIN]         = {"win",       .name = "team"},
    [SK_EVENT_SAY]         = {"say",       .text = "text"},
    [SK_EVENT_REFUSAL]     = {"refusal",   .unit = "unit", .name = "action", .text = "text"},
    [SK_EVENT_TRACE_OPEN]  = {"trace_open",  .text = "text"},
    [SK_EVENT_TRACE_CLOSE] = {"trace_close", .text = "text"},
    [SK_EVENT_TRACE]       = {"trace",       .text = "text"},
    [SK_EVENT_SET]         = {"set",       .unit = "unit", .name = "name"},
    [SK_EVENT_PUT]         = {"put",       .unit = "unit", .name = "name", .amount = "amount", .value = "copies"},
    [SK_EVENT_TAKE]        = {"take",      .unit = "unit", .name = "name", .amount = "amount", .value = "copies"},
    [SK_EVENT_DRAW]        = {"draw",      .unit = "unit", .other = "target", .name = "name", .amount = "amount"},
    [SK_EVENT_WEAR]        = {"wear",      .unit = "unit", .name = "item", .amount = "amount", .value = "uses"},
    [SK_EVENT_REFRESH]     = {"refresh",   .unit = "unit", .name = "skill"},
    [SK_EVENT_FORGET]      = {"forget",    .unit = "unit", .name = "skill"},
    [SK_EVENT_PLACE]       = {"place",     .unit = "unit", .other = "by", .has_cell = true},
    [SK_EVENT_LAY]         = {"lay",       .unit = "by", .name = "terrain", .has_cell = true},
    [SK_EVENT_COLLIDE]     = {"collide",   .unit = "unit", .other = "target", .amount = "amount"},
    [SK_EVENT_REDIRECT]    = {"redirect",  .unit = "unit", .other = "target", .name = "passive"},
    [SK_EVENT_HASTEN]      = {"hasten",    .unit = "unit", .other = "by"},
    [SK_EVENT_JOIN]        = {"join",      .unit = "unit", .name = "team"},
    [SK_EVENT_BENCH]       = {"bench",     .unit = "unit", .other = "by"},
    [SK_EVENT_DEPLOY]      = {"deploy",    .unit = "unit", .other = "by", .has_cell = true},
    [SK_EVENT_DECIDE]      = {"decide",    .unit = "unit", .text = "text"}};
/* clang-format on */

static const char *const REASONS[] = {[SK_REASON_NONE] = "none",
                                      [SK_REASON_NOT_NOW] = "not_now",
                                      [SK_REASON_INVALID] = "invalid",
                                      [SK_REASON_NO_ACTIONS] = "no_actions",
                                      [SK_REASON_ALREADY_MOVED] = "already_moved",
                                      [SK_REASON_ACTOR_DEFEATED] = "actor_defeated",
                                      [SK_REASON_PREVENTED] = "prevented",
                                      [SK_REASON_NO_TARGET] = "no_target",
                                      [SK_REASON_OUT_OF_RANGE] = "out_of_range",
                                      [SK_REASON_NOT_KNOWN] = "not_known",
                                      [SK_REASON_CONDITION] = "condition",
                                      [SK_REASON_COOLDOWN] = "cooldown",
                                      [SK_REASON_COST] = "cost",
                                      [SK_REASON_NOT_CARRIED] = "not_carried",
                                      [SK_REASON_CANNOT_WIELD] = "cannot_wield",
                                      [SK_REASON_NOTHING_EQUIPPED] = "nothing_equipped",
                                      [SK_REASON_NO_ROOM] = "no_room",
                                      [SK_REASON_ROLE] = "role",
                                      [SK_REASON_NO_WAY] = "no_way",
                                      [SK_REASON_NO_EFFECT] = "no_effect",
                                      [SK_REASON_NO_USES] = "no_uses"};

const char *event_name(sk_event_kind kind) {
  return is_index(kind, COUNT_OF(KEYS)) && KEYS[kind].event ? KEYS[kind].event : "unknown";
}

const char *reason_name(int64_t reason) { return is_index(reason, COUNT_OF(REASONS)) ? REASONS[reason] : NULL; }

static json_t *name_json(const sk_battle *battle, sk_sort sort, int32_t index) {
  return json_text(sk_name(battle, sort, index));
}

static json_t *turns_json(int64_t turns) { return turns == SK_NONE ? json_null() : json_integer(turns); }

static json_t *outcome_json(int64_t outcome) {
  static const char *const names[] = {
      [SK_OUTCOME_WIN] = "win", [SK_OUTCOME_DRAW] = "draw", [SK_OUTCOME_TIMEOUT] = "timeout"};
  return json_text(is_index(outcome, COUNT_OF(names)) ? names[outcome] : NULL);
}

static json_t *tags_json(const char *text) {
  json_t *tags = json_array();
  while (*(text += strspn(text, ", "))) {
    size_t length = strcspn(text, ", ");
    json_push(tags, json_text_of(text, length));
    text += length;
  }
  return tags;
}

static void put_cell(json_t *object, const sk_battle *battle, int32_t x, int32_t y) {
  bool has_map = sk_battle_get(battle, SK_BATTLE_WIDTH) > 0;
  json_put(object, "x", has_map ? json_integer(x) : json_null());
  json_put(object, "y", has_map ? json_integer(y) : json_null());
}

static json_t *value_json(const sk_battle *battle, sk_type type, int32_t value) {
  const int32_t width = sk_battle_get(battle, SK_BATTLE_WIDTH);
  if (type == SK_TYPE_NUMBER) return json_integer(value);
  if (type == SK_TYPE_BOOL) return json_boolean(value);
  if (type != SK_TYPE_CELL) return name_json(battle, sk_type_sort(type), value);
  return value == SK_NONE ? json_null() : json_pack("{si si}", "x", value % width, "y", value / width);
}

static json_t *set_value_json(const sk_battle *battle, const sk_event *event) {
  const sk_sort sort = event->unit == SK_NONE ? SK_SORT_VARIABLE : SK_SORT_STAT;
  return value_json(battle, sk_type_of(battle, sort, sk_name_find(battle, sort, event->name)), (int32_t)event->value);
}

static void put_special(json_t *object, const sk_battle *battle, const sk_event *event) {
  if (is_cast_at_cell(battle, event)) put_cell(object, battle, event->x, event->y);
  switch (event->kind) {
  case SK_EVENT_SET: json_put(object, "value", set_value_json(battle, event)); break;
  case SK_EVENT_PUT:
  case SK_EVENT_TAKE: json_put(object, "pile", name_json(battle, SK_SORT_PILE, event->x)); break;
  case SK_EVENT_DRAW:
    json_put(object, "from", name_json(battle, SK_SORT_PILE, event->x));
    json_put(object, "to", name_json(battle, SK_SORT_PILE, event->y));
    break;
  case SK_EVENT_REDIRECT: json_put(object, "what", json_text(event->value ? "damage" : "skill")); break;
  case SK_EVENT_FIGHT_END: json_put(object, "outcome", outcome_json(event->value)); break;
  case SK_EVENT_CAST_END:
  case SK_EVENT_TRACE_CLOSE: json_put(object, "success", json_boolean(event->value)); break;
  case SK_EVENT_DAMAGE: json_put(object, "tags", tags_json(event->text)); break;
  case SK_EVENT_APPLY: json_put(object, "turns", turns_json(event->amount)); break;
  case SK_EVENT_REFUSAL: json_put(object, "reason", json_text(reason_name(event->value))); break;
  default: break;
  }
}

static json_t *new_event(const sk_battle *battle, const char *name) {
  return must_exist(json_pack("{ss si}", "event", name, "round", sk_battle_get(battle, SK_BATTLE_ROUND)));
}

json_t *event_json(const sk_battle *battle, const sk_event *event) {
  json_t *object = new_event(battle, event_name(event->kind));
  if (!is_index(event->kind, COUNT_OF(KEYS))) return object;
  const EventKeys *keys = &KEYS[event->kind];
  if (keys->unit) json_put(object, keys->unit, name_json(battle, SK_SORT_UNIT, event->unit));
  if (keys->other) json_put(object, keys->other, name_json(battle, SK_SORT_UNIT, event->other));
  if (keys->amount) json_put(object, keys->amount, json_integer(event->amount));
  if (keys->name) json_put(object, keys->name, json_text(*event->name ? event->name : NULL));
  if (keys->value) json_put(object, keys->value, json_integer(event->value));
  if (keys->text) json_put(object, keys->text, json_text(event->text));
  if (keys->has_cell) put_cell(object, battle, event->x, event->y);
  put_special(object, battle, event);
  return object;
}

static json_t *pools_json(sk_battle *battle, int32_t unit) {
  json_t *pools = json_object();
  for (int32_t stat = 0; stat < sk_name_count(battle, SK_SORT_STAT); stat++) {
    int32_t maximum = is_other_pool(battle, stat) ? sk_unit_stat(battle, unit, stat + 1) : 0;
    if (maximum > 0)
      json_put(pools, sk_name(battle, SK_SORT_STAT, stat),
               json_pack("{si si}", "value", sk_unit_stat(battle, unit, stat), "max", maximum));
  }
  return pools;
}

static json_t *statuses_json(const sk_battle *battle, int32_t unit) {
  json_t *statuses = json_object();
  for (int32_t status = 0; status < sk_name_count(battle, SK_SORT_STATUS); status++) {
    int32_t stacks = sk_unit_get(battle, unit, SK_UNIT_STACKS, status);
    if (stacks > 0)
      json_put(statuses, sk_name(battle, SK_SORT_STATUS, status),
               json_pack("{si so}", "stacks", stacks, "turns",
                         turns_json(sk_unit_get(battle, unit, SK_UNIT_TURNS_LEFT, status))));
  }
  return statuses;
}

/* What most scripts have none of is left out. */
static void put_unless_empty(json_t *object, const char *key, json_t *members) {
  if (json_object_size(members) > 0)
    json_put(object, key, members);
  else
    json_decref(members);
}

static json_t *piles_json(const sk_battle *battle, int32_t unit) {
  json_t *piles = json_object();
  for (int32_t pile = 0; pile < sk_name_count(battle, SK_SORT_PILE); pile++) {
    const sk_sort sort = sk_type_sort(sk_type_of(battle, SK_SORT_PILE, pile));
    json_t *contents = json_object();
    for (int32_t subject = 0; subject < sk_name_count(battle, sort); subject++) {
      const int32_t copies = sk_pile_get(battle, unit, pile, subject);
      if (copies > 0) json_put(contents, sk_name(battle, sort, subject), json_integer(copies));
    }
    json_put(piles, sk_name(battle, SK_SORT_PILE, pile), contents);
  }
  return piles;
}

static json_t *typed_stats_json(sk_battle *battle, int32_t unit) {
  json_t *values = json_object();
  for (int32_t stat = 0; stat < sk_name_count(battle, SK_SORT_STAT); stat++) {
    const sk_type type = sk_type_of(battle, SK_SORT_STAT, stat);
    if (type != SK_TYPE_NUMBER)
      json_put(values, sk_name(battle, SK_SORT_STAT, stat), value_json(battle, type, sk_unit_stat(battle, unit, stat)));
  }
  return values;
}

static json_t *variables_json(const sk_battle *battle) {
  json_t *variables = json_object();
  for (int32_t i = 0; i < sk_name_count(battle, SK_SORT_VARIABLE); i++)
    json_put(variables, sk_name(battle, SK_SORT_VARIABLE, i),
             value_json(battle, sk_type_of(battle, SK_SORT_VARIABLE, i), sk_variable_get(battle, i)));
  return variables;
}

static json_t *sides_json(const sk_battle *battle) {
  json_t *sides = json_object();
  for (int32_t team = 0; team < sk_name_count(battle, SK_SORT_TEAM); team++)
    if (sk_team_side(battle, team) != team)
      json_put(sides, sk_name(battle, SK_SORT_TEAM, team), name_json(battle, SK_SORT_TEAM, sk_team_side(battle, team)));
  return sides;
}

json_t *unit_json(sk_battle *battle, int32_t unit) {
  json_t *object = json_object();
  json_put(object, "name", name_json(battle, SK_SORT_UNIT, unit));
  json_put(object, "team", name_json(battle, SK_SORT_TEAM, sk_unit_get(battle, unit, SK_UNIT_TEAM, 0)));
  json_put(object, "hp", json_integer(sk_unit_get(battle, unit, SK_UNIT_HP, 0)));
  json_put(object, "max_hp", json_integer(sk_unit_get(battle, unit, SK_UNIT_MAX_HP, 0)));
  put_cell(object, battle, sk_unit_get(battle, unit, SK_UNIT_X, 0), sk_unit_get(battle, unit, SK_UNIT_Y, 0));
  json_put(object, "role", name_json(battle, SK_SORT_ROLE, sk_unit_get(battle, unit, SK_UNIT_ROLE, 0)));
  json_put(object, "wields", name_json(battle, SK_SORT_ITEM, sk_unit_get(battle, unit, SK_UNIT_EQUIPPED, 0)));
  json_put(object, "pools", pools_json(battle, unit));
  json_put(object, "statuses", statuses_json(battle, unit));
  put_unless_empty(object, "values", typed_stats_json(battle, unit));
  put_unless_empty(object, "piles", piles_json(battle, unit));
  if (sk_unit_get(battle, unit, SK_UNIT_BENCHED, 0)) {
    json_put(object, "benched", json_true());
    json_put(object, "x", json_null());
    json_put(object, "y", json_null());
  }
  return object;
}

static json_t *units_json(sk_battle *battle) {
  json_t *units = json_array();
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) json_push(units, unit_json(battle, unit));
  return units;
}

json_t *terrain_json(const sk_battle *battle, int32_t x, int32_t y) {
  Label symbol = cell_symbol(battle, x, y);
  return json_pack("{so so sb}", "name", name_json(battle, SK_SORT_TERRAIN, sk_cell_get(battle, x, y, SK_CELL_TERRAIN)),
                   "symbol", json_text(symbol.text), "solid", sk_cell_get(battle, x, y, SK_CELL_SOLID));
}

/* Lists only the terrains that are on the map, in reading order. */
static json_t *map_json(const sk_battle *battle) {
  int32_t width = sk_battle_get(battle, SK_BATTLE_WIDTH), height = sk_battle_get(battle, SK_BATTLE_HEIGHT);
  if (width == 0) return json_null();
  json_t *terrains = json_array(), *rows = json_array();
  size_t *listed = must_allocate((size_t)sk_name_count(battle, SK_SORT_TERRAIN), sizeof *listed); /* from 1 */
  for (int32_t y = 0; y < height; y++) {
    json_t *row = json_array();
    for (int32_t x = 0; x < width; x++) {
      size_t *position = &listed[sk_cell_get(battle, x, y, SK_CELL_TERRAIN)];
      if (*position == 0) {
        json_push(terrains, terrain_json(battle, x, y));
        *position = json_array_size(terrains);
      }
      json_push(row, json_integer((json_int_t)*position - 1));
    }
    json_push(rows, row);
  }
  free(listed);
  json_t *map = json_pack("{si si so so}", "width", width, "height", height, "terrains", terrains, "cells", rows);
  const int32_t grid = sk_battle_get(battle, SK_BATTLE_GRID);
  if (grid != SK_GRID_SQUARE) json_put(map, "grid", json_text((const char *const[]){GRIDS(GRID_WORD)}[grid]));
  return map;
}

json_t *start_json(sk_battle *battle, uint64_t seed) {
  json_t *object = new_event(battle, "start"), *teams = json_array();
  for (int32_t team = 0; team < sk_name_count(battle, SK_SORT_TEAM); team++)
    json_push(teams, name_json(battle, SK_SORT_TEAM, team));
  json_put(object, "version", json_integer(EVENTS_VERSION));
  json_put(object, "encounter", json_text(battle_name(battle)));
  json_put(object, "seed", json_seed(seed));
  json_put(object, "teams", teams);
  json_put(object, "units", units_json(battle));
  json_put(object, "map", map_json(battle));
  put_unless_empty(object, "sides", sides_json(battle));
  put_unless_empty(object, "variables", variables_json(battle));
  return object;
}

static json_t *measures_json(const sk_battle *battle) {
  json_t *measures = json_object();
  for (int32_t measure = 0; measure < sk_name_count(battle, SK_SORT_MEASURE); measure++) {
    int64_t numerator = 0, denominator = 1;
    if (!sk_measure_get(battle, measure, &numerator, &denominator)) continue;
    json_put(measures, sk_name(battle, SK_SORT_MEASURE, measure),
             denominator == 1 ? json_integer(numerator) : json_real((double)numerator / (double)denominator));
  }
  return measures;
}

json_t *end_json(sk_battle *battle, bool failed) {
  json_t *object = new_event(battle, failed ? "error" : "end");
  if (failed) {
    if (json_object_update_new(object, battle_error_json(battle)) != 0) out_of_memory();
  } else {
    int32_t winner = sk_battle_get(battle, SK_BATTLE_WINNER);
    json_put(object, "outcome",
             outcome_json(winner != SK_NONE ? SK_OUTCOME_WIN : sk_battle_get(battle, SK_BATTLE_OUTCOME)));
    json_put(object, "winner", name_json(battle, SK_SORT_TEAM, winner));
  }
  json_put(object, "measures", measures_json(battle));
  json_put(object, "units", units_json(battle));
  put_unless_empty(object, "variables", variables_json(battle));
  return object;
}
