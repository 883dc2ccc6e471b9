/* Finds damage that leaves a shard well formed. A shard says most things twice, in its sums and its histograms and
 * again in its report, so even one with no checksum can seldom be changed unseen. */
#include "bytecode/envelope.h"
#include "report/balance/shard.h"
#include "report/balance/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The report keeps 15 digits, and a tool that saves it again may round once more. */
static const double REPORT_TOLERANCE = 1e-12;

json_int_t shard_checksum(const json_t *shard) {
  char *text = must_exist(json_dumps(shard, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY));
  uint32_t checksum = sk_checksum(text, strlen(text));
  free(text);
  return checksum;
}

static bool sums_match(const Moments *moments, const Histogram *histograms, int32_t count) {
  Moments expected;
  moments_init(&expected);
  bool is_coarse = false;
  for (const Histogram *histogram = histograms; histogram < histograms + count; histogram++) {
    is_coarse |= histogram->coarseness > 0;
    Bin *bins = must_exist(histogram_bins(histogram));
    for (int32_t i = 0; i < histogram->bin_count; i++) moments_add_many(&expected, bins[i].least, bins[i].count);
    free(bins);
  }
  bool match = is_coarse || moments_equal(moments, &expected);
  moments_free(&expected);
  return match;
}

static const char *unit_contradiction(const UnitTotals *unit, uint64_t finished) {
  for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
    if (!moments_fit_counts(&unit->figures[figure], 0, finished)) return figure_key(figure);
  return moments_fit_counts(&unit->figures[FIGURE_HP], unit->survivals, unit->survivals) ? NULL : "survivals";
}

static const char *totals_contradiction(const Totals *totals) {
  if (!sums_match(&totals->rounds, totals->endings, totals->ending_count)) return "rounds";
  for (int32_t i = 0; i < totals->measure_count; i++)
    if (!sums_match(&totals->measures[i].moments, &totals->measures[i].values, 1)) return "sums";
  const char *key = NULL;
  for (int32_t i = 0; i < totals->unit_count && !key; i++)
    key = unit_contradiction(&totals->units[i], totals->finished);
  return key;
}

/* Reports gain keys from release to release, so only those that both have are compared. */
static const char *disagreement(json_t *stored, json_t *expected, const char *key) {
  if (!stored) return NULL;
  if (json_is_number(stored) && json_is_number(expected)) {
    double one = json_number_value(stored), other = json_number_value(expected);
    return fabs(one - other) <= REPORT_TOLERANCE * fmax(1, fabs(other)) ? NULL : key;
  }
  if (json_typeof(stored) != json_typeof(expected) || json_array_size(stored) != json_array_size(expected)) return key;
  /* Its keys are the reasons that came up, so one that is missing counts. */
  if (json_is_string(stored) || strcmp(key, "refusals") == 0) return json_equal(stored, expected) ? NULL : key;
  const char *found = NULL;
  for (size_t i = 0; i < json_array_size(expected) && !found; i++)
    found = disagreement(json_array_get(stored, i), json_array_get(expected, i), key);
  for (void *at = json_object_iter(stored); at && !found; at = json_object_iter_next(stored, at)) {
    json_t *part = json_object_get(expected, json_object_iter_key(at));
    if (part) found = disagreement(json_object_iter_value(at), part, json_object_iter_key(at));
  }
  return found;
}

Study shard_study(const ShardFile *shard) {
  Study study = {.settings = shard->header.settings,
                 .steps = shard->header.steps,
                 .searches = shard->header.searches,
                 .grid = shard->grid};
  for (const Sample *sample = shard->samples; sample < shard->samples + shard->sample_count; sample++) {
    Roster roster;
    if (!roster_copy(&sample->roster, &roster)) out_of_memory();
    study_add(&study, summary_of_totals(&sample->totals, &roster, shard->header.seed));
  }
  return study;
}

const char *shard_contradiction(const ShardFile *shard) {
  const char *key = NULL;
  for (int32_t i = 0; i < shard->sample_count && !key; i++) key = totals_contradiction(&shard->samples[i].totals);
  if (key) return key;
  Study study = shard_study(shard);
  json_t *report = study_json(&study);
  key = disagreement(shard->document, report, "shard");
  json_decref(report);
  study_free(&study);
  const json_t *checksum = json_object_get(shard->document, "shard_checksum");
  if (key || !checksum) return key;
  return json_integer_value(checksum) == shard_checksum(json_object_get(shard->document, "shard")) ? NULL
                                                                                                   : "shard_checksum";
}
