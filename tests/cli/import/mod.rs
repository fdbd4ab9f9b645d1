//! Other tools' files. The samples are made for these tests.

mod borders;
mod command;
mod damage;
mod formats;
mod quirks;
mod sokoban;
mod specifications;
mod sudoku;
mod tatham;

use crate::support::{Folder, project};
use serde_json::Value as Json;

/// Each sample with its format.
const SAMPLES: [(&str, &str); 16] = [
    ("lines.txt", "sudoku"),
    ("rows.sdk", "sudoku"),
    ("boxes.ss", "sudoku"),
    ("wheel.col", "dimacs"),
    ("cup.non", "non"),
    ("rooms.xsb", "xsb"),
    ("cars.txt", "rush-hour"),
    ("items", "knapsack"),
    ("yard.map", "movingai"),
    ("pairs.csv", "borders"),
    ("matrix.csv", "borders"),
    ("hedges.txt", "maze"),
    ("bits.txt", "maze"),
    ("mouse.txt", "maze"),
    ("tiles.txt", "sliding"),
    ("games.txt", "tatham"),
];

fn sample(name: &str) -> String {
    std::fs::read_to_string(project("tests/cli/import/samples").join(name)).unwrap()
}

/// The puzzle files that an import writes, parsed.
fn imported_with(name: &str, content: impl AsRef<[u8]>, options: &[&str]) -> Vec<Json> {
    let folder = Folder::new();
    let run = folder.write(name, content).run(&[&["import", name, "--out", "out"], options].concat());
    assert_eq!(run.status, 0, "{}", run.err);
    let files = walkdir::WalkDir::new(folder.path("out")).min_depth(1).sort_by_file_name().into_iter();
    let parsed = |text: String| serde_json::to_value(text.parse::<toml::Table>().unwrap()).unwrap();
    files.map(|file| parsed(std::fs::read_to_string(file.unwrap().path()).unwrap())).collect()
}

fn imported(name: &str, content: impl AsRef<[u8]>) -> Vec<Json> {
    imported_with(name, content, &[])
}

/// The `[given]` of each puzzle.
fn givens(name: &str, content: impl AsRef<[u8]>) -> Vec<Json> {
    imported(name, content).into_iter().map(|mut puzzle| puzzle["given"].take()).collect()
}

/// The result of each puzzle.
fn solved(name: &str, text: &str, options: &[&str]) -> Vec<Json> {
    let run = Folder::new().write(name, text).run(&[&["batch", name, "--json"], options].concat());
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
