/* A study as JSON. It holds no timings and no paths but those of errors, so equal results give equal bytes. */
#include "report/balance/counsel.h"
#include "report/balance/matrix.h"
#include "report/balance/series.h"
#include "report/battle/events.h"
#include "report/formats/json.h"
#include "report/formats/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 32 }; /* of an estimate; they are all written in this file */

static json_t *new_object(void) { return must_exist(json_object()); }
static json_t *new_array(void) { return must_exist(json_array()); }

static json_t *count_json(UnsignedWide count) {
  return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

static json_t *value_json(Fraction value) {
  return value.denominator == 1 ? json_integer(value.numerator) : json_real(fraction_number(value));
}

static json_t *pair_json(double low, double high) { return json_pack("[oo]", json_number(low), json_number(high)); }

static json_t *estimate_json(const Estimate *estimate) {
  return estimate->exact ? json_text(estimate->exact) : json_number(estimate->value);
}

/* A NULL estimate is one of nothing, such as the mean of no battles. */
static void put_estimate(json_t *object, const Summary *summary, const char *key, const Estimate *estimate) {
  json_put(object, key, estimate ? estimate_json(estimate) : json_null());
  if (!summary->sampled) return;
  char interval_key[LONGEST_KEY + sizeof "_interval"];
  size_t length = strlen(key);
  memcpy(interval_key, key, length + 1);
  memcpy(interval_key + length, "_interval", sizeof "_interval");
  json_put(object, interval_key, estimate ? pair_json(estimate->low, estimate->high) : json_null());
}

static json_t *bar_json(const Summary *summary, const Bar *bar) {
  json_t *object = new_object();
  json_put(object, "value", value_json(bar->least));
  if (bar->probability.exact && bar->least.denominator != 1)
    json_put(object, "fraction", json_sprintf("%" PRId64 "/%" PRId64, bar->least.numerator, bar->least.denominator));
  if (sk_fraction_compare(bar->least, bar->greatest) != 0) json_put(object, "up_to", value_json(bar->greatest));
  put_estimate(object, summary, "probability", &bar->probability);
  return object;
}

static json_t *spread_json(const Summary *summary, const Spread *spread) {
  json_t *object = new_object(), *bars = new_array();
  put_estimate(object, summary, "mean", spread->count ? &spread->mean : NULL);
  for (int32_t i = 0; i < spread->count; i++) json_push(bars, bar_json(summary, &spread->bars[i]));
  json_put(object, "distribution", bars);
  return object;
}

static json_t *outcome_json(const Summary *summary) {
  const Members *teams = &summary->roster.teams;
  json_t *outcome = new_object(), *wins = new_object(), *intervals = new_object(), *seeds = new_object();
  for (int32_t i = 0; i < teams->count; i++) {
    if (!names_side(&summary->roster, i)) continue;
    const EndingSummary *win = &summary->endings[i];
    json_put(wins, teams->members[i].name, estimate_json(&win->probability));
    json_put(intervals, teams->members[i].name, pair_json(win->probability.low, win->probability.high));
    json_put(seeds, teams->members[i].name, win->has_example ? json_seed(win->seed) : json_null());
  }
  json_t *typical = new_object();
  json_put(typical, "wins", seeds);
  json_put(outcome, "wins", wins);
  if (summary->sampled) json_put(outcome, "wins_interval", json_incref(intervals));
  for (OtherEnding other = 0; other < OTHER_ENDING_COUNT; other++) {
    const EndingSummary *ending = &summary->endings[teams->count + (int32_t)other];
    if (other == ENDING_NO_FIGHT && ending->probability.value == 0) continue;
    put_estimate(outcome, summary, ending_key(other), &ending->probability);
    json_put(typical, ending_key(other), ending->has_example ? json_seed(ending->seed) : json_null());
  }
  if (summary->sampled) json_put(outcome, "typical_seeds", json_incref(typical));
  json_decref(intervals);
  json_decref(typical);
  return outcome;
}

static json_t *unit_summary_json(const Summary *summary, int32_t index) {
  const Member *member = &summary->roster.units.members[index];
  const UnitSummary *unit = &summary->units[index];
  json_t *object = new_object();
  json_put(object, "name", json_text(member->name));
  json_put(object, "team", json_text(summary->roster.teams.members[member->team].name));
  if (member->is_summoned) put_estimate(object, summary, "count", &unit->count);
  put_estimate(object, summary, "survival", has_rates(summary) ? &unit->survival : NULL);
  bool has_spread = !summary->sampled && !member->is_summoned;
  if (has_spread) json_put(object, "hp", spread_json(summary, &unit->figures[FIGURE_HP]));
  for (UnitFigure figure = 0; figure < figure_count(summary) && !has_spread; figure++) {
    json_t *mean = new_object();
    put_estimate(mean, summary, "mean", summary->rounds.count ? &unit->figures[figure].mean : NULL);
    json_put(object, figure_key(figure), mean);
  }
  return object;
}

static json_t *skill_json(const Summary *summary, const SkillSummary *skill) {
  json_t *object = new_object(), *refusals = new_object();
  json_put(object, "name", json_text(skill->name));
  json_put(object, "casts", count_json(skill->totals.casts));
  json_put(object, "successes", count_json(skill->totals.successes));
  put_estimate(object, summary, "success_rate", skill->totals.casts ? &skill->success : NULL);
  json_put(object, "damage", count_json(skill->totals.damage));
  for (int32_t reason = 0; reason < REASON_COUNT; reason++)
    if (skill->totals.refusals[reason])
      json_put(refusals, reason_name((sk_reason)reason), count_json(skill->totals.refusals[reason]));
  json_put(object, "refusals", refusals);
  return object;
}

static void put_skills(json_t *object, const Summary *summary) {
  json_t *skills = new_array(), *never_cast = new_array();
  for (const SkillSummary *skill = summary->skills; skill < summary->skills + summary->skill_count; skill++) {
    json_push(skills, skill_json(summary, skill));
    if (skill->totals.casts > 0) continue;
    const char *reason = skill->usual_refusal ? reason_name(skill->usual_refusal) : NULL;
    json_push(never_cast, json_pack("{soso}", "name", json_text(skill->name), "reason", json_text(reason)));
  }
  json_put(object, "skills", skills);
  json_put(object, "never_cast", never_cast);
}

static json_t *error_json(const Summary *summary, const ErrorSummary *error) {
  json_t *object = new_object();
  json_put(object, "message", json_text(error->message));
  if (error->line > 0) {
    json_put(object, "file", json_text(error->file));
    json_put(object, "line", json_integer(error->line));
    json_put(object, "column", json_integer(error->column));
  }
  put_estimate(object, summary, "probability", &error->probability);
  if (summary->sampled) json_put(object, "seed", json_seed(error->seed));
  return object;
}

static void put_unless_empty(json_t *object, const char *key, json_t *array) {
  if (json_array_size(array) > 0) json_put(object, key, json_incref(array));
  json_decref(array);
}

static json_t *fight_json(const Summary *summary, const FightSummary *fight) {
  const Members *teams = &summary->roster.teams;
  json_t *object = new_object(), *wins = new_object(), *intervals = new_object(), *rounds = new_object();
  put_estimate(object, summary, "probability", &fight->reached);
  for (int32_t i = 0; i < teams->count; i++) {
    if (!names_side(&summary->roster, i)) continue;
    json_put(wins, teams->members[i].name, estimate_json(&fight->endings[i]));
    json_put(intervals, teams->members[i].name, pair_json(fight->endings[i].low, fight->endings[i].high));
  }
  json_t *outcome = must_exist(json_pack("{soso}", "wins", wins, "wins_interval", intervals));
  for (OtherEnding other = 0; other < ENDING_NO_FIGHT; other++)
    put_estimate(outcome, summary, ending_key(other), &fight->endings[teams->count + (int32_t)other]);
  json_put(object, "outcome", outcome);
  put_estimate(rounds, summary, "mean", &fight->rounds);
  json_put(object, "rounds", rounds);
  return object;
}

static json_t *status_json(const Summary *summary, const StatusSummary *status) {
  json_t *object = must_exist(json_pack("{so}", "name", json_text(status->name))), *units = new_object();
  put_estimate(object, summary, "share", &status->share);
  for (const Bearer *bearer = status->bearers; bearer < status->bearers + status->bearer_count; bearer++)
    json_put(units, summary->roster.units.members[bearer->unit].name, json_number(bearer->share));
  json_put(object, "units", units);
  return object;
}

static void put_breakdown(json_t *object, const Summary *summary) {
  json_t *fights = new_array(), *statuses = new_array();
  for (int32_t i = 0; i < summary->fight_count; i++) json_push(fights, fight_json(summary, &summary->fights[i]));
  for (int32_t i = 0; i < summary->status_count; i++) json_push(statuses, status_json(summary, &summary->statuses[i]));
  put_unless_empty(object, "fights", fights);
  put_unless_empty(object, "statuses", statuses);
}

static json_t *given_json(const Summary *summary) {
  json_t *object = must_exist(json_pack("{so}", "condition", json_text(summary->roster.given)));
  put_estimate(object, summary, "probability", &summary->given);
  if (summary->sampled) json_put(object, "runs", count_json(summary->finished));
  return object;
}

static void put_summary(json_t *object, const Summary *summary) {
  const Roster *roster = &summary->roster;
  json_put(object, "encounter", json_text(roster->encounter));
  if (summary->sampled) {
    json_put(object, "runs", count_json(summary->runs));
    json_put(object, "seed", json_seed(summary->seed));
  }
  if (summary->counsel) json_put(object, "best", counsel_json(summary));
  if (summary->has_tolerance) put_estimate(object, summary, "unexplored", &summary->unexplored);
  if (roster->given) json_put(object, "given", given_json(summary));
  if (summary->fought) json_put(object, "outcome", outcome_json(summary));
  json_put(object, "rounds", spread_json(summary, &summary->rounds));
  json_t *units = new_array(), *summoned = new_array(), *measures = new_object(), *errors = new_array();
  for (int32_t i = 0; i < roster->units.count; i++)
    json_push(roster->units.members[i].is_summoned ? summoned : units, unit_summary_json(summary, i));
  json_put(object, "units", units);
  put_unless_empty(object, "summoned", summoned);
  if (summary->sampled) put_skills(object, summary);
  put_breakdown(object, summary);
  for (int32_t i = 0; i < roster->measures.count; i++)
    json_put(measures, roster->measures.members[i].name, spread_json(summary, &summary->measures[i]));
  json_put(object, "measures", measures);
  for (int32_t i = 0; i < summary->error_count; i++) json_push(errors, error_json(summary, &summary->errors[i]));
  json_put(object, "errors", errors);
}

static json_t *swept_json(const Sweep *sweep, double position) {
  char label[SWEEP_LABEL_SIZE];
  return sweep->has_names ? json_text(sweep_label(sweep, (int32_t)position, label))
                          : json_number(sweep_number(sweep, position));
}

static json_t *sweep_json(const Sweep *sweep) {
  json_t *values = new_array();
  for (int32_t i = 0; i < sweep->count; i++) json_push(values, swept_json(sweep, i));
  return json_pack("{soso}", "name", json_text(sweep->name), "values", values);
}

static json_t *settings_json(const SweepGrid *grid, double first, double second) {
  json_t *settings = new_object();
  for (int32_t i = 0; i < grid->sweep_count; i++)
    json_put(settings, grid->sweeps[i].name, swept_json(&grid->sweeps[i], i == 0 ? first : second));
  return settings;
}

static json_t *crossings_json(const Study *study) {
  const SweepGrid *grid = &study->grid;
  json_t *array = new_array();
  if (grid->sweeps[0].is_unordered) return array;
  SeriesList list = series_of_study(study);
  for (const Series *wins = list.series; wins < list.series + list.win_count; wins++) {
    Crossings found = find_crossings(wins, grid);
    for (const Crossing *crossing = found.crossings; crossing < found.crossings + found.count; crossing++) {
      json_t *between = pair_json(sweep_number(grid->sweeps, floor(crossing->position)),
                                  sweep_number(grid->sweeps, ceil(crossing->position)));
      json_push(array, json_pack("{sososo}", "team", json_text(strchr(wins->key, '.') + 1), "settings",
                                 settings_json(grid, crossing->position, crossing->row), "between", between));
    }
    free(found.crossings);
  }
  series_free(&list);
  return array;
}

static json_t *with_record(json_t *object, const Matrix *matrix, Record record) {
  put_estimate(must_exist(object), matrix->study->points[0], "wins", &record.wins);
  put_estimate(object, matrix->study->points[0], "losses", &record.losses);
  return object;
}

static json_t *matrix_json(const Matrix *matrix) {
  const Entrant *entrants = matrix->ranking;
  json_t *ranking = new_array(), *worst = new_array(), *winners = new_array(), *losers = new_array();
  for (const Entrant *entrant = entrants; entrant < entrants + matrix->count; entrant++) {
    json_t *row = json_pack("{soso}", "name", json_text(entrant->name), "worst_against",
                            json_text(entrants[entrant->nemesis].name));
    json_push(ranking, with_record(row, matrix, entrant->record));
    if (entrant->beats_all || entrant->loses_to_all)
      json_push(entrant->beats_all ? winners : losers, json_text(entrant->name));
  }
  for (const Matchup *matchup = matrix->worst; matchup < matrix->worst + matrix->worst_count; matchup++) {
    json_t *row = json_pack("{soso}", "winner", json_text(entrants[matchup->winner].name), "loser",
                            json_text(entrants[matchup->loser].name));
    json_push(worst, with_record(row, matrix, matrix_record(matrix, matchup->winner, matchup->loser)));
  }
  json_t *first = json_pack("{so}", "team", json_text(matrix->study->grid.sweeps[matrix->first_sweep].team));
  Estimate edge = record_edge(matrix->first_mover);
  put_estimate(with_record(first, matrix, matrix->first_mover), matrix->study->points[0], "edge", &edge);
  return json_pack("{sososososo}", "ranking", ranking, "worst_matchups", worst, "beats_everything", winners,
                   "loses_to_everything", losers, "first_mover", first);
}

static void put_sweeps(json_t *object, const Study *study) {
  const SweepGrid *grid = &study->grid;
  const Summary *first = study->points[0];
  json_t *sweeps = new_array();
  for (int32_t i = 0; i < grid->sweep_count; i++) json_push(sweeps, sweep_json(&grid->sweeps[i]));
  json_put(object, "encounter", json_text(first->roster.encounter));
  if (first->sampled) json_put(object, "seed", json_seed(first->seed));
  json_put(object, "sweeps", sweeps);
  json_put(object, "crossings", crossings_json(study));
  Matrix matrix;
  if (matrix_of_study(study, &matrix)) json_put(object, "matrix", matrix_json(&matrix));
  matrix_free(&matrix);
  json_put(object, "points", new_array());
}

static json_t *point_json(const void *context, int32_t index) {
  const Study *study = context;
  json_t *point = new_object();
  int32_t column = index / grid_rows(&study->grid), row = index % grid_rows(&study->grid);
  json_put(point, "settings", settings_json(&study->grid, column, row));
  put_summary(point, study->points[index]);
  return point;
}

static json_t *json_without_points(const Study *study) {
  json_t *object = new_object();
  if (study->grid.sweep_count > 0)
    put_sweeps(object, study);
  else
    put_summary(object, study->points[0]);
  if (study->interrupted) json_put(object, "interrupted", json_true());
  return object;
}

json_t *study_json(const Study *study) {
  json_t *object = json_without_points(study), *points = json_object_get(object, "points");
  for (int32_t i = 0; points && i < study->count; i++) json_push(points, point_json(study, i));
  return object;
}

void write_study_json(FILE *file, const Study *study) {
  json_t *object = json_without_points(study);
  json_write_with_rows(file, object, &(JsonRows){"points", study->count, point_json, study});
  json_decref(object);
}
