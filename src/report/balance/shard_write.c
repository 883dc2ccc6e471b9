/* Writes a simulation's totals as a shard. */
#include "report/balance/shard.h"
#include "report/formats/json.h"
#include "report/formats/memory.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t shard_start(uint64_t runs, uint64_t count, uint64_t index) {
  return (uint64_t)((UnsignedWide)runs * (index - 1) / count);
}

static json_t *big_json(const mpz_t number) {
  char *digits = must_allocate(mpz_sizeinbase(number, 10) + 2, 1);
  json_t *text = json_text(mpz_get_str(digits, 10, number));
  free(digits);
  return text;
}

static json_t *wide_json(UnsignedWide number) {
  mpz_t big;
  mpz_init(big);
  big_from_wide(big, number);
  json_t *text = big_json(big);
  mpz_clear(big);
  return text;
}

static json_t *moments_json(const Moments *moments) {
  mpz_t sum, squares;
  mpz_inits(sum, squares, NULL);
  moments_get(moments, sum, squares);
  json_t *pair = json_pack("[oo]", big_json(sum), big_json(squares));
  mpz_clears(sum, squares, NULL);
  return pair;
}

static json_t *fraction_json(Fraction value) {
  return json_sprintf("%" PRId64 "/%" PRId64, value.numerator, value.denominator);
}

static json_t *histogram_json(const Histogram *histogram) {
  Bin *bins = must_exist(histogram_bins(histogram));
  json_t *rows = json_array();
  for (const Bin *bin = bins; bin < bins + histogram->bin_count; bin++)
    json_push(rows, json_pack("[ooII]", fraction_json(bin->least), fraction_json(bin->greatest), (json_int_t)bin->count,
                              (json_int_t)bin->first_battle));
  free(bins);
  return json_pack("{siso}", "coarseness", histogram->coarseness, "bins", rows);
}

static json_t *with_figures(json_t *object, const UnitTotals *unit) {
  json_put(must_exist(object), "survivals", json_integer((json_int_t)unit->survivals));
  json_put(object, "turns", json_integer((json_int_t)unit->turns));
  for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
    json_put(object, figure_key(figure), moments_json(&unit->figures[figure]));
  return object;
}

static json_t *unit_json(const Member *member, const UnitTotals *unit) {
  return with_figures(
      json_pack("{sosisi}", "name", json_text(member->name), "team", member->team, "max_hp", member->max_hp), unit);
}

static json_t *summon_json(const SummonTotals *summon) {
  return with_figures(json_pack("{sosisIso}", "name", json_text(summon->name), "team", summon->team, "count",
                                (json_int_t)summon->count, "number", moments_json(&summon->number)),
                      &summon->unit);
}

static json_t *counts_json(const uint64_t *counts, int32_t length) {
  json_t *array = json_array();
  for (int32_t i = 0; i < length; i++) json_push(array, json_integer((json_int_t)counts[i]));
  return array;
}

static json_t *status_json(const Totals *totals, const StatusTotals *status) {
  return json_pack("{sosososo}", "name", json_text(status->name), "turns", moments_json(&status->turns), "products",
                   wide_json(status->products), "units", counts_json(status->units, totals->unit_count));
}

static json_t *fight_json(const Totals *totals, const FightTotals *fight) {
  return json_pack("{soso}", "endings", counts_json(fight->endings, totals->ending_count), "rounds",
                   moments_json(&fight->rounds));
}

static json_t *skill_json(const Member *member, const SkillTotals *skill) {
  /* A matrix's ruleset has many skills that are nothing to this point's units. */
  bool is_idle = !skill->known && skill->casts == 0 && skill->damage == 0;
  for (int32_t reason = 0; reason < REASON_COUNT; reason++) is_idle &= skill->refusals[reason] == 0;
  if (is_idle) return json_pack("{so}", "name", json_text(member->name));
  return json_pack("{sosbsIsIsoso}", "name", json_text(member->name), "known", skill->known, "casts",
                   (json_int_t)skill->casts, "successes", (json_int_t)skill->successes, "damage",
                   wide_json(skill->damage), "refusals", counts_json(skill->refusals, REASON_COUNT));
}

