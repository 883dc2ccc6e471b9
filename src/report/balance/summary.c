/* Turns exact odds or a simulation's totals into a summary. */
#include "report/balance/summary.h"

#include "analysis/sampling/simulate.h"
#include "report/balance/breakdown.h"
#include "report/balance/counsel.h"
#include "report/formats/numbers.h"

#include <stdlib.h>
#include <string.h>

static char *copy_text(const char *text) { return must_exist(strdup(text)); }

static Summary *summary_new(Roster roster) {
  Summary *summary = must_allocate(1, sizeof *summary);
  summary->roster = roster;
  summary->ending_count = roster.teams.count + OTHER_ENDING_COUNT;
  summary->endings = must_allocate((size_t)summary->ending_count, sizeof *summary->endings);
  summary->units = must_allocate((size_t)roster.units.count, sizeof *summary->units);
  summary->measures = must_allocate((size_t)roster.measures.count, sizeof *summary->measures);
  return summary;
}

static UnitSummary *add_summoned(Summary *summary, const char *name, int32_t team) {
  Members *units = &summary->roster.units;
  size_t count = (size_t)++units->count;
  units->members = must_exist(realloc(units->members, count * sizeof *units->members));
  summary->units = must_exist(realloc(summary->units, count * sizeof *summary->units));
  units->members[count - 1] = (Member){.name = copy_text(name), .team = team, .is_summoned = true};
  summary->units[count - 1] = (UnitSummary){0};
  return &summary->units[count - 1];
}

/* ---- From odds ---- */

static Estimate known(const Odds *odds, const mpq_t number) {
  double value = mpq_get_d(number);
  Estimate estimate = {value, value, value, NULL};
  if (odds->exact) {
    estimate.exact =
        must_allocate(mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10) + 3, 1);
    mpq_get_str(estimate.exact, 10, number);
  }
  return estimate;
}

static Spread known_spread(const Odds *odds, const Distribution *distribution) {
  Spread spread = {known(odds, distribution->mean), must_allocate((size_t)distribution->count, sizeof(Bar)),
                   distribution->count};
  for (int32_t i = 0; i < spread.count; i++) {
    const Share *share = &distribution->shares[i];
    spread.bars[i] = (Bar){share->value, share->value, known(odds, share->probability)};
  }
  return spread;
}

static void add_faults(Summary *summary, const Odds *odds) {
  mpq_t all;
  mpq_init(all);
  summary->error_count = odds->fault_count;
  summary->errors = must_allocate((size_t)odds->fault_count, sizeof *summary->errors);
  for (int32_t i = 0; i < odds->fault_count; i++) {
    const Fault *fault = &odds->faults[i];
    sk_place place = fault->place_count ? fault->places[0] : (sk_place){.file = ""};
    summary->errors[i] = (ErrorSummary){.message = copy_text(fault->message),
                                        .file = copy_text(place.file),
                                        .line = place.line,
                                        .column = place.column,
                                        .probability = known(odds, fault->probability)};
    mpq_add(all, all, fault->probability);
  }
  summary->error_rate = known(odds, all);
  mpq_clear(all);
}

Summary *summary_of_odds(const Odds *odds, const sk_battle *battle) {
  Roster roster;
  if (!roster_of_battle(battle, &roster) || !roster_take_given(&roster, odds->given)) out_of_memory();
  Summary *summary = summary_new(roster);
  summary->fought = odds->fought;
  for (int32_t i = 0; i < roster.teams.count; i++) summary->endings[i].probability = known(odds, odds->wins[i]);
  EndingSummary *others = summary->endings + roster.teams.count;
  others[ENDING_DRAW].probability = known(odds, odds->draw);
  others[ENDING_TIMEOUT].probability = known(odds, odds->timeout);
  others[ENDING_NO_FIGHT].probability = known(odds, odds->undecided);
  summary->rounds = known_spread(odds, &odds->rounds);
  for (int32_t i = 0; i < roster.units.count; i++) {
    summary->units[i].survival = known(odds, odds->units[i].survival);
    summary->units[i].figures[FIGURE_HP] = known_spread(odds, &odds->units[i].hp);
  }
  for (int32_t i = 0; i < roster.measures.count; i++) summary->measures[i] = known_spread(odds, &odds->measures[i]);
  for (int32_t i = 0; i < odds->summon_count; i++) {
    const SummonOdds *summon = &odds->summons[i];
    *add_summoned(summary, summon->name, summon->team) = (UnitSummary){
        known(odds, summon->count), known(odds, summon->survival), {[FIGURE_HP] = {.mean = known(odds, summon->hp)}}};
  }
  summary->given = known(odds, odds->given_probability);
  add_faults(summary, odds);
  summary->has_tolerance = odds->has_tolerance;
  summary->unexplored = known(odds, odds->unexplored);
  return summary;
}

