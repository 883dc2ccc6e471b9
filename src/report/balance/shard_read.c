/* Reads a shard, trusting nothing in it. Each reader of a part gives a harmless value where the part is wrong, and
 * notes the first such part, so that the others need not check. */
#include "bytecode/envelope.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"
#include "report/formats/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 120 };

typedef struct {
  const char *damaged; /* the key of the first wrong part */
  uint64_t first, end; /* the battles that the shard should hold */
} Reader;

static bool require(Reader *reader, bool holds, const char *key) {
  if (!holds && !reader->damaged) reader->damaged = key;
  return holds;
}

static uint64_t as_count(Reader *reader, const json_t *value, uint64_t most, const char *key) {
  json_int_t count = json_integer_value(value);
  return require(reader, json_is_integer(value) && count >= 0 && (uint64_t)count <= most, key) ? (uint64_t)count : 0;
}

static uint64_t read_count(Reader *reader, const json_t *object, const char *key, uint64_t most) {
  return as_count(reader, json_object_get(object, key), most, key);
}

static int32_t read_small(Reader *reader, const json_t *object, const char *key) {
  return (int32_t)read_count(reader, object, key, INT32_MAX);
}

static const char *as_text(Reader *reader, const json_t *value, const char *key) {
  return require(reader, json_is_string(value), key) ? json_string_value(value) : "";
}

static const char *read_text(Reader *reader, const json_t *object, const char *key) {
  return as_text(reader, json_object_get(object, key), key);
}

static bool read_bool(Reader *reader, const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return require(reader, json_is_boolean(value), key) && json_is_true(value);
}

/* Jansson takes NULL for an empty array. */
static const json_t *read_array(Reader *reader, const json_t *object, const char *key) {
  const json_t *array = json_object_get(object, key);
  return require(reader, json_is_array(array) && json_array_size(array) <= INT32_MAX / 2, key) ? array : NULL;
}

static const json_t *row_of(const json_t *array, int32_t index) { return json_array_get(array, (size_t)index); }

static void as_big(Reader *reader, const json_t *value, mpz_t number, const char *key) {
  const char *digits = as_text(reader, value, key);
  if (!require(reader, strlen(digits) <= MOST_DIGITS && mpz_set_str(number, digits, 10) == 0, key))
    mpz_set_ui(number, 0);
}

static UnsignedWide read_wide(Reader *reader, const json_t *object, const char *key, size_t bits) {
  UnsignedWide wide = 0;
  mpz_t big;
  mpz_init(big);
  as_big(reader, json_object_get(object, key), big, key);
  if (require(reader, mpz_sgn(big) >= 0 && mpz_sizeinbase(big, 2) <= bits, key))
    mpz_export(&wide, NULL, 1, sizeof wide, 0, 0, big);
  mpz_clear(big);
  return wide;
}

static void read_moments(Reader *reader, const json_t *object, const char *key, Moments *moments) {
  const json_t *pair = read_array(reader, object, key);
  as_big(reader, row_of(pair, 0), moments->fixed_sum, key);
  as_big(reader, row_of(pair, 1), moments->fixed_squares, key);
}

static Fraction as_fraction(Reader *reader, const json_t *value) {
  char *end = NULL;
  errno = 0;
  long long numerator = strtoll(as_text(reader, value, "bins"), &end, 10);
  long long denominator = *end == '/' ? strtoll(end + 1, &end, 10) : 0;
  Fraction fraction;
  bool sound = errno == 0 && *end == '\0' && denominator > 0 &&
               sk_fraction_make(numerator, denominator, &fraction) == ARITHMETIC_OK;
  return require(reader, sound, "bins") ? fraction : whole_fraction(0);
}

/* It may count up to `most` battles. */
static void read_histogram(Reader *reader, const json_t *object, uint64_t most, Histogram *histogram) {
  int32_t coarseness = (int32_t)read_count(reader, object, "coarseness", MAX_COARSENESS);
  const json_t *rows = read_array(reader, object, "bins");
  require(reader, json_array_size(rows) <= MAX_BINS, "bins");
  for (size_t i = 0; i < json_array_size(rows) && !reader->damaged; i++) {
    const json_t *row = json_array_get(rows, i);
    Bin bin = {as_fraction(reader, row_of(row, 0)), as_fraction(reader, row_of(row, 1)),
               as_count(reader, row_of(row, 2), most - histogram->total, "bins"),
               as_count(reader, row_of(row, 3), reader->end - 1, "bins")};
    int32_t order = sk_fraction_compare(bin.least, bin.greatest);
    bool sound = bin.count > 0 && bin.first_battle >= reader->first && bin.count <= reader->end - bin.first_battle &&
                 (coarseness ? order <= 0 : order == 0);
    if (require(reader, sound, "bins") && !histogram_add_bins(histogram, &bin, 1, coarseness)) out_of_memory();
  }
  require(reader, coarseness == 0 || histogram->total > MAX_BINS, "coarseness");
}

