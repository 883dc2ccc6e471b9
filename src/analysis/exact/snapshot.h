/* A battle's state in few words, and the same words for states that can only play out alike. */
#ifndef SKIRMISH_ANALYSIS_EXACT_SNAPSHOT_H
#define SKIRMISH_ANALYSIS_EXACT_SNAPSHOT_H

#include "analysis/exact/dictionary.h"
#include "analysis/exact/liveness.h"

typedef struct {
  sk_battle *battle;
  const Liveness *liveness;
  uint64_t *baseline; /* the world that snapshots are differences from */
  uint64_t *words;
} Camera;

/* The battle as it stands is the baseline. False if the budget fails. Either way, free it. */
bool camera_start(Camera *camera, sk_battle *battle, const Liveness *liveness, Budget *budget);
void camera_free(Camera *camera, Budget *budget);

/* The most bytes that a snapshot can take. */
size_t camera_room(const sk_battle *battle);
/* The snapshot lasts until the next is taken. */
Key snapshot_take(const Camera *camera);
void snapshot_restore(const Camera *camera, Key snapshot);

#endif
