#!/bin/sh
# Builds the playground into web/dist. It needs Rust, and Node with npm.
set -eu
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
[ -d "$(rustc --print target-libdir --target $target)" ] || rustup target add $target
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
cargo build --locked --package gordian-playground --profile web --target $target
node web/bundle.js "${CARGO_TARGET_DIR:-target}/$target/web/gordian_playground.wasm"
