//! What the tables of a puzzle file mean. Each case in `tables.txt` states its result in `[expect]`, or ends
//! its title with the code of its error.

use super::{cases, codes};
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
