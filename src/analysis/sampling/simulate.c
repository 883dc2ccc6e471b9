/* Threads claim batches of battles from a counter, and each keeps its own battle and totals until it ends. */
#include "analysis/sampling/simulate.h"

#include "analysis/lookahead/lookahead.h"
#include "analysis/testing/recorder.h"
#include "bytecode/format.h"
#include "vm/inspect.h"

#include <math.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>
#include <time.h>

enum {
  CACHE_LINE = 128, /* processors fetch lines of 64 bytes in pairs */
  LARGEST_BATCH = 512,
  BATCHES_PER_JOB = 16,
  STAGE_SIZE = 1000, /* with a precision, the runs are a multiple of this */
  TICK_NANOSECONDS = 100000000,
  SECOND_NANOSECONDS = 1000000000
};

/* One run of battles between two looks at the totals. */
typedef struct {
  alignas(CACHE_LINE) _Atomic uint64_t next;
  /* The rest is read for every battle, and hardly ever written. */
  alignas(CACHE_LINE) _Atomic uint64_t stop; /* lowered to the index of a runaway battle */
  const sk_program *program;
  int32_t encounter;
  const SimPlan *plan;
  Sample *sample;
  uint64_t end, batch;
  uint64_t planned;

  pthread_mutex_t lock; /* guards the sample and what follows */
  pthread_cond_t worker_ended;
  int32_t ended;
  bool out_of_memory;
} Shift;

typedef struct {
  _Atomic uint64_t done;
  char padding[CACHE_LINE]; /* no two counts share a line */
  Shift *shift;
  pthread_t thread;
} Worker;

uint64_t battle_seed(uint64_t seed, uint64_t index) {
  /* The golden ratio spreads the starts of nearby seeds far apart. */
  uint64_t start = (seed - 1) * 0x9E3779B97F4A7C15U >> 11;
  return (start + index + 1) & JSON_SAFE_BITS;
}

static bool is_interrupted(const SimPlan *plan) {
  return plan->interrupted && atomic_load_explicit(plan->interrupted, memory_order_relaxed);
}

static void stop_at(Shift *shift, uint64_t index) {
  uint64_t stop = atomic_load(&shift->stop);
  while (index < stop && !atomic_compare_exchange_weak(&shift->stop, &stop, index)) continue;
}

static sk_status play(const Shift *shift, sk_battle *battle, Lookahead *lookahead, uint64_t index) {
  sk_battle_restart(battle, battle_seed(shift->plan->seed, index));
  return lookahead_advance(lookahead, battle);
}

static bool play_battle(Shift *shift, sk_battle *battle, Lookahead *lookahead, Recorder *recorder, uint64_t index) {
  const sk_status status = play(shift, battle, lookahead, index);
  if (status == SK_ERROR_MEMORY) return false;
  if (is_choice(status)) {
    /* The search was interrupted, and half a battle does not count. */
    recorder_discard(recorder);
    return true;
  }
  if (status == SK_ERROR_LIMIT && sk_battle_work_left(battle) <= 0) stop_at(shift, index);
  bool recorded = status == SK_FINISHED ? record_finish(recorder, index) : record_error(recorder, index, status);
  while (recorded && recorder_next_replay(recorder, &index))
    recorded = play(shift, battle, lookahead, index) == SK_FINISHED;
  return recorded;
}

static bool play_batches(Worker *worker, sk_battle *battle, Lookahead *lookahead, Recorder *recorder) {
  Shift *shift = worker->shift;
  const SimPlan *plan = shift->plan;
  Stint stint = stint_start(plan->accelerator, battle, plan->jobs);
  for (uint64_t played = shift->batch;; played += shift->batch) {
    uint64_t first = atomic_fetch_add_explicit(&shift->next, shift->batch, memory_order_relaxed);
    for (uint64_t index = first; index < first + shift->batch; index++) {
      if (index >= atomic_load_explicit(&shift->stop, memory_order_relaxed) || is_interrupted(shift->plan)) return true;
      if (!play_battle(shift, battle, lookahead, recorder, index)) return false;
      atomic_store_explicit(&worker->done, recorder->totals.battles, memory_order_relaxed);
    }
    const double left = (double)shift->planned - (double)(first + shift->batch - plan->first);
    stint_review(&stint, battle, fmax(left, 0) / plan->jobs / (double)played);
  }
}

static sk_status new_battle(const sk_program *program, int32_t encounter, const SimPlan *plan, sk_battle **battle) {
  return plan->setup ? sk_battle_from_setup(plan->setup, 0, battle) : sk_battle_new(program, encounter, 0, battle);
}

/* A thread allocates for itself, which keeps its memory away from that of the others. */
static void *work(void *argument) {
  Worker *worker = argument;
  Shift *shift = worker->shift;
  sk_battle *battle = NULL;
  Recorder recorder = {0};
  bool played = new_battle(shift->program, shift->encounter, shift->plan, &battle) == SK_OK &&
                recorder_init(&recorder, battle, &shift->sample->roster);
  if (played && shift->plan->max_steps) sk_battle_limit(battle, shift->plan->max_steps);
  Lookahead lookahead = {0};
  if (played) lookahead_start(&lookahead, battle, shift->plan->efforts);
  lookahead.interrupted = shift->plan->interrupted;
  recorder.reads_every_battle = shift->plan->efforts != NULL;
  played = played && play_batches(worker, battle, &lookahead, &recorder);
  lookahead_free(&lookahead);
  if (played) recorder_settle(&recorder);

  pthread_mutex_lock(&shift->lock);
  if (!played || !totals_merge(&shift->sample->totals, &recorder.totals)) {
    shift->out_of_memory = true;
    stop_at(shift, 0);
  }
  shift->ended++;
  pthread_cond_signal(&shift->worker_ended);
  pthread_mutex_unlock(&shift->lock);
  recorder_free(&recorder);
  sk_battle_free(battle);
  return NULL;
}

