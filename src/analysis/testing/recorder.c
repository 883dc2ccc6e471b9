/* Reads a battle that has ended, and its tally, into totals. */
#include "analysis/testing/recorder.h"

#include "analysis/common/fault.h"
#include "vm/battle.h"
#include "vm/inspect.h"
#include "world/holdings.h"
#include "world/units.h"

#include <stdlib.h>
#include <string.h>

typedef struct ChainSums {
  uint64_t casts, successes;
  UnsignedWide damage;
} ChainSums;

typedef struct StatusPlace {
  StatusTotals *row;
  int32_t status_count;
} StatusPlace;

/* What one battle did to a unit, or to all the summoned units of one sort in one team. */
typedef struct UnitSums {
  const char *sort;
  int32_t team;
  uint64_t count, survivals, turns, figures[FIGURE_COUNT];
} UnitSums;

bool recorder_init(Recorder *recorder, sk_battle *battle, const Roster *roster) {
  const Encounter *encounter = sk_battle_encounter(battle);
  *recorder =
      (Recorder){.battle = battle,
                 .has_given = roster->given != NULL,
                 .summoned = calloc((size_t)(encounter->layout.unit_capacity - roster->units.count) + 1,
                                    sizeof *recorder->summoned),
                 .chains = calloc((size_t)encounter->rules.chains.count + 1, sizeof *recorder->chains),
                 .turns_under = calloc((size_t)encounter->rules.statuses.count + 1, sizeof *recorder->turns_under),
                 .status_places = calloc((size_t)encounter->rules.statuses.count + 1, sizeof *recorder->status_places),
                 .was_held = calloc((size_t)encounter->rules.settings.field_count, sizeof *recorder->was_held),
                 .unknown = calloc((size_t)encounter->rules.skills.count + 1, sizeof *recorder->unknown)};
  if (!recorder->chains || !recorder->unknown || !recorder->turns_under || !recorder->summoned || !recorder->was_held ||
      !recorder->status_places)
    return false;
  for (int32_t i = 0; i < encounter->rules.skills.count; i++)
    if (encounter->rules.skills.rows[i].order) recorder->unknown[recorder->unknown_count++] = i;
  sk_battle_keep_tallies(battle);
  return totals_init(&recorder->totals, roster);
}

static int32_t ending_of(const Totals *totals, int32_t outcome, int32_t winner) {
  int32_t team_count = totals->ending_count - OTHER_ENDING_COUNT;
  switch (outcome) {
  case SK_OUTCOME_WIN: return winner == SK_NONE ? team_count + ENDING_DRAW : winner;
  case SK_OUTCOME_DRAW: return team_count + ENDING_DRAW;
  case SK_OUTCOME_TIMEOUT: return team_count + ENDING_TIMEOUT;
  default: return team_count + ENDING_NO_FIGHT;
  }
}

static inline void add_unit(UnitSums *sums, const sk_battle *battle, int32_t unit) {
  const Unit *fields = unit_in_slot(&battle->world, unit + 1);
  const UnitTally *counts = tally_of(&battle->world.tally, fields);
  int32_t hp = hp_of(&battle->world, fields);
  sums->turns += counts->turns;
  sums->count++;
  sums->survivals += hp > 0;
  sums->figures[FIGURE_HP] += (uint64_t)hp;
  sums->figures[FIGURE_DAMAGE_DEALT] += counts->dealt;
  sums->figures[FIGURE_DAMAGE_TAKEN] += counts->taken;
  sums->figures[FIGURE_HEALING_GIVEN] += counts->healing_given;
  sums->figures[FIGURE_HEALING_RECEIVED] += counts->healing_received;
}

static inline void record_sums(UnitTotals *unit, const UnitSums *sums) {
  unit->survivals += sums->survivals;
  unit->turns += sums->turns;
  for (int32_t figure = 0; figure < FIGURE_COUNT; figure++)
    moments_add(&unit->figures[figure], whole_fraction((int64_t)sums->figures[figure]));
}

static void record_units(Recorder *recorder) {
  for (int32_t i = 0; i < recorder->totals.unit_count; i++) {
    UnitSums sums = {0};
    add_unit(&sums, recorder->battle, i);
    record_sums(&recorder->totals.units[i], &sums);
  }
}

