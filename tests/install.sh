#!/bin/sh
# Installs Gordian from this repository's git URL and from the packaged crate, and tries each program
# in an empty folder. Both are of the last commit. Arguments, such as --profile quick, go to `cargo install`.
set -eu

project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The two builds share their dependencies.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$scratch/target}"

try() (
    PATH=$scratch/$1/bin:$PATH
    cd "$(mktemp -d "$scratch/empty.XXXXXX")"
    test "$(command -v gordian)" = "$scratch/$1/bin/gordian"
    gordian queens --count | grep -qx '92 solutions in all.'
    for kind in "$project"/puzzles/kinds/*.toml; do
        gordian new "$(basename "$kind" .toml)" >"$(basename "$kind")"
    done
    gordian batch . | tail -n 1 | grep -x '\([0-9]*\) puzzles: \1 solved\.'
    gordian completions bash | grep -q resume
    gordian man | grep -q '^\.TH gordian 1'
    echo "ok: installed from $1"
)

git clone --quiet "$project" "$scratch/clone"
cargo install --locked --git "file://$scratch/clone" --root "$scratch/git" "$@" gordian
try git

cargo package --locked --no-verify --manifest-path "$scratch/clone/Cargo.toml" --target-dir "$scratch"
tar -xzf "$scratch"/package/gordian-*.crate -C "$scratch"
rm -rf "$scratch/clone"
cargo install --locked --path "$scratch"/gordian-*/ --root "$scratch/crate" "$@"
try crate
