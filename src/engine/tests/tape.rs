//! Seeded cases that shrink. A case is made from a list of choices, so a shorter list with smaller choices
//! gives a simpler case, whatever the generator is. The idea is that of Hypothesis.

use crate::random::Random;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Shrinking gives up after this many tries.
const MOST_TRIES: usize = 1_500;

pub struct Tape {
    choices: Vec<usize>,
    next: usize,
    /// Without one, all choices past the end are 0.
    random: Option<Random>,
}

impl Tape {
    pub fn below(&mut self, count: usize) -> usize {
        if self.next == self.choices.len() {
            self.choices.push(self.random.as_mut().map_or(0, |random| random.below(count)));
        }
        self.next += 1;
        self.choices[self.next - 1].min(count - 1)
    }

    pub fn within(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    /// Shrinks to false.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// From `fewest` to `most` different items, or all if there are fewer.
    pub fn sample<T: Copy>(&mut self, items: &[T], fewest: usize, most: usize) -> Vec<T> {
        let mut left = items.to_vec();
        let size = (fewest + self.below(most - fewest + 1)).min(left.len());
        (0..size).map(|_| left.remove(self.below(left.len()))).collect()
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Runs `check`, which panics on a fault, on `cases` cases. A failure is shown with the simplest case found.
pub fn for_all<C: Debug>(cases: u64, make: impl Fn(&mut Tape) -> C, mut check: impl FnMut(&C)) {
    let first = setting("GORDIAN_SEED", 0) << 32;
    for seed in first..first + cases * setting("GORDIAN_ROUNDS", 1) {
        let mut tape = Tape { choices: Vec::new(), next: 0, random: Some(Random::new(seed)) };
        let case = make(&mut tape);
        let mut fails = |case: &C| catch_unwind(AssertUnwindSafe(|| check(case))).is_err();
        if fails(&case) {
            let replay =
                |choices: &[usize]| make(&mut Tape { choices: choices.to_vec(), next: 0, random: None });
            let simplest = replay(&shrink(tape.choices, |choices| fails(&replay(choices))));
            eprintln!("case {seed} fails, and shrinks to {simplest:?}");
            check(&simplest);
            panic!("case {seed} fails, but not every time");
        }
    }
}

/// Drops stretches of choices and lowers single ones, for as long as the case still fails.
fn shrink(mut best: Vec<usize>, mut fails: impl FnMut(&[usize]) -> bool) -> Vec<usize> {
    let mut tries = 0;
    let mut still_fails = |choices: &[usize]| {
        tries += 1;
        tries <= MOST_TRIES && fails(choices)
    };
    loop {
        let before = best.clone();
        for length in [32, 8, 1] {
            for start in (0..best.len()).step_by(length).rev() {
                let shorter = [&best[..start], &best[best.len().min(start + length)..]].concat();
                if still_fails(&shorter) {
                    best = shorter;
                }
            }
        }
        for at in 0..best.len() {
            for value in [0, best[at] / 2, best[at].saturating_sub(1)] {
                let lower = [&best[..at], &[value], &best[at + 1..]].concat();
                if value < best[at] && still_fails(&lower) {
                    best = lower;
                }
            }
        }
        if best == before {
            return best;
        }
    }
}

#[test]
fn shrinking_finds_the_least_cause() {
    let choices = vec![3, 9, 40, 2, 77, 5];
    assert_eq!(shrink(choices, |choices| choices.iter().any(|&choice| choice >= 50)), [50]);
}
