#!/usr/bin/env bash
# run.sh TARGET [SECONDS]: fuzzes `expression`, `grid` or `loader`, starting from the project's own examples.
# Needs `cargo install cargo-fuzz` and a C++ compiler. Gordian has no unsafe code, so it runs without a
# sanitizer, on stable Rust. What it finds is saved in fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1
corpus=fuzz/corpus/$target
mkdir -p "$corpus"

case $target in
    expression) sed -n 's/ => .*//p' tests/cli/diagnostics/expressions.rs | split -l 1 -a 3 - "$corpus/seed-" ;;
    grid)
        printf '1 . -2\n. 1.5 #\n' > "$corpus/blanks"
        printf '1\t\t\n\t2\t#\n' > "$corpus/tabs"
        printf '"1",,3;\n,2,5,\n' > "$corpus/commas"
        printf '+--+--+\n|1.|..|\n|..|.2|\n+--+--+\n|..|..|\n|3.|..|\n' > "$corpus/boxes"
        ;;
    loader)
        for file in tests/acceptance/{language,corners,mistakes}/*.toml puzzles/starters/*.toml; do
            cp "$file" "$corpus/${file//\//-}"
        done
        awk -v to="$corpus/seed-" '/^=== / { close(to n); n++; next } !/^\$ / { print > (to n) }' \
            tests/cli/diagnostics/*.txt tests/cli/diagnostics/mistakes/*.txt
        ;;
esac

cargo fuzz run --dev --sanitizer none "$target" -- \
    -max_total_time="${2:-60}" -timeout=10 -max_len=2000 -dict=fuzz/words.dict
