//! What the classic examples print for a person.

use super::example;
use crate::support::Folder;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn printed(name: &str) -> String {
    let run = example(&format!("classic/{name}"), &[]);
    assert_eq!((run.status, run.err.as_str()), (0, ""), "{name}");
    run.out
}

#[test]
fn placements_are_six_boards() {
    let boards = ["* *\n- -", "* -\n* -", "* -\n- *", "- *\n* -", "- *\n- *", "- -\n* *"];
    assert_eq!(printed("placements"), boards.join("\n\n") + "\n\n6 solutions in all.\n");
}

#[test]
fn queens_are_lines_of_0_and_1() {
    assert_eq!(printed("queens-4"), "0 0 1 0 1 0 0 0 0 0 0 1 0 1 0 0\n0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0\n");
    let eight = printed("queens-8");
    assert_eq!(eight.lines().count(), 92);
    assert!(eight.lines().is_sorted_by(|a, b| a < b));
    assert!(eight.lines().all(|line| line.len() == 127 && line.matches('1').count() == 8));
}

#[test]
fn words_and_numbers_end_with_their_total() {
    assert_eq!(printed("binary"), "000\n001\n010\n011\n100\n101\n110\n111\n8 solutions in all.\n");
    let even = "abcd\nadcb\nbadc\nbcda\ncbad\ncdab\ndabc\ndcba\n8 solutions in all.\n";
    assert_eq!(printed("permutations-even-sum"), even);
    assert!(printed("permutations").ends_with("dcab\ndcba\n24 solutions in all.\n"));
    assert_eq!(printed("polydivisible"), "381654729\n1 solution in all.\n");
    assert!(printed("polydivisible-4").contains("\n9872\n"));
    assert!(printed("arithmetic").contains("\n-1 -2 +3 *4\n"));
}

#[test]
fn a_tour_is_a_board_and_a_list_of_squares() {
    let out = printed("knights-tour");
    let tour = out.split_once("[ ").unwrap().1.split_once(" ]").unwrap().0;
    let rows: Vec<Vec<&str>> = out
        .lines()
        .filter(|line| line.contains('│'))
        .map(|line| line.split('│').map(str::trim).collect())
        .collect();
    assert!(tour.starts_with("H8 ") && tour.split(' ').count() == 64, "{out}");
    for (square, leap) in tour.split(' ').map(str::as_bytes).zip(1..) {
        assert_eq!(rows[usize::from(b'8' - square[1])][usize::from(square[0] - b'A') + 1], leap.to_string());
    }
}

#[test]
fn plans_are_numbered_and_the_last_line_says_what_was_proved() {
    for name in ["hanoi", "maze-shortest", "pawn-jumping", "river-crossing", "cables"] {
        insta::assert_snapshot!(name, printed(name));
    }
    assert!(printed("maze").ends_with("\nSolved.\n"));
    assert!(printed("tower").ends_with("\nSolved, with cost 14, proved the least.\n"));
}

#[test]
fn a_no_is_said_plainly() {
    let pawns = example("classic/pawn-jumping", &["--set", "max_moves=4"]);
    let tower = example("classic/tower-no-ladder", &[]);
    assert!(tower.err.contains("level 2 has a ladder"), "{}", tower.err);
    for run in [pawns, tower] {
        assert!(run.status == 1 && run.out.starts_with("No solution"), "{}", run.out);
    }
}

#[test]
fn endless_answers_start_at_once_and_stop_with_their_reader() {
    for (arguments, first) in [
        (&["hanoi", "--set", "disks=64"][..], "1. disk 1: A -> C"),
        (&["locked-domino", "--all"], "[["),
        (&["binary", "--set", "bits=60", "--threads", "1"], "0000"),
    ] {
        let folder = Folder::new();
        let mut child = folder.command(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(child.wait().unwrap().success());
        assert!(line.starts_with(first), "{line}");
    }
}

#[test]
fn unknowns_by_two_names_are_a_table() {
    let rota = |more: &str| {
        let find =
            format!("works = {{ for = 'who in staff, day in days{more}', in = '[len(who) == len(day)]' }}");
        crate::support::solve(
            &format!("[given]\nstaff = ['Ann', 'Zoë B']\ndays = ['Mon', 'Tues']\n[find]\n{find}"),
            &[],
        )
        .out
    };
    assert_eq!(rota(""), "works:\n         Mon  Tues\n  Ann    #    .\n  Zoë B  .    .\n\nSolved.\n");
    assert!(rota(" if len(who) != len(day)").starts_with("works:\n  [Ann, Tues]: false\n"));
}