static const json_t *read_members(Reader *reader, const json_t *point, const char *key, Members *list) {
  const json_t *rows = read_array(reader, point, key);
  if (!members_allocate(list, (int32_t)json_array_size(rows))) out_of_memory();
  for (int32_t i = 0; i < list->count; i++)
    list->members[i].name = must_exist(strdup(read_text(reader, row_of(rows, i), "name")));
  return rows;
}

static void read_figures(Reader *reader, const json_t *row, uint64_t count, UnitTotals *unit) {
  unit->survivals = read_count(reader, row, "survivals", count);
  if (json_object_get(row, "turns")) unit->turns = read_count(reader, row, "turns", INT64_MAX);
  for (UnitFigure figure = 0; figure < FIGURE_COUNT; figure++)
    read_moments(reader, row, figure_key(figure), &unit->figures[figure]);
}

static int32_t read_team(Reader *reader, const json_t *row, const Roster *roster) {
  int32_t team = read_small(reader, row, "team");
  require(reader, team < roster->teams.count, "team");
  return team;
}

static void read_unit(Reader *reader, const json_t *row, int32_t index, Sample *sample) {
  Member *member = &sample->roster.units.members[index];
  member->team = read_team(reader, row, &sample->roster);
  member->max_hp = read_small(reader, row, "max_hp");
  read_figures(reader, row, sample->totals.finished, &sample->totals.units[index]);
}

/* For a key that the earliest shards lack. */
static const json_t *read_later_array(Reader *reader, const json_t *object, const char *key) {
  return json_object_get(object, key) ? read_array(reader, object, key) : NULL;
}

static void read_summons(Reader *reader, const json_t *point, Sample *sample) {
  const json_t *rows = read_later_array(reader, point, "summoned");
  for (int32_t i = 0; row_of(rows, i) && !reader->damaged; i++) {
    const json_t *row = row_of(rows, i);
    SummonTotals *summon = must_exist(
        totals_summon(&sample->totals, read_team(reader, row, &sample->roster), read_text(reader, row, "name")));
    require(reader, summon == &sample->totals.summons[i], "summoned");
    summon->count = read_count(reader, row, "count", INT64_MAX);
    read_moments(reader, row, "number", &summon->number);
    read_figures(reader, row, summon->count, &summon->unit);
  }
}

static void read_statuses(Reader *reader, const json_t *point, Totals *totals) {
  const json_t *rows = read_later_array(reader, point, "statuses");
  if (rows) read_moments(reader, point, "turns", &totals->turns);
  for (int32_t i = 0; row_of(rows, i) && !reader->damaged; i++) {
    const json_t *row = row_of(rows, i), *units = read_array(reader, row, "units");
    StatusTotals *status = must_exist(totals_status(totals, read_text(reader, row, "name")));
    require(reader, status == &totals->statuses[i], "statuses");
    read_moments(reader, row, "turns", &status->turns);
    require(reader, moments_fit_counts(&status->turns, 1, totals->finished), "turns");
    status->products = read_wide(reader, row, "products", 8 * sizeof status->products);
    for (int32_t unit = 0; unit < totals->unit_count; unit++)
      status->units[unit] = as_count(reader, row_of(units, unit), totals->units[unit].turns, "units");
  }
}

static void read_fights(Reader *reader, const json_t *point, Totals *totals) {
  const json_t *rows = read_later_array(reader, point, "fights");
  uint64_t most = totals->finished;
  for (int32_t i = 0; row_of(rows, i) && !reader->damaged; i++) {
    const json_t *endings = read_array(reader, row_of(rows, i), "endings");
    FightTotals *fight = must_exist(totals_fight(totals, i));
    for (int32_t ending = 0; ending < totals->ending_count; ending++) {
      fight->endings[ending] = as_count(reader, row_of(endings, ending), most - fight->count, "fights");
      fight->count += fight->endings[ending];
    }
    read_moments(reader, row_of(rows, i), "rounds", &fight->rounds);
    most = fight->count;
  }
}

static void read_skill(Reader *reader, const json_t *row, SkillTotals *skill) {
  if (json_object_size(row) == 1) return;
  skill->known = read_bool(reader, row, "known");
  skill->casts = read_count(reader, row, "casts", INT64_MAX);
  skill->successes = read_count(reader, row, "successes", skill->casts);
  skill->damage = read_wide(reader, row, "damage", 8 * sizeof skill->damage);
  /* An earlier release may have known fewer reasons. */
  const json_t *refusals = read_array(reader, row, "refusals");
  require(reader, json_array_size(refusals) <= REASON_COUNT, "refusals");
  for (int32_t reason = 0; reason < REASON_COUNT && row_of(refusals, reason); reason++)
    skill->refusals[reason] = as_count(reader, row_of(refusals, reason), INT64_MAX, "refusals");
}