/* ---- From totals ---- */

static Spread sampled_spread(const Histogram *histogram, Interval mean, uint64_t battles) {
  Spread spread = {sampled_estimate(mean), must_allocate((size_t)histogram->bin_count, sizeof(Bar)),
                   histogram->bin_count};
  Bin *bins = must_exist(histogram_bins(histogram));
  for (int32_t i = 0; i < spread.count; i++)
    spread.bars[i] = (Bar){bins[i].least, bins[i].greatest, sampled_estimate(rate_interval(bins[i].count, battles))};
  free(bins);
  return spread;
}

static uint64_t median_battle(const Histogram *histogram) {
  Bin *bins = must_exist(histogram_bins(histogram));
  int32_t middle = 0;
  for (uint64_t passed = bins[0].count; passed < histogram->total - passed;) passed += bins[++middle].count;
  uint64_t battle = bins[middle].first_battle;
  free(bins);
  return battle;
}

static void add_endings(Summary *summary, const Totals *totals) {
  Histogram rounds = {0};
  uint64_t counted = counted_battles(totals, &summary->roster);
  for (int32_t i = 0; i < summary->ending_count; i++) {
    const Histogram *ending = &totals->endings[i];
    summary->endings[i].probability = sampled_estimate(rate_interval(ending->total, counted));
    if (ending->total == 0) continue;
    summary->endings[i].has_example = true;
    summary->endings[i].seed = battle_seed(summary->seed, median_battle(ending));
    summary->fought |= i != summary->roster.teams.count + ENDING_NO_FIGHT;
    if (!histogram_merge(&rounds, ending)) out_of_memory();
  }
  summary->rounds = sampled_spread(&rounds, mean_interval(&totals->rounds, totals->finished), counted);
  histogram_free(&rounds);
}

static void add_skills(Summary *summary, const Totals *totals) {
  summary->skills = must_allocate((size_t)totals->skill_count, sizeof *summary->skills);
  for (int32_t i = 0; i < totals->skill_count; i++) {
    const SkillTotals *skill = &totals->skills[i];
    if (skill->casts == 0 && !skill->known) continue;
    sk_reason usual = SK_REASON_NONE;
    for (sk_reason reason = SK_REASON_NONE + 1; reason < (sk_reason)REASON_COUNT; reason++)
      if (skill->refusals[reason] > (usual ? skill->refusals[usual] : 0)) usual = reason;
    summary->skills[summary->skill_count++] =
        (SkillSummary){summary->roster.skills.members[i].name, *skill,
                       sampled_estimate(rate_interval(skill->successes, skill->casts)), usual};
  }
}

static int compare_mishaps(const void *left, const void *right) {
  const Mishap *one = left, *other = right;
  if (one->count != other->count) return one->count > other->count ? -1 : 1;
  return (one->first_battle > other->first_battle) - (one->first_battle < other->first_battle);
}

static void add_mishaps(Summary *summary, const Totals *totals) {
  size_t count = (size_t)totals->mishap_count;
  Mishap *sorted = must_allocate(count, sizeof *sorted);
  for (size_t i = 0; i < count; i++) sorted[i] = totals->mishaps[i];
  qsort(sorted, count, sizeof *sorted, compare_mishaps);
  summary->error_count = totals->mishap_count;
  summary->errors = must_allocate(count, sizeof *summary->errors);
  for (size_t i = 0; i < count; i++)
    summary->errors[i] =
        (ErrorSummary){.message = copy_text(sorted[i].message),
                       .file = copy_text(sorted[i].file),
                       .line = sorted[i].line,
                       .column = sorted[i].column,
                       .probability = sampled_estimate(rate_interval(sorted[i].count, totals->battles)),
                       .seed = battle_seed(summary->seed, sorted[i].first_battle)};
  summary->error_rate =
      sampled_estimate(rate_interval(totals->battles - totals->finished - totals->excluded, totals->battles));
  free(sorted);
}

static void fill_unit(UnitSummary *unit, const UnitTotals *totals, uint64_t lives, uint64_t finished) {
  unit->survival = sampled_estimate(rate_interval(totals->survivals, lives));
  for (int32_t figure = 0; figure < FIGURE_COUNT; figure++)
    unit->figures[figure].mean = sampled_estimate(mean_interval(&totals->figures[figure], finished));
}

