//! `verify` with `--whole`, with counts and lists, and with several answers.

use super::json_lines;
use crate::support::Folder;

const QUEENS: &str = "kind = 'queens'\ngiven.n = 4\n";
const CABLES: &str = "kind = 'cables'\ngiven.lengths = [50, 20, 50, 30]\n";

/// The exit status and the `mark`.
fn marked(puzzle: &str, answer: &str, options: &[&str]) -> (i32, String) {
    let folder = Folder::new();
    folder.write("p.toml", puzzle).write("answer", answer);
    let run = folder.run(&[&["verify", "p.toml", "answer", "--json"], options].concat());
    (run.status, run.json()["mark"].as_str().unwrap().into())
}

#[test]
fn only_whole_fails_an_answer_that_is_blank_partial_or_not_the_best() {
    let maze = "kind = 'maze'\ngiven.grid = ['00', '00']\n";
    for (puzzle, answer, mark) in [
        (QUEENS, ". . . .", "blank"),
        (QUEENS, "2 4 . .", "partial"),
        (CABLES, "pieces = [1, 2, 4]", "not best"),
        (maze, "plan = ['go to [1, 2]']", "partial"),
    ] {
        assert_eq!(marked(puzzle, answer, &[]), (0, mark.into()), "{answer}");
        assert_eq!(marked(puzzle, answer, &["--whole"]), (1, mark.into()), "{answer}");
    }
    assert_eq!(marked(QUEENS, "\n", &["--whole"]), (1, "blank".into()));
    assert_eq!(marked(QUEENS, "2 4 1 3", &["--whole"]), (0, "right".into()));
    assert_eq!(marked(CABLES, "pieces = [1, 3]", &["--whole"]), (0, "right".into()));
}

#[test]
fn a_count_is_judged_in_each_of_its_forms() {
    let counted = format!("{QUEENS}solve.want = 'count'");
    let printed = Folder::new().write("p.toml", &counted).run(&["p.toml", "--json"]).out;
    for answer in ["count = 2", "{\"count\": 2}", "2 solutions in all.", &printed] {
        assert_eq!(marked(QUEENS, answer, &[]), (0, "right".into()), "{answer}");
    }
    assert_eq!(marked(QUEENS, "count = 3", &[]), (1, "wrong".into()));
    assert_eq!(marked(QUEENS, "2", &[]), (0, "partial".into()));
    assert_eq!(marked(QUEENS, "2", &["--count"]), (0, "right".into()));
    assert_eq!(marked(&counted, "3", &["--whole"]), (1, "wrong".into()));
    assert_eq!(marked(QUEENS, "2 4 1 3", &["--count"]), (2, "error".into()));
    let bits = "kind = 'binary'\ngiven.bits = 70";
    assert_eq!(marked(bits, "1,180,591,620,717,411,303,424", &["--count"]), (0, "right".into()));
}

#[test]
fn a_list_must_have_every_solution_once() {
    let listed = |options: &[&str]| {
        Folder::new().write("p.toml", QUEENS).run(&[&["p.toml", "--all"], options].concat()).out
    };
    let tables = "[[solutions]]\ncolumns = [2, 4, 1, 3]\n[[solutions]]\ncolumn = [3, 1, 4, 2]";
    for answer in ["3 1 4 2\n2 4 1 3", tables, &listed(&[]), &listed(&["--json"])] {
        assert_eq!(marked(QUEENS, answer, &["--all"]), (0, "right".into()), "{answer}");
    }
    for (answer, mark) in [
        ("3 1 4 2", "partial"),
        ("3 1 4 2\n3 1 4 2", "partial"),
        ("3 1 4 2\n2 4 . .", "partial"),
        ("3 1 4 2\n2 4 1 3\n3 1 4 2", "wrong"),
        ("3 1 4 2\n2 4 1 3\n1 2 3 4", "wrong"),
        ("1 2 3 4\n3 1 4 2\n2 4 1 3", "wrong"),
    ] {
        assert_eq!(marked(QUEENS, answer, &["--all"]), (1, mark.into()), "{answer}");
    }
    let all = format!("{QUEENS}solve.want = 'all'");
    assert_eq!(marked(&all, "3 1 4 2", &["--whole"]), (1, "partial".into()));
    assert_eq!(marked(&all, "3 1 4 2", &["--whole", "--one"]), (0, "right".into()));
    let with_worse = "[[solutions]]\npieces = [1, 3]\n[[solutions]]\npieces = [1, 2, 4]";
    assert_eq!(marked(CABLES, with_worse, &["--all"]), (1, "wrong".into()));
}

#[test]
fn a_folder_of_answers_gets_the_table_and_the_reports_of_a_batch() {
    let folder = Folder::new();
    folder.write("in/p.toml", QUEENS).write("in/ada.txt", "2 4 1 3").write("in/ben", "2 4 . .");
    assert_eq!(folder.run(&["verify", "in/p.toml", "in"]).status, 0);
    folder.write("in/cem.toml", "columns = [1, 3, 2, 4]");
    let run = folder.run(&["verify", "in/p.toml", "in", "--whole", "--report", "m.csv", "--report", "m.xml"]);
    assert!(run.status == 1 && run.out.ends_with("3 answers: 1 right, 1 partial, 1 wrong.\n"), "{}", run.out);
    assert!(run.out.contains("It breaks \"no two queens share a rising diagonal\""), "{}", run.out);
    let marks: Vec<String> =
        folder.read("m.csv").lines().map(|row| Vec::from_iter(row.split(',').take(3)).join(" ")).collect();
    assert_eq!(
        marks,
        ["file result passed", "in/ada.txt right true", "in/ben partial false", "in/cem.toml wrong false"]
    );
    assert!(folder.read("m.xml").contains(r#"tests="3" failures="2" errors="0""#));
    let results =
        json_lines(&folder.run(&["verify", "in/p.toml", "in/ben", "in/ada.txt", "gone.txt", "--json"]));
    let marks = Vec::from_iter(results.iter().map(|result| format!("{} {}", result["file"], result["mark"])));
    assert_eq!(marks, [r#""gone.txt" "error""#, r#""in/ada.txt" "right""#, r#""in/ben" "partial""#]);
}
