/* Each result is a merger keyed by the fraction that it came to. */
#include "analysis/sampling/census.h"

#include "analysis/common/roster.h"
#include "analysis/exact/fractions.h"
#include "vm/battle.h"

#include <stdlib.h>
#include <string.h>

enum { EXCLUDED_VALUES, SUMMON_VALUES, OUTCOME_VALUES, ROUND_VALUES, FIRST_UNIT_VALUES };
enum { SUMMON_SORT, SUMMON_TEAM, SUMMON_HP, SUMMON_WORDS };
enum { EFFORT_PER_VALUE = 4, BYTES_PER_SHARE = 160 };

static int32_t value_count(const Census *census) {
  return FIRST_UNIT_VALUES + census->unit_count + census->measure_count;
}

void census_start(Census *census, Explorer *explorer, int32_t unit_count, const char *given) {
  *census = (Census){.explorer = explorer,
                     .given = given,
                     .unit_count = unit_count,
                     .measure_count = explorer->battle->world.encounter->measures.count - (given != NULL),
                     .failures = merger_new(&explorer->budget, explorer->exact)};
  census->values = budget_allocate(&explorer->budget, (size_t)value_count(census) * sizeof(Merger));
  for (int32_t i = 0; census->values && i < value_count(census); i++) census->values[i] = census->failures;
}

void census_free(Census *census) {
  for (int32_t i = 0; census->values && i < value_count(census); i++) merger_clear(&census->values[i]);
  free(census->values);
  if (census->faults) faults_free(census->faults, (int32_t)census->failures.paths.count);
  merger_clear(&census->failures);
}

static void record_key(Census *census, int32_t index, Key key, const Paths *paths) {
  census->explorer->budget.effort += EFFORT_PER_VALUE;
  if (merger_add(&census->values[index], key, paths))
    budget_hold(&census->explorer->budget, BYTES_PER_SHARE + weight_words(census->explorer->exact, &paths->weight) * 8);
}

static void record_value(Census *census, int32_t index, Fraction value, const Paths *paths) {
  const uint64_t words[] = {(uint64_t)value.numerator, (uint64_t)value.denominator};
  record_key(census, index, (Key){words, 2}, paths);
}

/* A run adds its weight once for each unit, so a key's weight is the number of such units to expect. */
static void record_summons(Census *census, const Paths *paths) {
  const sk_battle *battle = census->explorer->battle;
  for (int32_t unit = census->unit_count; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    uint64_t words[SUMMON_WORDS] = {[SUMMON_TEAM] = (uint64_t)sk_unit_get(battle, unit, SK_UNIT_TEAM, SK_NONE),
                                    [SUMMON_HP] = (uint64_t)sk_unit_get(battle, unit, SK_UNIT_HP, SK_NONE)};
    const char *sort = unit_sort_name(battle, unit);
    memcpy(&words[SUMMON_SORT], (const void *)&sort, sizeof sort);
    record_key(census, SUMMON_VALUES, (Key){words, SUMMON_WORDS}, paths);
  }
}

static void record_fault(Census *census, sk_status status, const Paths *paths) {
  Explorer *explorer = census->explorer;
  const size_t count = census->failures.paths.count;
  Fault *faults = budget_grow(&explorer->budget, census->faults, count + 1, &census->fault_capacity, sizeof *faults);
  if (!faults) return;
  census->faults = faults;
  const uint64_t identity = fault_identity(explorer->battle, status);
  if (merger_add(&census->failures, (Key){&identity, 1}, paths) &&
      !fault_init(&faults[count], explorer->battle, status))
    explorer->budget.status = SK_ERROR_MEMORY;
}