static bool record_summons(Recorder *recorder) {
  const sk_battle *battle = recorder->battle;
  UnitSums *end = recorder->summoned;
  for (int32_t unit = sk_name_count(battle, SK_SORT_UNIT) - 1; unit >= recorder->totals.unit_count; unit--) {
    *end = (UnitSums){.sort = unit_sort_name(battle, unit),
                      .team = team_of(&battle->world, unit_in_slot(&battle->world, unit + 1)) - 1};
    UnitSums *sums = recorder->summoned;
    while (sums->sort != end->sort || sums->team != end->team) sums++;
    end += sums == end;
    add_unit(sums, battle, unit);
  }
  for (const UnitSums *sums = recorder->summoned; sums < end; sums++) {
    SummonTotals *summon = totals_summon(&recorder->totals, sums->team, sums->sort);
    if (!summon) return false;
    summon->count += sums->count;
    moments_add(&summon->number, whole_fraction((int64_t)sums->count));
    record_sums(&summon->unit, sums);
  }
  return true;
}

/* Whether any unit holds a skill, status or item that none has held before. */
static bool holds_something_new(Recorder *recorder) {
  const World *world = &recorder->battle->world;
  bool is_new = false;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *fields = unit_in_slot(world, slot);
    EACH_HOLDING (holding, fields) {
      for (int32_t field = world->rules->holdings.rows[holding - 1].field; field;
           field = world->rules->fields.rows[field].sibling) {
        is_new |= fields[field] > 0 && !recorder->was_held[field];
        recorder->was_held[field] |= fields[field] > 0;
      }
    }
  }
  return is_new;
}

static void record_knowledge(Recorder *recorder) {
  const World *world = &recorder->battle->world;
  const SkillRow *skills = world->rules->skills.rows;
  if (recorder->unknown_count == 0 || (world->rules->settings.holdings_field && !holds_something_new(recorder))) return;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *fields = unit_in_slot(world, slot);
    for (int32_t i = recorder->unknown_count - 1; i >= 0; i--) {
      if (fields[skills[recorder->unknown[i]].level_field] <= 0) continue;
      recorder->totals.skills[recorder->unknown[i]].known = true;
      recorder->unknown[i] = recorder->unknown[--recorder->unknown_count];
    }
  }
}

static void add_refusals(uint64_t *restrict sums, const uint64_t *restrict counts) {
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) sums[reason] += counts[reason];
}

static void read_skill_tallies(Recorder *recorder) {
  const Ruleset *rules = recorder->battle->world.rules;
  const Tally *tally = sk_battle_tally(recorder->battle);
  for (int32_t i = 0; i < rules->chains.count; i++) {
    const EndingTally *endings = tally->chains[i].endings;
    recorder->chains[i].casts += endings[false].count + endings[true].count;
    recorder->chains[i].successes += endings[true].count;
    recorder->chains[i].damage += (uint64_t)(endings[false].damage + endings[true].damage);
  }
  for (int32_t i = 0; i < rules->skills.count; i++)
    if (rules->skills.rows[i].order)
      add_refusals(recorder->totals.skills[i].refusals, &tally->refusals[i * REASON_COUNT]);
  sk_clear_skill_tallies(recorder->battle);
  recorder->unread_count = 0;
}

void recorder_discard(Recorder *recorder) {
  sk_clear_skill_tallies(recorder->battle);
  recorder->reads_every_battle = true;
  recorder->is_replaying = recorder->unread_count > 0;
}

bool recorder_next_replay(Recorder *recorder, uint64_t *index) {
  if (!recorder->is_replaying) return false;
  recorder->is_replaying = recorder->replayed_count < recorder->unread_count;
  if (recorder->is_replaying)
    *index = recorder->unread[recorder->replayed_count++];
  else
    read_skill_tallies(recorder);
  return recorder->is_replaying;
}

/* A status's row stays where it was found until another is added. */
static StatusTotals *totals_of_status(Recorder *recorder, int32_t index) {
  Totals *totals = &recorder->totals;
  StatusPlace *known = &recorder->status_places[index];
  if (known->row && known->status_count == totals->status_count) return known->row;
  known->row = totals_status(totals, sk_name(recorder->battle, SK_SORT_STATUS, index));
  known->status_count = totals->status_count;
  return known->row;
}

static bool record_status(Recorder *recorder, int32_t index, uint64_t all_turns) {
  const World *world = &recorder->battle->world;
  StatusTotals *status = totals_of_status(recorder, index);
  if (!status) return false;
  moments_add(&status->turns, whole_fraction((int64_t)recorder->turns_under[index]));
  status->products += (UnsignedWide)recorder->turns_under[index] * all_turns;
  for (int32_t unit = 0; unit < recorder->totals.unit_count; unit++)
    status->units[unit] +=
        turns_under(&world->tally, unit_in_slot(world, unit + 1) + world->rules->settings.stacks_field)[index];
  recorder->turns_under[index] = 0;
  return true;
}

