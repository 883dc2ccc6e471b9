/* The setters. Each runs the rule that a script's own change would, with nobody listening and no handlers. */
#include "vm/values.h"
#include "world/distance.h"
#include "world/holdings.h"
#include "world/items.h"
#include "world/piles.h"
#include "world/statuses.h"
#include "world/units.h"

#include <string.h>

#define FORBID(...) sk_fail(battle, SK_ERROR_ARGUMENT, __VA_ARGS__)

typedef struct {
  Unit *unit;
  int32_t fact, subject, value; /* the fact may be a stat or a pile */
} Change;

typedef sk_status (*Setter)(sk_battle *battle, Change change);

static sk_status check_moment(sk_battle *battle) {
  if (battle->is_running || battle->world.state->phase == PHASE_FAILED) return SK_ERROR_ARGUMENT;
  if (battle->world.rules->settings.is_sealed)
    return sk_fail(battle, SK_ERROR_VERSION, "this bytecode is tied to its own units: compile the script again");
  if (battle->world.state->phase == PHASE_AWAITING_ORDER || sk_is_at_start(battle)) return SK_OK;
  return FORBID("things can be set only before the first sk_advance, or while an order is awaited");
}

static const char *field_name(const World *world, int32_t field) {
  return rules_string(world->rules, world->rules->fields.rows[field].name);
}

static bool is_within_range(const World *world, int32_t field, int64_t value) {
  const FieldRow *row = &world->rules->fields.rows[field];
  return value >= row->low && value <= row->high && field >= FIELD_FIRST_WRITABLE;
}

static sk_status set_within_range(sk_battle *battle, Unit *unit, int32_t field, int64_t value) {
  const World *world = &battle->world;
  const FieldRow *row = &world->rules->fields.rows[field];
  if (!is_within_range(world, field, value))
    return FORBID("that is outside what the rules allow for the %s of `%s`", sk_trait_word((Trait)row->trait),
                  field_name(world, field));
  set_field(world, unit, field, (int32_t)value);
  return SK_OK;
}

static sk_status set_hp(sk_battle *battle, Unit *unit, int32_t value) {
  World *world = &battle->world;
  if (hp_of(world, unit) == 0 && value > 0 && !sk_revive(world, world->units, unit))
    return FORBID("no cell is free to revive the unit on");
  sk_assign_hp(world, world->units, unit, value);
  if (unit[FIELD_DYING]) sk_bury(world, unit);
  return SK_OK;
}

/* Before the start, a full pool is made more than full, so that settling cuts it to whatever its maximum has become. */
static void overfill_pools(const sk_battle *battle, Unit *unit) {
  const Ruleset *rules = battle->world.rules;
  for (int32_t i = 0; i < rules->stats.count && sk_is_at_start(battle); i++) {
    const int32_t field = rules->stats.rows[i].base_field;
    const FieldRow *row = &rules->fields.rows[field];
    Unit *pool = unit + (field == FIELD_HP && is_benched(&battle->world, unit) ? rules->settings.bench_field : field);
    if (row->trait == TRAIT_POOL && *pool == greater(unit[row->detail], field == FIELD_HP)) *pool = INT32_MAX;
  }
}

static sk_status set_stat(sk_battle *battle, Change change) {
  const World *world = &battle->world;
  if (!is_index(change.fact, world->rules->stats.count)) return FORBID("there is no stat %d", change.fact);
  const int32_t field = world->rules->stats.rows[change.fact].base_field;
  const FieldRow *row = &world->rules->fields.rows[field];
  int64_t value;
  if (field == FIELD_HP) return set_hp(battle, change.unit, change.value);
  if (!sk_value_from_host(world, (sk_type)row->type, change.value, &value))
    return FORBID("there is no %s %d", sk_type_word((sk_type)row->type), change.value);
  if (row->trait == TRAIT_POOL) value = greater(lesser(value, change.unit[row->detail]), 0);
  /* The field may be a maximum, after which it is too late to tell what was full. */
  if (row->trait != TRAIT_POOL && is_within_range(world, field, value)) overfill_pools(battle, change.unit);
  const sk_status status = set_within_range(battle, change.unit, field, value);
  /* Its own range is the one in use while it wields nothing. */
  if (!change.unit[FIELD_EQUIPPED]) {
    change.unit[FIELD_MIN_RANGE] = change.unit[FIELD_OWN_MIN_RANGE];
    change.unit[FIELD_MAX_RANGE] = change.unit[FIELD_OWN_MAX_RANGE];
  }
  return status;
}

