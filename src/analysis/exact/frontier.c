/* Stages lie in a treap: a search tree by progress, kept shallow by also being a heap of the progress's hash. */
#include "analysis/exact/frontier.h"

#include <string.h>

typedef struct Stage {
  struct Stage *children[2];
  uint64_t priority;
  Merger states;
  size_t length;
  uint64_t progress[];
} Stage;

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

static int32_t compare(Key progress, const Stage *stage) {
  return key_compare(progress, (Key){stage->progress, stage->length});
}

static size_t stage_size(size_t length) { return sizeof(Stage) + length * sizeof(uint64_t); }

static Stage *add_stage(Frontier *frontier, Key progress) {
  Stage *stage = budget_allocate(frontier->budget, stage_size(progress.length));
  if (!stage) return NULL;
  stage->priority = key_hash(progress);
  stage->states = merger_new(frontier->budget, frontier->exact);
  stage->length = progress.length;
  memcpy(stage->progress, progress.words, progress.length * sizeof(uint64_t));
  frontier->budget->effort += EFFORT_PER_STATE;

  Stage **link = &frontier->root;
  while (*link && (*link)->priority > stage->priority) link = &(*link)->children[compare(progress, *link) > 0];
  /* What hung there is split into the stages before the new one and those after it. */
  Stage *rest = *link, **sides[2] = {&stage->children[0], &stage->children[1]};
  *link = stage;
  while (rest) {
    const bool after = compare(progress, rest) < 0;
    *sides[after] = rest;
    sides[after] = &rest->children[!after];
    rest = *sides[after];
  }
  *sides[0] = *sides[1] = NULL;
  return stage;
}

static Stage *find_stage(Frontier *frontier, Key progress) {
  if (frontier->latest && compare(progress, frontier->latest) == 0) return frontier->latest;
  for (Stage *stage = frontier->root; stage;) {
    const int32_t order = compare(progress, stage);
    if (order == 0) return stage;
    stage = stage->children[order > 0];
  }
  return add_stage(frontier, progress);
}

void frontier_add(Frontier *frontier, Key progress, Key snapshot, const Paths *paths) {
  if (frontier->budget->status != SK_OK) return;
  frontier->latest = find_stage(frontier, progress);
  if (frontier->latest) frontier->count += merger_add(&frontier->latest->states, snapshot, paths);
}

bool frontier_take(Frontier *frontier, Merger *stage) {
  Stage **link = &frontier->root, *before = frontier->taken;
  frontier->taken = NULL;
  while (*link && (*link)->children[0]) link = &(*link)->children[0];
  Stage *first = *link;
  if (before) {
    frontier->has_looped |= first && compare((Key){before->progress, before->length}, first) >= 0;
    budget_release(frontier->budget, before, stage_size(before->length));
  }
  if (!first) return false;
  *link = first->children[1];
  *stage = first->states;
  frontier->latest = NULL;
  frontier->count -= (int64_t)stage->paths.count;
  frontier->taken = first;
  return true;
}
