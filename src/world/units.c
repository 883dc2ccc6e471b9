#include "world/units.h"

#include "world/items.h"
#include "world/sets.h"
#include "world/statuses.h"

#include <string.h>

void sk_world_report(World *world, sk_event event, const Unit *unit, const Unit *other, int32_t name) {
  if (event.kind >= SK_EVENT_MISS && event.kind <= SK_EVENT_COOLDOWN && !world->hears_details) return;
  event.unit = unit && is_in_play(world, unit) ? slot_of(world, unit) - 1 : SK_NONE;
  event.other = other && is_in_play(world, other) ? slot_of(world, other) - 1 : SK_NONE;
  if (!event.name) event.name = rules_string(world->rules, name);
  if (!event.text) event.text = "";
  world->listener(world->listener_context, world->battle, &event);
}

void sk_take_cell(World *world, Unit *unit, int32_t cell) {
  if (!world->has_map) return;
  unit[FIELD_CELL] = cell;
  unit[FIELD_TERRAIN] = world->atlas.cells[cell].terrain;
  set_bit(world->occupied, cell);
  set_bit(team_board(world, unit[FIELD_SIDE]), cell);
}

void sk_leave_cell(World *world, const Unit *unit) {
  if (!world->has_map) return;
  clear_bit(world->occupied, unit[FIELD_CELL]);
  clear_bit(team_board(world, unit[FIELD_SIDE]), unit[FIELD_CELL]);
}

static ALWAYS_INLINE void set_alive(World *world, Unit *unit, bool alive) {
  const int32_t slot = slot_of(world, unit);
  const int32_t words = world->set_words;
  uint64_t *members = team_set(world, unit[FIELD_SIDE]);
  const bool stood = !set_is_empty(members, words);
  set_put(members, slot, alive, words);
  set_put(world->living, slot, alive, words);
  world->state->teams_standing += (alive || !set_is_empty(members, words)) - stood;
  unit[FIELD_ABLE] = alive;
}

static void put_in_team(const World *world, Unit *unit, int32_t team) {
  const int32_t field = world->rules->settings.team_field;
  unit[FIELD_SIDE] = side_of_team(world, team);
  if (field) unit[field] = world->encounter->setup.teams.rows[team - 1].value;
}

void sk_enter_unit(World *world, Unit *unit, int32_t team, int32_t cell, bool starts_benched) {
  put_in_team(world, unit, team);
  unit[FIELD_CELL] = cell;
  unit[FIELD_TERRAIN] = world->atlas.cells[cell].terrain;
  unit[FIELD_ABLE] = 0;
  if (starts_benched) {
    unit[world->rules->settings.bench_field] = unit[FIELD_HP];
    unit[FIELD_HP] = 0;
  } else if (unit[FIELD_HP] > 0) {
    set_alive(world, unit, true);
    sk_take_cell(world, unit, cell);
  }
}

Unit *sk_place_unit(World *world, int32_t template_index, int32_t team, int32_t cell, bool starts_benched) {
  const Ruleset *rules = world->rules;
  const TemplateRow *template = &rules->templates.rows[template_index - 1];
  Unit *unit = unit_in_slot(world, ++world->state->unit_count);
  memset(unit, 0, sizeof(Unit) << world->unit_shift);
  clear_unit_tally(world, unit);
  const int32_t first = template->first_value, end = first + template->value_count;
  const ValueRow *values = rules->values.rows;
  for (int32_t i = first; i < end; i++) unit[values[i].field] = values[i].value;
  for (int32_t i = first; rules->settings.holdings_field && i < end; i++) sk_note_holding(world, unit, values[i].field);
  unit[FIELD_TEMPLATE] = template_index;
  sk_wield(world, unit, template->wields);
  sk_enter_unit(world, unit, team, cell, starts_benched);
  return unit;
}

