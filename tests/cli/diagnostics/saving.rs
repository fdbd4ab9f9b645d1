//! Files as people save them give the same result as clean ones.

use super::codes;
use crate::support::{Folder, result};
use serde_json::{Value as Json, json};

const PUZZLE: &str = "\
[given]
\"größe\" = 2
board = '''
1 . é
. 2 3
'''
[find]
[show]
all = \"[größe, grid(board)]\"
";

fn solve_bytes(bytes: impl AsRef<[u8]>) -> Json {
    Folder::new().write("puzzle.toml", bytes).run(&["solve", "puzzle.toml", "--json"]).json()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_and_line_ends() {
    let marked = format!("\u{feff}{PUZZLE}");
    let variants: [(&str, Vec<u8>); 11] = [
        ("plain", PUZZLE.into()),
        ("a byte-order mark", marked.clone().into()),
        ("CRLF", PUZZLE.replace('\n', "\r\n").into()),
        ("CR", PUZZLE.replace('\n', "\r").into()),
        ("trailing blanks and indentation", PUZZLE.replace('\n', " \t\n\t").into()),
        (
            "accents as marks of their own",
            PUZZLE.replacen('ö', "o\u{308}", 1).replace('é', "e\u{301}").into(),
        ),
        ("Ctrl-Z at the end", format!("{PUZZLE}\u{1a}").into()),
        ("UTF-16", utf16(&marked, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 without a mark", utf16(PUZZLE, u16::to_le_bytes)),
        ("Windows-1252", PUZZLE.chars().map(|c| c as u8).collect()),
    ];
    for (name, bytes) in variants {
        let result = solve_bytes(bytes);
        assert_eq!(result["solutions"][0]["all"], json!([2, [[1, ".", "é"], [".", 2, 3]]]), "{name}");
        assert_eq!(codes(&result, "warnings") == ["encoding"], name == "Windows-1252", "{name}");
    }
}

fn read(function: &str, text: &str) -> Json {
    let puzzle =
        format!("[given]\ntext = {{ file = 'grid.txt' }}\n[find]\n[show]\ngrid = '{function}(text)'");
    let run =
        Folder::new().write("puzzle.toml", puzzle).write("grid.txt", text).run(&["puzzle.toml", "--json"]);
    assert_eq!(codes(&run.json(), "warnings"), [""; 0], "{text:?}");
    run.json()["solutions"][0]["grid"].take()
}

#[test]
fn grids_with_any_separator() {
    for text in [
        "1..\n...\n.2#",
        "  1 . .\r\n\r\n  . . .  \r\n  .  2  #\r\n",
        "\t1\t.\t.\n\t.\t.\t.\n\t.\t2\t#\n",
        "1\t\t\n\t\t\n\t2\t#\n",
        "1,,\n,,\n,2,#\n",
        "\u{feff}1;;\r\n;;\r\n;2;#\r\n",
        "\"1\",\"\",\"\"\n\"\",\"\",\"\"\n\"\",\"2\",\"#\"\n",
        "１．．\n．．．\n．２#",
        "1.00E+00,,\n,,\n,2E+00,#\n",
        "1, ., .\n., ., .\n., 2, #",
        "1\u{a0}.\u{a0}.\n.\u{a0}.\u{a0}.\n.\u{a0}2\u{a0}#",
    ] {
        assert_eq!(read("grid", text), json!([[1, ".", "."], [".", ".", "."], [".", 2, "#"]]), "{text:?}");
    }
}

#[test]
fn only_what_is_meant_as_a_number_is_one() {
    assert_eq!(read("grid", "−3 １２ 2.5e-1 2e4 +5 1-2 é"), json!([[-3, 12, 0.25, "2e4", "+5", "1-2", "é"]]));
}

#[test]
fn square_grids_in_any_layout() {
    for text in [
        "1..........2...3",
        "1... .... ...2 ...3",
        "1. ..\n.. ..\n\n.. .2\n.. .3".replace(' ', "|").as_str(),
        "+-----+-----+\n| 1 . | . . |\n| . . | . . |\n+-----+-----+\n| . . | . 2 |\n| . . | . 3 |\n+-----+-----+",
        "1\t\t\t\n\t\t\t\n\t\t\t2\n\t\t\t3",
    ] {
        let rows = json!([[1, ".", ".", "."], [".", ".", ".", "."], [".", ".", ".", 2], [".", ".", ".", 3]]);
        assert_eq!(read("square_grid", text), rows, "{text:?}");
    }
}

#[test]
fn letter_case_in_the_name_of_a_kind() {
    assert_eq!(result("kind = 'River Crossing'", &[])["objective"], 7);
}

#[test]
fn columns_count_characters_in_any_encoding() {
    let text = "\u{feff}[find]\r\nx = [1]\r\n[rules]\r\n\"größer\" = \"x > \\u0031 + y\"\r\n";
    for bytes in [text.into(), utf16(text, u16::to_le_bytes)] {
        let error = solve_bytes(bytes)["errors"][0].take();
        assert_eq!((&error["line"], &error["column"]), (&json!(4), &json!(26)));
    }
}
