//! The ways in which real files differ without meaning anything else.

use super::{SAMPLES, givens, imported, sample, solved};
use serde_json::json;

/// The sample gives the same puzzles after each change.
fn assert_same(name: &str, changes: &[&dyn Fn(&str) -> String]) {
    let text = sample(name);
    let plain = givens(name, &text);
    for changed in changes.iter().map(|change| change(&text)) {
        assert_ne!(changed, text);
        assert_eq!(givens(name, &changed), plain, "{changed}");
    }
}

#[test]
fn any_editor_may_have_saved_a_file() {
    for (name, _) in SAMPLES {
        assert_same(
            name,
            &[
                &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
                &|text| text.trim_end().replace('\n', "\r"),
                &|text| format!("\n{} \n\n", text.replace('\n', "  \n")),
                &|text| format!("```\n{text}```\n"),
            ],
        );
        let text = sample(name);
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
        assert_eq!([imported(name, utf16), imported(name, latin1)], [0; 2].map(|_| imported(name, &text)));
    }
}

#[test]
fn sudoku_lines_have_titles_zeros_blank_lines_and_further_fields() {
    assert_same(
        "lines.txt",
        &[
            &|text| format!("A collection of 3 sudokus, with 17 entries or more\n{text}"),
            &|text| text.replace('.', "0").replace('\n', "\r\n\n"),
            &|text| text.replace('\n', &format!(":1:{}\n", "123456789".repeat(9))),
            &|text| text.replace('\n', " # hard\n"),
        ],
    );
}

#[test]
fn sudoku_grids_have_frames_tabs_and_commas() {
    let parted = |text: &str, mark: &str, blank: &str| -> String {
        let cell = |c: char| if c == '.' { blank.into() } else { c.to_string() };
        text.lines().skip(2).map(|row| row.chars().map(cell).collect::<Vec<_>>().join(mark) + "\n").collect()
    };
    assert_same(
        "rows.sdk",
        &[
            &|text| format!("3\n1\n{}", parted(text, "\t", "-1").replace('\n', "\t\r\n")),
            &|text| parted(text, ",", ""),
            &|text| format!("Grid 01\n{}", parted(text, " ", "0")),
            &|text| format!("[Puzzle]\n{0}[State]\n{0}", parted(text, "", ".")),
        ],
    );
    let framed = |text: &str| text.lines().map(|row| format!(" |{row}|\n")).collect::<String>();
    assert_same("boxes.ss", &[&|text| format!(" *-----------*\n{} *-----------*\n", framed(text))]);
}

#[test]
fn sudokus_may_be_large_or_have_no_clue() {
    let row = |first: usize| format!("{first}\t{}\r\n", "-1\t".repeat(15));
    let grid = givens("big.txt", format!("4\r\n1\r\n{}", (1..=16).map(row).collect::<String>())).remove(0);
    assert!(grid["grid"].as_str().unwrap().ends_with(&format!("\n16{}\n", "  .".repeat(15))), "{grid}");
    assert_eq!(givens("blank.sdk", ".........\n".repeat(9))[0]["grid"], ". . . . . . . . .\n".repeat(9));
}

#[test]
fn graphs_list_edges_twice_and_have_self_loops() {
    assert_same(
        "wheel.col",
        &[
            &|text| text.replace("7 10", "7 12") + "e 2 1\ne 6 1\n",
            &|text| text.replace("7 10", "7 20"),
            &|text| text.replace("7 10", "7 12 1") + "e 7 7\nc\ne 7 7",
        ],
    );
}

#[test]
fn border_lists_come_from_spreadsheets() {
    assert_same(
        "pairs.csv",
        &[
            &|text| format!("sep=;\n{}", text.replace(',', ";")),
            &|text| format!("Borders in Europe,\n,\n{text}"),
            &|text| text.replace(',', "\t"),
            &|text| text.replace("country,neighbour\n", "") + "France,Belgium\nMalta,Malta\n",
            &|text| text.replace("Malta,", ",Malta"),
        ],
    );
    assert_same("matrix.csv", &[&|text| text.replacen("Kent", "KENT", 1).replace('0', "FALSE")]);
}

#[test]
fn names_are_preferred_to_codes_and_may_hold_commas() {
    let table = r#""country_code","country_name","country_border_code","country_border_name"
"NA","Namibia","ZM","Zambia"
"ZM","Zambia","NA","Namibia"
"CD","Congo, Democratic Republic of","ZM","Zambia"
"CW","Curaçao","",""
"#;
    let congo = "Congo, Democratic Republic of";
    let map = json!({"names": ["Namibia", "Zambia", congo, "Curaçao"], "borders": [["Namibia", "Zambia"], ["Zambia", congo]]});
    assert_eq!(givens("BORDERS.CSV", table), [map]);
}

#[test]
fn nonograms_order_their_parts_freely() {
    assert_same(
        "cup.non",
        &[
            &|text| text.replace("width 5\nheight 4", "height 4\nwidth 5\nmaxrule 3"),
            &|text| text.replace("rows\n0\n", "rows\n\n").replace(',', " "),
            &|text| text.replace("\n\n", "\n").replace("goal", "saved"),
        ],
    );
}

#[test]
fn sokoban_levels_are_indented_numbered_and_drawn_with_dashes() {
    assert_same(
        "rooms.xsb",
        &[
            &|text| text.replace("\n  #", "\n      #").replace("; 2", " \n; 2"),
            &|text| text.replace("; 1", "# 1").replace("; 2", "### Level two ###"),
            &|text| text.replace("#@$ .#", "#@$-.#").replace("\n  #", "\n__#"),
        ],
    );
}

#[test]
fn knapsacks_have_decimals_and_a_best_choice_at_the_end() {
    assert_same("items", &[&|text| format!("{text}0 1 0 1 \r\n")]);
    let result = solved("f5", "2 1.5\n0.125126 1.5\n0.1 0.75", &[]).remove(0);
    assert_eq!(result["objective"].to_string(), "0.125126");
}

#[test]
fn a_maze_is_open_where_its_rows_stop_short_or_are_blank() {
    let steps = |text: &str| solved("maze.txt", text, &[]).remove(0)["objective"].take();
    assert_eq!(steps("#####\n#A#B#\n#\n#####\n"), 4);
    assert_eq!(steps("#####\n#A#B#\n# # #\n     "), 6);
    assert_eq!(steps("     \n# # #\n#A#B#\n#####\n"), 6);
    assert_eq!(steps("#####\n#A#B#\n# # #\n\n"), json!(null));
}

#[test]
fn a_maze_that_starts_on_a_wall_has_no_path() {
    assert_eq!(solved("maze", &sample("bits.txt").replace("0 0", "0 1"), &[])[0]["status"], "unsolvable");
}
