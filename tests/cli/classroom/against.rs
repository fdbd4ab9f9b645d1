//! `--against`, on the files that a class would hand in.

use super::{DIAGONALS, DIFFERENT_COLUMNS, json_lines, queens_with};
use crate::support::{Folder, Run, files_in, project};
use serde_json::Value as Json;

const OWN_BOARD: &str = r#"
[given]
n = 8
[find]
on = { for = "r in 1..n, c in 1..n", in = "bool" }
[rules]
lines = "all(count(line) == 1 for line in rows(on) ++ columns(on))"
diagonals = "all(count(on[r, c] for (r, c) in keys(on) if r + s * c == d) <= 1 for s in [-1, 1], d in -n..2 * n)"
[show]
columns = "[sum(c for c in 1..n if on[r, c]) for r in 1..n]"
"#;

/// Each student's name, file, and `matches` or else the kind of the witness and its rule.
fn students() -> Vec<(&'static str, String, &'static str)> {
    let right = queens_with(&[DIFFERENT_COLUMNS, DIAGONALS]);
    let with = |rule: &str| queens_with(&[DIFFERENT_COLUMNS, DIAGONALS, rule]);
    let helped = queens_with(&[
        "tied = 'all(_up[i] == q[i] + i and _down[i] == q[i] - i for i in 1..n)'",
        "apart = 'all_different(q) and all_different(_up) and all_different(_down)'",
    ]);
    let helpers =
        "_up = { for = 'i in 1..n', in = '2..2 * n' }\n_down = { for = 'i in 1..n', in = '-n..n' }\n[rules]";
    let rising = "rising = 'all_different(q[i] + i for i in 1..n)'";
    vec![
        ("ada", right.clone(), "matches"),
        ("ben", "kind = 'queens'".into(), "matches"),
        (
            "cem",
            right.replace("in = '1..n'", "in = '0..n - 1'").replace("= 'q'", "= '[c + 1 for c in q]'"),
            "matches",
        ),
        ("dee", helped.replace("[rules]", helpers), "matches"),
        ("eva", OWN_BOARD.into(), "matches"),
        (
            "fay",
            OWN_BOARD.replace(
                "[sum(c for c in 1..n if on[r, c]) for r in 1..n]",
                "[c for (r, c) in keys(on) if on[r, c]]",
            ),
            "matches",
        ),
        (
            "gil",
            right
                .replace("[show]\ncolumns = 'q'", "")
                .replace("q[", "column[")
                .replace("(q)", "(column)")
                .replace("q =", "column ="),
            "matches",
        ),
        ("hal", with("some = 'q[_k] == 1'").replace("[rules]", "_k = '1..n'\n[rules]"), "matches"),
        ("ida", queens_with(&[DIFFERENT_COLUMNS, rising]), "allowed no two queens share a falling diagonal"),
        ("jon", queens_with(&[DIAGONALS]), "allowed no two queens share a column"),
        (
            "kim",
            right.replace("j in i + 1..n", "j in i + 1..n if j - i < n - 1"),
            "allowed no two queens share a",
        ),
        ("lou", with("'break symmetry' = 'q[1] < q[n]'"), "forbidden break symmetry"),
        ("max", with("'not the corner' = 'q[1] != 1'"), "forbidden not the corner"),
        ("ned", right.replace("in = '1..n'", "in = '0..n - 1'"), "allowed every unknown has one value"),
        ("oda", right.replace("in = '1..n'", "in = '1..n - 1'"), "forbidden every unknown has one value"),
        ("pia", right.replace("j in i + 1..n", "j in i..n"), "forbidden diagonals"),
        ("quy", right.replace("n = 8", "n = 6"), "allowed every unknown has one value"),
        ("ray", right.replace("columns = 'q'", "answer = 'q'"), "missing"),
        ("sam", right.clone() + "[solve]\nminimize = 'q[1]'", "optimum"),
        ("tia", right.replace("abs(", "abs(("), "error"),
    ]
}

pub fn class() -> Folder {
    let folder = Folder::new();
    folder.write("key.toml", "kind = 'queens'").write("class/tom.toml.txt", "kind = 'queens'");
    for (name, text, _) in students() {
        folder.write(&format!("class/{name}.toml"), text);
    }
    folder
}

fn outcome(result: &Json) -> String {
    let word = |key: &str| result["witness"][key].as_str().unwrap_or_default().to_string();
    if result["matches"] == true { "matches".into() } else { word("kind") + " " + &word("rule") }
}

fn against(student: &str, key: &str, options: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("mine.toml", student).write("key.toml", key);
    folder.run(&[&["mine.toml", "--against", "key.toml", "--json"], options].concat())
}

#[test]
fn each_of_twenty_students_gets_the_right_mark_and_reason() {
    let folder = class();
    let run = folder.run(&["batch", "class", "--against", "key.toml", "--json", "--report", "marks.csv"]);
    let results = json_lines(&run);
    assert_eq!((run.status, results.len()), (2, 20));
    for ((name, _, wanted), result) in students().iter().zip(&results) {
        assert!(outcome(result).starts_with(wanted), "{name}: {result}");
    }
    assert_eq!(run.err, "Passed over 1 file, not taken for a puzzle:\n  class/tom.toml.txt\n");
    assert!(folder.read("marks.csv").lines().next().unwrap().ends_with(",solution,result,matches,witness"));
    let status = |names: &[&str]| folder.run(&[&["batch", "--against", "key.toml"], names].concat()).status;
    assert_eq!((status(&["class/ada.toml"]), status(&["class/ada.toml", "class/max.toml"])), (0, 1));
}

