/* The number of runs depends on the work that they do, never on the clock, so a seed gives one verdict everywhere. */
#include "analysis/testing/trial.h"

#include "vm/battle.h"
#include "vm/inspect.h"

#include <stdlib.h>

static const double NORMAL_999 = 3.2905267314919255;

enum { LEAST_RUNS = 30, ENOUGH_WORK = 100000000, MAX_FAULTS = 64 };

typedef struct {
  sk_battle *battle;
  Trial *trial;
  Moments *sums; /* by measure */
  uint64_t finished;
  uint64_t identities[MAX_FAULTS], hits[MAX_FAULTS];
} Sampler;

/* Rolls just as the VM does, so that a seed gives the same run with the draws in the open. */
static bool answer_from_generator(void *context, const sk_draw *draw, int64_t *outcome) {
  const uint64_t first = (uint64_t)draw->first, second = (uint64_t)draw->second;
  switch (draw->kind) {
  case SK_DRAW_CHANCE: *outcome = generator_chance(context, first, second); break;
  case SK_DRAW_RANGE: *outcome = (int64_t)(first + generator_below(context, second - first + 1)); break;
  case SK_DRAW_DICE: *outcome = generator_dice(context, draw->first, draw->second); break;
  }
  return true;
}

static bool record_fault(Sampler *sampler, sk_status status, uint64_t seed) {
  sk_battle *battle = sampler->battle;
  Trial *trial = sampler->trial;
  const uint64_t identity = fault_identity(battle, status);
  int32_t index = 0;
  while (index < trial->fault_count && sampler->identities[index] != identity) index++;
  sampler->hits[index]++;
  if (index < trial->fault_count) return true;
  sampler->identities[trial->fault_count++] = identity;
  if (!fault_init(&trial->faults[index], battle, status)) return false;
  sk_battle_restart(battle, seed);
  sk_battle_ask_draws(battle, true);
  sk_advance(battle);
  fault_retrace(&trial->faults[index], battle, answer_from_generator, &battle->generator);
  sk_battle_ask_draws(battle, false);
  return true;
}

static void record_measures(Sampler *sampler) {
  sampler->finished++;
  for (int32_t i = 0; i < sampler->battle->world.encounter->measures.count; i++) {
    Fraction value;
    if (sk_measure_get(sampler->battle, i, &value.numerator, &value.denominator)) moments_add(&sampler->sums[i], value);
  }
}

static bool play(Sampler *sampler, uint64_t seed, uint64_t runs) {
  sk_battle *battle = sampler->battle;
  Trial *trial = sampler->trial;
  Generator seeds;
  generator_seed(&seeds, seed);
  for (int64_t work = 0; trial->runs < (runs ? runs : FULL_SAMPLE) && trial->fault_count < MAX_FAULTS;) {
    const uint64_t run_seed = generator_next(&seeds);
    sk_battle_restart(battle, run_seed);
    const sk_status status = sk_advance(battle);
    trial->runs++;
    work = lesser(work + battle->limit - battle->world.work, ENOUGH_WORK);
    if (status == SK_FINISHED)
      record_measures(sampler);
    else if (!record_fault(sampler, status, run_seed))
      return false;
    if (work >= ENOUGH_WORK && ((!runs && trial->runs >= LEAST_RUNS) || trial->fault_count > 0)) break;
  }
  return true;
}

static void estimate(const Sampler *sampler, const Encounter *test) {
  Trial *trial = sampler->trial;
  for (int32_t i = 0; i < trial->fault_count; i++) {
    mpq_set_ui(trial->faults[i].probability, sampler->hits[i], trial->runs);
    mpq_canonicalize(trial->faults[i].probability);
  }
  faults_sort(trial->faults, trial->fault_count);
  for (int32_t i = 0; i < test->measures.count; i++) {
    const Moments *sums = &sampler->sums[i];
    trial->means[i] = test->measures.rows[i].is_bool
                          ? rate_interval_at((uint64_t)sums->small_sum, sampler->finished, NORMAL_999)
                          : mean_interval_at(sums, sampler->finished, NORMAL_999);
  }
}

sk_status trial_run(const sk_program *program, int32_t index, const TestOptions *options, Trial *trial) {
  const Encounter joined = sk_encounter_at(program, index), *test = &joined;
  const size_t measures = (size_t)test->measures.count;
  *trial = (Trial){.faults = calloc(MAX_FAULTS, sizeof(Fault)), .means = calloc(measures + 1, sizeof(Interval))};
  Sampler sampler = {.trial = trial, .sums = calloc(measures + 1, sizeof(Moments))};
  sk_status status = SK_ERROR_MEMORY;
  if (trial->faults && trial->means && sampler.sums && sk_battle_open(program, index, 0, &sampler.battle) == SK_OK) {
    if (options->max_steps) sk_battle_limit(sampler.battle, options->max_steps);
    for (size_t i = 0; i < measures; i++) moments_init(&sampler.sums[i]);
    if (play(&sampler, options->seed, options->runs)) {
      estimate(&sampler, test);
      status = SK_OK;
    }
    for (size_t i = 0; i < measures; i++) moments_free(&sampler.sums[i]);
  }
  sk_battle_free(sampler.battle);
  free(sampler.sums);
  return status;
}

void trial_free(Trial *trial) {
  faults_free(trial->faults, trial->fault_count);
  free(trial->means);
}
