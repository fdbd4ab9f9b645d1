//! The links of f-puzzles and SudokuPad.

use super::{export, exported, imported, refusal, samples};
use crate::support::gordian;
use serde_json::json;

/// The links were compressed by the JavaScript lz-string, from the JSON beside them.
fn link(name: &str) -> String {
    samples("sudoku.tsv").into_iter().find(|[own, ..]| own == name).map(|[_, link, _]| link).unwrap()
}

#[test]
fn constraints_credits_and_the_answer_are_read() {
    let puzzle = imported(&link("mixed"));
    assert_eq!([&puzzle["title"], &puzzle["author"]], ["Größe ✓ 𝟜", "Ada \"A\" L."]);
    assert_eq!(puzzle["about"], "One line.\n\nAnd \"\"\" another \\");
    assert_eq!(puzzle["expect"]["solution"]["grid"][3], json!([4, 3, 2, 1]));
    let expected = json!({
        "grid": "1 . . .\n. . . .\n. . . .\n. . . .\n",
        "cages": [{"sum": 7, "cells": "r1c3 r1c4"}, {"cells": "r2c1 r2c2"}],
        "white_dots": ["r1c1 r1c2"],
        "differences": [{"cells": "r1c1 r2c1", "value": 2}],
        "vs": ["r1c2 r1c3"],
        "arrows": ["r1c4 r2c3 r3c2 r3c1", "r1c4 r2c4 r1c3"],
        "whispers": ["r1c1 r2c1"],
        "little_killers": [{"at": "r0c3", "step": [1, -1], "sum": 5}],
        "candidates": [{"cell": "r1c2", "digits": [2, 3]}],
    });
    assert_eq!(puzzle["given"], expected);
    let mut again = imported(&exported(&gordian(&["import", &link("mixed")]).out, "sudokupad"));
    assert_eq!(again.take(), puzzle);
}

#[test]
fn the_addresses_of_both_sites_are_read() {
    let link = link("mixed");
    let packed = link.split_once("load=").unwrap().1;
    assert!(packed.contains('+') && packed.contains('/'));
    for other in [
        format!("f-puzzles.com/?load={}", packed.replace('+', " ")),
        format!(
            "https://sudokupad.app/fpuzzles{}?setting-nogrid=1",
            packed.replace('/', "%2F").replace('+', "%2B")
        ),
        format!("https://beta.sudokupad.app/fpuz{packed}"),
        format!("https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{packed}"),
    ] {
        assert_eq!(imported(&other), imported(&link), "{other}");
    }
}

#[test]
fn what_is_written_is_what_lz_string_writes() {
    let text = "kind = 'sudoku'\ntitle = 'Größe ✓'\nabout = 'Plain.'\n[given]\ngrid = '1..............4'";
    assert_eq!(exported(text, "fpuzzles"), link("plain"));
}

#[test]
fn drawings_are_kept_and_are_said_to_be_no_rules() {
    let answer = gordian(&[&link("drawn"), "--count", "--json"]).json();
    assert_eq!(answer["count"], 288);
    assert!(
        answer["warnings"][0]["message"].as_str().unwrap().contains("(text, line, cage, color) are no rules")
    );
    let drawings = imported(&link("drawn"))["given"]["drawings"].take();
    assert_eq!(
        drawings[1],
        json!({"sort": "line", "cells": "r1c1 r2c2", "style": r##"{"outlineC":"#FF0000","width":0.3}"##})
    );
    let run = gordian(&["export", &link("drawn"), "--to", "fpuzzles"]);
    let again = imported(run.out.trim())["given"]["drawings"].take();
    assert_eq!((again.as_array().unwrap().len(), &again[0], &again[3]), (4, &drawings[1], &drawings[3]));
}

#[test]
fn regions_of_every_sort_survive() {
    for givens in [
        "regions = ['a a a b', 'a c b b', 'c c d b', 'c d d d']",
        "boxes = false",
        "box = [4, 1]\ndiagonals = true",
    ] {
        let text = format!("kind = 'sudoku'\n[given]\ngrid = '1...............'\n{givens}");
        let count = crate::support::result(&text, &["--count"])["count"].take();
        assert_eq!(
            gordian(&[&exported(&text, "fpuzzles"), "--count", "--json"]).json()["count"],
            count,
            "{givens}"
        );
    }
    let givens = imported(&link("one region"))["given"].take();
    assert_eq!((&givens["boxes"], &givens["extra_regions"]), (&json!(false), &json!(["r1c1 r2c2"])));
}

#[test]
fn what_gordian_lacks_is_refused_by_name() {
    for (name, words) in [
        ("unknown constraint", "lacks: `sweepercell` and `nonetheless`"),
        ("unknown negative", "negative constraint \"renban\""),
        ("unknown field", "`renban` of this link has the step 2"),
        ("odd sum", "`killercage` of this link has the value \">5\""),
        ("off the board", "lies at r9c9"),
        ("large digit", "r1c1 of this link has 5"),
        ("ragged", "row 2 of this link's grid has 1 cells"),
        ("no puzzle", "unpacks to no puzzle"),
        ("bomb", "unpacks to more than 2,000,000"),
    ] {
        let message = refusal(&link(name));
        assert!(message.contains(words), "{name}: {message}");
    }
    assert!(refusal(&link("mixed")[..200]).contains("cut off"));
}

#[test]
fn export_refuses_what_f_puzzles_lacks() {
    let sudoku = |size: usize, rest: &str| {
        format!("kind = 'sudoku'\n[given]\ngrid = '{}'\n{rest}", ".".repeat(size * size))
    };
    for (text, words) in [
        (sudoku(4, "[rules]\nmine = 'digit[1, 1] > 1'"), "the rule \"mine\""),
        (sudoku(4, "cages = [{ sum = 0, cells = [[1, 1]] }]"), "the sum 0"),
        (sudoku(25, ""), "up to 16 by 16"),
        ("kind = 'queens'".into(), "only the kinds variant-sudoku and sudoku"),
    ] {
        let run = export(&text, "fpuzzles");
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(words), "{text}\n{}", run.err);
    }
    assert_eq!(export(&sudoku(25, ""), "sudokupad").status, 0);
}
