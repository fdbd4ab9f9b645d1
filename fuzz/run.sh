#!/usr/bin/env bash
# run.sh TARGET [SECONDS]: fuzzes `expression`, `grid`, `loader`, `answer`, `import` or `link`, starting from the
# project's own examples. Needs a C++ compiler, for libFuzzer. Gordian has no unsafe code, so it runs without a sanitizer,
# on stable Rust. An input that fails is saved in fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1
corpus=fuzz/corpus/$target
words=fuzz/words.dict
mkdir -p "$corpus" fuzz/artifacts

case $target in
    expression) sed -n 's/ => .*//p' tests/cli/diagnostics/expressions.rs | split -l 1 -a 3 - "$corpus/seed-" ;;
    grid)
        printf '1 . -2\n. 1.5 #\n' > "$corpus/blanks"
        printf '1\t\t\n\t2\t#\n' > "$corpus/tabs"
        printf '"1",,3;\n,2,5,\n' > "$corpus/commas"
        printf '+--+--+\n|1.|..|\n|..|.2|\n+--+--+\n|..|..|\n|3.|..|\n' > "$corpus/boxes"
        ;;
    answer)
        printf '0x = 1\nflag = [true, ".", 0]\nword = "ab"\n' > "$corpus/table"
        printf '0{"x": 1, "flag": {"1": true}}' > "$corpus/json"
        printf '11 2\n. 4\n' > "$corpus/grid"
        printf '2. Q . .\n. . . Q\nQ . . .\n. . Q .\n' > "$corpus/board"
        printf '2column = [2, 4, 1, 3,]' > "$corpus/list"
        printf '3a: 1\nb: 2\nc: 1\n' > "$corpus/map"
        printf '4cab' > "$corpus/text"
        printf '51. up 2\n2. up 2\n' > "$corpus/plan"
        ;;
    import)
        words=fuzz/formats.dict
        cp tests/cli/import/samples/* fuzz/seeds/* "$corpus"
        grep -v '^#' tests/cli/import/samples/games.txt | split -l 1 - "$corpus/game-"
        ;;
    link)
        words=fuzz/links.dict
        grep -hv '^#\|^bomb' tests/cli/links/*.tsv | cut -f 2 | split -l 1 - "$corpus/link-"
        grep -v '^#' tests/cli/links/sudoku.tsv | cut -f 3 | split -l 1 - "$corpus/json-"
        ;;
    loader)
        for file in tests/acceptance/{language,corners,mistakes}/*.toml puzzles/starters/*.toml; do
            cp "$file" "$corpus/${file//\//-}"
        done
        awk -v to="$corpus/seed-" '/^=== / { close(to n); n++; next } !/^\$ / { print > (to n) }' \
            tests/cli/diagnostics/*.txt tests/cli/diagnostics/mistakes/*.txt
        ;;
esac

# These are cargo-fuzz's flags. Naming the target keeps them away from build scripts and macros.
host=$(rustc --print host-tuple)
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    cargo build --manifest-path fuzz/Cargo.toml --target "$host" --bins

"fuzz/target/$host/debug/$target" "$corpus" -artifact_prefix="fuzz/artifacts/$target-" -dict=$words \
    -max_total_time="${2:-60}" -timeout=60 -max_len=2000 -print_final_stats=1
