/* Threads claim bouts in order from a counter. The caller's thread is one of them, and shows the progress. */
#include "analysis/sampling/tournament.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
  const SimPlan *plan;
  Bout *bouts;
  int32_t count;
  _Atomic int32_t next;
} Tournament;

static bool play_next(Tournament *tournament) {
  int32_t index = atomic_fetch_add(&tournament->next, 1);
  if (index >= tournament->count) return false;
  Bout *bout = &tournament->bouts[index];
  SimPlan plan = *tournament->plan;
  plan.setup = bout->setup;
  plan.jobs = 1;
  plan.progress = NULL;
  bout->status = simulate(NULL, SK_NONE, &plan, &bout->sample, &bout->runaway);
  bout->was_interrupted = plan.interrupted && atomic_load(plan.interrupted);
  if (bout->status != SK_OK || bout->was_interrupted) atomic_store(&tournament->next, tournament->count);
  return true;
}

static void *play_all(void *tournament) {
  while (play_next(tournament)) continue;
  return NULL;
}

void simulate_bouts(const SimPlan *plan, Bout *bouts, int32_t count) {
  Tournament tournament = {plan, bouts, count, 0};
  pthread_t *threads = calloc((size_t)plan->jobs, sizeof *threads);
  int32_t started = 0;
  while (threads && started + 1 < plan->jobs && started + 1 < count &&
         pthread_create(&threads[started], NULL, play_all, &tournament) == 0)
    started++;
  while (play_next(&tournament)) {
    int32_t begun = atomic_load(&tournament.next);
    if (plan->progress) plan->progress(plan->context, (uint64_t)(begun < count ? begun : count), (uint64_t)count);
  }
  for (int32_t i = 0; i < started; i++) pthread_join(threads[i], NULL);
  free(threads);
}
