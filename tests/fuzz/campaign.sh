#!/bin/bash
# Seeds the fuzzers from the project's own files, and runs each in turn. `make fuzz` calls it in the folder where it has
# built them. The corpus is kept there from one run to the next, and a find is left in found/.
# Usage: campaign.sh ROOT SKIRMISH SECONDS TARGET...
set -euo pipefail
shopt -s globstar nullglob
root=$1 skirmish=$2 seconds=$3
export FUZZ_PROGRAM=$root/tests/fixtures/version-1/arena.skb FUZZ_SCRIPT=$root/tests/fixtures/siege.skill
scripts=("$root"/{examples,tests/bench,tests/fixtures,tests/language}/**/*.skill)

seed_source() {
  local index
  for index in "${!scripts[@]}"; do cp -f "${scripts[index]}" "$1/$index.skill"; done
  grep -ohE '"[a-z_]{2,12}"' "$root"/src/{syntax/keywords,check/properties}.c | sort -u >source.dictionary
}

seed_format() { seed_source "$1" && cp -f source.dictionary format.dictionary; }

seed_server() {
  seed_source "$1" && cp -f source.dictionary server.dictionary
  cp -f "$root/tests/fixtures/editor-session.txt" "$1"
}

seed_bytecode() {
  local index
  for index in "${!scripts[@]}"; do
    # Many of the scripts are wrong on purpose.
    "$skirmish" compile "${scripts[index]}" -o "$1/$index.skb" &>/dev/null || continue
    "$skirmish" compile "${scripts[index]}" --strip -o "$1/$index-stripped.skb" &>/dev/null
  done
}

seed_save() {
  cp -f "$root"/tests/fixtures/*/library.save "$1"
  local pauses
  for pauses in 01 05 14 41 45 54; do printf '%b' "\\x$pauses\\x80\\x00\\x01" >"$1/recipe-$pauses"; done
}

seed_host() {
  cp -f "$root"/tests/fixtures/*/library.checkpoint "$1"
  local start
  for start in 01 03 05; do
    printf '%b' "\\x$start\\x08\\x03\\x03\\x09\\0\\0\\0\\0\\x07\\0\\0\\0\\x0a\\x0a\\0\\x01" >"$1/recipe-$start"
  done
}

seed_shard() {
  local arena=$root/tests/fixtures/arena.skill
  "$skirmish" sim "$arena" --runs 20 --shard 1/1 --json >"$1/whole.json"
  "$skirmish" sim "$arena" --runs 8 --shard 2/2 --json --sweep lich.hp=1..2 >"$1/sweep.json"
  "$skirmish" sim "$arena" --runs 8 --shard 1/2 --json -e 'measure odd = 1 / (1d2 - 1)' >"$1/errors.json" 2>/dev/null ||
    [ $? = 3 ]
}

for target in "${@:4}"; do
  mkdir -p {corpus,seeds,found}/"$target"
  "seed_$target" "seeds/$target"
  options=(-max_total_time="$seconds" -timeout=20 -max_len=65536 -artifact_prefix="found/$target/" -print_final_stats=1)
  if [ -f "$target.dictionary" ]; then options+=(-dict="$target.dictionary"); fi
  finds=("$root/tests/fuzz/finds/$target"/*)
  if [ ${#finds[@]} != 0 ]; then cp -f "${finds[@]}" "seeds/$target"; fi
  "tests/fuzz/$target" "${options[@]}" {corpus,seeds}/"$target"
done