static void show_progress(Shift *shift, Worker *workers, int32_t count, uint64_t earlier) {
  pthread_mutex_lock(&shift->lock);
  while (shift->ended < count) {
    uint64_t done = earlier;
    for (int32_t i = 0; i < count; i++) done += atomic_load_explicit(&workers[i].done, memory_order_relaxed);
    shift->plan->progress(shift->plan->context, done, shift->planned);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / SECOND_NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % SECOND_NANOSECONDS;
    pthread_cond_timedwait(&shift->worker_ended, &shift->lock, &until);
  }
  pthread_mutex_unlock(&shift->lock);
}

/* Plays from the battles done so far up to `shift->end`. */
static sk_status play_shift(Shift *shift) {
  uint64_t earlier = shift->sample->totals.battles, first = shift->plan->first + earlier, size = shift->end - first;
  uint64_t jobs = (uint64_t)shift->plan->jobs < size ? (uint64_t)shift->plan->jobs : size;
  if (size == 0) return SK_OK;
  Worker *workers = calloc((size_t)jobs, sizeof *workers);
  if (!workers) return SK_ERROR_MEMORY;
  shift->batch = size / jobs / BATCHES_PER_JOB + 1;
  if (shift->batch > LARGEST_BATCH) shift->batch = LARGEST_BATCH;
  shift->ended = 0;
  atomic_store(&shift->next, first);
  atomic_store(&shift->stop, shift->end);

  /* Where the system refuses a thread, those that did start do its share. */
  int32_t started = 0;
  workers[0].shift = shift;
  for (; (uint64_t)started < jobs && (jobs > 1 || shift->plan->progress); started++) {
    workers[started] = (Worker){.shift = shift};
    if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0) break;
  }
  if (started == 0) work(&workers[0]);
  if (shift->plan->progress) show_progress(shift, workers, started, earlier);
  for (int32_t i = 0; i < started; i++) pthread_join(workers[i].thread, NULL);
  free(workers);
  if (shift->out_of_memory) return SK_ERROR_MEMORY;
  return atomic_load(&shift->stop) < shift->end ? SK_ERROR_LIMIT : SK_OK;
}

/* Wilson's interval is lopsided near 0 and 1. */
static double longer_side(Interval interval) {
  return fmax(interval.high - interval.value, interval.value - interval.low);
}

double sample_precision(const Sample *sample) {
  const Totals *totals = &sample->totals;
  int32_t no_fight = sample->roster.teams.count + ENDING_NO_FIGHT;
  uint64_t counted = counted_battles(totals, &sample->roster);
  double widest = sample->roster.given ? longer_side(rate_interval(totals->finished, totals->battles)) : 0;
  if (totals->endings[no_fight].total < totals->finished)
    for (int32_t i = 0; i < no_fight; i++)
      widest = fmax(widest, longer_side(rate_interval(totals->endings[i].total, counted)));
  for (int32_t i = 0; i < totals->measure_count; i++) {
    const MeasureTotals *measure = &totals->measures[i];
    if (sample->roster.measures.members[i].is_bool && measure->values.total > 0)
      widest = fmax(widest, longer_side(truth_interval(&measure->moments, measure->values.total)));
  }
  return widest;
}

/* Each shift's size follows from the totals of those before it, so the last battle does not depend on the threads. */
static sk_status play_until_precise(Shift *shift) {
  const SimPlan *plan = shift->plan;
  double most = (double)(plan->end - plan->first);
  double size = STAGE_SIZE, planned = 1 / (plan->precision * plan->precision);
  for (;;) {
    shift->planned = (uint64_t)fmin(fmax(planned, size), most);
    shift->end = size < most ? plan->first + (uint64_t)size : plan->end;
    sk_status status = play_shift(shift);
    double excess = sample_precision(shift->sample) / plan->precision;
    if (status != SK_OK || excess <= 1 || shift->end == plan->end || is_interrupted(plan)) return status;
    /* An interval narrows with the root of the runs, or faster at a rate near 0 or 1: so no more than double them. */
    planned = STAGE_SIZE * (floor(size * excess * excess / STAGE_SIZE) + 1);
    size = fmin(planned, 2 * size);
  }
}

sk_status simulate(const sk_program *program, int32_t encounter, const SimPlan *plan, Sample *sample,
                   uint64_t *runaway) {
  *sample = (Sample){0};
  sk_battle *battle = NULL;
  sk_status status = new_battle(program, encounter, plan, &battle);
  if (status != SK_OK) return status;
  sample->fingerprint = sk_battle_encounter(battle)->fingerprint & JSON_SAFE_BITS;
  bool ready = roster_of_battle(battle, &sample->roster) && roster_take_given(&sample->roster, plan->given) &&
               totals_init(&sample->totals, &sample->roster);
  sk_battle_free(battle);
  if (!ready) return SK_ERROR_MEMORY;

  Shift shift = {.program = program,
                 .encounter = encounter,
                 .plan = plan,
                 .sample = sample,
                 .end = plan->end,
                 .planned = plan->end - plan->first,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .worker_ended = PTHREAD_COND_INITIALIZER};
  status = plan->precision > 0 ? play_until_precise(&shift) : play_shift(&shift);
  *runaway = atomic_load(&shift.stop);
  pthread_cond_destroy(&shift.worker_ended);
  pthread_mutex_destroy(&shift.lock);
  return status;
}

void sample_free(Sample *sample) {
  roster_free(&sample->roster);
  totals_free(&sample->totals);
}