void census_record(void *context, sk_status status, const Paths *paths) {
  Census *census = context;
  const sk_battle *battle = census->explorer->battle;
  const State *state = battle->world.state;
  if (!census->values) return;
  if (state->phase == PHASE_FAILED) {
    record_fault(census, status, paths);
    return;
  }
  if (census->given && !given_holds(battle)) {
    record_value(census, EXCLUDED_VALUES, whole_fraction(0), paths);
    return;
  }
  record_summons(census, paths);
  /* A win is its team, and any other outcome its own number, negated. */
  const int32_t outcome = state->outcome == SK_OUTCOME_WIN ? state->winner : -state->outcome;
  record_value(census, OUTCOME_VALUES, whole_fraction(outcome), paths);
  record_value(census, ROUND_VALUES, whole_fraction(state->round), paths);
  int32_t index = FIRST_UNIT_VALUES;
  for (int32_t slot = 1; slot <= census->unit_count; slot++)
    record_value(census, index++, whole_fraction(sk_unit_get(battle, slot - 1, SK_UNIT_HP, SK_NONE)), paths);
  for (int32_t measure = 0; measure < census->measure_count; measure++, index++) {
    Fraction value;
    if (sk_measure_get(battle, measure, &value.numerator, &value.denominator))
      record_value(census, index, value, paths);
  }
}

static void add_up(const Merger *merger, mpq_t total) {
  Weight sum, part;
  weight_init(&FRACTIONS, &sum);
  weight_init(&FRACTIONS, &part);
  for (const Paths *paths = NULL; (paths = dictionary_next(&merger->paths, paths));) {
    if (!merger->exact) weight_get(NULL, &paths->weight, part.fraction);
    weight_add(&FRACTIONS, &sum, merger->exact ? &paths->weight : &part);
  }
  weight_get(&FRACTIONS, &sum, total);
  weight_clear(&FRACTIONS, &sum);
  weight_clear(&FRACTIONS, &part);
}

static int compare_shares(const void *left, const void *right) {
  return sk_fraction_compare(((const Share *)left)->value, ((const Share *)right)->value);
}

static void find_mean(Distribution *distribution, const mpq_t total) {
  if (mpq_sgn(total) == 0) return;
  Weight sum, term;
  weight_init(&FRACTIONS, &sum);
  weight_init(&FRACTIONS, &term);
  for (int32_t i = 0; i < distribution->count; i++) {
    rational_set(term.fraction, distribution->shares[i].value);
    mpq_mul(term.fraction, term.fraction, distribution->shares[i].probability);
    weight_add(&FRACTIONS, &sum, &term);
  }
  weight_get(&FRACTIONS, &sum, distribution->mean);
  mpq_div(distribution->mean, distribution->mean, total);
  weight_clear(&FRACTIONS, &sum);
  weight_clear(&FRACTIONS, &term);
}

/* Doubles are scaled to add up to `finished` exactly, so that rounding cannot make a certain thing look less. */
static bool distribute(const Merger *merger, const Odds *odds, Distribution *distribution) {
  const bool is_scaled = !merger->exact || odds->given;
  distribution->shares = calloc(merger->paths.count + 1, sizeof(Share));
  if (!distribution->shares) return false;
  mpq_t scale;
  mpq_init(scale);
  if (is_scaled) add_up(merger, scale);
  if (mpq_sgn(scale) != 0) mpq_div(scale, odds->finished, scale);
  for (const Paths *paths = NULL; (paths = dictionary_next(&merger->paths, paths));) {
    const uint64_t *words = dictionary_key(&merger->paths, paths).words;
    Share *share = &distribution->shares[distribution->count++];
    share->value = (Fraction){(int64_t)words[0], (int64_t)words[1]};
    mpq_init(share->probability);
    weight_get(merger->exact, &paths->weight, share->probability);
    if (is_scaled) mpq_mul(share->probability, share->probability, scale);
  }
  mpq_clear(scale);
  qsort(distribution->shares, (size_t)distribution->count, sizeof(Share), compare_shares);
  find_mean(distribution, odds->finished);
  return true;
}

static void distribution_clear(Distribution *distribution) {
  for (int32_t i = 0; i < distribution->count; i++) mpq_clear(distribution->shares[i].probability);
  free(distribution->shares);
  mpq_clear(distribution->mean);
}

