//! What `--spare` says must be true of the file after the edit.

use super::example;
use crate::support::{result, solve};
use serde_json::{Value as Json, json};

/// The puzzle with the cell at each reported place replaced by what the report says to write.
fn edited(puzzle: &str, savings: &[Json]) -> String {
    let mut lines: Vec<String> = puzzle.lines().map(String::from).collect();
    for saving in savings.iter().rev() {
        let line = &mut lines[saving["line"].as_u64().unwrap() as usize - 1];
        let start = saving["column"].as_u64().unwrap() as usize - 1;
        let length = line[start..].find([' ', ',', ']', '\'', '"']).unwrap_or(line.len() - start);
        let new = saving["write"].as_str().map_or(saving["write"].to_string(), String::from);
        line.replace_range(start..start + length, &new);
    }
    lines.join("\n")
}

fn keeps_its_answer(puzzle: &str, edited: &str) -> bool {
    let after = result(edited, &["--unique"]);
    after["unique"] == true && after["solutions"] == result(puzzle, &["--one"])["solutions"]
}

fn rules(report: &Json, key: &str) -> Vec<String> {
    super::texts(&report[key], "rule").into_iter().map(String::from).collect()
}

#[test]
fn every_edit_that_is_reported_keeps_the_answer() {
    let mut numbers = 0;
    for kind in ["shikaku", "nurikabe", "hashi", "akari", "kakuro", "masyu", "slitherlink", "hitori"] {
        let puzzle = example(&format!("starters/{kind}.toml"));
        let report = result(&puzzle, &["--spare"]);
        for key in ["spare", "spare_numbers"] {
            for saving in report[key].as_array().unwrap().chunks(1).take(3) {
                assert!(keeps_its_answer(&puzzle, &edited(&puzzle, saving)), "{kind}: {saving:?}");
            }
            let mut together = report[format!("{key}_together")].as_array().unwrap().clone();
            together.sort_by_key(|saving| saving["column"].as_u64());
            assert!(keeps_its_answer(&puzzle, &edited(&puzzle, &together)), "{kind}: {together:?}");
        }
        if ["shikaku", "nurikabe", "hashi"].contains(&kind) {
            assert_eq!(report["spare"], json!([]), "{kind}");
            numbers += usize::from(report["spare_numbers"] != json!([]));
        }
    }
    assert_eq!(numbers, 2, "shikaku and hashi have numbers to spare");
}

#[test]
fn a_number_that_can_go_is_told_apart_from_a_clue() {
    let shikaku = "kind = 'shikaku'\ngiven.grid = ['2 .', '2 .']";
    let report = result(shikaku, &["--spare"]);
    assert_eq!((&report["spare"], rules(&report, "spare_numbers").len()), (&json!([]), 2));
    assert!(solve(shikaku, &["--spare"]).out.contains("only the number can go; write ? in its place"));
}

#[test]
fn clues_without_a_number_allow_any() {
    for (kind, grid, count) in [
        ("shikaku", "['? . . ?']", 3),
        ("shikaku", "['? . .', '. . 3']", 1),
        ("nurikabe", "['? . .']", 3),
        ("nurikabe", "['? . . 1']", 2),
        ("hashi", "['? . ?']", 2),
        ("hashi", "['? . 3', '. . .', '. . ?']", 2),
        ("akari", "['. ? .']", 1),
        ("kakuro", r"['# ?\', '\? .']", 9),
    ] {
        assert_eq!(
            result(&format!("kind = '{kind}'\ngiven.grid = {grid}"), &["--count"])["count"],
            count,
            "{grid}"
        );
    }
    let nonogram = "kind = 'nonogram'\ngiven = { rows = ['?', '?'], columns = [[1], [2]] }";
    assert_eq!(result(nonogram, &["--count"])["count"], 2);
}

#[test]
fn a_cage_needs_no_sum() {
    for sum in ["", ", sum = '?'"] {
        let killer = format!(
            "kind = 'sudoku'\n[given]\ngrid = '{}'\ncages = [{{ cells = [[1, 1], [2, 3]]{sum} }}]",
            ".".repeat(16)
        );
        assert_eq!(result(&killer, &["--count"])["count"], 144);
    }
}

#[test]
fn a_missing_clue_that_says_something_cannot_be_spared() {
    let dots = |negative: &str| {
        format!(
            "given.dots = [[1, 2]]\nfind.x = {{ for = 'i in 1..2', in = '1..3' }}\n[rules]\nstart = 'x == [1, 2]'\n\
             dot = {{ for = 'pair in dots', require = 'x[pair[1]] + 1 == x[pair[2]]', at = 'pair' }}\n{negative}"
        )
    };
    assert_eq!(rules(&result(&dots(""), &["--spare"]), "spare"), ["dot"]);
    let negative = "'no dot' = '[1, 2] not in dots -> x[1] + 1 != x[2]'";
    assert_eq!(result(&dots(negative), &["--spare"])["spare"], json!([]));
}

#[test]
fn a_kind_may_have_its_own_blank_and_its_own_checks() {
    let row = "given.clue = [1, -1, 3]\nfind.x = { for = 'i in 1..3', in = '1..3' }\n[rules]\nrises = 'x[1] < x[2] < x[3]'\n\
               'clue {i}' = { for = 'i in 1..3 if clue[i] >= 0', require = 'x[i] == clue[i]', at = 'clue[i]' }\n";
    let report = result(row, &["--spare"]);
    assert_eq!((&report["spare"][0]["write"], rules(&report, "spare_together").len()), (&json!(-1), 2));
    let even = format!("{row}[checks]\n'clues come in pairs' = 'count(c >= 0 for c in clue) % 2 == 0'");
    assert_eq!(result(&even, &["--spare"])["spare"], json!([]));
}

/// Enough clues for the look at those nearby, against the same puzzle written so that each takes a trial.
#[test]
fn the_fast_way_agrees_with_trials() {
    for seed in 0..2u64 {
        let value = |at: u64| (at * at * 7 + at * seed + at / 3) % 4;
        let steps: Vec<String> = (1..=70)
            .flat_map(|at| [[at, 0], [at, at - 1], [at, at / 2]])
            .filter(|[a, b]| *b == a - 1 || *a < 50 && (a * 5 + b + seed) % 7 == 0)
            .map(|[a, b]| format!("[{a}, {b}, {}]", (4 + value(a) - value(b)) % 4))
            .collect();
        let puzzle = |source: &str| {
            format!(
                "given.steps = [{}]\nfind.x = {{ for = 'i in 0..70', in = '0..3' }}\n[rules]\nstart = 'x[0] == 0'\n\
                 '{{s}}' = {{ for = 's in {source}', require = '(x[s[1]] - x[s[2]]) % 4 == s[3]', at = 's' }}",
                steps.join(", ")
            )
        };
        let [fast, slow] = ["steps", "steps ++ []"].map(|source| result(&puzzle(source), &["--spare"]));
        assert_eq!((&fast["spare"], &fast["spare_together"]), (&slow["spare"], &slow["spare_together"]));
        assert!((1..steps.len()).contains(&rules(&fast, "spare").len()), "{fast}");
    }
}