static void read_measure(Reader *reader, const json_t *row, int32_t index, Sample *sample) {
  MeasureTotals *measure = &sample->totals.measures[index];
  sample->roster.measures.members[index].is_bool = read_bool(reader, row, "is_bool");
  read_moments(reader, row, "sums", &measure->moments);
  read_histogram(reader, json_object_get(row, "values"), sample->totals.finished, &measure->values);
}

static void read_endings(Reader *reader, const json_t *point, Totals *totals) {
  const json_t *rows = read_array(reader, point, "endings");
  require(reader, json_array_size(rows) == (size_t)totals->ending_count, "endings");
  for (int32_t i = 0; i < totals->ending_count; i++) {
    read_histogram(reader, row_of(rows, i), totals->battles - totals->finished, &totals->endings[i]);
    totals->finished += totals->endings[i].total;
  }
}

static void read_mishaps(Reader *reader, const json_t *point, Totals *totals) {
  const json_t *rows = read_array(reader, point, "errors");
  uint64_t unexplained = totals->battles - totals->finished - totals->excluded;
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    Mishap mishap = {.site = read_count(reader, row, "site", JSON_SAFE_BITS),
                     .count = read_count(reader, row, "count", unexplained),
                     .first_battle = read_count(reader, row, "first", reader->end - 1),
                     .message = (char *)read_text(reader, row, "message"),
                     .file = (char *)read_text(reader, row, "file"),
                     .line = read_small(reader, row, "line"),
                     .column = read_small(reader, row, "column")};
    bool in_order = i == 0 || mishap.site > totals->mishaps[i - 1].site;
    if (!require(reader, in_order && mishap.count > 0 && mishap.first_battle >= reader->first, "errors")) return;
    if (!totals_add_mishap(totals, &mishap)) out_of_memory();
    unexplained -= mishap.count;
  }
  require(reader, unexplained == 0, "endings");
}

static void read_sample(Reader *reader, const json_t *point, Sample *sample) {
  Roster *roster = &sample->roster;
  Totals *totals = &sample->totals;
  sample->fingerprint = read_count(reader, point, "program", JSON_SAFE_BITS);
  roster->encounter = must_exist(strdup(read_text(reader, point, "encounter")));
  const json_t *teams = read_members(reader, point, "teams", &roster->teams);
  for (int32_t i = 0; i < roster->teams.count; i++)
    roster->teams.members[i].team =
        json_object_get(row_of(teams, i), "team") ? read_team(reader, row_of(teams, i), roster) : i;
  const json_t *units = read_members(reader, point, "units", &roster->units);
  const json_t *skills = read_members(reader, point, "skills", &roster->skills);
  const json_t *measures = read_members(reader, point, "measures", &roster->measures);
  if (reader->damaged) return;
  if (!totals_init(totals, roster)) out_of_memory();
  totals->battles = read_count(reader, point, "battles", INT64_MAX);
  require(reader, totals->battles == reader->end - reader->first, "battles");
  read_moments(reader, point, "rounds", &totals->rounds);
  read_endings(reader, point, totals);
  const json_t *given = json_object_get(point, "given");
  if (given) {
    roster->given = must_exist(strdup(read_text(reader, given, "condition")));
    totals->excluded = read_count(reader, given, "excluded", totals->battles - totals->finished);
  }
  read_mishaps(reader, point, totals);
  read_summons(reader, point, sample);
  for (int32_t i = 0; i < totals->unit_count; i++) read_unit(reader, row_of(units, i), i, sample);
  read_statuses(reader, point, totals);
  read_fights(reader, point, totals);
  for (int32_t i = 0; i < totals->skill_count; i++) read_skill(reader, row_of(skills, i), &totals->skills[i]);
  for (int32_t i = 0; i < totals->measure_count; i++) read_measure(reader, row_of(measures, i), i, sample);
}

static const char **read_words(Reader *reader, const json_t *object, const char *key) {
  const json_t *array = read_array(reader, object, key);
  const char **words = must_allocate(json_array_size(array) + 1, sizeof *words);
  for (size_t i = 0; i < json_array_size(array); i++) words[i] = as_text(reader, json_array_get(array, i), key);
  return words;
}

