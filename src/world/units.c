#include "world/units.h"

#include "world/distance.h"
#include "world/items.h"

#include <string.h>

void sk_world_report(World *world, sk_event event, const Unit *unit, const Unit *other, int32_t name) {
  event.unit = unit && is_in_play(world, unit) ? slot_of(world, unit) - 1 : SK_NONE;
  event.other = other && is_in_play(world, other) ? slot_of(world, other) - 1 : SK_NONE;
  if (!event.name) event.name = encounter_string(world->encounter, name);
  if (!event.text) event.text = "";
  world->listener(world->listener_context, world->battle, &event);
}

void sk_take_cell(World *world, Unit *unit, int32_t cell) {
  if (!world->has_map) return;
  unit[FIELD_CELL] = cell;
  unit[FIELD_TERRAIN] = world->atlas.cells[cell].terrain;
  set_bit(world->occupied, cell);
  set_bit(team_board(world, unit[FIELD_TEAM]), cell);
}

void sk_leave_cell(World *world, const Unit *unit) {
  if (!world->has_map) return;
  clear_bit(world->occupied, unit[FIELD_CELL]);
  clear_bit(team_board(world, unit[FIELD_TEAM]), unit[FIELD_CELL]);
}

static bool team_stands(const World *world, int32_t team) {
  const uint64_t *members = team_set(world, team);
  uint64_t any = 0;
  for (int32_t word = 0; word < world->set_words; word++) any |= members[word];
  return any != 0;
}

static void set_alive(World *world, Unit *unit, bool alive) {
  const bool stood = team_stands(world, unit[FIELD_TEAM]);
  (alive ? set_bit : clear_bit)(world->living, slot_of(world, unit));
  (alive ? set_bit : clear_bit)(team_set(world, unit[FIELD_TEAM]), slot_of(world, unit));
  world->state->teams_standing += team_stands(world, unit[FIELD_TEAM]) - stood;
  unit[FIELD_ABLE] = alive;
}

Unit *sk_place_unit(World *world, int32_t template_index, int32_t team, int32_t cell) {
  const Encounter *encounter = world->encounter;
  const TemplateRow *template = &encounter->templates.rows[template_index - 1];
  Unit *unit = unit_in_slot(world, ++world->state->unit_count);
  memset(unit, 0, sizeof(Unit) << world->unit_shift);
  *tally_of(&world->tally, unit) = (UnitTally){0};
  for (int32_t i = 0; i < template->value_count; i++) {
    const ValueRow *row = &encounter->values.rows[template->first_value + i];
    unit[row->field] = row->value;
  }
  unit[FIELD_TEAM] = team;
  unit[FIELD_TEMPLATE] = template_index;
  sk_wield(world, unit, template->wields);
  set_alive(world, unit, true);
  sk_take_cell(world, unit, cell);
  return unit;
}

void sk_bury(World *world, Unit *unit) {
  const Settings *settings = &world->encounter->settings;
  const size_t statuses = (size_t)world->encounter->statuses.count * sizeof(Unit);
  memset(unit + settings->stacks_field, 0, statuses);
  memset(unit + settings->timer_field, 0, statuses);
  if (settings->source_field) memset(unit + settings->source_field, 0, statuses);
  unit[FIELD_DYING] = unit[FIELD_ABLE] = 0;
  sk_leave_cell(world, unit);
  world->work -= world->encounter->statuses.count / 64;
}

static void defeat(World *world, Unit *unit, const Unit *dealer) {
  set_alive(world, unit, false);
  unit[FIELD_IN_TURN] = 0;
  unit[FIELD_DYING] = 1;
  if (!world->encounter->settings.defers_burial) sk_bury(world, unit);
  REPORT(world, unit, dealer, 0, .kind = SK_EVENT_DEFEAT);
}

void sk_after_damage(World *world, const Unit *dealer, Unit *victim, int32_t lost, int32_t tags, int32_t passive) {
  REPORT(world, victim, dealer, passive, .kind = SK_EVENT_DAMAGE, .amount = lost, .value = victim[FIELD_HP],
         .text = encounter_string(world->encounter, tags));
  if (victim[FIELD_HP] == 0 && lost > 0) defeat(world, victim, dealer);
}

void sk_heal(World *world, const Unit *healer, Unit *unit, int64_t amount, int32_t passive) {
  const int64_t gained = restore_hp(world, healer, unit, amount);
  REPORT(world, unit, healer, passive, .kind = SK_EVENT_HEAL, .amount = gained, .value = unit[FIELD_HP]);
}

void sk_assign_hp(World *world, Unit *unit, int64_t value) {
  const int64_t before = unit[FIELD_HP];
  value = greater(lesser(value, unit[FIELD_MAX_HP]), 0);
  if (before <= 0 || value == before) return;
  unit[FIELD_HP] = (int32_t)value;
  REPORT(world, unit, NULL, 0, .kind = SK_EVENT_STAT, .name = "hp", .amount = value - before, .value = value);
  if (value == 0) defeat(world, unit, NULL);
}

static void report_arrival(World *world, sk_event_kind kind, const Unit *unit, const Unit *actor) {
  const CellFacts cell = world->atlas.cells[unit[FIELD_CELL]];
  REPORT(world, unit, actor, 0, .kind = kind, .x = cell.x, .y = cell.y);
}

bool sk_revive(World *world, const Unit *actor, Unit *unit) {
  if (!is_in_play(world, unit) || unit[FIELD_HP] > 0 || unit[FIELD_DYING]) return false;
  const int32_t cell = world->has_map ? sk_nearest_free_cell(world, unit[FIELD_CELL]) : 0;
  if (world->has_map && cell == 0) return false;
  unit[FIELD_HP] = 1;
  set_alive(world, unit, true);
  sk_take_cell(world, unit, cell);
  report_arrival(world, SK_EVENT_REVIVE, unit, actor);
  return true;
}

SummonResult sk_summon(World *world, const Unit *actor, int32_t template_index, int64_t team, int64_t cell) {
  if (team < 1 || team > world->encounter->teams.count) return SUMMON_FAILED;
  if (world->has_map) {
    cell = is_on_map(&world->atlas, cell) ? sk_nearest_free_cell(world, (int32_t)cell) : 0;
    if (cell == 0) return SUMMON_FAILED;
  }
  if (world->state->unit_count >= world->encounter->settings.unit_capacity) return SUMMON_PAST_LIMIT;
  report_arrival(world, SK_EVENT_SUMMON, sk_place_unit(world, template_index, (int32_t)team, (int32_t)cell), actor);
  return SUMMON_DONE;
}
