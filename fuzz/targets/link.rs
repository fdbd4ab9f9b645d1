//! The decoders of links, and `export` on what they read.
//!
//! Chance seldom gets through lz-string, so a text that starts with `{` is taken as JSON and compressed first.

#![no_main]

use gordian::{LinkFormat, Puzzle, Run};

fn exported(link: &str, format: LinkFormat) -> Result<String, gordian::Error> {
    let run = Run::new();
    Puzzle::from_link(link).load(&run).export(format, &run)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let link = match text.starts_with('{') {
        true => format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(text)),
        false => text.to_string(),
    };
    let puzzle = match gordian::import("link", &link, Some("links")) {
        Ok(mut puzzles) => puzzles.remove(0).text,
        Err(error) => return gordian_fuzz::assert_sound(error.diagnostics()),
    };
    gordian_fuzz::assert_harmless(&puzzle);
    // A large board would take the time of a thousand other inputs.
    if puzzle.len() > 10_000 {
        return;
    }
    let table: toml::Table = puzzle.parse().unwrap_or_else(|error| panic!("{error}\n{puzzle}"));
    let is_sudoku = table["kind"].as_str() == Some("variant-sudoku");
    let format = if is_sudoku { LinkFormat::SudokuPad } else { LinkFormat::Puzzlink };
    match exported(&link, format) {
        Ok(again) => {
            let last = exported(&again, format).unwrap_or_else(|error| panic!("{again}\n{error}"));
            // A sudoku's drawings may change their order once more.
            assert!(is_sudoku || last == again, "{again}\n{last}");
        }
        Err(error) => gordian_fuzz::assert_sound(error.diagnostics()),
    }
});
