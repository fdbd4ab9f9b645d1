//! The whole report for each error, warning and "no". `mistakes/CODE.txt` holds the cases for a code.

use super::cases;
use crate::support::{files_in, project};
use std::path::Path;

/// No file is known to cause it, so a unit test has its snapshot.
const INTERNAL: &str = "internal";

fn all_codes() -> Vec<String> {
    let source = std::fs::read_to_string(project("src/diagnostic/code.rs")).unwrap();
    let mut codes: Vec<String> = source
        .lines()
        .filter_map(|line| Some(line.split_once(" = \"")?.1.strip_suffix("\",")?.into()))
        .collect();
    codes.sort();
    codes
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().into()
}

fn compare_with_snapshot(path: &Path, check: impl Fn(&str, &str)) {
    let mut reports = String::new();
    for case in cases::read(path) {
        let run = case.run(&[]);
        check(&case.title, &run.err);
        reports += &format!("=== {} (exit {})\n{}\n", case.title, run.status, run.err);
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(stem(path), reports);
    });
}

#[test]
fn each_mistake_gets_its_report() {
    for path in files_in("tests/cli/diagnostics/mistakes", "txt") {
        compare_with_snapshot(&path, |title, report| {
            assert!(report.contains(&format!("[{}]", stem(&path))), "{title}:\n{report}");
            let reports =
                report.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning["));
            assert_eq!(reports.count(), report.matches("  help: ").count(), "{title} lacks help:\n{report}");
        });
    }
}

#[test]
fn each_no_gets_its_reason() {
    compare_with_snapshot(&project("tests/cli/diagnostics/unsolvable.txt"), |title, report| {
        assert!(!report.is_empty() && !report.contains("error["), "{title}:\n{report}");
    });
}

#[test]
fn every_code_has_cases() {
    let mut with_cases: Vec<String> =
        files_in("tests/cli/diagnostics/mistakes", "txt").iter().map(|path| stem(path)).collect();
    with_cases.push(INTERNAL.into());
    with_cases.sort();
    assert_eq!(with_cases, all_codes());
}

#[test]
fn every_code_is_explained() {
    let page = std::fs::read_to_string(project("docs/errors.md")).unwrap();
    let mut explained: Vec<&str> =
        page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0)).collect();
    explained.sort_unstable();
    assert_eq!(explained, all_codes());
}
