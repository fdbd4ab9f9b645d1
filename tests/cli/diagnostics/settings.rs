//! How `--set` and `[solve]` are read, and how a report heads its snippets.

use super::codes;
use crate::support::{result, solve};
use serde_json::json;

fn showing_given(old: &str) -> String {
    format!("[given]\nd = {old}\n[find]\n[show]\nd = 'd'\n")
}

#[test]
fn a_setting_that_falls_back_to_text_is_reported() {
    let slips = [
        ("'a'", "[1,2,3"),
        ("'a'", "[a, b]"),
        ("'a'", "{a: 1}"),
        ("'a'", "\"abc"),
        ("'a'", "[1, inf]"),
        ("[1]", "(1, 2)"),
        ("[1]", "1..5"),
        ("[1]", "1 2 3"),
        ("2", "1,5"),
        ("2", "007"),
        ("2", "1/3"),
        ("2", ""),
        ("false", "True"),
        ("{ a = 1 }", "a=2"),
    ];
    for (old, new) in slips {
        let result = result(&showing_given(old), &["--set", &format!("d={new}")]);
        assert_eq!(codes(&result, "warnings"), ["setting-as-text"], "{new}");
        assert_eq!(result["solutions"][0]["d"], new);
    }
}

#[test]
fn a_sound_setting_is_taken_in_silence() {
    let settings = [
        ("'a'", "two words", json!("two words")),
        ("'a'", "1,2", json!("1,2")),
        ("[1]", "[1,2,3]", json!([1, 2, 3])),
        ("[1]", " [1, 2] ", json!([1, 2])),
        ("[1]", "\"[1,2\"", json!("[1,2")),
        ("2", "5\n", json!(5)),
    ];
    for (old, new, value) in settings {
        let result = result(&showing_given(old), &["--set", &format!("d={new}")]);
        assert_eq!((&result["solutions"][0]["d"], &result["warnings"]), (&value, &json!([])), "{new}");
    }
    let brackets = "[inputs]\nd = { type = 'text' }\n[find]\n[show]\nd = 'd'\n";
    assert_eq!(result(brackets, &["--set", "d=[(])"])["warnings"], json!([]));
}

#[test]
fn a_setting_gets_the_warnings_of_a_given() {
    let result = result(&showing_given("[1]"), &["--set", "d=[12,5, 30, 7]"]);
    assert_eq!(codes(&result, "warnings"), ["decimal-comma"]);
}

#[test]
fn the_cost_is_the_objective_however_it_is_written() {
    let puzzle = "[state]\nx = { in = '0..3', start = 0 }\n[moves.up]\nthen = 'x = x + 1'\n[solve]\nuntil = 'x == 3'\n";
    for objective in ["(cost)", " ((cost)) # in moves", r"\u0063ost"] {
        assert_eq!(
            result(&format!("{puzzle}minimize = \"{objective}\""), &[])["objective"],
            3,
            "{objective}"
        );
    }
    assert_eq!(codes(&result(&format!("{puzzle}minimize = '(x)'"), &[]), "errors"), ["puzzle-shape"]);
}

#[test]
fn each_snippet_is_headed_by_its_own_line() {
    let report = solve("[find]\nx = '1..3'\n[rules]\na = 'x == 1'\n\n\n\n\n\nb = 'x == 2'\n", &[]).err;
    let headings: Vec<&str> = report.lines().filter_map(|line| Some(line.split_once("╭─")?.1)).collect();
    assert_eq!(headings, ["[puzzle.toml:4:1]", "[puzzle.toml:10:1]"]);
}
