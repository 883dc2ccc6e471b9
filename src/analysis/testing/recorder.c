/* Reads a battle that has ended, and its tally, into totals. */
#include "analysis/testing/recorder.h"

#include "analysis/common/fault.h"
#include "vm/inspect.h"

#include <stdlib.h>

typedef struct ChainSums {
  uint64_t casts, successes;
  UnsignedWide damage;
} ChainSums;

/* What one battle did to a unit, or to all the summoned units of one sort in one team. */
typedef struct UnitSums {
  const char *sort;
  int32_t team;
  uint64_t count, survivals, figures[FIGURE_COUNT];
} UnitSums;

bool recorder_init(Recorder *recorder, sk_battle *battle, const Roster *roster) {
  const Encounter *encounter = sk_battle_encounter(battle);
  *recorder = (Recorder){.battle = battle,
                         .has_given = roster->given != NULL,
                         .summoned = calloc((size_t)(encounter->layout.unit_capacity - roster->units.count) + 1,
                                            sizeof *recorder->summoned),
                         .chains = calloc((size_t)encounter->rules.chains.count + 1, sizeof *recorder->chains),
                         .orderable = calloc((size_t)encounter->rules.skills.count + 1, sizeof *recorder->orderable)};
  if (!recorder->chains || !recorder->orderable || !recorder->summoned) return false;
  for (int32_t i = 0; i < encounter->rules.skills.count; i++)
    if (encounter->rules.skills.rows[i].order) recorder->orderable[recorder->orderable_count++] = i;
  sk_battle_keep_tallies(battle);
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

static inline void add_unit(UnitSums *sums, const sk_battle *battle, int32_t unit) {
  const UnitTally *counts = sk_unit_tally(battle, unit);
  int32_t hp = sk_unit_get(battle, unit, SK_UNIT_HP, SK_NONE);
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
    *end = (UnitSums){.sort = unit_sort_name(battle, unit), .team = sk_unit_get(battle, unit, SK_UNIT_TEAM, SK_NONE)};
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

static bool anyone_knows(const sk_battle *battle, int32_t skill) {
  for (int32_t unit = sk_name_count(battle, SK_SORT_UNIT) - 1; unit >= 0; unit--)
    if (sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill) > 0) return true;
  return false;
}

static void add_refusals(uint64_t *restrict sums, const uint64_t *restrict counts) {
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) sums[reason] += counts[reason];
}

static void record_skills(Recorder *recorder, const Tally *tally) {
  int32_t chain_count = sk_battle_encounter(recorder->battle)->rules.chains.count;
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
  if (recorder->has_given && !given_holds(recorder->battle)) {
    totals->excluded++;
    sk_clear_skill_tallies(recorder->battle);
    return true;
  }
  totals->finished++;
  moments_add(&totals->rounds, round);
  record_units(recorder);
  record_skills(recorder, tally);
  sk_clear_skill_tallies(recorder->battle);
  return histogram_add(&totals->endings[ending], round, index) && record_measures(recorder, index) &&
         record_summons(recorder);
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
  sk_clear_skill_tallies(recorder->battle);
  return totals_add_mishap(&recorder->totals, &mishap);
}

void recorder_settle(Recorder *recorder) {
  const Encounter *encounter = sk_battle_encounter(recorder->battle);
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
  free(recorder->orderable);
}
