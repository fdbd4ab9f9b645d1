//! The engine against brute force, on seeded random puzzles.
//!
//! `GORDIAN_ROUNDS=100 cargo test --release engine` runs a hundred times as many, and `GORDIAN_SEED` picks others.

mod boards;
mod expressions;
mod groups;
mod implied;
mod lookups;
mod moves;
mod plans;
mod structures;
mod tokens;
mod unknowns;

use crate::support::Folder;
use serde_json::Value as Json;

/// SplitMix64, by Steele, Lea and Flood.
pub struct Dice(u64);

impl Dice {
    /// `GORDIAN_SEED` picks others.
    pub fn seeded(seed: u64) -> Self {
        Dice((setting("GORDIAN_SEED", 0) << 32) + seed)
    }

    pub fn within(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((mixed ^ mixed >> 31) % (high - low + 1) as u64) as i64
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0, count as i64 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Different numbers below `count`, in random order.
    pub fn sample(&mut self, count: usize, size: usize) -> Vec<usize> {
        let mut all: Vec<usize> = (0..count).collect();
        (0..size.min(count)).map(|_| all.swap_remove(self.below(all.len()))).collect()
    }
}

/// A puzzle without the `want` of its last table, `[solve]`, and what brute force says of it.
pub struct Case {
    pub text: String,
    /// Of the best solutions, if there is an objective.
    pub count: u64,
    pub objective: Option<i64>,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn judge(case: &Case, want: &str, result: &Json) -> bool {
    let solved = case.count > 0;
    let listed = result["solutions"].as_array().map_or(0, Vec::len) as u64;
    let different: std::collections::HashSet<String> =
        result["solutions"].as_array().into_iter().flatten().map(Json::to_string).collect();
    result["status"] == if solved { "solved" } else { "unsolvable" }
        && result["objective"].as_i64() == case.objective.filter(|_| solved)
        && different.len() as u64 == listed
        && match want {
            "one" => listed == case.count.min(1),
            "unique" => listed == case.count.min(2) && (!solved || result["unique"] == (case.count == 1)),
            "all" => listed == case.count && result["count"] == case.count,
            _ => result["count"] == case.count,
        }
}

/// Asks every question of `number` puzzles, with learning and the accelerators on, off and left to the engine.
pub fn compare(number: u64, make: impl Fn(&mut Dice) -> Option<Case>) {
    let first = setting("GORDIAN_SEED", 0) << 32;
    for round in 0..setting("GORDIAN_ROUNDS", 1) {
        let (folder, mut asked) = (Folder::new(), Vec::new());
        let mut dice = Dice(first + round);
        let cases: Vec<Case> =
            std::iter::repeat_with(|| make(&mut dice)).flatten().take(number as usize).collect();
        for case in &cases {
            for want in ["count", if case.count <= 60 && dice.one_in(2) { "all" } else { "unique" }, "one"] {
                folder
                    .write(&format!("{:06}.toml", asked.len()), format!("{}want = \"{want}\"\n", case.text));
                asked.push((case, want));
            }
        }
        for learning in ["auto", "on", "off"] {
            let run = folder.run(&["batch", ".", "--json", "--learning", learning, "--time-limit", "60"]);
            assert_eq!(run.out.lines().count(), asked.len(), "{}", run.err);
            for (line, (case, want)) in run.out.lines().zip(&asked) {
                assert!(
                    judge(case, want, &serde_json::from_str(line).unwrap()),
                    "round {round}, learning {learning}: brute force counts {} with objective {:?}\n{}want = \"{want}\"\n\n{line:.1500}",
                    case.count,
                    case.objective,
                    case.text
                );
            }
        }
        // `batch` gives each puzzle one thread, so the largest ones are also counted on three.
        let mut largest: Vec<usize> = (0..cases.len()).collect();
        largest.sort_by_key(|&at| std::cmp::Reverse(cases[at].count));
        for (&at, learning) in largest.iter().take(4).zip(["auto", "on"].iter().cycle()) {
            let file = format!("{:06}.toml", 3 * at);
            let result =
                folder.run(&["solve", &file, "--json", "--threads", "3", "--learning", learning]).json();
            assert!(judge(&cases[at], "count", &result), "on three threads:\n{}\n{result}", cases[at].text);
        }
    }
}

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
