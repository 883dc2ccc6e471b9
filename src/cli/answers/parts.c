/* Writes, reads and joins the shards of an answer. */
#include "cli/answers/parts.h"

#include "cli/answers/player.h"
#include "cli/arguments/tables.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"

#include <stdlib.h>
#include <string.h>

enum { ANSWER_SHARD_VERSION = 1, MOST_SHARDS = 1000000 };

ExitStatus check_sharding(const Options *options) {
  const char *flag = options->csv ? "csv" : options->html ? "html" : options->fail_over ? "fail-over" : NULL;
  if (options->shard.count == 0 || !flag) return STATUS_OK;
  return fail(options, STATUS_USAGE, "a shard is only a part of the answer, in JSON: give --%s to `merge`", flag);
}

static int64_t first_part(int64_t parts, int64_t count, int64_t index) {
  return (int64_t)shard_start((uint64_t)parts, (uint64_t)count, (uint64_t)index);
}

Work work_start(const Options *options, const char *command, json_t *plan, int64_t part_count) {
  const Shard shard = options->shard.count ? options->shard : (Shard){1, 1};
  json_put(must_exist(plan), "command", json_text(command));
  char *conditions = describe_conditions(options);
  json_put(plan, "conditions", json_text(conditions));
  free(conditions);
  json_put(plan, "parts", json_integer(part_count));
  Work work = {must_exist(json_array()),
               plan,
               must_exist(json_array()),
               first_part(part_count, shard.count, shard.index),
               first_part(part_count, shard.count, shard.index + 1),
               false};
  for (int32_t i = 0; i < file_operand_count(options->command); i++)
    json_push(work.files, json_text(options->operands.items[i]));
  return work;
}

ExitStatus refuse_damaged_work(const Options *options) {
  return fail(options, STATUS_BAD_INPUT, "the shards are damaged: they do not hold what their command writes");
}

bool is_comparison(const Work *work) {
  return work->plan && strcmp(json_string_value(json_object_get(work->plan, "command")), "compare") == 0;
}

ExitStatus work_report(const Options *options, const Work *work) {
  if (options->shard.count == 0) {
    const ExitStatus status = (is_comparison(work) ? report_comparison : report_levers)(options, work);
    return work->interrupted && status != STATUS_USAGE ? STATUS_INTERRUPTED : status;
  }
  if (work->interrupted)
    return fail(options, STATUS_INTERRUPTED, "interrupted: a shard is of use only when it is whole");
  json_t *shard = must_exist(json_pack("{si sI sI sO sO sO}", "version", ANSWER_SHARD_VERSION, "index",
                                       (json_int_t)options->shard.index, "count", (json_int_t)options->shard.count,
                                       "files", work->files, "plan", work->plan, "parts", work->parts));
  json_t *document = must_exist(json_pack("{sI so}", "shard_checksum", shard_checksum(shard), "answer_shard", shard));
  json_write(options->out.file, document, JSON_COMPACT);
  json_decref(document);
  return STATUS_OK;
}

void work_free(Work *work) {
  json_decref(work->files);
  json_decref(work->plan);
  json_decref(work->parts);
  *work = (Work){0};
}

static const char *problem_with(json_t *shard, const json_t *checksum) {
  if (json_integer_value(json_object_get(shard, "version")) > ANSWER_SHARD_VERSION)
    return "was written by a later release of Skirmish";
  json_int_t index = 0, count = 0, total = 0;
  const char *command = NULL;
  json_t *parts = NULL;
  const bool is_whole =
      json_integer_value(checksum) == shard_checksum(shard) &&
      json_unpack(shard, "{sI sI s{ss sI} so}", "index", &index, "count", &count, "plan", "command", &command, "parts",
                  &total, "parts", &parts) == 0 &&
      index >= 1 && index <= count && count <= MOST_SHARDS && total >= 0 && total <= INT32_MAX &&
      json_is_array(parts) &&
      (int64_t)json_array_size(parts) == first_part(total, count, index + 1) - first_part(total, count, index);
  return is_whole ? NULL : "is damaged: it has been changed since it was written";
}

/* Spares a `sim` shard, which may be large, from being parsed twice. UTF-16 holds NULs, and cannot be searched so. */
static bool may_be_answer(const char *bytes, size_t size) {
  return strlen(bytes) < size || strstr(bytes, "\"answer_shard\"");
}

json_t *answer_shard_read(const char *bytes, size_t size, const char **problem) {
  json_t *document = may_be_answer(bytes, size) ? json_read(bytes, size, &(json_error_t){0}) : NULL;
  json_t *shard = json_incref(json_object_get(document, "answer_shard"));
  *problem = shard ? problem_with(shard, json_object_get(document, "shard_checksum")) : NULL;
  json_decref(document);
  return shard;
}

const char *answer_shard_difference(const json_t *one, const json_t *other) {
  static const char *const keys[][2] = {{"command", "their command"}, {"seed", "--seed"},
                                        {"runs", "--runs"},           {"conditions", "--set, -e or --search"},
                                        {"figure", "--goal"},         {"max_states", "--max-states"}};
  const json_t *first = json_object_get(one, "plan"), *second = json_object_get(other, "plan");
  for (int32_t i = 0; i < COUNT_OF(keys); i++) {
    const json_t *mine = json_object_get(first, keys[i][0]), *theirs = json_object_get(second, keys[i][0]);
    if (mine != theirs && !json_equal(mine, theirs)) return keys[i][1];
  }
  if (!json_equal(json_object_get(one, "count"), json_object_get(other, "count"))) return "the N of --shard";
  return json_equal(first, second) ? NULL : "the scripts that they played";
}

void work_join(Work *work, const json_t *shard) {
  if (!work->plan)
    *work = (Work){json_incref(json_object_get(shard, "files")), json_incref(json_object_get(shard, "plan")),
                   .parts = must_exist(json_array())};
  if (json_array_extend(work->parts, json_object_get(shard, "parts")) != 0) out_of_memory();
}
