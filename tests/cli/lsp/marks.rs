//! Errors, quick fixes and verdicts.

use super::client::{Editor, covered};
use serde_json::json;

fn sudoku(grid: &str) -> String {
    format!("kind = \"sudoku\"\n[given]\ngrid = \"\"\"\n{grid}\n\"\"\"\n")
}

const HOPELESS: &str = "[find]\nx = '2..10**14'\ny = '2..10**14'\n[rules]\nr = 'x * y == 10**27 + 103'\n";

#[test]
fn an_error_is_marked_at_its_characters_however_the_text_is_stored() {
    let mut editor = Editor::new();
    for (start, name, line_end) in [
        ("", "plain", "\n"),
        ("", "😀 𝔁 é", "\n"),
        ("", "e\u{301}e\u{301} \u{1112}\u{1161}\u{11ab} \u{958} a\u{301}\u{323}", "\r\n"),
        ("\u{feff}", "\\u00e9 \\\" \\t", "\r\n"),
    ] {
        let rule = format!("rules.\"{name}\" = \"'{name}' != '' and \\\"a\\\" != '' and totl > 1\"");
        let text =
            format!("{start}{rule}{line_end}find.total = '1..3'{line_end}show.s = \"'{name}' ++ totl\"");
        assert_eq!(editor.type_in(&text).underlined("unknown-name"), ["totl", "totl"], "{name}");
        let pointed = text.replace("totl >", "tot‸al >");
        assert_eq!(editor.type_in(&pointed).definition().trim(), "puzzle.toml: total = '1..3'");
    }
}

#[test]
fn a_warning_is_told_from_an_error_and_both_go_when_mended() {
    let mut editor = Editor::new();
    let marks =
        editor.type_in("let.spare = '1'\nfind.x = '1..2'\nrules.r = 'x > 1'").marks_with("unused-definition");
    assert_eq!(marks[0]["severity"], 2);
    assert_eq!(editor.type_in("find.x = '1..'").marks_with("syntax")[0]["severity"], 1);
    assert_eq!(editor.type_in("find.x = '1..2'\nrules.r = 'x > 1'").marks_with("verdict").len(), 1);
    let uri = editor.uri_of("puzzle.toml");
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    editor.await_message(|it| it["params"] == json!({"uri": uri, "diagnostics": []}));
}

#[test]
fn one_slip_hides_neither_other_errors_nor_the_help() {
    let mut editor = Editor::new();
    editor.type_in("[given]\nwide = [1, 2\nsize = 3\n[find]\nx = '1..si‸ze'\n[rules]\nr = 'x > sizee'\n");
    assert_eq!(editor.marks_with("toml-syntax").len(), 2);
    assert_eq!(editor.hover(), "size = 3\n\nA given.");
}

#[test]
fn did_you_mean_is_a_quick_fix() {
    let mut editor = Editor::new();
    let house = "find.house = { for = \"c in ['red', 'blue']\", in = '1..2' }\n";
    for (code, text, wrong, right) in [
        ("unknown-name", "find.total = '1..3'\nrules.r = '2 * (totl) > 1'", "totl", "total"),
        (
            "unknown-function",
            "find.x = '1..3'\nrules.r = 'all_diferent([x, 1])'",
            "all_diferent",
            "all_different",
        ),
        ("unknown-kind", "kind = 'sudoko'", "sudoko", "sudoku"),
        ("unknown-key", "[find]\nx = '1..3'\n[constraints]\nr = 'x > 1'", "constraints", "rules"),
        ("unknown-key", "find.x = { fro = 'i in 1..2', in = '1..3' }", "fro", "for"),
        ("bad-value", "find.x = '1..3'\nsolve.want = \"uniqe\"", "uniqe", "unique"),
        ("no-such-item", &format!("{house}rules.r = \"house['blu'] == 1\""), "blu']", "blue']"),
        ("no-such-item", &format!("{house}rules.r = 'house.blu == 1'"), "blu =", "blue ="),
        ("never-matches", "find.c = ['red', 'blue']\nrules.r = \"c != \\\"bleu\\\"\"", "bleu", "blue"),
    ] {
        assert_eq!(editor.type_in(text).fixed(code), Some(text.replace(wrong, right)));
    }
    assert_eq!(editor.type_in("find.x = '1..3'\nrules.r = 'x > nothing_alike'").fixed("unknown-name"), None);
}

