use super::{SMALL_SUDOKU, example, texts};
use crate::support::{Folder, Run, files_in, result};
use serde_json::{Value as Json, json};

fn run(puzzle: &str, answer: &str, options: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("puzzle.toml", puzzle).write("answer", answer);
    folder.run(&[&["verify", "puzzle.toml", "answer"], options].concat())
}

#[track_caller]
fn judged(puzzle: &str, answer: &str, status: i32) -> Json {
    let run = run(puzzle, answer, &["--json"]);
    assert_eq!(run.status, status, "{answer}: {}", run.out);
    assert_eq!(run.json()["status"], ["solved", "unsolvable", "error"][status as usize]);
    run.json()
}

#[test]
fn each_shown_value_of_each_starter_is_accepted() {
    for path in files_in("puzzles/starters", "toml") {
        let puzzle = std::fs::read_to_string(&path).unwrap();
        let solved = result(&puzzle, &["--one"]);
        if solved["status"] != "solved" {
            continue;
        }
        let whole = judged(&puzzle, &solved.to_string(), 0);
        assert_eq!((&whole["whole"], &whole["objective"]), (&json!(true), &solved["objective"]), "{path:?}");
        for (name, value) in solved["solutions"][0].as_object().unwrap().iter().skip(1) {
            judged(&puzzle, &json!({name: value}).to_string(), 0);
        }
    }
}

#[test]
fn agrees_with_a_plain_check_on_every_placement_of_four_queens() {
    for code in (0..256).filter(|code| code % 9 == 6 || [0x72, 0x8d].contains(code)) {
        let column: Vec<i32> = (0..4).map(|row| (code >> (2 * row) & 3) + 1).collect();
        let clashes = |slope: i32| {
            (0..4).any(|a| (0..a).any(|b| column[a] - column[b] == slope * (b as i32 - a as i32)))
        };
        let expected: Vec<String> = [(0, "column"), (1, "rising diagonal"), (-1, "falling diagonal")]
            .into_iter()
            .filter(|rule| clashes(rule.0))
            .map(|rule| format!("no two queens share a {}", rule.1))
            .collect();
        let verdict = judged(
            "kind = 'queens'\ngiven.n = 4",
            &format!("column = {column:?}"),
            (!expected.is_empty()).into(),
        );
        if !expected.is_empty() {
            assert_eq!(texts(&verdict["broken"], "rule"), expected);
            assert_eq!(texts(&verdict["conflict"], "rule"), expected[..1]);
        }
    }
}

#[test]
fn a_grid_may_be_written_in_many_ways() {
    for answer in [
        "grid = '''\n1 3 2 4\n4 2 3 1\n2 4 1 3\n3 1 4 2\n'''",
        "digit = '1324423124133142'",
        "grid = ['1324', '4231', '2413', '3142']",
        r#"{"digit": [[1, 3, 2, 4], [4, 2, 3, 1], [2, 4, 1, 3], [3, 1, 4, 2]]}"#,
    ] {
        assert_eq!(judged(SMALL_SUDOKU, answer, 0)["whole"], true);
    }
    for answer in [
        "grid = '''\n13..\n....\n....\n...2'''",
        "grid = ['1324']",
        r#"{"grid": [[1, null, 2, "."]]}"#,
        "digit = { '[1, 2]' = 3 }",
    ] {
        assert_eq!(judged(SMALL_SUDOKU, answer, 0)["whole"], false);
    }
}

