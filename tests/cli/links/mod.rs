//! Links, read and written. All the puzzles are made for these tests.

mod commands;
mod damage;
mod own_kind;
mod pencil;
mod sudoku;
mod variants;

use crate::support::{Folder, Run, gordian, project};
use serde_json::Value as Json;

const NURIKABE: &str = "https://puzz.link/p?nurikabe/4/4/3o1g2i";

/// Each line has a name, a link, and what the link holds.
fn samples(file: &str) -> Vec<[String; 3]> {
    let text = std::fs::read_to_string(project("tests/cli/links").join(file)).unwrap();
    let fields = |line: &str| Vec::from_iter(line.split('\t').map(String::from)).try_into().unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(fields).collect()
}

fn parsed(text: &str) -> Json {
    serde_json::to_value(text.parse::<toml::Table>().unwrap()).unwrap()
}

fn imported(link: &str) -> Json {
    let run = gordian(&["import", link]);
    assert_eq!(run.status, 0, "{link}\n{}", run.err);
    parsed(&run.out)
}

fn export(text: &str, site: &str) -> Run {
    Folder::new().write("puzzle.toml", text).run(&["export", "puzzle.toml", "--to", site])
}

fn exported(text: &str, site: &str) -> String {
    let run = export(text, site);
    assert_eq!((run.status, &*run.err), (0, ""), "{text}");
    run.out.trim().into()
}

/// The message with which a link is refused.
fn refusal(link: &str) -> String {
    let run = gordian(&["solve", link, "--json"]);
    assert_eq!(run.status, 2, "{link}");
    run.json()["errors"][0]["message"].as_str().unwrap().into()
}