static sk_status set_cell(sk_battle *battle, Change change) {
  World *world = &battle->world;
  const int32_t cell = cell_at(&world->atlas, change.subject, change.value);
  if (hp_of(world, change.unit) <= 0) return FORBID("the unit is defeated");
  if (is_benched(world, change.unit) && is_free_cell(world, cell)) {
    change.unit[FIELD_CELL] = cell;
    change.unit[FIELD_TERRAIN] = world->atlas.cells[cell].terrain;
    return SK_OK;
  }
  if (cell != 0 && !is_benched(world, change.unit) &&
      (cell == change.unit[FIELD_CELL] || sk_relocate(world, NULL, change.unit, cell, SK_EVENT_PLACE)))
    return SK_OK;
  return FORBID("(%d, %d) is %s", change.subject, change.value, cell ? "solid or occupied" : "off the map");
}

static bool can_wield(const Ruleset *rules, const Unit *unit, int32_t item) {
  const int32_t kind = rules->items.rows[item].kind;
  for (int64_t at = rules->templates.rows[unit[FIELD_TEMPLATE] - 1].wieldable;
       is_index(at, rules->numbers.count) && rules->numbers.rows[at]; at++) {
    if (rules->numbers.rows[at] == kind) return true;
  }
  return false;
}

static sk_status set_equipped(sk_battle *battle, Unit *unit, int32_t item) {
  World *world = &battle->world;
  if (item != SK_NONE && sk_carried(world, unit, item + 1LL) < 1) return FORBID("the unit does not carry that item");
  if (item != SK_NONE && !can_wield(world->rules, unit, item))
    return FORBID("the unit cannot wield `%s`", sk_name(battle, SK_SORT_ITEM, item));
  sk_equip(world, unit, item + 1LL);
  return SK_OK;
}

static sk_status set_item(sk_battle *battle, Change change) {
  World *world = &battle->world;
  if (!is_index(change.subject, world->rules->items.count)) return FORBID("there is no item %d", change.subject);
  const ItemRow *row = &world->rules->items.rows[change.subject];
  const int32_t carried = sk_carried(world, change.unit, change.subject + 1);
  if (change.fact == SK_UNIT_ITEM_USES) {
    if (row->uses == 0 ? change.value == SK_NONE : carried == 0 && change.value == 0) return SK_OK;
    if (row->uses == 0 || carried == 0)
      return FORBID("the unit carries no `%s` that has uses", rules_string(world->rules, row->name));
    return set_within_range(battle, change.unit, row->wear_field, (int64_t)row->uses - change.value);
  }
  if (change.value < 0) return FORBID("a count of items cannot be negative");
  const int32_t capacity =
      sk_unit_stat(battle, slot_of(world, change.unit) - 1, sk_name_find(battle, SK_SORT_STAT, "capacity"));
  const int64_t added = (int64_t)change.value - carried;
  if (added > 0 && change.unit[FIELD_CARRIED] + added > capacity)
    return FORBID("the unit has room for only %d items", capacity);
  sk_change_count(world, change.unit, change.subject + 1, added);
  return SK_OK;
}

