/* A shortcut is worked out by a search of its own, on the same VM, with a PAUSE at each of the region's exits. That
 * happens when a second state comes with the same key, so nothing is spent on regions that are never met alike again.
 */
#include "analysis/exact/shortcut.h"

#include "analysis/exact/region.h"
#include "vm/battle.h"

enum { MAX_KEYS = 256, MAX_STATES_IN_ONE = 1 << 18, SHARE_OF_BUDGET = 4 };

typedef struct {
  bool ready;
  Merger ways; /* by the exit's position, then the live registers that the region writes */
  int64_t most_work;
  int32_t widest_draw; /* the position of the one with most outcomes, which takes the blame for them all */
} Shortcut;

typedef struct {
  bool usable;
  Region *region;
  Dictionary shortcuts; /* by the region's key */
} Site;

typedef struct {
  Explorer *explorer;
  const Region *region;
  Shortcut *shortcut;
  bool failed;
} Builder;

Shortcuts shortcuts_new(Explorer *explorer) {
  return (Shortcuts){.explorer = explorer, .sites = dictionary_new(&explorer->budget, sizeof(Site))};
}

static void shortcut_clear(Shortcut *shortcut) {
  for (Paths *way = NULL; (way = dictionary_next(&shortcut->ways.paths, way));)
    if (way->step.count > 1) budget_free(shortcut->ways.paths.budget, (void *)way->step.outcomes);
  merger_clear(&shortcut->ways);
}

void shortcuts_free(Shortcuts *shortcuts) {
  for (Site *site = NULL; (site = dictionary_next(&shortcuts->sites, site));) {
    for (Shortcut *shortcut = NULL; (shortcut = dictionary_next(&site->shortcuts, shortcut));) shortcut_clear(shortcut);
    dictionary_clear(&site->shortcuts);
    budget_free(shortcuts->sites.budget, site->region);
  }
  dictionary_clear(&shortcuts->sites);
}

/* Copies the region's results between the battle and `words`, and returns how many there are. */
static size_t copy_results(const Explorer *explorer, const Region *region, uint64_t *words, bool restoring) {
  const State *state = explorer->battle->world.state;
  uint64_t *registers = (uint64_t *)explorer->battle->registers + state->base;
  const uint64_t *live = live_at(&explorer->liveness, state->position);
  size_t count = 0;
  for (size_t word = 0; word < explorer->liveness.words; word++)
    for (uint64_t bits = live[word] & region->written[word]; bits; bits &= bits - 1, count++) {
      uint64_t *value = registers + word * 64 + lowest_bit(bits);
      *(restoring ? value : words + count) = *(restoring ? words + count : value);
    }
  return count;
}

static void leave_region(void *context, sk_status status, const Paths *paths) {
  Builder *builder = context;
  builder->failed |= status != SK_OK;
  if (builder->failed) return;
  uint64_t words[1 + 2 * REGION_SPAN]; /* no instruction writes more than two registers */
  words[0] = (uint64_t)--builder->explorer->battle->world.state->position;
  const size_t length = 1 + copy_results(builder->explorer, builder->region, words + 1, false);
  merger_add(&builder->shortcut->ways, (Key){words, length}, paths);
  builder->shortcut->most_work = greater(builder->shortcut->most_work, paths->work);
}

/* Turns each way's last step, in a trail that is about to go, into one step with all its outcomes. */
static void keep_examples(Shortcut *shortcut, const Search *search) {
  Budget *budget = &search->explorer->budget;
  for (Paths *way = NULL; (way = dictionary_next(&shortcut->ways.paths, way));) {
    weight_reduce(search->explorer->exact, &way->weight);
    size_t count;
    int64_t *outcomes = trail_outcomes(&search->trail, way->step, &count);
    if (outcomes && count > 1)
      way->step = (Footprint){.count = (uint32_t)count, .outcomes = outcomes};
    else
      budget_release(budget, outcomes, count * sizeof *outcomes);
  }
}

