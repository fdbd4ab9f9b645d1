//! What the tables of a puzzle file mean. Each case in `tables.txt` states its result in `[expect]`, or ends
//! its title with the code of its error.

use super::cases::{self, Case};
use super::codes;
use crate::support::project;

#[test]
fn each_case_gives_what_it_expects() {
    let mut failures = Vec::new();
    for case in cases::read(&project("tests/cli/diagnostics/tables.txt")) {
        let result = case.run(&["--json"]).json();
        let is_right = match case.title.split_once(" => ") {
            Some((_, code)) => codes(&result, "errors") == [code],
            None => result["expected"] == true,
        };
        failures.extend((!is_right).then(|| format!("{}: {result}", case.title)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// `check` works out [show] before the unknowns have values, which must not raise false alarms.
#[test]
fn check_accepts_every_sound_case() {
    let cases = cases::read(&project("tests/cli/diagnostics/tables.txt"));
    for case in cases.into_iter().filter(|case| !case.title.contains(" => ")) {
        let run = Case { arguments: "check puzzle.toml".into(), ..case }.run(&[]);
        assert_eq!(run.status, 0, "{}", run.err);
    }
}