static void forget_statuses(World *world, Unit *unit) {
  const Settings *settings = &world->rules->settings;
  if (settings->holdings_field) {
    EACH_HOLDING (holding, unit) {
      const int32_t status = world->rules->holdings.rows[holding - 1].field - settings->stacks_field;
      if (is_index(status, world->rules->statuses.count)) forget_status(world, unit, status);
    }
    return;
  }
  const size_t statuses = (size_t)world->rules->statuses.count * sizeof(Unit);
  memset(unit + settings->stacks_field, 0, statuses);
  memset(unit + settings->timer_field, 0, statuses);
  if (settings->source_field) memset(unit + settings->source_field, 0, statuses);
  world->work -= world->rules->statuses.count / 64;
}

void sk_bury(World *world, Unit *unit) {
  forget_statuses(world, unit);
  unit[FIELD_DYING] = unit[FIELD_ABLE] = 0;
  sk_leave_cell(world, unit);
}

static void defeat(World *world, Unit *unit, const Unit *dealer) {
  set_alive(world, unit, false);
  unit[FIELD_IN_TURN] = 0;
  unit[FIELD_DYING] = 1;
  if (!world->rules->settings.defers_burial) sk_bury(world, unit);
  REPORT(world, unit, dealer, 0, .kind = SK_EVENT_DEFEAT);
}

void sk_after_damage(World *world, const Unit *dealer, Unit *victim, int32_t lost, const char *tags, int32_t passive) {
  REPORT(world, victim, dealer, passive, .kind = SK_EVENT_DAMAGE, .amount = lost, .value = victim[FIELD_HP],
         .text = tags);
  if (victim[FIELD_HP] == 0 && lost > 0) defeat(world, victim, dealer);
}

void sk_heal(World *world, const Unit *healer, Unit *unit, int64_t amount, int32_t passive) {
  const int64_t gained = restore_hp(world, healer, unit, amount);
  REPORT(world, unit, healer, passive, .kind = SK_EVENT_HEAL, .amount = gained, .value = unit[FIELD_HP]);
}

static void count_change(const World *world, const Unit *actor, const Unit *unit, int64_t change) {
  UnitTally *own = tally_of(&world->tally, unit);
  UnitTally *other = tally_of(&world->tally, actor);
  own->taken += (uint64_t)greater(-change, 0);
  own->healing_received += (uint64_t)greater(change, 0);
  other->dealt += actor == unit ? 0 : (uint64_t)greater(-change, 0);
  other->healing_given += (uint64_t)greater(change, 0);
}

static Unit *place_of_hp(const World *world, Unit *unit) {
  return unit + (is_benched(world, unit) ? world->rules->settings.bench_field : FIELD_HP);
}

void sk_assign_hp(World *world, const Unit *actor, Unit *unit, int64_t value) {
  Unit *hp = place_of_hp(world, unit);
  const int64_t before = *hp;
  value = greater(lesser(value, unit[FIELD_MAX_HP]), is_benched(world, unit));
  if (before <= 0 || value == before) return;
  *hp = (int32_t)value;
  count_change(world, actor, unit, value - before);
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_STAT, .name = "hp", .amount = value - before, .value = value);
  if (value == 0) defeat(world, unit, NULL);
}

void sk_settle(World *world, Unit *unit, int32_t field, int32_t value, int32_t name, bool is_start) {
  Unit *place = field == FIELD_HP ? place_of_hp(world, unit) : unit + field;
  const int64_t change = (int64_t)value - *place;
  *place = value;
  if (field == FIELD_HP && !is_start) count_change(world, unit, unit, change);
  if (change != 0) REPORT(world, unit, NULL, name, .kind = SK_EVENT_POOL, .amount = change, .value = value);
}

static void report_arrival(World *world, sk_event_kind kind, const Unit *unit, const Unit *actor) {
  const CellFacts cell = world->atlas.cells[unit[FIELD_CELL]];
  REPORT(world, unit, actor, 0, .kind = kind, .x = cell.x, .y = cell.y);
}

