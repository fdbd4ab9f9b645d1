//! What explanations say, and that a kind's own terms are reasoned about soundly.

use super::explain::{explained, run, steps};
use super::{SMALL_SUDOKU, example, texts};
use crate::support::{Folder, files_in, project};
use serde_json::Value as Json;
use std::collections::BTreeMap;

fn list<'a>(step: &'a Json, key: &str) -> &'a [Json] {
    step[key].as_array().map_or(&[], Vec::as_slice)
}

/// Each step and all that are inside it.
fn with_inner(steps: &[Json]) -> Vec<&Json> {
    let inner = |step| ["chain", "alike"].into_iter().flat_map(move |key| with_inner(list(step, key)));
    steps.iter().flat_map(|step| [step].into_iter().chain(inner(step))).collect()
}

#[test]
fn no_pencil_kind_is_explained_in_code() {
    let mut worded = 0;
    for path in files_in("puzzles/kinds", "toml") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let kind = std::fs::read_to_string(&path).unwrap();
        let has_words = kind.contains("\n[words") || kind.contains("\n[techniques");
        assert!(has_words || !project("puzzles/pencil").join(name).exists(), "{name}");
        if !has_words {
            continue;
        }
        worded += 1;
        let printed = run(&example(&format!("starters/{name}")), "", &["--brief"]);
        assert_eq!((printed.status, &*printed.err), (0, ""), "{name}");
        let told = printed.out.split("\n\n").filter(|passage| passage.starts_with("Step "));
        for passage in told {
            let has_code = passage.contains(['[', '_', '=', '{', '\u{e000}']) || passage.contains("true");
            assert!(
                !has_code && !passage.contains(" 1 bridges") && !passage.contains(" 1 cells"),
                "{name}: {passage}"
            );
        }
    }
    assert!(worded >= 30, "{worded}");
}

/// No step supposes a value in a cell that an earlier step has filled, and none uses what no step has found.
#[test]
fn each_step_agrees_with_those_before_it() {
    for name in ["pencil/sudoku.toml", "pencil/masyu.toml", "pencil/nurikabe.toml", "pencil/tents.toml"] {
        let result = explained(&example(name));
        let mut settled = BTreeMap::new();
        for step in steps(&result) {
            for inner in with_inner(std::slice::from_ref(step)) {
                for fact in list(inner, "conclusions").iter().chain(inner.get("suppose")) {
                    assert!(!settled.contains_key(&fact["subject"].to_string()), "{name}: {fact} in {step}");
                }
            }
            for fact in
                list(step, "known").iter().filter(|fact| fact["if"].is_null() && !fact["is"].is_null())
            {
                assert_eq!(settled.get(&fact["subject"].to_string()), Some(&&fact["is"]), "{name}: {step}");
            }
            for fact in list(step, "conclusions").iter().filter(|fact| fact["if"].is_null()) {
                settled.extend(fact.get("is").map(|value| (fact["subject"].to_string(), value)));
            }
        }
    }
}

/// Holds each step to every way of colouring a small board, by the rules that it names alone.
fn check_by_brute_force(
    result: &Json,
    cells: u32,
    keeps: impl Fn(&str, u32) -> bool,
    holds: impl Fn(&Json, u32) -> bool,
) {
    let mut keepers = BTreeMap::<&str, Vec<bool>>::new();
    for step in with_inner(steps(result)).into_iter().filter(|step| step["technique"] != "choice") {
        let mut boards: Vec<u32> = (0..1 << cells).collect();
        for rule in list(step, "rules").iter().filter_map(Json::as_str) {
            let kept =
                keepers.entry(rule).or_insert_with(|| (0..1 << cells).map(|it| keeps(rule, it)).collect());
            boards.retain(|&board| kept[board as usize]);
        }
        for fact in list(step, "known") {
            boards.retain(|&board| holds(fact, board));
        }
        let conclusions = list(step, "conclusions");
        assert!(!conclusions.is_empty() || boards.is_empty(), "no rule breaks in {step}");
        for fact in conclusions.iter().filter(|fact| fact["if"].is_null()) {
            assert!(boards.iter().all(|&board| holds(fact, board)), "{fact} does not follow in {step}");
        }
    }
}