static bool record_turns(Recorder *recorder) {
  const World *world = &recorder->battle->world;
  uint64_t all_turns = 0, all_blocks = 0, *sums = recorder->turns_under;
  for (int32_t slot = 1; slot <= world->state->unit_count; slot++) {
    const Unit *fields = unit_in_slot(world, slot);
    const uint32_t *turns = turns_under(&world->tally, fields + world->rules->settings.stacks_field);
    uint64_t blocks = status_blocks_of(world, fields);
    all_turns += tally_of(&world->tally, fields)->turns;
    for (all_blocks |= blocks; blocks;) {
      const FieldRun run = take_status_block(world, &blocks);
      for (int32_t i = run.first; i < run.end; i++) sums[i] += turns[i];
    }
  }
  moments_add(&recorder->totals.turns, whole_fraction((int64_t)all_turns));
  while (all_blocks) {
    const FieldRun run = take_status_block(world, &all_blocks);
    for (int32_t i = run.first; i < run.end; i++)
      if (sums[i] > 0 && !record_status(recorder, i, all_turns)) return false;
  }
  return true;
}

static bool record_fights(Recorder *recorder) {
  const Tally *tally = &recorder->battle->world.tally;
  for (int32_t i = 0; i < tally->fight_count && i < MOST_TALLIED_FIGHTS; i++) {
    FightTotals *fight = totals_fight(&recorder->totals, i);
    if (!fight) return false;
    fight->count++;
    fight->endings[ending_of(&recorder->totals, tally->fights[i].outcome, tally->fights[i].winner - 1)]++;
    moments_add(&fight->rounds, whole_fraction(tally->fights[i].rounds));
  }
  return true;
}

static bool record_measures(Recorder *recorder, uint64_t index) {
  for (int32_t i = 0; i < recorder->totals.measure_count; i++) {
    MeasureTotals *measure = &recorder->totals.measures[i];
    Fraction value;
    if (!sk_measure_get(recorder->battle, i, &value.numerator, &value.denominator)) continue;
    moments_add(&measure->moments, value);
    if (!histogram_add(&measure->values, value, index)) return false;
  }
  return true;
}

bool record_finish(Recorder *recorder, uint64_t index) {
  Totals *totals = &recorder->totals;
  Fraction round = whole_fraction(sk_battle_get(recorder->battle, SK_BATTLE_ROUND));
  int32_t ending = ending_of(totals, sk_battle_get(recorder->battle, SK_BATTLE_OUTCOME),
                             sk_battle_get(recorder->battle, SK_BATTLE_WINNER));
  totals->battles++;
  if (recorder->has_given && !given_holds(recorder->battle)) {
    totals->excluded++;
    recorder_discard(recorder);
    return true;
  }
  totals->finished++;
  moments_add(&totals->rounds, round);
  record_units(recorder);
  record_knowledge(recorder);
  recorder->unread[recorder->unread_count++] = index;
  if (recorder->reads_every_battle || recorder->unread_count == MOST_UNREAD_BATTLES) read_skill_tallies(recorder);
  return histogram_add(&totals->endings[ending], round, index) && record_measures(recorder, index) &&
         record_summons(recorder) && record_turns(recorder) && record_fights(recorder);
}

bool record_error(Recorder *recorder, uint64_t index, sk_status status) {
  sk_place place;
  bool placed = sk_battle_place(recorder->battle, 0, &place);
  Mishap mishap = {.site = fault_identity(recorder->battle, status) & JSON_SAFE_BITS,
                   .count = 1,
                   .first_battle = index,
                   .message = (char *)sk_battle_error(recorder->battle),
                   .file = placed ? (char *)place.file : "",
                   .line = placed ? place.line : 0,
                   .column = placed ? place.column : 0};
  recorder->totals.battles++;
  recorder_discard(recorder);
  return totals_add_mishap(&recorder->totals, &mishap);
}

void recorder_settle(Recorder *recorder) {
  const Encounter *encounter = sk_battle_encounter(recorder->battle);
  read_skill_tallies(recorder);
  for (int32_t head = 0; head < encounter->rules.chains.count; head++) {
    const ChainSums *sums = &recorder->chains[head];
    for (int32_t link = 0; sums->casts && link < encounter->rules.chains.rows[head].length; link++) {
      SkillTotals *skill = &recorder->totals.skills[encounter->rules.chains.rows[head + link].skill];
      skill->casts += sums->casts;
      skill->successes += sums->successes;
      skill->damage += sums->damage;
    }
  }
}

void recorder_free(Recorder *recorder) {
  totals_free(&recorder->totals);
  free(recorder->summoned);
  free(recorder->chains);
  free(recorder->unknown);
  free(recorder->was_held);
  free(recorder->turns_under);
  free(recorder->status_places);
}