static void read_header(Reader *reader, const json_t *object, ShardFile *shard) {
  ShardHeader *header = &shard->header;
  read_text(reader, object, "release");
  header->count = read_count(reader, object, "count", INT64_MAX);
  header->index = read_count(reader, object, "index", header->count);
  header->runs = read_count(reader, object, "runs", INT64_MAX);
  header->seed = (uint64_t)read_wide(reader, object, "seed", 8 * sizeof header->seed);
  header->settings = read_words(reader, object, "settings");
  header->sweeps = read_words(reader, object, "sweeps");
  if (json_object_get(object, "searches")) header->searches = read_words(reader, object, "searches");
  if (!json_is_null(json_object_get(object, "steps"))) header->steps = read_text(reader, object, "steps");
  for (const char **sweep = header->sweeps; *sweep && !reader->damaged; sweep++)
    require(reader, !grid_add(&shard->grid, *sweep), "sweeps");
  for (int32_t i = 0; i < shard->grid.sweep_count; i++) {
    const json_t *team = row_of(json_object_get(object, "swept_teams"), i);
    snprintf(shard->grid.sweeps[i].team, SWEEP_NAME_SIZE, "%s", team ? as_text(reader, team, "swept_teams") : "");
  }
  if (!require(reader, header->index > 0, "index")) return;
  reader->first = shard_start(header->runs, header->count, header->index);
  reader->end = shard_start(header->runs, header->count, header->index + 1);
}

static sk_status read_document(ShardFile *shard, sk_error *error) {
  const json_t *object = json_object_get(shard->document, "shard");
  if (!object) return sk_refuse_file(error, SK_ERROR_FORMAT, "is not a shard: only `sim --shard I/N` writes one");
  Reader reader = {0};
  uint64_t version = read_count(&reader, object, "version", INT64_MAX);
  if (version > SHARD_VERSION)
    return sk_refuse_file(error, SK_ERROR_VERSION,
                          "is a shard of version %llu, from a later release: this one reads %d",
                          (unsigned long long)version, SHARD_VERSION);
  if (json_is_true(json_object_get(shard->document, "interrupted")))
    return sk_refuse_file(error, SK_ERROR_FORMAT, "is from a run that was interrupted: run that shard again");
  require(&reader, version > 0, "version");
  read_header(&reader, object, shard);
  const json_t *points = read_array(&reader, object, "points");
  int32_t count = grid_size(&shard->grid);
  require(&reader, json_array_size(points) == (size_t)count, "points");
  shard->samples = must_allocate((size_t)count, sizeof *shard->samples);
  for (; shard->sample_count < count && !reader.damaged; shard->sample_count++)
    read_sample(&reader, row_of(points, shard->sample_count), &shard->samples[shard->sample_count]);
  if (reader.damaged)
    return sk_refuse_file(error, SK_ERROR_FORMAT, "is a damaged shard: \"%s\" is missing or wrong", reader.damaged);
  const char *key = shard_contradiction(shard);
  if (!key) return SK_OK;
  return sk_refuse_file(error, SK_ERROR_FORMAT, "is a damaged shard: \"%s\" disagrees with the rest of it", key);
}

sk_status shard_read(const void *bytes, size_t size, ShardFile *shard, sk_error *error) {
  *shard = (ShardFile){0};
  if (size == 0)
    return sk_refuse_file(error, SK_ERROR_FORMAT, "is empty: the run that was to write it may have failed");
  json_error_t problem;
  shard->document = json_read(bytes, size, &problem);
  if (shard->document) return read_document(shard, error);
  return sk_refuse_file(error, SK_ERROR_FORMAT, "is not a shard, or is cut short: at line %d of the JSON, %s",
                        problem.line, problem.text);
}

void shard_free(ShardFile *shard) {
  for (int32_t i = 0; i < shard->sample_count; i++) sample_free(&shard->samples[i]);
  free(shard->samples);
  free(shard->header.settings);
  free(shard->header.sweeps);
  free(shard->header.searches);
  json_decref(shard->document);
  *shard = (ShardFile){0};
}

static bool differ_at(const ShardFile *one, const ShardFile *other, const char *key) {
  const json_t *left = json_object_get(json_object_get(one->document, "shard"), key);
  const json_t *right = json_object_get(json_object_get(other->document, "shard"), key);
  return (left || right) && !json_equal(left, right);
}

const char *shard_difference(const ShardFile *one, const ShardFile *other) {
  static const char *const parts[][2] = {{"release", "the release of Skirmish"},
                                         {"count", "the number of shards"},
                                         {"runs", "--runs"},
                                         {"seed", "--seed"},
                                         {"settings", "--set"},
                                         {"sweeps", "--sweep"},
                                         {"searches", "--search"},
                                         {"steps", "-e"}};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (differ_at(one, other, parts[i][0])) return parts[i][1];
  for (int32_t i = 0; i < one->sample_count; i++) {
    const Sample *left = &one->samples[i], *right = &other->samples[i];
    if (strcmp(left->roster.encounter, right->roster.encounter) != 0) return "the encounter";
    const char *given = left->roster.given, *other_given = right->roster.given;
    if (given && other_given ? strcmp(given, other_given) != 0 : given != other_given) return "--given";
    if (left->fingerprint != right->fingerprint || !roster_equal(&left->roster, &right->roster)) return "the script";
  }
  return NULL;
}