static json_t *measure_json(const Member *member, const MeasureTotals *measure) {
  return json_pack("{sosbsoso}", "name", json_text(member->name), "is_bool", member->is_bool, "sums",
                   moments_json(&measure->moments), "values", histogram_json(&measure->values));
}

static json_t *mishap_json(const Mishap *mishap) {
  return json_pack("{sIsIsIsososisi}", "site", (json_int_t)mishap->site, "count", (json_int_t)mishap->count, "first",
                   (json_int_t)mishap->first_battle, "message", json_text(mishap->message), "file",
                   json_text(mishap->file), "line", mishap->line, "column", mishap->column);
}

static json_t *put_array(json_t *object, const char *key) {
  json_t *array = json_array();
  json_put(object, key, array);
  return array;
}

json_t *sample_json(const Sample *sample) {
  const Roster *roster = &sample->roster;
  const Totals *totals = &sample->totals;
  json_t *object = must_exist(json_pack("{sIsosIso}", "program", (json_int_t)sample->fingerprint, "encounter",
                                        json_text(roster->encounter), "battles", (json_int_t)totals->battles, "rounds",
                                        moments_json(&totals->rounds)));
  json_t *array = put_array(object, "teams");
  for (int32_t i = 0; i < roster->teams.count; i++)
    json_push(array, json_pack("{sosi}", "name", json_text(roster->teams.members[i].name), "team",
                               roster->teams.members[i].team));
  array = put_array(object, "endings");
  for (int32_t i = 0; i < totals->ending_count; i++) json_push(array, histogram_json(&totals->endings[i]));
  array = put_array(object, "units");
  for (int32_t i = 0; i < totals->unit_count; i++)
    json_push(array, unit_json(&roster->units.members[i], &totals->units[i]));
  array = put_array(object, "skills");
  for (int32_t i = 0; i < totals->skill_count; i++)
    json_push(array, skill_json(&roster->skills.members[i], &totals->skills[i]));
  array = put_array(object, "measures");
  for (int32_t i = 0; i < totals->measure_count; i++)
    json_push(array, measure_json(&roster->measures.members[i], &totals->measures[i]));
  array = put_array(object, "errors");
  for (int32_t i = 0; i < totals->mishap_count; i++) json_push(array, mishap_json(&totals->mishaps[i]));
  array = put_array(object, "summoned");
  for (int32_t i = 0; i < totals->summon_count; i++) json_push(array, summon_json(&totals->summons[i]));
  json_put(object, "turns", moments_json(&totals->turns));
  array = put_array(object, "statuses");
  for (int32_t i = 0; i < totals->status_count; i++) json_push(array, status_json(totals, &totals->statuses[i]));
  array = put_array(object, "fights");
  for (int32_t i = 0; i < totals->fight_count; i++) json_push(array, fight_json(totals, &totals->fights[i]));
  if (roster->given)
    json_put(object, "given",
             json_pack("{sosI}", "condition", json_text(roster->given), "excluded", (json_int_t)totals->excluded));
  return object;
}

static json_t *words_json(const char *const *words) {
  json_t *array = json_array();
  for (; *words; words++) json_push(array, json_text(*words));
  return array;
}

json_t *shard_json(const ShardHeader *header, const SweepGrid *grid, json_t *points) {
  json_t *object = must_exist(json_pack("{sisssIsIsIsososososo}", "version", SHARD_VERSION, "release", SK_VERSION,
                                        "index", (json_int_t)header->index, "count", (json_int_t)header->count, "runs",
                                        (json_int_t)header->runs, "seed", wide_json(header->seed), "settings",
                                        words_json(header->settings), "sweeps", words_json(header->sweeps), "steps",
                                        json_text(header->steps), "points", points));
  if (header->searches && *header->searches) json_put(object, "searches", words_json(header->searches));
  json_t *teams = put_array(object, "swept_teams");
  for (int32_t i = 0; i < grid->sweep_count; i++) json_push(teams, json_text(grid->sweeps[i].team));
  return object;
}
