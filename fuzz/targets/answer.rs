//! An answer for `verify`. Its first character picks the puzzle, and the rest is the answer.

#![no_main]

use gordian::{Printable, Puzzle, Run, Style};
use std::time::Duration;

/// Small puzzles whose answers have each of the shapes: a table, a grid, a list, a map by name, a text and a plan.
const PUZZLES: [&str; 6] = [
    "[find]\nx = '0..3'\nflag = { for = 'k in 1..3', in = 'bool' }\nword = ['a', 'ab']\n[rules]\nit = 'x == count(flag)'",
    "[find]\ng = { for = 'c in cells(2, 2)', in = '1..4' }\n[rules]\nit = 'all_different(g)'\n[show]\ngrid = 'g'",
    "kind = 'queens'\n[given]\nn = 4",
    "kind = 'map-coloring'\n[given]\nborders = [['a', 'b'], ['b', 'c']]",
    "kind = 'permutations'\n[given]\nitems = 'abc'",
    "[state]\nat = { in = '0..4', start = 0 }\n[moves.up]\nfor = 'k in 1..2'\nthen = 'at = at + k'\nsay = 'up {k}'\n[solve]\nuntil = 'at == 4'",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut characters = text.chars();
    let Some(choice) = characters.next() else { return };
    let run = Run::new().time_limit(Duration::from_secs(1)).threads(1);
    let puzzle = Puzzle::from_text(PUZZLES[choice as usize % PUZZLES.len()]).load(&run);
    let judgement = puzzle.verify(characters.as_str(), &run);
    gordian_fuzz::assert_sound(judgement.verdict().diagnostics());
    for text in [judgement.text(Style::default()), judgement.remarks(Style::default()), judgement.json()] {
        gordian_fuzz::assert_harmless(&text);
    }
});