#[test]
fn a_match_is_proved_where_the_solutions_are_far_too_many_to_list() {
    for (name, text, _) in
        students().iter().filter(|(name, ..)| ["ada", "cem", "dee", "eva", "hal"].contains(name))
    {
        let size = if *name == "eva" { "n=10" } else { "n=22" };
        assert_eq!(against(text, "kind = 'queens'", &["--set", size]).json()["matches"], true, "{name}");
    }
    let bits = "[find]\nb = { for = 'i in 1..60', in = '0..1' }\n[show]\nword = \"join(b, '')\"\n";
    let key = "kind = 'binary'\ngiven.bits = 60";
    assert_eq!(against(bits, key, &[]).json()["matches"], true);
    assert_eq!(
        against(&bits.replace("join(b, '')", "join([f'{it}' for it in b], '') ++ ''"), key, &[]).json()["matches"],
        true
    );
    let but_one = against(&format!("{bits}[rules]\nsome = 'sum(b) < 60'"), key, &[]).json();
    assert_eq!(
        (outcome(&but_one), &but_one["witness"]["solution"]["word"]),
        ("forbidden some".into(), &"1".repeat(60).into())
    );
    let open = format!("kind = 'maze'\ngiven.grid = '''\n{}'''", "0000000000\n".repeat(10));
    let harmless = format!("{open}\n[rules]\ninside = 'at in cells(grid)'");
    assert_eq!(against(&harmless, &open, &[]).json()["matches"], true);
    let fenced = against(&format!("{open}\n[rules]\nfence = 'at != (5, 6)'"), &open, &[]).json();
    assert_eq!(outcome(&fenced), "forbidden fence");
}

#[test]
fn equal_counts_are_not_enough() {
    let [low, high] =
        ["x < y", "x > y"].map(|rule| format!("[find]\nx = '1..9'\ny = '1..9'\n[rules]\norder = '{rule}'"));
    let run = against(&low, &high, &["--count"]);
    assert_eq!(
        (run.status, &run.json()["count"], outcome(&run.json())),
        (1, &36.into(), "allowed order".into())
    );
}

#[test]
fn another_size_catches_a_copied_answer() {
    let copied = queens_with(&["copied = 'q in [[2, 4, 1, 3], [3, 1, 4, 2]]'"]).replace("n = 8", "n = 4");
    let key = "kind = 'queens'\ngiven.n = 4";
    assert_eq!(against(&copied, key, &[]).status, 0);
    let run = against(&copied, key, &["--set", "n=5"]);
    assert_eq!((run.status, outcome(&run.json())), (1, "forbidden copied".into()));
}

#[test]
fn a_value_that_is_not_shown_may_not_differ_unseen() {
    let key = "[find]\nx = '1..3'\ny = '1..3'\n[rules]\nsame = 'x == y'";
    let result = against("[find]\nx = '1..3'", key, &[]).json();
    assert_eq!(
        (&result["matches"], result["witness"]["missing"].to_string()),
        (&false.into(), r#"["y"]"#.into())
    );
}

#[test]
fn a_comparison_that_was_stopped_is_neither_a_match_nor_a_mismatch() {
    let bits =
        |word: &str| format!("[find]\nb = {{ for = 'i in 1..40', in = '0..1' }}\n[show]\nword = \"{word}\"");
    let folder = Folder::new();
    folder.write("key.toml", bits("join(b, '')")).write("class/a.toml", bits("upper(join(b, ''))"));
    let limited = ["--against", "key.toml", "--time-limit", "300ms", "--json"];
    for command in [["solve", "class/a.toml"], ["batch", "class"]] {
        let run = folder.run(&[&command[..], &limited].concat());
        let result = run.json();
        assert_eq!(
            (run.status, result.get("matches"), &result["status"]),
            (3, Some(&Json::Null), &"stopped".into())
        );
    }
}

#[test]
fn a_changed_key_is_not_resumed_and_a_faulty_one_is_refused() {
    let folder = Folder::new();
    folder.write("class/a.toml", "[find]\nx = '1..3'");
    let arguments = ["batch", "class", "--against", "key.toml", "--out", "out.jsonl", "--resume"];
    let with_key = |key: &str| folder.write("key.toml", key).run(&arguments);
    assert_eq!(with_key("[find]\nx = '1..3'").status, 0);
    assert_eq!(with_key("[find]\nx = '1..2'").status, 1);
    let resumed = with_key("[find]\nx = '1..2'");
    assert!(resumed.status == 1 && resumed.out.contains("differs"), "{}", resumed.out);
    let faulty = with_key("[find]\nx = '1..y'");
    assert!(faulty.status == 2 && faulty.out.is_empty() && faulty.err.contains("key.toml"), "{}", faulty.err);
}

#[test]
fn every_classic_puzzle_matches_itself() {
    let folder = Folder::new();
    for file in files_in("puzzles/classic", "toml")
        .into_iter()
        .chain([project("puzzles/starters/sudoku.toml"), project("puzzles/starters/sliding-tiles.toml")])
    {
        let file = file.to_str().unwrap();
        let run = folder.run(&[file, "--against", file]);
        assert_eq!(
            (run.status, &*run.out),
            (0, "It matches the key, and that is proved.\n"),
            "{file}: {}",
            run.err
        );
    }
}
