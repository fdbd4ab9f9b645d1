//! The tools for puzzle setters.

mod advice;
mod explain;
mod explain_page;
mod explain_words;
mod finishing;
mod generate;
mod luck;
mod printed;
mod referee;
mod schema;
mod spare;
mod verify;

use serde_json::Value as Json;

/// The text under `key` in each object of a list.
fn texts<'a>(list: &'a Json, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}

fn example(name: &str) -> String {
    std::fs::read_to_string(crate::support::project("puzzles").join(name)).unwrap()
}

const SMALL_SUDOKU: &str = "kind = 'sudoku'\n[given]\ngrid = '''\n1 . . .\n. . 3 .\n. 4 . .\n. . . 2\n'''\n";