Summary *summary_of_totals(const Totals *totals, Roster *roster, uint64_t seed) {
  Summary *summary = summary_new(*roster);
  *roster = (Roster){0};
  summary->sampled = true;
  summary->runs = totals->battles;
  summary->finished = totals->finished;
  summary->seed = seed;
  summary->given = sampled_estimate(rate_interval(totals->finished, totals->battles));
  uint64_t counted = counted_battles(totals, &summary->roster);
  add_endings(summary, totals);
  for (int32_t i = 0; i < totals->unit_count; i++)
    fill_unit(&summary->units[i], &totals->units[i], counted, totals->finished);
  for (int32_t i = 0; i < totals->summon_count; i++) {
    const SummonTotals *summon = &totals->summons[i];
    UnitSummary *unit = add_summoned(summary, summon->name, summon->team);
    fill_unit(unit, &summon->unit, summon->count, totals->finished);
    unit->count = sampled_estimate(mean_interval(&summon->number, totals->finished));
  }
  for (int32_t i = 0; i < totals->measure_count; i++) {
    const MeasureTotals *measure = &totals->measures[i];
    Interval mean = summary->roster.measures.members[i].is_bool
                        ? truth_interval(&measure->moments, measure->values.total)
                        : mean_interval(&measure->moments, measure->values.total);
    summary->measures[i] = sampled_spread(&measure->values, mean, counted);
  }
  add_skills(summary, totals);
  add_breakdown(summary, totals);
  add_mishaps(summary, totals);
  return summary;
}

/* ---- What several reports say alike ---- */

const char *ending_key(OtherEnding ending) {
  static const char *const keys[OTHER_ENDING_COUNT] = {"draw", "timeout", "no_fight"};
  return keys[ending];
}

char *ending_label(const Summary *summary, int32_t ending) {
  const Members *teams = &summary->roster.teams;
  if (ending < teams->count) return format_text("%s wins", teams->members[ending].name);
  OtherEnding other = (OtherEnding)(ending - teams->count);
  return copy_text(other == ENDING_NO_FIGHT ? "no fight" : ending_key(other));
}

bool ending_matters(const Summary *summary, int32_t ending) {
  return (ending < summary->roster.teams.count && names_side(&summary->roster, ending)) ||
         summary->endings[ending].probability.value > 0;
}

char *never_cast_reason(const SkillSummary *skill) {
  if (skill->usual_refusal == SK_REASON_NONE)
    return copy_text("no order ever tried it; a tactic passed it over, as `cast any` does once an earlier skill works");
  double all = 0;
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) all += (double)skill->totals.refusals[reason];
  return format_text("%s (%s of its refusals)", sk_reason_text(skill->usual_refusal),
                     percent_text((double)skill->totals.refusals[skill->usual_refusal] / all, 0).text);
}

bool figure_matters(const Summary *summary, UnitFigure figure) {
  for (int32_t i = 0; i < summary->roster.units.count; i++)
    if (summary->units[i].figures[figure].mean.value > 0) return true;
  return false;
}

static void spread_free(Spread *spread) {
  free(spread->mean.exact);
  for (int32_t i = 0; i < spread->count; i++) free(spread->bars[i].probability.exact);
  free(spread->bars);
}

void summary_free(Summary *summary) {
  if (!summary) return;
  for (int32_t i = 0; i < summary->ending_count; i++) free(summary->endings[i].probability.exact);
  spread_free(&summary->rounds);
  for (int32_t i = 0; i < summary->roster.units.count; i++) {
    free(summary->units[i].count.exact);
    free(summary->units[i].survival.exact);
    spread_free(&summary->units[i].figures[FIGURE_HP]);
  }
  for (int32_t i = 0; i < summary->roster.measures.count; i++) spread_free(&summary->measures[i]);
  for (int32_t i = 0; i < summary->error_count; i++) {
    free(summary->errors[i].message);
    free(summary->errors[i].file);
    free(summary->errors[i].probability.exact);
  }
  free(summary->unexplored.exact);
  free(summary->given.exact);
  free(summary->error_rate.exact);
  counsel_free(summary->counsel);
  breakdown_free(summary);
  free(summary->endings);
  free(summary->units);
  free(summary->measures);
  free(summary->skills);
  free(summary->errors);
  roster_free(&summary->roster);
  free(summary);
}
