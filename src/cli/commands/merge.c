/* skirmish merge: adds up the shards of one `sim`, `tune` or `compare`, and reports what that would have. */
#include "cli/answers/parts.h"
#include "cli/commands/commands.h"
#include "cli/commands/replay_hint.h"
#include "cli/commands/survey.h"
#include "report/balance/estimates.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_MISSING_LISTED = 20 };

typedef struct {
  const Options *options;
  ShardFile sum;   /* the first shard, with the totals of the others added */
  json_t *files;   /* the name of each shard's file, by index_key */
  json_t *answers; /* likewise the shards themselves, if they are of `tune` or `compare` */
  uint64_t count;
} Merger;

static Phrase index_key(uint64_t index) {
  Phrase key;
  snprintf(key.text, sizeof key.text, "%" PRIu64, index);
  return key;
}

static ExitStatus admit(Merger *merger, const char *name, const char *difference, uint64_t index, uint64_t count) {
  const Options *options = merger->options;
  if (difference)
    return fail(options, STATUS_BAD_INPUT, "%s and %s are mismatched shards: they differ in %s",
                options->operands.items[0], name, difference);
  Phrase key = index_key(index);
  const char *earlier = json_string_value(json_object_get(merger->files, key.text));
  if (earlier)
    return fail(options, STATUS_BAD_INPUT, "shard %s/%" PRIu64 " is repeated: in %s, and again in %s", key.text, count,
                earlier, name);
  json_put(merger->files, key.text, json_text(name));
  merger->count = count;
  return STATUS_OK;
}

static ExitStatus add_answer(Merger *merger, const char *name, json_t *shard) {
  const json_t *other = json_object_iter_value(json_object_iter(merger->answers));
  const char *difference = merger->sum.document ? "their command"
                           : other              ? answer_shard_difference(other, shard)
                                                : NULL;
  uint64_t index = (uint64_t)json_integer_value(json_object_get(shard, "index"));
  ExitStatus status =
      admit(merger, name, difference, index, (uint64_t)json_integer_value(json_object_get(shard, "count")));
  if (status == STATUS_OK) json_put(merger->answers, index_key(index).text, json_incref(shard));
  return status;
}

static ExitStatus add_shard(Merger *merger, const char *name, ShardFile *shard) {
  const char *difference = merger->sum.document ? shard_difference(&merger->sum, shard) : NULL;
  if (json_object_size(merger->answers) > 0) difference = "their command";
  ExitStatus status = admit(merger, name, difference, shard->header.index, shard->header.count);
  if (status != STATUS_OK) return status;
  if (!merger->sum.document) {
    merger->sum = *shard;
    *shard = (ShardFile){0};
  }
  for (int32_t i = 0; i < shard->sample_count; i++)
    if (!totals_merge(&merger->sum.samples[i].totals, &shard->samples[i].totals)) out_of_memory();
  return STATUS_OK;
}

static ExitStatus add_file(Merger *merger, const char *path) {
  Input input;
  ShardFile shard = {0};
  sk_error error;
  ExitStatus status = input_read(merger->options, path, &input);
  const char *problem = NULL;
  json_t *answer = status == STATUS_OK ? answer_shard_read(input.bytes, input.size, &problem) : NULL;
  if (status == STATUS_OK && !answer && shard_read(input.bytes, input.size, &shard, &error) != SK_OK)
    problem = error.message;
  if (problem) status = fail(merger->options, STATUS_BAD_INPUT, "%s %s", input.name, problem);
  if (status == STATUS_OK)
    status = answer ? add_answer(merger, input.name, answer) : add_shard(merger, input.name, &shard);
  json_decref(answer);
  shard_free(&shard);
  input_free(&input);
  return status;
}

static ExitStatus refuse_missing(const Merger *merger) {
  uint64_t count = merger->count, missing = count - json_object_size(merger->files);
  if (missing == 0) return STATUS_OK;
  TextBuilder list;
  builder_start(&list);
  for (uint64_t index = 1, listed = 0; listed < missing && listed < MOST_MISSING_LISTED; index++)
    if (!json_object_get(merger->files, index_key(index).text))
      fprintf(list.file, "%s%" PRIu64 "/%" PRIu64, listed++ ? ", " : "", index, count);
  char *text = builder_finish(&list);
  fail(merger->options, STATUS_BAD_INPUT, "%s %s missing: %s%s", count_text(missing).text,
       missing == 1 ? "shard is" : "shards are", text, missing > MOST_MISSING_LISTED ? ", ..." : "");
  free(text);
  return STATUS_BAD_INPUT;
}

/* With no script at hand, an error has its place but no source line. */
static void print_errors(const Terminal *terminal, const Study *study, int32_t point) {
  const Summary *summary = study->points[point];
  PointSettings settings = {0};
  settings_at(study, point, &settings);
  for (int32_t i = 0; i < summary->error_count && i < MOST_ERRORS_SHOWN; i++) {
    const ErrorSummary *error = &summary->errors[i];
    terminal_newline(terminal);
    if (error->line > 0) terminal_print(terminal, STYLE_BOLD, "%s:%d:%d: ", error->file, error->line, error->column);
    terminal_print(terminal, STYLE_ERROR, "error: ");
    terminal_print(terminal, STYLE_BOLD, "%s\n", error->message);
    char *frequency = error_frequency(summary, error);
    Replay replay = {"FILE", summary->roster.encounter, error->seed, settings.items, study->steps, 0, study->searches};
    print_replay(terminal, frequency, &replay);
    free(frequency);
  }
  print_more_errors(terminal, summary);
  settings_free(&settings);
}

static ExitStatus report_sum(const Options *options, const ShardFile *sum) {
  Study study = shard_study(sum);
  ExitStatus status = report_study(options, &study, NULL);
  fflush(options->out.file);
  for (int32_t point = 0; point < study.count && status == STATUS_OK; point++) {
    if (study.points[point]->error_count == 0) continue;
    print_errors(&options->err, &study, point);
    status = STATUS_RUNTIME;
  }
  study_free(&study);
  return status;
}

static ExitStatus report_merged(const Merger *merger) {
  const Options *options = merger->options;
  Work work = {0};
  for (uint64_t index = 1; index <= json_object_size(merger->answers); index++)
    work_join(&work, json_object_get(merger->answers, index_key(index).text));
  ExitStatus status = STATUS_USAGE;
  if (options->fail_over && !is_comparison(&work))
    fail(options, status, "--fail-over is for the shards of `compare`");
  else
    status = work.plan ? work_report(options, &work) : report_sum(options, &merger->sum);
  work_free(&work);
  return status;
}

ExitStatus command_merge(const Options *options) {
  Merger merger = {.options = options, .files = must_exist(json_object()), .answers = must_exist(json_object())};
  ExitStatus status = check_report(options, NULL);
  for (int32_t i = 0; i < options->operands.count && status == STATUS_OK; i++)
    status = add_file(&merger, options->operands.items[i]);
  if (status == STATUS_OK) status = refuse_missing(&merger);
  if (status == STATUS_OK) status = report_merged(&merger);
  shard_free(&merger.sum);
  json_decref(merger.files);
  json_decref(merger.answers);
  return status;
}
