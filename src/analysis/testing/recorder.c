/* Reads a battle that has ended, and its tally, into totals. */
#include "analysis/testing/recorder.h"

#include "analysis/common/fault.h"
#include "vm/inspect.h"

#include <stdlib.h>

typedef struct ChainSums {
  uint64_t casts, successes;
  UnsignedWide damage;
} ChainSums;

bool recorder_init(Recorder *recorder, const sk_battle *battle, const Roster *roster) {
  const Encounter *encounter = sk_battle_encounter(battle);
  *recorder = (Recorder){.battle = battle,
                         .chains = calloc((size_t)encounter->chains.count + 1, sizeof *recorder->chains),
                         .orderable = calloc((size_t)encounter->skills.count + 1, sizeof *recorder->orderable)};
  if (!recorder->chains || !recorder->orderable) return false;
  for (int32_t i = 0; i < encounter->skills.count; i++)
    if (encounter->skills.rows[i].order) recorder->orderable[recorder->orderable_count++] = i;
  return totals_init(&recorder->totals, roster);
}

static int32_t ending_of(const sk_battle *battle, int32_t team_count) {
  int32_t winner = sk_battle_get(battle, SK_BATTLE_WINNER);
  switch (sk_battle_get(battle, SK_BATTLE_OUTCOME)) {
  case SK_OUTCOME_WIN: return winner == SK_NONE ? team_count + ENDING_DRAW : winner;
  case SK_OUTCOME_DRAW: return team_count + ENDING_DRAW;
  case SK_OUTCOME_TIMEOUT: return team_count + ENDING_TIMEOUT;
  default: return team_count + ENDING_NO_FIGHT;
  }
}

static void record_units(Recorder *recorder) {
  for (int32_t i = 0; i < recorder->totals.unit_count; i++) {
    UnitTotals *unit = &recorder->totals.units[i];
    const UnitTally *counts = sk_unit_tally(recorder->battle, i);
    int32_t hp = sk_unit_get(recorder->battle, i, SK_UNIT_HP, SK_NONE);
    unit->survivals += hp > 0;
    moments_add(&unit->figures[FIGURE_HP], whole_fraction(hp));
    moments_add(&unit->figures[FIGURE_DAMAGE_DEALT], whole_fraction((int64_t)counts->dealt));
    moments_add(&unit->figures[FIGURE_DAMAGE_TAKEN], whole_fraction((int64_t)counts->taken));
    moments_add(&unit->figures[FIGURE_HEALING_GIVEN], whole_fraction((int64_t)counts->healing_given));
    moments_add(&unit->figures[FIGURE_HEALING_RECEIVED], whole_fraction((int64_t)counts->healing_received));
  }
}

static bool anyone_knows(const sk_battle *battle, int32_t skill) {
  for (int32_t unit = sk_name_count(battle, SK_SORT_UNIT) - 1; unit >= 0; unit--)
    if (sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill) > 0) return true;
  return false;
}

static void add_refusals(uint64_t *restrict sums, const uint64_t *restrict counts) {
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) sums[reason] += counts[reason];
}

static void record_skills(Recorder *recorder, const Tally *tally) {
  int32_t chain_count = sk_battle_encounter(recorder->battle)->chains.count;
  for (int32_t i = 0; i < chain_count; i++) {
    const EndingTally *endings = tally->chains[i].endings;
    recorder->chains[i].casts += endings[false].count + endings[true].count;
    recorder->chains[i].successes += endings[true].count;
    recorder->chains[i].damage += (uint64_t)(endings[false].damage + endings[true].damage);
  }
  for (int32_t i = 0; i < recorder->orderable_count; i++) {
    int32_t index = recorder->orderable[i];
    SkillTotals *skill = &recorder->totals.skills[index];
    if (!skill->known) skill->known = anyone_knows(recorder->battle, index);
    add_refusals(skill->refusals, &tally->refusals[index * REASON_COUNT]);
  }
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
  const Tally *tally = sk_battle_tally(recorder->battle);
  Fraction round = whole_fraction(sk_battle_get(recorder->battle, SK_BATTLE_ROUND));
  int32_t ending = ending_of(recorder->battle, totals->ending_count - OTHER_ENDING_COUNT);
  totals->battles++;
  totals->finished++;
  moments_add(&totals->rounds, round);
  record_units(recorder);
  record_skills(recorder, tally);
  return histogram_add(&totals->endings[ending], round, index) && record_measures(recorder, index);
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
  return totals_add_mishap(&recorder->totals, &mishap);
}

void recorder_settle(Recorder *recorder) {
  const Encounter *encounter = sk_battle_encounter(recorder->battle);
  for (int32_t head = 0; head < encounter->chains.count; head++) {
    const ChainSums *sums = &recorder->chains[head];
    for (int32_t link = 0; sums->casts && link < encounter->chains.rows[head].length; link++) {
      SkillTotals *skill = &recorder->totals.skills[encounter->chains.rows[head + link].skill];
      skill->casts += sums->casts;
      skill->successes += sums->successes;
      skill->damage += sums->damage;
    }
  }
}

void recorder_free(Recorder *recorder) {
  totals_free(&recorder->totals);
  free(recorder->chains);
  free(recorder->orderable);
}
