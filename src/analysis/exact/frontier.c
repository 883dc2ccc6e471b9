/* Waves lie in a treap: a search tree by progress, kept shallow by also being a heap of the progress's hash. */
#include "analysis/exact/frontier.h"

#include "analysis/exact/ranking.h"

#include <string.h>

typedef struct Wave {
  struct Wave *children[2];
  uint64_t priority;
  Merger states;
  size_t length;
  uint64_t progress[];
} Wave;

Merger merger_new(Budget *budget, const Fractions *exact) {
  return (Merger){.exact = exact, .paths = dictionary_new(budget, sizeof(Paths))};
}

bool merger_add(Merger *merger, Key key, const Paths *paths) {
  bool added;
  Paths *merged = dictionary_get(&merger->paths, key, &added);
  if (!merged) return false;
  const int64_t words_before = added ? 0 : weight_words(merger->exact, &merged->weight);
  if (added) {
    weight_init(merger->exact, &merged->weight);
    merged->step = paths->step;
  }
  weight_add(merger->exact, &merged->weight, &paths->weight);
  if (paths->work > merged->work) merged->work = paths->work;
  if (merger->exact) {
    const int64_t words = weight_words(merger->exact, &merged->weight), bytes = (words - words_before) * 8;
    merger->held += bytes;
    budget_hold(merger->paths.budget, bytes);
    merger->paths.budget->effort += words * 8;
  }
  return added;
}

void merger_clear(Merger *merger) {
  if (merger->exact)
    for (Paths *paths = NULL; (paths = dictionary_next(&merger->paths, paths));)
      weight_clear(merger->exact, &paths->weight);
  budget_hold(merger->paths.budget, -merger->held);
  merger->held = 0;
  dictionary_clear(&merger->paths);
}

static int32_t compare(Key progress, const Wave *wave) {
  return key_compare(progress, (Key){wave->progress, wave->length});
}

static size_t wave_size(size_t length) { return sizeof(Wave) + length * sizeof(uint64_t); }

static Wave *add_wave(Frontier *frontier, Key progress) {
  Wave *wave = budget_allocate(frontier->budget, wave_size(progress.length));
  if (!wave) return NULL;
  wave->priority = key_hash(progress);
  wave->states = merger_new(frontier->budget, frontier->exact);
  wave->length = progress.length;
  memcpy(wave->progress, progress.words, progress.length * sizeof(uint64_t));
  frontier->budget->effort += EFFORT_PER_STATE;

  Wave **link = &frontier->root;
  while (*link && (*link)->priority > wave->priority) link = &(*link)->children[compare(progress, *link) > 0];
  /* What hung there is split into the waves before the new one and those after it. */
  Wave *rest = *link, **sides[2] = {&wave->children[0], &wave->children[1]};
  *link = wave;
  while (rest) {
    const bool after = compare(progress, rest) < 0;
    *sides[after] = rest;
    sides[after] = &rest->children[!after];
    rest = *sides[after];
  }
  *sides[0] = *sides[1] = NULL;
  return wave;
}

static Wave *find_wave(Frontier *frontier, Key progress) {
  if (frontier->latest && compare(progress, frontier->latest) == 0) return frontier->latest;
  for (Wave *wave = frontier->root; wave;) {
    const int32_t order = compare(progress, wave);
    if (order == 0) return wave;
    wave = wave->children[order > 0];
  }
  return add_wave(frontier, progress);
}

void frontier_add(Frontier *frontier, Key progress, Key snapshot, const Paths *paths) {
  if (frontier->budget->status != SK_OK) return;
  frontier->latest = find_wave(frontier, progress);
  if (frontier->latest) frontier->count += merger_add(&frontier->latest->states, snapshot, paths);
}

/* The link to the first wave after that progress, or to the first of all for an empty one. NULL if there is none. */
static Wave **link_after(Frontier *frontier, Key progress) {
  Wave **found = NULL;
  for (Wave **link = &frontier->root; *link;) {
    const bool is_after = compare(progress, *link) < 0;
    if (is_after) found = link;
    link = &(*link)->children[!is_after];
  }
  return found;
}

static Key progress_in(const Wave *wave) { return (Key){wave->progress, wave->length}; }

/* The passes of a loop such as `repeat until` look alike, so one is finished before the next begins. Otherwise each
 * way back to its start would be followed to the end before the rest of the body had been reached. */
static Wave **next_link(Frontier *frontier) {
  Wave **first = link_after(frontier, (Key){0});
  if (!first || !frontier->taken) return first;
  const Key before = progress_in(frontier->taken);
  if (compare(before, *first) < 0) return first;
  frontier->has_looped = true;
  const size_t loop = uncounted_prefix(before, progress_in(*first));
  Wave **onward = loop ? link_after(frontier, before) : NULL;
  return onward && uncounted_prefix(before, progress_in(*onward)) >= loop ? onward : first;
}

static void unlink_wave(Wave **link) {
  Wave *sides[2] = {(*link)->children[0], (*link)->children[1]};
  while (sides[0] && sides[1]) {
    const bool side = sides[1]->priority > sides[0]->priority;
    *link = sides[side];
    link = &sides[side]->children[!side];
    sides[side] = *link;
  }
  *link = sides[0] ? sides[0] : sides[1];
}

bool frontier_take(Frontier *frontier, Merger *wave) {
  Wave **link = next_link(frontier);
  if (frontier->taken) budget_release(frontier->budget, frontier->taken, wave_size(frontier->taken->length));
  frontier->taken = link ? *link : NULL;
  if (!link) return false;
  unlink_wave(link);
  *wave = frontier->taken->states;
  frontier->latest = NULL;
  frontier->count -= (int64_t)wave->paths.count;
  return true;
}