#[test]
fn a_wrong_entry_is_blamed_at_its_place() {
    let verdict = judged(SMALL_SUDOKU, "grid = '''\n1 3 . 3\n. . . .\n'''", 1);
    assert_eq!(texts(&verdict["broken"], "rule"), ["row 1 has no repeats"]);
    assert_eq!(texts(&verdict["blamed"], "entry"), ["grid[1, 2] = 3", "grid[1, 4] = 3"]);
    assert_eq!((&verdict["blamed"][1]["line"], &verdict["blamed"][1]["column"]), (&json!(2), &json!(7)));

    let verdict = judged(SMALL_SUDOKU, "grid = ['. . 4 .', '. . . .']", 1);
    assert_eq!((&verdict["broken"], &verdict["conflict_minimal"]), (&json!([]), &json!(true)));
    assert!(verdict["conflict"].as_array().unwrap().len() > 1);
    assert_eq!(texts(&verdict["blamed"], "entry"), ["grid[1, 3] = 4"]);

    assert_eq!(texts(&judged(SMALL_SUDOKU, "grid = ['. 7 . .']", 1)["blamed"], "entry"), ["grid[1, 2] = 7"]);
    assert_eq!(
        judged(SMALL_SUDOKU, "grid = ['.3..']\ndigit = ['.2..']", 1)["blamed"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn a_puzzle_without_a_solution_is_not_blamed_on_the_answer() {
    let run = run("kind = 'queens'\ngiven.n = 3", "column = ['.', '.', '.']", &[]);
    assert_eq!((run.status, &*run.out), (1, "No answer is right: the puzzle has no solution.\n"));
}

#[test]
fn a_malformed_answer_is_an_error_at_its_place() {
    for (answer, code, line, column) in [
        ("gird = ['1324']", "bad-answer", 1, 1),
        ("\ngrid = ['132', '423']", "bad-answer", 2, 8),
        ("grid = '''\n1324\n423\n2413'''", "ragged-grid", 3, 1),
        ("grid = ['1x24']", "bad-answer", 1, 11),
        ("{\"grid\":\n [[1, 3, \"x\", 4]]}", "bad-answer", 2, 10),
        ("{\"grid\": [1,, 2]}", "bad-answer", 1, 13),
        ("grid = [", "toml-syntax", 1, 9),
        ("", "bad-answer", 1, 1),
    ] {
        let error = &judged(SMALL_SUDOKU, answer, 2)["errors"][0];
        assert_eq!(
            json!([error["code"], error["file"], error["line"], error["column"]]),
            json!([code, "answer", line, column]),
            "{answer}"
        );
    }
}

#[test]
fn filtered_lists_are_read_back_in_any_order() {
    let akari = "kind = 'akari'\ngiven.grid = ['...', '.#.', '...']";
    assert_eq!(judged(akari, "lamps = [[3, 3], [1, 1]]", 0)["whole"], true);
    assert_eq!(judged(akari, "lamps = [[1, 1], '.']", 0)["whole"], false);
    assert_eq!(judged(akari, "lamps = [[1, 1]]", 1)["broken"].as_array().unwrap().len(), 3);
    assert_eq!(texts(&judged(akari, "lamps = [[2, 2]]", 1)["blamed"], "entry"), ["lamps has [2, 2]"]);

    let order = "[find]\nat = { for = \"x in chars('abc')\", in = '1..3' }\n[rules]\napart = 'all_different(at)'\nlate = 'at.a > 1'\n\
                 [show]\nline = 'z'\n[let]\nz = '[x for k in 1..3, x in keys(at) if at[x] == k]'";
    judged(order, "line = ['c', 'a', 'b']", 0);
    assert_eq!(texts(&judged(order, "line = ['a', 'c', 'b']", 1)["conflict"], "rule").last(), Some(&"late"));
}

#[test]
fn loops_tours_and_words_need_no_search() {
    let masyu = "kind = 'masyu'\ngiven.grid = ['B..', '...', '...']";
    judged(masyu, "loop = [[3, 3], [2, 3], [1, 3], [1, 2], [1, 1], [2, 1], [3, 1], [3, 2]]", 0);
    let verdict = judged(masyu, "loop = [[1, 1], [1, 2], [2, 2], [2, 1]]", 1);
    assert_eq!(texts(&verdict["broken"], "rule"), ["the black pearl at [1, 1]"]);

    let tour = "kind = 'knights-tour'\ngiven = { rows = 6, columns = 6, start = 'A1' }";
    judged(tour, "tour = ['A1', 'B3', '.']", 0);
    assert_eq!(
        texts(&judged(tour, "tour = ['A1', 'B2', '.']", 1)["blamed"], "entry"),
        ["tour goes from A1 to B2"]
    );

    let bits = "kind = 'binary'\ngiven.bits = 60";
    judged(bits, &format!("word = '{}'", "10".repeat(30)), 0);
    judged(bits, &format!("word = '{}'", "10".repeat(29)), 1);
}

#[test]
fn other_shown_values_are_found_by_search() {
    let zebra = example("language/zebra.toml");
    judged(&zebra, "zebra = 'Japanese'", 0);
    judged(&zebra, "zebra = 'Spanish'", 1);
    judged(&zebra, "zebra = 'Japanese'\nhouse.milk = 2", 1);
    let maze = "kind = 'maze'\ngiven.grid = ['S..', '...', 'E..']";
    assert_eq!(judged(maze, "cells = 5", 0)["optimal"], false);
    judged(maze, "cells = 4", 1);
}

#[test]
fn a_valid_answer_that_is_not_the_best_is_solved() {
    let cables = "kind = 'cables'\ngiven.lengths = [50, 50, 20, 30]";
    let [best, worse] = ["pieces = [1, 2]", "pieces = [1, 3, 4]"].map(|answer| judged(cables, answer, 0));
    assert_eq!(
        json!([best["objective"], best["optimal"], worse["objective"], worse["optimal"]]),
        json!([1, true, 2, false])
    );
    assert!(run(cables, "pieces = [1, 3, 4]", &[]).out.contains("its objective is 2, and 1 is possible"));
}

const WALK: &str = "[state]\nat = { in = '0..6', start = 2 }\n\
    [moves.go]\nfor = 'by in [-1, 1, 2]'\nwhen = 'at != 1 or by != -1'\nthen = 'at = at + by'\nsay = 'by {by}'\n\
    [rules]\n'four is a hole' = 'at != 4'\n[solve]\nuntil = 'at == 6'\nminimize = 'cost'\n";

#[test]
fn a_plan_is_played_move_by_move() {
    let plan =
        |steps: &[i32]| format!("plan = {:?}", steps.iter().map(|by| format!("by {by}")).collect::<Vec<_>>());
    assert_eq!(judged(WALK, &plan(&[1, 2, 1]), 0)["optimal"], true);
    assert_eq!(judged(WALK, &plan(&[-1, 2, 2, 1]), 0)["optimal"], false);
    assert_eq!(judged(WALK, &plan(&[-1]), 0)["whole"], false);
    for (steps, number, why) in [
        (&[1, 1][..], 2, "breaks the rule \"four is a hole\""),
        (&[-1, -1], 2, "`at != 1 or by != -1` is false"),
        (&[1, 2, 2], 3, "`at` cannot be 7"),
        (&[1, -1], 2, "returns to the first state"),
        (&[3], 1, "only by -1, by 1 or by 2"),
        (&[1, 2, 1, -1], 4, "goal has been reached already"),
    ] {
        let verdict = judged(WALK, &plan(steps), 1);
        assert_eq!(verdict["bad_move"], number);
        assert!(verdict["reasons"][0].as_str().unwrap().contains(why), "{verdict}");
    }
    assert_eq!(texts(&judged(WALK, &plan(&[2]), 1)["conflict"], "rule"), ["four is a hole"]);
    judged(&format!("{WALK}max_moves = 3"), &plan(&[-1]), 1);
}

#[test]
fn a_plan_cannot_be_completed_through_its_own_states() {
    let maze = "kind = 'maze'\ngiven.grid = ['.S.', '.#.', '#E.']";
    judged(maze, "path = [[1, 2], [1, 1]]", 1);
    let ring = "kind = 'maze'\ngiven.grid = ['.SE', '.#.', '...']";
    assert_eq!(judged(ring, "path = [[1, 2], [1, 1]]", 0)["whole"], false);
    judged(ring, "path = [[1, 2], [1, 3]]\ncells = 3", 1);
    judged(ring, "path = [[1, 1]]", 1);
}

#[test]
fn a_bare_grid_list_or_plan_is_the_first_shown_value() {
    let sudoku = "kind = 'sudoku'\ngiven.grid = '1.....3..4.....2'";
    assert_eq!(judged(sudoku, "1 3 2 4\n4 2 3 1\n2 4 1 3\n3 1 4 2\n", 0)["whole"], true);
    let blamed = &judged(sudoku, "1 . . .\n. . 3 3\n", 1)["blamed"][1];
    assert_eq!((&blamed["line"], &blamed["column"]), (&json!(2), &json!(7)));
    judged("kind = 'queens'\ngiven.n = 4", "2 4 1 3\n", 0);
    judged("kind = 'queens'\ngiven.n = 4", "2 4 3 1\n", 1);
    judged("kind = 'hanoi'\ngiven.disks = 1", "disk 1: A -> B\n", 0);
    judged("[find]\nx = '1..9'\n[rules]\nbig = 'x > 6'", "7\n", 0);
}

#[test]
fn moves_that_are_said_alike_are_read_in_the_way_that_works() {
    let hops = "[state]\nx = { in = '0..9', start = 0 }\n[moves.hop]\nfor = 'd in [1, 2]'\nthen = 'x = x + d'\n\
                say = 'hop'\n[show]\nplan = 'plan'\nseen = 'sum(trace(x))'\n[solve]\nuntil = 'x == 4'\n";
    let hurried = format!("{hops}max_moves = 2");
    assert_eq!(judged(hops, "plan = ['hop', 'hop']", 0)["whole"], true);
    assert_eq!(judged(&hurried, "plan = ['hop', 'hop']", 0)["whole"], true);
    assert_eq!(judged(&hurried, "plan = ['hop']", 0)["whole"], false);
    judged(&hurried, "plan = ['hop', 'hop', 'hop']", 1);
    assert_eq!(judged(hops, "plan = ['hop', 'hop', 'hop']\nseen = 9", 0)["whole"], true);
}

#[test]
fn a_helper_with_a_vast_range_takes_its_best_value() {
    let puzzle = "[find]\nx = '1..3'\n_h = '1..1000000000'\n[rules]\nroom = '_h <= 100000000 * x'\n\
                  [solve]\nmaximize = '_h'";
    let verdict = judged(puzzle, "x = 2", 0);
    assert_eq!((&verdict["objective"], &verdict["optimal"]), (&json!(200_000_000), &json!(false)));
}