/* Fails if the region has too many states, or can go wrong: the main search then meets the error itself. */
static bool work_out(Shortcuts *shortcuts, const Region *region, Shortcut *shortcut) {
  Explorer *explorer = shortcuts->explorer;
  sk_battle *battle = explorer->battle;
  const int64_t share = explorer->budget.effort_limit / SHARE_OF_BUDGET - shortcuts->effort;
  if (share <= 0 || !explorer_pause_at(explorer, region->exits, region->exit_count)) return false;
  const int64_t began = explorer->budget.effort;
  const int64_t deadline = began + lesser(share, (int64_t)MAX_STATES_IN_ONE * EFFORT_PER_STATE);
  battle->world.work = battle->limit;

  Builder builder = {explorer, region, shortcut, false};
  int64_t most_outcomes = 0;
  Search search;
  search_start(&search, explorer, leave_region, &builder);
  search_arrive(&search, SK_NEEDS_DRAW);
  while (!builder.failed && search_next(&search)) {
    const int32_t position = battle->world.state->position;
    const int64_t outcomes = search_fork(&search);
    if (outcomes > most_outcomes) shortcut->widest_draw = position;
    most_outcomes = greater(most_outcomes, outcomes);
    builder.failed |= explorer->budget.effort > deadline;
  }
  if (builder.failed)
    merger_clear(&shortcut->ways);
  else
    keep_examples(shortcut, &search);
  search_free(&search);

  explorer_unpause(explorer, region->exits, region->exit_count);
  shortcuts->effort += explorer->budget.effort - began;
  return !builder.failed;
}

static Site *site_of(Shortcuts *shortcuts) {
  Explorer *explorer = shortcuts->explorer;
  const uint64_t position = (uint64_t)explorer->battle->world.state->position;
  bool added;
  Site *site = dictionary_get(&shortcuts->sites, (Key){&position, 1}, &added);
  if (!added) return site;
  const size_t size = sizeof(Region) + explorer->liveness.words * sizeof(uint64_t);
  site->shortcuts = dictionary_new(&explorer->budget, sizeof(Shortcut));
  site->region = budget_allocate(&explorer->budget, size);
  if (!site->region) return NULL;
  site->region->written = (uint64_t *)(site->region + 1);
  site->usable = region_find(site->region, &explorer->liveness, (int32_t)position);
  return site;
}

static void follow_ways(const Shortcut *shortcut, const Region *region, Search *search) {
  Explorer *explorer = search->explorer;
  const Dictionary *ways = &shortcut->ways.paths;
  for (const Paths *way = NULL; (way = dictionary_next(ways, way)) && budget_allows(&explorer->budget, 0);) {
    const Key key = dictionary_key(ways, way);
    snapshot_restore(&explorer->camera, search->snapshot);
    explorer->battle->world.state->position = (int32_t)key.words[0];
    copy_results(explorer, region, (uint64_t *)key.words + 1, true);
    search_follow(search, &way->weight, way->step, way->work);
  }
}

bool shortcut_take(Shortcuts *shortcuts, Search *search) {
  Explorer *explorer = shortcuts->explorer;
  Site *site = site_of(shortcuts);
  if (!site || !site->usable) return false;
  uint64_t words[REGION_MAX_PROBES];
  bool added;
  Shortcut *shortcut = dictionary_get(&site->shortcuts, region_key(site->region, explorer->battle, words), &added);
  if (!shortcut) return false;
  if (added) {
    shortcut->ways = merger_new(&explorer->budget, explorer->exact);
    site->usable = site->shortcuts.count < MAX_KEYS;
    return false;
  }
  if (!shortcut->ready) {
    site->usable = shortcut->ready = work_out(shortcuts, site->region, shortcut);
    snapshot_restore(&explorer->camera, search->snapshot);
  }
  if (!shortcut->ready || shortcut->most_work > explorer->battle->limit - search->parent->work) return false;
  explorer_blame(explorer, shortcut->widest_draw, NULL, (int64_t)shortcut->ways.paths.count);
  follow_ways(shortcut, site->region, search);
  return true;
}
