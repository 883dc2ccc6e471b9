/* skirmish merge: adds up the shards of one simulation, and reports what the simulation would have. */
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
  ShardFile sum; /* the first shard, with the totals of the others added */
  json_t *files; /* the name of each shard's file, by index_key */
} Merger;

static Phrase index_key(uint64_t index) {
  Phrase key;
  snprintf(key.text, sizeof key.text, "%" PRIu64, index);
  return key;
}

static ExitStatus add_shard(Merger *merger, const char *name, ShardFile *shard) {
  const Options *options = merger->options;
  const char *difference = merger->sum.document ? shard_difference(&merger->sum, shard) : NULL;
  if (difference)
    return fail(options, STATUS_BAD_INPUT, "%s and %s are mismatched shards: they differ in %s",
                options->operands.items[0], name, difference);
  Phrase key = index_key(shard->header.index);
  const char *earlier = json_string_value(json_object_get(merger->files, key.text));
  if (earlier)
    return fail(options, STATUS_BAD_INPUT, "shard %s/%" PRIu64 " is repeated: in %s, and again in %s", key.text,
                shard->header.count, earlier, name);
  json_put(merger->files, key.text, json_text(name));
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
  if (status == STATUS_OK && shard_read(input.bytes, input.size, &shard, &error) != SK_OK)
    status = fail(merger->options, STATUS_BAD_INPUT, "%s %s", input.name, error.message);
  if (status == STATUS_OK) status = add_shard(merger, input.name, &shard);
  shard_free(&shard);
  input_free(&input);
  return status;
}

static ExitStatus refuse_missing(const Merger *merger) {
  uint64_t count = merger->sum.header.count, missing = count - json_object_size(merger->files);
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

ExitStatus command_merge(const Options *options) {
  Merger merger = {.options = options, .files = must_exist(json_object())};
  ExitStatus status = check_report(options, NULL);
  for (int32_t i = 0; i < options->operands.count && status == STATUS_OK; i++)
    status = add_file(&merger, options->operands.items[i]);
  if (status == STATUS_OK) status = refuse_missing(&merger);
  if (status == STATUS_OK) status = report_sum(options, &merger.sum);
  shard_free(&merger.sum);
  json_decref(merger.files);
  return status;
}