bool sk_revive(World *world, const Unit *actor, Unit *unit) {
  if (!is_in_play(world, unit) || hp_of(world, unit) > 0 || unit[FIELD_DYING]) return false;
  const int32_t cell = world->has_map ? sk_nearest_free_cell(world, unit[FIELD_CELL]) : 0;
  if (world->has_map && cell == 0) return false;
  unit[FIELD_HP] = 1;
  count_change(world, actor, unit, 1);
  set_alive(world, unit, true);
  sk_take_cell(world, unit, cell);
  report_arrival(world, SK_EVENT_REVIVE, unit, actor);
  return true;
}

SummonResult sk_summon(World *world, const Unit *actor, int32_t template_index, int64_t team, int64_t cell) {
  team = team_number(world, team);
  if (team == 0) return SUMMON_FAILED;
  if (world->has_map) {
    cell = is_on_map(&world->atlas, cell) ? sk_nearest_free_cell(world, (int32_t)cell) : 0;
    if (cell == 0) return SUMMON_FAILED;
  }
  if (world->state->unit_count >= world->encounter->layout.unit_capacity) return SUMMON_PAST_LIMIT;
  report_arrival(world, SK_EVENT_SUMMON,
                 sk_place_unit(world, template_index, (int32_t)team, world->has_map ? (int32_t)cell : 0, false), actor);
  return SUMMON_DONE;
}

bool sk_join_team(World *world, Unit *unit, int64_t team) {
  const int32_t number = team_number(world, team);
  const bool stands = unit[FIELD_HP] > 0;
  const bool holds_cell = stands || unit[FIELD_DYING];
  if (!is_in_play(world, unit) || number == 0 || number == team_of(world, unit)) return false;
  if (stands) set_alive(world, unit, false);
  if (holds_cell) sk_leave_cell(world, unit);
  put_in_team(world, unit, number);
  if (stands) set_alive(world, unit, true);
  if (holds_cell) sk_take_cell(world, unit, unit[FIELD_CELL]);
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_JOIN, .name = team_name(world, number), .value = number - 1);
  return true;
}

void sk_bench(World *world, const Unit *actor, Unit *unit) {
  if (!is_in_play(world, unit) || unit[FIELD_HP] <= 0) return;
  set_alive(world, unit, false);
  sk_leave_cell(world, unit);
  unit[world->rules->settings.bench_field] = unit[FIELD_HP];
  unit[FIELD_HP] = unit[FIELD_IN_TURN] = 0;
  REPORT(world, unit, actor, 0, .kind = SK_EVENT_BENCH);
}

bool sk_deploy(World *world, const Unit *actor, Unit *unit, int64_t cell) {
  if (!is_in_play(world, unit) || !is_benched(world, unit)) return false;
  const int32_t free_cell = is_on_map(&world->atlas, cell) ? sk_nearest_free_cell(world, (int32_t)cell) : 0;
  if (world->has_map && free_cell == 0) return false;
  unit[FIELD_HP] = hp_of(world, unit);
  unit[world->rules->settings.bench_field] = 0;
  set_alive(world, unit, true);
  sk_take_cell(world, unit, free_cell);
  report_arrival(world, SK_EVENT_DEPLOY, unit, actor);
  return true;
}

bool sk_relocate(World *world, const Unit *actor, Unit *unit, int64_t cell, sk_event_kind kind) {
  if (!is_in_play(world, unit) || !is_free_cell(world, cell)) return false;
  sk_leave_cell(world, unit);
  sk_take_cell(world, unit, (int32_t)cell);
  report_arrival(world, kind, unit, actor);
  return true;
}

const Unit *sk_occupant(const World *world, int64_t cell) {
  if (!is_on_map(&world->atlas, cell) || !has_bit(world->occupied, (int32_t)cell)) return world->units;
  for (int32_t word = 0; word < world->set_words; word++) {
    for (uint64_t bits = world->living[word] & world->slot_bits; bits; bits &= bits - 1) {
      const Unit *unit = lowest_member(world, word, bits);
      if (unit[FIELD_CELL] == cell) return unit;
    }
  }
  return world->units;
}