static void sort_outcomes(const Distribution *outcomes, Odds *odds) {
  for (int32_t i = 0; i < outcomes->count; i++) {
    const int64_t outcome = outcomes->shares[i].value.numerator;
    mpq_ptr sum = outcome > 0                      ? odds->wins[outcome - 1]
                  : outcome == -SK_OUTCOME_DRAW    ? odds->draw
                  : outcome == -SK_OUTCOME_TIMEOUT ? odds->timeout
                                                   : odds->undecided;
    mpq_add(sum, sum, outcomes->shares[i].probability);
    odds->fought |= outcome != -SK_OUTCOME_NONE;
  }
}

static int compare_summons(const void *left, const void *right) {
  const SummonOdds *one = left, *other = right;
  return one->team != other->team ? one->team - other->team : strcmp(one->name, other->name);
}

static void add_summoned(Odds *odds, const uint64_t *words, mpq_t number) {
  SummonOdds *summon = odds->summons, *added = &odds->summons[odds->summon_count];
  memcpy((void *)&added->name, &words[SUMMON_SORT], sizeof added->name);
  added->team = (int32_t)words[SUMMON_TEAM];
  while (compare_summons(summon, added) != 0) summon++;
  if (summon == added) mpq_inits(summon->count, summon->survival, summon->hp, NULL);
  odds->summon_count += summon == added;
  mpq_add(summon->count, summon->count, number);
  if ((int64_t)words[SUMMON_HP] <= 0) return;
  mpq_add(summon->survival, summon->survival, number);
  mpz_mul_ui(mpq_numref(number), mpq_numref(number), (uint32_t)words[SUMMON_HP]);
  mpq_canonicalize(number);
  mpq_add(summon->hp, summon->hp, number);
}

static bool fill_summons(const Census *census, Odds *odds) {
  const Merger *merger = &census->values[SUMMON_VALUES];
  odds->summons = calloc(merger->paths.count + 1, sizeof *odds->summons);
  if (!odds->summons) return false;
  mpq_t runs, number;
  mpq_inits(runs, number, NULL);
  add_up(&census->values[OUTCOME_VALUES], runs);
  for (const Paths *paths = NULL; mpq_sgn(runs) > 0 && (paths = dictionary_next(&merger->paths, paths));) {
    weight_get(merger->exact, &paths->weight, number);
    mpq_div(number, number, runs);
    if (mpq_sgn(number) > 0) add_summoned(odds, dictionary_key(&merger->paths, paths).words, number);
  }
  mpq_clears(runs, number, NULL);
  for (SummonOdds *summon = odds->summons; summon < odds->summons + odds->summon_count; summon++)
    mpq_div(summon->survival, summon->survival, summon->count);
  qsort(odds->summons, (size_t)odds->summon_count, sizeof *odds->summons, compare_summons);
  return true;
}

/* What was left unexplored may all meet the condition, so counting it keeps each probability a lower bound. */
static void make_conditional(Odds *odds) {
  mpq_t total;
  mpq_init(total);
  mpq_set(odds->given_probability, odds->finished);
  mpq_add(total, odds->finished, odds->unexplored);
  if (mpq_sgn(total) > 0) {
    mpq_div(odds->finished, odds->finished, total);
    mpq_div(odds->unexplored, odds->unexplored, total);
  }
  mpq_clear(total);
}

static bool fill_results(const Census *census, Odds *odds) {
  const Merger *values = census->values + FIRST_UNIT_VALUES;
  Distribution outcomes = {0};
  mpq_init(outcomes.mean);
  bool filled = distribute(&census->values[OUTCOME_VALUES], odds, &outcomes) &&
                distribute(&census->values[ROUND_VALUES], odds, &odds->rounds);
  sort_outcomes(&outcomes, odds);
  distribution_clear(&outcomes);
  for (UnitOdds *unit = odds->units; filled && unit < odds->units + odds->unit_count; unit++) {
    filled = distribute(values++, odds, &unit->hp);
    mpq_set(unit->survival, odds->finished);
    for (int32_t i = 0; i < unit->hp.count && unit->hp.shares[i].value.numerator <= 0; i++)
      mpq_sub(unit->survival, unit->survival, unit->hp.shares[i].probability);
  }
  for (int32_t i = 0; filled && i < odds->measure_count; i++) filled = distribute(values++, odds, &odds->measures[i]);
  return filled && fill_summons(census, odds);
}

