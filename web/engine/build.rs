/// The engine stops at half of this by itself. The rest is for the allocation that takes it past that.
const MOST_MEMORY_BYTES: usize = 1 << 30;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo:rustc-link-arg=--max-memory={MOST_MEMORY_BYTES}");
    }
    println!("cargo:rerun-if-changed=build.rs");
}