/// The cells of a board of 3 by 4, one to a bit.
fn is_set(board: u32, row: i64, column: i64) -> bool {
    (1..=3).contains(&row) && (1..=4).contains(&column) && board >> ((row - 1) * 4 + column - 1) & 1 == 1
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

/// Whether the cells that pass a test are in one piece, on the board and the ring round it.
fn is_one_piece(test: impl Fn(i64, i64) -> bool) -> bool {
    let mut left: Vec<(i64, i64)> = (0..30).map(|at| (at / 6, at % 6)).filter(|&(r, c)| test(r, c)).collect();
    let mut pending = Vec::from_iter(left.pop());
    let has_cells = !pending.is_empty();
    while let Some((row, column)) = pending.pop() {
        pending.extend(left.extract_if(.., |&mut (r, c)| (r - row).abs() + (c - column).abs() == 1));
    }
    has_cells && left.is_empty()
}

#[test]
fn steps_about_lines_are_sound() {
    for grid in [["3..3", ".1..", "2.2."], [".2.2", "3..1", "..3."], ["22..", "..12", "3..."]] {
        let result = explained(&format!("kind = 'slitherlink'\ngiven.grid = {grid:?}"));
        let keeps = |rule: &str, board| match numbers(rule)[..] {
            [row, column] => {
                let is_line =
                    |(r, c): &&(i64, i64)| is_set(board, row + r, column + c) != is_set(board, row, column);
                let clue = grid[row as usize - 1].as_bytes()[column as usize - 1] - b'0';
                [(0, 1), (1, 0), (0, -1), (-1, 0)].iter().filter(is_line).count() == usize::from(clue)
            }
            _ => is_one_piece(|r, c| is_set(board, r, c)) && is_one_piece(|r, c| !is_set(board, r, c)),
        };
        let holds = |fact: &Json, board| {
            let ends = numbers(&fact["cells"].to_string());
            fact["is"] == (is_set(board, ends[0], ends[1]) != is_set(board, ends[2], ends[3]))
        };
        assert!(steps(&result).len() > 3, "{result}");
        check_by_brute_force(&result, 12, keeps, holds);
    }
}

const DOMINOES: &str = r#"
[let]
_places = "[[cell, cell + (0, 1)] for cell in cells(3, 3)]"
[find]
shaded = { for = "cell in cells(3, 4)", in = "bool" }
_put = { for = "k in keys(_places)", in = "bool" }
[rules]
"row {r} has one domino" = { for = "r in 1..3", require = [
  "count(_put[k] for k in 3 * r - 2..3 * r) == 1",
  "all(shaded[r, c] == any(_put[k] for k in keys(_places) if (r, c) in _places[k]) for c in 1..4)",
] }
"column {c} has {n} shaded cells" = { for = "(c, n) in [(1, 1), (2, 2), (4, 1)]", require = "count(columns(shaded)[c]) == n" }
"{cell} is free" = { for = "cell in [(1, 3), (2, 4)]", require = "not shaded[cell]" }
"#;

#[test]
fn helpers_are_folded_into_sound_steps_and_never_named() {
    let result = explained(DOMINOES);
    let keeps = |rule: &str, board: u32| match (&rule[..3], &numbers(rule)[..]) {
        ("row", &[row]) => [3, 6, 12].contains(&(board >> (4 * row - 4) & 15)),
        ("col", &[column, count]) => {
            (1..=3).filter(|&row| is_set(board, row, column)).count() as i64 == count
        }
        (_, cell) => !is_set(board, cell[0], cell[1]),
    };
    let holds = |fact: &Json, board| {
        let cell = numbers(fact["subject"].as_str().unwrap());
        fact["is"] == is_set(board, cell[0], cell[1])
    };
    check_by_brute_force(&result, 12, keeps, holds);
    let printed = run(DOMINOES, "", &[]).out;
    assert!(!printed.contains("put") && !result["steps"].to_string().contains("put"), "{printed}");
    assert!(
        printed.contains("r1c3 and r2c4 are not shaded") && printed.contains("has 1 shaded cell\""),
        "{printed}"
    );
}

const PIECES: &str = r#"
[given]
rooms = ["AAABBB","AAABBB","CCCCBD","CEEEDD","CEEEDD","CCEEDD"]
[let]
g = "grid(rooms)"
_shapes = "{'L': [(1,1),(2,1),(3,1),(3,2)], 'I': [(1,1),(2,1),(3,1),(4,1)], 'T': [(1,1),(1,2),(1,3),(2,2)], 'S': [(1,2),(1,3),(2,1),(2,2)]}"
_p = "[(g[r[1]], s, p) for r in regions(g), s in keys(_shapes), p in placements(r, _shapes[s])]"
[find]
shaded = { for = "cell in cells(g)", in = "bool" }
_put = { for = "k in keys(_p)", in = "bool" }
[rules]
"room {r} has one piece" = { for = "r in unique(g)", require = "count(_put[k] for k in keys(_p) if _p[k][1] == r) == 1" }
"{cell} is shaded if a piece covers it" = { for = "cell in cells(g)", require = "shaded[cell] == any(_put[k] for k in keys(_p) if cell in _p[k][3])" }
"no pool at {c}" = { for = "c in cells(5,5)", require = "not all(shaded[c+d] for d in [(0,0),(0,1),(1,0),(1,1)])" }
"no twins meet at {a} and {b}" = { for = "(a,b) in edges(g) if g[a] != g[b]", require = "all(not (any(_put[k] for k in keys(_p) if a in _p[k][3] and _p[k][2]==s) and any(_put[k] for k in keys(_p) if b in _p[k][3] and _p[k][2]==s)) for s in keys(_shapes))" }
connected = "connected(shaded)"
"#;

/// Seeing that a piece cannot lie somewhere is a supposition about a helper.
#[test]
fn ways_to_place_a_piece_are_ruled_out_without_a_search() {
    let result = explained(PIECES);
    assert_eq!(result["status"], "solved", "{result}");
    assert!(
        !texts(&result["steps"], "technique").contains(&"search")
            && !result["steps"].to_string().contains("put")
    );
}

#[test]
fn a_line_of_a_nonogram_is_one_step() {
    let result =
        explained(&format!("kind = 'nonogram'\ngiven.rows = [[14]]\ngiven.columns = {:?}", ["?"; 15]));
    assert_eq!(list(&steps(&result)[0], "conclusions").len(), 13);
    assert!(steps(&result)[0]["text"].as_str().unwrap().starts_with("r1c2 to r1c14 are inked: "));
}

#[test]
fn what_has_only_one_value_is_a_step_with_a_reason() {
    let puzzle = "[find]\nsea = { for = 'cell in cells(1, 3)', in = '[true] if cell[2] < 3 else [false, true]' }\n\
                  [rules]\nland = 'not all(sea)'\n[words]\nsea = { as = 'shade', fixed = 'no island gets to [it|them]' }";
    let expected = ["r1c1 and r1c2 are shaded: no island gets to them", "r1c3 is unshaded, by \"land\""];
    assert_eq!(texts(&explained(puzzle)["steps"], "text"), expected);
    assert_eq!(texts(&run(puzzle, "", &["--hint", "--json"]).json()["steps"], "text"), expected[..1]);
}

#[test]
fn a_hint_is_short_however_far_off_the_next_value_is() {
    let clues = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
    let answer = "digit = { '[8, 3]' = 1 }";
    let hint = run(&format!("kind = 'sudoku'\ngiven.grid = '{clues}'"), answer, &["--hint", "--brief"]);
    assert!(hint.out.starts_with("Hint: r") && hint.out.lines().count() <= 20, "{}", hint.out);
}

#[test]
fn a_hint_for_an_answer_can_be_written_into_it() {
    let puzzle = "kind = 'slitherlink'\ngiven.grid = ['3..3', '.1..', '2.2.']";
    assert!(run(puzzle, "", &["--hint"]).out.contains("line"));
    let mut answer = "inside.'[1, 1]' = 1\n".to_string();
    for _ in 0..12 {
        let result = run(puzzle, &answer, &["--hint", "--json"]).json();
        let Some(step) = steps(&result).first() else { return };
        let found =
            list(step, "conclusions").iter().filter_map(|it| Some((it["subject"].as_str()?, &it["is"])));
        let lines =
            found.map(|(subject, is)| format!("inside.'{}' = {}\n", &subject[6..], u8::from(is == true)));
        answer.extend(lines.collect::<std::collections::BTreeSet<_>>());
    }
    panic!("the hints do not come to an end: {answer}");
}

#[test]
fn a_puzzle_without_a_solution_is_followed_to_its_clash() {
    let printed = run("kind = 'sudoku'\ngiven.grid = '12....3....3....'", "", &[]);
    assert_eq!(printed.status, 1);
    assert!(printed.out.contains(" left") && printed.out.contains("[3]"), "{}", printed.out);
}

#[test]
fn a_file_can_reword_its_kind() {
    let own = "[words]\ndigit = { is = '{it} holds a {value}' }\n\
               [techniques]\nslot = { tactic = 'last place', because = 'only it fits {unit}' }";
    let hint = run(&format!("{SMALL_SUDOKU}{own}"), "", &["--hint", "--brief"]).out;
    assert!(
        hint.contains(" holds a ") && hint.contains(": only it fits ") && hint.ends_with("(slot)\n"),
        "{hint}"
    );
}

#[test]
fn slips_in_the_words_are_reported_at_their_place() {
    for (table, complaint) in [
        ("[words]\ndigti = 'number'", "digit"),
        ("[words]\ndigit = 'nmuber'", "did you mean \"number\"?"),
        ("[words]\ndigit = { yse = 'a' }", "`yse` is not a key"),
        ("[techniques]\na = { rule = 'rwo' }", "no rule of this file"),
        ("[techniques]\na = { tactic = 'last place', because = '{digit[1, 2]}' }", "puzzle.toml:10"),
    ] {
        let folder = Folder::new();
        folder.write("puzzle.toml", format!("{SMALL_SUDOKU}{table}"));
        let printed = folder.run(&["explain", "puzzle.toml"]);
        assert!(printed.status == 2 && printed.err.contains(complaint), "{table}: {}", printed.err);
    }
}
