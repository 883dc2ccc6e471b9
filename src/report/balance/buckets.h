/* A distribution cut down to the few bars that a picture has room for. No probability is left out. */
#ifndef SKIRMISH_REPORT_BALANCE_BUCKETS_H
#define SKIRMISH_REPORT_BALANCE_BUCKETS_H

#include "report/balance/summary.h"
#include "report/formats/numbers.h"

enum { MAX_BUCKETS = 64 };

typedef struct {
  Phrase label;  /* "7", "10..14", "≥ 30" */
  double centre; /* its place on a number line */
  double probability;
  const char *exact; /* the probability as a fraction, if it stands for one value */
} Bucket;

typedef struct {
  Bucket buckets[MAX_BUCKETS + 3]; /* with two tails and a 0 */
  int32_t count;
  double width;    /* the least distance between two centres */
  double greatest; /* probability */
} Buckets;

/* About `most` buckets, which is 4 to MAX_BUCKETS. With `zero_apart` a least value of 0 never shares its bucket, as for
 * the hit points of the defeated. */
void fill_buckets(Buckets *buckets, const Spread *spread, int32_t most, bool zero_apart);

#endif
