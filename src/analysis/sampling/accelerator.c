/* Code is compiled once the time spent interpreting it, with the time that is known to lie ahead, would repay that.
 *
 * The points of a sweep or a tuning mostly differ in a few constants. Such rulesets are gathered into a family, and the
 * instructions in which any two differ are left loose (see vm/native.h), so that one compilation serves them all. */
#include "analysis/sampling/accelerator.h"

#include "analysis/exact/liveness.h"
#include "native/cache.h"
#include "vm/native.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MOST_FAMILIES = 64,
  MOST_LIBRARIES = 256,
  LIVENESS_STATES = 1000000,
  MOST_LOOSE_SHARE = 8,   /* one instruction in so many */
  MOST_EAGER_COMPILES = 3 /* for one encounter, however its settings change */
};

/* Native code saves a little under half of the time. Looking in the cache takes about a thousandth of a compilation. */
static const double PAYBACK = 2.5, WORTH_LOOKING = 0.02, FEWEST_SECONDS = 0.002;

typedef struct {
  sk_native likeness; /* matches any ruleset of the same outline; it has no functions */
  Settings settings;
  bool *loose;
  uint64_t encounter; /* a hash of its name */
  double compile_seconds, spent;
  int32_t compiles;
  bool is_uncached; /* as it now stands */
} Family;

struct Accelerator {
  pthread_mutex_t lock; /* guards all that follows, and is held while compiling */
  bool is_eager;
  Family families[MOST_FAMILIES];
  const sk_native *libraries[MOST_LIBRARIES];
  int32_t family_count, library_count;
  char problem[PROBLEM_SIZE]; /* once there is one, nothing more is tried */
};

Accelerator *accelerator_new(bool is_eager) {
  Accelerator *accelerator = calloc(1, sizeof *accelerator);
  if (!accelerator) return NULL;
  pthread_mutex_init(&accelerator->lock, NULL);
  accelerator->is_eager = is_eager;
  return accelerator;
}

static void family_free(Family *family) {
  free((void *)family->likeness.code);
  free((void *)family->likeness.marks);
  free((void *)family->likeness.function_starts);
  free((void *)family->likeness.piles);
  free(family->loose);
}

void accelerator_free(Accelerator *accelerator) {
  if (!accelerator) return;
  for (int32_t i = 0; i < accelerator->family_count; i++) family_free(&accelerator->families[i]);
  pthread_mutex_destroy(&accelerator->lock);
  free(accelerator);
}

const char *accelerator_problem(const Accelerator *accelerator) {
  return accelerator && *accelerator->problem ? accelerator->problem : NULL;
}

static bool serves(const sk_native *native, const Encounter *encounter) {
  return sk_native_matches(native, &encounter->rules) && sk_native_suits(native, encounter);
}

/* ---- Families ---- */

static uint64_t hash_of_name(const Encounter *encounter) {
  uint64_t hash = 0;
  for (const char *name = setup_string(&encounter->setup, encounter->setup.name); *name; name++)
    hash = hash_step(hash, (uint8_t)*name);
  return hash;
}