static sk_status set_status(sk_battle *battle, Change change) {
  const World *world = &battle->world;
  const Settings *settings = &world->rules->settings;
  if (!is_index(change.subject, world->rules->statuses.count)) return FORBID("there is no status %d", change.subject);
  const int32_t stacks = settings->stacks_field + change.subject;
  const int32_t timer = settings->timer_field + change.subject;
  const bool is_borne = change.unit[stacks] > 0;
  if (change.fact == SK_UNIT_STACKS) {
    if (change.value > 0 && hp_of(world, change.unit) == 0) return FORBID("a defeated unit bears no status");
    const sk_status status = set_within_range(battle, change.unit, stacks, change.value);
    if (status == SK_OK && !is_borne) change.unit[timer] = world->rules->fields.rows[timer].start;
    if (change.unit[stacks] == 0) forget_status(world, change.unit, change.subject);
    return status;
  }
  if (!is_borne)
    return change.value == SK_NONE ? SK_OK : FORBID("the unit does not bear `%s`", field_name(world, stacks));
  if (change.fact == SK_UNIT_TURNS_LEFT) return set_within_range(battle, change.unit, timer, change.value + 1LL);
  int64_t source;
  if (!sk_value_from_host(world, SK_TYPE_UNIT, change.value, &source))
    return FORBID("there is no unit %d", change.value);
  if (settings->source_field) change.unit[settings->source_field + change.subject] = (int32_t)source;
  return SK_OK;
}

static sk_status set_skill(sk_battle *battle, Change change) {
  const World *world = &battle->world;
  if (!is_index(change.subject, world->rules->skills.count)) return FORBID("there is no skill %d", change.subject);
  const SkillRow *row = &world->rules->skills.rows[change.subject];
  const char *name = rules_string(world->rules, row->name);
  const int32_t level = change.fact == SK_UNIT_LEVEL ? change.value : change.unit[row->level_field];
  const bool gains_xp = level > 0 && level < row->max_level;
  int32_t field = change.fact == SK_UNIT_LEVEL ? row->level_field : gains_xp ? row->xp_field : FIELD_ZERO;
  int64_t value = change.value;
  if (change.fact == SK_UNIT_COOLDOWN) field = row->timer_field, value++;
  if (change.fact == SK_UNIT_SKILL_USES)
    field = row->spent_field, value = (row->uses > 0 ? row->uses : SK_NONE) - value;
  if (field == FIELD_ZERO && value == 0) return SK_OK;
  if (field == FIELD_ZERO && change.fact == SK_UNIT_LEVEL)
    return FORBID("no unit can know `%s` unless the script is compiled with --open", name);
  if (field == FIELD_ZERO) return FORBID("`%s` has no such thing to set for this unit", name);
  const sk_status status = set_within_range(battle, change.unit, field, value);
  if (status == SK_OK && !gains_xp && row->xp_field) set_field(world, change.unit, row->xp_field, 0);
  return status;
}

static sk_status set_bench(sk_battle *battle, Unit *unit, bool wants_bench) {
  World *world = &battle->world;
  if (wants_bench == is_benched(world, unit)) return SK_OK;
  if (!wants_bench)
    return sk_deploy(world, NULL, unit, unit[FIELD_CELL])
               ? SK_OK
               : FORBID("the unit has no cell to come back to: place it first");
  if (!world->rules->settings.bench_field || unit[FIELD_HP] <= 0)
    return FORBID("the unit is defeated, or the rules have no bench");
  sk_bench(world, NULL, unit);
  return SK_OK;
}

