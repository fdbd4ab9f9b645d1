//! The built-in kinds, their examples, and how their answers are printed and drawn.

mod answers;
mod brute;
mod data;
mod library;
mod marks;
mod pictures;
mod printing;
mod tree;

use crate::support::{Run, gordian, project};

fn names() -> Vec<String> {
    let listing = gordian(&["kinds"]).out;
    let entries = listing.lines().take_while(|line| !line.is_empty());
    entries.map(|line| line.split_whitespace().next().unwrap().into()).collect()
}

fn puzzle(kind: &str, givens: &str) -> String {
    format!("kind = \"{kind}\"\n[given]\n{givens}\n")
}

/// Solves a file of `puzzles/` on one thread.
fn example(name: &str, options: &[&str]) -> Run {
    let path = project(&format!("puzzles/{name}.toml"));
    gordian(&[&["solve", path.to_str().unwrap(), "--threads", "1"], options].concat())
}
