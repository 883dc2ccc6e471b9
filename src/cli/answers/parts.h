/* Work that divides. `compare` and the levers of `tune` each write a plan and then a list of parts, and make their
 * report from those alone. A shard is the plan with a stretch of the parts, so `merge` has only to join them:
 *
 *   {"answer_shard": {"version", "index", "count", "files", "plan": {"command", "parts", ...}, "parts": [...]},
 *    "shard_checksum"} */
#ifndef SKIRMISH_CLI_ANSWERS_PARTS_H
#define SKIRMISH_CLI_ANSWERS_PARTS_H

#include "cli/arguments/options.h"

#include <jansson.h>

typedef struct {
  json_t *files; /* the names of the operands, which may differ from shard to shard */
  json_t *plan;
  json_t *parts;
  int64_t first, end; /* the parts that are to be done here */
  bool interrupted;
} Work;

/* Refuses flags that do not go with --shard. */
ExitStatus check_sharding(const Options *options);
/* Takes over the plan. */
Work work_start(const Options *options, const char *command, json_t *plan, int64_t part_count);
bool is_comparison(const Work *work);
/* Writes the shard if one was asked for, or else the report. */
ExitStatus work_report(const Options *options, const Work *work);
void work_free(Work *work);

/* The commands' reports. Given a plan or parts of the wrong shape, they say so and return STATUS_BAD_INPUT. */
ExitStatus report_comparison(const Options *options, const Work *work);
ExitStatus report_levers(const Options *options, const Work *work);
ExitStatus refuse_damaged_work(const Options *options);

/* The value of "answer_shard" if the bytes, which end in a NUL, are such a shard; otherwise NULL. If it cannot be
 * merged, `*problem` is a phrase to put after the file's name. */
json_t *answer_shard_read(const char *bytes, size_t size, const char **problem);
/* NULL if both are parts of one piece of work, or else what differs. */
const char *answer_shard_difference(const json_t *one, const json_t *other);
/* Adds the next shard in order to work that starts zeroed. */
void work_join(Work *work, const json_t *shard);

#endif
