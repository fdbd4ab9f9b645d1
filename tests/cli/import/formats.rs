//! What each format means.

use super::{SAMPLES, givens, imported, imported_with, sample, solved};
use serde_json::{Value as Json, json};

fn objectives(name: &str, text: &str) -> Json {
    solved(name, text, &[]).iter().map(|result| result["objective"].clone()).collect()
}

#[test]
fn every_format_is_told_by_its_content_alone() {
    for (name, format) in SAMPLES {
        let text = sample(name);
        assert_eq!(imported("file", &text), imported_with("file", &text, &["--from", format]), "{name}");
    }
}

#[test]
fn a_sudoku_is_the_same_on_a_line_in_rows_and_in_boxes() {
    let lines = givens("lines.txt", sample("lines.txt"));
    assert!(lines[0]["grid"].as_str().unwrap().starts_with(". 8 . . . . . 4 2\n. . . 3 . . . . 7\n"));
    assert_eq!(givens("rows.sdk", sample("rows.sdk")), lines[..1]);
    assert_eq!(givens("boxes.ss", sample("boxes.ss")), lines[..1]);
    let results = solved("lines.txt", &sample("lines.txt"), &["--unique"]);
    assert_eq!(results.iter().map(|result| &result["unique"]).collect::<Vec<_>>(), [true; 3]);
}

#[test]
fn each_sample_has_the_optimum_that_it_was_made_with() {
    for (name, best) in [
        ("wheel.col", json!([4])),
        ("rooms.xsb", json!([2, 3])),
        ("cars.txt", json!([2, 3])),
        ("items", json!([90])),
        ("yard.map", json!([12])),
        ("pairs.csv", json!([4])),
        ("matrix.csv", json!([3])),
        ("hedges.txt", json!([10])),
        ("bits.txt", json!([10])),
        ("mouse.txt", json!([6])),
        ("tiles.txt", json!([2, 3])),
    ] {
        assert_eq!(objectives(name, &sample(name)), best, "{name}");
    }
}

#[test]
fn a_nonogram_gives_its_goal() {
    let grid = json!([[0, 0, 0, 0, 0], [1, 0, 1, 1, 1], [1, 0, 1, 0, 1], [1, 1, 1, 1, 0]]);
    assert_eq!(solved("cup.non", &sample("cup.non"), &[])[0]["solutions"][0]["grid"], grid);
}

#[test]
fn countries_are_coloured_by_name_islands_included() {
    for (name, countries) in [
        ("pairs.csv", "Belgium France Germany Luxembourg Österreich Malta"),
        ("matrix.csv", "Kent Essex Surrey Devon"),
        ("wheel.col", "1 2 3 4 5 6 7"),
    ] {
        let result = solved(name, &sample(name), &[]).remove(0);
        let names: Vec<_> = result["solutions"][0]["colors"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(names.join(" "), countries);
    }
}

#[test]
fn a_bare_matrix_is_a_map_if_it_is_said_to_be() {
    let given = &imported_with("m.txt", "0 1 1\n1 0 0\n1 0 0\n", &["--from", "borders"])[0]["given"];
    assert_eq!(given["borders"], json!([["1", "2"], ["1", "3"]]));
}

#[test]
fn titles_authors_and_licences_carry_over() {
    let credits = |name: &str, at: usize| {
        let puzzle = imported(name, sample(name)).remove(at);
        ["title", "author", "source", "license"].map(|key| puzzle[key].as_str().unwrap_or("").to_string())
    };
    let authors = "The Gordian authors";
    assert_eq!(credits("cup.non", 0), ["Cup", authors, "", "© The Gordian authors; CC0-1.0"]);
    assert_eq!(credits("rows.sdk", 0), ["First steps", authors, "", ""]);
    assert_eq!(credits("rooms.xsb", 1), ["2: Round the corner", authors, "Two rooms", "CC0-1.0"]);
    assert_eq!(credits("wheel.col", 0), ["A wheel with five spokes", "", "", ""]);
}

#[test]
fn credits_may_follow_their_level() {
    let level = "#####\n#@$.#\n#####\n";
    let puzzles =
        imported("a.sok", format!("{level}Title: One\nAuthor: A\n\n{level}Title: Two\nAuthor: B\n"));
    let credits: Json = puzzles.iter().map(|puzzle| json!([puzzle["title"], puzzle["author"]])).collect();
    assert_eq!(credits, json!([["One", "A"], ["Two", "B"]]));
}

#[test]
fn a_title_stays_text() {
    let title = "\"\"\" ''' \\n [rules] {1} \u{7f}\u{1b}";
    let puzzle = imported("a.col", format!("c Title: {title}\np edge 1 0\n")).remove(0);
    assert_eq!((&puzzle["title"], puzzle.get("rules")), (&title.into(), None));
}