static void *copy_of(const void *bytes, size_t size) {
  void *copy = malloc(size);
  return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool family_start(Family *family, const Encounter *encounter) {
  const Ruleset *rules = &encounter->rules;
  const size_t count = (size_t)rules->code.count;
  uint8_t *marks = malloc(count);
  Pile *piles = calloc((size_t)rules->piles.count + 1, sizeof *piles);
  *family = (Family){
      .likeness = {.settings = &family->settings,
                   .status_count = rules->statuses.count,
                   .slot_count = encounter->layout.slot_count,
                   .has_map = encounter->layout.cell_count > 0,
                   .code = copy_of(rules->code.rows, count * sizeof(Instruction)),
                   .marks = marks,
                   .function_starts = copy_of(rules->function_starts, (size_t)rules->functions.count * sizeof(int32_t)),
                   .code_count = rules->code.count,
                   .piles = piles,
                   .pile_count = rules->piles.count,
                   .function_count = rules->functions.count},
      .settings = rules->settings,
      .loose = calloc(count, sizeof(bool)),
      .encounter = hash_of_name(encounter),
      .compile_seconds = native_compile_seconds(&(Translation){.rules = rules, .encounter = encounter})};
  if (!marks || !piles || !family->likeness.code || !family->likeness.function_starts || !family->loose) {
    family_free(family);
    return false;
  }
  for (int32_t i = 0; i < rules->piles.count; i++) piles[i] = pile_at(rules, i);
  memset(marks, NATIVE_LOOSE, count);
  marks[first_position(encounter)] |= NATIVE_ENTRY;
  return true;
}

static bool differs(const Family *family, const Ruleset *rules, int32_t position) {
  return memcmp(&family->likeness.code[position], &rules->code.rows[position], sizeof(Instruction)) != 0;
}

static bool family_admits(Family *family, const Encounter *encounter) {
  const Ruleset *rules = &encounter->rules;
  if (!serves(&family->likeness, encounter)) return false;
  int32_t loose = 0;
  for (int32_t i = 0; i < rules->code.count; i++) loose += family->loose[i] || differs(family, rules, i);
  if (loose > 1 + rules->code.count / MOST_LOOSE_SHARE) return false;
  for (int32_t i = 0; i < rules->code.count; i++) {
    if (family->loose[i] || !differs(family, rules, i)) continue;
    family->loose[i] = true;
    family->is_uncached = false;
  }
  return true;
}

static Family *find_family(Accelerator *accelerator, const Encounter *encounter) {
  for (int32_t i = 0; i < accelerator->family_count; i++)
    if (family_admits(&accelerator->families[i], encounter)) return &accelerator->families[i];
  /* Past the limit, the last place is reused. */
  if (accelerator->family_count == MOST_FAMILIES) family_free(&accelerator->families[--accelerator->family_count]);
  Family *family = &accelerator->families[accelerator->family_count];
  if (!family_start(family, encounter)) return NULL;
  accelerator->family_count++;
  return family;
}

/* ---- Deciding ---- */

static bool compiles_eagerly(const Accelerator *accelerator, const Family *family) {
  int32_t compiles = 0;
  for (int32_t i = 0; i < accelerator->family_count; i++)
    if (accelerator->families[i].encounter == family->encounter) compiles += accelerator->families[i].compiles;
  return accelerator->is_eager && compiles < MOST_EAGER_COMPILES;
}

static const sk_native *fetch(Accelerator *accelerator, const Encounter *encounter, const Family *family,
                              bool may_compile) {
  Budget budget = budget_for(LIVENESS_STATES);
  Liveness liveness;
  const bool is_known = liveness_analyse(&liveness, encounter, &budget);
  const Translation translation = {.rules = &encounter->rules,
                                   .encounter = encounter,
                                   .loose = family->loose,
                                   .live = is_known ? liveness.sets : NULL,
                                   .live_words = liveness.words,
                                   .name = CACHED_NAME};
  const sk_native *native = native_from_cache(&translation, may_compile, accelerator->problem);
  liveness_free(&liveness, &budget);
  return native;
}

static const sk_native *obtain(Accelerator *accelerator, const Encounter *encounter, double spent, double ahead) {
  for (int32_t i = 0; i < accelerator->library_count; i++)
    if (serves(accelerator->libraries[i], encounter)) return accelerator->libraries[i];
  if (*accelerator->problem || accelerator->library_count == MOST_LIBRARIES) return NULL;
  if (!accelerator->is_eager && spent + ahead < FEWEST_SECONDS) return NULL;
  Family *family = find_family(accelerator, encounter);
  if (!family) return NULL;
  family->spent += spent;
  /* A family that keeps outgrowing its code has to wait longer each time. */
  const double at_stake = (ahead + family->spent / (1 + family->compiles * family->compiles)) / family->compile_seconds;
  const bool may_compile = at_stake >= PAYBACK || compiles_eagerly(accelerator, family);
  if (!may_compile && (family->is_uncached || at_stake < WORTH_LOOKING)) return NULL;
  const sk_native *native = fetch(accelerator, encounter, family, may_compile);
  family->is_uncached = !native || !serves(native, encounter);
  if (family->is_uncached) return NULL;
  family->compiles++;
  family->spent = 0;
  accelerator->libraries[accelerator->library_count++] = native;
  return native;
}

static double thread_seconds(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Unless it is eager, the other threads play on while one compiles. */
static void consult(const Stint *stint, sk_battle *battle, double spent, double ahead) {
  Accelerator *accelerator = stint->accelerator;
  if ((accelerator->is_eager ? pthread_mutex_lock : pthread_mutex_trylock)(&accelerator->lock) != 0) return;
  battle->native = obtain(accelerator, &battle->encounter, spent / stint->threads, ahead);
  pthread_mutex_unlock(&accelerator->lock);
}

Stint stint_start(Accelerator *accelerator, sk_battle *battle, int32_t threads) {
  if (!accelerator || !battle->steps || battle->native || battle->encounter.layout.set_words > 1) return (Stint){0};
  Stint stint = {accelerator, threads, 0, 0};
  consult(&stint, battle, 0, 0);
  stint.started = stint.reviewed = thread_seconds();
  return stint;
}

void stint_review(Stint *stint, sk_battle *battle, double ahead) {
  if (!stint->accelerator || battle->native) return;
  const double now = thread_seconds();
  if (now - stint->reviewed < FEWEST_SECONDS * stint->threads) return;
  consult(stint, battle, now - stint->reviewed, (now - stint->started) * ahead);
  stint->reviewed = thread_seconds();
}
