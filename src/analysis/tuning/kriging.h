/* Guesses a figure at points that have not been tried, from those that have, and says how good the guess is: kriging,
 * or regression by a Gaussian process. Its prior is a plane with rough ground on it, since rules have thresholds. */
#ifndef SKIRMISH_ANALYSIS_TUNING_KRIGING_H
#define SKIRMISH_ANALYSIS_TUNING_KRIGING_H

#include "analysis/tuning/tuning.h"

enum { MAX_SITES = 80 };

/* Each coordinate spans at most 1, and the middle of the ground that matters is at 0. */
typedef struct {
  double at[MAX_DIALS];
} Site;

/* How alike the heights of two sites are expected to be, for each part of the prior. */
typedef struct {
  double plane, rough;
} Likeness;

typedef struct {
  int32_t count;
  double heights[MAX_SITES], noises[MAX_SITES]; /* the caller fills these in; a noise is a variance */
  double base, plane, rough;                    /* the prior's mean, and the weights of its parts */
  double factor[MAX_SITES][MAX_SITES];          /* Cholesky's, of the covariances */
  double whitened[MAX_SITES];
} Kriging;

typedef struct {
  double mean, deviation;
} Prediction;

Likeness site_likeness(const Site *one, const Site *other, int32_t dimensions);
/* `likenesses` holds a row of MAX_SITES for each site. The first site's height is the prior's mean. */
void kriging_fit(Kriging *kriging, const Likeness *likenesses);
/* From a site's likeness to each of the known ones, and to itself. */
Prediction kriging_predict(const Kriging *kriging, const Likeness *to_known, Likeness to_itself);

#endif