#[test]
fn the_verdict_shows_in_the_file() {
    let mut editor = Editor::new();
    assert_eq!(
        editor.type_in(&sudoku("1...\n..2.\n.3..\n...4")).message("verdict"),
        "Solved, and proved unique."
    );
    let several = editor.type_in(&sudoku("1...\n....\n....\n....")).message("verdict");
    assert_eq!(several, "Not unique: there are at least two solutions.");
    let clash = sudoku("1...\n..2.\n....\n..2.");
    let marks = editor.type_in(&clash).marks_with("conflict");
    let places: Vec<_> = marks
        .iter()
        .map(|it| (it["range"]["start"]["line"].as_u64().unwrap(), covered(&clash, &it["range"])))
        .collect();
    assert_eq!(places, [(4, "2"), (6, "2"), (0, "\"sudoku\"")]);
    assert!(marks[0]["message"].as_str().unwrap().contains("column 3 has no repeats"));
    let plan = editor.type_in("kind = 'hanoi'\ngiven.disks = 3").message("verdict");
    assert!(plan.starts_with("Solved, with cost 7"), "{plan}");
}

#[test]
fn an_unsaved_kind_is_seen_and_a_change_to_it_reaches_its_puzzles() {
    let mut editor = Editor::new();
    let kind = |rule: &str| format!("inputs.n = {{ type = 'int' }}\nfind.x = '1..n'\nrules.r = '{rule}'");
    editor.folder.write("my é/kind.toml", kind("x > 0"));
    editor.write("my é/puzzle.toml", "kind = 'kind.toml'\ngiven.n = 3");
    assert!(editor.message("verdict").starts_with("Not unique"));
    let uri = editor.uri_of("my é/puzzle.toml");
    let says = |words: &'static str| {
        let uri = uri.clone();
        move |it: &serde_json::Value| it["params"]["uri"] == uri && it.to_string().contains(words)
    };
    editor.write("my é/kind.toml", &kind("x == n")).await_message(says("proved unique"));
    let broken =
        editor.write("my é/kind.toml", &kind("x == nn")).await_message(says("nothing is called `nn`"));
    let place = &broken["params"]["diagnostics"][0]["relatedInformation"][0]["location"];
    assert_eq!(place["uri"], editor.uri_of("my é/kind.toml"));
    assert_eq!(covered(&kind("x == nn"), &place["range"]), "nn");

    editor.write("never saved.toml", &kind("x == 2"));
    assert!(
        editor.type_in("kind = 'never saved.toml'\ngiven.n = 3").message("verdict").contains("proved unique")
    );
}

#[test]
fn kinds_and_other_programs_files_are_left_in_peace() {
    let mut editor = Editor::new();
    for text in ["[package]\nname = 'other'", "inputs.n = { type = 'int' }\nfind.x = '1..n'"] {
        editor.type_in(text);
        let published = editor.await_message(|it| it["method"] == "textDocument/publishDiagnostics");
        assert_eq!(published["params"]["diagnostics"], json!([]), "{text}");
    }
}

#[test]
fn a_hopeless_file_holds_nothing_up_and_its_search_can_be_cancelled() {
    let mut editor = Editor::with(&["--time-limit", "1h"]);
    editor.write("hopeless.toml", &HOPELESS.replace("'x *", "'‸x *"));
    let begun = editor.await_message(|it| it["params"]["value"]["kind"] == "begin");
    assert!(editor.hover().contains("2..100000000000000"));
    editor.notify("window/workDoneProgress/cancel", json!({"token": begun["params"]["token"]}));
    assert!(editor.message("verdict").starts_with("Stopped by an interrupt"));

    editor.write("hopeless.toml", &HOPELESS.replace("103", "279"));
    editor.await_message(|it| it["params"]["value"]["kind"] == "begin");
    assert!(editor.type_in("find.x = '1..1'").message("verdict").contains("unique"));

    let endless =
        "find.x = '1..2'\nlet.n = 'sum(a * b % 7 for a in 1..40000, b in 1..10000)'\nrules.r = 'x < ‸n + y'";
    assert_eq!(editor.type_in(endless).underlined("unknown-name"), ["y"]);
    assert!(editor.hover().ends_with("A definition."));
}

#[test]
fn a_search_ends_at_its_time_limit() {
    let mut editor = Editor::with(&["--time-limit", "200ms"]);
    assert!(editor.type_in(HOPELESS).message("verdict").starts_with("Stopped by the time limit"));
}
