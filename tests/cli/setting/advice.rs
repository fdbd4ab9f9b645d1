//! `--forced`, `--spare`, `--distinct` and `--watch`.

use super::{example, texts};
use crate::support::{Folder, result, solve};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn sudoku(clues: &str) -> String {
    format!("kind = 'sudoku'\ngiven.grid = '{clues}'")
}

#[test]
fn candidates_are_the_values_that_the_solutions_have() {
    let puzzle = sudoku("1.....3..4......");
    let (all, forced) = (result(&puzzle, &["--all"]), result(&puzzle, &["--forced"]));
    for (row, column) in (0..16).map(|at| (at / 4, at % 4)) {
        let solutions = all["solutions"].as_array().unwrap().iter();
        let values: BTreeSet<i64> = solutions.map(|it| it["grid"][row][column].as_i64().unwrap()).collect();
        let name = format!("digit[{}, {}]", row + 1, column + 1);
        let expected = if values.len() == 1 { json!([values.first(), null]) } else { json!([null, values]) };
        assert_eq!(json!([forced["forced"][&name], forced["candidates"][&name]]), expected, "{name}");
    }
    assert!(all["count"].as_u64() > Some(1) && forced["forced"].as_object().unwrap().len() > 3);
}

#[test]
fn long_ranges_helpers_and_objectives_have_candidates_too() {
    let puzzle = "[find]\nx = '1..500'\ny = '1..1000000'\n_h = '1..9'\n[rules]\nx = 'x == 100 * _h + 7'\ny = '5000 < 2 * y < 90000'\n";
    assert_eq!(
        result(puzzle, &["--forced"])["candidates"],
        json!({"x": [107, 207, 307, 407], "y": {"from": 2501, "to": 44999}})
    );
    let best = format!("{puzzle}[solve]\nmaximize = 'x'");
    assert_eq!(result(&best, &["--forced"])["forced"], json!({"x": 407}));
    assert_eq!(result(&best, &["--forced", "--any"])["forced"], json!({}));
    assert_eq!(solve("kind = 'queens'\ngiven.n = 3", &["--forced"]).status, 1);
    assert_eq!(solve("kind = 'river-crossing'", &["--forced"]).status, 2);
}

#[test]
fn spare_clues_are_those_without_which_it_stays_unique() {
    let clues = "13....3..4.3...2";
    let without = |places: &[usize]| -> String {
        clues.chars().enumerate().map(|(at, clue)| if places.contains(&at) { '.' } else { clue }).collect()
    };
    let is_unique = |clues: &str| result(&sudoku(clues), &["--unique"])["unique"] == true;
    let start = "given.grid = '".len() + 1;
    let places = |list: &Json| {
        Vec::from_iter(
            list.as_array().unwrap().iter().map(|it| it["column"].as_u64().unwrap() as usize - start),
        )
    };
    let spare = result(&sudoku(clues), &["--spare"]);
    let expected = (0..16).filter(|&at| &clues[at..=at] != "." && is_unique(&without(&[at])));
    assert_eq!(places(&spare["spare"]), Vec::from_iter(expected));
    assert!(!places(&spare["spare_together"]).is_empty());
    let fewest = result(&sudoku(&without(&places(&spare["spare_together"]))), &["--spare"]);
    assert_eq!((&fewest["unique"], &fewest["spare"]), (&json!(true), &json!([])));

    assert_eq!(solve(&sudoku("1..............."), &["--spare"]).status, 1);
    let zebra = example("language/zebra.toml").replace("[rules]\n", "[rules]\nextra = 'house.horse == 2'\n");
    assert!(texts(&result(&zebra, &["--spare"])["spare"], "rule").contains(&"extra"));
}

#[test]
fn distinct_counts_up_to_the_symmetries_that_the_clues_respect() {
    for (puzzle, count, symmetries) in [
        ("kind = 'queens'", 12, 8),
        ("kind = 'queens'\ngiven.n = 6", 1, 8),
        // Only the mirror in the diagonal keeps the corner where it is.
        ("kind = 'queens'\ngiven.fixed = [[1, 1]]", 2, 2),
        ("kind = 'tiling'\ngiven = { board = [3, 20], pieces = 'pentominoes' }", 2, 4),
    ] {
        let result = result(puzzle, &["--distinct"]);
        assert_eq!(json!([result["count"], result["symmetries"]]), json!([count, symmetries]), "{puzzle}");
    }
    assert_eq!(
        result("kind = 'queens'", &["--distinct", "--all"])["solutions"].as_array().unwrap().len(),
        12
    );
    assert_eq!(result("kind = 'queens'\ngiven.n = 6", &["--distinct", "--unique"])["unique"], true);
    assert_eq!(result("find.x = '1..3'", &["--distinct"])["errors"][0]["code"], "bad-option");
}

#[test]
fn two_solutions_that_look_alike_are_said_to() {
    let run = solve("find = { x = '1..2', y = '1..2' }\nrules.one = 'x == 1'\nshow.x = 'x'", &["--unique"]);
    assert!(run.out.contains("differ only in unknowns that are not shown"), "{}", run.out);
}

#[test]
fn watch_runs_again_when_the_puzzle_or_its_kind_is_saved() {
    let folder = Folder::new();
    folder.write("rules.toml", "kind = 'queens'").write("puzzle.toml", "kind = './rules.toml'\ngiven.n = 6");
    let mut command = folder.command(&["puzzle.toml", "--watch", "--count", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut after = |name: &str, text: &str| {
        folder.write(name, text);
        serde_json::from_str::<Json>(&lines.next().unwrap().unwrap()).unwrap()
    };
    let results = [
        after("unrelated.txt", "")["count"].take(),
        after("puzzle.toml", "kind = './rules.toml'\ngiven.n = ")["status"].take(),
        after("puzzle.toml", "kind = './rules.toml'\ngiven.n = 5")["count"].take(),
        after("rules.toml", "kind = 'queens'\nrules.corner = 'column[1] == 1'")["count"].take(),
    ];
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(json!(results), json!([4, "error", 10, 2]));
}

#[test]
fn rules_that_point_at_one_mark_are_one_clue() {
    let puzzle = "given.clue = [2]\nfind.x = '1..2'\n[rules]\n\
                  least = { for = 'i in keys(clue)', require = 'x >= clue[i]', at = 'clue[i]' }\n\
                  same = { for = 'i in keys(clue)', require = 'x == clue[i]', at = 'clue[i]' }";
    let found = result(puzzle, &["--spare"]);
    assert_eq!((&found["unique"], &found["spare"]), (&json!(true), &json!([])));
}

#[test]
fn a_distinct_grid_that_hides_part_of_the_solution_is_pointed_out() {
    let board = "solve.distinct = 'g'\n[find]\ng = { for = 'c in cells(2, 2)', in = 'bool' }\n";
    for (more, warnings) in [("", 0), ("k = '1..3'", 1)] {
        let found = result(&format!("{board}{more}"), &["--distinct"]);
        assert_eq!((&found["count"], texts(&found["warnings"], "code").len()), (&json!(6), warnings));
    }
}
