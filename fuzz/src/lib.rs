//! What the fuzz targets share.

use gordian::{Diagnostic, Puzzle};
use std::time::Duration;

/// Solves a puzzle for a moment and draws its reports. Panics if Gordian has caught itself in a mistake.
pub fn exercise(puzzle: Puzzle) {
    let mut solutions = 0;
    let result = puzzle.time_limit(Duration::from_millis(30)).stream(|_| {
        solutions += 1;
        solutions < 20
    });
    let diagnostics = match &result {
        Ok(report) => report.warnings(),
        Err(error) => error.diagnostics(),
    };
    assert_sound(diagnostics);
}

/// Panics if a report is about a mistake of Gordian's own, or cannot be drawn safely.
pub fn assert_sound(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let report = diagnostic.to_string();
        assert_ne!(diagnostic.code(), "internal", "{report}");
        assert_harmless(&report);
    }
}

/// Panics if a text that Gordian prints or writes could steer a terminal.
pub fn assert_harmless(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
}
