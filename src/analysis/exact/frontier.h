/* The states that wait to be expanded. Those that have come equally far form a wave, in which equal states merge. */
#ifndef SKIRMISH_ANALYSIS_EXACT_FRONTIER_H
#define SKIRMISH_ANALYSIS_EXACT_FRONTIER_H

#include "analysis/exact/dictionary.h"
#include "analysis/exact/trail.h"
#include "analysis/exact/weight.h"

/* All the paths to one state. */
typedef struct {
  Weight weight;
  int64_t work;   /* the most that any has done */
  Footprint step; /* the last of the first to arrive */
} Paths;

/* Paths, by snapshot or by any other key. */
typedef struct {
  const Fractions *exact;
  Dictionary paths;
  int64_t held; /* bytes that the weights hold outside themselves */
} Merger;

Merger merger_new(Budget *budget, const Fractions *exact);
/* Returns whether the key is new. */
bool merger_add(Merger *merger, Key key, const Paths *paths);
/* Leaves it empty and ready for use. */
void merger_clear(Merger *merger);

typedef struct {
  const Fractions *exact;
  Budget *budget;
  struct Wave *root, *latest, *taken;
  int64_t count;   /* of states */
  bool has_looped; /* a wave has come that is no further on than one before it */
} Frontier;

void frontier_add(Frontier *frontier, Key progress, Key snapshot, const Paths *paths);
/* Hands over the least advanced wave, to be cleared by the caller. False if there is none. */
bool frontier_take(Frontier *frontier, Merger *wave);

#endif