static sk_status set_fact(sk_battle *battle, Change change) {
  World *world = &battle->world;
  Unit *unit = change.unit;
  const CellFacts cell = world->atlas.cells[unit[FIELD_CELL]];
  switch ((sk_unit_fact)change.fact) {
  case SK_UNIT_TEAM:
    if (!is_index(change.value, world->encounter->setup.teams.count))
      return FORBID("there is no team %d", change.value);
    sk_join_team(world, unit, world->encounter->setup.teams.rows[change.value].value);
    return SK_OK;
  case SK_UNIT_HP: return set_hp(battle, unit, change.value);
  case SK_UNIT_MAX_HP:
    return set_stat(battle, (Change){unit, sk_name_find(battle, SK_SORT_STAT, "max_hp"), 0, change.value});
  case SK_UNIT_X: return set_cell(battle, (Change){unit, 0, change.value, cell.y});
  case SK_UNIT_Y: return set_cell(battle, (Change){unit, 0, cell.x, change.value});
  case SK_UNIT_ROLE:
    if (!is_index(change.value, world->rules->roles.count)) return FORBID("there is no role %d", change.value);
    sk_become(world, unit, change.value + 1);
    return SK_OK;
  case SK_UNIT_EQUIPPED: return set_equipped(battle, unit, change.value);
  case SK_UNIT_ACTIONS_TAKEN:
  case SK_UNIT_HAS_MOVED:
    if (change.value != 0 && !unit[FIELD_IN_TURN]) return FORBID("it is not the unit's turn");
    return set_within_range(battle, unit, change.fact == SK_UNIT_HAS_MOVED ? FIELD_MOVED : FIELD_ACTED, change.value);
  case SK_UNIT_CARRIED:
  case SK_UNIT_ITEM_USES: return set_item(battle, change);
  case SK_UNIT_STACKS:
  case SK_UNIT_TURNS_LEFT:
  case SK_UNIT_SOURCE: return set_status(battle, change);
  case SK_UNIT_LEVEL:
  case SK_UNIT_XP:
  case SK_UNIT_COOLDOWN:
  case SK_UNIT_SKILL_USES: return set_skill(battle, change);
  case SK_UNIT_BENCHED: return set_bench(battle, unit, change.value);
  case SK_UNIT_CLASS: break;
  }
  return FORBID("that fact cannot be set");
}

static sk_status set_pile(sk_battle *battle, Change change) {
  const World *world = &battle->world;
  if (!is_index(change.fact, world->rules->piles.count) ||
      !is_index(change.subject, pile_copies(world, change.unit, change.fact).names))
    return FORBID("there is no such pile, or nothing of that number that it could hold");
  return set_within_range(battle, change.unit, world->rules->piles.rows[change.fact].first_field + change.subject,
                          change.value);
}

static sk_status make_change(sk_battle *battle, int32_t index, Setter setter, Change change) {
  World *world = &battle->world;
  State *state = world->state;
  sk_status status = check_moment(battle);
  if (status != SK_OK) return status;
  if (!is_index(index, state->unit_count)) return FORBID("there is no unit %d", index);
  const sk_listener listener = world->listener;
  world->listener = NULL;
  world->work = battle->limit;
  change.unit = unit_in_slot(world, index + 1);
  status = setter(battle, change);
  if (status == SK_OK) overfill_pools(battle, change.unit);
  if (status == SK_OK) sk_serve(battle, SERVICE_SETTLE, change.unit);
  world->listener = listener;
  /* A unit that has left the field gives no more orders. */
  if (state->phase == PHASE_AWAITING_ORDER && !unit_in_slot(world, state->active)[FIELD_IN_TURN]) sk_end_turn(battle);
  return status;
}

sk_status sk_unit_set_stat(sk_battle *battle, int32_t unit, int32_t stat, int32_t value) {
  return make_change(battle, unit, set_stat, (Change){NULL, stat, 0, value});
}

sk_status sk_unit_set(sk_battle *battle, int32_t unit, sk_unit_fact fact, int32_t subject, int32_t value) {
  return make_change(battle, unit, set_fact, (Change){NULL, (int32_t)fact, subject, value});
}

sk_status sk_unit_place(sk_battle *battle, int32_t unit, int32_t x, int32_t y) {
  return make_change(battle, unit, set_cell, (Change){NULL, 0, x, y});
}

sk_status sk_pile_set(sk_battle *battle, int32_t unit, int32_t pile, int32_t subject, int32_t copies) {
  return make_change(battle, unit, set_pile, (Change){NULL, pile, subject, copies});
}

sk_status sk_variable_set(sk_battle *battle, int32_t variable, int32_t value) {
  const sk_status status = check_moment(battle);
  const sk_type type = sk_type_of(battle, SK_SORT_VARIABLE, variable);
  int64_t held;
  if (status != SK_OK) return status;
  if (!is_index(variable, sk_name_count(battle, SK_SORT_VARIABLE))) return FORBID("there is no variable %d", variable);
  if (!sk_value_from_host(&battle->world, type, value, &held))
    return FORBID("there is no %s %d", sk_type_word(type), value);
  battle->world.variables[variable] = (int32_t)held;
  return SK_OK;
}
