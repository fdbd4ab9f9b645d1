//! `verify` takes whatever `solve` prints, and the ways in which a person types it.

use crate::support::{Folder, Run, files_in, gordian, solve};
use serde_json::{Value as Json, json};

fn verified(puzzle: &str, answer: &str) -> Run {
    Folder::new().write("puzzle.toml", puzzle).write("answer", answer).run(&[
        "verify",
        "puzzle.toml",
        "answer",
        "--json",
    ])
}

#[track_caller]
fn whole(puzzle: &str, answer: &str) -> Json {
    let run = verified(puzzle, answer);
    assert_eq!((run.status, &run.json()["whole"]), (0, &json!(true)), "{answer}: {}", run.out);
    run.json()
}

#[track_caller]
fn wrong(puzzle: &str, answer: &str) -> Json {
    let run = verified(puzzle, answer);
    assert_eq!(run.status, 1, "{answer}: {}", run.out);
    run.json()
}

fn takes_what_solve_prints(folder: &str) {
    for path in files_in(&format!("puzzles/{folder}"), "toml") {
        let file = path.to_str().unwrap();
        let solved = gordian(&["solve", file, "--one", "--json"]).json();
        let Some(shown) = solved["solutions"][0].as_object() else { continue };
        let options = shown.keys().map(|name| vec!["--show", name]).chain([vec![]]);
        for (at, options) in options.enumerate() {
            let printed = gordian(&[&["solve", file, "--one"], &options[..]].concat()).out;
            let run = Folder::new().write("answer", &printed).run(&["verify", file, "answer", "--json"]);
            assert_eq!(run.status, 0, "{file} {options:?}: {}", run.out);
            // One shown value, such as who owns the zebra, need not tell the whole solution. Nor does the shading
            // of a puzzle that has a loop too.
            let has_two_halves = shown.contains_key("shaded") && shown.contains_key("loop");
            let may_be_partial = !options.is_empty() && (at > 0 || folder == "language" || has_two_halves);
            assert!(run.json()["whole"] == true || may_be_partial, "{file} {options:?}: {}", run.out);
        }
    }
}

#[test]
fn starters_take_what_solve_prints() {
    takes_what_solve_prints("starters");
}

#[test]
fn examples_take_what_solve_prints() {
    for folder in ["classic", "language", "logic", "pencil"] {
        takes_what_solve_prints(folder);
    }
}

#[test]
fn each_of_several_solutions_is_judged() {
    let queens = "kind = 'queens'\ngiven.n = 5";
    for options in [&["--all"][..], &["--all", "--show", "columns"]] {
        assert_eq!(whole(queens, &solve(queens, options).out)["right_answers"], 10);
    }
    assert_eq!(whole(queens, &solve(queens, &["--unique"]).out)["right_answers"], 2);
    assert_eq!(wrong(queens, "1 3 5 2 4\n1 2 3 4 5\n")["right_answers"], 1);
    assert_eq!(verified(queens, &solve(queens, &["--count"]).out).status, 0);
    wrong(queens, "9 solutions in all.\n");
}

#[test]
fn a_picture_of_another_answer_is_wrong() {
    let shikaku = |grid: &str| format!("kind = 'shikaku'\ngiven.grid = {grid}");
    let other = solve(&shikaku("['2 2', '. .']"), &[]).out;
    wrong(&shikaku("['2 .', '2 .']"), &other);
    let sudoku = "kind = 'sudoku'\ngiven.grid = '1.....3..4.....2'";
    assert_ne!(wrong(sudoku, &solve(sudoku, &[]).out.replacen('3', "4", 1))["broken"], json!([]));
}

#[test]
fn answers_may_be_typed_in_many_ways() {
    let cases: [(&str, &[&str]); 8] = [
        (
            "kind = 'queens'\ngiven.n = 4",
            &["2, 4, 1, 3,", "[2,4,1,3]", "2413", "2\n4\n1\n3\n", "columns: 2 4 1 3"],
        ),
        (
            "kind = 'sudoku'\ngiven.grid = '1.....3..4.....2'",
            &["1,3,2,4,\n4,2,3,1,\n2,4,1,3,\n3,1,4,2,\n", "[[1,3,2,4],[4,2,3,1],[2,4,1,3],[3,1,4,2]]"],
        ),
        (
            "kind = 'akari'\ngiven.grid = ['...', '.#.', '...']",
            &["(1, 1), (3, 3),", "1,1 3,3", "1 1\n3 3", "[[1,1],[3,3]]"],
        ),
        (
            "kind = 'arithmetic'\ngiven = { n = 4, result = 0 }",
            &["-1 -2 +3 * 4", "-1-2+3*4", "- 1, - 2, + 3, * 4,"],
        ),
        ("kind = 'cryptarithm'\ngiven.equation = 'TO + GO = OUT'", &["21+81=102", "T: 2, O: 1, G: 8, U: 0"]),
        (
            "kind = 'sliding-tiles'\ngiven.grid = ['1 2 3', '4 5 6', '0 7 8']",
            &["7 8", "7,\n8,", "[7, 8]", "1. 7\n2. 8"],
        ),
        ("kind = 'hanoi'\ngiven.disks = 1", &["disk 1:A->B"]),
        (
            "find.x = { for = 'i in 1..2', in = ['New York', 'York'] }\nrules.apart = 'x[1] != x[2]'",
            &["York New York", "New York, York"],
        ),
    ];
    for (puzzle, answers) in cases {
        for answer in answers {
            whole(puzzle, answer);
        }
    }
    // An empty field is a gap, and does not move the later items up.
    assert_eq!(verified("kind = 'queens'\ngiven.n = 4", "2,,1,3").json()["whole"], false);
    wrong("kind = 'arithmetic'\ngiven = { n = 4, result = 0 }", "-1 -2 +3 + 4");
}

#[test]
fn a_tour_is_whole_and_a_bad_leap_is_named() {
    let tour = "kind = 'knights-tour'\ngiven = { rows = 3, columns = 4, start = 'A1' }";
    whole(tour, &solve(tour, &["--show", "tour"]).out.to_lowercase());
    assert_eq!(whole(tour, &solve(tour, &["--show", "path"]).out)["read_as"], "path");
    assert_eq!(
        wrong(tour, "A1 B3 B1")["broken"][0]["rule"],
        "there is no step from B3 to B1, only to D2 or C1"
    );
    assert_eq!(wrong(tour, "A1 B3 A1")["broken"][0]["rule"], "tour visits no place twice");
}

#[test]
fn colours_are_counted_whatever_they_are_called() {
    let map = "kind = 'map-coloring'\ngiven.adjacency = ['0110', '1011', '1101', '0110']\n";
    for colours in ["2 3 4 2", "7 1 9 7", "red green blue red"] {
        let verdict = whole(map, colours);
        assert_eq!((&verdict["objective"], &verdict["optimal"]), (&json!(3), &json!(true)));
    }
    assert_eq!(whole(map, "1 2 3 4")["optimal"], false);
    wrong(map, "2 2 4 3");
    // A rule about one colour makes the numbers matter.
    wrong(&format!("{map}rules.first = 'color[1] == 1'"), "2 3 4 2");
}
