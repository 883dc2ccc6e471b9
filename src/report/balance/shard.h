/* Shards: parts of one simulation, to be run anywhere and merged. A shard is the JSON report of its part, with one more
 * key that holds the integer totals behind it:
 *
 *   "shard": {"version", "release", "index", "count", "runs", "seed", "settings", "sweeps", "steps",
 *             "swept_teams", "searches" (if there are any),
 *             "points": [{"program", "encounter", "teams", "battles", "endings", "rounds", "units", "skills",
 *                         "measures", "errors", "summoned", "turns", "statuses", "fights", "given"}...]}
 *
 * Numbers that can pass 2^53 are decimal strings. A pair of them is a sum and a sum of squares in fixed point. Beside
 * it, "shard_checksum" is the CRC-32 of its compact JSON with sorted keys; the earliest shards have none. */
#ifndef SKIRMISH_REPORT_BALANCE_SHARD_H
#define SKIRMISH_REPORT_BALANCE_SHARD_H

#include "analysis/sampling/simulate.h"
#include "report/balance/study.h"

enum { SHARD_VERSION = 1 };

/* The whole simulation, and which part of it a shard is. */
typedef struct {
  uint64_t index, count; /* the index is from 1 */
  uint64_t runs, seed;
  const char **settings, **sweeps; /* as typed, but with groups spelt out; ending with NULL */
  const char *steps;               /* NULL if there are none */
  const char **searches;           /* as typed, ending with NULL; or NULL */
} ShardHeader;

typedef struct {
  json_t *document; /* holds the header's strings */
  ShardHeader header;
  SweepGrid grid;
  Sample *samples; /* one for each point of the grid */
  int32_t sample_count;
} ShardFile;

/* The index of a shard's first battle. Shard `count + 1` starts at `runs`. */
uint64_t shard_start(uint64_t runs, uint64_t count, uint64_t index);

json_t *sample_json(const Sample *sample);
/* The value of the key "shard". Takes over `points`, an array from sample_json. */
json_t *shard_json(const ShardHeader *header, const SweepGrid *grid, json_t *points);

json_int_t shard_checksum(const json_t *shard);

/* Reads any bytes. Returns SK_OK, or SK_ERROR_FORMAT or SK_ERROR_VERSION with a phrase to put after the file's name.
 * Free the shard either way. */
sk_status shard_read(const void *bytes, size_t size, ShardFile *shard, sk_error *error);
void shard_free(ShardFile *shard);
/* The report of its totals, which borrows from the shard. */
Study shard_study(const ShardFile *shard);
/* The key of a figure that the rest of the shard belies, or NULL. */
const char *shard_contradiction(const ShardFile *shard);
/* NULL if both are parts of one simulation, or else what differs, such as "--seed". */
const char *shard_difference(const ShardFile *one, const ShardFile *other);

#endif
