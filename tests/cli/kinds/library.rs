//! The kinds as a library: their names, starters and examples, and files that build on them.

use super::{example, names, puzzle};
use crate::support::{Folder, files_in, gordian, project, result, solve};
use serde_json::json;

const SMALL_SUDOKU: &str = "grid = '1...............'";

#[test]
fn every_starter_is_commented_and_solves_as_it_stands() {
    assert_eq!(names().len(), 58);
    for kind in names() {
        let starter = gordian(&["new", &kind]).out;
        assert!(starter.starts_with("# ") && starter.contains(&format!("kind = \"{kind}\"")), "{starter}");
        let run = solve(&starter, &[]);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{kind}");
    }
}

#[test]
fn every_example_expects_something_and_gets_it_without_a_warning() {
    let mut without_example = names();
    for folder in ["classic", "pencil", "logic", "language"] {
        for path in files_in(&format!("puzzles/{folder}"), "toml") {
            let answer =
                example(&format!("{folder}/{}", path.file_stem().unwrap().display()), &["--json"]).json();
            assert_eq!(answer["expected"], true, "{path:?}: {answer}");
            assert!(answer["warnings"].as_array().is_none_or(Vec::is_empty), "{path:?}: {answer}");
            let text = std::fs::read_to_string(path).unwrap();
            without_example.retain(|kind| !text.contains(&format!("kind = \"{kind}\"")));
        }
    }
    assert_eq!(without_example, [""; 0]);
}

#[test]
fn a_copy_of_a_kind_under_another_name_visits_the_same_nodes() {
    for kind in names() {
        let starter = gordian(&["new", &kind]).out;
        let folder = Folder::new();
        folder
            .write("built-in.toml", &starter)
            .write("mine.toml", gordian(&["kinds", &kind, "--source"]).out);
        folder.write("copy.toml", starter.replace(&format!("kind = \"{kind}\""), "kind = \"./mine.toml\""));
        let [built_in, copy] = ["built-in.toml", "copy.toml"].map(|file| {
            let mut answer = folder.run(&["solve", file, "--json", "--threads", "1"]).json();
            assert!(answer["stats"]["nodes"].is_u64(), "{kind}: {answer}");
            (answer["file"], answer["stats"]["seconds"]) = (json!(null), json!(null));
            answer
        });
        assert_eq!(built_in, copy, "{kind}");
    }
}

/// People's files mention these names, so none may go or change.
#[test]
fn public_names_stay() {
    let names_of = |kind: &String| {
        let description = gordian(&["kinds", kind]).out;
        let sections = description.split("\n\n").filter_map(|section| section.split_once(":\n  "));
        let line = |(heading, entries): (&str, &str)| {
            let entries = entries.replace("\n      ", " ");
            let name = |entry: &str| match heading.starts_with("Inputs") {
                true => entry.split_inclusive("): ").next().unwrap().trim().trim_end_matches(':').to_string(),
                false => entry.trim().into(),
            };
            format!("  {heading}: {}\n", entries.lines().map(name).collect::<Vec<_>>().join("; "))
        };
        format!(
            "{kind}\n{}",
            sections.filter(|it| !it.0.starts_with("Options")).map(line).collect::<String>()
        )
    };
    insta::assert_snapshot!(names().iter().map(names_of).collect::<String>());
}

#[test]
fn the_manual_names_every_input_and_shown_value() {
    let page = std::fs::read_to_string(project("docs/kinds.md")).unwrap();
    for kind in names() {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{kind}` |"))).expect(&kind);
        // This kind has too many inputs for a row, and so has a section.
        let section = page.split("\n## ").find(|section| section.starts_with("Variant sudoku")).unwrap();
        let row = if kind == "variant-sudoku" { format!("{row}{section}") } else { row.to_string() };
        let source: toml::Table = gordian(&["kinds", &kind, "--source"]).out.parse().unwrap();
        let tables = ["inputs", "show"].into_iter().filter_map(|table| source.get(table));
        for name in tables.flat_map(|table| table.as_table().unwrap().keys()) {
            assert!(
                ["`", "=", "?"].iter().any(|end| row.contains(&format!("`{name}{end}"))),
                "{kind}: {name}"
            );
        }
    }
}

#[test]
fn a_misspelt_kind_gets_a_suggestion() {
    for arguments in [&["new", "sodoku"][..], &["kinds", "sodoku"], &["kinds", "sodoku", "--source"]] {
        let run = gordian(arguments);
        assert_eq!((run.status, run.out.as_str()), (2, ""));
        assert!(run.err.contains("did you mean `sudoku`?"), "{}", run.err);
    }
}

#[test]
fn a_kind_of_ones_own_is_described_too() {
    let kind =
        "[inputs]\nleast = { default = 1 }\nn = { type = 'int', about = 'the top' }\n[find]\nx = 'least..n'";
    assert_eq!(
        Folder::new().write("mine.toml", kind).run(&["kinds", "mine.toml"]).out,
        "mine.toml\n\nInputs, under [given]:\n  n (int, required): the top\n  least (any, default 1)\n\nUnknowns:\n  x\n"
    );
}

#[test]
fn one_line_makes_a_variant() {
    let count = |more: &str| result(&(puzzle("sudoku", SMALL_SUDOKU) + more), &["--count"])["count"].clone();
    // There are 288 sudokus and 576 Latin squares of this size, and a quarter of each start with 1.
    assert_eq!(count(""), 72);
    assert_eq!(count("boxes = false"), 144);
    assert_eq!(count("[rules]\n'box {b} has no repeats' = false"), 144);
    assert_eq!(count("[rules]\n'a rising top row' = 'digit[1, 2] < digit[1, 3] < digit[1, 4]'"), 12);
    let no_corner = puzzle("queens", "") + "[rules]\nedge = 'column[1] not in [1, n]'";
    assert_eq!(result(&no_corner, &["--count"])["count"], 84);
}

#[test]
fn published_counts() {
    let count = |kind: &str, givens: &str| result(&puzzle(kind, givens), &["--count"])["count"].clone();
    assert_eq!(count("queens", "n = 10"), 724);
    assert_eq!(count("tiling", "board = [3, 20]\npieces = 'pentominoes'"), 8);
    assert_eq!(count("river-crossing", ""), 2);
    assert_eq!(count("locked-domino", ""), 6_138_443_001_600u64);
    assert_eq!(count("locked-domino", "highest = 9"), 0);
}