/* Sets `finished` too, since in doubles the two are scaled together. */
static void take_faults(Census *census, Odds *odds) {
  mpq_t total, excluded;
  mpq_inits(total, excluded, NULL);
  add_up(&census->values[OUTCOME_VALUES], odds->finished);
  add_up(&census->values[EXCLUDED_VALUES], excluded);
  add_up(&census->failures, total);
  mpq_add(total, total, excluded);
  mpq_add(total, total, odds->finished);
  if (census->unexplored) weight_get(census->explorer->exact, census->unexplored, odds->unexplored);
  mpq_add(total, total, odds->unexplored);
  if (odds->exact || odds->partial) mpq_set_ui(total, 1, 1);
  mpq_div(odds->finished, odds->finished, total);
  mpq_div(odds->unexplored, odds->unexplored, total);
  odds->faults = census->faults;
  census->faults = NULL;
  for (const Paths *paths = NULL; (paths = dictionary_next(&census->failures.paths, paths));) {
    mpq_ptr probability = odds->faults[odds->fault_count++].probability;
    weight_get(census->explorer->exact, &paths->weight, probability);
    mpq_div(probability, probability, total);
  }
  faults_sort(odds->faults, odds->fault_count);
  mpq_clears(total, excluded, NULL);
}

static Odds *odds_new(int32_t teams, int32_t units, int32_t measures) {
  Odds *odds = calloc(1, sizeof *odds);
  if (!odds) return NULL;
  mpq_inits(odds->finished, odds->unexplored, odds->given_probability, odds->draw, odds->timeout, odds->undecided,
            odds->rounds.mean, NULL);
  odds->wins = calloc((size_t)teams + 1, sizeof *odds->wins);
  odds->units = calloc((size_t)units + 1, sizeof *odds->units);
  odds->measures = calloc((size_t)measures + 1, sizeof *odds->measures);
  if (!odds->wins || !odds->units || !odds->measures) {
    odds_free(odds);
    return NULL;
  }
  for (; odds->team_count < teams; odds->team_count++) mpq_init(odds->wins[odds->team_count]);
  for (; odds->unit_count < units; odds->unit_count++)
    mpq_inits(odds->units[odds->unit_count].survival, odds->units[odds->unit_count].hp.mean, NULL);
  for (; odds->measure_count < measures; odds->measure_count++) mpq_init(odds->measures[odds->measure_count].mean);
  return odds;
}

Odds *census_odds(Census *census, bool partial) {
  const Explorer *explorer = census->explorer;
  Odds *odds =
      odds_new(explorer->battle->world.encounter->setup.teams.count, census->unit_count, census->measure_count);
  if (!odds) return NULL;
  odds->exact = explorer->exact != NULL;
  odds->has_tolerance = census->unexplored != NULL;
  odds->partial = partial;
  odds->states = explorer->budget.effort / EFFORT_PER_STATE;
  odds->given = census->given;
  take_faults(census, odds);
  if (odds->given) make_conditional(odds);
  if (partial || fill_results(census, odds)) return odds;
  odds_free(odds);
  return NULL;
}

void odds_free(Odds *odds) {
  if (!odds) return;
  mpq_clears(odds->finished, odds->unexplored, odds->given_probability, odds->draw, odds->timeout, odds->undecided,
             NULL);
  distribution_clear(&odds->rounds);
  for (int32_t i = 0; i < odds->team_count; i++) mpq_clear(odds->wins[i]);
  for (int32_t i = 0; i < odds->unit_count; i++) {
    mpq_clear(odds->units[i].survival);
    distribution_clear(&odds->units[i].hp);
  }
  for (int32_t i = 0; i < odds->measure_count; i++) distribution_clear(&odds->measures[i]);
  faults_free(odds->faults, odds->fault_count);
  for (int32_t i = 0; i < odds->summon_count; i++)
    mpq_clears(odds->summons[i].count, odds->summons[i].survival, odds->summons[i].hp, NULL);
  free(odds->summons);
  free(odds->wins);
  free(odds->units);
  free(odds->measures);
  free(odds);
}
