#!/bin/bash
# Seeds the fuzzers from the project's own files, and runs each in turn. `make fuzz` calls it in the folder where it has
# built them. The corpus is kept there from one run to the next, and a find is left in found/.
# Usage: campaign.sh ROOT SKIRMISH SECONDS TARGET...
set -euo pipefail
shopt -s globstar nullglob
root=$1 skirmish=$2 seconds=$3
# Shorter records of freed memory make room for half as many runs again. Replay a find without this, for whole traces.
export ASAN_OPTIONS=${ASAN_OPTIONS-malloc_context_size=2:quarantine_size_mb=16}
export FUZZ_FIXTURES=$root/tests/fixtures
scripts=("$root"/{examples,tests/bench,tests/fixtures,tests/language}/**/*.skill)

# Short inputs are tried faster, so a script is cut into a seed for each of its tests, and one with none. The manual's
# examples are shorter still.
seed_source() {
  awk -v folder="$1" '
    function write(text, path) { path = folder "/" ++count ".skill"; printf "%s", text >path; close(path) }
    function finish() { for (; last >= 0; last--) write(rest tests[last]); last = 0; rest = ""; split("", tests) }
    FNR == 1 && NR > 1 || /^```/ && rest { finish() }
    FILENAME ~ /\.md$/ && /^```/ { is_script = /^```skill/; next }
    FILENAME ~ /\.md$/ && !is_script || /^import / { next }
    /^test .*\{$/ { is_test = 1; last++ }
    is_test { tests[last] = tests[last] $0 "\n"; is_test = !/^}/; next }
    { rest = rest $0 "\n" }
    END { finish() }' "${scripts[@]}" "$root"/docs/**/*.md
  # Every fourth random program is short and uses the whole language.
  local seed
  for seed in $(seq 2 4 240); do python3 -B "$root/tests/command/random_programs.py" "$seed" >"$1/random-$seed.skill"; done
  grep -ohE '"[a-z_]{2,16}"' "$root"/src/{syntax/keywords,check/{properties,verbs,calls}}.c | sort -u >source.dictionary
}

seed_sheet() {
  local sheet use
  cp -f "$root"/tests/fuzz/sheets/* "$1"
  for sheet in "$root"/{examples,tests/language}/**/*.[ct]sv; do
    for use in 0 3 6; do { printf '%s' "$use" && cat "$sheet"; } >"$1/$use-${sheet##*/}"; done
  done
  grep -ohE '"[a-z_]{2,16}"' "$root"/{src/{syntax/keywords,check/properties},tests/fuzz/sheet}.c | sort -u >sheet.dictionary
}

seed_format() { seed_source "$1" && cp -f source.dictionary format.dictionary; }

seed_server() {
  seed_source "$1" && cp -f source.dictionary server.dictionary
  cp -f "$root/tests/fixtures/editor-session.txt" "$1"
}

seed_bytecode() {
  local script
  mkdir -p seeds/source && seed_source seeds/source
  for script in seeds/source/*.skill; do
    # Many of the scripts are wrong on purpose.
    "$skirmish" compile "$script" -o "$1/${script##*/}.skb" &>/dev/null || continue
    "$skirmish" compile "$script" --strip -o "$1/${script##*/}-stripped.skb" &>/dev/null || continue
  done
}

seed_save() {
  local version pauses
  for version in "$FUZZ_FIXTURES"/version-*; do cp -f "$version/library.save" "$1/${version##*/}.save"; done
  for pauses in 01 05 14 41 45 54 83 c7; do printf '%b' "\\x$pauses\\x80\\x00\\x01" >"$1/recipe-$pauses"; done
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
  "$skirmish" sim "$FUZZ_FIXTURES/siege.skill" --runs 8 --shard 1/1 --json >"$1/siege.json"
  cp -f "$root"/tests/command/shards/*.json "$1"
  cp -f "$FUZZ_FIXTURES"/version-2/matrix-?.json "$1"
  # No change gets past a checksum, and a shard need not have one.
  sed -i.sealed 's/"shard_checksum"/"no_checksum"/' "$1"/*.json
  local duel=$root/examples/duel.skill
  sed 's/power: 1/power: 2/' "$duel" >harder.skill
  "$skirmish" compare "$duel" harder.skill --runs 200 --shard 1/1 >"$1/compare"
  "$skirmish" tune "$duel" --shard 1/1 >"$1/tune-exact"
  "$skirmish" tune "$duel" --runs 50 --max-states 1 --shard 1/1 >"$1/tune-sampled"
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
