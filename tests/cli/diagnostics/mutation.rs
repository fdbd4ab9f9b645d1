//! Damages the example files at random. Whatever comes of it, Gordian must give an answer or a report.

use crate::support::files_in;
use gordian::Puzzle;
use std::sync::mpsc;
use std::time::Duration;

const PIECES: &[&str] = &[
    "0",
    "-1",
    "1/2",
    "99",
    "1000000000000",
    "none",
    "true",
    "[]",
    "''",
    "(1, 2)",
    "{}",
    "..",
    "++",
    "**",
    "//",
    "%",
    "==",
    "<",
    " in ",
    " not ",
    " for ",
    " if ",
    " else ",
    "->",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ".",
    "=",
    "\"",
    "'",
    "\"\"\"",
    "\\",
    "\n",
    "\t",
    "#",
    "f'{",
    "é",
    "\u{a0}",
    "\u{1b}",
    "“",
    "[find]",
    "[state]",
    "plan",
    "trace",
];

/// SplitMix64, by Steele, Lea and Flood.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

/// Words and single signs.
fn tokens(text: &str) -> Vec<&str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (token, after) =
            rest.split_at(rest.find(|c| !is_letter(c)).unwrap_or(rest.len()).max(first.len_utf8()));
        tokens.push(token);
        rest = after;
    }
    tokens
}

fn mutated(text: &str, random: &mut Random) -> String {
    let mut tokens = tokens(text);
    for _ in 0..=random.below(2) {
        let (at, piece) = (random.below(tokens.len()), PIECES[random.below(PIECES.len())]);
        // Swapping words keeps the syntax, and so reaches the evaluator and the engine.
        let words: Vec<usize> =
            (0..tokens.len()).filter(|&at| tokens[at].starts_with(char::is_alphanumeric)).collect();
        let [word, other] = [(); 2].map(|()| words[random.below(words.len())]);
        match random.below(8) {
            0 => tokens[at] = "",
            1 => tokens.insert(at, piece),
            2 => tokens[at] = piece,
            3 | 4 => tokens[word] = PIECES[random.below(11)],
            _ => tokens[word] = tokens[other],
        }
    }
    tokens.concat()
}

/// Gives whether the text was solved.
fn survives(text: &str) -> bool {
    let puzzle = Puzzle::from_text(text).time_limit(Duration::from_millis(50));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(puzzle.stream(|_| true).map(drop).map_err(|error| error.to_string()))
    });
    match receiver.recv_timeout(Duration::from_secs(60)) {
        Ok(Err(report)) if report.contains("error[internal]") => panic!("{report}\nfor this file:\n{text}"),
        Ok(result) => result.is_ok(),
        Err(why) => panic!("a panic or a hang ({why}) for this file:\n{text}"),
    }
}

/// `GORDIAN_MUTATIONS` sets the number of mutations of each file, for a longer run.
#[test]
fn damaged_examples_cause_no_panic_or_hang() {
    let rounds = std::env::var("GORDIAN_MUTATIONS").map_or(8, |rounds| rounds.parse().unwrap());
    let paths =
        ["puzzles", "tests/acceptance/language", "tests/acceptance/corners"].map(|it| files_in(it, "toml"));
    let (mut solved, mut refused) = (0, 0);
    for path in paths.concat().iter().filter(|path| !path.parent().unwrap().ends_with("kinds")) {
        let text = std::fs::read_to_string(path).unwrap();
        let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("# ")).collect();
        let mut random = Random(text.len() as u64);
        for _ in 0..rounds {
            *if survives(&mutated(&lines.join("\n"), &mut random)) { &mut solved } else { &mut refused } += 1;
        }
    }
    assert!(solved > 20 && refused > 20, "{solved} solved, {refused} refused");
}
