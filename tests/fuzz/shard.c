/* Fuzzes the shards of `sim`, `tune` and `compare`, through merging and into every form of report. */
#include "target.h"

#include "cli/answers/parts.h"
#include "report/balance/shard.h"
#include "report/balance/study.h"
#include "report/formats/json.h"

#include <stdlib.h>
#include <string.h>

static void report(ShardFile *sum) {
  Study study = shard_study(sum);
  print_study(nowhere(), &study);
  json_decref(study_json(&study));
  write_study_csv(nowhere()->file, &study);
  write_study_page(nowhere()->file, &study);
  study_free(&study);
}

static void report_answer(const json_t *shard) {
  static const Options forms[] = {{.json = true}, {.csv = true}, {.html = "/dev/null"}, {.fail_over = "5%"}};
  REQUIRE(!answer_shard_difference(shard, shard));
  if (json_integer_value(json_object_get(shard, "count")) != 1) return;
  Work work = {0};
  work_join(&work, shard);
  for (int32_t i = 0; i < COUNT_OF(forms); i++) {
    Options options = forms[i];
    options.out = options.err = *nowhere();
    work_report(&options, &work);
  }
  work_free(&work);
}

/* False if it is no shard of `tune` or `compare`. Its checksum is repaired, so that it reaches the checks behind it. */
static bool try_answer(const uint8_t *bytes, size_t size) {
  json_t *document = json_read(bytes, size, &(json_error_t){0});
  const json_t *found = json_object_get(document, "answer_shard");
  const bool is_answer = json_is_object(found);
  if (is_answer) {
    json_put(document, "shard_checksum", json_integer(shard_checksum(found)));
    char *text = must_exist(json_dumps(document, 0));
    const char *problem = NULL;
    json_t *shard = answer_shard_read(text, strlen(text), &problem);
    if (!problem) report_answer(shard);
    json_decref(shard);
    free(text);
  }
  json_decref(document);
  return is_answer;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (try_answer(bytes, size)) return 0;
  ShardFile sum = {0};
  ShardFile twin = {0};
  sk_error error = {""};
  if (shard_read(bytes, size, &sum, &error) == SK_OK) {
    REQUIRE(shard_read(bytes, size, &twin, &error) == SK_OK && !shard_difference(&sum, &twin));
    for (int32_t i = 0; i < sum.sample_count && sum.header.count > 1; i++)
      REQUIRE(totals_merge(&sum.samples[i].totals, &twin.samples[i].totals));
    /* `merge` reports only once it has every battle, and there is always at least one. */
    if (sum.samples[0].totals.battles > 0) report(&sum);
  } else {
    REQUIRE(*error.message);
  }
  shard_free(&twin);
  shard_free(&sum);
  return 0;
}
