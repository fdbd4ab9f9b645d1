//! One text, through every importer and through the detection of its format.

#![no_main]

const FORMATS: [&str; 12] = [
    "sudoku",
    "dimacs",
    "non",
    "xsb",
    "rush-hour",
    "knapsack",
    "movingai",
    "borders",
    "maze",
    "tatham",
    "sliding",
    "links",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    for format in FORMATS.map(Some).into_iter().chain([None]) {
        match gordian::import("file.csv", text, format) {
            Ok(puzzles) => {
                for puzzle in puzzles.iter().take(3).map(|puzzle| &puzzle.text) {
                    gordian_fuzz::assert_harmless(puzzle);
                    // Parsing a large file would take the time of a thousand other inputs.
                    if puzzle.len() < 100_000 {
                        puzzle.parse::<toml::Table>().unwrap_or_else(|error| panic!("{error}\n{puzzle}"));
                    }
                }
            }
            // Drawing a report is slow, so only one of the thirteen is drawn.
            Err(fault) if format.is_none() => gordian_fuzz::assert_harmless(&fault.to_string()),
            Err(_) => {}
        }
    }
});
