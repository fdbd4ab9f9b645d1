//! Compares the kinds with brute force on small seeded boards. Each referee here is written from the
//! rules of its puzzle, and shares nothing with the kind's model.

mod blocks;
mod board;
mod classic;
mod digits;
mod lines;
mod pieces;
mod plans;
mod regions;
mod rooms;
mod shading;
mod sight;

use super::puzzle;
use crate::support::result;
use fastrand::Rng;
use serde_json::Value as Json;

const ROUNDS: u64 = 30;

/// `make` gives the givens of a puzzle and every value that `shown` should take.
fn same_solutions(kind: &str, shown: &str, make: impl Fn(&mut Rng) -> (String, Vec<Json>)) {
    each_round(kind, make, |text, wanted| {
        let answer = result(text, &["--all"]);
        assert_eq!(answer["complete"], true, "{text}{answer}");
        let found = answer["solutions"].as_array().unwrap().iter().map(|solution| &solution[shown]);
        assert_eq!(in_order(found), in_order(wanted.iter()), "{text}");
        assert_eq!(result(text, &["--count"])["count"], wanted.len(), "{text}");
        !wanted.is_empty()
    });
}

/// `make` gives the givens of a puzzle and its best objective, if it has a solution.
fn same_optimum(kind: &str, make: impl Fn(&mut Rng) -> (String, Option<usize>)) {
    each_round(kind, make, |text, wanted| {
        let answer = result(text, &[]);
        assert_eq!(
            answer["status"],
            if wanted.is_some() { "solved" } else { "unsolvable" },
            "{text}{answer}"
        );
        assert_eq!(answer["objective"].as_u64(), wanted.map(|best| best as u64), "{text}");
        wanted.is_some()
    });
}

/// `compare` says whether the puzzle had a solution, since agreeing on nothing but "no" proves little.
fn each_round<T>(kind: &str, make: impl Fn(&mut Rng) -> (String, T), compare: impl Fn(&str, T) -> bool) {
    let is_solvable = |&seed: &u64| {
        let (givens, wanted) = make(&mut Rng::with_seed(seed));
        compare(&puzzle(kind, &givens), wanted)
    };
    let solvable = (0..ROUNDS).filter(is_solvable).count();
    assert!(solvable >= 6, "only {solvable} of the {kind} puzzles have a solution");
}

fn in_order<'a>(values: impl Iterator<Item = &'a Json>) -> Vec<String> {
    let mut texts: Vec<String> = values.map(Json::to_string).collect();
    texts.sort();
    texts
}

/// Up to `most` ways to take one value from each list. `fits` judges every beginning of a way.
fn fillings<T: Clone>(choices: &[Vec<T>], most: usize, fits: impl Fn(&[T]) -> bool) -> Vec<Vec<T>> {
    let (mut found, mut pending) = (Vec::new(), vec![Vec::new()]);
    while let Some(start) = pending.pop().filter(|_| found.len() < most) {
        match choices.get(start.len()) {
            None => found.push(start),
            Some(values) => {
                let longer = values.iter().map(|value| [&start[..], std::slice::from_ref(value)].concat());
                pending.extend(longer.filter(|longer| fits(longer)));
            }
        }
    }
    found
}

/// Every list of `length` of the values, of which `fits` accepts each beginning.
fn sequences<T: Clone>(
    values: impl IntoIterator<Item = T>,
    length: usize,
    fits: impl Fn(&[T]) -> bool,
) -> Vec<Vec<T>> {
    fillings(&vec![values.into_iter().collect(); length], usize::MAX, fits)
}

fn ends_anew<T: PartialEq>(items: &[T]) -> bool {
    items.split_last().is_none_or(|(last, others)| !others.contains(last))
}

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let subset = |bits: u32| (0..items.len()).filter(|at| bits >> at & 1 == 1).map(|at| items[at]).collect();
    (0..1 << items.len()).map(subset)
}

fn chance(random: &mut Rng, percent: u32) -> bool {
    random.u32(..100) < percent
}

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

fn some_of<T: Clone>(random: &mut Rng, items: &[T], percent: u32) -> Vec<T> {
    items.iter().filter(|_| chance(random, percent)).cloned().collect()
}
