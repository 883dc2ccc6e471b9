/* Fits the model by Cholesky's method, with the roughness that makes the heights likeliest. */
#include "analysis/tuning/kriging.h"

#include "base/common.h"

#include <math.h>

/* As multiples of the heights' mean square. */
static const double PLANE = 10, ROUGHNESSES[] = {10, 2, 0.4, 0.08, 0.016};
/* The share of the roughness that belongs to a site alone. It also keeps the factoring stable. */
static const double GRAIN = 1e-3;

Likeness site_likeness(const Site *one, const Site *other, int32_t dimensions) {
  double plane = 1, sum = 0, product = 1;
  for (int32_t i = 0; i < dimensions; i++) {
    const double nearness = 1 - fabs(one->at[i] - other->at[i]);
    plane += one->at[i] * other->at[i];
    sum += nearness;
    product *= nearness;
  }
  /* The sum is for what each dial does alone, and the product for what they do together. */
  return (Likeness){plane, sum + product};
}

static double covariance(const Kriging *kriging, Likeness likeness) {
  return kriging->plane * likeness.plane + kriging->rough * likeness.rough;
}

static double dot(const double *one, const double *other, int32_t count) {
  double sum = 0;
  for (int32_t i = 0; i < count; i++) sum += one[i] * other[i];
  return sum;
}

/* Returns the logarithm of the likelihood, but for a constant. */
static double factorise(Kriging *kriging, const Likeness *likenesses) {
  double likelihood = 0;
  for (int32_t i = 0; i < kriging->count; i++) {
    double *row = kriging->factor[i];
    const Likeness *to_others = likenesses + i * MAX_SITES;
    for (int32_t j = 0; j < i; j++)
      row[j] = (covariance(kriging, to_others[j]) - dot(row, kriging->factor[j], j)) / kriging->factor[j][j];
    row[i] = sqrt(fmax(0, covariance(kriging, to_others[i]) - dot(row, row, i)) + GRAIN * kriging->rough +
                  kriging->noises[i]);
    kriging->whitened[i] = (kriging->heights[i] - kriging->base - dot(row, kriging->whitened, i)) / row[i];
    likelihood -= kriging->whitened[i] * kriging->whitened[i] / 2 + log(row[i]);
  }
  return likelihood;
}

void kriging_fit(Kriging *kriging, const Likeness *likenesses) {
  kriging->base = kriging->heights[0];
  double size = 0, best_likelihood = -INFINITY, best_rough = 1;
  for (int32_t i = 0; i < kriging->count; i++) size += pow(kriging->heights[i] - kriging->base, 2) / kriging->count;
  /* Level ground says nothing of how high the hills beyond it are. */
  if (size < 1e-18) size = 1;
  kriging->plane = PLANE * size;
  for (int32_t i = 0; i < COUNT_OF(ROUGHNESSES); i++) {
    kriging->rough = ROUGHNESSES[i] * size;
    const double likelihood = factorise(kriging, likenesses);
    if (likelihood <= best_likelihood) continue;
    best_likelihood = likelihood;
    best_rough = kriging->rough;
  }
  kriging->rough = best_rough;
  factorise(kriging, likenesses);
}

Prediction kriging_predict(const Kriging *kriging, const Likeness *to_known, Likeness to_itself) {
  double weights[MAX_SITES], mean = kriging->base, unexplained = covariance(kriging, to_itself);
  for (int32_t i = 0; i < kriging->count; i++) {
    weights[i] = (covariance(kriging, to_known[i]) - dot(kriging->factor[i], weights, i)) / kriging->factor[i][i];
    mean += weights[i] * kriging->whitened[i];
    unexplained -= weights[i] * weights[i];
  }
  return (Prediction){mean, sqrt(fmax(0, unexplained) + GRAIN * kriging->rough)};
}
