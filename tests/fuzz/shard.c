/* Fuzzes shard files, through merging and into every form of report. */
#include "target.h"

#include "report/balance/shard.h"
#include "report/balance/study.h"

static void report(ShardFile *sum) {
  Study study = shard_study(sum);
  print_study(nowhere(), &study);
  json_decref(study_json(&study));
  write_study_csv(nowhere()->file, &study);
  write_study_page(nowhere()->file, &study);
  study_free(&study);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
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
