//! A whole file, in any encoding.

#![no_main]

use gordian::Puzzle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzle.toml");
    std::fs::write(&path, bytes).unwrap();
    gordian_fuzz::exercise(Puzzle::from_path(path));
});
